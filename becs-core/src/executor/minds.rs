//! The executor's part of each entity, outside the phases: adding and removing maps, reading and tidying.

use std::sync::Arc;

use hecs::{Entity, World};

use super::config::{Blueprint, State};
use super::graph::{ConfigId, Graph};
use super::layout::Layout;
use super::packing::Packer;
use super::records::Records;
use crate::engine::{AddedMap, new_edition};
use crate::ids::MapId;
use crate::program::Program;
use crate::registry::{Erased, Registry};

/// The graph may hold this many configurations and steps before the unused ones are thrown away.
const GRAPH_ALLOWANCE: usize = 1 << 16;

#[derive(Clone, Copy)]
pub struct Mind {
    pub config: ConfigId,
    pub record: u32,
    /// Which graph and records those refer to. The host can bring an entity from another simulation, or
    /// from before a rebuild, and its record would then be someone else's.
    edition: u32,
}

impl Mind {
    pub const BLANK: Self = Self { config: ConfigId::BLANK, record: 0, edition: 0 };

    /// Blank, unless it belongs to this edition.
    pub fn vetted(self, edition: u32) -> Self {
        if self.edition == edition { self } else { Self::BLANK }
    }
}

pub struct Minds {
    layout: Layout,
    pub graph: Arc<Graph>,
    pub records: Records,
    pub packer: Packer,
    /// It goes wherever `graph` and `records` go: a mind of another edition counts as blank.
    pub edition: u32,
    graph_limit: usize,
    /// By first map: the maps and the configuration of the last spawn that began with it.
    newborn: Vec<Option<ConfigId>>,
    /// How many entities have maps, as far as we have been told.
    count: u64,
    /// The host has had the world since `tidy`, and since `vet`.
    disturbed: bool,
    unvetted: bool,
    /// How often it has had it.
    loans: u64,
}

impl Minds {
    pub fn new() -> Self {
        let layout = Layout::default();
        let graph = Arc::new(Graph::new(Blueprint { program: &Program::default(), layout: &layout }));
        Self {
            layout,
            graph,
            records: Records::default(),
            packer: Packer::default(),
            edition: new_edition(),
            graph_limit: GRAPH_ALLOWANCE,
            newborn: Vec::new(),
            count: 0,
            disturbed: false,
            unvetted: false,
            loans: 0,
        }
    }

    pub fn disturb(&mut self) {
        (self.disturbed, self.unvetted) = (true, true);
        self.loans += 1;
    }

    /// Takes the maps from the entities that the host has brought from elsewhere. Returns whether it went
    /// through the world.
    pub fn vet(&mut self, world: &mut World) -> bool {
        if self.unvetted {
            world.query_mut::<&mut Mind>().into_iter().for_each(|mind| *mind = mind.vetted(self.edition));
        }
        std::mem::take(&mut self.unvetted)
    }

    pub fn of(&self, world: &World, entity: Entity) -> Option<Mind> {
        Some(world.get::<&Mind>(entity).ok()?.vetted(self.edition))
    }

    pub fn blueprint<'a>(&'a self, program: &'a Program) -> Blueprint<'a> {
        Blueprint { program, layout: &self.layout }
    }

    /// Maps that were there before keep their layout, so their records and plans stay valid.
    pub fn lay_out(&mut self, program: &Program, registry: &Registry) {
        self.layout = Layout::new(program, registry);
        self.newborn.resize(program.maps.len(), None);
        // A snapshot may take its graph back to the smaller program, where the new ids could come to mean others.
        if Arc::strong_count(&self.graph) > 1 {
            self.graph = Arc::new(self.graph.fork(self.blueprint(program)));
        }
    }

    fn words(&self, config: ConfigId) -> u32 {
        self.graph.config(config).summary.record_words
    }

    pub fn add_maps(&mut self, world: &mut World, program: &Program, entity: Entity, maps: &[MapId]) {
        let Some(first) = maps.first() else { return };
        let slot = world.query_one_mut::<&mut Mind>(entity).ok();
        let old = slot.as_deref().map_or(Mind::BLANK, |mind| mind.vetted(self.edition));
        let is_new = old.config == ConfigId::BLANK;
        let has_these_maps =
            |&config: &ConfigId| self.graph.config(config).state.maps.iter().map(|a| &a.map).eq(maps);
        let config = self.newborn[first.index()]
            .filter(|config| is_new && has_these_maps(config))
            .unwrap_or_else(|| {
                let mut state = State::clone(&self.graph.config(old.config).state);
                state.maps.extend(maps.iter().map(|&map| AddedMap { map, held: false }));
                self.graph.intern(self.blueprint(program), state)
            });
        if is_new {
            self.newborn[first.index()] = Some(config);
            self.count += 1;
        }
        let (kept, record) = (self.words(old.config), self.records.allocate(self.words(config)));
        self.records.words.copy_from(record, &self.records.words, old.record, kept);
        self.records.release(old.record, kept);
        let mind = Mind { config, record, edition: self.edition };
        match slot {
            Some(slot) => *slot = mind,
            None => _ = world.insert_one(entity, mind),
        }
    }

