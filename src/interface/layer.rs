//! A stack of interface files in one state, and the draws that paint it.

use super::brush::{Brush, WHOLE};
use super::controls::SLIDER;
use super::file::Interface;
use super::settings::Pages;
use super::style::{Face, Justify, Touch};
use super::ui_assets::UiAssets;
use super::widget::Widget;
use crate::content::{Content, NamedBy};
use crate::rig::Bounds;
use crate::scene::camera::Scale;
use crate::scene::draw::{MAGENTA, Wrap};
use crate::scene::edits::{self, Layers};
use crate::scene::{Draw, Frame, RenderOptions};
use crate::sources::Problems;
use crate::units::{UI_SIZE, UiPx, UiRect};
use glam::{Vec2, Vec4, vec2};
use std::sync::Arc;

/// Near the colour that a screenshot of the game has there.
const HEADER_FILL: Vec4 = Vec4::new(0.3, 0.18, 0.15, 1.0);

/// The widgets that the mouse is over and holding down, by name.
#[derive(Clone, Copy, Default)]
pub struct Pointer<'a> {
    pub hover: Option<&'a str>,
    pub press: Option<&'a str>,
}

pub struct Layer<'a> {
    pub ui_assets: &'a UiAssets,
    /// Bottom first. The mouse is in the last.
    pub files: Vec<Arc<Interface>>,
    pub pages: &'a Pages,
    pub pointer: Pointer<'a>,
}

/// A line's place in a box.
fn row(rect: UiRect, top: f32, height: f32) -> UiRect {
    [rect.min.0.x, top, rect.max.0.x, top + height].into()
}

impl Brush<'_> {
    fn text_box(&mut self, widget: &Widget, mut rect: UiRect, text: &str) {
        let style = &widget.style;
        let bar = UiRect { min: UiPx(vec2(rect.max.0.x - SLIDER, rect.min.0.y)), ..rect };
        rect.max.0.x -= if style.has_slider { SLIDER } else { 0.0 };
        if !text.is_empty() {
            let pen = self.pen(&style.font, style.text_colour);
            let mut lines = pen.font.wrap(text, rect.size().x);
            let height = pen.font.height as f32;
            lines.truncate(((rect.size().y / height) as usize).max(1));
            let slack = if style.centres_height {
                rect.size().y - lines.len() as f32 * height
            } else {
                0.0
            };
            let top = rect.min.0.y + (slack / 2.0).floor();
            let placed: Vec<_> = lines
                .iter()
                .zip(0..)
                .map(|(line, index)| {
                    (line.as_str(), row(rect, top + index as f32 * height, height))
                })
                .collect();
            self.write(&pen, &placed, style.justify);
        }
        if style.has_slider {
            self.scroll_bar(bar);
        }
    }

    /// Its columns are the program's.
    fn report_header(&mut self, widget: &Widget, rect: UiRect) {
        let pen = self.pen(&widget.style.font, widget.style.text_colour);
        let header = row(rect, rect.min.0.y, Widget::HEADER);
        self.stands_in = true;
        self.fill(&[header], HEADER_FILL);
        let down = ((Widget::HEADER - pen.font.height as f32) / 2.0).floor();
        let title = pen.font.cut("The game names the columns", rect.size().x);
        self.write(&pen, &[(title, header.moved(Vec2::Y * down))], Justify::Left);
    }

    /// With sample rows.
    fn list(&mut self, widget: &Widget, rect: UiRect, face: &Face, chosen: usize) {
        let style = &widget.style;
        if widget.is_a(&["listreport"]) {
            self.report_header(widget, rect);
        }
        let rect = widget.below_header(rect);
        let ui_assets = self.ui_assets;
        let pen = self.pen(&style.font, style.text_colour);
        let height = face.row_height.unwrap_or(pen.font.height as f32);
        let rows =
            ui_assets.settings.sample_rows.iter().take((rect.size().y / height) as usize).zip(0..);
        let rows: Vec<_> = rows
            .map(|(text, index)| {
                (text.as_str(), row(rect, rect.min.0.y + index as f32 * height, height))
            })
            .collect();
        self.stands_in = true;
        if let Some((mark, (_, chosen))) = style.selection.as_ref().zip(rows.get(chosen)) {
            let binding = self.binding(&mark.texture);
            self.tint.w = mark.alpha;
            self.labels = false;
            self.picture(binding, *chosen, WHOLE, Wrap::Clamp);
        }
        let inset = vec2(style.indent, ((height - pen.font.height as f32) / 2.0).floor());
        let lines: Vec<_> = rows
            .iter()
            .map(|(text, rect)| (pen.font.cut(text, rect.size().x), rect.moved(inset)))
            .collect();
        self.write(&pen, &lines, Justify::Left);
    }

    /// Centred in the height of the rect.
    fn line(&mut self, widget: &Widget, rect: UiRect, text: &str) {
        let style = &widget.style;
        let mut end = rect.min.0.x;
        if !text.is_empty() {
            let pen = self.pen(&style.font, style.text_colour);
            let text = if style.truncates { pen.font.cut(text, rect.size().x) } else { text };
            let down = ((rect.size().y - pen.font.height as f32) / 2.0).floor();
            self.write(&pen, &[(text, rect.moved(Vec2::Y * down))], style.justify);
            end += pen.font.advance(text);
        }
        if let Some(caret) = &style.caret {
            let binding = self.binding(&caret.texture);
            self.stands_in = true;
            self.picture(
                binding,
                [end, rect.min.0.y, end + caret.width, rect.max.0.y].into(),
                WHOLE,
                Wrap::Clamp,
            );
        }
    }

    fn art_of(&mut self, widget: &Widget, rect: UiRect, touch: Touch) {
        let style = &widget.style;
        if let Some(colour) = style.background {
            self.fill(&[rect], colour.with_w(colour.w * self.tint.w));
        }
        if !self.control(widget, rect, touch)
            && let Some(name) = &style.face(touch).texture
        {
            let binding = self.binding(name);
            self.picture(
                binding,
                rect,
                style.uv,
                if style.is_tiled { Wrap::Repeat } else { Wrap::Clamp },
            );
        }
        if let Some(colour) = style.border {
            self.border(rect, colour);
        }
    }
}

