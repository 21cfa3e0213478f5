//! The example engine, running a script from a bundle as `docs/bundle.md` says to.

use super::script::{Ramp, Script};
use crate::porting::bundle;
use crate::project::{FrameBuilder, View};
use crate::tests::trial::foreign::engine::Engine;
use crate::tests::trial::foreign::engine::bundle::{Draw, Part, Scene};
use crate::tests::trial::foreign::engine::card::{Card, Lamp, Lights};
use crate::units::Secs;

pub struct Game<'a> {
    ramps: &'a [Ramp],
    engine: Engine,
    card: Card,
    /// Each with the time from which it shows. Their clips' starts are on that same clock.
    scenes: Vec<(f32, Scene)>,
}

impl<'a> Game<'a> {
    pub fn new(builder: &FrameBuilder, script: &'a Script, view: &View, card: Card) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let view = View { overrides: script.secrets.clone(), ..view.clone() };
        bundle::export_without_stills(builder, &view, folder.path()).unwrap();
        let engine = Engine::load(folder.path()).unwrap();
        let first = engine.bundle.scene(&script.route.start, 0.0).unwrap().clone();
        let mut last = first.poses.clone();
        let mut scenes = vec![(f32::MIN, first)];
        for (id, at) in script.moves() {
            let id = id.to_string();
            let transition = engine.bundle.transitions.iter().find(|row| row.id == id).unwrap();
            let zero = at.0 - transition.starts;
            for time in [transition.starts, transition.unlock] {
                let mut scene = engine.bundle.scene(&id, time).unwrap().clone();
                for (part, pose) in &mut scene.poses {
                    pose.starts = pose.starts.map(|starts| starts + zero);
                    *pose = last.get(part).filter(|_| pose.tail).unwrap_or(pose).clone();
                }
                last.extend(scene.poses.clone());
                scenes.push((zero + time, scene));
            }
        }
        Self { ramps: &script.ramps, engine, card, scenes }
    }

    fn gain(&self, part: &str, time: Secs) -> f32 {
        self.ramps.iter().map(|ramp| ramp.gain(part, time)).product()
    }

    fn card_at(&self, time: Secs) -> Card {
        let dimmed = |(part, lights): (&String, &Lights)| {
            let gain = self.gain(part, time);
            let lamps =
                lights.lamps.iter().map(|lamp| Lamp { colour: lamp.colour * gain, ..*lamp });
            (part.clone(), Lights { ambience: lights.ambience * gain, lamps: lamps.collect() })
        };
        Card { lights: self.card.lights.iter().map(dimmed).collect(), ..self.card }
    }

    fn scene_at(&self, time: Secs) -> usize {
        self.scenes.iter().rposition(|(from, _)| *from <= time.0).unwrap()
    }

    /// Equal for times at which the picture is the same.
    pub fn state_at(&self, time: Secs) -> (usize, Vec<(Option<f32>, f32)>) {
        let scene = self.scene_at(time);
        let poses = &self.scenes[scene].1.poses;
        let fraction = |part: &Part| Some(poses.get(&part.name)?.place_in(part, time.0)?.1);
        let state = |part: &Part| (fraction(part), self.gain(&part.name, time));
        (scene, self.engine.bundle.parts.iter().map(state).collect())
    }

    pub fn size(&self) -> [u32; 2] {
        self.engine.bundle.render.size
    }

    /// The first draws, while their parts stand as they do at the first time, are painted only once.
    pub fn pictures_at(&self, times: &[Secs]) -> Vec<image::RgbaImage> {
        let Some(&first) = times.first() else { return Vec::new() };
        let parts = &self.engine.bundle.parts;
        let (scene, fractions) = self.state_at(first);
        let states: Vec<_> = times.iter().map(|&time| self.state_at(time)).collect();
        let gains = |state: &[(Option<f32>, f32)]| Vec::from_iter(state.iter().map(|it| it.1));
        if states.iter().any(|state| gains(&state.1) != gains(&fractions)) {
            return times.iter().flat_map(|&time| self.pictures_at(&[time])).collect();
        }
        let card = self.card_at(first);
        let stands = |draw: &&Draw| {
            let part = parts.iter().position(|part| Some(&part.name) == draw.part.as_ref());
            part.is_some_and(|part| {
                states.iter().all(|state| state.0 == scene && state.1[part] == fractions[part])
            })
        };
        let scene = &self.scenes[scene].1;
        let standing = scene.draws.iter().take_while(stands).count();
        let mut under = self.engine.canvas(&card);
        self.engine.paint(&mut under, scene, first.0, &scene.draws[..standing]).unwrap();
        let picture = |&time: &Secs| {
            let (scene, mut canvas) = (&self.scenes[self.scene_at(time)].1, under.clone());
            self.engine.paint(&mut canvas, scene, time.0, &scene.draws[standing..]).unwrap();
            canvas.picture()
        };
        times.iter().map(picture).collect()
    }
}
