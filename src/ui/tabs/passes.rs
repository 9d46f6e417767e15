//! The Passes tab: each pass's place in the frame, its render state, its bindings and its shader's source.

use egui::{RichText, Ui};

use crate::{
    draw::{Pass, PipelineId, StateChanges},
    gpu::{Described, Describer, Description},
    report::Frame,
    ui::{
        Intent, Intents, Later, Model,
        kit::{
            icon, inputs,
            latest::Latest,
            terms::{self, Explained, Term},
            text,
            theme::colors,
            tree, widgets,
        },
    },
};

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Meshes(Pass),
    Sky,
    ToneMapping,
}

const STEPS: [Step; 6] = [
    Step::Meshes(Pass::Shadow),
    Step::Meshes(Pass::Depth),
    Step::Meshes(Pass::Base),
    Step::Sky,
    Step::Meshes(Pass::Translucent),
    Step::ToneMapping,
];

impl Step {
    /// As the GPU's timers name it.
    fn name(self) -> &'static str {
        match self {
            Self::Meshes(pass) => pass.into(),
            Self::Sky => "sky",
            Self::ToneMapping => "tone mapping",
        }
    }

    fn term(self) -> Term {
        match self {
            Self::Meshes(pass) => terms::of_pass(pass),
            Self::Sky => Term::plain("Fills whatever the opaque meshes left uncovered."),
            Self::ToneMapping => Term {
                meaning: "Turns linear light into the picture, and outlines the selection.",
                unreal: "Tonemapper",
            },
        }
    }
}

pub struct Passes {
    step: Step,
    pipeline: Option<PipelineId>,
    pipelines: Latest<(Pass, u64), Vec<PipelineId>>,
    description: Latest<(Described, Describer), Option<Description>>,
}

impl Default for Passes {
    fn default() -> Self {
        Self {
            step: Step::Meshes(Pass::Base),
            pipeline: None,
            pipelines: Latest::default(),
            description: Latest::default(),
        }
    }
}

/// Those that a pass draws with in this frame.
fn pipelines_of(frame: &Frame, pass: Pass) -> Vec<PipelineId> {
    let of_list = |list: &crate::visibility::DrawList| {
        let changing = list.draws.iter().filter(|draw| draw.changes.contains(StateChanges::PIPELINE));
        Vec::from_iter(changing.map(|draw| list.command(draw, &frame.tables.buckets).pipeline))
    };
    let mut all = Vec::from_iter(frame.views.iter().flat_map(|view| view.lists_of(pass)).flat_map(of_list));
    all.sort_unstable_by_key(|pipeline| (pipeline.factory, pipeline.bits()));
    all.dedup();
    all
}

impl Passes {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let [mut steps, mut rest] = widgets::split(ui, 270.0);
        self.steps(&mut steps, &model.now.frame);
        let width = (rest.available_width() * 0.44).min(520.0);
        let [mut facts, mut source] = widgets::split(&mut rest, width);
        let Some(described) = self.choose(&mut facts, model) else {
            return widgets::placeholder(&mut rest, "This pass draws nothing in this frame.");
        };
        let Some(describer) = model.describer else { return };
        // Parsing a shader is too slow for a frame.
        self.description.update(ui.ctx(), (described, describer.clone()), usize::MAX, || {
            let describer = describer.clone();
            move || describer.describe(described)
        });
        let Some(description) = self.description.value() else { return };
        let Some(description) = description else {
            return widgets::placeholder(&mut rest, "This view mode draws no sky.");
        };
        widgets::scrolled(&mut facts, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            for (title, rows) in [
                ("Parameters", &parameters(self.step, model)),
                ("Render state", &description.state),
                ("Bindings", &description.bindings),
            ] {
                ui.add_space(4.0);
                widgets::caption(ui, title);
                rows.iter().for_each(|(name, value)| widgets::fact(ui, name, Term::plain(""), value));
            }
        });
        listing(&mut source, &description.source, intents);
    }

    fn steps(&mut self, ui: &mut Ui, frame: &Frame) {
        let times = frame.gpu_times();
        tree::rows(ui, "passes", STEPS.len(), None, |ui, index| {
            let step = STEPS[index];
            let lists = |pass| frame.views.iter().flat_map(move |view| view.lists_of(pass));
            let draws = if let Step::Meshes(pass) = step {
                Some(lists(pass).map(|list| list.counters.draws).sum::<u32>())
            } else {
                None
            };
            let time = times.iter().find(|(name, time)| *name == step.name() && !time.is_zero());
            let shown = tree::Row { depth: 0, is_open: None, is_selected: step == self.step }.show(
                ui,
                &format!("The {} pass", step.name()),
                |ui, _| {
                    ui.multiply_opacity(if draws == Some(0) { 0.5 } else { 1.0 });
                    ui.painter().text(
                        ui.max_rect().left_center() - egui::vec2(9.0, 0.0),
                        egui::Align2::CENTER_CENTER,
                        index + 1,
                        egui::FontId::proportional(10.5),
                        colors(ui).weak,
                    );
                    ui.label(widgets::strong(ui, step.name()));
                    widgets::from_right(ui, |ui| {
                        widgets::sized(ui, 56.0, |ui| {
                            widgets::from_right(ui, |ui| {
                                time.map(|(_, time)| ui.label(text::time(*time)).explained(terms::GPU))
                            })
                        });
                        draws.map(|draws| ui.weak(text::counted(draws, "draw")));
                    });
                },
            );
            if shown.response.explained(step.term()).clicked() {
                self.step = step;
            }
        });
    }

    fn choose(&mut self, ui: &mut Ui, model: &Model) -> Option<Described> {
        let (frame, pass) = match self.step {
            Step::Meshes(pass) => (&model.now.frame, pass),
            Step::Sky => return Some(Described::Sky),
            Step::ToneMapping => return Some(Described::ToneMapping),
        };
        self.pipelines.update(ui.ctx(), (pass, model.now.moment), frame.total().draws as usize / 16, || {
            let frame = frame.clone();
            move || pipelines_of(&frame, pass)
        });
        let all = self.pipelines.value()?;
        let current = self.pipeline.filter(|pipeline| all.contains(pipeline)).or(all.first().copied())?;
        let named = |pipeline: &PipelineId| (*pipeline, pipeline.to_string());
        let picker = |ui: &mut Ui| {
            inputs::picker(ui, "Choose a pipeline", ui.available_width(), named(&current), || all.iter().map(named))
        };
        self.pipeline =
            widgets::property(ui, &format!("Pipeline, of {}", all.len()), terms::PIPELINE, picker).or(self.pipeline);
        Some(Described::Mesh(current))
    }
}

