//! The swap table: which texture a widget puts on which slot, as the mouse comes and goes.

use super::config::Mouse;
use super::file::Row;
use super::{Machine, Part};
use crate::content::{NamedBy, TextureBinding};
use crate::interface::Pointer;

struct InForce {
    widget_index: u32,
    slot: usize,
    mouse: Mouse,
    texture: String,
}

/// Weakest first.
pub(super) struct Swaps(Vec<InForce>);

impl Swaps {
    pub fn apply(&self, part: &Part, slot: usize, binding: &mut TextureBinding) {
        let found = self
            .0
            .iter()
            .rfind(|swap| Some(swap.widget_index) == part.spec.widget_index && swap.slot == slot);
        if let Some(swap) = found {
            binding.rename(NamedBy::Swap(swap.mouse.block()), &swap.texture, None);
        }
    }
}

impl Machine {
    /// Only the widgets of `screens` count, because those of different screens share subsets.
    pub(super) fn swaps(&self, screens: &[&Row], pointer: Pointer) -> Swaps {
        let widgets = screens.iter().flat_map(|screen| self.config.widgets(screen));
        let named = |name: Option<&str>| self.config.widget(screens.last()?, name?);
        let over = named(pointer.hover).map(|widget| (widget, Mouse::Over));
        let down = named(pointer.press).map(|widget| (widget, Mouse::Down));
        let mut swaps = Vec::new();
        for (widget, mouse) in widgets.map(|widget| (widget, Mouse::Out)).chain(over).chain(down) {
            let Some((index, entry)) = widget.index.zip(self.config.swap(&widget.name)) else {
                continue;
            };
            for (slot, texture) in entry.slots(mouse) {
                swaps.push(InForce {
                    widget_index: index,
                    slot: *slot,
                    mouse,
                    texture: texture.clone(),
                });
            }
        }
        Swaps(swaps)
    }

    pub(super) fn texture_name(&self, short: &str) -> String {
        format!("{}{short}", self.file.prefixes.texture)
    }
}
