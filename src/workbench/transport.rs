//! The bar under the menus: which screen, transition or clip is shown, and the clock.

use super::actions::STEP;
use super::command::Command;
use super::env::Env;
use super::icons;
use super::widgets::{self, Filtered, basis_colour};
use crate::content::template::{chore_word, stance_words};
use crate::machine::route::Route;
use crate::object::{AnimationChoice, ChoreChoice};
use crate::project::Scrub;
use crate::scene::PartKey;
use crate::scene::notation::ClipAt;
use crate::units::{Fraction, Secs};
use egui::{Button, RichText, Ui};

fn screens_ui(ui: &mut Ui, env: &mut Env) {
    let file = &env.machine.file;
    let Some(code) = env.screen_code() else {
        if ui.button("Back to the menu").clicked() {
            env.send(Command::BackToMenu);
        }
        return chores_ui(ui, env);
    };
    let current = file.screen(code).map(|screen| env.title(screen)).unwrap_or_default();
    widgets::choice(ui, "Screen", 164.0, current, |ui| {
        for screen in &file.screens {
            if ui.selectable_label(screen.code() == code, env.title(screen)).clicked() {
                env.send(Command::Go(Route::of_row(screen), None));
            }
        }
    });
    widgets::choice(ui, "Transition", 84.0, "Go to…", |ui| {
        for row in file.leaving(code) {
            if ui
                .button(file.screen(row.code()).map(|screen| env.title(screen)).unwrap_or_default())
                .clicked()
            {
                env.send(Command::Run(Route::of_row(row)));
            }
        }
        if file.leaving(code).next().is_none() {
            ui.weak("No transition leaves this screen.");
        }
    });
}

/// The chores and stances that have a clip in the sources.
fn chores_ui(ui: &mut Ui, env: &mut Env) {
    let clips = &env.derived.timeline.chores;
    let Some(object) = env.object().filter(|_| !clips.is_empty()) else { return };
    let now = object.chore.as_ref();
    ui.weak("chore");
    widgets::choice(ui, "Chore", 84.0, now.map_or("none", |now| chore_word(&now.chore)), |ui| {
        for of_chore in clips.chunk_by(|a, b| a.chore == b.chore) {
            let held = object.outfit.held.first().map(|_| object.outfit.stance);
            let stances = held.into_iter().chain(now.and_then(|now| now.stance));
            let mut in_stance = stances
                .filter_map(|stance| of_chore.iter().find(|clip| clip.stance == Some(stance)));
            let clip = in_stance.next().unwrap_or(&of_chore[0]);
            let words = format!(
                "{} ({})",
                chore_word(&clip.chore),
                if clip.loops { "loops" } else { "once" }
            );
            if ui
                .selectable_label(
                    now.is_some_and(|now| now.chore == clip.chore),
                    widgets::legible(ui, &words),
                )
                .clicked()
            {
                env.send(Command::Animate(AnimationChoice::Chore(ChoreChoice::of(clip))));
            }
        }
    });
    let Some((now, stance)) = now.and_then(|now| Some((now, now.stance?))) else { return };
    ui.weak("stance");
    widgets::choice(ui, "Stance", 130.0, stance_words(stance), |ui| {
        let of_chore: Vec<_> = clips.iter().filter(|clip| clip.chore == now.chore).collect();
        for clip in of_chore.chunk_by(|a, b| a.stance == b.stance).map(|same| same[0]) {
            if ui
                .selectable_label(clip.stance == now.stance, stance_words(clip.stance.unwrap_or(0)))
                .clicked()
            {
                env.send(Command::Animate(AnimationChoice::Chore(ChoreChoice::of(clip))));
            }
        }
    });
}

/// The other clips of the chore and stance that the object is in.
fn alternatives_ui(ui: &mut Ui, env: &mut Env, list: &mut Filtered) {
    let Some(now) = env.object().and_then(|object| object.chore.as_ref()) else { return };
    ui.weak(widgets::legible(ui, &now.words()));
    for clip in env.derived.timeline.chores.iter().filter(|clip| clip.words() == now.words()) {
        if list.item(ui, clip == now, &format!("{}: {}", clip.entry.key, clip.name)) {
            env.send(Command::Animate(AnimationChoice::Chore(ChoreChoice::of(clip))));
        }
    }
    ui.weak("Any clip that fits its bones");
}

