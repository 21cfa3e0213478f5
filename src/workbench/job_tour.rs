//! For the benchmark: starts each kind of job as a user's action would, and prints how long it took.

use super::command::{Command, FileAction, FileToRead};
use super::state::State;
use crate::modding::packing::PackOrder;
use crate::porting::export::Clips;
use crate::project::Shown;
use crate::sources::Files;
use crate::survey::receipts::Measure;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// A pane asks its questions in the frame after a job's end, and those count too.
const IDLE_FRAMES: u32 = 2;

/// Given the folder of inputs. None if there is nothing to do it on.
type Action = fn(&State, &Path) -> Option<Command>;

/// Those with no name only lead to the next.
const ACTIONS: &[(&str, Action)] = &[
    ("open a screenshot", |_, at| Some(Command::Open(at.join("shot.png")))),
    ("match it", |_, _| Some(Command::Match(Vec::new()))),
    ("open the demo's picture", |_, _| Some(Command::DemoReference)),
    ("paste a picture", |state, _| {
        let frame = &state.derived.as_ref()?.frame;
        Some(Command::PasteReference(crate::scene::raster::thumbnail(frame, 200)))
    }),
    ("pin a number", |_, _| {
        Some(Command::Pin("clips".into(), Measure::ClipCount { prefix: "a_".into() }))
    }),
    ("write a report", |state, at| {
        write(FileAction::Report(state.project.receipts.clone()), at, "report.md")
    }),
    ("", |state, _| {
        let row = state.builder()?.machine.file.rows().last()?;
        Some(Command::Go(crate::project::View::of_row(row).route().clone(), None))
    }),
    ("export an animation", |_, at| write(FileAction::Animation, at, "anim.png")),
    ("export the bundle", |_, at| write(FileAction::Bundle, at, "bundle")),
    ("extract all", |state, at| {
        let library = state.builder()?.content.library.clone();
        let ids = library.sources.files().collect();
        write(FileAction::Extract(Files { library, ids }), at, "extracted")
    }),
    ("open and lint a mod", |_, at| Some(Command::Open(at.join("new")))),
    ("compare it", |_, at| Some(Command::Read(FileToRead::OtherVersion, at.join("old")))),
    ("", |_, _| Some(Command::CompareAgainst(None))),
    ("pack it", |_, at| {
        let (folder, release) = (at.join("new"), Default::default());
        let order = PackOrder { folder, release, paintings: Vec::new() };
        write(FileAction::Pack(order.into()), at, "new.dsres")
    }),
    ("show a file", |state, _| {
        Some(Command::ShowFile(state.builder()?.content.sources().files().last()?))
    }),
    ("show an object", |_, _| {
        let (equip, animation) = Default::default();
        Some(Command::Show(Shown::Object { template: "shown".into(), equip, animation }))
    }),
    ("export it as glTF", |state, at| {
        let view = state.project.view.clone().into();
        write(FileAction::Gltf(view, Clips::Chores(Default::default())), at, "thing.glb")
    }),
    ("plan a variant", |_, at| {
        let names = ["variant", "shown"].map(Into::into);
        write(FileAction::Variant(names, Default::default()), at, "variants")
    }),
    ("", |_, _| Some(Command::Dialog(None))),
    ("edit it in Blender", |state, at| {
        let (view, clips) = state.for_blender()?;
        write(FileAction::Blender(view, clips), at, "edited.glb")
    }),
];

fn write(action: FileAction, inputs: &Path, name: &str) -> Option<Command> {
    Some(Command::Write(action, inputs.join("out").join(name)))
}

pub struct JobTour {
    /// Holds `shot.png`, an empty `out`, and a mod's versions `old` and `new`, with a template `shown`.
    inputs: PathBuf,
    next: usize,
    name: &'static str,
    began: Instant,
    idle_frames: u32,
}

impl JobTour {
    pub fn new(inputs: PathBuf) -> Self {
        Self { inputs, next: 0, name: "", began: Instant::now(), idle_frames: 0 }
    }

    /// Call at each frame. Returns whether it has ended.
    pub fn step(&mut self, state: &mut State) -> bool {
        self.idle_frames = if state.is_idle() { self.idle_frames + 1 } else { 0 };
        if self.idle_frames < IDLE_FRAMES {
            return false;
        }
        let name = std::mem::take(&mut self.name);
        match state.notice.take().filter(|notice| notice.is_error) {
            Some(notice) => println!("{name}: {}", notice.text),
            None if name.is_empty() => {}
            None => println!("{name}: {:.3}", self.began.elapsed().as_secs_f64()),
        }
        let Some(&(name, action)) = ACTIONS.get(self.next) else { return true };
        let command = action(state, &self.inputs);
        (self.next, self.name) = (self.next + 1, name);
        (self.began, self.idle_frames) = (Instant::now(), 0);
        match command {
            Some(command) => state.apply(command),
            None => state.fail(&anyhow::anyhow!("there is nothing to do it on")),
        }
        false
    }
}
