//! The sound device, on a thread of its own: opens it, says how far it has played, and opens it
//! again after it has gone.

use anyhow::{Context, Result, bail};
use parking_lot::{Mutex, MutexGuard};
use rodio::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rodio::cpal::{self, BufferSize, FromSample, SampleFormat, SizedSample};
use rodio::mixer::{Mixer, MixerSource};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

/// About 20 ms. Latency is allowed for, so this only decides how soon a click is answered.
const BUFFER_FRAMES: u32 = 1024;
/// A device that has complained is given this long to ask for more.
const GRACE: Duration = Duration::from_millis(300);
const RETRY: Duration = Duration::from_secs(1);

pub struct Stream {
    pub mixer: Mixer,
    /// Tells this stream from those before it.
    pub number: u64,
    rate: u32,
    /// How many frames have been mixed.
    pub mixed: u64,
    /// When the next one will be heard. None until the device has asked for any.
    next_heard: Option<Instant>,
}

pub enum Status {
    Opening,
    Open(Stream),
    Missing(String),
}

enum Event {
    Failed(cpal::Error),
    Unwanted,
}

pub struct Device {
    status: Arc<Mutex<Status>>,
    events: mpsc::Sender<Event>,
}

impl Stream {
    /// For how many seconds a frame has been audible; negative while it is on its way.
    pub fn heard_since(&self, frame: u64) -> Option<f64> {
        let next = self.next_heard?;
        let now = Instant::now();
        let ahead = (next - now).as_secs_f64() - (now - next).as_secs_f64();
        Some((self.mixed - frame) as f64 / f64::from(self.rate) - ahead)
    }

    fn count(&mut self, frames: usize, latency: Duration) {
        self.mixed += frames as u64;
        let length = Duration::from_secs_f64(frames as f64 / f64::from(self.rate));
        self.next_heard = Some(Instant::now() + latency + length);
    }
}

/// What the device's thread works with.
struct Keeper {
    status: Arc<Mutex<Status>>,
    /// A lost device complains without pause, so one complaint is looked into at a time.
    has_complaint: Arc<AtomicBool>,
    /// On Windows, a stream whose device is no longer the default says so once, and plays on.
    is_invalidated: Arc<AtomicBool>,
    events: mpsc::Sender<Event>,
}

impl Keeper {
    fn build<T: SizedSample + FromSample<f32>>(
        &self,
        device: &cpal::Device,
        config: cpal::StreamConfig,
        mut source: MixerSource,
    ) -> Result<cpal::Stream> {
        let status = self.status.clone();
        let channels = usize::from(config.channels);
        let fill = move |buffer: &mut [T], info: &cpal::OutputCallbackInfo| {
            // Held throughout, so that voices start on the very frame that `mixed` names.
            let mut status = status.lock();
            buffer.fill_with(|| T::from_sample(source.next().unwrap_or(0.0)));
            if let Status::Open(stream) = &mut *status {
                let times = info.timestamp();
                stream.count(
                    buffer.len() / channels,
                    times.playback.saturating_duration_since(times.callback),
                );
            }
        };
        Ok(device.build_output_stream(config, fill, self.listener(), None)?)
    }

    fn listener(&self) -> impl Fn(cpal::Error) + Send + use<> {
        let events = self.events.clone();
        let (has_complaint, is_invalidated) =
            (self.has_complaint.clone(), self.is_invalidated.clone());
        move |error| {
            let is_news = error.kind() == cpal::ErrorKind::StreamInvalidated
                && !is_invalidated.swap(true, Relaxed);
            if !has_complaint.swap(true, Relaxed) || is_news {
                _ = events.send(Event::Failed(error));
            }
        }
    }

    fn open(&self, number: u64, buffer_size: BufferSize) -> Result<cpal::Stream> {
        let device = cpal::default_host().default_output_device().context("there is none")?;
        let usual = device.default_output_config()?;
        let config = cpal::StreamConfig { buffer_size, ..usual.config() };
        let rate = config.sample_rate;
        let (mixer, source) = rodio::mixer::mixer(config.channels.try_into()?, rate.try_into()?);
        let stream = match usual.sample_format() {
            SampleFormat::F32 => self.build::<f32>(&device, config, source),
            SampleFormat::F64 => self.build::<f64>(&device, config, source),
            SampleFormat::I32 => self.build::<i32>(&device, config, source),
            SampleFormat::I24 => self.build::<cpal::I24>(&device, config, source),
            SampleFormat::I16 => self.build::<i16>(&device, config, source),
            SampleFormat::U16 => self.build::<u16>(&device, config, source),
            other => bail!("it wants samples as {other}"),
        }?;
        stream.play()?;
        *self.status.lock() =
            Status::Open(Stream { mixer, number, rate, mixed: 0, next_heard: None });
        Ok(stream)
    }

