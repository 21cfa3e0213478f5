//! The list of keys and mouse gestures, under headings.

use super::actions::{Action, Group};
use super::widgets::{self, ACCENT};
use egui::Ui;

/// In the order of their columns.
const COLUMNS: [&[(&str, &[Group])]; 3] = [
    &[
        ("Files", &[Group::File, Group::Export]),
        ("Editing", &[Group::Edit]),
        ("Draws", &[Group::Draws]),
    ],
    &[("Clock and sound", &[Group::Play]), ("The picture", &[Group::View, Group::Reference])],
    &[("Layouts", &[Group::Preset]), ("Getting about", &[Group::Help])],
];

const GETTING_ABOUT: [(&str, &str); 3] = [
    ("Tab, F6", "Next control; next list"),
    ("Up, Down", "Move in a list"),
    ("Enter", "Press, or choose the row"),
];

const MOUSE: [(&str, &str); 8] = [
    ("Click", "Pick the part under the pointer"),
    ("Ctrl+click", "Add a bone to the selection"),
    ("Right click", "More: pin a number, export JSON"),
    ("Wheel", "Zoom a picture"),
    ("Ctrl+wheel", "Zoom a time axis"),
    ("Drag", "Pan, orbit, measure or scrub"),
    ("Right drag", "Pan"),
    ("Shift+drag", "Nudge the reference"),
];

fn section_ui<'a>(ui: &mut Ui, heading: &str, rows: impl Iterator<Item = (String, &'a str)>) {
    ui.strong(heading);
    egui::Grid::new(heading).spacing([10.0, 0.0]).min_col_width(76.0).show(ui, |ui| {
        for (keys, what) in rows {
            widgets::coloured(ui, ACCENT, &keys);
            ui.label(what);
            ui.end_row();
        }
    });
    ui.add_space(6.0);
}

pub fn show(ui: &mut Ui, actions: &[Action]) {
    ui.heading("Keys and mouse");
    let ctx = ui.ctx().clone();
    let height = ctx.content_rect().height() - 120.0;
    let plain =
        |rows: &'static [(&str, &str)]| rows.iter().map(|&(keys, what)| (keys.into(), what));
    let area = egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height);
    area.auto_shrink([false, true]).show(ui, |ui| {
        ui.columns(COLUMNS.len(), |columns| {
            for (ui, sections) in columns.iter_mut().zip(COLUMNS) {
                for &(heading, groups) in sections {
                    let listed = actions.iter().filter(|action| groups.contains(&action.group));
                    let bound = listed.filter_map(|action| {
                        Some((widgets::keys_text(&ctx, action.keys?), action.label.as_str()))
                    });
                    let unbound: &[_] = match groups[0] {
                        Group::File => &[("Ctrl+V", "Paste a screenshot or a path")],
                        Group::Help => &GETTING_ABOUT,
                        _ => &[],
                    };
                    section_ui(ui, heading, bound.chain(plain(unbound)));
                }
            }
            section_ui(&mut columns[2], "Mouse", plain(&MOUSE));
        });
    });
}
