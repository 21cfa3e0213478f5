//! The line below the draws that says where an edit belongs, and carries it further.

use super::Env;
use crate::inspect::jumps::{self, Jump};
use crate::machine::RowId;
use crate::project::{Overrides, Scope};
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, WARN};
use egui::{Button, Ui};

#[derive(Default)]
pub struct ScopeLine {
    jumps: Query<(Scope, Overrides), Vec<Jump>>,
}

fn spread_ui(ui: &mut Ui, env: &mut Env, label: &str, to: &[Scope]) {
    let file = &env.machine.file;
    let from = &env.derived.scope;
    let button = ui.add_enabled(env.has_own_edits(from), Button::new(label).small());
    let about = format!("Make the edits of {from} there too");
    if button.on_hover_text(about).on_disabled_hover_text("There are no edits here yet").clicked() {
        env.edit(|overrides| overrides.spread(file, from, to));
    }
}

impl ScopeLine {
    fn jumps_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let builder = env.builder.clone();
        let view = env.state.project.view.clone();
        let scope = env.derived.scope.clone();
        let key = (scope.clone(), Overrides { paint_up_to: None, ..view.overrides.clone() });
        let work = move |_: &_| {
            let row = builder.machine.file.rows().find(|row| scope == Scope::Row(row.id()));
            row.map(|row| jumps::around(&builder, &view, row)).unwrap_or_default()
        };
        let found = self.jumps.get(&env.query_context, key, work).ready().unwrap_or_default();
        let Some(worst) = found.first() else { return };
        let more = match found.len() - 1 {
            0 => String::new(),
            count => format!(", and {count} more"),
        };
        let each =
            |jump: &Jump| format!("{}: {:.1}% of the picture", jump.place(), jump.share * 100.0);
        widgets::coloured(ui, WARN, &format!("The picture jumps at {}{more}.", worst.place()))
            .on_hover_ui(|ui| {
                found.iter().for_each(|jump| _ = ui.label(widgets::legible(ui, &each(jump))))
            });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let file = &env.machine.file;
        let scope = &env.derived.scope;
        ui.horizontal_wrapped(|ui| {
            ui.label(widgets::legible(ui, &format!("Edits made here are for {scope} only.")));
            let Scope::Row(id) = scope else { return };
            if let RowId::Screen(code) = id
                && file.touching(code).next().is_some()
            {
                let transitions: Vec<_> =
                    file.touching(code).map(|row| Scope::Row(row.id())).collect();
                spread_ui(ui, env, "Copy to its transitions", &transitions);
            }
            spread_ui(ui, env, "Copy to all screens", &[Scope::Everywhere]);
        });
        self.jumps_ui(ui, env);
    }
}
