//! Programs, render targets and tables of numbers.
//!
//! Each is used only in egui's callback, where the context that made it is current. That is the safety of every block here.

#![allow(clippy::undocumented_unsafe_blocks, reason = "they have one reason, which is above")]

use becs_core::glam::{Mat4, UVec2, Vec4};
use eframe::glow::{self, Context, HasContext, PixelUnpackData};

use crate::models::Shadow;

pub(super) fn bind(gl: &Context, unit: u32, texture: glow::Texture) {
    unsafe {
        gl.active_texture(glow::TEXTURE0 + unit);
        gl.bind_texture(glow::TEXTURE_2D, Some(texture));
    }
}

/// Of the bound texture.
pub(super) fn set_parameters(gl: &Context, parameters: &[(u32, u32)]) {
    parameters
        .iter()
        .for_each(|&(name, value)| unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) });
}

/// It is left bound.
pub(super) fn new_texture(gl: &Context, filter: u32) -> Result<glow::Texture, String> {
    let texture = unsafe { gl.create_texture() }?;
    bind(gl, 0, texture);
    set_parameters(gl, &[(glow::TEXTURE_MIN_FILTER, filter), (glow::TEXTURE_MAG_FILTER, filter)]);
    set_parameters(gl, &[glow::TEXTURE_WRAP_S, glow::TEXTURE_WRAP_T].map(|axis| (axis, glow::CLAMP_TO_EDGE)));
    Ok(texture)
}

/// Gives a level of the bound texture its size. `formats` are OpenGL's internal format, format and type.
///
/// # Safety
/// `bytes`, if they are given, must hold that many pixels in that format.
pub(super) unsafe fn set_pixels(
    gl: &Context,
    level: i32,
    size: UVec2,
    formats: [u32; 3],
    bytes: Option<&[u8]>,
) {
    let ([stored, format, kind], size) = (formats, size.as_ivec2());
    unsafe {
        gl.tex_image_2d(
            glow::TEXTURE_2D,
            level,
            stored as i32,
            size.x,
            size.y,
            0,
            format,
            kind,
            PixelUnpackData::Slice(bytes),
        )
    }
}

pub(super) fn longest_side(gl: &Context) -> u32 {
    unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32 }
}

pub(super) struct Program {
    program: glow::Program,
    uniforms: Vec<(String, glow::UniformLocation)>,
}

impl Program {
    pub fn new(gl: &Context, defines: &str, vertices: &str, fragments: &str) -> Result<Self, String> {
        let version = if gl.version().is_embedded { "300 es" } else { "330 core" };
        unsafe {
            let program = gl.create_program()?;
            for (stage, source) in [(glow::VERTEX_SHADER, vertices), (glow::FRAGMENT_SHADER, fragments)] {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &format!("#version {version}\n{defines}{source}"));
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    return Err(gl.get_shader_info_log(shader));
                }
                gl.attach_shader(program, shader);
                gl.delete_shader(shader);
            }
            gl.link_program(program);
            if !gl.get_program_link_status(program) {
                return Err(gl.get_program_info_log(program));
            }
            let names = (0..gl.get_active_uniforms(program))
                .filter_map(|index| gl.get_active_uniform(program, index));
            let uniforms = names.filter_map(|glow::ActiveUniform { name, .. }| {
                Some((name.trim_end_matches("[0]").to_owned(), gl.get_uniform_location(program, &name)?))
            });
            Ok(Self { program, uniforms: uniforms.collect() })
        }
    }

    pub fn begin(&self, gl: &Context) {
        unsafe { gl.use_program(Some(self.program)) }
    }

    /// `None` for one that the program has no use for, which OpenGL then passes over.
    fn uniform(&self, name: &str) -> Option<&glow::UniformLocation> {
        self.uniforms.iter().find(|(other, _)| other == name).map(|(_, location)| location)
    }

    pub fn set_integer(&self, gl: &Context, name: &str, value: i32) {
        unsafe { gl.uniform_1_i32(self.uniform(name), value) }
    }

    pub fn set_vectors(&self, gl: &Context, name: &str, values: &[Vec4]) {
        let numbers = Vec::from_iter(values.iter().flat_map(Vec4::to_array));
        unsafe { gl.uniform_4_f32_slice(self.uniform(name).filter(|_| !values.is_empty()), &numbers) }
    }

    pub fn set_matrix(&self, gl: &Context, name: &str, value: Mat4) {
        unsafe { gl.uniform_matrix_4_f32_slice(self.uniform(name), false, &value.to_cols_array()) }
    }
}

/// A list of `vec4`, as a texture that a shader reads by index.
pub(super) struct Table {
    pub texture: glow::Texture,
}

impl Table {
    /// The vertex shader has the same number.
    const WIDTH: usize = 2048;

    pub fn new(gl: &Context) -> Result<Self, String> {
        Ok(Self { texture: new_texture(gl, glow::NEAREST)? })
    }

