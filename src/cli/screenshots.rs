//! Commands that hold the machine against screenshots.

use super::Outcome;
use super::args::{CompareArgs, MatchArgs, ViewArgs};
use super::context::Context;
use super::machine_output;
use super::output::{Output, with_progress};
use crate::disk::{
    self,
    film::{self, Film},
};
use crate::formats::Kind;
use crate::matching::compare::{self, Comparison};
use crate::matching::judge::Region;
use crate::matching::screenshot::{NOTHING_COMPARED, Screenshot};
use crate::matching::{self, Matched, Question, Solved};
use crate::project::{FrameBuilder, Reference, View};
use crate::units::rounded;
use anyhow::{Context as _, Result, ensure};
use serde_json::json;
use std::path::{Path, PathBuf};

fn print_regions(out: &mut Output, builder: &FrameBuilder, regions: &[Region]) {
    if !regions.is_empty() {
        let over = |region: &Region| {
            region.over.as_ref().map(|key| builder.machine.title_of(key)).unwrap_or_default()
        };
        out.table(
            ["unexplained at", ">pixels", "over"],
            regions
                .iter()
                .map(|region| [region.rect.to_string(), region.pixels.to_string(), over(region)]),
        );
    }
}

fn print_comparison(out: &mut Output, builder: &FrameBuilder, view: &View, found: &Comparison) {
    out.line(format!(
        "score {:.5} (0 is equal) at {:.2} px per unit, offset {:.2},{:.2} px",
        found.score,
        found.px_per_unit,
        rounded(found.offset.x, 2),
        rounded(found.offset.y, 2)
    ));
    if let Some(supports) = &found.supports {
        for (name, support) in supports.named() {
            out.line(format!("{name}: {}", support.words()));
        }
        let current = &view.options;
        let seen = supports.adopted_in(&view.options);
        let flags = [
            ("--lit", current.lit, seen.lit),
            ("--depth", current.depth, seen.depth),
            ("--interface", current.interface, seen.interface),
        ];
        let changes: Vec<_> = flags
            .iter()
            .filter(|(_, current, seen)| current != seen)
            .map(|(flag, _, seen)| format!("{} {flag}", if *seen { "add" } else { "drop" }))
            .collect();
        if !changes.is_empty() {
            out.line(format!("to draw it as the screenshot has it: {}", changes.join(", ")));
        }
    }
    for line in &found.allowances {
        out.line(line);
    }
    if found.blame.is_empty() {
        out.line("no subset stands out");
    } else {
        let rows = found.blame.iter().map(|blame| {
            [
                builder.machine.title_of(&blame.draw),
                blame.pixels.to_string(),
                blame.rect.to_string(),
                blame.advice().into(),
            ]
        });
        out.table(["to blame", ">pixels", "at", ""], rows);
    }
    print_regions(out, builder, &found.regions);
}

pub fn compare(context: &mut Context, mut args: CompareArgs) -> Result<Outcome> {
    // With a saved view, an object or an interface there is no STATE, and a lone argument is the image.
    let ViewArgs { view, model, template, ui, .. } = &args.view;
    if args.image.is_none()
        && (view.is_some() || model.is_some() || template.is_some() || !ui.is_empty())
    {
        args.image = args.view.state.take_if(|state| Path::new(state).is_file()).map(Into::into);
    }
    let (builder, file) = context.view(&args.view)?;
    let now = builder.seconds(&builder.plan(&file.view)?, &file.view);
    let reference =
        args.image.map(Reference::of).or(file.reference.map(|saved| saved.later_by(now)));
    let mut shot =
        Screenshot::load(&reference.context("name a screenshot: siegescope compare STATE IMAGE")?)?;
    shot.reference.ignore.extend(args.ignore);
    let mut view = file.view;
    let mut fit = None;
    let frame = context.frame(&builder, &view)?;
    if args.fit {
        ensure!(
            view.options.orbit.is_none(),
            "--fit needs the menu's head-on camera; line an object up by hand in the workbench"
        );
        let frame_height = args.frame_height.map(|height| height as f32);
        let Some(found) = shot.fit(&builder, &frame, frame_height)? else {
            let value = json!({ "px_per_unit": null, "offset": null, "score": null, "blame": [], "regions": [], "fit": null });
            context.out.json_or_text(&value, |out| {
                out.line("no fit: the picture does not show this machine")
            })?;
            return Ok(Outcome::Found);
        };
        view.options.scale = Some(found.px_per_unit);
        view.options.check().context("the fit makes no sense; is --frame-height right?")?;

        fit = Some(found);
    }
    let (found, guesses) = with_progress("comparing", |progress| -> Result<_> {
        if !args.identify {
            return Ok((compare::compare(&builder, &view, &shot, progress)?, None));
        }
        let (found, guesses) = compare::compare_and_identify(&builder, &view, &shot, progress)?;
        Ok((found, Some(guesses)))
    })?;
    ensure!(found.compared_pixels > 0, NOTHING_COMPARED);
    if let Some(path) = &args.output {
        disk::outputs::write_as(path, "png", &found.outlined_map().png()?)?;
    }
    let is_too_far = args.max_score.is_some_and(|most| found.score > most);
    let mut value = serde_json::to_value(&found)?;
    if let Some(fit) = &fit {
        value["fit"] = json!(fit);
    }
    if let Some(guesses) = &guesses {
        value["shows"] = json!(guesses);
    }
    context.out.json_or_text(&value, |out| {
        if let Some(fit) = &fit {
            out.line(format!("fit: {}", fit.sentence()));
        }
        for (guess, lead) in guesses.iter().flatten().zip(["it shows", "or else", "or else"]) {
            out.line(format!("{lead} {} (distance {:.3})", guess.title(), guess.distance));
        }
        if guesses.as_ref().is_some_and(Vec::is_empty) {
            out.line("it shows no screen of this machine");
        }
        print_comparison(out, &builder, &view, &found);
        if is_too_far {
            out.line("the score is above --max-score");
        }
    })?;
    Outcome::found_if(found.finds_fault() || is_too_far)
}

