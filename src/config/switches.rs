//! The one table of switches, behind `--set`, the menus, the console and the docs.

use std::collections::BTreeMap;

use super::switch_values::{
    Cascades, FeatureLevel, LodChoice, Pipeline, ShadowDistance, ShadowFilter, ShadowSize, Value,
};

/// A switch's name, values and help.
#[derive(Debug)]
pub struct SwitchInfo {
    pub name: &'static str,
    pub help: &'static str,
    /// The values that a menu offers.
    pub choices: &'static [&'static str],
    /// What it takes besides, if anything.
    pub also: Option<&'static str>,
}

impl SwitchInfo {
    pub fn is_boolean(&self) -> bool {
        self.choices == bool::CHOICES
    }

    /// All that it takes, as text.
    pub fn values(&self) -> String {
        Vec::from_iter(self.choices.iter().copied().chain(self.also)).join(", ")
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum SwitchError {
    #[error("there is no switch {name:?}; did you mean {nearest:?}?")]
    Unknown { name: String, nearest: &'static str },
    #[error("{value:?} is no value of {name}, which takes: {allowed}")]
    BadValue { name: &'static str, value: String, allowed: String },
}

macro_rules! switches {
    ($($field:ident $name:literal: $kind:ty = $default:expr, $help:literal;)+) => {
        /// Stored as a map from name to value, of those that are not at their defaults.
        #[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(into = "BTreeMap<String, String>", try_from = "BTreeMap<String, String>")]
        pub struct Switches { $(#[doc = $help] pub $field: $kind),+ }

        impl Default for Switches {
            fn default() -> Self {
                Self { $($field: $default),+ }
            }
        }

        pub const SWITCHES: &[SwitchInfo] =
            &[$(SwitchInfo { name: $name, help: $help, choices: <$kind>::CHOICES, also: <$kind>::ALSO }),+];

        impl Switches {
            pub fn get(&self, name: &str) -> Option<String> {
                match name {
                    $($name => Some(self.$field.text()),)+
                    _ => None,
                }
            }

            fn parse_into(&mut self, name: &str, value: &str) -> Option<()> {
                match name {
                    $($name => self.$field = Value::parse(value)?,)+
                    _ => return None,
                }
                Some(())
            }
        }
    };
}

switches! {
    pipeline "pipeline": Pipeline = Pipeline::Commands, "Draw commands, or the older static draw lists that they replaced.";
    cache "cache": bool = true, "Build a static mesh's draw commands once, and share them between views.";
    instancing "instancing": bool = true, "Merge neighbouring commands of one state bucket into an instanced draw.";
    sort "sort": bool = true, "Order opaque commands by state. Translucent ones always go back to front.";
    merge_equal_materials "merge-equal-materials": bool = true, "Treat materials with equal values and images as one binding.";
    frustum_culling "frustum-culling": bool = true, "Leave out what lies outside a view.";
    occlusion_culling "occlusion-culling": bool = true, "On the GPU, skip objects that others hide. It lowers triangles drawn, not draws or rebuilds.";
    feature_level "feature-level": FeatureLevel = FeatureLevel::Desktop, "The kind of GPU to draw for. It decides how landscapes feed their shaders.";
    depth_prepass "depth-prepass": bool = false, "Draw depth first, so that each pixel is shaded once.";
    force_dynamic "force-dynamic": bool = false, "Send every mesh down the dynamic path.";
    shadows "shadows": bool = true, "Let the sun cast shadows.";
    shadow_filter "shadow-filter": ShadowFilter = ShadowFilter::Soft, "Soft edges, or the hardware's 2×2 filter.";
    shadow_cascades "shadow-cascades": Cascades = Cascades(2), "Shadow maps for each view.";
    shadow_size "shadow-size": ShadowSize = ShadowSize(2048), "Texels along the side of a shadow map.";
    shadow_distance "shadow-distance": ShadowDistance = ShadowDistance::Auto, "How far from the camera shadows reach.";
    lod "lod": LodChoice = LodChoice::Auto, "Choose each LOD by screen size, or force one.";
    lod_fade "lod-fade": bool = false, "Cross-fade between LODs. A mesh is per-view while it fades.";
    parallel "parallel": bool = true, "Cull, build lists and record commands on several threads.";
    multi_draw "multi-draw": bool = true, "Pack draws that share GPU state into one API call, opaque ones nearest first.";
    validate_cache "validate-cache": bool = false, "Rebuild every cached command each frame, and name any that is stale.";
}

impl Switches {
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), SwitchError> {
        let info = SWITCHES.iter().min_by_key(|info| strsim::levenshtein(info.name, name)).expect("there are switches");
        if info.name != name {
            return Err(SwitchError::Unknown { name: name.into(), nearest: info.name });
        }
        let bad_value = || SwitchError::BadValue { name: info.name, value: value.into(), allowed: info.values() };
        self.parse_into(name, value).ok_or_else(bad_value)
    }

    /// The name and value of each switch that is set otherwise in `other`.
    pub fn differences(&self, other: &Self) -> Vec<(&'static str, String)> {
        let differs = SWITCHES.iter().filter(|info| self.get(info.name) != other.get(info.name));
        differs.filter_map(|info| Some((info.name, self.get(info.name)?))).collect()
    }
}

impl From<Switches> for BTreeMap<String, String> {
    fn from(switches: Switches) -> Self {
        switches.differences(&Switches::default()).into_iter().map(|(name, value)| (name.into(), value)).collect()
    }
}

impl TryFrom<BTreeMap<String, String>> for Switches {
    type Error = SwitchError;

    fn try_from(values: BTreeMap<String, String>) -> Result<Self, SwitchError> {
        let mut switches = Self::default();
        values.iter().try_for_each(|(name, value)| switches.set(name, value))?;
        Ok(switches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_reads_back() {
        for info in SWITCHES {
            for choice in info.choices {
                let mut switches = Switches::default();
                switches.set(info.name, choice).unwrap();
                assert_eq!(switches.get(info.name).as_deref(), Some(*choice));
                assert_eq!(Switches::try_from(BTreeMap::from(switches)), Ok(switches));
            }
        }
    }

    #[test]
    fn mistakes_are_named() {
        let error = |name, value| Switches::default().set(name, value).unwrap_err().to_string();
        assert_eq!(error("cahce", "on"), r#"there is no switch "cahce"; did you mean "cache"?"#);
        assert_eq!(error("cache", "1"), r#""1" is no value of cache, which takes: on, off"#);
        assert!(error("shadow-distance", "NaN").contains("metres"));
        assert!(error("shadow-cascades", "5").contains("1, 2, 3, 4"));
    }
}
