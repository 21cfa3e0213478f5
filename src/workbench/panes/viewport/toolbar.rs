//! The viewport's tools, camera and switches.

use super::{Env, ViewportPane};
use crate::project::Overlay;
use crate::scene::RenderOptions;
use crate::scene::camera::{Orbit, SCALES};
use crate::scene::lens::FIELDS_OF_VIEW;
use crate::workbench::command::{Command, FileAction, Tool, WindowRequest};
use crate::workbench::icons;
use crate::workbench::pane::Pane;
use crate::workbench::widgets::PanZoom;
use egui::Ui;
use egui::containers::menu::{MenuButton, MenuConfig};
use std::ops::RangeInclusive;

/// A menu that stays open while its switches are clicked.
fn panel(ui: &mut Ui, icon: &str, title: &str, contents: impl FnOnce(&mut Ui)) {
    let (button, _) = MenuButton::new(format!("{icon} {title}"))
        .config(MenuConfig::new().close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside))
        .ui(ui, contents);
    button.accessible_name(title);
}

fn orbit_ui(ui: &mut Ui, orbit: &mut Orbit) {
    let degrees = |ui: &mut Ui, name: &str, value: &mut f32, range: RangeInclusive<f32>| {
        let number = egui::DragValue::new(value)
            .range(range)
            .clamp_existing_to_range(false)
            .speed(0.2)
            .max_decimals(1);
        ui.add(number.prefix(format!("{name}: ")).suffix("°")).accessible_name(name);
    };
    ui.horizontal(|ui| {
        degrees(ui, "Yaw", &mut orbit.yaw, -360.0..=360.0);
        degrees(ui, "Pitch", &mut orbit.pitch, -90.0..=90.0);
    });
    ui.horizontal(|ui| {
        if ui.checkbox(&mut orbit.fov.is_some(), "Perspective").clicked() {
            orbit.fov = orbit.fov.xor(Some(Orbit::USUAL_FOV));
        }
        if let Some(fov) = &mut orbit.fov {
            degrees(ui, "Field of view", fov, FIELDS_OF_VIEW);
        }
    });
}

fn camera_ui(ui: &mut Ui, env: &Env, options: &mut RenderOptions) {
    if ui.radio(options.orbit.is_none(), "Retail: orthographic, head-on").clicked() {
        options.orbit = None;
    }
    if ui.radio(options.orbit.is_some(), "Orbit").on_hover_text("Click again to reset it").clicked()
    {
        let orbit = Orbit::in_perspective();
        options.orbit = Some(env.object().map_or(orbit, |object| object.framed(orbit)));
    }
    if let Some(orbit) = &mut options.orbit {
        ui.indent("orbit", |ui| orbit_ui(ui, orbit));
    }
    if options.orbit.is_some() && env.object().is_some() {
        return;
    }
    ui.separator();
    ui.weak("Pixels per unit at 800×600");
    let mut scale = env.frame.scale.0;
    for preset in env.machine.scale_presets() {
        ui.radio_value(
            &mut scale,
            preset.px_per_unit,
            format!("{:.2}, {}", preset.px_per_unit, preset.name),
        );
    }
    ui.add(egui::DragValue::new(&mut scale).range(SCALES).speed(0.05).prefix("Any value: "))
        .accessible_name("Pixels per unit");
    if scale != env.frame.scale.0 {
        options.scale = Some(scale);
    }
    ui.separator();
    ui.weak("Picture size");
    for size in [[800, 600], [1024, 768], [1280, 1024], [1600, 1200], [1920, 1080]] {
        ui.radio_value(&mut options.size, size, format!("{}×{}", size[0], size[1]));
    }
}

/// A switch that changes the menu's picture stays in sight for as long as it is thrown.
fn unusual_switches_ui(ui: &mut Ui, options: &mut RenderOptions) {
    for (name, switch, usual) in [
        ("Lit", &mut options.lit, false),
        ("Depth", &mut options.depth, false),
        ("No culling", &mut options.cull, true),
        ("Wireframe", &mut options.wireframe, false),
    ] {
        if *switch != usual
            && ui
                .selectable_label(true, format!("{name} ×"))
                .on_hover_text("Switch it back")
                .clicked()
        {
            *switch = usual;
        }
    }
}

