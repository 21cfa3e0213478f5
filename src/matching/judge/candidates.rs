//! The changes that are worth a look, given where an evaluation is wrong.

use super::change::Change;
use super::evaluation::{Evaluation, SearchContext};
use super::sprite::Tag;
use super::target::WRONG;
use crate::formats::Kind;
use crate::interface::Pages;
use crate::machine::config::Mouse;
use crate::machine::{Machine, Part};
use crate::project::{MouseState, View};
use crate::rig::Posed;
use crate::scene::notation::ClipAt;
use crate::scene::{Draw, DrawKey, Hidden, PartKey};
use crate::sources::Problems;
use crate::units::{Fraction, UiRect};
use glam::Vec3;
use std::collections::BTreeSet;

/// So many of the worst draws are tried with every texture of the machine.
pub const RETEXTURED: usize = 3;
/// A draw is among the worst only by what is wrong in it beyond so many times the picture's share of
/// wrong cells. A share above the second is faults, not noise.
const TIMES_USUAL: f32 = 2.0;
const MOST_USUAL: f32 = 0.04;
const MOST_TEXTURES: usize = 120;
/// Poses this near, in units, are one pose.
const SAME_POSE: f32 = 1e-3;

/// The poses that a part can rest in. Each lists the names that it goes by, likeliest first.
pub struct Poses<'a> {
    pub part: &'a Part,
    pub names: Vec<Vec<ClipAt>>,
}

impl<'a> Poses<'a> {
    /// The ends of its clips, and its bind pose.
    pub fn of(machine: &Machine, part: &'a Part) -> Option<Self> {
        let mesh = part.mesh.as_ref()?;
        let passes = machine.file.screens.iter().flat_map(|screen| screen.all_passes());
        let in_use = passes
            .filter(|pass| pass.part == part.spec.name)
            .filter_map(|pass| pass.hold.clone().or(pass.tail.clone()));
        let clips: Vec<_> = machine
            .clips(part)
            .iter()
            .filter_map(|clip| part.short_clip_name(&clip.name))
            .collect();
        let ends = |at| clips.iter().map(move |clip| ClipAt { clip: Some(clip.clone()), at });
        let bind = ClipAt { clip: None, at: Fraction::END };
        let mut poses: Vec<(Vec<Vec3>, Vec<ClipAt>)> = Vec::new();
        for name in in_use.chain(ends(Fraction::END)).chain([bind]).chain(ends(Fraction::START)) {
            let clip = name
                .clip
                .as_ref()
                .and_then(|clip| machine.clip(part, clip, &mut Problems::default()));
            let positions = Posed::new(mesh, clip, name.at).positions;
            match poses.iter_mut().find(|(known, _)| {
                known.iter().zip(&positions).all(|(a, b)| a.abs_diff_eq(*b, SAME_POSE))
            }) {
                Some((_, names)) if names.contains(&name) => {}
                Some((_, names)) => names.push(name),
                None => poses.push((positions, vec![name])),
            }
        }
        Some(Self { part, names: poses.into_iter().map(|(_, names)| names).collect() })
    }

    /// Each list of subsets that some screen draws it with, and all but its shadows.
    fn masks(&self, machine: &Machine) -> BTreeSet<Vec<usize>> {
        let spec = &self.part.spec;
        let count = self.part.mesh.as_ref().map_or(0, |mesh| mesh.subsets.len());
        let passes = machine
            .file
            .screens
            .iter()
            .flat_map(|screen| &screen.passes)
            .map(|pass| pass.get_ref());
        let listed = passes.filter(|pass| pass.part == spec.name).map(|pass| {
            pass.subsets.clone().map_or_else(|| (0..count).collect(), |subsets| subsets.0)
        });
        listed
            .chain([(0..count).filter(|subset| !spec.shadows.contains(subset)).collect()])
            .collect()
    }

    pub fn changes(&self, machine: &Machine, evaluation: &Evaluation) -> Vec<Change> {
        let part = self.part.key();
        let poses = self.names.iter().map(|names| names[0].clone());
        if evaluation.frame.posed(&part).is_none() {
            let masks = self.masks(machine);
            let added = |pose: ClipAt| {
                masks
                    .iter()
                    .map(|subsets| Change::Add {
                        part: part.clone(),
                        pose: pose.clone(),
                        subsets: subsets.clone(),
                    })
                    .collect::<Vec<_>>()
            };
            return poses.flat_map(added).collect();
        }
        let subsets = evaluation
            .frame
            .shown()
            .filter(|draw| draw.key.part == part)
            .map(|draw| draw.key.subset)
            .collect();
        let gone = Change::Mask { part: part.clone(), subsets, shows: false };
        poses.map(|pose| Change::Pose { part: part.clone(), pose }).chain([gone]).collect()
    }
}

