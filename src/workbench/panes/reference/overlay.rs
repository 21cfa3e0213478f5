//! A screenshot over the picture: opening it, fitting it, and seeing what differs.

use super::placing;
use crate::matching::fit::{self, Fit};
use crate::matching::identify::{self, Guess};
use crate::matching::screenshot::{NOTHING_COMPARED, Screenshot};
use crate::project::{Reference, Selection};
use crate::scene::RenderOptions;
use crate::sources::game::Game;
use crate::survey::receipts::Measure;
use crate::units::Secs;
use crate::workbench::command::{Command, FileAction, Tool};
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::settings::Subject;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, BAD, Columns, GOOD, WARN, picked};
use egui::{Sense, Ui};
use std::path::PathBuf;

/// More faults than this say only that the pictures are not lined up.
const MOST_BEFORE_A_FIT: usize = 12;

#[derive(Default)]
pub struct OverlayTab {
    /// Counts the times each was asked for, and says of which picture.
    fits_asked: (u32, PathBuf),
    fit: Query<u32, Result<(Fit, Screenshot), String>>,
    fit_applied: u32,
    guesses_asked: (u32, PathBuf),
    guesses: Query<u32, Vec<Guess>>,
    screen_shots: ScreenShots,
}

/// Keyed by the second, so that a picture taken a moment ago is in the list.
type ScreenShots = Query<u64, Vec<PathBuf>>;

fn screen_shots_ui(ui: &mut Ui, env: &mut Env, shots: &mut ScreenShots) {
    const MOST_OFFERED: usize = 12;
    let games = &env.content.sources().games;
    if games.is_empty() {
        return;
    }
    ui.menu_button("From Screen Shots", |ui| {
        // A menu keeps the width that it opened with, before the names were known.
        ui.set_min_width(260.0);
        let games = games.clone();
        let second = ui.input(|input| input.time) as u64;
        let list = move |_: &_| games.iter().flat_map(Game::screen_shots).collect();
        let Some(paths) = shots.get(&env.query_context, second, list).or_say(ui, "Looking") else {
            return;
        };
        ui.weak(if paths.is_empty() { "The game has taken none yet." } else { "Newest first" });
        for path in paths.iter().take(MOST_OFFERED) {
            if ui.button(widgets::legible(ui, &crate::disk::file_name(path))).clicked() {
                env.send(Command::Open(path.clone()));
            }
        }
    });
}

fn source_ui(ui: &mut Ui, env: &mut Env, shots: &mut ScreenShots) {
    ui.horizontal_wrapped(|ui| {
        if ui.button("Open a screenshot or film…").clicked() {
            env.send(Command::Ask(FileAction::Open));
        }
        screen_shots_ui(ui, env, shots);
        if ui.button("Paste").clicked() {
            env.send(Command::ReadClipboard);
        }
        if env.state.reference().is_some() {
            if ui.button("Remove").clicked() {
                env.send(Command::SetReference(env.derived.subject(), None));
            }
        } else if env.machine.shows_demo()
            && env.moment.is_some()
            && ui.button("Use the demo's picture").clicked()
        {
            env.send(Command::DemoReference);
        }
    });
}

