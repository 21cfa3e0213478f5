//! A scene, drawn and spoilt. That is the slow half of a trial, so it is kept on disk.

use std::path::{Path, PathBuf};

use glam::Vec2;

use super::foreign;
use super::scene::Scene;
use super::spoil::{self, Spoilt};
use super::subject::Subject;
use crate::disk;
use crate::project::{FrameBuilder, View};
use crate::tests::{Dice, paint};

pub struct Case {
    pub scene: Scene,
    /// The scene's, in the game's circumstances.
    pub running: View,
    pub shot: Spoilt,
    pub path: PathBuf,
}

fn draw(builder: &FrameBuilder, scene: &Scene) -> Spoilt {
    let dice = &mut Dice(scene.luck.cast_unsigned());
    let mut truth = scene.truth(builder);
    truth.options.size = scene.size;
    let mut drawn = if scene.is_ours {
        let mut frame = builder.frame(&truth).unwrap();
        if scene.is_lit {
            spoil::relight(&mut frame, dice);
        }
        foreign::Drawn { picture: paint(&frame), shift: Vec2::ZERO, story: "ours".into() }
    } else {
        foreign::draw(builder, &truth, &scene.row, scene.turned.as_ref(), scene.is_lit, dice)
    };
    for widget in builder.widgets(&builder.plan(&truth).unwrap(), &truth) {
        if widget.is_a(&["listbox", "text_box", "edit_box"]) {
            spoil::scribble(&mut drawn.picture, widget.rect);
        }
    }
    scene.clutter.iter().for_each(|clutter| clutter.lay_over(&mut drawn.picture, 0.0));
    if dice.chance(70) {
        spoil::cursor(&mut drawn.picture, scene.tip, dice);
    }
    let mut shot = Spoilt::of(drawn.picture, dice);
    shot.corner += drawn.shift * shot.span / glam::UVec2::from(scene.size).as_vec2();
    shot.story.insert(0, drawn.story);
    shot
}

impl Case {
    /// The one that is kept under this name. If there is none, the scene is drawn and kept.
    pub fn kept(subject: &Subject, folder: &Path, name: &str, scene: impl Fn() -> Scene) -> Self {
        let [path, truth] = ["png", "json"].map(|ending| folder.join(format!("{name}.{ending}")));
        if !truth.exists() {
            let scene = scene();
            let Spoilt { picture, corner, span, story } = draw(subject.art(scene.art), &scene);
            disk::save(&path, &picture.png().unwrap()).unwrap();
            disk::save(&truth, &serde_json::to_vec(&(scene, corner, span, story)).unwrap())
                .unwrap();
        }
        let (scene, corner, span, story): (Scene, _, _, _) =
            serde_json::from_slice(&std::fs::read(truth).unwrap()).unwrap();
        let shot = Spoilt { picture: disk::read_picture(&path).unwrap(), corner, span, story };
        Self { running: scene.running(subject.art(scene.art)), scene, shot, path }
    }
}
