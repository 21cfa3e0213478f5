//! The whole route on one clock: a lane for each mesh, for the lights and for the sound.

mod notes;

use super::{Env, film_lane};
use crate::machine::RowId;
use crate::machine::file::SoundPick;
use crate::machine::route::Route;
use crate::machine::schedule::{Run, Schedule};
use crate::project::Selection;
use crate::rig::motion;
use crate::scene::PartKey;
use crate::units::Secs;
use crate::workbench::axis::{Axis, Label, Zoom};
use crate::workbench::command::Command;
use crate::workbench::widgets::{self, ACCENT, GOOD, PICKED};
use egui::{Color32, Key, Rect, Sense, Ui, pos2};
use notes::{edit_clip_ui, happenings, happenings_ui};

const LANE: f32 = 17.0;

/// A sound's name, on its way from a list to a transition or a note.
pub struct DraggedSound(pub String);

#[derive(Default)]
pub struct TimelinePane {
    zoom: Zoom,
    /// The route being typed.
    typed: Option<String>,
}

/// Has a sound start `shift` into a run: as its transition's sound, or as the lone clip's.
fn tie_sound(env: &mut Env, run: &Run, name: String, shift: Secs) {
    match transition_at(env, run.start) {
        Some((leg, id)) => {
            let delay =
                env.plan.route().map_or(Secs::ZERO, |route| run.start - route.legs[leg].start);
            pick_sound(env, id, name, delay + shift)
        }
        None => {
            env.edit(|o| {
                _ = o
                    .clip_sounds
                    .insert(run.clip.name.to_ascii_lowercase(), SoundPick::new(name, shift))
            });
            env.send(Command::HearOriginal(false));
        }
    }
    env.send(Command::Many(vec![
        Command::Audition(None),
        Command::Seek(run.start),
        Command::SetPlaying(true),
    ]));
}

fn runs_ui(ui: &mut Ui, env: &mut Env, axis: &Axis, part: &PartKey, runs: &[Run], colour: Color32) {
    let name = &part.to_string();
    let happenings = happenings(env, part, runs);
    let (whole, painter) =
        axis.lane(ui, name, if happenings.is_empty() { LANE } else { 2.0 * LANE });
    let lane = egui::Rangef::new(whole.min, whole.min + LANE);
    happenings_ui(ui, env, axis, &painter, lane.max + 2.0, &happenings);
    for run in runs {
        let bar = axis.bar(lane, run.start, run.stop);
        painter.rect_filled(
            bar.with_max_x(axis.x(run.unlock.min(run.stop)).max(bar.left() + 2.0)),
            2.0,
            colour.gamma_multiply(0.5),
        );
        if run.stop > run.unlock {
            painter.rect_filled(
                axis.bar(lane, run.unlock, run.stop),
                2.0,
                colour.gamma_multiply(0.2),
            );
        }
        let x = |at: crate::units::Fraction| axis.x(run.time_at(at));
        let mut ticks = egui::Mesh::default();
        let mut last = f32::MIN;
        for x in
            motion::key_times(&run.clip.tracks).into_iter().map(x).filter(|&x| x <= bar.right())
        {
            if x - last >= 3.0 {
                ticks.add_colored_rect(
                    Rect::from_min_max(pos2(x, lane.max - 2.0), pos2(x + 1.0, lane.max)),
                    widgets::ink(ui, colour),
                );
                last = x;
            }
        }
        painter.add(ticks);
        let tail = if run.stop > run.unlock { ", shaded once input is back" } else { "" };
        let clip = env.machine.short(&run.clip.name);
        // The lane already names the mesh.
        let clip = clip.strip_prefix(&format!("{name}_")).unwrap_or(clip);
        let speed =
            if run.speed == 1.0 { String::new() } else { format!(" at {:.2}×", run.speed) };
        axis.caption(ui, &painter, bar, &format!("{clip}, {}{speed}{tail}", run.clip.length));
    }
    let label = Rect::from_x_y_ranges(ui.max_rect().left()..=painter.clip_rect().left(), lane);
    if widgets::named(
        ui.interact(label, ui.scope_id().with(name), Sense::CLICK),
        &format!("Lane of {name}"),
    )
    .clicked()
    {
        env.select(Selection::of_part(part));
    }
}

/// The clips that are on the clock.
pub fn clip_lanes_ui(ui: &mut Ui, env: &mut Env, axis: &Axis) {
    if let Some(schedule) = env.plan.route() {
        for (index, part) in env.machine.parts.iter().enumerate() {
            let runs = schedule.runs(index);
            if !runs.is_empty() {
                runs_ui(ui, env, axis, &part.key(), &runs, widgets::hue(index));
            }
        }
    } else if let Some(clip) = env.plan.clip() {
        let player = env.frame.posed.iter().find(|(_, posed)| posed.clip.as_ref() == Some(clip));
        let part = player.map_or(PartKey::piece("clip"), |(part, _)| part.clone());
        let run = Run {
            clip: clip.clone(),
            start: Secs::ZERO,
            speed: 1.0,
            unlock: clip.length,
            stop: clip.length,
        };
        runs_ui(ui, env, axis, &part, &[run], ACCENT);
    }
}

