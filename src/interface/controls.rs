//! Common controls: boxes, buttons and sliders, pieced together from the table of common art.

use glam::{Vec2, vec2};

use super::brush::{Brush, WHOLE, size_of};
use super::style::Touch;
use super::widget::Widget;
use crate::content::{NamedBy, TextureBinding};
use crate::scene::draw::Wrap;
use crate::units::{UiRect, Uv};

/// The side of a slider's pieces.
pub const SLIDER: f32 = 16.0;

/// One piece's art, and its own size.
struct Art {
    binding: TextureBinding,
    size: Vec2,
}

fn suffix(touch: Touch) -> &'static str {
    match touch {
        Touch::Rest => "up",
        Touch::Hover => "hov",
        Touch::Press => "down",
    }
}

impl Brush<'_> {
    /// The binding that names it, if it cannot be had.
    fn art(&mut self, key: &str) -> Result<Art, Box<TextureBinding>> {
        let Some(name) = self.ui_assets.control_art(key) else {
            let mut binding = TextureBinding::default();
            binding.rename(NamedBy::Interface, key, Some(self.place));
            self.problems.warn(format!(
                "no {} in the sources gives the common art {key}",
                self.ui_assets.settings.controls
            ));
            return Err(binding.into());
        };
        let binding = self.binding(&name);
        match size_of(&binding) {
            Some(size) => Ok(Art { binding, size }),
            None => Err(binding.into()),
        }
    }

    /// All of the pieces; or else none, and one labelled rect stands for them.
    fn pieces<const N: usize>(&mut self, rect: UiRect, keys: [String; N]) -> Option<[Art; N]> {
        match keys.iter().map(|key| self.art(key)).collect::<Result<Vec<_>, _>>() {
            Ok(pieces) => pieces.try_into().ok(),
            Err(binding) => {
                self.missing(rect, *binding);
                None
            }
        }
    }

    fn stretch(&mut self, art: Art, edges @ [left, top, right, bottom]: [f32; 4]) {
        if left < right && top < bottom {
            self.picture(art.binding, edges.into(), WHOLE, Wrap::Clamp);
        }
    }

    fn framed_box(&mut self, rect: UiRect, template: &str) {
        let names = [
            "top_left_corner",
            "top_right_corner",
            "bottom_left_corner",
            "bottom_right_corner",
            "top_side",
            "bottom_side",
            "left_side",
            "right_side",
        ];
        let Some([top_left, top_right, bottom_left, bottom_right, above, below, before, after]) =
            self.pieces(rect, names.map(|name| format!("{template}_{name}")))
        else {
            return;
        };
        let [left, top, right, bottom] = rect.edges();
        let inner_min = rect.min.0 + top_left.size.min(rect.size() / 2.0);
        let inner_max = rect.max.0 - bottom_right.size.min(rect.size() / 2.0);
        // A family such as cpbox_wide borrows the fill of cpbox. Other boxes with none stay open.
        let family = template.split('_').next().unwrap_or(template);
        let fill = [template, family]
            .map(|name| format!("{name}_fill"))
            .into_iter()
            .find(|key| self.ui_assets.control_art(key).is_some());
        if let Some(fill) = fill.and_then(|key| self.art(&key).ok()) {
            self.stretch(fill, [inner_min.x, inner_min.y, inner_max.x, inner_max.y]);
        }
        self.stretch(top_left, [left, top, inner_min.x, inner_min.y]);
        self.stretch(above, [inner_min.x, top, inner_max.x, inner_min.y]);
        self.stretch(top_right, [inner_max.x, top, right, inner_min.y]);
        self.stretch(before, [left, inner_min.y, inner_min.x, inner_max.y]);
        self.stretch(after, [inner_max.x, inner_min.y, right, inner_max.y]);
        self.stretch(bottom_left, [left, inner_max.y, inner_min.x, bottom]);
        self.stretch(below, [inner_min.x, inner_max.y, inner_max.x, bottom]);
        self.stretch(bottom_right, [inner_max.x, inner_max.y, right, bottom]);
    }

    fn capped_button(&mut self, rect: UiRect, prefix: &str, touch: Touch) {
        let keys =
            ["left", "center", "right"].map(|piece| format!("{prefix}_{piece}_{}", suffix(touch)));
        let Some([first, middle, last]) = self.pieces(rect, keys) else { return };
        let [left, top, right, bottom] = rect.edges();
        let half = rect.size().x / 2.0;
        let (from, to) = (left + first.size.x.min(half), right - last.size.x.min(half));
        self.stretch(first, [left, top, from, bottom]);
        self.stretch(middle, [from, top, to, bottom]);
        self.stretch(last, [to, top, right, bottom]);
    }

    fn track(&mut self, rect: UiRect) {
        let keys =
            ["left", "center", "right", "button"].map(|piece| format!("slider_track_{piece}"));
        let Some([first, middle, last, thumb]) = self.pieces(rect, keys) else { return };
        let [left, top, right, bottom] = rect.edges();
        let (from, to) = (left + SLIDER, right - SLIDER);
        self.stretch(first, [left, top, from, bottom]);
        let tiles = [Uv(Vec2::ZERO), Uv(vec2((to - from) / SLIDER, 1.0))];
        self.picture(middle.binding, [from, top, to, bottom].into(), tiles, Wrap::Repeat);
        self.stretch(last, [to, top, right, bottom]);
        // The program knows the value.
        let halfway = left + ((rect.size().x - SLIDER) / 2.0).floor();
        self.stands_in = true;
        self.stretch(thumb, [halfway, top, halfway + SLIDER, bottom]);
    }

    /// Upright, and scrolled to its top.
    pub fn scroll_bar(&mut self, rect: UiRect) {
        let keys = [
            "button_up_up",
            "slider_background",
            "button_down_up",
            "slider_button_up_top",
            "slider_button_up_bottom",
        ];
        let Some([up, well, down, thumb_top, thumb_bottom]) =
            self.pieces(rect, keys.map(Into::into))
        else {
            return;
        };
        let [left, top, right, bottom] = rect.edges();
        self.stretch(well, [left, top + SLIDER, right, bottom - SLIDER]);
        self.stretch(up, [left, top, right, top + SLIDER]);
        self.stretch(down, [left, bottom - SLIDER, right, bottom]);
        self.stands_in = true;
        self.stretch(thumb_top, [left, top + SLIDER, right, top + 1.5 * SLIDER]);
        self.stretch(thumb_bottom, [left, top + 1.5 * SLIDER, right, top + 2.0 * SLIDER]);
    }

    fn single(&mut self, rect: UiRect, key: String) {
        if let Some([art]) = self.pieces(rect, [key]) {
            self.stretch(art, rect.edges());
        }
    }

    /// False if the widget has no common art, as a list has none.
    pub fn control(&mut self, widget: &Widget, rect: UiRect, touch: Touch) -> bool {
        let Some(template) = widget.style.control.as_deref() else { return false };
        match template {
            "" if widget.is_a(&["slider"]) => self.scroll_bar(rect),
            "" | "none" => return false,
            _ if widget.is_a(&["text"]) => return false,
            "track" => self.track(rect),
            "up" | "down" | "left" | "right" => {
                self.single(rect, format!("button_{template}_{}", suffix(touch)))
            }
            "x" | "min" | "mid" | "max" => {
                self.single(rect, format!("{template}_button_{}", suffix(touch)))
            }
            "button_up" | "button_down" | "button_stop" | "x_button" => {
                self.single(rect, format!("{template}_{}", suffix(touch)))
            }
            "replay" => self.single(rect, format!("button_replay_{}", suffix(touch))),
            "crystal" => self.single(rect, format!("radio_crystal_off_{}", suffix(touch))),
            "button_subtab" => self.capped_button(rect, "subtab", touch),
            _ if template.starts_with("button_") => {
                self.capped_button(rect, &template.replace('_', ""), touch)
            }
            _ => self.framed_box(rect, template),
        }
        true
    }
}
