//! What the user asks for. Panels push intents, and the window carries them out.

use std::{path::PathBuf, sync::Arc};

use super::{Command, Selection, Tab};
use crate::{
    config::{Look, Placing, Switches, ViewSetup},
    gpu::DrawRef,
    world::{Edit, LevelId},
};

pub type Intents = Vec<Intent>;

#[derive(Clone)]
pub enum Intent {
    Run(Command),
    /// A path that was chosen, typed or dropped.
    UsePath(Purpose, PathBuf),
    /// Offers a field in place of the file dialog.
    TypePath(Purpose),
    OpenExample(usize),
    CancelLoading,
    /// Asks where to save some text, under a suggested name.
    Export(String, Later),
    Copy(Later),

    UnloadLevel(LevelId),
    HideLevel(LevelId, bool),
    ChooseScene(LevelId, usize),
    ChooseAnimation(LevelId, Option<usize>),
    ChooseVariant(LevelId, Option<u32>),
    Seek(f64),
    Edit(Edit),
    /// An edit that is one step with the last, in the middle of a drag.
    ContinueEdit(Edit),

    SetSwitches(Switches),
    SetLook(Look),
    SetViewCount(usize),
    PlaceViews(Placing),
    SetView(usize, ViewSetup),
    /// Keeps a view's culling where its camera is now, or lets it follow again.
    Freeze(usize, bool),

    Select(Selection),
    /// Selects whatever is at a pixel of the picture, alone or as well.
    Pick {
        pixel: [u32; 2],
        is_added: bool,
    },
    ShowTab(Tab),
    Advice(super::AdviceIntent),
    /// Stops a view at one of its draws, or lets it finish again.
    StopAt(Option<DrawRef>),
}

/// What a path is wanted for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    AddLevel,
    Sky,
    OpenSetup,
    SaveSetup,
    OpenBudget,
    Screenshot,
    Export,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a scene",
            Self::AddLevel => "Add a level",
            Self::Sky => "Choose a sky light",
            Self::OpenSetup => "Open a setup",
            Self::SaveSetup => "Save the setup",
            Self::OpenBudget => "Open a budget",
            Self::Screenshot => "Save a screenshot",
            Self::Export => "Export",
        }
    }

    pub fn is_saving(self) -> bool {
        matches!(self, Self::SaveSetup | Self::Screenshot | Self::Export)
    }
}

/// Text that may take too long to make on the interface thread.
#[derive(Clone)]
pub struct Later(Arc<dyn Fn() -> String + Send + Sync>);

impl Later {
    pub fn new(make: impl Fn() -> String + Send + Sync + 'static) -> Self {
        Self(Arc::new(make))
    }

    pub fn make(&self) -> String {
        (self.0)()
    }
}
