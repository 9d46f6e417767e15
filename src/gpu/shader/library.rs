//! The shader files: compiled in, or read from a folder.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use wgpu::naga;

use super::Variant;

macro_rules! built_in {
    ($($name:literal),+) => {
        const BUILT_IN: &[(&str, &str)] = &[$(($name, include_str!(concat!("../../../shaders/", $name, ".wgsl")))),+];
    };
}

built_in!(
    "common/fullscreen",
    "common/scene",
    "common/tone",
    "common/vertex",
    "common/view",
    "factory/instanced",
    "factory/landscape",
    "factory/landscape_common",
    "factory/landscape_mobile",
    "factory/local",
    "factory/particle",
    "factory/skinned",
    "pass/color",
    "pass/depth",
    "pass/downsample",
    "pass/id",
    "pass/occlusion",
    "pass/pyramid",
    "pass/scatter",
    "pass/sky",
    "pass/tonemap",
    "shading/brdf",
    "shading/lamps",
    "shading/light",
    "shading/material",
    "shading/shadow",
    "shading/surface"
);

#[derive(Debug, thiserror::Error)]
pub enum ShaderError {
    #[error("cannot read the shader {}: {cause}", path.display())]
    Read { path: PathBuf, cause: std::io::Error },
    #[error("{place}: {message}")]
    Compile { place: String, message: String },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Shaders(BTreeMap<&'static str, Cow<'static, str>>);

impl Default for Shaders {
    fn default() -> Self {
        Self(BUILT_IN.iter().map(|(name, text)| (*name, Cow::Borrowed(*text))).collect())
    }
}

/// Each line of a variant's source, with the file and line that it came from.
type Line<'a> = (&'a str, &'static str, usize);

impl Shaders {
    /// Reads a folder laid out like `shaders/`, and checks that it compiles. A file that is not there stays built in.
    pub fn from_folder(folder: &Path) -> Result<Self, ShaderError> {
        std::fs::read_dir(folder).map_err(|cause| ShaderError::Read { path: folder.into(), cause })?;
        let mut shaders = Self::default();
        for (name, text) in &mut shaders.0 {
            let path = folder.join(name).with_extension("wgsl");
            match std::fs::read(&path) {
                Ok(bytes) => *text = encoding_rs::UTF_8.decode(&bytes).0.into_owned().into(),
                Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => {}
                Err(cause) => return Err(ShaderError::Read { path, cause }),
            }
        }
        Variant::covering_set().iter().try_for_each(|variant| shaders.compile(variant).map(drop))?;
        Ok(shaders)
    }

    /// The whole source of a variant.
    pub fn source(&self, variant: &Variant) -> String {
        self.lines(variant, &variant.generated()).flat_map(|(line, ..)| [line, "\n"]).collect()
    }

    /// Parses and validates a variant. An error names the file and line.
    pub fn compile(&self, variant: &Variant) -> Result<(naga::Module, naga::valid::ModuleInfo), ShaderError> {
        let source = self.source(variant);
        let error = |location: Option<naga::SourceLocation>, message: String| {
            let generated = variant.generated();
            let line =
                location.and_then(|location| self.lines(variant, &generated).nth(location.line_number as usize - 1));
            ShaderError::Compile {
                place: line.map_or("shaders".into(), |(_, file, line)| format!("{file}.wgsl:{line}")),
                message,
            }
        };
        let module = naga::front::wgsl::parse_str(&source)
            .map_err(|cause| error(cause.location(&source), cause.message().into()))?;
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::default());
        let info = validator.validate(&module).map_err(|cause| {
            let causes =
                std::iter::successors(Some(cause.as_inner() as &dyn std::error::Error), |cause| cause.source());
            let narrowest = cause.spans().last().map(|(span, _)| span.location(&source));
            error(narrowest, Vec::from_iter(causes.map(ToString::to_string)).join(": "))
        })?;
        Ok((module, info))
    }

    fn lines<'a>(&'a self, variant: &Variant, generated: &'a str) -> impl Iterator<Item = Line<'a>> {
        let defines = variant.defines();
        let generated = generated.lines().zip(1..).map(|(line, number)| (line, "generated", number));
        generated.chain(variant.files().into_iter().flat_map(move |name| kept_lines(name, &self.0[name], &defines)))
    }
}

/// Drops the lines that `#if A || B`, `#else` and `#endif` switch off.
fn kept_lines<'a>(name: &'static str, text: &'a str, defines: &[String]) -> Vec<Line<'a>> {
    let (mut kept, mut conditions) = (Vec::new(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        if let Some(condition) = line.strip_prefix("#if ") {
            conditions.push(condition.split("||").any(|word| defines.iter().any(|define| define == word.trim())));
        } else if let (Some(holds), "#else") = (conditions.last_mut(), line.trim_end()) {
            *holds = !*holds;
        } else if line.trim_end() == "#endif" && !conditions.is_empty() {
            conditions.pop();
        } else if conditions.iter().all(|holds| *holds) {
            kept.push((line, name, number));
        }
    }
    kept
}
