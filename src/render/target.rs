//! The offscreen picture. Raw OpenGL, because egui needs the texture's name and three-d hides it.

use crate::formats::picture::{Picture, Rgba};
use anyhow::{Result, anyhow, ensure};
use three_d::context::{self as gl, HasContext};
use three_d::core::Context;

pub struct Target {
    context: Context,
    framebuffer: gl::Framebuffer,
    pub colour: gl::Texture,
    depth: gl::Renderbuffer,
    size: [u32; 2],
}

/// # Safety
/// A texture must be bound, and `rgba`, if any, must hold four bytes for each texel.
pub unsafe fn fill_level(
    c: &Context,
    level: usize,
    [width, height]: [u32; 2],
    rgba: Option<&[u8]>,
) {
    let width = width as i32;
    let height = height as i32;
    let data = gl::PixelUnpackData::Slice(rgba);
    unsafe {
        c.tex_image_2d(
            gl::TEXTURE_2D,
            level as i32,
            gl::RGBA8 as i32,
            width,
            height,
            0,
            gl::RGBA,
            gl::UNSIGNED_BYTE,
            data,
        )
    };
}

// SAFETY, throughout: the context is current on this thread, and every name used is this target's own.
impl Target {
    pub fn new(context: &Context) -> Result<Self> {
        let make = || unsafe {
            let framebuffer = context.create_framebuffer()?;
            let colour = context.create_texture()?;
            Ok(Self {
                context: context.clone(),
                framebuffer,
                colour,
                depth: context.create_renderbuffer()?,
                size: [0; 2],
            })
        };
        let target = make()
            .map_err(|cause: String| anyhow!("cannot make a picture to draw into: {cause}"))?;
        target.set_filter(gl::LINEAR);
        Ok(target)
    }

    pub fn set_filter(&self, magnify: u32) {
        let settings = [
            (gl::TEXTURE_MAG_FILTER, magnify),
            (gl::TEXTURE_MIN_FILTER, gl::LINEAR),
            (gl::TEXTURE_WRAP_S, gl::CLAMP_TO_EDGE),
            (gl::TEXTURE_WRAP_T, gl::CLAMP_TO_EDGE),
        ];
        unsafe {
            self.context.bind_texture(gl::TEXTURE_2D, Some(self.colour));
            for (name, value) in settings {
                self.context.tex_parameter_i32(gl::TEXTURE_2D, name, value as i32);
            }
        }
    }

    /// Binds it at this size, cleared to an opaque colour.
    pub fn begin(&mut self, size: [u32; 2], background: Rgba) -> Result<()> {
        let c = &self.context;
        unsafe {
            c.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffer));
            if size != self.size {
                c.bind_texture(gl::TEXTURE_2D, Some(self.colour));
                fill_level(c, 0, size, None);
                c.bind_renderbuffer(gl::RENDERBUFFER, Some(self.depth));
                c.renderbuffer_storage(
                    gl::RENDERBUFFER,
                    gl::DEPTH_COMPONENT24,
                    size[0] as i32,
                    size[1] as i32,
                );
                c.framebuffer_texture_2d(
                    gl::FRAMEBUFFER,
                    gl::COLOR_ATTACHMENT0,
                    gl::TEXTURE_2D,
                    Some(self.colour),
                    0,
                );
                c.framebuffer_renderbuffer(
                    gl::FRAMEBUFFER,
                    gl::DEPTH_ATTACHMENT,
                    gl::RENDERBUFFER,
                    Some(self.depth),
                );
                let is_complete =
                    c.check_framebuffer_status(gl::FRAMEBUFFER) == gl::FRAMEBUFFER_COMPLETE;
                self.size = if is_complete { size } else { [0; 2] };
                if !is_complete {
                    self.end();
                }
                ensure!(
                    is_complete,
                    "the graphics driver cannot draw a picture of {}×{}",
                    size[0],
                    size[1]
                );
            }
            let [red, green, blue, _] = background.map(|channel| f32::from(channel) / 255.0);
            c.disable(gl::SCISSOR_TEST);
            c.color_mask(true, true, true, true);
            c.depth_mask(true);
            c.clear_color(red, green, blue, 1.0);
            c.clear(gl::COLOR_BUFFER_BIT | gl::DEPTH_BUFFER_BIT);
        }
        Ok(())
    }

    /// Leaves OpenGL as egui expects it; otherwise the window is black.
    pub fn end(&self) {
        unsafe {
            self.context.bind_framebuffer(gl::FRAMEBUFFER, None);
            self.context.disable(gl::SCISSOR_TEST);
        }
    }

    pub fn read(&self) -> Picture {
        let [width, height] = self.size;
        let mut pixels = vec![[0; 4]; width as usize * height as usize];
        unsafe {
            self.context.bind_framebuffer(gl::FRAMEBUFFER, Some(self.framebuffer));
            let into = gl::PixelPackData::Slice(Some(pixels.as_flattened_mut()));
            self.context.read_pixels(
                0,
                0,
                width as i32,
                height as i32,
                gl::RGBA,
                gl::UNSIGNED_BYTE,
                into,
            );
        }
        self.end();
        Picture::from_bottom_up(width, height, &pixels)
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        unsafe {
            self.context.delete_framebuffer(self.framebuffer);
            self.context.delete_renderbuffer(self.depth);
            self.context.delete_texture(self.colour);
        }
    }
}
