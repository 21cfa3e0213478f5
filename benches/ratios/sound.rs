//! Holds the playhead against a recording of what a sound server played.

use crate::timing::{command, output, report};
use std::io::Read;
use std::process::{Child, Stdio};
use std::time::{Duration, UNIX_EPOCH};

const RATE: usize = 48_000;

fn server() -> String {
    format!("unix:{}/siegescope-bench-pulse", std::env::temp_dir().display())
}

/// The time of day at which the recording stops being silent.
fn first_sound(recorder: &mut Child) -> Option<f64> {
    let mut bytes = [0; 1 << 16];
    loop {
        let count = recorder.stdout.as_mut()?.read(&mut bytes).ok().filter(|&count| count > 0)?;
        if let Some(at) = bytes[..count].iter().position(|&byte| byte != 0) {
            let since = (count - at) as f64 / 2.0 / RATE as f64;
            return Some(UNIX_EPOCH.elapsed().ok()?.as_secs_f64() - since);
        }
    }
}

/// By how many milliseconds the sound came after the playhead had passed its cue.
fn lateness(cue: f64) -> f64 {
    let start = |line: &str| {
        let mut command = command(line);
        command.env("PULSE_SERVER", server()).env("ALSA_CONFIG_PATH", "alsa.conf");
        command.stdout(Stdio::piped()).spawn().unwrap()
    };
    let mut recorder = start(&format!(
        "timeout 14 parec -d null.monitor --latency-msec=4 --format=s16le --channels=1 --rate={RATE}"
    ));
    let window = start(
        "xvfb-run -a timeout 12 siegescope --demo --machine late.toml --boot --no-intro --trace-clock",
    );
    let heard = first_sound(&mut recorder).expect("nothing was heard");
    let trace = String::from_utf8(window.wait_with_output().unwrap().stdout).unwrap();
    recorder.wait().unwrap();
    let numbers = |line: &str| {
        Some((line.split_once(' ')?.0.parse().ok()?, line.split_once(' ')?.1.parse().ok()?))
    };
    let mut frames = trace.lines().filter_map(numbers);
    let (day, playhead): (f64, f64) = frames.find(|frame| frame.1 >= cue).unwrap();
    (heard - (day - (playhead - cue))) * 1e3
}

pub fn sound() {
    // The first sound is moved late, so that the recording is silent until the clock runs steadily.
    let machine = output("siegescope machine")
        .replace("sound = \"menu_enter\"", "sound = \"big_button\"\nsound_shift = 2");
    std::fs::write("late.toml", machine).unwrap();
    std::fs::write("alsa.conf", "pcm.!default { type pulse }").unwrap();
    std::fs::create_dir_all("home/config").unwrap();
    std::fs::write("home/config/settings.json", r#"{ "version": 2, "music": false }"#).unwrap();
    let frame = output(
        "siegescope frame mm --from boot --no-intro --t 3 --demo --machine late.toml --json",
    );
    let cue = serde_json::from_str::<serde_json::Value>(&frame).unwrap()["sounds"][0]["at"]
        .as_f64()
        .unwrap();
    let socket = server().replace("unix:", "socket=");
    let mut daemon =
        command("pulseaudio -n --daemonize=no --exit-idle-time=-1 -L module-null-sink -L")
            .arg(format!("module-native-protocol-unix auth-anonymous=1 {socket}"))
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
    std::thread::sleep(Duration::from_secs(2));
    let worst = (0..3).map(|_| lateness(cue).abs()).fold(0.0, f64::max);
    daemon.kill().and_then(|()| daemon.wait()).unwrap();
    report("sound against the playhead, and the limit", [worst, 25.0], "ms", 1.0);
}
