//! The finder, conditions and scorers that search.

use becs_core::{Candidates, Error, Out, Registry, Res, Wanted};

use super::index::SpatialIndex;
use super::zone::{Observer, Zone};
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::describe::Describe;
use crate::space::lengths;
use crate::space::pose::Position;
use crate::tags::tag::SensedTag;

arguments! {
    /// Arguments of `nearest`, `near`, `distance_to` and `count_near`.
    struct Sense as SenseCall {
        /// What to look for: actors, props or tiles.
        tag: SensedTag,
        /// The greatest distance; any by default.
        within: Option<f32> = None,
        /// The least distance.
        beyond: f32 = 0.0,
        /// The whole width of the view, in radians about the entity's `Angle`; all round by default.
        view: Option<f32> = None,
        /// Notice only this many, the nearest. It bounds the work of `utility` and `each` in a crowd.
        limit: Option<u32> = None,
    }
}

impl Sense {
    #[inline]
    fn zone(&self) -> Zone {
        Zone { within: self.within, beyond: self.beyond, view: self.view }
    }

    #[inline]
    fn limit(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }

    fn check(&self) -> Checked {
        check::count("limit", self.limit)?;
        self.zone().check()
    }
}

/// Offers those with the tag, nearest first.
#[inline]
fn nearest(observer: Observer, args: &Sense, index: Res<SpatialIndex>, mut candidates: Candidates) {
    let (tag, probe) = (*args.tag, args.zone().probe(observer));
    let wanted = match candidates.wanted() {
        Wanted::Only(target) if args.limit.is_none() => {
            if index.finds(tag, &probe, target) {
                candidates.push(target);
            }
            return;
        }
        Wanted::First => 1,
        Wanted::Few(count) => count,
        _ => usize::MAX,
    };
    index.with_nearest(
        tag,
        &probe,
        wanted.min(args.limit()),
        #[inline(always)]
        |found| {
            _ = found.iter().all(
                #[inline(always)]
                |neighbor| candidates.push(neighbor.entity),
            );
        },
    );
}

/// Whether anything with the tag is there.
#[inline]
fn near(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> bool {
    index.nearest(*args.tag, &args.zone().probe(observer)).is_some()
}

/// Whether the target is in the zone.
#[inline]
fn in_range(observer: Observer, args: &Zone, target: Out<&Position>) -> bool {
    args.probe(observer).covers(target.0)
}

/// How far away the target is.
#[inline]
fn distance(position: &Position, target: Out<&Position>) -> f32 {
    lengths::distance(position.0, target.0)
}

/// How far away the nearest with the tag is; infinitely far if there is none.
fn distance_to(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> f32 {
    let found = index.nearest(*args.tag, &args.zone().probe(observer));
    found.map_or(f32::INFINITY, |neighbor| neighbor.distance_squared.sqrt())
}

/// How many with the tag are there.
fn count_near(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> f32 {
    index.with_nearest(*args.tag, &args.zone().probe(observer), args.limit(), |found| found.len() as f32)
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .finder("nearest", nearest)?
        .describe("Those with a `tag`, nearest first, `within` and `beyond` a distance and in `view`; with `each`, all")
        .check(Sense::check);
    registry.condition("near", near)?.describe("Whether `nearest` would find anything").check(Sense::check);
    registry
        .condition("in_range", in_range)?
        .describe("Whether the target is `within` and `beyond` a distance, and in `view`")
        .check(Zone::check);
    registry.scorer("distance", distance)?.doc("How far away the target is");
    registry
        .scorer("distance_to", distance_to)?
        .describe("How far away the nearest with a `tag` is; infinitely far if there is none")
        .check(Sense::check);
    registry.scorer("count_near", count_near)?.describe("How many `nearest` would find").check(Sense::check);
    Ok(())
}
