//! The window. Panes read [`state::State`] and send [`command::Command`]s; only `state` changes it.

mod actions;
mod app;

mod axis;
mod bars;
mod command;
mod cut_text;
mod desktop;
mod dialogs;
mod dock;
mod draw_edits;
mod drop_paste;
mod edit_dialogs;
mod env;
mod focus_ring;
mod fonts;
mod icons;
mod job_result;
mod job_tour;
mod jobs;
mod keys_list;
mod layout;
mod listed;
mod pack_dialog;
mod palette;
mod pane;
mod panes;
mod preset;
mod profile;
mod screen;
mod settings;
mod state;
mod stepping;
#[cfg(test)]
mod tests;
mod theme;

mod transport;
mod watching;
mod widgets;
mod work_files;

use crate::render::Painter;
use crate::sources::Opening;
use anyhow::{Result, anyhow};
use app::Workbench;
use profile::Profile;
pub use profile::Profiling;
use screen::Screen;
use std::path::PathBuf;

const WITHOUT_A_WINDOW: &str =
    "Every command still works without one, `shot` included: see `siegescope --help`";

#[derive(Clone, Copy)]
pub struct Boot {
    pub skip_intro: bool,
}

/// What the command line asked the window to begin with.
#[derive(Default)]
pub struct Start {
    pub opening: Opening,
    /// Anything that can be dropped on the window.
    pub paths: Vec<PathBuf>,
    pub layout: Option<String>,
    pub boot: Option<Boot>,
    pub window: Option<[u32; 2]>,
    pub profiling: Option<Profiling>,
    pub trace_clock: bool,
}

struct Window {
    workbench: Workbench,
    /// Nobody asked for its size, and it has not yet been held against the monitor's.
    may_be_too_large: bool,
    profile: Option<Profile>,
    traces_clock: bool,
}

/// Whether a window leaves room for its title bar and a task bar. winit does not say how large the
/// work area is, but a maximised window fills just that.
fn fits(window: egui::Vec2, monitor: egui::Vec2) -> bool {
    const BARS: egui::Vec2 = egui::vec2(0.0, 90.0);
    (monitor - BARS - window).min_elem() >= 0.0
}

impl eframe::App for Window {
    /// Runs while the window is minimised too.
    fn logic(&mut self, ctx: &egui::Context, _: &mut eframe::Frame) {
        self.workbench.state.keep(ctx.input(|input| input.time));
        self.workbench.state.guard_closing(ctx);
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.workbench.screen.register(|texture| frame.register_native_glow_texture(texture));
        if let Some(monitor) = ui.input(|input| input.viewport().monitor_size)
            && std::mem::take(&mut self.may_be_too_large)
            && !fits(ui.ctx().content_rect().size(), monitor)
        {
            ui.ctx().send_viewport_cmd(egui::ViewportCommand::Maximized(true));
        }
        let began = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.workbench.show(ui);
        if self.traces_clock && self.workbench.state.playback.is_playing() {
            println!("{} {}", began.as_secs_f64(), self.workbench.state.time().0);
        }
        if let Some(profile) = &mut self.profile {
            profile.step(&mut self.workbench, ui.ctx());
        }
    }

    fn raw_input_hook(&mut self, _: &egui::Context, input: &mut egui::RawInput) {
        if let Some(pointer) =
            self.profile.as_ref().and_then(|profile| profile.pointer(&self.workbench))
        {
            input.events.push(egui::Event::PointerMoved(pointer));
        }
    }

    /// The panes paint no background of their own, which software rasterisers would feel.
    fn clear_color(&self, visuals: &egui::Visuals) -> [f32; 4] {
        visuals.panel_fill.to_normalized_gamma_f32()
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.workbench.close();
        // OpenGL objects must go while their context is still there.
        self.workbench.screen = Screen::default();
    }
}

pub fn run(start: Start) -> Result<()> {
    anyhow::ensure!(
        desktop::has_a_display(),
        "there is no display to open a window on. {WITHOUT_A_WINDOW}"
    );
    let home = crate::disk::config_folder();
    let layout = start.layout.as_ref().map(|name| layout::Layout::find(name, &home)).transpose()?;
    let [width, height] = start.window.unwrap_or([1280, 720]);
    let icon = crate::demo::icon();
    let may_be_too_large = start.window.is_none();
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("siegescope")
        .with_inner_size([width as f32, height as f32])
        .with_min_inner_size([860.0, 500.0])
        .with_icon(egui::IconData {
            width: icon.width,
            height: icon.height,
            rgba: icon.pixels.into_flattened(),
        });
    // Dithering would change the picture's colours on their way to the screen.
    let mut options = eframe::NativeOptions { viewport, dithering: false, ..Default::default() };
    desktop::choose(&mut options);
    let create = Box::new(move |context: &eframe::CreationContext| {
        let profile = start.profiling.clone().map(Profile::new);
        let traces_clock = start.trace_clock;
        let mut workbench = Workbench::new(&context.egui_ctx, home, start, layout);
        let mut painter = Painter::sharing(context.gl.clone());
        if let Some(trouble) = painter.trouble.take() {
            workbench.state.fail(&anyhow!(trouble));
        }
        workbench.screen = Screen::new(painter);
        workbench.dialogs.system = rfd::FileDialog::new().set_parent(context);
        Ok(Box::new(Window { workbench, may_be_too_large, profile, traces_clock })
            as Box<dyn eframe::App>)
    });
    eframe::run_native("Siegescope", options, create).map_err(|error| {
        anyhow!("cannot open a window with OpenGL 3.3 ({error}). {WITHOUT_A_WINDOW}")
    })
}
