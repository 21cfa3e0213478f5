//! One thing that may be different in the screenshot, and how it is said.

use crate::scene::place::PartPlace;
use std::collections::BTreeSet;

use serde::Serialize;

use crate::interface::Pages;
use crate::machine::Machine;
use crate::project::{MouseState, Overrides, Scope, View};
use crate::scene::edits::{Edits, Witness};
use crate::scene::key::Subsets;
use crate::scene::notation::{ClipAt, Reorder};
use crate::scene::{DrawKey, PartKey};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// How the game was running: no fault of the machine file's.
    Circumstance,
    Variant,
    Mask,
    Pose,
    Order,
    Texture,
    Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Depth(bool),
    Interface(bool),
    Dialog(Pages),
    Mouse(MouseState),
    /// The part is caught in the middle of a clip.
    Motion {
        part: PartKey,
        pose: ClipAt,
    },
    Variant {
        name: String,
        choice: String,
    },
    Mask {
        part: PartKey,
        subsets: Vec<usize>,
        shows: bool,
    },
    /// `unmasks` if the draw is hidden as things are.
    Move {
        key: DrawKey,
        beside: DrawKey,
        is_later: bool,
        unmasks: bool,
    },
    Pose {
        part: PartKey,
        pose: ClipAt,
    },
    /// Draws a part that the row leaves out, with its subsets in this order.
    Add {
        part: PartKey,
        pose: ClipAt,
        subsets: Vec<usize>,
    },
    Texture {
        key: DrawKey,
        name: String,
    },
    /// Paints these subsets in the order of their mesh.
    OwnOrder {
        part: PartKey,
        subsets: Vec<usize>,
    },
    Place {
        part: PartKey,
        place: PartPlace,
    },
}

fn pose_words(pose: &ClipAt) -> String {
    match (&pose.clip, pose.at.get()) {
        (None, _) => "in its bind pose".into(),
        (Some(clip), 0.0) => format!("at the start of {clip}"),
        (Some(clip), 1.0) => format!("at the end of {clip}"),
        (Some(_), _) => format!("at {pose}"),
    }
}

