//! Stands an object in the hero window.

use super::compose::Composer;
use crate::object::Object;
use crate::rig::{Bounds, Posed};
use crate::scene::draw::WHITE;
use crate::scene::{Material, PartKey};
use crate::units::{Secs, UiRect};
use glam::Vec2;
use std::sync::Arc;

/// How much of the window the object's whole travel takes.
const FILL: f32 = 0.85;

impl Composer<'_> {
    /// `time` is since it appeared.
    pub fn add_hero(&mut self, hero: &Object, window: UiRect, time: Secs) -> Option<Arc<Posed>> {
        let part = PartKey::Inset(self.machine.short(&hero.mesh.as_ref()?.name).into());
        let mut posed =
            hero.pose(&self.machine.content, &part, Some(time), self.layers, &mut self.problems)?;
        let size = hero.travel.size().truncate().max(Vec2::splat(1e-3));
        let factor = (window.size() * FILL / self.scale.0 / size).min_element();
        posed.place(
            factor,
            self.scale.world_from_ui(window.centre()) - hero.travel.centre() * factor,
        );
        let corners = [window.min, window.max].map(|corner| self.scale.world_from_ui(corner));
        // Seen from the side, the window is no rect of the picture.
        let scissor = Bounds::around(corners).filter(|_| self.setting.look.orbit.is_none());
        let material =
            Material { cull: self.setting.look.cull, depth: true, scissor, ..Material::of(&WHITE) };
        let posed = Arc::new(posed);
        self.draws.extend(hero.draws(&part, &posed, &material));
        self.posed.push((part, posed.clone()));
        Some(posed)
    }
}