impl ViewportPane {
    /// A reference follows its screen into layouts that have no Reference pane.
    fn overlay_switch_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let Some(blend) = env.state.reference().map(|reference| reference.blend) else { return };
        if env.is_in_play() {
            return;
        }
        let is_shown = blend != Overlay::Hidden;
        if is_shown {
            self.last_blend = blend;
        }
        let switch = ui.selectable_label(is_shown, "Overlay").accessible_name("Show the reference");
        if switch.on_hover_text("Show or hide the screenshot").clicked() {
            env.edit_reference(|reference| {
                reference.blend = if is_shown { Overlay::Hidden } else { self.last_blend }
            });
        }
    }

    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let mut options = env.state.project.view.options.clone();
        ui.horizontal_wrapped(|ui| {
            let tools = [
                (Tool::Inspect, icons::INSPECT, "Inspect", "Click to pick a part (I)"),
                (Tool::Play, icons::OPERATE, "Play", "Use the menu's own buttons (P)"),
                (Tool::Ruler, icons::RULER, "Ruler", "Drag to measure (R)"),
            ];
            for (tool, icon, name, about) in tools.into_iter().filter(|_| options.orbit.is_none()) {
                if ui
                    .selectable_label(env.state.focus.tool == tool, format!("{icon} {name}"))
                    .accessible_name(format!("{name} tool"))
                    .on_hover_text(about)
                    .clicked()
                {
                    env.send(Command::SetTool(tool));
                    if tool == Tool::Ruler {
                        env.send(WindowRequest::Reveal(Pane::Ruler));
                    }
                }
            }
            let camera = if options.orbit.is_some() {
                "Camera: orbit".into()
            } else {
                format!("Camera: {:.1}", env.frame.scale.0)
            };
            panel(ui, icons::CAMERA, &camera, |ui| camera_ui(ui, env, &mut options));
            panel(ui, icons::SWITCHES, "Show", |ui| {
                ui.checkbox(&mut options.cull, "Cull back faces");
                ui.checkbox(&mut options.depth, "Depth test");
                ui.checkbox(&mut options.wireframe, "Wireframe");
                ui.checkbox(
                    &mut options.lit,
                    if env.object().is_some() {
                        "Lit from the viewer's left"
                    } else {
                        "Lit (our guess at the game's lighting)"
                    },
                );
                if env.object().is_some() {
                    ui.checkbox(&mut options.ground, "Ground grid");
                } else {
                    ui.checkbox(&mut options.interface, "2D layer");
                }
                ui.separator();
                if ui
                    .checkbox(
                        &mut { env.state.focus.shows_weights },
                        "Weights of the selected bones",
                    )
                    .clicked()
                {
                    env.send(Command::ShowWeights(!env.state.focus.shows_weights));
                }
                ui.checkbox(&mut self.boxes, "Subset boxes");
                if ui.checkbox(&mut { env.state.focus.shows_skeleton }, "Skeleton").clicked() {
                    env.send(Command::ShowSkeleton(!env.state.focus.shows_skeleton));
                }
                if env.object().is_none() {
                    ui.checkbox(&mut self.rects, "Widget rects");
                }
            });
            if env.moment.is_some() {
                unusual_switches_ui(ui, &mut options);
            }
            if options.orbit.is_none() {
                if ui
                    .selectable_label(self.pan_zoom.zoom.is_none(), "Fit")
                    .on_hover_text("Show the whole picture")
                    .clicked()
                {
                    self.pan_zoom = PanZoom::default();
                }
                let exact = 1.0 / ui.pixels_per_point();
                if ui
                    .selectable_label(self.pan_zoom.zoom == Some(exact), "1:1")
                    .on_hover_text("One pixel of the picture to one of the screen")
                    .clicked()
                {
                    self.pan_zoom = PanZoom::at(exact);
                }
            }
            self.overlay_switch_ui(ui, env);
            if ui.button("Save PNG…").clicked() {
                env.send(Command::Ask(FileAction::Picture));
            }
        });
        if options != env.state.project.view.options {
            env.send(Command::SetRenderOptions(options));
        }
    }
}
