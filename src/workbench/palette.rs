//! The command palette: finds actions, screens, objects, bones and files by name.

use super::command::{Command, WindowRequest};
use egui::{Key, Modifiers, Ui};

use super::actions::{Action, Group};
use super::jobs::Query;
use super::pane::Pane;
use super::state::State;
use super::widgets;
use crate::content::references::AssetKind;
use crate::formats::asp::Mesh;
use crate::project::{FrameBuilder, Selection};
use crate::scene::PartKey;
use crate::sources::tree::fuzzy;
use crate::sources::{FileId, Loaded, file_name};

const MOST_LISTED: usize = 14;
/// Things in the sources follow the actions, and always get this many rows.
const LEAST_THINGS: usize = 7;

#[derive(Clone)]
enum Thing {
    Object(String),
    Bone(Selection),
    BoneOfObject(Selection),
    File(FileId),
}

/// The mesh of the object that is shown.
type Body = (PartKey, Loaded<Mesh>);
/// Each with its label.
type Things = Vec<(String, Thing)>;

#[derive(Default)]
pub struct Palette {
    cursor: usize,
    things: Query<(String, Vec<Body>), Things>,
}

/// Each is labelled with its kind, so that "texture" finds the textures.
fn things(builder: &FrameBuilder, object: &[Body], typed: &str) -> Things {
    let sources = builder.content.sources();
    let mut all = Vec::new();
    for listed in builder.content.templates.list() {
        all.push((format!("object {}", listed.name), Thing::Object(listed.name.clone())));
    }
    for (part, mesh) in object {
        for bone in &mesh.bones {
            let selection =
                Selection { bones: vec![bone.name.clone()], ..Selection::of_part(part) };
            all.push((format!("bone {} of {part}", bone.name), Thing::BoneOfObject(selection)));
        }
    }
    for part in &builder.machine.parts {
        for bone in part.mesh.iter().flat_map(|mesh| &mesh.bones) {
            let selection =
                Selection { bones: vec![bone.name.clone()], ..Selection::of_part(&part.key()) };
            all.push((format!("bone {} of {}", bone.name, part.spec.name), Thing::Bone(selection)));
        }
    }
    for id in sources.files() {
        let noun = AssetKind::of(sources.kind(id)).map_or("file", AssetKind::noun);
        all.push((format!("{noun} {}", file_name(sources.path(id))), Thing::File(id)));
    }
    let labels: Vec<_> = all.iter().map(|(label, _)| label.clone()).collect();
    fuzzy(typed, &labels).into_iter().take(MOST_LISTED).map(|index| all[index].clone()).collect()
}

impl Thing {
    fn command(&self) -> Command {
        match self {
            Self::Object(name) => Command::Follow(name.clone()),
            Self::Bone(selection) => Command::Many(vec![
                Command::BackToMenu,
                Command::Select(selection.clone()),
                WindowRequest::Reveal(Pane::Bones).into(),
            ]),
            Self::BoneOfObject(selection) => Command::Many(vec![
                Command::Select(selection.clone()),
                WindowRequest::Reveal(Pane::Bones).into(),
            ]),
            Self::File(id) => Command::ShowFile(*id),
        }
    }
}

fn label_of(action: &Action) -> String {
    match action.group {
        Group::Panes => format!("Pane: {}", action.label),
        Group::Layout if action.keys.is_some() => format!("Layout: {}", action.label),
        _ => action.label.clone(),
    }
}

/// Up, Down and Enter, taken before the text field sees them.
pub fn take_keys(ui: &Ui) -> [bool; 3] {
    [Key::ArrowUp, Key::ArrowDown, Key::Enter]
        .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)))
}

impl Palette {
    pub fn go_to_the_top(&mut self) {
        self.cursor = 0;
    }

    pub fn list_ui(
        &mut self,
        ui: &mut Ui,
        state: &State,
        actions: &[Action],
        typed: &str,
        [up, down, enter]: [bool; 3],
    ) -> Option<Command> {
        let ask = |builder: &std::sync::Arc<FrameBuilder>| {
            let builder = builder.clone();
            let words = typed.to_owned();
            let body = state.object().and_then(|object| object.body());
            let body = Vec::from_iter(body.map(|body| (body.key.clone(), body.mesh.clone())));
            self.things
                .exact(&state.query_context(), (words.clone(), body.clone()), move |_| {
                    things(&builder, &body, &words)
                })
                .ready()
        };
        let things =
            state.builder().filter(|_| !typed.trim().is_empty()).and_then(ask).unwrap_or_default();
        let usable: Vec<_> = actions.iter().filter(|action| action.enabled).collect();
        let labels: Vec<_> = usable.iter().map(|action| label_of(action)).collect();
        let mut found = fuzzy(typed, &labels);
        found.truncate(MOST_LISTED - things.len().min(LEAST_THINGS));
        let of_action = |&index: &usize| (&labels[index], usable[index].keys);
        let rows = found.iter().map(of_action).chain(things.iter().map(|(label, _)| (label, None)));
        let rows: Vec<_> = rows.take(MOST_LISTED).collect();

        let moved = (self.cursor + usize::from(down)).saturating_sub(usize::from(up));
        self.cursor = moved.min(rows.len().saturating_sub(1));
        let mut picked = (enter && !rows.is_empty()).then_some(self.cursor);
        for (row, (label, keys)) in rows.iter().enumerate() {
            let keys = keys.map(|keys| widgets::keys_text(ui.ctx(), keys)).unwrap_or_default();
            let button = egui::Button::selectable(row == self.cursor, widgets::legible(ui, label))
                .shortcut_text(keys);
            if ui.add(button.truncate().min_size(egui::vec2(ui.available_width(), 0.0))).clicked() {
                picked = Some(row);
            }
        }
        if rows.is_empty() {
            ui.weak("Nothing matches.");
        }
        picked.map(|row| match found.get(row) {
            Some(&index) => (usable[index].command)(),
            None => things[row - found.len()].1.command(),
        })
    }
}
