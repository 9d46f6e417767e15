//! Reads the `drawscope_…` keys of a node's `extras`. A key with a wrong value is as good as absent, after a warning.

use std::{collections::BTreeMap, ops::RangeInclusive};

use serde_json::{Value, value::RawValue};

use super::landscape::{HeightMap, LandscapePlan};
use crate::{
    config::{Overrides, Path},
    import::{
        Emitter, EmitterKind,
        file::json::whole,
        job::Job,
        warnings::{Part, Quoted},
    },
};

const PREFIX: &str = "drawscope_";
const SCREEN_COVERAGE: &str = "MSFT_screencoverage";

/// Every key that a node's `extras` can have for Drawscope.
pub const EXTRAS_KEYS: &[&str] = &[
    "drawscope_path",
    "drawscope_cast_shadow",
    "drawscope_volumetric_shadow",
    "drawscope_cull_distance",
    "drawscope_emitter",
    "drawscope_emitter_count",
    "drawscope_emitter_lifetime",
    "drawscope_emitter_speed",
    "drawscope_emitter_spread",
    "drawscope_emitter_gravity",
    "drawscope_emitter_radius",
    "drawscope_emitter_size",
    "drawscope_emitter_end_size",
    "drawscope_emitter_seed",
    "drawscope_landscape",
    "drawscope_landscape_size",
    "drawscope_landscape_height",
    "drawscope_landscape_sections",
    "drawscope_landscape_quads",
    "drawscope_landscape_subsections",
];

#[derive(Default)]
pub struct Extras {
    pub has_others: bool,
    pub overrides: Overrides,
    pub screen_coverage: Vec<f32>,
    pub generator: Option<Generator>,
}

pub enum Generator {
    Emitter(Emitter),
    Landscape(LandscapePlan),
}

impl Extras {
    pub fn read(json: &RawValue, part: Part, job: &Job) -> Self {
        let text = json.get();
        let may_be_ours = text.contains(PREFIX) || text.contains(SCREEN_COVERAGE);
        let Some(Ok(mut all)) = may_be_ours.then(|| serde_json::from_str::<BTreeMap<String, &RawValue>>(text)) else {
            let is_empty = text.trim_matches(|c: char| c.is_whitespace() || "{}[]\"".contains(c)).is_empty();
            return Self { has_others: !is_empty, ..Self::default() };
        };
        let coverage = all.remove(SCREEN_COVERAGE).map(|list| serde_json::from_str::<Vec<f32>>(list.get()));
        if matches!(coverage, Some(Err(_))) {
            job.warn(part, format_args!("{SCREEN_COVERAGE} must be a list of numbers; ignored"));
        }
        let count = all.len();
        all.retain(|key, _| key.starts_with(PREFIX));
        let has_others = all.len() < count;
        let mut keys = Keys { unread: all, part, job };
        let overrides = keys.overrides();
        let generator = keys.emitter().map(Generator::Emitter).or_else(|| keys.landscape().map(Generator::Landscape));
        keys.warn_of_unread();
        Self { has_others, overrides, screen_coverage: coverage.and_then(Result::ok).unwrap_or_default(), generator }
    }
}

struct Keys<'a> {
    unread: BTreeMap<String, &'a RawValue>,
    part: Part<'a>,
    job: &'a Job<'a>,
}

