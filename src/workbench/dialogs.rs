//! The modal dialogs: asking for a path or a name, the command palette, and the list of keys.

use super::actions::Action;
use super::command::{Command, Dialog, FileAction, FileToRead, WindowRequest};
use super::edit_dialogs::{self, ClipDialog};
use super::jobs::Query;
use super::palette::{self, Palette};
use super::state::State;
use super::widgets::{self, WARN};
use crate::disk::{self, typed_path};
use crate::formats::texture::Texture;
use crate::modding::painting::{self, RawPlan};
use crate::project::Scope;
use crate::sources::{Loaded, installs};
use egui::{Key, TextEdit, Ui};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct Dialogs {
    /// What the system's dialogs start from. It knows the window that they belong to.
    pub system: rfd::FileDialog,
    was_open: bool,
    typed: String,
    palette: Palette,
    pack: super::pack_dialog::PackDialog,
    clip: Option<ClipDialog>,
    installs: Query<(), Vec<PathBuf>>,
    /// Counts the system dialogs asked for, and says whether this one picks a folder.
    browsing: Option<(u32, bool)>,
    browsed: Query<(u32, bool), Option<PathBuf>>,
    browses: u32,
}

/// What the system's dialog is asked for.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Anything,
    Folder,
    /// A file to write, of this one's kind.
    FileLike(&'static str),
}

impl Dialogs {
    /// True when Enter is pressed in it.
    fn field_ui(&mut self, ui: &mut Ui, name: &str, hint: &str) -> bool {
        let field = ui
            .add(TextEdit::singleline(&mut self.typed).hint_text(hint).desired_width(f32::INFINITY))
            .accessible_name(name);
        let entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if !self.was_open {
            field.request_focus();
            let mut memory = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            let ends = [0, self.typed.chars().count()].map(egui::text::CCursor::new);
            memory.cursor.set_char_range(Some(egui::text::CCursorRange::two(ends[0], ends[1])));
            memory.store(ui.ctx(), field.id);
        }
        entered && !self.typed.trim().is_empty()
    }

    fn name_ui(&mut self, ui: &mut Ui, name: &str, verb: &str) -> Option<String> {
        let entered = self.field_ui(ui, name, "A name");
        let clicked =
            ui.add_enabled(!self.typed.trim().is_empty(), egui::Button::new(verb)).clicked();
        (entered || clicked).then(|| self.typed.trim().into())
    }

    /// The system's dialog runs on a thread of its own, so that the window keeps painting.
    fn browse_ui(&mut self, ui: &mut Ui, state: &State, wanted: Wanted) -> Option<PathBuf> {
        for (label, folder) in [("Browse for a file…", false), ("Browse for a folder…", true)] {
            let is_offered = wanted == Wanted::Anything || folder == (wanted == Wanted::Folder);
            if is_offered && ui.button(label).clicked() {
                self.browses += 1;
                self.browsing = Some((self.browses, folder));
            }
        }
        let key = self.browsing?;
        let typed = typed_path(&self.typed);
        let dialog = self.system.clone();
        let extension = match wanted {
            Wanted::FileLike(name) => Path::new(name).extension(),
            Wanted::Anything | Wanted::Folder => None,
        };
        let ask = move |_: &_| match extension.and_then(|extension| extension.to_str()) {
            _ if key.1 => dialog.pick_folder(),
            None => dialog.pick_file(),
            Some(extension) => dialog
                .add_filter(extension.to_uppercase(), &[extension])
                .set_directory(disk::folder_of(&typed))
                .set_file_name(disk::file_name(&typed))
                .save_file(),
        };
        let picked = (*self.browsed.exact(&state.jobs.query_context(), key, ask).ready()?).clone();
        if picked.is_none() {
            // A missing dialog looks just like Cancel.
            ui.weak("No dialog? Type the path.");
        }
        picked
    }

