//! A frame with what is worked out from it.

use std::sync::{Arc, OnceLock};

use crate::report::{BucketUse, Frame, RebuildTally};

/// Cheap to clone: a baseline is one of these.
#[derive(Clone, Default)]
pub struct Readout {
    pub frame: Arc<Frame>,
    pub tally: Arc<RebuildTally>,
    /// Rises with each frame and each reset, whichever scene is open.
    pub moment: u64,
    /// Rises when the rows change, whichever scene is open.
    pub revision: u64,
    bucket_use: Arc<OnceLock<BucketUse>>,
}

impl Readout {
    pub fn advance(&mut self, frame: Arc<Frame>, is_new_scene: bool) {
        if is_new_scene {
            self.tally = Arc::default();
        }
        Arc::make_mut(&mut self.tally).add(&frame);
        let shape = |frame: &Frame| (frame.tables.revision, frame.tables.switches, frame.views.len());
        self.revision += u64::from(is_new_scene || shape(&frame) != shape(&self.frame));
        self.moment += 1;
        (self.frame, self.bucket_use) = (frame, Arc::default());
    }

    pub fn reset_totals(&mut self) {
        Arc::make_mut(&mut self.tally).reset();
        self.moment += 1;
    }

    pub fn bucket_use(&self) -> &BucketUse {
        self.bucket_use.get_or_init(|| BucketUse::of(&self.frame))
    }
}
