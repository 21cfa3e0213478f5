//! Records a game as people's recorders do, with real encoders.

use super::game::Game;
use super::script::Script;
use crate::formats::picture::Picture;
use crate::formats::sound::{self, Sound};
use crate::machine::Machine;
use crate::sources::Problems;
use crate::tests::Dice;
use crate::tests::trial::spoil;
use crate::units::Secs;
use glam::{Vec2, vec2};
use rayon::prelude::*;
use std::f32::consts::TAU;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const RATE: u32 = 22_050;
/// A frame of the game, which is up to so old when it is captured.
const GAME_FRAME: f32 = 1.0 / 60.0;
/// The extension, and the encoders' options.
pub const FORMATS: [(&str, &str); 7] = [
    ("mp4", "-c:v libx264 -preset veryfast -crf 23 -pix_fmt yuv420p -c:a aac -b:a 96k -ar 48000"),
    ("mkv", "-c:v libx264 -preset veryfast -crf 27 -pix_fmt yuv420p -c:a libopus -b:a 64k"),
    (
        "webm",
        "-c:v libvpx -deadline realtime -cpu-used 8 -b:v 2500k -pix_fmt yuv420p -auto-alt-ref 0 -c:a libvorbis",
    ),
    ("mov", "-c:v libx264 -preset ultrafast -crf 25 -pix_fmt yuv420p -c:a aac -b:a 128k -ar 44100"),
    ("avi", "-c:v mpeg4 -q:v 5 -c:a pcm_s16le -ar 44100"),
    ("mp4", "-c:v libx264 -preset veryfast -b:v 900k -pix_fmt yuv420p -c:a aac -b:a 64k -ar 48000"),
    ("gif", "-an"),
];
/// How the game lies in the film.
const FRAMINGS: [&str; 5] = [
    "scale=960:720,pad=1280:720:160:0",
    "scale=960:720,pad=1280:720:160:0",
    "scale=1280:720",
    "null",
    "pad=1280:720:301:77:color=0x3a6ea5",
];

#[derive(Debug)]
pub struct Recorder {
    pub format: usize,
    pub framing: &'static str,
    pub rate: u32,
    /// Of frames, in percent. Each shows the one before again.
    pub dropped: usize,
    /// Leaves repeated frames out.
    pub varies_its_rate: bool,
    /// The desktop before the game, and the gameplay after it.
    pub before: Secs,
    pub after: Secs,
    pub has_sound: bool,
    pub has_talk: bool,
    pub has_clicks: bool,
    pub lag: Secs,
}

