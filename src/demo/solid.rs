//! Slabs, gears and turned pieces, in interface pixels: Y down, Z toward the viewer.
//!
//! A solid is modelled over its sprite and takes its colours from straight in front, so it looks
//! head-on as the sprite does. Walls take the colours just inside the outline.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec2};

use super::paint::Sprite;

/// Outlines stand this far outside the paint, whose own soft edge then smooths them.
const MARGIN: f32 = 0.6;
/// How far inside the outline a wall takes its colour.
const WALL_PAINT: f32 = 2.2;

#[derive(Clone, Copy)]
pub struct Point {
    pub place: Vec3,
    pub normal: Vec3,
    /// Where on the sprite it takes its colour.
    pub paint: Vec2,
}

/// Later triangles lie over earlier ones, since the menu has no depth test. Their winding is
/// settled by the normals when they are added to a mesh.
#[derive(Clone, Default)]
pub struct Solid {
    pub points: Vec<Point>,
    pub triangles: Vec<[u32; 3]>,
}

/// A closed line, clockwise on screen, all of which can be seen from its middle.
#[derive(Clone)]
pub struct Outline(Vec<Vec2>);

fn painted(at: Vec2, z: f32, normal: Vec3) -> Point {
    Point { place: at.extend(z), normal, paint: at }
}

impl Outline {
    pub fn of(corners: &[Vec2]) -> Self {
        Self(corners.into())
    }

    pub fn rect(left: f32, top: f32, right: f32, bottom: f32) -> Self {
        let (left, right) = (left.min(right), left.max(right));
        Self::of(&[vec2(left, top), vec2(right, top), vec2(right, bottom), vec2(left, bottom)])
    }

    /// Around a painted rect with corners of this radius.
    pub fn rounded(left: f32, top: f32, right: f32, bottom: f32, radius: f32) -> Self {
        let centres = Self::rect(left + radius, top + radius, right - radius, bottom - radius).0;
        let steps = if radius > 8.0 { 3 } else { 1 };
        let arc = |(quarter, centre): (usize, Vec2)| {
            let angle = move |step| (quarter as f32 + 2.0 + step as f32 / steps as f32) * TAU / 4.0;
            (0..=steps).map(move |step| centre + Vec2::from_angle(angle(step)) * (radius + MARGIN))
        };
        Self(centres.into_iter().enumerate().flat_map(arc).collect())
    }

    /// As [`Self::rounded`], centred on the origin.
    pub fn centred(width: f32, height: f32, radius: f32) -> Self {
        Self::rounded(-width / 2.0, -height / 2.0, width / 2.0, height / 2.0, radius)
    }

    pub fn diamond(x: f32, y: f32, across: f32, down: f32) -> Self {
        Self::of(&[vec2(x, y - down), vec2(x + across, y), vec2(x, y + down), vec2(x - across, y)])
    }

    fn circle(radius: f32, sides: u32) -> Self {
        Self(
            (0..sides)
                .map(|side| Vec2::from_angle(side as f32 * TAU / sides as f32) * radius)
                .collect(),
        )
    }

    /// Each side's ends, and the way out of the outline there.
    fn sides(&self) -> impl Iterator<Item = (Vec2, Vec2, Vec2)> {
        let ends = self.0.iter().zip(self.0.iter().cycle().skip(1));
        ends.map(|(&from, &to)| (from, to, -(to - from).perp().normalize_or_zero()))
    }

    fn inset(&self, by: f32) -> Self {
        let outward: Vec<_> = self.sides().map(|side| side.2).collect();
        let moved = |(index, corner): (usize, &Vec2)| {
            let (before, after) =
                (outward[(index + outward.len() - 1) % outward.len()], outward[index]);
            *corner - (before + after) * by / (1.0 + before.dot(after)).max(0.5)
        };
        Self(self.0.iter().enumerate().map(moved).collect())
    }
}

impl Solid {
    fn add_quad(&mut self, corners: [Point; 4]) {
        let first = self.points.len() as u32;
        self.points.extend(corners);
        self.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }

    fn add_cap(&mut self, outline: &Outline, z: f32, normal: Vec3) {
        let hub = self.points.len() as u32;
        let count = outline.0.len() as u32;
        let middle = outline.0.iter().sum::<Vec2>() / count as f32;
        self.points.push(painted(middle, z, normal));
        self.points.extend(outline.0.iter().map(|&corner| painted(corner, z, normal)));
        self.triangles
            .extend((0..count).map(|side| [hub, hub + 1 + side, hub + 1 + (side + 1) % count]));
    }

