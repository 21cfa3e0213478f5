//! Each screen and transition as a bundle tells it. All is read off the Frames that we would paint,
//! so the bundle and its stills cannot disagree.

use crate::interface::{Pages, Widget};
use crate::project::{FrameBuilder, MouseState, Plan, Shown, UiState, View};
use crate::scene::edits::{held_pose, place_of};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::collections::BTreeSet;

use super::assets::Assets;
use crate::machine::file::Row;
use crate::machine::route::Route;
use crate::machine::schedule::{Playing, Schedule};
use crate::scene::draw::{Blend, Face, Wrap, bounds_of};
use crate::scene::{Draw, Frame, Hidden};
use crate::units::Secs;

pub struct Rows<'a, 'b> {
    pub builder: &'a FrameBuilder,
    pub view: &'a View,
    pub assets: &'a mut Assets<'b>,
}

fn schedule(plan: &Plan) -> Result<&Schedule> {
    plan.route().context("the menu is not on a route")
}

/// Its rect, and the UVs of its top left and bottom right, with V from the top as in glTF.
fn quad(frame: &Frame, faces: &[Face]) -> Value {
    let bottom_right = faces[0][1].uv.top_down().0;
    let top_left = faces[1][2].uv.top_down().0;
    let rect = bounds_of(faces.iter().copied()).map(|bounds| frame.scale.rect(bounds));
    json!({ "rect": rect, "uv": [top_left.x, top_left.y, bottom_right.x, bottom_right.y] })
}

impl Rows<'_, '_> {
    fn crop(&mut self, draw: &Draw) -> Option<Value> {
        let machine = &self.builder.machine;
        let crops = machine.file.crops.iter().find(|crops| {
            draw.posed().is_none() && draw.key.part.piece_name() == Some(&crops.name)
        })?;
        let quad = crops.quads.get(draw.key.subset)?;
        let home = machine.crop_homes(crops, &mut self.assets.problems)[draw.key.subset];
        let [left, right] = quad.u.unwrap_or([0.0, 1.0]);
        let follows = home
            .map(|home| json!({ "subset": quad.follow, "bottom": home.min.y, "top": home.max.y }));
        Some(
            json!({ "part": crops.part.get_ref(), "rect": quad.rect, "uv": [left, quad.v[0], right, quad.v[1]], "follows": follows }),
        )
    }

    /// Those that a clip's note hides just now are listed too, since the engine follows the notes.
    fn draws(&mut self, frame: &Frame) -> Vec<Value> {
        self.assets.problems.include(&frame.problems);
        let mut draws = Vec::new();
        for draw in
            frame.draws.iter().filter(|draw| matches!(draw.hidden, None | Some(Hidden::ClipNote)))
        {
            draws.push(json!({
                "draw": draw.key,
                "part": draw.posed().and(draw.key.part.piece_name()),
                "subset": draw.key.subset,
                "crop": self.crop(draw),
                "texture": self.assets.texture(draw),
                "tint": draw.material.tint,
                "solid": draw.material.blend == Blend::Solid,
                "basis": draw.basis,
            }));
        }
        draws
    }

    /// By part. `playing` is in the order of the machine's parts.
    fn poses(&mut self, plan: &Plan, view: &View, frame: &Frame, playing: &[Playing]) -> Value {
        let builder = self.builder;
        let mut poses = json!({});
        let edits = builder.edits_for(&builder.scope(plan, view), view);
        for (part, playing) in builder.machine.parts.iter().zip(playing) {
            let posed = frame.posed(&part.key());
            let held = posed.filter(|_| held_pose(&edits, &part.key()).is_some());
            let (clip, fraction, starts, is_tail) = match held {
                Some(held) => (&held.clip, held.fraction, None, false),
                None if posed.is_none() && playing.since.is_none() => continue,
                None => {
                    (&playing.clip, playing.fraction(Secs::ZERO), playing.since, playing.is_tail)
                }
            };
            let clip = clip.as_ref().map(|clip| self.assets.clip(part, clip));
            poses[&part.spec.name] = json!({ "clip": clip, "starts": starts, "fraction": starts.is_none().then_some(fraction), "tail": is_tail });
            if starts.is_some() && playing.speed != 1.0 {
                poses[&part.spec.name]["speed"] = json!(playing.speed);
            }
            if let Some(place) = place_of(&edits, &part.key()) {
                poses[&part.spec.name]["place"] =
                    json!({ "scale": place.factor(), "offset": place.shift(frame.scale) });
            }
        }
        poses
    }

    /// What a screen paints once it is reached by `route`.
    fn arrival(&mut self, route: Route, from: Option<&str>) -> Result<Value> {
        let view = self.view.elsewhere(route, None);
        let plan = self.builder.plan(&view)?;
        let frame = self.builder.frame_on(&plan, &view);
        let legs = &schedule(&plan)?.legs;
        let poses = self.poses(&plan, &view, &frame, &legs[legs.len() - 1].settled);
        Ok(json!({ "from": from, "poses": poses, "draws": self.draws(&frame) }))
    }

    /// The 2D layer's own draws, without our stand-ins.
    fn interface(&mut self, frame: &Frame) -> Vec<Value> {
        let mut pieces = Vec::new();
        for draw in frame.shown().filter(|draw| draw.key.part.is_widget() && !draw.is_stand_in) {
            let quads: Vec<_> =
                Vec::from_iter(draw.faces()).chunks(2).map(|faces| quad(frame, faces)).collect();
            let texture = self.assets.texture(draw);
            let material = &draw.material;
            pieces.push(json!({ "draw": draw.key, "texture": texture, "tint": material.tint, "repeats": material.wrap == Wrap::Repeat, "quads": quads, "basis": draw.basis }));
        }
        pieces
    }

