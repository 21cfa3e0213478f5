//! The names that the user has followed, for Back and Forward.

use super::State;
use crate::content::references::AssetKind;
use crate::modding::wardrobe;
use crate::project::Shown;
use crate::sources::FileId;
use crate::workbench::command::{Way, WindowRequest};
use crate::workbench::pane::Pane;

/// Names, not file ids, so that it outlives a reload.
#[derive(Default)]
pub struct Trail {
    /// The last is the one that is being looked at.
    behind: Vec<String>,
    ahead: Vec<String>,
}

impl Trail {
    pub fn current(&self) -> Option<&str> {
        self.behind.last().map(String::as_str)
    }

    pub fn leads(&self, way: Way) -> bool {
        match way {
            Way::Back => self.behind.len() > 1,
            Way::Forward => !self.ahead.is_empty(),
        }
    }

    pub(super) fn visit(&mut self, name: &str) {
        if !self.current().is_some_and(|current| current.eq_ignore_ascii_case(name)) {
            self.behind.push(name.to_ascii_lowercase());
            self.ahead.clear();
        }
    }
}

impl State {
    /// Shows whatever bears the name. One that is missing is still followed, for its uses.
    pub(super) fn follow(&mut self, name: &str) {
        self.trail.visit(name);
        let Some(content) = self.builder().map(|builder| builder.content.clone()) else { return };
        let file =
            AssetKind::all().find_map(|asset_kind| content.file(asset_kind.file_kind()?, name));
        if content.templates.has(name) {
            self.show(Shown::template(name));
            self.for_window.push(WindowRequest::Reveal(Pane::Viewport));
        } else if let Some(id) = file {
            self.show_file(id.into());
        } else if let Some(&place) = content.effects().get(&name.to_ascii_lowercase()) {
            self.show_file(place);
        } else if AssetKind::of_art_name(name).is_none() {
            self.show_in_a_map(crate::content::maps::Key::typed(name));
        }
    }

    /// The last template that was looked at, or else any creature.
    pub fn show_some_object(&mut self) {
        let Some(content) = self.builder().map(|builder| builder.content.clone()) else { return };
        let last = self.trail.behind.iter().rfind(|name| content.templates.has(name)).cloned();
        if let Some(name) = last.or_else(|| Some(wardrobe::some_creature(&content)?.into())) {
            self.follow(&name);
        }
    }

    pub(super) fn retrace(&mut self, way: Way) {
        let trail = &mut self.trail;
        match way {
            _ if !trail.leads(way) => return,
            Way::Back => trail.ahead.extend(trail.behind.pop()),
            Way::Forward => trail.behind.extend(trail.ahead.pop()),
        }
        if let Some(name) = trail.current().map(String::from) {
            self.follow(&name);
        }
    }

    pub(super) fn note_file_visit(&mut self, id: FileId) {
        let Some(builder) = self.builder().cloned() else { return };
        if AssetKind::of(builder.content.sources().kind(id)).is_some() {
            self.trail.visit(builder.content.sources().stem(id));
        }
    }
}
