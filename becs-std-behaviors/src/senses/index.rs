//! Where the entities of each tag are.

use std::cell::Cell;

use becs_core::hecs::{With, World};
use becs_core::{Entity, Simulation, TagUse};
use glam::Vec3;

use super::grid::Grid;
use super::probe::{Neighbor, Probe, Search, Several, Spot};
use crate::parallel::{for_each, threads};
use crate::space::pose::Position;
use crate::tags::set::Tags;
use crate::tags::tag::Tag;

/// Threads take turns at this many rows.
const BATCH_ROWS: usize = 4096;

thread_local! {
    /// Lent to each search for several, so that none allocates.
    static FOUND: Cell<Vec<Neighbor>> = const { Cell::new(Vec::new()) };
}

/// The positions of the entities that have certain tags. No answer depends on the order of rows.
///
/// A simulation has one as a resource if its maps name a [`SensedTag`](crate::SensedTag). It is rebuilt
/// before each `decide`, so it is neither hashed nor saved.
#[derive(Default)]
pub struct SpatialIndex {
    tags: Vec<Tag>,
    grids: Vec<Grid>,
    /// By thread.
    hauls: Vec<Haul>,
}

/// What one thread has gathered for the grids.
struct Haul {
    /// By tag.
    layers: Vec<Vec<Spot>>,
    /// Those of the batch in hand, once any of them is wanted.
    entities: Vec<Entity>,
}

impl Haul {
    fn gather(&mut self, world: &World, tags: &[Tag], thread: usize, threads: usize) {
        self.layers.iter_mut().for_each(Vec::clear);
        // hecs batches a query in the order of the archetypes and their rows.
        let mut query = world.query::<With<Entity, (&Position, &Tags)>>();
        let mut batches = query.iter_batched(BATCH_ROWS as u32).enumerate();
        for archetype in
            world.archetypes().filter(|archetype| !archetype.is_empty() && archetype.has::<Tags>())
        {
            let (Some(places), Some(carried)) = (archetype.get::<&Position>(), archetype.get::<&Tags>())
            else {
                continue;
            };
            for (rows, (number, batch)) in
                places.chunks(BATCH_ROWS).zip(carried.chunks(BATCH_ROWS)).zip(&mut batches)
            {
                if number % threads == thread {
                    self.add(tags, batch, rows);
                }
            }
        }
    }

    fn add(
        &mut self,
        tags: &[Tag],
        mut batch: impl Iterator<Item = Entity>,
        (places, carried): (&[Position], &[Tags]),
    ) {
        self.entities.clear();
        let mut start = 0;
        // Neighbouring rows mostly have the same tags.
        for alike in carried.chunk_by(Tags::is_like) {
            let rows = start..start + alike.len();
            for layer in alike[0].iter().filter_map(|tag| layer_of(tags, tag)) {
                self.entities.extend(&mut batch);
                let spots = self.entities[rows.clone()].iter().zip(&places[rows.clone()]);
                let spots = spots.map(|(&entity, &Position(at))| Spot { at, entity });
                // Only a finite number times 0 is 0.
                match places[rows.clone()].iter().fold(Vec3::ZERO, |sum, at| sum + at.0 * 0.0) == Vec3::ZERO {
                    true => self.layers[layer].extend(spots),
                    false => self.layers[layer].extend(spots.filter(|spot| spot.at.is_finite())),
                }
            }
            start = rows.end;
        }
    }
}

impl SpatialIndex {
    /// An empty index for these tags. A search for any other finds nothing.
    pub fn new(tags: impl IntoIterator<Item = Tag>) -> Self {
        let tags = Vec::from_iter(tags);
        Self { grids: tags.iter().map(|_| Grid::default()).collect(), tags, hauls: Vec::new() }
    }

    /// Indexes every entity with [`Tags`] and a finite [`Position`], on the present rayon pool if `parallel`.
    ///
    /// Without the feature `rayon` it uses only the calling thread.
    pub fn rebuild(&mut self, world: &World, parallel: bool) {
        let Self { tags, grids, hauls } = self;
        let threads = threads(parallel);
        hauls.resize_with(threads, || Haul { layers: vec![Vec::new(); tags.len()], entities: Vec::new() });
        for_each(hauls, parallel, |(thread, haul)| haul.gather(world, tags, thread, threads));
        for_each(grids, parallel, |(layer, grid)| {
            grid.rebuild(hauls.iter().map(|haul| &haul.layers[layer][..]))
        });
    }

    #[inline]
    fn grid(&self, tag: Tag) -> Option<&Grid> {
        layer_of(&self.tags, tag).map(|layer| &self.grids[layer])
    }

    /// The nearest that the probe finds.
    #[inline]
    pub fn nearest(&self, tag: Tag, probe: &Probe) -> Option<Neighbor> {
        self.grid(tag)?.nearest(probe)
    }

    /// Calls `visit` with up to `count` that the probe finds, nearest first.
    #[inline(always)]
    pub fn with_nearest<T>(
        &self,
        tag: Tag,
        probe: &Probe,
        count: usize,
        visit: impl FnOnce(&[Neighbor]) -> T,
    ) -> T {
        if count == 1 {
            return visit(self.nearest(tag, probe).as_slice());
        }
        let mut found = self.several(tag, probe, count);
        let result = visit(&found);
        found.clear();
        FOUND.set(found);
        result
    }

    fn several(&self, tag: Tag, probe: &Probe, room: usize) -> Vec<Neighbor> {
        let mut search = Search::new(probe, Several { kept: FOUND.take().into(), room });
        if let Some(grid) = self.grid(tag).filter(|_| room > 0) {
            grid.search(&mut search);
        }
        let mut found = search.keep.kept.into_vec();
        found.sort_unstable();
        found
    }

    /// Where an entity was, if it had the tag.
    #[inline]
    pub fn position(&self, tag: Tag, entity: Entity) -> Option<Vec3> {
        self.grid(tag)?.position(entity)
    }

    /// Whether this entity is among all that the probe finds.
    #[inline]
    pub fn finds(&self, tag: Tag, probe: &Probe, entity: Entity) -> bool {
        entity != probe.searcher && self.position(tag, entity).is_some_and(|at| probe.covers(at))
    }
}

#[inline]
fn layer_of(tags: &[Tag], tag: Tag) -> Option<usize> {
    tags.iter().position(|&other| other == tag)
}

/// The system that keeps a simulation's index.
pub(super) fn rebuild(game: &mut Simulation) {
    let sensed = || game.tags(TagUse::Sensed).map(Tag::from);
    if sensed().next().is_none() {
        return;
    }
    if !game.resources().get::<SpatialIndex>().is_some_and(|index| sensed().eq(index.tags.iter().copied())) {
        let index = SpatialIndex::new(sensed());
        game.resources_mut().insert(index);
    }
    let parallel = game.is_parallel();
    let (world, resources) = game.world_and_resources();
    resources.get_or_default::<SpatialIndex>().rebuild(world, parallel);
}
