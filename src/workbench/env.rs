//! What a pane is given to draw with: the state to read, and a way to send commands.

use super::command::{Command, FileAction, Tool};
use super::jobs::{Answer, Query, QueryContext, Same};
use super::screen::{Screen, Textures};
use super::state::{Derived, Preview, State};
use crate::audio::analysis::Outline;
use crate::content::Content;
use crate::formats::asp::Mesh;
use crate::formats::picture::Picture;
use crate::formats::sound::Sound;
use crate::interface::Widget;
use crate::machine::Machine;
use crate::machine::file::Row;
use crate::machine::moment::Moment;
use crate::machine::route::Route;
use crate::machine::schedule::Schedule;
use crate::matching::compare::{self, Comparison};
use crate::matching::screenshot::Screenshot;
use crate::object::Object;
use crate::object::fitting::Fitting;
use crate::project::{FrameBuilder, Hero, Overlay, Overrides, Plan, Reference, Scope, Selection};
use crate::rig::Posed;
use crate::rig::ownership::{self, Owner};
use crate::scene::edits::Edits;
use crate::scene::{Frame, PartKey};
use crate::sources::{FileId, Files, Loaded};
use crate::survey::catalogue::{self, Entry};
use crate::survey::receipts::Measure;
use crate::units::Fraction;
use egui::{Response, Ui};
use std::collections::HashMap;
use std::sync::Arc;

/// Our frame, the screenshot, and how that is placed.
type Compared = (Same<Frame>, Same<Picture>, Reference);

/// Answers that more than one pane wants, about one builder.
#[derive(Default)]
struct Answers {
    builder: Same<FrameBuilder>,
    clips: HashMap<FileId, Query<(), Vec<Fitting>>>,
    /// A piece that is worn has other bones on each wearer.
    owners: HashMap<FileId, (Same<Mesh>, Arc<Owners>)>,
    outlines: HashMap<FileId, Arc<Outline>>,
    catalogue: Query<(), Vec<Entry>>,
    difference: Query<Compared, Result<Comparison, String>>,
}

/// By subset.
type Owners = Vec<Vec<Owner>>;

/// What the panes share from one frame of the window to the next.
#[derive(Default)]
pub struct Shared {
    pub textures: Textures,
    answers: Answers,
}

pub struct Env<'a> {
    pub state: &'a State,
    pub derived: &'a Derived,
    pub preview: &'a Preview,
    pub builder: &'a Arc<FrameBuilder>,
    pub content: &'a Content,
    pub machine: &'a Machine,
    pub plan: &'a Plan,
    pub frame: &'a Arc<Frame>,
    /// None unless the menu is shown.
    pub moment: Option<&'a Moment>,
    pub query_context: QueryContext<'a>,
    pub shared: &'a mut Shared,
    pub screen: &'a mut Screen,
    /// The pane being drawn has nothing to show.
    pub is_standing_by: bool,
    out: &'a mut Vec<Command>,
}

impl<'a> Env<'a> {
    /// None until something is open.
    pub fn new(
        state: &'a State,
        shared: &'a mut Shared,
        screen: &'a mut Screen,
        out: &'a mut Vec<Command>,
    ) -> Option<Self> {
        let (derived, open) = state.derived.as_ref().zip(state.sources.open.as_ref())?;
        let builder = &open.builder;
        let query_context = state.query_context();
        if shared.answers.builder != query_context.builder {
            shared.answers =
                Answers { builder: query_context.builder.clone(), ..Answers::default() };
        }
        Some(Self {
            state,
            derived,
            preview: &open.preview,
            builder,
            content: &builder.content,
            machine: &builder.machine,
            plan: &derived.timeline.plan,
            frame: &derived.frame,
            moment: derived.moment.as_ref(),
            query_context,
            shared,
            screen,
            is_standing_by: false,
            out,
        })
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        self.out.push(command.into());
    }

    /// For a pane with nothing to show: says what would fill it, and offers its room to others.
    pub fn stand_by(&mut self, ui: &mut Ui, hint: &str) {
        super::widgets::hint(ui, hint);
        self.is_standing_by = true;
    }

    /// If not, says that they are being read.
    pub fn has_all_templates(&self, ui: &mut Ui) -> bool {
        let is_indexed = self.state.sources.open.as_ref().is_some_and(|open| open.is_indexed);
        if !is_indexed {
            super::widgets::hint(ui, "Reading templates…");
        }
        is_indexed
    }

