//! Everything that can be told by its looks, and a small picture of each.

use glam::UVec2;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::content::Content;
use crate::content::equipment::{self, Slot};
use crate::content::references::AssetKind;
use crate::content::templates::Listed;
use crate::formats::Kind;
use crate::formats::picture::Picture;
use crate::formats::texture::Texture;
use crate::object::AnimationChoice;
use crate::project::{FrameBuilder, Shown, View};
use crate::scene::raster;
use crate::sources::tree::fuzzy;
use crate::sources::{FileId, Problems, Sources};
use rayon::prelude::*;

/// Whether such a thing can be told by its looks.
pub fn has_a_picture(asset_kind: &AssetKind) -> bool {
    match *asset_kind {
        AssetKind::Template => true,
        AssetKind::Effect => false,
        AssetKind::File(kind) => kind.is_model() || kind == Kind::Texture,
    }
}

/// Which part of the sources is being browsed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BrowseFilter {
    /// A mod's folder or tank. Every source, if none.
    pub root: Option<PathBuf>,
    /// In lower case, with no slash at its end. Every folder, if empty.
    pub folder: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Item {
    pub asset_kind: AssetKind,
    pub name: String,
    /// A template's is the GAS file that defines it.
    pub file: FileId,
    /// For armour: the template that it is shown on.
    pub worn_by: Option<(String, Slot)>,
    /// So many other templates look the same, and have no picture of their own.
    pub alike: usize,
}

/// All that decides a template's picture. Its size does not, since the picture is fitted to it.
fn looks(content: &Content, name: &str) -> Option<Vec<String>> {
    let template = content.templates.resolve(name, content.sources(), &mut Problems::default())?;
    let own = ["aspect:model", "inventory:custom_head"].map(|path| template.value(path));
    let items = Slot::ALL.map(|slot| equipment::offers(&template, slot).first().copied());
    let texts = own
        .into_iter()
        .chain(items)
        .map(|value| value.map(|value| value.text.clone()).unwrap_or_default());
    let textures =
        template.textures().into_iter().map(|(slot, name)| format!("{slot} {}", name.text));
    Some(texts.chain(textures).map(|text| text.to_ascii_lowercase()).collect())
}

/// Of the templates that look the same, the first stands for all.
fn fold_alike(content: &Content, items: Vec<Item>) -> Vec<Item> {
    let of_item = |item: &Item| {
        (item.asset_kind == AssetKind::Template).then(|| looks(content, &item.name))?
    };
    let all_looks: Vec<_> = items.par_iter().map(of_item).collect();
    let mut firsts = HashMap::new();
    let mut folded: Vec<Item> = Vec::new();
    for (item, looks) in items.into_iter().zip(all_looks) {
        match looks.map(|looks| *firsts.entry(looks).or_insert(folded.len())) {
            Some(first) if first < folded.len() => folded[first].alike += 1,
            _ => folded.push(item),
        }
    }
    folded
}

