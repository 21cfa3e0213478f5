//! Writes a clip in its own version's layout.

use super::{Clip, Track};
use crate::formats::Version;
use crate::formats::bytes::Writer;
use glam::Quat;

/// Before 3.0 each track's rotation and position keys must share their times.
pub fn write(clip: &Clip) -> Vec<u8> {
    let mut table = Writer::default();
    let name_offsets: Vec<_> = clip.tracks.iter().map(|track| table.name(&track.bone)).collect();
    let mut w = Writer::default();
    w.chunk(b"ANIM", clip.version).indices([table.0.len(), clip.tracks.len()]);
    w.floats([clip.length.0]).floats(clip.travel.to_array());
    w.floats(Quat::IDENTITY.to_array())
        .floats(Quat::IDENTITY.to_array())
        .floats([0.0])
        .bytes(&table.0);
    w.chunk(b"NOTE", clip.version).indices([clip.notes.len()]);
    for note in &clip.notes {
        w.floats([note.at.get()]).bytes(&note.token);
    }
    if clip.version < Version(4, 0) {
        write_keys(w.chunk(b"RKEY", clip.version), clip, &Track::default());
    }
    for (index, track) in clip.tracks.iter().enumerate() {
        write_keys(
            w.chunk(b"KLST", clip.version).indices([index, name_offsets[index]]),
            clip,
            track,
        );
    }
    w.bytes(b"AEND").info(&clip.info);
    w.0
}

fn write_keys(w: &mut Writer, clip: &Clip, track: &Track) {
    if clip.version.has_combined_keys() {
        w.indices([track.rotations.len().min(track.positions.len())]);
        for ((at, rotation), (_, position)) in track.rotations.iter().zip(&track.positions) {
            w.floats([at.of(clip.length).0])
                .floats(rotation.to_array())
                .floats(position.to_array());
        }
        return;
    }
    w.indices([track.rotations.len(), track.positions.len()]);
    for (at, rotation) in &track.rotations {
        w.floats([at.get()]).floats(rotation.to_array());
    }
    for (at, position) in &track.positions {
        w.floats([at.get()]).floats(position.to_array());
    }
}
