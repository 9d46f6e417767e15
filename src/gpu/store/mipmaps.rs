//! Halves RGBA8 images, averaging colours as light and not as sRGB values.

use std::sync::LazyLock;

use crate::config::Rgb;

/// Linear light is held in this many levels, which tell all 256 sRGB values apart.
const LEVELS: usize = 1 << 14;

static LINEAR: LazyLock<[u32; 256]> = LazyLock::new(|| {
    std::array::from_fn(|value| (Rgb([value as u8; 3]).linear().x * (LEVELS - 1) as f32).round() as u32)
});

static ENCODED: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let midpoints = Vec::from_iter(LINEAR.windows(2).map(|pair| (pair[0] + pair[1]) / 2));
    (0..LEVELS as u32).map(|level| midpoints.partition_point(|midpoint| *midpoint < level) as u8).collect()
});

/// The next mip level. Along an odd side the last texel takes in three.
pub fn halve(pixels: &[u8], [width, height]: [u32; 2], is_srgb: bool) -> Vec<u8> {
    let (texels, _) = pixels.as_chunks::<4>();
    let (width, height) = (width as usize, height as usize);
    let spans =
        |side: usize| (0..(side / 2).max(1)).map(move |i| 2 * i..if 2 * i + 3 >= side { side } else { 2 * i + 2 });
    let (linear, encoded) = (&*LINEAR, &*ENCODED);
    let (mut halved, mut sums) = (Vec::with_capacity(pixels.len() / 4 + 4), vec![[0u32; 4]; width]);
    for rows in spans(height) {
        sums.fill([0; 4]);
        for row in rows.clone() {
            for (sum, &[r, g, b, a]) in sums.iter_mut().zip(&texels[row * width..]) {
                let [r, g, b] =
                    if is_srgb { [r, g, b].map(|value| linear[usize::from(value)]) } else { [r, g, b].map(u32::from) };
                *sum = [sum[0] + r, sum[1] + g, sum[2] + b, sum[3] + u32::from(a)];
            }
        }
        for columns in spans(width) {
            let count = (rows.len() * columns.len()) as u32;
            let total =
                sums[columns].iter().fold([count / 2; 4], |total, sum| std::array::from_fn(|i| total[i] + sum[i]));
            let [r, g, b, a] = if count == 4 { total.map(|sum| sum / 4) } else { total.map(|sum| sum / count) };
            let [r, g, b] = if is_srgb {
                [r, g, b].map(|level| encoded[level as usize])
            } else {
                [r, g, b].map(|value| value as u8)
            };
            halved.extend_from_slice(&[r, g, b, a as u8]);
        }
    }
    halved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_average_as_light_and_data_as_numbers() {
        let black_and_white = [[0, 0, 0, 0], [255; 4]].concat();
        assert_eq!(halve(&black_and_white, [2, 1], true), [188, 188, 188, 128]);
        assert_eq!(halve(&black_and_white, [1, 2], false), [128; 4]);
        assert_eq!(halve(&[[30; 4], [60; 4], [90; 4]].concat(), [3, 1], false), [60; 4]);
        assert!((0..=255).all(|value| halve(&[value; 16], [2, 2], true) == [value; 4]));
    }
}
