//! What one GAS file or script asks for and gets wrong, less what the file that it covers did too.

use super::maps::{self, Page};
use super::scope::Scope;
use super::{Finding, FindingKind, Mend, values};
use crate::content::maps::{Facts, is_in_a_map};
use crate::content::references::{AssetKind, Reference, placements};
use crate::content::schema::Undeclared;
use crate::content::templates::{self, TEMPLATES_FOLDER};
use crate::formats::gas::{self, Document, Harm, Warning};
use crate::formats::text;
use crate::modding::diff::gas::short;
use crate::sources::{FileId, Place, Tier};
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

/// Stands for the component of an undeclared slot.
pub const SLOTS: &str = "inventory:slots";

/// One line's wish for something that no source has.
#[derive(Clone)]
pub struct Wish {
    pub reference: Reference,
    /// Any of these would do: the clips of its other stances, or a descriptor and its wave.
    pub names: Vec<String>,
}

/// What was learnt from some of the mod's files.
#[derive(Clone, Default)]
pub struct Read {
    pub findings: Vec<Finding>,
    pub wishes: Vec<Wish>,
    pub undeclared: Vec<(FileId, Undeclared)>,
    /// The files that define templates where the game does not look for them.
    pub stray_templates: Vec<FileId>,
    pub pages: Vec<Arc<Page>>,
    /// The new scripts that name quests.
    pub scripts: Vec<(FileId, Facts)>,
}

impl Wish {
    pub fn of(reference: Reference) -> Self {
        let mut names = vec![reference.name.clone()];
        if reference.asset_kind == AssetKind::SOUND {
            names.push(format!("{}_sed", reference.name));
        }
        Self { reference, names }
    }
}

impl Read {
    pub fn joined(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.wishes.extend(other.wishes);
        self.undeclared.extend(other.undeclared);
        self.stray_templates.extend(other.stray_templates);
        self.pages.extend(other.pages);
        self.scripts.extend(other.scripts);
        self
    }
}

/// Gathers the references that nothing satisfies.
struct Wishes<'a> {
    the_mod: &'a Scope<'a>,
    /// A map may place one thing a hundred thousand times, so only its first place is kept.
    seen_in_a_map: Option<HashSet<String>>,
    /// The stances of one entry are one wish, which any of them satisfies.
    clips: BTreeMap<(Place, String), Option<Wish>>,
    others: Vec<Wish>,
    /// Those that the game's own text does not have. No schema lists them.
    slots: Vec<Undeclared>,
}

impl Wishes<'_> {
    fn add(&mut self, reference: Reference) {
        let content = self.the_mod.content;
        if self.seen_in_a_map.as_mut().is_some_and(|seen| !seen.insert(reference.name.clone())) {
            return;
        }
        if let Some(slot) = reference.slot().filter(|slot| !self.the_mod.game_names(slot)) {
            let line = reference.place.line.unwrap_or(1);
            self.slots.push(Undeclared {
                component: Some(SLOTS.into()),
                field: Some(slot.into()),
                line,
            });
        }
        // A descriptor answers for its own wave.
        let is_described = reference.asset_kind == AssetKind::SOUND
            && *reference.by != reference.written
            && content.templates.has_descriptor(&reference.written);
        let is_satisfied = is_described || content.satisfies(&reference);
        if reference.asset_kind != AssetKind::CLIP {
            return self.others.extend((!is_satisfied).then(|| Wish::of(reference)));
        }
        let entry = self.clips.entry((reference.place, reference.written.clone()));
        let wish = entry.or_insert_with(|| Some(Wish::of(reference.clone())));
        wish.take_if(|_| is_satisfied);
        wish.iter_mut().for_each(|wish| wish.names.push(reference.name.clone()));
    }
}

/// Whether a wrong brace has put a definition inside another, or a component where none belongs.
fn has_moved_a_block(the_mod: &Scope, root: &gas::Block) -> bool {
    let is_a_component = |block: &gas::Block| {
        the_mod
            .schema
            .as_ref()
            .is_some_and(|schema| schema.components.contains_key(&block.name.to_ascii_lowercase()))
    };
    let holds_one = |component: &gas::Block| component.blocks.iter().any(is_a_component);
    let is_wrong = |block: &gas::Block| {
        let holds_its_like = block.descendants().iter().any(|inner| {
            inner.kind.is_some()
                && (inner.kind == block.kind
                    || !block.is_a("template")
                        && inner.name.starts_with("0x")
                        && block.name.starts_with("0x"))
        });
        holds_its_like || (block.is_a("template") && block.blocks.iter().any(holds_one))
    };
    let is_cut_off = root.blocks.len() == 1 && root.blocks[0].is_a("terrain_nodes");
    is_cut_off
        || !root.attributes.is_empty()
        || root
            .blocks
            .iter()
            .any(|block| is_wrong(block) || (block.kind.is_none() && is_a_component(block)))
}

