//! How the reference lies over the picture: its blend, its place and, for a film, its time.

use crate::project::{Overlay, Reference};
use crate::scene::camera::Placement;
use crate::units::{Secs, UiRect, rounded};
use crate::workbench::command::{Command, Tool};
use crate::workbench::env::Env;
use crate::workbench::widgets;
use egui::{DragValue, Ui};

pub fn blend_ui(ui: &mut Ui, new: &mut Reference) {
    ui.horizontal_wrapped(|ui| {
        for (blend, name) in Overlay::ALL {
            _ = ui.selectable_value(&mut new.blend, blend, name);
        }
    });
    ui.spacing_mut().slider_width = (ui.available_width() - 130.0).max(40.0);
    let slider = egui::Slider::new(&mut new.amount, 0.0..=1.0)
        .text(if new.blend == Overlay::Wipe { "wipe at" } else { "opacity" });
    ui.add_enabled(matches!(new.blend, Overlay::Opacity | Overlay::Wipe), slider);
}

pub fn hearing_ui(ui: &mut Ui, env: &mut Env) {
    if env.state.film.sound().is_none() {
        return;
    }
    ui.label("Hear (H)");
    for (label, film) in [("the film", true), ("ours", false)] {
        let choice = ui.selectable_label(env.state.playback.hears_reference() == film, label);
        if choice.accessible_name(format!("Hear {label}")).clicked() {
            env.send(Command::HearReference(film));
        }
    }
}

fn film_time_ui(ui: &mut Ui, env: &mut Env, at: &mut Secs) {
    ui.horizontal_wrapped(|ui| {
        ui.label("The clock starts at");
        let latest = crate::disk::film::LONGEST.0;
        let number = DragValue::new(&mut at.0).speed(0.01).range(-60.0..=latest).fixed_decimals(3);
        ui.add(number.suffix(" s of the film")).accessible_name("Time of the film");
        hearing_ui(ui, env);
    });
}

pub fn show(ui: &mut Ui, env: &mut Env) {
    let Some(mut new) = env.state.reference().cloned() else { return };
    blend_ui(ui, &mut new);
    if let Some(at) = &mut new.film_at {
        film_time_ui(ui, env, at);
    }
    ui.horizontal_wrapped(|ui| {
        let Placement { zoom, offset, stretch } = &mut new.placement;
        for (value, name, speed) in [(&mut offset.x, "x ", 0.1), (&mut offset.y, "y ", 0.1)] {
            let hundredths = |value: f64, _| format!("{:.2}", rounded(value, 2));
            let number = DragValue::new(value).speed(speed).custom_formatter(hundredths);
            ui.add(number.prefix(name).suffix(" px")).accessible_name(format!("Offset {name}"));
        }
        ui.add(
            DragValue::new(zoom)
                .speed(0.0002)
                .range(0.05..=20.0)
                .prefix("scale ")
                .fixed_decimals(4),
        )
        .accessible_name("Scale of the reference");
        ui.add(
            DragValue::new(stretch)
                .speed(0.0002)
                .range(0.25..=4.0)
                .prefix("stretch ")
                .fixed_decimals(4),
        )
        .accessible_name("Stretch of the reference")
        .on_hover_text("How much wider than 4:3 the screenshot shows the menu");
    });
    ui.horizontal(|ui| {
        if ui.button("Reset").accessible_name("Reset the placement").clicked() {
            new.placement = Placement::default();
            new.fitted_scale = None;
        }
        widgets::hint(ui, "Drag a number, or Shift+drag the picture.");
    });
    ui.horizontal_wrapped(|ui| {
        if new.fitted_scale.is_none() {
            ui.checkbox(&mut new.match_tone, "Even out brightness");
        } else if ui
            .button("Compare literally")
            .on_hover_text("Stop allowing for lighting, blur, a cursor and the game's own text")
            .clicked()
        {
            new.fitted_scale = None;
            new.match_tone = false;
        }
        match env.state.focus.ruler {
            Some([from, to]) if ui.button("Ignore the ruler's rect").clicked() => {
                new.ignore.push(UiRect::spanning(from, to));
                env.send(Command::SetRuler(None));
            }
            None if env.frame.options.orbit.is_none()
                && ui.button("Ignore a region…").clicked() =>
            {
                env.send(Command::Many(vec![
                    Command::SetTool(Tool::Ruler),
                    Command::Say(
                        "Drag a rect on the picture, then press \"Ignore the ruler's rect\"."
                            .into(),
                    ),
                ]));
            }
            _ => {}
        }
        new.ignore.retain(|rect| !ui.button(format!("Stop ignoring {rect}")).clicked());
    });
    env.edit_reference(|reference| *reference = new);
}
