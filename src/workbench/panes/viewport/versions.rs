//! The other version over the picture, and the edits that are not yet in a mod.

use super::super::overlaying::{self, Layer};
use super::{Env, Map};
use crate::importing;
use crate::project::Overlay;
use crate::sources::Opening;
use crate::units::counted;
use crate::workbench::command::{Against, Command, FileAction};
use crate::workbench::state::stands_in;
use crate::workbench::widgets::{self, BAD, WARN, WHOLE};
use egui::{Painter, TextureId, Ui};

pub fn edits_ui(ui: &mut Ui, env: &mut Env) {
    let opening = &env.state.loading.asked().opening;
    if !opening.paths.iter().any(|path| stands_in(path)) {
        return;
    }
    let sources = env.content.sources();
    for failure in sources.failures.iter().filter(|it| stands_in(&it.path)) {
        widgets::coloured(ui, BAD, &format!("{}.", failure.problem()));
    }
    let edits = importing::edits(env.content);
    ui.horizontal_wrapped(|ui| {
        if edits.is_empty() {
            ui.weak("Watching for an export from Blender that changes something.");
        } else {
            let names = Vec::from_iter(edits.iter().map(|&id| sources.stem(id))).join("\n");
            ui.label(format!("{} edited", counted(edits.len(), "file")))
                .on_hover_text(widgets::legible(ui, &names));
            if ui.button("Write into the mod…").clicked() {
                env.send(Command::Ask(FileAction::Edits));
            }
            if env.state.other().is_none() && ui.button("Compare with the original").clicked() {
                env.send(Command::CompareAgainst(Some(Against::Unedited)));
            }
        }
        let (label, tip) = if edits.is_empty() {
            ("Stop watching", "The GLB stays where it is")
        } else {
            ("Drop the edits", "A GLB stays where it is")
        };
        if ui.button(label).on_hover_text(tip).clicked() {
            let paths = opening.paths.iter().filter(|path| !stands_in(path)).cloned().collect();
            env.send(Command::SetSources(Opening { paths, ..opening.clone() }));
        }
    });
}

/// Call before our own picture is asked for: both are painted by one renderer.
pub fn texture(ui: &Ui, env: &mut Env, crisp: bool) -> Option<TextureId> {
    let kind = Some(env.state.comparison.blend.kind).filter(|&kind| kind != Overlay::Hidden)?;
    let (_, frame) = env.state.comparison.shown.as_ref()?.1.as_ref().ok()?;
    let is_difference = kind == Overlay::Difference;
    Some(env.shared.textures.get(ui.ctx(), frame, is_difference.into(), crisp, |frame| {
        let mut paint = |frame| {
            env.screen
                .painter()
                .picture(frame)
                .unwrap_or_else(|_| crate::formats::picture::Picture::from_fn(1, 1, |_, _| [0; 4]))
        };
        let other = paint(frame);
        if is_difference { overlaying::difference(&paint(env.frame), &other) } else { other }
    }))
}

pub fn paint(ui: &Ui, painter: &Painter, env: &Env, map: Map, texture: Option<TextureId>) {
    if let Some((_, Err(cause))) = &env.state.comparison.shown {
        widgets::tag(
            ui,
            painter,
            map.rect.left_bottom(),
            &format!("not in the other version: {cause}"),
            WARN,
        );
    }
    if let Some(id) = texture {
        let layer = Layer { id, rect: map.rect, uvs: WHOLE, name: "other version" };
        overlaying::paint(ui, painter, map.rect, &layer, env.state.comparison.blend);
    }
}
