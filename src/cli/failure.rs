//! Why a command ends with a status other than 0.

#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
}

impl Failure {
    /// Also for a missing device, and for output that cannot be written.
    pub fn bad_input(message: String) -> Self {
        Self { status: 1, message }
    }

    pub fn over_budget(message: String) -> Self {
        Self { status: 3, message }
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::bad_input(error.to_string())
    }
}
