//! What a screenshot says about lighting, the depth test and the 2D layer, and how strongly.

use super::evidence::LEAST_PARTS_FOR_A_SWITCH;
use rayon::prelude::*;
use serde::Serialize;

use super::candidates;
use super::filtering::ROW_STRIDE;

use super::change::{Change, Kind};
use super::grid::luma;
use super::lighting::Lighting;
use super::search::{Search, Step};
use super::sprite::Group;
use super::target::distance;
use super::unexplained::Unexplained;

/// The shares of the picture that lighting must put right for it to be lit, and plainly lit.
const LIT: [f32; 2] = [0.01, 0.04];
/// Below this share it is plainly unlit.
const UNLIT: f32 = 0.003;
/// In dark art no light makes a cell wrong, so the learnt light must also be even to within this share.
const EVEN: f32 = 0.012;
/// An unlit picture is about as bright as ours. Far below that, the light is even only for being at its limit.
const DIMMEST: f32 = 0.3;

/// Fewer interface pixels than this say nothing about a switch.
const LEAST_TELLING: usize = 40;
/// So many say it strongly.
const LEAST_STRONG: usize = 250;
/// The wrong side of a switch has at least this many times the wrong pixels: weakly, and strongly.
const TIMES_WORSE: [usize; 2] = [2, 3];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Strength {
    #[default]
    Unknown,
    Weak,
    Strong,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Support {
    /// None if the picture cannot tell.
    pub on: Option<bool>,
    pub strength: Strength,
    /// The interface pixels that are wrong with it on, and with it off, of those that it changes.
    pub wrong_if_on: usize,
    pub wrong_if_off: usize,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Supports {
    pub lit: Support,
    pub depth: Support,
    pub interface: Support,
}

impl Support {
    /// For a switch that changes some pixels: the side that gets clearly fewer of them wrong.
    pub fn of_switch(wrong_if_on: usize, wrong_if_off: usize) -> Self {
        let fewer = wrong_if_on.min(wrong_if_off);
        let more = wrong_if_on.max(wrong_if_off);
        let strength = match more - fewer {
            LEAST_STRONG.. if more >= TIMES_WORSE[1] * fewer => Strength::Strong,
            LEAST_TELLING.. if more >= TIMES_WORSE[0] * fewer => Strength::Weak,
            _ => Strength::Unknown,
        };
        Self {
            on: (strength != Strength::Unknown).then_some(wrong_if_on < wrong_if_off),
            strength,
            wrong_if_on,
            wrong_if_off,
        }
    }

    pub fn doubted(self) -> Self {
        Self { on: None, strength: Strength::Unknown, ..self }
    }

    /// Such as "on, strongly (12 px wrong with it, 5120 without)".
    pub fn words(self) -> String {
        let counts =
            format!("{} px wrong with it, {} without", self.wrong_if_on, self.wrong_if_off);
        let side = if self.on == Some(true) { "on" } else { "off" };
        match self.strength {
            // Learnt lights fit an unlit picture too, so there the counts are alike.
            Strength::Strong
                if self.on == Some(false)
                    && self.wrong_if_on < self.wrong_if_off + LEAST_TELLING =>
            {
                "off, strongly (it would explain nothing more)".into()
            }
            Strength::Strong => format!("{side}, strongly ({counts})"),
            Strength::Weak => format!("{side}, weakly ({counts})"),
            Strength::Unknown if self.wrong_if_on.max(self.wrong_if_off) < LEAST_TELLING => {
                "cannot tell; it would hardly show".into()
            }
            // Light soaks up faults of other kinds too, and one wrong draw can pass for a depth test.
            Strength::Unknown
                if Self::of_switch(self.wrong_if_on, self.wrong_if_off).on.is_some() =>
            {
                format!("cannot tell; it explains too little to be sure ({counts})")
            }
            Strength::Unknown => format!("cannot tell ({counts})"),
        }
    }
}

/// `flip` makes the change from how the evaluation has the switch now.
fn switch(search: &Search, is_on: bool, flip: fn(bool) -> Change, least_parts: usize) -> Support {
    let Some(flipped) = search.evaluate(&flip(!is_on)) else { return Support::default() };
    // An order was found under the depth test as it is. Under the other, a mask may do its work.
    let presumes =
        |step: &&Step| flip(!is_on) == Change::Depth(true) && step.change.kind() == Kind::Order;
    let presumed: Vec<_> =
        search.steps.iter().filter(presumes).map(|step| step.evidence.sharp.area.clone()).collect();
    let evidence = search.context.weigh_outside(&search.evaluation, &flipped, &presumed).plain;
    let [now, then] =
        [evidence.before, evidence.after].map(|cells| search.context.grid().pixels(cells));
    let support = if is_on { Support::of_switch(now, then) } else { Support::of_switch(then, now) };
    let (worse, better) =
        if now <= then { (&flipped, &search.evaluation) } else { (&search.evaluation, &flipped) };
    if search.context.parts_mended(worse, better) >= least_parts {
        support
    } else {
        support.doubted()
    }
}

pub fn depth(search: &Search, is_in_doubt: bool) -> Support {
    let is_on = search.evaluation.view.options.depth;
    let support = switch(search, is_on, Change::Depth, LEAST_PARTS_FOR_A_SWITCH);
    if is_in_doubt { support.doubted() } else { support }
}

/// Learnt light can take up a shadow that is hidden, shown or painted late. So lighting is forbidden,
/// and each of those is tried in its place. True if one does half of its work.
fn could_be_a_shadow(search: &Search, even: &Lighting) -> bool {
    let Search { context, evaluation, .. } = search;
    let [lit, unlit] = [&evaluation.lighting, even]
        .map(|light| context.cost_of_rows(&evaluation.layers, light, ROW_STRIDE));
    let shadows = evaluation.frame.draws.iter().filter(|draw| draw.is_shadow);
    let changes = |draw| [Some(candidates::toggle(draw)), candidates::lift(evaluation, draw)];
    Vec::from_iter(shadows.flat_map(changes).flatten()).par_iter().any(|change| {
        context.builder.frame(&search.with(change, &evaluation.view)).is_ok_and(|frame| {
            context.cost_of_rows(&context.layers_of(&frame), even, ROW_STRIDE) < (lit + unlit) / 2.0
        })
    })
}

/// Light of its own on each part and slope, against one gain for the whole picture.
fn lighting(search: &Search, unexplained: &Unexplained) -> Support {
    let evaluation = &search.evaluation;
    let target = &search.context.target;
    let grid = search.context.grid();
    let even = Lighting::even(&evaluation.cells, target);
    let mut cells = 0.0;
    let mut wrong_if_on = 0.0;
    let mut wrong_if_off = 0.0;
    let mut unevenness = 0.0;
    let mut brightness = 1.0;
    let mut mended = [0.0; 1 << Group::BITS];
    // Learnt light also soaks up some of a real difference, which says nothing about the game's lights.
    let is_sound = |&(x, y): &(usize, usize)| {
        !unexplained.is_wrong[grid.index((x, y))] && target.counts[grid.index((x, y))]
    };
    for index in grid.whole().cells().filter(is_sound).map(|place| grid.index(place)) {
        cells += 1.0;
        let cell = &evaluation.cells[index];
        let evenly = even.predict(grid, index, cell);
        let [if_on, if_off] = [evaluation.costs[index], target.cost(index, evenly)]
            .map(|cost| f32::from(target.is_plainly_wrong(cost)));
        wrong_if_on += if_on;
        wrong_if_off += if_off;
        mended[usize::from(cell.shares[0].group)] += if_off - if_on;
        unevenness += distance(evenly, evaluation.predicted[index]);
        brightness += luma(evenly);
    }
    let faulty = unexplained.patches().map(|region| region.pixels).sum::<usize>()
        + unexplained.unjudged_pixels;
    let share = (wrong_if_off - wrong_if_on) / f32::max(cells, 1.0);
    // One part's light can take up a hover, or a texture that is only brighter.
    let parts = mended.into_iter().filter(|&cells| grid.pixels(cells) >= LEAST_STRONG).count();
    let is_doubtful =
        grid.pixels(wrong_if_off - wrong_if_on) < 2 * faulty || parts < LEAST_PARTS_FOR_A_SWITCH;
    let (on, strength) = match share {
        _ if share < UNLIT && unevenness / brightness < EVEN && luma(even.usual) > DIMMEST => {
            (Some(false), Strength::Strong)
        }
        _ if share < LIT[0] || is_doubtful || could_be_a_shadow(search, &even) => {
            (None, Strength::Unknown)
        }
        _ if share < LIT[1] && wrong_if_off < TIMES_WORSE[1] as f32 * wrong_if_on => {
            (Some(true), Strength::Weak)
        }
        _ => (Some(true), Strength::Strong),
    };
    Support {
        on,
        strength,
        wrong_if_on: grid.pixels(wrong_if_on),
        wrong_if_off: grid.pixels(wrong_if_off),
    }
}

impl Supports {
    pub(super) fn of(search: &Search, unexplained: &Unexplained, depth: Support) -> Self {
        let options = &search.evaluation.view.options;
        Self {
            lit: lighting(search, unexplained),
            depth,
            interface: switch(search, options.interface, Change::Interface, 0),
        }
    }

    /// Each with its name.
    pub fn named(&self) -> [(&'static str, Support); 3] {
        [("lighting", self.lit), ("depth test", self.depth), ("2D layer", self.interface)]
    }

    /// The options with whatever the picture can tell.
    pub fn adopted_in(&self, options: &crate::scene::RenderOptions) -> crate::scene::RenderOptions {
        let mut options = options.clone();
        for (switch, support) in [
            (&mut options.lit, self.lit),
            (&mut options.depth, self.depth),
            (&mut options.interface, self.interface),
        ] {
            *switch = support.on.unwrap_or(*switch);
        }
        options
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn doubt_in_spite_of_plain_counts_gives_its_reason() {
        let doubted =
            |wrong_if_on| Support { wrong_if_on, wrong_if_off: 3000, ..Support::default() };
        assert!(doubted(0).words().starts_with("cannot tell; it explains too little"));
        assert!(doubted(2900).words().starts_with("cannot tell (2900 px"));
    }
}
