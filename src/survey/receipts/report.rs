//! A verification as Markdown, with a picture of each pose that was measured.

use super::{Outcome, Receipts, Status, number, summary};
use crate::disk;
use crate::formats::markdown::as_text;
use crate::project::{FrameBuilder, View};
use crate::scene::raster;
use anyhow::Result;
use std::fmt::Write;
use std::path::Path;

/// The pictures go in a folder named after the report.
pub fn write(
    builder: &FrameBuilder,
    receipts: &Receipts,
    outcomes: &[Outcome],
    path: &Path,
) -> Result<()> {
    let stem = path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .replace(|c: char| !c.is_alphanumeric(), "-");
    let sources: Vec<_> =
        builder.content.sources().list.iter().map(|source| as_text(&source.name)).collect();
    let mut text = format!(
        "# Siegescope receipts\n\n{}.\n\nSources: {}.\n\n",
        summary(outcomes),
        sources.join(", ")
    );
    text.push_str(
        "| Receipt | Status | Expected | Found | Grounds | Note |\n|---|---|---|---|---|---|\n",
    );
    let mut pictured: Vec<(View, Vec<String>)> = Vec::new();
    for (receipt, o) in receipts.list.iter().zip(outcomes) {
        let name = as_text(&o.name);
        let found = o.found.map(number).unwrap_or_default();
        let expected = format!("{} ± {}", number(o.expect), number(o.tolerance));
        writeln!(
            text,
            "| {name} | {} | {expected} | {found} | {} | {} |",
            o.status.name(),
            o.basis.name(),
            as_text(&o.note)
        )?;
        if let Some(view) = receipt.measure.view(builder) {
            let caption = if o.status == Status::Pass {
                name
            } else {
                format!("{name} ({})", o.status.name())
            };
            match pictured.iter_mut().find(|(known, _)| *known == view) {
                Some((_, captions)) => captions.push(caption),
                None => pictured.push((view, vec![caption])),
            }
        }
    }
    for (index, (view, captions)) in pictured.iter().enumerate() {
        let Ok(frame) = view.options.check().and_then(|()| builder.frame(view)) else { continue };
        let file = format!("{stem}-pictures/{}.png", index + 1);
        disk::outputs::write(
            &disk::folder_of(path).join(&file),
            &raster::paint(&frame, &frame.projection()).png()?,
        )?;
        write!(
            text,
            "\n## Picture {0}\n\nFor {1}.\n\n![Picture {0}]({file})\n",
            index + 1,
            captions.join("; ")
        )?;
    }
    text.push_str("\n## Assets\n\n| File | SHA-256 |\n|---|---|\n");
    for (name, hash) in outcomes
        .iter()
        .flat_map(|outcome| &outcome.assets)
        .collect::<std::collections::BTreeSet<_>>()
    {
        writeln!(text, "| {} | {hash} |", as_text(name))?;
    }
    disk::outputs::write(path, text.as_bytes())
}
