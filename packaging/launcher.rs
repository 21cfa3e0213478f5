//! Starts `siegescope`, which lies beside it, with no console. Windows before 11 24H2 flashes one
//! for any console program that is started from Explorer.
#![windows_subsystem = "windows"]

use std::env;
use std::process::Command;

fn main() -> std::io::Result<()> {
    let program = env::current_exe()?.with_file_name("siegescope");
    let mut command = Command::new(program.with_extension(env::consts::EXE_EXTENSION));
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command.args(env::args_os().skip(1)).spawn().map(drop)
}
