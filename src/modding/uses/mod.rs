//! What refers to a mesh, a clip, a texture, a sound, a script or a template, and what it refers to.

mod menu;

use super::unsearched;
use crate::content::maps::{self, Key, Mark, Whereabouts};
use crate::content::references::{AssetKind, Reference};
use crate::content::{Content, mentions};
use crate::formats::Kind;
use crate::machine::RowId;
use crate::project::FrameBuilder;
use crate::sources::{FileId, Place, Problems, did_you_mean, stem};
use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::{BTreeSet, HashSet};

/// What a row leads to.
#[derive(Clone, Debug, PartialEq)]
pub enum Link {
    Named(String),
    /// A screen or transition of the menu.
    Row(RowId),
    /// Only its line.
    Text,
}

#[derive(Clone, Debug, Serialize)]
pub struct Use {
    pub by: String,
    pub role: String,
    /// The ancestor whose line it is, if the template only inherits it.
    pub inherited_from: Option<String>,
    pub file: String,
    /// None in a mesh.
    pub line: Option<usize>,
    #[serde(skip)]
    pub link: Link,
    /// None in the machine file.
    #[serde(skip)]
    pub place: Option<Place>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Used {
    pub name: String,
    #[serde(rename = "sort")]
    pub asset_kind: AssetKind,
    pub role: String,
    pub missing: bool,
    pub file: String,
    pub line: Option<usize>,
    #[serde(skip)]
    pub place: Place,
}

#[derive(Serialize)]
pub struct Uses {
    pub name: String,
    /// What bears the name; none if it is referred to and is missing.
    pub sorts: Vec<&'static str>,
    pub uses: Vec<Use>,
    pub refers_to: Vec<Used>,
    /// What could name it too, and is not open.
    pub not_searched: Vec<String>,
}

impl Uses {
    /// Why the list cannot be taken for the whole truth.
    pub fn caveat(&self) -> Option<String> {
        let list = self.not_searched.join(", ");
        (!list.is_empty()).then(|| format!("Not open, and so not searched: {list}"))
    }
}

struct Finder<'a> {
    content: &'a Content,
    /// In lower case.
    name: &'a str,
}

