//! What the property tests and the fuzzer do with some bytes: parse them, then use what came out.

use crate::formats::picture::Picture;
use crate::formats::tank::{Tank, Unpacker};
use crate::formats::{Transform, asp, gas, nnk, prs, sound, texture};
use crate::machine::file::MachineFile;
use crate::project::ViewFile;
use crate::rig::{Pose, motion, ownership, sample};
use crate::units::Fraction;

fn mesh(bytes: &[u8]) -> Option<()> {
    let mesh = asp::read(bytes).ok()?;
    assert_eq!(Pose::new(&mesh, None, Fraction::END).positions(&mesh).len(), mesh.corners.len());
    assert_eq!(ownership::hierarchy(&mesh).len(), mesh.bones.len());
    for subset in 0..mesh.subsets.len() {
        assert!(ownership::owners(&mesh, subset).iter().all(|owner| owner.share.is_finite()));
    }
    Some(())
}

fn clip(bytes: &[u8]) -> Option<()> {
    let clip = prs::read(bytes).ok()?;
    for (track, at) in
        clip.tracks.iter().flat_map(|track| Fraction::sweep(3).map(move |at| (track, at)))
    {
        let transform = sample(track, at, Transform::default());
        assert!(transform.position.is_finite() && transform.rotation.is_normalized());
    }
    assert!(motion::compare(&clip, &clip, Some(Fraction::END), 0.001).bones.is_empty());
    Some(())
}

fn tank(bytes: &[u8]) -> Option<()> {
    let (tank, mut unpacker) = (Tank::open(bytes, bytes.len() as u64).ok()?, Unpacker::default());
    for entry in tank.entries.iter().take(64) {
        let mut unpacked = Vec::new();
        if unpacker.unpack(bytes, &tank, entry, &mut unpacked).is_ok() {
            assert_eq!(unpacked.len(), entry.size as usize);
        }
    }
    Some(())
}

/// Whether the bytes were accepted. It must never panic, hang or take much memory.
pub fn feed(target: &str, bytes: &[u8]) -> bool {
    match target {
        "asp" => mesh(bytes).is_some(),
        "prs" => clip(bytes).is_some(),
        "tank" => tank(bytes).is_some(),
        "gas" => gas::read(bytes)
            .is_ok_and(|document| document.root.counts().0 == document.root.descendants().len()),
        "nnk" => nnk::read(bytes).faults.is_empty(),
        "sound" => sound::read(bytes).is_ok_and(|sound| sound.length().0.is_finite()),
        "picture" => Picture::read(bytes).is_ok(),
        "texture" => texture::read(bytes).is_ok_and(|texture| {
            assert!(
                texture
                    .levels
                    .iter()
                    .all(|level| level.texels.len() == (level.width * level.height) as usize)
            );
            !texture.levels.is_empty()
        }),
        "toml" => {
            let text = crate::formats::text::decode(bytes);
            MachineFile::parse(&text).is_ok()
                | crate::disk::parse_versioned::<ViewFile>(&text, 3).is_ok()
        }
        other => panic!("no target {other}"),
    }
}
