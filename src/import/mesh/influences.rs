//! Joints and weights: makes each vertex's weights sum to 1, and finds the box that each joint moves.

use crate::{
    base::Aabb,
    import::{Influences, Vertices, error::Result, job::Job},
};

/// `JOINTS_n` and `WEIGHTS_n`, one element a vertex.
pub type RawSet = (Vec<[u32; 4]>, Vec<[f32; 4]>);

/// Fills `influences` and `joint_bounds` from at most two sets.
pub fn fill(vertices: &mut Vertices, sets: &[RawSet], job: &Job) -> Result<()> {
    if sets.is_empty() {
        return Ok(());
    }
    let Vertices { positions, influences, joint_bounds, .. } = vertices;
    influences.iter_mut().take(sets.len()).for_each(|set| set.reserve_exact(positions.len()));
    for (vertex, position) in positions.iter().enumerate() {
        let sum: f64 = sets.iter().flat_map(|(_, weights)| weights[vertex]).map(|w| f64::from(w.max(0.0))).sum();
        for (set, (joints, weights)) in sets.iter().enumerate() {
            let mut out = Influences::default();
            if sum > 0.0 {
                out.weights = weights[vertex].map(|weight| (f64::from(weight.max(0.0)) / sum) as f32);
            } else if set == 0 {
                out.weights[0] = 1.0;
            }
            for i in (0..4).filter(|&i| out.weights[i] > 0.0) {
                out.joints[i] = if sum > 0.0 { joints[vertex][i].try_into().unwrap_or(u16::MAX) } else { 0 };
                let joint = usize::from(out.joints[i]);
                if joint >= joint_bounds.len() {
                    job.reserve::<Aabb>(joint + 1 - joint_bounds.len())?;
                    joint_bounds.resize(joint + 1, Aabb::EMPTY);
                }
                joint_bounds[joint] = joint_bounds[joint].union(Aabb::from_points([position.as_dvec3()]));
            }
            influences[set].push(out);
        }
    }
    if influences[1].iter().all(|second| second.weights == [0.0; 4]) {
        influences[1] = Vec::new();
    }
    Ok(())
}
