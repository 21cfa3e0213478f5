//! The viewport's tools, camera and switches.

use super::{Env, ViewportPane};
use crate::project::Overlay;
use crate::scene::RenderOptions;
use crate::scene::camera::{Orbit, SCALES};
use crate::scene::lens::FIELDS_OF_VIEW;
use crate::workbench::command::{Aid, Command, Tool, WindowRequest};
use crate::workbench::icons;
use crate::workbench::pane::Pane;
use crate::workbench::widgets::{self, PanZoom};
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
    if ui.selectable_label(options.orbit.is_none(), "The game's: orthographic, head-on").clicked() {
        options.orbit = None;
    }
    if ui
        .selectable_label(options.orbit.is_some(), "Orbit")
        .on_hover_text("Click again to reset it")
        .clicked()
    {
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
    let presets = &env.machine.scale_presets;
    // Once a fitted scale is saved, the default may be one of the others.
    let ticked = presets.iter().position(|preset| (preset.px_per_unit - scale).abs() < 0.005);
    for (index, preset) in presets.iter().enumerate() {
        if ui
            .radio(ticked == Some(index), format!("{:.2}, {}", preset.px_per_unit, preset.name))
            .clicked()
        {
            scale = preset.px_per_unit;
        }
    }
    if let Some(origin) = env.machine.origin_of_the_configured_scale() {
        ui.set_max_width(270.0);
        widgets::hint(ui, &origin);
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

/// Brings the screen's reference into layouts that have no Reference pane.
fn overlay_switch_ui(ui: &mut Ui, env: &mut Env) {
    let Some(reference) = env.state.reference().filter(|_| !env.is_in_play()) else { return };
    let is_shown = env.has_aid(Aid::Overlay) && reference.blend != Overlay::Hidden;
    let switch = ui.add(egui::Button::selectable(is_shown, "Overlay").frame_when_inactive(true));
    if switch
        .accessible_name("Show the reference")
        .on_hover_text("Show or hide the screenshot")
        .clicked()
    {
        env.send(Command::SetAid(Aid::Overlay, !is_shown));
        if reference.blend == Overlay::Hidden {
            env.edit_reference(|reference| reference.blend = Overlay::default());
        }
    }
}

/// They lie on the picture, so that their coming and going moves nothing.
pub fn chips_ui(ui: &mut Ui, env: &mut Env, area: egui::Rect) {
    let layout = egui::Layout::right_to_left(egui::Align::Min);
    let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(area.shrink(3.0)).layout(layout));
    overlay_switch_ui(ui, env);
    let view = &env.state.project.view;
    let mut options = view.options.clone();
    if env.moment.is_some() {
        unusual_switches_ui(ui, &mut options);
    }
    if options != view.options {
        env.send(Command::SetRenderOptions(options));
    }
    let is_soloed = env.frame.draws.iter().any(|draw| view.overrides.solo.contains(&draw.key));
    if (is_soloed || view.overrides.paint_up_to.is_some())
        && ui
            .selectable_label(true, "Only some draws ×")
            .on_hover_text("Paint them all again")
            .clicked()
    {
        env.edit(|overrides| (overrides.solo, overrides.paint_up_to) = Default::default());
    }
}

impl ViewportPane {
    pub(super) fn toolbar_ui(&mut self, ui: &mut Ui, env: &mut Env) {
        let mut options = env.state.project.view.options.clone();
        widgets::toolbar(ui, |ui| {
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
                for aid in [Aid::Weights, Aid::Boxes, Aid::Skeleton, Aid::BonePath] {
                    env.aid_ui(ui, aid);
                }
                if env.object().is_none() {
                    env.aid_ui(ui, Aid::WidgetRects);
                }
            });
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
        });
        if options != env.state.project.view.options {
            env.send(Command::SetRenderOptions(options));
        }
    }
}
