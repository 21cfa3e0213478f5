//! A mesh's clips, by how far each moves one bone.

use crate::content::template::ChoreClip;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::object::fitting::Fitting;
use crate::project::FrameBuilder;
use crate::rig::movement::Movement;
use crate::sources::{FileId, Loaded};
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Columns, DIM, picked};
use egui::Ui;
use rayon::prelude::*;
use std::sync::Arc;

const COLUMNS: Columns<2> = Columns([("Click to play", Fill), ("How far", Right(74.0))]);
/// For ranking only: a unit of sliding counts as this many degrees.
const DEGREES_A_UNIT: f32 = 100.0;

struct Mover {
    file: FileId,
    /// With no bone, none.
    movement: Option<Movement>,
}

#[derive(Default)]
struct Ranked {
    bone: Option<String>,
    list: Vec<Mover>,
    /// The first, if it moves the bone at all.
    best: Option<Loaded<Clip>>,
}

/// The mesh, the bone, and the object's own clips.
type Asked = (Loaded<Mesh>, Option<usize>, Vec<String>);

#[derive(Default)]
pub struct Movers {
    query: Query<Asked, Ranked>,
    ranked: Option<Arc<Ranked>>,
    filter: String,
}

/// In the stance that the object is in, if that has it.
pub fn chore_of<'a>(env: &Env<'a>, clip: FileId) -> Option<&'a ChoreClip> {
    let name = env.content.sources().stem(clip);
    let playing = env.object().and_then(|object| object.chore.as_ref());
    playing
        .into_iter()
        .chain(&env.derived.timeline.chores)
        .find(|chore| chore.name.eq_ignore_ascii_case(name))
}

fn rank(builder: &FrameBuilder, (mesh, bone, own): &Asked, fittings: &[Fitting]) -> Ranked {
    let library = &builder.content.library;
    let measure = |fitting: &Fitting| {
        let movement = bone.and_then(|bone| {
            Some(Movement::of(mesh, &*library.peek::<Clip>(fitting.file).ok()?, bone))
        });
        Mover { file: fitting.file, movement }
    };
    let mut list: Vec<_> = fittings.par_iter().map(measure).collect();
    list.sort_by_cached_key(|Mover { file, movement }| {
        let is_own = own.iter().any(|name| name.eq_ignore_ascii_case(library.sources.stem(*file)));
        let movement = movement.clone().unwrap_or_default();
        let far =
            movement.turn.farthest.length() + DEGREES_A_UNIT * movement.slide.farthest.length();
        std::cmp::Reverse((
            movement.moves(),
            is_own,
            movement.carrier.is_some() || movement.moves(),
            (far * 10.0).round() as u32,
        ))
    });
    let moves_at_all = |mover: &&Mover| {
        mover
            .movement
            .as_ref()
            .is_some_and(|movement| movement.moves() || movement.carrier.is_some())
    };
    let best = list.iter().find(moves_at_all).and_then(|mover| library.load(mover.file).ok());
    Ranked { bone: bone.map(|bone| mesh.bones[bone].name.clone()), list, best }
}

impl Movers {
    /// Call every frame.
    pub fn best(
        &mut self,
        env: &mut Env,
        mesh: &Loaded<Mesh>,
        bone: Option<usize>,
    ) -> Option<Loaded<Clip>> {
        self.ranked = env.clips_for(mesh).ready().and_then(|fittings| {
            let own = env.derived.timeline.chores.iter().map(|chore| chore.name.clone()).collect();
            let (builder, asked) = (env.builder.clone(), (mesh.clone(), bone, own));
            self.query
                .exact(&env.query_context, asked.clone(), move |_| {
                    rank(&builder, &asked, &fittings)
                })
                .ready()
        });
        self.ranked.as_ref()?.best.clone()
    }

    /// Returns the one that was clicked.
    pub fn list_ui(&mut self, ui: &mut Ui, env: &Env, plotted: Option<FileId>) -> Option<FileId> {
        let Some(ranked) = &self.ranked else {
            ui.weak("Reading its clips…");
            return None;
        };
        let count = ranked
            .list
            .iter()
            .filter(|mover| mover.movement.as_ref().is_some_and(Movement::moves))
            .count();
        let heading = match &ranked.bone {
            Some(bone) => format!("{count} of {} clips move {bone}", ranked.list.len()),
            None => "The clips of this mesh".into(),
        };
        widgets::line(ui, ui.visuals().strong_text_color(), &heading);
        widgets::filter_field(ui, &mut self.filter, "Filter these clips");
        let label = |mover: &Mover| {
            let name = env.machine.short(env.content.sources().stem(mover.file));
            match chore_of(env, mover.file) {
                Some(chore) => format!("{}: {}", chore.entry.text, chore.words()),
                None if env.derived.timeline.chores.is_empty() => name.into(),
                None => format!("not its own: {name}"),
            }
        };
        let mut listed: Vec<_> = ranked.list.iter().collect();
        if !self.filter.is_empty() {
            listed.retain(|mover| {
                widgets::has_words(
                    &format!("{} {}", label(mover), env.content.sources().stem(mover.file)),
                    &self.filter,
                )
            });
        }
        let mut clicked = None;
        COLUMNS.header(ui);
        widgets::rows(ui, "clips that move it", listed.len(), None, |ui, index| {
            let Mover { file, movement } = listed[index];
            let is_idle = movement.as_ref().is_some_and(|movement| !movement.moves());
            let far = movement.as_ref().map(Movement::briefly).unwrap_or_default();
            let style = picked(plotted == Some(*file)).colour(is_idle.then_some(DIM));
            if COLUMNS.row(ui, style, [&label(listed[index]), &far]).clicked() {
                clicked = Some(*file);
            }
        });
        clicked
    }
}
