//! What the sources hold, to search and to open: templates as a list, or anything by its picture.

use super::Env;
use super::gallery::Gallery;
use crate::modding::definition::{self, Listing};
use crate::modding::other_version::OtherVersion;
use crate::project::Shown;
use crate::workbench::command::Command;
use crate::workbench::icons;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::Fill;
use crate::workbench::widgets::{self, Columns, DIM, picked};
use egui::Ui;

const COLUMNS: Columns<2> = Columns([("Template", Fill), ("Screen name", Fill)]);

#[derive(Default)]
pub struct ObjectsPane {
    filter: String,
    /// Until the user says, a mod is shown as pictures.
    shows_pictures: Option<bool>,
    gallery: Gallery,
    lists_meshless: bool,
    found: Query<(String, Option<Same<OtherVersion>>), Found>,
}

struct Found {
    /// Those that can be seen come first.
    templates: Vec<Listing>,
    with_mesh: usize,
}

impl ObjectsPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let shows_pictures =
            self.shows_pictures.unwrap_or(env.state.focus.browse_filter.root.is_some());
        ui.horizontal(|ui| {
            for (name, is_pictures) in [("List", false), ("Pictures", true)] {
                if ui.selectable_label(shows_pictures == is_pictures, name).clicked() {
                    self.shows_pictures = Some(is_pictures);
                }
            }
        });
        super::overlaying::filter_ui(ui, env);
        widgets::filter_field(ui, &mut self.filter, "Search by name or screen name");
        if shows_pictures {
            self.gallery.show(ui, env, &self.filter);
        } else {
            self.list_ui(ui, env);
        }
    }

    fn list_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        if !env.has_all_templates(ui) {
            return;
        }
        let builder = env.builder.clone();
        let words = self.filter.clone();
        let other = env.state.only_changes().cloned();
        let found = self.found.get(
            &env.query_context,
            (words.clone(), other.as_ref().map(Same::of)),
            move |_| {
                let mut templates = definition::list(&builder.content, &words);
                templates.retain(|it| {
                    other
                        .as_ref()
                        .is_none_or(|other| other.changes_template(&builder.content, &it.name))
                });
                templates.sort_by_key(|listed| !listed.has_mesh);
                Found { with_mesh: templates.partition_point(|listed| listed.has_mesh), templates }
            },
        );
        let Some(found) = found.or_say(ui, "Searching") else { return };
        let meshless = found.templates.len() - found.with_mesh;
        if meshless > 0 {
            ui.checkbox(&mut self.lists_meshless, format!("And {meshless} with no mesh here"))
                .on_hover_text("They name no mesh, or one that is in no open source");
        }
        let count = if self.lists_meshless { found.templates.len() } else { found.with_mesh };
        if count == 0 {
            return widgets::hint(
                ui,
                match (meshless, self.filter.trim()) {
                    (0, "") if env.state.only_changes().is_some() => "No template differs.",
                    (0, "") => "The sources hold no templates. The game's are in Logic.dsres.",
                    (0, _) => "No template matches.",
                    _ => {
                        "None of these has its mesh in the sources. The game's are in Objects.dsres."
                    }
                },
            );
        }
        COLUMNS.header(ui);
        widgets::rows(ui, "templates", count, None, |ui, index| {
            let listed = &found.templates[index];
            let is_shown = env.object().is_some_and(|object| object.name == listed.name);
            let style = picked(is_shown).colour((!listed.has_mesh).then_some(DIM));
            let differs =
                env.state.other().is_some_and(|it| it.changes_template(env.content, &listed.name));
            if COLUMNS
                .row(
                    ui,
                    style,
                    [
                        &icons::marked(&listed.name, differs),
                        listed.screen_name.as_deref().unwrap_or_default(),
                    ],
                )
                .clicked()
            {
                env.send(Command::Show(Shown::template(&listed.name)));
            }
        });
    }
}
