//! The small pieces that panes are built from.

pub use super::theme::{BAD, BRASS, DIM, GOOD, PICKED, SMALL, WARN, ink};

use super::jobs::Answer;
use crate::machine::Machine;
use crate::object::fitting::Fitting;
use crate::scene::Basis;
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Color32, Painter, Pos2, Rect, Response, Sense, Stroke, TextStyle, Ui, Vec2, WidgetInfo, pos2,
    vec2,
};
use std::sync::Arc;

pub const ROW: f32 = 19.0;
const LIST_HEIGHT: f32 = 460.0;

pub const WHOLE: Rect = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));

/// A colour for each number, far from its neighbours'.
pub fn hue(index: usize) -> Color32 {
    egui::ecolor::Hsva::new((index as f32 * 0.618 + 0.08).fract(), 0.72, 0.95, 1.0).into()
}

pub fn basis_colour(basis: Basis) -> Color32 {
    match basis {
        Basis::Measured | Basis::Screenshot | Basis::Recording => GOOD,
        Basis::Published => DIM,
        Basis::Guess | Basis::User => WARN,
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
    keys.format(&egui::ModifierNames::NAMES, ctx.os().is_mac())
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

fn width_of(ui: &Ui, text: &str) -> f32 {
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

#[derive(Clone, Copy, PartialEq)]
pub enum Width {
    /// Shares what the others leave.
    Fill,
    /// So many points, with the text at their left.
    Left(f32),
    Right(f32),
}

impl Width {
    fn fixed(self) -> Option<f32> {
        match self {
            Self::Fill => None,
            Self::Left(points) | Self::Right(points) => Some(points),
        }
    }
}

/// The headings and widths of a table.
pub struct Columns<const N: usize>(pub [(&'static str, Width); N]);

#[derive(Clone, Copy, Default)]
pub struct RowStyle {
    pub selected: bool,
    pub indent: usize,
    pub colour: Option<Color32>,
}

pub fn picked(selected: bool) -> RowStyle {
    RowStyle { selected, ..RowStyle::default() }
}

impl RowStyle {
    pub fn indent(self, indent: usize) -> Self {
        Self { indent, ..self }
    }

    pub fn colour(self, colour: impl Into<Option<Color32>>) -> Self {
        Self { colour: colour.into(), ..self }
    }
}

impl<const N: usize> Columns<N> {
    /// Returns whether anything was cut.
    fn paint(
        &self,
        ui: &Ui,
        rect: Rect,
        indent: f32,
        cells: [&str; N],
        colours: [Color32; 2],
    ) -> bool {
        let fixed: f32 = self.0.iter().filter_map(|column| column.1.fixed()).sum();
        let flexible = self.0.iter().filter(|column| column.1 == Width::Fill).count().max(1) as f32;
        let span_of =
            |width: Width| width.fixed().unwrap_or(((rect.width() - fixed) / flexible).max(50.0));
        let mut left = rect.left() + 3.0;
        let mut elided = false;
        for (index, (&(_, width), cell)) in self.0.iter().zip(cells).enumerate() {
            let span = span_of(width);
            // A cell runs on into what the next one leaves free.
            let borrowed = match (width, self.0.get(index + 1).zip(cells.get(index + 1))) {
                (Width::Right(_), _) | (_, None) => 0.0,
                (_, Some((&(_, next), &""))) => span_of(next),
                (_, Some((&(_, Width::Right(points)), next))) => {
                    (points - 7.0 - width_of(ui, next)).max(0.0)
                }
                _ => 0.0,
            };
            let area = Rect::from_x_y_ranges(
                left + if index == 0 { indent.min(span / 3.0) } else { 0.0 }
                    ..=(left + span + borrowed - 7.0).min(rect.right()),
                rect.y_range(),
            );
            elided |= text_in(
                ui,
                ui.painter(),
                area,
                cell,
                colours[index.min(1)],
                matches!(width, Width::Right(_)),
            );
            left += span;
        }
        elided
    }

    pub fn header(&self, ui: &mut Ui) {
        let (rect, _) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW - 3.0), Sense::hover());
        self.paint(ui, rect, 0.0, self.0.map(|column| column.0), [DIM; 2]);
        ui.painter().hline(
            rect.x_range(),
            rect.bottom() + 1.0,
            ui.visuals().widgets.noninteractive.bg_stroke,
        );
    }

    pub fn row(&self, ui: &mut Ui, style: RowStyle, cells: [&str; N]) -> Response {
        let (rect, response) =
            ui.allocate_exact_size(vec2(ui.available_width(), ROW), Sense::CLICK);
        if !ui.is_rect_visible(rect) {
            return response;
        }
        let visuals = ui.visuals();
        if style.selected || response.hovered() {
            ui.painter().rect_filled(
                rect,
                2.0,
                if style.selected {
                    visuals.selection.bg_fill
                } else {
                    visuals.widgets.hovered.weak_bg_fill
                },
            );
        }
        // Grey cannot be read on the selection's blue.
        let colour = style.colour.filter(|&colour| !style.selected || colour != DIM);
        let colours =
            [colour.unwrap_or(visuals.text_color()), colour.unwrap_or(Color32::from_gray(175))];
        let elided = self.paint(ui, rect, style.indent as f32 * 11.0, cells, colours);
        let whole = || {
            cells.iter().copied().filter(|cell| !cell.is_empty()).collect::<Vec<_>>().join(" · ")
        };
        // egui is locked while it asks for this, so it must not touch `ui`.
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Button, true, whole()));
        if elided && response.hovered() {
            super::cut_text::offer(&response, legible(ui, &whole()));
        }
        response
    }
}

/// A scrolling list that draws only the rows in sight, after bringing `reveal` into it.
pub fn rows(
    ui: &mut Ui,
    id: &str,
    count: usize,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt(id).min_scrolled_height(ROW);
        area.auto_shrink(false).show_rows(ui, ROW, count, |ui, range| {
            if let Some(index) = reveal {
                let top = ui.max_rect().top() + (index as f32 - range.start as f32) * ROW;
                let target =
                    Rect::from_x_y_ranges(ui.max_rect().x_range(), top - ROW..=top + 3.0 * ROW);
                ui.scroll_to_rect_animation(target, None, egui::style::ScrollAnimation::none());
            }
            for index in range {
                _ = ui.push_id(index, |ui| row(ui, index));
            }
        });
    });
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

/// Where a picture lies in its pane.
#[derive(Clone, Copy, Default)]
pub struct PanZoom {
    /// Screen points for each of the picture's pixels. It fits the pane, if none.
    pub zoom: Option<f32>,
    pan: Vec2,
}

impl PanZoom {
    pub fn at(zoom: f32) -> Self {
        Self { zoom: Some(zoom), pan: Vec2::ZERO }
    }

    /// Zooms about the pointer with the wheel, pans if `pans`, and gives the picture's rect.
    pub fn place(
        &mut self,
        ui: &Ui,
        response: &Response,
        size: Vec2,
        wheel: bool,
        pans: bool,
    ) -> Rect {
        let fitting = (response.rect.size() / size).min_elem().max(1e-3);
        let mut zoom = self.zoom.unwrap_or(fitting);
        if let Some(pointer) = response.hover_pos().filter(|_| wheel) {
            let wanted = (zoom * wheel_factor(ui)).clamp(fitting.min(1.0) / 2.0, fitting.max(64.0));
            if wanted != zoom {
                let anchor = pointer - response.rect.center();
                self.pan = anchor + (self.pan - anchor) * wanted / zoom;
                zoom = wanted;
                self.zoom = Some(wanted);
            }
        }
        if pans && response.drag_delta() != Vec2::ZERO {
            self.pan += response.drag_delta();
            self.zoom = Some(zoom);
        }
        // Whole screen pixels, so that at 100% no filtering blurs it.
        let corner = egui::emath::GuiRounding::round_to_pixels(
            response.rect.center() + self.pan - size * zoom / 2.0,
            ui.pixels_per_point(),
        );
        Rect::from_min_size(corner, size * zoom)
    }
}

pub fn wheel_factor(ui: &Ui) -> f32 {
    ui.input(|input| input.zoom_delta() * (input.smooth_scroll_delta.y * 0.005).exp())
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
