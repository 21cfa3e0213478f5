//! One widget: where it lies, and what it does with the mouse.

use std::sync::Arc;

use serde::Serialize;

use super::style::{Style, calls};
use crate::formats::gas::Block;
use crate::scene::PartKey;
use crate::units::{UI_SIZE, UiPx, UiRect};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Widget {
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub rect: UiRect,
    /// Says which part it swaps textures on.
    pub index: Option<u32>,
    /// What a press notifies.
    pub notifies: Vec<String>,
    /// What a press plays.
    pub sounds: Vec<String>,
    /// In its file, from 1.
    pub line: usize,
    /// What its draws are called.
    #[serde(skip)]
    pub key: PartKey,
    /// Indexes its file's widgets, among which it comes earlier.
    #[serde(skip)]
    pub parent: Option<usize>,
    #[serde(skip)]
    pub style: Arc<Style>,
}

fn placed(block: &Block) -> Option<UiRect> {
    let [mut left, mut top, right, bottom] = block.numbers("rect")?;
    let (mut width, mut height) = (right - left, bottom - top);
    // An anchor is taken as the distance from the frame's edge to the rect's left or top.
    let anchor = |side: &str| {
        block.number(&format!("{side}_anchor")).filter(|_| block.flag(&format!("is_{side}_anchor")))
    };
    left = anchor("right").map(|gap| UI_SIZE.x - gap).or(anchor("left")).unwrap_or(left);
    top = anchor("bottom").map(|gap| UI_SIZE.y - gap).or(anchor("top")).unwrap_or(top);
    if block.flag("center_x") {
        left = ((UI_SIZE.x - width) / 2.0).floor();
    }
    if block.flag("stretch_x") {
        left = 0.0;
        width = UI_SIZE.x;
    }
    if block.flag("stretch_y") {
        top = 0.0;
        height = UI_SIZE.y;
    }
    Some([left, top, left + width, top + height].into())
}

impl Widget {
    /// The height of a report list's header row, in a screenshot of the game.
    pub(super) const HEADER: f32 = 20.0;

    /// Where the rows of a list at this rect lie.
    pub(super) fn below_header(&self, mut rect: UiRect) -> UiRect {
        if self.is_a(&["listreport"]) {
            rect.min.0.y = (rect.min.0.y + Self::HEADER).min(rect.max.0.y);
        }
        rect
    }

    /// None if the block is no widget.
    pub(super) fn read(block: &Block, key: PartKey, parent: Option<usize>) -> Option<Self> {
        let kind = block.kind.clone()?;
        let event = if kind.eq_ignore_ascii_case("tab") { "oncheck" } else { "onbuttonpress" };
        let called = |function: &str| {
            let matching = calls(block, event).into_iter().filter(|call| call.function == function);
            matching.map(|call| call.argument).collect()
        };
        Some(Self {
            name: block.name.clone(),
            kind,
            rect: placed(block)?,
            index: block.number("index").map(|index| index as u32),
            notifies: called("notify"),
            sounds: called("playsound"),
            line: block.line,
            key,
            parent,
            style: Style::read(block).into(),
        })
    }

    pub fn is_a(&self, kinds: &[&str]) -> bool {
        kinds.iter().any(|kind| self.kind.eq_ignore_ascii_case(kind))
    }

    pub(super) fn is_a_list(&self) -> bool {
        self.is_a(&["listbox", "listreport", "popupmenu"])
    }

    pub fn takes_the_mouse(&self) -> bool {
        self.index.is_some()
            || !self.notifies.is_empty()
            || self.is_a(&["button", "tab", "checkbox"])
    }

    /// Whether the running game puts something here that no file describes: rows, a value, a picture.
    pub fn is_filled_by_the_program(&self) -> bool {
        const FILLED: &[&str] = &[
            "listbox",
            "listreport",
            "text_box",
            "edit_box",
            "combo_box",
            "chat_box",
            "listener",
            "slider",
            "checkbox",
            "popupmenu",
        ];
        let is_blank = self.style.text.is_empty() && self.style.rest.texture.is_none();
        self.is_a(FILLED) || (is_blank && self.is_a(&["text", "window"]))
    }
}

/// The smallest widget under the point that takes the mouse.
pub fn widget_at(widgets: &[Widget], point: UiPx) -> Option<&Widget> {
    smallest_at(widgets.iter().filter(|widget| widget.takes_the_mouse()), point)
}

pub fn smallest_at<'a>(
    widgets: impl Iterator<Item = &'a Widget>,
    point: UiPx,
) -> Option<&'a Widget> {
    let under = widgets.filter(|widget| widget.rect.contains(point));
    under.min_by(|a, b| a.rect.size().element_product().total_cmp(&b.rect.size().element_product()))
}
