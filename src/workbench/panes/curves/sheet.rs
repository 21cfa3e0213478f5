//! Under the plot: a sheet of every bone's keys with the clip's notes, or a table of the plotted keys.

use super::Plotted;
use super::plot::{self, Series};
use crate::formats::prs::Track;
use crate::rig::motion;
use crate::rig::movement::Movement;
use crate::units::Fraction;
use crate::workbench::env::Env;
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Changed, Columns, DIM, PICKED, ROW, picked};
use egui::{Rangef, Rect, Sense, Ui, pos2};

const NAMES_WIDTH: f32 = 130.0;
const SHEET: Columns<2> = Columns([("", Left(NAMES_WIDTH)), ("", Fill)]);
const KEYS: Columns<8> = Columns([
    ("Bone", Fill),
    ("Key", Right(36.0)),
    ("Seconds", Right(62.0)),
    ("Fraction", Right(62.0)),
    ("x", Right(62.0)),
    ("y", Right(62.0)),
    ("z", Right(62.0)),
    ("", Right(56.0)),
]);

#[derive(Default)]
pub struct Sheet {
    lists_keys: bool,
    seen: Changed<Vec<usize>>,
}

/// Rotation keys stand above the line, and position keys below it. A bar lies where the bone moves.
fn track_ui(ui: &Ui, lane: Rect, track: &Track) {
    let x = |at: Fraction| egui::lerp(lane.x_range(), at.get());
    let movement = Movement::of_track(track, glam::Quat::IDENTITY);
    let (upper, lower) = lane.shrink2(egui::vec2(0.0, 2.0)).split_top_bottom_at_fraction(0.5);
    let halves: [(Vec<_>, _, _); 2] = [
        (track.rotations.iter().map(|key| key.0).collect(), movement.turn, upper),
        (track.positions.iter().map(|key| key.0).collect(), movement.slide, lower),
    ];
    let mut mesh = egui::Mesh::default();
    for (keys, travel, half) in halves {
        for [from, to] in travel.spans {
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(x(from)..=x(to), half.y_range()),
                widgets::ink(ui, PICKED).gamma_multiply(0.3),
            );
        }
        let mut places: Vec<_> = keys.into_iter().map(|at| x(at).round()).collect();
        places.dedup();
        for x in places {
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(x..=x + 1.0, half.y_range().shrink(1.0)),
                ui.visuals().text_color(),
            );
        }
    }
    ui.painter().add(mesh);
}

fn notes_ui(ui: &mut Ui, plotted: &Plotted, across: Rangef) {
    let notes = &plotted.clip.notes;
    let rect = widgets::line(ui, DIM, if notes.is_empty() { "No notes" } else { "Notes" }).rect;
    let labels: Vec<_> = notes
        .iter()
        .map(|note| (egui::lerp(across, note.at.get()), note.name(), egui::Color32::WHITE))
        .collect();
    let rects = crate::workbench::axis::write_labels(ui, ui.painter(), across, rect.top(), &labels);
    for (index, (note, rect)) in notes.iter().zip(rects).enumerate() {
        let about =
            format!("{} at {}, fraction {}", note.name(), note.at.of(plotted.clip.length), note.at);
        if let Some(rect) = rect {
            widgets::named(
                ui.interact(rect, ui.scope_id().with(("note", index)), Sense::hover()),
                &about,
            )
            .on_hover_text(&about);
        }
    }
}

