//! One case: a random screen, secret edits, other lights and random spoilers.

use glam::{Vec2, vec2};

use super::foreign;
use super::secrets::{self, Secret};
use super::spoil::{self, Spoilt};
use super::twist::{self, Twist};
use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::scene::DrawKey;
use crate::tests::{Dice, differing, paint};

/// An edit is visible if it changes so many pixels of the unspoilt picture by so many levels.
pub const VISIBLE_PIXELS: usize = 200;
pub const VISIBLE_LEVELS: u8 = 24;
/// Most random edits change nothing, so each is rolled up to so many times, until one shows.
const ROLLS: usize = 25;

/// What the seed does not leave to the dice.
#[derive(Clone, Copy, Debug)]
pub struct Recipe {
    pub twist: Twist,
    /// The example engine draws it, and not our own painter.
    pub is_foreign: bool,
    pub is_dark: bool,
    pub is_screen_named: bool,
}

pub struct Case {
    pub recipe: Recipe,
    /// What the machine file has, and the same in the game's circumstances.
    pub asked: View,
    pub running: View,
    pub secrets: Vec<Secret>,
    /// The draw whose texture is turned about.
    pub turned: Option<DrawKey>,
    pub is_lit: bool,
    pub shot: Spoilt,
}

impl Recipe {
    /// Up to two edits on a named screen, drawn by ourselves.
    pub fn plain(_seed: u64) -> Self {
        Self { twist: Twist::None, is_foreign: false, is_dark: false, is_screen_named: true }
    }

    /// The periods share no factor, so every twist meets dark art and an unnamed screen.
    pub fn foreign(seed: u64) -> Self {
        let twist = Twist::of_seed(seed);
        let is_screen_named = twist != Twist::Transition && !seed.is_multiple_of(3);
        Self { twist, is_foreign: true, is_dark: seed.is_multiple_of(5), is_screen_named }
    }
}

/// Unlit and unspoilt.
pub fn picture(builder: &FrameBuilder, view: &View, turned: Option<&DrawKey>) -> Picture {
    let mut frame = builder.frame(view).unwrap();
    if let Some(key) = turned {
        twist::turn_texture(&mut frame, key);
    }
    paint(&frame)
}

pub fn with<'a>(view: &View, secrets: impl IntoIterator<Item = &'a Secret>) -> View {
    secrets.into_iter().fold(view.clone(), |view, secret| secret.applied_to(&view))
}

fn is_visible(before: &Picture, after: &Picture) -> bool {
    differing(before, after, VISIBLE_LEVELS).len() >= VISIBLE_PIXELS
}

fn roll_secrets(builder: &FrameBuilder, view: &View, twist: Twist, dice: &mut Dice) -> Vec<Secret> {
    let count = match twist {
        Twist::None | Twist::Motion | Twist::Inexpressible => dice.below(3),
        Twist::Place => 1 + dice.below(2),
        Twist::FiveChanges => 5 + dice.below(2),
        Twist::Transition => 0,
    };
    let mut secrets = Vec::new();
    for index in 0..count {
        let kind =
            if twist == Twist::Place && index == 0 { secrets::PLACE } else { dice.below(11) / 2 };
        let view = with(view, &secrets);
        let before = picture(builder, &view, None);
        let shows = |secret: &Secret| {
            is_visible(&before, &picture(builder, &secret.applied_to(&view), None))
        };
        secrets.extend(
            (0..ROLLS).filter_map(|_| Secret::roll(builder, &view, kind, dice)).find(shows),
        );
    }
    secrets
}

fn roll_turned(builder: &FrameBuilder, view: &View, dice: &mut Dice) -> Option<DrawKey> {
    let plain = builder.frame(view).unwrap();
    let solid = plain.shown().filter(|draw| draw.posed().is_some() && !draw.is_shadow);
    let keys: Vec<_> = solid.map(|draw| draw.key.clone()).collect();
    let before = paint(&plain);
    let shows = |key: &&DrawKey| is_visible(&before, &picture(builder, view, Some(key)));
    (0..ROLLS).map(|_| dice.pick(&keys)).find(shows).cloned()
}

impl Case {
    pub fn roll(builder: &FrameBuilder, seed: u64, recipe: Recipe) -> Self {
        let dice = &mut Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let twist = recipe.twist;
        let screen = (dice.pick(&builder.machine.file.screens), None);
        let moment = (twist == Twist::Transition).then(|| twist::moment_of_a_move(builder, dice));
        let (row, time) = moment.flatten().unwrap_or(screen);
        let asked = View::default().elsewhere(Route::of_row(row), time);
        let mut running = asked.clone();
        let scales = [1.0, 1.0199, dice.between(0.975, 1.035)];
        running.options.scale = Some(builder.machine.file.projection.scale * dice.pick(&scales));
        running.options.depth = dice.chance(35);
        running.options.interface = dice.chance(60);
        let plan = builder.plan(&running).unwrap();
        let widgets = builder.widgets(&plan, &running);
        let mut tip = vec2(dice.between(20.0, 760.0), dice.between(20.0, 560.0));
        if !widgets.is_empty() && dice.chance(30) {
            let widget = dice.pick(&widgets);
            tip = widget.rect.centre().0;
            running.ui_state_mut().unwrap().mouse.hover = Some(widget.name.clone());
        }
        if twist == Twist::Motion {
            twist::catch_in_motion(builder, &mut running, dice);
        }
        let secrets = roll_secrets(builder, &running, twist, dice);
        let mut truth = with(&running, &secrets);
        let turned = (twist == Twist::Inexpressible).then(|| roll_turned(builder, &truth, dice));
        let turned = turned.flatten();
        truth.options.size =
            *dice.pick(&[[800, 600], [800, 600], [800, 600], [1024, 768], [640, 480]]);
        let is_lit = dice.chance(85);
        let mut drawn = if recipe.is_foreign {
            foreign::draw(builder, &truth, &row.id().to_string(), turned.as_ref(), is_lit, dice)
        } else {
            let mut frame = builder.frame(&truth).unwrap();
            if is_lit {
                spoil::relight(&mut frame, dice);
            }
            foreign::Drawn { picture: paint(&frame), shift: Vec2::ZERO, story: "ours".into() }
        };
        for widget in
            widgets.iter().filter(|widget| widget.is_a(&["listbox", "text_box", "edit_box"]))
        {
            spoil::scribble(&mut drawn.picture, widget.rect);
        }
        if dice.chance(70) {
            spoil::cursor(&mut drawn.picture, tip, dice);
        }
        let mut shot = Spoilt::of(drawn.picture, dice);
        shot.corner += drawn.shift * shot.span / glam::UVec2::from(truth.options.size).as_vec2();
        shot.story.insert(0, drawn.story);
        Self { recipe, asked, running, secrets, turned, is_lit, shot }
    }

    pub fn story(&self) -> String {
        let options = &self.running.options;
        let secrets: Vec<_> = self.secrets.iter().map(Secret::words).collect();
        let poses = self.running.overrides.edits.poses.iter();
        let moving: Vec<_> = poses.map(|(part, pose)| format!("{part}={pose}")).collect();
        format!(
            "{} {} t={:?} {secrets:?} turned={:?} moving={moving:?} {:?} scale={:?} lit={} depth={} 2D={} {:?} {:?}",
            self.asked.route().start,
            self.asked.route().end(),
            self.asked.time,
            self.turned.as_ref().map(ToString::to_string),
            self.recipe,
            options.scale,
            self.is_lit,
            options.depth,
            options.interface,
            self.running.ui_state().unwrap().mouse.hover,
            self.shot.story
        )
    }
}
