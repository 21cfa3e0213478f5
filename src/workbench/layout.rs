//! Pane layouts. The stored form is our own, so that it outlives any version of the docking crate.

use super::pane::Pane;
use super::preset::Preset;
use crate::disk;
use anyhow::{Context, Result, ensure};
use egui_tiles::{Container, Linear, LinearDir, Tabs, Tile, TileId, Tiles, Tree};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    version: u32,
    pub name: String,
    root: Node,
}

/// Has one of `row`, `column` and `tabs`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Node {
    #[serde(deserialize_with = "bounded_share")]
    share: f32,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    row: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    column: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tabs: Vec<Pane>,
    #[serde(skip_serializing_if = "Option::is_none")]
    active: Option<Pane>,
}

/// JSON has no infinity, and writes `null` for it.
fn bounded_share<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    Ok(Option::<f64>::deserialize(deserializer)?.unwrap_or(1.0).clamp(0.0, 1e6) as f32)
}

impl Node {
    fn share_or_one(&self) -> f32 {
        if self.share > 0.0 { self.share } else { 1.0 }
    }

    fn insert(&self, tiles: &mut Tiles<Pane>) -> TileId {
        let (direction, nodes) = if self.row.is_empty() {
            (LinearDir::Vertical, &self.column)
        } else {
            (LinearDir::Horizontal, &self.row)
        };
        if nodes.is_empty() {
            let mut tabs = Tabs::new(Vec::new());
            for &pane in &self.tabs {
                if tiles.find_pane(&pane).is_none() {
                    tabs.add_child(tiles.insert_pane(pane));
                }
            }
            tabs.active = self
                .active
                .and_then(|pane| tiles.find_pane(&pane))
                .or(tabs.children.first().copied());
            return tiles.insert_container(tabs);
        }
        let mut linear = Linear::new(direction, Vec::new());
        // No pane is so small that its edge cannot be taken hold of.
        let least = nodes.iter().map(Self::share_or_one).fold(0.0, f32::max) / 50.0;
        for node in nodes {
            let child = node.insert(tiles);
            linear.add_child(child);
            linear.shares.set_share(child, node.share_or_one().max(least));
        }
        tiles.insert_container(linear)
    }

    fn of(tiles: &Tiles<Pane>, id: TileId, share: f32) -> Self {
        let mut node = Self { share, ..Self::default() };
        match tiles.get(id) {
            None => {}
            Some(Tile::Pane(pane)) => node.tabs.push(*pane),
            Some(Tile::Container(Container::Linear(linear))) => {
                let children = linear
                    .children
                    .iter()
                    .map(|&child| Self::of(tiles, child, linear.shares[child]))
                    .collect();
                *if linear.dir == LinearDir::Horizontal {
                    &mut node.row
                } else {
                    &mut node.column
                } = children;
            }
            Some(Tile::Container(container)) => {
                node.tabs = container
                    .children()
                    .flat_map(|&child| Self::of(tiles, child, 1.0).panes())
                    .collect();
                if let Container::Tabs(tabs) = container {
                    node.active = tabs.active.and_then(|id| tiles.get_pane(&id)).copied();
                }
            }
        }
        node
    }

    fn panes(&self) -> Vec<Pane> {
        self.row
            .iter()
            .chain(&self.column)
            .flat_map(Self::panes)
            .chain(self.tabs.iter().copied())
            .collect()
    }
}

impl Layout {
    pub fn of_preset(preset: Preset) -> Self {
        serde_json::from_str(preset.json()).expect("a test parses every preset")
    }

    pub fn load(path: &Path) -> Result<Self> {
        let layout: Self = serde_json::from_str(&disk::read_text(path)?)
            .with_context(|| format!("{}: not a layout", path.display()))?;
        ensure!(layout.version <= VERSION, "{}: a layout from a newer Siegescope", path.display());
        Ok(layout)
    }

    /// The files of the layouts that the user saved.
    pub fn saved(home: &Path) -> Vec<PathBuf> {
        let mut files: Vec<_> = home
            .join("layouts")
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        files.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        files.sort();
        files
    }

    fn file(name: &str, home: &Path) -> PathBuf {
        home.join("layouts")
            .join(format!("{}.json", name.replace(|c: char| !c.is_alphanumeric() && c != ' ', "-")))
    }

    /// A file, a saved layout or a preset.
    pub fn find(name: &str, home: &Path) -> Result<Self> {
        if let Some(path) =
            [name.into(), Self::file(name, home)].iter().find(|path: &&PathBuf| path.is_file())
        {
            return Self::load(path);
        }
        let typed = |name: &str| name.to_lowercase().replace(' ', "-");
        let preset = Preset::ALL.into_iter().find(|preset| typed(preset.name()) == typed(name));
        preset.map(Self::of_preset).with_context(|| {
            let names = Preset::ALL.map(|preset| typed(preset.name()));
            format!("there is no layout {name}; the presets are {}", names.join(", "))
        })
    }

