//! Pictures as grids of cells. A cell is two by two painted pixels, which evens out dither, JPEG
//! noise and what is left of a shift.

use std::ops::Range;

use glam::{Vec2, Vec3A};

use crate::scene::camera::{Letterbox, Projection};
use crate::units::{PicturePx, UiPx, UiRect};

#[inline]
pub fn luma(colour: Vec3A) -> f32 {
    colour.dot(Vec3A::new(0.3, 0.59, 0.11))
}

/// A rect of cells.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

#[derive(Clone)]
pub struct Grid {
    /// Paints two pixels each way for a cell.
    pub projection: Projection,
    /// Where the interface frame lies among those pixels.
    pub letterbox: Letterbox,
    pub width: usize,
    pub height: usize,
}

impl Area {
    pub fn of_cell(x: usize, y: usize) -> Self {
        Self { columns: x..x + 1, rows: y..y + 1 }
    }

    pub fn len(&self) -> usize {
        self.columns.len() * self.rows.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn joined(self, other: Self) -> Self {
        let join = |a: Range<usize>, b: Range<usize>| a.start.min(b.start)..a.end.max(b.end);
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self {
                columns: join(self.columns, other.columns),
                rows: join(self.rows, other.rows),
            },
        }
    }

    pub fn shared_with(&self, other: &Self) -> Self {
        let share = |a: &Range<usize>, b: &Range<usize>| {
            let end = a.end.min(b.end);
            a.start.max(b.start).min(end)..end
        };
        Self { columns: share(&self.columns, &other.columns), rows: share(&self.rows, &other.rows) }
    }

    pub fn contains(&self, (x, y): (usize, usize)) -> bool {
        self.columns.contains(&x) && self.rows.contains(&y)
    }

    /// Each cell's column and row, top row first.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns.clone();
        self.rows.clone().flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}

/// A cell's column and row.
pub type Place = (usize, usize);

pub fn rect_around(grid: &Grid, places: &[Place]) -> UiRect {
    let cells = places.iter().map(|&(x, y)| Area::of_cell(x, y));
    grid.rect_of(&cells.fold(Area::default(), Area::joined))
}

pub fn are_near(a: UiRect, b: UiRect, gap: f32) -> bool {
    (a.min.0.max(b.min.0) - a.max.0.min(b.max.0)).max_element() <= gap
}

impl Grid {
    pub fn new(projection: Projection, letterbox: Letterbox) -> Self {
        let [width, height] = projection.size.map(|side| side as usize / 2);
        Self { projection, letterbox, width, height }
    }

    /// So many cells, over the whole interface frame.
    #[cfg(test)]
    pub fn plain(width: u32, height: u32) -> Self {
        let size = [2 * width, 2 * height];
        Self::new(Projection::flat(size, PicturePx::default(), 1.0), Letterbox::centred(size))
    }

    pub fn whole(&self) -> Area {
        Area { columns: 0..self.width, rows: 0..self.height }
    }

    pub fn index(&self, (x, y): (usize, usize)) -> usize {
        y * self.width + x
    }

    /// The cells within `reach` of one.
    pub fn around(&self, (x, y): (usize, usize), reach: usize) -> Area {
        Area {
            columns: x.saturating_sub(reach)..self.width.min(x + reach + 1),
            rows: y.saturating_sub(reach)..self.height.min(y + reach + 1),
        }
    }

    /// The cells that the box between two of the projection's points touches.
    pub fn area_between(&self, a: PicturePx, b: PicturePx) -> Area {
        let (min, max) = ((a.0.min(b.0) / 2.0).floor(), (a.0.max(b.0) / 2.0).ceil());
        Area { columns: min.x as usize..max.x as usize, rows: min.y as usize..max.y as usize }
            .shared_with(&self.whole())
    }

    pub fn area_of(&self, rect: UiRect) -> Area {
        self.area_between(
            self.letterbox.picture_from_ui(rect.min),
            self.letterbox.picture_from_ui(rect.max),
        )
    }

    pub fn rect_of(&self, area: &Area) -> UiRect {
        let corner = |x: usize, y: usize| {
            UiPx(
                self.letterbox
                    .ui_from_picture(PicturePx(Vec2::new(x as f32, y as f32) * 2.0))
                    .0
                    .round(),
            )
        };
        UiRect::spanning(
            corner(area.columns.start, area.rows.start),
            corner(area.columns.end, area.rows.end),
        )
    }

    /// Interface pixels in so many cells.
    pub fn pixels(&self, cells: f32) -> usize {
        (cells * 4.0 / self.letterbox.steps().element_product()).round() as usize
    }

    /// Fewer cells than this are no evidence of anything.
    pub fn least(&self) -> f32 {
        const LEAST_PIXELS: f32 = 32.0;
        (LEAST_PIXELS / 4.0 * self.letterbox.steps().element_product()).max(5.0)
    }
}