    /// Pads `texels` to whole rows.
    pub fn fill(&self, gl: &Context, texels: &mut Vec<[f32; 4]>) -> Result<(), String> {
        let rows = texels.len().div_ceil(Self::WIDTH).max(1);
        // An index beyond 2²⁴ would not be exact as a float.
        if rows > (longest_side(gl) as usize).min((1 << 24) / Self::WIDTH) {
            return Err(
                "there are more meshes, joints or morph targets than this graphics card has room for".into(),
            );
        }
        texels.resize(rows * Self::WIDTH, [0.0; 4]);
        bind(gl, 0, self.texture);
        let size = UVec2::new(Self::WIDTH as u32, rows as u32);
        unsafe {
            set_pixels(
                gl,
                0,
                size,
                [glow::RGBA32F, glow::RGBA, glow::FLOAT],
                Some(bytemuck::cast_slice(texels)),
            )
        };
        Ok(())
    }
}

fn check_framebuffer(gl: &Context) -> Result<(), String> {
    match unsafe { gl.check_framebuffer_status(glow::FRAMEBUFFER) } {
        glow::FRAMEBUFFER_COMPLETE => Ok(()),
        status => Err(format!("the graphics card refuses a render target, with the status {status:#x}")),
    }
}

pub(super) struct ShadowTarget {
    framebuffer: glow::Framebuffer,
    pub texture: glow::Texture,
}

impl ShadowTarget {
    pub fn new(gl: &Context) -> Result<Self, String> {
        let texture = new_texture(gl, glow::LINEAR)?;
        set_parameters(
            gl,
            &[
                (glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE),
                (glow::TEXTURE_COMPARE_FUNC, glow::LEQUAL),
            ],
        );
        unsafe {
            set_pixels(
                gl,
                0,
                UVec2::splat(Shadow::SIDE),
                [glow::DEPTH_COMPONENT24, glow::DEPTH_COMPONENT, glow::UNSIGNED_INT],
                None,
            );
            let framebuffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::DEPTH_ATTACHMENT,
                glow::TEXTURE_2D,
                Some(texture),
                0,
            );
            gl.draw_buffers(&[glow::NONE]);
            gl.read_buffer(glow::NONE);
            let checked = check_framebuffer(gl);
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            checked.map(|()| Self { framebuffer, texture })
        }
    }

    pub fn begin(&self, gl: &Context) {
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.viewport(0, 0, Shadow::SIDE as i32, Shadow::SIDE as i32);
            gl.clear(glow::DEPTH_BUFFER_BIT);
        }
    }
}

/// Where the picture is drawn, with depth and smooth edges. The window itself has neither.
pub(super) struct Target {
    size: UVec2,
    sampled: glow::Framebuffer,
    buffers: [glow::Renderbuffer; 2],
    resolved: glow::Framebuffer,
    picture: glow::Texture,
}

impl Target {
    const SAMPLES: i32 = 4;

    pub fn new(gl: &Context) -> Result<Self, String> {
        unsafe {
            Ok(Self {
                size: UVec2::ZERO,
                sampled: gl.create_framebuffer()?,
                buffers: [gl.create_renderbuffer()?, gl.create_renderbuffer()?],
                resolved: gl.create_framebuffer()?,
                picture: new_texture(gl, glow::NEAREST)?,
            })
        }
    }

    pub fn resize(&mut self, gl: &Context, size: UVec2) -> Result<(), String> {
        if std::mem::replace(&mut self.size, size) == size {
            return Ok(());
        }
        unsafe {
            let samples = Self::SAMPLES.min(gl.get_parameter_i32(glow::MAX_SAMPLES));
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.sampled));
            let uses =
                [(glow::RGBA8, glow::COLOR_ATTACHMENT0), (glow::DEPTH_COMPONENT24, glow::DEPTH_ATTACHMENT)];
            for (buffer, (format, attachment)) in self.buffers.into_iter().zip(uses) {
                gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    samples,
                    format,
                    size.x as i32,
                    size.y as i32,
                );
                gl.framebuffer_renderbuffer(glow::FRAMEBUFFER, attachment, glow::RENDERBUFFER, Some(buffer));
            }
            let checked = check_framebuffer(gl);
            bind(gl, 0, self.picture);
            set_pixels(gl, 0, size, [glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE], None);
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.resolved));
            gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                glow::COLOR_ATTACHMENT0,
                glow::TEXTURE_2D,
                Some(self.picture),
                0,
            );
            let checked = checked.and(check_framebuffer(gl));
            gl.bind_framebuffer(glow::FRAMEBUFFER, None);
            checked
        }
    }

    pub fn begin(&self, gl: &Context, background: Vec4) {
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.sampled));
            gl.viewport(0, 0, self.size.x as i32, self.size.y as i32);
            gl.clear_color(background.x, background.y, background.z, 1.0);
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
        }
    }

    /// Takes the mean of each pixel's samples.
    pub fn resolve(&self, gl: &Context) -> glow::Texture {
        let size = self.size.as_ivec2();
        unsafe {
            gl.bind_framebuffer(glow::DRAW_FRAMEBUFFER, Some(self.resolved));
            gl.blit_framebuffer(
                0,
                0,
                size.x,
                size.y,
                0,
                0,
                size.x,
                size.y,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
        self.picture
    }
}
