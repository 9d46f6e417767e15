//! The Compare tab: the present figures against the baseline, and the cost against the number of views.

use std::time::Duration;

use egui::{RichText, Ui};
use egui_plot::{AxisHints, GridMark, Line, Plot, Points};

use super::SERIES;
use crate::{
    config::MAX_VIEWS,
    report::Frame,
    ui::{
        Command, Intent, Intents, Model,
        kit::{
            cell::Cell,
            icon, inputs,
            terms::{self, Explained, Term},
            text,
            theme::colors,
            widgets,
        },
    },
    visibility::Counters,
};

/// The same scene, measured with 1 to 8 views in several ways. It fills as the measurements come in.
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub series: Vec<SweepSeries>,
    pub is_finished: bool,
}

#[derive(Clone, Debug)]
pub struct SweepSeries {
    pub name: &'static str,
    /// From one view upwards.
    pub points: Vec<SweepPoint>,
}

#[derive(Clone, Copy, Debug)]
pub struct SweepPoint {
    /// The processor time of a frame up to submission, on one thread.
    pub cpu: Duration,
    pub counters: Counters,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Measure {
    #[default]
    Cpu,
    Draws,
    Rebuilt,
}

impl Measure {
    /// A time is in milliseconds.
    fn of(self, point: &SweepPoint) -> f64 {
        match self {
            Self::Cpu => point.cpu.as_secs_f64() * 1e3,
            Self::Draws => point.counters.draws.into(),
            Self::Rebuilt => point.counters.rebuilt.into(),
        }
    }

    fn text(self, value: f64) -> String {
        if self == Self::Cpu {
            text::time(Duration::from_secs_f64(value.max(0.0) / 1e3))
        } else {
            text::count(value.round() as u64)
        }
    }