/// The clips of the selected part first, or those that fit the object.
fn clips_ui(ui: &mut Ui, env: &mut Env) {
    let builder = env.builder;
    let current = env.plan.clip();
    let (mut meshes, no_clip): (Vec<_>, _) = match env.object() {
        Some(object) => (object.skeleton.iter().collect(), "Rest pose"),
        None => (
            builder.machine.parts.iter().flat_map(|part| &part.mesh).collect(),
            "None: follow the route",
        ),
    };
    meshes.sort_by_key(|mesh| !env.state.focus.selection.is_in(&builder.key_of(mesh)));
    let words = current.map_or("Scrub a clip…", |clip| builder.machine.short(&clip.name));
    widgets::filtered_choice(ui, "Clip", 190.0, words, |ui, list| {
        if list.item(ui, current.is_none(), no_clip) {
            env.send(Command::Scrub(None, None));
        }
        alternatives_ui(ui, env, list);
        for mesh in meshes {
            let Some(clips) = env.clips_for(mesh).or_hold_list(ui, "Finding the clips that fit")
            else {
                return;
            };
            for fitting in clips.iter() {
                let label = widgets::clip_label(&builder.machine, fitting);
                if list.item(ui, current.is_some_and(|clip| clip.id == fitting.file), &label) {
                    let scrub = Scrub {
                        part: builder.key_of(mesh).to_string(),
                        clip: builder.content.sources().address(fitting.file),
                    };
                    env.send(Command::Many(vec![
                        Command::Scrub(Some(scrub), Some(Secs::ZERO)),
                        Command::SetPlaying(true),
                    ]));
                }
            }
            if clips.is_empty() && env.object().is_some() {
                ui.weak("No clip in the sources fits its bones.");
            }
        }
    });
}

/// Makes the scrubbed pose an edit of the screen.
fn hold_ui(ui: &mut Ui, env: &mut Env, at: Fraction) {
    let Some((part, clip)) = env.plan.menu().and_then(|menu| menu.scrubbed.as_ref()) else {
        return;
    };
    let short = env.machine.part(part).and_then(|part| part.short_clip_name(&clip.name));
    let button = ui.add_enabled(short.is_some(), Button::new("Hold"));
    if button.on_hover_text("Keep this pose on this screen, as an edit").clicked() {
        env.edit_draws(|edits| {
            _ = edits.poses.insert(PartKey::piece(part), ClipAt { clip: short, at })
        });
        env.send(Command::Many(vec![Command::SetPlaying(false), Command::Scrub(None, None)]));
    }
}

/// Play, step, loop and speed.
fn buttons_ui(ui: &mut Ui, env: &mut Env) {
    let state = env.state;
    let step = |by: f32| Command::PauseAt(state.time() + Secs(by * STEP.0));
    let playing = state.playback.is_playing();
    for (icon, name, command) in [
        (icons::TO_START, "To the start", Command::Seek(Secs::ZERO)),
        (icons::STEP_BACK, "Back one frame", step(-1.0)),
        if playing {
            (icons::PAUSE, "Pause", Command::SetPlaying(false))
        } else {
            (icons::PLAY, "Play", Command::SetPlaying(true))
        },
        (icons::STEP_ON, "On one frame", step(1.0)),
    ] {
        let button = ui.add_enabled(
            state.length() > Secs::ZERO,
            Button::new(icon).min_size(egui::vec2(24.0, 0.0)),
        );
        let button = button.accessible_name(format!("{name} (clock)")).on_hover_text(name);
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
        .selectable_label(state.playback.is_looping(), "Loop")
        .accessible_name("Loop (clock)")
        .clicked()
    {
        env.send(Command::SetLooping(!state.playback.is_looping()));
    }
    widgets::choice(ui, "Speed (clock)", 54.0, format!("{}×", state.playback.speed()), |ui| {
        for speed in [0.1, 0.25, 0.5, 1.0, 2.0] {
            if ui.selectable_label(state.playback.speed() == speed, format!("{speed}×")).clicked()
            {
                env.send(Command::SetSpeed(speed));
            }
        }
    });
}

pub fn transport_ui(ui: &mut Ui, env: &mut Env) {
    ui.horizontal(|ui| {
        screens_ui(ui, env);
        clips_ui(ui, env);
        ui.separator();
        buttons_ui(ui, env);
        let mut time = env.state.time();
        let length = env.state.length();
        let words_after = if env.object().is_some() { 230.0 } else { 350.0 };
        ui.spacing_mut().slider_width = (ui.available_width() - words_after).max(40.0);
        let slider = egui::Slider::new(&mut time.0, 0.0..=length.0.max(1e-3))
            .show_value(false)
            .smart_aim(false)
            .clamping(egui::SliderClamping::Edits);
        if ui.add_enabled(length > Secs::ZERO, slider).accessible_name("Time").changed() {
            env.send(Command::Seek(time));
        }
        ui.monospace(format!("{:.3} / {length}", env.state.time().0));
        if let Some(clip) = env.plan.clip() {
            let at = env
                .object()
                .map_or(time.fraction_of(clip.length), |object| object.fraction(Some(time)));
            ui.weak(format!("fraction {at}"));
            hold_ui(ui, env, at);
        } else if let Some(moment) = env.moment {
            let words = RichText::new(format!("{}: {}", moment.row, moment.basis.label()))
                .color(widgets::ink(ui, basis_colour(moment.basis)));
            ui.add(egui::Label::new(words).truncate().show_tooltip_when_elided(false)).on_hover_text(
                "How we know what this row draws. None of it was checked by us on the retail menu.",
            );
        }
    });
}
