//! The swap table, applied live, and how the selected subset came by its texture.

use super::Env;
use crate::formats::Kind;
use crate::machine::config::{Mouse, Swap};
use crate::machine::frame::Draw;
use crate::machine::syntax::DrawKey;
use crate::machine::view_file::Selection;
use crate::workbench::command::Command;
use crate::workbench::widgets::{self, BRASS, Columns, DIM, WARN, picked};
use egui::Ui;

#[derive(Default)]
pub struct Swaps {
    filter: String,
    widget: String,
    other_screens: bool,
}

impl Swaps {
    fn chain_ui(&mut self, ui: &mut Ui, env: &mut Env, draw: &Draw) {
        let (machine, chain, key) = (env.machine, &draw.texture, &draw.key);
        ui.strong(widgets::legible(ui, &format!("The texture of {key}")));
        let short = |name: &str| machine.short(name).to_owned();
        let swap = chain
            .swap
            .as_ref()
            .map(|swap| format!("{} ({})", short(&swap.texture), swap.mouse.block()));
        let fallback = if machine.part(&key.part).is_some() || draw.posed.file.is_none() {
            "Machine file"
        } else {
            "Our guess"
        };
        let steps = [
            Some(("Authored", short(&chain.authored))),
            Some(("Template slot", chain.template.as_deref().map_or("none".into(), short))),
            chain.fallback.as_deref().map(|name| (fallback, short(name))),
            Some(("Swap", swap.unwrap_or("none".into()))),
            chain.tried.as_deref().map(|name| ("Your try", short(name))),
            Some((
                "File",
                chain.file.as_ref().map_or("missing".into(), |file| {
                    short(crate::sources::file_name(machine.content.sources().path(file.id)))
                }),
            )),
            chain.file.as_ref().map(|file| ("Source", machine.content.provenance(file.id))),
        ];
        for (step, value) in steps.into_iter().flatten() {
            let colour =
                (step == "File").then_some(if chain.file.is_some() { BRASS } else { WARN });
            let response = Columns([("", 88.0), ("", 0.0)]).row(
                ui,
                picked(false).colour(colour),
                [step, &value],
            );
            chain
                .file
                .iter()
                .filter(|_| response.clicked())
                .for_each(|file| env.send(Command::ShowFile(file.id)));
        }
        ui.horizontal(|ui| {
            if chain.tried.is_some() && ui.button("Stop trying").clicked() {
                env.edit(|o| _ = o.edits.textures.remove(key));
            }
            widgets::filter_field(ui, &mut self.filter, "Try any atlas: type its name");
        });
        if !self.filter.trim().is_empty() {
            let sources = machine.content.sources();
            let names: Vec<_> = machine
                .content
                .named(Kind::Texture, "")
                .into_iter()
                .map(|id| sources.stem(id).to_owned())
                .collect();
            for name in crate::sources::tree::fuzzy(&self.filter, &names)
                .into_iter()
                .take(8)
                .map(|index| &names[index])
            {
                if Columns([("", 0.0)])
                    .row(
                        ui,
                        picked(chain.tried.as_ref() == Some(name)),
                        [&format!("Try {}", machine.short(name))],
                    )
                    .clicked()
                {
                    env.edit(|o| _ = o.edits.textures.insert(key.clone(), name.clone()));
                }
            }
        }
    }

    fn entry_ui(&mut self, ui: &mut Ui, env: &mut Env, swap: &Swap) {
        let (view, name) = (&env.state.view, Some(swap.widget.clone()));
        let widget =
            env.frame.widgets.iter().find(|widget| widget.name.eq_ignore_ascii_case(&swap.widget));
        let is_open = self.widget == swap.widget;
        let style = picked(is_open || view.hover == name).colour(widget.is_none().then_some(DIM));
        if Columns([("", 0.0)])
            .row(ui, style, [&format!("{} {}", if is_open { "⏷" } else { "⏵" }, swap.widget)])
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
                env.send(Command::Mouse {
                    hover: name.clone().filter(|_| mouse != Mouse::Out),
                    press: name.clone().filter(|_| mouse == Mouse::Down),
                });
            }
            for (slot, texture) in swap.slots(mouse) {
                let key = widget
                    .and_then(|widget| env.machine.part_of_widget(widget))
                    .map(|part| DrawKey::new(&part.spec.name, *slot));
                let label = key.as_ref().map_or(format!("slot {slot}"), DrawKey::to_string);
                let style = picked(key.is_some() && key == env.state.selection.key()).indent(2);
                if Columns([("", 120.0), ("", 0.0)])
                    .row(ui, style, [&label, env.machine.short(texture)])
                    .clicked()
                {
                    key.iter().for_each(|key| env.select(Selection::of(key, None)));
                }
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let (frame, swaps) = (env.frame, &env.machine.config.swaps);
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            match env.state.selection.key().and_then(|key| frame.draw(&key)) {
                Some(draw) => self.chain_ui(ui, env, draw),
                None => widgets::hint(
                    ui,
                    "Pick a subset to trace its texture, or to try another on it.",
                ),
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
            let (all, screen) = (self.other_screens, env.machine.file.screen(&frame.screen).ok());
            let is_here = |swap: &&Swap| {
                all || screen
                    .is_some_and(|screen| env.machine.config.widget(screen, &swap.widget).is_some())
            };
            swaps
                .iter()
                .filter(is_here)
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|swap| self.entry_ui(ui, env, swap));
        });
    }
}
