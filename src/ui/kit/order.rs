//! A table's data, and the work on all of its rows: filtering, sorting, summing and writing out.

use std::sync::Arc;

use egui::{Color32, Rect, Ui};
use rustc_hash::FxHashMap;

use super::{cell::Cell, terms::Term, widgets};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Searched by the filter. Such columns share the spare width.
    Words,
    /// Searched by the filter.
    Label,
    /// Neither searched nor summed.
    Id,
    /// Summed, and shown with a bar of this colour.
    Amount(Color32),
}

#[derive(Clone)]
pub struct Column<F> {
    pub field: F,
    pub title: String,
    pub term: Term,
    pub kind: Kind,
    pub width: f32,
}

impl Kind {
    /// The bar behind an amount, of which `most` fills `room`.
    pub fn paint_bar(self, ui: &Ui, room: Rect, cell: &Cell, most: u64) {
        if let (Self::Amount(tint), Some(amount)) = (self, cell.amount()) {
            widgets::paint_bar(ui, room, [(amount as f64, tint.gamma_multiply(0.3))], most as f64);
        }
    }
}

impl<F> Column<F> {
    pub fn new(field: F, title: impl Into<String>, term: Term, kind: Kind, width: f32) -> Self {
        Self { field, title: title.into(), term, kind, width }
    }
}

/// A snapshot that makes cells on demand. It is cheap to clone, so that another thread can take it.
pub trait Source: Clone + Send + Sync + 'static {
    type Field: Copy + PartialEq + Send + 'static;

    fn columns(&self) -> Vec<Column<Self::Field>>;
    /// About how many rows there are.
    fn size(&self) -> usize;
    fn rows(&self) -> Vec<u32>;
    /// Empty for a row that has gone.
    fn cell(&self, row: u32, field: Self::Field) -> Cell;
    /// Changes when the rows do.
    fn revision(&self) -> u64;
    /// Changes when any amount may have.
    fn moment(&self) -> u64;

    /// What tells the same row in another snapshot, even of another file.
    fn identity(&self, row: u32) -> u64 {
        row.into()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sort<F> {
    pub field: F,
    pub is_descending: bool,
}

/// The rows that hold every word of `filter`, in order.
pub fn arrange<S: Source>(source: &S, filter: &str, sort: Option<Sort<S::Field>>) -> Arc<Vec<u32>> {
    let mut rows = source.rows();
    let words = Vec::from_iter(filter.split_whitespace().map(str::to_lowercase));
    if !words.is_empty() {
        let mut searched = source.columns();
        searched.retain(|column| matches!(column.kind, Kind::Words | Kind::Label));
        rows.retain(|&row| {
            let texts = Vec::from_iter(searched.iter().map(|column| source.cell(row, column.field).text()));
            let text = texts.join(" ").to_lowercase();
            words.iter().all(|word| text.contains(word))
        });
    }
    match sort {
        Some(Sort { field, is_descending: true }) => {
            rows.sort_by_cached_key(|&row| std::cmp::Reverse(source.cell(row, field).sort_key()));
        }
        Some(Sort { field, .. }) => rows.sort_by_cached_key(|&row| source.cell(row, field).sort_key()),
        None => {}
    }
    Arc::new(rows)
}

pub struct Total<F> {
    pub field: F,
    pub sum: Cell,
    /// The length of a full bar.
    pub most: u64,
}

pub fn totals<S: Source>(source: &S, rows: &[u32]) -> Vec<Total<S::Field>> {
    let total = |Column { field, .. }| {
        let (mut like, mut sum, mut most) = (Cell::Empty, 0, 0);
        for cell in rows.iter().map(|&row| source.cell(row, field)) {
            if let Some(amount) = cell.amount() {
                (sum, most, like) = (sum + amount, most.max(amount), cell);
            }
        }
        Total { field, sum: if like == Cell::Empty { like } else { like.with_amount(sum) }, most }
    };
    source.columns().into_iter().filter(|column| matches!(column.kind, Kind::Amount(_))).map(total).collect()
}

/// A pinned snapshot, ready to be compared row by row.
pub struct Baseline<F> {
    /// `None` for an identity that several rows share.
    row_by_identity: FxHashMap<u64, Option<u32>>,
    /// Under the same filter as the table.
    pub totals: Vec<Total<F>>,
}

impl<F> Baseline<F> {
    /// The pinned row that a row of the table is compared with.
    pub fn counterpart(&self, pinned: &impl Source, row: u32, identity: u64) -> Counterpart {
        match self.row_by_identity.get(&identity) {
            None => Counterpart::New,
            Some(Some(only)) => Counterpart::Row(*only),
            Some(None) if pinned.identity(row) == identity => Counterpart::Row(row),
            Some(None) => Counterpart::Unknown,
        }
    }
}

#[derive(Clone, Copy)]
pub enum Counterpart {
    Row(u32),
    New,
    Unknown,
}

pub fn baseline<S: Source>(source: &S, filter: &str) -> Baseline<S::Field> {
    let mut row_by_identity = FxHashMap::default();
    for row in source.rows() {
        row_by_identity.entry(source.identity(row)).and_modify(|only| *only = None).or_insert(Some(row));
    }
    Baseline { row_by_identity, totals: totals(source, &arrange(source, filter, None)) }
}

/// With a line of titles first.
pub fn spreadsheet<S: Source>(source: &S, rows: &[u32], separator: char) -> String {
    let columns = source.columns();
    let line = |cell: &dyn Fn(&Column<S::Field>) -> Cell| {
        Vec::from_iter(columns.iter().map(|column| cell(column).field(separator))).join(&separator.to_string()) + "\n"
    };
    let title = |column: &Column<S::Field>| {
        let is_time = rows.first().is_some_and(|&row| matches!(source.cell(row, column.field), Cell::Time(_)));
        Cell::Text(format!("{}{}", column.title, if is_time { " (µs)" } else { "" }))
    };
    line(&title) + &String::from_iter(rows.iter().map(|&row| line(&|column| source.cell(row, column.field))))
}
