//! Carrying the menu to another engine: the bundle, and that engine's pictures held against it.

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Button, Color32, DragValue, Sense, Ui, vec2};

use super::Env;
use crate::disk::typed_path;
use crate::formats::picture::Picture;
use crate::porting::conform::{self, Conformance, Status, Tolerance};
use crate::workbench::command::{Command, FileAction, FileToRead};
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::{Fill, Left};
use crate::workbench::widgets::{self, BAD, Changed, Columns, GOOD, PanZoom, WARN, WHOLE, picked};

const COLUMNS: Columns<3> =
    Columns([("Status", Left(60.0)), ("Still", Left(140.0)), ("Why", Fill)]);
const CAPTIONS: [&str; 3] = ["The still", "Your engine", "Red is wrong, blue forgiven"];

#[derive(Clone, PartialEq)]
struct Run {
    /// So that the same folders can be compared again.
    number: u32,
    bundle: PathBuf,
    pictures: PathBuf,
    tolerance: Tolerance,
}

pub struct PortPane {
    /// The two folders, as they were last exported or browsed for.
    seen: [Changed<Option<PathBuf>>; 2],
    bundle: String,
    pictures: String,
    tolerance: Tolerance,
    run: Option<Run>,
    found: Query<Run, Result<Arc<Conformance>, String>>,
    chosen: Option<String>,
    triple: Query<(Same<Conformance>, String), Option<[Picture; 3]>>,
    /// Of all three, so that they show the same place.
    pub pan_zoom: PanZoom,
}

impl Default for PortPane {
    fn default() -> Self {
        Self {
            seen: Default::default(),
            bundle: String::new(),
            pictures: String::new(),
            tolerance: Tolerance::USUAL,
            run: None,
            found: Query::default(),
            chosen: None,
            triple: Query::default(),
            pan_zoom: PanZoom::default(),
        }
    }
}

fn tolerance_ui(ui: &mut Ui, tolerance: &mut Tolerance) {
    let Tolerance { levels, reach, patch, stray, edges } = tolerance;
    for (value, label) in [
        (DragValue::new(levels), "levels of colour are rounding"),
        (DragValue::new(reach).range(0..=4), "px that an edge may move"),
        (DragValue::new(patch).range(1..=10_000), "wrong pixels that touch make a fault"),
        (DragValue::new(stray).range(0.0..=100.0).speed(0.01), "% of the picture may be stray"),
        (DragValue::new(edges).range(0.0..=100.0), "% may be forgiven as edges"),
    ] {
        ui.horizontal(|ui| ui.add(value).labelled_by(ui.label(label).id));
    }
}

