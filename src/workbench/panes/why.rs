//! Why the selected part does or does not show, and everything over the picked pixel.

use super::Env;
use crate::formats::picture::Rgba;
use crate::inspect::absent::{self, Absent};
use crate::inspect::pixel::{self, History, Layer};
use crate::inspect::verdict::{self, Finding, Showing, Verdict};
use crate::project::{Scrub, Selection};
use crate::rig::ownership;
use crate::scene::{DrawKey, Frame};
use crate::sources::file_name;
use crate::survey::receipts::Measure;
use crate::workbench::command::Command;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Columns, DIM, GOOD, picked};
use egui::{Color32, RichText, Sense, Ui, vec2};

type Plate = (DrawKey, Option<usize>);

#[derive(Default)]
pub struct WhyPane {
    finding: Query<(Same<Frame>, Plate), Result<Finding, String>>,
    showings: Query<Plate, Vec<Showing>>,
    absent: Query<(Same<Frame>, [u32; 2]), Vec<Absent>>,
}

/// Beyond these, what is not at a pixel is folded away.
const MOST_ABSENT: usize = 4;

fn absent_ui(ui: &mut Ui, env: &mut Env, absent: &Absent) {
    let selection = &env.state.focus.selection;
    let Absent { draw, bone, sentence, .. } = absent;
    let words =
        bone.as_ref().and_then(|bone| env.machine.part_of(&draw.part)?.spec.plates.get(bone));
    let plate = words.or(bone.as_ref()).map(|plate| format!(", {plate}")).unwrap_or_default();
    let text = [env.machine.title_of(draw) + &plate, sentence.clone()]
        .map(|line| widgets::legible(ui, &line))
        .join("\n");
    let is_picked = selection.key().as_ref() == Some(draw)
        && bone.as_ref().is_none_or(|bone| selection.has_bone(&draw.part, bone));
    let button = egui::Button::selectable(is_picked, text).frame_when_inactive(true).wrap();
    if ui.add(button.min_size(vec2(ui.available_width(), 0.0))).clicked() {
        env.select(Selection { pixel: selection.pixel, ..Selection::of(draw, bone.as_deref()) });
    }
}

fn swatch(ui: &mut Ui, name: &str, [red, green, blue, alpha]: Rgba) {
    ui.weak(name);
    let (rect, response) = ui.allocate_exact_size(vec2(20.0, 12.0), Sense::hover());
    egui::color_picker::show_color_at(
        ui.painter(),
        Color32::from_rgba_unmultiplied(red, green, blue, alpha),
        rect,
    );
    response.on_hover_text(format!("R {red}, G {green}, B {blue}, A {alpha}"));
}

fn layer_ui(ui: &mut Ui, env: &mut Env, layer: &Layer) {
    let selection = &env.state.focus.selection;
    let is_picked = selection.key().as_ref() == Some(&layer.draw)
        && selection.has_bone(&layer.draw.part, &layer.bone);
    let style = picked(is_picked).colour(if layer.verdict == Verdict::Shown { GOOD } else { DIM });
    if Columns([("", Fill), ("", Right(78.0))])
        .row(ui, style, [&format!("{}  {}", layer.draw, layer.owner()), layer.verdict.words()])
        .clicked()
    {
        env.select(Selection {
            pixel: selection.pixel,
            ..Selection::of(&layer.draw, Some(&layer.bone))
        });
    }
    if is_picked {
        ui.indent("layer", |ui| {
            ui.horizontal_wrapped(|ui| {
                [("texel", layer.texel), ("before", layer.before), ("after", layer.after)]
                    .map(|(name, colour)| swatch(ui, name, colour))
            });
            for layer in &layer.texture_layers {
                ui.horizontal_wrapped(|ui| {
                    swatch(ui, &widgets::legible(ui, &layer.words()), layer.texel)
                });
            }
            if let Some(vertex) = &layer.vertex {
                widgets::hint(ui, &format!("nearest vertex: {}", vertex.words()));
            }
            let place = format!(
                "{} at U {:.3}, V {:.3} bottom-up",
                env.machine.short(&layer.texture),
                layer.uv.0.x,
                layer.uv.0.y
            );
            widgets::hint(ui, format!("{place}; {}", layer.reason).trim_end_matches([';', ' ']));
        });
    }
}

