//! Every warning, each leading to its asset.

use super::{Env, Pane};
use crate::sources::Severity;
use crate::workbench::command::{Command, WindowRequest};
use crate::workbench::widgets::{self, BAD, WARN};
use egui::{RichText, Sense, Ui};

/// Wrapped text is slow to lay out, and the filter reaches the rest.
const MOST_LISTED: usize = 200;

#[derive(Default)]
pub struct ProblemsPane {
    filter: String,
}

impl ProblemsPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let mut problems: Vec<_> = env.state.problems().collect();
        if problems.is_empty() {
            return env.stand_by(
                ui,
                "Nothing is wrong with what is shown. The Check pane reads everything.",
            );
        }
        widgets::filter_field(ui, &mut self.filter, "Filter problems");
        problems.retain(|problem| {
            problem.to_string().to_lowercase().contains(&self.filter.to_lowercase())
        });
        widgets::scrolling(ui, |ui| {
            for problem in problems.iter().take(MOST_LISTED) {
                let text = RichText::new(widgets::legible(ui, &problem.to_string())).color(
                    widgets::ink(ui, if problem.severity == Severity::Error { BAD } else { WARN }),
                );
                if ui
                    .add(egui::Label::new(text).wrap().sense(Sense::CLICK))
                    .on_hover_cursor(egui::CursorIcon::PointingHand)
                    .clicked()
                {
                    env.send(
                        problem.place.map_or(
                            WindowRequest::Reveal(Pane::Archives).into(),
                            Command::ShowPlace,
                        ),
                    );
                }
                ui.separator();
            }
            if problems.len() > MOST_LISTED {
                ui.weak(format!("And {} more; filter to see them.", problems.len() - MOST_LISTED));
            }
        });
    }
}
