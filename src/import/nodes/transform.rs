//! A node's transform, from its translation, rotation and scale or from its matrix.

use glam::{DMat3, DMat4, DQuat, DVec3, DVec4, Quat};

use crate::import::{Transform, file::json, job::Job, warnings::Part};

/// With the shear, if there is any.
pub fn read(json: &json::Node, part: Part, job: &Job) -> (Transform, Option<Box<DMat3>>) {
    // Some exporters write an identity matrix beside the properties that they mean.
    let matrix = json.matrix.map(|m| DMat4::from_cols_array(&m)).filter(|&m| m != DMat4::IDENTITY);
    let of_properties = || Transform {
        translation: json.translation.map_or(DVec3::ZERO, DVec3::from),
        rotation: json.rotation.map_or(Quat::IDENTITY, unit_rotation),
        scale: json.scale.map_or(DVec3::ONE, DVec3::from).as_vec3(),
    };
    let (transform, shear) = matrix.map_or_else(|| (of_properties(), None), decompose);
    if transform.translation.as_vec3().is_finite() && transform.scale.is_finite() {
        return (transform, shear);
    }
    job.warn(part, "its transform is out of range; ignored");
    Default::default()
}

/// The identity stands in for a quaternion without a direction.
pub fn unit_rotation(xyzw: [f64; 4]) -> Quat {
    let unit = DVec4::from(xyzw).try_normalize().filter(|unit| unit.is_normalized());
    unit.map_or(Quat::IDENTITY, |unit| Quat::from_vec4(unit.as_vec4()))
}

/// Unlike glam's, this takes a matrix that flattens one axis or more.
fn decompose(matrix: DMat4) -> (Transform, Option<Box<DMat3>>) {
    let linear = DMat3::from_mat4(matrix);
    let mut scale = DVec3::from_array([0, 1, 2].map(|i| linear.col(i).length()));
    if linear.determinant() < 0.0 {
        scale.x = -scale.x;
    }
    let mut axes = [0, 1, 2].map(|i| (linear.col(i) * scale[i].signum()).try_normalize());
    for i in 0..3 {
        axes[i] = axes[i].or(match (axes[(i + 1) % 3], axes[(i + 2) % 3]) {
            (Some(next), Some(last)) => next.cross(last).try_normalize(),
            (Some(only), None) | (None, Some(only)) => Some(only.any_orthonormal_vector()),
            (None, None) => Some(DVec3::AXES[i]),
        });
    }
    let [x, y, z] = axes.map(Option::unwrap_or_default);
    let rotation = unit_rotation(DQuat::from_rotation_axes(x, y, z).to_array());
    let shears = [x.dot(y), y.dot(z), z.dot(x)].iter().any(|cosine| cosine.abs() > 1e-4);
    let shear = shears.then(|| Box::new(DMat3::from_cols(x, y, z) * DMat3::from_quat(rotation.as_dquat()).inverse()));
    (Transform { translation: matrix.w_axis.truncate(), rotation, scale: scale.as_vec3() }, shear)
}
