//! Synthesised machinery, at the lengths of the retail sounds.

use super::File;
use super::paint::material::hash;
use crate::formats::sound;
use rayon::prelude::*;
use std::f32::consts::TAU;

const RATE: u32 = 22_050;

/// Stereo, interleaved.
struct Track(Vec<f32>);

impl Track {
    /// Adds `wave`, a function of seconds since `at` and of white noise, panned from −1 to 1.
    fn add(
        &mut self,
        at: f32,
        length: f32,
        pan: f32,
        mut wave: impl FnMut(f32, f32) -> f32,
    ) -> &mut Self {
        let first = (at * RATE as f32) as usize;
        let frames = self
            .0
            .as_chunks_mut::<2>()
            .0
            .iter_mut()
            .skip(first)
            .take((length * RATE as f32) as usize);
        for (index, [left, right]) in frames.enumerate() {
            let value = wave(index as f32 / RATE as f32, hash(index as i32, first as i32));
            *left += value * (1.0 - pan * 0.5);
            *right += value * (1.0 + pan * 0.5);
        }
        self
    }

    /// Something heavy landing.
    fn thud(&mut self, at: f32, pitch: f32, loudness: f32) -> &mut Self {
        self.add(at, 0.7, 0.0, |t, noise| {
            loudness
                * ((TAU * pitch * t * (1.0 - 0.3 * t)).sin() * (-9.0 * t).exp()
                    + 0.5 * noise * (-45.0 * t).exp())
        })
    }

    /// Struck metal.
    fn ring(&mut self, at: f32, pitch: f32, length: f32, loudness: f32) -> &mut Self {
        self.add(at, length, 0.3, |t, _| {
            let partials =
                [1.0, 2.76, 5.4].map(|ratio: f32| (TAU * pitch * ratio * t).sin() / ratio);
            loudness * partials.iter().sum::<f32>() * (-5.0 * t / length).exp()
        })
    }

    /// A pawl running over teeth.
    fn ratchet(&mut self, from: f32, to: f32, per_second: f32) -> &mut Self {
        for tooth in 0..((to - from) * per_second) as i32 {
            let pitch = 1500.0 + 250.0 * hash(tooth, 3);
            self.add(from + tooth as f32 / per_second, 0.04, hash(tooth, 5), |t, noise| {
                0.11 * ((TAU * pitch * t).sin() + noise) * (-160.0 * t).exp()
            });
        }
        self
    }

    /// Stone dragged over stone or, when `bright`, air.
    fn grind(&mut self, from: f32, to: f32, bright: f32, loudness: f32) -> &mut Self {
        let mut low = 0.0;
        self.add(from, to - from, -0.3, |t, noise| {
            low += (noise - low) * bright;
            let swell = (t / (to - from) * TAU / 2.0).sin().max(0.0).sqrt();
            loudness * low / bright.sqrt() * swell * (0.8 + 0.2 * (TAU * 11.0 * t).sin())
        })
    }

    /// Heavy works turning. As in real machinery, it is louder than what strikes during it.
    fn rumble(&mut self, from: f32, to: f32) -> &mut Self {
        let mut low = 0.0;
        let mut lower = 0.0;
        self.add(from, to - from, 0.0, |t, noise| {
            low += (noise - low) * 0.02;
            lower += (low - lower) * 0.02;
            let hum = (TAU * 47.0 * t).sin() + 0.6 * (TAU * 71.0 * t).sin();
            (t * 30.0).min(1.0) * ((to - from - t) * 2.0).min(1.0) * (0.17 * hum + 2.2 * lower)
        })
    }

    /// Soft chimes over a drone; it ends in silence, so it loops.
    fn music(&mut self) -> &mut Self {
        self.add(0.0, 8.0, 0.0, |t, _| {
            0.03 * ((TAU * 110.0 * t).sin() + (TAU * 165.0 * t).sin()) * (t * TAU / 16.0).sin()
        });
        let melody = [220.0, 261.6, 329.6, 293.7, 261.6, 196.0];
        melody
            .into_iter()
            .enumerate()
            .fold(self, |track, (beat, pitch)| track.ring(beat as f32, pitch, 2.8, 0.05))
    }
}

