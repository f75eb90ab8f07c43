//! Which points of an image a triangle covers.
//!
//! It works in clip space, without dividing by w (Olano and Greer, 1997). So a triangle that reaches behind the camera
//! needs no cutting.

use std::ops::Range;

use becs_core::glam::{DVec2, DVec3, UVec2, Vec3, Vec4};

pub(super) struct Footprint {
    /// For each corner, a plane over the image: a point's `(x, y, 1)` dotted with it is that corner's share there, over w.
    edges: [DVec3; 3],
    /// The same for the depth, which is from −1 to 1 where it can be seen.
    depth: DVec3,
    rows: Range<u32>,
    width: u32,
    pub is_anticlockwise: bool,
}

/// Whether all these points of clip space are beyond one side of the view.
pub(super) fn is_out_of_view<const N: usize>(points: [Vec4; N]) -> bool {
    let sides = points.map(|point| {
        point.cmplt(Vec4::splat(-point.w)).bitmask() & 7
            | (point.cmpgt(Vec4::splat(point.w)).bitmask() & 7) << 3
    });
    sides.into_iter().fold(u32::MAX, |all, one| all & one) != 0
}

impl Footprint {
    /// `None` if it is out of view, or seen edge on.
    pub fn new(clip: [Vec4; 3], size: UVec2) -> Option<Self> {
        if is_out_of_view(clip) {
            return None;
        }
        // In pixels from the top left, times w.
        let half = size.as_dvec2() / 2.0;
        let [a, b, c] = clip
            .map(Vec4::as_dvec4)
            .map(|at| DVec3::new((at.w + at.x) * half.x, (at.w - at.y) * half.y, at.w));
        let volume = a.dot(b.cross(c));
        if !volume.is_normal() {
            return None;
        }
        // Two triangles get exactly opposite planes for the edge that they share, so no point is in both or in neither.
        let edges = [b.cross(c), c.cross(a), a.cross(b)].map(|edge| edge * volume.signum());
        let depth =
            edges.iter().zip(clip).map(|(edge, at)| edge * f64::from(at.z)).sum::<DVec3>() / volume.abs();
        let heights = DVec3::new(a.y / a.z, b.y / b.z, c.y / c.z);
        let rows = match a.z.min(b.z).min(c.z) > 0.0 {
            true => heights.min_element() as u32..(heights.max_element().ceil() as u32).min(size.y),
            false => 0..size.y,
        };
        Some(Self { edges, depth, rows, width: size.x, is_anticlockwise: volume < 0.0 })
    }

    /// The share of each corner at a point of the image.
    #[inline]
    pub fn shares(&self, point: DVec2) -> Vec3 {
        let shares = DVec3::from(self.edges.map(|edge| edge.dot(point.extend(1.0))));
        (shares / shares.element_sum()).as_vec3()
    }

    /// Visits each pixel of which it covers a sample, with the point and the depth of those that it covers.
    #[inline]
    pub fn cover<const N: usize>(
        &self,
        samples: [DVec2; N],
        mut visit: impl FnMut(usize, [Option<(DVec2, f32)>; N]),
    ) {
        for y in self.rows.clone() {
            let spans = samples.map(|sample| self.span(f64::from(y) + sample.y, sample.x));
            let covered = spans.iter().filter(|span| !span.is_empty()).cloned();
            for x in covered
                .reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
                .unwrap_or_default()
            {
                let sampled = std::array::from_fn(|at| {
                    let point = UVec2::new(x, y).as_dvec2() + samples[at];
                    let depth = self.depth.dot(point.extend(1.0)) as f32;
                    (spans[at].contains(&x) && depth.abs() <= 1.0).then_some((point, depth))
                });
                visit((y * self.width + x) as usize, sampled);
            }
        }
    }

    /// The pixels whose sample at this height, and this far from their left side, is inside. A left edge is inside, and a
    /// right one is not.
    #[inline]
    fn span(&self, y: f64, inset: f64) -> Range<u32> {
        let (mut start, mut end) = (0.0_f64, f64::from(self.width));
        for edge in self.edges {
            let at_left = edge.y * y + edge.z;
            let crossing = || (-at_left / edge.x - inset).ceil();
            if edge.x > 0.0 {
                start = start.max(crossing());
            } else if edge.x < 0.0 {
                end = end.min(crossing());
            } else if at_left < 0.0 || at_left == 0.0 && edge.y < 0.0 {
                end = 0.0;
            }
        }
        start as u32..end as u32
    }
}
