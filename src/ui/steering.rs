//! Turns the pointer and the keys into camera moves.

use std::f64::consts::FRAC_PI_2;

use egui::{Key, PointerButton, Response, Ui};
use glam::{DQuat, DVec2, DVec3};

use crate::config::{FreeCamera, Lens};

const RADIANS_PER_POINT: f64 = 0.006;

/// One frame's input to a view.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Steering {
    /// Radians about the target.
    orbit: DVec2,
    /// Radians about the eye.
    look: DVec2,
    /// In heights of the view.
    pan: DVec2,
    /// The logarithm of how much nearer to come.
    zoom: f64,
    /// In the camera's space, in seconds of flight.
    fly: DVec3,
}

impl Steering {
    /// `None` if the user is leaving the view alone.
    pub fn read(ui: &Ui, view: &Response) -> Option<Self> {
        let mut steering = Self::default();
        let drag = DVec2::new(view.drag_delta().x.into(), view.drag_delta().y.into());
        let modifiers = ui.input(|input| input.modifiers);
        if view.dragged_by(PointerButton::Secondary) {
            steering.look = drag * RADIANS_PER_POINT / 2.0;
        } else if view.dragged_by(PointerButton::Middle) || modifiers.shift {
            steering.pan = drag / f64::from(view.rect.height());
        } else {
            steering.orbit = drag * RADIANS_PER_POINT;
        }
        let takes_keys = !ui.ctx().text_edit_focused() && !modifiers.command;
        if view.hovered() || view.dragged() {
            ui.input(|input| {
                steering.zoom = f64::from(input.smooth_scroll_delta.y * 0.004 + input.zoom_delta().ln());
                let axis = |less, more| f64::from(input.key_down(more)) - f64::from(input.key_down(less));
                let direction = DVec3::new(axis(Key::A, Key::D), axis(Key::Q, Key::E), axis(Key::W, Key::S));
                let seconds = f64::from(input.stable_dt.min(0.1)) * if modifiers.shift { 4.0 } else { 1.0 };
                steering.fly = if takes_keys { direction * seconds } else { DVec3::ZERO };
            });
        }
        if steering.fly != DVec3::ZERO {
            ui.ctx().request_repaint();
        }
        (steering != Self::default()).then_some(steering)
    }

    /// `scene_radius` bounds how near and how far the camera goes.
    pub fn applied_to(self, mut camera: FreeCamera, scene_radius: f64) -> FreeCamera {
        camera.eye = camera.target + turned(camera.eye - camera.target, -self.orbit.x, self.orbit.y);
        camera.target = camera.eye + turned(camera.target - camera.eye, -self.look.x, -self.look.y);

        let distance = camera.eye.distance(camera.target);
        let within_reach = |length: f64| (length * (-self.zoom).exp()).clamp(scene_radius * 1e-6, scene_radius * 1e3);
        match &mut camera.lens {
            Lens::Orthographic { half_height } => *half_height = within_reach((*half_height).into()) as f32,
            Lens::Perspective { .. } => {
                camera.eye =
                    camera.target + (camera.eye - camera.target).normalize_or(DVec3::Z) * within_reach(distance);
            }
        }

        let pan = DVec3::new(-self.pan.x, self.pan.y, 0.0) * 2.0 * camera.lens.half_height_at(distance);
        let shift = camera.rotation() * (pan + self.fly * distance.min(scene_radius) * 0.6);
        FreeCamera { eye: camera.eye + shift, target: camera.target + shift, ..camera }
    }
}

/// Stops short of the poles, where an upright camera would flip.
fn turned(arm: DVec3, yaw: f64, pitch: f64) -> DVec3 {
    if yaw == 0.0 && pitch == 0.0 {
        return arm;
    }
    let elevation = arm.y.atan2(arm.x.hypot(arm.z));
    let elevation = (elevation + pitch).clamp(0.01 - FRAC_PI_2, FRAC_PI_2 - 0.01);
    DQuat::from_rotation_y(arm.x.atan2(arm.z) + yaw) * DVec3::new(0.0, elevation.sin(), elevation.cos()) * arm.length()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steered(steering: Steering) -> FreeCamera {
        steering.applied_to(FreeCamera { eye: DVec3::Z * 10.0, target: DVec3::ZERO, lens: Lens::default() }, 10.0)
    }

    #[test]
    fn orbiting_keeps_the_target_and_stops_short_of_the_pole() {
        let left = steered(Steering { orbit: DVec2::X * FRAC_PI_2, ..Steering::default() });
        assert!(left.eye.abs_diff_eq(DVec3::NEG_X * 10.0, 1e-9) && left.target == DVec3::ZERO);
        let above = steered(Steering { orbit: DVec2::Y * 9.0, ..Steering::default() });
        assert!(above.eye.y > 9.9 && above.eye.z > 0.0);
    }

    #[test]
    fn looking_keeps_the_eye_and_flying_takes_the_target_along() {
        let right = steered(Steering { look: DVec2::X * FRAC_PI_2, ..Steering::default() });
        assert!(right.target.abs_diff_eq(DVec3::new(10.0, 0.0, 10.0), 1e-9) && right.eye == DVec3::Z * 10.0);
        let flown = steered(Steering { fly: DVec3::NEG_Z, ..Steering::default() });
        assert_eq!((flown.eye.z, flown.target.z), (4.0, -6.0));
    }

    #[test]
    fn zooming_never_reaches_the_target() {
        assert!(steered(Steering { zoom: 1e3, ..Steering::default() }).eye.z > 0.0);
    }
}
