//! The sources, and every file in them.

use super::Env;
use crate::formats::Kind;
use crate::modding::gallery::BrowseFilter;
use crate::sources::tree::{Row, Tree};
use crate::sources::{FileId, Tier, file_name, folder_of};
use crate::workbench::command::{Against, Command, FileAction, FileToRead};
use crate::workbench::icons;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::stepping::Stepping;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Columns, DIM, WARN, picked};
use egui::{Sense, Ui};
use std::collections::HashSet;
use std::sync::Arc;

const COLUMNS: Columns<2> = Columns([("File", Fill), ("Size", Right(58.0))]);

const FOUND: Columns<2> = Columns([("File", Fill), ("Folder", Fill)]);

#[derive(Default)]
pub struct ArchivesPane {
    filter: String,
    kind: Option<Kind>,
    open: HashSet<String>,
    tree: Query<(), Tree>,
    /// For this tree and filter; dropped when the kind changes, or a folder opens or closes.
    rows: Option<(Same<Tree>, String, Arc<Vec<Row>>)>,
}

fn size_text(bytes: u64) -> String {
    match bytes {
        ..1000 => format!("{bytes} B"),
        1000..1_000_000 => format!("{:.0} kB", bytes as f64 / 1e3),
        _ => format!("{:.1} MB", bytes as f64 / 1e6),
    }
}

fn sources_ui(ui: &mut Ui, env: &mut Env) {
    let sources = env.content.sources();
    let mut opening = env.state.loading.asked().opening.clone();
    ui.weak("Strongest first. Untick one to leave it out.");
    let on = sources.list.iter().filter(|source| source.tier != Tier::Demo).map(|source| {
        let priority = source
            .tank()
            .map_or("loose".into(), |tank| format!("priority {:#06x}", tank.header.priority));
        (&source.name, true, format!("{priority}, {}", crate::units::counted(source.len(), "file")))
    });
    for (name, mut ticked, about) in
        on.chain(sources.left_out.iter().map(|name| (name, false, "left out".into())))
    {
        if ui.checkbox(&mut ticked, widgets::legible(ui, &format!("{name}: {about}"))).changed() {
            opening.without.retain(|other| !other.eq_ignore_ascii_case(name));
            opening.without.extend((!ticked).then(|| name.clone()));
        }
    }
    ui.checkbox(&mut opening.demo, "The demo machine, beneath the rest");
    opening.paths.retain(|path| {
        let name = widgets::legible(ui, &crate::disk::file_name(path));
        let row = |ui: &mut Ui| {
            let is_closed = ui.button(format!("Close {name}")).clicked();
            if ui
                .button("Compare without it")
                .accessible_name(format!("Compare without {name}"))
                .clicked()
            {
                env.send(Command::CompareAgainst(Some(Against::Without(path.clone()))));
            }
            !is_closed
        };
        ui.horizontal(row).inner
    });
    if ui.button("Compare with…").clicked() {
        env.send(Command::AskToRead(FileToRead::OtherVersion));
    }
    if opening != env.state.loading.asked().opening {
        env.send(Command::SetSources(opening));
    }
}

/// Where the chosen file comes from, and which files it covers or is covered by.
fn details_ui(ui: &mut Ui, env: &mut Env, id: FileId) {
    let sources = env.content.sources();
    ui.add(egui::Label::new(widgets::legible(ui, file_name(sources.path(id)))).truncate())
        .on_hover_text(widgets::legible(ui, sources.path(id)));
    let stored = sources.entry(id).map_or(String::new(), |entry| {
        format!(", stored in {}", size_text(entry.stored_size.into()))
    });
    ui.horizontal_wrapped(|ui| {
        ui.weak(format!("{} bytes, {}{stored}", sources.size(id), sources.storage(id)));
        if ui.small_button("Extract…").clicked() {
            env.send(Command::Ask(FileAction::Extract(env.files(vec![id]))));
        }
    });
    let columns = Columns([("", Left(58.0)), ("", Fill)]);
    for (rank, namesake) in env.content.same_name_files(id).into_iter().enumerate().take(6) {
        let cells = [if rank == 0 { "Wins:" } else { "Covers:" }, &sources.source(namesake).name];
        if columns.row(ui, picked(false).colour((namesake != id).then_some(DIM)), cells).clicked() {
            env.send(Command::ShowFile(namesake));
        }
    }
}

impl ArchivesPane {
    fn is_searching(&self) -> bool {
        self.kind.is_some() || !self.filter.trim().is_empty()
    }

    fn found(&self, env: &Env, tree: &Tree) -> Vec<FileId> {
        let fits =
            |id: &FileId| self.kind.is_none_or(|kind| env.content.sources().kind(*id) == kind);
        tree.search(&self.filter).into_iter().filter(fits).collect()
    }

    /// The gallery follows a folder that opens, and goes back up when it closes.
    fn browsed_after_a_click_on(&self, folder: &str) -> String {
        if self.open.contains(folder) { folder_of(folder) } else { folder }.into()
    }

    fn filter_ui(&mut self, ui: &mut Ui) {
        let name = |kind: Option<Kind>| kind.map_or("any kind", Kind::noun);
        widgets::choice(ui, "Kind of file", 88.0, name(self.kind), |ui| {
            for kind in
                [None].into_iter().chain(Kind::all().filter(|kind| kind.is_content()).map(Some))
            {
                if ui.selectable_value(&mut self.kind, kind, name(kind)).changed() {
                    self.rows = None;
                }
            }
        });
        widgets::filter_field(ui, &mut self.filter, "Filter files");
    }