impl Finder<'_> {
    fn at(&self, by: &str, role: &str, place: Place, link: Link) -> Use {
        let file = self.content.sources().path(place.file).into();
        Use {
            by: by.into(),
            role: role.into(),
            inherited_from: None,
            file,
            line: place.line,
            link,
            place: Some(place),
        }
    }

    fn is_it(&self, reference: &Reference) -> bool {
        let is_an_alias = || {
            let kind = reference.asset_kind.file_kind();
            let file = kind.and_then(|kind| self.content.file(kind, &reference.name));
            file.is_some_and(|id| self.content.sources().stem(id).eq_ignore_ascii_case(self.name))
        };
        reference.name == self.name
            || (reference.asset_kind == AssetKind::SOUND && reference.written == self.name)
            || (reference.name.starts_with(self.name) && is_an_alias())
    }

    fn use_of(&self, reference: &Reference) -> Use {
        let Reference { by, role, place, .. } = reference;
        let sources = self.content.sources();
        let is_defined_there = sources.kind(place.file).is_model()
            || self.content.templates.place_of(by).is_some_and(|own| own.file == place.file);
        let link = if is_defined_there { Link::Named(by.to_string()) } else { Link::Text };
        self.at(if by.is_empty() { sources.stem(place.file) } else { by }, role, *place, link)
    }

    /// The texts that the game reads, and that have the name or that of a descriptor that plays it.
    fn texts(&self) -> Vec<FileId> {
        let sources = self.content.sources();
        let playing = self.content.templates.descriptors().filter(|(_, wave, _)| wave == self.name);
        let undescribed = format!("{}_sed", self.name);
        let names = playing.map(|(name, ..)| name).chain([self.name, &undescribed]);
        let index = self.content.index();
        let files: BTreeSet<_> = names.flat_map(|name| index.texts_naming(name)).copied().collect();
        files.into_iter().filter(|&id| sources.by_path(sources.path(id)) == Some(id)).collect()
    }

    /// The templates that inherit a line that names it.
    fn inherited(&self, own: &[Reference]) -> Vec<Use> {
        let content = self.content;
        let passed_on = own.iter().filter(|reference| reference.can_be_inherited());
        let givers: HashSet<_> = passed_on.map(|reference| &*reference.by).collect();
        let of_template = |name: &&str| {
            let template =
                content.templates.resolve(name, content.sources(), &mut Problems::default())?;
            let mut references = content.references_of(&template);
            references.retain(|reference| *reference.by != **name && self.is_it(reference));
            let use_of = |reference: &Reference| Use {
                inherited_from: Some(reference.by.to_string()),
                ..self.at(name, &reference.role, reference.place, Link::Named((*name).into()))
            };
            Some(references.iter().map(use_of).collect::<Vec<_>>())
        };
        let heirs = content.templates.with_descendants(&givers);
        heirs.par_iter().filter_map(of_template).flatten_iter().collect()
    }

    /// The other lines that spell it, such as a script's. The line that defines it is no use.
    fn mentioned(&self, texts: &[FileId], known: &[Reference]) -> Vec<Use> {
        let content = self.content;
        let sources = content.sources();
        let mut told: BTreeSet<_> = known.iter().map(|reference| reference.place).collect();
        told.extend(content.templates.place_of(self.name));
        let mut lines = mentions::of_name(sources, texts, self.name);
        let is_its_own = |file| sources.stem(file).eq_ignore_ascii_case(self.name);
        let only_describes = |text: &str| {
            let key = text.split('=').next().unwrap_or_default().trim().to_ascii_lowercase();
            key == "name"
                || key == "category_name"
                || key.ends_with("doc")
                || key.ends_with("screen_name")
        };
        lines.retain(|line| {
            !told.contains(&line.place)
                && !is_its_own(line.place.file)
                && !only_describes(&line.text)
        });
        let used = |line: &mentions::Line| match content.templates.holder_of(line.place) {
            Some(name) => self.at(name, &line.text, line.place, Link::Named(name.into())),
            None => self.at(sources.stem(line.place.file), &line.text, line.place, Link::Text),
        };
        lines.iter().map(used).collect()
    }

    /// A map's thing: where it is defined, and then what names it. And what kind of thing it is.
    fn in_maps(&self) -> (Vec<Use>, Option<&'static str>) {
        let sources = self.content.sources();
        let [defined, named] = maps::marks_of(self.content, &Key::typed(self.name));
        let row = |file, mark: &Mark, role: &str| {
            let at = Whereabouts::of(sources, file);
            let by = at.map_or(sources.stem(file).into(), |at| at.region.unwrap_or(at.map));
            self.at(&by, role, Place { file, line: Some(mark.line as usize) }, Link::Text)
        };
        let definition = |(file, mark): &(FileId, Mark)| {
            row(*file, mark, format!("defines the {} {}", mark.thing.noun(), mark.role).trim_end())
        };
        let uses = defined
            .iter()
            .map(definition)
            .chain(named.iter().map(|(file, mark)| row(*file, mark, &mark.role)));
        (uses.collect(), defined.first().map(|(_, mark)| mark.thing.noun()))
    }

    fn in_sources(&self, could_be_a_texture: bool) -> Vec<Use> {
        let content = self.content;
        let texts = self.texts();
        let is_a_use = |reference: &Reference| self.is_it(reference) && *reference.by != *self.name;
        let mut references: Vec<_> =
            texts.par_iter().flat_map_iter(|&file| content.references_in(file, is_a_use)).collect();
        let mut others = self.inherited(&references);
        references.extend(content.index().armour.users_of(self.name));
        if could_be_a_texture {
            references.extend(content.models_naming(self.name));
        }
        others.extend(self.mentioned(&texts, &references));
        references.iter().map(|reference| self.use_of(reference)).chain(others).collect()
    }

    fn referred_to(&self) -> Vec<Reference> {
        let content = self.content;
        let unsaid = &mut Problems::default();
        let template = content.templates.resolve(self.name, content.sources(), unsaid);
        let mut found: Vec<_> =
            template.iter().flat_map(|template| content.references_of(template)).collect();
        let models = Kind::all()
            .filter(|kind| kind.is_model())
            .filter_map(|kind| content.locate(kind, self.name));
        found.extend(
            models
                .flat_map(|id| content.library.load(id))
                .flat_map(|mesh| content.references_of_mesh(&mesh)),
        );
        let side_file =
            content.locate(Kind::Texture, self.name).and_then(|id| content.side_file(id));
        for file in side_file.into_iter().chain(content.locate(Kind::Script, self.name)) {
            found.extend(content.references_in(file, |other| other.name != self.name));
        }
        let described = content.templates.descriptors().filter(|(name, ..)| *name == self.name);
        found.extend(described.map(|(_, wave, place)| {
            Reference::new(AssetKind::SOUND, &wave, "the descriptor's wave".into(), place)
        }));
        found
    }
}