    /// The slope of the least-squares line.
    fn per_view(self, points: &[SweepPoint]) -> Option<f64> {
        let middle = (points.len() as f64 - 1.0) / 2.0;
        let offsets = || (0..points.len()).map(|index| index as f64 - middle);
        let rise: f64 = offsets().zip(points).map(|(offset, point)| offset * self.of(point)).sum();
        (points.len() > 1).then(|| rise / offsets().map(|offset| offset * offset).sum::<f64>())
    }
}

type Figure = (&'static str, Term, fn(&Frame) -> Cell);

const FIGURES: [Figure; 7] = [
    ("Draws", terms::DRAWS, |frame| Cell::count(frame.total().draws)),
    ("Rebuilt", terms::REBUILT, |frame| Cell::count(frame.total().rebuilt)),
    ("Reused", terms::REUSED, |frame| Cell::count(frame.total().reused)),
    ("State changes", terms::STATE_CHANGES, |frame| Cell::count(frame.total().state_changes)),
    ("Triangles", terms::TRIANGLES, |frame| Cell::count(frame.total().triangles)),
    ("CPU", terms::CPU, |frame| Cell::Time(frame.cpu_time())),
    ("GPU", terms::GPU, |frame| frame.gpu_time().map_or(Cell::Empty, Cell::Time)),
];

#[derive(Default)]
pub struct Compare {
    measure: Measure,
}

impl Compare {
    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let [mut left, mut right] = widgets::split(ui, (ui.available_width() * 0.36).min(520.0));
        widgets::scrolled(&mut left, |ui| baseline(ui, model));
        right.horizontal(|ui| {
            let is_idle = model.sweep.is_none_or(|sweep| sweep.is_finished);
            if ui.add_enabled_ui(is_idle, |ui| widgets::action(ui, icon::PLAY, "Sweep 1 to 8 views")).inner.clicked() {
                intents.push(Intent::Run(Command::Sweep));
            }
            let choices =
                [(Measure::Cpu, "CPU time"), (Measure::Draws, "Draw count"), (Measure::Rebuilt, "Rebuild count")];
            self.measure = inputs::segments(ui, self.measure, choices.map(|(measure, name)| (measure, name.into())))
                .unwrap_or(self.measure);
            widgets::line(ui, RichText::new("Times are for one thread, without submission.").weak());
        });
        match model.sweep {
            Some(sweep) => self.plot(&mut right, sweep),
            None => widgets::placeholder(
                &mut right,
                "A sweep measures this scene with cached commands, with the cache off and with the older draw lists.",
            ),
        }
    }

    fn plot(&self, ui: &mut Ui, sweep: &Sweep) {
        let [mut plot, mut prices] = widgets::split(ui, ui.available_width() - 210.0);
        let measure = self.measure;
        let whole_numbers =
            |_| Vec::from_iter((1..=MAX_VIEWS).map(|views| GridMark { value: views as f64, step_size: 1.0 }));
        let y_label =
            move |mark: GridMark, _: &_| if mark.value < 0.0 { String::new() } else { measure.text(mark.value) };
        Plot::new("sweep")
            .allow_drag(false)
            .allow_zoom(false)
            .allow_scroll(false)
            .allow_boxed_zoom(false)
            .show_background(false)
            .include_x(1.0)
            .include_x(MAX_VIEWS as f64)
            .include_y(0.0)
            .x_grid_spacer(whole_numbers)
            .x_axis_formatter(|mark, _| text::counted(mark.value as u64, "view"))
            .custom_y_axes(vec![AxisHints::new_y().formatter(y_label).label_spacing(18.0..=19.0).min_thickness(52.0)])
            .grid_color(colors(ui).hovered)
            .show(&mut plot, |plot| {
                for (series, color) in sweep.series.iter().zip(SERIES) {
                    let points = Vec::from_iter(
                        series.points.iter().zip(1..).map(|(point, views)| [f64::from(views), measure.of(point)]),
                    );
                    plot.line(Line::new(series.name, points.clone()).color(color).width(2.0));
                    plot.points(Points::new(series.name, points).color(color).radius(3.0));
                }
            });
        widgets::caption(&mut prices, "One more view costs")
            .on_hover_text("The slope of the line that fits the points best.");
        for (series, color) in sweep.series.iter().zip(SERIES) {
            prices.horizontal(|ui| {
                widgets::swatch(ui, color);
                ui.label(series.name);
                let price =
                    measure.per_view(&series.points).map_or("…".into(), |slope| format!("+{}", measure.text(slope)));
                widgets::from_right(ui, |ui| ui.label(widgets::strong(ui, price)));
            });
        }
        if !sweep.is_finished {
            prices.weak("Measuring…");
        }
    }
}

fn baseline(ui: &mut Ui, model: &Model) {
    let (now, before) = (&model.now.frame, model.baseline.map(|baseline| &baseline.frame));
    ui.spacing_mut().interact_size.y = 18.0;
    ui.spacing_mut().item_spacing.y = 2.0;
    let width = ui.available_width() / 4.0 - 6.0;
    let row = |ui: &mut Ui, add: &dyn Fn(&mut Ui, usize)| {
        ui.horizontal(|ui| {
            widgets::sized(ui, width, |ui| add(ui, 0));
            (1..4).for_each(|column| widgets::sized(ui, width, |ui| widgets::from_right(ui, |ui| add(ui, column))));
        });
    };
    row(ui, &|ui, column| drop(widgets::caption(ui, ["All views", "Baseline", "Now", "Change"][column])));
    for (name, term, figure) in FIGURES.into_iter().filter(|(_, _, figure)| figure(now) != Cell::Empty) {
        row(ui, &|ui, column| match (column, before.map(|before| figure(before))) {
            (0, _) => drop(ui.weak(name).explained(term)),
            (2, _) => drop(ui.colored_label(colors(ui).strong, figure(now).text())),
            (1, Some(before)) => drop(ui.label(before.text())),
            (_, Some(before)) => figure(now).show_change(ui, &before),
            (_, None) => drop(ui.weak("–")),
        });
    }
    let Some(before) = before else {
        ui.weak("Pin a baseline, then change a switch, the views, an object or the file.");
        return;
    };
    let switches = now.tables.switches.differences(&before.tables.switches);
    let mut changes = Vec::from_iter(switches.into_iter().map(|(name, value)| format!("{name}={value}")));
    for (noun, before, now) in [
        ("view", before.views.len() as u32, now.views.len() as u32),
        ("object", before.tables.totals.objects, now.tables.totals.objects),
    ] {
        changes.extend((before != now).then(|| format!("{} → {}", text::count(before), text::counted(now, noun))));
    }
    if !changes.is_empty() {
        ui.colored_label(colors(ui).accent, format!("Since the baseline: {}", changes.join(", ")));
    }
}
