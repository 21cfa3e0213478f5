//! Picks the few rows on which a change gets its first look. Most changes are hopeless, and that
//! shows soonest where the picture is wrong.

use super::grid::{Area, Grid};
use super::target::WRONG;

/// So many rows are picked. An area with at most twice as many is looked at whole.
const ROWS: usize = 10;
/// A wrong cell with wrong ones beside and below it counts so many times, since a lone one is
/// more likely an edge that was painted a little apart.
const SOLID: u32 = 8;
/// This share of the picks is spread evenly, to see what a change spoils.
const EVEN_SHARE: f32 = 0.2;

/// A row of cells, and how many rows it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pick {
    pub row: usize,
    pub weight: f32,
}

/// How wrong an evaluation is, summed along each row.
pub struct Screening {
    stride: usize,
    sums: Vec<u32>,
}

impl Screening {
    pub fn of(grid: &Grid, costs: &[f32]) -> Self {
        let is_wrong = |index: usize| costs.get(index).is_some_and(|&cost| cost > WRONG);
        let mut sums = Vec::with_capacity((grid.width + 1) * grid.height);
        for row in 0..grid.height {
            let mut sum = 0;
            sums.push(sum);
            for index in row * grid.width..(row + 1) * grid.width {
                if is_wrong(index) {
                    sum +=
                        if is_wrong(index + 1) && is_wrong(index + grid.width) { SOLID } else { 1 };
                }
                sums.push(sum);
            }
        }
        Self { stride: grid.width + 1, sums }
    }

    /// Whether [`Self::picks`] leaves any row of the area out.
    pub fn thins(area: &Area) -> bool {
        area.rows.len() > 2 * ROWS
    }

    /// None if nothing there is wrong, so that no change could help.
    pub fn picks(&self, area: &Area) -> Vec<Pick> {
        let wrong_in = |row: usize| {
            let sums = &self.sums[row * self.stride..];
            (sums[area.columns.end] - sums[area.columns.start]) as f32
        };
        let total: f32 = area.rows.clone().map(wrong_in).sum();
        if total == 0.0 {
            return Vec::new();
        }
        if !Self::thins(area) {
            return area.rows.clone().map(|row| Pick { row, weight: 1.0 }).collect();
        }
        let mut picks = Vec::new();
        let mut due: f32 = 0.5;
        for row in area.rows.clone() {
            let share =
                (1.0 - EVEN_SHARE) * wrong_in(row) / total + EVEN_SHARE / area.rows.len() as f32;
            let chance = (share * ROWS as f32).min(1.0);
            due += chance;
            if due >= 1.0 {
                due -= 1.0;
                picks.push(Pick { row, weight: 1.0 / chance });
            }
        }
        picks
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thin_fault_in_a_large_area_is_looked_at_and_an_area_without_one_is_not() {
        let grid = Grid::plain(100, 200);
        let costs: Vec<_> =
            grid.whole().cells().map(|(x, y)| f32::from(x < 50 && y == 77)).collect();
        let screening = Screening::of(&grid, &costs);
        let picks = screening.picks(&grid.whole());
        assert!(picks.len() <= ROWS && picks.contains(&Pick { row: 77, weight: 1.0 }), "{picks:?}");
        assert_eq!(screening.picks(&Area { columns: 50..100, rows: 0..200 }), []);
    }
}
