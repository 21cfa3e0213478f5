//! What refers to a mesh, a clip, a texture, a sound or a template, and what it refers to.

mod menu;

use crate::content::{Content, mentions, texture_set};
use crate::formats::gas::{Attribute, Block, Document};
use crate::formats::{Kind, sno};
use crate::machine::RowId;
use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;

use crate::content::references::{AssetKind, Reference};
use crate::content::templates::Templates;
use crate::formats::asp::Mesh;
use crate::project::FrameBuilder;
use crate::sources::{Asset, FileId, Place, Problems, did_you_mean, stem};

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
    #[serde(rename = "sorts")]
    pub asset_kinds: Vec<AssetKind>,
    pub uses: Vec<Use>,
    pub refers_to: Vec<Used>,
}

impl Uses {
    /// Why the list cannot be taken for the whole truth, where it is most likely to be.
    pub fn caveat(&self) -> Option<&'static str> {
        self.asset_kinds
            .contains(&AssetKind::File(Kind::Node))
            .then_some("Maps place terrain nodes, and are not searched")
    }
}

struct Finder<'a> {
    content: &'a Content,
    /// In lower case.
    name: &'a str,
}

fn any_value(block: &Block, test: &impl Fn(&str, &str) -> bool) -> bool {
    block.attributes.iter().any(|attribute| test(&attribute.key, attribute.text().trim()))
        || block.blocks.iter().any(|child| any_value(child, test))
}

/// The innermost typed block that starts at or before a line; or else the outermost block.
fn holder_of(document: &Document, line: usize) -> Option<&Block> {
    let holds = |block: &&Block| block.line <= line;
    let path: Vec<_> = std::iter::successors(document.root.blocks.iter().rfind(holds), |block| {
        let is_own = block.attributes.iter().any(|attribute| attribute.line == line);
        block.blocks.iter().rfind(holds).filter(|_| !is_own)
    })
    .collect();
    path.iter().rfind(|block| block.kind.is_some()).or(path.first()).copied()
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
            let file = reference
                .asset_kind
                .file_kind()
                .and_then(|kind| self.content.file(kind, &reference.name));
            file.is_some_and(|id| self.content.sources().stem(id).eq_ignore_ascii_case(self.name))
        };
        reference.name == self.name
            || reference.written == self.name
            || (reference.name.starts_with(self.name) && is_an_alias())
    }

    /// Only templates whose own text could spell the name are resolved, with their descendants.
    fn in_templates(&self) -> Vec<Use> {
        let content = self.content;
        let templates = &self.content.templates;
        let descriptors: Vec<_> = templates
            .descriptors()
            .filter(|(_, wave, _)| wave == self.name)
            .map(|(name, ..)| name)
            .collect();
        let starts = |text: &str, start: &str| {
            text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
        };
        let could_spell = |key: &str, text: &str| {
            let is_a_prefix = !text.is_empty()
                && starts(self.name, text)
                && key.to_ascii_lowercase().ends_with("chore_prefix");
            is_a_prefix
                || starts(text, self.name)
                || descriptors.iter().any(|name| text.eq_ignore_ascii_case(name))
        };
        let spellers: HashSet<_> = templates
            .own_blocks()
            .filter(|(_, block, _)| any_value(block, &could_spell))
            .map(|(name, ..)| name)
            .collect();
        let of_template = |name: &&str| {
            let template = templates.resolve(name, content.sources(), &mut Problems::default())?;
            let use_of = |reference: Reference| {
                let before = |ancestor: &&_| is_before(ancestor, reference.place);
                let giver = template
                    .lineage
                    .iter()
                    .filter(before)
                    .max_by_key(|ancestor| ancestor.place.line);
                let inherited_from =
                    giver.map(|ancestor| ancestor.name.to_string()).filter(|giver| giver != name);
                Use {
                    inherited_from,
                    ..self.at(name, &reference.role, reference.place, Link::Named((*name).into()))
                }
            };
            Some(
                content
                    .references_of(&template)
                    .into_iter()
                    .filter(|reference| self.is_it(reference))
                    .map(use_of)
                    .collect::<Vec<_>>(),
            )
        };
        let mut found: Vec<_> = templates
            .with_descendants(&spellers)
            .par_iter()
            .filter_map(of_template)
            .flatten_iter()
            .collect();
        found.sort_by_key(|usage| usage.inherited_from.is_some());
        found
    }

    /// Values of templates that spell the name under keys that we do not follow, such as a script's.
    fn in_other_values(&self, known: &[Use]) -> Vec<Use> {
        let spells =
            |text: &str| mentions::words(text).any(|word| word.eq_ignore_ascii_case(self.name));
        let of_template = |(name, block, file): (&str, &Block, FileId)| {
            let blocks = std::iter::once(block).chain(block.descendants());
            let values = blocks
                .flat_map(|block| &block.attributes)
                .filter(|attribute| spells(attribute.text()));
            let used = |attribute: &Attribute| {
                self.at(
                    name,
                    &attribute.key,
                    Place { file, line: Some(attribute.line) },
                    Link::Named(name.into()),
                )
            };
            values.map(used).collect::<Vec<_>>()
        };
        let templates = self.content.templates.own_blocks();
        let mut found: Vec<_> = templates
            .filter(|(_, block, _)| any_value(block, &|_, text| spells(text)))
            .flat_map_iter(of_template)
            .collect();
        let places: HashSet<_> = known.iter().map(|usage| (&usage.file, usage.line)).collect();
        found.retain(|usage| !places.contains(&(&usage.file, usage.line)));
        found.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        found.dedup_by_key(|usage| usage.place);
        found
    }

    fn in_meshes(&self) -> Vec<Use> {
        let sources = self.content.sources();
        let of_mesh = |&id: &FileId| {
            // Not through the cache: an install has thousands, and few will be wanted.
            let mesh =
                Mesh::read(&sources.read(id).ok().filter(|bytes| names_it(bytes, self.name))?)
                    .ok()?;
            let slots = mesh.textures.iter().enumerate().map(|(slot, name)| {
                Reference::new(AssetKind::TEXTURE, name, format!("texture {slot}"), id.into())
            });
            let name = sources.stem(id).to_ascii_lowercase();
            Some(
                slots
                    .filter(|slot| self.is_it(slot))
                    .map(|slot| self.at(&name, &slot.role, slot.place, Link::Named(name.clone())))
                    .collect::<Vec<_>>(),
            )
        };
        self.content.named(Kind::Mesh, "").par_iter().filter_map(of_mesh).flatten_iter().collect()
    }

    fn in_nodes(&self) -> Vec<Use> {
        let sources = self.content.sources();
        // The end of a name is the same in every texture set.
        let end = self.name.rsplit('_').find(|end| !end.is_empty()).unwrap_or(self.name);
        let of_node = |&id: &FileId| {
            let bytes = sources.read(id).ok().filter(|bytes| spells(bytes, end))?;
            let node = sources.stem(id).to_ascii_lowercase();
            let used = |(slot, texture): (usize, &String)| {
                let role = match texture_set::set_that_gives(texture, self.name) {
                    Some(set) => format!("texture {slot}, in the set {set}"),
                    None if texture.eq_ignore_ascii_case(self.name) => format!("texture {slot}"),
                    None => return None,
                };
                Some(self.at(&node, &role, id.into(), Link::Named(node.clone())))
            };
            Some(
                sno::read(&bytes)
                    .ok()?
                    .textures
                    .iter()
                    .enumerate()
                    .filter_map(used)
                    .collect::<Vec<_>>(),
            )
        };
        self.content.named(Kind::Node, "").par_iter().filter_map(of_node).flatten_iter().collect()
    }

    /// Interfaces, sound descriptors and tables, side files, fonts, effects and scripts.
    fn in_other_texts(&self) -> Vec<Use> {
        let sources = self.content.sources();
        let library = &self.content.library;
        let of_templates: HashSet<_> = Templates::files(sources)
            .into_iter()
            .filter(|&id| !sources.path(id).to_ascii_lowercase().starts_with("/sound/"))
            .collect();
        let mut files = mentions::texts(sources, false);
        files.retain(|id| !of_templates.contains(id));
        let used = |line: mentions::Line| {
            let document = Some(line.place.file)
                .filter(|&id| sources.kind(id) == Kind::Gas)
                .and_then(|id| library.load::<Document>(id).ok());
            let holder = document
                .as_ref()
                .zip(line.place.line)
                .and_then(|(document, line)| holder_of(document, line));
            let by = holder
                .map_or(sources.stem(line.place.file), |block| &block.name)
                .to_ascii_lowercase();
            (by != self.name).then(|| self.at(&by, &line.text, line.place, Link::Text))
        };
        mentions::of_name(sources, &files, self.name).into_iter().filter_map(used).collect()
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
        found.extend(
            side_file
                .into_iter()
                .flat_map(|id| content.references_of_side_file(id))
                .filter(|layer| layer.name != self.name),
        );
        let described = content.templates.descriptors().filter(|(name, ..)| *name == self.name);
        found.extend(described.map(|(_, wave, place)| {
            Reference::new(AssetKind::SOUND, &wave, "the descriptor's wave".into(), place)
        }));
        found
    }
}

