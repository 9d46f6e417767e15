//! The scenes built into the program, which `scenes/generator` makes.

use crate::{
    config::Placing,
    import::{self, Asset, ImportError, Limits, Progress},
};

pub struct Example {
    pub title: &'static str,
    pub file_name: &'static str,
    /// One line on what to try.
    pub hint: &'static str,
    pub bytes: &'static [u8],
    /// How many views it opens with.
    pub views: usize,
    pub placing: Placing,
}

macro_rules! example {
    ($title:literal, $file_name:literal, views: $views:literal, $hint:literal) => {
        Example {
            title: $title,
            file_name: $file_name,
            hint: $hint,
            bytes: include_bytes!(concat!("../../scenes/", $file_name)),
            views: $views,
            placing: Placing::File,
        }
    };
}

/// The showcase, then the lessons.
pub const EXAMPLES: &[Example] = &[
    example!(
        "Showcase", "showcase.glb", views: 4,
        "Colour by path: all four players share the village's commands, but each rebuilds the people and the smoke."
    ),
    example!(
        "The three paths", "three-paths.glb", views: 1,
        "Add a view: the walkers, the glass and the fire are rebuilt for it, and the turning windmill is not."
    ),
    example!(
        "What breaks instancing", "instancing.glb", views: 1,
        "Colour by bucket: barrels of one colour are one draw. Then switch merge-equal-materials off."
    ),
    example!(
        "Desktop and mobile landscape", "landscape.glb", views: 2,
        "Set feature-level to mobile: the picture stays, and every section is rebuilt for each view."
    ),
    example!(
        "Invalidation", "invalidation.glb", views: 1,
        "Watch the log: only mirroring rebuilds. Then move a barrel, swap its material, and switch lod-fade on."
    ),
    example!(
        "A badly exported scene", "bad-export.glb", views: 1,
        "Open Advice and try each piece: the yard looks the same with far fewer draws."
    ),
];

impl Example {
    /// The window opens files by their whole paths, so none is taken for an example.
    pub fn of(asset: &Asset) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| asset.path.as_os_str() == example.file_name)
    }

    pub fn import(&self, progress: &Progress) -> Result<Asset, ImportError> {
        import::import_bytes(self.bytes, self.file_name, Limits::default(), progress)
    }
}
