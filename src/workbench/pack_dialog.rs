//! Shows what would go into a mod's tank and what would not, and takes the choices for its release.

use super::command::{Command, FileAction};
use super::jobs::Query;
use super::state::State;
use super::widgets::Width::Fill;
use super::widgets::{self, BAD, Columns, WARN, picked};
use crate::disk;
use crate::modding::packing::{PackOrder, Plan};
use crate::modding::{Mod, Release, painting};
use crate::units::counted;
use egui::{TextEdit, Ui};
use std::path::{Path, PathBuf};

#[derive(Default)]
pub struct PackDialog {
    /// None until the mod's own have been read.
    release: Option<Release>,
    patterns: String,
    lists_left_out: bool,
    skips_paintings: bool,
    plan: Query<Option<Vec<String>>, Result<Plan, String>>,
    paintings: Query<(), Vec<PathBuf>>,
}

impl PackDialog {
    fn choices_ui(&mut self, ui: &mut Ui, name: &str) {
        let Some(release) = &mut self.release else { return };
        egui::Grid::new("release").num_columns(2).show(ui, |ui| {
            for (label, text, hint) in [
                ("Title", &mut release.title, name),
                ("Author", &mut release.author, ""),
                ("Copyright", &mut release.copyright, ""),
                ("Leave out", &mut self.patterns, "Names or paths, such as: drafts, *_old.gas"),
            ] {
                ui.label(label);
                let field = TextEdit::singleline(text).hint_text(hint);
                ui.add(field.desired_width(f32::INFINITY))
                    .accessible_name(format!("{label} field"));
                ui.end_row();
            }
        });
        let patterns = self.patterns.split(',').map(str::trim).filter(|text| !text.is_empty());
        release.exclude = patterns.map(Into::into).collect();
        ui.checkbox(&mut release.split, "Put its maps into a .dsmap of their own");
        widgets::hint(ui, "These choices are kept in the mod's siegescope-pack.toml.");
    }

    fn files_ui(&mut self, ui: &mut Ui, plan: &Plan) {
        let sources = plan.the_mod.sources();
        ui.horizontal(|ui| {
            let going_in = format!("Packed: {}", counted(plan.files.len(), "file"));
            ui.selectable_value(&mut self.lists_left_out, false, going_in);
            ui.selectable_value(
                &mut self.lists_left_out,
                true,
                format!("Left out: {}", plan.left_out.len()),
            );
        });
        let count = if self.lists_left_out { plan.left_out.len() } else { plan.files.len() };
        ui.allocate_ui(egui::vec2(ui.available_width(), 150.0), |ui| {
            widgets::rows(ui, "files to pack", count, None, |ui, index| {
                if self.lists_left_out {
                    let file = &plan.left_out[index];
                    let name = disk::file_name(Path::new(&file.path));
                    let style = picked(false).colour(file.is_a_surprise.then_some(WARN));
                    Columns([("", Fill); 2]).row(ui, style, [&name, &file.cause]);
                } else {
                    Columns([("", Fill)]).row(ui, picked(false), [sources.path(plan.files[index])]);
                }
            });
        });
    }

    pub fn show(&mut self, ui: &mut Ui, state: &State, folder: &Path) -> Option<Command> {
        ui.heading(widgets::legible(ui, &format!("Pack {}", crate::modding::name_of(folder))));
        self.choices_ui(ui, &crate::modding::name_of(folder));
        let context = state.jobs.query_context();
        let (root, exclude) = (folder.to_owned(), self.release.as_ref().map(|r| r.exclude.clone()));
        let plan = self.plan.get(&context, exclude.clone(), move |progress| {
            let choose =
                |release: &mut Release| exclude.into_iter().for_each(|new| release.exclude = new);
            let plan =
                Mod::alone(&root, choose, progress).and_then(|found| Plan::new(found, false));
            plan.map_err(|error| format!("{error:#}"))
        });
        let (root, content) = (folder.to_owned(), state.builder()?.content.clone());
        let paintings = self.paintings.exact(&context, (), move |_| {
            let edits = crate::importing::edits(&content)
                .into_iter()
                .map(|id| content.sources().source(id).path.clone());
            Mod::at(&content, &root).iter().flat_map(painting::unwritten).chain(edits).collect()
        });
        let (plan, paintings) = (plan.or_say(ui, "Listing its files")?, paintings.ready()?);
        let plan =
            plan.as_ref().as_ref().map_err(|error| widgets::coloured(ui, BAD, error)).ok()?;
        if self.release.is_none() {
            self.patterns = plan.the_mod.release.exclude.join(", ");
        }
        let release = self.release.get_or_insert_with(|| plan.the_mod.release.clone()).clone();
        self.files_ui(ui, plan);
        if !paintings.is_empty() {
            let names = Vec::from_iter(paintings.iter().map(|path| disk::file_name(path)));
            let mut writes = !self.skips_paintings;
            let words = format!(
                "First write what you painted or edited into the mod: {}",
                names.join(", ")
            );
            ui.checkbox(&mut writes, widgets::legible(ui, &words));
            self.skips_paintings = !writes;
        }
        let paintings = if self.skips_paintings { Vec::new() } else { paintings.to_vec() };
        let order = PackOrder { folder: folder.into(), release, paintings };
        ui.button("Choose the tank…")
            .clicked()
            .then(|| Command::Ask(FileAction::Pack(order.into())))
    }
}
