//! Auditions a sound against the clips of the menu or of an object.

mod clips;
mod ranking;

use super::timeline::{self, DraggedSound};
use super::{Env, film_lane};
use crate::audio::Timed;
use crate::audio::spectrum::Spectrum;
use crate::formats::sound::Sound;
use crate::machine::route::Route;
use crate::sources::FileId;
use crate::survey::audition::{self, ClipChoice, Playing, SoundChoice};
use crate::survey::receipts::Measure;
use crate::units::Secs;
use crate::workbench::axis::{Axis, Label, Zoom};
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Columns, DIM, Filtered, PICKED, WARN, WHOLE, picked};
use egui::{Color32, Rect, RichText, Sense, Ui};
use std::collections::HashMap;
use std::sync::Arc;

const COLUMNS: Columns<2> = Columns([("Sound", Fill), ("Length", Right(50.0))]);
/// The axis shows at least this much, and makes no room beforehand for what is as long as music.
const LEAST_SPAN: Secs = Secs(2.0);
const LONGEST_EFFECT: Secs = Secs(15.0);

/// The object's name and its template's, or none for the menu.
type Subject = Option<(String, Option<Arc<str>>)>;

/// A pane that is less high than this has its lists beside the lanes, and not below them.
const ROOMY: f32 = 440.0;
const WAVEFORM_HEIGHT: f32 = 36.0;
const CLIP_LANES_HEIGHT: f32 = 76.0;
const SPECTROGRAM_HEIGHT: f32 = 54.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Sounds,
    Ranking,
    Clips,
}

#[derive(Default)]
pub struct SoundsPane {
    tab: Tab,
    ranking: ranking::RankingTab,
    clip_list: clips::ClipsTab,
    zoom: Zoom,
    /// The longest of the subject's own sounds, and the most that the axis has had to show for it.
    longest_sound: Query<Subject, Secs>,
    span: (Subject, Route, Secs),
    filter: String,
    sounds: Query<(Subject, String), Vec<SoundChoice>>,
    /// Only the rows in sight are decoded, since an install has thousands.
    lengths: Query<Vec<FileId>, HashMap<FileId, Secs>>,

    clips: Query<Subject, Vec<Vec<ClipChoice>>>,
    spectrum: Query<FileId, Spectrum>,
}

fn subject(env: &Env) -> Subject {
    env.object().map(|object| {
        (object.name.clone(), object.template.as_ref().map(|template| template.name().clone()))
    })
}

fn sound_ui(ui: &mut Ui, env: &mut Env, choice: &SoundChoice, length: Option<&Secs>) {
    let name = env.content.sources().stem(choice.file);
    let label = match &choice.events[..] {
        "" => env.machine.short(name).to_owned(),
        events => format!("{events}: {name}"),
    };
    let is_heard = env.derived.timeline.cues.iter().any(|cue| cue.sound.id == choice.file);
    let length = length.map(|length| format!("{:.2} s", length.0)).unwrap_or_default();
    let style = picked(is_heard).colour((!choice.is_own).then_some(DIM));
    let response = COLUMNS.row(ui, style.draggable(), [&label, &length]);
    if response.clicked() {
        env.send(Command::ShowFile(choice.file));
    }
    response.dnd_set_drag_payload(DraggedSound(name.into()));
    env.pins(&response, || {
        vec![(format!("{name}: seconds"), Measure::SoundLength { sound: name.into() })]
    });
}

fn play(env: &mut Env, choice: &ClipChoice) {
    env.send(match choice.playing.clone() {
        Playing::AnimationChoice(animation) => Command::Animate(animation),
        Playing::Scrub(scrub) => Command::Many(vec![
            Command::Scrub(Some(scrub), Some(Secs::ZERO)),
            Command::SetPlaying(true),
        ]),
    });
}

