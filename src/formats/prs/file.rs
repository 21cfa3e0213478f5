//! A PRS file as it is stored, so that reading and writing it again loses nothing.

use super::{Clip, Note, Track};
use crate::formats::bytes::Writer;
use crate::formats::{Result, Version, fail, limits, normalised};
use crate::units::{Fraction, Secs};
use glam::{Quat, Vec3};

/// What the first game's exporter makes.
pub const NEWEST_OF_THE_GAME: Version = Version(4, 0);
const NEARLY_ONE: f32 = 0.999_999_94;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipFile {
    pub version: Version,
    pub length: f32,
    pub travel: Vec3,
    /// Two quaternions and a word, whose meaning nobody knows.
    pub unknown: [u32; 9],
    pub name_table: Vec<u8>,
    /// In no order. A stub has not even the chunk.
    pub notes: Option<Vec<(f32, [u8; 4])>>,
    /// The body of TRCR. Nobody knows how to compute one.
    pub trails: Option<Vec<u8>>,
    /// The path of the whole character, before 4.0.
    pub root: Option<Keys>,
    pub tracks: Vec<StoredTrack>,
    /// From AEND on.
    pub trailer: Vec<u8>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct StoredTrack {
    pub bone: String,
    pub name_offset: u32,
    pub keys: Option<Keys>,
}

/// Neither sorted nor normalised. Times are seconds before 3.0, and then fractions.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys {
    pub rotations: Vec<(f32, Quat)>,
    pub positions: Vec<(f32, Vec3)>,
}

impl ClipFile {
    /// In the clip's own version.
    pub fn of(clip: &Clip) -> Result<Self> {
        let stored = |at: Fraction| {
            if clip.version.has_combined_keys() { at.of(clip.length).0 } else { at.get() }
        };
        let track = |track: &Track| {
            let rotations = track.rotations.iter().map(|&(at, key)| (stored(at), key)).collect();
            let positions = track.positions.iter().map(|&(at, key)| (stored(at), key)).collect();
            StoredTrack {
                bone: track.bone.clone(),
                name_offset: 0,
                keys: Some(Keys { rotations, positions }),
            }
        };
        let mut trailer = Writer::default();
        trailer.bytes(b"AEND").info(&clip.info);
        let mut file = Self {
            version: clip.version,
            length: clip.length.0,
            travel: clip.travel,
            unknown: [0.0, 0.0, 0.0, NEARLY_ONE, 0.0, 0.0, 0.0, NEARLY_ONE, 0.0].map(f32::to_bits),
            notes: Some(clip.notes.iter().map(|note| (note.at.get(), note.token)).collect()),
            root: (clip.version < NEWEST_OF_THE_GAME).then(Keys::default),
            tracks: clip.tracks.iter().map(track).collect(),
            trailer: trailer.0,
            ..Self::default()
        };
        file.rename().map(|()| file)
    }

    /// Call once tracks have been added.
    pub fn rename(&mut self) -> Result<()> {
        let mut table = Writer::default();
        for track in &mut self.tracks {
            track.name_offset = table.checked_name(&track.bone)?;
        }
        self.name_table = table.0;
        Ok(())
    }

    pub fn set_length(&mut self, length: Secs) -> Result<()> {
        if !(length.0 > 0.0 && length.0 <= limits::CLIP_SECS) {
            return fail(format!(
                "a clip lasts more than 0 and at most {} seconds",
                limits::CLIP_SECS
            ));
        }
        self.length = length.0;
        Ok(())
    }

    /// As the modders' exporter would have it, for one that is older. It poses the same.
    pub fn modernised(mut self) -> Result<Self> {
        if self.version < NEWEST_OF_THE_GAME {
            let clip = Clip { version: NEWEST_OF_THE_GAME, ..self.clip() };
            self = Self { trails: self.trails, trailer: self.trailer, ..Self::of(&clip)? };
        }
        if self.trailer.is_empty() {
            self.trailer = Self::of(&Clip::default())?.trailer;
        }
        Ok(self)
    }

    /// For posing.
    pub fn clip(&self) -> Clip {
        let length = Secs(self.length.max(0.0));
        let fraction = |time: f32| {
            if self.version.has_combined_keys() {
                Secs(time).fraction_of(length)
            } else {
                Fraction::new(time)
            }
        };
        let track = |StoredTrack { bone, keys, .. }: &StoredTrack| {
            let mut track = Track { bone: bone.clone(), ..Track::default() };
            if let Some(Keys { rotations, positions }) = keys {
                track.rotations = rotations
                    .iter()
                    .map(|&(time, key)| (fraction(time), normalised(key)))
                    .collect();
                track.positions =
                    positions.iter().map(|&(time, key)| (fraction(time), key)).collect();
            }
            track.rotations.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
            track.positions.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
            track
        };
        let mut notes: Vec<_> = self
            .notes
            .iter()
            .flatten()
            .map(|&(at, token)| Note { at: Fraction::new(at), token })
            .collect();
        notes.sort_by(|a, b| a.at.get().total_cmp(&b.at.get()));
        let tracks = self.tracks.iter().map(track).collect();
        Clip {
            version: self.version,
            length,
            travel: self.travel,
            notes,
            tracks,
            ..Clip::default()
        }
    }
}
