//! The Draws tab: a tree of view, pass, draw and instance.

use egui::{RichText, Ui};
use rustc_hash::FxHashSet;

use super::scrubber;
use crate::{
    config::Path,
    gpu::DrawRef,
    report::{Frame, diagnosis::cost_of, why},
    ui::{
        Intent, Intents, Model, Selection,
        kit::{
            cell::Cell,
            icon,
            terms::{self, Explained, Term},
            text,
            theme::{self, colors},
            tree, widgets,
        },
    },
    visibility::{Counters, DrawList, Source},
};

/// Consecutive rows of one kind, so that flattening the tree costs nothing for each draw.
#[derive(Clone, Copy)]
enum Run {
    View(usize),
    List(usize, usize),
    Draws(DrawRef),
    Instances(DrawRef),
}

#[derive(Default)]
pub struct Draws {
    /// Views and lists that are not as they start: the first view and its base pass start open.
    toggled: FxHashSet<(usize, Option<usize>)>,
    open_draw: Option<DrawRef>,
    /// The view that the scrubber is for.
    view: usize,
    revealed: Option<DrawRef>,
}

const COLUMNS: [(&str, Term, f32); 3] =
    [("Draws", terms::DRAWS, 60.0), ("Instances", terms::INSTANCES, 70.0), ("Triangles", terms::TRIANGLES, 84.0)];

impl Draws {
    fn is_open(&self, frame: &Frame, view: usize, list: Option<usize>) -> bool {
        let starts_open =
            view == 0 && list.is_none_or(|list| frame.views[view].lists[list].pass == crate::draw::Pass::Base);
        starts_open != self.toggled.contains(&(view, list))
    }

    fn toggle(&mut self, view: usize, list: Option<usize>) {
        if !self.toggled.remove(&(view, list)) {
            self.toggled.insert((view, list));
        }
    }

    fn runs(&self, frame: &Frame) -> Vec<(Run, usize)> {
        let mut runs = Vec::new();
        for (view, lists) in frame.views.iter().enumerate() {
            runs.push((Run::View(view), 1));
            for (list, shown) in lists.lists.iter().enumerate().filter(|_| self.is_open(frame, view, None)) {
                runs.push((Run::List(view, list), 1));
                if !self.is_open(frame, view, Some(list)) {
                    continue;
                }
                let mut first = DrawRef { view, list, draw: 0 };
                if let Some(open) =
                    self.open_draw.filter(|open| (open.view, open.list) == (view, list) && open.is_in(frame))
                {
                    runs.extend([
                        (Run::Draws(first), open.draw + 1),
                        (Run::Instances(open), shown.objects(&shown.draws[open.draw]).len()),
                    ]);
                    first.draw = open.draw + 1;
                }
                runs.push((Run::Draws(first), shown.draws.len() - first.draw));
            }
        }
        runs
    }

    pub fn show(&mut self, ui: &mut Ui, model: &Model, intents: &mut Intents) {
        let frame = &*model.now.frame;
        let stop = model.last_draw.filter(|place| place.is_in(frame));
        self.view = stop.map_or(self.view, |stop| stop.view).min(frame.views.len().saturating_sub(1));
        if frame.views.is_empty() {
            return;
        }
        ui.horizontal(|ui| scrubber::show(ui, &mut self.view, frame, stop, intents));
        let revealed = stop.filter(|_| std::mem::replace(&mut self.revealed, stop) != stop);
        for (view, list) in revealed.into_iter().flat_map(|stop| [(stop.view, None), (stop.view, Some(stop.list))]) {
            if !self.is_open(frame, view, list) {
                self.toggle(view, list);
            }
        }

        let mut count = 0;
        let runs = Vec::from_iter(self.runs(frame).into_iter().map(|(run, rows)| {
            count += rows;
            (run, count - rows..count)
        }));
        let target = runs.iter().find_map(|(run, rows)| match (run, revealed?) {
            (Run::Draws(first), stop) if (first.view, first.list) == (stop.view, stop.list) => {
                Some(rows.start + stop.draw.checked_sub(first.draw)?).filter(|row| rows.contains(row))
            }
            _ => None,
        });
        let width = ui.available_width();
        ui.horizontal(|ui| {
            ui.set_max_width(width - 6.0);
            let title = |ui: &Ui, title: &str| RichText::new(title).font(theme::bold(11.0)).color(colors(ui).text);
            let [changed, why] =
                ["State that it set", "Why it did not merge with the draw before"].map(|name| title(ui, name));
            columns(ui, width, COLUMNS.map(|(name, ..)| title(ui, name)), changed, why, |_| {});
        });
        tree::rows(ui, "draws", count, target, |ui, row| {
            let Some((run, rows)) = runs.iter().find(|(_, rows)| rows.contains(&row)) else { return };
            match *run {
                Run::View(view) => self.group_row(ui, model, view, None),
                Run::List(view, list) => self.group_row(ui, model, view, Some(list)),
                Run::Draws(first) => {
                    self.draw_row(ui, model, DrawRef { draw: first.draw + row - rows.start, ..first }, intents)
                }
                Run::Instances(place) => instance_row(ui, model, place, row - rows.start, intents),
            }
        });
    }

