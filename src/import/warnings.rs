//! Warnings: how they name a part of the file, and how many alike become a few lines.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::{self, Display, Write},
    panic::Location,
};

/// Text from the file, short and without control characters.
pub struct OneLine<'a>(pub &'a str);

impl Display for OneLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.0.chars();
        for c in characters.by_ref().take(200) {
            if c.is_control() { c.escape_default().fmt(f)? } else { f.write_char(c)? }
        }
        characters.next().map_or(Ok(()), |_| f.write_char('…'))
    }
}

/// [`OneLine`], in quotes.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", OneLine(self.0))
    }
}

/// An entry of one of the file's lists: `mesh 3 "Door"`.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    kind: &'static str,
    index: Option<usize>,
    name: &'a str,
    primitive: Option<usize>,
}

impl<'a> Part<'a> {
    pub const FILE: Self = Self { kind: "the file", index: None, name: "", primitive: None };

    pub fn new(kind: &'static str, index: usize) -> Self {
        Self { kind, index: Some(index), ..Self::FILE }
    }

    pub fn named(kind: &'static str, index: usize, name: Option<&'a str>) -> Self {
        Self { name: name.unwrap_or_default(), ..Self::new(kind, index) }
    }

    pub fn primitive(self, index: usize) -> Self {
        Self { primitive: Some(index), ..self }
    }
}

impl Display for Part<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind)?;
        if let Some(index) = self.index {
            write!(f, " {index}")?;
        }
        if !self.name.is_empty() {
            write!(f, " {}", Quoted(self.name))?;
        }
        self.primitive.map_or(Ok(()), |index| write!(f, ", primitive {index}"))
    }
}

/// Warnings are alike when they come from one place in the code and have one topic.
pub type Kind = (&'static Location<'static>, &'static str);

/// Keeps the first few of each kind in the file's order, whichever thread found them first.
#[derive(Default)]
pub struct Warnings(BTreeMap<Kind, Group>);

#[derive(Default)]
struct Group {
    first: BTreeSet<(Option<usize>, Option<usize>, String)>,
    others: usize,
}

impl Warnings {
    const SHOWN_OF_A_KIND: usize = 5;

    pub fn add(&mut self, kind: Kind, part: Part, message: impl Display) {
        let group = self.0.entry(kind).or_default();
        group.first.insert((part.index, part.primitive, format!("{part}: {message}")));
        if group.first.len() > Self::SHOWN_OF_A_KIND {
            group.first.pop_last();
            group.others += 1;
        }
    }

    pub fn into_lines(self) -> Vec<String> {
        let mut lines = Vec::new();
        for group in self.0.into_values() {
            lines.extend(group.first.into_iter().map(|(.., line)| line));
            if let Some(last) = lines.last_mut().filter(|_| group.others > 0) {
                *last = format!("{last} (and {} more like this)", group.others);
            }
        }
        lines
    }
}
