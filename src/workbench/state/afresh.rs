//! No job spoils the next: what one was trying out ends when another begins.

use super::State;
use crate::project::{Overrides, UiState};
use crate::workbench::command::{Aid, Tool};

impl State {
    /// Leaves the menu's picture as a screenshot of it would be.
    pub(super) fn face_the_reference(&mut self) {
        self.end_audition();
        self.compare_with(None);
        let view = &mut self.project.view;
        if self.focus.tool == Tool::Play {
            self.focus.tool = Tool::Inspect;
            view.lift_mouse();
        }
        if let Some(menu_view) = view.menu_view() {
            let is_scrubbed = menu_view.scrub.is_some();
            view.options.orbit = None;
            if is_scrubbed {
                self.playback.set_playing(false);
                self.scrub(None, None);
            }
        }
        let overrides = self.project.view.overrides.clone();
        self.edit(Overrides { solo: Default::default(), paint_up_to: None, ..overrides });
        self.refresh();
    }

    /// The screen or object, the selection and the edits stay.
    pub fn begin_a_job(&mut self) {
        // The dialogs that a player left open would hide the menu.
        let is_on_the_menu = self.project.view.shown.is_menu();
        let was_in_play = self.focus.tool == Tool::Play && is_on_the_menu;
        if let Some(ui_state) = self.project.view.ui_state_mut().filter(|_| was_in_play) {
            *ui_state = UiState::default();
        }
        self.face_the_reference();
        self.focus.tool = Tool::Inspect;
        self.focus.ruler = None;
        self.focus.selection.uv = None;
        self.focus.aids.set(Aid::BonePath, false);
        self.playback.hear_original(false);
        self.playback.hear_reference(false);
        self.playback.set_looping(self.object().is_some_and(|object| object.loops()));
        if let Some(open) = self.loading.open_mut() {
            (open.preview.texture, open.preview.lone_clip) = (None, None);
        }
    }
}
