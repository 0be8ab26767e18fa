//! The `rookery` binary.

fn main() -> std::process::ExitCode {
    rookery::cli::main()
}
