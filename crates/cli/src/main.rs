fn main() -> std::process::ExitCode {
    plyscale::main(plyscale::Registry::standard())
}