/// Blocks of colour, which drift with time if it is gameplay.
fn something_else(size: [u32; 2], drift: f32) -> Picture {
    Picture::from_fn(size[0], size[1], |x, y| {
        let block = u64::from((x + (drift * 200.0) as u32) / 90 * 31 + y / 70);
        let mut dice = Dice(block.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let mut level = || 40 + dice.below(160) as u8 + ((x ^ y) % 16) as u8;
        [level(), level(), level(), 255]
    })
}

fn add(track: &mut [f32], sound: &Sound, at: Secs, gain: f32) {
    let channels = usize::from(sound.channels);
    for (index, sample) in track.iter_mut().skip((at.0 * RATE as f32) as usize).enumerate() {
        let frame = index * sound.rate as usize / RATE as usize;
        let Some(frame) = sound.samples.get(frame * channels..(frame + 1) * channels) else {
            break;
        };
        *sample += gain * frame.iter().sum::<f32>() / channels as f32;
    }
}

/// Syllables: a gliding buzz with one formant, and a hiss before some.
fn add_talk(track: &mut [f32], dice: &mut Dice) {
    for syllable in track.chunks_mut(RATE as usize / 4) {
        let (pitch, glide, formant) =
            (dice.between(95.0, 180.0), dice.between(-60.0, 60.0), dice.between(3.0, 12.0));
        let (loudness, hiss) = (dice.between(-0.1, 0.2).max(0.0), f32::from(dice.chance(30)));
        for (index, sample) in syllable.iter_mut().enumerate() {
            let time = index as f32 / RATE as f32;
            let partial = |n: f32| {
                (TAU * n * (pitch + glide * time) * time).sin() / (1.0 + (n - formant).abs())
            };
            let buzz: f32 = (1..24).map(|n| partial(n as f32)).sum();
            let noise = if time < 0.06 { hiss * dice.between(-1.0, 1.0) } else { 0.0 };
            *sample += loudness * (buzz * (TAU * 2.0 * time).sin() / 2.0 + noise);
        }
    }
}

/// Films are made by the one on the path. Another that is to read them may lack an encoder.
pub const FFMPEG: &str = "ffmpeg";

impl Recorder {
    pub fn roll(format: usize, dice: &mut Dice) -> Self {
        let is_a_gif = FORMATS[format].0 == "gif";
        let mut maybe = |percent, least, most| {
            Secs(if dice.chance(percent) { dice.between(least, most) } else { 0.0 })
        };
        Self {
            format,
            before: maybe(40, 0.5, 2.0),
            after: maybe(40, 0.5, 2.0),
            lag: maybe(25, 0.08, 0.25),
            framing: if is_a_gif { "null" } else { *dice.pick(&FRAMINGS) },
            rate: if is_a_gif { 20 } else { *dice.pick(&[30, 30, 25, 24]) },
            dropped: *dice.pick(&[0, 5, 12]),
            varies_its_rate: FORMATS[format].0 != "avi" && dice.chance(40),
            has_sound: !is_a_gif && dice.chance(92),
            has_talk: dice.chance(50),
            has_clicks: dice.chance(50),
        }
    }

    fn length(&self, script: &Script) -> Secs {
        self.before + script.length + self.after
    }

    /// The music is as loud as the sounds.
    fn soundtrack(&self, machine: &Machine, script: &Script, dice: &mut Dice) -> Vec<f32> {
        let mut track = vec![0.0; (self.length(script).0 * RATE as f32) as usize];
        let sound = |name: &str| {
            machine
                .content
                .get::<Sound>(&machine.sound_name(name), &mut Problems::default())
                .unwrap()
        };
        let music = machine.music(&mut Problems::default()).unwrap();
        for lap in 0..=(script.length.0 / music.length().0) as usize {
            add(&mut track, &music, self.before + Secs(lap as f32 * music.length().0), 1.5);
        }
        for (id, at) in script.moves() {
            let at = self.before + at + self.lag;
            if let Some(pick) = script.secrets.sounds.get(&id) {
                add(&mut track, &sound(&pick.name), at + pick.shift, 0.45);
            }
            if self.has_clicks {
                add(&mut track, &sound("big_button"), at, 0.45);
            }
        }
        if self.has_talk {
            add_talk(&mut track, dice);
        }
        track.iter().map(|sample| (0.7 * sample).clamp(-1.0, 1.0)).collect()
    }

    /// By frame: the game's time that it shows. One that is dropped has the time of the one before.
    fn captures(&self, script: &Script, dice: &mut Dice) -> Vec<Secs> {
        let mut times: Vec<Secs> = Vec::new();
        for frame in 0..(self.length(script).0 * self.rate as f32) as u32 {
            let fresh =
                Secs(frame as f32 / self.rate as f32 - dice.between(0.0, GAME_FRAME)) - self.before;
            times
                .push(times.last().copied().filter(|_| dice.chance(self.dropped)).unwrap_or(fresh));
        }
        times
    }

    fn encoder(&self, size: [u32; 2], wav: &Path, film: &Path) -> Command {
        let (extension, encoders) = FORMATS[self.format];
        let decimate = if self.varies_its_rate { "mpdecimate=hi=1:lo=1," } else { "" };
        let palette =
            if extension == "gif" { ",split[a][b];[a]palettegen[p];[b][p]paletteuse" } else { "" };
        let mut command = Command::new(FFMPEG);
        command.args("-v error -y -f rawvideo -pix_fmt rgba".split(' '));
        command.args([
            "-s",
            &format!("{}x{}", size[0], size[1]),
            "-r",
            &self.rate.to_string(),
            "-i",
            "-",
        ]);
        if self.has_sound {
            command.arg("-i").arg(wav);
        }
        command.args(["-vf", &format!("{decimate}{}{palette}", self.framing)]);
        // The option was renamed in 5.1, and its old name has gone since.
        let help = Command::new(FFMPEG).args(["-h", "long"]).output().expect("ffmpeg is installed");
        let has_new_name = String::from_utf8_lossy(&help.stdout).contains("-fps_mode");
        command.args([
            if has_new_name { "-fps_mode" } else { "-vsync" },
            if self.varies_its_rate { "vfr" } else { "cfr" },
        ]);
        command.args(encoders.split(' ')).arg(film).stdin(Stdio::piped());
        command
    }

    pub fn record(
        &self,
        machine: &Machine,
        script: &Script,
        game: &Game,
        film: &Path,
        dice: &mut Dice,
    ) {
        const AT_ONCE: usize = 12;
        let folder = tempfile::tempdir().unwrap();
        let wav = folder.path().join("sound.wav");
        std::fs::write(&wav, sound::write(RATE, 1, &self.soundtrack(machine, script, dice)))
            .unwrap();
        let size: [u32; 2] = game.size();
        let mut encoder = self.encoder(size, &wav, film).spawn().expect("ffmpeg is installed");
        let is_in_the_menu = |time: Secs| (-GAME_FRAME..script.length.0).contains(&time.0);
        let times = self.captures(script, dice);
        let is_the_same = |a: &Secs, b: &Secs| {
            is_in_the_menu(*a) && is_in_the_menu(*b) && game.state_at(*a) == game.state_at(*b)
        };
        let stays: Vec<_> = times.chunk_by(is_the_same).collect();
        let draw = |stays: &[&[Secs]]| {
            let times: Vec<_> = stays.iter().map(|stay| stay[0]).collect();
            let of_the_menu: Vec<_> =
                times.iter().copied().filter(|&time| is_in_the_menu(time)).collect();
            let mut drawn = game.pictures_at(&of_the_menu).into_iter();
            let picture = |time: Secs| match is_in_the_menu(time).then(|| drawn.next().unwrap()) {
                Some(drawn) => Picture {
                    width: size[0],
                    height: size[1],
                    pixels: drawn.as_chunks().0.to_vec(),
                },
                None => something_else(size, (time - script.length).0.max(0.0)),
            };
            Vec::from_iter(times.into_iter().map(picture))
        };
        let (cursor, wander) = (dice.0, dice.between(0.3, 1.0));
        for stays in stays.chunks(4 * AT_ONCE) {
            for (stay, picture) in
                stays.iter().zip(stays.par_chunks(AT_ONCE).flat_map_iter(draw).collect::<Vec<_>>())
            {
                for time in *stay {
                    // The hand rests for half of the time.
                    let way = wander * (time.0.floor() + (2.0 * time.0.fract()).min(1.0));
                    let tip = Vec2::new(400.0, 300.0)
                        + vec2(250.0 * way.sin(), 200.0 * (1.7 * way).cos());
                    let mut picture = picture.clone();
                    for clutter in &script.clutter {
                        clutter.lay_over(&mut picture, time.0);
                    }
                    spoil::cursor(&mut picture, tip, &mut Dice(cursor));
                    encoder
                        .stdin
                        .as_mut()
                        .unwrap()
                        .write_all(picture.pixels.as_flattened())
                        .unwrap();
                }
            }
        }
        drop(encoder.stdin.take());
        assert!(encoder.wait().unwrap().success());
    }
}
