//! What is filmed: a random route, and the secrets in which the game differs from the machine file.

use crate::formats::prs::Clip;
use crate::machine::file::{Row, SoundPick};
use crate::machine::play::{Play, Plays};
use crate::machine::route::{self, Route};
use crate::machine::{Machine, Part, RowId};
use crate::project::Overrides;
use crate::rig::{Posed, motion};
use crate::sources::{Loaded, Problems};
use crate::tests::Dice;
use crate::tests::trial::clutter::{Clutter, Kind};
use crate::units::{Fraction, Secs};

/// The first screen stands for this long before the first move.
pub const OPENING: Secs = Secs(0.8);

pub struct Script {
    /// Every step has its time.
    pub route: Route,
    /// The game, as changes to the machine file.
    pub secrets: Overrides,
    /// A transition that the game has, and the machine file that is matched lacks.
    pub lacking: Option<RowId>,
    pub length: Secs,
    pub clutter: Vec<Clutter>,
    pub ramps: Vec<Ramp>,
}

/// The lights of one part, or of all, go from one share of their strength to another.
pub struct Ramp {
    part: Option<String>,
    during: [f32; 2],
    gains: [f32; 2],
}

impl Ramp {
    pub fn gain(&self, part: &str, time: Secs) -> f32 {
        let ([start, end], [from, to]) = (self.during, self.gains);
        let share = ((time.0 - start) / (end - start)).clamp(0.0, 1.0);
        if self.part.as_ref().is_none_or(|own| own == part) {
            from + (to - from) * share
        } else {
            1.0
        }
    }
}

pub fn own_plays(machine: &Machine, row: &Row) -> Plays {
    let choices = machine.file.choices(&Default::default());
    let passes = machine.file.passes_of(row, &choices, row.from());
    passes.filter_map(|pass| Some((pass.part.clone(), pass.playing()?))).collect()
}

pub fn clip_of(machine: &Machine, part: &str, play: &Play) -> Loaded<Clip> {
    machine.clip(machine.part(part).unwrap(), &play.clip, &mut Problems::default()).unwrap()
}

/// One that starts as `own` does, if there is any: that is both the likeliest and the hardest to tell.
fn another_clip(machine: &Machine, part: &Part, own: &Loaded<Clip>, dice: &mut Dice) -> String {
    let are_alike_at = |clip: &Loaded<Clip>, at| {
        let [its, owns] = [clip, own]
            .map(|clip| Posed::new(part.mesh.as_ref().unwrap(), Some(clip.clone()), at).positions);
        its.iter().zip(owns).all(|(a, b)| a.abs_diff_eq(b, 0.01))
    };
    // The very same motion under another name would be no secret.
    let is_a_copy = |clip: &Loaded<Clip>| {
        clip.length == own.length && Fraction::sweep(24).all(|at| are_alike_at(clip, at))
    };
    let mut others = machine.clips(part);
    others.retain(|clip| !is_a_copy(clip) && !motion::is_still(clip));
    let starts_alike = |clip: &&Loaded<Clip>| are_alike_at(clip, Fraction::START);
    let alike: Vec<_> = others.iter().filter(starts_alike).cloned().collect();
    part.short_clip_name(&dice.pick(if alike.is_empty() { &others } else { &alike }).name).unwrap()
}

fn secret_plays(machine: &Machine, row: &Row, is_right: bool, dice: &mut Dice) -> Plays {
    let mut plays = own_plays(machine, row);
    plays.retain(|part, play| !motion::is_still(&clip_of(machine, part, play)));
    if is_right {
        return plays;
    }
    let parts: Vec<_> = plays.keys().cloned().collect();
    let hundredths = |value: f32| (value * 100.0).round() / 100.0;
    if parts.len() > 1 && dice.chance(40) {
        plays.get_mut(dice.pick(&parts)).unwrap().delay = Secs(hundredths(dice.between(0.1, 0.7)));
    }
    if dice.chance(35) {
        let speed = if dice.chance(50) { dice.between(0.6, 0.88) } else { dice.between(1.15, 2.0) };
        plays.get_mut(dice.pick(&parts)).unwrap().speed = hundredths(speed);
    }
    // A move whose only part played its neighbour's clip would be that neighbour.
    if parts.len() > 1 && dice.chance(20) {
        let part = dice.pick(&parts);
        let own = clip_of(machine, part, &plays[part]);
        plays.get_mut(part).unwrap().clip =
            another_clip(machine, machine.part(part).unwrap(), &own, dice);
    }
    plays
}

fn secret_sound(
    machine: &Machine,
    row: &Row,
    is_right: bool,
    dice: &mut Dice,
) -> Option<SoundPick> {
    if is_right {
        return Some(SoundPick::new(machine.sound_name(row.sound.as_ref()?), row.sound_shift));
    }
    let mut long = machine.sounds();
    long.retain(|sound| sound.length() > Secs(1.0));
    let other = dice.chance(35).then(|| dice.pick(&long).name.to_string());
    let name = other.or(row.sound.as_ref().map(|name| machine.sound_name(name)))?;
    let shift = if dice.chance(20) { dice.between(0.12, 0.7) } else { 0.0 };
    Some(SoundPick::new(name, Secs(shift)))
}

