//! The curves themselves, and their values at the playhead and under the pointer.

use super::Plotted;
use crate::rig::motion::{Channel, CurvePoint};
use crate::units::{Fraction, Secs, rounded};
use crate::workbench::env::Env;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, Columns, DIM, ROW, picked};
use egui::{Color32, Ui};
use egui_plot::{Line, LineStyle, Plot, Points, VLine};

pub const AXES: [&str; 4] = ["x", "y", "z", "w"];
const COLOURS: [Color32; 4] =
    [widgets::BAD, widgets::GOOD, Color32::from_rgb(110, 160, 255), Color32::GRAY];
/// A curve that spans less than this share of the widest is not drawn. The values still list it.
const FLAT: f32 = 1e-3;
const VALUE_ROWS: std::ops::RangeInclusive<usize> = 2..=4;

/// One bone in one clip.
pub struct Series {
    pub bone: usize,
    pub is_other: bool,
    pub points: Vec<CurvePoint>,
}

pub fn series(plotted: &Plotted) -> Vec<Series> {
    let clips = || {
        [(&plotted.clip, false)].into_iter().chain(plotted.other.iter().map(|other| (other, true)))
    };
    let of_bone = |&bone: &usize| {
        clips().map(move |(clip, is_other)| Series {
            bone,
            is_other,
            points: plotted.curve(clip, bone).points(),
        })
    };
    plotted.bones.iter().flat_map(of_bone).collect()
}

pub fn axis_count(channel: Channel) -> usize {
    if channel == Channel::Quaternion { 4 } else { 3 }
}

pub fn number(value: f32, channel: Channel) -> String {
    if channel == Channel::Euler {
        format!("{:.1}°", rounded(value, 1))
    } else {
        format!("{:.3}", rounded(value, 3))
    }
}

/// Steps of 1, 2 or 5. With powers of ten alone, a short pane has room for no labels.
fn round_steps(least: f64) -> [f64; 3] {
    let decade = 10f64.powf(least.log10().floor());
    let step = decade * [1.0, 2.0, 5.0].into_iter().find(|n| n * decade >= least).unwrap_or(10.0);
    [step, step * 10.0, step * 100.0]
}

/// How far one axis of a bone ranges, over both clips.
fn range_of(all: &[Series], bone: usize, axis: usize) -> f32 {
    let values = || {
        all.iter()
            .filter(|series| series.bone == bone)
            .flat_map(|series| &series.points)
            .map(|point| point.values[axis])
    };
    values().fold(f32::MIN, f32::max) - values().fold(f32::MAX, f32::min)
}

fn values_ui(
    ui: &mut Ui,
    env: &Env,
    plotted: &Plotted,
    all: &[Series],
    places: [Option<Fraction>; 2],
) {
    let columns = Columns([("", Left(124.0)), ("", Fill), ("", Fill)]);
    let when = |name: &str, at: Option<Fraction>, without: &str| {
        at.map_or(without.into(), |at| {
            format!("{name}: {:.2} s, {at}", at.of(plotted.clip.length).0)
        })
    };
    let headings = [
        AXES[..axis_count(plotted.channel)].join(", ") + " of",
        when("Playhead", places[0], "Drag the plot to scrub"),
        when("Pointer", places[1], "Point to read a value"),
    ];
    ui.spacing_mut().item_spacing.y = 0.0;
    widgets::rows_without_keys(ui, "values", all.len() + 1, None, |ui, index| {
        let Some(series) = index.checked_sub(1).map(|index| &all[index]) else {
            columns.row(ui, picked(false).colour(DIM), headings.each_ref().map(String::as_str));
            return;
        };
        let clip = plotted.other.as_ref().filter(|_| series.is_other).unwrap_or(&plotted.clip);
        let read = |at: Fraction| {
            let near = series.points.iter().rfind(|point| point.at <= at).map(|point| point.values);
            let values = plotted.curve(clip, series.bone).value(at, near);
            Vec::from_iter(
                values[..axis_count(plotted.channel)]
                    .iter()
                    .map(|&value| number(value, plotted.channel)),
            )
            .join(", ")
        };
        let [at_playhead, at_pointer] = places.map(|at| at.map(read).unwrap_or_default());
        let name = match (plotted.other.is_some(), plotted.bones.len()) {
            (true, 1) => env.machine.short(&clip.name).into(),
            (true, _) if series.is_other => format!("{}, dashed", plotted.name_of(series.bone)),
            _ => plotted.name_of(series.bone).to_owned(),
        };
        columns.row(ui, picked(false), [&name, &at_playhead, &at_pointer]);
    });
}

