//! Meshes and images on the graphics card. Each is sent when it is first drawn, and deleted once its model is gone.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Weak};

use becs_core::glam::UVec2;
use eframe::glow::{self, Context, HasContext};

use super::objects::{self, Table};
use crate::models::{Bitmap, Mesh, ModelList, Texture, Wrap};

/// The numbers in each of the vertex shader's inputs, in order.
const ATTRIBUTES: [i32; 6] = [3, 3, 2, 4, 4, 4];
const COLOR_FORMATS: [u32; 3] = [glow::SRGB8_ALPHA8, glow::RGBA, glow::UNSIGNED_BYTE];

/// Both go by address, which the `Weak` keeps from being used again.
pub(super) struct Uploads {
    meshes: HashMap<usize, (Weak<Mesh>, UploadedMesh)>,
    images: HashMap<usize, (Weak<[Bitmap]>, glow::Texture)>,
    white: glow::Texture,
}

struct UploadedMesh {
    array: glow::VertexArray,
    buffers: [glow::Buffer; 2],
    /// For each vertex and then each target, two texels.
    morphs: Option<Table>,
}

impl Uploads {
    pub fn new(gl: &Context) -> Result<Self, String> {
        let white = objects::new_texture(gl, glow::NEAREST)?;
        // SAFETY: that is one pixel.
        unsafe { objects::set_pixels(gl, 0, UVec2::ONE, COLOR_FORMATS, Some(&[255; 4])) };
        Ok(Self { meshes: HashMap::new(), images: HashMap::new(), white })
    }

    pub fn update(&mut self, gl: &Context, list: &ModelList) -> Result<(), String> {
        // SAFETY: this context made them, and nothing can draw them any more.
        unsafe {
            for (_, (_, mesh)) in self.meshes.extract_if(|_, (mesh, _)| mesh.strong_count() == 0) {
                gl.delete_vertex_array(mesh.array);
                mesh.buffers.into_iter().for_each(|buffer| gl.delete_buffer(buffer));
                mesh.morphs.into_iter().for_each(|morphs| gl.delete_texture(morphs.texture));
            }
            self.images
                .extract_if(|_, (image, _)| image.strong_count() == 0)
                .for_each(|(_, (_, texture))| gl.delete_texture(texture));
        }
        for mesh in list.batches.iter().map(|batch| &batch.mesh) {
            if self.meshes.contains_key(&Arc::as_ptr(mesh).addr()) {
                continue;
            }
            self.meshes.insert(Arc::as_ptr(mesh).addr(), (Arc::downgrade(mesh), upload_mesh(gl, mesh)?));
            for Texture { levels, .. } in mesh.material.texture.iter().chain(&mesh.material.emissive_texture)
            {
                if let Entry::Vacant(vacancy) = self.images.entry(Arc::as_ptr(levels).addr()) {
                    vacancy.insert((Arc::downgrade(levels), upload_image(gl, levels)?));
                }
            }
        }
        Ok(())
    }

    /// The mesh must be in the list of the last `update`.
    pub fn bind(&self, gl: &Context, mesh: &Arc<Mesh>) {
        for (unit, texture) in (0..).zip([&mesh.material.texture, &mesh.material.emissive_texture]) {
            let Some(Texture { levels, wrap, is_smooth }) = texture else {
                objects::bind(gl, unit, self.white);
                continue;
            };
            objects::bind(gl, unit, self.images[&Arc::as_ptr(levels).addr()].1);
            let [across, down] = wrap.map(|wrap| match wrap {
                Wrap::Repeat => glow::REPEAT,
                Wrap::Mirror => glow::MIRRORED_REPEAT,
                Wrap::Clamp => glow::CLAMP_TO_EDGE,
            });
            let filter = if *is_smooth { glow::LINEAR } else { glow::NEAREST };
            objects::set_parameters(
                gl,
                &[
                    (glow::TEXTURE_WRAP_S, across),
                    (glow::TEXTURE_WRAP_T, down),
                    (glow::TEXTURE_MAG_FILTER, filter),
                ],
            );
        }
        let (_, uploaded) = &self.meshes[&Arc::as_ptr(mesh).addr()];
        objects::bind(gl, 3, uploaded.morphs.as_ref().map_or(self.white, |morphs| morphs.texture));
        // SAFETY: this context made it.
        unsafe { gl.bind_vertex_array(Some(uploaded.array)) }
    }
}

fn upload_mesh(gl: &Context, mesh: &Mesh) -> Result<UploadedMesh, String> {
    let mut numbers = Vec::new();
    for vertex in &mesh.vertices {
        let (joints, weights) = (vertex.joints.map(f32::from), vertex.weights);
        let parts: [&[f32]; 6] = [
            vertex.position.as_ref(),
            vertex.normal.as_ref(),
            vertex.uv.as_ref(),
            vertex.color.as_ref(),
            &joints,
            &weights,
        ];
        parts.into_iter().for_each(|part| numbers.extend_from_slice(part));
    }
    let morphs = (!mesh.morph_targets.is_empty()).then(|| Table::new(gl)).transpose()?;
    let offsets = (0..mesh.vertices.len())
        .flat_map(|index| mesh.morph_targets.iter().flat_map(move |target| target[index]));
    morphs.iter().try_for_each(|table| {
        table.fill(gl, &mut offsets.clone().map(|offset| offset.extend(0.0).to_array()).collect())
    })?;

    // SAFETY: the attributes say just how `numbers` was filled.
    unsafe {
        let (array, buffers) = (gl.create_vertex_array()?, [gl.create_buffer()?, gl.create_buffer()?]);
        gl.bind_vertex_array(Some(array));
        let contents = [
            (glow::ARRAY_BUFFER, bytemuck::cast_slice(&numbers)),
            (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(&mesh.indices)),
        ];
        for (buffer, (kind, bytes)) in buffers.into_iter().zip(contents) {
            gl.bind_buffer(kind, Some(buffer));
            gl.buffer_data_u8_slice(kind, bytes, glow::STATIC_DRAW);
        }
        let (stride, mut offset) = (4 * ATTRIBUTES.iter().sum::<i32>(), 0);
        for (location, lanes) in (0..).zip(ATTRIBUTES) {
            gl.enable_vertex_attrib_array(location);
            gl.vertex_attrib_pointer_f32(location, lanes, glow::FLOAT, false, stride, offset);
            offset += 4 * lanes;
        }
        Ok(UploadedMesh { array, buffers, morphs })
    }
}

/// From the first level that the card has room for.
fn upload_image(gl: &Context, levels: &[Bitmap]) -> Result<glow::Texture, String> {
    let (texture, longest) = (objects::new_texture(gl, glow::LINEAR)?, objects::longest_side(gl));
    objects::set_parameters(gl, &[(glow::TEXTURE_MIN_FILTER, glow::LINEAR_MIPMAP_LINEAR)]);
    for (level, bitmap) in (0..).zip(levels.iter().filter(|bitmap| bitmap.size.max_element() <= longest)) {
        // SAFETY: a bitmap has four bytes for each pixel.
        unsafe {
            objects::set_pixels(gl, level, bitmap.size, COLOR_FORMATS, Some(bitmap.pixels.as_flattened()))
        };
    }
    Ok(texture)
}
