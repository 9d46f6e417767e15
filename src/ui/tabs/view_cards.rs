//! The views side by side, a card each, and the cost that they share.

use egui::{RichText, Ui, vec2};

use super::{
    SERIES,
    views::{Field, Rows, row_of},
};
use crate::{
    draw::Pass,
    report::Frame,
    ui::{
        kit::{
            cell::Cell,
            order::{self, Source},
            terms::{self, Explained, Term},
            text,
            theme::colors,
            widgets,
        },
        times::ViewCost,
    },
};

const LABEL_WIDTH: f32 = 76.0;

pub fn shared(ui: &mut Ui, frame: &Frame) {
    let own = (0..frame.views.len()).map(|view| ViewCost::of(frame, view).cpu()).sum();
    let row = |ui: &mut Ui, name: &str, help: &'static str, time| {
        ui.horizontal(|ui| {
            ui.weak(name).explained(Term::plain(help));
            widgets::from_right(ui, |ui| ui.label(RichText::new(text::time(time)).color(colors(ui).strong)));
        });
    };
    ui.spacing_mut().interact_size.y = 15.0;
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(2.0);
    widgets::caption(ui, "Shared by all views");
    row(ui, "Animate", "Animation and particles, on the world's thread.", frame.stages.animate);
    row(ui, "Update the scene", "Applying scene changes, and rebuilding what they invalidate.", frame.stages.update);
    if !frame.gpu.shared.is_empty() {
        row(
            ui,
            "On the GPU",
            "What belongs to no view's mesh passes, such as tone mapping.",
            frame.gpu.shared.iter().map(|(_, time)| *time).sum(),
        );
    }
    ui.add_space(6.0);
    widgets::caption(ui, "The views' own");
    row(ui, "CPU, summed", "Culling, lists and recording, summed over views and threads.", own);
    let shared = frame.stages.animate + frame.stages.update;
    let parts = [(shared.as_secs_f64(), super::NEUTRAL), (own.as_secs_f64(), SERIES[0])];
    widgets::bar(ui, ui.available_width(), parts, (shared + own).as_secs_f64())
        .on_hover_text("Shared, and then the views' own.");
}

pub fn show(ui: &mut Ui, now: &Rows, pinned: Option<&Rows>) {
    let frame = &now.0.frame;
    let passes = Vec::from_iter(
        Pass::ALL.into_iter().filter(|pass| frame.views.iter().any(|view| view.lists_of(*pass).next().is_some())),
    );
    let totals = order::totals(now, &now.rows());
    let mut metrics = now.columns();
    metrics.retain(|column| {
        let is_known = totals.iter().any(|total| total.field == column.field && total.sum != Cell::Empty);
        is_known && !matches!(column.field, Field::Visible | Field::Culled | Field::Calls)
    });
    let views = frame.views.len().max(1) as f32;
    let fitting = ((ui.available_width() + 8.0) / views - 8.0 - 20.0 - LABEL_WIDTH) / passes.len() as f32 - 4.0;
    let cell_width = fitting.clamp(if pinned.is_some() { 78.0 } else { 48.0 }, 130.0).floor();
    let height = ((ui.available_height() - 20.0) / (metrics.len() + 3) as f32 - 1.0).clamp(15.0, 26.0).floor();
    let costs = Vec::from_iter((0..frame.views.len()).map(|view| ViewCost::of(frame, view).cpu()));
    // By draws, as in the diagnosis: times this short would hand the badge about from frame to frame.
    let draws = |view: &usize| frame.views[*view].total().draws;
    let is_dearer_than_some = |view: &usize| (0..costs.len()).any(|other| draws(&other) < draws(view));
    let dearest = (0..costs.len()).rev().max_by_key(draws).filter(is_dearer_than_some);

    let card = |ui: &mut Ui, view: usize| {
        ui.set_width(LABEL_WIDTH + (cell_width + 4.0) * passes.len() as f32);
        ui.spacing_mut().item_spacing = vec2(4.0, 1.0);
        ui.spacing_mut().interact_size.y = height;
        ui.style_mut().override_font_id = Some(egui::FontId::proportional(11.0));
        ui.horizontal(|ui| {
            widgets::from_right(ui, |ui| {
                ui.label(widgets::strong(ui, text::counted(frame.views[view].total().draws, "draw")))
                    .explained(terms::DRAWS);
                if dearest == Some(view) {
                    widgets::badge(ui, "costs most", colors(ui).warning, colors(ui).warning)
                        .on_hover_text("It has the most draws.");
                }
                widgets::from_left(ui, |ui| {
                    widgets::line(ui, widgets::strong(ui, now.cell(row_of(view, None), Field::View).text()))
                });
            });
        });
        ui.horizontal(|ui| {
            for (field, word, term) in
                [(Field::Visible, "visible", terms::VISIBLE), (Field::Culled, "culled", terms::CULLED)]
            {
                let cell = now.cell(row_of(view, None), field);
                ui.label(format!("{} {word}", cell.text())).explained(term);
                pinned.into_iter().for_each(|pinned| cell.show_change(ui, &pinned.cell(row_of(view, None), field)));
                ui.add_space(4.0);
            }
            if let Some(Some(occluded)) = frame.gpu.occluded.get(view) {
                let help = Term::plain(
                    "Instances that the GPU skipped in base. That lowers triangles drawn, not draws or rebuilds.",
                );
                widgets::line(ui, format!("{} occluded", text::count(*occluded))).explained(help);
            }
        });
        ui.horizontal(|ui| {
            widgets::sized(ui, LABEL_WIDTH, |ui| {
                ui.label(format!("CPU {}", text::time(costs[view]))).explained(terms::CPU)
            });
            for pass in &passes {
                let name = if *pass == Pass::Translucent && cell_width < 62.0 { "transl." } else { pass.into() };
                widgets::sized(ui, cell_width, |ui| {
                    widgets::from_right(ui, |ui| ui.weak(name).explained(terms::of_pass(*pass)))
                });
            }
        });
        for column in &metrics {
            let most = totals.iter().find(|total| total.field == column.field).map_or(0, |total| total.most);
            ui.horizontal(|ui| {
                widgets::sized(ui, LABEL_WIDTH, |ui| ui.weak(&column.title).explained(column.term));
                for row in passes.iter().map(|pass| row_of(view, Some(*pass))) {
                    widgets::sized(ui, cell_width, |ui| {
                        let cell = now.cell(row, column.field);
                        column.kind.paint_bar(ui, ui.max_rect().shrink2(vec2(0.0, 1.0)), &cell, most);
                        match cell {
                            Cell::Count(count) if count > 99_999 && cell_width < 70.0 && pinned.is_none() => {
                                widgets::from_right(ui, |ui| {
                                    ui.add_space(Cell::INSET);
                                    ui.colored_label(colors(ui).strong, text::brief(count)).on_hover_text(cell.text())
                                });
                            }
                            _ => cell.show(ui, pinned.map(|pinned| pinned.cell(row, column.field))),
                        }
                    });
                }
            });
        }
    };
    egui::ScrollArea::both().auto_shrink(false).min_scrolled_height(0.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.x = 8.0;
        ui.horizontal_top(|ui| {
            for view in 0..frame.views.len() {
                widgets::card(ui).show(ui, |ui| ui.vertical(|ui| card(ui, view)));
            }
        });
    });
}
