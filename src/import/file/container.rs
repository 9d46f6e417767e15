//! Tells a GLB from JSON and from what is no glTF at all, by content, and splits it into chunks.

use crate::import::error::{Cause, Impostor, Result};

pub struct Container<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        if bytes.trim_ascii().is_empty() {
            Err(Cause::Empty)
        } else if b"glTF".starts_with(&bytes[..bytes.len().min(4)]) {
            Self::split_glb(bytes)
        } else {
            Ok(Self { json: bytes, binary: None })
        }
    }

    fn split_glb(bytes: &'a [u8]) -> Result<Self> {
        let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
        let cut_off = |needed: usize| Cause::CutOff(format!("it has {} of at least {needed} bytes", bytes.len()));
        let (version, length) = word(4).zip(word(8)).ok_or_else(|| cut_off(12))?;
        if version != 2 {
            return Err(Cause::Version(format!("{version}.0")));
        }
        if length > bytes.len() {
            return Err(cut_off(length));
        }
        let (mut json, mut binary) = (None, None);
        let mut at = 12;
        // Some exporters leave the header or the last chunk out of the total, so the chunks' own lengths lead.
        while let Some(size) = word(at).filter(|_| at + 8 <= bytes.len() && (json.is_none() || binary.is_none())) {
            let end = (at + 8).saturating_add(size);
            match (&bytes[at + 4..at + 8], bytes.get(at + 8..end)) {
                (b"JSON", Some(chunk)) => json = json.or(Some(chunk)),
                (b"BIN\0", Some(chunk)) => binary = binary.or(Some(chunk)),
                (b"JSON" | b"BIN\0", None) => return Err(cut_off(end)),
                _ => {}
            }
            at = end;
        }
        Ok(Self { json: json.ok_or_else(|| Cause::CutOff("it has no JSON chunk".into()))?, binary })
    }
}

/// What `bytes` are, going by their start, given that they are not what was expected.
pub fn impostor(bytes: &[u8]) -> Impostor {
    const ARCHIVES: [&[u8]; 7] =
        [b"PK\x03\x04", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!", b"\xfd7zXZ", b"BZh", b"\x28\xb5\x2f\xfd"];
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(1024)]);
    if text.starts_with("version https://git-lfs") {
        Impostor::LfsPointer
    } else if text.trim_start().starts_with('<') {
        Impostor::WebPage
    } else if ARCHIVES.iter().any(|magic| bytes.starts_with(magic)) || bytes.get(257..262) == Some(b"ustar") {
        Impostor::Archive
    } else {
        Impostor::Other
    }
}
