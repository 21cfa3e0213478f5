//! Reads every PRS version, turning all key times into fractions.

use super::{Clip, Note, Track};
use crate::formats::bytes::Reader;
use crate::formats::{Result, Version, fail, limits};
use crate::units::{Fraction, Secs};

const CHUNKS: [&str; 5] = ["NOTE", "TRCR", "RKEY", "KLST", "AEND"];
const TRAIL_SAMPLE_BYTES: usize = 48;

pub fn read(bytes: &[u8]) -> Result<Clip> {
    if !bytes.starts_with(b"ANIM") {
        return fail("not a PRS clip: it does not start with ANIM");
    }
    let r = &mut Reader::new(bytes, "ANIM");
    r.take(4)?;
    let mut clip = read_header(r)?;
    let mut keyed = vec![false; clip.tracks.len()];
    loop {
        // A mod's stub clips end without AEND.
        if r.rest().is_empty() && keyed.iter().all(|&has_keys| has_keys) {
            break;
        }
        let tag: [u8; 4] = r.array()?;
        let Some(tag) = CHUNKS.into_iter().find(|known| known.as_bytes() == tag) else {
            return Err(r.error(format!("unknown chunk \"{}\" follows", tag.escape_ascii())));
        };
        r.enter(tag);
        if tag == "AEND" {
            clip.info = r.info();
            break;
        }
        r.version()?;
        match tag {
            "NOTE" => {
                clip.notes = r.list(8, "notes", |r| {
                    Ok(Note { at: Fraction::new(r.f32()?), token: r.array()? })
                })?;
                clip.notes.sort_by(|a, b| a.at.get().total_cmp(&b.at.get()));
            }
            "TRCR" => skip_trails(r, clip.version)?,
            "RKEY" => _ = read_keys(r, &clip)?,
            _ => {
                let bone = r.index()?;
                let _name_offset = r.u32()?;
                clip.warnings.extend(r.take_repairs());
                let keys = read_keys(r, &clip)?;
                let Some(track) = clip.tracks.get_mut(bone) else {
                    return Err(r.error(format!("keys for bone {bone} of {}", keyed.len())));
                };
                track.rotations = keys.rotations;
                track.positions = keys.positions;
                keyed[bone] = true;
                clip.warnings
                    .extend(r.take_repairs().map(|what| format!("{}: {what}", track.bone)));
                clip.warnings.truncate(limits::WARNINGS);
            }
        }
    }
    clip.warnings.extend(r.take_repairs());
    Ok(clip)
}

fn read_header(r: &mut Reader) -> Result<Clip> {
    let mut clip = Clip { version: r.version()?, ..Clip::default() };
    let table_bytes = r.index()?;
    let bones = r.index()?;
    let length = r.f32()?;
    r.at_most(bones, limits::BONES, "bones")?;
    if length > limits::CLIP_SECS {
        return Err(r.error(format!("{length} seconds long; the limit is {}", limits::CLIP_SECS)));
    }
    if length <= 0.0 {
        clip.warnings.push(format!("its length is {length}; the first keys are shown"));
    }
    clip.length = Secs(length.max(0.0));
    clip.travel = r.vec3()?;
    r.take(36)?;
    let names = Reader::new(r.take(table_bytes)?, "ANIM name table").names(bones)?;
    clip.tracks = names.into_iter().map(|bone| Track { bone, ..Track::default() }).collect();
    Ok(clip)
}

fn read_keys(r: &mut Reader, clip: &Clip) -> Result<Track> {
    let mut track = Track::default();
    if clip.version.has_combined_keys() {
        let keys = r.list(32, "keys", |r| {
            let at = Secs(r.f32()?).fraction_of(clip.length);
            Ok(((at, r.quat()?), (at, r.vec3()?)))
        })?;
        (track.rotations, track.positions) = keys.into_iter().unzip();
    } else {
        let rotations = r.index()?;
        let positions = r.index()?;
        track.rotations = r.records(rotations, 20, "rotation keys", |r| {
            Ok((Fraction::new(r.f32()?), r.quat()?))
        })?;
        track.positions = r.records(positions, 16, "position keys", |r| {
            Ok((Fraction::new(r.f32()?), r.vec3()?))
        })?;
    }
    track.rotations.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
    track.positions.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
    Ok(track)
}

/// Weapon trails play no part in posing. Their layout is known for some versions only, so where
/// the known one does not fit, the next chunk is searched for.
fn skip_trails(r: &mut Reader, version: Version) -> Result<()> {
    let known_layout = |mut r: Reader| -> Result<usize> {
        if version < Version(5, 0) {
            let samples = r.count(TRAIL_SAMPLE_BYTES, "trail samples")?;
            r.take(8 + samples * TRAIL_SAMPLE_BYTES)?;
            return Ok(r.offset());
        }
        for _ in 0..r.count(48, "trails")? {
            r.take(44)?;
            let samples = r.count(TRAIL_SAMPLE_BYTES, "trail samples")?;
            r.take(samples * TRAIL_SAMPLE_BYTES)?;
        }
        Ok(r.offset())
    };
    let start = r.offset();
    let body = r.rest();
    let starts_chunk = |&skip: &usize| match body.get(skip..).unwrap_or_default() {
        [b'R', b'K', b'E', b'Y', major, minor, 0, 0, ..]
        | [b'K', b'L', b'S', b'T', major, minor, 0, 0, ..] => Version(*major, *minor) == version,
        rest => rest.starts_with(b"AENDINFO"),
    };
    let expected = known_layout(r.clone()).ok().map(|end| end - start);
    match expected.into_iter().chain((0..body.len()).step_by(4)).find(starts_chunk) {
        Some(skip) => r.seek(start + skip),
        None => Err(r.error("cut short: no keys follow the trails")),
    }
}
