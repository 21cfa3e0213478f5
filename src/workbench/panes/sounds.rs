//! Auditions a sound against the lengths of the clips.

use super::Env;
use super::timeline::{self, DraggedSound};
use crate::probe::catalogue;
use crate::probe::receipts::Measure;
use crate::project::Scrub;
use crate::units::Secs;
use crate::workbench::axis::{Axis, Zoom};
use crate::workbench::command::Command;
use crate::workbench::transport;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, BRASS, Columns, PICKED, WARN, picked};
use egui::{Color32, Sense, Ui};

#[derive(Default)]
pub struct Sounds {
    zoom: Zoom,
}

fn list_ui(ui: &mut Ui, env: &mut Env) {
    let (machine, state) = (env.machine, env.state);
    let mut sounds = machine.sounds();
    sounds.extend(env.present.programme.auditioned.clone().filter(|sound| !sounds.contains(sound)));
    let columns = Columns([("Click to hear", Fill), ("Length", Right(56.0))]);
    columns.header(ui);
    widgets::rows(ui, "sounds", sounds.len(), None, |ui, index| {
        let sound = &sounds[index];
        let cells = [machine.short(&sound.name), &format!("{:.2} s", sound.length().0)];
        let response = columns
            .row(ui, picked(env.present.programme.auditioned.as_ref() == Some(sound)), cells)
            .interact(Sense::DRAG);
        if response.clicked() {
            env.send(Command::Audition(Some(sound.name.to_string())));
        }
        response.dnd_set_drag_payload(DraggedSound(sound.name.to_string()));
        env.pins(&response, || {
            vec![(
                format!("{}: seconds", sound.name),
                Measure::SoundLength { sound: sound.name.to_string() },
            )]
        });
    });
}

/// A bar for each length that clips have. Clicking one plays a clip of that length with the sound.
fn lengths_ui(ui: &mut Ui, env: &mut Env, axis: &Axis, start: Secs) {
    let entries = env.catalogue().ready().unwrap_or_default();
    let groups: Vec<_> = catalogue::by_length(&entries).collect();
    for group in groups.into_iter().rev() {
        let Some(first) = group.iter().find(|entry| !entry.still) else { continue };
        let (lane, painter) = axis.lane(ui, &format!("{} × {}", first.seconds, group.len()), 15.0);
        let bar = axis.bar(lane, start, start + first.seconds);
        painter.rect_filled(bar, 2.0, Color32::from_rgb(62, 68, 82));
        let names =
            group.iter().map(|entry| env.machine.short(&entry.name)).collect::<Vec<_>>().join(", ");
        axis.caption(ui, &painter, bar, &names);
        let response = widgets::named(
            ui.interact(
                bar.intersect(painter.clip_rect()),
                ui.scope_id().with(&first.name),
                Sense::CLICK,
            ),
            &format!("Clips of {}", first.seconds),
        );
        if response
            .on_hover_text(widgets::legible(
                ui,
                &format!("Click to play the first with the sound: {names}"),
            ))
            .clicked()
        {
            env.send(Command::Scrub(
                Some(Scrub { part: first.part.clone(), clip: first.name.clone() }),
                Some(Secs::ZERO),
            ));
            env.send(Command::SetPlaying(true));
        }
    }
}

impl Sounds {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let (state, programme) = (env.state, &env.present.programme);
        egui::Panel::left("list")
            .frame(egui::Frame::new().inner_margin(egui::Margin { right: 6, ..Default::default() }))
            .default_size(200.0)
            .show(ui, |ui| list_ui(ui, env));
        egui::CentralPanel::no_frame().frame(egui::Frame::new().inner_margin(egui::Margin { left: 6, ..Default::default() })).show(ui, |ui| {
            let cue = programme.cues.iter().rfind(|cue| cue.at <= state.time()).or(programme.cues.first());
            ui.horizontal_wrapped(|ui| {
                transport::buttons_ui(ui, env, "sounds");
                let mut volume = state.project.settings.volume;
                if ui.add(egui::Slider::new(&mut volume, 0.0..=1.0).show_value(false).text("Volume")).changed() {
                    env.send(Command::SetVolume(volume));
                }
                if state.playback.audition.is_some() && ui.button("Stop auditioning").clicked() {
                    env.send(Command::Audition(None));
                }
                cue.iter().for_each(|cue| _ = ui.weak(format!("{}, {}", cue.sound.length(), cue.sound.describe())));
            });
            if state.playback.audio.trouble().is_some() {
                ui.colored_label(WARN, "There is no audio device, so nothing is heard. The clock and the picture still run.");
            }
            if cue.is_none() {
                widgets::hint(ui, "Click a sound on the left, or any in the Archives pane. Then click a bar, or choose a transition above, to see it move.");
            }
            let axis = Axis::new(ui, env, "Sound axis", state.length().max(Secs(4.0)), &mut self.zoom);
            widgets::scrolling(ui, |ui| {
                ui.spacing_mut().item_spacing.y = 2.0;
                if let Some(cue) = cue {
                    let (lane, painter) = axis.lane(ui, env.machine.short(&cue.sound.name), 54.0);
                    programme.cues.iter().for_each(|cue| _ = axis.waveform(&painter, lane, cue, &env.outline(&cue.sound), PICKED));
                }
                timeline::clip_lanes_ui(ui, env, &axis);
                lengths_ui(ui, env, &axis, cue.map_or(Secs::ZERO, |cue| cue.at));
            });
            if let Some(cue) = cue {
                axis.mark(ui, cue.at + env.outline(&cue.sound).audible_length(), "fades out", BRASS.gamma_multiply(0.7));
            }
            axis.playhead(state.time());
        });
    }
}
