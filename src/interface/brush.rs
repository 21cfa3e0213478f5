//! Turns rects, pictures and text into one widget's draws.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::font::{Font, STAND_IN};
use super::style::Justify;
use super::ui_assets::UiAssets;
use crate::content::TextureBinding;
use crate::scene::camera::Scale;
use crate::scene::draw::{Vertex, WHITE, Wrap};
use crate::scene::{Basis, Draw, Geometry, Material, PartKey};
use crate::sources::{Place, Problems};
use crate::units::{UiPx, UiRect, Uv};

/// In front of the machine, for the orbit camera.
const DEPTH: f32 = 0.7;
pub const WHOLE: [Uv; 2] = [Uv(Vec2::ZERO), Uv(Vec2::ONE)];
const MISSING: Vec4 = Vec4::new(1.0, 0.45, 1.0, 1.0);
const MISSING_FILL: Vec4 = Vec4::new(0.12, 0.04, 0.14, 0.8);

/// A font to write with.
pub struct Pen {
    pub font: Arc<Font>,
    /// None if it stands in for one that is missing.
    binding: Option<TextureBinding>,
    colour: Vec4,
}

pub struct Brush<'a> {
    pub ui_assets: &'a UiAssets,
    pub scale: Scale,
    pub key: &'a PartKey,
    pub place: Place,
    pub tint: Vec4,
    /// Whether what is painted now is ours, in place of something that we lack.
    pub stands_in: bool,
    /// Whether missing art is labelled. A widget with a caption needs no label.
    pub labels: bool,
    pub draws: Vec<Draw>,
    pub problems: &'a mut Problems,
}

pub fn size_of(binding: &TextureBinding) -> Option<Vec2> {
    binding
        .file
        .as_ref()
        .map(|file| Vec2::new(file.levels[0].width as f32, file.levels[0].height as f32))
}

impl Brush<'_> {
    /// `uv` is at the bottom left and at the top right.
    fn quad(&self, rect: UiRect, [low, high]: [Uv; 2]) -> [Vertex; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| {
            let point = UiPx(rect.min.0 + rect.size() * share.with_y(1.0 - share.y));
            Vertex {
                position: self.scale.world_from_ui(point).with_z(DEPTH),
                uv: Uv(low.0 + (high.0 - low.0) * share),
                shade: Vec3::ONE,
            }
        })
    }

    fn push(&mut self, quads: Vec<[Vertex; 4]>, material: Material) -> &mut Draw {
        let draw = Draw::new(
            self.key.draw(self.draws.len()),
            Geometry::of_quads(quads),
            material,
            Basis::Guess,
        );
        self.draws.push_mut(Draw { source: Some(self.place), is_stand_in: self.stands_in, ..draw })
    }

    pub fn binding(&mut self, name: &str) -> TextureBinding {
        self.ui_assets.binding(name, self.place, self.problems)
    }

    pub fn picture(&mut self, binding: TextureBinding, rect: UiRect, uv: [Uv; 2], wrap: Wrap) {
        if binding.file.is_none() {
            return self.missing(rect, binding);
        }
        let material = Material { tint: self.tint, wrap, ..Material::of(&WHITE) };
        let draw = self.push(vec![self.quad(rect, uv)], material);
        draw.binding = binding;
        draw.bind_texture(&WHITE);
    }

    pub fn fill(&mut self, rects: &[UiRect], tint: Vec4) -> &mut Draw {
        let quads = rects.iter().map(|&rect| self.quad(rect, WHOLE)).collect();
        self.push(quads, Material { tint, ..Material::of(&WHITE) })
    }

    pub fn border(&mut self, rect: UiRect, colour: Vec4) {
        let [left, top, right, bottom] = rect.edges();
        let sides = [
            [left, top, right, top + 1.0],
            [left, bottom - 1.0, right, bottom],
            [left, top, left + 1.0, bottom],
            [right - 1.0, top, right, bottom],
        ];
        self.fill(&sides.map(UiRect::from), colour);
    }

    /// A rect with the name of the art that belongs there.
    pub fn missing(&mut self, rect: UiRect, binding: TextureBinding) {
        let stood_in = std::mem::replace(&mut self.stands_in, true);
        let pen = Pen { font: STAND_IN.clone(), binding: None, colour: MISSING };
        // Names differ at their ends, so that is what is kept of a long one.
        let name = binding.name().to_owned();
        let fitting = name
            .char_indices()
            .map(|(at, _)| &name[at..])
            .find(|tail| pen.font.advance(tail) < rect.size().x - 4.0);
        self.fill(&[rect], MISSING_FILL).binding = binding;
        self.border(rect, MISSING);
        if let Some(label) = fitting.filter(|_| self.labels && rect.size().y >= 12.0) {
            self.write(&pen, &[(label, rect.moved(Vec2::new(3.0, 2.0)))], Justify::Left);
        }
        self.stands_in = stood_in;
    }

    pub fn pen(&mut self, font: &str, colour: Vec4) -> Pen {
        match self.ui_assets.font(font) {
            Ok((font, binding)) => Pen { font, binding: Some(binding), colour },
            Err(cause) => {
                let named = if font.is_empty() {
                    "a text names no font".into()
                } else {
                    format!("the font {font}: {cause}")
                };
                self.problems.warn(format!("{named}; a plain one stands in"));
                Pen { font: STAND_IN.clone(), binding: None, colour }
            }
        }
    }

    /// Each line starts at the top of its rect, and is not clipped to it.
    pub fn write(&mut self, pen: &Pen, lines: &[(&str, UiRect)], justify: Justify) {
        let mut quads = Vec::new();
        for (line, rect) in lines {
            let slack = rect.size().x - pen.font.advance(line);
            let mut corner = rect.min.0
                + Vec2::X
                    * match justify {
                        Justify::Left => 0.0,
                        Justify::Centre => (slack / 2.0).floor(),
                        Justify::Right => slack,
                    };
            for glyph in line.chars().filter_map(|letter| pen.font.glyph(letter)) {
                let size = Vec2::new(glyph.width as f32, pen.font.height as f32);
                let [top_left, bottom_right] = pen.font.uv(glyph).map(|uv| uv.bottom_up().0);
                let uv = [Uv(top_left.with_y(bottom_right.y)), Uv(bottom_right.with_y(top_left.y))];
                quads.push(self.quad(UiRect::spanning(UiPx(corner), UiPx(corner + size)), uv));
                corner.x += size.x + 1.0;
            }
        }
        if !quads.is_empty() {
            let material =
                Material { tint: pen.colour, wrap: Wrap::Clamp, ..Material::of(&pen.font.sheet) };
            let draw = self.push(quads, material);
            draw.is_stand_in |= pen.binding.is_none();
            draw.binding = pen.binding.clone().unwrap_or_default();
        }
    }
}
