//! Names that the mod uses and nothing has.

use std::collections::{BTreeMap, HashMap, HashSet};

use rayon::prelude::*;

use super::near::{Names, differs_only_in_numbers};
use super::scope::Mod;
use super::{Fault, Finding};
use crate::content::mentions;
use crate::content::references::{AssetKind, Reference};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::sources::Problems;

/// Every sound starts with `s_e_` or the like, which makes no family.
const SOUND_PREFIX: usize = 4;

/// One line's wish for a file or a template.
struct Wish {
    reference: Reference,
    /// Any of these would do: the clips of its other stances, or a descriptor and its wave.
    names: Vec<String>,
    /// Only a mesh names it, as only meshes name most of the game's textures.
    is_by_a_mesh: bool,
}

impl Wish {
    fn of(reference: Reference) -> Self {
        let mut names = vec![reference.name.clone(), reference.written.clone()];
        names.extend(
            (reference.asset_kind == AssetKind::SOUND).then(|| format!("{}_sed", reference.name)),
        );
        Self { reference, names, is_by_a_mesh: false }
    }
}

fn of_templates(the_mod: &Mod) -> Vec<Wish> {
    let content = the_mod.content;
    let mut wishes = BTreeMap::new();
    let descriptors: HashSet<_> = content.templates.descriptors().map(|(name, ..)| name).collect();
    for reference in the_mod
        .templates
        .iter()
        .flat_map(|(_, references)| references)
        .filter(|reference| the_mod.holds(reference.place.file))
    {
        // A descriptor answers for its own wave.
        if reference.asset_kind == AssetKind::SOUND
            && descriptors.contains(reference.written.as_str())
        {
            continue;
        }
        // The stances of one entry are one wish.
        let end = if reference.asset_kind == AssetKind::CLIP {
            reference.name.rsplit('_').next()
        } else {
            Some(reference.name.as_str())
        };
        let wish = wishes
            .entry((reference.place, reference.asset_kind, end))
            .or_insert_with(|| Wish::of(reference.clone()));
        if !wish.names.contains(&reference.name) {
            wish.names.push(reference.name.clone());
        }
    }
    wishes.into_values().collect()
}

/// The textures that a mesh names, where a template with no children leaves them on it.
fn of_meshes(the_mod: &Mod) -> Vec<Wish> {
    let parents: HashSet<_> = the_mod
        .templates
        .iter()
        .filter_map(|(template, _)| template.lineage.get(1))
        .map(|parent| &parent.name)
        .collect();
    let of_template = |(template, _): &(crate::content::template::Template, _)| {
        let model = template.model().filter(|model| {
            the_mod.holds(model.place.file) && !parents.contains(template.name())
        })?;
        let mesh = the_mod
            .content
            .get::<Mesh>(&model.text, &mut Problems::default())
            .filter(|mesh| the_mod.holds(mesh.id))?;
        let worn = (0..mesh.subsets.len())
            .filter(|&subset| template.texture(mesh.subsets[subset].slot).is_none());
        let names =
            worn.map(|subset| mesh.authored_texture(subset)).filter(|name| !name.is_empty());
        let wish = |name| Wish {
            is_by_a_mesh: true,
            ..Wish::of(Reference::new(
                AssetKind::TEXTURE,
                name,
                format!("named by {}", mesh.name),
                model.place,
            ))
        };
        Some(names.map(wish).collect::<Vec<_>>())
    };
    the_mod.templates.par_iter().filter_map(of_template).flatten_iter().collect()
}

fn of_other_files(the_mod: &Mod) -> Vec<Wish> {
    let content = the_mod.content;
    let ui_assets = the_mod.ui_assets;
    let descriptors =
        content.templates.descriptors().filter(|(.., place)| the_mod.holds(place.file));
    let mut references: Vec<_> = descriptors
        .map(|(name, wave, place)| {
            Reference::new(AssetKind::SOUND, &wave, format!("the wave of {name}"), place)
        })
        .collect();
    let sources = content.sources();
    let is_a_side_file = |&&id: &&_| {
        sources.kind(id) == Kind::Gas && sources.stem(id).to_ascii_lowercase().starts_with("b_")
    };
    references.par_extend(
        the_mod
            .files
            .par_iter()
            .filter(is_a_side_file)
            .flat_map_iter(|&id| content.references_of_side_file(id)),
    );
    for file in ui_assets
        .files()
        .into_iter()
        .filter(|&id| the_mod.holds(id))
        .flat_map(|id| ui_assets.read(id))
    {
        for widget in &file.widgets {
            let textures = widget.style.textures().map(|name| (AssetKind::TEXTURE, name));
            let named =
                textures.chain(widget.sounds.iter().map(|name| (AssetKind::SOUND, name.as_str())));
            references.extend(named.map(|(asset_kind, name)| {
                Reference::new(
                    asset_kind,
                    name,
                    format!("of the widget {}", widget.name),
                    file.place_of(widget),
                )
            }));
        }
    }
    references.into_iter().map(Wish::of).collect()
}

/// The names that a slip could have been meant for.
struct Speller<'a> {
    unused: HashSet<&'a str>,
    by_asset_kind: HashMap<AssetKind, Names>,
}

