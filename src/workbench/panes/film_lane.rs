//! The sound of the film that is the reference, with the starts that were measured in it.

use super::Env;
use crate::units::Secs;
use crate::workbench::axis::Axis;
use crate::workbench::widgets::{self, GOOD};
use egui::{Color32, Rect, Sense, Ui, pos2};

const HEIGHT: f32 = 34.0;
/// Starts that are nearer each other than this share a label.
const TOGETHER: Secs = Secs(0.02);

/// On the clock, earliest first, each with what starts then.
fn measured_starts(env: &Env) -> Vec<(Secs, String)> {
    let Some(reference) = env.state.reference() else { return Vec::new() };
    let films = env.state.matched.iter().flat_map(|matched| &matched.recordings);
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
        Some(_) if state.playback.hears_film => "film (heard)",
        Some(_) => "film (H to hear)",
    };
    let (lane, painter) = axis.lane(ui, name, HEIGHT);
    if let Some((cue, outline)) = sound {
        axis.waveform(&painter, lane, &cue, outline, GOOD.gamma_multiply(0.6));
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
    // The labels take turns at the top and at the bottom, so that each has more room.
    for (index, (at, words)) in starts.iter().enumerate() {
        painter.vline(axis.x(*at), lane, (1.5, Color32::WHITE));
        let top = if index % 2 == 0 { lane.min } else { lane.center() };
        let right =
            starts.get(index + 2).map_or(painter.clip_rect().right(), |next| axis.x(next.0));
        let room =
            Rect::from_min_max(pos2(axis.x(*at) + 3.0, top), pos2(right, top + HEIGHT / 2.0));
        widgets::text_in(ui, &painter, room, words, Color32::WHITE, false);
    }
    let listed = starts.iter().map(|(at, words)| format!("\n{:.2} s: {words}", at.0));
    let tip = String::from_iter(["Drag to shift the film".to_owned()].into_iter().chain(listed));
    grip.on_hover_text(widgets::legible(ui, &tip));
}
