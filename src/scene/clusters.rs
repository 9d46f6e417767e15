//! An instanced object's instances, grouped by place so that a view culls and gives LODs a cluster at a time.

use glam::{Affine3A, Vec3A};

use super::{
    Planes,
    bvh::{self, Box32, Bvh},
};
use crate::base::Aabb;

/// The instances of one winding.
#[derive(Debug)]
pub struct Clusters {
    bvh: Bvh,
    /// Instance numbers, a cluster after another.
    order: Vec<u32>,
    cluster_size: usize,
    /// For each cluster, the radius of its largest instance.
    radii: Vec<f32>,
}

impl Clusters {
    /// `None` if no instance has that winding.
    pub(super) fn new(instances: &[Affine3A], mesh_bounds: &Aabb, mirrored: bool) -> Option<Self> {
        let wanted =
            instances.iter().zip(0..).filter(|(at, _)| (at.matrix3.as_dmat3().determinant() < 0.0) == mirrored);
        let mut items = Vec::from_iter(
            wanted.map(|(at, index)| (at.transform_point3a(mesh_bounds.center().as_vec3a()).to_array(), index)),
        );
        if items.is_empty() {
            return None;
        }
        // A few trees deserve fine clusters; a field of grass needs cheap ones.
        let cluster_size = (items.len() / 256).next_power_of_two().clamp(4, 256);
        bvh::arrange(&mut items, cluster_size);
        let order = Vec::from_iter(items.into_iter().map(|(_, index)| index));
        let mut radii = vec![0f32; order.len().div_ceil(cluster_size)];
        let bvh = Bvh::new(radii.len(), |cluster| {
            let members = order[cluster * cluster_size..].iter().take(cluster_size);
            members.fold(Box32::EMPTY, |all, index| {
                let at = instances[*index as usize].as_daffine3();
                radii[cluster] = radii[cluster].max((mesh_bounds.radius() * largest_scale(&at)) as f32);
                let bounds = mesh_bounds.transformed(&at);
                all.union(Box32::around(bounds.center(), bounds.half_size()))
            })
        });
        Some(Self { bvh, order, cluster_size, radii })
    }

    /// Visits each cluster inside `planes`, roughly nearest first, with its bounds and its largest instance's radius.
    pub fn visit(&self, planes: &Planes, eye: Vec3A, mut visit: impl FnMut(u32, Aabb, f32)) {
        self.bvh
            .visit(planes, eye, &mut |cluster, bounds, _| visit(cluster as u32, bounds.as_aabb(), self.radii[cluster]));
    }

    pub fn instances(&self, cluster: u32) -> &[u32] {
        let rest = &self.order[cluster as usize * self.cluster_size..];
        &rest[..rest.len().min(self.cluster_size)]
    }
}

/// The length of a transform's longest axis.
#[inline]
pub fn largest_scale(transform: &glam::DAffine3) -> f64 {
    let glam::DMat3 { x_axis, y_axis, z_axis } = transform.matrix3;
    x_axis.length_squared().max(y_axis.length_squared()).max(z_axis.length_squared()).sqrt()
}