/// Whether an edit of it could change the picture.
fn is_editable(draw: &Draw) -> bool {
    !draw.is_stand_in && !matches!(draw.hidden, Some(Hidden::NotSolo | Hidden::NotYetPainted))
}

/// The draws that reach enough wrong cells to matter.
pub fn suspects<'a>(context: &SearchContext, evaluation: &'a Evaluation) -> Vec<&'a Draw> {
    let is_near = |draw: &&Draw| {
        evaluation.wrong_cells(context.grid(), &context.sprites.reach_of(draw))
            >= context.grid().least()
    };
    evaluation.frame.draws.iter().filter(|draw| is_editable(draw)).filter(is_near).collect()
}

pub fn toggle(draw: &Draw) -> Change {
    Change::Mask {
        part: draw.key.part.clone(),
        subsets: vec![draw.key.subset],
        shows: !draw.shows(),
    }
}

/// For each part that is painted out of its mesh's order.
pub fn own_orders(evaluation: &Evaluation) -> Vec<Change> {
    let of_part = |(part, _): &(PartKey, _)| {
        let shown =
            evaluation.frame.shown().filter(|draw| draw.key.part == *part && !draw.is_shadow);
        let mut subsets: Vec<_> = shown.map(|draw| draw.key.subset).collect();
        if subsets.is_sorted() {
            return None;
        }
        subsets.sort_unstable();
        subsets.dedup();
        Some(Change::OwnOrder { part: part.clone(), subsets })
    };
    evaluation.frame.posed.iter().filter_map(of_part).collect()
}

/// Paints it last of all. If that mends nothing, no later place will.
pub fn lift(evaluation: &Evaluation, draw: &Draw) -> Option<Change> {
    let last = evaluation.frame.draws.last().filter(|last| last.key != draw.key)?;
    Some(Change::Move {
        key: draw.key.clone(),
        beside: last.key.clone(),
        is_later: true,
        unmasks: !draw.shows(),
    })
}

/// Moves it past each draw that it overlaps, the nearest first.
pub fn moves(
    context: &SearchContext,
    evaluation: &Evaluation,
    draw: &Draw,
    is_later: bool,
) -> Vec<Change> {
    let draws = &evaluation.frame.draws;
    let reach = context.sprites.reach_of(draw);
    let (earlier, later) =
        draws.split_at(draws.iter().position(|other| other.key == draw.key).unwrap_or(0));
    let others: Vec<_> =
        if is_later { later.iter().skip(1).collect() } else { earlier.iter().rev().collect() };
    let overlaps = |other: &&Draw| {
        other.shows()
            && other.key != draw.key
            && !context.sprites.reach_of(other).shared_with(&reach).is_empty()
    };
    let moved = |other: &Draw| Change::Move {
        key: draw.key.clone(),
        beside: other.key.clone(),
        is_later,
        unmasks: !draw.shows(),
    };
    others.into_iter().filter(overlaps).map(moved).collect()
}

/// The few draws that are seen in the most wrong cells, beyond what is usual in this picture.
pub fn worst_on_top(
    context: &SearchContext,
    evaluation: &Evaluation,
    suspects: &[&Draw],
) -> Vec<DrawKey> {
    let usual = usual_wrong_share(evaluation);
    let mut excesses = vec![0.0; usize::from(Tag::MAX) + 1];
    for (cell, &cost) in evaluation.cells.iter().zip(&evaluation.costs) {
        excesses[usize::from(cell.top)] += f32::from(cost > WRONG) - TIMES_USUAL * usual;
    }
    let tags = evaluation.layers.iter().map(|layer| layer.sprite.tag);
    let mut worst: Vec<_> = tags.map(|tag| (tag, excesses[usize::from(tag)])).collect();
    worst.retain(|(_, excess)| *excess >= context.grid().least());
    worst.sort_by(|a, b| b.1.total_cmp(&a.1));
    let is_a_suspect =
        |key: &DrawKey| !key.part.is_widget() && suspects.iter().any(|draw| draw.key == *key);
    let keys = worst.into_iter().filter_map(|(tag, _)| context.sprites.key(tag));
    keys.filter(is_a_suspect).take(RETEXTURED).collect()
}

fn usual_wrong_share(evaluation: &Evaluation) -> f32 {
    let wrong = evaluation.costs.iter().filter(|&&cost| cost > WRONG).count();
    (wrong as f32 / evaluation.costs.len() as f32).min(MOST_USUAL)
}

