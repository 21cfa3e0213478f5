//! What a pane is given to draw with: the state to read, and a way to send commands.

use super::command::{Aid, Command, FileAction, PaneButton, Tool, WindowRequest};
use super::draw_edits;
use super::jobs::{Answer, Query, QueryContext, Same};
use super::pane::Pane;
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
    /// The tables that the panes in sight can export.
    pub tables: Vec<(Pane, &'static str)>,
    /// What has been asked of a pane from outside it, until the end of the next frame.
    pub pressed: Option<PaneButton>,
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
    /// The one that is being drawn.
    pub pane: Pane,
    tables: Vec<(Pane, &'static str)>,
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
        let (derived, open) = state.derived.as_ref().zip(state.loading.open())?;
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
            pane: Pane::Viewport,
            tables: Vec::new(),
            out,
        })
    }

    pub fn send(&mut self, command: impl Into<Command>) {
        self.out.push(command.into());
    }

    pub fn end_frame(self) {
        self.shared.tables = self.tables;
        self.shared.pressed = None;
    }

    /// Whether the palette or a menu has asked for it.
    pub fn is_pressed(&self, button: PaneButton) -> bool {
        self.shared.pressed == Some(button)
    }

    pub fn has_aid(&self, aid: Aid) -> bool {
        self.state.focus.aids.has(aid)
    }

    pub fn aid_ui(&mut self, ui: &mut Ui, aid: Aid) -> Response {
        let checkbox = ui.checkbox(&mut self.has_aid(aid), aid.label());
        if checkbox.clicked() {
            self.send(Command::SetAid(aid, !self.has_aid(aid)));
        }
        checkbox
    }

    /// If not, says that they are being read.
    pub fn has_all_templates(&self, ui: &mut Ui) -> bool {
        let is_indexed = self.state.loading.open().is_some_and(|open| open.is_indexed);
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
        self.send(draw_edits::of_overrides(self.state, change));
    }

    /// Sends an undoable change to the draws of the screen, transition or object that is shown.
    pub fn edit_draws(&mut self, change: impl FnOnce(&mut Edits)) {
        self.send(draw_edits::of_edits(self.state, change));
    }

    pub fn edit_reference(&mut self, change: impl FnOnce(&mut Reference)) {
        let Some(entry) = self.state.reference_entry() else { return };
        let mut reference = entry.listed.reference.clone();
        change(&mut reference);
        if reference != entry.listed.reference {
            self.send(Command::EditReference(entry.id, reference));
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
        if self.state.playback.is_playing() {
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
        self.context_menu(response, |ui, env| {
            for (name, measure) in offers() {
                if ui.button(super::widgets::legible(ui, &format!("Pin {name}"))).clicked() {
                    env.send(Command::Pin(name, measure));
                }
            }
        });
    }

    /// Its last items export the pane's tables.
    pub fn context_menu(&mut self, response: &Response, items: impl FnOnce(&mut Ui, &mut Self)) {
        response.context_menu(|ui| {
            items(ui, self);
            self.tables_ui(ui);
        });
    }

    fn tables_ui(&mut self, ui: &mut Ui) {
        for (pane, name) in self.shared.tables.clone() {
            if pane == self.pane && ui.button(format!("Export {name}…")).clicked() {
                self.send(WindowRequest::Press(PaneButton::Table(pane, name)));
            }
        }
    }

    /// For a right click on whatever has no menu of its own. Call once the pane is drawn.
    pub fn pane_menu(&mut self, ui: &Ui, area: egui::Rect) {
        let opens = ui.input(|input| input.pointer.secondary_clicked())
            && ui.rect_contains_pointer(area)
            && !egui::Popup::is_any_open(ui.ctx());
        if self.tables.iter().any(|(pane, _)| *pane == self.pane) {
            let anchor = egui::PopupAnchor::PointerFixed;
            egui::Popup::new(ui.scope_id().with("menu"), ui.ctx().clone(), anchor, ui.layer_id())
                .kind(egui::PopupKind::Menu)
                .style(egui::containers::menu::menu_style)
                .open_memory(opens.then_some(egui::SetOpenCommand::Bool(true)))
                .show(|ui| self.tables_ui(ui));
        }
    }

    /// Offers it on a right click in the pane, and in the palette.
    pub fn offer_table(
        &mut self,
        file_name: &'static str,
        table: impl FnOnce() -> serde_json::Value,
    ) {
        self.tables.push((self.pane, file_name));
        if self.is_pressed(PaneButton::Table(self.pane, file_name)) {
            self.send(Command::Ask(FileAction::Table(file_name, table())));
        }
    }
}
