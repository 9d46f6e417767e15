//! The status bar.

use egui::{RichText, Ui};

use super::{
    Intent, Intents, Model, Tab,
    kit::{
        icon,
        terms::{self, Explained},
        text,
        theme::colors,
        widgets,
    },
};

pub fn bar(ui: &mut Ui, model: &Model, intents: &mut Intents) {
    let (frame, total) = (&model.now.frame, model.now.frame.total());
    ui.style_mut().override_text_style = Some(egui::TextStyle::Small);
    ui.spacing_mut().item_spacing.x = 14.0;
    ui.horizontal(|ui| {
        ui.weak(text::counted(frame.tables.totals.objects, "object")).explained(terms::OBJECT);
        ui.weak(text::counted(frame.tables.totals.triangles, "triangle"))
            .on_hover_text("At the finest LOD, before culling.");
        ui.weak(text::counted(frame.tables.buckets.len() as u64, "bucket")).explained(terms::BUCKET);
        ui.separator();
        ui.label(text::counted(total.draws, "draw")).explained(terms::DRAWS);
        ui.label(format!("{} reused", text::count(total.reused))).explained(terms::REUSED);
        ui.label(format!("{} rebuilt", text::count(total.rebuilt))).explained(terms::REBUILT);
        ui.label(format!("CPU {}", text::time(frame.cpu_time()))).explained(terms::CPU);
        if let Some(time) = frame.gpu_time() {
            ui.label(format!("GPU {}", text::time(time))).explained(terms::GPU);
        }
        widgets::from_right(ui, |ui| {
            let mut link = |ui: &mut Ui, icon, text: String, ink, intent| {
                let button = egui::Button::new(RichText::new(format!("{icon} {text}")).color(ink)).frame(false);
                intents.extend(ui.add(button).accessible_name(text).clicked().then_some(intent));
            };
            let warnings = model.warnings.len() + frame.stale.len();
            if warnings > 0 {
                link(
                    ui,
                    icon::TRIANGLE_ALERT,
                    text::counted(warnings as u64, "warning"),
                    colors(ui).warning,
                    Intent::ShowTab(Tab::Log),
                );
            }
            if let Some(baseline) = model.baseline {
                link(
                    ui,
                    icon::PIN,
                    format!("Baseline: frame {}", baseline.frame.number),
                    colors(ui).accent,
                    Intent::ShowTab(Tab::Compare),
                );
            }
            ui.weak(format!("frame {}", text::count(frame.number)));
            widgets::line(ui, RichText::new(model.adapter).weak());
        });
    });
}
