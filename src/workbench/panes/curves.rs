//! How the selected bones move through a clip.

use super::{Env, bones};
use crate::formats::asp::Mesh;
use crate::formats::prs::{Clip, Track};
use crate::inspect::tables;
use crate::project::Scrub;
use crate::rig::motion::{self, Channel, CurvePoint};
use crate::sources::{FileId, Loaded, Problems};
use crate::units::Fraction;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::Fill;
use crate::workbench::widgets::{self, BRASS, Columns, DIM, picked};
use egui::{Color32, Ui};
use egui_plot::{Legend, Line, LineStyle, Plot, Points, VLine};

const AXES: [(&str, Color32); 4] = [
    ("x", widgets::BAD),
    ("y", widgets::GOOD),
    ("z", Color32::from_rgb(110, 160, 255)),
    ("w", Color32::GRAY),
];
const MOST_BONES: usize = 6;

#[derive(Default)]
pub struct CurvesPane {
    pub channel: Channel,
    /// Until the user chooses a channel, it follows the selected bone's motion.
    is_channel_chosen: bool,
    world: bool,
    /// The name of a second clip.
    other: Option<String>,
    /// Of a clip that has no mesh.
    track: usize,
    pub series: Query<Request, Vec<Series>>,
}

#[derive(Clone, PartialEq)]
pub struct Request {
    mesh: Option<Loaded<Mesh>>,
    clips: Vec<Loaded<Clip>>,
    bones: Vec<usize>,
    channel: Channel,
    world: bool,
}

pub struct Series {
    bone: String,
    is_other: bool,
    points: Vec<CurvePoint>,
}

impl Request {
    fn series(&self) -> Vec<Series> {
        let mesh = self.mesh.as_deref();
        let pairs = self
            .clips
            .iter()
            .enumerate()
            .flat_map(|(index, clip)| self.bones.iter().map(move |&bone| (index, clip, bone)));
        let one = |(index, clip, bone): (usize, &Loaded<Clip>, usize)| Series {
            bone: mesh.map_or_else(
                || clip.tracks[bone].bone.clone(),
                |mesh| mesh.bones[bone].name.clone(),
            ),
            is_other: index > 0,
            points: motion::curve(mesh, clip, bone, self.channel, self.world),
        };
        pairs.map(one).collect()
    }
}

fn clip_list(ui: &mut Ui, env: &mut Env, mesh: &Loaded<Mesh>) -> Option<FileId> {
    let clips = env.clips_for(mesh).or_hold_list(ui, "Finding the clips that fit")?;
    clips
        .iter()
        .take(500)
        .filter(|fitting| ui.button(widgets::clip_label(env.machine, fitting)).clicked())
        .last()
        .map(|fitting| fitting.file)
}

/// Steps of 1, 2 or 5. With powers of ten alone, a short pane has room for no labels.
fn round_steps(grid: egui_plot::GridInput) -> [f64; 3] {
    let least = grid.base_step_size * 3.0;
    let decade = 10f64.powf(least.log10().floor());
    let step = decade * [1.0, 2.0, 5.0].into_iter().find(|n| n * decade >= least).unwrap_or(10.0);
    [step, step * 10.0, step * 100.0]
}

