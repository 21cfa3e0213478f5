//! Cuts a film into its moves, and has each watched.

use super::easel;
use super::locate::{self, Located};
use super::step::{Played, Step};
use super::visits::Visit;
use super::watching::{Expected, Footage, Mover};
use crate::disk::film::{FINE_RATE, Film, Grey, Greys};
use crate::project::FrameBuilder;
use crate::sources::Progress;
use crate::units::Secs;
use anyhow::{Result, ensure};
use rayon::prelude::*;
use std::collections::VecDeque;
use std::iter::Peekable;
use std::ops::Range;

/// A clip may start this long before the screen is seen to change, since it may begin by waiting.
const LEAD: Secs = Secs(2.0);
/// Or this long after the next screen is seen; and its tail is watched for this long.
const LATE: Secs = Secs(0.5);
const TAIL: Secs = Secs(3.0);
/// The next move may start this long before it is seen to.
const NEXT_LEAD: Secs = Secs(0.25);
/// Frames that follow each other more closely add time and no evidence.
const LEAST_GAP: Secs = Secs(0.024);

/// The frames around the move that is being timed. Moves must be asked for in their order.
struct Reel {
    unread: Peekable<Greys>,
    frames: VecDeque<Grey>,
}

impl Reel {
    fn during(&mut self, time: &Range<Secs>, progress: &Progress) -> &[Grey] {
        while let Some(frame) =
            self.unread.next_if(|frame| frame.at < time.end && !progress.is_cancelled())
        {
            if frame.at >= time.start
                && self.frames.back().is_none_or(|last| frame.at - last.at >= LEAST_GAP)
            {
                self.frames.push_back(frame);
            }
        }
        self.frames.retain(|frame| frame.at >= time.start);
        self.frames.make_contiguous()
    }
}

/// By visit: the move into it, if there was one and a part was seen to play in it.
pub fn time(
    builder: &FrameBuilder,
    film: &Film,
    located: &Located,
    visits: &[Visit],
    progress: &Progress,
) -> Result<Vec<Option<Step>>> {
    let machine = &builder.machine;
    let mut view = located.view.clone();
    view.options.lit = false;
    let scale = machine.scale(&view.options);
    let mut movers: Vec<_> =
        machine.parts.par_iter().filter_map(|part| Mover::of(builder, part, scale)).collect();
    let placed = located.reference.placement.in_picture(film.size);
    let unread =
        film.greys(locate::cutout(placed, film.size, easel::COLUMNS), FINE_RATE)?.peekable();
    let mut reel = Reel { unread, frames: VecDeque::new() };
    let mut steps = Vec::new();
    progress.begin(visits.len() as u64);
    for (index, visit) in visits.iter().enumerate() {
        progress.advance(1);
        let Some(before) = visits[..index].last().filter(|_| visit.follows) else {
            steps.push(None);
            continue;
        };
        let first = (before.to - LEAD).max(before.from - LATE);
        let last = (visit.from + TAIL).min(visit.to - NEXT_LEAD).max(visit.from);
        let frames = reel.during(&(first..last), progress);
        ensure!(!progress.is_cancelled(), "cancelled");
        let starts = first..(visit.from + LATE).min(last);
        let screens = [before, visit].map(|visit| &machine.file.screens[visit.screen]);
        let expected = Expected::of(builder, &view, screens, visit.from)?;
        let mut step = expected.step(screens, &mut movers, &Footage { frames, starts });
        if let Some(step) = &mut step {
            steps.last_mut().into_iter().flatten().for_each(|last: &mut Step| last.leave_to(step));
            let code = |screen: usize| machine.file.screens[screen].code();
            let passed = visit.passed.map(|it| format!("it may have gone by way of {}", code(it)));
            let unlike = [before, visit].into_iter().find(|end| end.nearest() != end.screen);
            let unlike =
                unlike.filter(|_| step.parts.iter().any(Played::has_another_clip)).map(|end| {
                    format!("{} looks more like {} there", code(end.screen), code(end.nearest()))
                });
            let renamed = [before, visit].into_iter().find(|end| end.is_renamed && step.is_new);
            let renamed = renamed.map(|end| format!("{} may be another screen", code(end.screen)));
            step.doubt = passed.or(unlike).or(renamed);
        }
        steps.push(step);
    }
    Ok(steps)
}