    /// A band from one outline to another with as many corners.
    fn add_band(&mut self, (outer, low): (&Outline, f32), (inner, high): (&Outline, f32)) {
        for ((a, b, out), (d, c, _)) in outer.sides().zip(inner.sides()) {
            let normal = (out * (high - low)).extend((a - d).dot(out)).normalize_or(Vec3::Z);
            self.add_quad(
                [(a, low), (b, low), (c, high), (d, high)].map(|(at, z)| painted(at, z, normal)),
            );
        }
    }

    fn add_wall(&mut self, (from, to, out): (Vec2, Vec2, Vec2), back: f32, front: f32) {
        let point = |(at, z): (Vec2, f32)| Point {
            paint: at - out * WALL_PAINT,
            ..painted(at, z, out.extend(0.0))
        };
        self.add_quad([(from, back), (to, back), (to, front), (from, front)].map(point));
    }

    /// The whole sprite, flat.
    pub fn card(sprite: Sprite) -> Self {
        let [left, top, right, bottom] = sprite.area;
        let corners = [(left, bottom), (right, bottom), (right, top), (left, top)];
        let mut card = Self::default();
        card.add_quad(corners.map(|(x, y)| painted(vec2(x, y), 0.0, Vec3::Z)));
        card
    }

    /// Rises from Z = 0 to `height`, over a slope `width` across.
    pub fn relief(outline: &Outline, height: f32, width: f32) -> Self {
        let mut relief = Self::default();
        let top = outline.inset(width);
        if width > 0.0 {
            relief.add_band((outline, 0.0), (&top, height));
        }
        relief.add_cap(&top, height, Vec3::Z);
        relief
    }

    /// A bevelled face at Z = 0 with walls behind it. It has no back, so culling hides it when it turns.
    pub fn plate(outline: &Outline, thickness: f32, bevel: f32) -> Self {
        let mut walls = Self::default();
        for side in outline.sides() {
            walls.add_wall(side, -thickness, -bevel * 0.7);
        }
        walls.with(Self::relief(outline, bevel * 0.7, bevel).raised(-bevel * 0.7))
    }

    /// A plate with a back.
    pub fn slab(outline: &Outline, thickness: f32, bevel: f32) -> Self {
        let mut back = Self::default();
        back.add_cap(outline, -thickness, Vec3::NEG_Z);
        back.with(Self::plate(outline, thickness, bevel))
    }

    /// A flat skirt around an outline, for the shadow that is painted there.
    pub fn skirt(outline: &Outline, width: f32) -> Self {
        let mut skirt = Self::default();
        skirt.add_band((&outline.inset(-width), 0.0), (outline, 0.0));
        skirt
    }

    /// Walls along an open line, facing to its right on screen: the sides of a hole.
    pub fn reveal(line: &[Vec2], thickness: f32) -> Self {
        let mut walls = Self::default();
        for ends in line.windows(2) {
            walls.add_wall(
                (ends[0], ends[1], (ends[1] - ends[0]).perp().normalize()),
                -thickness,
                0.0,
            );
        }
        walls
    }

    /// Fits the gear that the painter draws. Its spokes are cut out by the texture.
    pub fn gear(radius: f32, teeth: u32, thickness: f32) -> Self {
        let pitch = TAU * radius / teeth as f32;
        let tip = radius + MARGIN;
        let root = radius - pitch * 0.48 + MARGIN;
        let narrow = pitch * 0.15 + MARGIN;
        let wide = pitch * 0.265 + MARGIN;
        let tooth = [vec2(root, -wide), vec2(tip, -narrow), vec2(tip, narrow), vec2(root, wide)];
        let turned = |index: u32| {
            tooth.map(|corner| Vec2::from_angle(index as f32 * TAU / teeth as f32).rotate(corner))
        };
        let outline = Outline((0..teeth).flat_map(turned).collect());
        let mut gear = Self::default();
        gear.add_cap(&Outline::circle(root, teeth), -thickness, Vec3::NEG_Z);
        for side in outline.sides() {
            gear.add_wall(side, -thickness, 0.0);
        }
        gear.add_cap(&outline, 0.0, Vec3::Z);
        gear.with(Self::relief(&Outline::circle(root * 0.26, 6), root * 0.08, root * 0.1))
    }

