//! A clip's start and speed, from the moments at which its poses were seen.

use crate::units::Secs;

/// A sighting is dropped if it lies this far off the line, in times its own error.
const OUTLIER: f32 = 3.0;
/// One that lies further off than this does not speak for a line.
const ON_THE_LINE: f32 = 2.0;
/// Lines are tried through each two of so many sightings.
const MOST_PAIRED: usize = 24;
/// Errors of frames that follow each other are alike, so more sightings than this add no certainty.
const MOST_INDEPENDENT: f32 = 8.0;
const LEAST_SIGHTINGS: usize = 4;
/// A speed that is this far from a clip's own is no error of measuring.
const OTHER_SPEED: f32 = 0.1;

/// When a clip starts in the film, and times its own speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub start: Secs,
    pub speed: f32,
}

/// One frame that shows a pose.
#[derive(Clone, Copy, Debug)]
pub struct Sighting {
    pub in_film: Secs,
    pub in_clip: Secs,
    pub error: Secs,
}

/// Errors are standard deviations.
#[derive(Clone, Debug)]
pub struct Timing {
    pub line: Line,
    pub start_error: Secs,
    /// As a share of the speed.
    pub speed_error: f32,
    pub frames: usize,
    /// The middle of the sightings, through which a line of any speed goes, and its error.
    pivot: Sighting,
}

impl Line {
    /// How far into its clip it is at a time of the film. This may lie before the clip, or after it.
    pub fn in_clip(self, time: Secs) -> Secs {
        Secs((time - self.start).0 * self.speed)
    }

    pub fn has_another_speed(self) -> bool {
        (self.speed - 1.0).abs() > OTHER_SPEED
    }

    /// Through two of them. Least squares would bend towards a stray one at the end, and then keep it.
    fn through_the_most(sightings: &[Sighting]) -> Option<Self> {
        let some = Vec::from_iter(sightings.iter().step_by(sightings.len() / MOST_PAIRED + 1));
        let pairs =
            some.iter().enumerate().flat_map(|(at, a)| some[..at].iter().map(move |b| (a, b)));
        let lines = pairs.map(|(a, b)| {
            let speed = (a.in_clip - b.in_clip).0 / (a.in_film - b.in_film).0;
            Self { start: a.in_film - a.in_clip / speed, speed }
        });
        let cost = |line: Self| {
            sightings.iter().map(|one| line.miss(one).min(ON_THE_LINE).powi(2)).sum::<f32>()
        };
        let costed = lines.filter(|line| line.speed > 0.0).map(|line| (line, cost(line)));
        costed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(line, _)| line)
    }

    /// In times its own error.
    fn miss(self, sighting: &Sighting) -> f32 {
        ((sighting.in_film - self.start - sighting.in_clip / self.speed) / sighting.error.0).0.abs()
    }
}

impl Timing {
    /// By weighted least squares.
    fn through(sightings: &[Sighting]) -> Option<Self> {
        let origin = sightings.first().filter(|_| sightings.len() >= LEAST_SIGHTINGS)?.in_film;
        let sum = |term: &dyn Fn(&Sighting) -> f32| {
            sightings.iter().map(|one| term(one) / one.error.0.powi(2)).sum::<f32>()
        };
        let weight = sum(&|_| 1.0);
        let in_clip = sum(&|one| one.in_clip.0) / weight;
        let in_film = origin + Secs(sum(&|one| (one.in_film - origin).0) / weight);
        let spread = sum(&|one| (one.in_clip.0 - in_clip).powi(2));
        let slope = sum(&|one| (one.in_clip.0 - in_clip) * (one.in_film - in_film).0) / spread;
        let slope = Some(slope).filter(|slope| slope.is_finite() && *slope > 0.0)?;
        let line = Line { start: in_film - Secs(slope * in_clip), speed: 1.0 / slope };
        let count = sightings.len() as f32;
        let scatter =
            sightings.iter().map(|one| line.miss(one).powi(2)).sum::<f32>() / (count - 2.0);
        let doubt = scatter.max(0.5) * (count / MOST_INDEPENDENT).max(1.0);
        Some(Self {
            line,
            start_error: Secs((doubt * (1.0 / weight + in_clip.powi(2) / spread)).sqrt()),
            speed_error: (doubt / spread).sqrt() / slope,
            frames: sightings.len(),
            pivot: Sighting {
                in_film,
                in_clip: Secs(in_clip),
                error: Secs((doubt / weight).sqrt()),
            },
        })
    }

    /// None if too few of the sightings lie on one line.
    pub fn of(mut sightings: Vec<Sighting>) -> Option<Self> {
        let line = Line::through_the_most(&sightings)?;
        sightings.retain(|one| line.miss(one) <= OUTLIER);
        loop {
            let timing = Self::through(&sightings)?;
            let misses = sightings.iter().map(|one| timing.line.miss(one)).enumerate();
            match misses.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((index, miss)) if miss > OUTLIER => _ = sightings.remove(index),
                _ => return Some(timing),
            }
        }
    }

    /// Its speed and the error of that, as a share, if its start is also known from elsewhere.
    pub fn speed_at_start(&self, start: Secs, error: Secs) -> (f32, f32) {
        let span = (self.pivot.in_film - start).0;
        let (speed, error) =
            (self.pivot.in_clip.0 / span, error.0.hypot(self.pivot.error.0) / span);
        let [own, other] = [self.speed_error, error].map(|error| error.powi(-2));
        ((own * self.line.speed + other * speed) / (own + other), (own + other).powf(-0.5))
    }

    /// Its start and the error of that, if the speed is known to be this.
    pub fn start_at_speed(&self, speed: f32) -> (Secs, Secs) {
        (self.pivot.in_film - self.pivot.in_clip / speed, self.pivot.error)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_a_line(in_clip: impl Iterator<Item = f32>) -> Vec<Sighting> {
        let seen = |at: f32| Sighting {
            in_film: Secs(100.0 + at / 2.0),
            in_clip: Secs(at),
            error: Secs(0.01),
        };
        in_clip.map(seen).collect()
    }

    #[test]
    fn a_stale_frame_does_not_bend_the_line() {
        let mut sightings = on_a_line((1..12).map(|step| step as f32 / 10.0));
        sightings[9].in_film.0 += 0.07;
        let Timing { line, frames, .. } = Timing::of(sightings).unwrap();
        assert!(
            (line.start.0 - 100.0).abs() < 0.001
                && (line.speed - 2.0).abs() < 0.002
                && frames == 10
        );
    }

    #[test]
    fn two_strays_at_the_end_do_not_either() {
        let mut sightings = on_a_line((1..10).map(|step| step as f32 / 10.0));
        sightings[7].in_film.0 += 0.04;
        sightings[8].in_film.0 += 0.05;
        assert!((Timing::of(sightings).unwrap().line.speed - 2.0).abs() < 0.002);
    }

    #[test]
    fn a_short_motion_late_in_its_clip_leaves_the_start_unsure_and_three_frames_tell_nothing() {
        let late = Timing::of(on_a_line((0..5).map(|step| 3.0 + step as f32 / 20.0))).unwrap();
        assert!(late.start_error > Secs(0.1) && late.start_at_speed(2.0).1 < Secs(0.01));
        let (speed, error) = late.speed_at_start(Secs(100.0), Secs(0.01));
        assert!((speed - 2.0).abs() < 0.002 && error < 0.01 && late.speed_error > 0.05);
        assert!(Timing::of(on_a_line([0.1, 0.5, 0.9].into_iter())).is_none());
    }
}
