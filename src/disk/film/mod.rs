//! Reads screen recordings, through the `ffmpeg` program.
//!
//! Recorders drop frames and vary their rate. So ffmpeg is asked what the film shows at even ticks,
//! and a frame's time is that of the first tick that shows it.

mod ffmpeg;

use crate::formats::picture::{self, Picture};
use crate::units::Secs;
use anyhow::{Context, Result, bail};
use ffmpeg::Run;
pub use ffmpeg::Stopper;
use image::AnimationDecoder;
use image::codecs::gif::GifDecoder;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

pub const EXTENSIONS: [&str; 15] = [
    "mp4", "m4v", "mkv", "webm", "mov", "avi", "wmv", "flv", "ts", "mts", "m2ts", "mpg", "mpeg",
    "vob", "ogv",
];
/// Those of the extensions whose streams have no index and no common start.
const STREAMS: &[&str] = EXTENSIONS.split_at(8).1;
/// As a first output, this gives every run the same zero, whichever tracks it reads.
const ALL_TRACKS: [&str; 9] = ["-map", "0:V:0", "-map", "0:a?", "-c", "copy", "-f", "null", "-"];
/// A seek in a stream ends at the next key frame, which may be so much later.
const KEY_FRAME_GAP: f32 = 10.0;
/// Ticks in a second, for timing to a few milliseconds.
pub const FINE_RATE: u32 = 200;
/// No more is read, since one wrong timestamp can make a film days long.
pub const LONGEST: Secs = Secs(2.0 * 3600.0);
/// ffmpeg limits the length of an expression.
const STILLS_AT_ONCE: usize = 64;
/// With these, a film that changes its size midway keeps its clock.
const ONE_FILTER: [&str; 2] = ["-reinit_filter", "0"];

/// By its name, but for a GIF, which is a film if it has a second frame.
pub fn is_film(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let moves = || {
        let decoder = GifDecoder::new(BufReader::new(super::open(path).ok()?)).ok()?;
        let (width, height) = image::ImageDecoder::dimensions(&decoder);
        picture::check_size(width, height).ok()?;
        decoder.into_frames().nth(1)?.ok()
    };
    EXTENSIONS.contains(&extension.as_str()) || (extension == "gif" && moves().is_some())
}

#[derive(Clone, Debug)]
pub struct Film {
    pub path: PathBuf,
    pub size: [u32; 2],
    stopper: Stopper,
}

/// A part of a film's picture, and how it is laid into a grey one. Rects are left, top, width, height.
#[derive(Clone, Copy)]
pub struct Cutout {
    pub from: [u32; 4],
    pub to: [u32; 4],
    pub size: [u32; 2],
}

#[derive(Clone)]
pub struct Grey {
    /// When it is first seen.
    pub at: Secs,
    pub levels: Vec<u8>,
}

/// Each frame that differs from the one before.
pub struct Greys {
    run: Run,
    rate: u32,
    ticks: u32,
    last: Vec<u8>,
}

impl Greys {
    /// How much of the film has been read.
    pub fn time(&self) -> Secs {
        Secs(self.ticks as f32 / self.rate as f32)
    }

    /// Call at the end. Says what is wrong with the file, if anything is.
    pub fn damage(self) -> Option<String> {
        if self.time() >= LONGEST {
            return Some("it is longer than two hours".into());
        }
        self.run.finish()
    }
}

impl Iterator for Greys {
    type Item = Grey;

    fn next(&mut self) -> Option<Grey> {
        let mut levels = vec![0; self.last.len()];
        while self.time() < LONGEST {
            let at = self.time();
            self.run.output().read_exact(&mut levels).ok()?;
            self.ticks += 1;
            if self.ticks == 1 || levels != self.last {
                self.last.copy_from_slice(&levels);
                return Some(Grey { at, levels });
            }
        }
        None
    }
}

/// Its sound as one channel, from the film's very start. It is empty if the film has none.
pub struct Samples(Run);

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let mut bytes = [0; 2];
        self.0.output().read_exact(&mut bytes).ok()?;
        Some(f32::from(i16::from_le_bytes(bytes)) / 32768.0)
    }
}

/// Splits JPEG files that follow each other. Their data never holds the mark that ends one.
fn next_jpeg(output: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while !bytes.ends_with(&[0xff, 0xd9]) {
        output.read_until(0xd9, &mut bytes).ok().filter(|&count| count > 0)?;
    }
    Some(bytes)
}

/// ffmpeg writes it on the second line.
fn ppm_size(output: &mut impl BufRead) -> Option<[u32; 2]> {
    let line = output.lines().nth(1)?.ok()?;
    let (width, height) = line.split_once(' ')?;
    Some([width.parse().ok()?, height.parse().ok()?])
}

impl Film {
    /// Its errors leave naming the file to the caller.
    pub fn open(path: &Path) -> Result<Self> {
        super::open(path)?;
        let first_frame = ["-map", "0:V:0", "-frames:v", "1", "-c:v", "ppm", "-f", "image2pipe"];
        let mut run = Run::start(path, &Stopper::default(), &[], &first_frame)?;
        let Some([width, height]) = ppm_size(run.output()) else {
            let why = run.finish().unwrap_or("it has no frame".into());
            let hint = if why.contains("moov") {
                ". An MP4 that was cut off has lost its index; MKV survives that"
            } else {
                ""
            };
            bail!("not a film that ffmpeg can read: {why}{hint}");
        };
        picture::check_size(width, height)?;
        Ok(Self { path: path.into(), size: [width, height], stopper: Stopper::default() })
    }