fn blame_ui(ui: &mut Ui, env: &mut Env, shot: &Screenshot) {
    let found = env.difference(shot).or_say(ui, "Comparing");
    let found = match found.as_deref() {
        None => return,
        Some(Err(cause)) => return widgets::hint(ui, cause),
        Some(Ok(found)) => found,
    };
    if found.compared_pixels == 0 {
        return widgets::hint(ui, NOTHING_COMPARED);
    }
    ui.horizontal_wrapped(|ui| {
        let response = ui.add(
            egui::Label::new(
                egui::RichText::new(format!("Score {:.4} (0 is equal)", found.score)).strong(),
            )
            .sense(Sense::CLICK),
        );
        let view = env.state.project.view.clone().into();
        let reference = shot.reference.clone();
        let screen = env.derived.subject().name().to_owned();
        env.pins(&response, || {
            vec![(
                format!("{screen}: difference from the screenshot"),
                Measure::Score { view, reference },
            )]
        });
        env.json_button(ui, "comparison.json", || serde_json::json!(*found));
    });
    if let Some(supports) = &found.supports {
        for (name, support) in supports.named() {
            widgets::hint(ui, &format!("{name}: {}", support.words()));
        }
        let adopted = supports.adopted_in(&env.state.project.view.options);
        if adopted != env.state.project.view.options
            && ui.button("Draw it as the screenshot has it").clicked()
        {
            env.send(Command::SetRenderOptions(adopted));
        }
    }
    for line in &found.allowances {
        widgets::hint(ui, &format!("{line}."));
    }
    if !found.finds_fault() {
        widgets::coloured(ui, GOOD, "No subset stands out, and nothing is unexplained.");
        return;
    }
    if found.supports.is_none() && found.blame.len() + found.regions.len() > MOST_BEFORE_A_FIT {
        widgets::coloured(
            ui,
            WARN,
            "Most of it differs, as any screenshot does until it is fitted. Press Match.",
        );
        return;
    }
    let columns = Columns([("To blame", Fill), ("Pixels", Right(50.0)), ("", Fill)]);
    columns.header(ui);
    ui.spacing_mut().item_spacing.y = 0.0;
    for blame in &found.blame {
        let style = picked(env.state.focus.selection.key().as_ref() == Some(&blame.draw));
        if columns
            .row(
                ui,
                style,
                [&env.machine.title_of(&blame.draw), &blame.pixels.to_string(), blame.advice()],
            )
            .clicked()
        {
            env.select(Selection::of(&blame.draw, None));
        }
    }
    for region in &found.regions {
        if columns
            .row(
                ui,
                picked(false).colour(WARN),
                [&region.rect.to_string(), &region.pixels.to_string(), "no subset explains it"],
            )
            .clicked()
        {
            env.send(Command::SetRuler(Some([region.rect.min, region.rect.max])));
        }
    }
}

impl OverlayTab {
    /// False while there is no fit, when any blame would be chance.
    fn fit_ui(&mut self, ui: &mut Ui, env: &mut Env, shot: &Screenshot) -> bool {
        let builder = env.builder.clone();
        let frame = env.frame.clone();
        let mut fitted = shot.clone();
        let work = move |_: &_| match fitted.fit(&builder, &frame, None) {
            Ok(Some(fit)) => Ok((fit, fitted)),
            Ok(None) => Err("No fit: the picture does not show this machine.".to_owned()),
            Err(error) => Err(format!("{error:#}")),
        };
        let Some(found) =
            self.fit.exact(&env.query_context, self.fits_asked.0, work).or_say(ui, "Fitting")
        else {
            return false;
        };
        let (found, fitted) = match &*found {
            Ok(found) => found,
            Err(cause) => {
                widgets::coloured(ui, BAD, cause);
                return false;
            }
        };
        if std::mem::replace(&mut self.fit_applied, self.fits_asked.0) != self.fits_asked.0 {
            env.edit_reference(|reference| {
                *reference = Reference { film_at: reference.film_at, ..fitted.reference.clone() }
            });
        }
        let text = egui::RichText::new(format!("Fit: {}.", found.sentence())).color(widgets::ink(
            ui,
            if found.frame_basis == fit::FrameBasis::Assumed { WARN } else { GOOD },
        ));
        let response = ui.add(egui::Label::new(text).wrap().sense(Sense::CLICK));
        let view = env.state.project.view.clone().into();
        let reference = shot.reference.clone();
        env.pins(&response, || {
            vec![("fitted pixels per unit".into(), Measure::FittedScale { view, reference })]
        });
        if (env.frame.scale.0 - found.px_per_unit).abs() > 0.005
            && ui.button(format!("Draw at {:.2} px per unit", found.px_per_unit)).clicked()
        {
            env.send(Command::SetRenderOptions(RenderOptions {
                scale: Some(found.px_per_unit),
                ..env.state.project.view.options.clone()
            }));
        }
        true
    }

