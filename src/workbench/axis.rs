//! A time axis with lanes, shared by the timeline and the sounds pane.

use super::command::Command;
use super::env::Env;
use super::theme::ink_on;
use super::widgets::{self, DIM};
use crate::audio::Timed;
use crate::audio::analysis::Outline;
use crate::formats::sound::Sound;
use crate::units::Secs;
use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};
use std::ops::Deref;

const GUTTER: f32 = 112.0;
/// A row of times, and one for the labels of marks.
const RULER: f32 = 2.0 * LABEL_HEIGHT;
pub const LABEL_HEIGHT: f32 = 14.0;
const LABEL_GAP: f32 = 6.0;

/// Where labels go in one row, each as near to its own left edge as the others let it. Given are
/// those edges, in rising order, and the widths. One for which there is no room is left out.
fn spread(wanted: &[(f32, f32)], room: Rangef) -> Vec<Option<f32>> {
    let mut spare = room.span();
    let mut free_from = room.min;
    let mut place = |&(left, width): &(f32, f32)| {
        (width <= spare).then(|| {
            spare -= width;
            free_from = left.max(free_from) + width;
            free_from - width
        })
    };
    let mut places: Vec<_> = wanted.iter().map(&mut place).collect();
    let mut free_to = room.max;
    for (place, (_, width)) in places.iter_mut().zip(wanted).rev() {
        if let Some(left) = place {
            *left = left.min(free_to - width);
            free_to = *left;
        }
    }
    places
}

/// Writes labels in a row from `top`, clear of each other, and gives the rects of those in sight. They
/// come from left to right. One that has no room keeps only its tick, and a narrow rect around that.
pub fn write_labels(
    ui: &Ui,
    painter: &Painter,
    room: Rangef,
    top: f32,
    labels: &[(f32, String, Color32)],
) -> Vec<Option<Rect>> {
    let is_in_sight = |x: f32| room.expand(1.0).contains(x);
    let in_sight = labels.iter().filter(|label| is_in_sight(label.0));
    let wanted: Vec<_> = in_sight
        .map(|(x, words, _)| (*x, widgets::small_width_of(ui, words) + LABEL_GAP))
        .collect();
    let mut places = spread(&wanted, room).into_iter().zip(&wanted);
    let rows = Rangef::new(top, top + LABEL_HEIGHT);
    let write = |(x, words, colour): &(f32, String, Color32)| {
        let (left, &(x, width)) = is_in_sight(*x).then(|| places.next())??;
        let colour = widgets::ink(ui, *colour);
        let Some(left) = left else {
            painter.vline(x, rows, (1.0, colour));
            return Some(Rect::from_x_y_ranges(x - 2.0..=x + 2.0, rows));
        };
        let rect = Rect::from_x_y_ranges(left..=left + width, rows);
        painter.rect_filled(rect, 0.0, ui.visuals().panel_fill);
        // From the moment to its label, which others may have pushed aside.
        painter.line(
            vec![pos2(x, top - 3.0), pos2(left + 1.0, top + 1.0), pos2(left + 1.0, rows.max - 2.0)],
            (1.0, colour),
        );
        painter.text(
            pos2(left + 4.0, top),
            Align2::LEFT_TOP,
            widgets::legible(ui, words),
            widgets::SMALL,
            colour,
        );
        Some(rect)
    };
    labels.iter().map(write).collect()
}

/// Words about one moment.
pub struct Label {
    pub at: Secs,
    pub words: String,
    pub colour: Color32,
}

/// The part of the time that is in sight.
pub struct Zoom {
    pub factor: f32,
    start: f32,
}

impl Default for Zoom {
    fn default() -> Self {
        Self { factor: 1.0, start: 0.0 }
    }
}

pub struct Axis {
    pub painter: Painter,
    theme: egui::Theme,
    /// Without the names at its left.
    area: Rect,
    start: f32,
    span: f32,
}

