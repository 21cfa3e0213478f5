//! The command palette: finds actions, screens, draws, objects, bones and files by name.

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

/// With one of these in front, what was found is in sight already.
const SHOW_A_PICK: [Pane; 5] = [Pane::Subsets, Pane::Bones, Pane::Draws, Pane::Curves, Pane::Atlas];

#[derive(Clone)]
enum Thing {
    Object(String),
    Bone(Selection),
    BoneOfObject(Selection),
    /// Whether it is one of the menu's.
    Draw(Selection, bool),
    File(FileId),
}

enum Found<'a> {
    Action(&'a Action<'a>),
    Thing(&'a Thing),
}

/// The mesh of the object that is shown.
type Body = (PartKey, Loaded<Mesh>);
/// Each with its label.
type Things = Vec<(String, Thing)>;

#[derive(Default)]
pub struct Palette {
    cursor: usize,
    /// Enter was pressed before all had been found.
    is_entered: bool,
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
        for subset in 0..mesh.subsets.len() {
            let label = format!("draw {} {}", part.draw(subset), mesh.authored_texture(subset));
            all.push((label, Thing::Draw(Selection::of(&part.draw(subset), None), false)));
        }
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
            let plate = part.spec.plates.get(&bone.name).map(|words| format!(" ({words})"));
            let label =
                format!("bone {} of {}{}", bone.name, part.spec.name, plate.unwrap_or_default());
            all.push((label, Thing::Bone(selection)));
        }
        for subset in part.mesh.iter().flat_map(|mesh| 0..mesh.subsets.len()) {
            let key = part.key().draw(subset);
            let label = format!("draw {}", builder.machine.title_of(&key));
            all.push((label, Thing::Draw(Selection::of(&key, None), true)));
        }
    }
    for id in sources.files() {
        let noun = AssetKind::of(sources.kind(id)).map_or("file", AssetKind::noun);
        all.push((format!("{noun} {}", file_name(sources.path(id))), Thing::File(id)));
    }
    let labels: Vec<_> = all.iter().map(|(label, _)| label.clone()).collect();
    let mut found = fuzzy(typed, &labels);
    found.sort_by_cached_key(|&index| !widgets::has_words(&labels[index], typed));
    found.into_iter().take(MOST_LISTED).map(|index| all[index].clone()).collect()
}

impl Thing {
    fn command(&self, state: &State) -> Command {
        let pick = |selection: &Selection, is_the_menus: bool, pane| {
            let back = (is_the_menus && !state.project.view.shown.is_menu())
                .then_some(Command::BackToMenu);
            let rest = [
                Command::Select(selection.clone()),
                WindowRequest::RevealUnless(pane, &SHOW_A_PICK).into(),
            ];
            Command::Many(back.into_iter().chain(rest).collect())
        };
        match self {
            Self::Object(name) => Command::Follow(name.clone()),
            Self::Bone(selection) => pick(selection, true, Pane::Bones),
            Self::BoneOfObject(selection) => pick(selection, false, Pane::Bones),
            Self::Draw(selection, is_the_menus) => pick(selection, *is_the_menus, Pane::Draws),
            Self::File(id) => Command::ShowFile(*id),
        }
    }
}

fn label_of(action: &Action) -> String {
    match action.group {
        Group::Panes => format!("Pane: {}", action.label),
        Group::Preset => format!("Layout: {}", action.label),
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
        (self.cursor, self.is_entered) = (0, false);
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
        let asked = state.builder().filter(|_| !typed.trim().is_empty()).map(ask);
        let is_searching = matches!(asked, Some(None));
        let things = asked.flatten().unwrap_or_default();
        let usable: Vec<_> = actions.iter().filter(|action| action.enabled).collect();
        let labels: Vec<_> = usable.iter().map(|action| label_of(action)).collect();
        let mut found = fuzzy(typed, &labels);
        found.sort_by_cached_key(|&index| !widgets::has_words(&labels[index], typed));
        found.truncate(MOST_LISTED - things.len().min(LEAST_THINGS));
        let of_action =
            |&index: &usize| (&labels[index], usable[index].keys, Found::Action(usable[index]));
        let of_things = things.iter().map(|(label, thing)| (label, None, Found::Thing(thing)));
        let mut rows: Vec<_> = found.iter().map(of_action).chain(of_things).collect();
        // What has the very words comes before what only has their letters.
        rows.sort_by_cached_key(|row| !widgets::has_words(row.0, typed));
        rows.truncate(MOST_LISTED);
        self.is_entered |= enter;
        let enter = !is_searching && std::mem::take(&mut self.is_entered);

        let moved = (self.cursor + usize::from(down)).saturating_sub(usize::from(up));
        self.cursor = moved.min(rows.len().saturating_sub(1));
        let mut picked = (enter && !rows.is_empty()).then_some(self.cursor);
        for (row, (label, keys, _)) in rows.iter().enumerate() {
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
        picked.map(|row| match rows[row].2 {
            Found::Action(action) => (action.command)(),
            Found::Thing(thing) => thing.command(state),
        })
    }
}
