fn main() -> std::process::ExitCode {
    plyward::run()
}
