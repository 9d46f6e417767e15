//! Samples keyframe curves, as the glTF specification's appendix on interpolation defines them.

use glam::{Quat, Vec4};

use crate::import::{Curve, Interpolation};

/// Writes the curve's value at `seconds` to `out`, which is as wide as the curve.
pub(super) fn sample(curve: &Curve, seconds: f32, out: &mut [f32]) {
    let next = curve.times.partition_point(|time| *time <= seconds);
    let (before, after) = (next.saturating_sub(1), next.min(curve.times.len() - 1));
    let span = curve.times[after] - curve.times[before];
    let t = if span > 0.0 { (seconds - curve.times[before]) / span } else { 0.0 };
    let row = |index: usize| &curve.values[index * curve.width..][..curve.width];

    match curve.interpolation {
        Interpolation::Step => out.copy_from_slice(row(before)),
        Interpolation::Linear if curve.is_rotation => {
            rotation(row(before)).slerp(rotation(row(after)), t).write_to_slice(out)
        }
        Interpolation::Linear => {
            for ((out, from), to) in out.iter_mut().zip(row(before)).zip(row(after)) {
                *out = from + (to - from) * t;
            }
        }
        Interpolation::Cubic => {
            let (t2, t3) = (t * t, t * t * t);
            let terms = [
                (row(3 * before + 1), 2.0 * t3 - 3.0 * t2 + 1.0),
                (row(3 * before + 2), span * (t3 - 2.0 * t2 + t)),
                (row(3 * after + 1), 3.0 * t2 - 2.0 * t3),
                (row(3 * after), span * (t3 - t2)),
            ];
            for (i, out) in out.iter_mut().enumerate() {
                *out = terms.iter().map(|(row, weight)| row[i] * weight).sum();
            }
        }
    }
    if curve.is_rotation {
        rotation(out).write_to_slice(out);
    }
}

fn rotation(values: &[f32]) -> Quat {
    Quat::from_vec4(Vec4::from_slice(values).normalize_or(Vec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(interpolation: Interpolation, values: &[f32], seconds: f32) -> f32 {
        let curve =
            Curve { interpolation, times: [1.0, 3.0].into(), values: values.into(), width: 1, is_rotation: false };
        let mut out = [0.0];
        sample(&curve, seconds, &mut out);
        out[0]
    }

    #[test]
    fn curves_hold_their_ends_and_interpolate_between() {
        let linear = |seconds| at(Interpolation::Linear, &[10.0, 20.0], seconds);
        assert_eq!([0.0, 1.0, 1.5, 3.0, 9.0].map(linear), [10.0, 10.0, 12.5, 20.0, 20.0]);
        let step = |seconds| at(Interpolation::Step, &[10.0, 20.0], seconds);
        assert_eq!([2.9, 3.0].map(step), [10.0, 20.0]);
        // Halfway: (10 + 20) / 2, plus 2 s × (4 out - 1 in) / 8.
        assert_eq!(at(Interpolation::Cubic, &[99.0, 10.0, 4.0, 1.0, 20.0, 99.0], 2.0), 15.75);
    }
}
