//! What differs between two versions of a mod, a game or a file, by meaning.

mod files;
pub(super) mod gas;
mod menu;
mod templates;

pub use files::between as details;

use super::Mod;
use crate::content::Content;
use crate::content::templates::TEMPLATES_FOLDER;
use crate::formats::Kind;
use crate::formats::markdown::as_text;
use crate::machine::file::MachineFile;
use crate::project::FrameBuilder;
use crate::sources::{FileId, Progress, Sources, Tier, file_name};
use crate::units::counted;
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;
use templates::TemplateChange;

/// A summary tells so many details.
const MOST_TOLD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Added,
    Removed,
    Changed,
}

#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub change: Change,
    pub summary: String,
    pub details: Vec<String>,
    pub moved_from: Option<String>,
    pub is_unreadable: bool,
    /// In the old version and in the new.
    #[serde(skip)]
    pub files: [Option<FileId>; 2],
}

#[derive(Default, Serialize)]
pub struct Diff {
    pub files: Vec<FileChange>,
    pub templates: Vec<TemplateChange>,
    /// The screens and transitions that look different.
    pub menu: Vec<String>,
}

/// One version, laid over what both share.
pub struct Version {
    content: Arc<Content>,
    /// By lower-case path.
    own: BTreeMap<String, FileId>,
}

impl Change {
    pub fn word(self) -> &'static str {
        ["added", "removed", "changed"][self as usize]
    }
}

impl Version {
    /// `files` are strongest first.
    pub fn new(content: Arc<Content>, files: impl IntoIterator<Item = FileId>) -> Self {
        let mut own = BTreeMap::new();
        for id in files
            .into_iter()
            .filter(|&id| file_name(content.sources().path(id)) != super::release::ACCEPTED_FILE)
        {
            own.entry(content.sources().path(id).to_ascii_lowercase()).or_insert(id);
        }
        Self { content, own }
    }

    /// The files in use that come from sources which `other` has not opened.
    pub fn beside(content: &Arc<Content>, other: &Content) -> Self {
        let sources = content.sources();
        let shared: HashSet<_> = other.sources().list.iter().map(|source| &source.path).collect();
        let is_own = |&id: &FileId| {
            !shared.contains(&sources.source(id).path)
                && sources.by_path(sources.path(id)) == Some(id)
        };
        Self::new(content.clone(), sources.files().filter(is_own))
    }

    /// A folder counts as it would be packed.
    pub fn of(the_mod: &Mod) -> Self {
        let is_packed = |&id: &FileId| {
            the_mod.sources().source(id).tier != Tier::Loose || the_mod.why_unread(id).is_none()
        };
        Self::new(the_mod.content.clone(), the_mod.files.iter().copied().filter(is_packed))
    }

    fn sources(&self) -> &Sources {
        self.content.sources()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.own.get(path).copied().or_else(|| self.sources().by_path(path))
    }

    /// The shared file whose place a file of the other version takes by its name, from another folder.
    fn namesake(&self, other: &Self, path: &str) -> Option<FileId> {
        let (kind, name) = (
            Some(Kind::of(path)).filter(|kind| kind.is_found_by_name())?,
            crate::sources::stem(path),
        );
        let is_shared =
            |id: &FileId| !self.own.contains_key(&self.sources().path(*id).to_ascii_lowercase());
        self.content
            .file(kind, name)
            .filter(is_shared)
            .filter(|_| other.content.file(kind, name) == other.file(path))
    }

    fn lone_file(&self) -> Option<(&String, FileId)> {
        let (path, &id) = self.own.first_key_value()?;
        (self.own.len() == 1 && self.sources().source(id).tier == Tier::Lone).then_some((path, id))
    }

    /// A tank carries it, so that most files need not be read.
    fn fingerprint(&self, id: FileId) -> Option<(u64, u32)> {
        let stored = self.sources().entry(id).map(|entry| entry.crc).filter(|&crc| crc != 0);
        Some((
            self.sources().size(id),
            stored.or_else(|| Some(crc32fast::hash(&self.sources().read(id).ok()?)))?,
        ))
    }
}

pub fn summary(details: &[String]) -> String {
    let more = details.len().saturating_sub(MOST_TOLD);
    let told = details[..details.len() - more].join("; ");
    if more == 0 { told } else { format!("{told}; and {more} more") }
}

