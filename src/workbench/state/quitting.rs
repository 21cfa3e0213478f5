//! Asks before the window closes on work that would be lost.

use super::State;
use crate::workbench::command::Dialog;
use egui::ViewportCommand;

#[derive(Default)]
pub struct Quitting {
    /// Why the last save of the machine file failed, until one works.
    pub(super) save_error: Option<String>,
    is_confirmed: bool,
}

impl State {
    fn costs_of_quitting(&mut self) -> Vec<String> {
        let writing = self.jobs.running().filter(|(job, _)| job.writes());
        let mut costs: Vec<_> = writing
            .map(|(job, _)| format!("{} has not finished. Quitting stops it.", job.label()))
            .collect();
        if self.may_have_unsaved_work() {
            if let Some(error) = &self.quitting.save_error {
                costs.push(format!("Your last save failed: {error}."));
            }
            match self.keep_now() {
                Err(error) => {
                    costs.push(format!("Your unsaved edits would be lost, since {error:#}."))
                }
                Ok(()) if self.quitting.save_error.is_some() => costs.push(
                    "Your edits will be back at the next start, but no machine file has them."
                        .into(),
                ),
                Ok(()) => {}
            }
        }
        costs
    }

    /// Call every frame.
    pub fn guard_closing(&mut self, ctx: &egui::Context) {
        if self.quitting.is_confirmed || !ctx.input(|input| input.viewport().close_requested()) {
            return;
        }
        let costs = self.costs_of_quitting();
        if !costs.is_empty() {
            self.dialog = Some(Dialog::Quit(costs));
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
        }
    }

    pub(super) fn quit_anyway(&mut self) {
        self.quitting.is_confirmed = true;
        self.jobs.spawner.ctx.send_viewport_cmd(ViewportCommand::Close);
    }
}