/// Returns where the playhead was dragged to.
fn plot_ui(
    ui: &mut Ui,
    series: &[Series],
    channel: Channel,
    playhead: Option<Fraction>,
) -> Option<Fraction> {
    let plot = Plot::new("curves")
        .legend(Legend::default())
        .y_grid_spacer(egui_plot::uniform_grid_spacer(round_steps))
        // The default gives a step of 0.05 one decimal, so neighbouring marks read alike.
        .y_axis_formatter(|mark, _| crate::units::rounded(mark.value, 6).to_string())
        .allow_drag(false)
        .allow_scroll(false)
        .include_x(0.0)
        .include_x(1.0);
    let unit = match channel {
        Channel::Position => "units",
        Channel::Euler => "degrees",
        Channel::Quaternion => "",
    };
    let names: Vec<_> = series.iter().map(|series| widgets::legible(ui, &series.bone)).collect();
    let is_one_bone = names.iter().all(|name| *name == names[0]);
    let shown = plot.x_axis_label("fraction of the clip").y_axis_label(unit).show(ui, |plot| {
        for (series, bone) in series.iter().zip(&names) {
            for (axis, (letter, colour)) in AXES
                .into_iter()
                .enumerate()
                .take(if channel == Channel::Quaternion { 4 } else { 3 })
            {
                let points = |keys_only: bool| -> Vec<_> {
                    series
                        .points
                        .iter()
                        .filter(|p| p.is_key || !keys_only)
                        .map(|p| [p.at.get().into(), p.values[axis].into()])
                        .collect()
                };
                let name = if is_one_bone { letter.into() } else { format!("{bone} {letter}") };
                let style =
                    if series.is_other { LineStyle::dashed_dense() } else { LineStyle::Solid };
                plot.line(Line::new(&name, points(false)).color(colour).style(style));
                plot.points(
                    Points::new(name, points(true))
                        .color(colour)
                        .radius(2.0)
                        .filled(!series.is_other),
                );
            }
        }
        if let Some(at) = playhead {
            plot.vline(VLine::new("", at.get()).color(BRASS).width(2.0));
        }
    });
    let pointer = shown
        .response
        .interact_pointer_pos()
        .filter(|_| ui.input(|input| input.pointer.primary_down()) || shown.response.clicked());
    widgets::named(shown.response, "Curve plot");
    Some(Fraction::new(shown.transform.value_from_position(pointer?).x as f32))
}

impl CurvesPane {
    fn options_ui(&mut self, ui: &mut Ui) {
        let name = |channel| match channel {
            Channel::Position => "Position",
            Channel::Euler => "Rotation, Euler",
            Channel::Quaternion => "Quaternion",
        };
        widgets::choice(ui, "Channel", 128.0, name(self.channel), |ui| {
            for channel in [Channel::Position, Channel::Euler, Channel::Quaternion] {
                self.is_channel_chosen |=
                    ui.selectable_value(&mut self.channel, channel, name(channel)).clicked();
            }
        });
    }

    fn follow(&mut self, track: Option<&Track>) {
        if let Some(track) = track.filter(|_| !self.is_channel_chosen) {
            self.channel = motion::telling_channel(track);
        }
    }