fn file_change(
    [old, new]: [&Version; 2],
    path: &str,
    files: [Option<FileId>; 2],
) -> Option<FileChange> {
    let (change, details) = match files {
        [Some(a), Some(b)]
            if old.sources().size(a) == new.sources().size(b)
                && old.fingerprint(a).is_some_and(|it| Some(it) == new.fingerprint(b)) =>
        {
            return None;
        }
        [Some(a), Some(b)] => {
            (Change::Changed, details([(old.sources(), a), (new.sources(), b)]).transpose()?)
        }
        [_, after] => {
            (if after.is_some() { Change::Added } else { Change::Removed }, Ok(Vec::new()))
        }
    };
    let is_unreadable = details.is_err();
    let details = details.unwrap_or_else(|error| vec![format!("it cannot be read: {error:#}")]);
    let summary =
        if details.is_empty() { format!("a {}", Kind::of(path).noun()) } else { summary(&details) };
    Some(FileChange {
        path: path.into(),
        change,
        summary,
        details,
        moved_from: None,
        is_unreadable,
        files,
    })
}

/// Makes one of each file that was removed and the same one added elsewhere.
fn join_moves(versions: [&Version; 2], files: &mut Vec<FileChange>) {
    let only = |side: usize| {
        files.iter().enumerate().filter_map(move |(index, file)| {
            Some((index, file.files[side].filter(|_| file.change != Change::Changed)?))
        })
    };
    let sizes = [0, 1].map(|side| {
        HashSet::<u64>::from_iter(only(side).map(|(_, id)| versions[side].sources().size(id)))
    });
    let [gone, come] = [0, 1].map(|side| {
        let is_likely = |(_, id): &(usize, FileId)| {
            Some(versions[side].sources().size(*id))
                .is_some_and(|size| size > 0 && sizes[1 - side].contains(&size))
        };
        let likely: Vec<_> = only(side).filter(is_likely).collect();
        likely
            .into_par_iter()
            .filter_map(|(index, id)| Some((versions[side].fingerprint(id)?, index)))
            .collect::<Vec<_>>()
    });
    let mut by_content = HashMap::<_, Vec<_>>::new();
    gone.into_iter()
        .for_each(|(content, index)| by_content.entry(content).or_default().push(index));
    let mut joined = HashSet::new();
    for (content, index) in come {
        let Some(twins) = by_content.get_mut(&content).filter(|twins| !twins.is_empty()) else {
            continue;
        };
        let namesake = twins
            .iter()
            .position(|&twin| file_name(&files[twin].path) == file_name(&files[index].path));
        let twin = twins.swap_remove(namesake.unwrap_or(0));
        let (from, old) = (files[twin].path.clone(), files[twin].files[0]);
        let file = &mut files[index];
        (file.change, file.summary, file.files[0], file.moved_from) =
            (Change::Changed, format!("moved from {from}"), old, Some(from));
        joined.insert(twin);
    }
    let mut places = 0..;
    files.retain(|_| places.next().is_some_and(|index| !joined.contains(&index)));
}

