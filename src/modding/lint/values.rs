//! Values that their fields cannot take, and keys that a template has twice.

use super::near::{Likeness, Names, Vocabulary};
use super::scope::Scope;
use super::{Finding, FindingKind};
use crate::content::maps::id_in;
use crate::content::references::script_in;
use crate::content::schema::{FieldType, Fields};
use crate::content::template::Template;
use crate::formats::Kind;
use crate::formats::gas::Block;
use crate::modding::diff::gas::short;
use crate::sources::{FileId, Place};
use rayon::prelude::*;
use std::collections::{HashMap, HashSet};

/// Starts the cause of a repeated key's finding.
const REPEAT: &str = "repeated";

const TRUTHS: [&str; 8] = ["true", "false", "yes", "no", "on", "off", "1", "0"];

fn is_a_number(text: &str) -> bool {
    let text = text.trim();
    id_in(text).is_some()
        || text.trim_end_matches(['f', 'F']).parse::<f64>().is_ok_and(f64::is_finite)
}

fn near_among<'a>(
    word: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<(String, Likeness)> {
    Names::new(names)
        .meant_by(word, &Vocabulary::default(), |_| false)
        .map(|(near, likeness)| (near.into(), likeness))
}

/// No file lists an enum's words, so the game's own text stands for the list.
fn unknown_word(scope: &Scope, field: &str, text: &str, place: Place) -> Option<Finding> {
    let text = text.to_ascii_lowercase();
    let word = text
        .split(['|', ','])
        .map(str::trim)
        .filter(|word| !word.is_empty() && !is_a_number(word) && !word.ends_with("_none"))
        .find(|word| !scope.game_names(word))?;
    let start = word.split_inclusive('_').next().filter(|start| *start != word).unwrap_or_default();
    let sisters = scope.index.words().map(|(word, _)| word);
    let near = near_among(
        word,
        sisters.filter(|other| {
            // The list is not whole, and two letters can turn a word into its opposite, as `un` does.
            other.starts_with(start)
                && strsim::osa_distance(word, other) == 1
                && scope.game_names(other)
        }),
    );
    let is_a_slip = near.as_ref().is_some_and(|(_, likeness)| *likeness == Likeness::Sure);
    let message = format!("{field} is given {word}, which the game's text never has");
    // Such as `tt_unconscious_friend`, beside the game's `tt_unconscious_enemy`.
    let has_a_sister = word.rsplit_once('_').is_some_and(|(head, last)| {
        let is_a_sister = |(other, _): (&str, _)| {
            other.rsplit_once('_').is_some_and(|(own, _)| own == head) && scope.game_names(other)
        };
        head.contains('_') && scope.game_names(last) && scope.index.words().any(is_a_sister)
    });
    if near.is_none() && has_a_sister {
        return Some(scope.finding(FindingKind::Unchecked, word, place, message));
    }
    Some(
        scope
            .finding(FindingKind::Value, word, place, message)
            .suggesting(near)
            .caused_by(format!("{field} {word}"))
            .a_fault_if(is_a_slip),
    )
}

fn mistyped(
    scope: &Scope,
    field: &str,
    kind: FieldType,
    text: &str,
    place: Place,
) -> Option<Finding> {
    let text = Some(text.trim().trim_matches('"').trim()).filter(|text| !text.is_empty())?;
    let (wanted, near) = match kind {
        FieldType::Bool if !TRUTHS.iter().any(|truth| text.eq_ignore_ascii_case(truth)) => {
            ("true or false".into(), near_among(&text.to_ascii_lowercase(), ["true", "false"]))
        }
        FieldType::Number if !is_a_number(text) => {
            let with_a_point = text.replacen(',', ".", 1);
            (
                "a number".into(),
                is_a_number(&with_a_point).then_some((with_a_point, Likeness::Sure)),
            )
        }
        FieldType::Numbers(count)
            if text.split(',').count() != count || !text.split(',').all(is_a_number) =>
        {
            (format!("{count} numbers"), None)
        }
        FieldType::Object | FieldType::Node if !is_a_number(text) => ("an id".into(), None),
        FieldType::Enum => return unknown_word(scope, field, text, place),
        _ => return None,
    };
    let shown: String = text.chars().take(40).collect();
    let finding = scope.finding(
        FindingKind::Value,
        &shown,
        place,
        format!("{field} takes {wanted}, and is given {shown}"),
    );
    Some(finding.suggesting(near).caused_by(format!("{field} {shown}")))
}