    /// Takes away a map whose nodes have all exited.
    pub fn remove_map(&mut self, world: &mut World, program: &Program, entity: Entity, map: MapId) {
        let Ok(mind) = world.query_one_mut::<&mut Mind>(entity) else { return };
        let mut state = State::clone(&self.graph.config(mind.config).state);
        let (before, gap) = (state.words_before(&self.layout, Some(map)), self.layout.words(map));
        state.maps.retain(|added| added.map != map);
        state.history.retain(|&node, _| program.node(node).map != map);
        state.off.retain(|&node, _| program.node(node).map != map);
        let config = self.graph.intern(self.blueprint(program), state);

        let len = self.words(config);
        let record = self.records.allocate(len);
        self.records.words.copy_from(record, &self.records.words, mind.record, before);
        self.records.words.copy_from(
            record + before,
            &self.records.words,
            mind.record + before + gap,
            len - before,
        );
        self.records.release(mind.record, len + gap);
        *mind = if config == ConfigId::BLANK { Mind::BLANK } else { Mind { config, record, ..*mind } };
        self.count -= u64::from(config == ConfigId::BLANK);
    }

    pub fn forget(&mut self, world: &mut World, entity: Entity) {
        if let Ok(mind) = world.query_one_mut::<&Mind>(entity) {
            let Mind { config, record, .. } = mind.vetted(self.edition);
            self.records.release(record, self.words(config));
            self.count -= u64::from(config != ConfigId::BLANK);
        }
    }

    /// Counts the entities that the host has despawned, and rebuilds the graph and the records if they hold
    /// much that no entity uses. Returns whether it went through the world.
    pub fn tidy(&mut self, world: &mut World, program: &Program, vanished: &mut u64) -> bool {
        let is_disturbed = std::mem::take(&mut self.disturbed);
        let mut used_words = u64::from(self.records.words.len());
        if is_disturbed {
            self.vet(world);
            let minds = world.query_mut::<&Mind>().into_iter().filter(|mind| mind.config != ConfigId::BLANK);
            let count = minds.count() as u64;
            if count < self.count {
                used_words = world
                    .query_mut::<&Mind>()
                    .into_iter()
                    .map(|mind| u64::from(self.words(mind.config)))
                    .sum();
            }
            *vanished += std::mem::replace(&mut self.count, count).saturating_sub(count);
        }
        let is_wasteful = self.graph.size() > self.graph_limit
            || u64::from(self.records.words.len()) > 2 * used_words + 4096;
        if is_wasteful {
            self.rebuild(world, program);
        }
        is_wasteful
    }

    fn rebuild(&mut self, world: &mut World, program: &Program) {
        let blueprint = self.blueprint(program);
        let (graph, mut records, edition) = (Graph::new(blueprint), Records::default(), new_edition());
        let mut renamed = vec![None; self.graph.config_count()];
        for mind in world.query_mut::<&mut Mind>() {
            let old = self.graph.config(mind.config);
            let record = records.allocate(old.summary.record_words);
            records.words.copy_from(record, &self.records.words, mind.record, old.summary.record_words);
            let config = renamed[mind.config.0 as usize]
                .get_or_insert_with(|| graph.intern(blueprint, State::clone(&old.state)));
            *mind = Mind { config: *config, record, edition };
        }
        // Leave room for the plans of what is alive, or a varied world would be rebuilt on every tick.
        self.graph_limit = GRAPH_ALLOWANCE.max(32 * graph.size());
        (self.graph, self.records, self.edition) = (Arc::new(graph), records, edition);
        self.packer = Packer::default();
        self.newborn.fill(None);
    }

    /// The minds of `count` more entities in one configuration, whose records are consecutive zeroes.
    pub fn admit(&mut self, config: ConfigId, count: u32) -> impl Iterator<Item = Mind> + Clone + use<> {
        let (len, edition) = (self.words(config), self.edition);
        let first = self.records.words.grow(len.saturating_mul(count));
        self.count += if config == ConfigId::BLANK { 0 } else { count.into() };
        (0..count).map(move |row| Mind { config, record: first + row * len, edition })
    }

    pub fn remember(&self, memo: &mut Option<Erased>) {
        let Self { edition, count, disturbed, unvetted, loans, .. } = *self;
        let old = memo.as_mut().and_then(|memo| memo.downcast_mut::<Memo>());
        let (mut records, mut packer) = old
            .map(|old| (std::mem::take(&mut old.records), std::mem::take(&mut old.packer)))
            .unwrap_or_default();
        records.copy_from(&self.records);
        packer.copy_from(&self.packer);
        let made =
            Memo { graph: self.graph.clone(), records, packer, edition, count, disturbed, unvetted, loans };
        match memo.as_mut().and_then(|memo| memo.downcast_mut()) {
            Some(old) => *old = made,
            None => *memo = Some(Box::new(made)),
        }
    }

    /// `world` already holds the minds that go with `memo`.
    pub fn recall(&mut self, world: &mut World, memo: &Erased) {
        let memo = memo.downcast_ref::<Memo>().expect("it made the memo");
        if !Arc::ptr_eq(&self.graph, &memo.graph) {
            self.graph = memo.graph.clone();
            self.newborn.fill(None);
        }
        self.records.copy_from(&memo.records);
        self.packer.copy_from(&memo.packer);
        (self.count, self.disturbed, self.unvetted) = (memo.count, memo.disturbed, memo.unvetted);
        // The host may have put aside an entity from the time that is being undone.
        if (self.edition, self.loans) != (memo.edition, memo.loans) {
            self.edition = new_edition();
            for mind in world.query_mut::<&mut Mind>() {
                *mind = Mind { edition: self.edition, ..mind.vetted(memo.edition) };
            }
        }
    }
}

/// What a snapshot holds besides the [`Mind`]s. A graph only grows until it is replaced, so it is not copied.
struct Memo {
    graph: Arc<Graph>,
    records: Records,
    packer: Packer,
    edition: u32,
    count: u64,
    disturbed: bool,
    unvetted: bool,
    loans: u64,
}