impl BrowseFilter {
    fn holds(&self, sources: &Sources, file: FileId) -> bool {
        let path = sources.path(file);
        let (start, rest) = path.split_at_checked(self.folder.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(&self.folder)
            && rest.starts_with('/')
            && self
                .root
                .as_ref()
                .is_none_or(|root| sources.came_with(root, &sources.source(file).path))
    }

    /// Objects, meshes and textures, in that order; or by how well they fit `words`.
    pub fn items(
        &self,
        content: &Content,
        asset_kind: Option<AssetKind>,
        words: &str,
        is_wanted: impl Fn(&Item) -> bool,
    ) -> Vec<Item> {
        let sources = content.sources();
        let has_a_mesh = |model: &String| content.file(Kind::Mesh, model).is_some();
        let objects = content
            .templates
            .list()
            .iter()
            .filter(|listed| listed.model.as_ref().is_some_and(has_a_mesh));
        let objects = objects.map(Item::of_template);
        let of_file = |file: FileId| {
            let asset_kind = AssetKind::of(sources.kind(file)).filter(has_a_picture)?;
            let is_covered =
                self.root.is_none() && sources.by_path(sources.path(file)) != Some(file);
            (!is_covered).then(|| Item {
                asset_kind,
                name: sources.stem(file).to_ascii_lowercase(),
                file,
                worn_by: None,
                alike: 0,
            })
        };
        let mut items: Vec<_> = objects
            .chain(sources.files().filter_map(of_file))
            .filter(|item| {
                asset_kind.is_none_or(|asset_kind| item.asset_kind == asset_kind)
                    && self.holds(sources, item.file)
                    && is_wanted(item)
            })
            .collect();
        items.sort_by(|a, b| (a.asset_kind, &a.name).cmp(&(b.asset_kind, &b.name)));
        let screen_name =
            |item: &Item| content.templates.inherited(&item.name, "common:screen_name");
        let both_names =
            |item: &Item| format!("{} {}", item.name, screen_name(item).unwrap_or_default());
        let names: Vec<_> = items.iter().map(both_names).collect();
        fold_alike(
            content,
            fuzzy(words, &names).into_iter().map(|index| items[index].clone()).collect(),
        )
    }

    /// Such as "51 templates, 3 meshes, 12 textures".
    pub fn summary(&self, content: &Content) -> String {
        let sources = content.sources();
        let mut counts = BTreeMap::new();
        let templates = content
            .templates
            .list()
            .iter()
            .map(|listed| (Some(AssetKind::Template), listed.place.file));
        let files = sources.files().map(|file| (AssetKind::of(sources.kind(file)), file));
        for (asset_kind, _) in templates.chain(files).filter(|(_, file)| self.holds(sources, *file))
        {
            *counts.entry((asset_kind.is_none(), asset_kind)).or_insert(0) += 1;
        }
        let words = counts.into_iter().map(|((_, asset_kind), count)| match count {
            1 => format!("1 {}", asset_kind.map_or("other file", AssetKind::noun)),
            _ => format!("{count} {}", asset_kind.map_or("other files".into(), AssetKind::plural)),
        });
        words.collect::<Vec<_>>().join(", ")
    }
}

/// Whether an opened folder or tank has files, and is neither a game nor the home of the menu.
pub fn is_a_mod(builder: &FrameBuilder, path: &Path) -> bool {
    let sources = builder.content.sources();
    let browse_filter = BrowseFilter { root: Some(path.into()), ..BrowseFilter::default() };
    let mut menu = builder.machine.parts.iter().filter_map(|part| part.mesh.as_ref());
    sources.files().any(|file| browse_filter.holds(sources, file))
        && !menu.any(|mesh| browse_filter.holds(sources, mesh.id))
}

/// A square around all that is not background. The camera leaves room for a whole clip.
fn trimmed(picture: &Picture, side: u32) -> Picture {
    let background = picture.at(0, 0);
    let places =
        (0..picture.height).flat_map(|y| (0..picture.width).map(move |x| UVec2::new(x, y)));
    let painted = places.filter(|place| picture.at(place.x, place.y) != background);
    let min = painted.clone().reduce(UVec2::min).unwrap_or_default();
    let max = painted.reduce(UVec2::max).unwrap_or_default();
    let span = ((max - min).max_element() * 9 / 8).clamp(side, picture.height);
    let corner = ((min + max) / 2)
        .saturating_sub(UVec2::splat(span / 2))
        .min(UVec2::splat(picture.height - span));
    let square = Picture::from_fn(span, span, |x, y| picture.at(corner.x + x, corner.y + y));
    raster::shrink(&square, (span + side / 2) / side)
}

impl Item {
    pub fn of_template(listed: &Listed) -> Self {
        let name = listed.name.clone();
        Self {
            asset_kind: AssetKind::Template,
            name,
            file: listed.place.file,
            worn_by: None,
            alike: 0,
        }
    }

    /// About `side` pixels on its longer side.
    pub fn thumbnail(&self, builder: &FrameBuilder, side: u32) -> Result<Picture> {
        let shown = match self.asset_kind {
            AssetKind::Template => match &self.worn_by {
                Some((wearer, slot)) => Shown::Object {
                    template: wearer.clone(),
                    equip: [(*slot, self.name.clone())].into(),
                    animation: AnimationChoice::Idle,
                },
                None => Shown::template(&self.name),
            },
            AssetKind::File(kind) if kind.is_model() => {
                Shown::mesh(&builder.content.sources().address(self.file))
            }
            AssetKind::Effect => anyhow::bail!("an effect has no picture"),
            AssetKind::File(_) => {
                let texture = builder.content.library.peek::<Texture>(self.file)?;
                let mut large =
                    texture.levels.iter().filter(|level| level.width.max(level.height) >= side);
                let level = large.next_back().or(texture.levels.first()).context("it is empty")?;
                return Ok(raster::shrink(
                    &level.upright(),
                    (level.width.max(level.height) / side).max(1),
                ));
            }
        };
        let mut view = View::default().showing(shown);
        view.options.size = [3 * side; 2];
        let mut frame = builder.frame(&view)?;
        if frame.is_seen_from_behind()
            && let Some(orbit) = &mut view.options.orbit
        {
            orbit.yaw += 180.0;
            frame = builder.frame(&view)?;
        }
        Ok(trimmed(&raster::paint(&frame, &frame.projection()), side))
    }
}
