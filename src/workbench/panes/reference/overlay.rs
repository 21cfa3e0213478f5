//! A screenshot over the picture: fitting it, and seeing what differs.

use super::placing;
use crate::matching::compare::Comparison;
use crate::matching::fit::{self, Fit};
use crate::matching::identify::{self, Guess};
use crate::matching::screenshot::{NOTHING_COMPARED, Screenshot};
use crate::project::{Reference, Selection};
use crate::scene::RenderOptions;

use crate::formats::picture::Picture;
use crate::project::FrameBuilder;
use crate::survey::receipts::Measure;
use crate::units::Secs;
use crate::workbench::command::{Command, PaneButton, Tool};
use crate::workbench::env::Env;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::listed::{Naming, Subject};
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
    seen: widgets::Changed<(Same<FrameBuilder>, Same<Picture>)>,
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
    env.offer_table("comparison.json", || serde_json::json!(*found));
    findings_ui(ui, env, found);
    let adopted =
        found.supports.map(|supports| supports.adopted_in(&env.state.project.view.options));
    if let Some(adopted) = adopted.filter(|adopted| *adopted != env.state.project.view.options)
        && ui.button("Draw it as the screenshot has it").clicked()
    {
        env.send(Command::SetRenderOptions(adopted));
    }
    egui::CollapsingHeader::new("Statistics").show(ui, |ui| statistics_ui(ui, env, shot, found));
}

fn statistics_ui(ui: &mut Ui, env: &mut Env, shot: &Screenshot, found: &Comparison) {
    let score = egui::Label::new(format!("Score {:.4} (0 is equal)", found.score));
    let response = ui.add(score.sense(Sense::CLICK));
    let view = env.state.project.view.clone().into();
    let (reference, screen) = (shot.reference.clone(), env.derived.scope.to_string());
    env.pins(&response, || {
        vec![(
            format!("{screen}: difference from the screenshot"),
            Measure::Score { view, reference },
        )]
    });
    for (name, support) in found.supports.iter().flat_map(|supports| supports.named()) {
        widgets::hint(ui, &format!("{name}: {}", support.words()));
    }
    for line in &found.allowances {
        widgets::hint(ui, &format!("{line}."));
    }
}

fn findings_ui(ui: &mut Ui, env: &mut Env, found: &Comparison) {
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
        if let Some(origin) = env.machine.origin_of_the_configured_scale() {
            widgets::hint(ui, &origin);
        }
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
                let Some(entry) = env.state.reference_entry() else { continue };
                let over = if guess.t.is_some() || entry.listed.is_a_film() {
                    Subject::Moment { route: guess.route(), time: guess.t }
                } else {
                    Subject::Screen(guess.state.clone())
                };
                let reference = shot.reference.later_by(Secs::ZERO - guess.t.unwrap_or_default());
                env.send(Command::EditReference(entry.id, reference));
                env.send(Command::PlaceReference(entry.id, over, Naming::Insisted));
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::scrolling(ui, |ui| {
            let Some(shot) = env.state.screenshot() else {
                return match env.state.reference_error().or(env.state.film.excuse()) {
                    Some(error) => _ = widgets::coloured(ui, BAD, error),
                    None if env.state.references.last_used().is_none() => {}
                    None => widgets::hint(
                        ui,
                        "None of them lies over this. Click one to go to what it shows.",
                    ),
                };
            };
            let path = &shot.reference.path;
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
            if env.frame.options.orbit.is_some() && env.moment.is_some() {
                return widgets::hint(
                    ui,
                    "A screenshot of the menu is head-on. Choose the game's camera, or click the file above.",
                );
            }
            if env.frame.options.orbit.is_some() {
                return widgets::hint(
                    ui,
                    "Line it up by hand: drag to orbit, right-drag to pan, wheel to zoom, and pause on the same pose. If near parts are too large or too small, change the field of view under Camera.",
                );
            }
            ui.horizontal_wrapped(|ui| {
                for (label, button, asked) in [
                    ("Fit scale and offset", PaneButton::Fit, &mut self.fits_asked),
                    ("Which screen is it?", PaneButton::WhichScreen, &mut self.guesses_asked),
                ] {
                    if ui.button(label).clicked() || env.is_pressed(button) {
                        *asked = (asked.0 + 1, path.clone());
                    }
                }
            });
            // An answer holds for the file and the sources that it was asked of.
            if self.seen.to(&(env.query_context.builder.clone(), Same::of(&shot.picture)))
                && shot.reference.film_at.is_none()
            {
                let is_fresh =
                    env.is_pressed(PaneButton::Fit) || env.is_pressed(PaneButton::WhichScreen);
                if !is_fresh {
                    (self.fits_asked.1, self.guesses_asked.1) = Default::default();
                }
            }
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