    /// None while the menu is shown.
    pub fn object(&self) -> Option<&'a Object> {
        self.plan.object()
    }

    /// None unless the menu is shown.
    pub fn schedule(&self) -> Option<&'a Schedule> {
        self.plan.menu().map(|menu| &menu.schedule)
    }

    /// The menu's screen; none while an object is shown.
    pub fn screen_code(&self) -> Option<&'a str> {
        self.moment.map(|moment| moment.screen.as_str())
    }

    pub fn is_on_row(&self, row: &Row) -> bool {
        self.moment.is_some_and(|moment| moment.row == row.id())
    }

    /// The Play tool has the picture. It does nothing under an orbiting camera.
    pub fn is_in_play(&self) -> bool {
        self.state.focus.tool == Tool::Play && self.frame.options.orbit.is_none()
    }

    /// The widgets that take input now.
    pub fn widgets(&self) -> &'a [Widget] {
        &self.derived.widgets
    }

    pub fn files(&self, ids: Vec<FileId>) -> Files {
        Files { library: self.content.library.clone(), ids }
    }

    /// Sends an undoable change.
    pub fn edit(&mut self, change: impl FnOnce(&mut Overrides)) {
        let mut overrides = self.state.project.view.overrides.clone();
        change(&mut overrides);
        self.send(Command::Edit(overrides.into()));
    }

    /// Sends an undoable change to the draws of the screen, transition or object that is shown.
    pub fn edit_draws(&mut self, change: impl FnOnce(&mut Edits)) {
        let scope = &self.derived.scope;
        self.edit(|overrides| overrides.edit(scope, change));
    }

    pub fn edit_reference(&mut self, change: impl FnOnce(&mut Reference)) {
        let mut reference = self.state.reference().cloned();
        if let Some(reference) = &mut reference {
            change(reference);
        }
        if reference.as_ref() != self.state.reference() {
            self.send(Command::SetReference(self.derived.subject(), reference));
        }
    }

    /// Stands it in the hero window, and goes to the screen that has one.
    pub fn show_as_hero(&mut self, hero: Hero) {
        self.edit(|overrides| overrides.hero = Some(hero));
        if let Some(screen) =
            self.machine.file.screens.iter().find(|screen| screen.preview.is_some())
        {
            self.send(Command::Go(Route::of_row(screen), None));
        }
    }

    pub fn select(&mut self, selection: Selection) {
        self.send(Command::Select(selection));
    }

    /// A screen's name, as the user may have changed it.
    pub fn name_of(&self, screen: &'a Row) -> &'a str {
        self.state.project.view.overrides.names.get(&screen.id()).unwrap_or(&screen.name)
    }

    /// That name with its code, and a mark if it has edits.
    pub fn title(&self, row: &Row) -> String {
        let renamed = self.state.project.view.overrides.names.get(&row.id());
        let title = renamed.map_or_else(|| row.title(), |name| format!("{name} ({})", row.code()));
        if self.has_own_edits(&Scope::Row(row.id())) {
            format!("{title} {}", super::icons::EDITED)
        } else {
            title
        }
    }

    /// Saved or not.
    pub fn has_own_edits(&self, scope: &Scope) -> bool {
        let both =
            [scope.saved_in(&self.machine.file), self.state.project.view.overrides.edits_of(scope)];
        both.into_iter().flatten().any(|edits| !crate::disk::is_default(edits))
    }

    /// The selected mesh as it stands now; in its rest pose if this screen does not draw it.
    pub fn selected_mesh(&self) -> Option<(PartKey, Arc<Posed>)> {
        if let Some(object) = self.object() {
            let selection = &self.state.focus.selection;
            let selected =
                object.attachments.iter().find(|attachment| selection.is_in(&attachment.key));
            let key = &selected.or(object.body())?.key;
            return Some((key.clone(), self.frame.posed(key)?.clone()));
        }
        let part = self.state.focus.selection.part.as_ref()?;
        let resting = || {
            Some(Arc::new(Posed::new(
                self.machine.part_of(part)?.mesh.as_ref()?,
                None,
                Fraction::START,
            )))
        };
        Some((part.clone(), self.frame.posed(part).cloned().or_else(resting)?))
    }

    pub fn owners(&mut self, mesh: &Loaded<Mesh>) -> Arc<Owners> {
        let find = || {
            Arc::new(
                (0..mesh.subsets.len()).map(|subset| ownership::owners(mesh, subset)).collect(),
            )
        };
        let (known_for, owners) = self.shared.answers.owners.entry(mesh.id).or_default();
        if *known_for != Same::of(&mesh.data) {
            (*known_for, *owners) = (Same::of(&mesh.data), find());
        }
        owners.clone()
    }

    pub fn outline(&mut self, sound: &Loaded<Sound>) -> Arc<Outline> {
        self.shared
            .answers
            .outlines
            .entry(sound.id)
            .or_insert_with(|| Arc::new(Outline::of(sound)))
            .clone()
    }

    pub fn clips_for(&mut self, mesh: &Loaded<Mesh>) -> Answer<Vec<Fitting>> {
        let builder = self.builder.clone();
        let subject = mesh.clone();
        let query = self.shared.answers.clips.entry(mesh.id).or_default();
        query.get(&self.query_context, (), move |progress| builder.clips_for(&subject, progress))
    }

    pub fn catalogue(&mut self) -> Answer<Vec<Entry>> {
        let builder = self.builder.clone();
        self.shared
            .answers
            .catalogue
            .get(&self.query_context, (), move |_| catalogue::catalogue(&builder.machine))
    }

    /// From the screenshot. It is not worked out again while the clock runs.
    pub fn difference(&mut self, shot: &Screenshot) -> Answer<Result<Comparison, String>> {
        let query = &mut self.shared.answers.difference;
        if self.state.playback.playing {
            return query.latest(&self.query_context);
        }
        // How the screenshot is blended in changes nothing that is measured.
        let reference = Reference { blend: Overlay::Hidden, amount: 0.0, ..shot.reference.clone() };
        let key = (Same::of(self.frame), Same::of(&shot.picture), reference);
        let builder = self.builder.clone();
        let view = self.state.project.view.clone();
        let shot = shot.clone();
        query.get(&self.query_context, key, move |progress| {
            compare::compare(&builder, &view, &shot, progress).map_err(|error| format!("{error:#}"))
        })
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
            self.send(Command::Ask(FileAction::Table(file_name, table())));
        }
    }
}
