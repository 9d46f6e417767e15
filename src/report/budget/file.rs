//! Reads a budget's TOML.

use std::path::{Path, PathBuf};

use strum::VariantArray;

use super::{Budget, Limit, Measure, Scope};
use crate::config::read_regular_file;

/// Each starter budget's name and text.
pub const STARTERS: [(&str, &str); 3] = [
    ("phone", include_str!("../../../budgets/phone.toml")),
    ("console", include_str!("../../../budgets/console.toml")),
    ("desktop", include_str!("../../../budgets/desktop.toml")),
];

#[derive(Debug, thiserror::Error)]
#[error("{}: {problem}", path.display())]
pub struct BudgetError {
    path: PathBuf,
    problem: String,
}

impl Budget {
    /// A file; or a starter's name, where no file has that name.
    pub fn load(path: &Path) -> Result<Self, BudgetError> {
        if let Some(starter) = path.to_str().and_then(Self::starter).filter(|_| !path.is_file()) {
            return Ok(starter);
        }
        let bytes = read_regular_file(path).map_err(|error| error.to_string());
        let budget = bytes.and_then(|bytes| Self::parse(path.display().to_string(), &bytes));
        budget.map_err(|problem| BudgetError { path: path.into(), problem })
    }

    pub fn starter(name: &str) -> Option<Self> {
        let (name, text) = STARTERS.iter().find(|(known, _)| *known == name)?;
        let budget = Self::parse(format!("{name} (a rule of thumb)"), text.as_bytes()).expect("the starters are valid");
        Some(Self { starter: Some(name), ..budget })
    }

    /// From the bytes of a file. The error says what is wrong with them.
    pub fn parse(name: String, bytes: &[u8]) -> Result<Self, String> {
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let mut limits = Vec::new();
        for (section, entries) in &text.parse::<toml::Table>().map_err(syntax_error)? {
            let Some(entries) = entries.as_table() else {
                return Err(format!("{section:?} must stand under [view] or [total]"));
            };
            let scope: Scope =
                named(section).map_err(|near| format!("there is no section {section:?}; did you mean [{near}]?"))?;
            for (key, value) in entries {
                let measure: Measure =
                    named(key).map_err(|near| format!("[{section}] has no key {key:?}; did you mean {near:?}?"))?;
                let whole = value.as_float().filter(|number| number.fract() == 0.0).map(|number| number as i64);
                let most = value.as_integer().or(whole).and_then(|number| u64::try_from(number).ok());
                let most = most.ok_or_else(|| format!("[{section}] {key} must be a whole number, 0 or more"))?;
                limits.push(Limit { scope, measure, most });
            }
        }
        if limits.is_empty() {
            return Err("it sets no limit; add one such as `draws = 500` under [view] or [total]".into());
        }
        limits.sort_by_key(|limit| (limit.scope as u8, limit.measure as u8));
        Ok(Self { name, starter: None, limits })
    }
}

/// The parser quotes the line at fault, whose control characters have no place in a message.
fn syntax_error(error: toml::de::Error) -> String {
    error.to_string().trim_end().replace(|c: char| c.is_control() && c != '\n', " ")
}

/// The variant of that name, or else the name most like it.
fn named<T: VariantArray + Copy + Into<&'static str>>(name: &str) -> Result<T, &'static str> {
    let likeness = |variant: &T| strsim::jaro_winkler((*variant).into(), &name.to_lowercase());
    let nearest =
        T::VARIANTS.iter().copied().max_by(|a, b| likeness(a).total_cmp(&likeness(b))).expect("it has variants");
    if nearest.into() == name { Ok(nearest) } else { Err(nearest.into()) }
}