    fn places_ui(&mut self, ui: &mut Ui, state: &State) -> Option<PathBuf> {
        let mut picked = None;
        let installs =
            self.installs.get(&state.jobs.query_context(), (), |_| installs::find()).ready();
        for (title, paths) in [
            ("Games found on this machine", installs.as_deref()),
            ("Recent", Some(&state.project.settings.recent)),
        ] {
            ui.add_space(4.0);
            ui.strong(title);
            for path in paths.into_iter().flatten() {
                if ui
                    .add(
                        egui::Button::new(widgets::legible(ui, &path.display().to_string()))
                            .frame(false)
                            .truncate(),
                    )
                    .clicked()
                {
                    picked = Some(path.clone());
                }
            }
            if paths.is_none_or(Vec::is_empty) {
                ui.weak(if paths.is_none() { "Looking…" } else { "None." });
            }
        }
        picked
    }

    fn path_ui(
        &mut self,
        ui: &mut Ui,
        state: &State,
        wanted: Wanted,
        must_exist: bool,
    ) -> Option<PathBuf> {
        let entered = self.field_ui(ui, "Path", "Type or paste a path");
        let path = typed_path(&self.typed);
        let is_blank = self.typed.trim().is_empty();
        let is_ready = !is_blank && (!must_exist || path.exists());
        let buttons = |ui: &mut Ui| {
            let verb = if must_exist { "Open it" } else { "Save" };
            let clicked = ui.add_enabled(is_ready, egui::Button::new(verb)).clicked();
            let browsed = self.browse_ui(ui, state, wanted);
            if !is_blank && !is_ready {
                widgets::coloured(ui, WARN, "There is nothing at that path.");
            }
            browsed.or((clicked || (entered && is_ready)).then_some(path))
        };
        ui.horizontal(buttons).inner
    }

    fn read_ui(&mut self, ui: &mut Ui, state: &State, what: FileToRead) -> Option<Command> {
        ui.heading(what.title());
        if !matches!(what, FileToRead::Anything | FileToRead::OtherVersion) {
            return Some(Command::Read(what, self.path_ui(ui, state, Wanted::Folder, true)?));
        }
        let things = "The game's folder, a mod's folder or tank, any single asset, a screenshot, a recording, a view or a machine file.";
        ui.label(match what {
            FileToRead::Anything => format!("{things}{}", super::desktop::or_drop()),
            _ => "It takes the place of the open install, or of the chosen mod. All else is the same on both sides.".into(),
        });
        let typed = self.path_ui(ui, state, Wanted::Anything, true);
        Some(Command::Read(what, self.places_ui(ui, state).or(typed)?))
    }

    fn write_ui(
        &mut self,
        ui: &mut Ui,
        state: &State,
        file_action: &FileAction,
    ) -> Option<Command> {
        let (title, usual) = file_action.words();
        ui.heading(title);
        let wanted =
            if file_action.wants_a_folder() { Wanted::Folder } else { Wanted::FileLike(usual) };
        Some(Command::Write(file_action.clone(), self.path_ui(ui, state, wanted, false)?))
    }

    fn palette_ui(&mut self, ui: &mut Ui, state: &State, actions: &[Action]) -> Option<Command> {
        let keys = palette::take_keys(ui);
        let before = self.typed.clone();
        self.field_ui(
            ui,
            "Command",
            "Type a command, a screen, a draw, a bone, an object or a file",
        );
        if before != self.typed || !self.was_open {
            self.palette.go_to_the_top();
        }
        self.palette.list_ui(ui, state, actions, &self.typed, keys)
    }

