//! What a real game lays over its menu, and no file of ours describes.

use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};

use crate::formats::picture::Picture;
use crate::scene::fragment::{narrow, widen};
use crate::tests::Dice;
use crate::units::UI_SIZE;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Dialog,
    Tooltip,
    Counter,
    Hero,
    Sparks,
    Dust,
    Fire,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Clutter {
    pub kind: Kind,
    /// In the interface frame.
    corner: Vec2,
    size: Vec2,
    /// Of a dialog's or a hero's body.
    colour: Vec3,
    /// The seconds in which it shows.
    pub during: [f32; 2],
}

/// From 0 to 1, and always the same for the same numbers.
fn noise(numbers: [u32; 3]) -> f32 {
    let mix = |sum: u64, number| (sum ^ u64::from(number)).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 7;
    Dice(numbers.into_iter().fold(1, mix)).between(0.0, 1.0)
}

/// Rows of marks that stand for words.
fn is_lettering(at: Vec2, pitch: u32, words: u32) -> bool {
    let (x, y) = (at.x as u32, at.y as u32);
    y % pitch < 11 && x % 47 < 40 && noise([x / 2, y / 3, words]) < 0.4
}

impl Kind {
    pub const ALL: [Self; 7] = [
        Self::Dialog,
        Self::Tooltip,
        Self::Counter,
        Self::Hero,
        Self::Sparks,
        Self::Dust,
        Self::Fire,
    ];
}

impl Clutter {
    pub fn roll(kind: Kind, during: [f32; 2], dice: &mut Dice) -> Self {
        let mut within = |least: Vec2, most: Vec2| {
            vec2(dice.between(least.x, most.x), dice.between(least.y, most.y)).round()
        };
        let size = match kind {
            Kind::Dialog => within(vec2(240.0, 120.0), vec2(540.0, 440.0)),
            Kind::Tooltip => within(vec2(90.0, 20.0), vec2(260.0, 50.0)),
            Kind::Counter => within(vec2(30.0, 14.0), vec2(90.0, 24.0)),
            Kind::Hero => within(vec2(70.0, 170.0), vec2(120.0, 280.0)),
            Kind::Sparks | Kind::Dust | Kind::Fire => within(Vec2::splat(50.0), Vec2::splat(170.0)),
        };
        let corner = match kind {
            Kind::Dialog => (UI_SIZE - size) / 2.0 + within(Vec2::splat(-20.0), Vec2::splat(20.0)),
            Kind::Counter => within(Vec2::splat(4.0), Vec2::splat(16.0)),
            Kind::Hero => within(vec2(420.0, 130.0), vec2(660.0, 260.0)),
            _ => within(Vec2::splat(10.0), UI_SIZE - size - 10.0),
        };
        let level = if kind == Kind::Hero { 170.0 } else { 70.0 };
        let colour = Vec3::from([(); 3].map(|()| dice.between(0.15 * level, level).round()));
        Self { kind, corner, size, colour, during }
    }

    /// Whether it may hide this pixel of the interface frame.
    pub fn covers(&self, [x, y]: [u32; 2]) -> bool {
        let at = vec2(x as f32, y as f32) - self.corner;
        at.min_element() >= 0.0 && at.cmplt(self.size).all()
    }

    /// `at` is from its corner.
    fn over(&self, under: Vec3, at: Vec2, time: f32) -> Vec3 {
        const INK: Vec3 = Vec3::new(235.0, 225.0, 190.0);
        let margin = at.min(self.size - at).min_element();
        let off = at / self.size * 2.0 - 1.0;
        let fading = (1.0 - off.length_squared()).max(0.0);
        let tick = (time * 30.0) as u32;
        let speck = |side: f32| noise([(at.x / side) as u32, (at.y / side) as u32, tick]);
        match self.kind {
            Kind::Dialog if margin < 4.0 => Vec3::new(150.0, 125.0, 85.0),
            Kind::Dialog if margin > 30.0 && off.x < 0.2 && is_lettering(at, 40, 0) => INK,
            Kind::Dialog => self.colour,
            Kind::Tooltip if margin < 1.0 || (margin > 4.0 && is_lettering(at - 4.0, 15, 0)) => INK,
            Kind::Tooltip => under.lerp(self.colour, 0.8),
            Kind::Counter if is_lettering(at, 12, tick / 8) => Vec3::new(255.0, 255.0, 0.0),
            Kind::Hero => {
                let across = (off.x + 0.2 * (2.0 * time).sin() * (1.0 - off.y) / 2.0).abs();
                let body = match off.y {
                    ..-0.7 => 0.0..0.28,
                    ..0.15 => 0.0..0.75,
                    _ => 0.08..0.5,
                };
                let shade = (1.3 - across) * (0.85 + 0.15 * (at.y / 5.0).sin());
                if body.contains(&across) { self.colour * shade } else { under }
            }
            Kind::Sparks if speck(2.5) < 0.05 * fading => Vec3::new(255.0, 230.0, 140.0),
            Kind::Dust => under.lerp(Vec3::splat(150.0), fading * (0.3 + 0.15 * speck(9.0))),
            Kind::Fire => under + Vec3::new(255.0, 130.0, 25.0) * fading * (0.4 + 0.6 * speck(7.0)),
            Kind::Counter | Kind::Sparks => under,
        }
    }

    pub fn lay_over(&self, picture: &mut Picture, time: f32) {
        if !(self.during[0]..self.during[1]).contains(&time) {
            return;
        }
        let factor = picture.height as f32 / UI_SIZE.y;
        let [min, max] = [self.corner, self.corner + self.size].map(|at| (at * factor).as_uvec2());
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let at = (vec2(x as f32, y as f32) + 0.5) / factor - self.corner;
            let pixel = &mut picture.pixels[(y * picture.width + x) as usize];
            *pixel = narrow(self.over(widen(*pixel).truncate(), at, time).extend(255.0));
        }
    }
}