type Score = fn(&mut Track) -> &mut Track;

pub fn all() -> Vec<File> {
    let scores: [(&str, f32, Score); 15] = [
        ("effects/s_e_frontend_menu_enter", 5.71, |s| {
            s.rumble(0.0, 3.6)
                .thud(1.25, 70.0, 0.18)
                .thud(1.67, 90.0, 0.15)
                .thud(2.7, 48.0, 0.2)
                .thud(3.29, 55.0, 0.16)
                .ring(3.3, 196.0, 2.4, 0.1)
        }),
        ("effects/s_e_frontend_menu_open", 5.71, |s| {
            s.rumble(0.0, 3.6)
                .thud(1.55, 66.0, 0.2)
                .thud(3.25, 55.0, 0.16)
                .ring(3.3, 294.0, 2.4, 0.08)
        }),
        ("effects/s_e_frontend_menu_close", 4.89, |s| {
            s.rumble(0.0, 3.5)
                .thud(1.33, 60.0, 0.2)
                .thud(1.55, 80.0, 0.14)
                .thud(3.25, 55.0, 0.16)
                .ring(3.3, 220.0, 1.5, 0.08)
        }),
        ("effects/s_e_frontend_menu_roll", 2.99, |s| {
            s.rumble(0.0, 2.95).thud(1.3, 62.0, 0.18).thud(1.58, 84.0, 0.16)
        }),
        ("effects/s_e_frontend_logo_flyin", 2.8, |s| {
            s.grind(0.0, 0.9, 0.2, 0.15)
                .thud(0.81, 58.0, 0.5)
                .thud(1.52, 90.0, 0.5)
                .ring(1.52, 880.0, 1.2, 0.2)
        }),
        ("effects/s_e_frontend_logo_flyout", 1.6, |s| {
            s.ring(0.0, 1175.0, 1.2, 0.15).grind(0.0, 0.6, 0.4, 0.2)
        }),
        ("effects/s_e_frontend_big_button", 0.9, |s| {
            s.thud(0.0, 150.0, 0.4).ring(0.0, 420.0, 0.8, 0.08)
        }),
        ("effects/s_e_frontend_small_button", 0.8, |s| {
            s.thud(0.0, 240.0, 0.3).ring(0.0, 660.0, 0.7, 0.06)
        }),
        ("effects/s_e_frontend_tiny_button", 0.1, |s| s.ring(0.0, 1300.0, 0.1, 0.25)),
        ("effects/s_e_frontend_arrow_button", 0.3, |s| {
            s.ratchet(0.0, 0.15, 30.0).ring(0.1, 900.0, 0.2, 0.15)
        }),
        ("effects/s_e_interface_close", 0.5, |s| {
            s.grind(0.0, 0.2, 0.3, 0.15).thud(0.18, 170.0, 0.3)
        }),
        ("effects/s_e_demo_clockwork_strike", 1.25, |s| {
            s.ratchet(0.0, 0.45, 24.0)
                .grind(0.5, 0.7, 0.4, 0.12)
                .thud(0.69, 130.0, 0.5)
                .ring(0.69, 740.0, 0.55, 0.15)
        }),
        ("effects/s_e_demo_clockwork_unwind", 2.4, |s| {
            s.ring(0.0, 1500.0, 0.4, 0.2)
                .ratchet(0.05, 0.6, 36.0)
                .ratchet(0.6, 1.3, 11.0)
                .thud(1.45, 75.0, 0.55)
                .ring(1.45, 330.0, 0.9, 0.12)
        }),
        ("effects/s_e_demo_clockwork_chime", 1.2, |s| {
            s.ring(0.0, 784.0, 0.6, 0.2).ring(0.3, 1047.0, 0.9, 0.2)
        }),
        ("music/s_m_frontend", 8.0, Track::music),
    ];
    let render = |(name, seconds, score): (&str, f32, Score)| {
        let mut track = Track(vec![0.0; (seconds * RATE as f32).round() as usize * 2]);
        score(&mut track);
        (format!("/sound/{name}.wav"), sound::write(RATE, 2, &track.0))
    };
    scores.into_par_iter().map(render).collect()
}
