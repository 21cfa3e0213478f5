//! The sounds ranked for a transition, with the evidence.

use crate::machine::condition::Choices;
use crate::machine::file::SoundPick;
use crate::machine::route::{Picks, Route};
use crate::scene::Basis;
use crate::survey::sound_ranking::{self, Ranking};
use crate::units::Secs;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Columns, GOOD, picked};
use egui::Ui;

const COLUMNS: Columns<6> = Columns([
    ("Rank", Left(48.0)),
    ("Click to audition", Fill),
    ("Score", Right(48.0)),
    ("Length", Right(56.0)),
    ("Audible", Right(56.0)),
    ("Onsets met", Right(78.0)),
]);

#[derive(Default)]
pub struct RankingTab {
    rankings: Query<Choices, Vec<Ranking>>,
}

/// What a recording heard comes before any ranking.
fn heard_ui(ui: &mut Ui, env: &Env, ranking: &Ranking) {
    let films = env.state.references.all_matched().flat_map(|(listed, matched)| {
        matched.recordings.iter().filter(|film| film.reference.path == listed.reference.path)
    });
    for film in films.filter(|film| film.has_sound) {
        let Some(step) = film.steps.iter().find(|step| step.id() == ranking.id()) else { continue };
        let heard: Vec<_> = step.sounds.iter().map(|heard| heard.words(env.machine)).collect();
        let words = if heard.is_empty() { "no sound of the menu".into() } else { heard.join("; ") };
        widgets::coloured(ui, GOOD, &format!("Heard in {}: {words}.", film.file));
    }
    let row =
        env.machine.file.row(&ranking.id()).filter(|row| row.sound_basis == Some(Basis::Recording));
    if let Some(sound) = row.and_then(|row| row.sound.as_ref()) {
        widgets::coloured(ui, GOOD, &format!("The machine file has {sound} from a recording."));
    }
}

impl RankingTab {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let machine = env.machine;
        let state = env.state;
        let builder = env.builder.clone();
        let variants = state.project.view.overrides.variants.clone();
        let picks = Picks { variants: variants.clone(), ..Picks::default() };
        let rankings = self.rankings.get(&env.query_context, variants, move |_| {
            sound_ranking::rank(&builder.machine, &picks)
        });
        let Some(rankings) = rankings.or_say(ui, "Listening") else { return };
        let taken = env
            .schedule()
            .and_then(|schedule| schedule.legs.last()?.transition)
            .map(|index| machine.file.transitions[index].id());
        let auditioned = env.derived.timeline.auditioned.as_ref();
        let ranking = rankings
            .iter()
            .find(|r| Some(r.id()) == taken)
            .or_else(|| rankings.iter().find(|r| Some(&r.from[..]) == env.screen_code()))
            .or(rankings.first());
        let Some(ranking) = ranking.filter(|ranking| !ranking.candidates.is_empty()) else {
            return widgets::hint(ui, "There are no menu sounds to rank: they are in Sound.dsres.");
        };
        if env.plan.clip().is_some() {
            widgets::hint(
                ui,
                "This ranks sounds for a whole transition, and not for the clip above.",
            );
        }
        let keep = widgets::legible(
            ui,
            &format!("Keep this sound for {} to {}", ranking.from, ranking.to),
        );
        let route = |ranking: &Ranking| Route::settled(&ranking.from).then(&ranking.to);
        ui.horizontal_wrapped(|ui| {
            widgets::choice(
                ui,
                "Transition to match",
                130.0,
                format!("{} to {}", ranking.from, ranking.to),
                |ui| {
                    for other in rankings.iter() {
                        if ui
                            .selectable_label(
                                other.id() == ranking.id(),
                                format!("{} to {}", other.from, other.to),
                            )
                            .clicked()
                        {
                            env.send(Command::Go(route(other), Some(Secs::ZERO)));
                        }
                    }
                },
            );
            if let Some(sound) = auditioned.filter(|_| ui.button(&keep).clicked()) {
                env.edit(|o| {
                    _ = o
                        .sounds
                        .insert(ranking.id(), SoundPick::new(sound.name.to_string(), Secs::ZERO))
                });
                env.send(Command::Audition(None));
            }
            env.offer_table("sounds.json", || serde_json::json!({ "transitions": *rankings }));
        });
        heard_ui(ui, env, ranking);
        let times = |times: &[Secs]| {
            times.iter().map(|time| format!("{:.2}", time.0)).collect::<Vec<_>>().join(", ")
        };
        widgets::hint(
            ui,
            &format!(
                "Bones move for {:.2} s, and start, land or stop at {} s. This ranking is only a hint.",
                ranking.motion.0,
                times(&ranking.events)
            ),
        );
        COLUMNS.header(ui);
        widgets::rows(ui, "candidates", ranking.candidates.len(), None, |ui, index| {
            let c = &ranking.candidates[index];
            let in_use = state
                .project
                .view
                .overrides
                .sounds
                .get(&ranking.id())
                .map(|pick| &pick.name)
                .or(ranking.current.as_ref())
                == Some(&c.name);
            let cells = [
                format!("{}{}", c.rank, if c.tied { " tied" } else { "" }),
                format!("{}{}", machine.short(&c.name), if in_use { " (in use)" } else { "" }),
                format!("{:.2}", c.score),
                format!("{:.2} s", c.seconds.0),
                format!("{:.2} s", c.audible.0),
                c.onsets_in_words(),
            ];
            let style = picked(auditioned.is_some_and(|sound| *sound.name == c.name))
                .colour((c.rank == 1).then_some(GOOD));
            if COLUMNS
                .row(ui, style, cells.each_ref().map(String::as_str))
                .on_hover_text(format!("Onsets at {} s", times(&c.onsets)))
                .clicked()
            {
                env.send(Command::Many(vec![
                    Command::Go(route(ranking), None),
                    Command::Audition(Some(c.name.clone())),
                ]));
            }
        });
    }
}
