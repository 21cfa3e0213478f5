//! Paints with OpenGL or, where there is none, in software. Nothing else makes that choice.

use super::Renderer;
use super::headless::Headless;
use crate::formats::picture::Picture;
use crate::scene::camera::Projection;
use crate::scene::{Frame, changed, raster};
use anyhow::{Context, Result};
use std::any::Any;
use std::sync::Arc;

#[derive(Default)]
pub struct Painter {
    // Declared first so that it is dropped while its context still lives.
    renderer: Option<Renderer>,
    _context: Option<Box<dyn Any>>,
    /// Says why it fell back on software, if it did.
    pub trouble: Option<String>,
}

impl Painter {
    /// For threads that have no OpenGL context.
    pub fn software() -> Self {
        Self::default()
    }

    fn falling_back(opened: Result<(Renderer, Option<Box<dyn Any>>)>) -> Self {
        match opened {
            Ok((renderer, _context)) => Self { renderer: Some(renderer), _context, trouble: None },
            Err(error) => {
                let trouble = format!(
                    "no OpenGL 3.3 ({error:#}); drawing in software, which is slower and may differ by a level or two"
                );
                Self { trouble: Some(trouble), ..Self::software() }
            }
        }
    }

    /// With a context of its own, and no window on screen.
    pub fn headless() -> Self {
        Self::falling_back(
            Headless::new().map(|headless| (headless.renderer, Some(headless.context))),
        )
    }

    /// With the window's context.
    pub fn sharing(gl: Option<Arc<three_d::context::Context>>) -> Self {
        let renderer = gl.context("the window has no context").and_then(Renderer::new);
        Self::falling_back(renderer.map(|renderer| (renderer, None)))
    }

    /// None if it paints in software.
    pub fn renderer(&mut self) -> Option<&mut Renderer> {
        self.renderer.as_mut()
    }

    fn paint(&mut self, frame: &Frame, projection: &Projection) -> Result<Picture> {
        match &mut self.renderer {
            Some(renderer) => renderer.picture(frame, projection),
            None => Ok(raster::paint(frame, projection)),
        }
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<Picture> {
        self.paint(frame, &frame.projection())
    }

    /// As [`Self::picture`], given another frame and its picture. What they share is not painted again.
    pub fn picture_after(
        &mut self,
        frame: &Frame,
        (before, mut picture): (Frame, Picture),
    ) -> Result<Picture> {
        if !frame.has_the_camera_of(&before) {
            return self.picture(frame);
        }
        if let Some(clip) = changed::area(&before, frame) {
            picture
                .take_from(&self.paint(frame, &Projection { clip, ..frame.projection() })?, clip);
        }
        Ok(picture)
    }
}
