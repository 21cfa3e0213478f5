//! The arithmetic that fitting, judging, following a film and `conform` share.

use glam::{Mat4, Vec3, Vec4};

/// Weighted least squares in up to four unknowns, as each Gauss-Newton step of lining up takes.
pub struct LeastSquares {
    normal: Mat4,
    pull: Vec4,
}

impl LeastSquares {
    /// With so much evidence that each unknown is 0. `Vec4::W` leaves three unknowns.
    pub fn damped(by: Vec4) -> Self {
        Self { normal: Mat4::from_diagonal(by), pull: Vec4::ZERO }
    }

    /// `effect` is how much of the error each unknown takes away.
    #[inline]
    pub fn add(&mut self, effect: Vec4, error: f32, weight: f32) {
        let weighted = effect * weight;
        self.normal += Mat4::from_cols(
            weighted * effect.x,
            weighted * effect.y,
            weighted * effect.z,
            weighted * effect.w,
        );
        self.pull += weighted * error;
    }

    /// None if the errors do not fix every unknown.
    pub fn solve(&self) -> Option<Vec4> {
        Some(self.normal.inverse() * self.pull)
            .filter(|step| step.is_finite() && self.normal.determinant() > 0.0)
    }
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let count = a.len().min(b.len());
    let (a, b) = (&a[..count], &b[..count]);
    // Eight sums at once, as two vectors.
    let (whole_a, rest_a) = a.as_chunks::<8>();
    let (whole_b, rest_b) = b.as_chunks::<8>();
    let [mut low, mut high] = [Vec4::ZERO; 2];
    for index in 0..whole_a.len().min(whole_b.len()) {
        let [a, b] = [&whole_a[index], &whole_b[index]];
        low += Vec4::new(a[0], a[1], a[2], a[3]) * Vec4::new(b[0], b[1], b[2], b[3]);
        high += Vec4::new(a[4], a[5], a[6], a[7]) * Vec4::new(b[4], b[5], b[6], b[7]);
    }
    let mut sum = (low + high).element_sum();
    for index in 0..rest_a.len().min(rest_b.len()) {
        sum += rest_a[index] * rest_b[index];
    }
    sum
}

/// From the sums of `a·b`, `a·a` and `b·b`.
pub fn correlation_of_sums(sums: Vec3) -> f32 {
    sums.x / (sums.y * sums.z).sqrt().max(1e-6)
}

/// Without subtracting the means.
pub fn correlation(pairs: impl Iterator<Item = [f32; 2]>) -> f32 {
    correlation_of_sums(pairs.map(|[a, b]| Vec3::new(a * b, a * a, b * b)).sum())
}

/// The places of the scores that beat their neighbours. Of a level run, its first.
pub fn peaks(scores: &[f32]) -> impl Iterator<Item = usize> {
    (0..scores.len()).filter(|&index| {
        (index == 0 || scores[index] > scores[index - 1])
            && scores.get(index + 1).is_none_or(|&next| scores[index] >= next)
    })
}

/// Betters a time and its score by looking `reach` to each side, then half as far, so many times in all.
/// No time is below 0.
pub fn close_in(
    mut best: (f32, f32),
    reach: f32,
    times: i32,
    score: impl Fn(f32) -> f32 + Sync,
) -> (f32, f32) {
    for halvings in 0..times {
        let reach = reach / 2f32.powi(halvings);
        let [early, late] = [best.0 - reach, best.0 + reach].map(|time| time.max(0.0));
        let tried: [_; 2] = rayon::join(|| (early, score(early)), || (late, score(late))).into();
        best = tried.into_iter().fold(best, |best, it| if it.1 > best.1 { it } else { best });
    }
    best
}

/// The marked cells of a grid, in groups whose members lie within `reach` of another.
pub fn groups(mut marked: Vec<bool>, width: usize, reach: usize) -> Vec<Vec<(usize, usize)>> {
    let height = marked.len() / width.max(1);
    let near = |at: usize, size: usize| at.saturating_sub(reach)..size.min(at + reach + 1);
    let mut groups = Vec::new();
    for seed in 0..marked.len() {
        if !std::mem::take(&mut marked[seed]) {
            continue;
        }
        let mut group = vec![(seed % width, seed / width)];
        let mut next = 0;
        while let Some(&(x, y)) = group.get(next) {
            let around = near(y, height).flat_map(|y| near(x, width).map(move |x| (x, y)));
            group.extend(around.filter(|&(x, y)| std::mem::take(&mut marked[y * width + x])));
            next += 1;
        }
        groups.push(group);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_is_like_itself_in_any_strength_and_nothing_is_like_a_blank() {
        let like =
            |other: [f32; 3]| correlation([1.0, -2.0, 1.0].into_iter().zip(other).map(Into::into));
        assert_eq!([[0.5, -1.0, 0.5], [1.0, 0.0, -1.0], [0.0; 3]].map(like), [1.0, 0.0, 0.0]);
    }

    #[test]
    fn least_squares_finds_three_unknowns_only_once_all_are_fixed() {
        let (truth, mut squares) = (Vec4::new(1.0, -2.0, 0.5, 0.0), LeastSquares::damped(Vec4::W));
        for effect in [Vec4::X, Vec4::X + Vec4::Y, Vec4::Y - Vec4::Z] {
            assert_eq!(squares.solve(), None);
            squares.add(effect, effect.dot(truth), 2.0);
        }
        assert!(squares.solve().unwrap().abs_diff_eq(truth, 1e-5));
    }

    #[test]
    fn a_dot_product_ends_with_the_shorter_list() {
        let long = Vec::from_iter((1..30u8).map(f32::from));
        assert_eq!(dot(&long, &[1.0; 10]), 55.0);
    }

    #[test]
    fn a_level_run_is_one_peak_and_an_end_may_be_one() {
        assert_eq!(Vec::from_iter(peaks(&[0.7, 0.5, 0.8, 0.8, 0.6, 0.9])), [0, 2, 5]);
    }
}