    pub fn save(&self, home: &Path) -> Result<()> {
        disk::save(&Self::file(&self.name, home), serde_json::to_string_pretty(self)?.as_bytes())
    }

    pub fn of(name: &str, tree: &Tree<Pane>) -> Self {
        Self {
            version: VERSION,
            name: name.into(),
            root: tree.root.map(|root| Node::of(&tree.tiles, root, 1.0)).unwrap_or_default(),
        }
    }

    pub fn tree(&self) -> Tree<Pane> {
        let mut tiles = Tiles::default();
        let root = self.root.insert(&mut tiles);
        Tree::new(egui::Id::unique("panes"), root, tiles)
    }
}

pub fn in_front(tree: &Tree<Pane>) -> Vec<Pane> {
    tree.active_tiles().iter().filter_map(|id| tree.tiles.get_pane(id)).copied().collect()
}

/// Those of the panes that the tree has.
pub fn bring_to_front(tree: &mut Tree<Pane>, panes: &[Pane]) {
    for pane in panes {
        tree.make_active(|_, tile| matches!(tile, Tile::Pane(other) if other == pane));
    }
}

/// Shows or hides a pane's group of tabs, if it has that to itself.
pub fn set_visible(tree: &mut Tree<Pane>, pane: Pane, is_visible: bool) {
    let group = tree.tiles.find_pane(&pane).and_then(|id| tree.tiles.parent_of(id));
    if let Some(group) = group {
        let is_shared = tree.tiles.get_container(group).is_some_and(|tabs| tabs.num_children() > 1);
        tree.tiles.set_visible(group, is_visible || is_shared);
    }
}

/// Brings a pane to the front, adding it if need be where it will not hide the viewport.
pub fn reveal(tree: &mut Tree<Pane>, pane: Pane) {
    if tree.tiles.find_pane(&pane).is_none() {
        let viewport =
            tree.tiles.find_pane(&Pane::Viewport).and_then(|id| tree.tiles.parent_of(id));
        let area = |id: &TileId| tree.tiles.rect(*id).map_or(0, |rect| rect.area() as u32);
        let groups = tree
            .tiles
            .iter()
            .filter(|(_, tile)| matches!(tile, Tile::Container(Container::Tabs(_))));
        let host = groups
            .map(|(id, _)| *id)
            .filter(|&id| Some(id) != viewport && tree.tiles.is_visible(id))
            .max_by_key(|id| (area(id), id.0));
        let id = tree.tiles.insert_pane(pane);
        match host.filter(|_| pane != Pane::Viewport).and_then(|host| tree.tiles.get_mut(host)) {
            // First, since the last tabs of a narrow group are out of sight.
            Some(Tile::Container(Container::Tabs(group))) => group.children.insert(0, id),
            _ => {
                let children =
                    tree.root.into_iter().chain([tree.tiles.insert_tab_tile(vec![id])]).collect();
                tree.root = Some(tree.tiles.insert_horizontal_tile(children));
            }
        }
    }
    bring_to_front(tree, &[pane]);
}

/// Each group of tabs below `id`, with its share of the window.
fn groups(tiles: &Tiles<Pane>, id: TileId, share: f32) -> Vec<(TileId, f32)> {
    let Some(Container::Linear(linear)) = tiles.get_container(id) else { return vec![(id, share)] };
    let whole: f32 = linear.children.iter().map(|&child| linear.shares[child]).sum();
    let below = |&child: &TileId| groups(tiles, child, share * linear.shares[child] / whole);
    linear.children.iter().flat_map(below).collect()
}

/// Brings a pane to the front, after moving it to the largest group of tabs if its own is cramped.
pub fn feature(tree: &mut Tree<Pane>, pane: Pane) {
    const ROOMY: f32 = 0.6;
    let groups = tree.root.map(|root| groups(&tree.tiles, root, 1.0)).unwrap_or_default();
    let tile = tree.tiles.find_pane(&pane);
    let home = tile.and_then(|id| tree.tiles.parent_of(id));
    let room = groups.iter().find(|group| Some(group.0) == home).map_or(0.0, |group| group.1);
    let largest = groups.iter().max_by(|a, b| a.1.total_cmp(&b.1));
    if let Some(&(host, _)) = largest.filter(|largest| room < ROOMY * largest.1) {
        let id = tile.unwrap_or_else(|| tree.tiles.insert_pane(pane));
        tree.move_tile_to_container(id, host, usize::MAX, false);
    }
    reveal(tree, pane);
}
