//! Which texture a subset gets: authored name, then template slot, then swap table, then the user.

use super::config::Mouse;
use super::file::Row;
use super::frame::{MAGENTA, SwapStep, TextureChain};
use super::{Machine, Part, View};
use crate::content::template::Template;
use crate::formats::asp::Mesh;
use crate::formats::texture::Texture;
use crate::sources::{FileId, Loaded, Problems};

/// The swaps in force, weakest first: a widget index, a slot and what it takes.
pub(super) struct Swaps(Vec<(u32, usize, SwapStep)>);

impl Swaps {
    pub fn get(&self, part: &Part, slot: usize) -> Option<SwapStep> {
        let found =
            self.0.iter().rfind(|swap| Some(swap.0) == part.spec.widget_index && swap.1 == slot);
        found.map(|swap| swap.2.clone())
    }
}

impl TextureChain {
    pub(super) fn new(authored: &str) -> Self {
        let (authored, pixels) = (authored.into(), MAGENTA.clone());
        Self {
            authored,
            template: None,
            fallback: None,
            swap: None,
            tried: None,
            file: None,
            pixels,
        }
    }

    /// Authored name and template slot.
    pub(super) fn of_subset(part: Option<&Part>, mesh: &Mesh, subset: usize) -> Self {
        let slots = part.and_then(|part| part.template.as_ref()).map(Template::textures);
        Self {
            template: slots
                .and_then(|slots| Some(slots.get(&mesh.subsets[subset].slot)?.text.clone())),
            ..Self::new(mesh.authored_texture(subset))
        }
    }
}

impl Machine {
    /// Only the widgets of `screens` count, because those of different screens share subsets.
    pub(super) fn swaps(&self, screens: &[&Row], mouse: Option<&View>) -> Swaps {
        let widgets = screens.iter().flat_map(|screen| self.config.widgets(screen));
        let named = |name: &Option<String>| self.config.widget(screens.last()?, name.as_ref()?);
        let over = mouse.and_then(|view| named(&view.hover)).map(|widget| (widget, Mouse::Over));
        let down = mouse.and_then(|view| named(&view.press)).map(|widget| (widget, Mouse::Down));
        let mut swaps = Vec::new();
        for (widget, mouse) in widgets.map(|widget| (widget, Mouse::Out)).chain(over).chain(down) {
            let Some((index, entry)) = widget.index.zip(self.config.swap(&widget.name)) else {
                continue;
            };
            let step = |texture: &String| SwapStep {
                widget: widget.name.clone(),
                mouse,
                texture: texture.clone(),
            };
            swaps.extend(
                entry.slots(mouse).iter().map(|(slot, texture)| (index, *slot, step(texture))),
            );
        }
        Swaps(swaps)
    }

    pub(super) fn texture_name(&self, short: &str) -> String {
        format!("{}{short}", self.file.prefixes.texture)
    }

    /// Loads the name that won. Only a draw that shows is worth a warning.
    pub(super) fn resolve(
        &self,
        chain: &mut TextureChain,
        shows: bool,
        wanted_by: Option<FileId>,
        problems: &mut Problems,
    ) {
        let name = chain.wanted();
        let file: Option<Loaded<Texture>> = if shows && !name.is_empty() {
            self.content.need(name, wanted_by.map(Into::into), problems)
        } else {
            self.content.get(name, &mut Problems::default())
        };
        if let Some(file) = file {
            (chain.pixels, chain.file) = (file.data.clone(), Some(file));
        }
    }
}
