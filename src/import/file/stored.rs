//! Bytes that have been found but not read, so that a file can be refused before it takes any memory.

use std::{
    borrow::Cow,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::{Arc, Mutex, PoisonError},
};

use data_url::{DataUrl, forgiving_base64::DecodeError};

use crate::import::{
    error::{Cause, Limit, Result},
    warnings::Quoted,
};

/// How much is read between looks at the progress bar.
const STEP_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub struct Stored<'a> {
    place: Place<'a>,
    range: Range<u64>,
}

#[derive(Clone)]
enum Place<'a> {
    Memory(&'a [u8]),
    DataUri(Arc<DataUrl<'a>>),
    Disk(Arc<Mutex<File>>),
}

impl<'a> Stored<'a> {
    pub fn in_memory(bytes: &'a [u8]) -> Self {
        Self { place: Place::Memory(bytes), range: 0..bytes.len() as u64 }
    }

    /// `None` for any other kind of URI.
    pub fn in_data_uri(uri: &'a str) -> Option<Self> {
        Some(Self { place: Place::DataUri(DataUrl::process(uri).ok()?.into()), range: 0..uri.len() as u64 })
    }

    pub fn on_disk(path: &Path) -> Result<Self> {
        // This comes before opening, since opening a pipe would wait for ever.
        let metadata = path.metadata().map_err(unreadable)?;
        if !metadata.is_file() {
            return Err(Cause::NotAFile);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        Limit::FileBytes.check(metadata.len(), format_args!("the size of {}", Quoted(&name)))?;
        let file = Mutex::new(File::open(path).map_err(unreadable)?);
        Ok(Self { place: Place::Disk(file.into()), range: 0..metadata.len() })
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.place, Place::Disk(_))
    }

    /// `None` unless it is in memory already.
    pub fn as_slice(&self) -> Option<&'a [u8]> {
        let Place::Memory(all) = self.place else { return None };
        Some(&all[self.range.start as usize..self.range.end as usize])
    }

    /// A data URI holds somewhat less.
    pub fn length(&self) -> u64 {
        self.range.end - self.range.start
    }

    /// As much of that part as there is.
    pub fn part(&self, offset: u64, length: u64) -> Self {
        let start = self.range.start.saturating_add(offset).min(self.range.end);
        Self { place: self.place.clone(), range: start..start.saturating_add(length).min(self.range.end) }
    }

    pub fn read(&self) -> Result<Cow<'a, [u8]>> {
        self.read_in_steps(|_| Ok(()))
    }

    /// `step` hears how many more bytes have come from the disk, and can stop the reading.
    pub fn read_in_steps(&self, step: impl Fn(u64) -> Result<()>) -> Result<Cow<'a, [u8]>> {
        let (start, end) = (self.range.start as usize, self.range.end as usize);
        let mut bytes = Vec::new();
        match &self.place {
            Place::Memory(all) => return Ok(all[start..end].into()),
            Place::DataUri(data) => {
                let decoded = data.decode(|more| {
                    bytes.extend_from_slice(more);
                    if bytes.len() < end { Ok(()) } else { Err(()) }
                });
                if let Err(DecodeError::InvalidBase64(_)) = decoded {
                    return Err(Cause::CutOff("its base64 text is damaged".into()));
                }
                bytes.truncate(end);
                bytes.drain(..start.min(bytes.len()));
            }
            Place::Disk(file) => {
                bytes.try_reserve_exact(end - start).map_err(|_| Cause::OutOfMemory(self.length()))?;
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.range.start)).map_err(unreadable)?;
                let mut rest = (&*file).take(self.length());
                while let read @ 1.. = rest.by_ref().take(STEP_BYTES).read_to_end(&mut bytes).map_err(unreadable)? {
                    step(read as u64)?;
                }
            }
        }
        Ok(bytes.into())
    }
}

fn unreadable(error: io::Error) -> Cause {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Cause::NotFound,
        _ => Cause::Unreadable(error.to_string()),
    }
}
