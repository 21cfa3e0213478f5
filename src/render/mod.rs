//! Draws a Frame with OpenGL into a texture of its own. The window shows that texture and `shot`
//! reads it back, so they share every pixel.

mod headless;
mod painter;
mod shaders;
mod target;

pub use painter::Painter;

use crate::content::texture_layers::{Combiner, MOST_LAYERS, Operation, TextureLayer};
use crate::formats::picture::Picture;
use crate::formats::texture::Texture;
use crate::scene::camera::Projection;
use crate::scene::draw::{Blend, Wrap};
use crate::scene::fragment::ALPHA_TEST;
use crate::scene::lens::{NEAR, Undivided};
use crate::scene::{Draw, Frame, Material, aids};
use anyhow::{Context as _, Result, anyhow, ensure};
use std::sync::{Arc, Weak};
use target::Target;
use three_d::context::{self as gl, HasContext};
use three_d::core::{
    Context, Cull, DepthTest, Program, RenderStates, ScissorBox, VertexBuffer, Viewport, WriteMask,
};

pub struct Renderer {
    context: Context,
    program: Program,
    /// Compiled when it is first needed.
    layered_program: Option<Program>,
    target: Target,
    textures: Vec<(Weak<Texture>, gl::Texture)>,

    positions: VertexBuffer<three_d::Vec4>,
    uvs: VertexBuffer<three_d::Vec2>,
    shades: VertexBuffer<three_d::Vec3>,
}

/// Every triangle of a frame in painting order, ready to upload.
#[derive(Default)]
struct Vertices {
    positions: Vec<three_d::Vec4>,
    uvs: Vec<three_d::Vec2>,
    shades: Vec<three_d::Vec3>,
}

impl Vertices {
    fn add(&mut self, draw: &Draw, projection: &Projection) {
        let half = glam::UVec2::from(projection.size).as_vec2() / 2.0;
        for vertex in draw.faces().flatten() {
            let Undivided { scaled, distance } = projection.undivided(vertex.position);
            let depth = match projection.lens {
                Some(_) => distance - 2.0 * NEAR,
                None => -projection.picture_from_world.transform_point3(vertex.position).z,
            };
            let (x, y) = (scaled.x / half.x - distance, distance - scaled.y / half.y);
            self.positions.push([x, y, depth, distance].into());
            self.uvs.push(vertex.uv.0.to_array().into());
            self.shades.push(vertex.shade.to_array().into());
        }
    }

    /// With no lens nothing is clipped near or far, so depth is squeezed to fit.
    fn fit_depth(&mut self) {
        let reach = self.positions.iter().map(|p| p.z.abs()).fold(1e-3, f32::max) * 1.01;
        for p in &mut self.positions {
            p.z /= reach;
        }
    }
}

