//! A view as files hold it: flat, as version 1 had it, with later keys added.

use super::overrides::Overrides;
use super::view::{MenuView, MouseState, Scrub, Shown, UiState, View};
use crate::content::equipment::Equip;
use crate::disk::is_default;
use crate::interface::Pages;
use crate::machine::route::Route;
use crate::object::{AnimationChoice, TextureSource};
use crate::scene::RenderOptions;
use crate::scene::edits::move_widget_edits;
use crate::units::Secs;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Stored {
    route: Route,
    time: Option<Secs>,
    model: Option<String>,
    template: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    equip: Equip,
    #[serde(rename = "dress", skip_serializing_if = "is_default")]
    texture_source: TextureSource,
    #[serde(rename = "act", skip_serializing_if = "is_default")]
    animation: AnimationChoice,
    /// Version 1 also named a model's clip this way.
    scrub: Option<Scrub>,
    #[serde(skip_serializing_if = "is_default")]
    ui: Pages,
    /// Whether those pages are shown without the menu.
    #[serde(skip_serializing_if = "is_default")]
    ui_alone: bool,
    hover: Option<String>,
    press: Option<String>,
    #[serde(rename = "look", skip_serializing_if = "is_default")]
    options: RenderOptions,
    #[serde(rename = "left_look", skip_serializing_if = "is_default")]
    left_options: RenderOptions,

    #[serde(skip_serializing_if = "is_default")]
    overrides: Overrides,
}

impl Stored {
    fn with(self, UiState { pages, mouse }: UiState) -> Self {
        Self { ui: pages, hover: mouse.hover, press: mouse.press, ..self }
    }
}

impl Serialize for View {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { shown, time, options, overrides, left_route, left_options } = self.clone();
        let common = Stored {
            route: left_route,
            time,
            options,
            left_options,
            overrides,
            ..Stored::default()
        };
        match shown {
            Shown::Menu(MenuView { route, scrub, ui_state }) => {
                Stored { route, scrub, ..common.with(ui_state) }
            }
            Shown::Interface(ui_state) => Stored { ui_alone: true, ..common.with(ui_state) },
            Shown::Object { template, equip, animation } => {
                Stored { template: Some(template), equip, animation, ..common }
            }
            Shown::Mesh { mesh, texture_source, animation } => {
                Stored { model: Some(mesh), texture_source, animation, ..common }
            }
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for View {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored {
            route,
            time,
            model,
            template,
            equip,
            texture_source,
            animation,
            scrub,
            ui,
            ui_alone,
            hover,
            press,
            options,
            left_options,
            mut overrides,
        } = Stored::deserialize(deserializer)?;
        move_widget_edits(&mut overrides.objects, &mut overrides.interfaces);
        let ui_state = UiState { pages: ui, mouse: MouseState { hover, press } };
        let (shown, left_route) = match (model, template) {
            (None, None) if ui_alone => (Shown::Interface(ui_state), route),
            (None, None) => (Shown::Menu(MenuView { route, scrub, ui_state }), Route::default()),
            (None, Some(template)) => (Shown::Object { template, equip, animation }, route),
            (Some(mesh), None) => (
                Shown::Mesh {
                    mesh,
                    texture_source,
                    animation: scrub.map_or(animation, |scrub| AnimationChoice::Clip(scrub.clip)),
                },
                route,
            ),
            (Some(_), Some(_)) => {
                return Err(serde::de::Error::custom(
                    "a view shows a model or a template, not both",
                ));
            }
        };
        Ok(Self { shown, time, options, overrides, left_route, left_options })
    }
}
