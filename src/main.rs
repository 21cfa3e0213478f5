// On Windows the workbench opens without a console; commands attach to their parent's.
#![cfg_attr(all(windows, not(test)), windows_subsystem = "windows")]

fn main() -> std::process::ExitCode {
    siegescope::run()
}
