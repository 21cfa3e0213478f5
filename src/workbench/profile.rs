//! For the benchmark: plays the route round and round, and times a number of frames.

use super::app::Workbench;
use super::pane::Pane;
use crate::units::Secs;
use std::time::Instant;

const WARM_UP: u32 = 20;

pub struct Profile {
    frames: u32,
    /// Keeps the pointer moving over the picture.
    hovers: bool,
    drawn: u32,
    began: Instant,
}

impl Profile {
    pub fn new(frames: u32, hovers: bool) -> Self {
        Self { frames, hovers, drawn: 0, began: Instant::now() }
    }

    /// Where the pointer is in the next frame.
    pub fn pointer(&self, workbench: &Workbench) -> Option<egui::Pos2> {
        let tiles = &workbench.tree.tiles;
        let pane = tiles.rect(tiles.find_pane(&Pane::Viewport)?)?;
        let way = egui::Vec2::angled(self.drawn as f32 / 10.0);
        self.hovers.then(|| pane.center() + way * pane.size().min_elem() / 4.0)
    }

    pub fn step(&mut self, workbench: &mut Workbench, ctx: &egui::Context) {
        ctx.request_repaint();
        if self.drawn == 0 && !workbench.state.is_idle() {
            return;
        }
        // Set by frame rather than by the wall, so that every layout draws the same pictures.
        workbench.state.run_at(Secs(0.05 + (self.drawn % 50) as f32 * 0.03));
        self.drawn += 1;
        if self.drawn == WARM_UP {
            self.began = Instant::now();
        } else if self.drawn == WARM_UP + self.frames {
            println!("{:.1}", f64::from(self.frames) / self.began.elapsed().as_secs_f64());
            ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        }
    }
}