    pub fn show(
        &mut self,
        ctx: &egui::Context,
        state: &State,
        actions: &[Action],
        out: &mut Vec<Command>,
    ) {
        let Some(dialog) = &state.dialog else {
            self.was_open = false;
            return;
        };
        if !self.was_open {
            let suggestion = match dialog {
                Dialog::Path(FileAction::Machine) if state.loading.asked().machine.is_some() => {
                    state.loading.asked().machine.clone()
                }
                Dialog::Path(file_action) => Some(suggested_path(state, file_action)),
                _ => None,
            };
            self.typed = suggestion.unwrap_or_default().display().to_string();
            self.browsing = None;
            (self.pack, self.clip) = Default::default();
        }
        let modal = egui::Modal::new(egui::Id::unique("dialog")).show(ctx, |ui| {
            ui.set_width(if matches!(dialog, Dialog::Keys) { 840.0 } else { 520.0 });
            let command = match dialog {
                Dialog::Read(what) => self.read_ui(ui, state, *what),
                Dialog::Path(file_action) => self.write_ui(ui, state, file_action),
                Dialog::Replace(file_action, path) => replace_ui(ui, file_action, path),
                Dialog::WriteIntoMod(plan) => write_into_mod_ui(ui, plan),
                Dialog::OldPainting(texture, path) => old_painting_ui(ui, texture, path),
                Dialog::Mend(mending) => mend_ui(ui, mending),
                Dialog::Writing(writing) => edit_dialogs::writing_ui(ui, writing),
                Dialog::EditClip(clip) => {
                    let playhead = crate::units::Fraction::new(state.time().0 / clip.length.0.max(f32::EPSILON));
                    self.clip.get_or_insert_with(|| ClipDialog::of(clip)).show(ui, clip, playhead)
                }
                Dialog::VariantName(parent, equip) => {
                    ui.heading(widgets::legible(ui, &format!("Save a variant of {parent}")));
                    ui.label("It gets this outfit, and its own copy of a texture or mesh that you have changed.");
                    let name = self.name_ui(ui, "Template name", "Choose the mod…");
                    name.map(|name| Command::Ask(FileAction::Variant([name, parent.clone()], equip.clone())))
                }
                Dialog::Pack(folder) => self.pack.show(ui, state, folder),
                Dialog::Quit(costs) => quit_ui(ui, state, costs),
                Dialog::Palette => self.palette_ui(ui, state, actions),
                Dialog::Keys => {
                    super::keys_list::show(ui, actions);
                    None
                }
                Dialog::LayoutName => {
                    ui.heading("Save this layout");
                    self.name_ui(ui, "Layout name", "Save").map(|name| WindowRequest::SaveLayout(name).into())
                }
            };
            ui.separator();
            let leave = match dialog {
                Dialog::Quit(_) => "Keep working",
                Dialog::WriteIntoMod(_)
                | Dialog::OldPainting(..)
                | Dialog::Pack(_)
                | Dialog::Writing(_) | Dialog::EditClip(_) | Dialog::VariantName(..)
                | Dialog::Mend(_) => "Cancel",
                _ => "Close",
            };
            (command, ui.button(leave).clicked())
        });
        let closes = modal.should_close();
        let (command, closed) = modal.inner;
        self.was_open = !(closes || closed || command.is_some());
        if !self.was_open {
            out.extend([Command::Dialog(None)].into_iter().chain(command));
        }
    }
}

fn replace_ui(ui: &mut Ui, file_action: &FileAction, path: &Path) -> Option<Command> {
    ui.heading("Replace this file?");
    ui.label(widgets::legible(ui, &path.display().to_string()));
    ui.weak("A copy of it is kept beside it, with .bak added to its name.");
    ui.horizontal(|ui| {
        let replaces = ui
            .button("Replace it")
            .clicked()
            .then(|| Command::Replace(file_action.clone(), path.into()));
        replaces.or(ui
            .button("Choose another name")
            .clicked()
            .then(|| Command::Ask(file_action.clone())))
    })
    .inner
}

fn write_into_mod_ui(ui: &mut Ui, plan: &RawPlan) -> Option<Command> {
    ui.heading("Write into your mod?");
    ui.label(widgets::legible(ui, &plan.file.display().to_string()));
    let backups = painting::backups_folder();
    widgets::hint(
        ui,
        &format!(
            "A file that is replaced is first copied to {}. You are asked once for each mod, until you quit.",
            backups.display()
        ),
    );
    ui.button("Write it").clicked().then(|| Command::WriteIntoMod(plan.clone()))
}

