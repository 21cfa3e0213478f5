//! The game's 2D interface files: their widgets, and where each lies in the 800×600 frame.

use crate::formats::gas::Block;
use crate::units::{UI_SIZE, UiPx, UiRect};
use serde::Serialize;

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
}

impl Widget {
    pub fn takes_the_mouse(&self) -> bool {
        self.index.is_some() || !self.notifies.is_empty()
    }

    /// None if the block is no widget.
    pub fn read(block: &Block) -> Option<Self> {
        let [mut left, mut top, right, bottom] = block.numbers("rect")?;
        let (width, height) = (right - left, bottom - top);
        // An anchor is taken as the distance from the frame's edge to the rect's left or top.
        let anchor = |side: &str| {
            block
                .number(&format!("{side}_anchor"))
                .filter(|_| block.flag(&format!("is_{side}_anchor")))
        };
        left = anchor("right").map(|gap| UI_SIZE.x - gap).or(anchor("left")).unwrap_or(left);
        top = anchor("bottom").map(|gap| UI_SIZE.y - gap).or(anchor("top")).unwrap_or(top);
        let calls = |function: &str| {
            let actions = block.get("messages:onbuttonpress").unwrap_or_default().split('&');
            let called = actions
                .filter_map(|a| a.split_once('('))
                .filter(|a| a.0.trim().eq_ignore_ascii_case(function));
            called
                .map(|(_, argument)| argument.trim().trim_end_matches(')').trim().to_owned())
                .collect()
        };
        Some(Self {
            name: block.name.clone(),
            kind: block.kind.clone()?,
            rect: [left, top, left + width, top + height].into(),
            index: block.number("index").map(|index| index as u32),
            notifies: calls("notify"),
            sounds: calls("playsound"),
        })
    }
}

/// The smallest widget under the point that takes the mouse.
pub fn widget_at(widgets: &[Widget], point: UiPx) -> Option<&Widget> {
    let under =
        widgets.iter().filter(|widget| widget.takes_the_mouse() && widget.rect.contains(point));
    under.min_by(|a, b| a.rect.size().element_product().total_cmp(&b.rect.size().element_product()))
}
