//! Why a file is refused, in its user's terms.

use std::path::PathBuf;

use super::warnings::{Part, Quoted};

pub(super) type Result<T, E = Cause> = std::result::Result<T, E>;

/// A refused file.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct ImportError {
    pub path: PathBuf,
    pub cause: Cause,
}

/// What is wrong with a file, and what to do about it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    #[error("loading was cancelled")]
    Cancelled,
    #[error("there is no such file. Check its name and folder")]
    NotFound,
    #[error("{0}. Check that you may read it")]
    Unreadable(String),
    #[error("it is not a regular file. Choose a .gltf or .glb file, not a folder, pipe or device")]
    NotAFile,
    #[error("there is not enough free memory to read {0} bytes. Close other programs, or split the scene")]
    OutOfMemory(u64),
    #[error("the file is empty. Export or download it again")]
    Empty,
    #[error("the file is cut off: {0}. Export or download it again")]
    CutOff(String),
    #[error("{0}")]
    Impostor(Impostor),
    #[error("it is glTF {0}, and only glTF 2.0 can be read. Export or convert it as glTF 2.0")]
    Version(String),
    #[error("its JSON is not valid glTF: {0}. Export it again, or check it with the Khronos glTF Validator")]
    Json(String),
    #[error("{part}: {fault}. Export it again, or check it with the Khronos glTF Validator")]
    Malformed { part: String, fault: String },
    #[error("{0} is its own ancestor: the nodes form a cycle. Remove it from the children of its descendant")]
    Cycle(String),
    #[error("it requires the extension {}, without which its geometry cannot be read. Export it without that extension", Quoted(.0))]
    RequiredExtension(String),
    #[error("its buffer {} is missing. Keep that file with the model, or export a single .glb", Quoted(.0))]
    MissingBuffer(String),
    #[error("its buffer {} is on a network, and Drawscope never goes online. Download it, and name it by a relative path", Quoted(.0))]
    NetworkBuffer(String),
    #[error("its buffer {} cannot be read: {cause}", Quoted(.uri))]
    Buffer { uri: String, cause: Box<Cause> },
    #[error("{what} is over the limit of {most} {limit}. {}", limit.remedy())]
    OverLimit { what: String, limit: Limit, most: u64 },
}

impl Cause {
    pub(super) fn malformed(part: Part, fault: impl ToString) -> Self {
        Self::Malformed { part: part.to_string(), fault: fault.to_string() }
    }

    /// `part` refers to a `kind` that the file does not have.
    pub(super) fn dangling(part: Part, kind: &str, index: impl std::fmt::Display) -> Self {
        Self::malformed(part, format_args!("{kind} {index} does not exist"))
    }
}

/// Something else under a model's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Impostor {
    #[error("it is a Git LFS pointer, not the data itself. Run `git lfs pull` in its repository")]
    LfsPointer,
    #[error("it is a web page (HTML or XML), not a glTF file. Download the raw file, not the page that shows it")]
    WebPage,
    #[error("it is an archive, not a glTF file. Unpack it, and open the .gltf or .glb inside")]
    Archive,
    #[error("it is not a glTF file. Export the model as glTF 2.0 (.glb or .gltf)")]
    Other,
}

/// Something of which a file may only have so much.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Limit {
    #[strum(to_string = "bytes a file")]
    FileBytes,
    #[strum(to_string = "nodes")]
    Nodes,
    #[strum(to_string = "instances")]
    Instances,
    #[strum(to_string = "pixels an image side")]
    ImageSide,
    #[strum(to_string = "bytes of decoded data")]
    DecodedBytes,
    #[strum(to_string = "particles a file")]
    Particles,
    #[strum(to_string = "landscape sections a file")]
    LandscapeSections,
    #[strum(to_string = "landscape quads a file")]
    LandscapeQuads,
}

impl Limit {
    /// The most that is allowed; for decoded data, by default.
    pub const fn most(self) -> u64 {
        match self {
            Self::FileBytes => 4 << 30,
            Self::Nodes => 5_000_000,
            Self::Instances => 50_000_000,
            Self::ImageSide => 32_768,
            Self::DecodedBytes => 8 << 30,
            Self::Particles => 2_000_000,
            Self::LandscapeSections => 128 * 128,
            Self::LandscapeQuads => 4096 * 4096,
        }
    }

    pub(super) fn check(self, amount: u64, what: impl std::fmt::Display) -> Result<()> {
        if amount <= self.most() {
            return Ok(());
        }
        Err(Cause::OverLimit { what: format!("{what} ({amount})"), limit: self, most: self.most() })
    }

    fn remedy(self) -> &'static str {
        match self {
            Self::FileBytes | Self::Nodes | Self::Instances => "Split the scene into several files",
            Self::ImageSide => "Scale the image down",
            Self::DecodedBytes => "Raise the limit with --max-decoded-gib, or split the scene into several files",
            Self::Particles => "Lower drawscope_emitter_count",
            Self::LandscapeSections => "Lower drawscope_landscape_sections",
            Self::LandscapeQuads => "Lower drawscope_landscape_sections or drawscope_landscape_quads",
        }
    }
}