fn old_painting_ui(ui: &mut Ui, texture: &Loaded<Texture>, path: &Path) -> Option<Command> {
    ui.heading("Another picture has this texture's name");
    ui.label(widgets::legible(ui, &path.display().to_string()));
    ui.weak("If you start afresh, a copy of it is kept, with .bak added to its name.");
    let choices = [("Go on painting on that one", None), ("Start afresh", Some(texture))];
    let clicked = ui.horizontal(|ui| choices.map(|(label, _)| ui.button(label).clicked())).inner;
    let (_, texture) = choices[clicked.iter().position(|&is_clicked| is_clicked)?];
    Some(Command::PaintOn(path.into(), texture.cloned()))
}

fn mend_ui(ui: &mut Ui, mending: &crate::modding::lint::Mending) -> Option<Command> {
    ui.heading(widgets::legible(
        ui,
        &format!("Mend line {} of {}?", mending.line, disk::file_name(&mending.path)),
    ));
    for (sign, line, colour) in
        [('-', &mending.before, widgets::BAD), ('+', &mending.after, widgets::GOOD)]
    {
        let text = egui::RichText::new(widgets::legible(ui, &format!("{sign} {line}")));
        ui.label(text.monospace().color(widgets::ink(ui, colour)));
    }
    ui.weak("Nothing else in the file changes, and a copy of it is kept.");
    ui.button("Mend it").clicked().then(|| Command::Mend(mending.clone()))
}

fn quit_ui(ui: &mut Ui, state: &State, costs: &[String]) -> Option<Command> {
    ui.heading("Quit now?");
    for cost in costs {
        ui.label(widgets::legible(ui, cost));
    }
    let buttons = |ui: &mut Ui| {
        let saves = state.has_unsaved_work() && ui.button("Save somewhere else…").clicked();
        let quits = ui.button("Quit anyway").clicked();
        if saves {
            Some(Command::Ask(FileAction::Machine))
        } else {
            quits.then_some(Command::QuitAnyway)
        }
    };
    ui.horizontal(buttons).inner
}

/// A picture or a model is named after what it shows, with a name that replaces nothing.
fn suggested_path(state: &State, file_action: &FileAction) -> PathBuf {
    match (file_action, state.loose_mod()) {
        (FileAction::Raw(_) | FileAction::Edits | FileAction::Variant(..), Some(folder)) => {
            return folder.into();
        }
        (FileAction::Pack(order), _) => {
            let name = format!("{}.dsres", crate::modding::name_of(&order.folder));
            return state
                .modding
                .last_tank(&order.folder)
                .unwrap_or(order.folder.with_file_name(name));
        }
        _ => {}
    }
    let usual = Path::new(file_action.words().1);
    let subject = match (file_action, &state.derived, state.builder()) {
        (FileAction::Picture | FileAction::Animation, Some(derived), _) => {
            Some(match &derived.scope {
                Scope::Row(id) => id.file_stem(),
                other => other.to_string(),
            })
        }
        (FileAction::UvLines(_, texture), ..) => Some(format!("{texture}-uv")),
        (FileAction::Gltf(view, _) | FileAction::Blender(view, _), _, Some(builder)) => {
            builder.plan(view).ok().and_then(|plan| Some(plan.object()?.name.clone()))
        }
        _ => None,
    };
    let stem = subject.unwrap_or_else(|| crate::sources::stem(file_action.words().1).into());
    let stem = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
    // Blender's file belongs with the mod that is being worked on, and outside what is packed.
    let beside = state.loose_mod().filter(|_| matches!(file_action, FileAction::Blender(..)));
    let named = |stem: &str| {
        let name = Path::new(stem).with_extension(usual.extension().unwrap_or_default());
        disk::absolute(&beside.map_or(name.clone(), |folder| folder.with_file_name(name)))
    };
    disk::unused_name(&named(&stem), |number| named(&format!("{stem}-{number}")))
}
