//! The Timeline tab: the last frames' times, rebuilds and uploads, with invalidations marked.

use std::time::Duration;

use egui::{Rect, RichText, Role, Sense, Ui, WidgetInfo, pos2, vec2};

use super::SERIES;
use crate::ui::{
    Command, History, Intent, Intents, Model,
    history::Sample,
    kit::{
        icon,
        terms::{self, Explained, Term},
        text,
        theme::colors,
        widgets,
    },
};

/// A plot of stacked bars, a bar a frame.
struct Chart {
    title: &'static str,
    term: Term,
    parts: fn(&Sample) -> Vec<u64>,
    names: fn(&Sample) -> Vec<String>,
    unit: fn(u64) -> String,
}

fn nanos(times: &[(&str, Duration)]) -> Vec<u64> {
    times.iter().map(|(_, time)| time.as_nanos() as u64).collect()
}

fn names(times: &[(&str, Duration)]) -> Vec<String> {
    times.iter().map(|(name, _)| name.to_string()).collect()
}

const CHARTS: [Chart; 4] = [
    Chart {
        title: "CPU stages",
        term: terms::CPU,
        parts: |sample| nanos(&sample.stages.named()),
        names: |sample| names(&sample.stages.named()),
        unit: |nanos| text::time(Duration::from_nanos(nanos)),
    },
    Chart {
        title: "GPU passes",
        term: terms::GPU,
        parts: |sample| nanos(&sample.gpu),
        names: |sample| names(&sample.gpu),
        unit: |nanos| text::time(Duration::from_nanos(nanos)),
    },
    Chart {
        title: "Rebuilt",
        term: terms::REBUILT,
        parts: |sample| sample.views.iter().map(|view| view.rebuilt.into()).collect(),
        names: |sample| (1..=sample.views.len()).map(|view| format!("view {view}")).collect(),
        unit: text::count,
    },
    Chart {
        title: "Uploaded",
        term: Term {
            meaning: "Bytes of scene data sent to the GPU. Only changes are sent.",
            unreal: "FGPUScene::Update",
        },
        parts: |sample| vec![sample.uploaded_bytes],
        names: |_| Vec::new(),
        unit: |bytes| {
            if bytes < 10_000 {
                format!("{} B", text::count(bytes))
            } else {
                format!("{} kB", text::count(bytes / 1000))
            }
        },
    },
];

#[derive(Default)]
pub struct Timeline {
    /// While the timeline is held: the frames as they were, and the one that is picked.
    held: Option<(History, usize)>,
}

impl Timeline {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let held = self.held.clone();
        let newest = model.history.samples.len().saturating_sub(1);
        let (history, picked) = held.as_ref().map_or((model.history, newest), |(history, picked)| (history, *picked));
        let Some(sample) = history.samples.get(picked) else {
            return widgets::placeholder(ui, "No frame has been drawn yet.");
        };
        let mut wanted = None;
        ui.horizontal(|ui| {
            if held.is_none() {
                wanted = widgets::action(ui, icon::PAUSE, "Hold")
                    .on_hover_text("Or click a frame in any plot.")
                    .clicked()
                    .then_some(picked);
            } else if widgets::action(ui, icon::PLAY, "Follow").clicked() {
                self.held = None;
            }
            if widgets::icon_button(ui, icon::CHEVRON_LEFT, "Earlier frame").clicked() {
                wanted = Some(picked.saturating_sub(1));
            }
            if widgets::icon_button(ui, icon::CHEVRON_RIGHT, "Later frame").clicked() {
                wanted = Some((picked + 1).min(history.samples.len() - 1));
            }
            ui.label(widgets::strong(ui, format!("Frame {}", text::count(sample.number))));
            widgets::from_right(ui, |ui| {
                if widgets::action(ui, icon::DOWNLOAD, "Export trace")
                    .on_hover_text("A file that Perfetto opens.")
                    .clicked()
                {
                    intents.push(Intent::Run(Command::ExportTrace));
                }
                let told = sample.invalidations.iter().map(|entry| {
                    format!("{}: {} rebuilt", entry.cause, text::counted(entry.commands_rebuilt, "command"))
                });
                let told = RichText::new(Vec::from_iter(told).join("; ")).color(colors(ui).bad);
                widgets::from_left(ui, |ui| widgets::line(ui, told).explained(terms::INVALIDATION));
            });
        });
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.columns(CHARTS.len(), |columns| {
            for (ui, chart) in columns.iter_mut().zip(&CHARTS) {
                wanted = widgets::card(ui).show(ui, |ui| chart.show(ui, history, picked)).inner.or(wanted);
            }
        });
        if let Some(picked) = wanted {
            self.held = Some((history.clone(), picked));
            ui.ctx().request_repaint();
        }
    }
}

