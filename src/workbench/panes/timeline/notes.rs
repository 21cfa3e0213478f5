//! The notes and effects under a clip: naming them, following them, and moving a note.

use super::{DraggedSound, Env, tie_sound};
use crate::content::effects::Effect;
use crate::formats::prs::{Clip, Note};
use crate::machine::schedule::Run;
use crate::modding::writing::ClipEdit;
use crate::scene::PartKey;
use crate::sources::Loaded;
use crate::units::{Fraction, Secs};
use crate::workbench::axis::{Axis, Label};
use crate::workbench::command::{Command, Dialog};
use crate::workbench::icons;
use crate::workbench::widgets::{self, ACCENT, PICKED};
use egui::{Color32, Response, Sense, Ui, pos2};

/// What happens at one moment of a clip.
pub enum Happening<'a> {
    Note(&'a Run, &'a Note),
    Effect(Effect),
}

/// Earliest first. A clip that is cut short never reaches its later ones.
pub fn happenings<'a>(env: &Env, part: &PartKey, runs: &'a [Run]) -> Vec<(Secs, Happening<'a>)> {
    let mut all = Vec::new();
    for run in runs {
        let effects = match env.object() {
            Some(object) => object.effects_in_clip(),
            None => {
                env.machine.part_of(part).map(|part| part.effects_in(&run.clip)).unwrap_or_default()
            }
        };
        let notes = run.clip.notes.iter().map(|note| (note.at, Happening::Note(run, note)));
        let effects = effects.into_iter().map(|(at, effect)| (at, Happening::Effect(effect)));
        let timed = notes.chain(effects).map(|(at, happening)| (run.time_at(at), happening));
        all.extend(timed.filter(|(time, _)| *time <= run.stop));
    }
    all.sort_by(|a, b| a.0.0.total_cmp(&b.0.0));
    all
}

/// The note keeps its distance from the pointer, since its label may have stepped aside.
fn drag_note(ui: &Ui, env: &mut Env, axis: &Axis, response: &Response, run: &Run, note: &Note) {
    let grabbed = response.id.with("grabbed");
    if let Some(origin) =
        ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started())
    {
        ui.data_mut(|data| data.insert_temp(grabbed, origin.x));
    }
    let pointer =
        response.interact_pointer_pos().filter(|_| response.dragged() || response.drag_stopped());
    let Some((pointer, from)) = pointer.zip(ui.data(|data| data.get_temp::<f32>(grabbed))) else {
        return;
    };
    let time = axis.time(axis.x(run.time_at(note.at)) + pointer.x - from);
    let at = Fraction::new((time - run.start).0 * run.speed / run.clip.length.0.max(f32::EPSILON));
    let x = axis.x(run.time_at(at));
    ui.painter().vline(x, ui.clip_rect().y_range(), (1.0, PICKED));
    widgets::tag(
        ui,
        ui.painter(),
        pos2(x + 4.0, pointer.y - 18.0),
        &format!("{} at {}", note.name(), at.of(run.clip.length)),
        PICKED,
    );
    let mut edit = ClipEdit::of(&run.clip);
    if let Some(moved) =
        edit.notes.iter_mut().find(|other| *other == note).filter(|_| response.drag_stopped())
    {
        moved.at = at;
        env.send(Command::EditClip(run.clip.clone(), edit));
    }
}

pub fn edit_clip_ui(ui: &mut Ui, env: &mut Env, clip: &Loaded<Clip>) {
    if ui.button("Notes and length…").clicked() {
        env.send(Command::Dialog(Some(Dialog::EditClip(clip.clone()))));
    }
}

/// It takes a sound that is dropped on it.
fn note_ui(ui: &Ui, env: &mut Env, response: Response, run: &Run, note: &Note) {
    response.context_menu(|ui| edit_clip_ui(ui, env, &run.clip));
    let shift = run.time_at(note.at) - run.start;
    let response = widgets::named(response, &format!("Note {}", note.name()));
    if egui::DragAndDrop::has_payload_of_type::<DraggedSound>(ui.ctx()) {
        let colour = if response.contains_pointer() { PICKED } else { widgets::DIM };
        widgets::outline(ui.painter(), response.rect, widgets::ink(ui, colour));
    }
    let about = format!(
        "{} at {shift}, fraction {}. Drag it to move it, or drop a sound here to start it then.",
        note.name(),
        note.at
    );
    if let Some(sound) = response.dnd_release_payload::<DraggedSound>() {
        tie_sound(env, run, sound.0.clone(), shift);
    } else if response.on_hover_text(about).clicked() {
        env.send(Command::PauseAt(run.start + shift));
    }
}

fn effect_ui(ui: &Ui, env: &mut Env, response: Response, at: Secs, effect: &Effect) {
    let script = &effect.script;
    let about = format!(
        "The game starts the effect {script} at {at}. It is not drawn here. Click to read its script."
    );
    let response = widgets::named(response, &format!("Effect {script}"))
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    if response.on_hover_text(widgets::legible(ui, &about)).clicked() {
        let place = env.content.effects().get(script).copied();
        env.send(Command::ShowPlace(place.unwrap_or(effect.place)));
        if place.is_none() {
            env.send(Command::Say(format!(
                "The script {script} is in no source. This is its trigger."
            )));
        }
    }
}

/// Names the notes and effects under their runs.
pub fn happenings_ui(
    ui: &Ui,
    env: &mut Env,
    axis: &Axis,
    painter: &egui::Painter,
    top: f32,
    all: &[(Secs, Happening)],
) {
    let label = |(at, happening): &(Secs, Happening)| match happening {
        Happening::Note(_, note) => {
            Label { at: *at, words: note.name(), colour: Color32::from_gray(215) }
        }
        Happening::Effect(effect) => {
            Label { at: *at, words: format!("{}{}", icons::EFFECT, effect.script), colour: ACCENT }
        }
    };

    let rects = axis.labels(ui, painter, top, &Vec::from_iter(all.iter().map(label)));
    for (index, ((at, happening), rect)) in all.iter().zip(rects).enumerate() {
        let Some(rect) = rect else { continue };
        let response = ui.interact(rect, ui.next_auto_id().with(index), Sense::click_and_drag());
        match happening {
            Happening::Note(run, note) => {
                drag_note(ui, env, axis, &response, run, note);
                note_ui(ui, env, response, run, note)
            }
            Happening::Effect(effect) => effect_ui(ui, env, response, *at, effect),
        }
    }
}
