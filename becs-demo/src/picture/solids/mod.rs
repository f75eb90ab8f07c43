//! Paints a model list with no graphics card. The window's shaders follow the same rules.

#![allow(clippy::disallowed_methods, reason = "nothing here is computed for the game")]

mod coverage;
mod sampling;
mod shading;

use becs_core::glam::{DVec2, Mat4, UVec2, Vec3, Vec4};
use tiny_skia::{Pixmap, PremultipliedColorU8};

use self::coverage::Footprint;
use self::shading::{Lights, ShadowMap, Surface};
use crate::models::{Alpha, Batch, ModelList, Shadow};

/// The points of a pixel at which edges are found. No two share a row or a column.
const SAMPLES: [DVec2; 4] =
    [DVec2::new(0.375, 0.125), DVec2::new(0.875, 0.375), DVec2::new(0.125, 0.625), DVec2::new(0.625, 0.875)];

/// Paints over what the canvas has, which is of one color.
pub(super) fn paint(list: &ModelList, canvas: &mut Pixmap) {
    if list.batches.is_empty() {
        return;
    }
    let (size, first) = (UVec2::new(canvas.width(), canvas.height()), canvas.pixels()[0]);
    let background =
        Vec4::from([first.red(), first.green(), first.blue(), first.alpha()].map(f32::from)) / 255.0;
    let (mut colors, mut depths) =
        (vec![[background; 4]; canvas.pixels().len()], vec![[1.0_f32; 4]; canvas.pixels().len()]);
    let lights = Lights { list, shadows: list.shadow.map(|shadow| cast_shadows(list, shadow)) };

    let to_clip = list.view.matrix(size.x as f32 / size.y as f32);
    for_each_triangle(list, list.batches.iter(), to_clip, size, |batch, surface, footprint| {
        let is_front = footprint.is_anticlockwise != batch.is_mirrored;
        if !is_front && !batch.mesh.material.is_double_sided {
            return;
        }
        footprint.cover(SAMPLES, |pixel, sampled| {
            let seen: [_; 4] =
                std::array::from_fn(|at| sampled[at].filter(|&(_, depth)| depth <= depths[pixel][at]));
            // The middle of the pixel may be far outside a small triangle.
            let (sum, count) = seen
                .iter()
                .flatten()
                .fold((DVec2::ZERO, 0.0), |(sum, count), &(point, _)| (sum + point, count + 1.0));
            let Some(color) =
                (count > 0.0).then(|| lights.shade(surface, footprint, sum / count, is_front)).flatten()
            else {
                return;
            };
            for (at, (_, depth)) in
                seen.into_iter().enumerate().filter_map(|(at, sample)| Some((at, sample?)))
            {
                colors[pixel][at] = color + colors[pixel][at] * (1.0 - color.w);
                depths[pixel][at] = if batch.is_translucent { depths[pixel][at] } else { depth };
            }
        });
    });
    for (pixel, samples) in canvas.pixels_mut().iter_mut().zip(colors) {
        let [red, green, blue, alpha] =
            (samples.iter().sum::<Vec4>() * (255.0 / 4.0) + 0.5).to_array().map(|level| level as u8);
        *pixel = PremultipliedColorU8::from_rgba(red.min(alpha), green.min(alpha), blue.min(alpha), alpha)
            .unwrap_or(*pixel);
    }
}

fn cast_shadows(list: &ModelList, shadow: Shadow) -> ShadowMap {
    let (size, opaque) =
        (UVec2::splat(Shadow::SIDE), list.batches.iter().filter(|batch| !batch.is_translucent));
    let mut depths = vec![1.0_f32; size.element_product() as usize];
    for_each_triangle(list, opaque, shadow.matrix, size, |batch, surface, footprint| {
        let has_holes = matches!(batch.mesh.material.alpha, Alpha::Mask(_));
        footprint.cover([DVec2::splat(0.5)], |pixel, [sample]| {
            if let Some((_, depth)) =
                sample.filter(|&(point, _)| !has_holes || surface.base_color(footprint, point).is_some())
            {
                depths[pixel] = depths[pixel].min(depth);
            }
        });
    });
    ShadowMap { shadow, depths }
}

/// Visits those that may reach into an image of this size.
fn for_each_triangle<'a>(
    list: &ModelList,
    batches: impl Iterator<Item = &'a Batch>,
    to_clip: Mat4,
    size: UVec2,
    mut visit: impl FnMut(&Batch, &Surface<'_>, &Footprint),
) {
    let mut corners = Vec::<(Vec3, Vec3, Vec4)>::new();
    for batch in batches {
        for instance in &list.instances[batch.instances.clone()] {
            // Morph weights can take a mesh beyond its bounds.
            if batch.mesh.morph_targets.is_empty()
                && coverage::is_out_of_view(
                    instance.bounds.corners().map(|corner| to_clip * corner.extend(1.0)),
                )
            {
                continue;
            }
            corners.clear();
            corners.extend(
                list.posed(&batch.mesh, instance).map(|(at, normal)| (at, normal, to_clip * at.extend(1.0))),
            );
            for triangle in batch.mesh.indices.as_chunks::<3>().0 {
                let Some(footprint) = Footprint::new(triangle.map(|index| corners[index as usize].2), size)
                else {
                    continue;
                };
                let surface = Surface {
                    material: &batch.mesh.material,
                    tint: instance.tint,
                    vertices: triangle.map(|index| &batch.mesh.vertices[index as usize]),
                    positions: triangle.map(|index| corners[index as usize].0),
                    normals: triangle.map(|index| corners[index as usize].1.normalize_or_zero()),
                };
                visit(batch, &surface, &footprint);
            }
        }
    }
}
