//! Scores hundreds of a part's poses without painting any, by where dots on its surface would land.

use super::evaluation::{Evaluation, SearchContext};
use super::target::{WRONG, distance};
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::project::Scope;
use crate::rig::Posed;
use crate::scene::edits::place_of;
use crate::scene::place::PartPlace;
use crate::scene::{Draw, PartKey, fragment};
use crate::sources::Loaded;
use crate::units::Fraction;
use glam::{Vec2, Vec3, Vec3A};

/// In painted pixels: a dot for every two cells.
const AREA_OF_A_DOT: f32 = 8.0;
const MOST_DOTS_ON_A_TRIANGLE: f32 = 20_000.0;
/// A dot stands for a cell, which is two pixels wide.
const MIP: f32 = 1.0;
/// A more transparent texel says more of what lies behind it.
const LEAST_ALPHA: f32 = 200.0;
/// The steps of a sequence that covers a square evenly at any length.
const SCATTER: Vec2 = Vec2::new(0.754_877_7, 0.569_840_3);

struct Dotted {
    corners: [u32; 3],
    /// The shares of the second and third corners, and the colour there.
    dots: Vec<(Vec2, Vec3A)>,
}

pub struct Scan<'a> {
    context: &'a SearchContext<'a>,
    base: &'a Evaluation,
    mesh: Loaded<Mesh>,
    place: PartPlace,
    triangles: Vec<Dotted>,
}

/// The screenshot's light on a part, taken as even.
fn light_on(context: &SearchContext, base: &Evaluation, part: &PartKey) -> Vec3A {
    let place = base.frame.posed.iter().position(|(key, _)| key == part);
    let seen = context.parts_on_top(base).into_iter().enumerate().filter(|(_, top)| *top == place);
    let add = |(lit, unlit), (index, _): (usize, _)| {
        (lit + base.predicted[index], unlit + base.cells[index].unlit())
    };
    let (lit, unlit) = seen.fold((Vec3A::ONE, Vec3A::ONE), add);
    lit / unlit
}

fn dotted(context: &SearchContext, draw: &Draw, posed: &Posed, light: Vec3A) -> Vec<Dotted> {
    let projection = &context.grid().projection;
    let pixels_per_unit = projection.project(Vec3::X).0.distance(projection.project(Vec3::ZERO).0);
    let mip = MIP.min(draw.material.texture.levels.len() as f32 - 1.0);
    let of_triangle = |corners: &[u32; 3]| {
        let [a, b, c] = posed.corners(corners);
        let [uv_a, uv_b, uv_c] = corners.map(|corner| posed.mesh.corners[corner as usize].uv.0);
        let area = (b - a).cross(c - a).length() / 2.0 * pixels_per_unit.powi(2);
        let dot = |number: usize| {
            let shares = (SCATTER * number as f32 + 1.0 / 3.0).fract();
            let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
            let texel = fragment::texel(
                &draw.material.texture,
                [draw.material.wrap; 2],
                uv_a + (uv_b - uv_a) * shares.x + (uv_c - uv_a) * shares.y,
                mip,
            );
            (texel.w >= LEAST_ALPHA).then(|| (shares, Vec3A::from(texel.truncate()) * light))
        };
        let count = (area / AREA_OF_A_DOT).min(MOST_DOTS_ON_A_TRIANGLE).ceil() as usize;
        Dotted { corners: *corners, dots: (0..count).filter_map(dot).collect() }
    };
    posed.mesh.subset_triangles(draw.key.subset).iter().map(of_triangle).collect()
}

impl<'a> Scan<'a> {
    /// None if the part is not in the frame.
    pub fn new(
        context: &'a SearchContext<'a>,
        base: &'a Evaluation,
        scope: &Scope,
        part: &PartKey,
    ) -> Option<Self> {
        let posed = base.frame.posed(part)?;
        let light = light_on(context, base, part);
        let draws = base.frame.shown().filter(|draw| draw.key.part == *part && !draw.is_shadow);
        let triangles = draws.flat_map(|draw| dotted(context, draw, posed, light)).collect();
        let place =
            place_of(&context.builder.edits_for(scope, &base.view), part).unwrap_or_default();
        Some(Self { context, base, mesh: posed.mesh.clone(), place, triangles })
    }

    /// How much nearer to the screenshot its dots would bring the cells that are wrong now. What
    /// covers them, and what they would spoil, is left to whoever paints the best.
    pub fn score(&self, clip: &Loaded<Clip>, at: Fraction) -> f32 {
        let Self { context, base, .. } = self;
        let grid = context.grid();
        let in_cells =
            |point| grid.projection.project(self.place.apply(point, base.frame.scale)).0 / 2.0;
        let points: Vec<_> = Posed::new(&self.mesh, Some(clip.clone()), at)
            .positions
            .into_iter()
            .map(in_cells)
            .collect();
        let size = Vec2::new(grid.width as f32, grid.height as f32);
        let mut mended = vec![0.0; base.cells.len()];
        let mut total = 0.0;
        for Dotted { corners, dots } in &self.triangles {
            let a = points[corners[0] as usize];
            let along = points[corners[1] as usize] - a;
            let aside = points[corners[2] as usize] - a;
            // Y points down, so a face toward the viewer is negative.
            if along.perp_dot(aside) >= 0.0 {
                continue;
            }
            for &(shares, colour) in dots {
                let point = a + along * shares.x + aside * shares.y;
                if point.min_element() < 0.0 || !point.cmplt(size).all() {
                    continue;
                }
                let index = grid.index((point.x as usize, point.y as usize));
                if base.costs[index] > WRONG {
                    let wanted = context.target.colours[index];
                    let gain =
                        1.0 - distance(colour, wanted) / distance(base.predicted[index], wanted);
                    if gain > mended[index] {
                        total += gain - mended[index];
                        mended[index] = gain;
                    }
                }
            }
        }
        total
    }
}