    fn guesses_ui(&mut self, ui: &mut Ui, env: &mut Env, shot: &Screenshot) {
        let builder = env.builder.clone();
        let view = env.state.project.view.clone();
        let screenshot = shot.clone();
        let guesses =
            self.guesses.exact(&env.query_context, self.guesses_asked.0, move |progress| {
                identify::identify(&builder, &view, &screenshot, progress)
            });
        let Some(guesses) = guesses.or_say(ui, "Trying every screen") else { return };
        if guesses.is_empty() {
            widgets::coloured(ui, BAD, "It shows no screen of this machine.");
            return;
        }
        let columns =
            Columns([("Likeliest first; click one to go there", Fill), ("Distance", Right(64.0))]);
        columns.header(ui);
        for guess in guesses.iter() {
            let name = env.machine.file.screen(&guess.state).map_or("", |row| env.name_of(row));
            let title = format!("{name}: {}", guess.title());
            if columns.row(ui, picked(false), [&title, &format!("{:.3}", guess.distance)]).clicked()
            {
                env.send(Command::SetReference(
                    Subject::Screen(guess.state.clone()),
                    Some(shot.reference.later_by(Secs::ZERO - guess.t.unwrap_or_default())),
                ));
                env.send(Command::Go(guess.route(), guess.t));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::scrolling(ui, |ui| {
            source_ui(ui, env, &mut self.screen_shots);
            let Some(shot) = env.state.screenshot() else {
                return match env.state.reference_error().or(env.state.film.excuse()) {
                    Some(error) => _ = widgets::coloured(ui, BAD, error),
                    None => widgets::hint(
                        ui,
                        &format!(
                            "Paste or open a screenshot of any size, or a screen recording, to lay it over the picture.{} Each screen and each object remembers its own.",
                            crate::workbench::desktop::or_drop()
                        ),
                    ),
                };
            };
            let path = &shot.reference.path;
            let [width, height] = shot.picture.size();
            widgets::hint(
                ui,
                &format!(
                    "{}, {width}×{height}, over {}",
                    crate::disk::file_name(path),
                    env.derived.subject().name()
                ),
            );
            if env.moment.is_some() && !env.machine.has_menu() {
                return widgets::hint(
                    ui,
                    "There is no menu to compare it with. Open the game first.",
                );
            }
            if env.is_in_play() && ui.button("Leave the Play tool to see it").clicked() {
                env.send(Command::SetTool(Tool::Inspect));
            }
            placing::show(ui, env);
            ui.separator();
            if env.frame.options.orbit.is_some() {
                return widgets::hint(
                    ui,
                    "Line it up by hand: drag to orbit, right-drag to pan, wheel to zoom, and pause on the same pose. If near parts are too large or too small, change the field of view under Camera.",
                );
            }
            ui.horizontal_wrapped(|ui| {
                let button =
                    egui::Button::new(egui::RichText::new("Match").color(egui::Color32::BLACK))
                        .fill(widgets::BRASS);
                if env.moment.is_some()
                    && ui
                        .add(button)
                        .accessible_name("Match the screenshot")
                        .on_hover_text("Find the changes that make this screen look like it")
                        .clicked()
                {
                    env.send(Command::Match(Vec::new()));
                }
                for (label, asked) in [
                    ("Fit scale and offset", &mut self.fits_asked),
                    ("Which screen is it?", &mut self.guesses_asked),
                ] {
                    if ui.button(label).clicked() {
                        *asked = (asked.0 + 1, path.clone());
                    }
                }
            });
            let is_placed = self.fits_asked.1 != *path || self.fit_ui(ui, env, &shot);
            if self.guesses_asked.1 == *path {
                self.guesses_ui(ui, env, &shot);
            }
            if is_placed {
                ui.separator();
                blame_ui(ui, env, &shot);
            }
        });
    }
}
