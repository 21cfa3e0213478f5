//! The menu as a whole: its screens and transitions, what their codes stand for, and its machine file.

mod decoder;
mod edges;
mod machine;
mod screens;

use super::Env;
use egui::Ui;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Screens,
    Decoder,
    Machine,
}

#[derive(Default)]
pub struct GraphPane {
    tab: Tab,
    screens: screens::ScreensTab,
    decoder: decoder::DecoderTab,
    machine: machine::MachineTab,
}

impl GraphPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.horizontal_wrapped(|ui| {
            for (tab, label, tip) in [
                (Tab::Screens, "Screens", "The menu's screens and transitions"),
                (Tab::Decoder, "Decode", "What the codes in clip names stand for"),
                (Tab::Machine, "Machine file", "The menu's variants, names and hero"),
            ] {
                ui.selectable_value(&mut self.tab, tab, label).on_hover_text(tip);
            }
            if self.tab == Tab::Screens {
                ui.separator();
                screens::booting_ui(ui, env);
            }
        });
        match self.tab {
            Tab::Screens => self.screens.show(ui, env),
            Tab::Decoder => self.decoder.show(ui, env),
            Tab::Machine => self.machine.show(ui, env),
        }
    }
}