/// A file's warnings are one cause, since the first often brings on the rest.
fn syntax(the_mod: &Scope, file: FileId, document: &Document) -> Vec<Finding> {
    if document.warnings.is_empty() {
        return Vec::new();
    }
    let lines = bare_lines(the_mod, file);
    let has_moved = has_moved_a_block(the_mod, &document.root);
    let mut warnings = document.warnings.clone();
    // A file that is cut off leaves every block open.
    let is_open = |warning: &Warning| {
        warning.what.ends_with("is never closed") && warning.harm == Harm::Brace
    };
    let is_cut_off = warnings.iter().filter(|warning| is_open(warning)).count() > 1;
    let has_a_loss =
        warnings.iter().any(|warning| matches!(warning.harm, Harm::Loss | Harm::Semicolon));
    let written = has_a_loss.then(|| the_mod.sources.read(file).ok()).flatten().unwrap_or_default();
    let written = text::decode(&written);
    let mut is_told = has_a_loss;
    warnings.retain(|warning| !is_open(warning) || !std::mem::replace(&mut is_told, true));
    warnings.retain(|warning| !has_a_loss || warning.harm != Harm::Brace);
    let finding = |Warning { line, what, harm }| {
        let text = lines.get(line - 1).map_or("", String::as_str);
        let gist = format!(
            "{}: {}",
            what.replace(char::is_numeric, ""),
            String::from_iter(text.chars().take(60))
        );
        let lost = written.lines().nth(line - 1).filter(|_| harm == Harm::Loss && !text.is_empty());
        let lost = lost.map(|lost| short(&Vec::from_iter(lost.split_whitespace()).join(" ")));
        let what = lost.map_or(what.clone(), |lost| format!("{what}, at `{lost}`"));
        let finding = the_mod.finding(
            FindingKind::Syntax,
            the_mod.sources.stem(file),
            Place { file, line: Some(line) },
            what,
        );
        let is_a_fault = harm != Harm::None && (harm != Harm::Brace || has_moved || is_cut_off);
        let mend = (harm == Harm::Semicolon).then_some(Mend::Semicolon);
        Finding {
            gist: Some(gist),
            mend,
            ..finding.caused_by(the_mod.sources.path(file)).a_fault_if(is_a_fault)
        }
    };
    warnings.into_iter().map(finding).collect()
}

/// With the names of the templates that it defines.
fn examine(the_mod: &Scope, file: FileId, mut document: Document) -> (Read, Vec<String>) {
    let (content, sources) = (the_mod.content, the_mod.sources);
    let mut read = Read { findings: syntax(the_mod, file, &document), ..Read::default() };
    read.findings.extend(maps::odd_keys(the_mod, file, &document));
    read.findings.extend(values::of_side_file(the_mod, file, &document.root));
    if sources.path(file).to_ascii_lowercase().starts_with("/world/global/effects/") {
        read.findings.extend(values::of_effects(the_mod, file, &document.root));
    }
    let mut definitions = templates::take_definitions(&mut document.root);
    let is_where_the_game_looks = sources.source(file).tier == Tier::Lone
        || sources.path(file).to_ascii_lowercase().starts_with(TEMPLATES_FOLDER);
    if !is_where_the_game_looks
        && definitions.extract_if(.., |block| block.is_a("template")).count() > 0
    {
        read.stray_templates.push(file);
        read.findings.clear();
    }
    let mut wishes = Wishes {
        the_mod,
        seen_in_a_map: is_in_a_map(sources, file).then(HashSet::new),
        clips: BTreeMap::new(),
        others: Vec::new(),
        slots: Vec::new(),
    };
    content.references_in_gas(file, &document.root, &definitions, &mut |reference| {
        wishes.add(reference)
    });
    read.wishes = wishes.others.into_iter().chain(wishes.clips.into_values().flatten()).collect();
    let templates = definitions.iter().filter(|block| block.is_a("template"));
    if let Some(schema) = &the_mod.schema {
        // Past a lost quote or brace, a template's fields seem to be in the wrong places.
        let ends = templates.clone().skip(1).map(|next| next.line).chain([usize::MAX]);
        let is_whole = |&(template, end): &(&gas::Block, usize)| {
            !document.warnings.iter().any(|warning| (template.line..end).contains(&warning.line))
        };
        let whole = templates.clone().zip(ends).filter(is_whole);
        for (template, _) in whole.clone() {
            values::of_object(the_mod, file, template, &mut read.findings);
            read.findings.extend(values::repeated_keys(the_mod, file, template));
        }
        let is_sound = document.warnings.iter().all(|warning| warning.harm == Harm::None);
        let placed = if is_sound { placements(sources, file, &document.root) } else { &[] };
        placed
            .iter()
            .for_each(|object| values::of_object(the_mod, file, object, &mut read.findings));
        let defined = whole.flat_map(|(template, _)| schema.undeclared(content, template));
        let placed = placed.iter();
        let mut seen = HashSet::new();
        let placed = placed.flat_map(|object| schema.undeclared(content, object)).filter(|found| {
            found.component.is_some() && seen.insert((found.component.clone(), found.field.clone()))
        });
        read.undeclared = defined.chain(placed).map(|found| (file, found)).collect();
    }
    read.undeclared.extend(wishes.slots.into_iter().map(|slot| (file, slot)));

    (read, templates.map(|block| block.name.to_ascii_lowercase()).collect())
}

