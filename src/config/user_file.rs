//! Reads a small file that the user names, such as a setup or a budget.

use std::{fs, io, path::Path};

/// A pipe or a device is refused, as reading it might never end.
pub fn read_regular_file(path: &Path) -> io::Result<Vec<u8>> {
    if !fs::metadata(path)?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    fs::read(path)
}