    /// Lists the bones that move, and returns the name of one that was clicked.
    fn movers_ui<'a>(
        ui: &mut Ui,
        clip: &'a Clip,
        is_picked: impl Fn(usize, &str) -> bool,
    ) -> Option<(usize, &'a str)> {
        let mut clicked = None;
        let columns = Columns([("", Fill)]);
        let mut tracks: Vec<_> = clip
            .tracks
            .iter()
            .enumerate()
            .map(|(index, track)| (!motion::moves(track), index))
            .collect();
        tracks.sort_unstable();
        let frame =
            egui::Frame::new().outer_margin(egui::Margin { right: 6, ..Default::default() });
        egui::Panel::left("movers").frame(frame).default_size(130.0).show(ui, |ui| {
            let moving = tracks.iter().filter(|track| !track.0).count();
            ui.weak(if moving == 0 {
                "A still clip".into()
            } else {
                format!("{moving} of {} bones move", tracks.len())
            });
            widgets::rows(ui, "movers", tracks.len(), None, |ui, row| {
                let (is_still, index) = tracks[row];
                let name = clip.tracks[index].bone.as_str();
                let response = columns.row(
                    ui,
                    picked(is_picked(index, name)).colour(is_still.then_some(DIM)),
                    [name],
                );
                clicked = clicked.or(response
                    .accessible_name(format!("Curve of {name}"))
                    .clicked()
                    .then_some((index, name)));
            });
        });
        clicked
    }

    fn lone_clip_ui(&mut self, ui: &mut Ui, env: &mut Env, clip: &Loaded<Clip>) {
        ui.horizontal_wrapped(|ui| {
            ui.label(widgets::legible(
                ui,
                &format!("{}, {}. No mesh in the sources fits it.", clip.name, clip.length),
            ));
            self.options_ui(ui);
        });
        self.track = Self::movers_ui(ui, clip, |index, _| index == self.track)
            .map_or(self.track, |found| found.0);
        self.follow(clip.tracks.get(self.track));
        let bones = (self.track < clip.tracks.len()).then_some(self.track).into_iter().collect();
        let request = Request {
            mesh: None,
            clips: vec![clip.clone()],
            bones,
            channel: self.channel,
            world: false,
        };
        let series = self
            .series
            .get(&env.query_context, request.clone(), move |_| request.series())
            .ready()
            .unwrap_or_default();
        plot_ui(ui, &series, self.channel, None);
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        if let Some(clip) = &env.preview.lone_clip {
            return self.lone_clip_ui(ui, env, clip);
        }
        let Some((part, posed)) = env.selected_mesh() else {
            return env.stand_by(
                ui,
                "Pick a bone, in the picture or the Bones pane, to plot how it moves.",
            );
        };
        let mesh = posed.mesh.clone();
        let machine = env.machine;
        let selection = &env.state.focus.selection;
        let scrub = |id| {
            Some(Scrub { part: part.to_string(), clip: machine.content.sources().address(id) })
        };
        ui.horizontal_wrapped(|ui| {
            widgets::choice(
                ui,
                "Clip to plot",
                150.0,
                posed.clip.as_ref().map_or("Choose a clip", |clip| machine.short(&clip.name)),
                |ui| {
                    if let Some(id) = clip_list(ui, env, &mesh) {
                        env.send(Command::Scrub(scrub(id), None));
                    }
                },
            );
            self.options_ui(ui);
            ui.checkbox(&mut self.world, "World").on_hover_text("Off: relative to the parent bone");
            let other =
                self.other.as_deref().map_or("Compare…", |name| machine.short(name)).to_owned();
            widgets::choice(ui, "Clip to compare, dashed", 110.0, other, |ui| {
                self.other.take_if(|_| ui.button("No second clip").clicked());
                self.other = clip_list(ui, env, &mesh)
                    .map(|id| machine.content.sources().stem(id).into())
                    .or(self.other.take());
            });
            if let Some(clip) = &posed.clip {
                env.json_button(ui, "clip.json", || tables::clip(clip));
            }
        });
        let Some(clip) = &posed.clip else {
            return widgets::hint(ui, "This mesh is in its rest pose. Choose a clip above.");
        };
        if let Some((_, name)) = Self::movers_ui(ui, clip, |_, name| {
            selection.bones.iter().any(|bone| bone.eq_ignore_ascii_case(name))
        }) {
            env.select(bones::clicked(
                ui,
                selection,
                &part,
                mesh.bone_named(name).map_or(name, |bone| &mesh.bones[bone].name),
            ));
        }
        let bones: Vec<_> = selection.bones_in(&mesh).into_iter().take(MOST_BONES).collect();
        if bones.is_empty() {
            return widgets::hint(ui, "Click a bone to plot it; Ctrl+click adds another.");
        }
        self.follow(motion::tracks_of(&mesh, clip)[bones[0]]);
        let clips = [clip.clone()]
            .into_iter()
            .chain(
                self.other
                    .as_ref()
                    .and_then(|name| machine.content.get(name, &mut Problems::default())),
            )
            .collect();
        let request =
            Request { mesh: Some(mesh), clips, bones, channel: self.channel, world: self.world };
        let series = self
            .series
            .get(&env.query_context, request.clone(), move |_| request.series())
            .ready()
            .unwrap_or_default();
        if let Some(at) = plot_ui(ui, &series, self.channel, Some(posed.fraction)) {
            // On the route the whole machine moves with the playhead; a held pose has to be scrubbed.
            let index = machine.parts.iter().position(|candidate| candidate.key() == part);
            let runs = env
                .plan
                .route()
                .zip(index)
                .map(|(schedule, index)| schedule.runs(index))
                .unwrap_or_default();
            let run = runs.iter().rfind(|run| run.clip == *clip && run.start <= env.state.time());
            env.send(match run {
                Some(run) => Command::Seek(run.time_at(at)),
                None if env.plan.clip() == Some(clip) => Command::Seek(at.of(clip.length)),
                None => Command::Scrub(scrub(clip.id), Some(at.of(clip.length))),
            });
        }
    }
}
