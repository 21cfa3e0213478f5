//! A group of tabs that has had nothing to show lends its room to its neighbours.
//!
//! It takes the room back once, for good, so that panes do not keep moving under the pointer. The
//! loan lasts only while the tree is drawn, so stored layouts never hold it.

use super::pane::Pane;
use egui_tiles::{Container, Linear, LinearDir, Shares, Tile, TileId, Tiles, Tree};
use std::collections::HashSet;

/// In points: enough for the tabs, a row of controls and a hint.
const KEPT_WIDTH: f32 = 220.0;
const KEPT_HEIGHT: f32 = 104.0;

#[derive(Default)]
pub struct AutoCollapse {
    /// The panes drawn in this frame, and whether each had nothing to show.
    drawn: Vec<(TileId, bool)>,
    empty_groups: HashSet<TileId>,
    /// Groups that have shown something, and tiles that the user has sized.
    settled: HashSet<TileId>,
}

/// The shares of one row or column.
pub struct SavedShares {
    container: TileId,
    original: Shares,
    lent: Shares,
}

fn linear(tiles: &mut Tiles<Pane>, id: TileId) -> Option<&mut Linear> {
    match tiles.get_mut(id)? {
        Tile::Container(Container::Linear(linear)) => Some(linear),
        _ => None,
    }
}

impl AutoCollapse {
    pub fn note(&mut self, pane: TileId, is_empty: bool) {
        self.drawn.push((pane, is_empty));
    }

    fn can_lend(&self, tiles: &Tiles<Pane>, id: TileId) -> bool {
        let is_empty = match tiles.get_container(id) {
            Some(Container::Linear(linear)) => {
                linear.children.iter().all(|&child| self.can_lend(tiles, child))
            }
            _ => self.empty_groups.contains(&id),
        };
        is_empty && !self.settled.contains(&id)
    }

    fn loan(&self, tiles: &Tiles<Pane>, container: TileId) -> Option<SavedShares> {
        let Container::Linear(linear) = tiles.get_container(container)? else { return None };
        let size = tiles.rect(container)?.size();
        let (extent, kept) = match linear.dir {
            LinearDir::Horizontal => (size.x, KEPT_WIDTH),
            LinearDir::Vertical => (size.y, KEPT_HEIGHT),
        };
        let total = |ids: &[TileId]| ids.iter().map(|&id| linear.shares[id]).sum::<f32>();
        let per_share = extent / total(&linear.children);
        let (lenders, others): (Vec<_>, Vec<_>) = linear.children.iter().partition(|&&child| {
            self.can_lend(tiles, child) && linear.shares[child] * per_share > kept
        });
        if lenders.is_empty() || others.is_empty() {
            return None;
        }
        let mut lent = linear.shares.clone();
        let share = kept * total(&others) / (extent - kept * lenders.len() as f32);
        for lender in lenders {
            lent.set_share(lender, share);
        }
        Some(SavedShares { container, original: linear.shares.clone(), lent })
    }

    pub fn lend(&self, tree: &mut Tree<Pane>) -> Vec<SavedShares> {
        let loans: Vec<_> =
            tree.tiles.tile_ids().filter_map(|id| self.loan(&tree.tiles, id)).collect();
        for loan in &loans {
            if let Some(linear) = linear(&mut tree.tiles, loan.container) {
                linear.shares = loan.lent.clone();
            }
        }
        loans
    }

    /// Returns whether the next frame will be laid out otherwise.
    pub fn take_back(&mut self, tree: &mut Tree<Pane>, loans: Vec<SavedShares>) -> bool {
        for loan in loans {
            match linear(&mut tree.tiles, loan.container) {
                Some(linear) if linear.shares == loan.lent => linear.shares = loan.original,
                // The user dragged an edge or a tab, and what they see is what they chose.
                Some(linear) => self.settled.extend(&linear.children),
                None => {}
            }
        }
        // The centre keeps its size, whichever of its tabs is in front.
        let viewport = tree.tiles.find_pane(&Pane::Viewport);
        self.settled.extend(viewport.and_then(|id| tree.tiles.parent_of(id)));
        let before = std::mem::take(&mut self.empty_groups);
        for (pane, is_empty) in self.drawn.drain(..) {
            let groups = if is_empty { &mut self.empty_groups } else { &mut self.settled };
            groups.extend(tree.tiles.parent_of(pane));
        }
        before != self.empty_groups
    }
}