impl<'a> Speller<'a> {
    fn new(the_mod: &Mod, unused: &'a [Finding]) -> Self {
        let sources = the_mod.content.sources();
        let mut names = HashMap::<_, Vec<_>>::new();
        for id in sources.files() {
            if let Some(asset_kind) = AssetKind::of(sources.kind(id)) {
                names.entry(asset_kind).or_default().push(sources.stem(id).to_ascii_lowercase());
            }
        }
        names.insert(
            AssetKind::Template,
            the_mod.content.templates.own_blocks().map(|(name, ..)| name.to_owned()).collect(),
        );
        Self {
            unused: unused.iter().map(|finding| finding.name.as_str()).collect(),
            by_asset_kind: names
                .into_iter()
                .map(|(asset_kind, names)| (asset_kind, Names::new(names)))
                .collect(),
        }
    }

    /// Sister files differ by a letter or a number, so a name that is in use must be very near.
    fn meant_by(&self, asset_kind: AssetKind, name: &str) -> Option<String> {
        let names = self.by_asset_kind.get(&asset_kind)?;
        let is_a_sister = |other: &str| differs_only_in_numbers(name, other);
        let idle = names.nearest(name, 2, |other| {
            self.unused.contains(other) && (asset_kind != AssetKind::CLIP || !is_a_sister(other))
        });
        idle.or_else(|| {
            names.nearest(name, if asset_kind == AssetKind::Template { 2 } else { 1 }, |other| {
                asset_kind != AssetKind::CLIP && !is_a_sister(other)
            })
        })
    }
}

/// What a clip's name starts with: all before its stance.
fn family(clip: &str) -> &str {
    clip.rfind("_fs").or_else(|| clip.rfind('_')).map_or(clip, |end| &clip[..=end])
}

fn notes(the_mod: &Mod, presumed: usize, unknown: usize) -> Vec<String> {
    let mut notes = Vec::new();
    if !the_mod.known.contains(&AssetKind::Template) {
        let count = if unknown > 0 { format!("{unknown} name(s)") } else { "names".into() };
        notes.push(format!("The game's templates are not open, so {count} that may be the game's are not checked. Open the game, or its Logic.dsres."));
    } else if presumed + unknown > 0 {
        notes.push(format!("The game's art is not open, so {} name(s) that the game itself uses, or that only a mesh does, are presumed to be the game's. Art of the game's that none of its templates names, and whatever is an expansion's, is listed as missing until that is open.", presumed + unknown));
    }
    notes
}

/// With notes on what could not be known.
pub fn find(the_mod: &Mod, unused: &[Finding]) -> (Vec<Finding>, Vec<String>) {
    let content = the_mod.content;
    let sources = the_mod.content.sources();
    let mut wishes: Vec<_> = [of_templates, of_meshes, of_other_files]
        .into_iter()
        .flat_map(|find| find(the_mod))
        .collect();
    wishes
        .retain(|wish| !wish.names.iter().any(|name| content.has(wish.reference.asset_kind, name)));
    let absent = wishes.iter().flat_map(|wish| &wish.names).cloned().collect();
    let stock = mentions::among(sources, &the_mod.stock_texts, &absent);
    let speller = Speller::new(the_mod, unused);
    let own_clips = the_mod.files.iter().filter(|&&id| sources.kind(id) == Kind::Clip);
    let own_families: HashSet<_> =
        own_clips.map(|&id| family(sources.stem(id)).to_ascii_lowercase()).collect();

    let mut findings = Vec::new();
    let mut presumed = HashSet::new();
    let mut unknown = HashSet::new();
    for Wish {
        reference: Reference { asset_kind, name, written, role, place },
        names,
        is_by_a_mesh,
    } in &wishes
    {
        let is_known = the_mod.known.contains(asset_kind);
        if !is_known
            && names
                .iter()
                .any(|name| stock.contains(name.as_str()) || the_mod.stock_clips.contains(name))
        {
            presumed.insert(name);
            continue;
        }
        let near = speller.meant_by(*asset_kind, name);
        let is_surely_the_mods =
            near.as_ref().is_some_and(|near| speller.unused.contains(near.as_str()))
                || (*asset_kind == AssetKind::CLIP && own_families.contains(family(name)));
        if !is_known
            && !is_surely_the_mods
            && (*is_by_a_mesh || !the_mod.known.contains(&AssetKind::Template))
        {
            unknown.insert(name);
            continue;
        }
        let what = if written == name {
            format!("the {} {name}", asset_kind.noun())
        } else {
            format!("the sound descriptor {written}")
        };
        let hint = near.as_ref().map_or(String::new(), |near| format!("; did you mean {near}?"));
        let finding = Finding::new(
            content,
            Fault::Missing,
            name,
            *place,
            format!("{what} ({role}) is in no source{hint}"),
        );
        let cause = match (*asset_kind, &near, name.rfind('_')) {
            (AssetKind::CLIP, None, _) => family(name).into(),
            // One creature's voice: `..._atk1`, `..._die`.
            (AssetKind::SOUND, None, Some(last)) if last > SOUND_PREFIX => name[..=last].into(),
            _ => finding.cause.clone(),
        };
        findings.push(Finding { near, cause, ..finding });
    }
    (findings, notes(the_mod, presumed.len(), unknown.len()))
}
