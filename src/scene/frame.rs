//! The Frame: an ordered list of draws. The window, the PNG, picking and the CLI all consume it.

use super::camera::{Letterbox, Projection, RenderOptions, Scale};
use super::draw::Draw;
use super::key::{DrawKey, PartKey};
use crate::rig::{Bounds, Posed};
use crate::sources::Problems;
use std::sync::Arc;

#[derive(Clone)]
pub struct Frame {
    /// Each mesh as it stands, whether or not any of it shows.
    pub posed: Vec<(PartKey, Arc<Posed>)>,
    /// In painting order. Hidden draws are kept, so that one can ask what they would paint.
    pub draws: Vec<Draw>,
    pub options: RenderOptions,
    pub scale: Scale,
    /// What an orbit camera frames.
    pub subject: Bounds,
    /// What went wrong in making it.
    pub problems: Problems,
}

impl Frame {
    pub fn shown(&self) -> impl Iterator<Item = &Draw> {
        self.draws.iter().filter(|draw| draw.shows())
    }

    /// Of a key that is drawn twice, the last that shows.
    pub fn draw_index(&self, key: &DrawKey) -> Option<usize> {
        let of_key = |shown: bool| {
            self.draws.iter().rposition(|draw| draw.key == *key && draw.shows() == shown)
        };
        of_key(true).or_else(|| of_key(false))
    }

    pub fn draw(&self, key: &DrawKey) -> Option<&Draw> {
        Some(&self.draws[self.draw_index(key)?])
    }

    pub fn posed(&self, part: &PartKey) -> Option<&Arc<Posed>> {
        self.posed.iter().find(|posed| posed.0 == *part).map(|posed| &posed.1)
    }

    /// Where the interface frame lies in this frame's own picture.
    pub fn letterbox(&self) -> Letterbox {
        match self.options.orbit {
            Some(_) => Letterbox::for_orbit(self.options.size),
            None => Letterbox::centred(self.options.size),
        }
    }

    /// The options' camera, placed in a picture of any size.
    pub fn projection_in(&self, size: [u32; 2], letterbox: Letterbox) -> Projection {
        match self.options.orbit {
            Some(orbit) => Projection::orbiting(size, letterbox, orbit, self.subject),
            None => Projection::retail(size, letterbox, self.scale),
        }
    }

    pub fn projection(&self) -> Projection {
        self.projection_in(self.options.size, self.letterbox())
    }

    pub fn has_the_camera_of(&self, other: &Self) -> bool {
        (&self.options, self.scale) == (&other.options, other.scale)
            && (self.options.orbit.is_none() || self.subject == other.subject)
    }

    /// Whether culling drops so much that its meshes are hard to make out, as of a wall seen from behind.
    pub fn is_seen_from_behind(&self) -> bool {
        const LEAST_FRONT: f32 = 0.25;
        let projection = self.projection();
        let mut front = 0.0;
        let mut all = 0.0;
        for draw in self.shown().filter(|draw| draw.material.cull && draw.posed().is_some()) {
            for face in draw.faces() {
                let corners = face.map(|vertex| vertex.position);
                let [a, b, c] = corners.map(|corner| projection.project(corner).0);
                let area = (b - a).perp_dot(c - a).abs();
                all += area;
                if projection.sees_front_of(corners) {
                    front += area;
                }
            }
        }
        front < LEAST_FRONT * all
    }

    /// By draw: whether it is painted out of its mesh's authored order. As few are marked as will do.
    pub fn departures(&self) -> Vec<bool> {
        let mut departs = vec![false; self.draws.len()];
        for (part, _) in &self.posed {
            let is_own = |&i: &usize| self.draws[i].shows() && self.draws[i].key.part == *part;
            let of_part: Vec<_> = (0..self.draws.len()).filter(is_own).collect();
            let subset = |place: usize| self.draws[of_part[place]].key.subset;
            // The longest rising run that ends at each place, and the place before it.
            let mut runs: Vec<(usize, Option<usize>)> = Vec::new();
            for place in 0..of_part.len() {
                let before =
                    (0..place).filter(|&p| subset(p) < subset(place)).max_by_key(|&p| runs[p].0);
                runs.push((before.map_or(1, |p| runs[p].0 + 1), before));
                departs[of_part[place]] = true;
            }
            let end = (0..of_part.len()).max_by_key(|&place| runs[place].0);
            for place in std::iter::successors(end, |&place| runs[place].1) {
                departs[of_part[place]] = false;
            }
        }
        departs
    }
}
