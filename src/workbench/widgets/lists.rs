//! Tables and lists. A list is one stop for Tab; the arrows move in it, and Enter chooses a row.

use super::{DIM, ROW, legible, text_in, width_of};
use crate::workbench::stepping::Stepping;
use egui::response::Flags;
use egui::{Color32, Id, Key, Rect, Response, Sense, Ui, WidgetInfo, vec2};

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
    is_draggable: bool,
}

pub fn picked(selected: bool) -> RowStyle {
    RowStyle { selected, ..RowStyle::default() }
}

impl RowStyle {
    pub fn draggable(self) -> Self {
        Self { is_draggable: true, ..self }
    }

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
        let in_list = ui.data(|data| data.get_temp::<InList>(Id::NULL));
        let mut sense = if in_list.is_some() { Sense::CLICK } else { Sense::click() };
        sense.set(Sense::DRAG, style.is_draggable);
        let (rect, mut response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW), sense);
        if in_list.is_some_and(|row| row.is_entered || (row.is_stepped_to && style.is_draggable)) {
            response.flags |= Flags::FAKE_PRIMARY_CLICKED;
        }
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
            crate::workbench::cut_text::offer(&response, legible(ui, &whole()));
        }
        response
    }
}

/// Stands in egui's memory while a list draws one of its rows.
#[derive(Clone, Copy, Default)]
struct InList {
    is_entered: bool,
    is_stepped_to: bool,
}

/// A scrolling list that draws only the rows in sight, after bringing `reveal` into it.
pub fn rows(
    ui: &mut Ui,
    id: &str,
    count: usize,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    let keys = Stepping::up_and_down(ui, &format!("List of {id}"));
    let before = reveal.or(ui.data(|data| data.get_temp(keys.id)).flatten());
    let moved = keys.moved(before, 1, count);
    let mut cursor =
        moved.or(before).or(keys.has_focus.then_some(0)).filter(|&index| index < count);
    let is_entered = keys.has_focus && ui.input(|input| input.key_pressed(Key::Enter));
    // Keys hide and move the selected draw, so in a list of draws a step selects.
    let is_stepped_to = moved.is_some();
    let click =
        ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
    rows_without_keys(ui, id, count, moved.or(reveal), |ui, index| {
        let rect = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW));
        let is_at_cursor = cursor == Some(index);
        ui.data_mut(|data| {
            data.insert_temp(
                Id::NULL,
                InList {
                    is_entered: is_entered && is_at_cursor,
                    is_stepped_to: is_stepped_to && is_at_cursor,
                },
            )
        });
        row(ui, index);
        if click.is_some() && ui.rect_contains_pointer(rect) {
            cursor = Some(index);
            keys.take_the_keys(ui);
        } else if is_at_cursor
            && keys.has_focus
            && crate::workbench::focus_ring::is_by_keys(ui.ctx())
        {
            super::outline(ui.painter(), rect.shrink(1.0), ui.visuals().strong_text_color());
        }
    });
    ui.data_mut(|data| data.insert_temp(keys.id, cursor));
}

/// For a list whose pane reads the arrow keys itself.
pub fn rows_without_keys(
    ui: &mut Ui,
    id: &str,
    count: usize,
    reveal: Option<usize>,
    mut row: impl FnMut(&mut Ui, usize),
) {
    ui.data_mut(|data| data.insert_temp(Id::NULL, InList::default()));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = egui::ScrollArea::vertical().id_salt(id).min_scrolled_height(ROW);
        area.auto_shrink(false).show_rows(ui, ROW, count, |ui, range| {
            // A row that is in sight stays where it is, since it may be under the pointer.
            let is_under_the_pointer = ui.rect_contains_pointer(ui.clip_rect())
                && !crate::workbench::focus_ring::is_by_keys(ui.ctx());
            if let Some(index) =
                reveal.filter(|index| !(range.contains(index) && is_under_the_pointer))
            {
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
    ui.data_mut(|data| data.remove_temp::<InList>(Id::NULL));
}
