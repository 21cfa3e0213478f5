//! Finds how far through a clip a part is. Tails turn for seconds after a click, so screenshots
//! often catch one.

use super::change::Change;
use super::evaluation::{Evaluation, SearchContext};
use super::scan::Scan;
use crate::formats::prs::Clip;
use crate::machine::Part;
use crate::matching::arithmetic::{self, close_in};
use crate::project::Scope;
use crate::scene::notation::ClipAt;
use crate::sources::{Loaded, Problems};
use crate::units::Fraction;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// A clip is scanned so often in each of its seconds, since a gear's teeth line up for only 20 ms.
const SCANS_PER_SECOND: f32 = 60.0;
const MOST_SCANS: usize = 400;
/// The best so many moments of the scan are painted.
const PAINTED: usize = 6;
/// The best so many of those are followed up, each by halving the step so often.
const FOLLOWED: usize = 3;
const HALVINGS: i32 = 5;

#[derive(Clone, Copy)]
struct Moment<'a> {
    clip: &'a str,
    at: f32,
    /// Between its clip's scanned moments.
    step: f32,
    score: f32,
}

fn best(mut moments: Vec<Moment>, most: usize) -> Vec<Moment> {
    moments.sort_by(|a, b| b.score.total_cmp(&a.score));
    moments.truncate(most);
    moments
}

/// The moments that do better than those on either side. The ends of clips are poses, not motion.
fn peaks<'a>(scan: &Scan, name: &'a str, clip: &Loaded<Clip>) -> Vec<Moment<'a>> {
    let count = ((clip.length.0 * SCANS_PER_SECOND) as usize).clamp(2, MOST_SCANS);
    let step = 1.0 / count as f32;
    let scores: Vec<_> = (0..=count)
        .into_par_iter()
        .map(|index| scan.score(clip, Fraction::new(index as f32 * step)))
        .collect();
    arithmetic::peaks(&scores)
        .filter(|index| (1..count).contains(index))
        .map(|index| Moment { clip: name, at: index as f32 * step, step, score: scores[index] })
        .collect()
}

/// Those that a move into this screen or out of it plays on the part, and the one that it is held in.
fn clips_near(
    context: &SearchContext,
    base: &Evaluation,
    part: &Part,
    screen: &str,
) -> BTreeSet<String> {
    let rows = context.builder.machine.file.touching(screen);
    let passes = rows.flat_map(|row| row.all_passes()).filter(|pass| pass.part == part.spec.name);
    let held = base
        .frame
        .posed(&part.key())
        .and_then(|posed| part.short_clip_name(&posed.clip.as_ref()?.name));
    passes.filter_map(|pass| pass.play.clone()).chain(held).collect()
}

/// The likeliest few moments.
pub fn candidates(
    context: &SearchContext,
    base: &Evaluation,
    scope: &Scope,
    part: &Part,
) -> Vec<Change> {
    let (Scope::Row(row), Some(scan)) = (scope, Scan::new(context, base, scope, &part.key()))
    else {
        return Vec::new();
    };
    let motion = |moment: &Moment| Change::Motion {
        part: part.key(),
        pose: ClipAt { clip: Some(moment.clip.into()), at: Fraction::new(moment.at) },
    };
    let view_of = |moment: &Moment| motion(moment).applied_to(&base.view, scope);
    let names = clips_near(context, base, part, row.screen());
    let mut scanned = Vec::new();
    for name in &names {
        if let Some(clip) = context.builder.machine.clip(part, name, &mut Problems::default()) {
            scanned.extend(peaks(&scan, name, &clip));
        }
    }
    let scanned = best(scanned, PAINTED);
    let rows =
        scanned.first().map(|moment| context.rows_for(base, &view_of(moment))).unwrap_or_default();
    let promise = |moment: &Moment| context.estimate_on(base, &view_of(moment), &rows).promise();
    let painted =
        scanned.into_par_iter().map(|moment| Moment { score: promise(&moment), ..moment });
    let promising = painted.filter(|moment| moment.score >= context.grid().least()).collect();
    let follow = |moment: Moment| {
        let score = |at| promise(&Moment { at, ..moment });
        let (at, _) = close_in((moment.at, moment.score), moment.step / 2.0, HALVINGS, score);
        motion(&Moment { at, ..moment })
    };
    best(promising, FOLLOWED).into_par_iter().map(follow).collect()
}
