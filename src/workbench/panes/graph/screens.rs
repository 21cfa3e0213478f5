//! The screens as thumbnails and the transitions as arrows.

use super::edges::{self, ARROW, Edge};
use crate::formats::picture::Picture;
use crate::machine::condition::Choices;
use crate::machine::file::{MachineFile, Row};
use crate::machine::route::Route;
use crate::project::{Scope, View};
use crate::scene::{Basis, raster};
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::icons;
use crate::workbench::jobs::Query;
use crate::workbench::widgets::{self, Changed, PICKED, SMALL, WARN, WHOLE};
use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, Galley, Pos2, Rect, Sense, Shape, Stroke, Ui, Vec2, vec2};
use std::iter::zip;
use std::sync::Arc;

/// Under a narrower thumbnail there is no room for a name.
const LEAST_CAPTIONED: f32 = 48.0;
/// The opacity of an edge that does not touch the screen that is shown or pointed at.
const FAINT: f32 = 0.13;

#[derive(Default)]
pub struct ScreensTab {
    thumbnails: Query<Choices, Vec<Picture>>,
    /// The boxes at the ends of each edge, and all that edges keep clear of.
    laid_for: Changed<(Vec<[Rect; 2]>, Vec<Rect>)>,
    edges: Vec<Option<Edge>>,
}

/// Screens by their distance from the start. Those that cannot be reached from it go first.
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
    let at = edge.arrow;
    let way = edge.way;
    let response = ui.interact(
        Rect::from_center_size(at, Vec2::splat(ARROW)),
        ui.scope_id().with(row.id()),
        Sense::CLICK,
    );
    let colour = if response.hovered() { ui.visuals().strong_text_color() } else { colour };
    let corners = vec![
        at + way * 7.0,
        at - way * 5.0 + way.rot90() * 6.0,
        at - way * 5.0 - way.rot90() * 6.0,
    ];
    ui.painter().add(egui::Shape::convex_polygon(corners, colour, (1.0, ui.visuals().panel_fill)));
    let response = widgets::named(response, &format!("Run {}", row.title())).on_hover_ui(|ui| {
        ui.strong(format!("Run {} ({})", row.title(), row.basis.label()));
        let choices = env.machine.file.choices(&env.state.project.view.overrides.variants);
        let passes = row.all_passes().filter(|pass| pass.when.holds(&choices, row.from()));
        for (part, clip) in passes.filter_map(|pass| Some((&pass.part, pass.play.as_ref()?))) {
            _ = ui.label(format!("{part}: {clip}"));
        }
    });
    if response.clicked() {
        env.send(Command::Run(env.machine.run_on(Route::of_row(row), None)));
    }
}

pub fn booting_ui(ui: &mut Ui, env: &mut Env) {
    let boot = ui.button(format!("{} Boot", icons::BOOT)).accessible_name("Boot");
    if boot.on_hover_text("Run the menu from its start, and use its buttons (B)").clicked() {
        env.send(Command::Boot { skip_intro: false });
    }
    if ui.button("Boot, no intro").clicked() {
        env.send(Command::Boot { skip_intro: true });
    }
    let mut music = env.state.project.settings.music;
    if ui.checkbox(&mut music, "Music").on_hover_text("Plays while the Play tool is on").changed() {
        env.send(Command::SetMusic(music));
    }
}

/// Each screen's box, in the file's order. The tiers follow the longer side of the area.
fn place_screens(file: &MachineFile, area: Rect) -> Vec<Rect> {
    let tiers = tiers(file);
    let widest = tiers.iter().map(Vec::len).max().unwrap_or(1);
    let upright = |along, across| {
        if area.width() > area.height() { vec2(along, across) } else { vec2(across, along) }
    };
    let cell = area.size() / upright(tiers.len() as f32, widest as f32);
    let width = (cell.x * 0.62).min(cell.y * 0.8).clamp(24.0, 160.0);
    let place = |screen: &Row| {
        tiers.iter().enumerate().find_map(|(depth, tier)| {
            let seat = tier.iter().position(|code| *code == screen.code())?;
            let share = |index: usize, count: usize| (index as f32 + 0.5) / count as f32;
            Some(area.lerp_inside(upright(share(depth, tiers.len()), share(seat, tier.len()))))
        })
    };
    let centres = file.screens.iter().map(|screen| place(screen).unwrap_or(area.center()));
    centres.map(|centre| Rect::from_center_size(centre, vec2(width, width * 0.75))).collect()
}

fn colour_of(ui: &Ui, env: &Env, row: &Row) -> Color32 {
    let colour = match row.basis {
        _ if env.is_on_row(row) => PICKED,
        Basis::Guess => WARN,
        _ => Color32::from_gray(190),
    };
    widgets::ink(ui, colour)
}

fn line_ui(ui: &Ui, row: &Row, points: &[Pos2], stroke: Stroke) {
    if row.basis == Basis::Guess {
        ui.painter().extend(Shape::dashed_line(points, stroke, 4.0, 3.0));
    } else {
        ui.painter().line(points.to_vec(), stroke);
    }
}

