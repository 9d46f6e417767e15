//! The importer, on files that the tests build.
