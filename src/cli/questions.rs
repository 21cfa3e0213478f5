//! Commands that ask about one frame: why, what changed, how it differs, how far.

use super::args::ViewArgs;
use super::{Context, Outcome};
use crate::formats::picture::Rgba;
use crate::inspect::absent::{self, Absent};
use crate::inspect::{advice, pixel, ruler, verdict};
use crate::matching::compare;
use crate::matching::screenshot::Screenshot;
use crate::project::{FrameBuilder, Reference, View};
use crate::scene::{DrawKey, Frame};
use crate::units::UiRect;
use anyhow::{Context as _, Result, anyhow};
use serde_json::json;

/// `MESH:SUBSET[:BONE]`.
fn plate(
    builder: &FrameBuilder,
    view: &View,
    frame: &Frame,
    text: &str,
) -> Result<(DrawKey, Option<usize>)> {
    let (key, bone) = text
        .match_indices(':')
        .nth(1)
        .map_or((text, None), |(at, _)| (&text[..at], Some(&text[at + 1..])));
    let key = builder
        .checked_key(&builder.plan(view)?, &key.parse().map_err(|cause: String| anyhow!(cause))?)?;
    let bone = bone.map(|name| verdict::bone_of(builder, frame, &key.part, name)).transpose()?;
    Ok((key, bone))
}

fn screenshot(reference: Option<&Reference>) -> Result<Option<Screenshot>> {
    reference.map(Screenshot::load).transpose()
}

fn hex(colour: Rgba) -> String {
    format!("{:08x}", u32::from_be_bytes(colour))
}

pub fn why(
    context: &mut Context,
    args: &ViewArgs,
    at: Option<[u32; 2]>,
    part: Option<String>,
) -> Result<Outcome> {
    let (builder, file) = context.view(args)?;
    let frame = context.frame(&builder, &file.view)?;
    if let Some(at) = at {
        let history = pixel::history(&frame, at)?;
        let absent = absent::at(&frame, &builder.machine, &history);
        let mut table = serde_json::json!(history);
        table["absent"] = serde_json::json!(absent);
        return context.out.json_or_text(&table, |out| {
            for Absent { draw, bone, sentence, .. } in &absent {
                out.line(format!(
                    "not seen here: {draw} {}: {sentence}",
                    bone.as_deref().unwrap_or_default()
                ));
            }
            out.line(format!(
                "pixel {},{} is {} (RGBA); bottom layer first",
                at[0],
                at[1],
                hex(history.colour)
            ));
            let rows = history.layers.iter().map(|l| {
                let uv = format!("{:.3},{:.3}", l.uv.0.x, l.uv.0.y);
                let fate = format!("{}  {}", l.verdict.words(), l.reason);
                [l.draw.to_string(), l.owner(), uv, hex(l.texel), hex(l.before), hex(l.after), fate]
            });
            out.table(["draw", "bone", "UV", "texel", "before", "after", "fate"], rows);
            for layer in history.picked().into_iter().flat_map(|layer| &layer.texture_layers) {
                out.line(layer.words());
            }
            if let Some(vertex) = history.picked().and_then(|layer| layer.vertex.as_ref()) {
                out.line(format!("nearest vertex: {}", vertex.words()));
            }
        });
    }
    let part = part.unwrap_or_default();
    let (key, bone) = plate(&builder, &file.view, &frame, &part)?;
    let finding = verdict::judge(&frame, &key, bone)?;
    let showings = verdict::showings(&builder.machine, &key, bone, frame.scale);
    let moment = builder.moment(&builder.plan(&file.view)?, &file.view);
    let mut value = serde_json::to_value(&finding)?;
    value["shows_in"] = json!(showings);
    context.out.json_or_text(&value, |out| {
        let Some(moment) = moment else { return out.line(format!("{part}: {}", finding.sentence)) };
        out.line(format!("{part} on {}: {}", moment.row, finding.sentence));
        if showings.is_empty() {
            return out.line("No clip of the machine turns it toward the viewer inside the frame.");
        }
        out.line("It faces the viewer, inside the frame, at these fractions:");
        let rows = showings.iter().map(|s| {
            [
                builder.machine.short(&s.clip).into(),
                s.from.to_string(),
                s.to.to_string(),
                s.fraction.to_string(),
            ]
        });
        out.table(["clip", ">from", ">to", ">most"], rows);
    })
}

pub fn advise(context: &mut Context, args: &ViewArgs) -> Result<Outcome> {
    let (builder, file) = context.view(args)?;
    let (before, after) =
        (builder.frame(&file.view.unedited())?, context.frame(&builder, &file.view)?);
    let scores = screenshot(file.reference.as_ref())?
        .map(|shot| [&before, &after].map(|frame| compare::score(frame, &shot)));
    let advice = advice::advise(&before, &after, scores);
    context.out.json_or_text(&advice, |out| {
        out.line(format!("{} pixels change", advice.changed_pixels));
        for change in advice.buried.iter().chain(&advice.uncovered) {
            out.line(change.sentence());
        }
        if let Some(line) = advice.verdict_on_reference() {
            out.line(line);
        }
    })
}

pub fn ruler(
    context: &mut Context,
    args: &ViewArgs,
    rect: Option<UiRect>,
    part: Option<String>,
) -> Result<Outcome> {
    let (builder, file) = context.view(args)?;
    let frame = context.frame(&builder, &file.view)?;
    let part = part.map(|text| plate(&builder, &file.view, &frame, &text)).transpose()?;
    let posed = part.as_ref().map(|(key, bone)| {
        frame
            .draw(key)
            .and_then(|draw| ruler::posed_box(&frame, draw, *bone))
            .with_context(|| format!("{key} is not on this screen"))
    });
    let Some(rect) = rect.or(posed.transpose()?) else {
        let moment = builder.moment(&builder.plan(&file.view)?, &file.view);
        let gaps = ruler::widget_gaps(&builder.machine, &frame, moment.as_ref());
        return context.out.json_or_text(&json!({ "widgets": gaps }), |out| {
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
    let placed = screenshot(file.reference.as_ref())?.map(|shot| shot.letterbox_over(&frame));
    let reading = ruler::read(&frame, [rect.min, rect.max], part.as_ref(), placed);
    context.out.json_or_text(&reading, |out| {
        out.table(["", "from", "to", "size"], reading.rows());
        if let Some(line) = reading.uv_note() {
            out.line(line);
        }
        for line in [&reading.gas_rect].into_iter().chain(&reading.gas_uvcoords) {
            out.line(line);
        }
    })
}
