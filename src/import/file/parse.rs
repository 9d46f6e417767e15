//! Parses the entries of a list in parallel.

use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};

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

/// Only an entry that fails as it stands takes the slow way, through a `Value`.
pub fn parse_entry<T: DeserializeOwned>(part: Part, entry: &RawValue) -> Result<T> {
    let mended = |_| {
        let mut value = serde_json::from_str(entry.get())?;
        mend(&mut value);
        serde_json::from_value(value)
    };
    let invalid = |error: serde_json::Error| Cause::Json(format!("{part}: {}", OneLine(&error.to_string())));
    serde_json::from_str(entry.get()).or_else(mended).map_err(invalid)
}

/// Makes `24.0` and `2.4e1` the `24` that integer fields take, and drops the keys that an exporter has left `null`.
fn mend(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(mend),
        Value::Object(map) => {
            map.retain(|_, value| !value.is_null());
            map.values_mut().for_each(mend);
        }
        _ => {
            if let Some(whole) = value.as_f64().filter(|number| number.fract() == 0.0 && number.abs() < 1e15) {
                *value = Value::from(whole as i64);
            }
        }
    }
}
