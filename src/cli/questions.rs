//! Commands that ask about one frame: why, what changed, how it differs, how far.

use super::args::{CompareArgs, ViewArgs};
use super::output::with_progress;
use super::{Context, Outcome};
use crate::disk;
use crate::formats::picture::Rgba;
use crate::probe::compare::NOTHING_COMPARED;
use crate::probe::screenshot::Screenshot;
use crate::probe::{advice, identify, pixel, ruler, verdict};
use crate::project::{Reference, Stage, View};
use crate::scene::camera::Scale;
use crate::scene::{DrawKey, Frame};
use crate::session::comparing;
use crate::units::{UiRect, rounded};
use anyhow::{Context as _, Result, anyhow, ensure};
use serde_json::json;

/// `MESH:SUBSET[:BONE]`.
fn plate(
    stage: &Stage,
    view: &View,
    frame: &Frame,
    text: &str,
) -> Result<(DrawKey, Option<usize>)> {
    let (key, bone) = text
        .match_indices(':')
        .nth(1)
        .map_or((text, None), |(at, _)| (&text[..at], Some(&text[at + 1..])));
    let key = stage
        .checked_key(&stage.plan(view)?, &key.parse().map_err(|cause: String| anyhow!(cause))?)?;
    let bone = bone.map(|name| verdict::bone_of(stage, frame, &key.part, name)).transpose()?;
    Ok((key, bone))
}

fn screenshot(reference: Option<&Reference>) -> Result<Option<Screenshot>> {
    reference.map(Screenshot::load).transpose()
}

fn hex(colour: Rgba) -> String {
    format!("{:08x}", u32::from_be_bytes(colour))
}

pub fn why(
    c: &mut Context,
    args: &ViewArgs,
    at: Option<[u32; 2]>,
    part: Option<String>,
) -> Result<Outcome> {
    let (stage, file) = c.view(args)?;
    let frame = c.frame(&stage, &file.view)?;
    if let Some(at) = at {
        let history = pixel::history(&frame, at)?;
        return c.out.either(&history, |out| {
            out.line(format!(
                "pixel {},{} is {} (RGBA); bottom layer first",
                at[0],
                at[1],
                hex(history.colour)
            ));
            let rows = history.layers.iter().map(|l| {
                let (uv, fate) = (
                    format!("{:.3},{:.3}", l.uv.0.x, l.uv.0.y),
                    format!("{}  {}", l.verdict.words(), l.reason),
                );
                [l.draw.to_string(), l.owner(), uv, hex(l.texel), hex(l.before), hex(l.after), fate]
            });
            out.table(["draw", "bone", "UV", "texel", "before", "after", "fate"], rows);
            if let Some(vertex) = history.picked().and_then(|layer| layer.vertex.as_ref()) {
                out.line(format!("nearest vertex: {}", vertex.words()));
            }
        });
    }
    let part = part.unwrap_or_default();
    let (key, bone) = plate(&stage, &file.view, &frame, &part)?;
    let (finding, showings) = (
        verdict::judge(&frame, &key, bone)?,
        verdict::showings(&stage.machine, &key, bone, frame.scale),
    );
    let moment = stage.moment(&stage.plan(&file.view)?, &file.view);
    let mut value = serde_json::to_value(&finding)?;
    value["shows_in"] = json!(showings);
    c.out.either(&value, |out| {
        let Some(moment) = moment else { return out.line(format!("{part}: {}", finding.sentence)) };
        out.line(format!("{part} on {}: {}", moment.row, finding.sentence));
        if showings.is_empty() {
            return out.line("No clip of the machine turns it toward the viewer inside the frame.");
        }
        out.line("It faces the viewer, inside the frame, at these fractions:");
        let rows = showings.iter().map(|s| {
            [
                stage.machine.short(&s.clip).into(),
                s.from.to_string(),
                s.to.to_string(),
                s.fraction.to_string(),
            ]
        });
        out.table(["clip", ">from", ">to", ">most"], rows);
    })
}

pub fn advise(c: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let (stage, file) = c.view(args)?;
    let (before, after) = (stage.frame(&file.view.unedited())?, c.frame(&stage, &file.view)?);
    let advice = advice::advise(&before, &after, screenshot(file.reference.as_ref())?.as_ref());
    c.out.either(&advice, |out| {
        out.line(format!("{} pixels change", advice.changed_pixels));
        advice
            .buried
            .iter()
            .chain(&advice.uncovered)
            .for_each(|change| out.line(change.sentence()));
        advice.verdict_on_reference().iter().for_each(|line| out.line(line));
    })
}

