//! Shapes as signed distances: negative inside.

use glam::{Vec2, vec2};
use std::f32::consts::TAU;
use std::rc::Rc;

#[derive(Clone)]
pub struct Shape {
    pub min: Vec2,
    pub max: Vec2,
    distance: Rc<dyn Fn(Vec2) -> f32>,
}

impl Shape {
    pub fn new(min: Vec2, max: Vec2, distance: impl Fn(Vec2) -> f32 + 'static) -> Self {
        Self { min, max, distance: Rc::new(distance) }
    }

    pub fn distance(&self, point: Vec2) -> f32 {
        (self.distance)(point)
    }

    pub fn grown(self, by: f32) -> Self {
        Self::new(self.min - by, self.max + by, move |p| self.distance(p) - by)
    }

    /// A band along the edge, `width` across.
    pub fn outline(self, width: f32) -> Self {
        Self::new(self.min - width, self.max + width, move |p| self.distance(p).abs() - width / 2.0)
    }

    pub fn minus(self, other: Self) -> Self {
        Self::new(self.min, self.max, move |p| self.distance(p).max(-other.distance(p)))
    }

    pub fn plus(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max), move |p| {
            self.distance(p).min(other.distance(p))
        })
    }

    pub fn within(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max), move |p| {
            self.distance(p).max(other.distance(p))
        })
    }
}

pub fn rect(left: f32, top: f32, right: f32, bottom: f32, radius: f32) -> Shape {
    let (min, max) =
        (vec2(left, top).min(vec2(right, bottom)), vec2(left, top).max(vec2(right, bottom)));
    let centre = (min + max) / 2.0;
    let straight = (max - min) / 2.0 - radius;
    Shape::new(min, max, move |p| {
        let past = (p - centre).abs() - straight;
        let is_by_a_corner = past.x > 0.0 && past.y > 0.0;
        (if is_by_a_corner { past.length() } else { past.max_element() }) - radius
    })
}

/// A rect centred on the origin.
pub fn slab(width: f32, height: f32, radius: f32) -> Shape {
    rect(-width / 2.0, -height / 2.0, width / 2.0, height / 2.0, radius)
}

pub fn circle(x: f32, y: f32, radius: f32) -> Shape {
    let centre = vec2(x, y);
    Shape::new(centre - radius, centre + radius, move |p| p.distance(centre) - radius)
}

fn to_segment(point: Vec2, a: Vec2, b: Vec2) -> f32 {
    let along = ((point - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0);
    point.distance(a.lerp(b, along))
}

pub fn rod(a: Vec2, b: Vec2, radius: f32) -> Shape {
    Shape::new(a.min(b) - radius, a.max(b) + radius, move |p| to_segment(p, a, b) - radius)
}

/// Convex, with its corners clockwise on screen.
pub fn polygon(corners: &[Vec2]) -> Shape {
    let next = corners.iter().cycle().skip(1);
    let edges: Vec<_> =
        corners.iter().zip(next).map(|(a, b)| (*a, -(*b - *a).perp().normalize())).collect();
    let (min, max) =
        corners.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), p| (min.min(*p), max.max(*p)));
    Shape::new(min, max, move |p| {
        edges.iter().map(|(on, out)| (p - *on).dot(*out)).fold(f32::MIN, f32::max)
    })
}

pub fn diamond(x: f32, y: f32, across: f32, down: f32) -> Shape {
    polygon(&[vec2(x, y - down), vec2(x + across, y), vec2(x, y + down), vec2(x - across, y)])
}

/// A doorway with a round top.
pub fn arch(left: f32, top: f32, right: f32, bottom: f32) -> Shape {
    let middle = (left + right) / 2.0;
    let radius = (right - left) / 2.0;
    rod(vec2(middle, top + radius), vec2(middle, bottom + radius), radius).within(rect(
        left - 99.0,
        top - 99.0,
        right + 99.0,
        bottom,
        0.0,
    ))
}

/// The point turned into the first of `count` equal wedges around `centre`, folded to Y ≥ 0.
fn wedge(point: Vec2, centre: Vec2, count: u32) -> Vec2 {
    let offset = point - centre;
    let span = TAU / count as f32;
    let angle = ((offset.to_angle() + span / 2.0).rem_euclid(span) - span / 2.0).abs();
    Vec2::from_angle(angle) * offset.length()
}

/// A toothed wheel, pierced between its spokes if it has any.
pub fn gear(centre: Vec2, radius: f32, teeth: u32, spokes: u32) -> Shape {
    let pitch = TAU * radius / teeth as f32;
    let root = radius - pitch * 0.48;
    Shape::new(centre - radius, centre + radius, move |p| {
        let out = p.distance(centre);
        if out > radius + 12.0 {
            return out - radius;
        }
        if out > root * 0.88 || spokes == 0 {
            let q = wedge(p, centre, teeth);
            let tooth = (q.y - pitch * 0.15 - (radius - q.x) * 0.24)
                .max(q.x - radius)
                .max(root * 0.8 - q.x);
            return tooth.min(out - root);
        }
        let window = (out - root * 0.76)
            .max(root * 0.32 - out)
            .max(root * 0.085 - wedge(p, centre, spokes).y);
        (out - root).max(-window)
    })
}
