//! The `deney` program.

fn main() -> std::process::ExitCode {
    deney::main()
}
