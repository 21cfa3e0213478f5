//! Stands an object in the hero window.

use super::compose::Composer;
use crate::object::Object;
use crate::rig::Bounds;
use crate::scene::draw::WHITE;
use crate::scene::{Material, PartKey};
use crate::units::{Secs, UiRect};
use glam::Vec2;

/// How much of the window the object's whole travel takes.
const FILL: f32 = 0.85;

impl super::Machine {
    /// Renames an object's draws, which could else be taken for those of a part.
    pub fn as_hero(&self, mut object: Object) -> Object {
        for attachment in &mut object.attachments {
            attachment.key = PartKey::Inset(self.short(&attachment.mesh.name).into());
        }
        object
    }
}

impl Composer<'_> {
    /// `time` is since it appeared.
    pub fn add_hero(&mut self, hero: &Object, window: UiRect, time: Secs) {
        let mut poses =
            hero.pose(&self.machine.content, Some(time), self.layers, &mut self.problems);
        let size = hero.travel.size().truncate().max(Vec2::splat(1e-3));
        let factor = (window.size() * FILL / self.scale.0 / size).min_element();
        let turn = self.setting.hero_turn;
        let shift =
            self.scale.world_from_ui(window.centre()) - turn * hero.travel.centre() * factor;
        for posed in &mut poses {
            posed.turn(turn);
            posed.place(factor, shift);
        }
        let corners = [window.min, window.max].map(|corner| self.scale.world_from_ui(corner));
        // Seen from the side, the window is no rect of the picture.
        let scissor = Bounds::around(corners).filter(|_| self.setting.options.orbit.is_none());
        let material = Material {
            cull: self.setting.options.cull,
            depth: true,
            scissor,
            ..Material::of(&WHITE)
        };
        hero.add_draws(poses, &material, &mut self.posed, &mut self.draws);
    }
}
