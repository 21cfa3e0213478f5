//! The view, worked out. It is a function of its inputs, and is made again when they differ.

use super::references::Scene;
use crate::audio::Timed;
use crate::content::template::ChoreClip;
use crate::formats::prs::Clip;
use crate::formats::sound::Sound;
use crate::interface::Widget;
use crate::machine::moment::Moment;
use crate::machine::schedule::Cue;
use crate::project::{FrameBuilder, Plan, Scope, View};
use crate::scene::{Frame, PartKey, RenderOptions, aids};
use crate::sources::{Loaded, Problem, Problems};
use crate::units::Secs;
use crate::workbench::jobs::Same;
use anyhow::Result;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct Inputs {
    pub builder: Same<FrameBuilder>,
    pub view: View,
    /// A sound that plays in place of the others.
    pub audition: Option<String>,
    /// Plays the files' sounds instead of the user's picks.
    pub hears_original: bool,
    /// The bones whose weights are painted over their mesh.
    pub heat: Option<(PartKey, Vec<String>)>,
    /// Its pose is painted faintly over that of the clip on the clock.
    pub ghost: Option<Loaded<Clip>>,
}

/// What is on the clock, from start to end.
pub struct Timeline {
    pub plan: Plan,
    pub cues: Vec<Timed>,
    pub auditioned: Option<Loaded<Sound>>,
    /// When the last clip, sound and light has finished.
    pub length: Secs,
    /// The last stretch of that, if the hero idles through it over and over.
    pub idle: Option<Secs>,
    /// The object's clips that are in the sources.
    pub chores: Vec<ChoreClip>,
    /// When the picture stops changing; none if it never does.
    rest: Option<Secs>,
    problems: Problems,
}

pub struct Derived {
    pub inputs: Inputs,
    pub timeline: Arc<Timeline>,
    pub frame: Arc<Frame>,
    /// The frame with the heat map and the ghost, if there are any: what the viewport shows.
    pub painted: Arc<Frame>,
    /// None unless the menu is shown.
    pub moment: Option<Moment>,
    /// Where an edit that is made now belongs.
    pub scope: Scope,
    /// Those that the mouse can reach.
    pub widgets: Vec<Widget>,
}

impl Inputs {
    /// Without what can change while the timeline stays the same.
    fn for_timeline(&self) -> Self {
        let options = RenderOptions { lit: self.view.options.lit, ..RenderOptions::default() };
        let mut view = View { time: None, options, ..self.view.unedited() };
        view.lift_mouse();
        Self { view, heat: None, ghost: None, ..self.clone() }
    }
}

impl Timeline {
    fn new(builder: &FrameBuilder, inputs: &Inputs) -> Result<Self> {
        let mut view = inputs.view.clone();
        if inputs.hears_original {
            view.overrides.sounds.clear();
            view.overrides.clip_sounds.clear();
        }
        let plan = builder.plan(&view)?;
        let mut problems = Problems::default();
        let auditioned = inputs
            .audition
            .as_ref()
            .map(|name| builder.content.open(name, None, &mut problems))
            .transpose()?;
        let cues: Vec<_> = if let Some(sound) = auditioned.clone() {
            let last_leg = plan.route().and_then(|schedule| schedule.legs.last());
            vec![Timed { sound, at: last_leg.map_or(Secs::ZERO, |leg| leg.start), rate: 1.0 }]
        } else {
            let timed = |cue: Cue| {
                Some(Timed {
                    sound: builder.content.need(&cue.name, None, &mut problems)?,
                    at: cue.at,
                    rate: cue.rate,
                })
            };
            builder.cues(&plan, &view).into_iter().filter_map(timed).collect()
        };
        let rest = builder.rest(&plan, &view);
        let idle = builder.idle_length(&plan);
        let never_rests = idle.is_some()
            || plan.object().is_some_and(|object| object.loops() || object.has_moving_textures);
        Ok(Self {
            length: cues.iter().map(Timed::end).fold(rest, Secs::max) + idle.unwrap_or_default(),
            chores: plan
                .object()
                .map(|object| object.playable(&builder.content))
                .unwrap_or_default(),
            rest: (!never_rests).then_some(rest),
            plan,
            cues,
            auditioned,
            idle,
            problems,
        })
    }
}

impl Derived {
    /// Takes over from `old` whatever its inputs still give.
    pub fn new(builder: &FrameBuilder, inputs: Inputs, old: Option<&Self>) -> Result<Self> {
        let view = &inputs.view;
        let old = old.filter(|old| old.inputs.for_timeline() == inputs.for_timeline());
        let timeline = match old {
            Some(old) => old.timeline.clone(),
            None => Timeline::new(builder, &inputs)?.into(),
        };
        // Once only sound is left to run, the picture is not drawn again.
        let pictured = |view: &View| {
            let time = view.time.filter(|&time| timeline.rest.is_none_or(|rest| time < rest));
            View { time, ..view.clone() }
        };
        let old = old.filter(|old| pictured(&old.inputs.view) == pictured(view));
        let frame = old
            .map_or_else(|| builder.frame_on(&timeline.plan, view).into(), |old| old.frame.clone());
        let heated = |(part, bones): &(PartKey, Vec<String>)| {
            let mesh = &frame.posed(part)?.mesh;
            let bones: Vec<_> = bones.iter().filter_map(|name| mesh.bone_named(name)).collect();
            Some(Arc::new(aids::with_heat_map(&frame, part, &bones)))
        };
        let has_the_same_aids =
            |old: &&Self| (&old.inputs.heat, &old.inputs.ghost) == (&inputs.heat, &inputs.ghost);
        let painted = match old.filter(has_the_same_aids) {
            Some(old) => old.painted.clone(),
            None => {
                let painted =
                    inputs.heat.as_ref().and_then(heated).unwrap_or_else(|| frame.clone());
                match timeline.plan.clip().zip(inputs.ghost.as_ref()) {
                    Some((clip, other)) => aids::with_ghost(&painted, clip, other).into(),
                    None => painted,
                }
            }
        };
        let moment = builder.moment(&timeline.plan, view);
        let scope = builder.scope(&timeline.plan, view);
        let widgets = builder.widgets(&timeline.plan, view);
        Ok(Self { inputs, timeline, frame, painted, moment, scope, widgets })
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.frame.problems.iter().chain(self.timeline.problems.iter())
    }

    pub fn scene(&self) -> Scene {
        match &self.moment {
            Some(moment) => Scene::Menu {
                screen: moment.screen.clone(),
                route: self.inputs.view.route().clone(),
            },
            None => Scene::Object(self.scope.to_string()),
        }
    }
}
