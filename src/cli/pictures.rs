//! Commands that show the Frame: as a picture, as an animation or as a list.

use super::args::ViewArgs;
use super::output::{say, with_progress};
use super::{Context, Outcome};
use crate::formats::picture::Picture;
use crate::machine::Frame;
use crate::probe::{raster, tables};
use crate::render::Headless;
use crate::{disk, session};
use anyhow::Result;
use serde_json::json;
use std::path::Path;
use std::time::Instant;

/// The viewport's renderer or, where OpenGL cannot be had, the probes' rasteriser.
fn painter() -> impl FnMut(&Frame) -> Result<Picture> {
    let warn = |error| {
        say(&format!(
            "warning: no OpenGL 3.3 ({error:#}); drawing in software, which may differ by a level or two"
        ))
    };
    let mut gpu = Headless::new().map_err(warn).ok();
    move |frame| {
        gpu.as_mut().map_or_else(
            || Ok(raster::paint(frame, &frame.lens())),
            |gpu| gpu.renderer.picture(frame),
        )
    }
}

fn caption(frame: &Frame) -> String {
    if frame.is_model() {
        return format!("a model at {}", frame.time);
    }
    let input = if frame.input_locked { "locked" } else { "unlocked" };
    format!(
        "{} at {}, input {input}, {} px per unit; basis: {}",
        frame.row,
        frame.time,
        frame.scale.0,
        frame.basis.label()
    )
}

pub fn shot(c: &mut Context, args: &ViewArgs, to: &Path) -> Result<Outcome> {
    // Starting OpenGL takes as long as opening an install, so the two are done side by side.
    let (frame, mut paint) = std::thread::scope(|scope| {
        let opening =
            scope.spawn(|| c.view(args).and_then(|(machine, file)| c.frame(&machine, &file.view)));
        let paint = painter();
        (opening.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), paint)
    });
    let frame = frame?;
    disk::save_as(to, "png", &paint(&frame)?.png()?)?;
    let value =
        json!({ "file": to, "size": frame.look.size, "row": frame.row, "seconds": frame.time });
    c.out.either(&value, |out| out.line(format!("wrote {}: {}", to.display(), caption(&frame))))
}

pub fn animation(c: &mut Context, args: &ViewArgs, fps: u16, to: &Path) -> Result<Outcome> {
    let (machine, file) = c.view(args)?;
    let count = with_progress("drawing", |progress| {
        session::export_animation(&machine, &file.view, fps, to, progress, painter())
    })?;
    c.out.either(&json!({ "file": to, "frames": count, "fps": fps }), |out| {
        out.line(format!("wrote {}: {count} frames", to.display()))
    })
}

pub fn frame(c: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let (machine, file) = c.view(args)?;
    let frame = c.frame(&machine, &file.view)?;
    c.out.either(&tables::frame(&frame), |out| {
        out.line(caption(&frame));
        frame.sounds.iter().for_each(|cue| out.line(format!("sound {} at {}", cue.name, cue.at)));
        let rows = frame.shown().enumerate().map(|(index, draw)| {
            let clip = draw.posed.clip.as_ref().map(|clip| machine.short(&clip.name));
            let fraction = clip.map(|_| draw.posed.fraction.to_string()).unwrap_or_default();
            let texture = machine.short(draw.texture.name()).into();
            [
                index.to_string(),
                draw.key.to_string(),
                clip.unwrap_or("rest pose").into(),
                fraction,
                texture,
                draw.basis.label().into(),
            ]
        });
        out.table([">#", "draw", "clip", ">fraction", "texture", "basis"], rows);
    })
}

pub fn profile(c: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let (machine, file) = c.view(args)?;
    let mut gpu = Headless::new()?;
    let median = |work: &mut dyn FnMut() -> Result<()>| -> Result<f64> {
        let timed = (0..101)
            .map(|_| (Instant::now(), work()))
            .map(|(start, done)| done.map(|()| start.elapsed()));
        let mut times = timed.collect::<Result<Vec<_>>>()?;
        times.sort();
        Ok(times[times.len() / 2].as_secs_f64())
    };
    let frame = c.frame(&machine, &file.view)?;
    let build = median(&mut || machine.frame(&file.view).map(drop))?;
    let draw =
        median(&mut || gpu.renderer.draw(&frame, &frame.lens()).map(|()| gpu.renderer.finish()))?;
    c.out.either(&json!({ "build_seconds": build, "draw_seconds": draw }), |out| {
        out.line(format!("build {build:.6} s, draw {draw:.6} s"))
    })
}
