//! One frame of the window: input, bars, docked panes, dialogs, then the commands they sent.

use super::arrivals::Arrivals;
use super::command::{Command, Purpose};
use super::dialogs::Dialogs;
use super::env::{Env, Shared};
use super::layout::{self, Layout};
use super::pane::Pane;
use super::panes::{DraggedSound, Panes};
use super::screen::Screen;
use super::state::State;
use super::theme;
use super::tips;
use super::{Start, actions, bars, transport, widgets};
use crate::session::export;
use anyhow::{Context, Result};
use egui::Ui;
use egui_tiles::{SimplificationOptions, TileId, Tiles, Tree};
use std::path::PathBuf;

pub struct Workbench {
    pub state: State,
    pub tree: Tree<Pane>,
    pub layout_name: String,
    pub panes: Panes,
    pub screen: Screen,
    shared: Shared,
    presets: Vec<Layout>,
    /// The layout was asked for at the start, so a mod that was opened with it does not change it.
    keeps_layout: bool,
    /// The pane that fills the window for now.
    pub maximised: Option<Pane>,
    hovered: Option<Pane>,
    pub dialogs: Dialogs,
    arrivals: Arrivals,
    /// As the window was last told.
    title: String,
}

struct Dock<'a, 'b> {
    panes: &'a mut Panes,
    env: &'a mut Env<'b>,
    hovered: &'a mut Option<Pane>,
}

impl Dock<'_, '_> {
    fn inside_ui(&mut self, ui: &mut Ui, area: egui::Rect, pane: Pane) {
        if ui.rect_contains_pointer(area) {
            *self.hovered = Some(pane);
        }
        let inside = egui::UiBuilder::new().max_rect(area.shrink(5.0)).id_salt(pane);
        let mut ui = ui.new_child(inside);
        if matches!(pane, Pane::Timeline | Pane::Sounds | Pane::Curves | Pane::Graph) {
            theme::keep_dark(&mut ui, area);
        }
        self.panes.show(pane, &mut ui, self.env);
    }

    fn alone_ui(&mut self, ui: &mut Ui, pane: Pane) {
        ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.strong(pane.title());
            if ui.add(egui::Button::new("Bring the other panes back").shortcut_text("M")).clicked()
            {
                self.env.send(Command::Maximise);
            }
        });
        self.inside_ui(ui, ui.available_rect_before_wrap(), pane);
    }
}

impl egui_tiles::Behavior<Pane> for Dock<'_, '_> {
    fn pane_ui(&mut self, ui: &mut Ui, _: TileId, pane: &mut Pane) -> egui_tiles::UiResponse {
        self.inside_ui(ui, ui.max_rect(), *pane);
        egui_tiles::UiResponse::None
    }

    fn tab_title_for_pane(&mut self, pane: &Pane) -> egui::WidgetText {
        pane.title().into()
    }

    fn is_tab_closable(&self, _: &Tiles<Pane>, _: TileId) -> bool {
        true
    }

    fn tab_title_spacing(&self, _: &egui::Visuals) -> f32 {
        6.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }
}

