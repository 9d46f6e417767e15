//! The picture's size, and how the views share it.

use std::str::FromStr;

/// In pixels; never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub const MAX_SIDE: u32 = 16384;

    /// The viewports of `views` views, which fill ⌈√N⌉ columns in reading order.
    pub fn split(self, views: usize) -> Vec<Viewport> {
        let columns = (views as f64).sqrt().ceil().max(1.0) as u32;
        let rows = (views as u32).div_ceil(columns);
        let span = |i: u32, parts: u32, whole: u32| {
            let start = i * whole / parts;
            (start, ((i + 1) * whole / parts - start).max(1))
        };
        let viewport = |view| {
            let ((x, width), (y, height)) =
                (span(view % columns, columns, self.width), span(view / columns, rows, self.height));
            Viewport { x, y, width, height }
        };
        (0..views as u32).map(viewport).collect()
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 1920, height: 1080 }
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=Self::MAX_SIDE).contains(side));
        let size = text.split_once(['x', 'X']).and_then(|(w, h)| Some(Self { width: side(w)?, height: side(h)? }));
        size.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 1 to {}", Self::MAX_SIDE))
    }
}

/// A view's pixels, from the picture's top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Viewport {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    pub fn aspect(&self) -> f64 {
        f64::from(self.width) / f64::from(self.height)
    }

    pub fn contains(&self, [x, y]: [u32; 2]) -> bool {
        (self.x..self.x + self.width).contains(&x) && (self.y..self.y + self.height).contains(&y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn views_fill_columns_in_reading_order() {
        let corners = |views| Vec::from_iter(Size { width: 60, height: 60 }.split(views).iter().map(|v| (v.x, v.y)));
        assert_eq!(corners(2), [(0, 0), (30, 0)]);
        assert_eq!(corners(3), [(0, 0), (30, 0), (0, 30)]);
        assert_eq!(corners(7)[5..], [(40, 20), (0, 40)]);
    }

    #[test]
    fn viewports_stay_inside_a_picture_too_small_for_them() {
        let inside = |v: &Viewport| v.x + v.width <= 2 && v.y + v.height <= 1 && v.width > 0 && v.height > 0;
        assert!(Size { width: 2, height: 1 }.split(8).iter().all(inside));
    }
}
