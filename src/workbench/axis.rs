//! A time axis with lanes, shared by the timeline and the sounds pane.

use super::command::Command;
use super::env::Env;
use super::widgets::{self, BRASS, DIM};
use crate::audio::Timed;
use crate::audio::analysis::Outline;
use crate::formats::sound::Sound;
use crate::units::Secs;
use egui::{Align2, Color32, Painter, Rangef, Rect, Sense, Stroke, Ui, pos2, vec2};
use std::ops::Deref;

const GUTTER: f32 = 112.0;
const RULER: f32 = 18.0;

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
        if env.state.playback.playing && !(zoom.start..zoom.start + span).contains(&now) {
            zoom.start = now;
        }
        zoom.start = zoom.start.min(whole - span).max(0.0);
        let axis = Self { painter: ui.painter_at(area), area, start: zoom.start, span };
        if let Some(pointer) = response.interact_pointer_pos() {
            env.send(Command::Seek(axis.time(pointer.x)));
        }
        let steps = [0.01, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 15.0, 60.0];
        let step = steps.into_iter().find(|step| step / span * width > 56.0).unwrap_or(span / 4.0);
        for tick in ((axis.start / step) as u32..=((axis.start + span) / step) as u32)
            .map(|index| index as f32 * step)
        {
            let x = axis.x(Secs(tick));
            axis.painter.vline(x, area.y_range(), Stroke::new(1.0, Color32::from_gray(48)));
            if x < area.right() - 36.0 && x >= area.left() {
                let text = format!("{} s", (tick * 100.0).round() / 100.0);
                axis.painter.text(
                    pos2(x + 3.0, area.top()),
                    Align2::LEFT_TOP,
                    text,
                    widgets::SMALL,
                    DIM,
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

    /// A labelled line down all the lanes.
    pub fn mark(&self, ui: &Ui, time: Secs, text: &str, colour: Color32) {
        let x = self.x(time);
        if self.area.x_range().contains(x) {
            self.painter.vline(x, self.area.y_range(), Stroke::new(1.0, colour));
            widgets::tag(ui, &self.painter, pos2(x + 3.0, self.area.top()), text, colour);
        }
    }

    pub fn playhead(&self, time: Secs) {
        self.painter.vline(self.x(time), self.area.y_range(), Stroke::new(2.0, BRASS));
    }
}
