//! All that is true of one case, before it is drawn. It is rolled from a seed, or written out.

use std::collections::BTreeMap;

use glam::{Vec2, vec2};
use serde::{Deserialize, Serialize};

use super::clutter::{Clutter, Kind};
use super::secrets::{self, Secret};
use super::subject::{Art, Subject};
use super::twist::{self, Twist};
use crate::disk::is_default;
use crate::formats::picture::Picture;
use crate::machine::route::Route;
use crate::project::{FrameBuilder, View};
use crate::scene::notation::ClipAt;
use crate::scene::{DrawKey, PartKey};
use crate::tests::{Dice, differing, paint};
use crate::units::Secs;

/// An edit is visible if it changes so many pixels of the unspoilt picture by so many levels.
pub const VISIBLE_PIXELS: usize = 200;
pub const VISIBLE_LEVELS: u8 = 24;
/// Most random edits change nothing, so each is rolled up to so many times, until one shows.
const ROLLS: usize = 25;

/// What the seed does not leave to the dice.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    twist: Twist,
    pub is_foreign: bool,
    art: Art,
    is_unnamed: bool,
    is_cluttered: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    #[serde(skip_serializing_if = "is_default")]
    pub art: Art,
    /// The screen or transition, and the time in a transition.
    pub row: String,
    pub time: Option<Secs>,
    /// Match is not told the screen.
    #[serde(skip_serializing_if = "is_default")]
    pub is_unnamed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub secrets: Vec<Secret>,
    /// The draw whose texture is turned about.
    pub turned: Option<DrawKey>,
    /// Parts that are caught in the middle of a clip.
    #[serde(skip_serializing_if = "is_default")]
    pub moving: BTreeMap<PartKey, ClipAt>,
    pub hover: Option<String>,
    /// The cursor's, if one is drawn.
    pub tip: Vec2,
    pub scale: f32,
    pub size: [u32; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub depth: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub interface: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_lit: bool,
    /// Our own painter draws it, and not the example engine.
    #[serde(skip_serializing_if = "is_default")]
    pub is_ours: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub clutter: Vec<Clutter>,
    /// The dice for its lights, its graphics card, its cursor and how it is spoilt.
    pub luck: i64,
}

impl Recipe {
    /// Up to two edits on a named screen, drawn by ourselves.
    pub fn plain(_seed: u64) -> Self {
        Self::default()
    }

    /// The periods share no factor, so every twist meets dark art and an unnamed screen.
    pub fn foreign(seed: u64) -> Self {
        let twist = Twist::of_seed(seed);
        Self {
            twist,
            is_foreign: true,
            art: if seed.is_multiple_of(5) { Art::Dark } else { Art::Bright },
            is_unnamed: twist == Twist::Transition || seed.is_multiple_of(3),
            is_cluttered: false,
        }
    }

    /// As [`Self::foreign`], and three in seven have something over the menu.
    pub fn cluttered(seed: u64) -> Self {
        Self { is_cluttered: seed % 7 < 3, ..Self::foreign(seed) }
    }

    /// As [`Self::cluttered`], and one in eleven has the demo's door, which the depth test hides too.
    pub fn of_the_demo(seed: u64) -> Self {
        let recipe = Self::cluttered(seed);
        if seed.is_multiple_of(11) {
            Self { twist: Twist::Door, art: Art::NearShadow, ..recipe }
        } else {
            recipe
        }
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
        Twist::Door => return Vec::from_iter((!view.options.depth).then(Secret::open_door)),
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

impl Scene {
    pub fn roll(subject: &Subject, seed: u64, recipe: Recipe) -> Self {
        let Recipe { twist, is_foreign, art, is_unnamed, is_cluttered } = recipe;
        let builder = subject.art(art);
        let dice = &mut Dice(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let screen = (dice.pick(&builder.machine.file.screens), None);
        let moment = (twist == Twist::Transition).then(|| twist::moment_of_a_move(builder, dice));
        let (row, time) = moment.flatten().unwrap_or(screen);
        let scales = [1.0, 1.0199, dice.between(0.975, 1.035)];
        let mut scene = Self {
            art,
            row: row.id().to_string(),
            time,
            is_unnamed,
            is_ours: !is_foreign,
            scale: builder.machine.file.projection.scale * dice.pick(&scales),
            depth: dice.chance(35),
            interface: dice.chance(60),
            tip: vec2(dice.between(20.0, 760.0), dice.between(20.0, 560.0)),
            ..Self::default()
        };
        let running = scene.running(builder);
        let widgets = builder.widgets(&builder.plan(&running).unwrap(), &running);
        if !widgets.is_empty() && dice.chance(30) {
            let widget = dice.pick(&widgets);
            (scene.tip, scene.hover) = (widget.rect.centre().0, Some(widget.name.clone()));
        }
        if twist == Twist::Motion {
            scene.moving.extend(twist::in_motion(builder, &running, dice));
        }
        scene.secrets = roll_secrets(builder, &scene.running(builder), twist, dice);
        if twist == Twist::Inexpressible {
            scene.turned = roll_turned(builder, &scene.truth(builder), dice);
        }
        scene.size = *dice.pick(&[[800, 600], [800, 600], [800, 600], [1024, 768], [640, 480]]);
        scene.is_lit = dice.chance(85);
        scene.luck = dice.0.cast_signed();
        let dice = &mut Dice(!dice.0);
        for _ in 0..usize::from(is_cluttered) * (1 + dice.below(2)) {
            scene.clutter.push(Clutter::roll(*dice.pick(&Kind::ALL), [0.0, 1.0], dice));
        }
        scene
    }

    /// What the machine file has.
    pub fn asked(&self, builder: &FrameBuilder) -> View {
        let row = builder.machine.file.row(&self.row.as_str().into()).unwrap();
        View::default().elsewhere(Route::of_row(row), self.time)
    }

    /// The same, in the game's circumstances.
    pub fn running(&self, builder: &FrameBuilder) -> View {
        let mut view = self.asked(builder);
        view.options.scale = Some(self.scale);
        view.options.depth = self.depth;
        view.options.interface = self.interface;
        view.ui_state_mut().unwrap().mouse.hover.clone_from(&self.hover);
        view.overrides.edits.poses.clone_from(&self.moving);
        view
    }

    /// And with the secrets.
    pub fn truth(&self, builder: &FrameBuilder) -> View {
        with(&self.running(builder), &self.secrets)
    }

    pub fn story(&self) -> String {
        let Self { art, row, time, is_unnamed, moving, hover, is_lit, depth, interface, .. } = self;
        let secrets = Vec::from_iter(self.secrets.iter().map(Secret::words));
        let moving = Vec::from_iter(moving.iter().map(|(part, pose)| format!("{part}={pose}")));
        let turned = self.turned.as_ref().map(ToString::to_string);
        format!(
            "{row} t={time:?} {secrets:?} turned={turned:?} moving={moving:?} {art:?} unnamed={is_unnamed} lit={is_lit} depth={depth} 2D={interface} {hover:?} {:?}",
            self.clutter
        )
    }
}
