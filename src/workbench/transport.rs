//! The bar under the menus: which screen, transition or clip is shown, and the clock.

use super::actions::STEP;
use super::command::Command;
use super::panes::Env;
use super::widgets::{self, basis_colour};
use crate::machine::view::{Route, Scrub};
use crate::units::Secs;
use egui::{Button, RichText, Ui};

fn screens_ui(ui: &mut Ui, env: &mut Env) {
    let (file, frame) = (&env.machine.file, env.frame);
    if frame.is_model() {
        if ui.button("Back to the menu").clicked() {
            env.send(Command::CloseModel);
        }
        return;
    }
    let current = file.screen(&frame.screen).map(|screen| env.title(screen)).unwrap_or_default();
    widgets::choice(ui, "Screen", 164.0, current, |ui| {
        for screen in &file.screens {
            if ui.selectable_label(screen.code() == frame.screen, env.title(screen)).clicked() {
                env.send(Command::Go(Route::of_row(screen), None));
            }
        }
    });
    widgets::choice(ui, "Transition", 84.0, "Go to…", |ui| {
        for row in file.leaving(&frame.screen) {
            if ui
                .button(file.screen(row.code()).map(|screen| env.title(screen)).unwrap_or_default())
                .clicked()
            {
                env.send(Command::Run(Route::of_row(row)));
            }
        }
        if file.leaving(&frame.screen).next().is_none() {
            ui.weak("No transition leaves this screen.");
        }
    });
}

/// The clips of the selected part first, or those that fit the model.
fn clips_ui(ui: &mut Ui, env: &mut Env) {
    let machine = env.machine;
    let current = env.scene.scrubbed.as_ref();
    let words = current.map_or("Scrub a clip…", |clip| machine.short(&clip.name));
    let mut meshes: Vec<_> = match env.frame.is_model() {
        true => env.frame.posed.iter().filter_map(|posed| posed.file.clone()).collect(),
        false => machine.parts.iter().filter_map(|part| part.mesh.clone()).collect(),
    };
    meshes.sort_by_key(|mesh| machine.name_of(mesh) != env.state.selection.part);
    widgets::choice(ui, "Clip", 170.0, words, |ui| {
        if ui
            .selectable_label(
                current.is_none(),
                if env.frame.is_model() { "Rest pose" } else { "None: follow the route" },
            )
            .clicked()
        {
            env.send(Command::Scrub(None, None));
        }
        for mesh in &meshes {
            let Some(clips) = env.clips_for(mesh) else {
                return widgets::list_to_come(ui, "Finding the clips that fit");
            };
            for fitting in clips.iter().take(500) {
                let sources = machine.content.sources();
                let label = widgets::clip_label(machine, fitting);
                if ui
                    .selectable_label(current.is_some_and(|clip| clip.id == fitting.file), label)
                    .clicked()
                {
                    let scrub =
                        Scrub { part: machine.name_of(mesh), clip: sources.address(fitting.file) };
                    env.send(Command::Many(vec![
                        Command::Scrub(Some(scrub), Some(Secs::ZERO)),
                        Command::SetPlaying(true),
                    ]));
                }
            }
            if clips.is_empty() && env.frame.is_model() {
                ui.weak("No clip in the sources fits its bones.");
            }
        }
    });
}

/// Play, step, loop and speed. Panes with a time axis show these too.
pub fn buttons_ui(ui: &mut Ui, env: &mut Env, owner: &str) {
    let state = env.state;
    let step = |by: f32| {
        Command::Many(vec![
            Command::SetPlaying(false),
            Command::Seek(state.time() + Secs(by * STEP.0)),
        ])
    };
    let playing = state.clock.playing;
    for (icon, name, command) in [
        ("⏮", "To the start", Command::Seek(Secs::ZERO)),
        ("⏪", "Back one frame", step(-1.0)),
        if playing {
            ("⏸", "Pause", Command::SetPlaying(false))
        } else {
            ("▶", "Play", Command::SetPlaying(true))
        },
        ("⏩", "On one frame", step(1.0)),
    ] {
        let button = ui.add_enabled(
            state.length() > Secs::ZERO,
            Button::new(icon).min_size(egui::vec2(24.0, 0.0)),
        );
        let button = button.accessible_name(format!("{name} ({owner})")).on_hover_text(name);
        if button
            .on_disabled_hover_text(
                "A settled screen stands still. Choose a transition, a clip or a sound.",
            )
            .clicked()
        {
            env.send(command);
        }
    }
    if ui
        .selectable_label(state.clock.looping, "Loop")
        .accessible_name(format!("Loop ({owner})"))
        .clicked()
    {
        env.send(Command::SetLooping(!state.clock.looping));
    }
    widgets::choice(
        ui,
        &format!("Speed ({owner})"),
        54.0,
        format!("{}×", state.clock.speed),
        |ui| {
            for speed in [0.1, 0.25, 0.5, 1.0, 2.0] {
                if ui.selectable_label(state.clock.speed == speed, format!("{speed}×")).clicked() {
                    env.send(Command::SetSpeed(speed));
                }
            }
        },
    );
}

pub fn transport_ui(ui: &mut Ui, env: &mut Env) {
    ui.horizontal(|ui| {
        screens_ui(ui, env);
        clips_ui(ui, env);
        ui.separator();
        buttons_ui(ui, env, "clock");
        let (mut time, length) = (env.state.time(), env.state.length());
        ui.spacing_mut().slider_width = (ui.available_width() - 340.0).max(40.0);
        let slider = egui::Slider::new(&mut time.0, 0.0..=length.0.max(1e-3))
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        if ui.add_enabled(length > Secs::ZERO, slider).accessible_name("Time").changed() {
            env.send(Command::Seek(time));
        }
        ui.monospace(format!("{:.3} / {length}", env.state.time().0));
        let frame = env.frame;
        if let Some(clip) = &env.scene.scrubbed {
            ui.weak(format!("fraction {}", env.state.time().fraction_of(clip.length)));
        } else if !frame.is_model() {
            let words = RichText::new(format!("{}: {}", frame.row, frame.basis.label()))
                .color(basis_colour(frame.basis));
            ui.add(egui::Label::new(words).truncate()).on_hover_text(
                "How we know what this row draws. None of it was checked by us on the retail menu.",
            );
        }
    });
}
