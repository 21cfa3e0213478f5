//! A graph editor that only reads: how the selected bones move through a clip, and how two clips differ.

mod comparing;
mod movers;
mod plot;
mod sheet;

use super::Env;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::inspect::tables;
use crate::object::{AnimationChoice, ChoreChoice};
use crate::project::{Scrub, Selection};
use crate::rig::Posed;
use crate::rig::motion::{self, Channel, Curve};
use crate::rig::movement::Movement;
use crate::scene::PartKey;
use crate::sources::{FileId, Loaded};
use crate::units::{Fraction, Secs};
use crate::workbench::command::{Aid, Command};
use crate::workbench::icons;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, Changed, Filtered};
use egui::{Margin, RichText, Ui};
use plot::Series;

const MOST_BONES: usize = 6;
const ANSWER_HEIGHT: f32 = 58.0;
const LIST_WIDTH: f32 = 220.0;
/// A smaller pane leaves out the list beside the plot, or the sheet below it.
const ROOMY: egui::Vec2 = egui::vec2(520.0, 400.0);

/// What is plotted.
#[derive(Clone, PartialEq)]
struct Plotted {
    /// None for a clip that no mesh fits. Its tracks then stand for bones.
    mesh: Option<(PartKey, Loaded<Mesh>)>,
    clip: Loaded<Clip>,
    other: Option<Loaded<Clip>>,
    bones: Vec<usize>,
    channel: Channel,
    world: bool,
}

impl Plotted {
    fn mesh(&self) -> Option<&Mesh> {
        self.mesh.as_ref().map(|(_, mesh)| &**mesh)
    }

    fn curve<'a>(&'a self, clip: &'a Clip, bone: usize) -> Curve<'a> {
        Curve { mesh: self.mesh(), clip, bone, channel: self.channel, world: self.world }
    }

    fn name_of(&self, bone: usize) -> &str {
        self.mesh().map_or_else(|| &self.clip.tracks[bone].bone, |mesh| &mesh.bones[bone].name)
    }

    fn movement(&self, bone: usize) -> Movement {
        match self.mesh() {
            Some(mesh) => Movement::of(mesh, &self.clip, bone),
            None => Movement::of_track(&self.clip.tracks[bone], glam::Quat::IDENTITY),
        }
    }

    /// Stops the clock at a place in the clip, after putting the clip on it if need be.
    fn scrub_to(&self, env: &mut Env, at: Fraction) {
        let Some((part, _)) = &self.mesh else { return };
        // On the route the whole machine moves with the playhead.
        let index = env.machine.parts.iter().position(|candidate| candidate.key() == *part);
        let runs = env
            .plan
            .route()
            .zip(index)
            .map(|(schedule, index)| schedule.runs(index))
            .unwrap_or_default();
        let run = runs.iter().rfind(|run| run.clip == self.clip && run.start <= env.state.time());
        if run.is_none() && env.plan.clip() != Some(&self.clip) {
            put_on_the_clock(env, part, self.clip.id, None);
        }
        env.send(Command::PauseAt(run.map_or(at.of(self.clip.length), |run| run.time_at(at))));
    }
}

/// As its chore, if the object has one that plays it.
fn put_on_the_clock(env: &mut Env, part: &PartKey, clip: FileId, time: Option<Secs>) {
    let scrub = Scrub { part: part.to_string(), clip: env.content.sources().address(clip) };
    env.send(match movers::chore_of(env, clip) {
        Some(chore) => Command::Animate(AnimationChoice::Chore(ChoreChoice::of(chore))),
        None => Command::Scrub(Some(scrub), time),
    });
}

fn play(env: &mut Env, part: &PartKey, clip: FileId) {
    put_on_the_clock(env, part, clip, Some(Secs::ZERO));
    env.send(Command::SetPlaying(true));
}

