//! Why a part does or does not show, in a sentence, and the clips in which it does.

use crate::formats::asp::Mesh;
use crate::machine::Machine;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::rig::facing::{self, Aspect, Piece};
use crate::rig::{Bounds, Posed, facing_area, ownership};
use crate::scene::camera::{Orbit, Scale};
use crate::scene::draw::{bounds_of, positions};
use crate::scene::{Draw, DrawKey, Frame, Hidden, PartKey, raster};
use crate::sources::did_you_mean;
use crate::units::{Fraction, Secs, UI_SIZE};
use anyhow::{Context, Result};
use glam::{Quat, Vec3};
use serde::Serialize;
use std::collections::BTreeMap;

/// A pixel counts as a part's if the part gives this much of its colour.
pub(super) const VISIBLE: f32 = 0.05;
const SWEEP_STEPS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Shown,
    FacesAway,
    Covered,
    Hidden,
    OffScreen,
    Collapsed,
    Transparent,
    NoTexture,
}

impl Verdict {
    pub fn words(self) -> &'static str {
        match self {
            Self::Shown => "shown",
            Self::FacesAway => "faces away",
            Self::Covered => "covered",
            Self::Hidden => "hidden",
            Self::OffScreen => "off screen",
            Self::Collapsed => "collapsed",
            Self::Transparent => "transparent",
            Self::NoTexture => "no texture",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub verdict: Verdict,
    pub sentence: String,
    pub visible_pixels: usize,
    /// Those that would show if nothing covered it.
    #[serde(skip)]
    pub inked_pixels: usize,
    pub covered_by: Vec<DrawKey>,
}

/// A stretch of a clip in which a part faces the viewer inside the frame.
#[derive(Clone, Debug, Serialize)]
pub struct Showing {
    pub clip: String,
    /// Where in the stretch it shows most.
    pub fraction: Fraction,
    pub from: Fraction,
    pub to: Fraction,
    /// Into the clip, of `fraction`.
    #[serde(skip)]
    pub time: Secs,
}

impl Showing {
    /// A transition that, at [`Self::time`], has the draw in this pose and does not mask it.
    pub fn route(&self, builder: &FrameBuilder, view: &View, key: &DrawKey) -> Option<Route> {
        let machine = &builder.machine;
        let is_it = |draw: &Draw| {
            let Some(posed) = draw.posed() else { return false };
            let plays = posed.clip.as_ref().is_some_and(|clip| *clip.name == *self.clip);
            draw.shows() && plays && (posed.fraction.get() - self.fraction.get()).abs() < 0.01
        };
        let time = Some(self.time);
        machine.file.transitions.iter().map(Route::of_row).find(|route| {
            let frame = builder.frame(&view.elsewhere(route.clone(), time));
            frame.is_ok_and(|frame| frame.draw(key).is_some_and(is_it))
        })
    }
}

fn finding(verdict: Verdict, detail: &str) -> Finding {
    let joint = if verdict == Verdict::Covered { " " } else { ": " };
    Finding {
        verdict,
        sentence: format!("{}{joint}{detail}", verdict.words()),
        visible_pixels: 0,
        inked_pixels: 0,
        covered_by: Vec::new(),
    }
}

/// The bone that a name means in a draw of this frame, or of a part that it leaves out.
pub fn bone_of(builder: &FrameBuilder, frame: &Frame, part: &PartKey, name: &str) -> Result<usize> {
    let mesh = match frame.posed(part) {
        Some(posed) => posed.mesh.clone(),
        None => builder.find_mesh(&part.to_string())?,
    };
    find_bone(&builder.machine, &part.to_string(), &mesh, name)
}

/// A bone by its name, or by what the machine file says is written on its plate.
pub fn find_bone(
    machine: &Machine,
    part: &str,
    mesh: &crate::formats::asp::Mesh,
    name: &str,
) -> Result<usize> {
    let plates = machine.part(part).into_iter().flat_map(|part| &part.spec.plates);
    let labelled = plates
        .filter(|(_, words)| words.eq_ignore_ascii_case(name))
        .find_map(|(bone, _)| mesh.bone_named(bone));
    let names = mesh.bones.iter().map(|bone| bone.name.as_str());
    mesh.bone_named(name)
        .or(labelled)
        .with_context(|| format!("{part} has no bone {name}{}", did_you_mean(name, names)))
}

fn why_it_faces_away(draw: &Draw, bone: Option<usize>) -> String {
    let rise = draw.posed().zip(bone).and_then(|(posed, base)| {
        let tip = ownership::tip_of(&posed.mesh, base)?;
        Some(posed.pose.world[tip].position.y - posed.pose.world[base].position.y)
    });
    match rise {
        Some(rise) if rise > 0.005 => format!("its tip is {rise:.2} above its base"),
        _ => "it has its back to the viewer, so culling drops it".into(),
    }
}

/// Fragments made, fragments not clear, pixels that show, and pixels lost to each draw.
#[derive(Default)]
struct Tally {
    made: usize,
    inked: usize,
    visible: usize,
    lost_to: BTreeMap<usize, usize>,
}

fn tally(frame: &Frame, index: usize, bone: Option<usize>) -> Tally {
    let bands = raster::in_bands(frame, &frame.projection(), Draw::shows, |band| {
        let mut tally = Tally::default();
        // Per pixel: the part's share, the last draw to paint solidly, and whether the part has been here.
        let mut pixels = vec![(0f32, index, false); band.len()];
        band.scan(1, |f| {
            let is_own =
                f.triangle.draw == index && frame.draws[index].is_in_plate(f.triangle.face, bone);
            let (share, cover, reached) = &mut pixels[f.pixel];
            if is_own {
                tally.made += 1;
                *reached |= f.sample.alpha() >= VISIBLE;
            }
            if f.lands {
                let was_visible = *share >= VISIBLE;
                *share += (f32::from(is_own) - *share) * f.sample.alpha();
                if !is_own && (was_visible || !*reached) {
                    *cover = f.triangle.draw;
                }
            }
        });
        for (share, cover, _) in pixels.into_iter().filter(|pixel| pixel.2) {
            tally.inked += 1;
            if share >= VISIBLE {
                tally.visible += 1
            } else {
                *tally.lost_to.entry(cover).or_default() += 1
            }
        }
        tally
    });
    bands.into_iter().fold(Tally::default(), |mut sum, band| {
        sum.made += band.made;
        sum.inked += band.inked;
        sum.visible += band.visible;
        for (draw, count) in band.lost_to {
            *sum.lost_to.entry(draw).or_default() += count;
        }
        sum
    })
}

fn judge_pixels(frame: &Frame, index: usize, bone: Option<usize>, bounds: Bounds) -> Finding {
    let draw = &frame.draws[index];
    let tally = tally(frame, index, bone);
    let mut covers: Vec<_> = tally.lost_to.into_iter().collect();
    covers.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let covered_by: Vec<_> =
        covers.iter().map(|&(cover, _)| frame.draws[cover].key.clone()).collect();
    let names = covered_by
        .iter()
        .take(3)
        .map(|key| format!("{} {}", key.part, key.subset))
        .collect::<Vec<_>>()
        .join(", ");
    let found = if tally.made == 0 {
        finding(Verdict::OffScreen, &format!("its box is at {} px", frame.scale.rect(bounds)))
    } else if tally.inked == 0 {
        finding(Verdict::Transparent, &format!("its part of {} is clear", draw.binding.name()))
    } else if tally.visible == 0 {
        finding(Verdict::Covered, &format!("by {names}"))
    } else if draw.lacks_texture() {
        finding(
            Verdict::NoTexture,
            &format!("\"{}\" is in no source, or cannot be read", draw.binding.name()),
        )
    } else if covered_by.is_empty() {
        finding(Verdict::Shown, &format!("{} pixels", tally.visible))
    } else {
        finding(
            Verdict::Shown,
            &format!("{} of its {} pixels; the rest are under {names}", tally.visible, tally.inked),
        )
    };
    Finding { visible_pixels: tally.visible, inked_pixels: tally.inked, covered_by, ..found }
}

/// For a bone that only shares in triangles which others own, and so has no plate.
fn judge_by_subset(frame: &Frame, key: &DrawKey, mesh: &Mesh, bone: usize) -> Result<Finding> {
    let name = &mesh.bones[bone].name;
    let owner = ownership::owners(mesh, key.subset).into_iter().find(|owner| owner.bone == bone);
    let percent = 100.0 * owner.with_context(|| format!("{name} carries no part of {key}"))?.share;
    let whole = judge(frame, key, None)?;
    let sentence = format!(
        "{}. That is all of {key}: {name} has {percent:.0}% of its weight, but owns no triangle",
        whole.sentence
    );
    Ok(Finding { sentence, ..whole })
}

/// As the frame's camera sees it. It faces the viewer if any piece of it does.
fn aspect_of(frame: &Frame, draw: &Draw, bone: Option<usize>) -> Aspect {
    let turn = frame.options.orbit.map_or(Quat::IDENTITY, Orbit::view_from_world);
    let Some(posed) = draw.posed() else {
        let area: f32 =
            draw.faces().map(|face| facing_area(positions(&face).map(|point| turn * point))).sum();
        return match area {
            0.0 => Aspect::EdgeOn,
            ..0.0 => Aspect::Away,
            _ => Aspect::Facing,
        };
    };
    // An object is scaled as it is placed, and a piece's surface is known at the mesh's own size.
    let seen: Vec<_> = posed.positions.iter().map(|&point| turn * point / posed.scale).collect();
    let pieces = facing::pieces(&posed.mesh, draw.key.subset, bone);
    pieces.iter().map(|piece| piece.aspect(&seen)).max().unwrap_or(Aspect::EdgeOn)
}

/// The fate of a subset or, given a bone, of that bone's plate of it.
pub fn judge(frame: &Frame, key: &DrawKey, bone: Option<usize>) -> Result<Finding> {
    let Some(index) = frame.draw_index(key) else {
        return Ok(finding(Verdict::Hidden, &format!("this screen does not draw {}", key.part)));
    };
    let draw = &frame.draws[index];
    let has_no_plate = draw.plate(bone).next().is_none();
    if let Some((posed, bone)) = draw.posed().zip(bone).filter(|_| has_no_plate) {
        return judge_by_subset(frame, key, &posed.mesh, bone);
    }
    let aspect = aspect_of(frame, draw, bone);
    let is_culled = aspect == Aspect::Away && draw.material.cull;
    let with_rim = |verdict, detail: &str| match tally(frame, index, bone).visible {
        0 => finding(verdict, detail),
        visible_pixels => {
            let detail = format!("{detail}; only {visible_pixels} pixels of its rim show");
            Finding { visible_pixels, ..finding(verdict, &detail) }
        }
    };
    Ok(match (draw.hidden, bounds_of(draw.plate(bone))) {
        // Unmasking a plate that is turned away would not help, so the turn is the better answer.
        (Some(Hidden::Masked), _) if is_culled && bone.is_some() => finding(
            Verdict::FacesAway,
            &format!("{}; this screen also masks it", why_it_faces_away(draw, bone)),
        ),
        (Some(hidden), _) => finding(Verdict::Hidden, hidden.reason()),
        (None, None) => finding(Verdict::Collapsed, "it has no triangles"),
        _ if aspect == Aspect::EdgeOn => {
            with_rim(Verdict::Collapsed, "it is edge-on, or has no area")
        }
        _ if is_culled => with_rim(Verdict::FacesAway, &why_it_faces_away(draw, bone)),
        (None, Some(bounds)) => judge_pixels(frame, index, bone, bounds),
    })
}

/// The pixels that a piece would show the retail camera, if it faces it and reaches into the frame.
pub fn area_in_frame(piece: &Piece, posed: &Posed, scale: Scale) -> f32 {
    let reaches = |corners: &[Vec3; 3]| {
        Bounds::around(*corners).map(|bounds| scale.rect(bounds)).is_some_and(|rect| {
            rect.max.0.cmpgt(glam::Vec2::ZERO).all() && rect.min.0.cmplt(UI_SIZE).all()
        })
    };
    piece.front(&posed.positions).filter(reaches).map(facing_area).sum::<f32>() * scale.0 * scale.0
}

/// Every stretch of the part's clips in which the plate faces the viewer inside the frame. What a
/// screen masks, or paints over it, is not considered.
pub fn showings(
    machine: &Machine,
    key: &DrawKey,
    bone: Option<usize>,
    scale: Scale,
) -> Vec<Showing> {
    let Some((part, mesh)) =
        machine.part_of(&key.part).and_then(|part| Some((part, part.mesh.as_ref()?)))
    else {
        return Vec::new();
    };
    let pieces = facing::pieces(mesh, key.subset, bone);
    let mut found = Vec::new();
    for clip in machine.clips(part) {
        let area = |at| {
            let posed = Posed::new(mesh, Some(clip.clone()), at);
            (at, pieces.iter().map(|piece| area_in_frame(piece, &posed, scale)).sum::<f32>())
        };
        let areas: Vec<_> = Fraction::sweep(SWEEP_STEPS).map(area).collect();
        for stretch in areas.split(|&(_, area)| area < 1.0).filter(|stretch| !stretch.is_empty()) {
            let most = stretch.iter().map(|sample| sample.1).fold(0.0, f32::max);
            let fraction =
                stretch.iter().rfind(|sample| sample.1 >= most * 0.98).unwrap_or(&stretch[0]).0;
            found.push(Showing {
                clip: clip.name.to_string(),
                fraction,
                time: fraction.of(clip.length),
                from: stretch[0].0,
                to: stretch[stretch.len() - 1].0,
            });
        }
    }
    // Clips that end with it showing are the likeliest answers.
    found.sort_by_key(|showing| showing.to < Fraction::END);
    found
}
