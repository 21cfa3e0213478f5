//! The panes, and what they are given to draw with.

mod archives;
mod atlas;
mod audit;
mod bones;
mod check;
mod clips;
mod curves;
mod decoder;
mod draws;
mod graph;
mod machine;
mod matcher;
mod problems;
mod receipts;
mod reference;
mod ruler;
mod sounds;
mod subsets;
mod swaps;
mod text;
mod timeline;
mod viewport;
mod why;

use super::command::{Command, Purpose};
use super::jobs::Query;
use super::screen::{Gpu, Textures};
use super::state::{Scene, State};
use crate::audio::analysis::Outline;
use crate::formats::{asp::Mesh, sound::Sound};
use crate::machine::file::Row;
use crate::machine::frame::Posed;
use crate::machine::model::Fitting;
use crate::machine::view::Overrides;
use crate::machine::view_file::{Blend, Reference, Selection};
use crate::machine::{Frame, Machine};
use crate::probe::catalogue::{self, Entry};
use crate::probe::compare::{self, Comparison};
use crate::probe::receipts::Measure;
use crate::rig::ownership::{self, Owner};
use crate::sources::{FileId, Loaded};
use egui::{Response, Ui};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;

macro_rules! panes {
    ($($pane:ident $module:ident $title:literal,)*) => {
        /// The names are stored in layouts.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum Pane { $($pane),* }

        impl Pane {
            pub const ALL: [Self; [$($title),*].len()] = [$(Self::$pane),*];

            pub fn title(self) -> &'static str {
                match self { $(Self::$pane => $title),* }
            }
        }

        /// What each pane remembers for itself, such as its filter or zoom.
        #[derive(Default)]
        pub struct Panes { $(pub $module: $module::$pane),* }

        impl Panes {
            pub fn show(&mut self, pane: Pane, ui: &mut Ui, env: &mut Env) {
                match pane { $(Pane::$pane => self.$module.show(ui, env)),* }
            }
        }
    };
}

panes! {
    Viewport viewport "Viewport",
    Archives archives "Archives",
    Subsets subsets "Subsets",
    Bones bones "Bones",
    Curves curves "Curves",
    Atlas atlas "Atlas",
    Text text "Text",
    Draws draws "Draw order",
    Why why "Why",
    Swaps swaps "Swaps",
    Reference reference "Reference",
    Ruler ruler "Ruler",
    Sounds sounds "Sounds",
    Matcher matcher "Sound matcher",
    Timeline timeline "Timeline",
    Graph graph "State graph",
    Clips clips "Clips",
    Machine machine "Machine",
    Decoder decoder "State decoder",
    Audit audit "Audit",
    Receipts receipts "Receipts",
    Check check "Check",
    Problems problems "Problems",
}

/// Answers that more than one pane wants.
#[derive(Default)]
pub struct Shared {
    generation: u64,
    pub textures: Textures,
    clips: HashMap<FileId, Query<(), Vec<Fitting>>>,
    owners: HashMap<FileId, Arc<Vec<Vec<Owner>>>>,
    outlines: HashMap<FileId, Arc<Outline>>,
    catalogue: Query<(), Vec<Entry>>,
    comparison: Query<(u64, Reference), Comparison>,
}

pub struct Env<'a> {
    pub state: &'a State,
    pub scene: &'a Scene,
    pub machine: &'a Arc<Machine>,
    pub frame: &'a Arc<Frame>,
    pub shared: &'a mut Shared,
    pub gpu: Option<&'a mut Gpu>,
    out: &'a mut Vec<Command>,
}

impl<'a> Env<'a> {
    pub fn new(
        state: &'a State,
        scene: &'a Scene,
        shared: &'a mut Shared,
        gpu: Option<&'a mut Gpu>,
        out: &'a mut Vec<Command>,
    ) -> Self {
        if shared.generation != state.generation {
            *shared = Shared {
                generation: state.generation,
                textures: std::mem::take(&mut shared.textures),
                ..Shared::default()
            };
        }
        Self { state, scene, machine: &scene.machine, frame: &scene.frame, shared, gpu, out }
    }

