//! The options that mean the same wherever they apply.

use std::path::PathBuf;

use glam::DVec3;

use crate::{
    app::{Arrangement, Clock, Stage},
    config::{Lighting, Look, MAX_VIEWS, Mode, Msaa, Placing, Rgb, SWITCHES, Size, SwitchInfo, Switches},
    import::Limits,
};

#[derive(Clone, Debug, clap::Args)]
pub struct Options {
    /// Split-screen views, from 1 to 8
    #[arg(long, value_name = "N", help_heading = "Views", value_parser = clap::value_parser!(u8).range(1..=MAX_VIEWS as i64))]
    views: Option<u8>,
    /// Where the cameras stand [default: orbit]
    #[arg(long, help_heading = "Views")]
    cameras: Option<Placing>,
    /// The first view's position; Y is up
    #[arg(long, value_name = "X,Y,Z", help_heading = "Views", allow_hyphen_values = true, value_parser = point)]
    eye: Option<DVec3>,
    /// What the first view looks at
    #[arg(long, value_name = "X,Y,Z", help_heading = "Views", allow_hyphen_values = true, value_parser = point)]
    target: Option<DVec3>,
    /// The first view's vertical angle
    #[arg(long, value_name = "DEG", help_heading = "Views", value_parser = |text: &str| number(text, 0.001, 179.0))]
    fov: Option<f64>,
    /// Of all views together [default: 1920x1080]
    #[arg(long, value_name = "WxH", help_heading = "Views")]
    pub size: Option<Size>,

    /// Cameras, switches, overrides and levels, as File > Save Setup wrote them; files and options replace its own
    #[arg(long, value_name = "FILE.toml", help_heading = "Scene")]
    pub setup: Option<PathBuf>,
    /// Which of the file's scenes to show
    #[arg(long, value_name = "INDEX|NAME", help_heading = "Scene")]
    scene: Option<String>,
    /// Which of the file's material variants to show
    #[arg(long, value_name = "INDEX|NAME", help_heading = "Scene")]
    variant: Option<String>,
    /// The animation to play; without it or --time, only the window plays one
    #[arg(long, value_name = "INDEX|NAME", help_heading = "Scene")]
    animation: Option<String>,
    /// The time of the first frame, in the first animation unless another is named
    #[arg(long, value_name = "S", help_heading = "Scene", allow_hyphen_values = true, value_parser = |text: &str| number(text, -1e9, 1e9))]
    pub time: Option<f64>,
    /// Frames to run, 1/60 s apart [default: 1; for bench, 100]
    #[arg(long, value_name = "N", help_heading = "Scene", value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    frames: Option<u32>,
    /// Sets a switch; repeatable
    #[arg(long = "set", value_name = "NAME=VALUE", help_heading = "Scene", value_parser = setting, long_help = switch_help())]
    settings: Vec<(String, String)>,
    /// The most data that one file may decode to [default: 8]
    #[arg(long, value_name = "GIB", help_heading = "Scene", value_parser = |text: &str| number(text, 0.0, 1e6))]
    max_decoded_gib: Option<f64>,

    /// What the pixels show [default: lit]
    #[arg(long, help_heading = "Picture")]
    mode: Option<Mode>,
    /// What lights the scene [default: scene]
    #[arg(long, help_heading = "Picture")]
    lighting: Option<Lighting>,
    /// Samples a pixel [default: 4]
    #[arg(long, help_heading = "Picture")]
    msaa: Option<Msaa>,
    /// A plain colour in place of the sky behind the scene
    #[arg(long, value_name = "RRGGBB", help_heading = "Picture")]
    background: Option<Rgb>,
    /// An equirectangular panorama to light the scene with
    #[arg(long, value_name = "FILE.hdr", help_heading = "Picture")]
    pub sky: Option<PathBuf>,
    /// Brightens the picture; each stop doubles it
    #[arg(long, value_name = "STOPS", help_heading = "Picture", allow_hyphen_values = true, value_parser = |text: &str| number(text, -20.0, 20.0))]
    exposure: Option<f64>,
    /// Adds fog that hides half of a surface at this distance
    #[arg(long, value_name = "METRES", help_heading = "Picture", value_parser = |text: &str| number(text, 1e-6, 1e9))]
    fog: Option<f64>,
    /// Takes shaders from a folder laid out like the project's shaders/; the window reloads them on save
    #[arg(long, value_name = "DIR", help_heading = "Picture")]
    pub shaders: Option<PathBuf>,
}

fn number(text: &str, least: f64, most: f64) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|value| (least..=most).contains(value))
        .ok_or_else(|| format!("expected a number from {least} to {most}"))
}

fn point(text: &str) -> Result<DVec3, &'static str> {
    let numbers: Option<Vec<f64>> = text.split(',').map(|part| number(part, -1e11, 1e11).ok()).collect();
    numbers
        .and_then(|numbers| <[f64; 3]>::try_from(numbers).ok())
        .map(DVec3::from)
        .ok_or("expected three numbers, X,Y,Z")
}

fn setting(text: &str) -> Result<(String, String), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Switches::default().set(name, value).map_err(|error| error.to_string())?;
    Ok((name.into(), value.into()))
}

fn switch_help() -> String {
    let line = |info: &SwitchInfo| {
        format!(
            "\n{} [{}; default {}]\n    {}",
            info.name,
            info.values(),
            Switches::default().get(info.name).unwrap_or_default(),
            info.help
        )
    };
    format!("Sets a switch; repeatable\n{}", String::from_iter(SWITCHES.iter().map(line)))
}

impl Options {
    pub fn limits(&self) -> Limits {
        self.max_decoded_gib
            .map_or_else(Limits::default, |gib| Limits { decoded_bytes: (gib * f64::from(1 << 30)) as u64 })
    }

    /// It starts at the stage's time, which `--time` or the setup gave it.
    pub fn clock(&self, stage: &Stage, default_frames: u32) -> Clock {
        Clock { start_seconds: stage.world.seconds(), frames: self.frames.unwrap_or(default_frames) }
    }

    pub fn arrangement(&self) -> Arrangement {
        Arrangement {
            views: self.views.map(usize::from),
            placing: self.cameras,
            eye: self.eye,
            target: self.target,
            fov_y_degrees: self.fov.map(|degrees| degrees as f32),
            scene: self.scene.clone(),
            variant: self.variant.clone(),
            animation: self.animation.clone(),
        }
    }

    /// `base`, with what the options say laid over it.
    pub fn look(&self, base: Look) -> Look {
        Look {
            mode: self.mode.unwrap_or(base.mode),
            lighting: self.lighting.unwrap_or(base.lighting),
            msaa: self.msaa.unwrap_or(base.msaa),
            background: self.background.or(base.background),
            exposure_stops: self.exposure.map_or(base.exposure_stops, |stops| stops as f32),
            fog_metres: self.fog.map(|metres| metres as f32).or(base.fog_metres),
        }
    }

    /// `base`, with each `--set` laid over it.
    pub fn switches(&self, mut base: Switches) -> Switches {
        self.settings.iter().for_each(|(name, value)| base.set(name, value).expect("the parser tried each setting"));
        base
    }
}
