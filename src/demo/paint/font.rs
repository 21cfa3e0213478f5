//! Roman capitals drawn with a broad pen, so that the demo's lettering owes nothing to a font.

use super::shape::Shape;
use glam::{Vec2, Vec4, vec2};

const THICK: f32 = 0.86;
const THIN: f32 = 0.4;
const SPACING: f32 = 2.9;

/// Width and strokes, on a grid 10 high with Y down. A stroke is a list of `x,y` points and of
/// `x,y,rx,ry,from,to` arcs in degrees.
fn glyph(letter: char) -> (f32, &'static str) {
    match letter {
        'A' => (8.0, "0,10 4,0 8,10; 1.5,6.6 6.4,6.6"),
        'B' => (6.0, "0,0 0,10; 0,0 3,2.3,2.4,2.3,-90,90 0,4.6; 3.3,7.3,2.7,2.7,-90,90 0,10"),
        'C' => (7.4, "4.5,5,4.7,5,-48,-312; 7.6,1.2 7.7,2.6"),
        'D' => (7.6, "0,0 0,10; 0,0 3,5,4.6,5,-90,90 0,10"),
        'E' => (5.6, "0,0 0,10; 0,0 5.2,0 5.4,1.3; 0,4.8 4.2,4.8; 0,10 5.4,10 5.8,8.5"),
        'F' => (5.2, "0,0 0,10; 0,0 5.2,0 5.4,1.3; 0,5 4.2,5"),
        'G' => (8.0, "4.5,5,4.7,5,-48,-312 7.7,5.8; 5.6,5.7 8.8,5.7; 7.6,1.2 7.7,2.4"),
        'H' => (7.0, "0,0 0,10; 7,0 7,10; 0,4.9 7,4.9"),
        'I' => (0.8, "0.4,0 0.4,10"),
        'J' => (4.0, "3.8,0 1.9,8,1.9,2,0,165"),
        'K' => (6.8, "0,0 0,10; 6,0 0.6,5.2; 2,4.2 6.8,10"),
        'L' => (5.2, "0,0 0,10; 0,10 5.2,10 5.6,8.5"),
        'M' => (10.0, "0,10 0.8,0 5,9.6 9.2,0 10,10"),
        'N' => (7.2, "0,10 0,0 7.2,10 7.2,0"),
        'O' => (8.6, "4.3,5,4.6,5,0,360"),
        'P' => (5.6, "0,0 0,10; 0,0 3,2.8,2.8,2.8,-90,90 0,5.6"),
        'Q' => (8.6, "4.3,5,4.6,5,0,360; 5,7.4 8.8,10.4"),
        'R' => (6.6, "0,0 0,10; 0,0 3,2.6,2.6,2.6,-90,90 0,5.2; 2.8,5.3 6.6,10"),
        'S' => (5.4, "2.7,2.4,2.6,2.4,-30,-235 2.6,7.4,2.9,2.6,-55,152"),
        'T' => (6.8, "3.4,0 3.4,10; -0.4,1.4 -0.2,0 7,0 7.2,1.4"),
        'U' => (7.0, "0,0 3.5,6.6,3.5,3.4,180,0 7,0"),
        'V' => (7.6, "0,0 3.8,10 7.6,0"),
        'W' => (11.6, "0,0 3,10 5.8,0.6 8.6,10 11.6,0"),
        'X' => (7.0, "0.2,0 7,10; 6.8,0 0,10"),
        'Y' => (7.0, "0,0 3.5,5.4 3.5,10; 7,0 3.5,5.4"),
        'Z' => (6.4, "0.1,1.4 0.3,0 6.2,0 0,10 6.2,10 6.5,8.5"),

        '0' => (5.6, "2.8,5,2.9,5,0,360"),
        '1' => (3.0, "0,2 2,0.01 2,10"),
        '2' => (5.4, "2.7,2.7,2.6,2.6,-170,35 0,9.9 5.6,9.9"),
        '3' => (5.2, "2.4,2.4,2.4,2.3,-150,90 2.4,7.3,2.8,2.6,-90,150"),
        '4' => (6.0, "4.4,10 4.4,0.01 0,7 6,7"),
        '5' => (5.2, "5,0.1 0.9,0.1 0.5,4.4 2.4,6.9,2.8,3,-125,145"),
        '6' => (5.6, "2.8,7,2.8,3,0,360; 0,7 4,6,4,5.9,180,275"),
        '7' => (5.4, "0,0.1 5.4,0.1 1.8,9.9"),
        '8' => (5.4, "2.7,2.4,2.3,2.3,0,360; 2.7,7.3,2.7,2.6,0,360"),
        '9' => (5.6, "2.8,3,2.8,3,0,360; 5.6,3 1.6,4,4,5.9,0,95"),
        '.' => (0.8, "0.4,9.2 0.4,9.9"),
        ',' => (1.0, "0.8,8.8 0.1,10.4"),
        ':' => (0.8, "0.4,3.4 0.4,4.1; 0.4,9.2 0.4,9.9"),
        '\'' => (0.8, "0.4,0.1 0.4,2.8"),
        '-' => (3.4, "0,6 3.4,6"),
        '+' => (5.0, "0,5.5 5,5.5; 2.5,3 2.5,8"),
        '/' => (4.0, "0,9.9 4,0.1"),
        '!' => (0.8, "0.4,0.1 0.4,6.6; 0.4,9.2 0.4,9.9"),
        '?' => (4.6, "2.3,2.4,2.3,2.3,-170,80 2.3,6.6; 2.3,9.2 2.3,9.9"),
        '(' => (2.0, "3.6,5,3.6,5.8,120,240"),
        ')' => (2.0, "-1.6,5,3.6,5.8,-60,60"),
        _ => (2.2, ""),
    }
}