/// Its name, cut to fit in the gaps beside it, and where that goes.
fn caption(ui: &Ui, name: &str, rect: Rect) -> Option<(Rect, Arc<Galley>)> {
    if rect.width() < LEAST_CAPTIONED {
        return None;
    }
    let colour = ui.visuals().text_color();
    let mut job = LayoutJob::simple_singleline(widgets::legible(ui, name), SMALL, colour);
    job.wrap = TextWrapping::truncate_at_width(rect.width() * 1.45);
    let galley = ui.painter().layout_job(job);
    let top = rect.center_bottom() + vec2(0.0, 2.0);
    Some((Align2::CENTER_TOP.anchor_size(top, galley.size()), galley))
}

fn screen_ui(ui: &mut Ui, env: &mut Env, screen: &Row, rect: Rect) {
    let stroke =
        Stroke::new(if env.is_on_row(screen) { 2.5 } else { 1.0 }, colour_of(ui, env, screen));
    let around = rect.expand(1.0);
    let corners = [around.min, around.right_top(), around.max, around.left_bottom(), around.min];
    line_ui(ui, screen, &corners, stroke);
    let mark = if env.has_own_edits(&Scope::Row(screen.id())) { icons::EDITED } else { "" };
    let label = format!("{}{mark}", screen.code());
    widgets::tag(ui, ui.painter(), rect.left_bottom() + vec2(2.0, -13.0), &label, Color32::WHITE);
    let response = ui.interact(rect, ui.scope_id().with(screen.id()), Sense::CLICK);
    let about = format!("{}: {}", env.title(screen), screen.basis.label());
    let response = widgets::named(response, &format!("Screen {}", screen.code()));
    if response.on_hover_text(widgets::legible(ui, &about)).clicked() {
        env.send(Command::Go(Route::of_row(screen), None));
    }
}

impl ScreensTab {
    /// In the order of the file's screens.
    fn thumbnails(&mut self, env: &Env) -> Option<Arc<Vec<Picture>>> {
        let builder = env.builder.clone();
        let mut view = View::default();
        view.overrides.variants = env.state.project.view.overrides.variants.clone();
        let answer =
            self.thumbnails.get(&env.query_context, view.overrides.variants.clone(), move |_| {
                let paint = |screen| {
                    let frame = builder.frame(&view.elsewhere(Route::of_row(screen), None));
                    frame.map_or_else(
                        |_| Picture::from_fn(1, 1, |_, _| [0, 0, 0, 255]),
                        |frame| raster::thumbnail(&frame, 160),
                    )
                };
                builder.machine.file.screens.iter().map(paint).collect()
            });
        answer.ready()
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        widgets::hint(
            ui,
            "Click a screen to show it, or an arrow to run it. Dashes are our guesses.",
        );
        let file = &env.machine.file;
        let area = ui.available_rect_before_wrap();
        let boxes = place_screens(file, area);
        let box_of =
            |code| Some(boxes[file.screens.iter().position(|screen| screen.code() == code)?]);
        let (rows, ends): (Vec<_>, Vec<_>) = file
            .transitions
            .iter()
            .filter_map(|row| Some((row, [box_of(row.from()?)?, box_of(row.code())?])))
            .unzip();
        let captions: Vec<_> = zip(&file.screens, &boxes)
            .filter_map(|(screen, &rect)| caption(ui, env.name_of(screen), rect))
            .collect();
        let taken = boxes.iter().copied().chain(captions.iter().map(|(rect, _)| *rect)).collect();
        let plan = (ends, taken);
        if self.laid_for.to(&plan) {
            self.edges = edges::lay_out(&plan.0, &plan.1, area);
        }
        let thumbnails = self.thumbnails(env);
        let edges =
            || rows.iter().zip(&self.edges).filter_map(|(row, edge)| Some((*row, edge.as_ref()?)));
        let pointed_at =
            zip(&file.screens, &boxes).find(|(_, rect)| ui.rect_contains_pointer(**rect));
        let focus = pointed_at.map(|(screen, _)| screen.code()).or(env.screen_code());
        let strength =
            |row: &Row| if focus == Some(row.code()) || focus == row.from() { 1.0 } else { FAINT };
        for (row, edge) in edges() {
            let colour = colour_of(ui, env, row).gamma_multiply(strength(row));
            line_ui(ui, row, &edge.line, Stroke::new(1.0 + 0.5 * strength(row), colour));
        }
        for (index, (screen, &rect)) in file.screens.iter().zip(&boxes).enumerate() {
            if let Some(all) = thumbnails.as_ref().filter(|all| index < all.len()) {
                let id =
                    env.shared.textures.get(ui.ctx(), all, index, false, |all| all[index].clone());
                ui.painter().image(id, rect, WHOLE, Color32::WHITE);
            }
            screen_ui(ui, env, screen, rect);
        }
        for (rect, galley) in captions {
            ui.painter().rect_filled(rect, 2.0, ui.visuals().panel_fill);
            ui.painter().galley(rect.min, galley, Color32::PLACEHOLDER);
        }
        for (row, edge) in edges() {
            arrow_ui(
                ui,
                env,
                row,
                edge,
                colour_of(ui, env, row).gamma_multiply(strength(row).sqrt()),
            );
        }
    }
}
