//! Finds a part that the view lacks by its outline. No light has been learnt for it, and under an even
//! one a rounded part can look no better than what it covers.

use rayon::prelude::*;

use super::{Estimated, Search};
use crate::matching::judge::candidates::Poses;
use crate::matching::judge::change::Change;
use crate::matching::judge::screening::Screening;
use crate::matching::judge::unexplained::Unexplained;

/// An outline counts by the wrong cells in it, less this share of all its cells.
const LEAST_WRONG_SHARE: f32 = 0.4;
/// So many of the best are evaluated.
const MOST_EVALUATED: usize = 4;

impl Search<'_> {
    /// Whether it took any.
    pub(super) fn add_a_part(&mut self, poses: &[Poses]) -> bool {
        let Self { context, evaluation, .. } = &*self;
        let is_lacking = |poses: &&Poses| evaluation.frame.posed(&poses.part.key()).is_none();
        let changes = |poses: &Poses| poses.changes(&context.builder.machine, evaluation);
        if !Unexplained::of(context, evaluation).is_reported.contains(&true) {
            return false;
        }
        let screening = Screening::of(context.grid(), &evaluation.costs);
        let score = |change: Change| {
            let view = self.with(&change, &evaluation.view);
            let (estimate, _) = context.glance(evaluation, &screening, &view, false);
            let excess = estimate.evidence.before - LEAST_WRONG_SHARE * estimate.evidence.cells;
            (excess >= context.grid().least()).then_some((excess, Estimated { change, estimate }))
        };
        let changes: Vec<_> = poses.iter().filter(is_lacking).flat_map(changes).collect();
        let mut scored: Vec<_> = changes.into_par_iter().filter_map(score).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.take_best(&Vec::from_iter(scored.into_iter().take(MOST_EVALUATED).map(|(_, one)| one)))
    }
}
