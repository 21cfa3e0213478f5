//! The Frame: an ordered list of draws. The window, the PNG, picking and the CLI all consume it.

use super::camera::{Lens, Letterbox, Scale};
use super::config::{Mouse, Widget};
use super::file::Basis;
use super::schedule::Cue;
use super::syntax::DrawKey;
use super::view::Look;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::formats::texture::Texture;
use crate::rig::{Bounds, Pose};
use crate::sources::{FileId, Loaded, Problems};
use crate::units::{Fraction, Secs};
use glam::Vec3;
use serde::Serialize;
use std::sync::{Arc, LazyLock};

/// Below this alpha a texel is discarded.
pub const ALPHA_TEST: f32 = 0.02;

pub static MAGENTA: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Texture::plain([255, 0, 255, 255])));
/// For ordinary models, whose textures are often elsewhere and whose shape is the point.
pub static CLAY: LazyLock<Arc<Texture>> =
    LazyLock::new(|| Arc::new(Texture::plain([205, 200, 190, 255])));

#[derive(Clone)]
pub struct Frame {
    pub posed: Vec<Arc<Posed>>,
    /// In painting order. Hidden draws are kept, so that probes can ask what they would paint.
    pub draws: Vec<Draw>,
    pub look: Look,
    pub scale: Scale,
    /// What an orbit camera frames.
    pub subject: Bounds,
    /// The screen or transition, such as `sp` or `mm>sp`; empty for a model.
    pub row: String,
    /// The screen that shows, or is being entered.
    pub screen: String,
    pub basis: Basis,
    pub time: Secs,
    pub input_locked: bool,
    /// The sounds that have started by now or belong to the present transition.
    pub sounds: Vec<Cue>,
    /// Empty while input is locked.
    pub widgets: Vec<Widget>,
    /// What went wrong in making it.
    pub problems: Problems,
}

/// One mesh in one pose.
pub struct Posed {
    /// What draw keys call it.
    pub name: String,
    /// None for label crops, which are made up on the spot.
    pub file: Option<Loaded<Mesh>>,
    pub mesh: Arc<Mesh>,
    pub clip: Option<Loaded<Clip>>,
    pub fraction: Fraction,
    pub pose: Pose,
    /// By corner.
    pub positions: Vec<Vec3>,
    /// By corner, what texels are multiplied by. Empty when unlit.
    pub shade: Vec<Vec3>,
    /// Depth-tested even when the rest of the frame is not.
    pub solid: bool,
}

#[derive(Clone)]
pub struct Draw {
    pub key: DrawKey,
    pub posed: Arc<Posed>,
    pub texture: TextureChain,
    pub basis: Basis,
    pub is_shadow: bool,
    pub hidden: Option<Hidden>,
    /// Its texture's alpha is taken as 1.
    pub opaque: bool,
    /// The user moved it.
    pub moved: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Hidden {
    Masked,
    JunkUvs,
    ClipNote,
    ShadowsOff,
    ByUser,
    NotSolo,
    NotYetPainted,
}

impl Hidden {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Masked => "this screen masks it",
            Self::JunkUvs => "its UVs are junk and would smear",
            Self::ClipNote => "a note in its clip hides the mesh",
            Self::ShadowsOff => "shadows are off",
            Self::ByUser => "you hid it",
            Self::NotSolo => "another draw is soloed",
            Self::NotYetPainted => "painting stops before it",
        }
    }
}

/// How a subset came by its texture. Each step overrides the one before.
#[derive(Clone)]
pub struct TextureChain {
    pub authored: String,
    pub template: Option<String>,
    /// Named by the machine file or, for a model, guessed from the mesh's name.
    pub fallback: Option<String>,
    pub swap: Option<SwapStep>,
    pub tried: Option<String>,
    pub file: Option<Loaded<Texture>>,
    /// What is sampled: the file, or a stand-in.
    pub pixels: Arc<Texture>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SwapStep {
    pub widget: String,
    pub mouse: Mouse,
    pub texture: String,
}

impl TextureChain {
    /// The name that won.
    pub fn wanted(&self) -> &str {
        let swap = self.swap.as_ref().map(|swap| &swap.texture);
        self.tried
            .as_ref()
            .or(swap)
            .or(self.fallback.as_ref())
            .or(self.template.as_ref())
            .unwrap_or(&self.authored)
    }

