//! All of plyscale's commands, with one more variant.

mod eldest_first;

fn main() -> std::process::ExitCode {
    plyscale::main(plyscale::Registry::standard().with(eldest_first::ELDEST_FIRST))
}
