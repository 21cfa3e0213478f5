//! The screens as thumbnails and the transitions as arrows.

mod edges;

use super::Env;
use crate::formats::picture::Picture;
use crate::machine::condition::Choices;
use crate::machine::file::{MachineFile, Row};
use crate::machine::route::Route;
use crate::project::{Scope, View};
use crate::scene::{Basis, raster};
use crate::workbench::command::Command;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, BRASS, PICKED, WARN, WHOLE};
use edges::{ARROW, Edge};
use egui::{Color32, Rect, Sense, Stroke, Ui, Vec2, pos2, vec2};

#[derive(Default)]
pub struct Graph {
    thumbnails: Query<Choices, Vec<Picture>>,
}

/// Screens by their distance from the start. Those that cannot be reached from it go on top.
fn tiers(file: &MachineFile) -> Vec<Vec<&str>> {
    let mut tiers = vec![vec![file.start.get_ref().as_str()]];
    loop {
        let mut next = Vec::new();
        for code in tiers[tiers.len() - 1].iter().flat_map(|code| file.leaving(code)).map(Row::code)
        {
            if !tiers.iter().chain([&next]).any(|tier| tier.contains(&code)) {
                next.push(code);
            }
        }
        if next.is_empty() {
            break;
        }
        tiers.push(next);
    }
    let rest: Vec<_> = file
        .screens
        .iter()
        .map(Row::code)
        .filter(|code| !tiers.iter().any(|tier| tier.contains(code)))
        .collect();
    tiers.splice(..0, (!rest.is_empty()).then_some(rest));
    tiers
}

fn arrow_ui(ui: &mut Ui, env: &mut Env, row: &Row, edge: &Edge, colour: Color32) {
    let (at, way) = (edge.arrow, edge.way);
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(ARROW)),
        ui.scope_id().with(row.id()),
        Sense::CLICK,
    );
    let colour = if response.hovered() { Color32::WHITE } else { colour };
    let corners = vec![
        at + way * 7.0,
        at - way * 5.0 + way.rot90() * 6.0,
        at - way * 5.0 - way.rot90() * 6.0,
    ];
    ui.painter().add(egui::Shape::convex_polygon(corners, colour, (1.0, Color32::BLACK)));
    let response = widgets::named(response, &format!("Run {}", row.title())).on_hover_ui(|ui| {
        ui.strong(format!("Run {} ({})", row.title(), row.basis.label()));
        let choices = env.machine.file.choices(&env.state.project.view.overrides.variants);
        let passes = row.all_passes().filter(|pass| pass.when.holds(&choices, row.from()));
        passes
            .filter_map(|pass| Some((&pass.part, pass.play.as_ref()?)))
            .for_each(|(part, clip)| _ = ui.label(format!("{part}: {clip}")));
    });
    if response.clicked() {
        env.send(Command::Run(env.machine.run_on(Route::of_row(row), None)));
    }
}

impl Graph {
    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        let (file, stage, mut view) = (&env.machine.file, env.stage.clone(), View::default());
        view.overrides.variants = env.state.project.view.overrides.variants.clone();
        let thumbnails = self
            .thumbnails
            .get(&env.asker, view.overrides.variants.clone(), move |_| {
                let paint = |screen| {
                    stage
                        .frame(&view.elsewhere(Route::of_row(screen), None))
                        .map(|frame| raster::thumbnail(&frame, 160))
                };
                stage.machine.file.screens.iter().filter_map(|screen| paint(screen).ok()).collect()
            })
            .ready();
        widgets::hint(ui, "Click a screen to show it, or an arrow to run it. Orange is our guess.");
        let (area, tiers) = (ui.available_rect_before_wrap(), tiers(file));
        let widest = tiers.iter().map(Vec::len).max().unwrap_or(1) as f32;
        let width = (area.width() / widest * 0.6)
            .min(area.height() / tiers.len() as f32 * 0.8)
            .clamp(24.0, 160.0);
        let size = vec2(width, width * 0.75);
        let place = |code: &str| {
            let (row, tier) = tiers.iter().enumerate().find(|(_, tier)| tier.contains(&code))?;
            let column = tier.iter().position(|other| *other == code)? as f32;
            let y = egui::lerp(
                area.top() + size.y / 2.0..=area.bottom() - size.y / 2.0,
                row as f32 / (tiers.len() as f32 - 1.0).max(1.0),
            );
            Some(pos2(area.left() + area.width() * (column + 0.5) / tier.len() as f32, y))
        };
        let colour = |row: &Row| {
            if env.is_on_row(row) {
                PICKED
            } else if row.basis == Basis::Guess {
                WARN
            } else {
                Color32::from_gray(190)
            }
        };
        let rect_of = |code: &str| Some(Rect::from_center_size(place(code)?, size));
        let with_ends = |row: &'_ Row| Some([rect_of(row.from()?)?, rect_of(row.code())?]);
        let (rows, ends): (Vec<_>, Vec<_>) =
            file.transitions.iter().filter_map(|row| Some((row, with_ends(row)?))).unzip();
        let screens: Vec<_> =
            file.screens.iter().filter_map(|screen| rect_of(screen.code())).collect();
        let laid = rows.into_iter().zip(edges::lay_out(&ends, &screens, area));
        let edges: Vec<_> =
            laid.filter_map(|(row, edge)| Some((row, edge?, colour(row)))).collect();
        let colours: Vec<_> = file.screens.iter().map(colour).collect();
        for (_, edge, colour) in &edges {
            ui.painter().line(edge.line.clone(), (1.0, colour.gamma_multiply(0.6)));
        }
        for (index, screen) in file.screens.iter().enumerate() {
            let rect = Rect::from_center_size(place(screen.code()).unwrap_or_default(), size);
            if let Some(all) = thumbnails.as_ref().filter(|all| index < all.len()) {
                ui.painter().image(
                    env.shared.textures.get(ui.ctx(), all, index, false, |all| all[index].clone()),
                    rect,
                    WHOLE,
                    Color32::WHITE,
                );
            }
            let stroke =
                Stroke::new(if colours[index] == PICKED { 2.5 } else { 1.0 }, colours[index]);
            ui.painter().rect_stroke(rect, 1.0, stroke, egui::StrokeKind::Outside);
            widgets::tag(
                ui,
                ui.painter(),
                rect.left_bottom() + vec2(2.0, -13.0),
                &format!(
                    "{}{}",
                    screen.code(),
                    if env.has_own_edits(&Scope::Row(screen.id())) { " *" } else { "" }
                ),
                BRASS,
            );
            let response = widgets::named(
                ui.interact(rect, ui.scope_id().with(index), Sense::CLICK),
                &format!("Screen {}", screen.code()),
            );
            if response
                .on_hover_text(widgets::legible(
                    ui,
                    &format!("{}: {}", env.title(screen), screen.basis.label()),
                ))
                .clicked()
            {
                env.send(Command::Go(Route::of_row(screen), None));
            }
        }
        edges.into_iter().for_each(|(row, edge, colour)| arrow_ui(ui, env, row, &edge, colour));
    }
}