    /// `view` has the 2D layer on, and `at_rest` is its frame.
    fn widget(&mut self, widget: &Widget, view: &View, at_rest: &Frame) -> Result<Value> {
        let mut value = serde_json::to_value(widget)?;
        let clicks = self
            .builder
            .machine
            .click_sounds(widget)
            .into_iter()
            .filter(|_| widget.takes_the_mouse());
        value["sounds"] = clicks.map(|name| self.assets.sound(&name)).collect();
        let name = Some(widget.name.clone());
        for (state, press) in [("hover", None), ("press", name.clone())] {
            let mut view = view.clone();
            if let Some(ui_state) = view.ui_state_mut() {
                ui_state.mouse = MouseState { hover: name.clone(), press };
            }
            let frame = self.builder.frame(&view)?;
            let is_swapped = |draw: &&Draw| {
                at_rest
                    .draw(&draw.key)
                    .is_some_and(|resting| resting.binding.name() != draw.binding.name())
            };
            let swaps = frame
                .shown()
                .filter(is_swapped)
                .map(|draw| (draw.key.to_string(), self.assets.texture(draw).into()));
            value["swaps"][state] = Value::Object(swaps.collect());
        }
        Ok(value)
    }

    pub fn screen(&mut self, row: &Row) -> Result<Value> {
        let builder = self.builder;
        let code = row.code();
        let mut arrivals = vec![self.arrival(Route::of_row(row), None)?];
        for transition in
            builder.machine.file.transitions.iter().filter(|transition| transition.code() == code)
        {
            arrivals.push(self.arrival(Route::of_row(transition), transition.from())?);
        }
        let mut view = self.view.elsewhere(Route::of_row(row), None);
        view.options.interface = true;
        let plan = builder.plan(&view)?;
        let frame = builder.frame_on(&plan, &view);
        let widgets = builder
            .widgets(&plan, &view)
            .iter()
            .map(|widget| self.widget(widget, &view, &frame))
            .collect::<Result<Vec<_>>>()?;
        Ok(json!({
            "code": code,
            "name": view.overrides.names.get(&row.id()).unwrap_or(&row.name),
            "basis": builder.moment(&plan, &view).map(|moment| moment.basis),
            "next": row.next(),
            "wait": row.wait,
            "lights": row.lights,
            "arrivals": arrivals,
            "widgets": widgets,
            "interface": self.interface(&frame),
        }))
    }

    /// By name, each file that a link opens, with every group showing. A missing one is left out.
    pub fn dialogs(&mut self) -> Result<Value> {
        let builder = self.builder;
        let settings = &builder.ui_assets.settings;
        let names: BTreeSet<_> =
            settings.links.iter().flat_map(|link| link.open.iter().flatten()).collect();
        let mut dialogs = json!({});
        for name in names {
            let Ok(file) = builder.ui_assets.open(name) else { continue };
            let groups = file.groups().into_iter().map(|group| (group.to_owned(), true)).collect();
            let pages = Pages { groups, ..Pages::of(name) };
            let view = self.view.showing(Shown::Interface(UiState { pages, ..UiState::default() }));
            let plan = builder.plan(&view)?;
            let frame = builder.frame_on(&plan, &view);
            let groups_of = |widget| {
                let lineage = [widget].into_iter().chain(file.ancestors(widget));
                lineage.filter_map(|member| member.style.group.clone()).collect::<BTreeSet<_>>()
            };
            let mut widgets = Vec::new();
            for widget in &file.widgets {
                let mut value = self.widget(widget, &view, &frame)?;
                value["key"] = json!(widget.key);
                value["groups"] = json!(groups_of(widget));
                widgets.push(value);
            }
            let hidden: Vec<_> = file
                .groups()
                .into_iter()
                .filter(|group| !settings.shows_group(&Pages::default(), group))
                .collect();
            dialogs[name] = json!({ "hidden_groups": hidden, "widgets": widgets, "interface": self.interface(&frame) });
        }
        Ok(dialogs)
    }

    pub fn transition(&mut self, row: &Row) -> Result<Value> {
        let builder = self.builder;
        let mut view = self.view.elsewhere(Route::of_row(row), None);
        let plan = builder.plan(&view)?;
        let schedule = schedule(&plan)?;
        let leg = &schedule.legs[1];
        view.time = Some(leg.start);
        let frame = builder.frame_on(&plan, &view);
        let sounds: Vec<_> = schedule
            .cues
            .iter()
            .map(|cue| json!({ "name": self.assets.sound(&cue.name), "at": cue.at }))
            .collect();
        let mut effects = Vec::new();
        for (index, part) in builder.machine.parts.iter().enumerate() {
            for run in schedule.runs(index).iter().filter(|run| run.start >= leg.start) {
                let started = part.effects_in(&run.clip).into_iter();
                effects.extend(started.map(|(at, effect)| {
                    json!({ "script": effect.script, "part": part.spec.name, "at": run.time_at(at) })
                }));
            }
        }
        Ok(json!({
            "id": row.id(),
            "from": row.from(),
            "to": row.code(),
            "basis": builder.moment(&plan, &view).map(|moment| moment.basis),
            "on": row.on,
            "is_open": row.on_when.holds(&schedule.choices, None),
            "back": row.back,
            "starts": leg.start,
            "unlock": leg.unlock,
            "rest": leg.rest(),
            "sounds": sounds,
            "effects": effects,
            "lights": row.on.first().into_iter().chain(&row.lights).collect::<Vec<_>>(),
            "poses": self.poses(&plan, &view, &frame, &leg.moving),
            "draws": self.draws(&frame),
        }))
    }
}
