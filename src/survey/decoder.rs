//! Decodes the state codes from `<from>2<to>` clip names alone. No screen of the machine file is used.

use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::picture::Picture;
use crate::formats::prs::Clip;
use crate::inspect::verdict::area_in_frame;
use crate::machine::Machine;
use crate::object::{AnimationChoice, TextureSource};
use crate::project::{FrameBuilder, Shown, View};
use crate::rig::facing::{self, Aspect, Piece};
use crate::rig::{Bounds, Posed, ownership};
use crate::scene::camera::Projection;
use crate::scene::{Draw, Frame, raster};
use crate::sources::{Loaded, Problems};
use crate::units::{Fraction, PicturePx, Secs};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// In units; about two pixels.
const SEAM: f32 = 0.01;

/// The clips of one mesh.
#[derive(Clone, Serialize)]
pub struct Family {
    pub name: String,
    pub mesh: Option<String>,
    pub edges: Vec<Edge>,
    pub states: Vec<State>,
    pub seams: Vec<Seam>,
}

#[derive(Clone, Serialize)]
pub struct Edge {
    pub from: String,
    pub to: String,
    pub clip: String,
    #[serde(skip)]
    data: Loaded<Clip>,
}

#[derive(Clone, Serialize)]
pub struct State {
    pub code: String,
    /// The pose that stands for it.
    pub clip: String,
    pub fraction: Fraction,
    /// What faces the viewer here and not in every state.
    pub plates: Vec<Plate>,
    #[serde(skip)]
    pub crop: Option<Picture>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Plate {
    pub subset: usize,
    pub bone: String,
}

/// One clip ends where the next does not start.
#[derive(Clone, Serialize)]
pub struct Seam {
    pub ends: String,
    pub starts: String,
    /// The farthest that a vertex jumps, in units, and its bone.
    pub gap: f32,
    pub bone: String,
}

impl Family {
    /// The codes that a clip leads to from this one.
    pub fn onward(&self, code: &str) -> Vec<&str> {
        self.edges.iter().filter(|edge| edge.from == code).map(|edge| edge.to.as_str()).collect()
    }
}

impl Seam {
    pub fn sentence(&self, machine: &Machine) -> String {
        let ends = machine.short(&self.ends);
        let starts = machine.short(&self.starts);
        format!("{ends} ends {:.3} units from where {starts} starts, at {}", self.gap, self.bone)
    }
}

impl State {
    pub fn plate_names(&self) -> String {
        let bones: BTreeSet<_> = self.plates.iter().map(|plate| plate.bone.as_str()).collect();
        bones.into_iter().collect::<Vec<_>>().join(", ")
    }
}

/// `a_menu_mm2sp` gives `a_menu`, `mm` and `sp`.
fn split(name: &str) -> Option<(&str, &str, &str)> {
    let (family, tail) = name.rsplit_once('_')?;
    let (from, to) = tail.split_once('2')?;
    [from, to]
        .iter()
        .all(|code| !code.is_empty() && code.bytes().all(|b| b.is_ascii_alphabetic()))
        .then_some((family, from, to))
}

fn seams(mesh: &Loaded<Mesh>, edges: &[Edge]) -> Vec<Seam> {
    let at = |fraction| -> Vec<_> {
        edges
            .iter()
            .map(|edge| Posed::new(mesh, Some(edge.data.clone()), fraction).positions)
            .collect()
    };
    let starts = at(Fraction::START);
    let ends = at(Fraction::END);
    let mut seams = Vec::new();
    for (first, end) in edges.iter().zip(&ends) {
        for (next, start) in edges.iter().zip(&starts).filter(|(next, _)| next.from == first.to) {
            let jumps = end.iter().zip(start).map(|(a, b)| a.distance(*b)).enumerate();
            if let Some((corner, gap)) =
                jumps.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|jump| jump.1 > SEAM)
            {
                let bone = mesh.bones[mesh.corners[corner].main_bone()].name.clone();
                seams.push(Seam { ends: first.clip.clone(), starts: next.clip.clone(), gap, bone });
            }
        }
    }
    seams
}