fn light_lanes_ui(ui: &mut Ui, env: &Env, axis: &Axis, schedule: &Schedule) {
    for part in &env.machine.parts {
        let rig = env.machine.config.lights.get(&part.spec.template.to_ascii_lowercase());
        let ramps: Vec<_> = rig
            .iter()
            .flat_map(|rig| rig.ramps(&schedule.light_events))
            .filter(|ramp| ramp.1 >= Secs::ZERO)
            .collect();
        if ramps.is_empty() {
            continue;
        }
        let (lane, painter) = axis.lane(ui, &format!("{} light", part.spec.name), LANE - 3.0);
        for (what, start, ramp) in ramps {
            let bar = axis.bar(lane, start, start + ramp.length);
            let height = |colour: glam::Vec3| {
                egui::lerp(lane.max..=lane.min, colour.max_element().clamp(0.0, 1.0))
            };
            painter.rect_filled(bar, 2.0, ui.visuals().faint_bg_color);
            painter.line_segment(
                [pos2(bar.left(), height(ramp.from)), pos2(bar.right(), height(ramp.to))],
                (
                    1.5,
                    widgets::ink(ui, if what == "light" { Color32::WHITE } else { Color32::GRAY }),
                ),
            );
        }
    }
}

/// The id of the transition under way at `time`, or of the first one.
fn transition_at(env: &Env, time: Secs) -> Option<(usize, RowId)> {
    let schedule = env.plan.route()?;
    let index = schedule.leg_index(time).max(1);
    Some((index, env.machine.file.transitions[schedule.legs.get(index)?.transition?].id()))
}

fn pick_sound(env: &mut Env, id: RowId, name: String, shift: Secs) {
    env.edit(|o| _ = o.sounds.insert(id, SoundPick::new(name, shift)));
    env.send(Command::HearOriginal(false));
}

fn sound_lane_ui(ui: &mut Ui, env: &mut Env, axis: &Axis) {
    let (whole, painter) = axis.lane(ui, "sound", 24.0 + LANE);
    let lane = egui::Rangef::new(whole.min, whole.max - LANE);
    let name = |cue: &crate::audio::Timed| Label {
        at: cue.at,
        words: env.machine.short(&cue.sound.name).into(),
        colour: PICKED,
    };
    let mut names: Vec<_> = env.derived.timeline.cues.iter().map(name).collect();
    names.sort_by(|a, b| a.at.0.total_cmp(&b.at.0));
    axis.labels(ui, &painter, lane.max + 2.0, &names);
    for cue in &env.derived.timeline.cues {
        let bar = axis.waveform(&painter, lane, cue, &env.outline(&cue.sound), PICKED);
        let Some(schedule) = env.plan.route() else { continue };
        let planned = schedule.cues.iter().find(|planned| {
            planned.at == cue.at && planned.name.eq_ignore_ascii_case(&cue.sound.name)
        });
        let Some(leg) =
            planned.and_then(|planned| planned.leg).filter(|_| bar.intersects(painter.clip_rect()))
        else {
            continue;
        };

        let grip = widgets::named(
            ui.interact(bar.intersect(painter.clip_rect()), ui.scope_id().with(leg), Sense::DRAG),
            &format!("Sound of leg {leg}"),
        );
        let grip = grip
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal)
            .on_hover_text("Drag to shift it");
        if grip.drag_delta().x != 0.0 {
            let start = schedule.legs[leg].start;
            let shift = cue.at - start + axis.time(grip.drag_delta().x) - axis.time(0.0);
            if let Some((_, id)) = transition_at(env, start) {
                pick_sound(env, id, cue.sound.name.to_string(), shift);
            }
        }
    }
}