    /// Rings of `sides` points, each joined to the next.
    fn of_rings(points: Vec<Point>, sides: u32) -> Self {
        let quad = |first: u32| {
            let next = first - first % sides + (first + 1) % sides;
            [[first, next, next + sides], [first, next + sides, first + sides]]
        };
        Self { triangles: (0..points.len() as u32 - sides).flat_map(quad).collect(), points }
    }

    /// Turned about a line in the sprite's plane. `profile` has distances from `from` and radii.
    pub fn lathe(from: Vec2, along: Vec2, profile: &[(f32, f32)], sides: u32) -> Self {
        let mut points = Vec::new();
        for (index, &(distance, radius)) in profile.iter().enumerate() {
            let (before, after) =
                (profile[index.saturating_sub(1)], profile[(index + 1).min(profile.len() - 1)]);
            let slope = vec2(after.0 - before.0, after.1 - before.1).normalize();
            for turn in Outline::circle(1.0, sides).0 {
                let out = (along.perp() * turn.x).extend(turn.y);
                let place = (from + along * distance).extend(0.0) + out * radius;
                let normal = out * slope.x - along.extend(0.0) * slope.y;
                points.push(Point {
                    place,
                    normal,
                    paint: (place - out * radius.min(1.0)).truncate(),
                });
            }
        }
        Self::of_rings(points, sides)
    }

    /// Open at its ends.
    pub fn pole(from: Vec2, to: Vec2, radius: f32) -> Self {
        Self::lathe(
            from,
            (to - from).normalize(),
            &[(0.0, radius), (from.distance(to), radius)],
            10,
        )
    }

    pub fn ball(centre: Vec2, radius: f32) -> Self {
        let ring = |step: u32| Vec2::from_angle(step as f32 * TAU / 10.0) * radius;
        let profile: Vec<_> = (0..=5).map(ring).map(|ring| (-ring.x, ring.y.max(0.0))).collect();
        Self::lathe(centre, Vec2::Y, &profile, 10)
    }

    /// A link of a chain, lying in the sprite's plane: wire bent along a line.
    pub fn link(line: &Outline, wire: f32) -> Self {
        let middle = line.0.iter().sum::<Vec2>() / line.0.len() as f32;
        let mut points = Vec::new();
        for &corner in line.0.iter().chain(line.0.first()) {
            for turn in Outline::circle(1.0, 3).0 {
                let normal = ((corner - middle).normalize() * turn.y).extend(turn.x);
                let place = corner.extend(0.0) + normal * wire;
                points.push(Point { place, normal, paint: corner.lerp(place.truncate(), 0.6) });
            }
        }
        Self::of_rings(points, 3)
    }

    pub fn with(mut self, other: Self) -> Self {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.triangles
            .extend(other.triangles.iter().map(|triangle| triangle.map(|corner| corner + first)));
        self
    }

    fn each(mut self, change: impl FnMut(&mut Point)) -> Self {
        self.points.iter_mut().for_each(change);
        self
    }

    pub fn raised(self, z: f32) -> Self {
        self.each(|point| point.place.z += z)
    }

    pub fn at(self, origin: Vec2) -> Self {
        self.each(|point| point.place += origin.extend(0.0))
    }

    /// A negative factor mirrors it.
    pub fn scaled(self, by: Vec3) -> Self {
        self.each(|point| {
            (point.place, point.normal) = (point.place * by, (point.normal / by).normalize())
        })
    }

    /// Mirrored if `x` is −1.
    pub fn facing(self, x: f32) -> Self {
        self.scaled(Vec3::new(x, 1.0, 1.0))
    }

    /// Turned about X, so that it faces the viewer when its bone has flipped by `degrees`.
    pub fn showing_at(self, degrees: f32) -> Self {
        let turn = Quat::from_rotation_x(degrees.to_radians());
        self.each(|point| (point.place, point.normal) = (turn * point.place, turn * point.normal))
    }
}

impl FromIterator<Self> for Solid {
    fn from_iter<I: IntoIterator<Item = Self>>(solids: I) -> Self {
        solids.into_iter().fold(Self::default(), Self::with)
    }
}
