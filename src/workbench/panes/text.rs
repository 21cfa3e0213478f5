//! A GAS or other text file, with its warnings.

use super::Env;
use crate::workbench::command;
use crate::workbench::jobs::Same;
use crate::workbench::widgets::{self, Changed, DIM, ROW, WARN};
use egui::{Color32, RichText, Ui};

#[derive(Default)]
pub struct Text {
    seen: Changed<Same<command::Text>>,
    /// The line that was last gone to, from 1.
    pub marked: Option<usize>,
}

impl Text {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(text) = &env.preview.text else {
            return widgets::hint(
                ui,
                "Click a GAS or script file in the Archives pane to read it here.",
            );
        };
        ui.add(
            egui::Label::new(
                RichText::new(widgets::legible(ui, &env.content.sources().describe(text.file)))
                    .weak(),
            )
            .truncate(),
        );
        let mut area = egui::ScrollArea::both().auto_shrink(false);
        let mut goal = None;
        if self.seen.to(&Same::of(text)) {
            goal = Some(text.line);
        }
        for warning in text.warnings.iter().take(4) {
            if ui
                .add(
                    egui::Button::new(RichText::new(widgets::legible(ui, warning)).color(WARN))
                        .frame(false)
                        .truncate(),
                )
                .clicked()
            {
                goal = Some(
                    warning
                        .strip_prefix("line ")
                        .and_then(|rest| rest.split(':').next()?.parse().ok()),
                );
            }
        }
        if let Some(line) = goal {
            self.marked = line;
            area = area.vertical_scroll_offset(line.unwrap_or(0).saturating_sub(3) as f32 * ROW);
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = ROW;
        area.show_rows(ui, ROW, text.lines.len(), |ui, range| {
            for index in range {
                ui.horizontal(|ui| {
                    ui.label(
                        RichText::new(format!("{:>4}", index + 1))
                            .monospace()
                            .color(if self.marked == Some(index + 1) { WARN } else { DIM }),
                    );
                    ui.add(
                        egui::Label::new(
                            RichText::new(widgets::legible(ui, &text.lines[index]))
                                .monospace()
                                .background_color(if self.marked == Some(index + 1) {
                                    ui.visuals().selection.bg_fill
                                } else {
                                    Color32::TRANSPARENT
                                }),
                        )
                        .extend()
                        .selectable(true),
                    );
                });
            }
        });
    }
}
