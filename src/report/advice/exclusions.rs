//! The nodes that advice must leave alone.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exclusions {
    /// Each stands for some nodes, as [`crate::import::Asset::nodes_like`] reads it, and for all under them.
    pub patterns: Vec<String>,
    /// Lets `join` take nodes that have extras, which a game may move.
    pub join_extras: bool,
}
