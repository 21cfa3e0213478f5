//! The machine file: its variants and state names, the hero, and saving edits.

use super::Env;
use crate::formats::Kind;
use crate::sources::tree::fuzzy;
use crate::workbench::command::{Command, Purpose};
use crate::workbench::widgets::{self, Columns, picked};
use egui::Ui;

#[derive(Default)]
pub struct Machine {
    /// The screen whose name is being typed, and the text so far.
    naming: Option<(String, String)>,
    hero: String,
}

fn file_ui(ui: &mut Ui, env: &mut Env) {
    let name =
        env.state.machine_path.as_deref().map_or("The built-in machine file".into(), |path| {
            format!("{}, reloaded when it changes", crate::disk::file_name(path))
        });
    ui.strong(widgets::legible(ui, &name));
    ui.horizontal_wrapped(|ui| {
        let about = format!(
            "Masks and order are saved for {}; sounds, names and variants for the whole machine.",
            env.frame.row
        );
        if ui.button("Save edits…").on_hover_text(about).clicked() {
            env.send(Command::Ask(Purpose::Machine));
        }
        if env.state.machine_path.is_some() && ui.button("Use the built-in").clicked() {
            env.send(Command::UseMachineFile(None));
        }
        for (label, skip_intro) in [("Boot", false), ("Boot, no intro", true)] {
            if ui.button(label).clicked() {
                env.send(Command::Boot { skip_intro });
            }
        }
        let mut music = env.state.settings.music;
        if ui
            .checkbox(&mut music, "Music")
            .on_hover_text("Plays while the Play tool is on")
            .changed()
        {
            env.send(Command::SetMusic(music));
        }
    });
    env.machine
        .file
        .rows()
        .filter(|row| row.id() == env.frame.row && !row.note.is_empty())
        .for_each(|row| widgets::hint(ui, &widgets::legible(ui, &row.note)));
}

fn variants_ui(ui: &mut Ui, env: &mut Env) {
    ui.strong("Variants");
    for variant in &env.machine.file.variants {
        ui.horizontal_wrapped(|ui| {
            ui.add_sized([48.0, 16.0], egui::Label::new(&variant.name).truncate())
                .on_hover_text(&variant.about);
            for choice in &variant.choices {
                if ui
                    .radio(env.scene.schedule.choices.get(&variant.name) == Some(choice), choice)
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

impl Machine {
    fn hero_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.strong("Hero window");
        ui.horizontal(|ui| {
            if env.state.view.overrides.hero.is_some() && ui.button("Empty it").clicked() {
                env.edit(|o| o.hero = None);
            }
            widgets::filter_field(ui, &mut self.hero, "Show a mesh: type its name");
        });
        if self.hero.trim().is_empty() {
            return;
        }
        let (machine, sources) = (env.machine, env.machine.content.sources());
        let names: Vec<_> = machine
            .content
            .named(Kind::Mesh, "")
            .into_iter()
            .map(|id| sources.stem(id).to_owned())
            .collect();
        for name in fuzzy(&self.hero, &names).into_iter().take(6).map(|index| &names[index]) {
            if Columns([("", 0.0)])
                .row(ui, picked(env.state.view.overrides.hero.as_ref() == Some(name)), [name])
                .clicked()
            {
                env.edit(|o| o.hero = Some(name.clone()));
                let window =
                    machine.file.screens.iter().find(|screen| {
                        screen.preview.is_some() && screen.code() != env.frame.screen
                    });
                window.into_iter().for_each(|screen| {
                    env.send(Command::Go(crate::machine::view::Route::of_row(screen), None))
                });
            }
        }
    }

    fn names_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.strong("State names");
        for screen in &env.machine.file.screens {
            let (code, current) = (
                screen.code(),
                env.state.view.overrides.names.get(screen.code()).unwrap_or(&screen.name),
            );
            let mut text = self
                .naming
                .take_if(|(naming, _)| naming == code)
                .map_or_else(|| current.clone(), |(_, text)| text);
            ui.horizontal(|ui| {
                ui.add_sized([48.0, 16.0], egui::Label::new(code).truncate());
                let field = widgets::filter_field(ui, &mut text, &format!("Name of {code}"));
                if field.has_focus() {
                    self.naming = Some((code.into(), text));
                } else if text != *current {
                    env.edit(|o| _ = o.names.insert(code.into(), text));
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
