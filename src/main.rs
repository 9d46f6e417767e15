//! The `drawscope` program.

fn main() -> std::process::ExitCode {
    // SAFETY: this is the only thread.
    unsafe { drawscope::cli::main() }
}
