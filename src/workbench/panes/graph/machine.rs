//! The machine file: its variants and state names, the hero, and saving edits.

use crate::content::Content;
use crate::formats::Kind;
use crate::modding::definition;
use crate::project::Hero;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Columns, picked};
use egui::Ui;

#[derive(Default)]
pub struct MachineTab {
    /// The screen whose name is being typed, and the text so far.
    naming: Option<(String, String)>,
    hero: String,
    heroes: Query<String, Vec<Hero>>,
}

fn file_ui(ui: &mut Ui, env: &mut Env) {
    let name = env
        .state
        .loading
        .asked()
        .machine
        .as_deref()
        .map_or("The built-in machine file".into(), |path| {
            format!("{}, reloaded when it changes", crate::disk::file_name(path))
        });
    ui.strong(widgets::legible(ui, &name));
    ui.horizontal_wrapped(|ui| {
        let about =
            "Writes the edits of every screen and transition, and your sounds, names and variants.";
        if ui.button("Save edits").on_hover_text(about).clicked() {
            env.send(Command::Save);
        }
        if env.state.loading.asked().machine.is_some() && ui.button("Use the built-in").clicked() {
            env.send(Command::UseMachineFile(None));
        }
    });
    for row in env.machine.file.rows().filter(|row| env.is_on_row(row) && !row.note.is_empty()) {
        widgets::hint(ui, &row.note);
    }
}

fn variants_ui(ui: &mut Ui, env: &mut Env) {
    ui.strong("Variants");
    let choices = env.machine.file.choices(&env.state.project.view.overrides.variants);
    for variant in &env.machine.file.variants {
        ui.horizontal_wrapped(|ui| {
            ui.add_sized(
                [48.0, 16.0],
                egui::Label::new(&variant.name).truncate().show_tooltip_when_elided(false),
            )
            .on_hover_text(&variant.about);
            for choice in &variant.choices {
                if ui
                    .radio(choices.get(&variant.name) == Some(choice), choice)
                    .on_hover_text(&variant.about)
                    .clicked()
                {
                    env.edit(|o| _ = o.variants.insert(variant.name.clone(), choice.clone()));
                }
            }
        });
    }
    widgets::hint(ui, "Point at a variant to see which reading is a guess.");
}

/// A few of the templates, then of the meshes, that match what was typed.
fn heroes(content: &Content, typed: &str) -> Vec<Hero> {
    let templates = definition::list(content, typed).into_iter().filter(|listed| listed.has_mesh);
    let templates = templates.take(5).map(|listed| Hero::Template { template: listed.name });
    templates.chain(content.names_like(Kind::Mesh, typed, 5).into_iter().map(Hero::Mesh)).collect()
}

impl MachineTab {
    fn hero_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.strong("Hero window");
        ui.horizontal(|ui| {
            if env.state.project.view.overrides.hero.is_some() && ui.button("Empty it").clicked() {
                env.edit(|o| o.hero = None);
            }
            widgets::filter_field(ui, &mut self.hero, "Type a template or a mesh");
        });
        if self.hero.trim().is_empty() {
            return;
        }
        let builder = env.builder.clone();
        let typed = self.hero.clone();
        let found = self
            .heroes
            .get(&env.query_context, self.hero.clone(), move |_| heroes(&builder.content, &typed));
        for hero in found.or_say(ui, "Searching").iter().flat_map(|found| found.iter()) {
            let cells =
                [hero.name(), if matches!(hero, Hero::Mesh(_)) { "mesh" } else { "template" }];
            let style = picked(env.state.project.view.overrides.hero.as_ref() == Some(hero));
            if Columns([("", Fill), ("", Right(64.0))]).row(ui, style, cells).clicked() {
                env.show_as_hero(hero.clone());
            }
        }
    }

    fn names_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.strong("State names");
        for screen in &env.machine.file.screens {
            let code = screen.code();
            let current = env.name_of(screen);
            let mut text = self
                .naming
                .take_if(|(naming, _)| naming == code)
                .map_or_else(|| current.to_owned(), |(_, text)| text);
            ui.horizontal(|ui| {
                ui.add_sized([48.0, 16.0], egui::Label::new(code).truncate());
                let field = widgets::filter_field(ui, &mut text, &format!("Name of {code}"));
                if field.has_focus() {
                    self.naming = Some((code.into(), text));
                } else if text != current {
                    env.edit(|o| _ = o.names.insert(screen.id(), text));
                }
            });
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::scrolling(ui, |ui| {
            file_ui(ui, env);
            ui.separator();
            variants_ui(ui, env);
            ui.separator();
            self.hero_ui(ui, env);
            ui.separator();
            self.names_ui(ui, env);
        });
    }
}
