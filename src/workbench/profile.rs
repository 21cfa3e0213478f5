//! For the benchmark: times the window's start, a route that plays round and round, or a tour of the panes or jobs.

use super::app::Workbench;
use super::command::{Against, Command, WindowRequest};
use super::job_tour::JobTour;
use super::layout::Layout;
use super::pane::Pane;
use super::preset::Preset;
use crate::project::Selection;
use crate::units::Secs;
use std::path::PathBuf;
use std::time::Instant;

const WARM_UP: u32 = 20;
/// Each stop of the tour is drawn this often once nothing is left to work out.
const SETTLED_FRAMES: u32 = 3;

#[derive(Clone, Default)]
pub struct Profiling {
    /// So many frames are played, and their rate printed. With 0 it ends at the first picture.
    pub frames: u32,
    /// Keeps the pointer moving over the picture.
    pub hovers: bool,
    /// Then it visits every layout and pane, and prints the seconds of its slowest frame too.
    pub tours: bool,
    /// Lays the same, without the last source, over the picture.
    pub compares: bool,
    /// In place of all that, it starts each kind of job on the inputs in this folder.
    pub jobs: Option<PathBuf>,
}

pub struct Profile {
    asked: Profiling,
    drawn: u32,
    began: Instant,
    /// Last first.
    stops: Vec<Command>,
    settled: u32,
    slowest: f64,
    jobs: Option<JobTour>,
}

impl Profile {
    pub fn new(asked: Profiling) -> Self {
        let (began, jobs) = (Instant::now(), asked.jobs.clone().map(JobTour::new));
        Self { asked, drawn: 0, began, stops: Vec::new(), settled: 0, slowest: 0.0, jobs }
    }

    fn plan_the_tour(&mut self, workbench: &Workbench) {
        let picks = workbench
            .state
            .derived
            .iter()
            .flat_map(|derived| derived.frame.shown().step_by(8))
            .map(|draw| {
                let bone = draw
                    .posed()
                    .zip(draw.owner(0))
                    .map(|(posed, (bone, _))| &posed.mesh.bones[bone].name[..]);
                Command::Select(Selection::of(&draw.key, bone))
            });
        let layouts =
            Preset::ALL.map(|preset| WindowRequest::UseLayout(Layout::of_preset(preset)).into());
        let panes = Pane::all().map(|pane| WindowRequest::Reveal(pane).into());
        self.stops = [Command::SetPlaying(false)]
            .into_iter()
            .chain(picks)
            .chain(panes)
            .chain(layouts)
            .collect();
        self.stops.reverse();
    }

    /// Returns whether it has ended.
    fn tour(&mut self, workbench: &mut Workbench) -> bool {
        self.slowest = self
            .slowest
            .max(std::mem::replace(&mut self.began, Instant::now()).elapsed().as_secs_f64());
        self.settled += u32::from(workbench.state.is_idle());
        if self.settled >= SETTLED_FRAMES {
            self.settled = 0;
            let Some(stop) = self.stops.pop() else { return true };
            workbench.state.apply(stop);
        }
        false
    }

    /// Where the pointer is in the next frame.
    pub fn pointer(&self, workbench: &Workbench) -> Option<egui::Pos2> {
        let tiles = &workbench.tree.tiles;
        let pane = tiles.rect(tiles.find_pane(&Pane::Viewport)?)?;
        let way = egui::Vec2::angled(self.drawn as f32 / 10.0);
        self.asked.hovers.then(|| pane.center() + way * pane.size().min_elem() / 4.0)
    }

    pub fn step(&mut self, workbench: &mut Workbench, ctx: &egui::Context) {
        let close = || ctx.send_viewport_cmd(egui::ViewportCommand::Close);
        if let Some(jobs) = &mut self.jobs {
            if jobs.step(&mut workbench.state) {
                workbench.state.apply(Command::QuitAnyway);
            }
            // Frames that a user's window would not draw would slow the job.
            let wait = if workbench.state.is_idle() { 0.0 } else { 0.25 };
            return ctx.request_repaint_after_secs(wait);
        }
        ctx.request_repaint();
        if self.asked.frames == 0 {
            return workbench.state.derived.iter().for_each(|_| close());
        }
        if self.drawn == 0 && !workbench.state.is_idle() {
            return;
        }
        if std::mem::take(&mut self.asked.compares) {
            let last = workbench.state.loading.asked().opening.paths.last().cloned();
            return workbench.state.apply(Command::CompareAgainst(last.map(Against::Without)));
        }
        if self.drawn == WARM_UP + self.asked.frames {
            if self.asked.tours && self.tour(workbench) {
                println!("{:.4}", self.slowest);
                self.asked.tours = false;
            }
            if !self.asked.tours {
                close();
            }
            return;
        }
        // Set by frame rather than by the wall, so that every layout draws the same pictures.
        workbench.state.run_at(Secs(0.05 + (self.drawn % 50) as f32 * 0.03));
        self.drawn += 1;
        if self.drawn == WARM_UP {
            self.began = Instant::now();
        } else if self.drawn == WARM_UP + self.asked.frames {
            println!("{:.1}", f64::from(self.asked.frames) / self.began.elapsed().as_secs_f64());
            self.plan_the_tour(workbench);
            self.began = Instant::now();
        }
    }
}
