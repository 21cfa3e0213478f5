//! What a stored view says that does nothing here. The sources decide, so these are warnings.

use super::frame_builder::FrameBuilder;
use super::view::View;
use crate::scene::DrawKey;
use crate::sources::{Problems, did_you_mean};

fn variants(builder: &FrameBuilder, view: &View) -> Vec<String> {
    let known = &builder.machine.file.variants;
    let fault = |(name, choice): (&String, &String)| {
        let (what, typed, offers): (_, _, Vec<_>) = match known.iter().find(|v| v.name == *name) {
            Some(variant) if variant.choices.contains(choice) => return None,
            Some(variant) => ("choice", choice, variant.choices.iter().collect()),
            None => ("variant", name, known.iter().map(|variant| &variant.name).collect()),
        };
        let hint = did_you_mean(typed, offers.into_iter().map(String::as_str));
        Some(format!("variants.{name} does nothing: there is no {what} {typed}{hint}"))
    };
    view.overrides.variants.iter().filter_map(fault).collect()
}

fn rows(builder: &FrameBuilder, view: &View) -> Vec<String> {
    let overrides = &view.overrides;
    let ids = Vec::from_iter(builder.machine.file.rows().map(|row| row.id()));
    let named = overrides.rows.keys().chain(overrides.sounds.keys()).chain(overrides.names.keys());
    named
        .filter(|id| !ids.contains(id))
        .map(|id| {
            format!("what it says of {id} does nothing: there is no such screen or transition")
        })
        .collect()
}

fn draws(builder: &FrameBuilder, view: &View) -> Vec<String> {
    let (Ok(plan), overrides) = (builder.plan(view), &view.overrides) else { return Vec::new() };
    let edits =
        overrides.edits_for(&builder.scope(&plan, view)).into_iter().chain(overrides.rows.values());
    let fault = |key: DrawKey| {
        let checked =
            builder.checked_key(&plan, &key).or_else(|_| builder.machine.checked_key(&key));
        let cause = key.why_idle(checked)?;
        Some(format!("the edit of {key} does nothing: {cause}"))
    };
    edits
        .flat_map(|edits| edits.keys())
        .chain(overrides.solo.iter().cloned())
        .filter_map(fault)
        .collect()
}

/// Each warning starts with `file`.
pub fn warnings(builder: &FrameBuilder, view: &View, file: &str) -> Problems {
    let mut problems = Problems::default();
    for fault in [variants, rows, draws].into_iter().flat_map(|find| find(builder, view)) {
        problems.warn(format!("{file}: {fault}"));
    }
    problems
}
