//! One interface file: its tree of widgets, placed in the frame.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::widget::Widget;
use crate::formats::gas::{Block, Document};
use crate::formats::limits;
use crate::scene::PartKey;
use crate::sources::{FileId, Loaded, Place, Problems, Sources};
use crate::units::UI_SIZE;
use glam::Vec2;

#[derive(Debug)]
pub struct Interface {
    /// The file's bare name, in lower case.
    pub name: String,
    pub file: FileId,
    /// In file order, so parents come first.
    pub widgets: Vec<Widget>,
    pub problems: Problems,
}

impl Interface {
    pub fn read(document: &Loaded<Document>, sources: &Sources) -> Self {
        let name = document.name.to_ascii_lowercase();
        let mut interface =
            Self { name, file: document.id, widgets: Vec::new(), problems: Problems::default() };
        interface.add(&document.root, None, &mut HashMap::new());
        if interface.widgets.len() >= limits::WIDGETS {
            let what = format!("only its first {} widgets are read", limits::WIDGETS);
            interface.problems.warn_at(sources, document.id, &what);
        }
        for (key, axes) in [("centered", Vec2::ONE), ("centered_x", Vec2::X)] {
            if let Some(name) = document.root.blocks.iter().find_map(|block| block.get(key)) {
                interface.centre_on(name, axes);
            }
        }
        // A splash stands at alpha 0 until the program fades it in. It is shown as it then is.
        let pictures = || {
            interface
                .widgets
                .iter()
                .map(|widget| &widget.style.rest)
                .filter(|face| face.texture.is_some())
        };
        if pictures().next().is_some() && pictures().all(|face| face.tint.w == 0.0) {
            for widget in &mut interface.widgets {
                Arc::make_mut(&mut widget.style).fade_in();
            }
        }
        interface
    }

    /// `uses` counts the widgets of each name, since a file may repeat one.
    fn add(&mut self, block: &Block, parent: Option<usize>, uses: &mut HashMap<String, usize>) {
        for child in &block.blocks {
            if self.widgets.len() >= limits::WIDGETS {
                return;
            }
            let own_name = child.name.to_ascii_lowercase().replace(':', "_");
            let repeat =
                uses.get(&own_name).map_or(String::new(), |earlier| format!("#{}", earlier + 1));
            let key = PartKey::Widget(format!("{}/{own_name}{repeat}", self.name));
            let mut holder = parent;
            if let Some(widget) = Widget::read(child, key, parent) {
                *uses.entry(own_name).or_default() += 1;
                holder = Some(self.widgets.len());
                self.widgets.push(widget);
            }
            self.add(child, holder, uses);
        }
    }

    /// Moves every widget so that this one is in the middle along these axes. One real file names no widget.
    fn centre_on(&mut self, name: &str, axes: Vec2) {
        let Some(rect) = self.widget(name).map(|widget| widget.rect) else { return };
        let shift = (((UI_SIZE - rect.size()) / 2.0).floor() - rect.min.0) * axes;
        for widget in &mut self.widgets {
            widget.rect = widget.rect.moved(shift);
        }
    }

    pub fn widget(&self, name: &str) -> Option<&Widget> {
        self.widgets.iter().find(|widget| widget.name.eq_ignore_ascii_case(name))
    }

    /// Nearest first.
    pub fn ancestors<'a>(&'a self, widget: &'a Widget) -> impl Iterator<Item = &'a Widget> {
        let parent = |child: &Widget| child.parent.map(|index| &self.widgets[index]);
        std::iter::successors(parent(widget), move |child| parent(child))
    }

    pub fn groups(&self) -> BTreeSet<&str> {
        self.widgets.iter().filter_map(|widget| widget.style.group.as_deref()).collect()
    }

    pub fn place_of(&self, widget: &Widget) -> Place {
        Place { file: self.file, line: Some(widget.line) }
    }
}