/// Every texture that the machine's meshes name, or that bears its prefix.
fn all_textures(machine: &Machine, evaluation: &Evaluation) -> BTreeSet<String> {
    let content = &machine.content;
    let prefix = &machine.file.prefixes.texture;
    let prefixed =
        if prefix.is_empty() { Vec::new() } else { content.named(Kind::Texture, prefix) };
    let worn = evaluation
        .frame
        .draws
        .iter()
        .filter(|draw| !draw.key.part.is_widget())
        .filter_map(|draw| Some(draw.binding.file.as_ref()?.id));
    worn.chain(prefixed)
        .take(MOST_TEXTURES + evaluation.frame.draws.len())
        .map(|id| content.sources().stem(id).to_ascii_lowercase())
        .collect()
}

/// What the swap table ever puts on the suspects, and any texture on those of them in `worst`.
pub fn textures(
    context: &SearchContext,
    evaluation: &Evaluation,
    suspects: &[&Draw],
    worst: &[DrawKey],
) -> Vec<Change> {
    let machine = &context.builder.machine;
    let mut changes = Vec::new();
    for draw in
        suspects.iter().filter(|draw| draw.shows() && !draw.is_shadow && !draw.key.part.is_widget())
    {
        let mut names = if worst.contains(&draw.key) {
            all_textures(machine, evaluation)
        } else {
            BTreeSet::new()
        };
        if let Some((part, posed)) = machine.part_of(&draw.key.part).zip(draw.posed()) {
            let widgets =
                machine.file.screens.iter().flat_map(|screen| machine.config.widgets(screen));
            let swaps = widgets
                .filter(|widget| widget.index.is_some() && widget.index == part.spec.widget_index)
                .filter_map(|widget| machine.config.swap(&widget.name));
            let slots = swaps.flat_map(|swap| Mouse::ALL.map(|mouse| swap.slots(mouse))).flatten();
            names.extend(
                slots
                    .filter(|(slot, _)| *slot == posed.mesh.subsets[draw.key.subset].slot)
                    .map(|(_, name)| name.to_ascii_lowercase()),
            );
        }
        names.retain(|name| {
            !name.eq_ignore_ascii_case(draw.binding.name())
                && machine.content.file(Kind::Texture, name).is_some()
        });
        changes
            .extend(names.into_iter().map(|name| Change::Texture { key: draw.key.clone(), name }));
    }
    changes
}

pub fn variants(machine: &Machine, evaluation: &Evaluation) -> Vec<Change> {
    let chosen = machine.file.choices(&evaluation.view.overrides.variants);
    let mut changes = Vec::new();
    for variant in &machine.file.variants {
        let others =
            variant.choices.iter().filter(|&choice| chosen.get(&variant.name) != Some(choice));
        changes.extend(
            others.map(|choice| Change::Variant {
                name: variant.name.clone(),
                choice: choice.clone(),
            }),
        );
    }
    changes
}

/// The 2D layer, the dialogs that this screen's widgets open, and the mouse on each widget.
pub fn circumstances(context: &SearchContext, evaluation: &Evaluation) -> Vec<Change> {
    let builder = context.builder;
    let view = &evaluation.view;
    let (Ok(plan), Some(menu_view)) = (builder.plan(view), view.menu_view()) else {
        return Vec::new();
    };
    let mut changes = vec![
        Change::Interface(!view.options.interface),
        Change::Mouse(MouseState::default()),
        Change::Dialog(Pages::default()),
    ];
    for widget in builder.widgets(&plan, view).into_iter().filter(|widget| widget.takes_the_mouse())
    {
        if let Some(link) = builder.ui_assets.settings.link(&widget.notifies) {
            changes.push(Change::Dialog(menu_view.ui_state.pages.after(link)));
        }
    }
    let grid = context.grid();
    let is_wrong = |rect| evaluation.wrong_cells(grid, &grid.area_of(rect)) >= grid.least();
    changes.extend(mice(context, view, is_wrong));
    changes
}

/// The mouse over each widget whose rect `is_wanted`, and holding it down.
pub fn mice(
    context: &SearchContext,
    view: &View,
    is_wanted: impl Fn(UiRect) -> bool,
) -> Vec<Change> {
    let Ok(plan) = context.builder.plan(view) else { return Vec::new() };
    let widgets = context.builder.widgets(&plan, view).into_iter();
    let wanted = widgets.filter(|widget| widget.takes_the_mouse() && is_wanted(widget.rect));
    let states = wanted.flat_map(|widget| {
        let hover = Some(widget.name);
        [None, hover.clone()].map(|press| MouseState { hover: hover.clone(), press })
    });
    states.map(Change::Mouse).collect()
}
