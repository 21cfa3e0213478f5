//! A pixel's history: every triangle over it, bottom to top, and what became of each.

use super::verdict::Verdict;
use crate::formats::picture::Rgba;
use crate::scene::camera::Projection;
use crate::scene::fragment::{Fate, blend, layered_colour, narrow};
use crate::scene::raster::{Sample, Triangle};
use crate::scene::{Draw, DrawKey, Frame, Material, raster};
use crate::units::Uv;
use anyhow::{Result, ensure};
use glam::{UVec2, Vec3, Vec4};
use serde::Serialize;

/// A layer that gives less of the final colour than this is covered.
const COVERED: f32 = 0.01;
/// A click goes through anything fainter than this.
const PICKABLE: f32 = 0.3;

#[derive(Clone, Debug, Serialize)]
pub struct Layer {
    pub mesh: Option<String>,
    pub subset: usize,
    /// The triangle's owner, and its share of the triangle's weight.
    pub bone: String,
    pub bone_share: f32,
    pub verdict: Verdict,
    pub reason: String,
    pub draw: DrawKey,
    pub texture: String,
    pub uv: Uv,
    pub texel: Rgba,
    pub before: Rgba,
    pub after: Rgba,
    /// How much of the final colour is this layer's.
    pub share: f32,
    /// The triangle's corner that is nearest the pixel, if it is of a mesh.
    pub vertex: Option<NearestVertex>,
    /// Empty for an ordinary texture.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub texture_layers: Vec<LayerTexel>,
}

