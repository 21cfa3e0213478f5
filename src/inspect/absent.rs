//! What is not at a pixel, and could be. Whoever clicks a blank plate or an empty socket means that.

use super::pixel::{History, Layer};
use super::verdict::{self, Verdict};
use crate::machine::Machine;
use crate::rig::{Posed, facing_area, ownership};
use crate::scene::draw::bounds_of;
use crate::scene::{Draw, DrawKey, Frame, Hidden};
use crate::units::Fraction;
use glam::{UVec2, Vec2};
use rayon::prelude::*;
use serde::Serialize;

const UNLIKELY: u8 = 4;
/// Each costs a painting.
const MOST_JUDGED: usize = 24;
/// A drum has many plates that come to one place. Only the nearest can have just left it.
const MOST_FROM_ELSEWHERE: usize = 2;
/// A draw that is covered here is still called buried while less of it than this shows.
const MOSTLY_BURIED: f32 = 0.25;

/// One bone's plate of one draw.
#[derive(Clone, Debug, Serialize)]
pub struct Absent {
    pub draw: DrawKey,
    pub bone: Option<String>,
    pub verdict: Verdict,
    pub sentence: String,
}

/// A plate, and what covers it at the pixel if anything does.
struct Suspect<'a> {
    draw: &'a Draw,
    bone: Option<usize>,
    cover: Option<&'a str>,
}

/// Plates of the mesh that is seen at the pixel which are elsewhere now, and lie over it at the end of
/// one of its clips. Subsets of which something shows there are left out, since they leave no gap.
fn from_elsewhere<'a>(
    frame: &'a Frame,
    machine: &Machine,
    history: &History,
) -> Option<Vec<Suspect<'a>>> {
    let part = machine.part_of(&history.picked()?.draw.part)?;
    let (now, projection) = (frame.posed(&part.key())?, frame.projection());
    let pixel = UVec2::from(history.pixel).as_vec2() + 0.5;
    let ends: Vec<_> = machine
        .clips(part)
        .into_iter()
        .map(|clip| Posed::new(&now.mesh, Some(clip), Fraction::END))
        .collect();
    let start = Posed::new(&now.mesh, now.clip.clone(), Fraction::START);
    let lies_over = |end: &Posed, triangle: &[u32; 3]| {
        let corners =
            end.corners(triangle).map(|corner| now.scene_from_mesh.transform_point3(corner));
        let [a, b, c] = corners.map(|corner| projection.project(corner).0 - pixel);
        facing_area(corners) > 0.0
            && [[a, b], [b, c], [c, a]].iter().all(|[from, to]| from.perp_dot(*to) <= 0.0)
    };
    let mut found = Vec::new();
    for draw in frame.draws.iter().filter(|draw| draw.key.part == part.key() && !draw.is_shadow) {
        if history
            .layers
            .iter()
            .any(|layer| layer.draw == draw.key && layer.verdict == Verdict::Shown)
        {
            continue;
        }
        for owner in ownership::owners(&now.mesh, draw.key.subset) {
            let plate = ownership::plate(&now.mesh, draw.key.subset, Some(owner.bone));
            let is_there = |posed: &Posed| plate.clone().any(|triangle| lies_over(posed, triangle));
            let has_just_left = is_there(&start);
            if has_just_left || (draw.shows() && ends.iter().any(is_there)) {
                found.push((has_just_left, Suspect { draw, bone: Some(owner.bone), cover: None }));
            }
        }
    }
    let distance = |suspect: &Suspect| {
        let centre = bounds_of(suspect.draw.plate(suspect.bone))
            .map_or(Vec2::MAX, |bounds| projection.project(bounds.centre()).0);
        centre.distance(pixel) as u32
    };
    found.sort_by_cached_key(|(has_just_left, suspect)| (!has_just_left, distance(suspect)));
    Some(found.into_iter().take(MOST_FROM_ELSEWHERE).map(|(_, suspect)| suspect).collect())
}

fn judged(frame: &Frame, &Suspect { draw, bone, cover }: &Suspect) -> Option<(u8, Absent)> {
    let finding = verdict::judge(frame, &draw.key, bone).ok()?;
    let is_mostly_buried =
        (finding.visible_pixels as f32) < MOSTLY_BURIED * finding.inked_pixels as f32;
    let (verdict, sentence) = match finding.verdict {
        Verdict::Shown if is_mostly_buried => {
            let (visible, inked) = (finding.visible_pixels, finding.inked_pixels);
            (
                Verdict::Covered,
                format!("covered {}; only {visible} of its {inked} pixels show", cover?),
            )
        }
        // Such as the backdrop, or the far side of something solid.
        Verdict::Shown => return None,
        verdict => (verdict, finding.sentence),
    };
    // The fewer steps that it would take to show, the likelier it is what was meant.
    let rank = match (verdict, draw.hidden) {
        _ if draw.is_shadow && draw.hidden != Some(Hidden::ByUser) => UNLIKELY,
        (_, Some(Hidden::ByUser | Hidden::NotSolo | Hidden::NotYetPainted))
        | (Verdict::NoTexture, _) => 0,
        (Verdict::Covered, _) => 1,
        (Verdict::Hidden, _) => 2,
        (Verdict::FacesAway, _) => 3,
        _ => UNLIKELY,
    };
    let bone = draw.posed().zip(bone).map(|(posed, bone)| posed.mesh.bones[bone].name.clone());
    Some((rank, Absent { draw: draw.key.clone(), bone, verdict, sentence }))
}

/// Likeliest first, and each plate once.
pub fn at(frame: &Frame, machine: &Machine, history: &History) -> Vec<Absent> {
    let mut plates: Vec<&Layer> = Vec::new();
    for layer in history.layers.iter().rev().filter(|layer| !layer.draw.part.is_aid()) {
        let is_same = |other: &Layer| (&other.draw, &other.bone) == (&layer.draw, &layer.bone);
        let shows_here =
            history.layers.iter().any(|other| is_same(other) && other.verdict == Verdict::Shown);
        if !shows_here && !plates.iter().any(|other| is_same(other)) {
            plates.push(layer);
        }
    }
    plates.truncate(MOST_JUDGED);
    let mut suspects = Vec::new();
    for (layer, draw) in
        plates.into_iter().filter_map(|layer| Some((layer, frame.draw(&layer.draw)?)))
    {
        let bone = draw.posed().and_then(|posed| posed.mesh.bone_named(&layer.bone));
        suspects.push(Suspect {
            draw,
            bone,
            cover: (layer.verdict == Verdict::Covered).then_some(&layer.reason),
        });
    }
    for other in from_elsewhere(frame, machine, history).unwrap_or_default().into_iter().rev() {
        suspects.retain(|known| (&known.draw.key, known.bone) != (&other.draw.key, other.bone));
        suspects.insert(0, other);
    }
    let mut found: Vec<_> =
        suspects.par_iter().filter_map(|suspect| judged(frame, suspect)).collect();
    let seen = history.picked().map(|layer| &layer.draw.part);
    found.sort_by_key(|(rank, absent)| {
        (*rank > 0, *rank == UNLIKELY, Some(&absent.draw.part) != seen, *rank)
    });
    found.into_iter().map(|(_, absent)| absent).collect()
}
