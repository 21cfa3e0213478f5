//! The ruler's reading in every space, and each widget against its art.

use super::{Env, bones};
use crate::inspect::ruler;
use crate::project::Selection;
use crate::survey::receipts::{Axis, Edge, Measure};
use crate::units::UiPx;
use crate::workbench::command::{Command, Tool};
use crate::workbench::widgets::Width::{Fill, Left, Right};
use crate::workbench::widgets::{self, Columns, picked};
use egui::Ui;

#[derive(Default)]
pub struct RulerPane;

fn reading_ui(ui: &mut Ui, env: &mut Env, ends: [UiPx; 2]) {
    let selection = &env.state.focus.selection;
    let plate = selection.key().and_then(|key| {
        let bone = selection.first_bone_in(env.frame.draw(&key)?);
        Some((key, bone))
    });
    let reading = ruler::read(
        env.frame,
        ends,
        plate.as_ref(),
        env.state.screenshot().map(|shot| shot.letterbox_over(env.frame)),
    );
    ui.strong(format!("Length {:.1} px, {:.3} units", reading.length_px, reading.length_units));
    let columns = Columns([("", Left(92.0)), ("From", Fill), ("To", Fill), ("Size", Fill)]);
    columns.header(ui);
    for row in &reading.rows() {
        _ = columns.row(ui, picked(false), row.each_ref().map(String::as_str));
    }
    if let Some(note) = reading.uv_note() {
        widgets::hint(ui, &note);
    }
    ui.horizontal_wrapped(|ui| {
        for (label, text) in [
            ("Copy as rect", Some(&reading.gas_rect)),
            ("Copy as uvcoords", reading.gas_uvcoords.as_ref()),
        ] {
            if let Some(text) = text.filter(|text| ui.button(label).on_hover_text(*text).clicked())
            {
                ui.ctx().copy_text(text.clone());
                env.send(Command::Say(format!("Copied {text}")));
            }
        }
        env.offer_table("ruler.json", || serde_json::json!(reading));
    });
}

fn box_ui(ui: &mut Ui, env: &mut Env) {
    let frame = env.frame;
    let selection = &env.state.focus.selection;
    let Some(draw) = selection.key().and_then(|key| frame.draw(&key)) else { return };
    let response = ui
        .button(widgets::legible(ui, &format!("Measure the box of {}", draw.key)))
        .on_hover_text("Right-click to pin an edge");
    if response.clicked() {
        let rect = ruler::posed_box(frame, draw, selection.first_bone_in(draw));
        env.send(Command::SetRuler(rect.map(|rect| [rect.min, rect.max])));
    }
    let edges = [
        ("left", Axis::X, Edge::Min),
        ("top", Axis::Y, Edge::Min),
        ("right", Axis::X, Edge::Max),
        ("bottom", Axis::Y, Edge::Max),
    ];
    let offer = |(name, axis, edge)| {
        let (title, pose) = bones::pose_of(draw.posed()?);
        let subset = Some(draw.key.subset);
        Some((
            format!("{title}: {name} of {}, px", draw.key),
            Measure::BoxEdge { pose, subset, axis, edge, px_per_unit: Some(frame.scale.0) },
        ))
    };
    env.pins(&response, || edges.into_iter().filter_map(offer).collect());
}

fn widgets_ui(ui: &mut Ui, env: &mut Env) {
    let gaps = ruler::widget_gaps(env.machine, env.frame, env.moment);
    ui.horizontal(|ui| {
        ui.strong("Rects against their art");
        env.offer_table("widgets.json", || serde_json::json!({ "widgets": gaps }));
    });
    if gaps.is_empty() {
        return widgets::hint(ui, "No widget here swaps art that shows.");
    }
    let columns =
        Columns([("Widget", Fill), ("Across, px", Right(72.0)), ("Down, px", Right(66.0))]);
    columns.header(ui);
    for gap in &gaps {
        let response = columns.row(
            ui,
            picked(false),
            [&gap.widget, &format!("{:+.1}", gap.centre.x), &format!("{:+.1}", gap.centre.y)],
        );
        let response = response.on_hover_text(format!(
            "From the art's centre to the rect's. Rect {}; art {}.",
            gap.rect, gap.art
        ));
        if response.clicked() {
            env.send(Command::SetRuler(Some([gap.rect.min, gap.rect.max])));
            env.select(Selection::of(&gap.draws[0], None));
        }
        let view = &env.state.project.view;
        let offer = |axis| {
            (
                format!("{}: {axis:?} from its art", gap.widget),
                Measure::WidgetGap { view: view.clone().into(), widget: gap.widget.clone(), axis },
            )
        };
        env.pins(&response, || [Axis::X, Axis::Y].map(offer).into());
    }
}

impl RulerPane {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::scrolling(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            if env.state.focus.tool != Tool::Ruler && ui.button("Take the ruler").clicked() {
                env.send(Command::SetTool(Tool::Ruler));
            }
            match env.state.focus.ruler {
                Some(ends) => reading_ui(ui, env, ends),
                None => widgets::hint(
                    ui,
                    "With the ruler, drag on the picture. A rect near a subset's box snaps to it.",
                ),
            }
            box_ui(ui, env);
            if env.moment.is_some() {
                ui.separator();
                widgets_ui(ui, env);
            }
        });
    }
}
