//! Our own picture, as a fit looks for it.

use glam::{UVec2, Vec2};

use super::plane::Integral;
use crate::formats::picture::Picture;
use crate::scene::camera::Projection;

use crate::scene::sampling::Sampling;
use crate::scene::{Draw, Frame, raster};
use crate::units::PicturePx;

/// It is wider than the frame, since a screenshot at a smaller scale shows more.
const SIZE: [u32; 2] = [1000, 750];

pub struct Model {
    pub greys: Integral,
    /// By pixel: 1 + the place among the frame's posed meshes of the one that is seen, or 0.
    parts: Vec<u8>,
}

impl Model {
    pub fn of(frame: &Frame, sampling: Sampling) -> Self {
        let middle = PicturePx(UVec2::from(SIZE).as_vec2() / 2.0);
        let projection = Projection { sampling, ..Projection::flat(SIZE, middle, frame.scale.0) };
        let part_of = |draw: &Draw| {
            let place = frame.posed.iter().position(|(part, _)| *part == draw.key.part);
            place.and_then(|place| u8::try_from(place + 1).ok()).unwrap_or(0)
        };
        let parts_by_draw: Vec<_> = frame.draws.iter().map(part_of).collect();
        let bands = raster::in_bands(frame, &projection, Draw::shows, |band| {
            band.paint_and_tell(0, |draw| parts_by_draw[draw])
        });
        let (pixels, parts): (Vec<_>, Vec<_>) = bands.into_iter().unzip();
        let picture = Picture { width: SIZE[0], height: SIZE[1], pixels: pixels.concat() };
        Self { greys: Integral::of(&picture), parts: parts.concat() }
    }

    pub fn with_the_other_depth_test(frame: &Frame, sampling: Sampling) -> Self {
        let mut frame = frame.clone();
        for draw in frame.draws.iter_mut().filter(|draw| !draw.key.part.is_widget()) {
            draw.material.depth = !frame.options.depth;
        }
        Self::of(&frame, sampling)
    }

    /// At a point of the frame, counted from its middle.
    pub fn part_at(&self, from_middle: Vec2) -> u8 {
        let pixel = (self.greys.size / 2.0 + from_middle).as_uvec2();
        self.parts[(pixel.y * SIZE[0] + pixel.x) as usize]
    }
}