/// Lets a part be chosen that cannot be clicked because it does not show.
fn chooser_ui(ui: &mut Ui, env: &mut Env) {
    widgets::choice(
        ui,
        "Ask about a part",
        ui.available_width(),
        "Ask about a part that you cannot see…",
        |ui| {
            for part in &env.machine.parts {
                let Some(mesh) = &part.mesh else { continue };
                ui.menu_button(&part.spec.name, |ui| {
                    for (subset, owners) in env.owners(mesh).iter().enumerate() {
                        let key = part.key().draw(subset);
                        if ui
                            .button(format!(
                                "{subset}  {}",
                                part.spec.roles.get(subset).map_or("", String::as_str)
                            ))
                            .clicked()
                        {
                            env.select(Selection::of(&key, None));
                        }
                        for (bone, words) in owners
                            .iter()
                            .filter_map(|owner| part.spec.plates.get_key_value(&owner.name))
                        {
                            if ui.button(format!("       {words}")).clicked() {
                                env.select(Selection::of(&key, Some(bone)));
                            }
                        }
                    }
                });
            }
        },
    );
}

/// On a transition that plays the clip if there is one, so that the rest of the picture belongs.
fn go_to(env: &mut Env, key: &DrawKey, showing: &Showing) {
    let time = Some(showing.time);
    if let Some(route) = showing.route(env.builder, &env.state.project.view, key) {
        return env.send(Command::Go(route, time));
    }
    let scrub = Scrub { part: key.part.to_string(), clip: showing.clip.clone() };
    env.send(Command::Scrub(Some(scrub), time));
    if env.frame.draw(key).is_some_and(|draw| !draw.shows()) {
        env.edit_draws(|edits| edits.set_visible(key.clone(), true));
        env.send(Command::Say(format!(
            "{key} was hidden here and is now shown. Undo hides it again."
        )));
    }
}

impl WhyPane {
    fn plate(env: &mut Env) -> Option<(Plate, Option<String>)> {
        let selection = &env.state.focus.selection;
        let Some((part, posed)) = env.selected_mesh() else {
            return Some(((selection.key()?, None), None));
        };
        let bone = selection.bones_in(&posed.mesh).first().copied();
        let carries = |&subset: &usize| {
            bone.is_some() && ownership::plate(&posed.mesh, subset, bone).next().is_some()
        };
        let subset = selection.subset.or_else(|| (0..posed.mesh.subsets.len()).find(carries))?;
        let key = selection.key().unwrap_or(part.draw(subset));
        let bone = bone.filter(|_| key.part == part);
        Some(((key, bone), bone.map(|bone| posed.mesh.bones[bone].name.clone())))
    }

    fn verdict_ui(&mut self, ui: &mut Ui, env: &mut Env, plate: &Plate, bone: Option<String>) {
        let words = bone
            .as_ref()
            .and_then(|bone| env.machine.part_of(&plate.0.part)?.spec.plates.get(bone));
        let title = format!(
            "{} {}{}",
            plate.0,
            bone.as_deref().unwrap_or(""),
            words.map_or(String::new(), |words| format!(" ({words})"))
        );
        ui.strong(widgets::legible(ui, &title));
        if let Some(place) = env.frame.draw(&plate.0).and_then(|draw| draw.source) {
            let words = format!(
                "Defined at line {} of {}",
                place.line.unwrap_or(1),
                file_name(env.content.sources().path(place.file))
            );
            if ui.link(widgets::legible(ui, &words)).clicked() {
                env.send(Command::ShowPlace(place));
            }
        }
        let frame = env.frame.clone();
        let (key, index) = plate.clone();
        let judge =
            move |_: &_| verdict::judge(&frame, &key, index).map_err(|error| error.to_string());
        if env.state.playback.is_playing() {
            return widgets::hint(ui, "Pause for a verdict.");
        }
        let finding =
            self.finding.exact(&env.query_context, (Same::of(env.frame), plate.clone()), judge);
        match finding.or_say(ui, "Judging").as_deref() {
            None => {}
            Some(Err(cause)) => widgets::hint(ui, cause),
            Some(Ok(finding)) => {
                let text = RichText::new(widgets::legible(ui, &finding.sentence))
                    .color(if finding.verdict == Verdict::Shown {
                        widgets::ink(ui, GOOD)
                    } else {
                        ui.visuals().strong_text_color()
                    })
                    .size(if finding.verdict == Verdict::Shown { 13.0 } else { 17.0 });
                let response = ui.add(egui::Label::new(text).wrap().sense(Sense::CLICK));
                let view = env.state.project.view.clone().into();
                env.pins(&response, || {
                    vec![(
                        format!("{title}: visible pixels"),
                        Measure::VisiblePixels { view, draw: plate.0.clone(), bone },
                    )]
                });
            }
        }
    }