    fn group_row(&mut self, ui: &mut Ui, model: &Model, view: usize, list: Option<usize>) {
        let frame = &model.now.frame;
        let lists = &frame.views[view];
        let (name, counters) = match list.map(|list| &lists.lists[list]) {
            None => (format!("{}  {}", view + 1, lists.view.name), lists.total()),
            Some(list) if list.pass == crate::draw::Pass::Shadow => {
                (format!("shadow, cascade {}", list.cascade + 1), list.counters)
            }
            Some(list) => (list.pass.to_string(), list.counters),
        };
        let draws_before = model.baseline.map(|baseline| {
            let is_same = |old: &&DrawList| {
                list.map(|list| &lists.lists[list]).is_none_or(|new| (old.pass, old.cascade) == (new.pass, new.cascade))
            };
            baseline
                .frame
                .views
                .get(view)
                .iter()
                .flat_map(|old| &old.lists)
                .filter(is_same)
                .map(|old| old.counters.draws)
                .sum::<u32>()
        });
        let Counters { draws, triangles, state_changes, reused, rebuilt } = counters;
        let (width, is_open) = (ui.available_width(), Some(self.is_open(frame, view, list)));
        let numbers = [text::count(draws), String::new(), text::count(triangles)]
            .map(|number| RichText::new(number).color(colors(ui).strong));
        let changes = RichText::new(text::counted(state_changes, "change")).weak();
        let commands =
            RichText::new(format!("from {} reused and {} rebuilt", text::count(reused), text::count(rebuilt))).weak();
        let label = format!("{name} of view {}: {}", view + 1, text::counted(draws, "draw"));
        let shown =
            tree::Row { depth: list.is_some().into(), is_open, is_selected: false }.show(ui, &label, |ui, _| {
                columns(ui, width, numbers, changes, commands, |ui| {
                    widgets::from_right(ui, |ui| {
                        draws_before
                            .into_iter()
                            .for_each(|before| Cell::count(draws).show_change(ui, &Cell::count(before)));
                        widgets::from_left(ui, |ui| widgets::line(ui, widgets::strong(ui, &name)));
                    })
                });
            });
        if shown.is_toggled || shown.response.clicked() {
            self.toggle(view, list);
            ui.ctx().request_repaint();
        }
    }

    fn draw_row(&mut self, ui: &mut Ui, model: &Model, place: DrawRef, intents: &mut Intents) {
        let frame = &*model.now.frame;
        let (list, width) = (place.list(frame), ui.available_width());
        let (draw, objects) = (&list.draws[place.draw], list.objects(&list.draws[place.draw]));
        let name = frame.tables.batch_name(frame.batch_of(list, draw, objects[0]));
        let path = if let Source::Rebuilt(index) = draw.source {
            list.rebuilt[index as usize].reasons.path()
        } else {
            Path::Cached
        };
        let numbers =
            [String::new(), text::count(draw.instances), text::count(cost_of(&frame.tables, list, draw).triangles)]
                .map(RichText::new);
        let changed = RichText::new(Vec::from_iter(draw.changes.names()).join(", "));
        let why = match place.draw {
            0 => RichText::new("the first of its list").weak(),
            _ => Vec::from_iter(
                why::after_previous(frame, list, place.draw).into_iter().map(|difference| difference.text),
            )
            .join("; ")
            .into(),
        };
        let is_open = (objects.len() > 1).then_some(self.open_draw == Some(place));
        let label = format!("Draw {} of view {}: {name}", place.number(frame), place.view + 1);
        let shown =
            tree::Row { depth: 2, is_open, is_selected: model.last_draw == Some(place) }.show(ui, &label, |ui, _| {
                columns(ui, width, numbers, changed, why, |ui| {
                    widgets::sized(ui, 30.0, |ui| ui.weak(place.number(frame).to_string()));
                    widgets::from_right(ui, |ui| {
                        widgets::path_badge(ui, path);
                        widgets::from_left(ui, |ui| widgets::line(ui, &name));
                    });
                });
            });
        if shown.is_toggled {
            self.open_draw = Some(place).filter(|_| is_open != Some(true));
            ui.ctx().request_repaint();
        } else if shown.response.clicked() {
            let batch = Some(frame.batch_of(list, draw, objects[0]));
            intents.push(Intent::Select(Selection { batch, ..Selection::of_objects(objects.iter().copied()) }));
            intents.push(Intent::StopAt(Some(place).filter(|_| model.last_draw != Some(place))));
        }
    }
}

fn instance_row(ui: &mut Ui, model: &Model, place: DrawRef, index: usize, intents: &mut Intents) {
    let (frame, list) = (&model.now.frame, place.list(&model.now.frame));
    let object = list.objects(&list.draws[place.draw])[index];
    let name = frame.tables.object_name(object);
    let is_selected = model.selection.objects.len() <= 2 && model.selection.contains(object);
    let shown = tree::Row { depth: 5, is_open: None, is_selected }.show(
        ui,
        &format!("Instance {}: {name}", index + 1),
        |ui, _| {
            ui.weak(icon::BOX);
            widgets::line(ui, &*name);
        },
    );
    if shown.response.clicked() {
        intents.push(Intent::Select(model.selection.after_click(ui, Selection::of_objects([object]))));
    }
}

/// Lays a row out from the right, so that the columns line up at every depth. `width` is the whole row's.
fn columns(
    ui: &mut Ui,
    width: f32,
    numbers: [RichText; 3],
    changed: RichText,
    why: RichText,
    name: impl FnOnce(&mut Ui),
) {
    widgets::from_right(ui, |ui| {
        widgets::sized(ui, width * 0.33, |ui| widgets::line(ui, why));
        widgets::sized(ui, width * 0.18, |ui| widgets::line(ui, changed).explained(terms::STATE_CHANGES));
        ui.add_space(12.0);
        for (number, (_, term, width)) in numbers.into_iter().zip(COLUMNS).rev() {
            widgets::sized(ui, width, |ui| widgets::from_right(ui, |ui| ui.label(number).explained(term)));
        }
        widgets::from_left(ui, name);
    });
}
