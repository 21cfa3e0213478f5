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
use crate::scene::{Basis, Draw, DrawKey, Frame, PartKey};
use crate::workbench::command::{Command, WindowRequest};
use crate::workbench::draw_edits::{self, SHADOWS, Shift, is_on};
use crate::workbench::icons;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::pane::Pane;
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, ACCENT, Changed, Columns, DIM, ROW, WARN, picked};
use egui::{Button, Ui};
use std::collections::BTreeSet;

const COLUMNS: Columns<2> = Columns([("", Fill), ("", Right(84.0))]);
const ADVICE_HEIGHT: f32 = 84.0;

/// The frame now, the overrides before, and the reference.
type Question = (Same<Frame>, Overrides, Option<Reference>);

#[derive(Default)]
pub struct DrawsPane {
    scope: ScopeLine,
    omits_hidden: bool,
    filter: String,
    folded: BTreeSet<PartKey>,
    advice: Query<Question, Option<Advice>>,
    seen: Changed<Option<DrawKey>>,
}

enum Line<'a> {
    /// Heads a run of draws of one mesh, with how many of them show and how many there are.
    Mesh(&'a PartKey, [usize; 2]),
    /// With whether it is out of its mesh's authored order.
    Draw(&'a Draw, bool),
}

fn shadows_ui(ui: &mut Ui, env: &mut Env) {
    let edits = env.state.project.view.overrides.edits_for(&env.derived.scope).into_iter();
    let chosen = edits.map(|edits| edits.shadows).rfind(|&mode| mode != Shadows::AsScreen);
    ui.label("Shadows");
    for (mode, name, about) in SHADOWS {
        if ui
            .selectable_label(chosen.unwrap_or_default() == mode, name)
            .on_hover_text(about)
            .clicked()
        {
            env.edit_draws(|edits| edits.shadows = mode);
        }
    }
}

fn paint_up_to_ui(ui: &mut Ui, env: &mut Env) {
    let count = draw_edits::painted_count(env.frame);
    let mut up_to = env.state.project.view.overrides.paint_up_to.unwrap_or(count).min(count);
    ui.label("Paint up to").on_hover_text("The list is in painting order, first at the top");
    ui.spacing_mut().slider_width = (ui.available_width() - 56.0).max(40.0);
    if ui.add(egui::Slider::new(&mut up_to, 0..=count)).accessible_name("Paint up to").changed() {
        env.edit(|o| o.paint_up_to = (up_to < count).then_some(up_to));
    }
}

fn buttons_ui(ui: &mut Ui, env: &mut Env) {
    let state = env.state;
    let can_undo = state.work.before_the_last_edit().is_some();
    for (name, is_possible, command) in
        [("Undo", can_undo, Command::Undo), ("Redo", state.work.can_redo(), Command::Redo)]
    {
        if ui.add_enabled(is_possible, Button::new(name)).clicked() {
            env.send(command);
        }
    }
    if ui.button("Reset").on_hover_text("Back to the machine file's masks and order").clicked() {
        env.send(draw_edits::reset(state));
    }
    let authored = ui.button("Authored order");
    if authored.on_hover_text("Paint each mesh's subsets in the order of its file").clicked() {
        env.send(draw_edits::authored_order(state));
    }
    super::place::button_ui(ui, env);
    env.offer_table("frame.json", || {
        tables::frame(env.builder, env.plan, &state.project.view, env.frame)
    });
}

/// The overrides before the last change, if that was a change to what is shown now.
fn before_the_last_change<'a>(env: &Env<'a>) -> Option<&'a Overrides> {
    let (earlier, now) =
        (env.state.work.before_the_last_edit()?, &env.state.project.view.overrides);
    let scope = &env.derived.scope;
    let is_here = earlier.edits_for(scope) != now.edits_for(scope)
        || earlier.solo.symmetric_difference(&now.solo).any(|key| env.frame.draw(key).is_some());
    is_here.then_some(earlier)
}

fn basis_ui(ui: &mut Ui, basis: Basis) {
    widgets::coloured(ui, widgets::basis_colour(basis), icons::of_basis(basis))
        .on_hover_text(format!("Basis: {}", basis.label()));
}

