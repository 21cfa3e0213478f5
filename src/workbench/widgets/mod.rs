//! The small pieces that panes are built from.

mod filtered;
mod lists;
mod pan_zoom;

pub use super::theme::{ACCENT, BAD, DIM, GOOD, PICKED, SMALL, WARN, ink};
pub use filtered::{Filtered, filtered_choice, has_words};
pub use lists::{Columns, Width, picked, rows, rows_without_keys};
pub use pan_zoom::{PanZoom, wheel_factor};

use super::jobs::Answer;
use crate::machine::Machine;
use crate::object::fitting::Fitting;
use crate::scene::Basis;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, Painter, Pos2, Rect, Response, Sense, Stroke, TextStyle, Ui, WidgetInfo, pos2, vec2,
};
use std::sync::Arc;

pub const ROW: f32 = 19.0;
const LIST_HEIGHT: f32 = 460.0;

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// A colour for each number, far from its neighbours'. None is amber, which marks a doubt.
pub fn hue(index: usize) -> Color32 {
    let hue = 0.22 + 0.8 * (index as f32 * 0.618 + 0.1).fract();
    egui::ecolor::Hsva::new(hue.fract(), 0.72, 0.95, 1.0).into()
}

pub fn basis_colour(basis: Basis) -> Color32 {
    match basis {
        Basis::Measured | Basis::Screenshot | Basis::Recording => GOOD,
        Basis::Published => DIM,
        Basis::Guess => WARN,
        Basis::User => ACCENT,
    }
}

/// Text from files, with whatever the fonts lack spelt as a code instead of drawn as a box.
pub fn legible(ui: &Ui, text: &str) -> String {
    let text = crate::formats::text::printable(text);
    if text.is_ascii() {
        return text;
    }
    let font = TextStyle::Body.resolve(ui.style());
    let shown = |c: char| {
        if c.is_ascii() || ui.fonts_mut(|fonts| fonts.has_glyph(&font, c)) {
            c.into()
        } else {
            super::fonts::want(ui.ctx(), c);
            c.escape_unicode().to_string()
        }
    };
    text.chars().map(shown).collect()
}

pub fn keys_text(ctx: &egui::Context, keys: egui::KeyboardShortcut) -> String {
    let text = keys.format(&egui::ModifierNames::NAMES, ctx.os().is_mac());
    text.replace("OpenBracket", "[").replace("CloseBracket", "]")
}

pub fn hint(ui: &mut Ui, text: &str) {
    ui.add(egui::Label::new(egui::RichText::new(legible(ui, text)).weak()).wrap());
}

/// A line in one of the theme's colours.
pub fn coloured(ui: &mut Ui, colour: Color32, text: &str) -> Response {
    ui.colored_label(ink(ui, colour), legible(ui, text))
}

impl<V> Answer<V> {
    /// The value; or else says that `what` is under way, or has failed.
    pub fn or_say(self, ui: &mut Ui, what: &str) -> Option<Arc<V>> {
        match self {
            Self::Ready(value) => return Some(value),
            Self::Failed => {
                coloured(ui, BAD, &format!("{what} stopped on a bug in Siegescope."));
            }
            Self::Working(share) => {
                if share > 0.0 {
                    ui.add(egui::ProgressBar::new(share).desired_height(16.0).text(what));
                } else {
                    ui.weak(format!("{what}…"));
                }
                ui.ctx().request_repaint_after_secs(0.1);
            }
        }
        None
    }

    /// As [`Self::or_say`], in a [`choice`]'s list. That can shrink but not grow, so it takes full height.
    pub fn or_hold_list(self, ui: &mut Ui, what: &str) -> Option<Arc<V>> {
        if matches!(self, Self::Working(_)) {
            ui.set_min_height(LIST_HEIGHT);
        }
        self.or_say(ui, what)
    }
}

/// `name` is for screen readers, and `tip` for the pointer.
pub fn icon_button(ui: &mut Ui, icon: &str, name: &str, tip: &str) -> Response {
    let button = egui::Button::new(icon).small().frame_when_inactive(false);
    ui.add(button).accessible_name(name).on_hover_text(tip)
}

/// A button for the mouse alone, in a list that has keys of its own.
pub fn row_button(ui: &mut Ui, icon: &str, is_on: bool, name: &str, tip: &str) -> Response {
    let button = egui::Button::selectable(is_on, icon).small().sense(Sense::CLICK);
    ui.add(button).accessible_name(name).on_hover_text(tip)
}

/// One line that keeps its height, whatever it says. The pointer shows what is cut.
pub fn line(ui: &mut Ui, colour: Color32, text: &str) -> Response {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width(), ROW - 3.0), Sense::hover());
    let is_cut = text_in(ui, ui.painter(), rect, text, colour, false);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, text));
    if is_cut { response.on_hover_text(legible(ui, text)) } else { response }
}

/// A row of controls that is cut off rather than wrapped, so that nothing below it ever moves.
pub fn toolbar(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let area = egui::ScrollArea::horizontal().id_salt(ui.next_auto_id());
    area.show(ui, |ui| ui.horizontal(contents));
}

pub fn filter_field(ui: &mut Ui, text: &mut String, name: &str) -> Response {
    ui.add(egui::TextEdit::singleline(text).hint_text(name).desired_width(f32::INFINITY))
        .accessible_name(name)
}