    fn absent_list_ui(&mut self, ui: &mut Ui, env: &mut Env, history: &History) {
        if env.state.playback.is_playing() {
            return;
        }
        let (frame, builder, asked) = (env.frame.clone(), env.builder.clone(), history.clone());
        let found = self.absent.exact(
            &env.query_context,
            (Same::of(env.frame), history.pixel),
            move |_| absent::at(&frame, &builder.machine, &asked),
        );
        let Some(found) = found.or_say(ui, "Looking for what is not there") else { return };
        ui.strong(if found.is_empty() {
            "Nothing is buried, hidden or turned away here"
        } else {
            "Not seen here"
        });
        let (first, rest) = found.split_at(found.len().min(MOST_ABSENT));
        first.iter().for_each(|absent| absent_ui(ui, env, absent));
        if !rest.is_empty() {
            egui::CollapsingHeader::new(format!("{} more", rest.len()))
                .id_salt("more")
                .show_unindented(ui, |ui| {
                    rest.iter().for_each(|absent| absent_ui(ui, env, absent));
                });
        }
        ui.separator();
    }

    fn showings_ui(&mut self, ui: &mut Ui, env: &mut Env, plate: &Plate) {
        let builder = env.builder.clone();
        let (key, bone) = plate.clone();
        let scale = env.frame.scale;
        let showings = self.showings.exact(&env.query_context, plate.clone(), move |_| {
            verdict::showings(&builder.machine, &key, bone, scale)
        });
        let Some(showings) = showings
            .ready()
            .filter(|_| env.object().is_none() && env.machine.part_of(&plate.0.part).is_some())
        else {
            return;
        };
        ui.separator();
        if showings.is_empty() {
            return widgets::hint(ui, "No clip moves it to face the viewer.");
        }
        let columns = Columns([("Faces the viewer in", Fill), ("Fractions", Right(92.0))]);
        columns.header(ui);
        for showing in showings.iter() {
            let cells = [
                env.machine.short(&showing.clip),
                &format!("{:.2} to {:.2}", showing.from.get(), showing.to.get()),
            ];
            let row = columns.row(ui, picked(false), cells);
            if widgets::named(row, &format!("Faces the viewer in {}", cells[0])).clicked() {
                go_to(env, &plate.0, showing);
            }
        }
    }

    pub fn show(&mut self, ui: &mut Ui, env: &mut Env) {
        if env.object().is_none() {
            chooser_ui(ui, env);
        }
        let plate = Self::plate(env);
        let history =
            env.state.focus.selection.pixel.and_then(|at| pixel::history(env.frame, at).ok());
        if plate.is_none() && history.is_none() {
            return widgets::hint(
                ui,
                "Click where something is missing, such as a blank plate or an empty socket, to see what is buried, hidden or turned away there.",
            );
        }
        widgets::scrolling(ui, |ui| {
            if let Some(history) = &history {
                self.absent_list_ui(ui, env, history);
            }
            if let Some((plate, bone)) = &plate {
                self.verdict_ui(ui, env, plate, bone.clone());
            }
            ui.spacing_mut().item_spacing.y = 1.0;
            if let Some(history) = &history {
                ui.separator();
                ui.horizontal(|ui| {
                    swatch(
                        ui,
                        &format!("Pixel {}, {}, bottom first", history.pixel[0], history.pixel[1]),
                        history.colour,
                    );
                    env.offer_table("pixel.json", || serde_json::json!(history));
                });
                if history.layers.is_empty() {
                    widgets::hint(ui, "Nothing paints this pixel.");
                }

                // One row for each plate. Its back is left out where its front is there too.
                let alike = |a: &Layer, b: &Layer| (&a.draw, &a.bone) == (&b.draw, &b.bone);
                let order = |index: usize| {
                    let verdict = history.layers[index].verdict;
                    (verdict == Verdict::Shown, verdict != Verdict::FacesAway, index)
                };
                let is_last = |&(index, layer): &(usize, &Layer)| {
                    let mut others = history.layers.iter().enumerate();
                    !others.any(|(place, other)| alike(layer, other) && order(place) > order(index))
                };
                for (index, layer) in history.layers.iter().enumerate().filter(is_last) {
                    _ = ui.push_id(index, |ui| layer_ui(ui, env, layer));
                }
            }
            if let Some((plate, _)) = &plate {
                self.showings_ui(ui, env, plate);
            }
        });
    }
}
