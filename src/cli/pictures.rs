//! Commands that show the Frame: as a picture, as an animation or as a list.

use super::args::ViewArgs;
use super::output::with_progress;
use super::{Context, Outcome};
use crate::inspect::{tables, verdict};
use crate::object::ObjectKind;
use crate::porting::export;
use crate::project::{FrameBuilder, Plan, View};
use crate::render::Painter;
use crate::scene::{Frame, aids};
use anyhow::{Context as _, Result};
use serde_json::json;
use std::path::Path;
use std::time::Instant;

/// A view with all that follows from it.
struct Made {
    builder: FrameBuilder,
    view: View,
    plan: Plan,
    frame: Frame,
}

impl Made {
    fn new(context: &mut Context, args: &ViewArgs) -> Result<Self> {
        let (builder, file) = context.view(args)?;
        let plan = builder.plan(&file.view)?;
        let frame = builder.frame_on(&plan, &file.view);
        context.problems.include(&frame.problems);
        Ok(Self { builder, view: file.view, plan, frame })
    }

    /// What it shows, then whatever explains how an object looks.
    fn caption(&self) -> Vec<String> {
        let time = self.builder.seconds(&self.plan, &self.view);
        let frame = &self.frame;
        let mut lines = Vec::new();
        if let Some(moment) = self.builder.moment(&self.plan, &self.view) {
            let input = if moment.input_locked { "locked" } else { "unlocked" };
            lines.push(format!(
                "{} at {time}, input {input}, {} px per unit; basis: {}",
                moment.row,
                frame.scale.0,
                moment.basis.label()
            ));
        }
        if let Plan::Interface(files) = &self.plan {
            let names: Vec<_> = files.iter().map(|file| file.name.as_str()).collect();
            lines.push(format!(
                "{}, alone; how widgets are drawn is partly our guess",
                names.join(" under ")
            ));
        }
        if let Some(object) = self.plan.object() {
            let chore = object
                .chore
                .as_ref()
                .map_or(String::new(), |chore| format!(" ({})", chore.words()));
            lines.push(format!("{}{chore} at {time}", object.name));
            if object.kind == ObjectKind::Mesh {
                lines.push(object.texture_sentence());
            }
            lines.extend(object.remarks(frame));
        }
        lines
    }

    /// The frame with these bones' weights over whichever mesh has the first of them.
    fn heat_mapped(&self, names: &[String]) -> Result<Frame> {
        let Some(first) = names.first() else { return Ok(self.frame.clone()) };
        let meshes = &self.frame.posed;
        let found = meshes.iter().find(|(_, posed)| posed.mesh.bone_named(first).is_some());
        let (part, _) = found.or(meshes.first()).context("no mesh is shown")?;
        let bone = |name: &String| verdict::bone_of(&self.builder, &self.frame, part, name);
        Ok(aids::with_heat_map(
            &self.frame,
            part,
            &names.iter().map(bone).collect::<Result<Vec<_>>>()?,
        ))
    }
}

pub fn shot(
    context: &mut Context,
    args: &ViewArgs,
    weights: &[String],
    to: &Path,
) -> Result<Outcome> {
    // Starting OpenGL takes as long as opening an install, so the two are done side by side.
    let (made, mut painter) = std::thread::scope(|scope| {
        let opening = scope.spawn(|| Made::new(context, args));
        let painter = Painter::headless();
        (opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), painter)
    });
    let made = made?;
    if let Some(trouble) = painter.trouble.take() {
        context.problems.warn(trouble);
    }
    export::picture(&mut painter, &made.heat_mapped(weights)?, to)?;
    let table = tables::frame(&made.builder, &made.plan, &made.view, &made.frame);
    let value = json!({ "file": to.to_string_lossy(), "size": made.frame.options.size, "row": table["row"], "seconds": table["seconds"], "object": table["object"] });
    context.out.json_or_text(&value, |out| {
        let mut lines = made.caption();
        lines[0].insert_str(0, &format!("wrote {}: ", to.display()));
        for line in lines {
            out.line(line);
        }
    })
}

pub fn animation(context: &mut Context, args: &ViewArgs, fps: u16, to: &Path) -> Result<Outcome> {
    let made = Made::new(context, args)?;
    let mut painter = Painter::headless();
    if let Some(trouble) = painter.trouble.take() {
        context.problems.warn(trouble);
    }
    let count = with_progress("drawing", |progress| {
        export::animation(&made.builder, &made.view, fps, to, &mut painter, progress)
    })?;
    context.out.json_or_text(
        &json!({ "file": to.to_string_lossy(), "frames": count, "fps": fps }),
        |out| out.line(format!("wrote {}: {count} frames", to.display())),
    )
}

pub fn frame(context: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let made = Made::new(context, args)?;
    let Made { builder, view, plan, frame } = &made;
    context.out.json_or_text(&tables::frame(builder, plan, view, frame), |out| {
        for line in made.caption() {
            out.line(line);
        }
        for cue in builder
            .moment(plan, view)
            .map_or_else(|| builder.cues(plan, view), |moment| moment.sounds)
        {
            out.line(format!("sound {} at {}", cue.name, cue.at));
        }
        let rows = frame.shown().enumerate().map(|(index, draw)| {
            let playing =
                draw.posed().and_then(|posed| Some((posed.clip.as_ref()?, posed.fraction)));
            let (clip, fraction) = playing.map_or(
                (if draw.key.part.is_widget() { "" } else { "rest pose" }, String::new()),
                |(clip, at)| (builder.machine.short(&clip.name), at.to_string()),
            );
            let texture = builder.machine.short(draw.binding.name()).into();
            [
                index.to_string(),
                draw.key.to_string(),
                clip.into(),
                fraction,
                texture,
                draw.basis.label().into(),
            ]
        });
        out.table([">#", "draw", "clip", ">fraction", "texture", "basis"], rows);
    })
}

pub fn profile(context: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let Made { builder, view, plan, frame } = Made::new(context, args)?;
    let mut painter = Painter::headless();
    let renderer = painter.renderer().context("there is no OpenGL to time")?;
    let median = |work: &mut dyn FnMut() -> Result<()>| -> Result<f64> {
        let timed = (0..101)
            .map(|_| (Instant::now(), work()))
            .map(|(start, done)| done.map(|()| start.elapsed()));
        let mut times = timed.collect::<Result<Vec<_>>>()?;
        times.sort();
        Ok(times[times.len() / 2].as_secs_f64())
    };
    let build = median(&mut || {
        std::hint::black_box(builder.frame_on(&plan, &view));
        Ok(())
    })?;
    let draw =
        median(&mut || renderer.draw(&frame, &frame.projection()).map(|()| renderer.finish()))?;
    context.out.json_or_text(&json!({ "build_seconds": build, "draw_seconds": draw }), |out| {
        out.line(format!("build {build:.6} s, draw {draw:.6} s"))
    })
}