fn keys_ui(ui: &mut Ui, env: &mut Env, plotted: &Plotted, all: &[Series]) {
    let own = all.iter().filter(|series| !series.is_other);
    let keys: Vec<_> = own
        .flat_map(|series| {
            series
                .points
                .iter()
                .filter(|point| point.is_key)
                .enumerate()
                .map(|key| (series.bone, key))
        })
        .collect();
    if keys.is_empty() {
        return widgets::hint(ui, "No plotted bone has a key in this channel.");
    }
    KEYS.header(ui);
    widgets::rows(ui, "keys", keys.len(), None, |ui, index| {
        let (bone, (number, point)) = keys[index];
        let value = |axis: usize| {
            if axis < plot::axis_count(plotted.channel) {
                plot::number(point.values[axis], plotted.channel)
            } else {
                String::new()
            }
        };
        let seconds = format!("{:.3}", point.at.of(plotted.clip.length).0);
        let cells = [
            plotted.name_of(bone).into(),
            number.to_string(),
            seconds,
            point.at.to_string(),
            value(0),
            value(1),
            value(2),
            value(3),
        ];
        if KEYS.row(ui, picked(false), cells.each_ref().map(String::as_str)).clicked() {
            plotted.scrub_to(env, point.at);
        }
    });
}

impl Sheet {
    /// `drawn` is what the plot has, which may be a moment behind. Returns a bone that was clicked.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        env: &mut Env,
        plotted: &Plotted,
        drawn: (&Plotted, &[Series]),
        playhead: Option<Fraction>,
    ) -> Option<usize> {
        let clip = &plotted.clip;
        let tracks = plotted.mesh().map_or_else(
            || clip.tracks.iter().map(Some).collect(),
            |mesh| motion::tracks_of(mesh, clip),
        );
        let mut bones: Vec<_> = tracks
            .iter()
            .enumerate()
            .map(|(bone, track)| (!track.is_some_and(motion::moves), bone))
            .collect();
        bones.sort_unstable();
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.lists_keys, false, "Every bone")
                .on_hover_text("Rotation keys above, position keys below; shaded where it moves");
            ui.selectable_value(&mut self.lists_keys, true, "Table of keys");
            let moving = bones.iter().filter(|bone| !bone.0).count();
            widgets::line(
                ui,
                DIM,
                &format!("{moving} of {} bones move. Ctrl+click plots several.", bones.len()),
            );
        });
        if self.lists_keys {
            keys_ui(ui, env, drawn.0, drawn.1);
            return None;
        }
        let area = ui.available_rect_before_wrap();
        let across = Rangef::new(area.left() + NAMES_WIDTH, area.right() - 12.0);
        notes_ui(ui, plotted, across);
        let top = ui.cursor().top();
        let first = || bones.iter().position(|(_, bone)| plotted.bones.first() == Some(bone));
        let reveal = self.seen.to(&plotted.bones).then(first).flatten();
        let mut clicked = None;
        widgets::rows(ui, "every bone's keys", bones.len(), reveal, |ui, index| {
            let (is_still, bone) = bones[index];
            let style = picked(plotted.bones.contains(&bone)).colour(is_still.then_some(DIM));
            let row = SHEET
                .row(ui, style, [plotted.name_of(bone), " "])
                .accessible_name(format!("Curve of {}", plotted.name_of(bone)));
            if let Some(track) = tracks[bone] {
                track_ui(
                    ui,
                    Rect::from_min_max(
                        pos2(across.min, row.rect.top()),
                        pos2(across.max, row.rect.top() + ROW),
                    ),
                    track,
                );
            }
            clicked = clicked.or(row.clicked().then_some(bone));
        });
        let lanes = Rect::from_x_y_ranges(across, top..=area.bottom());
        let grip = widgets::named(
            ui.interact(lanes, ui.scope_id().with("lanes"), Sense::DRAG),
            "Sheet of keys",
        );
        if let Some(pointer) =
            grip.interact_pointer_pos().filter(|_| grip.dragged_by(egui::PointerButton::Primary))
        {
            plotted.scrub_to(env, Fraction::new((pointer.x - across.min) / across.span()));
        }
        if let Some(at) = playhead {
            ui.painter().vline(
                egui::lerp(across, at.get()),
                lanes.y_range(),
                (2.0, ui.visuals().strong_text_color()),
            );
        }
        clicked
    }
}
