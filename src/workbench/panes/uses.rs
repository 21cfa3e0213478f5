//! What uses a name, and what it uses. Every row leads on.

use crate::workbench::command::{Command, Way, WindowRequest};
use egui::{Button, Color32, Ui};

use super::Env;
use crate::machine::route::Route;
use crate::modding::uses::{self, Link, Use, Used};
use crate::sources::{Place, file_name};
use crate::workbench::jobs::Query;
use crate::workbench::pane::Pane;
use crate::workbench::widgets::{self, ACCENT, BAD, DIM, ROW};

#[derive(Default)]
pub struct UsesPane {
    typed: String,
    found: Query<String, Result<uses::Uses, String>>,
}

enum Line<'a> {
    Heading(String),
    Caveat(String),
    By(&'a Use),
    Of(&'a Used),
}

fn lines(found: &uses::Uses) -> Vec<Line<'_>> {
    let heading = |words: &str, count: usize| match count {
        0 => Line::Heading(format!("{words} nothing that is open")),
        _ => Line::Heading(format!("{words} {count}")),
    };
    let mut lines = vec![heading("Used by", found.uses.len())];
    lines.extend(found.uses.iter().map(Line::By));
    lines.extend(found.caveat().map(Line::Caveat));
    lines.extend((!found.refers_to.is_empty()).then(|| heading("It uses", found.refers_to.len())));
    lines.extend(found.refers_to.iter().map(Line::Of));
    lines
}

/// A name, its role and its line. Gives whether the name was clicked; the others open the line.
fn row_ui(
    ui: &mut Ui,
    env: &mut Env,
    (name, colour): (&str, Color32),
    role: &str,
    at: (&str, Option<usize>),
    place: Option<Place>,
) -> bool {
    let width = ui.available_width() - 2.0 * ui.spacing().item_spacing.x;
    let file = at.1.map_or(file_name(at.0).into(), |line| format!("{}:{line}", file_name(at.0)));
    ui.horizontal(|ui| {
        let follows = widgets::link(ui, 0.4 * width, name, colour).clicked();
        let cells = [(0.25, role), (0.35, &file)]
            .map(|(share, text)| widgets::link(ui, share * width, text, DIM));
        if cells.iter().any(egui::Response::clicked) {
            env.send(place.map_or(WindowRequest::Reveal(Pane::Graph).into(), Command::ShowPlace));
        }
        follows
    })
    .inner
}

fn command_for(env: &Env, user: &Use) -> Option<Command> {
    match &user.link {
        Link::Named(name) => Some(Command::Follow(name.clone())),
        Link::Row(id) => {
            let row = env.machine.file.row(id)?;
            Some(Command::Many(vec![
                Command::Go(Route::of_row(row), None),
                WindowRequest::Reveal(Pane::Viewport).into(),
            ]))
        }
        Link::Text => user.place.map(Command::ShowPlace),
    }
}

fn line_ui(ui: &mut Ui, env: &mut Env, line: &Line) {
    match line {
        Line::Heading(words) => _ = ui.horizontal(|ui| ui.strong(words)),
        Line::Caveat(words) => _ = widgets::link(ui, ui.available_width(), words, DIM),
        Line::By(user) => {
            let role = user
                .inherited_from
                .as_ref()
                .map_or(user.role.clone(), |giver| format!("{}, from {giver}", user.role));
            if row_ui(ui, env, (&user.by, ACCENT), &role, (&user.file, user.line), user.place)
                && let Some(command) = command_for(env, user)
            {
                env.send(command);
            }
        }
        Line::Of(used) => {
            let (colour, role) = if used.missing {
                (BAD, format!("missing: {}", used.role))
            } else {
                (ACCENT, used.role.clone())
            };
            if row_ui(
                ui,
                env,
                (&used.name, colour),
                &role,
                (&used.file, used.line),
                Some(used.place),
            ) {
                env.send(Command::Follow(used.name.clone()));
            }
        }
    }
}

impl UsesPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.horizontal(|ui| {
            for (label, way, keys) in
                [("Back", Way::Back, "Alt+Left"), ("Forward", Way::Forward, "Alt+Right")]
            {
                if ui
                    .add_enabled(env.state.trail.leads(way), Button::new(label))
                    .on_hover_text(keys)
                    .clicked()
                {
                    env.send(Command::Retrace(way));
                }
            }
            let field = widgets::filter_field(ui, &mut self.typed, "Type a name and press Enter");
            let entered =
                field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if entered && !self.typed.trim().is_empty() {
                env.send(Command::Follow(std::mem::take(&mut self.typed).trim().into()));
            }
        });
        let Some(name) = env.state.trail.current().map(String::from) else {
            return widgets::hint(
                ui,
                "Click an object, a mesh, a texture, a clip or a sound to see what uses it.",
            );
        };
        if !env.has_all_templates(ui) {
            return;
        }
        let builder = env.builder.clone();
        let options = |name: String| {
            move |_: &_| uses::uses(&builder, &name).map_err(|error| format!("{error:#}"))
        };
        match self
            .found
            .exact(&env.query_context, name.clone(), options(name))
            .or_say(ui, "Looking")
            .as_deref()
        {
            None => {}
            Some(Err(error)) => widgets::hint(ui, error),
            Some(Ok(found)) => {
                let asset_kind = found.sorts.first().copied().unwrap_or("missing");
                ui.add(
                    egui::Label::new(widgets::legible(
                        ui,
                        &format!("{} ({asset_kind})", found.name),
                    ))
                    .truncate(),
                );
                let lines = lines(found);
                ui.spacing_mut().interact_size.y = ROW;
                widgets::rows(ui, &found.name, lines.len(), None, |ui, index| {
                    line_ui(ui, env, &lines[index])
                });
            }
        }
    }
}
