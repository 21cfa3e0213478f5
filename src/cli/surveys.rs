//! Commands that go over the whole machine.

use super::args::MachineArg;
use super::{Context, Outcome};
use crate::disk;
use crate::machine::file::BUILT_IN;
use crate::survey::audit::{self, Topic};
use crate::survey::receipts::{self, Receipts, Status, number};
use crate::survey::{catalogue, decoder, sound_ranking};
use anyhow::{Result, ensure};
use serde_json::json;
use std::path::PathBuf;

pub fn states(
    context: &mut Context,
    argument: &MachineArg,
    crops: Option<PathBuf>,
) -> Result<Outcome> {
    let builder = context.machine(argument)?;
    let families = decoder::decode(&builder, &mut context.problems);
    for (family, state) in
        families.iter().flat_map(|family| family.states.iter().map(move |state| (family, state)))
    {
        if let Some((folder, crop)) = crops.as_ref().zip(state.crop.as_ref()) {
            let name =
                builder.machine.short(&family.name).replace(|c: char| !c.is_alphanumeric(), "_");
            disk::outputs::write(&folder.join(format!("{name}-{}.png", state.code)), &crop.png()?)?;
        }
    }
    context.out.json_or_text(&json!({ "families": families }), |out| {
        for family in &families {
            out.line(format!(
                "{}: {} states, {} clips",
                builder.machine.short(&family.name),
                family.states.len(),
                family.edges.len()
            ));
            let rows = family.states.iter().map(|state| {
                let onward = family.onward(&state.code);
                [state.code.clone(), onward.join(" "), state.plate_names()]
            });
            out.table(["state", "leads to", "plates that face the viewer"], rows);
            for seam in &family.seams {
                out.line(seam.sentence(&builder.machine));
            }
            out.line("");
        }
        out.line(format!("{} meshes have clips named <from>2<to>", families.len()));
    })
}

pub fn sounds(context: &mut Context, argument: &MachineArg) -> Result<Outcome> {
    let builder = context.machine(argument)?;
    let rankings = sound_ranking::rank(&builder.machine, &Default::default());
    context.out.json_or_text(&json!({ "transitions": rankings }), |out| {
        let best = rankings.iter().flat_map(|ranking| {
            ranking
                .candidates
                .iter()
                .filter(|candidate| candidate.rank <= 3)
                .map(move |candidate| (ranking, candidate))
        });
        let rows = best.map(|(ranking, candidate)| {
            let rank = format!("{}{}", if candidate.tied { "tied " } else { "" }, candidate.rank);
            let name = format!(
                "{}{}",
                builder.machine.short(&candidate.name),
                if ranking.current.as_ref() == Some(&candidate.name) { " (now)" } else { "" }
            );
            let onsets = candidate.onsets_in_words();
            [
                ranking.id().to_string(),
                ranking.motion.to_string(),
                rank,
                name,
                format!("{:.2}", candidate.score),
                candidate.seconds.to_string(),
                candidate.audible.to_string(),
                onsets,
            ]
        });
        out.table(
            [
                "transition",
                ">motion",
                ">rank",
                "sound",
                ">score",
                ">length",
                ">audible",
                ">onsets met",
            ],
            rows,
        );
    })
}

pub fn clips(context: &mut Context, argument: &MachineArg) -> Result<Outcome> {
    let builder = context.machine(argument)?;
    let entries = catalogue::catalogue(&builder.machine);
    context.out.json_or_text(&json!({ "clips": entries }), |out| {
        let rows = entries.iter().map(|entry| {
            let used =
                if entry.used_by.is_empty() { "unused".into() } else { entry.used_by.join(" ") };
            [
                entry.seconds.to_string(),
                builder.machine.short(&entry.name).into(),
                if entry.still { "still" } else { "moving" }.into(),
                used,
            ]
        });
        out.table([">length", "clip", "", "used by"], rows);
    })
}

pub fn audit(context: &mut Context, argument: &MachineArg) -> Result<Outcome> {
    let items = audit::audit(&context.machine(argument)?);
    context.out.json_or_text(&audit::table(&items), |out| {
        out.line(audit::SCOPE);
        for topic in Topic::ALL {
            let of_topic: Vec<_> = items.iter().filter(|item| item.topic == topic).collect();
            out.table(
                [&format!("{}: {}", topic.title(), of_topic.len()), ""],
                of_topic.iter().map(|item| [format!("  {}", item.name), item.detail.clone()]),
            );
        }
    })
}

pub fn verify(
    context: &mut Context,
    argument: &MachineArg,
    file: Option<PathBuf>,
    report: Option<PathBuf>,
) -> Result<Outcome> {
    let receipts = Receipts::load(file.as_deref())?;
    let builder = context.machine(argument)?;
    let outcomes = receipts.verify(&builder);
    report
        .iter()
        .try_for_each(|path| receipts::report::write(&builder, &receipts, &outcomes, path))?;
    context.out.json_or_text(&json!({ "receipts": outcomes }), |out| {
        if outcomes.iter().all(|outcome| outcome.status == Status::NotApplicable) {
            let why = outcomes.first().map(|first| format!("; the first: {}", first.note));
            return out.line(receipts::summary(&outcomes) + &why.unwrap_or_default());
        }
        let rows = outcomes.iter().map(|o| {
            [
                o.status.name().into(),
                o.name.clone(),
                number(o.expect),
                o.found.map(number).unwrap_or_default(),
                o.note.clone(),
            ]
        });
        out.table(["status", "receipt", ">expected", ">found", ""], rows);
        out.line(receipts::summary(&outcomes));
    })?;
    Outcome::found_if(outcomes.iter().any(|outcome| outcome.status == Status::Fail))
}

pub fn write_machine_file(context: &mut Context, to: Option<PathBuf>) -> Result<Outcome> {
    let Some(to) = to else { return context.out.raw(BUILT_IN.as_bytes()) };
    ensure!(!to.exists(), "{} exists, and may hold your edits; choose another name", to.display());
    disk::save(&to, BUILT_IN.as_bytes())?;
    context.out.json_or_text(&json!({ "file": to.to_string_lossy() }), |out| {
        out.line(format!("wrote {}", to.display()))
    })
}
