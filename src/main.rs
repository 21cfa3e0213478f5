fn main() -> std::process::ExitCode {
    siegescope::run()
}