impl Diff {
    pub fn between(
        versions @ [old, new]: [&Version; 2],
        machine: &Arc<MachineFile>,
        progress: &Progress,
    ) -> Self {
        let pairs: Vec<_> = match old.lone_file().zip(new.lone_file()) {
            Some(((_, a), (path, b))) => vec![(path, [Some(a), Some(b)])],
            None => BTreeSet::from_iter(old.own.keys().chain(new.own.keys()))
                .into_iter()
                .map(|path| {
                    (
                        path,
                        [(old, new), (new, old)]
                            .map(|(it, other)| it.file(path).or_else(|| it.namesake(other, path))),
                    )
                })
                .collect(),
        };
        progress.begin(pairs.len() as u64);
        let of_pair = |(path, files): (&String, _)| {
            progress.advance(1);
            file_change(versions, path, Some(files).filter(|_| !progress.is_cancelled())?)
        };
        let mut files: Vec<_> = pairs.into_par_iter().filter_map(of_pair).collect();
        join_moves(versions, &mut files);
        let is_lone = new.lone_file().is_some();
        let is_of_templates = |file: &&FileChange| {
            Kind::of(&file.path) == Kind::Gas
                && !file.is_unreadable
                && (is_lone || file.path.starts_with(TEMPLATES_FOLDER))
        };
        let mut paths: HashSet<_> = files
            .iter()
            .filter(is_of_templates)
            .flat_map(|it| it.moved_from.iter().chain([&it.path]))
            .cloned()
            .collect();
        paths.extend(old.lone_file().filter(|_| !paths.is_empty()).map(|(path, _)| path.clone()));
        let mut diff = Self::default();
        if !paths.is_empty() {
            let read = |it: &Version| {
                if it.content.templates.is_read() {
                    it.content.clone()
                } else {
                    it.content.with_all_templates().into()
                }
            };
            let (old, new) = rayon::join(|| read(old), || read(new));
            diff.templates = templates::between([&old, &new], &paths);
        }
        let config = [&machine.config.templates, &machine.config.swaps];
        let is_of_the_menu = |file: &FileChange| {
            let name = file_name(&file.path);
            machine.prefixes.strip(name) != name
                || config.iter().any(|path| path.eq_ignore_ascii_case(&file.path))
        };
        if files.iter().any(is_of_the_menu) {
            let builder = |it: &Version| {
                FrameBuilder::new(
                    it.content.with_templates(it.sources().by_path(config[0]).as_slice()),
                    machine.clone(),
                )
            };
            diff.menu = menu::between([&builder(old), &builder(new)], &files);
        }
        Self { files, ..diff }
    }

    /// Each template that was edited, with a line for each field and one for the heirs that it reaches.
    pub fn template_lines(&self) -> Vec<(&TemplateChange, Vec<String>)> {
        let mut heirs = HashMap::<_, Vec<_>>::new();
        self.templates
            .iter()
            .filter_map(|it| Some((it.through.as_ref()?, &it.name[..])))
            .for_each(|(cause, heir)| heirs.entry(cause).or_default().push(heir));
        let listed: HashSet<_> = self.templates.iter().map(|it| &it.name).collect();
        let lines = |template: &TemplateChange| {
            let text = |text: &Option<String>| {
                text.as_deref().map_or("nothing".into(), |it| gas::short(&gas::canonical(it)))
            };
            let fields = template.fields.iter().filter(|_| template.change == Change::Changed);
            let reached = heirs.get(&template.name).map(|heirs| {
                format!(
                    "it reaches {}: {}",
                    counted(heirs.len(), "heir"),
                    crate::units::some_of(heirs.iter().copied())
                )
            });
            fields
                .map(|it| format!("{}: {} → {}", it.key, text(&it.old), text(&it.new)))
                .chain(reached)
                .collect()
        };
        let causes = self
            .templates
            .iter()
            .filter(|it| it.through.as_ref().is_none_or(|cause| !listed.contains(cause)));
        causes.map(|template| (template, lines(template))).collect()
    }

    pub fn sentence(&self) -> String {
        match (self.files.len(), self.templates.len()) {
            (0, _) => "Nothing differs.".into(),
            (files, 0) => format!("They differ in {}.", counted(files, "file")),
            (files, templates) => format!(
                "They differ in {} and {}.",
                counted(files, "file"),
                counted(templates, "template")
            ),
        }
    }

    /// For release notes. It holds no art.
    pub fn markdown(&self, [old, new]: [&str; 2]) -> String {
        let mut text =
            format!("# From {} to {}\n\n{}\n", as_text(old), as_text(new), self.sentence());
        let mut section = |title: &str, lines: Vec<String>| {
            text.extend(
                (!lines.is_empty()).then(|| format!("\n## {title}\n\n{}\n", lines.join("\n"))),
            )
        };
        let of_template = |(template, lines): (&TemplateChange, Vec<String>)| {
            let head = format!("- {} {}", as_text(&template.name), template.change.word());
            [head]
                .into_iter()
                .chain(lines.into_iter().map(|line| format!("  - {}", as_text(&line))))
        };
        section("Templates", self.template_lines().into_iter().flat_map(of_template).collect());
        section(
            "The menu",
            self.menu.iter().map(|row| format!("- {} looks different", as_text(row))).collect(),
        );
        section(
            "Files",
            self.files
                .iter()
                .map(|it| {
                    format!(
                        "- {} {}: {}",
                        as_text(&it.path),
                        it.change.word(),
                        as_text(&it.summary)
                    )
                })
                .collect(),
        );
        text
    }
}
