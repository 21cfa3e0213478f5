//! The swap table, applied live, and how the selected subset came by its texture.

use super::Env;
use crate::content::NamedBy;
use crate::formats::Kind;
use crate::formats::texture::Texture;
use crate::machine::config::{Mouse, Swap};
use crate::project::{MouseState, Scope, Selection};
use crate::scene::{Draw, DrawKey};
use crate::sources::{Loaded, file_name};
use crate::workbench::command::Command;
use crate::workbench::icons;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, ACCENT, Columns, DIM, WARN, picked};
use egui::Ui;

#[derive(Default)]
pub struct SwapsPane {
    filter: String,
    atlases: Query<String, Vec<String>>,
    widget: String,
    other_screens: bool,
}

impl SwapsPane {
    fn chain_ui(&mut self, ui: &mut Ui, env: &mut Env, draw: &Draw) {
        let machine = env.machine;
        let chain = &draw.binding;
        let key = &draw.key;
        ui.strong(widgets::legible(ui, &format!("The texture of {key}")));
        let short = |name: &str| machine.short(name).to_owned();
        let mut steps = Vec::new();
        for (by, name) in &chain.names {
            steps.push(match by {
                NamedBy::Mesh => ("Authored", short(name)),
                NamedBy::Creator => ("Hero creator", short(name)),
                NamedBy::Item => ("Item", short(name)),
                NamedBy::Template => ("Template slot", short(name)),
                NamedBy::TextureSet => ("Texture set", short(name)),
                NamedBy::MachineFile => ("Machine file", short(name)),
                NamedBy::Swap(block) => ("Swap", format!("{} ({block})", short(name))),
                NamedBy::Interface => ("Interface file", short(name)),
                NamedBy::User => ("Your try", short(name)),
            });
        }
        let file_name =
            |file: &Loaded<Texture>| short(file_name(env.content.sources().path(file.id)));
        steps.push(("File", chain.file.as_ref().map_or("missing".into(), file_name)));
        if let Some(file) = &chain.file {
            steps.push(("Source", env.content.provenance(file.id)));
        }
        if chain.has_alpha == Some(false) {
            steps.push(("Side file", "hasalpha = false, so it is solid".into()));
        }
        let tried = chain.named_by(NamedBy::User);
        for (step, value) in steps {
            let colour =
                (step == "File").then_some(if chain.file.is_some() { ACCENT } else { WARN });
            let response = Columns([("", Left(88.0)), ("", Fill)]).row(
                ui,
                picked(false).colour(colour),
                [step, &value],
            );
            if response.clicked()
                && let Some(file) = &chain.file
            {
                env.send(Command::ShowFile(file.id));
            }
        }
        ui.horizontal(|ui| {
            if tried.is_some() && ui.button("Stop trying").clicked() {
                let scope = &env.derived.scope;
                env.edit(|o| {
                    for scope in [scope, &Scope::Everywhere] {
                        o.edit(scope, |edits| _ = edits.textures.remove(key));
                    }
                });
            }
            widgets::filter_field(ui, &mut self.filter, "Try any atlas: type its name");
        });
        if !self.filter.trim().is_empty() {
            let builder = env.builder.clone();
            let typed = self.filter.clone();
            let found = self.atlases.get(&env.query_context, self.filter.clone(), move |_| {
                builder.content.names_like(Kind::Texture, &typed, 8)
            });
            for name in found.or_say(ui, "Searching").iter().flat_map(|found| found.iter()) {
                if Columns([("", Fill)])
                    .row(ui, picked(tried == Some(name)), [&format!("Try {}", machine.short(name))])
                    .clicked()
                {
                    env.edit_draws(|edits| _ = edits.textures.insert(key.clone(), name.clone()));
                }
            }
        }
    }

    fn entry_ui(&mut self, ui: &mut Ui, env: &mut Env, swap: &Swap) {
        let view = env
            .state
            .project
            .view
            .ui_state()
            .map(|ui_state| ui_state.mouse.clone())
            .unwrap_or_default();
        let name = Some(swap.widget.clone());
        let widget =
            env.widgets().iter().find(|widget| widget.name.eq_ignore_ascii_case(&swap.widget));
        let is_open = self.widget == swap.widget;
        let style = picked(is_open || view.hover == name).colour(widget.is_none().then_some(DIM));
        if Columns([("", Fill)])
            .row(ui, style, [&format!("{} {}", icons::fold(is_open), swap.widget)])
            .clicked()
        {
            self.widget = if is_open { String::new() } else { swap.widget.clone() };
        }
        let now = if view.press == name {
            Mouse::Down
        } else if view.hover == name {
            Mouse::Over
        } else {
            Mouse::Out
        };
        for mouse in Mouse::ALL.into_iter().filter(|_| is_open) {
            let radio = ui
                .add_enabled(widget.is_some(), egui::RadioButton::new(now == mouse, mouse.block()));
            if radio
                .on_disabled_hover_text("This widget is not on the screen that is shown.")
                .clicked()
            {
                env.send(Command::Mouse(MouseState {
                    hover: name.clone().filter(|_| mouse != Mouse::Out),
                    press: name.clone().filter(|_| mouse == Mouse::Down),
                }));
            }
            for (slot, texture) in swap.slots(mouse) {
                let key = widget
                    .and_then(|widget| env.machine.part_of_widget(widget))
                    .map(|part| part.key().draw(*slot));
                let label = key.as_ref().map_or(format!("slot {slot}"), DrawKey::to_string);
                let style =
                    picked(key.is_some() && key == env.state.focus.selection.key()).indent(2);
                if Columns([("", Left(120.0)), ("", Fill)])
                    .row(ui, style, [&label, env.machine.short(texture)])
                    .clicked()
                    && let Some(key) = &key
                {
                    env.select(Selection::of(key, None));
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let frame = env.frame;
        let swaps = &env.machine.config.swaps;
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            match env.state.focus.selection.key().and_then(|key| frame.draw(&key)) {
                Some(draw) => self.chain_ui(ui, env, draw),
                None => widgets::hint(
                    ui,
                    "Pick a subset to trace its texture, or to try another on it.",
                ),
            }
            if env.moment.is_none() {
                return;
            }
            ui.separator();
            if swaps.is_empty() {
                return widgets::hint(
                    ui,
                    "There is no swap table: art_mapping.gas is in Logic.dsres.",
                );
            }
            ui.strong("Swap table");
            widgets::hint(ui, "An entry lists what swaps, not all that draws.");
            ui.checkbox(&mut self.other_screens, "Other screens' widgets too");
            let all = self.other_screens;
            let screen = env.screen_code().and_then(|code| env.machine.file.screen(code).ok());
            let is_here = |swap: &&Swap| {
                all || screen
                    .is_some_and(|screen| env.machine.config.widget(screen, &swap.widget).is_some())
            };
            for swap in swaps.iter().filter(is_here).collect::<Vec<_>>() {
                self.entry_ui(ui, env, swap);
            }
        });
    }
}
