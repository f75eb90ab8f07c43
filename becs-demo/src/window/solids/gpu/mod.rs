//! Drawing a model list with OpenGL 3.3, or OpenGL ES 3.
//!
//! All that changes from frame to frame goes into one texture of numbers, which the vertex shader reads by the instance's
//! number. So a batch is one draw call, even where each copy has a pose of its own.

#![allow(unsafe_code, reason = "every call of OpenGL is unsafe")]

mod objects;
mod uploads;

use std::sync::Arc;

use becs_core::glam::{Affine3A, Mat4, UVec2, Vec3, Vec4};
use eframe::egui::PaintCallbackInfo;
use eframe::egui_glow::Painter;
use eframe::glow::{self, Context, HasContext};

use self::objects::{Program, ShadowTarget, Table, Target};
use self::uploads::Uploads;
use crate::models::{Alpha, Batch, ModelList, Shadow};

const VERTICES: &str = include_str!("model.vert");
const FRAGMENTS: &str = include_str!("model.frag");

/// The texture units, in the order of their numbers.
const SAMPLERS: [&str; 5] = ["u_base_texture", "u_emissive_texture", "u_frame", "u_morphs", "u_shadow_map"];

pub(super) struct Gpu {
    lit: Program,
    casting: Program,
    copying: Program,
    shadows: ShadowTarget,
    target: Target,
    /// Each instance's five texels, then each joint's three, and then the morph weights, one in each.
    frame: Table,
    texels: Vec<[f32; 4]>,
    uploads: Uploads,
}

impl Gpu {
    pub fn new(gl: &Arc<Context>) -> Result<Self, String> {
        let version = gl.version();
        if (version.major, version.minor) < if version.is_embedded { (3, 0) } else { (3, 3) } {
            return Err(format!(
                "they need OpenGL 3.3 or OpenGL ES 3, and this is version {}.{}",
                version.major, version.minor
            ));
        }
        Ok(Self {
            lit: Program::new(gl, "", VERTICES, FRAGMENTS)?,
            casting: Program::new(gl, "#define CASTING\n", VERTICES, FRAGMENTS)?,
            copying: Program::new(gl, "", include_str!("copy.vert"), include_str!("copy.frag"))?,
            shadows: ShadowTarget::new(gl)?,
            target: Target::new(gl)?,
            frame: Table::new(gl)?,
            texels: Vec::new(),
            uploads: Uploads::new(gl)?,
        })
    }

