//! Everything that decides a picture, besides the sources and the machine file.

use super::overrides::Overrides;
use crate::content::equipment::Equip;
use crate::interface::{Pages, Pointer};
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::object::{AnimationChoice, TextureSource};
use crate::scene::RenderOptions;
use crate::units::Secs;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub shown: Shown,
    /// Since the route began, or into the clip. With none, everything has come to rest.
    pub time: Option<Secs>,
    pub options: RenderOptions,
    pub overrides: Overrides,
    /// While an object is shown, the route that the menu was left on.
    pub left_route: Route,
    /// And how it was being looked at.
    pub left_options: RenderOptions,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shown {
    Menu(MenuView),
    Object {
        template: String,
        equip: Equip,
        animation: AnimationChoice,
    },
    /// `mesh` is a bare name, or a path in the sources.
    Mesh {
        mesh: String,
        texture_source: TextureSource,
        animation: AnimationChoice,
    },
    /// Interface files alone, on black.
    Interface(UiState),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct UiState {
    pub pages: Pages,
    pub mouse: MouseState,
}

/// The widgets that the mouse is over, and holding down.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MouseState {
    pub hover: Option<String>,
    pub press: Option<String>,
}

/// The menu on a route.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MenuView {
    pub route: Route,
    /// Puts one clip on the clock, over the settled route.
    pub scrub: Option<Scrub>,
    /// The dialogs over the screen, and the mouse on them or on it.
    pub ui_state: UiState,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scrub {
    pub part: String,
    /// A bare name or a path in the sources.
    pub clip: String,
}

impl MouseState {
    pub fn pointer(&self) -> Pointer<'_> {
        Pointer { hover: self.hover.as_deref(), press: self.press.as_deref() }
    }
}

impl Default for Shown {
    fn default() -> Self {
        Self::Menu(MenuView::default())
    }
}

impl Shown {
    pub fn route(route: Route) -> Self {
        Self::Menu(MenuView { route, ..MenuView::default() })
    }

    pub fn mesh(mesh: &str) -> Self {
        Self::Mesh {
            mesh: mesh.into(),
            texture_source: TextureSource::default(),
            animation: AnimationChoice::default(),
        }
    }

    pub fn template(name: &str) -> Self {
        Self::Object {
            template: name.into(),
            equip: Equip::new(),
            animation: AnimationChoice::default(),
        }
    }

    pub fn interface(name: &str) -> Self {
        Self::Interface(UiState { pages: Pages::of(name), ..UiState::default() })
    }

    pub fn is_menu(&self) -> bool {
        match self {
            Self::Menu(_) => true,
            Self::Object { .. } | Self::Mesh { .. } | Self::Interface(_) => false,
        }
    }

    /// A template or a mesh alone.
    pub fn is_object(&self) -> bool {
        match self {
            Self::Object { .. } | Self::Mesh { .. } => true,
            Self::Menu(_) | Self::Interface(_) => false,
        }
    }

    /// How such a subject is looked at to begin with, by someone who looks at the menu so.
    fn default_options(&self, menu: &RenderOptions) -> RenderOptions {
        match self {
            Self::Menu(_) => menu.clone(),
            Self::Interface(_) => RenderOptions { orbit: None, ..menu.clone() },
            Self::Object { .. } | Self::Mesh { .. } => menu.for_model(),
        }
    }

    /// None unless it is an object.
    pub fn animation_mut(&mut self) -> Option<&mut AnimationChoice> {
        match self {
            Self::Menu(_) | Self::Interface(_) => None,
            Self::Object { animation, .. } | Self::Mesh { animation, .. } => Some(animation),
        }
    }
}

impl View {
    /// A screen settled, or a transition at its start.
    pub fn of_row(row: &Row) -> Self {
        Self::default().elsewhere(Route::of_row(row), row.from().map(|_| Secs::ZERO))
    }

    /// None unless the menu is shown.
    pub fn menu_view(&self) -> Option<&MenuView> {
        match &self.shown {
            Shown::Menu(menu_view) => Some(menu_view),
            Shown::Object { .. } | Shown::Mesh { .. } | Shown::Interface(_) => None,
        }
    }

    /// None while an object is shown.
    pub fn ui_state(&self) -> Option<&UiState> {
        match &self.shown {
            Shown::Menu(MenuView { ui_state, .. }) | Shown::Interface(ui_state) => Some(ui_state),
            Shown::Object { .. } | Shown::Mesh { .. } => None,
        }
    }

    pub fn ui_state_mut(&mut self) -> Option<&mut UiState> {
        match &mut self.shown {
            Shown::Menu(MenuView { ui_state, .. }) | Shown::Interface(ui_state) => Some(ui_state),
            Shown::Object { .. } | Shown::Mesh { .. } => None,
        }
    }

    /// Takes the mouse off every widget.
    pub fn lift_mouse(&mut self) {
        if let Some(ui_state) = self.ui_state_mut() {
            ui_state.mouse = MouseState::default();
        }
    }

    /// The route that the menu is on, or was left on.
    pub fn route(&self) -> &Route {
        self.menu_view().map_or(&self.left_route, |menu_view| &menu_view.route)
    }

    /// How the menu is looked at, or was when it was left.
    pub fn menu_options(&self) -> &RenderOptions {
        if self.shown.is_menu() { &self.options } else { &self.left_options }
    }

    pub fn menu_options_mut(&mut self) -> &mut RenderOptions {
        if self.shown.is_menu() { &mut self.options } else { &mut self.left_options }
    }

    /// The same instant as the machine file alone would paint it.
    pub fn unedited(&self) -> Self {
        Self { overrides: self.overrides.unedited(), ..self.clone() }
    }

    /// This view's overrides on something else, at rest. From one object to another the options stay.
    pub fn showing(&self, shown: Shown) -> Self {
        let options = if self.shown.is_object() && shown.is_object() {
            self.options.clone()
        } else {
            shown.default_options(self.menu_options())
        };
        let mut view =
            Self { shown, options, overrides: self.overrides.clone(), ..Self::default() };
        if !view.shown.is_menu() {
            view.left_route = self.route().clone();
            view.left_options = self.menu_options().clone();
        }
        view
    }

    /// The menu on another route, as it was last looked at.
    pub fn elsewhere(&self, route: Route, time: Option<Secs>) -> Self {
        Self { time, ..self.showing(Shown::route(route)) }
    }
}
