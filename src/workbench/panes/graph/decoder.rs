//! What each state code means, read off the plates that face the viewer there.

use crate::project::Scrub;
use crate::sources::Problems;
use crate::survey::decoder::{self, Family};
use crate::units::{Fraction, Secs};
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, ACCENT, GOOD, WARN, WHOLE};
use egui::{Color32, RichText, Sense, Ui, vec2};
use std::sync::Arc;

/// With what was wrong with the clips.
type Decoded = (Vec<Family>, Problems);

#[derive(Default)]
pub struct DecoderTab {
    families: Query<(), Decoded>,
    chosen: usize,
}

fn state_ui(ui: &mut Ui, env: &mut Env, decoded: &Arc<Decoded>, chosen: usize, index: usize) {
    let families = &decoded.0;
    let family = &families[chosen];
    let state = &families[chosen].states[index];
    ui.add_sized(
        [48.0, 50.0],
        egui::Label::new(RichText::new(&state.code).heading().color(widgets::ink(ui, ACCENT))),
    );
    let size = state
        .crop
        .as_ref()
        .map_or(vec2(292.0, 50.0), |crop| vec2(crop.width as f32, crop.height as f32));
    let (rect, response) = ui.allocate_exact_size(
        size * (vec2(ui.available_width() * 0.55, 150.0) / size).min_elem().min(1.0),
        Sense::CLICK,
    );
    match &state.crop {
        Some(crop) => {
            _ = ui.painter().image(
                env.shared
                    .textures
                    .get(ui.ctx(), decoded, chosen << 16 | index, false, |_| crop.clone()),
                rect,
                WHOLE,
                Color32::WHITE,
            )
        }
        None => {
            _ = widgets::text_in(
                ui,
                ui.painter(),
                rect,
                "Nothing telling is in the frame.",
                widgets::DIM,
                false,
            )
        }
    }
    if widgets::named(response, &format!("Plates of {}", state.code))
        .on_hover_text("Click to pose the mesh like this")
        .clicked()
        && let Some(part) = family.mesh.as_ref().and_then(|mesh| env.machine.part(mesh))
    {
        // A screen of that code has the right masks; without one, the clip is scrubbed where we are.
        let scrub = Some(Scrub { part: part.spec.name.clone(), clip: state.clip.clone() });
        let route = env
            .machine
            .file
            .screen(&state.code)
            .map_or(env.state.project.view.route().clone(), crate::machine::route::Route::of_row);
        env.send(Command::Many(vec![
            Command::Go(route, None),
            Command::Scrub(scrub, (state.fraction < Fraction::END).then_some(Secs::ZERO)),
        ]));
    }
    ui.vertical(|ui| {
        let onward = family.onward(&state.code);
        ui.label(if onward.is_empty() {
            "Leads nowhere".into()
        } else {
            format!("Leads to {}", onward.join(", "))
        });
        widgets::hint(ui, &state.plate_names());
    });
}

impl DecoderTab {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let builder = env.builder.clone();
        let Some(decoded) = self
            .families
            .get(&env.query_context, (), move |_| {
                let mut problems = Problems::default();
                (decoder::decode(&builder, &mut problems), problems)
            })
            .or_say(ui, "Decoding")
        else {
            return;
        };
        let (families, problems) = &*decoded;
        if families.is_empty() {
            return widgets::hint(ui, "No clips in the sources are named <from>2<to>.");
        }
        self.chosen = self.chosen.min(families.len() - 1);
        ui.horizontal_wrapped(|ui| {
            for (index, family) in families.iter().enumerate() {
                ui.selectable_value(
                    &mut self.chosen,
                    index,
                    widgets::legible(ui, env.machine.short(&family.name)),
                );
            }
            env.offer_table("states.json", || serde_json::json!({ "families": *families }));
        });
        widgets::hint(
            ui,
            "From clip names alone: each code, with the plates that face the viewer there and not everywhere.",
        );
        let family = &families[self.chosen];
        widgets::scrolling(ui, |ui| {
            for index in 0..family.states.len() {
                _ = ui.horizontal(|ui| state_ui(ui, env, &decoded, self.chosen, index));
            }
            ui.separator();
            for problem in problems.iter() {
                widgets::coloured(ui, WARN, &problem.to_string());
            }
            if family.mesh.is_none() {
                widgets::hint(
                    ui,
                    "No mesh in the sources fits these clips, so there are no pictures.",
                );
            } else if family.seams.is_empty() {
                widgets::coloured(ui, GOOD, "Every clip ends where the next ones start.");
            }
            for seam in &family.seams {
                _ = widgets::coloured(ui, WARN, &seam.sentence(env.machine));
            }
        });
    }
}
