//! Draws a Frame with OpenGL into a texture of its own. The window shows that texture and `shot`
//! reads it back, so they share every pixel.

mod headless;
mod target;

pub use headless::Headless;

use crate::formats::picture::Picture;
use crate::formats::texture::Texture;
use crate::machine::Frame;
use crate::machine::camera::Lens;
use crate::machine::frame::{ALPHA_TEST, Draw, Posed};
use anyhow::{Context as _, Result, anyhow, ensure};
use glam::Vec3;
use std::sync::{Arc, Weak};
use target::Target;
use three_d::context::{self as gl, HasContext};
use three_d::core::{
    Blend, Context, Cull, DepthTest, Program, RenderStates, ScissorBox, VertexBuffer, Viewport,
    WriteMask,
};

// Our own shaders, because three-d's materials change colours and we need the texel alone.
const VERTEX: &str = "
    in vec3 position; in vec2 uv; in vec3 shade;
    out vec2 v_uv; out vec3 v_shade;
    void main() { v_uv = uv; v_shade = shade; gl_Position = vec4(position, 1.0); }";
const FRAGMENT: &str = "
    uniform sampler2D atlas; uniform float alpha_test; uniform float least_alpha;
    in vec2 v_uv; in vec3 v_shade;
    layout (location = 0) out vec4 colour;
    void main() {
        vec4 texel = texture(atlas, v_uv);
        texel.a = max(texel.a, least_alpha);
        if (texel.a < alpha_test) discard;
        colour = vec4(texel.rgb * v_shade, texel.a);
    }";

pub struct Renderer {
    context: Context,
    program: Program,
    target: Target,
    textures: Vec<(Weak<Texture>, gl::Texture)>,
    white: Arc<Texture>,
    positions: VertexBuffer<three_d::Vec3>,
    uvs: VertexBuffer<three_d::Vec2>,
    shades: VertexBuffer<three_d::Vec3>,
}

/// Every triangle of a frame in painting order, ready to upload.
#[derive(Default)]
struct Vertices {
    positions: Vec<three_d::Vec3>,
    uvs: Vec<three_d::Vec2>,
    shades: Vec<three_d::Vec3>,
}

impl Vertices {
    fn add(&mut self, draw: &Draw, lens: &Lens, colour: Option<Vec3>) {
        let Posed { mesh, positions, shade, .. } = &*draw.posed;
        let half = glam::UVec2::from(lens.size).as_vec2() / 2.0;
        for corner in draw.triangles().iter().flatten().map(|&corner| corner as usize) {
            let point = lens.picture_from_world.transform_point3(positions[corner]);
            self.positions.push([point.x / half.x - 1.0, 1.0 - point.y / half.y, -point.z].into());
            self.uvs.push(mesh.corners[corner].uv.0.to_array().into());
            self.shades
                .push(colour.or(shade.get(corner).copied()).unwrap_or(Vec3::ONE).to_array().into());
        }
    }

    /// Nothing is clipped near or far, so depth is squeezed to fit.
    fn fit_depth(&mut self) {
        let reach = self.positions.iter().map(|p| p.z.abs()).fold(1e-3, f32::max) * 1.01;
        self.positions.iter_mut().for_each(|p| p.z /= reach);
    }
}

impl Renderer {
    pub fn new(gl: Arc<gl::Context>) -> Result<Self> {
        let version = gl.version();
        ensure!(
            !version.is_embedded && (version.major, version.minor) >= (3, 3),
            "OpenGL 3.3 is needed, and this system has {}{}.{}",
            if version.is_embedded { "ES " } else { "" },
            version.major,
            version.minor
        );
        let context = Context::from_gl_context(gl).context("cannot set up OpenGL")?;
        Ok(Self {
            program: Program::from_source(&context, VERTEX, FRAGMENT)
                .context("cannot compile the shaders")?,
            target: Target::new(&context)?,
            textures: Vec::new(),
            white: Arc::new(Texture::plain([255; 4])),
            positions: VertexBuffer::new(&context),
            uvs: VertexBuffer::new(&context),
            shades: VertexBuffer::new(&context),
            context,
        })
    }

    /// What was drawn last, bottom row first. It stays the same object at every size.
    pub fn texture(&self) -> gl::Texture {
        self.target.colour
    }

