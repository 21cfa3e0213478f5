//! WAV and MP3, decoded whole: seeking inside ADPCM does not work, and waveforms need it all.

use super::bytes::Writer;
use super::{FormatError, Result, fail, limits};
use crate::units::Secs;
use std::io::Cursor;
use symphonia::core::audio::SampleBuffer;
use symphonia::core::formats::FormatOptions;
use symphonia::core::io::MediaSourceStream;
use symphonia::core::probe::Hint;

#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// Such as "WAV, 16-bit PCM".
    pub format: String,
    pub rate: u32,
    pub channels: u16,
    /// Interleaved, −1 to 1.
    pub samples: Vec<f32>,
    pub warnings: Vec<String>,
}

impl Sound {
    pub fn frames(&self) -> usize {
        self.samples.len() / usize::from(self.channels)
    }

    /// Such as "WAV, 16-bit PCM, 22050 Hz, stereo".
    pub fn describe(&self) -> String {
        let layout = match self.channels {
            1 => "mono".into(),
            2 => "stereo".into(),
            count => format!("{count} channels"),
        };
        format!("{}, {} Hz, {layout}", self.format, self.rate)
    }

    pub fn length(&self) -> Secs {
        Secs((self.frames() as f64 / f64::from(self.rate)) as f32)
    }
}

fn is_a_chunk(bytes: &[u8]) -> bool {
    let Some(([tag, length], _)) = bytes.as_chunks::<4>().0.split_first_chunk() else {
        return false;
    };
    tag.iter().all(|letter| letter.is_ascii_alphanumeric() || *letter == b' ')
        && u32::from_le_bytes(*length) as usize <= bytes.len()
}

/// The declared length and the available bytes of a RIFF chunk.
fn riff_chunk<'a>(bytes: &'a [u8], tag: &[u8; 4]) -> Option<(usize, &'a [u8])> {
    let mut rest = bytes.get(12..)?;
    loop {
        let length = u32::from_le_bytes(rest.get(4..8)?.try_into().ok()?) as usize;
        // A recorder that was stopped, or wrote to a pipe, never came back to fill in the sizes.
        let is_open_ended = matches!(length as u32, 0 | u32::MAX) && !is_a_chunk(&rest[8..]);
        if rest.starts_with(tag) && is_open_ended {
            return Some((rest.len() - 8, &rest[8..]));
        } else if rest.starts_with(tag) {
            return Some((length, &rest[8..rest.len().min(length.saturating_add(8))]));
        }
        rest = rest.get(length.checked_add(8 + length % 2)?..)?;
    }
}

/// Names the encoding, and refuses the headers that the decoder would divide by. The decoder gets
/// a file of the two checked chunks alone, since it would also believe a second header.
fn checked_wav(bytes: &[u8], warnings: &mut Vec<String>) -> Result<(String, Vec<u8>)> {
    let Some((_, header)) = riff_chunk(bytes, b"fmt ").filter(|(_, body)| body.len() >= 16) else {
        return fail("WAV header: there is no whole fmt chunk");
    };
    let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
    let channels = word(2);
    let rate = u32::from(word(4)) | u32::from(word(6)) << 16;
    // The decoder panics on ADPCM with more than two channels.
    let most_channels = if matches!(word(0), 2 | 0x11) { 2 } else { 8 };
    if !(1..=most_channels).contains(&channels) || !(1000..=384_000).contains(&rate) {
        return fail(format!("WAV header: {channels} channels at {rate} Hz"));
    }
    let Some((declared, data)) = riff_chunk(bytes, b"data") else {
        return fail("WAV header: there is no data chunk");
    };
    if data.len() < declared {
        warnings.push(format!("cut short: {} of {declared} bytes of samples", data.len()));
    }
    // The WAV reader knows no MP3, but the samples are a whole MP3 stream by themselves.
    if word(0) == 0x55 {
        return Ok(("WAV, MP3".into(), data.to_vec()));
    }
    let mut w = Writer::default();
    let padding = &[0][..header.len() % 2];
    w.bytes(b"RIFF").indices([20 + header.len() + padding.len() + data.len()]).bytes(b"WAVE");
    w.bytes(b"fmt ").indices([header.len()]).bytes(header).bytes(padding);
    w.bytes(b"data").indices([data.len()]).bytes(data);
    let format = match word(0) {
        1 | 0xfffe => format!("WAV, {}-bit PCM", word(14)),
        2 => "WAV, Microsoft ADPCM".into(),
        3 => format!("WAV, {}-bit float", word(14)),
        0x11 => "WAV, IMA ADPCM".into(),
        other => format!("WAV, encoding {other:#x}"),
    };
    Ok((format, w.0))
}

