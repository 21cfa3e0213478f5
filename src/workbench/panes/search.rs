//! Text in every GAS file and script.

use egui::Ui;

use super::Env;
use crate::modding::search::{self, Hits};
use crate::sources::file_name;
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::stepping::Stepping;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, Columns, picked};

const COLUMNS: Columns<2> = Columns([("Text", Fill), ("File and line", Left(170.0))]);
/// A single letter is on every line.
const LEAST_LETTERS: usize = 2;

#[derive(Default)]
pub struct SearchPane {
    text: String,
    hits: Query<String, Option<Hits>>,
    chosen: Option<usize>,
    /// The pass in which it was last drawn.
    last_shown: Option<u64>,
}

impl SearchPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let field = widgets::filter_field(ui, &mut self.text, "Text to search for");
        // Whoever brings this pane up means to type, and letters are otherwise shortcuts.
        let pass = ui.ctx().cumulative_pass_nr();
        if self.last_shown.replace(pass).is_none_or(|last| last + 1 < pass) {
            field.request_focus();
        }
        if field.changed() {
            self.chosen = None;
        }
        if self.text.trim().chars().count() < LEAST_LETTERS {
            return widgets::hint(ui, "Searches every GAS file and script, in any case.");
        }
        let builder = env.builder.clone();
        let text = self.text.clone();
        let found = self.hits.exact(&env.query_context, text.clone(), move |progress| {
            search::search(&builder.content, &text, progress).ok()
        });
        let found = found.or_say(ui, "Searching");
        let Some(Some(found @ Hits { hits, .. })) = found.as_deref() else { return };
        ui.horizontal_wrapped(|ui| {
            let more = if found.cut_short { "Over " } else { "" };
            ui.weak(format!(
                "{more}{} line(s); {} files were searched",
                hits.len(),
                found.files_searched
            ));
            env.offer_table("search.json", || serde_json::json!(found));
        });
        let keys = Stepping::begin(ui, "Lines found");
        let moved = keys.moved(self.chosen, 1, hits.len());
        let mut wanted = moved;
        widgets::rows_without_keys(ui, "hits", hits.len(), moved, |ui, index| {
            let at = &hits[index].at;
            let place = format!("{}:{}", file_name(&at.file), at.line.unwrap_or(1));
            if COLUMNS
                .row(ui, picked(self.chosen == Some(index)), [&hits[index].text, &place])
                .clicked()
            {
                wanted = Some(index);
                keys.take_the_keys(ui);
            }
        });
        if let Some(index) = wanted {
            self.chosen = wanted;
            env.send(Command::ShowPlace(hits[index].at.place));
        }
    }
}