    /// True if it was clicked.
    fn row_ui(&mut self, ui: &mut Ui, env: &mut Env, tree: &Tree, row: &Row) -> bool {
        let sources = env.content.sources();
        let (response, files) = match row {
            Row::Folder { depth, path, skip, files } => {
                let name = format!("{} {}", icons::fold(self.open.contains(path)), &path[*skip..]);
                let response = COLUMNS.row(
                    ui,
                    picked(false).indent(*depth).colour(egui::Color32::WHITE),
                    [&name, &files.len().to_string()],
                );
                if response.clicked() {
                    self.rows = None;
                    env.send(Command::Browse(BrowseFilter {
                        folder: self.browsed_after_a_click_on(path),
                        ..env.state.focus.browse_filter.clone()
                    }));
                    if !self.open.remove(path) {
                        self.open.insert(path.clone());
                    }
                }
                (response, &tree.files[files.clone()])
            }
            Row::File { depth, id } => {
                let covers = env.content.same_name_files(*id).len() > 1;
                let style = picked(env.preview.last_file == Some(*id)).indent(*depth).colour(
                    sources.is_invalid(*id).then_some(WARN).or(covers.then_some(widgets::ACCENT)),
                );
                // The menu's long prefix would leave no room for the part that differs.
                let name = file_name(sources.path(*id));
                let short = env.machine.short(file_name(sources.path(*id)));
                let name = if short.len() < name.len() && ui.available_width() < 400.0 {
                    format!("…{short}")
                } else {
                    name.into()
                };
                let name = match covers {
                    _ if sources.is_invalid(*id) => format!("{} {name}", icons::WARNING),
                    true => format!("{} {name}", icons::COVERS),
                    false => name,
                };
                let name = icons::marked(
                    &name,
                    env.state.other().is_some_and(|it| it.change_of(*id).is_some()),
                );
                let response = if self.is_searching() {
                    let folder = folder_of(sources.path(*id));
                    // Where there is little room, the last step tells most.
                    let short = format!("…/{}", file_name(folder));
                    let shown = if ui.available_width() < 500.0 { &short } else { folder };
                    FOUND
                        .row(ui, style, [&name, shown])
                        .on_hover_text(widgets::legible(ui, sources.path(*id)))
                } else {
                    COLUMNS.row(ui, style, [&name, &size_text(sources.size(*id))])
                };
                if response.clicked() {
                    env.send(Command::ShowFile(*id));
                }
                if sources.kind(*id) == Kind::Sound {
                    response.interact(Sense::DRAG).dnd_set_drag_payload(
                        super::timeline::DraggedSound(sources.stem(*id).into()),
                    );
                }
                (response, std::slice::from_ref(id))
            }
        };
        response.context_menu(|ui| {
            if ui.button(format!("Extract {} file(s)…", files.len())).clicked() {
                env.send(Command::Ask(FileAction::Extract(env.files(files.to_vec()))));
            }
        });
        response.clicked()
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let library = env.content.library.clone();
        // The demo's tanks share one tick.
        let list = &library.sources.list;
        let others = list.iter().filter(|source| source.tier != Tier::Demo).count();
        let count = others + usize::from(others < list.len());
        let tree = self.tree.get(&env.query_context, (), move |_| Tree::new(&library.sources));
        let listed = tree.clone().ready();
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open…").clicked() {
                env.send(Command::AskToRead(FileToRead::Anything));
            }
            ui.menu_button(format!("Sources: {count}"), |ui| sources_ui(ui, env));
            if let Some(tree) = listed.filter(|_| {
                ui.button("Extract all…")
                    .on_hover_text("Everything that the filter lets through")
                    .clicked()
            }) {
                env.send(Command::Ask(FileAction::Extract(env.files(self.found(env, &tree)))));
            }
        });
        ui.horizontal(|ui| self.filter_ui(ui));
        super::overlaying::filter_ui(ui, env);
        if let Some(other) = env.state.only_changes() {
            return super::differences::show(ui, env, other, |path| {
                self.kind.is_none_or(|kind| Kind::of(path) == kind)
                    && widgets::has_words(path, &self.filter)
            });
        }
        let Some(tree) = tree.or_say(ui, "Listing") else { return };
        if let Some(id) = env.preview.last_file {
            egui::Panel::bottom("file")
                .frame(egui::Frame::new())
                .resizable(false)
                .show(ui, |ui| details_ui(ui, env, id));
        }
        self.rows.take_if(|(of, filter, _)| *of != Same::of(&tree) || *filter != self.filter);
        let rows = match &self.rows {
            Some((.., rows)) => rows.clone(),
            None if self.is_searching() => Arc::new(
                self.found(env, &tree).into_iter().map(|id| Row::File { depth: 0, id }).collect(),
            ),
            None => Arc::new(tree.rows(&self.open)),
        };
        self.rows.get_or_insert_with(|| (Same::of(&tree), self.filter.clone(), rows.clone()));
        if rows.is_empty() {
            widgets::hint(
                ui,
                if tree.files.is_empty() {
                    "No files. Press Ctrl+O to open a tank or a folder."
                } else {
                    "No file matches."
                },
            );
        }
        let keys = Stepping::begin(ui, "Files");
        let files: Vec<_> =
            rows.iter().enumerate().filter_map(|(index, row)| Some((index, row.file()?))).collect();
        let chosen = files.iter().position(|(_, id)| Some(*id) == env.preview.last_file);
        let moved = keys.moved(chosen, 1, files.len()).map(|place| files[place]);
        if let Some((_, id)) = moved {
            env.send(Command::ShowFile(id));
        }
        widgets::rows_without_keys(
            ui,
            "files",
            rows.len(),
            moved.map(|(index, _)| index),
            |ui, index| {
                if self.row_ui(ui, env, &tree, &rows[index]) {
                    keys.take_the_keys(ui);
                }
            },
        );
    }
}
