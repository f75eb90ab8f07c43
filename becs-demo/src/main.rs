//! The `becs` command, with the standard behaviors.

fn main() -> std::process::ExitCode {
    becs_demo::main(becs_std_behaviors::registry())
}
