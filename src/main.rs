//! The `rookery` binary.

fn main() -> std::process::ExitCode {
    rookery::internal::cli::main()
}
