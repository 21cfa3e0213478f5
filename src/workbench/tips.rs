//! The first start's pointers to the four jobs.

use super::command::{Command, WindowRequest};
use super::layout::Layout;
use super::{icons, widgets};
use egui::Ui;

/// Each job's layout, and what to do there.
const TIPS: [(&str, &str); 4] = [
    ("Bones", "Click the picture to see which bones own that part."),
    ("Draw order", "Hide or drag a draw to see what each pass paints."),
    ("Overlay", "Open a screenshot of the game (Ctrl+O), and press Match. Or open a recording."),
    ("Sounds", "Click a sound to hear it against a clip."),
];

pub fn all() -> Vec<String> {
    TIPS.map(|(layout, _)| layout.into()).into()
}

/// Whoever has found another layout is at another job, and needs the room.
pub fn belong_in(layout: &str) -> bool {
    TIPS.iter().any(|tip| tip.0 == layout)
}

pub fn tips_ui(ui: &mut Ui, left: &[String], presets: &[Layout], out: &mut Vec<Command>) {
    let tips: Vec<_> =
        TIPS.into_iter().filter(|(layout, _)| left.iter().any(|name| name == layout)).collect();
    for pair in tips.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, &(layout, words)) in columns.iter_mut().zip(pair) {
                ui.horizontal(|ui| {
                    let name = format!("Dismiss the {layout} tip");
                    if widgets::icon_button(ui, icons::CLOSE, &name, "Dismiss").clicked() {
                        out.push(Command::DismissTip(layout));
                    }
                    if ui.link(format!("{layout}:")).clicked() {
                        let preset = presets.iter().find(|preset| preset.name == layout);
                        out.extend(
                            preset.cloned().map(|layout| WindowRequest::UseLayout(layout).into()),
                        );
                    }
                    ui.add(egui::Label::new(words).truncate());
                });
            }
        });
    }
}