impl PortPane {
    fn form_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let chosen = [&env.state.bundle, &env.state.engine_pictures];
        for ((text, seen), folder) in
            [&mut self.bundle, &mut self.pictures].into_iter().zip(&mut self.seen).zip(chosen)
        {
            if let Some(folder) = folder.as_ref().filter(|_| seen.to(folder)) {
                *text = folder.display().to_string();
            }
        }
        ui.horizontal_wrapped(|ui| {
            if ui.button("Export the bundle…").clicked() {
                env.send(Command::Ask(FileAction::Bundle));
            }
            ui.weak("The whole menu, with your edits, as glTF, PNG, WAV and JSON.");
        });
        ui.separator();
        for (text, label, action) in [
            (&mut self.bundle, "The bundle's folder", FileToRead::Bundle),
            (
                &mut self.pictures,
                "Your engine's folder, with its own stills/",
                FileToRead::EnginePictures,
            ),
        ] {
            ui.label(label);
            ui.horizontal(|ui| {
                if ui.button("Browse…").accessible_name(action.title()).clicked() {
                    env.send(Command::AskToRead(action));
                }
                ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY))
                    .accessible_name(label);
            });
        }
        ui.horizontal(|ui| {
            let is_ready = !self.bundle.trim().is_empty() && !self.pictures.trim().is_empty();
            if ui.add_enabled(is_ready, Button::new("Compare with the stills")).clicked() {
                let number = self.run.as_ref().map_or(0, |run| run.number + 1);
                let bundle = typed_path(&self.bundle);
                let pictures = typed_path(&self.pictures);
                self.run = Some(Run { number, bundle, pictures, tolerance: self.tolerance });
                self.chosen = None;
            }
        });
        ui.collapsing("Tolerance", |ui| tolerance_ui(ui, &mut self.tolerance));
    }

    fn pictures_ui(&mut self, ui: &mut Ui, env: &mut Env, found: &Arc<Conformance>, file: String) {
        let conformance = found.clone();
        let key = (Same::of(found), file.clone());
        let Some(triple) = self
            .triple
            .exact(&env.query_context, key, move |_| conformance.pictures_of(&file))
            .ready()
        else {
            return;
        };
        let Some(pictures) = &*triple else { return };
        ui.columns(3, |columns| {
            for (index, ui) in columns.iter_mut().enumerate() {
                let picture = &pictures[index];
                let caption = CAPTIONS[index];
                let size = vec2(picture.width as f32, picture.height as f32);
                let room = size * ui.available_width() / size.x;
                let (response, painter) = ui.allocate_painter(room, Sense::click_and_drag());
                if response.double_clicked() {
                    self.pan_zoom = PanZoom::default();
                }
                let rect = self.pan_zoom.place(ui, &response, size, true, true);
                let crisp = rect.width() >= 2.0 * size.x;
                let id =
                    env.shared.textures.get(ui.ctx(), &triple, index, crisp, |_| picture.clone());
                painter.image(id, rect, WHOLE, Color32::WHITE);
                widgets::named(response, caption);
                ui.weak(caption);
            }
        });
        widgets::hint(ui, "Wheel to zoom all three, drag to pan, double-click to fit.");
    }

    fn results_ui(&mut self, ui: &mut Ui, env: &mut Env, found: &Arc<Conformance>) {
        for remark in found.remarks() {
            widgets::coloured(ui, widgets::WARN, &remark);
        }
        ui.horizontal_wrapped(|ui| {
            widgets::coloured(ui, if found.passes() { GOOD } else { BAD }, &found.summary());
            if ui.button("Write the report…").clicked() {
                env.send(Command::Ask(FileAction::Conformance(found.clone())));
            }
        });
        let mut stills: Vec<_> = found.stills.iter().collect();
        stills.sort_by_key(|still| (still.status != Status::Fail, still.status == Status::Pass));
        if let Some(run) = &self.run
            && stills.iter().all(|still| still.status == Status::Missing)
        {
            let path = run.pictures.join(&stills[0].file);
            widgets::coloured(
                ui,
                WARN,
                &format!("There is no {}. Give the folder above stills/.", path.display()),
            );
        }
        let chosen = self.chosen.get_or_insert_with(|| stills[0].file.clone()).clone();
        self.pictures_ui(ui, env, found, chosen.clone());
        COLUMNS.header(ui);
        widgets::rows(ui, "stills", stills.len(), None, |ui, index| {
            let still = stills[index];
            let colour = match still.status {
                Status::Pass => None,
                Status::Fail => Some(BAD),
                Status::Missing => Some(WARN),
            };
            let cells =
                [still.status.word(), crate::sources::file_name(&still.file), &still.words()];
            if COLUMNS.row(ui, picked(still.file == chosen).colour(colour), cells).clicked() {
                self.chosen = Some(still.file.clone());
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        self.form_ui(ui, env);
        let Some(run) = self.run.clone() else {
            return widgets::hint(
                ui,
                "Have your engine draw each still that bundle.json lists, under the same name. Then compare.",
            );
        };
        let found =
            self.found.exact(&env.state.jobs.query_context(), run.clone(), move |progress| {
                let found = conform::conform(&run.bundle, &run.pictures, run.tolerance, progress);
                found.map(Arc::new).map_err(|error| format!("{error:#}"))
            });
        match found.or_say(ui, "Comparing").as_deref() {
            None => {}
            Some(Err(error)) => _ = widgets::coloured(ui, BAD, error),
            Some(Ok(found)) => self.results_ui(ui, env, found),
        }
    }
}
