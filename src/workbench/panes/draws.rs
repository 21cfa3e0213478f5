//! Every draw in painting order, and what changing that order or its masks does.

use super::Env;
use super::miniature;
use super::scope::ScopeLine;
use crate::inspect::advice::{self, Advice};
use crate::inspect::tables;
use crate::matching::compare;
use crate::project::{Overrides, Reference, Selection, View};
use crate::scene::edits::Shadows;
use crate::scene::notation::Reorder;
use crate::scene::{Basis, Draw, DrawKey, Frame, Hidden};
use crate::workbench::command::Command;
use crate::workbench::icons;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, BRASS, Changed, Columns, DIM, ROW, WARN, picked};
use egui::{Button, Sense, Ui};

const COLUMNS: Columns<2> = Columns([("", Fill), ("", Right(84.0))]);
const ADVICE_HEIGHT: f32 = 84.0;

/// The frame now, the overrides before, and the reference.
type Question = (Same<Frame>, Overrides, Option<Reference>);

#[derive(Default)]
pub struct DrawsPane {
    scope: ScopeLine,
    omits_masked: bool,
    advice: Query<Question, Option<Advice>>,
    seen: Changed<Option<DrawKey>>,
}

fn shadows_ui(ui: &mut Ui, env: &mut Env) {
    let edits = env.state.project.view.overrides.edits_for(&env.derived.scope).into_iter();
    let chosen = edits.map(|edits| edits.shadows).rfind(|&mode| mode != Shadows::AsScreen);
    ui.label("Shadows");
    let modes = [
        (Shadows::AsScreen, "As screen"),
        (Shadows::Under, "Under"),
        (Shadows::Authored, "In place"),
        (Shadows::Off, "Off"),
    ];
    for (mode, name) in modes {
        if ui.selectable_label(chosen.unwrap_or_default() == mode, name).clicked() {
            env.edit_draws(|edits| edits.shadows = mode);
        }
    }
}

fn paint_up_to_ui(ui: &mut Ui, env: &mut Env) {
    let is_painted = |draw: &&Draw| matches!(draw.hidden, None | Some(Hidden::NotYetPainted));
    let count = env.frame.draws.iter().filter(is_painted).count();
    let mut up_to = env.state.project.view.overrides.paint_up_to.unwrap_or(count).min(count);
    ui.label("Paint up to").on_hover_text("The list is in painting order, first at the top");
    ui.spacing_mut().slider_width = (ui.available_width() - 56.0).max(40.0);
    if ui.add(egui::Slider::new(&mut up_to, 0..=count)).accessible_name("Paint up to").changed() {
        env.edit(|o| o.paint_up_to = (up_to < count).then_some(up_to));
    }
}

fn buttons_ui(ui: &mut Ui, env: &mut Env) {
    let state = env.state;
    for (name, stack, command) in
        [("Undo", &state.project.undo, Command::Undo), ("Redo", &state.project.redo, Command::Redo)]
    {
        if ui.add_enabled(!stack.is_empty(), Button::new(name)).clicked() {
            env.send(command);
        }
    }
    if ui.button("Reset").on_hover_text("Back to the machine file's masks and order").clicked() {
        let scope = &env.derived.scope;
        env.edit(|o| o.reset(scope));
    }
    let authored = ui.button("Authored order");
    if authored.on_hover_text("Paint each mesh's subsets in the order of its file").clicked() {
        env.edit_draws(|edits| (edits.authored_order, edits.order) = (true, Vec::new()));
    }
    super::place::button_ui(ui, env);
    env.json_button(ui, "frame.json", || {
        tables::frame(env.builder, env.plan, &state.project.view, env.frame)
    });
}

/// The overrides before the last change, if that was a change to what is shown now.
fn before_the_last_change<'a>(env: &Env<'a>) -> Option<&'a Overrides> {
    let (earlier, now) = (env.state.project.undo.last()?, &env.state.project.view.overrides);
    let scope = &env.derived.scope;
    let is_here = earlier.edits_for(scope) != now.edits_for(scope)
        || earlier.solo.symmetric_difference(&now.solo).any(|key| env.frame.draw(key).is_some());
    is_here.then_some(earlier)
}

fn basis_ui(ui: &mut Ui, basis: Basis) {
    widgets::coloured(ui, widgets::basis_colour(basis), icons::of_basis(basis))
        .on_hover_text(format!("Basis: {}", basis.label()));
}