impl Change {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Depth(_)
            | Self::Interface(_)
            | Self::Dialog(_)
            | Self::Mouse(_)
            | Self::Motion { .. } => Kind::Circumstance,
            Self::Variant { .. } => Kind::Variant,
            Self::Mask { .. } => Kind::Mask,
            Self::Pose { .. } | Self::Add { .. } => Kind::Pose,
            Self::Move { .. } | Self::OwnOrder { .. } => Kind::Order,
            Self::Place { .. } => Kind::Place,
            Self::Texture { .. } => Kind::Texture,
        }
    }

    /// Of changes that the screenshot cannot tell apart, the lowest is taken: what an author would
    /// have done. Masking data that is right is the classic mistake with this menu.
    pub fn rank_among_ties(&self) -> u8 {
        match self {
            Self::Depth(_)
            | Self::Interface(_)
            | Self::Dialog(_)
            | Self::Mouse(_)
            | Self::Motion { .. } => 0,
            Self::Variant { .. } => 1,
            Self::OwnOrder { .. } => 2,
            Self::Mask { shows: true, .. } => 3,
            Self::Move { key, beside, .. } if key.part == beside.part => 4,
            Self::Pose { .. } | Self::Add { .. } => 5,
            Self::Place { .. } => 6,
            Self::Mask { shows: false, .. } => 7,
            // Where these tie with a mask, they are one in disguise.
            Self::Move { .. } | Self::Texture { .. } => 8,
        }
    }

    /// None if it is about the whole menu.
    pub fn part(&self) -> Option<&PartKey> {
        match self {
            Self::Depth(_)
            | Self::Interface(_)
            | Self::Dialog(_)
            | Self::Mouse(_)
            | Self::Variant { .. } => None,
            Self::Move { key, .. } | Self::Texture { key, .. } => Some(&key.part),
            Self::Motion { part, .. }
            | Self::Mask { part, .. }
            | Self::Pose { part, .. }
            | Self::Add { part, .. }
            | Self::OwnOrder { part, .. }
            | Self::Place { part, .. } => Some(part),
        }
    }

    /// Those that it is about: a move has two.
    pub fn parts(&self) -> Vec<PartKey> {
        let passed = if let Self::Move { beside, .. } = self { Some(&beside.part) } else { None };
        self.part().into_iter().chain(passed).cloned().collect()
    }

    /// Whether it is the same answer, a little farther or nearer.
    pub fn is_only_a_degree_from(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Move { key, .. }, Self::Move { key: other, .. }) => key == other,
            (Self::Place { part, .. }, Self::Place { part: other, .. })
            | (Self::Motion { part, .. }, Self::Motion { part: other, .. }) => part == other,
            _ => self == other,
        }
    }

    /// Whether two changes choose for the same thing, as two textures for one draw do.
    pub fn is_akin_to(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Move { key, .. }, Self::Move { key: other, .. })
            | (Self::Texture { key, .. }, Self::Texture { key: other, .. }) => key == other,
            (Self::Pose { part, .. }, Self::Pose { part: other, .. })
            | (Self::Add { part, .. }, Self::Add { part: other, .. }) => part == other,
            _ => self == other,
        }
    }

    /// The subsets that it lists, where it may list several.
    pub fn subsets_mut(&mut self) -> Option<&mut Vec<usize>> {
        if let Self::Mask { subsets, .. } | Self::Add { subsets, .. } = self {
            Some(subsets)
        } else {
            None
        }
    }

    fn edits(&self) -> Edits {
        let keys = |part: &PartKey, subsets: &[usize]| {
            subsets.iter().map(|&subset| part.draw(subset)).collect::<BTreeSet<_>>()
        };
        let mut edits = Edits::default();
        match self.clone() {
            Self::Mask { part, subsets, shows: true } => edits.show = keys(&part, &subsets),
            Self::Mask { part, subsets, shows: false } => edits.hide = keys(&part, &subsets),
            Self::Move { key, beside, is_later, unmasks } => {
                edits.show.extend(unmasks.then(|| key.clone()));
                edits.order.push(if is_later {
                    Reorder::After(key, beside)
                } else {
                    Reorder::Before(key, beside)
                });
            }
            Self::Pose { part, pose } | Self::Motion { part, pose } => {
                edits.poses = [(part, pose)].into()
            }
            Self::OwnOrder { part, subsets } => {
                edits.order.push(Reorder::Within(part, Subsets(subsets)))
            }
            Self::Place { part, place } => edits.places = [(part, place)].into(),
            Self::Add { part, pose, subsets } => {
                edits.show = keys(&part, &subsets);
                if !subsets.is_sorted() {
                    edits.order.push(Reorder::Within(part.clone(), Subsets(subsets)));
                }
                edits.poses = [(part, pose)].into();
            }
            Self::Texture { key, name } => edits.textures = [(key, name)].into(),
            Self::Depth(_)
            | Self::Interface(_)
            | Self::Dialog(_)
            | Self::Mouse(_)
            | Self::Variant { .. } => {}
        }
        edits
    }

    fn witnessed(&self, witness: Option<Witness>) -> Edits {
        witness.map_or_else(|| self.edits(), |witness| self.edits().seen_in(witness))
    }

    /// Makes it the user's, with what showed it, if anything did. A circumstance is not an edit.
    pub fn accept(&self, scope: &Scope, witness: Option<Witness>, overrides: &mut Overrides) {
        match self {
            Self::Variant { name, choice } => {
                _ = overrides.variants.insert(name.clone(), choice.clone())
            }
            _ => overrides.edit(scope, |edits| edits.merge(&self.witnessed(witness))),
        }
    }

    /// Whether these overrides hold it.
    pub fn is_in(&self, scope: &Scope, witness: Option<Witness>, overrides: &Overrides) -> bool {
        let made = overrides.edits_of(scope).map(Edits::singly).unwrap_or_default();
        match self {
            Self::Variant { name, choice } => overrides.variants.get(name) == Some(choice),
            _ => self.witnessed(witness).singly().iter().all(|one| made.contains(one)),
        }
    }

    pub fn applied_to(&self, view: &View, scope: &Scope) -> View {
        let mut view = view.clone();
        match (self, view.ui_state_mut()) {
            (Self::Dialog(pages), Some(ui_state)) => ui_state.pages = pages.clone(),
            (Self::Mouse(mouse), Some(ui_state)) => ui_state.mouse = mouse.clone(),
            (Self::Depth(on), _) => view.options.depth = *on,
            (Self::Interface(on), _) => view.options.interface = *on,
            _ => self.accept(scope, Some(Witness::Screenshot), &mut view.overrides),
        }
        view
    }

    pub fn sentence(&self, machine: &Machine) -> String {
        let switch = |on: &bool| if *on { "on" } else { "off" };
        let listed = |part: &PartKey, subsets: &[usize]| match subsets {
            [only] => machine.title_of(&part.draw(*only)),
            _ => format!("{part}:{}", Subsets(subsets.into())),
        };
        match self {
            Self::Depth(on) => format!("The depth test is {}", switch(on)),
            Self::Interface(on) => format!("The 2D layer is {}", switch(on)),
            Self::Dialog(Pages { open, .. }) if open.is_empty() => "No dialog is open".into(),
            Self::Dialog(pages) => format!("{} is open", pages.open.join(" under ")),
            Self::Mouse(MouseState { press: Some(widget), .. }) => {
                format!("The mouse holds {widget} down")
            }
            Self::Mouse(MouseState { hover: Some(widget), .. }) => {
                format!("The mouse is over {widget}")
            }
            Self::Mouse(_) => "The mouse is over no widget".into(),
            Self::Variant { name, choice } => format!("Take the variant {name}={choice}"),
            Self::Mask { part, subsets, shows } => {
                format!("{} {}", if *shows { "Show" } else { "Hide" }, listed(part, subsets))
            }
            Self::Move { key, beside, is_later, unmasks } => {
                let verb = if *unmasks { "Show" } else { "Paint" };
                let way = if *is_later { "after" } else { "before" };
                format!("{verb} {} {way} {}", machine.title_of(key), machine.title_of(beside))
            }
            Self::Motion { part, pose } => {
                let clip = pose.clip.as_deref().unwrap_or_default();
                match (pose.at.get() * 100.0).round() {
                    49.0..=51.0 => format!("{part} is half way through {clip}"),
                    percent => format!("{part} is {percent}% of the way through {clip}"),
                }
            }
            Self::OwnOrder { part, .. } => format!("Paint {part} in its mesh's own order"),
            Self::Place { part, place } if *place == PartPlace::default() => {
                format!("{part} is in its own place, which undoes the edit that moved it")
            }
            Self::Place { part, place } => format!("{part} is {place}"),
            Self::Pose { part, pose } => format!("Hold {part} {}", pose_words(pose)),
            Self::Add { part, pose, subsets } => {
                format!("Draw {} too, {}", listed(part, subsets), pose_words(pose))
            }
            Self::Texture { key, name } => {
                format!("Texture {} with {}", machine.title_of(key), machine.short(name))
            }
        }
    }
}