/// One bar for all the clips of one length. Clicking it plays its clip, or offers them all.
fn bar_ui(ui: &mut Ui, env: &mut Env, axis: &Axis, start: Secs, group: &[ClipChoice]) {
    let length = group[0].length;
    let (lane, painter) = axis.lane(ui, &format!("{length} × {}", group.len()), 15.0);
    let bar = axis.bar(lane, start, start + length);
    painter.rect_filled(bar, 2.0, ui.visuals().widgets.inactive.bg_fill);
    let names: Vec<_> = group.iter().take(12).map(|choice| choice.label.as_str()).collect();
    axis.caption(ui, &painter, bar, &names.join("; "));
    let response = ui.interact(
        bar.intersect(painter.clip_rect()),
        ui.scope_id().with(length.0.to_bits()),
        Sense::click(),
    );
    let response = widgets::named(response, &format!("Clips of {length}"))
        .on_hover_cursor(egui::CursorIcon::PointingHand);
    if let [only] = group {
        if response.clicked() {
            play(env, only);
        }
        return;
    }
    let stays_open = egui::PopupCloseBehavior::CloseOnClickOutside;
    egui::Popup::menu(&response).close_behavior(stays_open).show(|ui| {
        Filtered::show(ui, "Filter clips", |ui, list| {
            for choice in group {
                if list.item(ui, false, &format!("Play {}", choice.label)) {
                    play(env, choice);
                }
            }
        });
    });
}

fn controls_ui(ui: &mut Ui, env: &mut Env, cue: Option<&Timed>) {
    let state = env.state;
    widgets::toolbar(ui, |ui| {
        let mut volume = state.project.settings.volume;
        if ui
            .add(egui::Slider::new(&mut volume, 0.0..=1.0).show_value(false).text("Volume"))
            .changed()
        {
            env.send(Command::SetVolume(volume));
        }
        let stop = egui::Button::new("Stop auditioning");
        if ui.add_enabled(state.playback.audition().is_some(), stop).clicked() {
            env.send(Command::Audition(None));
        }
        let clip = env.plan.clip().map(|clip| clip.name.to_ascii_lowercase());
        if let Some(clip) =
            clip.filter(|clip| state.project.view.overrides.clip_sounds.contains_key(clip))
            && ui.button("Take my sound off this clip").clicked()
        {
            env.edit(|o| _ = o.clip_sounds.remove(&clip));
        }
        if let Some(cue) = cue {
            ui.weak(format!("{}, {}", cue.sound.length(), cue.sound.describe()));
        }
    });
    let missing = env.object().map(|object| audition::missing_voice(env.builder, object));
    if let Some(missing) = missing.filter(|missing| !missing.is_empty()) {
        let words = format!("Missing from its voice: {}", Vec::from_iter(missing).join(", "));
        let words = RichText::new(widgets::legible(ui, &words)).color(widgets::ink(ui, WARN));
        ui.add(egui::Label::new(words).truncate());
    }
    match state.playback.trouble() {
        Some(_) => widgets::line(
            ui,
            WARN,
            "There is no audio device, so nothing is heard. The clock and the picture still run.",
        ),
        None => widgets::line(
            ui,
            DIM,
            "Click a sound to hear it, then a bar to see a clip move with it. Drag a sound onto a note to start it there.",
        ),
    };
}