/// Returns where the playhead was dragged to.
pub fn show(
    ui: &mut Ui,
    env: &Env,
    plotted: &Plotted,
    all: &[Series],
    playhead: Option<Fraction>,
) -> Option<Fraction> {
    if plotted.bones.is_empty() {
        widgets::hint(ui, "Click a bone to plot it. Ctrl+click adds another.");
        return None;
    }
    let length = Secs(plotted.clip.length.0.max(1e-3));
    let seconds = |at: Fraction| f64::from(at.of(length).0);
    let rows = 1 + all.len().clamp(*VALUE_ROWS.start(), *VALUE_ROWS.end());
    let plot = Plot::new("curves")
        .height((ui.available_height() - (rows + 1) as f32 * ROW - 10.0).max(40.0))
        .x_grid_spacer(egui_plot::uniform_grid_spacer(|grid| {
            round_steps(grid.base_step_size * 10.0)
        }))
        .y_grid_spacer(egui_plot::uniform_grid_spacer(|grid| {
            round_steps(grid.base_step_size * 4.0)
        }))
        .x_axis_formatter(|mark, _| {
            format!(
                "{} s ({:.2})",
                rounded(mark.value, 4),
                rounded(mark.value / f64::from(length.0), 2)
            )
        })
        // The default gives a step of 0.05 one decimal, so neighbouring marks read alike.
        .y_axis_formatter(|mark, _| {
            format!(
                "{}{}",
                rounded(mark.value, 6),
                if plotted.channel == Channel::Euler { "°" } else { "" }
            )
        })
        .y_axis_min_width(40.0)
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .include_x(0.0)
        .include_x(length.0);
    let axes = 0..axis_count(plotted.channel);
    let widest = all
        .iter()
        .flat_map(|series| axes.clone().map(|axis| range_of(all, series.bone, axis)))
        .fold(0.0, f32::max);
    let mut lines = Vec::new();
    for series in all {
        let place = plotted.bones.iter().position(|&bone| bone == series.bone).unwrap_or(0);
        for axis in axes.clone().filter(|&axis| range_of(all, series.bone, axis) >= FLAT * widest) {
            let colour = if place == 0 { COLOURS[axis] } else { widgets::hue(3 * place + axis) };
            let name =
                widgets::legible(ui, &format!("{} {}", plotted.name_of(series.bone), AXES[axis]));
            lines.push((series, axis, name, widgets::ink(ui, colour)));
        }
    }
    widgets::toolbar(ui, |ui| {
        if let Some(other) = &plotted.other {
            let [ours, theirs] = [&plotted.clip, other].map(|clip| env.machine.short(&clip.name));
            ui.label(widgets::legible(ui, &format!("Solid: {ours}. Dashed: {theirs}.")));
        }
        for (_, _, name, colour) in lines.iter().filter(|line| !line.0.is_other) {
            ui.colored_label(*colour, name);
        }
    });
    let head = ui.visuals().strong_text_color();
    let shown = plot.show(ui, |plot| {
        for (series, axis, name, colour) in lines {
            let points = |keys_only: bool| -> Vec<_> {
                let kept = series.points.iter().filter(|point| point.is_key || !keys_only);
                kept.map(|point| [seconds(point.at), point.values[axis].into()]).collect()
            };
            let style = if series.is_other { LineStyle::dashed_dense() } else { LineStyle::Solid };
            plot.line(Line::new(&name, points(false)).color(colour).style(style));
            plot.points(
                Points::new(name, points(true)).color(colour).radius(2.0).filled(!series.is_other),
            );
        }
        if let Some(at) = playhead {
            plot.vline(VLine::new("", seconds(at)).color(head).width(2.0));
        }
    });
    let fraction =
        |pointer| Secs(shown.transform.value_from_position(pointer).x as f32).fraction_of(length);
    let is_scrubbing = ui.input(|input| input.pointer.primary_down()) || shown.response.clicked();
    let dragged = shown.response.interact_pointer_pos().filter(|_| is_scrubbing).map(fraction);
    let pointer = shown.response.hover_pos();
    if let Some(pointer) = pointer {
        ui.painter().vline(
            pointer.x,
            shown.transform.frame().y_range(),
            (1.0, widgets::ink(ui, DIM)),
        );
    }
    values_ui(ui, env, plotted, all, [playhead, pointer.map(fraction)]);
    widgets::named(shown.response, "Curve plot");
    dragged
}