/// A drop-down list of fixed width.
pub fn choice(
    ui: &mut Ui,
    name: &str,
    width: f32,
    current: impl AsRef<str>,
    list: impl FnOnce(&mut Ui),
) {
    let text = legible(ui, current.as_ref());
    ui.allocate_ui(vec2(width, ui.spacing().interact_size.y), |ui| {
        let combo = egui::ComboBox::from_id_salt(name)
            .selected_text(text)
            .width(width)
            .height(LIST_HEIGHT)
            .truncate();
        let shown = combo.show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            list(ui);
        });
        shown.response.accessible_name(name).on_hover_text(name);
    });
}

pub fn clip_label(machine: &Machine, fitting: &Fitting) -> String {
    let name = machine.short(machine.content.sources().stem(fitting.file));
    let share = if fitting.share < 1.0 {
        format!(", {:.0}% of bones", fitting.share * 100.0)
    } else {
        String::new()
    };
    format!("{name}  ({}{share})", if fitting.is_still { "still" } else { "moves" })
}

/// The game's names share long beginnings, and differ at their ends.
fn without_its_middle(name: &str, width: f32, width_of: impl Fn(char) -> f32) -> String {
    // Kerning and rounding take a little more than the letters do.
    let room = 0.97 * width - width_of('…');
    let fitting = |letters: &mut dyn Iterator<Item = char>, mut left: f32| -> Vec<char> {
        letters
            .take_while(|&c| {
                left -= width_of(c);
                left >= 0.0
            })
            .collect()
    };
    let head = fitting(&mut name.chars(), room / 3.0);
    let used: f32 = head.iter().map(|&c| width_of(c)).sum();
    let tail = fitting(&mut name.chars().rev(), room - used);
    head.into_iter().chain(['…']).chain(tail.into_iter().rev()).collect()
}

/// One line of text, cut with an ellipsis if it must be. Returns whether it was.
pub fn text_in(
    ui: &Ui,
    painter: &Painter,
    rect: Rect,
    text: &str,
    colour: Color32,
    right: bool,
) -> bool {
    if text.is_empty() || rect.width() < 8.0 {
        return !text.is_empty();
    }
    let colour = ink(ui, colour);
    let text = legible(ui, text);
    let font = TextStyle::Body.resolve(ui.style());
    let one_line = |text: String| {
        let mut job = LayoutJob::simple_singleline(text, font.clone(), colour);
        job.wrap = TextWrapping::truncate_at_width(rect.width());
        painter.layout_job(job)
    };
    let mut galley = one_line(text.clone());
    let elided = galley.elided;
    if elided && !text.contains(' ') {
        let width_of = |c| ui.fonts_mut(|fonts| fonts.glyph_width(&font, c));
        galley = one_line(without_its_middle(&text, rect.width(), width_of));
    }
    let left = if right { rect.right() - galley.size().x } else { rect.left() };
    painter.galley(pos2(left, rect.center().y - galley.size().y / 2.0), galley, colour);
    elided
}

pub fn width_of(ui: &Ui, text: &str) -> f32 {
    let font = TextStyle::Body.resolve(ui.style());
    ui.fonts_mut(|fonts| text.chars().map(|letter| fonts.glyph_width(&font, letter)).sum())
}

/// A name that leads somewhere, in so many points of a row.
pub fn link(ui: &mut Ui, width: f32, text: &str, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(width, ROW), Sense::CLICK);
    if response.hovered() {
        ui.painter().rect_filled(rect, 2.0, ui.visuals().widgets.hovered.weak_bg_fill);
    }
    let elided = text_in(ui, ui.painter(), rect, text, colour, false);
    let response = named(response, text).on_hover_cursor(egui::CursorIcon::PointingHand);
    if elided { response.on_hover_text(legible(ui, text)) } else { response }
}

pub fn small_width_of(ui: &Ui, text: &str) -> f32 {
    ui.painter().layout_no_wrap(legible(ui, text), SMALL, DIM).size().x
}

/// A label on a dark chip, legible over any picture.
pub fn tag(ui: &Ui, painter: &Painter, at: Pos2, text: &str, colour: Color32) {
    let galley = painter.layout_no_wrap(legible(ui, text), SMALL, colour);
    let area = painter.clip_rect().shrink(2.0);
    let at = at.min(area.max - galley.size()).max(area.min);
    painter.rect_filled(
        Rect::from_min_size(at, galley.size()).expand2(vec2(2.0, 0.0)),
        2.0,
        Color32::from_black_alpha(240),
    );
    painter.galley(at, galley, colour);
}

pub fn outline(painter: &Painter, rect: Rect, colour: Color32) {
    painter.rect_stroke(rect, 0.0, Stroke::new(1.0, colour), egui::StrokeKind::Middle);
}

/// Gives a painted thing a name, for screen readers and tests.
pub fn named(response: Response, name: &str) -> Response {
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, name));
    response
}

pub fn scrolling(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
}

/// Tells when a value differs from last time.
#[derive(Default)]
pub struct Changed<T>(T);

impl<T: PartialEq + Clone> Changed<T> {
    pub fn to(&mut self, value: &T) -> bool {
        let differs = self.0 != *value;
        if differs {
            self.0 = value.clone();
        }
        differs
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_long_name_keeps_its_end() {
        assert_eq!(
            super::without_its_middle("m_c_edm_kurgan_boss_01", 12.0, |_| 1.0),
            "m_c…boss_01"
        );
    }
}
