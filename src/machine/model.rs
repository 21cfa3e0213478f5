//! Any mesh shown by itself, or standing in the hero window.

use super::file::Basis;
use super::frame::{CLAY, Draw, Posed, TextureChain};
use super::syntax::DrawKey;
use super::{Frame, Machine, View};
use crate::formats::Kind;
use crate::formats::asp::Mesh;
use crate::formats::prs::Clip;
use crate::rig::{Bounds, Pose, motion};
use crate::sources::{Asset, FileId, Loaded, Problems, Progress};
use crate::units::{Fraction, UiRect};
use anyhow::Result;
use glam::Vec3;
use rayon::prelude::*;
use std::sync::Arc;

/// A clip fits a mesh when it shares at least this much of its skeleton.
const FITS: f32 = 0.5;
/// Starts the hero's name in draw keys.
pub(super) const HERO_PREFIX: &str = "hero ";

#[derive(Clone, Debug, PartialEq)]
pub struct Fitting {
    pub file: FileId,
    pub share: f32,
    pub is_still: bool,
}

pub fn fits(mesh: &Mesh, clip: &Clip) -> bool {
    motion::fit(mesh, clip) >= FITS
}

fn shared_start(a: &str, b: &str) -> usize {
    a.bytes().zip(b.bytes()).skip(1).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

impl Machine {
    /// What draw keys call a mesh: its part's name if it has one.
    pub fn name_of(&self, mesh: &Loaded<Mesh>) -> String {
        self.part(&mesh.name).map_or_else(|| mesh.name.to_string(), |part| part.spec.name.clone())
    }

    /// A character's own texture names are stand-ins that its template replaces. Textures are named
    /// after their mesh, so the nearest name is a fair guess.
    fn guess_texture(&self, mesh: &Loaded<Mesh>) -> Option<String> {
        let family: Vec<_> = mesh.name.split('_').skip(1).take(3).collect();
        let sources = self.content.sources();
        let kin = self.content.named(Kind::Texture, &format!("b_{}", family.join("_")));
        let nearest =
            kin.into_iter().rev().max_by_key(|&id| shared_start(sources.stem(id), &mesh.name));
        nearest.filter(|_| family.len() == 3).map(|id| sources.stem(id).to_owned())
    }

    fn model_draws(&self, mesh: &Loaded<Mesh>, posed: &Arc<Posed>) -> Vec<Draw> {
        let part = self.part(&mesh.name);
        let guess = std::cell::LazyCell::new(|| self.guess_texture(mesh));
        let draw = |subset| {
            let mut texture = TextureChain::of_subset(part, mesh, subset);
            if part.is_none() {
                texture.pixels = CLAY.clone();
                if self.content.file(Kind::Texture, &texture.authored).is_none() {
                    texture.fallback.clone_from(&guess);
                }
            }
            let basis = if texture.fallback.is_some() { Basis::Guess } else { Basis::Measured };
            let is_shadow = part.is_some_and(|part| part.spec.shadows.contains(&subset));
            Draw {
                key: DrawKey::new(&posed.name, subset),
                posed: posed.clone(),
                texture,
                basis,
                is_shadow,
                hidden: None,
                opaque: false,
                moved: false,
            }
        };
        (0..mesh.subsets.len()).map(draw).collect()
    }

    /// Lit from the viewer's upper left, where there is no texture to show the shape.
    fn shade_clay(&self, mesh: &Loaded<Mesh>, posed: &mut Posed, view: &View) {
        let has_texture = |subset| {
            self.content.file(Kind::Texture, mesh.authored_texture(subset)).is_some()
                || view.overrides.edits.textures.contains_key(&DrawKey::new(&posed.name, subset))
        };
        let is_bare = self.part(&mesh.name).is_none() && !(0..mesh.subsets.len()).any(has_texture);
        if view.look.lit || (is_bare && self.guess_texture(mesh).is_none()) {
            let turn =
                view.look.orbit.map_or(glam::Quat::IDENTITY, |orbit| orbit.view_from_world());
            let toward = turn.conjugate() * Vec3::new(-0.35, 0.5, 0.79);
            let shade = |normal: Vec3| {
                Vec3::splat(0.3 + 0.7 * normal.normalize_or_zero().dot(toward).max(0.0))
            };
            posed.shade = posed.pose.normals(mesh).into_iter().map(shade).collect();
        }
    }

    pub fn find_mesh(&self, name: &str) -> Result<Loaded<Mesh>> {
        let name = self.part(name).map_or(name, |part| &part.mesh_name);
        self.content.library.load(self.content.find(Kind::Mesh, name, None)?)
    }

    pub(super) fn model_frame(
        &self,
        name: &str,
        clip: Option<Loaded<Clip>>,
        fraction: Fraction,
        view: &View,
    ) -> Result<Frame> {
        let mesh = self.find_mesh(name)?;
        // Framed on a few poses rather than this one, so that the camera holds still.
        let poses = Fraction::sweep(2)
            .flat_map(|at| Pose::new(&mesh, clip.as_deref(), at).positions(&mesh));
        let subject =
            Bounds::around(poses).unwrap_or(Bounds { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let time = fraction.of(clip.as_ref().map(|clip| clip.length).unwrap_or_default());
        let mut posed = Posed::new(&self.name_of(&mesh), &mesh, clip, fraction);
        self.shade_clay(&mesh, &mut posed, view);
        let posed = Arc::new(posed);
        let mut draws = self.model_draws(&mesh, &posed);
        let mut problems = Problems::default();
        self.content.library.note_faults(&mesh, &mut problems);
        self.finish(&mut draws, view, &mut problems);
        let (row, screen, sounds, widgets) = Default::default();
        let (look, scale, basis) = (view.look.clone(), self.scale(view), Basis::Measured);
        Ok(Frame {
            posed: vec![posed],
            draws,
            look,
            scale,
            subject,
            row,
            screen,
            basis,
            time,
            input_locked: false,
            sounds,
            widgets,
            problems,
        })
    }

    /// The view's hero, standing in `window`.
    pub(super) fn hero(
        &self,
        view: &View,
        window: UiRect,
        problems: &mut Problems,
    ) -> Option<(Arc<Posed>, Vec<Draw>)> {
        let report = |error| problems.warn(format!("the hero window: {error:#}"));
        let mesh = self.find_mesh(view.overrides.hero.as_ref()?).map_err(report).ok()?;
        let mut posed = Posed::new(
            &format!("{HERO_PREFIX}{}", self.short(&mesh.name)),
            &mesh,
            None,
            Fraction::START,
        );
        self.shade_clay(&mesh, &mut posed, view);
        let (bounds, scale) = (Bounds::around(posed.positions.iter().copied())?, self.scale(view));
        let factor = (window.size() * 0.85
            / scale.0
            / bounds.size().truncate().max(glam::Vec2::splat(1e-3)))
        .min_element();
        let bones = posed.pose.world.iter_mut().map(|bone| &mut bone.position);
        for point in posed.positions.iter_mut().chain(bones) {
            *point = (*point - bounds.centre()) * factor + scale.world_from_ui(window.centre());
        }
        let posed = Arc::new(Posed { solid: true, ..posed });
        let draws = self.model_draws(&mesh, &posed);
        Some((posed, draws))
    }

    /// The clips that suit a mesh: a part's own, or else all whose bones fit, likeliest first.
    pub fn fitting_clips(&self, mesh: &Loaded<Mesh>, progress: &Progress) -> Vec<Fitting> {
        let sources = self.content.sources();
        let own = self.part(&mesh.name).map(|part| self.clip_files(part));
        let files = own.clone().unwrap_or_else(|| self.content.named(Kind::Clip, ""));
        progress.begin(files.len() as u64);
        let measure = |&file: &FileId| {
            progress.advance(1);
            // Not through the cache: an install has thousands, and few will be wanted.
            let clip =
                Clip::read(&sources.read(file).ok().filter(|_| !progress.is_cancelled())?).ok()?;
            Some(Fitting {
                file,
                share: motion::fit(mesh, &clip),
                is_still: motion::is_still(&clip),
            })
        };
        let mut found: Vec<_> = files.par_iter().filter_map(measure).collect();
        if own.is_none() {
            found.retain(|fitting| fitting.share >= FITS);
            let kinship = |fitting: &Fitting| shared_start(sources.stem(fitting.file), &mesh.name);
            found.sort_by(|a, b| b.share.total_cmp(&a.share).then(kinship(b).cmp(&kinship(a))));
        }
        found
    }

    /// The mesh that a clip fits best, among those named most like it.
    pub fn mesh_for(&self, clip: &Loaded<Clip>) -> Option<Loaded<Mesh>> {
        if let Some(part) = self.parts.iter().find(|part| self.clip_files(part).contains(&clip.id))
        {
            return part.mesh.clone();
        }
        let sources = self.content.sources();
        let mut files = self.content.named(Kind::Mesh, "");
        files.sort_by_key(|&id| std::cmp::Reverse(shared_start(sources.stem(id), &clip.name)));
        let fits = files.into_iter().take(64).filter_map(|id| {
            let mesh = self.content.library.load::<Mesh>(id).ok()?;
            Some((motion::fit(&mesh, clip), mesh)).filter(|fit| fit.0 >= FITS)
        });
        fits.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|best| best.1)
    }
}
