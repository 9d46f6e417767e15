//! The colours that the viewports and the tables share, and what each overlay paints with them.

use super::{Frame, RebuildTally};
use crate::{
    config::{Mode, Path, Rgb},
    draw::BucketId,
    visibility::{Draw, DrawList, Source},
};

/// For what an overlay has nothing to say about.
pub const NEUTRAL: Rgb = Rgb::from_hex(0x8c9096);
pub const SELECTION: Rgb = Rgb::from_hex(0xfff45c);

/// From Okabe and Ito's palette, which every common kind of colour blindness can tell apart.
pub fn path_color(path: Path) -> Rgb {
    Rgb::from_hex(match path {
        Path::Cached => 0x56b4e9,
        Path::PerView => 0xe69f00,
        Path::Dynamic => 0xcc79a7,
    })
}

/// Neighbouring ids get distant hues.
pub fn bucket_color(BucketId(id): BucketId) -> Rgb {
    let hue = (f64::from(id) * 0.381_966).fract() as f32;
    let (lightness, chroma) = ([0.62, 0.5, 0.72][id as usize % 3], [0.3, 0.34, 0.22][id as usize % 3]);
    Rgb([0.0, 1.0, 2.0]
        .map(|channel| ((lightness + chroma * ((hue - channel / 3.0) * std::f32::consts::TAU).cos()) * 255.0) as u8))
}

/// From cool to hot, rising in lightness.
const RAMP: [Rgb; 6] = [
    Rgb::from_hex(0x3b4a9c),
    Rgb::from_hex(0x7b4fb0),
    Rgb::from_hex(0xc0519b),
    Rgb::from_hex(0xec6f66),
    Rgb::from_hex(0xfba63c),
    Rgb::from_hex(0xf4e55a),
];

/// The least value of each step of the ramp, for the overlays that use it.
fn steps(mode: Mode) -> Option<[u32; 6]> {
    match mode {
        Mode::Rebuilds => Some([0, 1, 2, 4, 8, 16]),
        Mode::Lod => Some([0, 1, 2, 3, 4, 5]),
        Mode::Instances => Some([1, 2, 4, 16, 64, 256]),
        Mode::Overdraw => Some([1, 2, 3, 4, 6, 10]),
        _ => None,
    }
}

/// The least value of each of an overlay's colours.
pub fn ramp(mode: Mode) -> Vec<(u32, Rgb)> {
    steps(mode).into_iter().flatten().zip(RAMP).collect()
}

/// What a mode's colours mean; empty for one that needs no legend.
pub fn legend(mode: Mode) -> Vec<(String, Rgb)> {
    match mode {
        Mode::Path => {
            [Path::Cached, Path::PerView, Path::Dynamic].map(|path| (path.to_string(), path_color(path))).into()
        }
        Mode::Bucket => {
            vec![("a colour for each bucket".into(), bucket_color(BucketId(0))), ("in no bucket".into(), NEUTRAL)]
        }
        _ => {
            let ramp = ramp(mode);
            let label = |step: usize| match (ramp[step].0, ramp.get(step + 1)) {
                (least, None) => format!("{least}+"),
                (least, Some((next, _))) if *next == least + 1 => least.to_string(),
                (least, Some((next, _))) => format!("{least}–{}", next - 1),
            };
            (0..ramp.len()).map(|step| (label(step), ramp[step].1)).collect()
        }
    }
}

/// Gives each draw of a frame its colour in an overlay.
pub struct Painter<'a> {
    frame: &'a Frame,
    mode: Mode,
    tally: RebuildTally,
}

impl<'a> Painter<'a> {
    /// `None` for a mode that does not colour by draw.
    pub fn new(frame: &'a Frame, mode: Mode) -> Option<Self> {
        let tally = if mode == Mode::Rebuilds { RebuildTally::of(frame) } else { RebuildTally::default() };
        matches!(mode, Mode::Path | Mode::Bucket | Mode::Rebuilds | Mode::Lod | Mode::Instances).then_some(Self {
            frame,
            mode,
            tally,
        })
    }

    pub fn color(&self, list: &DrawList, draw: &Draw) -> Rgb {
        let batch = || self.frame.batch_of(list, draw, list.objects(draw)[0]);
        let value = match (self.mode, draw.source) {
            (Mode::Path, Source::Cached(_)) => return path_color(Path::Cached),
            (Mode::Path, Source::Rebuilt(index)) => return path_color(list.rebuilt[index as usize].reasons.path()),
            (Mode::Bucket, Source::Cached(bucket)) => return bucket_color(bucket),
            (Mode::Rebuilds, _) => {
                (0..self.frame.views.len()).map(|view| self.tally.rebuilds_in_view(batch(), view)).sum()
            }
            (Mode::Lod, _) => self.frame.tables.batches[batch()].mesh.lod.into(),
            (Mode::Instances, _) => draw.instances,
            _ => return NEUTRAL,
        };
        steps(self.mode).map_or(NEUTRAL, |steps| RAMP[steps[1..].iter().filter(|least| value >= **least).count()])
    }
}