impl SoundsPane {
    fn list_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::filter_field(ui, &mut self.filter, "Filter sounds");
        let builder = env.builder.clone();
        let timeline = env.derived.timeline.clone();
        let words = self.filter.trim().to_lowercase();
        let sounds =
            self.sounds.get(&env.query_context, (subject(env), words.clone()), move |_| {
                let mut sounds = audition::sounds(&builder, timeline.plan.object());
                sounds.retain(|choice| {
                    choice.events.contains(&words)
                        || builder
                            .content
                            .sources()
                            .stem(choice.file)
                            .to_lowercase()
                            .contains(&words)
                });
                sounds
            });
        let Some(sounds) = sounds.or_say(ui, "Listing") else { return };
        if sounds.is_empty() {
            return widgets::hint(
                ui,
                if self.filter.trim().is_empty() {
                    "The sources hold no sounds. The game's are in Sound.dsres."
                } else {
                    "No sound matches."
                },
            );
        }
        let lengths = self.lengths.latest(&env.query_context).ready().unwrap_or_default();
        let mut in_sight = Vec::new();
        COLUMNS.header(ui);
        widgets::rows(ui, "sounds", sounds.len(), None, |ui, index| {
            in_sight.push(sounds[index].file);
            sound_ui(ui, env, &sounds[index], lengths.get(&sounds[index].file));
        });
        let builder = env.builder.clone();
        self.lengths.get(&env.query_context, in_sight.clone(), move |_| {
            let sounds =
                in_sight.into_iter().flat_map(|file| builder.content.library.load::<Sound>(file));
            sounds.map(|sound| (sound.id, sound.length())).collect()
        });
    }

    fn spectrogram_ui(&mut self, ui: &mut Ui, env: &mut Env, axis: &Axis, cue: &Timed) {
        let sound = cue.sound.clone();
        let spectrum = self
            .spectrum
            .exact(&env.query_context, sound.id, move |_| Spectrum::of(&sound))
            .ready();
        let strikes = spectrum.iter().flat_map(|spectrum| &spectrum.strikes);
        let name = spectrum
            .as_ref()
            .map_or("spectrogram".into(), |_| format!("onsets: {}", strikes.clone().count()));
        let (lane, painter) = axis.lane(ui, &name, SPECTROGRAM_HEIGHT);
        let bar = axis.bar(lane, cue.at, cue.end());
        if let Some(spectrum) = &spectrum {
            painter.image(
                env.shared.textures.get(ui.ctx(), spectrum, 0, false, Spectrum::picture),
                bar,
                WHOLE,
                Color32::WHITE,
            );
        }
        for (index, strike) in strikes.enumerate() {
            let tip = egui::pos2(
                axis.x(cue.at + Secs(strike.at.0 / cue.rate)),
                lane.min + 4.0 + 6.0 * strike.strength,
            );
            let corners =
                vec![tip, egui::pos2(tip.x - 4.0, lane.min), egui::pos2(tip.x + 4.0, lane.min)];
            painter.add(egui::Shape::convex_polygon(
                corners,
                Color32::WHITE,
                (1.0, Color32::BLACK),
            ));
            let words = format!("Onset at {:.2} s, strength {:.2}", strike.at.0, strike.strength);
            let target =
                Rect::from_center_size(tip, egui::vec2(10.0, 20.0)).intersect(painter.clip_rect());
            widgets::named(
                ui.interact(target, ui.scope_id().with(("strike", index)), Sense::hover()),
                &words,
            )
            .on_hover_text(words);
        }
    }

    /// It has room for the subject's longest sound, and never shrinks for a shorter one.
    fn span(&mut self, env: &Env, longest_clip: Secs) -> Secs {
        let (builder, timeline) = (env.builder.clone(), env.derived.timeline.clone());
        let longest_sound = self.longest_sound.exact(&env.query_context, subject(env), move |_| {
            let own = audition::sounds(&builder, timeline.plan.object())
                .into_iter()
                .filter(|choice| choice.is_own);
            let sounds = own.flat_map(|choice| builder.content.library.load::<Sound>(choice.file));
            sounds
                .map(|sound| sound.length())
                .filter(|length| *length < LONGEST_EFFECT)
                .fold(Secs::ZERO, Secs::max)
        });
        let route = env.state.project.view.route();
        if (&self.span.0, &self.span.1) != (&subject(env), route) {
            self.span = (subject(env), route.clone(), LEAST_SPAN);
        }
        let lengths = [
            env.state.length(),
            longest_clip,
            longest_sound.ready().map_or(Secs::ZERO, |length| *length),
        ];
        self.span.2 = lengths.into_iter().fold(self.span.2, Secs::max);
        self.span.2
    }

    fn lanes_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let state = env.state;
        let timeline = &env.derived.timeline;
        let cue =
            timeline.cues.iter().rfind(|cue| cue.at <= state.time()).or(timeline.cues.first());
        controls_ui(ui, env, cue);
        let builder = env.builder.clone();
        let timeline_now = timeline.clone();
        let groups = self.clips.exact(&env.query_context, subject(env), move |progress| {
            audition::clips(&builder, timeline_now.plan.object(), progress)
        });
        let groups = groups.ready().unwrap_or_default();
        let span = self.span(env, groups.first().map_or(Secs::ZERO, |group| group[0].length));
        let axis = Axis::new(ui, env, "Sound axis", span, &mut self.zoom);
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            film_lane::show(ui, env, &axis);
            if let Some(cue) = cue {
                let (lane, painter) =
                    axis.lane(ui, env.machine.short(&cue.sound.name), WAVEFORM_HEIGHT);
                for cue in &timeline.cues {
                    axis.waveform(&painter, lane, cue, &env.outline(&cue.sound), PICKED);
                }
                self.spectrogram_ui(ui, env, &axis, cue);
            } else {
                // So that the bars do not move when a sound is clicked.
                axis.lane(ui, "no sound yet", WAVEFORM_HEIGHT);
                axis.lane(ui, "", SPECTROGRAM_HEIGHT);
            }
            // It keeps its height when a clip comes, so that the bars stay under the pointer.
            let lanes = egui::ScrollArea::vertical().id_salt("clips").auto_shrink(false);
            lanes.max_height(CLIP_LANES_HEIGHT).min_scrolled_height(CLIP_LANES_HEIGHT).show(
                ui,
                |ui| {
                    timeline::clip_lanes_ui(ui, env, &axis);
                    if env.plan.clip().is_none()
                        && env.plan.route().is_none_or(|route| route.legs.len() < 2)
                    {
                        axis.lane(ui, "no clip yet", 17.0);
                    }
                },
            );
            let start = cue.filter(|_| env.plan.route().is_some()).map_or(Secs::ZERO, |cue| cue.at);
            for group in groups.iter() {
                bar_ui(ui, env, &axis, start, group);
            }
        });
        if let Some(cue) = cue {
            let audible = Secs(env.outline(&cue.sound).audible_length().0 / cue.rate);
            axis.marks(
                ui,
                &[Label { at: cue.at + audible, words: "fades out".into(), colour: DIM }],
            );
        }
        axis.playhead(state.time());
    }

    /// The ranking and the catalogue are the menu's.
    fn lists_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        if env.object().is_some() {
            return self.list_ui(ui, env);
        }
        ui.horizontal(|ui| {
            for (tab, name) in
                [(Tab::Sounds, "All sounds"), (Tab::Ranking, "Best fit"), (Tab::Clips, "All clips")]
            {
                ui.selectable_value(&mut self.tab, tab, name);
            }
        });
        match self.tab {
            Tab::Sounds => self.list_ui(ui, env),
            Tab::Ranking => self.ranking.show(ui, env),
            Tab::Clips => self.clip_list.show(ui, env),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let size = ui.available_size();
        let none = egui::Margin::ZERO;
        let (lists, margins) = if size.y >= ROOMY {
            let panel =
                egui::Panel::bottom("lists below").resizable(true).default_size(size.y * 0.38);
            (panel, [egui::Margin { top: 6, ..none }, egui::Margin { bottom: 4, ..none }])
        } else {
            let is_wide = env.object().is_none() && self.tab != Tab::Sounds;
            let panel = if is_wide {
                egui::Panel::left("table").default_size(size.x * 0.5)
            } else {
                egui::Panel::left("list").default_size((size.x * 0.28).clamp(150.0, 270.0))
            };
            (panel, [egui::Margin { right: 6, ..none }, egui::Margin { left: 6, ..none }])
        };
        let [of_lists, of_lanes] = margins.map(|margin| egui::Frame::new().inner_margin(margin));
        lists.frame(of_lists).show(ui, |ui| {
            ui.take_available_space();
            self.lists_ui(ui, env)
        });
        egui::CentralPanel::no_frame().frame(of_lanes).show(ui, |ui| self.lanes_ui(ui, env));
    }
}
