//! Grey pictures that can be resampled at any scale.

use crate::formats::picture::Picture;
use glam::{IVec2, UVec2, Vec2};

/// Running sums of brightness, from which the mean of any box is four lookups.
pub struct Integral {
    pub size: Vec2,
    stride: usize,
    sums: Vec<f64>,
}

#[derive(Clone)]
pub struct Plane {
    pub width: usize,
    pub values: Vec<f32>,
}

impl Integral {
    pub fn of(picture: &Picture) -> Self {
        let stride = picture.width as usize + 1;
        let mut sums = vec![0.0; stride];
        sums.reserve(stride * picture.height as usize);
        for row in picture.pixels.chunks(stride - 1) {
            let mut across = 0;
            sums.push(0.0);
            for &[red, green, blue, _] in row {
                // JPEG's own luma, which it keeps at full resolution.
                across += 77 * u32::from(red) + 150 * u32::from(green) + 29 * u32::from(blue);
                sums.push(sums[sums.len() - stride] + f64::from(across) / 256.0);
            }
        }
        Self { size: UVec2::from(picture.size()).as_vec2(), stride, sums }
    }

    /// The means of a grid of cells from `corner`. What lies outside the picture counts as black.
    pub fn grid(&self, corner: Vec2, cell: Vec2, [width, height]: [usize; 2]) -> Plane {
        let lines = |start: f32, step: f32, count: usize, size: f32| -> Vec<(usize, f64)> {
            let line = |index| {
                (f64::from(start) + f64::from(step) * index as f64)
                    .clamp(0.0, f64::from(size) - 1e-9)
            };
            (0..=count).map(line).map(|at| (at as usize, at - (at as usize) as f64)).collect()
        };
        let columns = lines(corner.x, cell.x, width, self.size.x);
        let sums_along = |(y, down): (usize, f64)| -> Vec<f64> {
            let at = |x: usize| {
                self.sums[y * self.stride + x] * (1.0 - down)
                    + self.sums[(y + 1) * self.stride + x] * down
            };
            columns.iter().map(|&(x, across)| at(x) * (1.0 - across) + at(x + 1) * across).collect()
        };
        let rows: Vec<_> =
            lines(corner.y, cell.y, height, self.size.y).into_iter().map(sums_along).collect();
        let mut values = Vec::with_capacity(width * height);
        for pair in rows.windows(2) {
            let total = |x: usize| pair[1][x + 1] - pair[1][x] - pair[0][x + 1] + pair[0][x];
            values.extend((0..width).map(|x| total(x) as f32 / cell.element_product()));
        }
        Plane { width, values }
    }
}

impl Plane {
    pub fn height(&self) -> usize {
        self.values.len() / self.width
    }

    /// 0 outside it.
    pub fn at(&self, cell: IVec2) -> f32 {
        if cell.min_element() < 0 || cell.x as usize >= self.width {
            return 0.0;
        }
        self.values.get(cell.y as usize * self.width + cell.x as usize).copied().unwrap_or(0.0)
    }

    /// Between four cells, whose middles are at whole numbers.
    pub fn between(&self, point: Vec2) -> f32 {
        let point = point.clamp(Vec2::splat(-2.0), Vec2::splat(self.values.len() as f32));
        let first = point.floor();
        let share = point - first;
        let row =
            |cell: IVec2| self.at(cell) * (1.0 - share.x) + self.at(cell + IVec2::X) * share.x;
        row(first.as_ivec2()) * (1.0 - share.y) + row(first.as_ivec2() + IVec2::Y) * share.y
    }

    pub fn blurred(&self, radius: usize) -> Self {
        let (width, height) = (self.width, self.height());
        let mut values = Vec::with_capacity(self.values.len());
        let mut column = vec![0.0; width + 2 * radius];
        let weight = 1.0 / ((2 * radius + 1) as f32).powi(2);
        for y in 0..height {
            column.fill(0.0);
            for row in
                (0..=2 * radius).map(|step| (y + step).saturating_sub(radius).min(height - 1))
            {
                for (sum, value) in
                    column[radius..].iter_mut().zip(&self.values[row * width..][..width])
                {
                    *sum += value;
                }
            }
            let (first, last) = (column[radius], column[radius + width - 1]);
            column[..radius].fill(first);
            column[radius + width..].fill(last);
            // Whole rows are added at a time, which the processor does several values at once.
            values.extend_from_slice(&column[..width]);
            let row = &mut values[y * width..];
            for step in 1..=2 * radius {
                row.iter_mut().zip(&column[step..]).for_each(|(sum, value)| *sum += value);
            }
            row.iter_mut().for_each(|sum| *sum *= weight);
        }
        Self { width, values }
    }

    fn zip(&self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self {
            width: self.width,
            values: self.values.iter().zip(&other.values).map(|(&a, &b)| join(a, b)).collect(),
        }
    }

    /// Detail only, at even contrast everywhere, so that brightness and lighting drop out.
    pub fn detail(&self, radius: usize) -> Self {
        let soft = self.zip(&self.blurred(1), |sharp, soft| 0.25 * sharp + 0.75 * soft);
        let detail = soft.zip(&self.blurred(radius), |fine, coarse| fine - coarse);
        let energy = detail.zip(&detail, |a, b| a * b).blurred(radius);
        // Flat regions stay flat instead of having their noise blown up.
        let floor = 0.05 * energy.values.iter().sum::<f32>() / energy.values.len() as f32 + 0.02;
        detail.zip(&energy, |value, energy| value / (energy + floor).sqrt())
    }
}
