//! The vertices of a mesh whose weights look wrong. A click goes to the vertex and the moment.

use super::Env;
use crate::formats::asp::Mesh;
use crate::object::fitting;
use crate::project::{Scrub, Selection};
use crate::rig::weights::{self, Fault};
use crate::scene::PartKey;
use crate::sources::Loaded;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Columns, picked};
use egui::Ui;

const COLUMNS: Columns<2> = Columns([("Corner", Right(52.0)), ("What is wrong", Fill)]);

#[derive(Default)]
pub struct BadWeights {
    /// With the number of clips that were tried.
    found: Query<Loaded<Mesh>, (Vec<Fault>, usize)>,
}

fn go_to(env: &mut Env, part: &PartKey, fault: &Fault) {
    if let Some(stretch) = &fault.stretch {
        let clip = env.content.sources().address(stretch.file.id);
        let time = stretch.fraction.of(stretch.file.length);
        env.send(Command::SetPlaying(false));
        env.send(Command::Scrub(Some(Scrub { part: part.to_string(), clip }), Some(time)));
    }
    env.select(Selection {
        bones: vec![fault.bone.clone()],
        corner: Some(fault.corner),
        ..Selection::of_part(part)
    });
}

impl BadWeights {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env, part: &PartKey, mesh: &Loaded<Mesh>) {
        let (builder, checked) = (env.builder.clone(), mesh.clone());
        let found = self.found.exact(&env.query_context, mesh.clone(), move |progress| {
            let clips = fitting::own_clips(&builder.content, &checked, progress);
            (weights::faults(&checked, &clips), clips.len())
        });
        let Some(found) = found.or_say(ui, "Trying its clips") else { return };
        let (faults, clips) = &*found;
        widgets::hint(
            ui,
            &format!("{} vertices to look at, with {clips} clip(s) tried.", faults.len()),
        );
        if faults.is_empty() {
            return;
        }
        COLUMNS.header(ui);
        widgets::rows(ui, "weights", faults.len(), None, |ui, index| {
            let fault = &faults[index];
            let style = picked(env.state.focus.selection.corner == Some(fault.corner));
            if COLUMNS.row(ui, style, [&fault.corner.to_string(), &fault.sentence]).clicked() {
                go_to(env, part, fault);
            }
        });
    }
}
