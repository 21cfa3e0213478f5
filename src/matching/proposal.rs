//! One change, put so that a person can accept or reject it.

use super::judge::{self, Change, Finding, Judgement, Kind};
use super::screenshot::Screenshot;
use crate::formats::picture::Picture;
use crate::project::{FrameBuilder, Overrides, Scope, View};
use crate::scene::camera::Letterbox;
use crate::scene::edits::{Edits, Witness};
use crate::scene::{fragment, raster};
use crate::units::{PicturePx, UI_SIZE, UiPx, UiRect};
use anyhow::Result;
use glam::Vec2;
use serde::Serialize;

const CROP: [u32; 2] = [240, 180];
/// In interface pixels: what is shown around a change, and the least height that is shown.
const MARGIN: f32 = 10.0;
const LEAST_HEIGHT: f32 = 75.0;

#[derive(Serialize)]
pub struct Proposal {
    pub kind: Kind,
    pub sentence: String,
    pub row: String,
    pub evidence: String,
    /// Other changes that the screenshot cannot tell from this one, as sentences.
    pub ties: Vec<String>,
    pub rect: UiRect,
    /// The interface pixels that it changes, and those of them that are wrong before and after.
    pub pixels: usize,
    pub wrong_before: usize,
    pub wrong_after: usize,
    /// Before, after, and the screenshot. A guess has none.
    #[serde(skip)]
    pub crops: Vec<Picture>,
    #[serde(skip)]
    pub change: Change,
    #[serde(skip)]
    pub scope: Scope,
    /// None for a guess, which is only the user's own edit if it is tried.
    #[serde(skip)]
    pub witness: Option<Witness>,
    /// The user's own edits, which it drops in place of making its change.
    #[serde(skip)]
    pub takes_back: Option<Edits>,
}

/// The 4:3 rect of the frame that shows a change.
fn framing(rect: UiRect) -> UiRect {
    let wanted = rect.grown(MARGIN).size();
    let height = wanted.y.max(wanted.x * 0.75).clamp(LEAST_HEIGHT, UI_SIZE.y);
    let half = Vec2::new(height / 0.75, height) / 2.0;
    let centre = rect.centre().0.clamp(half, (UI_SIZE - half).max(half));
    UiRect::spanning(UiPx(centre - half), UiPx(centre + half))
}

fn crop_of_view(builder: &FrameBuilder, view: &View, rect: UiRect) -> Result<Picture> {
    let frame = builder.frame(view)?;
    let size = CROP.map(|side| side * 2);
    let factor = size[1] as f32 / rect.size().y;
    let letterbox = Letterbox {
        factor,
        stretch: 1.0,
        centre: PicturePx((UI_SIZE / 2.0 - rect.min.0) * factor),
    };
    Ok(raster::shrink(&raster::paint(&frame, &frame.projection_in(size, letterbox)), 2))
}

fn crop_of_screenshot(shot: &Screenshot, rect: UiRect) -> Picture {
    let placed = shot.letterbox();
    let cell = placed.steps() * rect.size().y / CROP[1] as f32;
    let colours = judge::resample(
        &shot.picture,
        placed.picture_from_ui(rect.min),
        cell,
        CROP.map(|side| side as usize),
    );
    Picture {
        width: CROP[0],
        height: CROP[1],
        pixels: colours.into_iter().map(|colour| fragment::narrow(colour.extend(255.0))).collect(),
    }
}

impl Proposal {
    pub(super) fn new(
        builder: &FrameBuilder,
        scope: &Scope,
        judged: &Judgement,
        finding: &Finding,
        shot: &Screenshot,
    ) -> Result<Self> {
        let shown = framing(finding.rect);
        let crop = |view: &View| {
            let mut view = view.clone();
            view.options.lit =
                judged.supports.is_some_and(|supports| supports.lit.on == Some(true));
            crop_of_view(builder, &view, shown)
        };

        Ok(Self {
            crops: vec![
                crop(&finding.without)?,
                crop(&finding.with)?,
                crop_of_screenshot(shot, shown),
            ],
            witness: Some(
                shot.reference.film_at.map_or(Witness::Screenshot, |_| Witness::Recording),
            ),
            ..Self::guess(builder, scope, finding)
        })
    }

    pub(super) fn guess(builder: &FrameBuilder, scope: &Scope, finding: &Finding) -> Self {
        let Finding { rect, pixels, wrong_before, wrong_after, .. } = *finding;
        let machine = &builder.machine;
        Self {
            kind: finding.change.kind(),
            sentence: finding.change.sentence(machine),
            row: scope.to_string(),
            evidence: format!(
                "it changes {pixels} px at {rect}; {wrong_before} of them are wrong before, and {wrong_after} after"
            ),
            ties: finding.ties.iter().map(|tie| tie.sentence(machine)).collect(),
            rect,
            pixels,
            wrong_before,
            wrong_after,
            crops: Vec::new(),
            change: finding.change.clone(),
            scope: scope.clone(),
            takes_back: None,
            witness: None,
        }
    }

    /// A variant holds for every screen, so it is the same wherever it was seen.
    pub(super) fn is_the_same_as(&self, other: &Self) -> bool {
        self.change == other.change && (self.scope == other.scope || self.kind == Kind::Variant)
    }

    pub(super) fn take_back(&mut self, edits: Edits) {
        let words: Vec<_> = edits.singly().into_iter().map(|(words, _)| words).collect();
        self.sentence = format!("Take back your edit \"{}\"", words.join("; "));
        self.ties.clear();
        self.takes_back = Some(edits);
    }

    pub fn accept(&self, overrides: &mut Overrides) {
        match &self.takes_back {
            Some(own) => overrides.edit(&self.scope, |edits| edits.remove(own)),
            None => self.change.accept(&self.scope, self.witness, overrides),
        }
    }

    pub fn is_in(&self, overrides: &Overrides) -> bool {
        if self.takes_back.is_none() {
            return self.change.is_in(&self.scope, self.witness, overrides);
        }
        let mut accepted = overrides.clone();
        self.accept(&mut accepted);
        accepted == *overrides
    }

    /// The three crops side by side.
    pub fn strip(&self) -> Picture {
        const GAP: u32 = 4;
        Picture::from_fn(3 * CROP[0] + 2 * GAP, CROP[1], |x, y| {
            match (x / (CROP[0] + GAP), x % (CROP[0] + GAP)) {
                (index, x) if x < CROP[0] => self.crops[index as usize].at(x, y),
                _ => [255; 4],
            }
        })
    }
}
