//! The `deney` program.

#[global_allocator]
static ALLOCATOR: deney::Allocator = deney::Allocator;

fn main() -> std::process::ExitCode {
    deney::main()
}
