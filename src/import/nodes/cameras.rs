//! Cameras and lights, with values that no projection or shader can trip over.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;

use crate::{
    base::IdVec,
    import::{
        CameraIndex, FileCamera, Lens, Light, LightIndex, LightKind,
        file::{
            Document,
            json::{self, Checked, LightType},
        },
        job::Job,
        warnings::Part,
    },
};

struct Checker<'a>(Part<'a>, &'a Job<'a>);

impl Checker<'_> {
    fn or(&self, name: &str, value: f32, is_valid: bool, default: f32) -> f32 {
        if is_valid && value.is_finite() {
            return value;
        }
        self.1.warn(self.0, format_args!("its {name} of {value} is out of range; {default} stands in"));
        default
    }
}

pub fn cameras(document: &Document, job: &Job) -> IdVec<CameraIndex, FileCamera> {
    let camera = |(index, json): (usize, &json::Camera)| {
        let check = Checker(Part::named("camera", index, json.name.as_deref()), job);
        let is_orthographic = json.type_ == Checked::Valid(gltf::json::camera::Type::Orthographic);
        let (lens, near, far) = match (&json.perspective, &json.orthographic) {
            (perspective, Some(lens)) if is_orthographic || perspective.is_none() => {
                let half_height = check.or("ymag", lens.ymag.abs(), lens.ymag.is_normal(), 1.0);
                (Lens::Orthographic { half_height }, check.or("znear", lens.znear, true, 0.0), Some(lens.zfar))
            }
            (Some(lens), _) => {
                let fov_y_radians = check.or("yfov", lens.yfov, (1e-6..PI).contains(&lens.yfov), FRAC_PI_4);
                (
                    Lens::Perspective { fov_y_radians },
                    check.or("znear", lens.znear, lens.znear > 1e-20, 0.01),
                    lens.zfar,
                )
            }
            (None, _) => {
                job.warn(check.0, "it has no projection; a perspective one stands in");
                (Lens::Perspective { fov_y_radians: FRAC_PI_4 }, 0.01, None)
            }
        };
        let valid_far = far.filter(|&far| far > near && far.is_finite());
        if far.is_some() && valid_far.is_none() {
            job.warn(check.0, "its zfar is not beyond its znear; ignored");
        }
        FileCamera { name: json.name.clone().unwrap_or_default(), lens, near, far: valid_far }
    };
    document.cameras.iter().enumerate().map(camera).collect()
}

pub fn lights(document: &Document, job: &Job) -> IdVec<LightIndex, Light> {
    let light = |(index, json): (usize, &json::Light)| {
        let check = Checker(Part::named("light", index, json.name.as_deref()), job);
        let kind = match json.type_ {
            Checked::Valid(LightType::Directional) => LightKind::Directional,
            Checked::Valid(LightType::Point) => LightKind::Point,
            Checked::Valid(LightType::Spot) => {
                let (inner, outer) =
                    json.spot.as_ref().map_or((0.0, FRAC_PI_4), |s| (s.inner_cone_angle, s.outer_cone_angle));
                let outer_radians = check.or("outerConeAngle", outer, outer > 0.0, FRAC_PI_4).min(FRAC_PI_2);
                let inner_radians = check.or("innerConeAngle", inner, inner >= 0.0, 0.0).min(outer_radians);
                LightKind::Spot { inner_radians, outer_radians }
            }
            Checked::Invalid => {
                job.warn(check.0, "its type is not directional, point or spot; a point light stands in");
                LightKind::Point
            }
        };
        Light {
            name: json.name.clone().unwrap_or_default(),
            kind,
            color: Vec3::from(json.color.map(|channel| check.or("colour", channel, channel >= 0.0, 0.0))),
            intensity: check.or("intensity", json.intensity, json.intensity >= 0.0, 0.0),
            // Exporters write zero for a light without a range.
            range: json.range.filter(|range| *range > 0.0 && range.is_normal()),
        }
    };
    document.extensions.lights.lights.iter().enumerate().map(light).collect()
}