fn sound_controls_ui(ui: &mut Ui, env: &mut Env, schedule: &Schedule) {
    let Some((leg, id)) = transition_at(env, env.state.time()) else { return };
    let machine = env.machine;
    let cue = schedule.cues.iter().find(|cue| cue.leg == Some(leg));
    let mut shift = cue.map_or(Secs::ZERO, |cue| cue.at - schedule.legs[leg].start);
    ui.separator();
    widgets::choice(
        ui,
        "Sound of this transition",
        160.0,
        format!("{id}: {}", cue.map_or("silent", |cue| machine.short(&cue.name))),
        |ui| {
            for sound in machine
                .sounds()
                .iter()
                .filter(|sound| ui.button(format!("Use {}", machine.short(&sound.name))).clicked())
                .collect::<Vec<_>>()
            {
                pick_sound(env, id.clone(), sound.name.to_string(), shift);
            }
        },
    );
    if let Some(cue) = cue
        && ui
            .add(
                egui::DragValue::new(&mut shift.0)
                    .speed(0.005)
                    .range(-60.0..=60.0)
                    .prefix("shift ")
                    .suffix(" s")
                    .max_decimals(3),
            )
            .accessible_name("Shift")
            .changed()
    {
        pick_sound(env, id.clone(), cue.name.clone(), shift);
    }
    for (label, original) in [("A: the file's", true), ("B: yours", false)]
        .into_iter()
        .filter(|_| !env.state.project.view.overrides.sounds.is_empty())
        .collect::<Vec<_>>()
    {
        if ui.selectable_label(env.state.playback.hears_original() == original, label).clicked() {
            env.send(Command::Many(vec![
                Command::HearOriginal(original),
                Command::Seek(schedule.legs[leg].start),
                Command::SetPlaying(true),
            ]));
        }
    }
}

impl TimelinePane {
    fn route_ui(&mut self, ui: &mut Ui, env: &mut Env, schedule: &Schedule) {
        let machine = env.machine;
        let route = env.state.project.view.route();
        let legs = &schedule.legs;
        let codes: Vec<_> =
            legs.iter().map(|leg| machine.file.screens[leg.screen].code()).collect();
        let mut text = self.typed.take().unwrap_or_else(|| codes.join(" > "));
        ui.label("Route");
        let field = ui
            .add(egui::TextEdit::singleline(&mut text).desired_width(150.0))
            .accessible_name("Route");
        if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            env.send(
                text.parse::<Route>()
                    .map_or_else(Command::Say, |route| Command::Go(route, Some(Secs::ZERO))),
            );
        }
        self.typed = field
            .on_hover_text(
                "State codes, such as mm sp lg sp, then Enter. lg@2 starts that step at 2 s.",
            )
            .has_focus()
            .then_some(text);
        widgets::choice(ui, "Add to the route", 70.0, "Add…", |ui| {
            for row in machine
                .file
                .leaving(codes[codes.len() - 1])
                .filter(|row| ui.button(format!("then {}", row.code())).clicked())
                .collect::<Vec<_>>()
            {
                env.send(Command::Go(route.clone().then(row.code()), Some(schedule.rest())));
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let state = env.state;
        let route = env.plan.route();
        ui.horizontal_wrapped(|ui| {
            if let Some(schedule) = env.schedule() {
                self.route_ui(ui, env, schedule);
            }

            ui.add(
                egui::DragValue::new(&mut self.zoom.factor)
                    .speed(0.05)
                    .range(1.0..=100.0)
                    .prefix("zoom ")
                    .max_decimals(1),
            )
            .accessible_name("Zoom");
            if let Some(schedule) = route {
                sound_controls_ui(ui, env, schedule);
            } else if let Some(clip) = env.plan.clip() {
                edit_clip_ui(ui, env, clip);
            }
        });
        if state.length() == Secs::ZERO {
            return widgets::hint(
                ui,
                "A settled screen stands still. Add a step to the route, click an edge of the state graph, or use the menu with the Play tool.",
            );
        }
        let area = ui.available_rect_before_wrap();
        let axis = Axis::new(ui, env, "Timeline axis", state.length(), &mut self.zoom);
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            film_lane::show(ui, env, &axis);
            sound_lane_ui(ui, env, &axis);
            clip_lanes_ui(ui, env, &axis);
            if let Some(schedule) = route {
                light_lanes_ui(ui, env, &axis, schedule);
            }
        });
        let legs = route.map_or(&[][..], |schedule| &schedule.legs[1..]);
        let unlock = |leg: &crate::machine::schedule::Leg| {
            let words = format!("{} unlocks", env.machine.file.screens[leg.screen].code());
            Label { at: leg.unlock, words, colour: GOOD }
        };
        axis.marks(ui, &Vec::from_iter(legs.iter().map(unlock)));
        axis.playhead(state.time());
        let pointer = ui.ctx().pointer_interact_pos().filter(|pointer| area.contains(*pointer));
        if let Some((sound, pointer)) =
            egui::DragAndDrop::payload::<DraggedSound>(ui.ctx()).zip(pointer)
            && let Some((_, id)) = transition_at(env, axis.time(pointer.x))
        {
            widgets::tag(
                ui,
                ui.painter(),
                pointer + egui::vec2(12.0, 0.0),
                &format!("Drop on {id}"),
                ACCENT,
            );
            if ui.input(|input| input.pointer.any_released()) {
                pick_sound(env, id, sound.0.clone(), Secs::ZERO);
            }
        }
    }
}
