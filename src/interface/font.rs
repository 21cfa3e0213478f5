//! The game's bitmap fonts: a sheet of glyphs in bands, each ended by a magenta marker.

use std::sync::{Arc, LazyLock};

use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::iso_8859_1::FONT_6X10;
use embedded_graphics::prelude::{OriginDimensions, Point};
use glam::{UVec2, Vec2};

use crate::formats::picture::Picture;
use crate::formats::text;
use crate::formats::texture::{Level, Texture};
use crate::units::TopDownUv;

/// Letters what has no font of its own here.
pub static STAND_IN: LazyLock<Arc<Font>> = LazyLock::new(|| Arc::new(Font::stand_in()));

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph {
    /// Its top left on the upright sheet.
    pub corner: UVec2,
    pub width: u32,
}

pub struct Font {
    /// Without the markers, which would bleed into the glyphs when the picture is scaled.
    pub sheet: Arc<Texture>,
    pub height: u32,
    first_code: usize,
    glyphs: Vec<Glyph>,
}

impl Font {
    /// `codes` are Windows-1252. None if the sheet has no markers in bands of this height.
    pub fn read(mut sheet: Picture, height: u32, codes: std::ops::Range<usize>) -> Option<Self> {
        // Alpha is not tested: one real sheet has opaque markers.
        let is_marker = |pixel: &[u8; 4]| pixel[..3] == [255, 0, 255];
        let mut glyphs = Vec::new();
        for top in (0..sheet.height).step_by(height.max(1) as usize) {
            let mut left = 0;
            for x in (0..sheet.width).filter(|&x| is_marker(&sheet.at(x, top))) {
                glyphs.push(Glyph { corner: UVec2::new(left, top), width: x - left });
                left = x + 1;
            }
        }
        glyphs.truncate(codes.len());
        for pixel in sheet.pixels.iter_mut().filter(|pixel| is_marker(pixel)) {
            *pixel = [0; 4];
        }
        (!glyphs.is_empty()).then(|| Self {
            sheet: Self::texture(&sheet),
            height,
            first_code: codes.start,
            glyphs,
        })
    }

    fn texture(sheet: &Picture) -> Arc<Texture> {
        Texture::new("RAW", vec![Level::from_upright(sheet)]).into()
    }

    /// A fixed-width public-domain font, with each glyph trimmed so that text takes no more room than the game's.
    fn stand_in() -> Self {
        let size = FONT_6X10.image.size();
        let cell = FONT_6X10.character_size;
        let is_ink = |x: u32, y: u32| {
            FONT_6X10.image.pixel(Point::new(x as i32, y as i32)).is_some_and(|pixel| pixel.is_on())
        };
        let sheet = Picture::from_fn(size.width, size.height, |x, y| {
            [255, 255, 255, 255 * u8::from(is_ink(x, y))]
        });
        let glyph = |code: u8| {
            let index = FONT_6X10.glyph_mapping.index(code.into()) as u32;
            let per_row = size.width / cell.width;
            let left = index % per_row * cell.width;
            let top = index / per_row * cell.height;
            let inked: Vec<_> = (left..left + cell.width)
                .filter(|&x| (top..top + cell.height).any(|y| is_ink(x, y)))
                .collect();
            let (first, last) = inked
                .first()
                .zip(inked.last())
                .map_or((left, left + 2), |(first, last)| (*first, *last));
            Glyph { corner: UVec2::new(first, top), width: last + 1 - first }
        };
        Self {
            sheet: Self::texture(&sheet),
            height: cell.height,
            first_code: 32,
            glyphs: (32..=255).map(glyph).collect(),
        }
    }

    /// A letter that the font lacks shows as a question mark, if it has that.
    pub fn glyph(&self, letter: char) -> Option<Glyph> {
        let glyph_of = |letter| {
            self.glyphs
                .get(usize::from(text::to_windows_1252(letter)?).checked_sub(self.first_code)?)
                .copied()
        };
        glyph_of(if letter.is_whitespace() { ' ' } else { letter }).or_else(|| glyph_of('?'))
    }

    /// Each glyph moves the pen on by its width and one pixel.
    pub fn advance(&self, line: &str) -> f32 {
        line.chars()
            .filter_map(|letter| self.glyph(letter))
            .map(|glyph| glyph.width as f32 + 1.0)
            .sum()
    }

    /// The glyph's top left and bottom right.
    pub fn uv(&self, glyph: Glyph) -> [TopDownUv; 2] {
        let level = &self.sheet.levels[0];
        let size = Vec2::new(level.width as f32, level.height as f32);
        [glyph.corner, glyph.corner + UVec2::new(glyph.width, self.height)]
            .map(|corner| TopDownUv(corner.as_vec2() / size))
    }

    /// As much of the start of a line as fits.
    pub fn cut<'a>(&self, line: &'a str, width: f32) -> &'a str {
        let mut pen = 0.0;
        let overflows = |letter: char| {
            pen += self.glyph(letter).map_or(0.0, |glyph| glyph.width as f32 + 1.0);
            pen > width + 1.0
        };
        &line[..line.find(overflows).unwrap_or(line.len())]
    }

    /// Breaks at spaces, at line ends, and at a backslash and n, which GAS leaves as it is.
    pub fn wrap(&self, text: &str, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.replace("\\n", "\n").lines() {
            let mut line = String::new();
            let mut pen = 0.0;
            for word in paragraph.split(' ') {
                let spaced = format!(" {word}");
                if !line.is_empty() && pen + self.advance(&spaced) > width {
                    lines.push(std::mem::take(&mut line));
                    pen = 0.0;
                }
                let added = if line.is_empty() { word } else { &spaced };
                pen += self.advance(added);
                line.push_str(added);
            }
            lines.push(line);
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_in_the_top_row_of_a_band_end_its_glyphs() {
        let markers = [(2, 0), (6, 0), (4, 1), (1, 3)];
        let sheet = Picture::from_fn(8, 6, |x, y| {
            if markers.contains(&(x, y)) { [255, 0, 255, 255] } else { [9; 4] }
        });
        let font = Font::read(sheet, 3, 32..256).unwrap();
        let placed = [' ', '!', '"']
            .map(|letter| font.glyph(letter).map(|glyph| (glyph.corner.to_array(), glyph.width)));
        assert_eq!(placed, [Some(([0, 0], 2)), Some(([3, 0], 3)), Some(([0, 3], 1))]);
        assert_eq!((font.advance("! \"#"), font.cut("!!!", 7.0)), (9.0, "!!"));
        assert_eq!(font.wrap("! ! !\\n\"", 11.0), ["! !", "!", "\""]);
        assert!(font.sheet.levels[0].texels.iter().all(|texel| texel[0] != 255));
    }
}