fn parameters(step: Step, model: &Model) -> Vec<(String, String)> {
    let (frame, look) = (&model.now.frame, model.look);
    let switch = |name: &'static str| (name, frame.tables.switches.get(name).unwrap_or_default());
    let mut rows = vec![("Purpose", step.term().meaning.to_owned())];
    let sky = ("Sky light", text::sky_name(model.world.sky()));
    match step {
        Step::Meshes(Pass::Shadow) => {
            let reach = frame
                .views
                .iter()
                .map(|view| view.shadow_distance.map_or("none".into(), |metres| format!("{metres:.1} m")));
            rows.extend([
                switch("shadow-cascades"),
                switch("shadow-size"),
                ("Reach, by view", Vec::from_iter(reach).join(", ")),
            ]);
        }
        Step::Meshes(Pass::Depth) => rows.push(switch("sort")),
        Step::Meshes(_) => rows.extend([
            sky,
            switch("shadow-filter"),
            ("Fog", look.fog_metres.map_or("none".into(), |metres| format!("{metres:.1} m"))),
        ]),
        Step::Sky => rows.push(sky),
        Step::ToneMapping => rows.push(("Exposure", format!("{:+.1} stops", look.exposure_stops))),
    }
    if let Step::Meshes(pass) = step {
        rows.push((
            "Commands",
            if pass.can_be_cached() { "can be cached" } else { "are rebuilt for each view" }.into(),
        ));
    }
    rows.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

fn listing(ui: &mut Ui, source: &[String], intents: &mut Intents) {
    const LINE_HEIGHT: f32 = 15.0;
    widgets::card(ui).fill(colors(ui).chrome).show(ui, |ui| {
        ui.horizontal(|ui| {
            widgets::caption(ui, "Shader source");
            if widgets::from_right(ui, |ui| widgets::icon_button(ui, icon::COPY, "Copy the source")).clicked() {
                let text = source.join("\n");
                intents.push(Intent::Copy(Later::new(move || text.clone())));
            }
        });
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = LINE_HEIGHT;
        ui.style_mut().override_font_id = Some(egui::FontId::monospace(11.0));
        egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show_rows(
            ui,
            LINE_HEIGHT,
            source.len(),
            |ui, lines| {
                for (number, line) in lines.clone().zip(&source[lines]) {
                    let ink = match line.trim_start() {
                        comment if comment.starts_with("//") => colors(ui).weak,
                        item if ["@", "fn ", "struct "].iter().any(|start| item.starts_with(start)) => {
                            colors(ui).accent
                        }
                        _ => colors(ui).text,
                    };
                    ui.horizontal(|ui| {
                        ui.label(
                            RichText::new(format!("{:>4}", number + 1)).color(colors(ui).weak.gamma_multiply(0.5)),
                        );
                        ui.colored_label(ink, line);
                    });
                }
            },
        );
    });
}
