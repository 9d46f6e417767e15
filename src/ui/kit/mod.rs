//! What panels are built from: the theme, widgets, tables and work that is kept off the interface thread.

pub mod cell;
pub mod icon;
pub mod inputs;
pub mod latest;
pub mod order;
pub mod table;
pub mod terms;
pub mod text;
pub mod theme;
pub mod tree;
pub mod widgets;
