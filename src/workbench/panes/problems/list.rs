//! A list of problems that wrap, filtered by kind and by text.

use super::rows::Row;
use crate::workbench::command::{Command, Dialog};
use crate::workbench::env::Env;
use crate::workbench::icons;
use crate::workbench::widgets::{self, DIM};
use egui::text::LayoutJob;
use egui::{Label, Response, Sense, TextFormat, TextStyle, Ui};

/// Wrapped text is slow to lay out, and the filters reach the rest.
const MOST_LISTED: usize = 200;
const FAULTS_AND_DOUBTS: &str = "All problems";

#[derive(Default)]
pub struct List {
    kind: Option<&'static str>,
    filter: String,
    /// The text of the one row whose places are listed.
    unfolded: Option<String>,
}

fn text_ui(ui: &mut Ui, row: &Row, fold: &str) -> Response {
    let mut job = LayoutJob::default();
    let font = TextStyle::Body.resolve(ui.style());
    let plain = ui.visuals().text_color();
    let parts = [(row.kind, row.colour), (&format!("{fold}{}", row.text), plain), (&row.at, DIM)];
    for (text, colour) in parts.into_iter().filter(|(text, _)| !text.is_empty()) {
        let gap = if job.is_empty() { "" } else { " · " };
        let format = TextFormat::simple(font.clone(), widgets::ink(ui, colour));
        job.append(&format!("{gap}{}", widgets::legible(ui, text)), 0.0, format);
    }
    let label = Label::new(job).wrap().selectable(false).sense(Sense::CLICK);
    ui.add(label).on_hover_cursor(egui::CursorIcon::PointingHand)
}

impl List {
    pub fn filters_ui(&mut self, ui: &mut Ui, rows: &[Row]) {
        let mut kinds = Vec::<(&'static str, usize)>::new();
        for row in rows {
            match kinds.iter_mut().find(|(kind, _)| *kind == row.kind) {
                Some((_, count)) => *count += 1,
                None => kinds.push((row.kind, 1)),
            }
        }
        self.kind.take_if(|chosen| kinds.iter().all(|(kind, _)| kind != chosen));
        widgets::choice(
            ui,
            "Kind of problem",
            120.0,
            self.kind.unwrap_or(FAULTS_AND_DOUBTS),
            |ui| {
                ui.selectable_value(&mut self.kind, None, FAULTS_AND_DOUBTS);
                for (kind, count) in kinds {
                    ui.selectable_value(&mut self.kind, Some(kind), format!("{kind} ({count})"));
                }
            },
        );
        let field =
            egui::TextEdit::singleline(&mut self.filter).hint_text("Filter").desired_width(90.0);
        ui.add(field).accessible_name("Filter problems");
    }

    fn row_ui(&mut self, ui: &mut Ui, env: &mut Env, row: &Row) {
        let is_unfolded = self.unfolded.as_ref() == Some(&row.text);
        let fold = if row.places.is_empty() { "" } else { icons::fold(is_unfolded) };
        let root = env.state.focus.browse_filter.root.clone();
        let text = ui.horizontal_top(|ui| {
            if let Some(root) = root.filter(|_| !row.acceptance.is_empty()) {
                let tip = "Accept this for good, in the mod's siegescope-lint.toml";
                let button =
                    ui.small_button("Accept").accessible_name(format!("Accept {}", row.at));
                if button.on_hover_text(tip).clicked() {
                    env.send(Command::Accept(root, row.acceptance.clone()));
                }
            }
            if let Some(mending) = &row.mending
                && ui.small_button("Mend…").accessible_name(format!("Mend {}", row.at)).clicked()
            {
                env.send(Command::Dialog(Some(Dialog::Mend(mending.clone()))));
            }
            text_ui(ui, row, fold)
        });
        let mut clicked = text.inner.clicked().then_some(row);
        if clicked.is_some() {
            self.unfolded = (!is_unfolded).then(|| row.text.clone());
        }
        if is_unfolded && !row.places.is_empty() {
            ui.indent("places", |ui| {
                for place in row.places.iter().take(MOST_LISTED) {
                    clicked = text_ui(ui, place, "").clicked().then_some(place).or(clicked);
                }
            });
        }
        if let Some(command) = clicked.and_then(|row| row.command(env)) {
            env.send(command);
        }
    }

    /// `notes` stand below the rows.
    pub fn rows_ui(&mut self, ui: &mut Ui, env: &mut Env, rows: &[Row], notes: &[String]) {
        let (kind, filter) = (self.kind, self.filter.to_lowercase());
        let has_the_text =
            |text: &String| filter.is_empty() || text.to_lowercase().contains(&filter);
        let is_listed = |row: &&Row| {
            kind.map_or(!row.is_quiet, |kind| kind == row.kind)
                && (has_the_text(&row.text) || has_the_text(&row.at))
        };
        let listed: Vec<_> = rows.iter().filter(is_listed).collect();
        widgets::scrolling(ui, |ui| {
            for (index, row) in listed.iter().take(MOST_LISTED).enumerate() {
                ui.push_id(index, |ui| self.row_ui(ui, env, row));
            }
            match listed.len() {
                0 if filter.is_empty() => widgets::hint(ui, "Nothing is wrong here."),
                0 => widgets::hint(ui, "No problem has that text."),
                count if count > MOST_LISTED => widgets::hint(
                    ui,
                    &format!("And {} more; filter to see them.", count - MOST_LISTED),
                ),
                _ => {}
            }
            notes.iter().for_each(|note| widgets::hint(ui, note));
        });
    }
}
