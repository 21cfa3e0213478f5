//! Gets pictures onto the screen: the renderer's own texture, and pictures made on the CPU.

use crate::formats::picture::Picture;
use crate::machine::Frame;
use crate::probe::raster;
use crate::render::Renderer;
use anyhow::Result;
use egui::{ColorImage, TextureFilter, TextureHandle, TextureId, TextureOptions};
use std::sync::{Arc, Weak};

pub struct Gpu {
    pub renderer: Renderer,
    id: Option<TextureId>,
    /// What its texture holds now; it is drawn again only when this changes.
    holds: Weak<Frame>,
}

impl Gpu {
    pub fn new(renderer: Renderer) -> Self {
        Self { renderer, id: None, holds: Weak::new() }
    }

    pub fn register(&mut self, register: impl FnOnce(eframe::glow::Texture) -> TextureId) {
        self.id.get_or_insert_with(|| register(self.renderer.texture()));
    }

    /// The texture holding this frame, bottom row first.
    pub fn texture(&mut self, frame: &Arc<Frame>, crisp: bool) -> Result<TextureId> {
        if self.holds.as_ptr() != Arc::as_ptr(frame) {
            self.renderer.draw(frame, &frame.lens())?;
            self.holds = Arc::downgrade(frame);
        }
        self.renderer.show_pixels(crisp);
        Ok(self.id.unwrap_or_default())
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<Picture> {
        self.holds = Weak::new();
        self.renderer.picture(frame)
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