impl Workbench {
    pub fn new(ctx: &egui::Context, home: PathBuf, start: Start, layout: Option<Layout>) -> Self {
        theme::install(ctx);
        let mut state = State::new(ctx, home);
        let presets = Layout::presets();
        let keeps_layout = layout.is_some() && !start.paths.is_empty();
        ctx.set_zoom_factor(state.project.settings.zoom);
        state.apply(Command::SetLight(state.project.settings.light));
        if layout.is_none() && state.project.settings.layout.is_none() {
            state.welcome();
        }
        let layout =
            layout.or(state.project.settings.layout.clone()).unwrap_or_else(|| presets[0].clone());
        state.start(start);

        Self {
            state,
            tree: layout.tree(),
            layout_name: layout.name,
            panes: Panes::default(),
            screen: Screen::default(),
            shared: Shared::default(),
            presets,
            keeps_layout,
            maximised: None,
            hovered: None,
            dialogs: Dialogs::default(),
            arrivals: Arrivals::default(),
            title: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.state.begin_frame(ctx.input(|input| input.time));
        let mut out = Vec::new();
        self.arrivals.take(&ctx, &mut out);
        let actions = actions::all(&self.state, &self.presets);
        actions::take_shortcuts(&ctx, &self.state, &actions, &mut out);
        let bar = egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 3));
        egui::Panel::top("menus")
            .frame(bar)
            .show(ui, |ui| bars::menus_ui(ui, &self.state, &actions, &self.layout_name, &mut out));
        egui::Panel::bottom("status")
            .frame(bar)
            .show(ui, |ui| bars::status_ui(ui, &self.state, &mut out));
        let left = &self.state.project.settings.tips;
        if !left.is_empty() {
            egui::Panel::bottom("tips")
                .frame(bar)
                .show(ui, |ui| tips::tips_ui(ui, left, &self.presets, &mut out));
        }
        if let Some(mut env) = Env::new(&self.state, &mut self.shared, &mut self.screen, &mut out) {
            egui::Panel::top("transport")
                .frame(bar)
                .show(ui, |ui| transport::transport_ui(ui, &mut env));
            egui::CentralPanel::no_frame().show(ui, |ui| {
                if self.tree.is_empty() {
                    widgets::hint(ui, "Every pane is closed. Choose a layout above, or a pane from the Panes menu.");
                }
                let mut dock = Dock { panes: &mut self.panes, env: &mut env, hovered: &mut self.hovered };
 match self.maximised {
 Some(pane) => dock.alone_ui(ui, pane),
 None => self.tree.ui(&mut dock, ui),
 }
            });
        } else {
            let words = if self.state.jobs.is_idle() {
                "Nothing is open. Press Ctrl+O."
            } else {
                "Opening…"
            };
            egui::CentralPanel::no_frame()
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.heading(words)));
        }
        if let Some((sound, pointer)) =
            egui::DragAndDrop::payload::<DraggedSound>(&ctx).zip(ctx.pointer_interact_pos())
        {
            let painter = ctx.layer_painter(egui::LayerId::new(
                egui::Order::Tooltip,
                egui::Id::unique("dragged"),
            ));
            widgets::tag(
                ui,
                &painter,
                pointer + egui::vec2(12.0, -18.0),
                &sound.0,
                widgets::PICKED,
            );
        }
        self.dialogs.show(&ctx, &self.state, &actions, &mut out);
        drop(actions);

        if !out.is_empty() || !self.state.for_window.is_empty() {
            ctx.request_repaint();
        }
        out.into_iter().for_each(|command| self.state.apply(command));
        for command in std::mem::take(&mut self.state.for_window) {
            self.carry_out(command).unwrap_or_else(|error| self.state.fail(&error));
        }
        let is_dragging = ctx.input(|input| input.pointer.any_down());
        self.state.end_frame(is_dragging);
        self.state.project.settings.layout = Some(Layout::of(&self.layout_name, &self.tree));
        if ctx.cumulative_pass_nr() > 0 {
            // The stored zoom takes effect only in the second pass.
            self.state.project.settings.zoom = ctx.zoom_factor();
        }
        self.state.keep(ctx.input(|input| input.time));
        let title = self.state.title();
        if title != self.title {
            ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn carry_out(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Reveal(pane) => {
                self.maximised.take_if(|alone| *alone != pane);
                layout::reveal(&mut self.tree, pane);
            }
            Command::Feature(pane) => {
                self.maximised.take_if(|alone| *alone != pane);
                layout::feature(&mut self.tree, pane);
            }
            Command::Maximise => {
                let wanted = self.hovered.unwrap_or(Pane::Viewport);
                self.maximised = self.maximised.is_none().then_some(wanted);
            }
            Command::Land => {
                // A layout of the user's own is not taken from them.
                let is_a_preset = self.presets.iter().any(|preset| preset.name == self.layout_name);
                if !std::mem::take(&mut self.keeps_layout) && is_a_preset {
                    self.carry_out(Command::UseLayout(Layout::for_mods()))?;
                }
            }
            Command::UseLayout(layout) => {
                (self.tree, self.layout_name, self.maximised) = (layout.tree(), layout.name, None)
            }
            Command::SaveLayout(name) => {
                Layout::of(&name, &self.tree).save(&self.state.project.home)?;
                self.state.say(format!("Saved the layout \"{name}\". It is in the Layout menu."));
                self.layout_name = name;
            }
            Command::Write(Purpose::Picture, path) => {
                let frame = &self.state.present.as_ref().context("nothing is open")?.painted;
                export::picture(self.screen.painter(), frame, &path)?;
                self.state.say(format!("Saved {}", path.display()));
            }
            _ => {}
        }
        Ok(())
    }

    pub fn close(&mut self) {
        if let Err(error) = self.state.keep_on_quitting() {
            eprintln!("warning: {error:#}");
        }
    }
}
