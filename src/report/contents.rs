//! What goes into a report. `text` and `json` write it out.

use super::{
    Frame,
    advice::Advice,
    budget::{Spot, Verdict},
    why::Why,
};

/// A frame, with what the world and the advisor have to add to it.
pub struct Report<'a> {
    pub frame: &'a Frame,
    pub warnings: &'a [String],
    /// `None` if it was not worked out.
    pub advice: Option<&'a [Advice]>,
    pub verdict: Option<&'a Verdict>,
    pub spot: Option<Spot>,
    /// By view, if two objects were to be compared. As text, it takes the place of the tables.
    pub why: &'a [Why],
}

impl<'a> Report<'a> {
    /// Of the frame alone.
    pub fn new(frame: &'a Frame, warnings: &'a [String]) -> Self {
        Self { frame, warnings, advice: None, verdict: None, spot: None, why: &[] }
    }
}
