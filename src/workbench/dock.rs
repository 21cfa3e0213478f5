//! The docked panes: their tabs, and the frame around each.

use super::command::WindowRequest;
use super::env::Env;
use super::icons;
use super::pane::Pane;
use super::panes::Panes;

use super::widgets;
use egui::{Rect, Response, Ui};
use egui_tiles::{SimplificationOptions, Tabs, TileId, Tiles, Tree};

const MARGIN: f32 = 6.0;

pub struct Dock<'a, 'b> {
    pub panes: &'a mut Panes,
    pub env: &'a mut Env<'b>,

    /// The pane that the pointer was last over.
    pub hovered: &'a mut Option<Pane>,
}

impl Dock<'_, '_> {
    pub fn tree_ui(&mut self, ui: &mut Ui, tree: &mut Tree<Pane>) {
        if tree.is_empty() {
            widgets::hint(
                ui,
                "Every pane is closed. Choose a layout above, or a pane from the Panes menu.",
            );
        }
        tree.ui(self, ui);
    }

    pub fn alone_ui(&mut self, ui: &mut Ui, pane: Pane) {
        ui.horizontal(|ui| {
            ui.add_space(8.0);
            ui.strong(pane.title());
            if ui.add(egui::Button::new("Bring the other panes back").shortcut_text("M")).clicked()
            {
                self.env.send(WindowRequest::Maximise(None));
            }
        });
        self.inside_ui(ui, ui.available_rect_before_wrap(), pane);
    }

    fn inside_ui(&mut self, ui: &mut Ui, area: Rect, pane: Pane) {
        if ui.rect_contains_pointer(area) {
            *self.hovered = Some(pane);
        }
        let inside = egui::UiBuilder::new().max_rect(area.shrink(MARGIN)).id_salt(pane);
        let mut ui = ui.new_child(inside);
        self.env.pane = pane;
        self.panes.show(pane, &mut ui, self.env);
        self.env.pane_menu(&ui, area);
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

    fn on_tab_button(&mut self, tiles: &mut Tiles<Pane>, id: TileId, tab: Response) -> Response {
        match tiles.get_pane(&id) {
            Some(pane) => tab.on_hover_text(pane.about()),
            None => tab,
        }
    }

    fn top_bar_right_ui(
        &mut self,
        tiles: &Tiles<Pane>,
        ui: &mut Ui,
        _: TileId,
        tabs: &Tabs,
        _: &mut f32,
    ) {
        let Some(&pane) = tabs.active.and_then(|id| tiles.get_pane(&id)) else { return };
        ui.spacing_mut().item_spacing.x = 0.0;
        for (icon, verb, tip, command) in [
            (
                icons::CLOSE,
                "Close",
                "Close this pane. The Panes menu reopens it.",
                WindowRequest::Close(pane),
            ),
            (
                icons::MAXIMISE,
                "Maximise",
                "Fill the window (M)",
                WindowRequest::Maximise(Some(pane)),
            ),
        ] {
            if widgets::icon_button(ui, icon, &format!("{verb} the {} pane", pane.title()), tip)
                .clicked()
            {
                self.env.send(command);
            }
        }
    }

    fn tab_title_spacing(&self, _: &egui::Visuals) -> f32 {
        8.0
    }

    fn gap_width(&self, _: &egui::Style) -> f32 {
        2.0
    }

    fn simplification_options(&self) -> SimplificationOptions {
        SimplificationOptions { all_panes_must_have_tabs: true, ..Default::default() }
    }
}