pub fn read(bytes: &[u8]) -> Result<Sound> {
    read_up_to(bytes, usize::MAX)
}

/// Enough to tell that it plays, at a small share of the cost.
pub fn read_start(bytes: &[u8]) -> Result<Sound> {
    read_up_to(bytes, 1)
}

fn read_up_to(bytes: &[u8], enough_samples: usize) -> Result<Sound> {
    // The decoder is not ours, and is known to panic on some headers.
    std::panic::catch_unwind(|| decode(bytes, enough_samples, true))
        .unwrap_or_else(|_| fail("the sound decoder gave up on it"))
}

/// `is_trimmed` cuts an MP3 to the length that its first frame states.
fn decode(bytes: &[u8], enough_samples: usize, is_trimmed: bool) -> Result<Sound> {
    /// An encoder pads with fewer whole frames. More are another file, joined on.
    const MOST_PADDING: usize = 2;
    let mut warnings = Vec::new();
    // The decoder looks for a WAV header past whatever comes first, so the checks must too.
    let wav = bytes.windows(12).position(|at| at.starts_with(b"RIFF") && at.ends_with(b"WAVE"));
    let (format, data) = match wav {
        Some(start) => checked_wav(&bytes[start..], &mut warnings)?,
        None => ("MP3".into(), bytes.to_vec()),
    };
    let unreadable = |error| FormatError(format!("not a readable WAV or MP3 sound: {error}"));
    let stream = MediaSourceStream::new(Box::new(Cursor::new(data)), Default::default());
    let options = FormatOptions { enable_gapless: is_trimmed, ..FormatOptions::default() };
    let probed =
        symphonia::default::get_probe().format(&Hint::new(), stream, &options, &Default::default());
    let mut reader = probed.map_err(unreadable)?.format;
    let Some(track) = reader.default_track() else { return fail("it holds no sound") };
    let mut decoder = symphonia::default::get_codecs()
        .make(&track.codec_params, &Default::default())
        .map_err(unreadable)?;
    let Some((rate, channels)) = track.codec_params.sample_rate.zip(track.codec_params.channels)
    else {
        return fail("it does not say its rate and channels");
    };
    let channels = channels.count() as u16;
    let mut samples = Vec::new();
    let [mut frames, mut damaged, mut padding] = [0; 3];
    while samples.len() < enough_samples
        && let Ok(packet) = reader.next_packet()
    {
        frames += 1;
        padding += usize::from(packet.dur == 0 && packet.trim_end > 0);
        if is_trimmed && padding > MOST_PADDING {
            return decode(bytes, enough_samples, false);
        }
        // A damaged MP3 frame is passed over, as players do.
        let Ok(decoded) = decoder.decode(&packet) else {
            damaged += 1;
            continue;
        };
        let mut buffer = SampleBuffer::<f32>::new(decoded.capacity() as u64, *decoded.spec());
        buffer.copy_interleaved_ref(decoded);
        samples.extend(
            buffer
                .samples()
                .iter()
                .map(|sample| if sample.is_finite() { sample.clamp(-1.0, 1.0) } else { 0.0 }),
        );
        if samples.len() > limits::SOUND_SAMPLES {
            return fail(format!("longer than the limit of {} samples", limits::SOUND_SAMPLES));
        }
    }
    if damaged > 0 {
        if samples.is_empty() || (damaged > 2 && damaged * 20 > frames) {
            return fail(format!(
                "{damaged} of its {frames} frames are damaged, or of another rate"
            ));
        }
        warnings.push(format!("{damaged} of its {frames} frames are damaged, and left out"));
    }
    samples.truncate(samples.len() - samples.len() % usize::from(channels));
    samples.shrink_to_fit();
    Ok(Sound { format, rate, channels, samples, warnings })
}

/// A 16-bit PCM WAV file.
pub fn write(rate: u32, channels: u16, samples: &[f32]) -> Vec<u8> {
    let mut w = Writer::default();
    w.bytes(b"RIFF")
        .indices([36 + samples.len() * 2])
        .bytes(b"WAVEfmt ")
        .u32(16)
        .u16(1)
        .u16(channels);
    w.u32(rate).u32(rate * u32::from(channels) * 2).u16(channels * 2).u16(16);
    w.bytes(b"data").indices([samples.len() * 2]);
    w.0.extend(samples.iter().flat_map(|sample| ((sample * 32767.0).round() as i16).to_le_bytes()));
    w.0
}