    pub fn send(&mut self, command: Command) {
        self.out.push(command);
    }

    /// Sends an undoable change.
    pub fn edit(&mut self, change: impl FnOnce(&mut Overrides)) {
        let mut overrides = self.state.view.overrides.clone();
        change(&mut overrides);
        self.send(Command::Edit(overrides));
    }

    pub fn edit_reference(&mut self, change: impl FnOnce(&mut Reference)) {
        let mut reference = self.state.reference().cloned();
        if let Some(reference) = &mut reference {
            change(reference);
        }
        if reference.as_ref() != self.state.reference() {
            self.send(Command::SetReference { screen: self.state.screen(), reference });
        }
    }

    pub fn select(&mut self, selection: Selection) {
        self.send(Command::Select(selection));
    }

    /// A screen's name, as the user may have changed it.
    pub fn title(&self, row: &Row) -> String {
        self.state
            .view
            .overrides
            .names
            .get(&row.id())
            .map_or_else(|| row.title(), |name| format!("{name} ({})", row.code()))
    }

    /// The selected mesh as it stands now; in its rest pose if this screen does not draw it.
    pub fn selected_mesh(&self) -> Option<Arc<Posed>> {
        let part = &self.state.selection.part;
        let resting = || {
            Some(Arc::new(Posed::new(
                part,
                self.machine.part(part)?.mesh.as_ref()?,
                None,
                Default::default(),
            )))
        };
        self.frame
            .posed(part)
            .or(self.frame.posed.first().filter(|_| self.frame.is_model()))
            .cloned()
            .or_else(resting)
    }

    /// By subset.
    pub fn owners(&mut self, mesh: &Loaded<Mesh>) -> Arc<Vec<Vec<Owner>>> {
        let find = || {
            Arc::new(
                (0..mesh.subsets.len()).map(|subset| ownership::owners(mesh, subset)).collect(),
            )
        };
        self.shared.owners.entry(mesh.id).or_insert_with(find).clone()
    }

    pub fn outline(&mut self, sound: &Loaded<Sound>) -> Arc<Outline> {
        self.shared.outlines.entry(sound.id).or_insert_with(|| Arc::new(Outline::of(sound))).clone()
    }

    pub fn clips_for(&mut self, mesh: &Loaded<Mesh>) -> Option<Arc<Vec<Fitting>>> {
        let (machine, own) = (self.machine.clone(), mesh.clone());
        self.shared
            .clips
            .entry(mesh.id)
            .or_default()
            .get(self.state, (), move |progress| machine.fitting_clips(&own, progress))
    }

    pub fn catalogue(&mut self) -> Option<Arc<Vec<Entry>>> {
        let machine = self.machine.clone();
        self.shared.catalogue.get(self.state, (), move |_| catalogue::catalogue(&machine))
    }

    pub fn comparison(&mut self) -> Option<Arc<Comparison>> {
        let (frame, shot) = (self.frame.clone(), self.state.screenshot()?);
        let key = (
            self.state.calm,
            Reference { blend: Blend::Hidden, amount: 0.0, ..shot.reference.clone() },
        );
        self.shared.comparison.get(self.state, key, move |_| compare::compare(&frame, &shot))
    }

    /// Offers numbers to pin on a right click.
    pub fn pins(&mut self, response: &Response, offers: impl FnOnce() -> Vec<(String, Measure)>) {
        response.context_menu(|ui| {
            for (name, measure) in offers() {
                if ui.button(super::widgets::legible(ui, &format!("Pin {name}"))).clicked() {
                    self.send(Command::Pin(name, measure));
                }
            }
        });
    }

    pub fn json_button(
        &mut self,
        ui: &mut Ui,
        file_name: &'static str,
        table: impl FnOnce() -> serde_json::Value,
    ) {
        if ui
            .button("JSON…")
            .accessible_name(format!("Export {file_name}"))
            .on_hover_text("Export this table")
            .clicked()
        {
            self.send(Command::Ask(Purpose::Table(file_name, table())));
        }
    }
}
