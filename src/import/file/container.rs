//! Tells a GLB from JSON and from what is no glTF at all, by content, and splits it into chunks.

use super::Stored;
use crate::import::error::{Cause, Impostor, Result};

/// A file has two or three. Padding of zeros would read as any number.
const MOST_CHUNKS: usize = 1024;

pub struct Container<'a> {
    pub json: Stored<'a>,
    pub binary: Option<Stored<'a>>,
}

impl<'a> Container<'a> {
    pub fn open(file: Stored<'a>) -> Result<Self> {
        let header = file.part(0, 12).read()?;
        let is_glb = !header.is_empty() && b"glTF".starts_with(&header[..header.len().min(4)]);
        if is_glb { Self::split_glb(&file, &header) } else { Ok(Self { json: file, binary: None }) }
    }

    fn split_glb(file: &Stored<'a>, header: &[u8]) -> Result<Self> {
        let word = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
        let cut_off = |needed: u64| Cause::CutOff(format!("it has {} of at least {needed} bytes", file.length()));
        let [_, version, length] = header.as_chunks().0 else { return Err(cut_off(12)) };
        if word(version) != 2 {
            return Err(Cause::Version(format!("{}.0", word(version))));
        }
        if word(length) > file.length() {
            return Err(cut_off(word(length)));
        }
        let (mut json, mut binary) = (None, None);
        let mut at = 12;
        // Some exporters leave the header or the last chunk out of the total, so the chunks' own lengths lead.
        for _ in 0..MOST_CHUNKS {
            let header = file.part(at, 8).read()?;
            let [size, kind] = header.as_chunks().0 else { break };
            let chunk = file.part(at + 8, word(size));
            at += 8 + word(size);
            match kind {
                b"JSON" | b"BIN\0" if at > file.length() => return Err(cut_off(at)),
                b"JSON" => json = json.or(Some(chunk)),
                b"BIN\0" => binary = binary.or(Some(chunk)),
                _ => {}
            }
            if json.is_some() && binary.is_some() {
                break;
            }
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
