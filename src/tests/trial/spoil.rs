//! Makes of a frame what a person would hand in: lit otherwise, and spoilt on its way to a file.

use glam::{Vec2, Vec3, Vec4, vec2};

use crate::formats::picture::Picture;
use crate::scene::fragment::{narrow, widen};
use crate::scene::{Frame, Geometry};
use crate::tests::{Dice, as_jpeg};
use crate::units::{UI_SIZE, UiRect};

const BAYER: [[f32; 4]; 4] =
    [[0.0, 8.0, 2.0, 10.0], [12.0, 4.0, 14.0, 6.0], [3.0, 11.0, 1.0, 9.0], [15.0, 7.0, 13.0, 5.0]];

/// A screenshot, with the truth about it.
pub struct Spoilt {
    pub picture: Picture,
    /// Where the frame's top left lies in it, and how large the frame is there.
    pub corner: Vec2,
    pub span: Vec2,
    pub story: Vec<String>,
}

/// Lights of its own for each part: an ambience, one or two coloured lights, and at times a lamp nearby.
pub fn relight(frame: &mut Frame, dice: &mut Dice) {
    for (part, posed) in frame.posed.clone() {
        let ambience = Vec3::splat(dice.between(0.25, 0.65));
        let light = |dice: &mut Dice| {
            let toward =
                Vec3::new(dice.between(-0.8, 0.8), dice.between(-0.3, 0.9), dice.between(0.4, 1.0))
                    .normalize();
            (
                toward,
                Vec3::new(1.0, dice.between(0.85, 1.0), dice.between(0.7, 1.0))
                    * dice.between(0.25, 0.8),
            )
        };
        let lights: Vec<_> = (0..1 + dice.below(2)).map(|_| light(dice)).collect();
        let lamp = dice.chance(30).then(|| {
            vec2(dice.between(-400.0, 400.0), dice.between(-300.0, 300.0)) / frame.scale.0
        });
        let shade = |(normal, position): (Vec3, &Vec3)| {
            let lit: Vec3 = lights
                .iter()
                .map(|(toward, colour)| *colour * normal.normalize_or_zero().dot(*toward).max(0.0))
                .sum();
            let near = lamp.map_or(1.0, |lamp| {
                1.0 / (1.0 + (lamp.distance(position.truncate()) * frame.scale.0 / 600.0).powi(2))
            });
            (ambience + lit * near).min(Vec3::ONE)
        };
        let shades: std::sync::Arc<[Vec3]> =
            posed.pose.normals(&posed.mesh).into_iter().zip(&posed.positions).map(shade).collect();
        for draw in frame.draws.iter_mut().filter(|draw| draw.key.part == part) {
            if let Geometry::Posed { shade, .. } = &mut draw.geometry {
                *shade = Some(shades.clone());
            }
        }
    }
}

fn paint_where(picture: &mut Picture, rect: UiRect, colour: impl Fn(Vec2) -> Option<[u8; 4]>) {
    let factor = picture.height as f32 / UI_SIZE.y;
    let [left, top, right, bottom] = rect.edges().map(|edge| (edge * factor) as u32);
    for (x, y) in (top..bottom.min(picture.height))
        .flat_map(|y| (left..right.min(picture.width)).map(move |x| (x, y)))
    {
        if let Some(colour) = colour(vec2(x as f32, y as f32) / factor - rect.min.0) {
            picture.pixels[(y * picture.width + x) as usize] = colour;
        }
    }
}

/// Lines of marks that stand for words.
pub fn scribble(picture: &mut Picture, rect: UiRect) {
    paint_where(picture, rect, |at| {
        let (x, y) = (at.x as u32, at.y as u32);
        (y < 70 && y % 16 > 6 && x < 60 + y / 16 * 37 && (x * 7 + y * 3) % 11 < 4 && x % 41 < 34)
            .then_some([250, 245, 200, 255])
    });
}

/// An arrow or a sword, with its tip at a point of the frame.
pub fn cursor(picture: &mut Picture, tip: Vec2, dice: &mut Dice) {
    let size = dice.between(18.0, 40.0);
    let is_sword = dice.chance(50);
    paint_where(picture, [tip.x, tip.y, tip.x + size, tip.y + size].into(), |at| {
        let along = (at.x + at.y) / 2.0 / size;
        let across = (at.x - at.y).abs();
        let inside = if is_sword {
            (if (0.66..0.76).contains(&along) { 11.0 } else { 4.5 }) - across
        } else {
            (at.y * 0.65 - at.x).min(at.x).min(size * 0.85 - at.y)
        };
        (inside >= 0.0).then_some(if inside < 1.2 {
            [10, 10, 10, 255]
        } else {
            [235, 235, 240, 255]
        })
    });
}

fn each_pixel(picture: &Picture, change: impl Fn(u32, u32, Vec4) -> Vec4) -> Picture {
    Picture::from_fn(picture.width, picture.height, |x, y| {
        narrow(change(x, y, widen(picture.at(x, y))).with_w(255.0))
    })
}

