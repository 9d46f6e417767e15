//! Why a window could not open, or had to close.

use std::path::PathBuf;

use crate::gpu::GpuError;

#[derive(Debug, thiserror::Error)]
pub enum WindowError {
    #[error(
        "no window can be opened: {0}. On Debian and Ubuntu, run it in a desktop session, after `apt install \
         libxkbcommon-x11-0 libxcursor1 libxi6`; or `apt install xvfb` and use `xvfb-run`. `drawscope report` and \
         `drawscope render` need no display"
    )]
    NoDisplay(String),
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error("the window had to close: {cause}{}", setup.as_ref().map(|path| way_back(path)).unwrap_or_default())]
    Closed { cause: String, setup: Option<PathBuf> },
}

fn way_back(setup: &std::path::Path) -> String {
    format!(". Its levels, cameras and edits are saved; File > Open Setup brings them back from {}", setup.display())
}

impl WindowError {
    /// winit's messages start with the place in its own source.
    pub(super) fn no_display(cause: impl ToString) -> Self {
        let cause = cause.to_string();
        let said =
            cause.strip_prefix("os error at ").and_then(|rest| rest.split_once(": ")).map_or(&*cause, |(_, said)| said);
        Self::NoDisplay(said.trim_end_matches('.').into())
    }
}
