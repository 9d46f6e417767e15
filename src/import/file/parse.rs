//! Parses JSON in two steps: one quick scan finds the entries of the long lists, which are then parsed in parallel.

use std::fmt::{self, Write};

use rayon::prelude::*;
use serde::de::{Deserialize, DeserializeOwned, Deserializer, IgnoredAny, SeqAccess, Visitor};
use serde_json::value::RawValue;

use crate::import::{
    error::{Cause, Result},
    job::{Job, Stage, in_order},
    warnings::Part,
};

/// How many entries a thread takes between looks at the progress bar.
pub const CHUNK: usize = 1024;

/// The unparsed entries of a list. Those past the first `MOST` are only counted.
#[derive(Default)]
pub struct List<'a, const MOST: usize = { usize::MAX }> {
    pub entries: Vec<&'a RawValue>,
    pub count: usize,
}

impl<'de: 'a, 'a, const MOST: usize> Deserialize<'de> for List<'a, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de: 'a, 'a, const MOST: usize> Visitor<'de> for List<'a, MOST> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while self.entries.len() < MOST
            && let Some(entry) = entries.next_element()?
        {
            self.entries.push(entry);
        }
        self.count = self.entries.len();
        while self.count >= MOST && entries.next_element::<IgnoredAny>()?.is_some() {
            self.count += 1;
        }
        Ok(self)
    }
}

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
            Cause::Json(format!("{part}: {}", fault.chars().take(300).collect::<String>()))
        },
    )
}

/// Rewrites `24.0` and `2.4e1` as `24`: JSON means the same by them, and integer fields take only the last.
pub fn mend_whole_numbers(mut json: &str) -> String {
    let mut mended = String::with_capacity(json.len());
    while let Some(start) = json.find(|c: char| c == '"' || c == '-' || c.is_ascii_digit()) {
        mended.push_str(&json[..start]);
        json = &json[start..];
        let end = if json.starts_with('"') {
            let mut escaped = true;
            let is_closing = |byte| {
                std::mem::replace(&mut escaped, false).then_some(false).unwrap_or_else(|| {
                    escaped = byte == b'\\';
                    byte == b'"'
                })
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
