//! Writes a clip's file in its own version's layout.

use super::Clip;
use super::file::{ClipFile, Keys};
use crate::formats::Version;
use crate::formats::bytes::Writer;

/// For our own art, which is known to fit. Before 3.0 a track's two halves must share their times.
pub fn write(clip: &Clip) -> Vec<u8> {
    ClipFile::of(clip).expect("the format holds it").write()
}

fn write_keys(w: &mut Writer, version: Version, Keys { rotations, positions }: &Keys) {
    if version.has_combined_keys() {
        w.indices([rotations.len().min(positions.len())]);
        for ((time, rotation), (_, position)) in rotations.iter().zip(positions) {
            w.floats([*time]).floats(rotation.to_array()).floats(position.to_array());
        }
        return;
    }
    w.indices([rotations.len(), positions.len()]);
    rotations.iter().for_each(|(time, rotation)| _ = w.floats([*time]).floats(rotation.to_array()));
    positions.iter().for_each(|(time, position)| _ = w.floats([*time]).floats(position.to_array()));
}

impl ClipFile {
    pub fn write(&self) -> Vec<u8> {
        let version = self.version;
        let mut w = Writer::default();
        w.chunk(b"ANIM", version).indices([self.name_table.len(), self.tracks.len()]);
        w.floats([self.length]).floats(self.travel.to_array());
        w.bytes(self.unknown.map(u32::to_le_bytes).as_flattened()).bytes(&self.name_table);
        if let Some(notes) = &self.notes {
            w.chunk(b"NOTE", version).indices([notes.len()]);
            notes.iter().for_each(|(at, token)| _ = w.floats([*at]).bytes(token));
        }
        if let Some(trails) = &self.trails {
            w.chunk(b"TRCR", version).bytes(trails);
        }
        if let Some(root) = &self.root {
            write_keys(w.chunk(b"RKEY", version), version, root);
        }
        for (index, track) in self.tracks.iter().enumerate() {
            if let Some(keys) = &track.keys {
                write_keys(
                    w.chunk(b"KLST", version).indices([index]).u32(track.name_offset),
                    version,
                    keys,
                );
            }
        }
        w.bytes(&self.trailer);
        w.0
    }
}
