//! The `drawscope` program.

fn main() -> std::process::ExitCode {
    drawscope::cli::main()
}
