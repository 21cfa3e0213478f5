//! Dropped files, and pasted pictures, paths and files.

use super::command::Command;
use crate::disk;
use crate::formats::picture::Picture;
use egui::{Event, Key};

#[derive(Default)]
pub struct DropPaste {
    /// The press of V that is under way has shown up, as a key or as a paste.
    saw_press: bool,
}

fn picture_of(image: &egui::ColorImage) -> Picture {
    let pixels = image.pixels.iter().map(egui::Color32::to_srgba_unmultiplied).collect();
    Picture { width: image.width() as u32, height: image.height() as u32, pixels }
}

impl DropPaste {
    fn command_for(&mut self, event: &Event) -> Option<Command> {
        let command = match event {
            Event::PasteImage(image) => Some(Command::PasteReference(picture_of(image))),
            Event::Paste(text) => Some(disk::typed_path(text))
                .filter(|path| path.exists())
                .map(Command::Open)
                .or(Some(Command::ReadClipboard)),
            Event::Key { key: Key::V, pressed: true, .. } => None,
            // egui swallows Ctrl+V when the clipboard holds a file, but lets its release through.
            Event::Key { key: Key::V, .. } => {
                return (!std::mem::take(&mut self.saw_press)).then_some(Command::ReadClipboard);
            }
            _ => return None,
        };
        self.saw_press = true;
        command
    }

    pub fn take(&mut self, ctx: &egui::Context, out: &mut Vec<Command>) {
        let is_typing = ctx.text_edit_focused();
        ctx.input(|input| {
            out.extend(
                input.raw.dropped_files.iter().map(|file| Command::Open(file.path().into())),
            );
            let commands = input.events.iter().filter_map(|event| self.command_for(event));
            out.extend(
                commands
                    .filter(|command| !is_typing || matches!(command, Command::PasteReference(_))),
            );
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_swallowed_press_of_v_reads_the_clipboard() {
        let key = |pressed| Event::Key {
            key: Key::V,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        };
        let mut drop_paste = DropPaste::default();
        let events = [key(true), key(false), Event::Paste(".".into()), key(false), key(false)];
        let reads = events
            .map(|event| matches!(drop_paste.command_for(&event), Some(Command::ReadClipboard)));
        assert_eq!(reads, [false, false, false, false, true]);
    }
}