fn role_of<'a>(env: &Env<'a>, draw: &'a Draw) -> &'a str {
    env.machine.role_of(&draw.key).unwrap_or(env.machine.short(draw.binding.name()))
}

fn eye(is_on: bool) -> (&'static str, &'static str) {
    if is_on { (icons::SHOWN, "Hide") } else { (icons::HIDDEN, "Show") }
}

fn mesh_item_ui(ui: &mut Ui, env: &mut Env, part: &PartKey) {
    let verb = eye(draw_edits::is_mesh_on(env.frame, part)).1;
    if ui
        .add(
            Button::new(widgets::legible(ui, &format!("{verb} all of {part}")))
                .shortcut_text("Shift+X"),
        )
        .clicked()
    {
        env.send(draw_edits::toggle_mesh(env.state, env.frame, part));
    }
}

fn menu_ui(ui: &mut Ui, env: &mut Env, draw: &Draw) {
    let (state, key) = (env.state, &draw.key);
    if ui.add(Button::new(format!("{} it", eye(is_on(draw)).1)).shortcut_text("X")).clicked() {
        env.send(draw_edits::toggle(state, draw));
    }
    let solo =
        if state.project.view.overrides.solo.contains(key) { "End its solo" } else { "Solo it" };
    if ui.add(Button::new(solo).shortcut_text("S")).clicked() {
        env.send(draw_edits::toggle_solo(state, key));
    }
    mesh_item_ui(ui, env, &key.part);
    ui.separator();
    for (shift, label) in Shift::ALL {
        let reorder = shift.reorder(env.frame, key);
        if ui.add_enabled(reorder.is_some(), Button::new(label)).clicked() {
            env.send(draw_edits::reorder(state, reorder));
        }
    }
    ui.separator();
    for (label, request) in [
        ("Ask why it shows or not", WindowRequest::Reveal(Pane::Why)),
        ("See its texture", WindowRequest::Reveal(Pane::Atlas)),
    ] {
        if ui.button(label).clicked() {
            env.select(Selection::of(key, None));
            env.send(request);
        }
    }
}