fn compile(context: &Context, lighting: &str) -> Result<Program> {
    Program::from_source(context, shaders::VERTEX, &format!("{lighting}{}", shaders::FRAGMENT))
        .context("cannot compile the shaders")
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
            program: compile(&context, shaders::PLAIN)?,
            layered_program: None,
            target: Target::new(&context)?,
            textures: Vec::new(),

            positions: VertexBuffer::new(&context),
            uvs: VertexBuffer::new(&context),
            shades: VertexBuffer::new(&context),
            context,
        })
    }

    #[cfg(test)]
    pub fn context(&self) -> Context {
        self.context.clone()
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

    /// A material's one texture, or that of each of its layers.
    fn upload_all(&mut self, material: &Material) -> Result<Vec<gl::Texture>> {
        if material.layers.is_empty() {
            return Ok(vec![self.upload(&material.texture)?]);
        }
        if self.layered_program.is_none() {
            self.layered_program = Some(compile(&self.context, shaders::LAYERED)?);
        }
        material.layers.iter().map(|layer| self.upload(&layer.texture.data)).collect()
    }

    fn bind(&self, program: &Program, name: &str, texture: gl::Texture, wraps: [Wrap; 2]) {
        #[expect(deprecated, reason = "the only way to bind a texture that three-d did not make")]
        program.use_raw_texture(name, gl::TEXTURE_2D, texture);
        for (axis, wrap) in [gl::TEXTURE_WRAP_S, gl::TEXTURE_WRAP_T].into_iter().zip(wraps) {
            let wrap = match wrap {
                Wrap::Repeat => gl::REPEAT,
                Wrap::Clamp => gl::CLAMP_TO_EDGE,
            };
            // SAFETY: the texture was just bound.
            unsafe { self.context.tex_parameter_i32(gl::TEXTURE_2D, axis, wrap as i32) };
        }
    }

    /// The program for a material, with its textures bound.
    fn program_for(&self, material: &Material, textures: &[gl::Texture]) -> &Program {
        let layers = &material.layers;
        let Some(program) = self.layered_program.as_ref().filter(|_| !layers.is_empty()) else {
            self.bind(&self.program, "atlas", textures[0], [material.wrap; 2]);
            return &self.program;
        };
        // The shader always has three layers, so the last is repeated and disabled.
        let last = layers.len() - 1;
        let indices: [usize; MOST_LAYERS] = std::array::from_fn(|index| index);
        for index in indices {
            let own = index.min(last);
            self.bind(
                program,
                &format!("atlas{index}"),
                textures[own],
                Wrap::of_layer(&layers[own]),
            );
        }
        let combiners = |of: fn(&TextureLayer) -> Combiner| {
            indices.map(|index| match layers.get(index).map(of) {
                Some(Combiner { operation, arguments: [a, b] }) => {
                    three_d::Vector3::new(operation as i32, a as i32, b as i32)
                }
                None => three_d::Vector3::new(Operation::Disable as i32, 0, 0),
            })
        };
        program.use_uniform_array("colours", &combiners(|layer| layer.colour));
        program.use_uniform_array("alphas", &combiners(|layer| layer.alpha));
        let matrix = |index: usize| {
            glam::Mat3::from(layers[index.min(last)].uv_from_mesh).to_cols_array_2d()
        };
        program.use_uniform_array("uv_from_mesh", &indices.map(matrix).map(three_d::Mat3::from));
        program
    }

    /// Paints `count` vertices of the buffers, from `first`.
    fn paint(
        &self,
        material: &Material,
        textures: &[gl::Texture],
        projection: &Projection,
        first: i32,
        count: i32,
    ) {
        let [width, height] = projection.size;
        let [left, top, right, bottom] = projection.clip_within(material.scissor);
        if right <= left || bottom <= top {
            return;
        }
        let (x, y) = (left as i32, (height - bottom) as i32);
        self.context.set_scissor(ScissorBox { x, y, width: right - left, height: bottom - top });
        let states = RenderStates {
            depth_test: if material.depth { DepthTest::LessOrEqual } else { DepthTest::Always },
            write_mask: if material.depth { WriteMask::COLOR_AND_DEPTH } else { WriteMask::COLOR },
            cull: if material.cull { Cull::Back } else { Cull::None },
            blend: three_d::core::Blend::TRANSPARENCY,
        };
        let program = self.program_for(material, textures);
        program.use_uniform("alpha_test", ALPHA_TEST);
        program.use_uniform("least_alpha", f32::from(material.blend == Blend::Solid));
        program.use_uniform("tint", three_d::Vec4::from(material.tint.to_array()));
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("uv", &self.uvs);
        program.use_vertex_attribute("shade", &self.shades);
        // SAFETY: the three buffers hold these vertices.
        program.draw_with(states, Viewport::new_at_origo(width, height), || unsafe {
            self.context.draw_arrays(gl::TRIANGLES, first, count);
        });
    }

    pub fn draw(&mut self, frame: &Frame, projection: &Projection) -> Result<()> {
        self.forget_textures(false);
        let frame = &*aids::with_wireframe(frame, projection);
        let mut vertices = Vertices::default();
        let mut textures = Vec::new();
        for draw in frame.shown() {
            vertices.add(draw, projection);
            textures.push(self.upload_all(&draw.material)?);
        }
        if projection.lens.is_none() {
            vertices.fit_depth();
        }
        self.positions.fill(&vertices.positions);
        self.uvs.fill(&vertices.uvs);
        self.shades.fill(&vertices.shades);

        self.target.begin(projection.size, projection.background)?;
        let mut first = 0;
        for (draw, texture) in frame.shown().zip(textures) {
            let count = draw.face_count() as i32 * 3;
            // With no vertices at all the buffers are empty, which OpenGL refuses.
            if count > 0 {
                self.paint(&draw.material, &texture, projection, first, count);
            }
            first += count;
        }
        self.target.end();
        Ok(())
    }

    pub fn picture(&mut self, frame: &Frame, projection: &Projection) -> Result<Picture> {
        self.draw(frame, projection)?;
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
