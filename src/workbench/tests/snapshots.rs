//! Holds the look: each preset against its picture in `tests/snapshots`, drawn as the window draws it.
//!
//! `UPDATE_SNAPSHOTS=1` writes the pictures again.

use super::Desk;
use crate::render::Painter;
use crate::sources::Opening;
use crate::workbench::Start;
use crate::workbench::command::Command;
use crate::workbench::layout::Layout;
use crate::workbench::preset::Preset;
use crate::workbench::screen::Screen;
use eframe::egui_glow;
use egui_kittest::{Harness, SnapshotOptions, TestRenderer};
use std::path::Path;
use three_d::core::{ClearState, Context, CoreError, Interpolation, Texture2D, Wrapping};

/// Paints egui's output with eframe's own painter, on the viewport's OpenGL context.
struct Camera {
    context: Context,
    painter: egui_glow::Painter,
}

impl TestRenderer for Camera {
    fn handle_delta(&mut self, delta: &mut egui::TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            for change in changes {
                self.painter.set_texture(id, &change);
            }
        }
        delta.free.clear();
    }

    fn render(
        &mut self,
        ctx: &egui::Context,
        output: &egui::FullOutput,
    ) -> Result<image::RgbaImage, String> {
        let [width, height] =
            [ctx.content_rect().width() as u32, ctx.content_rect().height() as u32];
        let nearest = Interpolation::Nearest;
        let clamp = Wrapping::ClampToEdge;
        let texture = Texture2D::new_empty::<[u8; 4]>(
            &self.context,
            width,
            height,
            nearest,
            nearest,
            None,
            clamp,
            clamp,
        );
        let [red, green, blue, _] =
            ctx.style_of(ctx.theme()).visuals.panel_fill.to_normalized_gamma_f32();
        let target = texture.as_color_target(None);
        let shapes = ctx.tessellate(output.shapes.clone(), 1.0);
        let painted =
            target.clear(ClearState::color(red, green, blue, 1.0)).write::<CoreError>(|| {
                self.painter.paint_primitives([width, height], 1.0, &shapes);
                Ok(())
            });
        let mut pixels = painted.map_err(|error| error.to_string())?.read::<[u8; 4]>();
        for pixel in &mut pixels {
            pixel[3] = 255;
        }
        image::RgbaImage::from_raw(width, height, pixels.into_flattened())
            .ok_or("too few pixels".into())
    }
}

/// With no layout, this is a first start.
fn desk(layout: Option<&str>) -> Desk {
    let mut viewport = Painter::headless();
    let context = viewport.renderer().expect("Mesa's EGL, which scripts/test installs").context();
    let mut painter = egui_glow::Painter::new((*context).clone(), "", None, false).unwrap();
    let mut screen = Screen::new(viewport);
    screen.register(|texture| painter.register_native_texture(texture));
    let home = tempfile::tempdir().unwrap();
    let layout = layout.map(|name| Layout::find(name, home.path()).unwrap());
    let builder = Harness::builder().renderer(Camera { context, painter });
    let mut desk = Desk::built(
        builder,
        home.into(),
        Start { opening: Opening { demo: true, ..Opening::default() }, ..Start::default() },
        layout,
    );
    desk.harness.state_mut().as_mut().unwrap().screen = screen;
    desk
}

fn compare(mut desk: Desk, name: &str) -> egui_kittest::SnapshotResult {
    desk.harness.remove_cursor();
    desk.settle();
    // Long enough for scroll bars and hovers to fade.
    desk.harness.run_steps(20);
    desk.settle();
    // Versions of Mesa filter textures a few levels apart. A changed word is more than this.
    let options = SnapshotOptions::new().threshold(30.0).max_failed_pixels(60);
    desk.harness.try_snapshot_options(name, &options)
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the pictures are Mesa's")]
fn each_preset_looks_as_it_did() {
    let mut results = egui_kittest::SnapshotResults::new();
    for preset in Preset::ALL.map(Layout::of_preset) {
        let name = preset.name.to_lowercase().replace(' ', "-");
        let mut desk = desk(Some(&name));
        if name == "overlay" {
            desk.click("Use the demo's picture");
        } else {
            let views = Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts/views");
            desk.send(Command::Open(views.join(format!("{name}.toml"))));
        }
        results.add(compare(desk, &name));
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "the pictures are Mesa's")]
fn a_first_start_looks_as_it_did_in_the_light_theme() {
    let mut desk = desk(None);
    desk.send(Command::SetLight(true));
    compare(desk, "first-start-light").unwrap();
}