/// Such as `job.skrit ?loud = true &far = 2`.
fn arguments(scope: &Scope, text: &str, place: Place) -> Option<Vec<Finding>> {
    let (_, list) = text.split_once('?')?;
    let script = script_in(text, "")?;
    let file = scope
        .sources
        .by_path(&script.written)
        .or_else(|| scope.content.locate(Kind::Script, &script.name))?;
    let fields: std::sync::Arc<Fields> = scope.fields_of_script(file)?;
    let finding = |argument: &str| {
        let (name, value) = argument.split_once('=')?;
        let name = name.trim().trim_end_matches('$').to_ascii_lowercase();
        if let Some(&kind) = fields.get(&name) {
            return mistyped(scope, &name, kind, value, place);
        }
        let near = near_among(&name, fields.keys().map(String::as_str));
        let is_a_slip = near.as_ref().is_some_and(|(_, likeness)| *likeness == Likeness::Sure);
        let message = format!("the script {} has no property {name}", script.name);
        let finding = scope.finding(FindingKind::Unknown, &name, place, message).suggesting(near);
        Some(finding.a_fault_if(is_a_slip).caused_by(format!("{} {name}", script.name)))
    };
    Some(list.split(['&', '?']).filter_map(finding).collect())
}

/// In a template, or in an object that a map places.
pub fn of_object(scope: &Scope, file: FileId, object: &Block, findings: &mut Vec<Finding>) {
    let Some(schema) = &scope.schema else { return };
    object.each_value(&mut String::new(), &mut |path, text, line| {
        let place = Place { file, line: Some(line) };
        if path.starts_with("mind:jat_") || (path.starts_with("body:") && path.ends_with(":skrit"))
        {
            findings.extend(arguments(scope, text, place).unwrap_or_default());
        } else if let Some(kind) = schema.type_at(path) {
            findings.extend(mistyped(scope, path, kind, text, place));
        }
    });
}

pub fn repeated_keys(scope: &Scope, file: FileId, template: &Block) -> Vec<Finding> {
    let mut seen = HashMap::new();
    let mut findings = Vec::new();
    let alone = Template::alone(template, file);
    for (path, value) in alone.values() {
        let is_a_list =
            path.contains('*') || path.starts_with("inventory:") || path.contains(":anim_files:");
        let is_the_same = |text: &str| {
            let number = |text: &str| text.trim_end_matches('f').parse::<f32>().ok();
            text.eq_ignore_ascii_case(&value.text)
                || number(text).is_some_and(|it| Some(it) == number(&value.text))
        };
        let earlier =
            seen.insert(path.clone(), value).filter(|earlier| !is_the_same(&earlier.text));
        if let Some(earlier) = earlier.filter(|_| !is_a_list && !path.ends_with("doc")) {
            let [old, new] =
                [earlier, value].map(|value| short(value.text.lines().next().unwrap_or_default()));
            let (name, line) = (alone.name(), earlier.place.line.unwrap_or(1));
            let message = format!(
                "{name} has {path} twice: `{new}` here, and `{old}` at line {line}. The last is taken to count"
            );
            let finding = scope.finding(FindingKind::Duplicate, &value.key, value.place, message);
            findings.push(finding.into_a_doubt().caused_by(format!("{REPEAT} {path} {old} {new}")));
        }
    }
    findings
}

