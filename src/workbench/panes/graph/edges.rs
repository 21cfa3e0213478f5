//! Lays the graph's edges around the screens and their names, and their arrows clear of each other.

use egui::{Pos2, Rect, Vec2};

const POINTS: usize = 48;
/// Sideways bends, in widths of a screen. The first already leaves room for the edge's twin.
const BENDS: [f32; 9] = [0.2, 0.5, -0.5, 0.9, -0.9, 1.3, -1.3, 1.9, -1.9];
pub const ARROW: f32 = 15.0;

pub struct Edge {
    pub line: Vec<Pos2>,
    pub arrow: Pos2,
    pub way: Vec2,
}

/// The part of a bent line that lies outside both of its boxes.
fn curve([from, to]: [Rect; 2], bend: f32) -> Vec<Pos2> {
    let (start, end) = (from.center(), to.center());
    let aside = (end - start).normalized().rot90() * bend * from.width();
    let point = |step: usize| {
        let share = step as f32 / POINTS as f32;
        start.lerp(end, share) + aside * (4.0 * share * (1.0 - share)).powf(0.7)
    };
    (0..=POINTS).map(point).filter(|point| !from.contains(*point) && !to.contains(*point)).collect()
}

/// `ends` are among what is `taken`, and all lie in `area`. None for an edge that has no room.
pub fn lay_out(ends: &[[Rect; 2]], taken: &[Rect], area: Rect) -> Vec<Option<Edge>> {
    let mut arrows: Vec<Pos2> = Vec::new();
    let lay = |&ends: &[Rect; 2]| {
        let is_in_the_way = |point: &&Pos2| {
            !area.contains(**point)
                || taken
                    .iter()
                    .any(|rect| !ends.contains(rect) && rect.expand(3.0).contains(**point))
        };
        let lines = BENDS.into_iter().map(|bend| curve(ends, bend)).filter(|line| line.len() > 1);
        let line = lines.min_by_key(|line| line.iter().filter(is_in_the_way).count())?;
        let crowding = |&index: &usize| {
            let near_arrows =
                arrows.iter().map(|other| (ARROW - other.distance(line[index])).max(0.0));
            let on_taken =
                taken.iter().map(|rect| (ARROW / 2.0 - rect.distance_to_pos(line[index])).max(0.0));
            (
                (2.0 * near_arrows.sum::<f32>() + on_taken.sum::<f32>()) as u32,
                index.abs_diff(line.len() / 2),
            )
        };
        let index = (1..line.len()).min_by_key(crowding)?;
        arrows.push(line[index]);
        Some(Edge { arrow: line[index], way: (line[index] - line[index - 1]).normalized(), line })
    };
    ends.iter().map(lay).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_goes_around_a_screen_and_twins_keep_their_arrows_apart() {
        let screens = [50.0, 150.0, 250.0]
            .map(|y| Rect::from_center_size(Pos2::new(150.0, y), Vec2::new(60.0, 45.0)));
        let [top, middle, bottom] = screens;
        let area = Rect::from_min_size(Pos2::ZERO, Vec2::splat(300.0));
        let edges = Vec::from_iter(
            lay_out(&[[top, bottom], [top, middle], [middle, top]], &screens, area)
                .into_iter()
                .flatten(),
        );
        assert!(edges[0].line.iter().all(|point| !middle.contains(*point)));
        assert!(edges[1].arrow.distance(edges[2].arrow) >= ARROW - 1.0 && edges[1].way.y > 0.0);
    }
}
