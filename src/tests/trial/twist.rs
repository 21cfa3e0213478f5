//! What makes a case harder than a few plain edits.

use crate::formats::texture::{Level, Texture};
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::scene::notation::ClipAt;
use crate::scene::{DrawKey, Frame, PartKey};
use crate::tests::Dice;
use crate::units::{Fraction, Secs};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Twist {
    #[default]
    None,
    /// A part stands elsewhere.
    Place,
    /// A part is caught in the middle of its clip, which is no fault.
    Motion,
    /// One draw has its texture turned about, which no edit can say.
    Inexpressible,
    FiveChanges,
    /// The menu is between two screens, which is no fault.
    Transition,
    /// A door is open, or else the depth test is on, which looks the same.
    Door,
}

impl Twist {
    pub fn of_seed(seed: u64) -> Self {
        let harder =
            [Self::Place, Self::Motion, Self::Inexpressible, Self::FiveChanges, Self::Transition];
        harder.get(seed as usize % 8).copied().unwrap_or(Self::None)
    }
}

/// A transition, and a time at which its panels move. None if the machine has no transitions.
pub fn moment_of_a_move<'a>(
    builder: &'a FrameBuilder,
    dice: &mut Dice,
) -> Option<(&'a Row, Option<Secs>)> {
    let transitions = &builder.machine.file.transitions;
    let row = transitions.get(dice.below(transitions.len().max(1)))?;
    let schedule =
        builder.machine.schedule(&Route::of_row(row), &View::default().overrides.picks()).unwrap();
    let leg = schedule.legs.last()?;
    Some((row, Some(Secs(leg.start.0 + dice.between(0.1, 0.9) * (leg.unlock - leg.start).0))))
}

/// One part that is no panel, somewhere in the clip that it rests in.
pub fn in_motion(
    builder: &FrameBuilder,
    view: &View,
    dice: &mut Dice,
) -> Option<(PartKey, ClipAt)> {
    let frame = builder.frame(view).unwrap();
    let clip_of = |part: &crate::machine::Part| {
        Some((part.key(), part.short_clip_name(&frame.posed(&part.key())?.clip.as_ref()?.name)?))
    };
    let parts: Vec<_> =
        builder.machine.parts.iter().filter(|part| !part.spec.panel).filter_map(clip_of).collect();
    let (part, clip) = (!parts.is_empty()).then(|| dice.pick(&parts).clone())?;
    Some((part, ClipAt { clip: Some(clip), at: Fraction::new(dice.between(0.1, 0.9)) }))
}

pub fn turn_texture(frame: &mut Frame, key: &DrawKey) {
    for draw in frame.draws.iter_mut().filter(|draw| draw.key == *key) {
        let turned = |level: &Level| Level {
            texels: level.texels.iter().rev().copied().collect(),
            ..*level
        };
        draw.material.texture =
            Texture::new("RAW", draw.material.texture.levels.iter().map(turned).collect()).into();
    }
}
