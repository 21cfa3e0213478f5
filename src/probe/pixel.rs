//! A pixel's history: every triangle over it, bottom to top, and what became of each.

use super::raster::{self, blend, narrow};
use super::verdict::Verdict;
use crate::formats::picture::Rgba;
use crate::machine::Frame;
use crate::machine::syntax::DrawKey;
use crate::rig::ownership;
use crate::units::Uv;
use anyhow::{Result, ensure};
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
        let top = |least: f32| self.layers.iter().rfind(|layer| layer.share >= least);
        top(PICKABLE).or_else(|| top(COVERED))
    }
}

pub fn history(frame: &Frame, [x, y]: [u32; 2]) -> Result<History> {
    let lens = frame.lens();
    ensure!(
        x < lens.size[0] && y < lens.size[1],
        "pixel {x},{y} is outside the {}×{} picture",
        lens.size[0],
        lens.size[1]
    );
    let is_clipped =
        !(lens.clip[0]..lens.clip[2]).contains(&x) || !(lens.clip[1]..lens.clip[3]).contains(&y);
    let [red, green, blue] = lens.background;
    let (mut colour, mut nearest) = ([red, green, blue, 255], f32::MIN);
    let mut layers: Vec<Layer> = Vec::new();
    for triangle in
        raster::triangles(frame, &lens, |_| true).iter().filter(|t| !t.span(y, x..x + 1).is_empty())
    {
        let (draw, sample) = (&frame.draws[triangle.draw], triangle.sample(x, y));
        let (verdict, reason) = match draw.hidden {
            Some(hidden) => (Verdict::Hidden, hidden.reason()),
            None if lens.cull && !triangle.faces_viewer => {
                (Verdict::FacesAway, "culled: its back is toward the viewer")
            }
            None if is_clipped => (Verdict::OffScreen, "outside the 4:3 frame"),
            None if sample.is_discarded() => (Verdict::Transparent, "its texel is clear"),
            None if !triangle.is_in_front(&sample, &mut nearest, true) => {
                (Verdict::Covered, "behind an earlier draw")
            }
            None if draw.texture.file.is_none() => (Verdict::NoTexture, "its texture is missing"),
            None => (Verdict::Shown, ""),
        };
        let (before, paints) = (colour, matches!(verdict, Verdict::Shown | Verdict::NoTexture));
        if paints {
            colour = blend(colour, sample.colour);
            for under in layers.iter_mut().filter(|under| under.share >= COVERED) {
                under.share *= 1.0 - sample.alpha();
                if under.share < COVERED {
                    (under.verdict, under.reason, under.share) =
                        (Verdict::Covered, format!("by {}", draw.key), 0.0);
                }
            }
        }
        let mesh = &draw.posed.mesh;
        let (bone, bone_share) = ownership::owner(mesh, triangle.corners);
        layers.push(Layer {
            mesh: draw.mesh_name(),
            subset: draw.key.subset,
            bone: mesh.bones[bone].name.clone(),
            bone_share,
            verdict,
            reason: reason.into(),
            draw: draw.key.clone(),
            texture: draw.texture.name().into(),
            uv: sample.uv,
            texel: narrow(sample.texel),
            before,
            after: colour,
            share: if paints { sample.alpha() } else { 0.0 },
        });
    }
    Ok(History { pixel: [x, y], colour, layers })
}
