//! Reads every PRS version.

use super::Clip;
use super::file::{ClipFile, Keys, StoredTrack};
use crate::formats::bytes::Reader;
use crate::formats::{Result, Version, fail, limits};

const CHUNKS: [&str; 5] = ["NOTE", "TRCR", "RKEY", "KLST", "AEND"];
const TRAIL_SAMPLE_BYTES: usize = 48;

pub fn read(bytes: &[u8]) -> Result<Clip> {
    read_both(bytes).map(|(_, clip)| clip)
}

/// The file as it is stored, and the clip that it holds.
pub fn read_both(bytes: &[u8]) -> Result<(ClipFile, Clip)> {
    if !bytes.starts_with(b"ANIM") {
        return fail("not a PRS clip: it does not start with ANIM");
    }
    let r = &mut Reader::new(bytes, "ANIM");
    r.take(4)?;
    let mut file = read_header(r)?;
    let mut info = Vec::new();
    let mut warnings = Vec::from_iter(
        (file.length <= 0.0)
            .then(|| format!("its length is {}; the first keys are shown", file.length)),
    );
    // A mod's stub clips end without AEND.
    while !r.rest().is_empty() || file.tracks.iter().any(|track| track.keys.is_none()) {
        let rest = r.rest();
        let tag: [u8; 4] = r.array()?;
        let Some(tag) = CHUNKS.into_iter().find(|known| known.as_bytes() == tag) else {
            return Err(r.error(format!("unknown chunk \"{}\" follows", tag.escape_ascii())));
        };
        r.enter(tag);
        if tag == "AEND" {
            (file.trailer, info) = (rest.into(), r.info());
            break;
        }
        r.version()?;
        match tag {
            "NOTE" => file.notes = Some(r.list(8, "notes", |r| Ok((r.f32()?, r.array()?)))?),
            "TRCR" => {
                let start = r.offset();
                skip_trails(r, file.version)?;
                file.trails = Some(bytes[start..r.offset()].into());
            }
            "RKEY" => file.root = Some(read_keys(r, file.version)?),
            _ => {
                let (bone, name_offset, count) = (r.index()?, r.u32()?, file.tracks.len());
                warnings.extend(r.take_repairs());
                let keys = Some(read_keys(r, file.version)?);
                let Some(track) = file.tracks.get_mut(bone) else {
                    return Err(r.error(format!("keys for bone {bone} of {count}")));
                };
                (track.name_offset, track.keys) = (name_offset, keys);
                warnings.extend(r.take_repairs().map(|what| format!("{}: {what}", track.bone)));
                warnings.truncate(limits::WARNINGS);
            }
        }
    }
    warnings.extend(r.take_repairs());
    let clip = Clip { info, warnings, ..file.clip() };
    Ok((file, clip))
}

fn read_header(r: &mut Reader) -> Result<ClipFile> {
    let mut file = ClipFile { version: r.version()?, ..ClipFile::default() };
    let (table_bytes, bones) = (r.index()?, r.index()?);
    file.length = r.f32()?;
    r.at_most(bones, limits::BONES, "bones")?;
    if file.length > limits::CLIP_SECS {
        return Err(r.error(format!(
            "{} seconds long; the limit is {}",
            file.length,
            limits::CLIP_SECS
        )));
    }
    file.travel = r.vec3()?;
    for word in &mut file.unknown {
        *word = r.u32()?;
    }
    file.name_table = r.take(table_bytes)?.into();
    let names = Reader::new(&file.name_table, "ANIM name table").names(bones)?;
    file.tracks =
        names.into_iter().map(|bone| StoredTrack { bone, ..StoredTrack::default() }).collect();
    Ok(file)
}

fn read_keys(r: &mut Reader, version: Version) -> Result<Keys> {
    if version.has_combined_keys() {
        let keys = r.list(32, "keys", |r| {
            let time = r.f32()?;
            Ok(((time, r.stored_quat()?), (time, r.vec3()?)))
        })?;
        let (rotations, positions) = keys.into_iter().unzip();
        return Ok(Keys { rotations, positions });
    }
    let (rotations, positions) = (r.index()?, r.index()?);
    Ok(Keys {
        rotations: r
            .records(rotations, 20, "rotation keys", |r| Ok((r.f32()?, r.stored_quat()?)))?,
        positions: r.records(positions, 16, "position keys", |r| Ok((r.f32()?, r.vec3()?)))?,
    })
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