    fn mixed(&self) -> u64 {
        if let Status::Open(stream) = &*self.status.lock() { stream.mixed } else { 0 }
    }

    /// Waits for the stream to stop for good, and says why it did. None if it is no longer wanted.
    /// Underruns and other passing faults are reported alike, so only its standing still counts,
    /// or its being invalidated.
    fn wait_for_loss(&self, events: &mpsc::Receiver<Event>) -> Option<String> {
        loop {
            let Event::Failed(error) = events.recv().ok()? else { return None };
            let before = self.mixed();
            std::thread::sleep(GRACE);
            if self.mixed() == before || self.is_invalidated.swap(false, Relaxed) {
                return Some(error.to_string());
            }
            self.has_complaint.store(false, Relaxed);
        }
    }

    fn run(&self, events: &mpsc::Receiver<Event>, changed: impl Fn()) {
        for number in 1.. {
            // ALSA would print its own complaints at every attempt.
            #[cfg(target_os = "linux")]
            let _complaints = alsa::Output::local_error_handler();
            self.has_complaint.store(false, Relaxed);
            self.is_invalidated.store(false, Relaxed);
            let opened = self
                .open(number, BufferSize::Fixed(BUFFER_FRAMES))
                .or_else(|_| self.open(number, BufferSize::Default));
            let cause = match opened {
                Ok(_stream) => {
                    changed();
                    let Some(cause) = self.wait_for_loss(events) else { return };
                    cause
                }
                Err(error) => format!("{error:#}"),
            };
            if !matches!(*self.status.lock(), Status::Missing(_)) {
                *self.status.lock() = Status::Missing(cause);
                changed();
            }
            if let Ok(Event::Unwanted) = events.recv_timeout(RETRY) {
                return;
            }
        }
    }
}

impl Device {
    /// `changed` is called when it has come or gone.
    pub fn open(changed: impl Fn() + Send + 'static) -> Self {
        let status = Arc::new(Mutex::new(Status::Opening));
        let (events, received) = mpsc::channel();
        let keeper = Keeper {
            status: status.clone(),
            has_complaint: Arc::default(),
            is_invalidated: Arc::default(),
            events: events.clone(),
        };
        std::thread::spawn(move || keeper.run(&received, changed));
        Self { status, events }
    }

    /// One with no clock, whose stereo samples are taken from the iterator.
    #[cfg(test)]
    pub fn speaker(rate: u32) -> (Self, Box<dyn Iterator<Item = f32>>) {
        let (mixer, source) = rodio::mixer::mixer(2.try_into().unwrap(), rate.try_into().unwrap());
        let stream = Stream { mixer, number: 1, rate, mixed: 0, next_heard: None };
        let status = Arc::new(Mutex::new(Status::Open(stream)));
        (Self { status, events: mpsc::channel().0 }, Box::new(source))
    }

    /// Nothing is mixed while this is held.
    pub fn status(&self) -> MutexGuard<'_, Status> {
        self.status.lock()
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        _ = self.events.send(Event::Unwanted);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stream_that_is_invalidated_is_lost_though_it_plays_on() {
        let (device, _) = Device::speaker(8000);
        let (events, received) = mpsc::channel();
        let (has_complaint, is_invalidated) = Default::default();
        let keeper =
            Keeper { status: device.status.clone(), has_complaint, is_invalidated, events };
        keeper.listener()(cpal::ErrorKind::StreamInvalidated.into());
        keeper.events.send(Event::Unwanted).unwrap();
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| keeper.wait_for_loss(&{ received }));
            while !waiting.is_finished() {
                if let Status::Open(stream) = &mut *device.status() {
                    stream.count(1, Duration::ZERO);
                }
                std::thread::sleep(Duration::from_millis(1));
            }
            assert!(waiting.join().unwrap().is_some());
        });
    }
}