    pub fn stopped_by(self, stopper: &Stopper) -> Self {
        Self { stopper: stopper.clone(), ..self }
    }

    fn is_a_stream(&self) -> bool {
        let extension = self.path.extension().unwrap_or_default();
        STREAMS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }

    fn common_start(&self) -> &[&str] {
        if self.is_a_stream() { &ALL_TRACKS } else { &[] }
    }

    fn video(&self, seek: &[&str], filters: &str, format: &[&str]) -> Result<Run> {
        let options = [self.common_start(), &["-map", "0:V:0", "-vf", filters], format].concat();
        Run::start(&self.path, &self.stopper, &[&ONE_FILTER, seek].concat(), &options)
    }

    fn at_its_size(&self) -> String {
        format!(
            "scale={}:{}:flags=bicubic+accurate_rnd+full_chroma_int",
            self.size[0], self.size[1]
        )
    }

    /// `rate` is in ticks a second.
    pub fn greys(&self, cutout: Cutout, rate: u32) -> Result<Greys> {
        let Cutout { from: [x, y, width, height], to, size } = cutout;
        let cut = format!(
            "{},crop={width}:{height}:{x}:{y}:exact=1,scale={}:{}:flags=area,format=gray,pad={}:{}:{}:{}",
            self.at_its_size(),
            to[2],
            to[3],
            size[0],
            size[1],
            to[0],
            to[1]
        );
        let ticks = format!("fps={rate}:start_time=0");
        // Whichever leaves fewer frames to scale goes first.
        let filters = if rate < FINE_RATE { [ticks, cut] } else { [cut, ticks] };
        let run = self.video(&[], &filters.join(","), &["-pix_fmt", "gray", "-f", "rawvideo"])?;
        Ok(Greys { run, rate, ticks: 0, last: vec![0; (size[0] * size[1]) as usize] })
    }

    /// What it shows at each of some rising times, which are at least a tick apart. They end where
    /// the film does.
    pub fn stills(&self, times: &[Secs]) -> impl Iterator<Item = Picture> {
        let [width, height] = self.size;
        let of_some = move |times: &[Secs]| {
            let ticks = times.iter().map(|time| (time.0 * FINE_RATE as f32).round() as u32);
            let wanted: Vec<_> = ticks.map(|tick| format!("eq(n,{tick})")).collect();
            let filters = format!(
                "fps={FINE_RATE}:start_time=0,select='{}',setpts=N/{FINE_RATE}/TB,{}",
                wanted.join("+"),
                self.at_its_size()
            );
            // In ffmpeg 7 `setpts` forgets the rate.
            let format = ["-r", &FINE_RATE.to_string(), "-pix_fmt", "rgb24", "-f", "rawvideo"];
            let mut run = self.video(&[], &filters, &format).ok();
            (0..times.len()).map_while(move |_| {
                let mut bytes = vec![0; (width * height * 3) as usize];
                run.as_mut()?.output().read_exact(&mut bytes).ok()?;
                let pixels = bytes.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, 255]).collect();
                Some(Picture { width, height, pixels })
            })
        };
        times.chunks(STILLS_AT_ONCE).flat_map(of_some)
    }

    /// A stretch of it as JPEG files, `rate` of them a second. It ends where the film does.
    pub fn jpegs(&self, from: Secs, count: usize, rate: u32) -> Result<Vec<Vec<u8>>> {
        // The frame that shows at `from` may be an earlier one, so what the seek finds is not dropped.
        let lead = if self.is_a_stream() { KEY_FRAME_GAP.min(from.0) } else { 0.0 };
        let seek = ["-noaccurate_seek", "-ss", &format!("{:.3}", from.0 - lead)];
        let seek = if from.0 > lead { &seek[..] } else { &[] };
        let filters = format!(
            "fps={rate}:start_time={lead:.3},setpts=PTS-STARTPTS,{}:out_color_matrix=bt601",
            self.at_its_size()
        );
        let format = ["-pix_fmt", "yuvj444p", "-c:v", "mjpeg", "-q:v", "2", "-f", "image2pipe"];
        let mut run =
            self.video(seek, &filters, &[&["-r", &rate.to_string()], &format[..]].concat())?;
        Ok(std::iter::from_fn(|| next_jpeg(run.output())).take(count).collect())
    }

    fn sound_tracks(&self) -> Result<usize> {
        let options = ["-map", "0:a", "-c", "copy", "-t", "0.1", "-f", "framecrc"];
        let mut run = Run::start(&self.path, &self.stopper, &[], &options)?;
        let head =
            run.output().lines().map_while(Result::ok).take_while(|line| line.starts_with('#'));
        Ok(head.filter(|line| line.starts_with("#media_type")).count())
    }

    /// Of all its tracks together, since a recorder may keep the game apart from the microphone.
    pub fn samples(&self, rate: u32) -> Result<Samples> {
        // Gaps are filled and a late start is padded, so that a sample's place is its time.
        let timed = format!("aresample={rate}:async=1:min_hard_comp=0.02:first_pts=0");
        let count = self.sound_tracks()?.max(1);
        let each: String =
            (0..count).map(|track| format!("[0:a:{track}]{timed}[t{track}];")).collect();
        let names: String = (0..count).map(|track| format!("[t{track}]")).collect();
        let mixed = format!("{each}{names}amix=inputs={count}[all]");
        let options = ["-filter_complex", &mixed, "-map", "[all]", "-ac", "1", "-f", "s16le"];
        let options = [self.common_start(), &options].concat();
        Run::start(&self.path, &self.stopper, &[], &options).map(Samples).context("its sound")
    }
}