fn row_ui(ui: &mut Ui, env: &mut Env, draw: &Draw, departs: bool) {
    let key = &draw.key;
    ui.add_space(10.0);
    let (icon, verb) = eye(is_on(draw));
    if widgets::row_button(ui, icon, false, &format!("Show {key}"), &format!("{verb} it (X)"))
        .clicked()
    {
        env.send(draw_edits::toggle(env.state, draw));
    }
    let is_solo = env.state.project.view.overrides.solo.contains(key);
    if widgets::row_button(
        ui,
        icons::SOLO,
        is_solo,
        &format!("Solo {key}"),
        "Solo: paint only this (S)",
    )
    .clicked()
    {
        env.send(draw_edits::toggle_solo(env.state, key));
    }
    miniature::paint(ui, env, draw);
    basis_ui(ui, draw.basis);
    let role = role_of(env, draw);
    let (badge, colour) = match draw.hidden {
        Some(_) => ("hidden", Some(DIM)),
        None if draw.moved => ("moved", Some(ACCENT)),
        None if departs && !draw.is_shadow => ("out of order", None),
        None => ("", None),
    };
    let style = picked(env.state.focus.selection.touches(draw)).colour(colour);
    let response = COLUMNS
        .row(ui, style.draggable(), [&format!("{key}  {role}"), badge])
        .accessible_name(format!("Draw {key}"));
    let response = response.on_hover_ui(|ui| {
        let why = draw
            .hidden
            .map(|hidden| hidden.reason())
            .or(departs.then_some("painted out of its mesh's authored order"));
        ui.label(format!(
            "Basis: {}. {}",
            draw.basis.label(),
            why.map_or("Drag to reorder; right-click for more.".into(), |why| format!(
                "Note: {why}."
            ))
        ));
    });
    if response.clicked() {
        env.select(Selection::of(key, None));
    }
    env.context_menu(&response, |ui, env| menu_ui(ui, env, draw));
    response.dnd_set_drag_payload(key.clone());
    if let Some(pointer) =
        response.dnd_hover_payload::<DrawKey>().and_then(|_| ui.ctx().pointer_interact_pos())
    {
        let is_above = pointer.y < response.rect.center().y;
        ui.painter().hline(
            response.rect.x_range(),
            if is_above { response.rect.top() } else { response.rect.bottom() },
            (2.0, ACCENT),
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
        if env.state.playback.is_playing() {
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
            _ = widgets::coloured(ui, ACCENT, &format!("It is {line}"));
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

    fn mesh_ui(&mut self, ui: &mut Ui, env: &mut Env, part: &PartKey, [shown, all]: [usize; 2]) {
        let (icon, verb) = eye(draw_edits::is_mesh_on(env.frame, part));
        let tip = format!("{verb} the whole mesh (Shift+X)");
        if widgets::row_button(ui, icon, false, &format!("Show all of {part}"), &tip).clicked() {
            env.send(draw_edits::toggle_mesh(env.state, env.frame, part));
        }
        let title = format!("{} {part}", icons::fold(!self.folded.contains(part)));
        let style = picked(false).colour(ui.visuals().strong_text_color());
        let row = COLUMNS
            .row(ui, style, [&title, &format!("{shown} of {all}")])
            .accessible_name(format!("Fold {part}"));
        if row.clicked() && !self.folded.remove(part) {
            self.folded.insert(part.clone());
        }
        env.context_menu(&row, |ui, env| mesh_item_ui(ui, env, part));
    }

    fn lines<'a>(&self, env: &Env<'a>) -> Vec<Line<'a>> {
        let mut draws: Vec<_> = env.frame.draws.iter().zip(env.frame.departures()).collect();
        // What the user has just hidden stays, or the next row would slide under the pointer.
        draws.retain(|(draw, _)| !self.omits_hidden || is_on(draw) || draw.basis == Basis::User);
        draws.retain(|(draw, _)| {
            self.filter.is_empty()
                || widgets::has_words(
                    &format!("{} {} {}", draw.key, role_of(env, draw), draw.binding.name()),
                    &self.filter,
                )
        });
        let mut lines = Vec::new();
        for run in draws.chunk_by(|a, b| a.0.key.part == b.0.key.part) {
            let part = &run[0].0.key.part;
            lines.push(Line::Mesh(
                part,
                [run.iter().filter(|(draw, _)| draw.shows()).count(), run.len()],
            ));
            if !self.folded.contains(part) || !self.filter.is_empty() {
                lines.extend(run.iter().map(|&(draw, departs)| Line::Draw(draw, departs)));
            }
        }
        lines
    }

    fn filter_ui(&mut self, ui: &mut Ui, env: &Env) {
        let folds = self.folded.is_empty();
        let button =
            Button::new(if folds { "Fold all" } else { "Unfold" }).min_size(egui::vec2(56.0, 0.0));
        if ui.add(button).clicked() {
            self.folded = env
                .frame
                .draws
                .iter()
                .filter(|_| folds)
                .map(|draw| draw.key.part.clone())
                .collect();
        }
        ui.checkbox(&mut self.omits_hidden, "Only shown");
        widgets::filter_field(ui, &mut self.filter, "Filter draws");
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        ui.horizontal_wrapped(|ui| buttons_ui(ui, env));
        if env.moment.is_some() {
            ui.horizontal_wrapped(|ui| shadows_ui(ui, env));
        }
        ui.horizontal(|ui| paint_up_to_ui(ui, env));
        ui.horizontal(|ui| self.filter_ui(ui, env));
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
        let is_newly_picked = self.seen.to(&key);
        if let Some(key) = key.as_ref().filter(|_| is_newly_picked) {
            self.folded.remove(&key.part);
        }
        let lines = self.lines(env);
        if lines.is_empty() {
            return widgets::hint(ui, "No draw matches.");
        }
        let is_selected =
            |line: &Line| matches!(line, Line::Draw(draw, _) if Some(&draw.key) == key.as_ref());
        let reveal = lines.iter().position(is_selected).filter(|_| is_newly_picked);
        widgets::rows(ui, "draws", lines.len(), reveal, |ui, index| {
            let size = egui::vec2(ui.available_width(), ROW);
            ui.allocate_ui_with_layout(
                size,
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.spacing_mut().item_spacing.x = 2.0;
                    match lines[index] {
                        Line::Mesh(part, counts) => self.mesh_ui(ui, env, part, counts),
                        Line::Draw(draw, departs) => row_ui(ui, env, draw, departs),
                    }
                },
            );
        });
    }
}