/// Mods copy the game's templates, repeated keys and all. Those are not the modder's slips.
pub fn drop_the_games_repeats(scope: &Scope, findings: &mut Vec<Finding>) {
    if findings.iter().any(|finding| finding.cause.starts_with(REPEAT)) {
        let templates = scope.templates_where(|file| scope.is_beneath(file)).into_par_iter();
        let repeats =
            templates.flat_map_iter(|(_, block, file)| repeated_keys(scope, file, &block.unpack()));
        let causes: HashSet<_> = repeats.map(|finding| finding.cause).collect();
        findings.retain(|finding| !causes.contains(&finding.cause));
    }
}

/// A line of an effect's script that has no `;` before the next statement.
pub fn of_effects(scope: &Scope, file: FileId, root: &Block) -> Vec<Finding> {
    const STATEMENTS: [&str; 12] = [
        "sfx",
        "set",
        "get",
        "call",
        "waitfor",
        "pause",
        "sound",
        "randrange",
        "frandrange",
        "camerashake",
        "worldmsg",
        "if",
    ];
    let mut findings = Vec::new();
    let scripts = root.descendants().into_iter().flat_map(|block| &block.attributes);
    let text = || crate::formats::text::decode(&scope.sources.read(file).unwrap_or_default());
    let whole = std::cell::LazyCell::new(text);
    for script in
        scripts.filter(|it| it.key.eq_ignore_ascii_case("script") && it.value.starts_with("[["))
    {
        let start = script.line
            + whole.lines().skip(script.line - 1).position(|line| line.contains("[[")).unwrap_or(0);
        let code = crate::content::mentions::without_comments(script.text()).to_ascii_lowercase();
        let lines: Vec<_> =
            code.lines().map(str::trim).zip(start..).filter(|(line, _)| !line.is_empty()).collect();
        let first_word = |line: &str| {
            crate::content::mentions::words(line).next().unwrap_or_default().to_owned()
        };
        for &[(line, number), (next, _)] in lines.array_windows() {
            let is_ended =
                line.ends_with([';', '{', '}']) || ["if", "else"].contains(&&first_word(line)[..]);
            if !is_ended
                && STATEMENTS.contains(&&first_word(next)[..])
                && next.contains([' ', '\t'])
                && line.matches('"').count() % 2 == 0
            {
                let place = Place { file, line: Some(number) };
                let finding = scope.finding(
                    FindingKind::Syntax,
                    scope.sources.stem(file),
                    place,
                    "a ; is missing in this effect's script".into(),
                );
                findings.push(Finding {
                    mend: Some(super::Mend::Semicolon),
                    gist: Some(line.into()),
                    ..finding.a_fault_if(true)
                });
            }
        }
    }
    findings
}

/// A side file that was copied with its texture, and still names the one that it came from.
pub fn of_side_file(scope: &Scope, file: FileId, root: &Block) -> Option<Finding> {
    let name = scope.sources.stem(file).to_ascii_lowercase();
    let texture = scope.content.locate(Kind::Texture, &name).filter(|&id| scope.holds(id))?;
    let block = root.blocks.first().filter(|_| scope.content.side_file(texture) == Some(file))?;
    let named: Vec<_> = block
        .attributes
        .iter()
        .filter(|it| {
            it.key.to_ascii_lowercase().starts_with("layer")
                && it.key.to_ascii_lowercase().contains("texture")
        })
        .collect();
    let first = named
        .first()
        .filter(|_| named.iter().all(|it| !it.text().trim().eq_ignore_ascii_case(&name)))?;
    let other = first.text().trim();
    let message =
        format!("this side file names {other} and never {name}, so {name} itself is not shown");
    Some(
        scope
            .finding(FindingKind::Value, other, Place { file, line: Some(first.line) }, message)
            .caused_by(name)
            .into_a_doubt(),
    )
}
