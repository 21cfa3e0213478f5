//! Which bones differ between two clips, by how much, and when.

use super::Plotted;
use crate::formats::prs::Clip;
use crate::rig::motion::{self, BoneDifference, Channel, ClipDifference};
use crate::rig::movement::Movement;
use crate::sources::Loaded;
use crate::units::{Fraction, counted, rounded};
use crate::workbench::command::Command;
use crate::workbench::env::Env;
use crate::workbench::jobs::{Query, Same};
use crate::workbench::widgets::Width::{Fill, Right};
use crate::workbench::widgets::{self, Changed, Columns, DIM, picked};
use egui::Ui;
use glam::{Quat, Vec3};
use std::sync::Arc;

const COLUMNS: Columns<2> = Columns([("Bone", Fill), ("By up to", Right(84.0))]);

#[derive(Default)]
pub struct Comparing {
    query: Query<[Loaded<Clip>; 2], ClipDifference>,
    /// Largest first.
    found: Option<Arc<ClipDifference>>,
    seen: Changed<Same<ClipDifference>>,
}

fn turns_more(bone: &BoneDifference) -> bool {
    bone.rotation_degrees.to_radians() > bone.position
}

fn amount(bone: &BoneDifference) -> String {
    let turn = (bone.rotation_degrees.to_radians() > motion::SAME)
        .then(|| format!("{}°", rounded(bone.rotation_degrees, 1)));
    let slide = (bone.position > motion::SAME).then(|| format!("{:.3} units", bone.position));
    Vec::from_iter(turn.into_iter().chain(slide)).join(" and ")
}

impl Comparing {
    fn of_the_selected<'a>(&'a self, plotted: &Plotted) -> Option<&'a BoneDifference> {
        let name = plotted.name_of(*plotted.bones.first()?);
        self.found
            .as_ref()
            .filter(|_| plotted.other.is_some())?
            .bones
            .iter()
            .find(|bone| bone.name.eq_ignore_ascii_case(name))
    }

    pub fn telling_channel(&self, plotted: &Plotted) -> Option<Channel> {
        self.of_the_selected(plotted)
            .map(|bone| if turns_more(bone) { Channel::Euler } else { Channel::Position })
    }

    /// Call every frame, before the rest.
    pub fn sentence(&mut self, env: &Env, plotted: &Plotted) -> String {
        let Some(other) = &plotted.other else { return String::new() };
        let clips = [plotted.clip.clone(), other.clone()];
        let compared = self.query.exact(&env.query_context, clips.clone(), move |_| {
            let mut found = motion::compare(&clips[0], &clips[1], None, motion::SAME);
            let size =
                |bone: &BoneDifference| bone.position.max(bone.rotation_degrees.to_radians());
            found.bones.sort_by(|a, b| size(b).total_cmp(&size(a)));
            found
        });
        self.found = compared.ready();
        let Some(found) = &self.found else { return "Comparing…".into() };
        let [ours, theirs] = [&plotted.clip, other].map(|clip| env.machine.short(&clip.name));

        let length = plotted.clip.length;
        let mut sentence =
            match (found.bones.len(), self.of_the_selected(plotted).or(found.bones.first())) {
                (count, Some(bone)) => {
                    let [from, to, most] =
                        [bone.from, bone.to, bone.most_at].map(|at| at.of(length).0);
                    let verb = if count == 1 { "differs" } else { "differ" };
                    let [first, second] = [&plotted.clip, other].map(|clip| {
                        let track =
                            clip.tracks.iter().find(|t| t.bone.eq_ignore_ascii_case(&bone.name));
                        track.map_or(Vec3::ZERO, |t| {
                            Movement::of_track(t, Quat::IDENTITY).turn.farthest
                        })
                    });
                    // Two poses are never more than half a turn apart, however the bone came there.
                    let how = if first.dot(second) < 0.0 && (first - second).length() > 180.0 {
                        format!(
                            "turns opposite ways, {:.0}° and {:.0}°",
                            first.length(),
                            second.length()
                        )
                    } else {
                        format!(
                            "by up to {}, from {from:.2} to {to:.2} s, most at {most:.2} s",
                            amount(bone)
                        )
                    };
                    format!(
                        "{} {verb} between {ours} and {theirs}. {}: {how}.",
                        counted(count, "bone"),
                        bone.name
                    )
                }
                _ => format!("No bone differs between {ours} and {theirs}."),
            };
        if other.length != length {
            sentence +=
                &format!(" They last {length} and {}, and are compared by fraction.", other.length);
        }
        if other.notes != plotted.clip.notes {
            sentence += &format!(
                " They have {} and {}, which differ.",
                plotted.clip.notes.len(),
                counted(other.notes.len(), "note")
            );
        }
        sentence
    }

    fn place_of(plotted: &Plotted, bone: &BoneDifference) -> Option<(usize, Fraction)> {
        Some((plotted.mesh()?.bone_named(&bone.name)?, bone.most_at))
    }

    /// Once for each comparison: a bone that differs, and where it differs most.
    pub fn first_news(&mut self, plotted: &Plotted) -> Option<(usize, Fraction)> {
        let found = self.found.clone().filter(|_| plotted.other.is_some())?;
        let is_new = self.seen.to(&Same::of(&found));
        Self::place_of(
            plotted,
            self.of_the_selected(plotted).or(found.bones.first()).filter(|_| is_new)?,
        )
    }

    /// Returns the bone that was clicked, and where it differs most.
    pub fn list_ui(
        &self,
        ui: &mut Ui,
        env: &mut Env,
        plotted: &Plotted,
    ) -> Option<(usize, Fraction)> {
        if ui.button("Stop comparing").clicked() {
            env.send(if env.preview.other_clip.is_some() {
                Command::CompareWith(None)
            } else {
                Command::CompareAgainst(None)
            });
        }
        let found = self.found.as_ref()?;
        widgets::line(
            ui,
            DIM,
            &format!("{} differ, and {} are the same", found.bones.len(), found.same),
        );
        let lonely =
            [(&found.only_in_a, "only in the first"), (&found.only_in_b, "only in the second")];
        let lonely: Vec<_> = lonely
            .iter()
            .flat_map(|(names, words)| names.iter().map(move |name| [name, *words]))
            .collect();
        let mut clicked = None;
        COLUMNS.header(ui);
        widgets::rows(
            ui,
            "bones that differ",
            found.bones.len() + lonely.len(),
            None,
            |ui, index| {
                let Some(bone) = found.bones.get(index) else {
                    COLUMNS.row(ui, picked(false).colour(DIM), lonely[index - found.bones.len()]);
                    return;
                };
                let place = Self::place_of(plotted, bone);
                let style = picked(place.is_some_and(|(bone, _)| plotted.bones.contains(&bone)));
                let by = if turns_more(bone) {
                    format!("{}°", rounded(bone.rotation_degrees, 1))
                } else {
                    format!("{:.3} units", bone.position)
                };
                let [from, to] = [bone.from, bone.to].map(|at| at.of(plotted.clip.length).0);
                let row = COLUMNS.row(ui, style, [&bone.name, &by]);
                if row
                    .on_hover_text(format!("{}, from {from:.2} to {to:.2} s", amount(bone)))
                    .clicked()
                {
                    clicked = place;
                }
            },
        );
        clicked
    }
}