impl Layer<'_> {
    fn touch(&self, file: &Interface, widget: &Widget) -> Touch {
        let has_mouse = self.files.last().is_some_and(|top| top.file == file.file);
        let is = |name: Option<&str>| {
            has_mouse && name.is_some_and(|name| name.eq_ignore_ascii_case(&widget.name))
        };
        match (is(self.pointer.press), is(self.pointer.hover)) {
            (true, _) => Touch::Press,
            (false, true) => Touch::Hover,
            (false, false) => Touch::Rest,
        }
    }

    /// Why a widget is not painted; none if it is.
    pub fn why_hidden(&self, file: &Interface, widget: &Widget) -> Option<&'static str> {
        let is_pressed = |other: &Widget| self.touch(file, other) == Touch::Press;
        let of_its_own = |member: &Widget| {
            let parent = file.ancestors(member).next();
            let siblings = || file.widgets.iter().filter(|other| other.parent == member.parent);
            if !member.style.face(self.touch(file, member)).is_visible {
                Some("marked invisible")
            } else if member
                .style
                .group
                .as_ref()
                .is_some_and(|group| !self.ui_assets.settings.shows_group(self.pages, group))
            {
                Some("its group is off")
            } else if member.is_a(&["window"])
                && parent.is_some_and(|parent| parent.is_a(&["checkbox"]) && !is_pressed(parent))
            {
                Some("not checked")
            } else if member.is_a(&["listbox"])
                && parent.is_some_and(|parent| parent.is_a(&["combo_box"]))
                && !siblings().any(is_pressed)
            {
                Some("not dropped down")
            } else {
                None
            }
        };
        [widget].into_iter().chain(file.ancestors(widget)).find_map(of_its_own)
    }

    pub fn shown<'a>(&'a self, file: &'a Interface) -> impl Iterator<Item = &'a Widget> {
        file.widgets.iter().filter(move |widget| self.why_hidden(file, widget).is_none())
    }

    /// Where a widget is painted. The rect of a button's caption is stale in most real files.
    pub fn rect_of(&self, file: &Interface, widget: &Widget) -> UiRect {
        let framed = Self::captioned(file, widget).unwrap_or(widget);
        framed.rect.moved(framed.style.face(self.touch(file, framed)).shift)
    }

    /// The button or tab that a text is the caption of.
    fn captioned<'a>(file: &'a Interface, widget: &'a Widget) -> Option<&'a Widget> {
        file.ancestors(widget)
            .next()
            .filter(|parent| widget.is_a(&["text"]) && parent.is_a(&["button", "tab"]))
    }

    /// The rects in which the running game shows something that no file describes.
    pub fn filled_by_the_program(&self) -> Vec<UiRect> {
        let of_file = |file| {
            self.shown(file)
                .filter(|widget| widget.is_filled_by_the_program())
                .map(move |widget| self.rect_of(file, widget))
        };
        self.files.iter().map(Arc::as_ref).flat_map(of_file).collect()
    }

    /// `help` is the text for its text boxes, if this is the file that shows help.
    fn draw_file(
        &self,
        file: &Interface,
        help: Option<&str>,
        scale: Scale,
        problems: &mut Problems,
    ) -> Vec<Draw> {
        problems.include(&file.problems);
        let mut widgets: Vec<_> = self.shown(file).collect();
        widgets.sort_by(|a, b| {
            (a.style.is_topmost.cmp(&b.style.is_topmost))
                .then(a.style.draw_order.total_cmp(&b.style.draw_order))
        });
        let mut draws = Vec::new();
        for widget in widgets {
            let touch = self.touch(file, widget);
            let rect = self.rect_of(file, widget);
            let face = widget.style.face(touch);
            let labels = !widget.is_a(&["button", "tab"])
                || !file.widgets.iter().any(|other| {
                    Self::captioned(file, other).is_some_and(|owner| owner.key == widget.key)
                });
            let mut brush = Brush {
                ui_assets: self.ui_assets,
                scale,
                key: &widget.key,
                place: file.place_of(widget),
                tint: face.tint,
                stands_in: false,
                labels,
                draws: Vec::new(),
                problems,
            };
            brush.art_of(widget, rect, touch);
            let entered = &self.pages.entered;
            if widget.is_a_list() {
                brush.list(
                    widget,
                    rect,
                    face,
                    entered.rows.get(&widget.name).copied().unwrap_or(1),
                );
            } else if widget.is_a(&["text_box", "chat_box"]) {
                brush.text_box(widget, rect, help.unwrap_or(&widget.style.text));
            } else {
                brush.line(
                    widget,
                    rect,
                    entered.texts.get(&widget.name).unwrap_or(&widget.style.text),
                );
            }
            draws.append(&mut brush.draws);
        }
        draws
    }

    pub fn draws(&self, scale: Scale, problems: &mut Problems) -> Vec<Draw> {
        let mut draws: Vec<_> = self
            .files
            .iter()
            .flat_map(|file| self.draw_file(file, None, scale, problems))
            .collect();
        let help = self
            .files
            .last()
            .zip(self.pointer.hover)
            .and_then(|(top, widget)| self.ui_assets.help(top, widget));
        if let Some((file, text)) = help {
            draws.extend(self.draw_file(&file, Some(&text), scale, problems));
        }
        draws
    }

    /// The layer alone, on black.
    pub fn frame(&self, options: &RenderOptions, scale: Scale, layers: &Layers) -> Frame {
        let mut problems = Problems::default();
        let mut draws = self.draws(scale, &mut problems);
        edits::apply(&mut draws, layers);
        retexture(&self.ui_assets.content, &mut draws, &mut problems);
        let [min, max] = [UI_SIZE.with_x(0.0), UI_SIZE.with_y(0.0)]
            .map(|corner| scale.world_from_ui(UiPx(corner)));
        Frame {
            posed: Vec::new(),
            draws,
            options: options.clone(),
            scale,
            subject: Bounds { min, max },
            problems,
        }
    }
}

/// Gives widgets the textures that edits have named for them.
pub fn retexture(content: &Content, draws: &mut [Draw], problems: &mut Problems) {
    let is_renamed = |draw: &&mut Draw| {
        draw.key.part.is_widget() && draw.binding.named_by(NamedBy::User).is_some()
    };
    for draw in draws.iter_mut().filter(is_renamed) {
        draw.binding.load(content, draw.shows(), problems);
        draw.bind_texture(&MAGENTA);
    }
}
