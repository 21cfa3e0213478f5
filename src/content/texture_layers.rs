//! The layers of a texture, as its side file describes them.

use super::Content;
use crate::formats::Kind;
use crate::formats::gas::{Block, Document};
use crate::formats::texture::Texture;
use crate::sources::{FileId, Loaded, Place, Problems};
use crate::units::Secs;
use glam::{Affine2, Vec2};

pub const MOST_LAYERS: usize = 3;
const MOST_FRAMES: usize = 256;
/// In place of a texture's name. It is presumably a reflection, which we cannot make.
const ENVIRONMENT: &str = "environment";

/// The numbers are those of `render`'s shader.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    First = 0,
    Second = 1,
    Disable = 2,
    Modulate = 3,
    Modulate2x = 4,
    BlendByCurrentAlpha = 5,
    BlendByTextureAlpha = 6,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Argument {
    Texture = 0,
    /// The lit colour.
    Diffuse = 1,
    /// What the layers before it gave.
    Current = 2,
}

/// How a layer's colour, or its alpha, joins what is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Combiner {
    pub operation: Operation,
    pub arguments: [Argument; 2],
}

/// One layer at one instant.
#[derive(Clone)]
pub struct TextureLayer {
    /// From 1, as in the side file.
    pub number: usize,
    pub texture: Loaded<Texture>,
    pub uv_from_mesh: Affine2,
    /// In U and in V. Otherwise it is clamped.
    pub repeats: [bool; 2],
    pub colour: Combiner,
    pub alpha: Combiner,
    /// It scrolls, turns or has frames.
    pub moves: bool,
}

/// The keys of one layer.
struct Keys<'a> {
    block: &'a Block,
    number: usize,
}

impl Operation {
    const ALL: [(&str, Self); 7] = [
        ("arg1", Self::First),
        ("arg2", Self::Second),
        ("disable", Self::Disable),
        ("modulate", Self::Modulate),
        ("modulate2x", Self::Modulate2x),
        ("blendcurrentalpha", Self::BlendByCurrentAlpha),
        ("blendtexturealpha", Self::BlendByTextureAlpha),
    ];

    /// As side files have it.
    pub fn word(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

impl Keys<'_> {
    fn text(&self, key: &str) -> Option<&str> {
        self.block.get(&format!("layer{}{key}", self.number)).map(str::trim)
    }

    fn number(&self, key: &str) -> f32 {
        self.block.number(&format!("layer{}{key}", self.number)).unwrap_or(0.0)
    }

    fn line(&self, key: &str) -> usize {
        let key = format!("layer{}{key}", self.number);
        let found = self.block.attributes.iter().rfind(|each| each.key.eq_ignore_ascii_case(&key));
        found.map_or(self.block.line, |attribute| attribute.line)
    }

    fn one_of<T: Copy>(&self, key: &str, words: &[(&str, T)]) -> Option<T> {
        let text = self.text(key)?;
        words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, value)| *value)
    }

    /// `what` is `color` or `alpha`.
    fn combiner(&self, what: &str) -> Combiner {
        use Argument::{Current, Diffuse, Texture};
        let words = [("texture", Texture), ("diffuse", Diffuse), ("current", Current)];
        let argument =
            |(index, usual)| self.one_of(&format!("{what}arg{index}"), &words).unwrap_or(usual);
        Combiner {
            operation: self
                .one_of(&format!("{what}op"), &Operation::ALL)
                .unwrap_or(Operation::Modulate),
            arguments: [(1, Texture), (2, Current)].map(argument),
        }
    }
}

