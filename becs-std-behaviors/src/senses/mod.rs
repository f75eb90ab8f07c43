//! Finding and judging what is near.
//!
//! Searches go through the [`SpatialIndex`], so within a tick they all see the world as it was just before
//! `decide`. Nobody finds itself, and of two that are equally near the lower entity comes first.

mod grid;
mod index;
mod probe;
mod tree;

use becs_core::{Candidates, Entity, Lookup, Out, Phase, Registry, RegistryError, Res, Values, Wanted};
use serde::{Deserialize, Serialize};

pub use self::index::SpatialIndex;
pub use self::probe::{Neighbour, Probe};
use crate::check::{self, Checked};
use crate::space::{Angle, Position};
use crate::tags::{HasTag, SensedTag, Tags, has_tag};

/// Whoever is looking. Without an [`Angle`] it faces +x.
pub type Observer<'a> = (Entity, &'a Position, Option<&'a Angle>);

/// The part of the world round an entity that it attends to. Both distances count as inside.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Zone {
    /// The greatest distance; any by default.
    pub within: Option<f32>,
    /// The least distance.
    pub beyond: f32,
    /// The whole width of the view, in radians about the entity's facing; all round by default.
    pub view: Option<f32>,
}

impl Zone {
    /// The zone as it lies round an entity.
    #[inline]
    pub fn probe(&self, (myself, position, angle): Observer) -> Probe {
        let probe = Probe::new(myself, position.0, self.within.unwrap_or(f32::INFINITY)).beyond(self.beyond);
        self.view.map_or(probe, |view| probe.facing(angle.map_or(0.0, |angle| angle.0), view))
    }

    pub(crate) fn check(&self) -> Checked {
        check::not_negative("beyond", self.beyond)?;
        if let Some(within) = self.within {
            check::not_negative("within", within)?;
            check::ordered(("beyond", self.beyond), ("within", within))?;
        }
        match self.view {
            // A little over 2π, so that a whole turn can be written as 6.3.
            Some(view) if view > 6.3 => Err(format!("`view` is in radians, and {view} is more than a turn")),
            view => view.map_or(Ok(()), |view| check::positive("view", view)),
        }
    }
}

/// Arguments of the functions that search: a tag, and the members of a [`Zone`].
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sense {
    /// What to look for: actors, props or tiles.
    pub tag: SensedTag,
    /// The greatest distance; any by default.
    pub within: Option<f32>,
    /// The least distance.
    #[serde(default)]
    pub beyond: f32,
    /// The whole width of the view, in radians; all round by default.
    pub view: Option<f32>,
    /// Notice only this many, the nearest. It bounds the work of `utility` and `each` in a crowd.
    pub limit: Option<u32>,
}

impl Sense {
    /// Looks all round for a tag, as far as `within`.
    pub fn new(tag: &str, within: f32) -> Self {
        Self { tag: SensedTag::new(tag), within: Some(within), beyond: 0.0, view: None, limit: None }
    }

    #[inline]
    fn zone(&self) -> Zone {
        Zone { within: self.within, beyond: self.beyond, view: self.view }
    }

    #[inline]
    fn limit(&self) -> usize {
        self.limit.map_or(usize::MAX, |limit| limit as usize)
    }

    fn check(&self) -> Checked {
        self.limit.map_or(Ok(()), |limit| check::positive("limit", limit as f32))?;
        self.zone().check()
    }
}

/// Offers those with the tag, nearest first.
#[inline]
pub fn nearest(observer: Observer, args: &Sense, index: Res<SpatialIndex>, mut candidates: Candidates) {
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
    index.with_nearest(tag, &probe, wanted.min(args.limit()), |found| {
        found.iter().all(|neighbour| candidates.push(neighbour.entity));
    });
}

/// Whether anything with the tag is there.
#[inline]
pub fn near(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> bool {
    index.nearest(*args.tag, &args.zone().probe(observer)).is_some()
}

/// Whether the target is in the zone.
#[inline]
pub fn in_range(observer: Observer, args: &Zone, target: Out<&Position>) -> bool {
    args.probe(observer).covers(target.0)
}

/// How far away the target is.
#[inline]
pub fn distance(position: &Position, target: Out<&Position>) -> f32 {
    position.0.distance(target.0)
}

/// How far away the nearest with the tag is; infinitely far if there is none.
pub fn distance_to(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> f32 {
    let found = index.nearest(*args.tag, &args.zone().probe(observer));
    found.map_or(f32::INFINITY, |neighbour| neighbour.distance_squared.sqrt())
}

/// How many with the tag are there.
pub fn count_near(observer: Observer, args: &Sense, index: Res<SpatialIndex>) -> f32 {
    index.with_nearest(*args.tag, &args.zone().probe(observer), args.limit(), |found| found.len() as f32)
}

/// 1 if an entity has a tag, and otherwise 0.
pub fn tagged(own: (Entity, Option<&Tags>), args: &HasTag, values: Values, others: Lookup<&Tags>) -> f32 {
    has_tag(own, args, values, others).into()
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.system("spatial_index", Phase::Decide, index::rebuild);
    registry
        .finder("nearest", nearest)?
        .doc("Those with a `tag`, nearest first, `within` and `beyond` a distance and in `view`; with `each`, all")
        .check(Sense::check);
    registry.condition("near", near)?.doc("Whether `nearest` would find anything").check(Sense::check);
    registry
        .condition("in_range", in_range)?
        .doc("Whether the target is `within` and `beyond` a distance, and in `view`")
        .check(Zone::check);
    registry.scorer("distance", distance)?.doc("How far away the target is");
    registry
        .scorer("distance_to", distance_to)?
        .doc("How far away the nearest with a `tag` is; infinitely far if there is none")
        .check(Sense::check);
    registry.scorer("count_near", count_near)?.doc("How many `nearest` would find").check(Sense::check);
    registry.scorer("tagged", tagged)?.doc("1 if self or the target has a tag, such as a status, and else 0");
    Ok(())
}