    /// Uploaded by hand: three-d would flip the rows and make its own mips, and we want the file's.
    fn upload(&mut self, texture: &Arc<Texture>) -> Result<gl::Texture> {
        if let Some((_, known)) =
            self.textures.iter().find(|(weak, _)| weak.as_ptr() == Arc::as_ptr(texture))
        {
            return Ok(*known);
        }
        let c = &self.context;
        // SAFETY: the context is current, and each level holds width × height RGBA texels.
        let name = unsafe {
            let name = c.create_texture().map_err(|cause| anyhow!(cause))?;
            c.bind_texture(gl::TEXTURE_2D, Some(name));
            for (index, level) in texture.levels.iter().enumerate() {
                target::fill_level(
                    c,
                    index,
                    [level.width, level.height],
                    Some(level.texels.as_flattened()),
                );
            }
            c.tex_parameter_i32(
                gl::TEXTURE_2D,
                gl::TEXTURE_MAX_LEVEL,
                texture.levels.len() as i32 - 1,
            );
            let shrink =
                if texture.levels.len() > 1 { gl::LINEAR_MIPMAP_LINEAR } else { gl::LINEAR };
            c.tex_parameter_i32(gl::TEXTURE_2D, gl::TEXTURE_MIN_FILTER, shrink as i32);
            name
        };
        self.textures.push((Arc::downgrade(texture), name));
        Ok(name)
    }

    fn forget_textures(&mut self, all: bool) {
        for (_, name) in self.textures.extract_if(.., |(weak, _)| all || weak.strong_count() == 0) {
            // SAFETY: the name is ours and is not used again.
            unsafe { self.context.delete_texture(name) };
        }
    }

    pub fn draw(&mut self, frame: &Frame, lens: &Lens) -> Result<()> {
        self.forget_textures(false);
        let fills = frame.shown().map(|draw| (draw, false));
        let passes: Vec<_> = fills
            .chain(frame.shown().filter(|_| lens.wireframe).map(|draw| (draw, true)))
            .collect();
        let (mut vertices, mut names) = (Vertices::default(), Vec::new());
        for &(draw, is_wire) in &passes {
            vertices.add(draw, lens, is_wire.then_some(Vec3::new(0.45, 1.0, 0.6)));
            names.push(
                self.upload(&if is_wire { &self.white } else { &draw.texture.pixels }.clone())?,
            );
        }
        vertices.fit_depth();
        self.positions.fill(&vertices.positions);
        self.uvs.fill(&vertices.uvs);
        self.shades.fill(&vertices.shades);

        self.target.begin(lens.size, lens.background)?;
        let ([width, height], [left, top, right, bottom]) = (lens.size, lens.clip);
        let (x, y) = (left as i32, (height - bottom) as i32);
        self.context.set_scissor(ScissorBox { x, y, width: right - left, height: bottom - top });
        self.program.use_uniform("alpha_test", ALPHA_TEST);
        let mut first = 0;
        for (&(draw, is_wire), name) in
            passes.iter().zip(names).filter(|_| right > left && bottom > top)
        {
            let is_solid = (lens.depth || draw.posed.solid) && !is_wire;
            let states = RenderStates {
                depth_test: if is_solid { DepthTest::LessOrEqual } else { DepthTest::Always },
                write_mask: if is_solid { WriteMask::COLOR_AND_DEPTH } else { WriteMask::COLOR },
                cull: if lens.cull { Cull::Back } else { Cull::None },
                blend: Blend::TRANSPARENCY,
            };
            #[expect(
                deprecated,
                reason = "the only way to bind a texture that three-d did not make"
            )]
            self.program.use_raw_texture("atlas", gl::TEXTURE_2D, name);
            self.program.use_uniform("least_alpha", f32::from(draw.opaque));
            self.program.use_vertex_attribute("position", &self.positions);
            self.program.use_vertex_attribute("uv", &self.uvs);
            self.program.use_vertex_attribute("shade", &self.shades);
            let (c, count) = (&self.context, draw.triangles().len() as i32 * 3);
            // SAFETY: the three buffers hold every pass's vertices, in this order.
            self.program.draw_with(states, Viewport::new_at_origo(width, height), || unsafe {
                c.polygon_mode(gl::FRONT_AND_BACK, if is_wire { gl::LINE } else { gl::FILL });
                c.draw_arrays(gl::TRIANGLES, first, count);
            });
            first += count;
        }
        self.target.end();
        Ok(())
    }

    pub fn picture(&mut self, frame: &Frame) -> Result<Picture> {
        self.draw(frame, &frame.lens())?;
        Ok(self.target.read())
    }

    /// Whether the window magnifies the texture to crisp squares.
    pub fn show_pixels(&self, crisp: bool) {
        self.target.set_filter(if crisp { gl::NEAREST } else { gl::LINEAR });
    }

    /// Waits until the drawing is really done; for timing.
    pub fn finish(&self) {
        // SAFETY: the context is current.
        unsafe { self.context.finish() };
    }
}

impl Drop for Renderer {
    fn drop(&mut self) {
        self.forget_textures(true);
    }
}