fn match_json(matched: &Matched, view: &View) -> serde_json::Value {
    let solved = &matched.screenshots;
    let options = matched.verdict.adopted_in(&view.options);
    let mean = |score: fn(&Solved) -> f32| {
        (!solved.is_empty()).then(|| solved.iter().map(score).sum::<f32>() / solved.len() as f32)
    };
    let of_moves = matched.advice.changes.iter().map(|change| json!(change));
    let changes: Vec<_> =
        of_moves.chain(matched.proposals().into_iter().map(|change| json!(change))).collect();
    let mut value = json!({
        "changes": changes,
        "px_per_unit": matched.verdict.px_per_unit,
        "lit": options.lit,
        "depth": options.depth,
        "score_before": mean(|solved| solved.score_before),
        "score_after": mean(|solved| solved.score_after),
        "regions": solved.iter().flat_map(|solved| &solved.regions).collect::<Vec<_>>(),
        "verdict": matched.verdict,
        "screenshots": solved,
        "left_out": matched.left_out,
    });
    if !matched.recordings.is_empty() {
        let advice = &matched.advice;
        value["recordings"] = json!(matched.recordings);
        value["guesses"] = json!(advice.guesses);
        value["confirmed"] = json!(advice.confirmed);
        value["unconfirmed"] = json!(advice.unconfirmed);
        value["coverage"] = json!(advice.coverage);
    }
    value
}

pub fn solve(context: &mut Context, mut args: MatchArgs) -> Result<Outcome> {
    // No state is called like a picture, though a folder may be called like a state.
    let is_picture = |first: &mut String| {
        Kind::of(first) == Kind::Picture
            || film::is_film(Path::new(first))
            || Path::new(first).is_file()
            || (args.images.is_empty() && Path::new(first).is_dir())
    };
    let first = args.view.state.take_if(is_picture).map(PathBuf::from);
    let names_the_screen =
        args.view.state.is_some() || args.view.route.is_some() || args.view.view.is_some();
    // What is written about a file must have been found on that file.
    if let Some(path) = &args.output
        && let Some(there) = machine_output::existing(path)?
    {
        let of_view = args.view.view.as_deref().map(crate::project::ViewFile::load).transpose()?;
        let named = args.view.machine.machine.clone().or(of_view.and_then(|file| file.machine));
        if let Some(named) = named.filter(|named| !disk::is_same_file(named, path)) {
            let is_a_copy = disk::read_text(&named)? == there.text;
            ensure!(
                is_a_copy,
                "{} holds another machine than {}, whose edits would be lost; name one of them for both, or a new file for -o",
                path.display(),
                named.display()
            );
        }
        args.view.machine.machine = Some(path.clone());
    }
    let (builder, file) = context.view(&args.view)?;
    let paths = first
        .into_iter()
        .chain(args.images)
        .map(matching::pictures_at)
        .collect::<Result<Vec<_>>>()?
        .concat();
    let mut references: Vec<_> = paths.into_iter().map(Reference::of).collect();
    if references.is_empty() {
        references.extend(file.reference);
    }
    ensure!(
        !references.is_empty(),
        "name a screenshot or a film: siegescope match [STATE] FILE..."
    );
    for reference in &mut references {
        disk::inputs::add(&reference.path);
        reference.ignore.extend(&args.ignore);
    }
    // Among several, one that cannot be read leaves the others usable.
    match &references[..] {
        [only] if film::is_film(&only.path) => {
            _ = Film::open(&only.path).with_context(|| only.path.display().to_string())?
        }
        [only] => _ = Screenshot::load(only)?,
        _ => {}
    }
    context.frame(&builder, &file.view)?;
    let question = Question {
        view: file.view.clone(),
        screen: if names_the_screen {
            matching::Screen::AsViewed
        } else {
            matching::Screen::Unknown
        },
        references,
        frame_height: args.frame_height.map(|height| height as f32),
    };
    let matched =
        with_progress("matching", |progress| matching::solve(&builder, question, progress))?;
    let output = args.output.as_ref().filter(|_| matched.has_a_fit());
    if let Some(path) = output {
        machine_output::write(
            path,
            &matched.accepted_in(&file.view),
            &builder.machine,
            &mut context.problems,
        )?;
    }
    if let Some(folder) = &args.crops {
        for (proposal, number) in matched.proposals().into_iter().zip(1..) {
            disk::outputs::write(
                &folder.join(format!("change-{number}.png")),
                &proposal.strip().png()?,
            )?;
        }
    }
    for followed in &matched.recordings {
        for warning in &followed.warnings {
            context.problems.warn(format!("{}: {warning}", followed.file));
        }
    }
    context.out.json_or_text(&match_json(&matched, &file.view), |out| {
        for line in matched.report(&builder.machine).lines() {
            out.line(line);
        }
        if let Some(path) = &args.output {
            out.line(format!(
                "{} {}",
                if output.is_some() { "wrote" } else { "nothing fits, so nothing is written to" },
                path.display()
            ));
        }
    })?;
    if let Some(bad) = matched.left_out.iter().find(|left_out| left_out.is_unreadable) {
        anyhow::bail!("{}: {}", bad.file, bad.why);
    }
    Outcome::found_if(!matched.is_all_explained())
}
