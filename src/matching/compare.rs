//! How a view differs from a screenshot: a score, a map, and who is to blame.

use anyhow::Result;
use glam::Vec2;
use serde::Serialize;

use super::identify::{self, Guess};
use super::judge::{
    self, Change, Effort, Finding, Judgement, Region, Residue, SearchOptions, Supports,
};
use super::screenshot::Screenshot;
use crate::formats::picture::{Picture, Rgba};
use crate::project::{FrameBuilder, View};
use crate::scene::camera::Letterbox;
use crate::scene::{DrawKey, Frame};
use crate::sources::Progress;
use crate::units::UiRect;

const BLAMED: Rgba = [90, 220, 255, 255];
const UNEXPLAINED: Rgba = [255, 255, 255, 255];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Remedy {
    Show,
    Hide,
    /// It is painted over here, but shows in the screenshot.
    Uncover,
    /// It shows in both, but its look or place differs.
    Differs,
}

#[derive(Clone, Debug, Serialize)]
pub struct Blame {
    pub mesh: Option<String>,
    pub subset: usize,
    pub draw: DrawKey,
    /// What the machine file calls it.
    pub role: Option<String>,
    pub remedy: Remedy,
    /// Roughly, in interface pixels.
    pub pixels: usize,
    /// How much of the difference it accounts for. It only ranks the blamed.
    pub weight: f32,
    /// Where the screenshot shows the fault.
    pub rect: UiRect,
}

#[derive(Serialize)]
pub struct Comparison {
    pub px_per_unit: f32,
    /// Of the machine's origin from the middle of the screenshot, in its pixels.
    pub offset: Vec2,
    /// The mean difference, from 0 for equal to 1.
    pub score: f32,
    /// With none, the score means nothing.
    pub compared_pixels: usize,
    /// Worst first.
    pub blame: Vec<Blame>,
    /// Differences that no subset explains, largest first.
    pub regions: Vec<Region>,
    /// None unless the screenshot was fitted.
    pub supports: Option<Supports>,
    /// What was forgiven, as sentences.
    pub allowances: Vec<String>,
    pub cursor: Option<UiRect>,
    /// Bright where they differ. It covers the whole screenshot.
    #[serde(skip)]
    pub map: Picture,
    /// Where the rects above lie on the map.
    #[serde(skip)]
    letterbox: Letterbox,
}

impl Blame {
    pub fn advice(&self) -> &'static str {
        match self.remedy {
            Remedy::Show => "hidden here; showing it helps",
            Remedy::Hide => "hiding it, or painting it earlier, helps",
            Remedy::Uncover => "buried here, but the screenshot shows it",
            Remedy::Differs => "looks different, or lies elsewhere",
        }
    }
}

/// Pixel by pixel, with at most the brightness evened out.
pub fn score(frame: &Frame, screenshot: &Screenshot) -> f32 {
    Residue::of_pixels(frame, screenshot).score
}

fn accused(finding: &Finding) -> Vec<(DrawKey, Remedy)> {
    let changed = match &finding.change {
        Change::Mask { part, subsets, shows } => subsets
            .iter()
            .map(|&subset| (part.draw(subset), if *shows { Remedy::Show } else { Remedy::Hide }))
            .collect(),
        Change::Move { key, unmasks: true, .. } => vec![(key.clone(), Remedy::Show)],
        Change::Move { key, is_later, .. } => {
            vec![(key.clone(), if *is_later { Remedy::Uncover } else { Remedy::Hide })]
        }
        Change::Texture { key, .. } => vec![(key.clone(), Remedy::Differs)],
        _ => finding.main_draw.iter().map(|key| (key.clone(), Remedy::Differs)).collect(),
    };
    changed
        .into_iter()
        .chain(finding.uncovers.iter().map(|key| (key.clone(), Remedy::Uncover)))
        .collect()
}

