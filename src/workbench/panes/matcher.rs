//! The sounds ranked for a transition, with the evidence.

use super::Env;
use crate::machine::syntax::Choices;
use crate::machine::view::{Overrides, Route, SoundPick};
use crate::probe::matcher::{self, Ranking};
use crate::units::Secs;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, Columns, GOOD, picked};
use egui::Ui;

const COLUMNS: Columns<6> = Columns([
    ("Rank", 48.0),
    ("Click to audition", 0.0),
    ("Score", -48.0),
    ("Length", -56.0),
    ("Audible", -56.0),
    ("Onsets met", -78.0),
]);

#[derive(Default)]
pub struct Matcher {
    rankings: Query<Choices, Vec<Ranking>>,
}

impl Matcher {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let (machine, state) = (env.machine, env.state);
        let (own, overrides) = (
            machine.clone(),
            Overrides { variants: state.view.overrides.variants.clone(), ..Overrides::default() },
        );
        let rankings = self
            .rankings
            .get(state, overrides.variants.clone(), move |_| matcher::rank(&own, &overrides));
        let Some(rankings) = rankings else { return widgets::busy(ui, "Listening", None) };
        let taken = env
            .scene
            .schedule
            .legs
            .last()
            .and_then(|leg| leg.transition)
            .map(|index| machine.file.transitions[index].id());
        let ranking = rankings
            .iter()
            .find(|r| Some(r.id()) == taken)
            .or_else(|| rankings.iter().find(|r| r.from == env.frame.screen))
            .or(rankings.first());
        let Some(ranking) = ranking.filter(|ranking| !ranking.candidates.is_empty()) else {
            return widgets::hint(ui, "There are no menu sounds to rank: they are in Sound.dsres.");
        };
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
            if let Some(sound) =
                state.audition.as_ref().filter(|_| ui.button("Keep this sound for it").clicked())
            {
                env.edit(|o| {
                    _ = o.sounds.insert(
                        ranking.id(),
                        SoundPick { name: sound.name.to_string(), shift: Secs::ZERO },
                    )
                });
                env.send(Command::Audition(None));
            }
            env.json_button(ui, "sounds.json", || serde_json::json!({ "transitions": *rankings }));
        });
        let times = |times: &[Secs]| {
            times.iter().map(|time| format!("{:.2}", time.0)).collect::<Vec<_>>().join(", ")
        };
        widgets::hint(
            ui,
            &format!(
                "Bones move for {:.2} s, and start, land or stop at {} s. This is evidence, not proof.",
                ranking.motion.0,
                times(&ranking.events)
            ),
        );
        COLUMNS.header(ui);
        widgets::rows(ui, "candidates", ranking.candidates.len(), None, |ui, index| {
            let c = &ranking.candidates[index];
            let in_use = state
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
                format!("{} of {}", c.onsets_met, c.onsets.len()),
            ];
            let style = picked(state.audition.as_ref().is_some_and(|sound| *sound.name == c.name))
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
