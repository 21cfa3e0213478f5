//! The sound of the film that is the reference, with the starts that were measured in it.

use super::Env;
use crate::units::Secs;
use crate::workbench::axis::{Axis, LABEL_HEIGHT, Label};
use crate::workbench::widgets::{self, GOOD};
use egui::{Rangef, Sense, Ui};

const HEIGHT: f32 = 24.0;
/// Starts that are nearer each other than this share a label.
const TOGETHER: Secs = Secs(0.02);

/// On the clock, earliest first, each with what starts then.
fn measured_starts(env: &Env) -> Vec<(Secs, String)> {
    let Some(reference) = env.state.reference() else { return Vec::new() };
    let films = env.state.matched().into_iter().flat_map(|matched| &matched.recordings);
    let mut starts = Vec::new();
    for step in
        films.filter(|film| film.reference.path == reference.path).flat_map(|film| &film.steps)
    {
        let at = step.at - reference.film_at.unwrap_or_default();
        let seen = step.parts.iter().filter(|played| played.frames > 0);
        starts.extend(seen.map(|played| (at + played.delay, played.part.clone())));
        starts.extend(
            step.sounds.iter().map(|heard| (at + heard.at, env.machine.short(&heard.name).into())),
        );
    }
    starts.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    starts.dedup_by(|later, earlier| {
        let is_together = later.0 - earlier.0 < TOGETHER;
        if is_together {
            earlier.1 += &format!(", {}", later.1);
        }
        is_together
    });
    starts
}

pub fn show(ui: &mut Ui, env: &mut Env, axis: &Axis) {
    let state = env.state;
    if state.reference().is_none_or(|reference| reference.film_at.is_none()) {
        return;
    }
    let sound = state.film.sound();
    let name = match sound {
        None => "film (no sound)",
        Some(_) if state.playback.hears_reference() => "film (heard)",
        Some(_) => "film (H to hear)",
    };
    let (whole, painter) = axis.lane(ui, name, HEIGHT + LABEL_HEIGHT + 2.0);
    let lane = Rangef::new(whole.min, whole.min + HEIGHT);
    if let Some((cue, outline)) = sound {
        axis.waveform(&painter, lane, &cue, outline, GOOD);
    }
    let grip = widgets::named(
        ui.interact(painter.clip_rect(), ui.scope_id().with("film"), Sense::DRAG),
        "Sound of the film",
    );
    let grip = grip.on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
    let dragged = axis.time(grip.drag_delta().x) - axis.time(0.0);
    if dragged != Secs::ZERO {
        env.edit_reference(|reference| *reference = reference.later_by(Secs::ZERO - dragged));
    }
    let mut starts = measured_starts(env);
    starts.retain(|(at, _)| painter.clip_rect().expand(1.0).x_range().contains(axis.x(*at)));
    for (at, _) in &starts {
        painter.vline(axis.x(*at), lane, (1.5, ui.visuals().strong_text_color()));
    }
    let label =
        |(at, words): &(Secs, String)| Label { at: *at, words: words.clone(), colour: GOOD };
    axis.labels(ui, &painter, lane.max + 2.0, &Vec::from_iter(starts.iter().map(label)));
    let listed = starts.iter().map(|(at, words)| format!("\n{:.2} s: {words}", at.0));
    let tip = String::from_iter(["Drag to shift the film".to_owned()].into_iter().chain(listed));
    grip.on_hover_text(widgets::legible(ui, &tip));
}