fn resized(picture: &Picture, [width, height]: [u32; 2], shift: Vec2, is_smooth: bool) -> Picture {
    let step = vec2(picture.width as f32 / width as f32, picture.height as f32 / height as f32);
    let last = vec2(picture.width as f32, picture.height as f32) - 1.0;
    Picture::from_fn(width, height, |x, y| {
        let at = ((vec2(x as f32, y as f32) + 0.5 - shift) * step - 0.5).clamp(Vec2::ZERO, last);
        let at = if is_smooth { at } else { at.round() };
        let low = at.as_uvec2();
        let high = at.ceil().as_uvec2();
        let share = at.fract();
        let row = |y| widen(picture.at(low.x, y)).lerp(widen(picture.at(high.x, y)), share.x);
        narrow(row(low.y).lerp(row(high.y), share.y))
    })
}

impl Spoilt {
    fn tell(&mut self, words: String, picture: Picture) {
        self.story.push(words);
        self.picture = picture;
    }

    /// Puts it on a canvas of another size, with a desktop wherever it does not reach.
    fn reframe(&mut self, words: &str, [width, height]: [u32; 2], [left, top]: [i32; 2]) {
        let inner = &self.picture;
        let outer = Picture::from_fn(width, height, |x, y| {
            match (x.wrapping_add_signed(-left), y.wrapping_add_signed(-top)) {
                (x, y) if x < inner.width && y < inner.height => inner.at(x, y),
                _ if (top - 24..top).contains(&(y as i32)) => [30, 70, 160, 255],
                _ => [
                    60 + (x / 30) as u8,
                    110 + (y / 20) as u8,
                    if (x / 50 + y / 50) % 7 == 0 { 220 } else { 140 },
                    255,
                ],
            }
        });
        self.corner += vec2(left as f32, top as f32);
        self.tell(format!("{words} {width}x{height}{left:+}{top:+}"), outer);
    }

    pub fn of(picture: Picture, dice: &mut Dice) -> Self {
        let size = picture.size();
        let mut spoilt = Self {
            corner: Vec2::ZERO,
            span: vec2(size[0] as f32, size[1] as f32),
            story: vec![format!("{}x{}", size[0], size[1])],
            picture,
        };
        if dice.chance(40) {
            let steps = Vec4::new(31.0, 63.0, 31.0, 1.0) / 255.0;
            let dithered = each_pixel(&spoilt.picture, |x, y, colour| {
                (colour * steps + BAYER[y as usize % 4][x as usize % 4] / 16.0).floor() / steps
            });
            spoilt.tell("16-bit".into(), dithered);
        }
        if dice.chance(50) {
            let gamma = dice.between(0.7, 1.4);
            spoilt.tell(
                format!("gamma {gamma:.2}"),
                each_pixel(&spoilt.picture, |_, _, colour| (colour / 255.0).powf(gamma) * 255.0),
            );
        }
        let monitor = if dice.chance(55) {
            *dice.pick(&[
                [1920, 1080],
                [1280, 1024],
                [1366, 768],
                [1680, 1050],
                [1600, 1200],
                [2560, 1080],
            ])
        } else {
            size
        };
        let shift = if dice.chance(40) { Vec2::splat(0.5) } else { Vec2::ZERO };
        let is_smooth = shift != Vec2::ZERO || dice.chance(70);
        if monitor != size || shift != Vec2::ZERO {
            spoilt.corner = shift;
            spoilt.span = vec2(monitor[0] as f32, monitor[1] as f32);
            spoilt.tell(
                format!("to {}x{} smooth={is_smooth} shift={}", monitor[0], monitor[1], shift.x),
                resized(&spoilt.picture, monitor, shift, is_smooth),
            );
        }
        match dice.below(5) {
            0 => {
                // One edge is kept: with none, the scale cannot be known.
                let mut cuts = [0, 1, 0, 1]
                    .map(|axis| (monitor[axis] as f32 * dice.between(0.0, 0.15)) as u32);
                cuts[dice.below(4)] = 0;
                spoilt.reframe(
                    "crop",
                    [monitor[0] - cuts[0] - cuts[2], monitor[1] - cuts[1] - cuts[3]],
                    [-(cuts[0] as i32), -(cuts[1] as i32)],
                );
            }
            1 => {
                let margins = [0; 4].map(|_| 8 + dice.below(260) as u32);
                spoilt.reframe(
                    "desktop",
                    [monitor[0] + margins[0] + margins[2], monitor[1] + margins[1] + margins[3]],
                    [margins[0] as i32, margins[1] as i32],
                );
            }
            _ => {}
        }
        if dice.chance(55) {
            let quality = 60 + dice.below(36) as u8;
            spoilt.tell(format!("JPEG {quality}"), as_jpeg(&spoilt.picture, quality));
        }
        spoilt
    }

    /// Whether a pixel of the 800×600 frame is in the picture.
    pub fn shows(&self, [x, y]: [u32; 2]) -> bool {
        let at = self.corner + vec2(x as f32, y as f32) / UI_SIZE * self.span;
        at.min_element() >= 0.0
            && at.x < self.picture.width as f32
            && at.y < self.picture.height as f32
    }
}
