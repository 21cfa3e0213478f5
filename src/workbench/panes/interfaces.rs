//! Interface files: choosing one, its groups, and its tree of widgets.

use egui::Ui;

use crate::interface::{Interface, Layer, Pages, Widget, smallest_at};
use crate::project::{Selection, Shown};
use crate::scene::PartKey;
use crate::sources::FileId;
use crate::sources::tree::fuzzy;
use crate::units::PicturePx;
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, Changed, Columns, DIM, picked};

const COLUMNS: Columns<3> =
    Columns([("Widget", Fill), ("Type", Left(74.0)), ("Rect", Left(112.0))]);

#[derive(Default)]
pub struct InterfacesPane {
    files: Query<(), Vec<FileId>>,
    words: String,
    seen: Changed<Selection>,
}

fn groups_ui(ui: &mut Ui, env: &mut Env, layer: &Layer) {
    ui.horizontal_wrapped(|ui| {
        for group in layer.files.iter().flat_map(|file| file.groups()) {
            let mut shows = layer.ui_assets.settings.shows_group(layer.pages, group);
            if ui
                .checkbox(&mut shows, widgets::legible(ui, group))
                .on_hover_text("Show this group of widgets")
                .changed()
            {
                let mut pages = layer.pages.clone();
                pages.groups.insert(group.into(), shows);
                env.send(Command::SetPages(pages));
            }
        }
    });
}

fn details_ui(ui: &mut Ui, env: &mut Env, layer: &Layer, file: &Interface, widget: &Widget) {
    ui.horizontal_wrapped(|ui| {
        if ui
            .link(widgets::legible(ui, &format!("{}.gas, line {}", file.name, widget.line)))
            .clicked()
        {
            env.send(Command::ShowPlace(file.place_of(widget)));
        }
        let notes = [
            layer.why_hidden(file, widget).map(|why| format!("Not drawn: {why}.")),
            widget.notifies.first().map(|notify| format!("Notifies {notify}.")),
            widget.is_filled_by_the_program().then(|| "The running game fills it.".into()),
        ];
        for note in notes.into_iter().flatten() {
            ui.weak(widgets::legible(ui, &note));
        }
    });
}

/// The selected widget. Many paint nothing themselves, so a click on a mesh finds them by rect.
fn picked_widget(env: &Env, layer: &Layer) -> Option<PartKey> {
    let selection = &env.state.focus.selection;
    let mut all = layer.files.iter().flat_map(|file| &file.widgets);
    let under_the_pixel = || {
        let centre = glam::UVec2::from(selection.pixel?).as_vec2() + 0.5;
        smallest_at(env.widgets().iter(), env.frame.letterbox().ui_from_picture(PicturePx(centre)))
            .map(|widget| widget.key.clone())
    };
    all.find(|widget| selection.is_in(&widget.key))
        .map(|widget| widget.key.clone())
        .or_else(under_the_pixel)
}

fn row_ui(
    ui: &mut Ui,
    env: &mut Env,
    layer: &Layer,
    (file, widget): (&Interface, &Widget),
    is_selected: bool,
) {
    let style = picked(is_selected)
        .indent(file.ancestors(widget).count())
        .colour(layer.why_hidden(file, widget).map(|_| DIM));
    let rect = layer.rect_of(file, widget);
    if COLUMNS.row(ui, style, [&widget.name, &widget.kind, &rect.to_string()]).clicked() {
        env.select(Selection::of(&widget.key.draw(0), None));
        env.send(Command::SetRuler(Some([rect.min, rect.max])));
    }
}

impl InterfacesPane {
    fn chooser_ui(&mut self, ui: &mut Ui, env: &mut Env, label: &str, show: fn(&str) -> Command) {
        widgets::choice(ui, label, 146.0, label, |ui| {
            let builder = env.builder.clone();
            let files = self.files.get(&env.query_context, (), move |_| builder.ui_assets.files());
            let Some(files) = files.or_hold_list(ui, "Looking") else { return };
            if files.is_empty() {
                ui.weak("The sources hold none. The game's are in Logic.dsres.");
            }
            let sources = env.content.sources();
            let names: Vec<_> = files.iter().map(|&id| sources.stem(id).to_owned()).collect();
            let found = fuzzy(&self.words, &names);
            if found.is_empty() && !files.is_empty() {
                ui.weak("None matches the filter.");
            }
            for id in found.into_iter().map(|index| files[index]) {
                if ui
                    .button(widgets::legible(ui, sources.stem(id)))
                    .on_hover_text(widgets::legible(ui, sources.path(id)))
                    .clicked()
                {
                    env.send(show(sources.path(id)));
                }
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let view = &env.state.project.view;
        ui.horizontal_wrapped(|ui| {
            self.chooser_ui(ui, env, "Show one alone…", |path| {
                Command::Show(Shown::interface(path))
            });
            let filter = egui::TextEdit::singleline(&mut self.words).hint_text("Filter the files");
            ui.add(filter.desired_width(100.0)).accessible_name("Filter the files");
            if let Some(menu_view) = view.menu_view() {
                let mut options = view.options.clone();
                if ui.checkbox(&mut options.interface, "Draw it").changed() {
                    env.send(Command::SetRenderOptions(options));
                }
                self.chooser_ui(ui, env, "Open one on top…", |path| {
                    Command::SetPages(Pages::of(path))
                });
                if !menu_view.ui_state.pages.open.is_empty() && ui.button("Close it").clicked() {
                    env.send(Command::SetPages(Pages::default()));
                }
            }
        });
        let layer = env.builder.layer(env.plan, view, true).filter(|layer| !layer.files.is_empty());
        let Some(layer) = layer else {
            return widgets::hint(
                ui,
                "What is shown has no 2D layer. Choose an interface file above.",
            );
        };
        groups_ui(ui, env, &layer);
        let rows: Vec<_> = layer
            .files
            .iter()
            .rev()
            .flat_map(|file| file.widgets.iter().map(move |widget| (&**file, widget)))
            .collect();
        let selection = &env.state.focus.selection;
        let key = picked_widget(env, &layer);
        let selected = rows.iter().position(|(_, widget)| Some(&widget.key) == key.as_ref());
        match selected {
            Some(index) => details_ui(ui, env, &layer, rows[index].0, rows[index].1),
            None => widgets::hint(ui, "Click a widget here or in the picture."),
        }
        COLUMNS.header(ui);
        let reveal = selected.filter(|_| self.seen.to(selection));
        widgets::rows(ui, "widgets", rows.len(), reveal, |ui, index| {
            row_ui(ui, env, &layer, rows[index], selected == Some(index))
        });
    }
}
