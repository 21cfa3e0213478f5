//! One run of the `ffmpeg` program on one film.

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::{Arc, Weak};

/// A playlist that is named like a film could otherwise have it read other files.
const CONTAINERS: &str = "mov,matroska,avi,gif,asf,flv,mpegts,mpeg,ogg";
const HOW_TO_GET_IT: &str = if cfg!(windows) {
    "run `winget install ffmpeg`, and start Siegescope again"
} else if cfg!(target_os = "macos") {
    "run `brew install ffmpeg`"
} else {
    "install your system's package, as with `sudo apt install ffmpeg`"
};

/// Ends runs from another thread. Their readers may be waiting for a frame that is minutes away.
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<Mutex<Watched>>);

#[derive(Debug, Default)]
struct Watched {
    is_stopped: bool,
    runs: Vec<Weak<Mutex<Child>>>,
}

impl Stopper {
    /// Later runs are ended too.
    pub fn stop(&self) {
        let mut watched = self.0.lock();
        watched.is_stopped = true;
        for child in watched.runs.drain(..).filter_map(|run| run.upgrade()) {
            _ = child.lock().kill();
        }
    }

    fn watch(&self, child: &Arc<Mutex<Child>>) {
        let mut watched = self.0.lock();
        watched.runs.push(Arc::downgrade(child));
        if watched.is_stopped {
            _ = child.lock().kill();
        }
    }
}

/// Dropping it stops the program.
pub struct Run {
    child: Arc<Mutex<Child>>,
    output: BufReader<ChildStdout>,
    /// A file, since a pipe that nobody reads would stall it.
    log: File,
}

impl Run {
    /// `seek` goes before the input's name, and `options` after it. They write to its standard output.
    pub fn start(film: &Path, stopper: &Stopper, seek: &[&str], options: &[&str]) -> Result<Self> {
        let program = std::env::var_os("SIEGESCOPE_FFMPEG").unwrap_or("ffmpeg".into());
        let log = tempfile::tempfile().context("cannot make a temporary file")?;
        let input = OsString::from_iter(["file:".as_ref(), film.as_os_str()]);
        let mut command = Command::new(&program);
        command
            .args(["-nostdin", "-hide_banner", "-loglevel", "level+warning"])
            .args(["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS])
            .args(seek)
            .arg("-i")
            .arg(input)
            .args(options)
            .arg("pipe:1")
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(log.try_clone()?);
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        }
        let mut child = match command.spawn() {
            Ok(child) => child,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                bail!(
                    "reading a film takes the ffmpeg program, which was not found: {HOW_TO_GET_IT}"
                )
            }
            Err(error) => bail!("cannot run {}: {error}", program.display()),
        };
        let output = BufReader::new(child.stdout.take().context("ffmpeg has no output")?);
        let child = Arc::new(Mutex::new(child));
        stopper.watch(&child);
        Ok(Self { child, output, log })
    }

    pub fn output(&mut self) -> &mut impl BufRead {
        &mut self.output
    }

    /// Call once its output has ended. Gives its first complaint, if it had one.
    pub fn finish(mut self) -> Option<String> {
        const MOST_READ: u64 = 1 << 16;
        let has_failed = !self.child.lock().wait().is_ok_and(|status| status.success());
        let mut log = Vec::new();
        _ = self.log.rewind().and_then(|()| (&self.log).take(MOST_READ).read_to_end(&mut log));
        let complaint = String::from_utf8_lossy(&log).lines().find_map(complaint_in);
        complaint.or(has_failed.then(|| "ffmpeg failed, and did not say why".into()))
    }
}

/// Without the address of ffmpeg's parser, and the film's path.
fn complaint_in(line: &str) -> Option<String> {
    let damage = line.split_once("[warning] ").filter(|(_, words)| words.contains("corrupt"));
    let (_, words) = line.split_once("[error] ").or(line.split_once("[fatal] ")).or(damage)?;
    let words = if words.contains("file:") { words.rsplit(": ").next()? } else { words };
    Some(words.trim().trim_end_matches('.').into())
}

impl Drop for Run {
    fn drop(&mut self) {
        let mut child = self.child.lock();
        _ = child.kill();
        _ = child.wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_complaint_names_no_folder_and_a_mere_warning_is_none() {
        let lines = [
            "[swscaler @ 0x55] [warning] deprecated pixel format used",
            "[matroska,webm @ 0x55] [error] File ended prematurely",
            "[error] file:/home/me/a.mp4: Invalid data found when processing input",
        ];
        assert_eq!(
            lines.map(|line| complaint_in(line).unwrap_or_default()),
            ["", "File ended prematurely", "Invalid data found when processing input"]
        );
    }
}