/// What one layer of a texture gives to a fragment.
#[derive(Clone, Debug, Serialize)]
pub struct LayerTexel {
    pub layer: usize,
    pub texture: String,
    pub operation: &'static str,
    pub uv: Uv,
    pub texel: Rgba,
    /// How much of the fragment's colour would go if this texel were black.
    pub share: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct NearestVertex {
    pub position: Vec3,
    /// Heaviest first.
    pub weights: Vec<BoneWeight>,
}

#[derive(Clone, Debug, Serialize)]
pub struct BoneWeight {
    pub bone: String,
    pub weight: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct History {
    pub pixel: [u32; 2],
    pub colour: Rgba,
    pub layers: Vec<Layer>,
}

impl Layer {
    /// With the bone's share where others have some too.
    pub fn owner(&self) -> String {
        if self.bone_share < 0.995 {
            format!("{} {:.0}%", self.bone, self.bone_share * 100.0)
        } else {
            self.bone.clone()
        }
    }
}

impl History {
    /// What a click on the pixel means: the top layer that one can really see.
    pub fn picked(&self) -> Option<&Layer> {
        let layers = self.layers.iter().filter(|layer| !layer.draw.part.is_aid());
        let top = |least: f32| layers.clone().rfind(|layer| layer.share >= least);
        top(PICKABLE).or_else(|| top(COVERED))
    }
}

impl NearestVertex {
    /// Such as "Spine 70%, Neck 30%".
    pub fn words(&self) -> String {
        let each = self
            .weights
            .iter()
            .map(|weight| format!("{} {:.0}%", weight.bone, weight.weight * 100.0));
        each.collect::<Vec<_>>().join(", ")
    }
}

impl LayerTexel {
    /// Such as "layer 2, b_fire (modulate): 40% of the colour".
    pub fn words(&self) -> String {
        let Self { layer, texture, operation, share, .. } = self;
        format!("layer {layer}, {texture} ({operation}): {:.0}% of the colour", share * 100.0)
    }
}

fn layer_texels(
    material: &Material,
    triangle: &Triangle<&Material>,
    sample: &Sample,
) -> Vec<LayerTexel> {
    let read: Vec<_> = triangle.layer_texels(sample.uv, sample.depth).collect();
    let brightness = |colour: Vec4| colour.truncate().element_sum();
    let share_of = |wanted: usize| {
        let texels = read.iter().enumerate();
        let blackened = texels
            .map(|(index, (_, texel))| if index == wanted { Vec4::W * texel.w } else { *texel });
        let without = layered_colour(material, blackened, sample.shade);
        (brightness(sample.colour) - brightness(without)) / brightness(sample.colour).max(1.0)
    };
    let each = material.layers.iter().zip(&read).enumerate();
    each.map(|(index, (layer, &(uv, texel)))| LayerTexel {
        layer: layer.number,
        texture: layer.texture.name.to_string(),
        operation: layer.colour.operation.word(),
        uv,
        texel: narrow(texel),
        share: share_of(index),
    })
    .collect()
}

fn nearest_vertex(
    draw: &Draw,
    face: usize,
    projection: &Projection,
    pixel: [u32; 2],
) -> Option<NearestVertex> {
    let posed = draw.posed()?;
    let centre = UVec2::from(pixel).as_vec2() + 0.5;
    let distance = |corner: &usize| projection.project(posed.positions[*corner]).0.distance(centre);
    let corners = posed.mesh.subset_triangles(draw.key.subset)[face].map(|corner| corner as usize);
    let corner = corners.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let weight = |(bone, weight): (usize, f32)| BoneWeight {
        bone: posed.mesh.bones[bone].name.clone(),
        weight,
    };
    Some(NearestVertex {
        position: posed.positions[corner],
        weights: posed.mesh.corners[corner].influences().map(weight).collect(),
    })
}

pub fn history(frame: &Frame, [x, y]: [u32; 2]) -> Result<History> {
    let projection = frame.projection();
    ensure!(
        x < projection.size[0] && y < projection.size[1],
        "pixel {x},{y} is outside the {}×{} picture",
        projection.size[0],
        projection.size[1]
    );
    let mut colour = projection.background;
    let mut nearest = f32::MIN;
    let mut layers: Vec<Layer> = Vec::new();
    for triangle in raster::triangles_over(frame, &projection, [x, y]) {
        let draw = &frame.draws[triangle.draw];
        let sample = triangle.sample(x, y);
        let fate = triangle.fate([x, y], &sample, &mut nearest, draw.shows());
        let (verdict, reason) = match (draw.hidden, fate) {
            (Some(hidden), _) => (Verdict::Hidden, hidden.reason()),
            (_, Fate::Culled) => (Verdict::FacesAway, "culled: its back is toward the viewer"),
            (_, Fate::Clipped) => (Verdict::OffScreen, "outside the 4:3 frame, or its window"),
            (_, Fate::Clear) => (Verdict::Transparent, "its texel is clear"),
            (_, Fate::Behind) => (Verdict::Covered, "behind an earlier draw"),
            (_, Fate::Lands) if draw.lacks_texture() => {
                (Verdict::NoTexture, "its texture is missing")
            }
            (_, Fate::Lands) => (Verdict::Shown, ""),
        };
        let before = colour;
        let paints = matches!(verdict, Verdict::Shown | Verdict::NoTexture);
        if paints {
            colour = blend(colour, sample.colour);
            for under in layers.iter_mut().filter(|under| under.share >= COVERED) {
                under.share *= 1.0 - sample.alpha();
                if under.share < COVERED {
                    under.verdict = Verdict::Covered;
                    under.reason = format!("by {}", draw.key);
                    under.share = 0.0;
                }
            }
        }
        let (bone, bone_share) = match draw.posed().zip(draw.owner(triangle.face)) {
            Some((posed, (bone, share))) => (posed.mesh.bones[bone].name.clone(), share),
            None => (draw.key.part.to_string(), 1.0),
        };
        layers.push(Layer {
            mesh: draw.mesh_name(),
            subset: draw.key.subset,
            bone,
            bone_share,
            verdict,
            reason: reason.into(),
            draw: draw.key.clone(),
            texture: draw.binding.name().into(),
            uv: sample.uv,
            texel: narrow(sample.texel),
            before,
            after: colour,
            share: if paints { sample.alpha() } else { 0.0 },
            vertex: nearest_vertex(draw, triangle.face, &projection, [x, y]),
            texture_layers: layer_texels(&draw.material, &triangle, &sample),
        });
    }
    Ok(History { pixel: [x, y], colour, layers })
}
