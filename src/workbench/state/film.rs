//! The frame and the sound of a film that is the reference, kept in step with the clock.

use crate::audio::analysis::Outline;
use crate::audio::{Shared, Timed};
use crate::disk::film::Film;
use crate::formats::picture::Picture;
use crate::formats::sound::Sound;
use crate::matching::screenshot::Screenshot;
use crate::project::Reference;
use crate::sources::Progress;
use crate::units::Secs;
use crate::workbench::jobs::{Query, QueryContext};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

const FRAMES_A_SECOND: u32 = 60;
/// Frames are read so many at a time, and so many such reels are kept around the playhead.
const REEL: u32 = 90;
const MOST_REELS: u32 = 6;
const SOUND_RATE: u32 = 22_050;
/// The sound is read from a multiple of so many seconds, for twice as long.
const SOUND_BLOCK: u32 = 30;

/// As JPEG files, since a second of plain pictures would take hundreds of megabytes.
type Reel = Result<Vec<Arc<[u8]>>, String>;

pub struct Soundtrack {
    /// Where it starts in the film.
    from: Secs,
    sound: Shared,
    pub outline: Outline,
}

impl Soundtrack {
    /// None if the film has no sound there.
    fn read(path: &Path, block: u32, progress: &Progress) -> Option<Self> {
        let count = (SOUND_BLOCK * SOUND_RATE) as usize;
        let all = Film::open(path).ok()?.stopped_by(&progress.stopper).samples(SOUND_RATE).ok()?;
        let samples: Vec<_> = all.skip(block as usize * count).take(2 * count).collect();
        let sound = Sound {
            format: "film".into(),
            rate: SOUND_RATE,
            channels: 1,
            samples,
            warnings: Vec::new(),
        };
        let from = Secs((block * SOUND_BLOCK) as f32);
        (sound.frames() > 0).then(|| Self {
            from,
            outline: Outline::of(&sound),
            sound: Shared(sound.into()),
        })
    }
}

fn read_reel(path: &Path, reel: u32, progress: &Progress) -> Result<Vec<Arc<[u8]>>> {
    let from = Secs((reel * REEL) as f32 / FRAMES_A_SECOND as f32);
    let jpegs = Film::open(path)?.stopped_by(&progress.stopper).jpegs(
        from,
        REEL as usize,
        FRAMES_A_SECOND,
    )?;
    Ok(jpegs.into_iter().map(Into::into).collect())
}

#[derive(Default)]
pub struct Deck {
    path: PathBuf,
    /// The film's time at the clock's zero.
    film_at: Secs,
    reading: Query<u32, (u32, Reel)>,
    reels: BTreeMap<u32, Reel>,
    decoding: Query<u32, Option<(u32, Arc<Picture>)>>,
    /// The latest that was decoded, with its number.
    frame: Option<(u32, Arc<Picture>)>,
    /// The number of the one that the clock calls for.
    wanted: u32,
    listening: Query<u32, Option<Soundtrack>>,
    soundtrack: Option<Arc<Option<Soundtrack>>>,
}

impl Deck {
    /// Call every frame. `length` is the clock's.
    pub fn follow(
        &mut self,
        context: &QueryContext,
        reference: Option<&Reference>,
        time: Secs,
        length: Secs,
    ) {
        let Some((path, film_at)) =
            reference.and_then(|reference| Some((&reference.path, reference.film_at?)))
        else {
            return *self = Self::default();
        };
        if *path != self.path {
            *self = Self { path: path.clone(), ..Self::default() };
        }
        // Bounded, since a view file may hold anything.
        let film_at = Secs(film_at.0.clamp(-3600.0, crate::disk::film::LONGEST.0));
        let number_at = |time: Secs| {
            ((film_at + time.min(crate::disk::film::LONGEST)).0 * FRAMES_A_SECOND as f32).round()
                as u32
        };
        self.film_at = film_at;
        self.wanted = number_at(time);
        self.read_ahead(context, number_at(Secs::ZERO) / REEL, number_at(length) / REEL);
        self.decode(context);
        let (path, block) = (path.clone(), film_at.0 as u32 / SOUND_BLOCK);
        self.soundtrack = self
            .listening
            .exact(context, block, move |progress| Soundtrack::read(&path, block, progress))
            .ready();
    }

    /// The playhead's reel first, then those after it, then those before.
    fn read_ahead(&mut self, context: &QueryContext, first: u32, last: u32) {
        let now = self.wanted / REEL;
        let wanted: Vec<_> =
            (now..=last.max(now)).chain((first..now).rev()).take(MOST_REELS as usize).collect();
        if let Some(read) = self.reading.take(context) {
            self.reels.insert(read.0, read.1.clone());
        }
        self.reels.retain(|reel, _| wanted.contains(reel) || reel.abs_diff(now) <= 1);
        if let Some(&reel) = wanted.iter().find(|reel| !self.reels.contains_key(reel)) {
            let path = self.path.clone();
            self.reading.get(context, reel, move |progress| {
                (reel, read_reel(&path, reel, progress).map_err(|error| format!("{error:#}")))
            });
        }
    }

    fn jpeg(&self) -> Option<&Arc<[u8]>> {
        self.reels.get(&(self.wanted / REEL))?.as_ref().ok()?.get((self.wanted % REEL) as usize)
    }

    fn decode(&mut self, context: &QueryContext) {
        let number = self.wanted;
        let answer = match self.jpeg().cloned() {
            Some(jpeg) => self
                .decoding
                .get(context, number, move |_| Some((number, Picture::read(&jpeg).ok()?.into()))),
            None => self.decoding.latest(context),
        };
        self.frame = answer.ready().and_then(|frame| (*frame).clone());
    }

    /// The last frame that was read, as a screenshot whose own time is its clock's zero.
    pub fn screenshot(&self, reference: &Reference) -> Option<Screenshot> {
        let (number, picture) = self.frame.clone().filter(|_| reference.path == self.path)?;
        let film_at = Some(Secs(number as f32 / FRAMES_A_SECOND as f32));
        Some(Screenshot::new(picture, Reference { film_at, ..reference.clone() }))
    }

    /// Why the frame that shows is not the one that the clock calls for, if it is not.
    pub fn excuse(&self) -> Option<&str> {
        match self.reels.get(&(self.wanted / REEL)) {
            _ if self.path.as_os_str().is_empty() => None,
            None => Some("reading the film…"),
            Some(Err(cause)) => Some(cause),
            Some(Ok(_)) => self.jpeg().is_none().then_some("the film has ended"),
        }
    }

    /// On the clock. None until it has been read, and if there is none.
    pub fn sound(&self) -> Option<(Timed<Shared>, &Outline)> {
        let Soundtrack { from, sound, outline } = self.soundtrack.as_deref()?.as_ref()?;
        Some((Timed { sound: sound.clone(), at: *from - self.film_at, rate: 1.0 }, outline))
    }
}
