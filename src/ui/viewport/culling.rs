//! Draws a frozen view's frustum, the spatial tree and what was culled, over the picture.

use egui::{Color32, Painter, Rect, Stroke, vec2};
use glam::{DMat4, DVec3, DVec4};

use crate::{base::Aabb, report::Frame, ui::kit::theme::DARK};

pub const LEGEND: [(&str, Color32); 4] =
    [("frustum", Color32::WHITE), ("kept", DARK.good), ("culled", DARK.bad), ("spatial tree", DARK.accent)];

struct Pen<'a> {
    painter: &'a Painter,
    rect: Rect,
    eye: DVec3,
    clip_from_relative: DMat4,
}

impl Pen<'_> {
    /// Clips the line to the view's sides and near plane.
    fn line(&self, ends: [DVec3; 2], stroke: Stroke) {
        let [mut a, mut b] = ends.map(|end| self.clip_from_relative * (end - self.eye).extend(1.0));
        for outward in [DVec4::Z, DVec4::X, DVec4::NEG_X, DVec4::Y, DVec4::NEG_Y] {
            let [inside_a, inside_b] = [a, b].map(|end| end.w - end.dot(outward));
            let crossing = a.lerp(b, inside_a / (inside_a - inside_b));
            match (inside_a >= 0.0, inside_b >= 0.0) {
                (true, true) => {}
                (true, false) => b = crossing,
                (false, true) => a = crossing,
                (false, false) => return,
            }
        }
        let place = |end: DVec4| {
            self.rect.center() + vec2((end.x / end.w) as f32, (-end.y / end.w) as f32) * self.rect.size() / 2.0
        };
        self.painter.line_segment([a, b].map(place), stroke);
    }

    /// The corners are in the order of [`Aabb::corners`].
    fn edges(&self, corners: [DVec3; 8], stroke: Stroke) {
        for (corner, axis) in (0..8).flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis))) {
            if corner & axis == 0 {
                self.line([corners[corner], corners[corner | axis]], stroke);
            }
        }
    }
}

pub fn paint(painter: &Painter, rect: Rect, frame: &Frame, index: usize) {
    let Some(view) = frame.views.get(index).map(|lists| &lists.view) else { return };
    let Some(frozen) = view.frozen else { return };
    let pen = Pen { painter, rect, eye: view.camera.position, clip_from_relative: view.clip_from_relative() };
    let [frustum, kept, culled, tree] = LEGEND.map(|(_, color)| color);
    let is_first = frame.views[..index].iter().all(|other| other.view.frozen.is_none());
    if let Some(picture) = frame.culling.as_deref().filter(|_| is_first) {
        for (depth, bounds) in &picture.tree {
            pen.edges(bounds.corners(), Stroke::new(1.0, tree.gamma_multiply(0.7 / f32::from(depth + 1))));
        }
        for (bounds, is_kept) in &picture.objects {
            pen.edges(bounds.corners(), Stroke::new(1.0, if *is_kept { kept } else { culled }.gamma_multiply(0.55)));
        }
    }
    let scene: Aabb = frame.culling.iter().flat_map(|picture| &picture.tree).map(|(_, bounds)| *bounds).collect();
    let reach = if scene.is_empty() { 1.0 } else { scene.center().distance(frozen.position) + scene.radius() };
    let [near, far] =
        [frozen.near, frozen.far.min(reach)].map(|depth| frozen.corners_at(depth, view.viewport.aspect()));
    pen.edges([near[0], near[1], near[3], near[2], far[0], far[1], far[3], far[2]], Stroke::new(1.5, frustum));
}