/// By line from 0, without white space or case.
pub fn bare_lines(the_mod: &Scope, file: FileId) -> Vec<String> {
    let text = text::decode(&the_mod.sources.read(file).unwrap_or_default()).to_ascii_lowercase();
    text.lines().map(|line| line.split_whitespace().collect()).collect()
}

/// The templates that a covered file defined, that nothing defines now, and that something still uses.
fn dropped(the_mod: &Scope, file: FileId, were_defined: &[String]) -> Vec<Finding> {
    let (content, sources) = (the_mod.content, the_mod.sources);
    let lost = Vec::from_iter(were_defined.iter().filter(|name| !content.templates.has(name)));
    // A file that keeps most of them was made from the game's, so the rest were taken out on purpose.
    let is_on_purpose = 2 * lost.len() < were_defined.len();
    let finding = |name: &String| {
        let mut texts = the_mod.index.texts_naming(name).to_vec();
        texts.sort();
        texts.dedup();
        texts.retain(|&id| sources.by_path(sources.path(id)) == Some(id));
        let is_it =
            |other: &Reference| other.asset_kind == AssetKind::Template && other.name == *name;
        // The makers' test objects are in no map.
        texts.retain(|&id| !sources.path(id).to_ascii_lowercase().contains("/dev/"));
        let users: Vec<_> = texts.iter().flat_map(|&id| content.references_in(id, is_it)).collect();
        let head =
            format!("this file takes the place of the game's, and drops its template {name}");
        let Some(first) = users.first() else {
            let finding = |kind, why| {
                the_mod
                    .finding(kind, name, file, format!("{head}, {why}"))
                    .caused_by(sources.path(file))
            };
            let has_the_maps =
                sources.winners_under(crate::modding::unsearched::CAMPAIGN).next().is_some();
            return if has_the_maps || is_on_purpose {
                finding(FindingKind::Unchecked, "which nothing that is open needs")
            } else {
                finding(FindingKind::Missing, "which the game's maps may place (open them to know)")
                    .into_a_doubt()
            };
        };
        let message = format!(
            "{head}, which is still used by {}, as in {}:{}",
            super::some_of(users.iter().map(|user| &*user.by)),
            sources.path(first.place.file),
            first.place.line.unwrap_or(1)
        );
        Finding {
            lead: super::Lead::Place(first.place),
            cause: sources.path(file).into(),
            ..the_mod.finding(FindingKind::Missing, name, file, message)
        }
    };
    lost.into_iter().map(finding).collect()
}

pub fn of_gas(the_mod: &Scope, file: FileId, document: Document) -> Read {
    let page = Page::of(the_mod, file, Some(&document));
    let (mut read, _) = examine(the_mod, file, document);
    read.pages.extend(page.map(Arc::new));
    let covered = the_mod.covered_by(file);
    let original = covered.and_then(|id| gas::read(&the_mod.sources.read(id).ok()?).ok());
    let Some((covered, original)) = covered.zip(original) else { return read };
    let (before, were_defined) = examine(the_mod, covered, original);

    let wished: HashSet<_> =
        before.wishes.iter().map(|wish| (&wish.reference.name, &wish.reference.written)).collect();
    read.wishes.retain(|wish| !wished.contains(&(&wish.reference.name, &wish.reference.written)));
    let undeclared: HashSet<_> =
        before.undeclared.iter().map(|(_, old)| (&old.component, &old.field)).collect();
    read.undeclared.retain(|(_, new)| !undeclared.contains(&(&new.component, &new.field)));
    if !before.findings.is_empty() {
        let [old_lines, new_lines] = [covered, file].map(|id| bare_lines(the_mod, id));
        let gist = |finding: &Finding, lines: &[String]| {
            let line = finding.line.and_then(|line| lines.get(line - 1)).cloned();
            (finding.message.replace(char::is_numeric, ""), line)
        };
        let mut old: Vec<_> = before.findings.iter().map(|old| gist(old, &old_lines)).collect();
        read.findings.retain(|new| {
            let twin = old.iter().position(|old| *old == gist(new, &new_lines));
            twin.map(|twin| old.swap_remove(twin)).is_none()
        });
    }
    read.findings.extend(dropped(the_mod, file, &were_defined));
    read
}

pub fn of_script(the_mod: &Scope, file: FileId) -> Read {
    let unsatisfied =
        |file| the_mod.content.references_in(file, |other| !the_mod.content.satisfies(other));
    let before = the_mod.covered_by(file).map(unsatisfied).unwrap_or_default();
    let new =
        unsatisfied(file).into_iter().filter(|new| before.iter().all(|old| old.name != new.name));
    let text = text::decode(&the_mod.sources.read(file).unwrap_or_default());
    let facts = Facts::of_script(&crate::content::mentions::without_comments(&text));
    let scripts = Vec::from_iter(
        (!facts.named.is_empty() && the_mod.covered_by(file).is_none()).then_some((file, facts)),
    );
    Read { wishes: new.map(Wish::of).collect(), scripts, ..Read::default() }
}