fn points(stroke: &str) -> Vec<Vec2> {
    let item =
        |word: &str| match word.split(',').filter_map(|n| n.parse().ok()).collect::<Vec<f32>>()[..]
        {
            [x, y] => vec![vec2(x, y)],
            [x, y, rx, ry, from, to] => {
                let steps = ((to - from).abs() / 15.0).ceil();
                let angle = |step| (from + (to - from) * step as f32 / steps).to_radians();
                (0..=steps as u32)
                    .map(|step| vec2(x, y) + vec2(rx, ry) * Vec2::from_angle(angle(step)))
                    .collect()
            }
            _ => Vec::new(),
        };
    stroke.split_whitespace().flat_map(item).collect()
}

/// Two ends and a half width.
type Segment = (Vec2, Vec2, f32);

/// Serifs included.
fn segments(strokes: &str) -> Vec<Segment> {
    let mut all = Vec::new();
    for line in strokes.split(';').map(points).filter(|line| line.len() > 1) {
        let stress =
            |a: Vec2, b: Vec2| (b - a).normalize_or_zero().dot(vec2(0.26, 0.966)).abs().powi(2);
        all.extend(
            line.windows(2)
                .map(|pair| (pair[0], pair[1], THIN + (THICK - THIN) * stress(pair[0], pair[1]))),
        );
        for (end, next) in [(line[0], line[1]), (line[line.len() - 1], line[line.len() - 2])] {
            if (end.y == 0.0 || end.y == 10.0) && (end.y - next.y).abs() > 2.0 {
                let foot = vec2(end.x, if end.y == 0.0 { -0.1 } else { 10.1 });
                all.push((foot - Vec2::X * 1.3, foot + Vec2::X * 1.3, 0.34));
            }
        }
    }
    all
}

/// Four segments side by side, to be measured at once.
struct Strokes {
    start: [Vec4; 2],
    run: [Vec4; 2],
    per_length_squared: Vec4,
    half_width: Vec4,
}

impl Strokes {
    /// Fewer than four are repeated.
    fn new(segments: &[Segment]) -> Self {
        let lanes = |of: fn(Segment) -> f32| {
            Vec4::from([0, 1, 2, 3].map(|lane| of(segments[lane % segments.len()])))
        };
        Self {
            start: [lanes(|(a, ..)| a.x), lanes(|(a, ..)| a.y)],
            run: [lanes(|(a, b, _)| b.x - a.x), lanes(|(a, b, _)| b.y - a.y)],
            per_length_squared: lanes(|(a, b, _)| a.distance_squared(b).max(1e-6).recip()),
            half_width: lanes(|segment| segment.2),
        }
    }

    fn distances(&self, point: Vec2) -> Vec4 {
        let x = point.x - self.start[0];
        let y = point.y - self.start[1];
        let [across, down] = self.run;
        let along =
            ((x * across + y * down) * self.per_length_squared).clamp(Vec4::ZERO, Vec4::ONE);
        let (x, y) = (x - across * along, y - down * along);
        (x * x + y * y).map(f32::sqrt) - self.half_width
    }
}

pub fn lay_out(text: &str, centre: Vec2, height: f32, width: f32) -> Vec<Shape> {
    let natural = text.chars().map(|letter| glyph(letter).0 + SPACING).sum::<f32>() - SPACING;
    let scale = vec2((height / 11.0).min(width / (natural + 3.0)), height / 11.0);
    let mut pen = centre - vec2(natural, 10.0) * scale / 2.0;
    let shape = |letter| {
        let (advance, strokes) = glyph(letter);
        let at = pen;
        pen.x += (advance + SPACING) * scale.x;
        let weight = (scale.x + scale.y) / 2.0;
        let placed: Vec<_> = segments(strokes)
            .iter()
            .map(|&(a, b, w)| (at + a * scale, at + b * scale, w * weight))
            .collect();
        let strokes: Vec<_> = placed.chunks(4).map(Strokes::new).collect();
        let (top, bottom) = (at.y - 0.5 * scale.y, at.y + 10.5 * scale.y);
        Shape::new(at - 2.0 * scale, at + vec2(advance + 2.0, 12.0) * scale, move |p| {
            let ink =
                strokes.iter().map(|four| four.distances(p)).fold(Vec4::splat(1e3), Vec4::min);
            ink.min_element().max(top - p.y).max(p.y - bottom)
        })
    };
    text.chars().map(shape).collect()
}

/// How wide a letter of this height is, serifs included.
pub fn width(letter: char, height: f32) -> f32 {
    (glyph(letter).0 + 2.2) * height / 11.0
}