fn is_before(ancestor: &crate::content::template::Ancestor, place: Place) -> bool {
    ancestor.place.file == place.file && ancestor.place.line <= place.line
}

/// Whether the table of names near the start of a mesh could hold a lower-case name.
fn names_it(mesh: &[u8], name: &str) -> bool {
    const NAMES_END: usize = 64 << 10;
    spells(&mesh[..mesh.len().min(NAMES_END)], name)
}

fn spells(bytes: &[u8], name: &str) -> bool {
    bytes.windows(name.len()).any(|bytes| bytes.eq_ignore_ascii_case(name.as_bytes()))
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
    anyhow::ensure!(!name.is_empty(), "name a mesh, a clip, a texture, a sound or a template");
    let asset_kinds = asset_kinds_of(content, &name);
    let finder = Finder { content, name: &name };
    let could_be_a_texture = asset_kinds.is_empty() || asset_kinds.contains(&AssetKind::TEXTURE);
    let mut uses = finder.in_templates();
    uses.extend(finder.in_other_values(&uses));
    if could_be_a_texture {
        uses.extend(finder.in_meshes());
        uses.extend(finder.in_nodes());
    }
    uses.extend(finder.in_other_texts());
    if machine.has_menu() || machine.config.missing.is_empty() {
        uses.extend(
            finder.in_swap_table(machine).into_iter().chain(finder.in_machine_file(machine)),
        );
    }
    let used = |Reference { asset_kind, name, role, place, .. }| Used {
        missing: !content.has(asset_kind, &name),
        name,
        asset_kind,
        role,
        file: content.sources().path(place.file).into(),
        line: place.line,
        place,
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
    Ok(Uses { name, asset_kinds, uses, refers_to })
}