impl Chart {
    /// Returns the frame that the user picked.
    fn show(&self, ui: &mut Ui, history: &History, picked: usize) -> Option<usize> {
        let bars = Vec::from_iter(history.samples.iter().map(|sample| (self.parts)(sample)));
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            ui.label(widgets::strong(ui, self.title)).explained(self.term);
            let sum = bars[picked].iter().copied().reduce(|sum, part| sum + part);
            widgets::from_right(ui, |ui| ui.label(sum.map_or("no timestamps".into(), self.unit)));
        });
        let names = (self.names)(&history.samples[picked]);
        // Four rows of two hold eight views, or every pass.
        let legend_height = 15.0 * 4.0;
        let size = vec2(ui.available_width(), (ui.available_height() - legend_height - 4.0).max(24.0));
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Figure, true, format!("Plot of {}", self.title)));
        let slots = bars.len().clamp(30, History::FRAMES);
        self.paint(ui, rect, history, &bars, slots, picked);

        ui.spacing_mut().item_spacing = vec2(10.0, 1.0);
        ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
        let bottom = ui.cursor().top() + legend_height;
        ui.columns(2, |columns| {
            for (index, (name, value)) in names.iter().zip(&bars[picked]).enumerate() {
                columns[index % 2].horizontal(|ui| {
                    ui.spacing_mut().item_spacing.x = 4.0;
                    widgets::swatch(ui, SERIES[index % SERIES.len()]);
                    widgets::from_right(ui, |ui| {
                        ui.label((self.unit)(*value));
                        widgets::from_left(ui, |ui| widgets::line(ui, RichText::new(name).weak()));
                    });
                });
            }
        });
        ui.expand_to_include_y(bottom);
        let pointer = response.interact_pointer_pos()?;
        Some((((pointer.x - rect.left()) / rect.width() * slots as f32) as usize).min(bars.len() - 1))
    }

    fn paint(&self, ui: &Ui, rect: Rect, history: &History, bars: &[Vec<u64>], slots: usize, picked: usize) {
        // The frame that loads a scene would flatten all the others, so the tallest few are cut off.
        let mut sums = Vec::from_iter(bars.iter().map(|parts| parts.iter().sum::<u64>()));
        sums.sort_unstable();
        let usual = sums[(sums.len() - 1) * 9 / 10].saturating_mul(2);
        let top = sums.last().map_or(1, |most| if usual > 0 { usual.min(*most) } else { *most }).max(1);
        let (width, painter) = (rect.width() / slots as f32, ui.painter());
        let plot = rect.with_min_y(rect.top() + 14.0);
        painter.hline(rect.x_range(), plot.top(), (1.0, colors(ui).line));
        painter.hline(rect.x_range(), plot.bottom(), (1.0, colors(ui).line));
        painter.text(
            rect.right_top(),
            egui::Align2::RIGHT_TOP,
            (self.unit)(top),
            egui::FontId::proportional(10.0),
            colors(ui).weak,
        );
        let mut mesh = egui::Mesh::default();
        for (index, (parts, sample)) in bars.iter().zip(&history.samples).enumerate() {
            let (left, mut base) = (rect.left() + width * index as f32, plot.bottom());
            let right = left + if width > 4.0 { width - 1.0 } else { width };
            for (part, color) in parts.iter().zip(SERIES.iter().cycle()) {
                let end = (base - plot.height() * *part as f32 / top as f32).max(plot.top());
                mesh.add_colored_rect(Rect::from_x_y_ranges(left..=right, end..=base), *color);
                base = end;
            }
            if !sample.invalidations.is_empty() {
                painter.circle_filled(pos2(left + width / 2.0, plot.top() - 4.0), 2.5, colors(ui).bad);
            }
        }
        painter.add(mesh);
        let left = rect.left() + width * picked as f32;
        let frame = Rect::from_x_y_ranges(left..=left + (width - 1.0).max(1.0), plot.y_range());
        painter.rect_stroke(frame, 1, (1.0, colors(ui).strong), egui::StrokeKind::Outside);
    }
}