    pub fn draw(
        &mut self,
        painter: &Painter,
        info: &PaintCallbackInfo,
        list: &ModelList,
        to_clip: Mat4,
        background: Vec4,
    ) -> Result<(), String> {
        let (gl, place) = (&**painter.gl(), info.viewport_in_pixels());
        self.uploads.update(gl, list)?;
        self.upload_frame(gl, list)?;
        self.target.resize(gl, UVec2::new(place.width_px.max(1) as u32, place.height_px.max(1) as u32))?;

        // SAFETY: egui's context is current in its callback, and made every object here. It sets its own state again afterwards.
        unsafe {
            gl.disable(glow::SCISSOR_TEST);
            gl.enable(glow::DEPTH_TEST);
            gl.depth_func(glow::LEQUAL);
            gl.depth_mask(true);
            if let Some(shadow) = list.shadow {
                self.shadows.begin(gl);
                self.begin_pass(gl, &self.casting, shadow.matrix);
                list.batches
                    .iter()
                    .filter(|batch| !batch.is_translucent)
                    .for_each(|batch| self.draw_batch(gl, &self.casting, batch));
            }

            self.target.begin(gl, background);
            self.begin_pass(gl, &self.lit, to_clip);
            self.set_lights(gl, list);
            for batch in &list.batches {
                let is_culled = !batch.mesh.material.is_double_sided;
                if is_culled {
                    gl.enable(glow::CULL_FACE)
                } else {
                    gl.disable(glow::CULL_FACE)
                }
                gl.front_face(if batch.is_mirrored { glow::CW } else { glow::CCW });
                gl.depth_mask(!batch.is_translucent);
                self.draw_batch(gl, &self.lit, batch);
            }
            gl.depth_mask(true);
            gl.disable(glow::CULL_FACE);
            gl.disable(glow::DEPTH_TEST);

            let picture = self.target.resolve(gl);
            gl.bind_framebuffer(glow::FRAMEBUFFER, painter.intermediate_fbo());
            gl.viewport(place.left_px, place.from_bottom_px, place.width_px, place.height_px);
            gl.enable(glow::SCISSOR_TEST);
            self.copying.begin(gl);
            objects::bind(gl, 0, picture);
            // It reads no vertex, but some array must be bound, and the last batch's still is.
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }

    fn upload_frame(&mut self, gl: &Context, list: &ModelList) -> Result<(), String> {
        let rows = |matrix: &Affine3A| [0, 1, 2].map(|row| Mat4::from(*matrix).row(row).to_array());
        let joints = 5 * list.instances.len();
        let weights = joints + 3 * list.joints.len();
        self.texels.clear();
        for instance in &list.instances {
            let first_joint = instance.joints.map_or(-1.0, |first| (joints + 3 * first as usize) as f32);
            self.texels.extend(rows(&instance.transform));
            self.texels.extend([
                instance.tint.to_array(),
                [first_joint, (weights + instance.morph_weights as usize) as f32, 0.0, 0.0],
            ]);
        }
        self.texels.extend(list.joints.iter().flat_map(rows));
        self.texels.extend(list.morph_weights.iter().map(|&weight| [weight; 4]));
        self.frame.fill(gl, &mut self.texels)
    }

    fn begin_pass(&self, gl: &Context, program: &Program, to_clip: Mat4) {
        program.begin(gl);
        program.set_matrix(gl, "u_to_clip", to_clip);
        SAMPLERS.into_iter().zip(0..).for_each(|(name, unit)| program.set_integer(gl, name, unit));
        objects::bind(gl, 2, self.frame.texture);
    }

    fn set_lights(&self, gl: &Context, list: &ModelList) {
        let (program, texel) = (&self.lit, list.shadow.map_or(0.0, |shadow| shadow.texel));
        let sky = [
            list.sun.extend(texel),
            list.sun_color.extend(1.0 / Shadow::SIDE as f32),
            list.sky_color.extend(0.0),
            list.ground_color.extend(0.0),
        ];
        program.set_vectors(gl, "u_sky", &sky);
        program.set_matrix(gl, "u_to_shadow", list.shadow.map_or(Mat4::IDENTITY, |shadow| shadow.matrix));
        objects::bind(gl, 4, self.shadows.texture);
        let lamps = Vec::from_iter(list.lamps.iter().flat_map(|lamp| {
            let place = lamp
                .position
                .map_or(Vec3::ZERO.extend(-1.0), |at| at.extend(1.0 / (lamp.range * lamp.range)));
            [place, lamp.direction.extend(lamp.cone.0), lamp.color.extend(lamp.cone.1)]
        }));
        program.set_integer(gl, "u_lamp_count", list.lamps.len() as i32);
        program.set_vectors(gl, "u_lamps", &lamps);
    }

    fn draw_batch(&self, gl: &Context, program: &Program, batch: &Batch) {
        let (mesh, material) = (&batch.mesh, &batch.mesh.material);
        let cutoff = if let Alpha::Mask(cutoff) = material.alpha { cutoff } else { -1.0 };
        let (is_blended, is_unlit) =
            (f32::from(material.alpha == Alpha::Blend), f32::from(material.is_unlit));
        program.set_vectors(
            gl,
            "u_material",
            &[material.color, material.emissive.extend(0.0), Vec4::new(cutoff, is_blended, is_unlit, 0.0)],
        );
        program.set_integer(gl, "u_first_instance", batch.instances.start as i32);
        program.set_integer(gl, "u_morph_targets", mesh.morph_targets.len() as i32);
        self.uploads.bind(gl, mesh);
        // SAFETY: the mesh's buffers are bound, and all its indices are in range.
        unsafe {
            gl.draw_elements_instanced(
                glow::TRIANGLES,
                mesh.indices.len() as i32,
                glow::UNSIGNED_INT,
                0,
                batch.instances.len() as i32,
            )
        }
    }
}
