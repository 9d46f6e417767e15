//! The kinds of value that a switch can have, and their text.

use strum::VariantNames;

/// The most cascades that a view can have.
pub const MAX_CASCADES: usize = 4;

pub(super) trait Value: Sized {
    const CHOICES: &[&str];
    const ALSO: Option<&str> = None;
    fn parse(text: &str) -> Option<Self>;
    fn text(&self) -> String;
}

impl Value for bool {
    const CHOICES: &[&str] = &["on", "off"];

    fn parse(text: &str) -> Option<Self> {
        Self::CHOICES.contains(&text).then_some(text == "on")
    }

    fn text(&self) -> String {
        if *self { "on" } else { "off" }.into()
    }
}

macro_rules! word_values {
    ($($name:ident { $($variant:ident),+ })+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString, strum::VariantNames)]
        #[strum(serialize_all = "kebab-case")]
        pub enum $name { $($variant),+ }

        impl Value for $name {
            const CHOICES: &[&str] = Self::VARIANTS;

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }

            fn text(&self) -> String {
                self.to_string()
            }
        }
    )+};
}

word_values! {
    Pipeline { Commands, DrawLists }
    FeatureLevel { Desktop, Mobile }
    ShadowFilter { Soft, Hardware }
}

macro_rules! listed_numbers {
    ($($name:ident $choices:expr;)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name(pub(super) u32);

        impl $name {
            pub fn get(self) -> u32 {
                self.0
            }
        }

        impl Value for $name {
            const CHOICES: &[&str] = &$choices;

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok().filter(|_| Self::CHOICES.contains(&text)).map(Self)
            }

            fn text(&self) -> String {
                self.0.to_string()
            }
        }
    )+};
}

listed_numbers! {
    Cascades ["1", "2", "3", "4"];
    ShadowSize ["128", "256", "512", "1024", "2048", "4096", "8192"];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShadowDistance {
    Auto,
    Metres(f32),
}

impl Value for ShadowDistance {
    const CHOICES: &[&str] = &["auto", "50", "150", "500"];
    const ALSO: Option<&str> = Some("or any distance in metres");

    fn parse(text: &str) -> Option<Self> {
        if text == "auto" {
            return Some(Self::Auto);
        }
        text.parse().ok().filter(|metres: &f32| metres.is_normal() && *metres > 0.0).map(Self::Metres)
    }

    fn text(&self) -> String {
        match self {
            Self::Auto => "auto".into(),
            Self::Metres(metres) => metres.to_string(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LodChoice {
    Auto,
    /// An object with fewer LODs draws its coarsest.
    Level(u8),
}

impl Value for LodChoice {
    const CHOICES: &[&str] = &["auto", "0", "1", "2", "3"];
    const ALSO: Option<&str> = Some("or any higher level");

    fn parse(text: &str) -> Option<Self> {
        if text == "auto" { Some(Self::Auto) } else { text.parse().ok().map(Self::Level) }
    }

    fn text(&self) -> String {
        match self {
            Self::Auto => "auto".into(),
            Self::Level(level) => level.to_string(),
        }
    }
}