/// What bears a lower-case name.
pub fn asset_kinds_of(content: &Content, name: &str) -> Vec<AssetKind> {
    AssetKind::all().filter(|&asset_kind| content.has(asset_kind, name)).collect()
}

/// `typed` is a bare name, a file's name, or the end of one.
pub fn uses(builder: &FrameBuilder, typed: &str) -> Result<Uses> {
    let content = &*builder.content;
    let machine = &builder.machine;
    let name = if AssetKind::of(Kind::of(typed)).is_some() { stem(typed) } else { typed }
        .trim()
        .to_ascii_lowercase();
    anyhow::ensure!(
        !name.is_empty(),
        "name a mesh, a clip, a texture, a sound, a script or a template"
    );
    let asset_kinds = asset_kinds_of(content, &name);
    let finder = Finder { content, name: &name };
    let (mut uses, in_a_map) =
        if asset_kinds.is_empty() { finder.in_maps() } else { Default::default() };
    let could_be_a_texture =
        (asset_kinds.is_empty() && uses.is_empty()) || asset_kinds.contains(&AssetKind::TEXTURE);
    let told: BTreeSet<_> = uses.iter().map(|usage| usage.place).collect();
    uses.extend(
        finder
            .in_sources(could_be_a_texture)
            .into_iter()
            .filter(|usage| !told.contains(&usage.place)),
    );
    if machine.has_menu() || machine.config.missing.is_empty() {
        uses.extend(
            finder.in_swap_table(machine).into_iter().chain(finder.in_machine_file(machine)),
        );
    }
    let used = |reference: Reference| Used {
        missing: !content.satisfies(&reference),
        name: reference.name,
        asset_kind: reference.asset_kind,
        role: reference.role,
        file: content.sources().path(reference.place.file).into(),
        line: reference.place.line,
        place: reference.place,
    };
    let refers_to: Vec<_> = finder.referred_to().into_iter().map(used).collect();
    if asset_kinds.is_empty() && uses.is_empty() && refers_to.is_empty() {
        let mut ends = AssetKind::all()
            .filter_map(|asset_kind| content.find(asset_kind.file_kind()?, &name, None).ok());
        if let Some(whole) = ends
            .next()
            .map(|id| content.sources().stem(id))
            .filter(|whole| !whole.eq_ignore_ascii_case(&name))
        {
            return self::uses(builder, whole);
        }
        let names = content
            .sources()
            .stems()
            .chain(content.templates.list().iter().map(|listed| listed.name.as_str()));
        bail!(
            "nothing is named {typed}, and nothing refers to that name{}",
            did_you_mean(&name, names)
        );
    }
    let not_searched = unsearched::of(content, |_| false, could_be_a_texture);
    let sorts = asset_kinds.iter().map(|kind| kind.noun()).chain(in_a_map).collect();
    Ok(Uses { name, sorts, uses, refers_to, not_searched })
}