impl Axis {
    /// Takes the rest of the pane, draws the ruler, and seeks where it is clicked or dragged.
    pub fn new(ui: &mut Ui, env: &mut Env, name: &str, length: Secs, zoom: &mut Zoom) -> Self {
        let mut area = ui.available_rect_before_wrap();
        area.min.x += GUTTER;
        let response = widgets::named(
            ui.interact(area, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG),
            name,
        );
        let whole = length.0.max(0.01) * 1.02;
        let width = area.width().max(1.0);
        if let Some(pointer) =
            ui.input(|input| input.pointer.hover_pos()).filter(|_| response.contains_pointer())
        {
            let share = (pointer.x - area.left()) / width;
            let old = whole / zoom.factor;
            zoom.factor = (zoom.factor * ui.input(egui::InputState::zoom_delta)).clamp(1.0, 100.0);
            zoom.start += share * (old - whole / zoom.factor)
                - ui.input(|input| input.smooth_scroll_delta.x) / width * old;
        }
        let span = whole / zoom.factor;
        let now = env.state.time().0;
        if env.state.playback.is_playing() && !(zoom.start..zoom.start + span).contains(&now) {
            zoom.start = now;
        }
        zoom.start = zoom.start.min(whole - span).max(0.0);
        let axis = Self {
            painter: ui.painter_at(area),
            theme: ui.ctx().theme(),
            area,
            start: zoom.start,
            span,
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            env.send(Command::Seek(axis.time(pointer.x)));
        }
        let steps = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 15.0, 60.0];
        let step = steps.into_iter().find(|step| step / span * width > 56.0).unwrap_or(span / 4.0);
        for tick in ((axis.start / step) as u32..=((axis.start + span) / step) as u32)
            .map(|index| index as f32 * step)
        {
            let x = axis.x(Secs(tick));
            axis.painter.vline(x, area.y_range(), ui.visuals().widgets.noninteractive.bg_stroke);
            if x < area.right() - 36.0 && x >= area.left() {
                let text = format!("{} s", (tick * 100.0).round() / 100.0);
                axis.painter.text(
                    pos2(x + 3.0, area.top()),
                    Align2::LEFT_TOP,
                    text,
                    widgets::SMALL,
                    widgets::ink(ui, DIM),
                );
            }
        }
        ui.add_space(RULER);
        axis
    }

    pub fn x(&self, time: Secs) -> f32 {
        self.area.left() + (time.0 - self.start) / self.span * self.area.width()
    }

    pub fn time(&self, x: f32) -> Secs {
        Secs(self.start + (x - self.area.left()) / self.area.width().max(1.0) * self.span)
    }

    /// Adds a named lane, and gives its height range and a painter clipped to it.
    pub fn lane(&self, ui: &mut Ui, name: &str, height: f32) -> (Rangef, Painter) {
        let (rect, response) = ui.allocate_exact_size(vec2(GUTTER - 4.0, height), Sense::hover());
        if widgets::text_in(ui, ui.painter(), rect, name, ui.visuals().text_color(), false) {
            response.on_hover_text(widgets::legible(ui, name));
        }
        (rect.y_range(), ui.painter_at(Rect::from_x_y_ranges(self.area.x_range(), rect.y_range())))
    }

    pub fn bar(&self, lane: Rangef, from: Secs, to: Secs) -> Rect {
        Rect::from_x_y_ranges(self.x(from)..=self.x(to).max(self.x(from) + 2.0), lane)
    }

    /// A bar's caption, kept in sight while its start is scrolled away.
    pub fn caption(&self, ui: &Ui, painter: &Painter, bar: Rect, text: &str) {
        widgets::text_in(
            ui,
            painter,
            bar.intersect(self.area).shrink2(vec2(4.0, 0.0)),
            text,
            Color32::WHITE,
            false,
        );
    }

    pub fn waveform(
        &self,
        painter: &Painter,
        lane: Rangef,
        cue: &Timed<impl Deref<Target = Sound>>,
        outline: &Outline,
        colour: Color32,
    ) -> Rect {
        let bar = self.bar(lane, cue.at, cue.end());
        let colour = ink_on(self.theme, colour).gamma_multiply(0.8);
        painter.rect_filled(bar, 2.0, colour.gamma_multiply(0.14));
        let mut mesh = egui::Mesh::default();
        for x in (bar.left().max(self.area.left()) as i32
            ..bar.right().min(self.area.right()) as i32)
            .step_by(2)
            .map(|x| x as f32)
        {
            let peak = outline
                .between(cue.offset_at(self.time(x)), cue.offset_at(self.time(x + 2.0)))
                / outline.peak.max(1e-3);
            mesh.add_colored_rect(
                Rect::from_center_size(
                    pos2(x + 1.0, lane.center()),
                    vec2(2.0, (peak * lane.span()).max(1.0)),
                ),
                colour,
            );
        }
        painter.add(mesh);
        bar
    }

    /// As [`write_labels`], by time.
    pub fn labels(
        &self,
        ui: &Ui,
        painter: &Painter,
        top: f32,
        labels: &[Label],
    ) -> Vec<Option<Rect>> {
        let placed =
            labels.iter().map(|label| (self.x(label.at), label.words.clone(), label.colour));
        write_labels(ui, painter, self.area.x_range(), top, &Vec::from_iter(placed))
    }

    /// Labelled lines down all the lanes, earliest first.
    pub fn marks(&self, ui: &Ui, marks: &[Label]) {
        let below = self.area.top() + RULER..=self.area.bottom();
        for mark in marks {
            self.painter.vline(
                self.x(mark.at),
                below.clone(),
                (1.0, widgets::ink(ui, mark.colour)),
            );
        }
        self.labels(ui, &self.painter, self.area.top() + LABEL_HEIGHT, marks);
    }

    pub fn playhead(&self, time: Secs) {
        let stroke = Stroke::new(2.0, ink_on(self.theme, Color32::WHITE));
        self.painter.vline(self.x(time), self.area.y_range(), stroke);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_step_aside_for_each_other_and_for_the_edge_and_the_last_is_left_out() {
        let wanted = [(10.0, 30.0), (10.0, 30.0), (95.0, 30.0), (99.0, 30.0)];
        assert_eq!(
            spread(&wanted, Rangef::new(0.0, 100.0)),
            [Some(10.0), Some(40.0), Some(70.0), None]
        );
    }
}