    /// The bare name of the file, or of the one that is missing.
    pub fn name(&self) -> &str {
        self.file.as_ref().map_or_else(|| self.wanted(), |file| &file.name)
    }
}

impl Posed {
    pub fn new(
        name: &str,
        mesh: &Loaded<Mesh>,
        clip: Option<Loaded<Clip>>,
        fraction: Fraction,
    ) -> Self {
        let pose = Pose::new(mesh, clip.as_deref(), fraction);
        let (positions, file) = (pose.positions(mesh), Some(mesh.clone()));
        Self {
            name: name.into(),
            file,
            mesh: mesh.data.clone(),
            clip,
            fraction,
            pose,
            positions,
            shade: Vec::new(),
            solid: false,
        }
    }

    pub fn corners(&self, triangle: &[u32; 3]) -> [Vec3; 3] {
        triangle.map(|corner| self.positions[corner as usize])
    }

    pub fn bounds(&self, subset: usize) -> Option<Bounds> {
        Bounds::of_triangles(self.mesh.subset_triangles(subset), &self.positions)
    }

    /// The box of those of a subset's triangles that face the retail camera.
    pub fn facing_bounds(&self, subset: usize) -> Option<Bounds> {
        let facing = self
            .mesh
            .subset_triangles(subset)
            .iter()
            .filter(|t| crate::rig::facing_area(self.corners(t)) > 1e-7);
        Bounds::of_triangles(facing, &self.positions)
    }
}

impl Draw {
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.posed.mesh.subset_triangles(self.key.subset)
    }

    pub fn shows(&self) -> bool {
        self.hidden.is_none()
    }

    pub fn mesh_name(&self) -> Option<String> {
        self.posed.file.as_ref().map(|file| file.name.to_string())
    }

    /// The files that it is made from.
    pub fn files(&self) -> impl Iterator<Item = FileId> {
        let Posed { file, clip, .. } = &*self.posed;
        [
            file.as_ref().map(|f| f.id),
            clip.as_ref().map(|f| f.id),
            self.texture.file.as_ref().map(|f| f.id),
        ]
        .into_iter()
        .flatten()
    }
}

impl Frame {
    pub fn is_model(&self) -> bool {
        self.row.is_empty()
    }

    pub fn shown(&self) -> impl Iterator<Item = &Draw> {
        self.draws.iter().filter(|draw| draw.shows())
    }

    pub fn draw_index(&self, key: &DrawKey) -> Option<usize> {
        let of_key = |shown: bool| {
            self.draws.iter().rposition(|draw| draw.key == *key && draw.shows() == shown)
        };
        of_key(true).or_else(|| of_key(false))
    }

    pub fn draw(&self, key: &DrawKey) -> Option<&Draw> {
        Some(&self.draws[self.draw_index(key)?])
    }

    pub fn posed(&self, name: &str) -> Option<&Arc<Posed>> {
        self.posed.iter().find(|posed| posed.name == name)
    }

    fn with_switches(&self, lens: Lens) -> Lens {
        Lens {
            cull: self.look.cull,
            depth: self.look.depth,
            wireframe: self.look.wireframe,
            ..lens
        }
    }

    /// The retail camera, placed in a picture of any size.
    pub fn retail_lens(&self, size: [u32; 2], letterbox: Letterbox) -> Lens {
        self.with_switches(Lens::retail(size, letterbox, self.scale))
    }

    /// The camera that the view asks for.
    pub fn lens(&self) -> Lens {
        match self.look.orbit {
            Some(orbit) => self.with_switches(Lens::orbiting(self.look.size, orbit, self.subject)),
            None => self.retail_lens(self.look.size, Letterbox::centred(self.look.size)),
        }
    }

    /// By draw: whether it is painted out of its mesh's authored order. As few are marked as will do.
    pub fn departures(&self) -> Vec<bool> {
        let mut departs = vec![false; self.draws.len()];
        for posed in &self.posed {
            let own = (0..self.draws.len())
                .filter(|&i| self.draws[i].shows() && self.draws[i].key.part == posed.name);
            let own: Vec<_> = own.collect();
            let subset = |place: usize| self.draws[own[place]].key.subset;
            // The longest rising run that ends at each place, and the place before it.
            let mut runs: Vec<(usize, Option<usize>)> = Vec::new();
            for place in 0..own.len() {
                let before =
                    (0..place).filter(|&p| subset(p) < subset(place)).max_by_key(|&p| runs[p].0);
                runs.push((before.map_or(1, |p| runs[p].0 + 1), before));
            }
            own.iter().for_each(|&index| departs[index] = true);
            let end = (0..own.len()).max_by_key(|&place| runs[place].0);
            std::iter::successors(end, |&place| runs[place].1)
                .for_each(|place| departs[own[place]] = false);
        }
        departs
    }
}