fn blame(builder: &FrameBuilder, frame: &Frame, judged: &Judgement) -> Vec<Blame> {
    let mut blamed: Vec<Blame> = Vec::new();
    let mut accuse = |draw: DrawKey, remedy, pixels, weight: usize, rect| {
        if blamed.iter().all(|earlier| earlier.draw != draw) {
            let mesh = frame.draw(&draw).and_then(|found| found.mesh_name());
            let role = builder.machine.role_of(&draw).map(Into::into);
            blamed.push(Blame {
                mesh,
                subset: draw.subset,
                draw,
                role,
                remedy,
                pixels,
                weight: weight as f32,
                rect,
            });
        }
    };
    for finding in &judged.findings {
        for (key, remedy) in accused(finding) {
            accuse(
                key,
                remedy,
                finding.pixels,
                finding.wrong_before - finding.wrong_after,
                finding.rect,
            );
        }
    }
    for region in &judged.differing {
        if let Some(key) = &region.over {
            accuse(key.clone(), Remedy::Differs, region.pixels, region.pixels, region.rect);
        }
    }
    blamed.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    blamed
}

/// What a judgement took for granted, as sentences.
pub fn allowances(builder: &FrameBuilder, judged: &Judgement) -> Vec<String> {
    let is_unsaid = |change: &&Change| {
        matches!(change, Change::Mouse(_) | Change::Dialog(_) | Change::Motion { .. })
    };
    let mut lines: Vec<_> = judged
        .circumstances
        .iter()
        .filter(is_unsaid)
        .map(|change| change.sentence(&builder.machine))
        .collect();
    if let Some(rect) = judged.cursor {
        lines.push(format!("What differs at {rect} is taken for the cursor"));
    }
    if judged.unjudged_pixels > 0 {
        lines.push(format!(
            "{} px differ in lists, boxes or art that we lack, and are not judged",
            judged.unjudged_pixels
        ));
    }
    lines
}

pub fn compare(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<Comparison> {
    // With a fit it names the same culprits as a match.
    let is_fitted = shot.reference.fitted_scale().is_some() && view.options.orbit.is_none();
    compare_with(
        builder,
        view,
        shot,
        if is_fitted { Effort::Thorough } else { Effort::Quick },
        progress,
    )
}

/// Also gives the few screens that it is nearest to, best first. If that is plainly another than the
/// view's, no change is tried, since any would be the wrong advice.
pub fn compare_and_identify(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    progress: &Progress,
) -> Result<(Comparison, Vec<Guess>)> {
    progress.enter(0, 2);
    let guesses = identify::ranked(builder, view, shot, progress);
    progress.enter(1, 2);
    let is_settled = view.shown.is_menu() && view.time.is_none();
    let comparison = if is_settled && identify::is_plainly_not(&guesses, view.route().end()) {
        let mut comparison = compare_with(builder, view, shot, Effort::None, progress)?;
        comparison.allowances.push("It shows another screen, so no change was tried".into());
        comparison
    } else {
        compare(builder, view, shot, progress)?
    };
    Ok((comparison, identify::nearest_few(guesses)))
}

fn compare_with(
    builder: &FrameBuilder,
    view: &View,
    shot: &Screenshot,
    effort: Effort,
    progress: &Progress,
) -> Result<Comparison> {
    let frame = builder.frame(view)?;
    let judged = judge::judge(builder, view, shot, SearchOptions::of(effort), progress)?;
    let is_fitted = judged.supports.is_some();
    Ok(Comparison {
        px_per_unit: builder.machine.scale(&judged.view.options).0,
        offset: shot.reference.placement.offset,
        score: judged.before.score,
        compared_pixels: judged.before.pixels,
        blame: blame(builder, &frame, &judged),
        allowances: allowances(builder, &judged),
        regions: judged.regions,
        supports: judged.supports,
        cursor: judged.cursor,
        map: judged.before.map(shot.picture.size()),
        letterbox: if is_fitted { shot.letterbox() } else { shot.letterbox_over(&frame) },
    })
}

impl Comparison {
    pub fn finds_fault(&self) -> bool {
        !self.blame.is_empty() || !self.regions.is_empty()
    }

    /// The map, with the blamed outlined in blue and the regions in white.
    pub fn outlined_map(&self) -> Picture {
        let mut map = self.map.clone();
        let blamed = self.blame.iter().map(|blame| (blame.rect, BLAMED));
        for (rect, colour) in
            blamed.chain(self.regions.iter().map(|region| (region.rect, UNEXPLAINED)))
        {
            let [min, max] = [rect.min, rect.max]
                .map(|corner| self.letterbox.picture_from_ui(corner).0.as_uvec2());
            map.outline([min.x, min.y, max.x, max.y], colour);
        }
        map
    }
}