fn clip_list(
    ui: &mut Ui,
    env: &mut Env,
    list: &mut Filtered,
    mesh: &Loaded<Mesh>,
    current: Option<FileId>,
) -> Option<FileId> {
    let clips = env.clips_for(mesh).or_hold_list(ui, "Finding the clips that fit")?;
    let mut chosen = None;
    for fitting in clips.iter() {
        if list.item(ui, current == Some(fitting.file), &widgets::clip_label(env.machine, fitting))
        {
            chosen = Some(fitting.file);
        }
    }
    chosen
}

#[derive(Default)]
pub struct CurvesPane {
    pub channel: Channel,
    /// The user has chosen the channel for these bones. Until then it follows their motion.
    is_channel_chosen: bool,
    world: bool,
    /// Of a clip that has no mesh.
    track: usize,
    seen_bones: Changed<(Option<PartKey>, Vec<String>)>,
    seen_clip: Changed<Option<FileId>>,
    /// A bone was picked later than the clip, so a clip that moves it is plotted in place of one that does not.
    follows_the_bone: bool,
    series: Query<Plotted, (Plotted, Vec<Series>)>,
    movers: movers::Movers,
    comparing: comparing::Comparing,
    sheet: sheet::Sheet,
}

impl CurvesPane {
    fn channel_ui(&mut self, ui: &mut Ui) {
        let name = |channel| match channel {
            Channel::Position => "Position",
            Channel::Euler => "Rotation, Euler",
            Channel::Quaternion => "Quaternion",
        };
        widgets::choice(ui, "Channel", 132.0, name(self.channel), |ui| {
            for channel in [Channel::Position, Channel::Euler, Channel::Quaternion] {
                self.is_channel_chosen |=
                    ui.selectable_value(&mut self.channel, channel, name(channel)).clicked();
            }
        });
    }

