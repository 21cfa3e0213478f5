//! Gets pictures onto the screen: the renderer's own texture, and pictures made on the CPU.

use super::jobs::Same;
use super::widgets::WHOLE;
use crate::formats::picture::Picture;
use crate::render::Painter;
use crate::scene::{Frame, raster};
use anyhow::Result;
use egui::{ColorImage, Rect, TextureFilter, TextureHandle, TextureId, TextureOptions};
use std::sync::{Arc, Weak};

/// The viewport's painter, and the texture that egui shows its work by.
#[derive(Default)]
pub struct Screen {
    painter: Painter,
    id: Option<TextureId>,
    /// What the renderer's texture holds now; it is drawn again only when this changes.
    holds: Same<Frame>,
}

impl Screen {
    pub fn new(painter: Painter) -> Self {
        Self { painter, ..Self::default() }
    }

    pub fn register(&mut self, register: impl FnOnce(eframe::glow::Texture) -> TextureId) {
        if let Some(renderer) = self.painter.renderer() {
            self.id.get_or_insert_with(|| register(renderer.texture()));
        }
    }

    /// A texture that holds this frame, and the UVs that show it upright.
    pub fn texture(
        &mut self,
        ctx: &egui::Context,
        textures: &mut Textures,
        frame: &Arc<Frame>,
        crisp: bool,
    ) -> Result<(TextureId, Rect)> {
        let Some(renderer) = self.painter.renderer() else {
            return Ok((
                textures
                    .get(ctx, frame, 0, crisp, |frame| raster::paint(frame, &frame.projection())),
                WHOLE,
            ));
        };
        if self.holds != Same::of(frame) {
            renderer.draw(frame, &frame.projection())?;
            self.holds = Same::of(frame);
        }
        renderer.show_pixels(crisp);
        Ok((
            self.id.unwrap_or_default(),
            Rect::from_min_max(WHOLE.left_bottom(), WHOLE.right_top()),
        ))
    }

    /// For painting something else.
    pub fn painter(&mut self) -> &mut Painter {
        self.holds = Same::default();
        &mut self.painter
    }
}

/// egui textures for as long as something else keeps their source alive.
#[derive(Default)]
pub struct Textures(Vec<(Weak<dyn Send + Sync>, usize, TextureHandle)>);

impl Textures {
    /// `variant` tells apart the pictures that `make` makes of one owner.
    pub fn get<T: Send + Sync + 'static>(
        &mut self,
        ctx: &egui::Context,
        owner: &Arc<T>,
        variant: usize,
        crisp: bool,
        make: impl FnOnce(&T) -> Picture,
    ) -> TextureId {
        let variant = variant * 2 + usize::from(crisp);
        self.0.retain(|entry| entry.0.strong_count() > 0);
        if let Some(entry) = self.0.iter().find(|entry| {
            std::ptr::addr_eq(entry.0.as_ptr(), Arc::as_ptr(owner)) && entry.1 == variant
        }) {
            return entry.2.id();
        }
        let mut picture = make(owner);
        let by = picture
            .width
            .max(picture.height)
            .div_ceil(ctx.input(|input| input.max_texture_side) as u32);
        if by > 1 {
            picture = raster::shrink(&picture, by);
        }
        let image = ColorImage::from_rgba_unmultiplied(
            [picture.width as usize, picture.height as usize],
            picture.pixels.as_flattened(),
        );
        let magnification = if crisp { TextureFilter::Nearest } else { TextureFilter::Linear };
        let handle = ctx.load_texture(
            "picture",
            image,
            TextureOptions { magnification, ..TextureOptions::LINEAR },
        );
        let owner: Weak<T> = Arc::downgrade(owner);
        self.0.push_mut((owner, variant, handle)).2.id()
    }
}
