//! The dialogs for a clip's notes and length, and for what is about to be written into a mod.

use super::command::Command;
use super::widgets::Width::{Fill, Left};
use super::widgets::{self, BAD, Columns, WARN, picked};
use crate::formats::prs::{Clip, Note};
use crate::modding::painting;
use crate::modding::writing::{ClipEdit, Fate, Writing};
use crate::sources::Loaded;
use crate::units::{Fraction, Secs};
use egui::{Button, DragValue, TextEdit, Ui};

const LENGTHS: std::ops::RangeInclusive<f32> = 0.01..=600.0;

/// Each note's token as it is typed, and its fraction.
pub struct ClipDialog {
    notes: Vec<(String, f32)>,
    length: f32,
}

impl ClipDialog {
    pub fn of(clip: &Clip) -> Self {
        Self {
            notes: clip.notes.iter().map(|note| (note.name(), note.at.get())).collect(),
            length: clip.length.0,
        }
    }

    fn edit(&self, clip: &Clip) -> Option<ClipEdit> {
        let note = |(name, at): &(String, f32)| {
            let known = clip.notes.iter().find(|note| note.name() == *name).map(|note| note.token);
            Some(Note { at: Fraction::new(*at), token: known.or(Note::token_of(name))? })
        };
        Some(ClipEdit {
            notes: self.notes.iter().map(note).collect::<Option<_>>()?,
            length: Secs(self.length),
        })
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        clip: &Loaded<Clip>,
        playhead: Fraction,
    ) -> Option<Command> {
        ui.heading(widgets::legible(ui, &format!("Notes and length of {}", clip.name)));
        let length = DragValue::new(&mut self.length)
            .speed(0.01)
            .range(LENGTHS)
            .clamp_existing_to_range(false);
        ui.add(length.prefix("length ").suffix(" s")).accessible_name("Length");
        let mut number = 0;
        egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            self.notes.retain_mut(|(token, at)| {
                number += 1;
                let row = |ui: &mut Ui| {
                    let field = TextEdit::singleline(token)
                        .char_limit(4)
                        .hint_text("FIRE")
                        .desired_width(60.0);
                    ui.add(field).accessible_name(format!("Token {number}"));
                    let fraction =
                        DragValue::new(at).speed(0.002).range(0.0..=1.0).prefix("at fraction ");
                    ui.add(fraction).accessible_name(format!("Fraction {number}"));
                    ui.weak(format!("{:.3} s", *at * self.length));
                    !ui.button("Remove").accessible_name(format!("Remove note {number}")).clicked()
                };
                ui.horizontal(row).inner
            })
        });
        if ui.button("Add a note").clicked() {
            self.notes.push((String::new(), playhead.get()));
        }
        let edit = self.edit(clip);
        if edit.is_none() {
            widgets::coloured(ui, WARN, "A token has four letters or digits.");
        }
        let edit = edit.filter(|edit| *edit != ClipEdit::of(clip));
        let is_clicked = ui.add_enabled(edit.is_some(), Button::new("Try it")).clicked();
        Some(Command::EditClip(clip.clone(), edit.filter(|_| is_clicked)?))
    }
}

pub fn writing_ui(ui: &mut Ui, writing: &Writing) -> Option<Command> {
    let top = writing.top.as_deref()?;
    ui.heading(widgets::legible(ui, &format!("Write into {}?", crate::modding::name_of(top))));
    egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
        for planned in writing.to_write() {
            let path = crate::disk::absolute(&planned.file);
            let path = path
                .strip_prefix(crate::disk::absolute(top))
                .unwrap_or(&path)
                .display()
                .to_string();
            let what = if planned.change == Fate::Added { "new" } else { "changed" };
            Columns([("", Left(64.0)), ("", Fill)]).row(ui, picked(false), [what, &path]);
        }
        writing.remarks.iter().for_each(|remark| widgets::hint(ui, remark));
        for cause in &writing.breaks {
            widgets::coloured(ui, BAD, &format!("Its other clips would break, since {cause}."));
        }
    });
    widgets::hint(
        ui,
        &format!(
            "A file that is replaced is first copied to {}.",
            painting::backups_folder().display()
        ),
    );
    let label = if writing.breaks.is_empty() { "Write it" } else { "Write it all the same" };
    ui.button(label).clicked().then(|| Command::WritePlanned(writing.clone()))
}