impl Keys<'_> {
    fn overrides(&mut self) -> Overrides {
        let default = Overrides::default();
        let path = |value: &Value| value.as_str()?.parse::<Path>().ok();
        let distance = |value: &Value| value.as_f64().map(|metres| metres as f32).filter(|m| m.is_finite() && *m > 0.0);
        Overrides {
            path: self.take("drawscope_path", r#""per-view" or "dynamic""#, path).unwrap_or(default.path),
            cast_shadow: self.flag("drawscope_cast_shadow").unwrap_or(default.cast_shadow),
            volumetric_shadow: self.flag("drawscope_volumetric_shadow").unwrap_or(default.volumetric_shadow),
            cull_distance: self.take("drawscope_cull_distance", "a number of metres above 0", distance),
        }
    }

    fn emitter(&mut self) -> Option<Emitter> {
        let (kind, default_size) =
            self.take("drawscope_emitter", r#""sprites" or "meshes""#, |value| match value.as_str()? {
                "sprites" => Some((EmitterKind::Sprites, 0.25)),
                "meshes" => Some((EmitterKind::Meshes, 1.0)),
                _ => None,
            })?;
        let size = self.number("drawscope_emitter_size", 0.0..=1e6).unwrap_or(default_size);
        Some(Emitter {
            kind,
            count: self.whole("drawscope_emitter_count", 1).unwrap_or(100),
            lifetime_seconds: self.number("drawscope_emitter_lifetime", 0.001..=1e6).unwrap_or(2.0),
            metres_per_second: self.number("drawscope_emitter_speed", 0.0..=1e6).unwrap_or(1.0),
            spread_radians: self.number("drawscope_emitter_spread", 0.0..=180.0).unwrap_or(15.0).to_radians(),
            gravity: self.number("drawscope_emitter_gravity", -1e6..=1e6).unwrap_or(0.0),
            radius: self.number("drawscope_emitter_radius", 0.0..=1e6).unwrap_or(0.0),
            size: [size, self.number("drawscope_emitter_end_size", 0.0..=1e6).unwrap_or(size)],
            seed: self.whole("drawscope_emitter_seed", 0).unwrap_or(0),
        })
    }

    fn landscape(&mut self) -> Option<LandscapePlan> {
        let map = |value: &Value| {
            value.as_str().map(|name| HeightMap::Name(name.into())).or(whole(value).map(HeightMap::Index))
        };
        let quads = |value: &Value| whole(value).filter(|quads| quads.is_power_of_two() && (4..=128).contains(quads));
        Some(LandscapePlan {
            map: self.take("drawscope_landscape", "the index or the name of one of the file's images", map)?,
            side_metres: self.number("drawscope_landscape_size", 0.001..=1e7).unwrap_or(100.0),
            height_metres: self.number("drawscope_landscape_height", -1e6..=1e6).unwrap_or(10.0),
            sections: self.whole("drawscope_landscape_sections", 1).unwrap_or(8),
            quads: self.take("drawscope_landscape_quads", "4, 8, 16, 32, 64 or 128", quads).unwrap_or(32),
            subsections: self.flag("drawscope_landscape_subsections").unwrap_or(false),
        })
    }

    fn take<T>(
        &mut self,
        key: &'static str,
        allowed: impl std::fmt::Display,
        read: impl Fn(&Value) -> Option<T>,
    ) -> Option<T> {
        debug_assert!(EXTRAS_KEYS.contains(&key));
        let text = self.unread.remove(key)?.get();
        let value = serde_json::from_str(text).ok().and_then(|value| read(&value));
        if value.is_none() {
            let given = Quoted(text.trim_matches('"'));
            self.job.warn_about(key, self.part, format_args!("{key} must be {allowed}, not {given}; ignored"));
        }
        value
    }

    fn flag(&mut self, key: &'static str) -> Option<bool> {
        let flag = |value: &Value| value.as_bool().or(whole(value).filter(|&n| n <= 1).map(|n| n == 1));
        self.take(key, "true, false, 1 or 0", flag)
    }

    fn number(&mut self, key: &'static str, range: RangeInclusive<f32>) -> Option<f32> {
        let number = |value: &Value| value.as_f64().map(|number| number as f32).filter(|number| range.contains(number));
        self.take(key, format_args!("a number from {} to {}", range.start(), range.end()), number)
    }

    fn whole(&mut self, key: &'static str, least: u32) -> Option<u32> {
        self.take(key, format_args!("a whole number from {least}"), |value| whole(value).filter(|&n| n >= least))
    }

    fn warn_of_unread(&self) {
        for key in self.unread.keys() {
            if !EXTRAS_KEYS.contains(&key.as_str()) {
                let message =
                    format_args!("{} is not one of the keys {}; ignored", Quoted(key), EXTRAS_KEYS.join(", "));
                self.job.warn(self.part, message);
            } else if key == "drawscope_landscape" {
                self.job.warn(self.part, "an emitter cannot be a landscape too; drawscope_landscape is ignored");
            } else {
                let main =
                    if key.starts_with("drawscope_emitter") { "drawscope_emitter" } else { "drawscope_landscape" };
                self.job.warn(self.part, format_args!("{key} needs a valid {main}; ignored"));
            }
        }
    }
}