    fn toolbar_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        (part, mesh): (&PartKey, &Loaded<Mesh>),
        plotted: Option<&Plotted>,
    ) {
        let short = |clip: &Loaded<Clip>| env.machine.short(&clip.name).to_owned();
        let (clip, other) = (
            plotted.map(|plotted| &plotted.clip),
            plotted.and_then(|plotted| plotted.other.as_ref()),
        );
        let names = [
            clip.map_or("Choose a clip".into(), short),
            other.map_or("Compare with…".into(), short),
        ];
        let id = clip.map(|clip| clip.id);
        let button =
            ui.add_enabled(id.is_some(), egui::Button::new(format!("{} Play", icons::PLAY)));
        if let Some(id) = id.filter(|_| button.accessible_name("Play this clip").clicked()) {
            play(env, part, id);
        }
        widgets::filtered_choice(ui, "Clip to plot", 160.0, &names[0], |ui, list| {
            if let Some(id) = clip_list(ui, env, list, mesh, id) {
                put_on_the_clock(env, part, id, None);
            }
        });
        ui.add_enabled_ui(id.is_some(), |ui| {
            widgets::filtered_choice(ui, "Clip to compare with", 160.0, &names[1], |ui, list| {
                if other.is_some() && list.item(ui, false, "No second clip") {
                    env.send(Command::CompareWith(None));
                }
                if let Some((chosen, id)) =
                    clip_list(ui, env, list, mesh, other.map(|other| other.id)).zip(id)
                {
                    if env.plan.clip().is_none_or(|clip| clip.id != id) {
                        put_on_the_clock(env, part, id, None);
                    }
                    env.send(Command::CompareWith(Some(chosen)));
                }
            });
        });
        self.channel_ui(ui);
        ui.checkbox(&mut self.world, "World").on_hover_text("Off: relative to the parent bone");
        let path = env
            .aid_ui(ui, Aid::BonePath)
            .on_hover_text("Draws where the bone goes, on the picture");
        if let Some(id) =
            id.filter(|&id| path.clicked() && env.plan.clip().is_none_or(|clip| clip.id != id))
        {
            put_on_the_clock(env, part, id, None);
        }
    }

    fn answer(&mut self, env: &Env, plotted: &Plotted) -> String {
        if plotted.other.is_some() {
            return self.comparing.sentence(env, plotted);
        }
        let (name, length) = (env.machine.short(&plotted.clip.name), plotted.clip.length);
        let Some(&bone) = plotted.bones.first() else {
            let moving = plotted.clip.tracks.iter().filter(|track| motion::moves(track)).count();
            let count = plotted.clip.tracks.len();
            return format!(
                "{name} ({length}) moves {moving} of its {count} bones. Click one, in the picture or below."
            );
        };
        format!(
            "In {name} ({length}), {} {}.",
            plotted.name_of(bone),
            plotted.movement(bone).words(length)
        )
    }

    fn answer_ui(ui: &mut Ui, words: &str) {
        let area = egui::ScrollArea::vertical().id_salt("answer").auto_shrink(false);
        area.max_height(ANSWER_HEIGHT).min_scrolled_height(ANSWER_HEIGHT).show(ui, |ui| {
            ui.label(RichText::new(widgets::legible(ui, words)).size(15.0).strong());
        });
    }

    /// Returns a bone that was clicked in the sheet.
    fn body_ui(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        plotted: &Plotted,
        playhead: Option<Fraction>,
    ) -> Option<usize> {
        let asked = plotted.clone();
        let answer = self.series.get(&env.query_context, plotted.clone(), move |_| {
            let series = plot::series(&asked);
            (asked, series)
        });
        let mut clicked = None;
        let answer = answer.ready();
        let (shown, series) =
            answer.as_ref().map_or((plotted, &[][..]), |answer| (&answer.0, &answer.1));
        let height = ui.available_height();
        let has_bones = !plotted.bones.is_empty();
        if height + ANSWER_HEIGHT >= ROOMY.y || !has_bones || plotted.mesh.is_none() {
            let frame = egui::Frame::new().inner_margin(Margin { top: 4, ..Margin::ZERO });
            egui::Panel::bottom("sheet")
                .frame(frame)
                .resizable(true)
                .default_size(height * 0.34)
                .show(ui, |ui| {
                    ui.take_available_space();
                    clicked = self.sheet.show(ui, env, plotted, (shown, series), playhead);
                });
        }
        if let Some(at) = plot::show(ui, env, shown, series, playhead) {
            plotted.scrub_to(env, at);
        }
        clicked
    }

    fn with_channel(&mut self, mut plotted: Plotted) -> Plotted {
        let track = plotted.bones.first().and_then(|&bone| {
            Some(motion::telling_channel(plotted.curve(&plotted.clip, bone).track()?))
        });
        if !self.is_channel_chosen {
            self.channel =
                self.comparing.telling_channel(&plotted).or(track).unwrap_or(self.channel);
        }
        plotted.channel = self.channel;
        plotted
    }

    fn lone_clip_ui(&mut self, ui: &mut Ui, env: &mut Env, clip: &Loaded<Clip>) {
        ui.horizontal(|ui| {
            self.channel_ui(ui);
            ui.weak("No mesh in the sources fits this clip.");
        });
        let bones = (self.track < clip.tracks.len()).then_some(self.track).into_iter().collect();
        let plotted = Plotted {
            mesh: None,
            clip: clip.clone(),
            other: None,
            bones,
            channel: self.channel,
            world: false,
        };
        let plotted = self.with_channel(plotted);
        Self::answer_ui(ui, &self.answer(env, &plotted));
        self.track = self.body_ui(ui, env, &plotted, None).unwrap_or(self.track);
    }

    /// The mesh's own clip, unless a bone was just picked that it does not move.
    fn choose(&mut self, env: &mut Env, part: &PartKey, posed: &Posed) -> Option<Plotted> {
        let selection = &env.state.focus.selection;
        let bones: Vec<_> = selection.bones_in(&posed.mesh).into_iter().take(MOST_BONES).collect();
        if self.seen_clip.to(&posed.clip.as_ref().map(|clip| clip.id)) {
            self.follows_the_bone = env.plan.clip().is_none();
        }
        if self.seen_bones.to(&(selection.part.clone(), selection.bones.clone())) {
            (self.follows_the_bone, self.is_channel_chosen) = (true, false);
        }
        let is_on_the_clock = posed.clip.is_some() && env.plan.clip() == posed.clip.as_ref();
        let of_other_version = || env.state.other()?.counterpart(posed.clip.as_ref()?.id);
        let other =
            env.preview.other_clip.clone().filter(|_| is_on_the_clock).or_else(of_other_version);
        let best = self.movers.best(env, &posed.mesh, bones.first().copied());
        let moves_them = |clip: &Loaded<Clip>| {
            let tracks = motion::tracks_of(&posed.mesh, clip);
            bones.iter().any(|&bone| tracks[bone].is_some_and(motion::moves))
        };
        let keeps_its_own = other.is_some()
            || !self.follows_the_bone
            || posed.clip.as_ref().is_some_and(moves_them);
        let clip = best.filter(|_| !keeps_its_own).or(posed.clip.clone())?;
        let mesh = Some((part.clone(), posed.mesh.clone()));
        Some(self.with_channel(Plotted {
            mesh,
            clip,
            other,
            bones,
            channel: self.channel,
            world: self.world,
        }))
    }

    fn select(&mut self, env: &mut Env, plotted: &Plotted, selection: Selection) {
        // It was picked for this very clip.
        self.seen_bones.to(&(selection.part.clone(), selection.bones.clone()));
        (self.follows_the_bone, self.is_channel_chosen) = (false, false);
        if let Some((part, _)) = plotted.mesh.as_ref().filter(|(part, _)| {
            env.frame.posed(part).is_none_or(|posed| posed.clip.as_ref() != Some(&plotted.clip))
        }) {
            put_on_the_clock(env, part, plotted.clip.id, None);
        }
        env.select(selection);
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        if let Some(clip) = &env.preview.lone_clip {
            return self.lone_clip_ui(ui, env, clip);
        }
        let Some((part, posed)) = env.selected_mesh() else {
            return widgets::hint(
                ui,
                "Click a gear, a plate or a limb in the picture, to see when it moves and how far.",
            );
        };
        let plotted = self.choose(env, &part, &posed);
        widgets::toolbar(ui, |ui| self.toolbar_ui(ui, env, (&part, &posed.mesh), plotted.as_ref()));
        let words = plotted.as_ref().map(|plotted| self.answer(env, plotted));
        Self::answer_ui(
            ui,
            words.as_deref().unwrap_or("This mesh is in its rest pose. Choose a clip."),
        );
        let mut picked = None;
        if ui.available_width() >= ROOMY.x {
            let frame = egui::Frame::new().inner_margin(Margin { right: 6, ..Margin::ZERO });
            egui::Panel::left("clips").frame(frame).default_size(LIST_WIDTH).show(ui, |ui| {
                ui.take_available_space();
                match plotted.as_ref().filter(|plotted| plotted.other.is_some()) {
                    Some(plotted) => picked = self.comparing.list_ui(ui, env, plotted),
                    None => {
                        if let Some(clip) = self.movers.list_ui(
                            ui,
                            env,
                            plotted.as_ref().map(|plotted| plotted.clip.id),
                        ) {
                            self.follows_the_bone = false;
                            play(env, &part, clip);
                        }
                    }
                }
            });
        }
        let Some(plotted) = plotted else { return };
        env.offer_table("clip.json", || tables::clip(&plotted.clip));
        if let Some((bone, at)) = picked.or_else(|| self.comparing.first_news(&plotted)) {
            let selection = Selection {
                bones: vec![plotted.name_of(bone).into()],
                ..Selection::of_part(&part)
            };
            self.select(env, &plotted, selection);
            plotted.scrub_to(env, at);
        }
        let playhead = (posed.clip.as_ref() == Some(&plotted.clip)).then_some(posed.fraction);
        let frame = egui::Frame::new().inner_margin(Margin { left: 4, ..Margin::ZERO });
        let clicked = egui::CentralPanel::no_frame()
            .frame(frame)
            .show(ui, |ui| self.body_ui(ui, env, &plotted, playhead))
            .inner;
        if let Some(bone) = clicked {
            let selection =
                super::bones::clicked(ui, &env.state.focus.selection, &part, plotted.name_of(bone));
            self.select(env, &plotted, selection);
        }
    }
}
