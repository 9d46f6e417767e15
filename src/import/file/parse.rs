//! Parses the entries of a list in parallel.

use std::fmt::Write;

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::scan::List;
use crate::import::{
    error::{Cause, Result},
    job::{Job, Stage, in_order},
    warnings::{OneLine, Part},
};

/// How many entries a thread takes between looks at the progress bar.
pub const CHUNK: usize = 1024;

impl List<'_> {
    pub fn parse<T: DeserializeOwned + Send>(&self, kind: &'static str, job: &Job, stage: &Stage) -> Result<Vec<T>> {
        self.map(job, stage, |index, entry| parse_entry(Part::new(kind, index), entry))
    }

    pub fn map<T: Send>(
        &self,
        job: &Job,
        stage: &Stage,
        convert: impl Fn(usize, &RawValue) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        job.reserve::<T>(self.count)?;
        let chunks = in_order(self.entries.par_chunks(CHUNK).enumerate().map(|(chunk, entries)| {
            stage.advance(entries.len() as u64)?;
            (chunk * CHUNK..).zip(entries).map(|(index, entry)| convert(index, entry)).collect::<Result<Vec<T>>>()
        }))?;
        let mut all = Vec::with_capacity(self.count);
        all.extend(chunks.into_iter().flatten());
        Ok(all)
    }
}

pub fn parse_entry<T: DeserializeOwned>(part: Part, entry: &RawValue) -> Result<T> {
    serde_json::from_str(entry.get()).or_else(|_| serde_json::from_str(&mend_whole_numbers(entry.get()))).map_err(
        |error| {
            // The line and column count from the entry's start, and would mislead.
            let message = error.to_string();
            let fault = message.rsplit_once(" at line ").map_or(&*message, |(fault, _)| fault);
            Cause::Json(format!("{part}: {}", OneLine(fault)))
        },
    )
}

/// Rewrites `24.0` and `2.4e1` as `24`: JSON means the same by them, and integer fields take only the last.
fn mend_whole_numbers(mut json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    while let Some(start) = json.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit()) {
        mended.push_str(&json[..start]);
        json = &json[start..];
        let end = if json.starts_with('"') {
            // Starting as if after a backslash steps over the opening quote.
            let mut is_escaped = true;
            let is_closing = |byte| {
                let was_escaped = is_escaped;
                is_escaped = !was_escaped && byte == b'\\';
                !was_escaped && byte == b'"'
            };
            json.bytes().position(is_closing).map(|quote| quote + 1)
        } else {
            json.find(|c| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-'))
        };
        let (token, rest) = json.split_at(end.unwrap_or(json.len()));
        match token.parse::<f64>() {
            Ok(number) if number.fract() == 0.0 && number.abs() < 1e15 => _ = write!(mended, "{}", number as i64),
            _ => mended.push_str(token),
        }
        json = rest;
    }
    mended + json
}

#[cfg(test)]
mod tests {
    #[test]
    fn whole_numbers_are_mended_outside_strings_only() {
        let json = r#"{"a\"1.0\\": [24.0, 2.4e1, -0.0, 0.5, 1e30, true], "2.0": 1E3}"#;
        assert_eq!(super::mend_whole_numbers(json), r#"{"a\"1.0\\": [24, 24, 0, 0.5, 1e30, true], "2.0": 1000}"#);
    }
}