pub fn compare(c: &mut Context, mut args: CompareArgs) -> Result<Outcome> {
    // With a saved view or an object there is no STATE, and a lone argument is the image.
    let ViewArgs { view, model, template, ui, .. } = &args.view;
    if args.image.is_none()
        && (view.is_some() || model.is_some() || template.is_some() || !ui.is_empty())
    {
        args.image =
            args.view.state.take_if(|state| std::path::Path::new(state).is_file()).map(Into::into);
    }
    let (stage, mut file) = c.view(&args.view)?;
    let reference = args.image.map(Reference::of).or(file.reference);
    let mut shot = screenshot(reference.as_ref())?
        .context("name a screenshot: siegescope compare STATE IMAGE")?;
    shot.reference.ignore.extend(args.ignore);
    let (mut fit, mut lines) = (None, Vec::new());
    if args.fit {
        ensure!(
            file.view.look.orbit.is_none(),
            "--fit needs the menu's head-on camera; line an object up by hand in the workbench"
        );
        let height = args.frame_height.map(|height| height as f32);
        let Some(found) = comparing::fit(&stage, &c.frame(&stage, &file.view)?, &shot, height)
        else {
            let unfitted = comparing::difference(&c.frame(&stage, &file.view)?, &shot);
            ensure!(unfitted.compared_pixels > 0, NOTHING_COMPARED);
            let value = json!({ "px_per_unit": null, "offset": null, "score": null, "blame": [], "fit": null });
            c.out
                .either(&value, |out| out.line("no fit: the picture does not show this machine"))?;
            return Ok(Outcome::Found);
        };
        file.view.look.scale = Some(found.px_per_unit);
        shot.reference = found.applied_to(&shot, Scale(found.px_per_unit));
        lines.push(format!("fit: {}", found.sentence()));
        fit = Some(found);
    }
    let found = comparing::difference(&c.frame(&stage, &file.view)?, &shot);
    ensure!(found.compared_pixels > 0, NOTHING_COMPARED);
    if let Some(path) = &args.output {
        disk::save_as(path, "png", &found.map.png()?)?;
    }
    let mut value = serde_json::to_value(&found)?;
    if let Some(fit) = fit {
        value["fit"] = json!(fit);
    }
    lines.push(format!(
        "score {:.5} (0 is equal) at {:.2} px per unit, offset {:.2},{:.2} px",
        found.score,
        found.px_per_unit,
        rounded(found.offset.x, 2),
        rounded(found.offset.y, 2)
    ));
    if args.identify {
        let guesses = with_progress("identifying", |progress| {
            identify::identify(&stage, &file.view, &shot, progress)
        });
        lines.extend(
            guesses
                .iter()
                .zip(["it shows", "or else", "or else"])
                .map(|(g, lead)| format!("{lead} {} (distance {:.3})", g.title(), g.distance)),
        );
        lines.extend(guesses.is_empty().then(|| "it shows no screen of this machine".into()));
        value["shows"] = json!(guesses);
    }
    c.out.either(&value, |out| {
        lines.iter().for_each(|line| out.line(line));
        if found.blame.is_empty() {
            return out.line("no subset stands out");
        }
        out.table(
            ["to blame", ">pixels", ""],
            found
                .blame
                .iter()
                .map(|b| [b.draw.to_string(), b.pixels.to_string(), b.advice().into()]),
        );
    })?;
    Outcome::found_if(!found.blame.is_empty())
}

pub fn ruler(
    c: &mut Context,
    args: &ViewArgs,
    rect: Option<UiRect>,
    part: Option<String>,
) -> Result<Outcome> {
    let (stage, file) = c.view(args)?;
    let frame = c.frame(&stage, &file.view)?;
    let part = part.map(|text| plate(&stage, &file.view, &frame, &text)).transpose()?;
    let posed = part.as_ref().map(|(key, bone)| {
        frame
            .draw(key)
            .and_then(|draw| ruler::posed_box(&frame, draw, *bone))
            .with_context(|| format!("{key} is not on this screen"))
    });
    let Some(rect) = rect.or(posed.transpose()?) else {
        let moment = stage.moment(&stage.plan(&file.view)?, &file.view);
        let gaps = ruler::widget_gaps(&stage.machine, &frame, moment.as_ref());
        return c.out.either(&json!({ "widgets": gaps }), |out| {
            let row = |g: &ruler::WidgetGap| {
                [
                    g.widget.clone(),
                    g.rect.to_string(),
                    g.art.to_string(),
                    format!("{:+.1}", g.centre.x),
                    format!("{:+.1}", g.centre.y),
                ]
            };
            out.table(["widget", "rect", "art", ">across", ">down"], gaps.iter().map(row));
        });
    };
    let placed = screenshot(file.reference.as_ref())?.map(|shot| shot.letterbox());
    let reading = ruler::read(&frame, [rect.min, rect.max], part.as_ref(), placed);
    c.out.either(&reading, |out| {
        out.table(["", "from", "to", "size"], reading.rows());
        reading.uv_note().iter().for_each(|line| out.line(line));
        [&reading.gas_rect]
            .into_iter()
            .chain(&reading.gas_uvcoords)
            .for_each(|line| out.line(line));
    })
}
