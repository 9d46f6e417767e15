//! One value of a table: how it is shown, ordered and written out.

use std::{cmp::Ordering, time::Duration};

use egui::{Color32, RichText, Ui};

use super::{text, theme::colors, widgets};
use crate::config::Path;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    Weak(String),
    /// A number that names something, in that thing's colour if it has one.
    Id(u64, Option<Color32>),
    Path(Path),
    Count(u64),
    Time(Duration),
}

impl Cell {
    /// Between a number and the end of its bar.
    pub const INSET: f32 = 4.0;

    pub fn count(value: impl Into<u64>) -> Self {
        Self::Count(value.into())
    }

    /// What can be summed and compared; nanoseconds for a time.
    pub fn amount(&self) -> Option<u64> {
        match self {
            Self::Count(count) => Some(*count),
            Self::Time(time) => Some(time.as_nanos() as u64),
            _ => None,
        }
    }

    pub fn with_amount(&self, amount: u64) -> Self {
        if matches!(self, Self::Time(_)) { Self::Time(Duration::from_nanos(amount)) } else { Self::Count(amount) }
    }

    pub fn text(&self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) | Self::Weak(text) => text.clone(),
            Self::Id(id, _) => id.to_string(),
            Self::Path(path) => path.to_string(),
            Self::Count(count) => text::count(*count),
            Self::Time(time) => text::time(*time),
        }
    }

    pub fn sort_key(self) -> SortKey {
        match self {
            Self::Empty => SortKey::Number(0),
            Self::Text(text) | Self::Weak(text) => SortKey::Name(Name(text.to_lowercase())),
            Self::Id(id, _) => SortKey::Number(id + 1),
            Self::Path(path) => SortKey::Number(path as u64 + 1),
            Self::Count(_) | Self::Time(_) => SortKey::Number(self.amount().unwrap_or(0)),
        }
    }

    /// As a field of a spreadsheet. Times are in microseconds, and no name can become a formula.
    pub fn field(&self, separator: char) -> String {
        let mut text = match self {
            Self::Count(count) => return count.to_string(),
            Self::Time(time) => return format!("{:.1}", time.as_secs_f64() * 1e6),
            _ => self.text(),
        };
        if text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']) {
            text.insert(0, '\'');
        }
        let needs_quotes = text.contains([separator, ';', '"', '\n', '\r']);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
    }

    /// `before` is the same cell in the baseline.
    pub fn show(self, ui: &mut Ui, before: Option<Cell>) {
        let before = before.filter(|before| *before != self);
        match self {
            Self::Empty => {}
            Self::Text(text) => drop(widgets::line(ui, text)),
            Self::Weak(text) => drop(widgets::line(ui, RichText::new(text).weak())),
            Self::Id(id, color) => {
                color.into_iter().for_each(|color| widgets::swatch(ui, color));
                ui.label(id.to_string());
            }
            Self::Path(path) => {
                let badge = widgets::path_badge(ui, path);
                if let Some(Self::Path(before)) = before {
                    ui.painter().rect_stroke(badge.rect, 4, (1.0, colors(ui).strong), egui::StrokeKind::Outside);
                    badge
                        .accessible_name(format!("{path}, was {before}"))
                        .on_hover_text(format!("In the baseline: {before}"));
                }
            }
            Self::Count(_) | Self::Time(_) => widgets::from_right(ui, |ui| {
                ui.add_space(Self::INSET);
                let ink =
                    if self.amount() == Some(0) { colors(ui).weak.gamma_multiply(0.6) } else { colors(ui).strong };
                ui.label(RichText::new(self.text()).color(ink));
                before.into_iter().for_each(|before| self.show_change(ui, &before));
            }),
        }
    }

    /// How it differs from `before`, if it does.
    pub fn show_change(&self, ui: &mut Ui, before: &Self) {
        let (Some(now), Some(before)) = (self.amount(), before.amount()) else { return };
        if now != before {
            let (sign, ink) = if now > before { ('+', colors(ui).warning) } else { ('−', colors(ui).good) };
            let change = match self {
                Self::Time(_) if before > 0 && now < 10 * before => {
                    format!("{:.0}%", 100.0 * now.abs_diff(before) as f64 / before as f64)
                }
                Self::Time(_) => self.with_amount(now.abs_diff(before)).text(),
                _ => text::brief(now.abs_diff(before)),
            };
            widgets::line(ui, RichText::new(format!("{sign}{change}")).small().color(ink));
        }
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum SortKey {
    Number(u64),
    Name(Name),
}

/// Orders `Tree 9` before `Tree 10`.
#[derive(PartialEq, Eq)]
pub struct Name(String);

impl Name {
    fn parts(&self) -> (&str, usize, &str) {
        let (stem, number) = self.0.split_at(self.0.trim_end_matches(|letter: char| letter.is_ascii_digit()).len());
        (stem, number.len(), number)
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.parts().cmp(&other.parts())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text_in_a_spreadsheet() {
        let field = |name: &str| Cell::Text(name.into()).field(',');
        assert_eq!(["=1+1", " @SUM(A1)", "Door"].map(field), ["'=1+1", "' @SUM(A1)", "Door"]);
        assert_eq!(field("=A(\"x\",1)"), "\"'=A(\"\"x\"\",1)\"");
    }

    #[test]
    fn numbered_names_sort_by_number() {
        assert!(["apple", "Tree 9", "tree 10"].map(|name| Cell::Text(name.into()).sort_key()).is_sorted());
    }
}