/// The plates of one state that are among the `telling` pieces, by subset, and a picture of them.
fn plates(
    mut frame: Frame,
    posed: &Posed,
    telling: &[Vec<Piece>],
) -> (Vec<Plate>, Option<Picture>) {
    let mesh = &posed.mesh;
    let mut plates = BTreeSet::new();
    let mut points = Vec::new();
    let is_art = |draw: &&Draw| !draw.is_shadow && !ownership::has_junk_uvs(mesh, draw.key.subset);
    for subset in frame.draws.iter().filter(is_art).map(|draw| draw.key.subset) {
        let shows = |piece: &&Piece| area_in_frame(piece, posed, frame.scale) > 4.0;
        for piece in telling[subset].iter().filter(shows) {
            plates.insert(Plate { subset, bone: mesh.bones[piece.bone].name.clone() });
            points.extend(piece.front(&posed.positions).flatten());
        }
    }
    frame.draws.retain(|draw| plates.iter().any(|plate| plate.subset == draw.key.subset));
    let crop = Bounds::around(points).map(|bounds| {
        let scale = frame.scale.0.min(800.0 / bounds.size().truncate().max_element());
        let size = (bounds.size().truncate() * scale).ceil().as_uvec2().max(glam::UVec2::ONE);
        let origin = PicturePx(glam::Vec2::new(-bounds.min.x, bounds.max.y) * scale);
        raster::paint(
            &frame,
            &Projection {
                background: [46, 38, 32, 255],
                ..Projection::flat(size.into(), origin, scale)
            },
        )
    });
    (plates.into_iter().collect(), crop)
}

fn states(builder: &FrameBuilder, mesh: Option<&Loaded<Mesh>>, edges: &[Edge]) -> Vec<State> {
    // A state is where a clip ends or, if none ends there, where one starts.
    let mut poses = BTreeMap::new();
    for (code, edge, at) in edges
        .iter()
        .map(|e| (&e.to, e, Fraction::END))
        .chain(edges.iter().map(|e| (&e.from, e, Fraction::START)))
    {
        poses.entry(code).or_insert((edge, at));
    }
    let frame = |&(edge, at): &(&Edge, Fraction)| {
        let shown = Shown::Mesh {
            mesh: mesh?.name.to_string(),
            texture_source: TextureSource::default(),
            animation: AnimationChoice::Clip(edge.clip.clone()),
        };
        let time = (at < Fraction::END).then_some(Secs::ZERO);
        let frame = builder.frame(&View { shown, time, ..View::default() }).ok()?;
        let posed = frame.posed(&builder.key_of(mesh?))?.clone();
        Some((frame, posed))
    };
    let frames: Vec<_> = poses.values().map(frame).collect();
    let faces_in_all = |piece: &Piece| {
        let mut poses = frames.iter().flatten().map(|(_, posed)| posed);
        poses.all(|posed| piece.aspect(&posed.positions) == Aspect::Facing)
    };
    let telling_of = |mesh: &Mesh, subset| {
        let mut pieces = facing::pieces(mesh, subset, None);
        pieces.retain(|piece| !faces_in_all(piece));
        pieces
    };
    let telling: Vec<_> = mesh
        .iter()
        .flat_map(|mesh| (0..mesh.subsets.len()).map(|subset| telling_of(mesh, subset)))
        .collect();
    let mut states = Vec::new();
    for ((code, (edge, fraction)), frame) in poses.into_iter().zip(frames) {
        let (plates, crop) =
            frame.map(|(frame, posed)| plates(frame, &posed, &telling)).unwrap_or_default();
        states.push(State { code: code.clone(), clip: edge.clip.clone(), fraction, plates, crop });
    }
    states
}

/// The family with the most clips comes first.
pub fn decode(builder: &FrameBuilder, problems: &mut Problems) -> Vec<Family> {
    let content = &builder.content;
    let mut groups: BTreeMap<String, Vec<Edge>> = BTreeMap::new();
    for id in content.named(Kind::Clip, "") {
        let name = content.sources().stem(id).to_ascii_lowercase();
        if let Some((family, from, to)) = split(&name)
            && let Some(data) = content.library.load_noting(id, problems)
        {
            groups.entry(family.into()).or_default().push(Edge {
                from: from.into(),
                to: to.into(),
                clip: name.clone(),
                data,
            });
        }
    }
    let family = |(name, edges): (String, Vec<Edge>)| {
        let namesake = name
            .strip_prefix('a')
            .and_then(|rest| content.get::<Mesh>(&format!("m{rest}"), problems));
        let mesh = namesake.or_else(|| builder.mesh_for(&edges[0].data));
        let states = states(builder, mesh.as_ref(), &edges);
        let seams = mesh.iter().flat_map(|mesh| seams(mesh, &edges)).collect();
        Family { name, mesh: mesh.map(|mesh| mesh.name.to_string()), edges, states, seams }
    };
    // One such name alone is chance.
    let mut families: Vec<_> =
        groups.into_iter().filter(|(_, edges)| edges.len() > 1).map(family).collect();
    families.sort_by_key(|family| std::cmp::Reverse(family.edges.len()));
    families
}