impl Script {
    /// With `is_right`, the game has no secrets.
    pub fn roll(machine: &Machine, is_right: bool, dice: &mut Dice) -> Self {
        let file = &machine.file;
        let mut starts: Vec<_> =
            file.screens.iter().filter(|screen| screen.next().is_none()).map(Row::code).collect();
        starts.retain(|code| file.leaving(code).next().is_some());
        let boot = file.input.boot.as_ref().filter(|_| dice.chance(20));
        let start = boot.map_or(*dice.pick(&starts), |boot| boot.get_ref());
        let mut script = Self {
            route: Route::settled(start),
            secrets: Overrides::default(),
            lacking: None,
            length: OPENING,
            clutter: Vec::new(),
            ramps: Vec::new(),
        };
        let mut unlock = Secs::ZERO;
        for index in 0..4 + dice.below(2) {
            let origin = file.screen(script.route.end()).unwrap();
            let mut ways: Vec<_> = file.leaving(origin.code()).collect();
            ways.retain(|row| index > 2 || file.leaving(row.code()).next().is_some());
            if ways.is_empty() {
                break;
            }
            let row = *dice.pick(&ways);
            if !script.secrets.recorded.contains_key(&row.id()) {
                script.secrets.recorded.entry(row.id()).or_default().plays =
                    secret_plays(machine, row, is_right, dice);
                let sound = secret_sound(machine, row, is_right, dice);
                script.secrets.sounds.extend(sound.map(|pick| (row.id(), pick)));
            }
            // Tails last for 1.7 s after the unlock, so most clicks cut one short.
            let at = match origin.next() {
                _ if index == 0 => OPENING,
                Some(_) => unlock + origin.wait,
                None => unlock + Secs(dice.between(0.15, 2.4)),
            };
            if origin.next().is_none() && dice.chance(5) && !is_right {
                script.lacking = Some(row.id());
            }
            script.route.steps.push(route::Step {
                to: row.code().into(),
                at: Some(at),
                click: None,
            });
            let schedule = machine.schedule(&script.route, &script.secrets.picks()).unwrap();
            unlock = schedule.legs[index + 1].unlock;
            script.length = unlock + Secs(2.2);
        }
        script
    }

    /// Adds what a first film of the game holds: lights that come up, particles at each move, a hero
    /// on one screen, a dialog and a tooltip for a while, and a frame counter.
    pub fn clutter(&mut self, machine: &Machine, dice: &mut Dice) {
        let starts = Vec::from_iter(self.moves().into_iter().map(|(_, at)| at.0));
        let ends = starts[1..].iter().copied().chain([self.length.0]);
        let legs = Vec::from_iter(starts.iter().copied().zip(ends));
        let mut add = |kind, during, dice: &mut Dice| {
            self.clutter.push(Clutter::roll(kind, during, dice));
        };
        if dice.chance(50) {
            add(Kind::Counter, [0.0, self.length.0], dice);
        }
        for &(start, _) in &legs {
            let start = start + dice.between(0.0, 1.0);
            let kind = *dice.pick(&[Kind::Sparks, Kind::Dust, Kind::Fire]);
            add(kind, [start, start + dice.between(0.3, 0.9)], dice);
        }
        let (start, end) = *dice.pick(&legs);
        add(Kind::Hero, [start + 0.5, end + 0.3], dice);
        for kind in [Kind::Dialog, Kind::Tooltip] {
            let end = dice.pick(&legs).1 - dice.between(0.1, 0.5);
            add(kind, [end - dice.between(0.4, 1.2), end], dice);
        }
        self.ramps.push(Ramp { part: None, during: [0.0, 2.0], gains: [0.4, 1.0] });
        let start = dice.pick(&legs).0;
        for part in machine.parts.iter().filter(|part| !part.spec.panel) {
            let part = Some(part.spec.name.clone());
            self.ramps.push(Ramp { part, during: [start, start + 1.0], gains: [0.7, 1.0] });
        }
    }

    /// Each transition that is taken, and when.
    pub fn moves(&self) -> Vec<(RowId, Secs)> {
        let origins =
            [&self.route.start].into_iter().chain(self.route.steps.iter().map(|step| &step.to));
        let of_step = |(from, step): (&String, &route::Step)| {
            (RowId::Transition { from: from.clone(), to: step.to.clone() }, step.at.unwrap())
        };
        origins.zip(&self.route.steps).map(of_step).collect()
    }

    pub fn story(&self, machine: &Machine) -> String {
        let of_move = |(id, at): (RowId, Secs)| {
            let own = own_plays(machine, machine.file.row(&id).unwrap());
            let secret =
                self.secrets.recorded[&id].plays.iter().filter(|(part, play)| own[*part] != **play);
            let secret: Vec<_> = secret.map(|(part, play)| format!("{part} {play}")).collect();
            let sound = self
                .secrets
                .sounds
                .get(&id)
                .map(|pick| format!("{}@{:.2}", machine.short(&pick.name), pick.shift.0));
            let lacking = if self.lacking.as_ref() == Some(&id) { " (lacking)" } else { "" };
            format!("{id}{lacking} at {:.2} {secret:?} {}", at.0, sound.unwrap_or_default())
        };
        Vec::from_iter(self.moves().into_iter().map(of_move)).join("; ")
    }
}