impl TextureLayer {
    /// One texture over another by its own alpha. Light takes a third layer, whose texel is not used.
    pub fn overlaid(under: &Loaded<Texture>, over: &Loaded<Texture>, is_lit: bool) -> Vec<Self> {
        use Argument::{Current, Diffuse};
        let layer = |number, texture: &Loaded<Texture>, operation: Operation, arguments| Self {
            number,
            texture: texture.clone(),
            uv_from_mesh: Affine2::IDENTITY,
            repeats: [true; 2],
            colour: Combiner { operation, arguments },
            alpha: Combiner {
                operation: if number == 1 { operation } else { Operation::Disable },
                arguments,
            },
            moves: false,
        };
        let mut layers = vec![
            layer(1, under, Operation::First, [Argument::Texture, Current]),
            layer(2, over, Operation::BlendByTextureAlpha, [Argument::Texture, Current]),
        ];
        layers.extend(is_lit.then(|| layer(3, under, Operation::Modulate, [Diffuse, Current])));
        layers
    }

    /// Alone, it would paint as a texture with no side file does.
    fn is_plain(&self) -> bool {
        let Combiner { operation, arguments: [first, second] } = self.colour;
        !self.moves
            && self.repeats == [true; 2]
            && operation == Operation::Modulate
            && (first == Argument::Texture) != (second == Argument::Texture)
    }
}

impl Content {
    fn layer(
        &self,
        keys: &Keys,
        file: FileId,
        time: Secs,
        problems: &mut Problems,
    ) -> Option<TextureLayer> {
        let frames = (keys.number("numframes") as usize).clamp(1, MOST_FRAMES);
        let period =
            Some(keys.number("secondsperframe")).filter(|&period| period > 0.0 && frames > 1);
        let key = format!(
            "texture{}",
            1 + period.map_or(0, |period| (time.0 / period) as usize % frames)
        );
        let place = Place { file, line: Some(keys.line(&key)) };
        let Some(name) = keys.text(&key).filter(|name| !name.is_empty()) else {
            problems.warn_at(self.sources(), place, &format!("layer {} has no {key}", keys.number));
            return None;
        };
        if name.eq_ignore_ascii_case(ENVIRONMENT) {
            return None;
        }
        let pair = |keys_of: [&str; 2]| Vec2::from(keys_of.map(|key| keys.number(key)));
        let shift = pair(["ushiftpersecond", "vshiftpersecond"]);
        let (turn, centre) =
            (keys.number("rotationpersecond"), pair(["rotationucenter", "rotationvcenter"]));
        Some(TextureLayer {
            number: keys.number,
            texture: self.need(name, Some(place), problems)?,
            uv_from_mesh: Affine2::from_angle_translation(turn * time.0, centre + shift * time.0)
                * Affine2::from_translation(-centre),
            repeats: ["uwrap", "vwrap"]
                .map(|key| keys.one_of(key, &[("false", ()), ("0", ())]).is_none()),
            colour: keys.combiner("color"),
            alpha: keys.combiner("alpha"),
            moves: period.is_some() || shift != Vec2::ZERO || turn != 0.0,
        })
    }

    /// Empty for an ordinary texture. `name` is what was asked for, and `texture` the file that was found.
    pub fn texture_layers(
        &self,
        name: &str,
        texture: &Loaded<Texture>,
        time: Secs,
        problems: &mut Problems,
    ) -> Vec<TextureLayer> {
        // A name may have a side file and no picture of its own.
        let file = if texture.name.eq_ignore_ascii_case(name) {
            self.side_file(texture.id)
        } else {
            self.locate(Kind::Gas, name)
        };
        let Some(document) = file.and_then(|file| self.library.load::<Document>(file).ok()) else {
            return Vec::new();
        };
        let Some(block) =
            document.root.child(name).filter(|block| block.get("layer1texture1").is_some())
        else {
            return Vec::new();
        };
        let count = (block.number("numlayers").unwrap_or(1.0) as usize).clamp(1, MOST_LAYERS);
        let each = (1..=count)
            .filter_map(|number| self.layer(&Keys { block, number }, document.id, time, problems));
        match Vec::from_iter(each) {
            layers if matches!(&layers[..], [only] if only.is_plain()) => Vec::new(),
            layers => layers,
        }
    }
}