fn row_ui(ui: &mut Ui, env: &mut Env, draw: &Draw, departs: bool) {
    let key = &draw.key;
    let overrides = &env.state.project.view.overrides;
    ui.spacing_mut().item_spacing.x = 3.0;
    let shown = matches!(draw.hidden, None | Some(Hidden::NotYetPainted | Hidden::NotSolo));
    let (eye, tip) = if shown { (icons::SHOWN, "Hide it") } else { (icons::HIDDEN, "Show it") };
    if widgets::icon_button(ui, eye, &format!("Show {key}"), tip).clicked() {
        env.edit_draws(|edits| edits.set_visible(key.clone(), !shown));
    }
    let is_solo = overrides.solo.contains(key);
    if ui
        .add(Button::selectable(is_solo, icons::SOLO).small())
        .accessible_name(format!("Solo {key}"))
        .on_hover_text("Solo: paint only this")
        .clicked()
    {
        env.edit(|o| _ = if is_solo { o.solo.remove(key) } else { o.solo.insert(key.clone()) });
    }
    miniature::paint(ui, env, draw);
    basis_ui(ui, draw.basis);
    let role = env.machine.role_of(key).unwrap_or(env.machine.short(draw.binding.name()));
    let (badge, colour) = match draw.hidden {
        Some(hidden) => (if hidden == Hidden::Masked { "masked" } else { "hidden" }, Some(DIM)),
        None if draw.moved => ("moved", Some(WARN)),
        None if departs && !draw.is_shadow => ("out of order", None),
        None => ("", None),
    };
    let style = picked(env.state.focus.selection.touches(draw)).colour(colour);
    let response = COLUMNS
        .row(ui, style, [&format!("{key}  {role}"), badge])
        .interact(Sense::DRAG)
        .accessible_name(format!("Draw {key}"));
    let response = response.on_hover_ui(|ui| {
        let why = draw
            .hidden
            .map(Hidden::reason)
            .or(departs.then_some("painted out of its mesh's authored order"));
        ui.label(format!(
            "Basis: {}. {}",
            draw.basis.label(),
            why.map_or("Drag to reorder.".into(), |why| format!("Note: {why}."))
        ));
    });
    if response.clicked() {
        env.select(Selection::of(key, None));
    }
    response.dnd_set_drag_payload(key.clone());
    if let Some(pointer) =
        response.dnd_hover_payload::<DrawKey>().and_then(|_| ui.ctx().pointer_interact_pos())
    {
        let is_above = pointer.y < response.rect.center().y;
        ui.painter().hline(
            response.rect.x_range(),
            if is_above { response.rect.top() } else { response.rect.bottom() },
            (2.0, BRASS),
        );
        if let Some(moved) =
            response.dnd_release_payload::<DrawKey>().filter(|moved| **moved != *key)
        {
            env.edit_draws(|edits| {
                edits.order.push(if is_above { Reorder::Before } else { Reorder::After }(
                    (*moved).clone(),
                    key.clone(),
                ))
            });
        }
    }
}

impl DrawsPane {
    fn advice_ui(&mut self, ui: &mut Ui, env: &mut Env, earlier: &Overrides) {
        if env.state.playback.playing {
            return widgets::hint(ui, "Pause to see what your last change buries or uncovers.");
        }
        let builder = env.builder.clone();
        let after = env.frame.clone();
        let shot = env.state.screenshot();
        let before = View { overrides: earlier.clone(), ..env.state.project.view.clone() };
        let work = move |_: &_| {
            let before = builder.frame(&before).ok()?;
            let scores =
                shot.map(|shot| [&before, &after].map(|frame| compare::score(frame, &shot)));
            Some(advice::advise(&before, &after, scores))
        };
        let question = (Same::of(env.frame), earlier.clone(), env.state.reference().cloned());
        let advice = self.advice.exact(&env.query_context, question, work).or_say(ui, "Measuring");
        let Some(advice) = advice.as_deref().and_then(Option::as_ref) else { return };
        ui.strong(format!("Your last change alters {} pixels", advice.changed_pixels));
        if let Some(line) = advice.verdict_on_reference() {
            _ = widgets::coloured(ui, BRASS, &format!("It is {line}"));
        }
        let changes = advice.worth_telling();
        widgets::rows(ui, "advice", changes.len(), None, |ui, index| {
            let change = changes[index];
            if Columns([("", Fill)])
                .row(
                    ui,
                    picked(false).colour((change.after == 0 && !change.is_toggled).then_some(WARN)),
                    [&change.sentence()],
                )
                .clicked()
            {
                env.select(Selection::of(&change.draw, None));
            }
        });
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.horizontal_wrapped(|ui| buttons_ui(ui, env));
        if env.moment.is_some() {
            ui.horizontal_wrapped(|ui| shadows_ui(ui, env));
        }
        ui.horizontal(|ui| {
            if env.moment.is_some() {
                ui.checkbox(&mut self.omits_masked, "Leave out masked");
            }
            paint_up_to_ui(ui, env);
        });
        // Both lie below the list, so that neither moves the rows under the pointer.
        let margin = egui::Frame::new().inner_margin(2);
        if let Some(earlier) = before_the_last_change(env) {
            let panel = egui::Panel::bottom("advice").frame(margin).exact_size(ADVICE_HEIGHT);
            panel.show(ui, |ui| self.advice_ui(ui, env, earlier));
        }
        egui::Panel::bottom("scope")
            .frame(margin)
            .resizable(false)
            .show(ui, |ui| self.scope.show(ui, env));
        let frame = env.frame;
        let key = env.state.focus.selection.key();
        if frame.draws.is_empty() {
            return widgets::hint(ui, "Nothing is drawn.");
        }
        let mut rows: Vec<_> = frame.draws.iter().zip(frame.departures()).collect();
        rows.retain(|(draw, _)| !self.omits_masked || draw.hidden != Some(Hidden::Masked));
        let selected = || rows.iter().position(|(draw, _)| Some(&draw.key) == key.as_ref());
        let reveal = self.seen.to(&key).then(selected).flatten();
        widgets::rows(ui, "draws", rows.len(), reveal, |ui, index| {
            let (draw, departs) = rows[index];
            let size = egui::vec2(ui.available_width(), ROW);
            let layout = egui::Layout::left_to_right(egui::Align::Center);
            let row = ui
                .allocate_ui_with_layout(size, layout, |ui| row_ui(ui, env, draw, departs))
                .response
                .rect;
            if index > 0 && rows[index - 1].0.key.part != draw.key.part {
                ui.painter().hline(
                    row.x_range(),
                    row.top(),
                    ui.visuals().widgets.noninteractive.bg_stroke,
                );
            }
        });
    }
}
