//! The executor's part of each entity, outside the phases: adding and removing maps, reading and tidying.

use hecs::{Entity, World};

use super::map_state::{Extra, ExtraKind, Header, MapState};
use super::plan::{MapLayout, PlannedProgram};
use super::records::{Record, Records};
use crate::base::ids::{MapId, NodeId};
use crate::base::symbol::Symbol;
use crate::run::engine::new_stamp;
use crate::storage::{Bytes, Store};

/// So much memory is not worth compacting.
const SLACK_BYTES: usize = 1 << 15;

/// The component that leads from an entity to its record.
#[derive(Clone, Copy)]
pub struct NodeStateRef {
    record: Record,
    /// Which records that refers to. The host can bring an entity from another simulation, or from before a
    /// compaction, and its record would then be someone else's.
    stamp: u32,
}

impl NodeStateRef {
    /// No maps.
    pub const BLANK: Self = Self { record: Record::NONE, stamp: 0 };

    #[inline(always)]
    pub fn has_maps(self) -> bool {
        self.record != Record::NONE
    }

    /// Where its first map's part is, if it has maps.
    #[inline(always)]
    pub fn start(self) -> usize {
        self.record.start()
    }

    /// The part of each of its maps.
    #[inline]
    pub fn maps<'a, A: Copy>(
        self,
        bytes: Bytes<'a, A>,
        layouts: &'a [MapLayout],
    ) -> impl Iterator<Item = MapState<'a, A>> + Clone {
        let first = self.has_maps().then_some(MapState { bytes, at: self.start() });
        std::iter::successors(first, move |state| state.next(layouts))
    }
}

/// Every entity's record.
pub struct NodeStates {
    pub records: Records,
    /// It goes wherever `records` go: a reference with another stamp counts as blank.
    stamp: u32,
    /// Whether any record has, or has had, extras.
    pub has_extras: bool,
    /// How many entities have maps, as far as we have been told. The host can bring back one that was counted out.
    count: u64,
    /// The size of the records at the last `tidy`.
    tidy_size: usize,
    /// The host has had the world since `tidy`, and since `clear_foreign`.
    disturbed: bool,
    may_have_foreign: bool,
    /// How often it has had it.
    host_accesses: u64,
}

impl NodeStates {
    pub fn new() -> Self {
        Self {
            records: Records::default(),
            stamp: new_stamp(),
            has_extras: false,
            count: 0,
            tidy_size: 0,
            disturbed: false,
            may_have_foreign: false,
            host_accesses: 0,
        }
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn disturb(&mut self) {
        (self.disturbed, self.may_have_foreign) = (true, true);
        self.host_accesses += 1;
    }

    /// Blank, unless it has our stamp.
    #[inline]
    pub fn unless_foreign(&self, reference: NodeStateRef) -> NodeStateRef {
        if reference.stamp == self.stamp { reference } else { NodeStateRef::BLANK }
    }

    /// Takes the maps from the entities that the host has brought from elsewhere.
    #[inline]
    pub fn clear_foreign(&mut self, store: &mut Store) {
        if std::mem::take(&mut self.may_have_foreign) {
            let all = store.world_mut().query_mut::<&mut NodeStateRef>();
            all.into_iter().for_each(|own| *own = self.unless_foreign(*own));
        }
    }

    pub fn of(&self, world: &World, entity: Entity) -> Option<NodeStateRef> {
        Some(self.unless_foreign(*world.get::<&NodeStateRef>(entity).ok()?))
    }

    /// The length of a record, and where in it the last part starts.
    #[inline]
    fn measure(&self, layouts: &[MapLayout], own: NodeStateRef) -> (usize, Option<usize>) {
        let last = own.maps(self.records.bytes(), layouts).last();
        last.map_or((0, None), |last| (last.end(layouts) - own.start(), Some(last.at - own.start())))
    }

    /// Moves a record of `len` bytes, putting `added` zeroes in the place of `removed` bytes at `at`.
    fn splice(&mut self, own: &mut NodeStateRef, len: usize, at: usize, removed: usize, added: usize) {
        let new_len = len - removed + added;
        let record = if new_len == 0 { Record::NONE } else { self.records.allocate(new_len) };
        if len > 0 && new_len > 0 {
            let (bytes, from, to) = (self.records.bytes_mut(), own.start(), record.start());
            bytes.copy_from(to, bytes, from, at);
            bytes.copy_from(to + at + added, bytes, from + at + removed, len - at - removed);
        }
        self.records.release(own.record, len);
        self.count = (self.count + u64::from(new_len > 0)).saturating_sub(u64::from(len > 0));
        *own = NodeStateRef { record, stamp: self.stamp };
    }

    fn part(&mut self, own: NodeStateRef, offset: usize) -> MapState<'_> {
        MapState { bytes: self.records.bytes_mut(), at: own.start() + offset }
    }

    pub fn add_maps(&mut self, world: &mut World, layouts: &[MapLayout], entity: Entity, maps: &[MapId]) {
        let slot = world.query_one_mut::<&mut NodeStateRef>(entity).ok();
        let mut own = slot.as_deref().map_or(NodeStateRef::BLANK, |&own| self.unless_foreign(own));
        let size = |map: &MapId| layouts[map.index()].size as usize;
        let (mut end, mut last) = self.measure(layouts, own);
        self.splice(&mut own, end, end, 0, maps.iter().map(size).sum());
        for map in maps {
            last.inspect(|&last| self.part(own, last).set_flag(Header::HAS_NEXT, true));
            self.part(own, end).write(0, Header::new(*map));
            (last, end) = (Some(end), end + size(map));
        }
        match slot {
            Some(slot) => *slot = own,
            None => _ = world.insert_one(entity, own),
        }
    }

    /// Takes away a map whose nodes have all exited.
    pub fn remove_map(&mut self, world: &mut World, layouts: &[MapLayout], entity: Entity, map: MapId) {
        let Ok(own) = world.query_one_mut::<&mut NodeStateRef>(entity) else { return };
        let (mut previous, mut found) = (None, None);
        for state in own.maps(self.records.bytes(), layouts) {
            if state.header().map() == map {
                found = Some((state.at - own.start(), state.end(layouts) - state.at));
                break;
            }
            previous = Some(state.at - own.start());
        }
        let (Some((at, size)), (len, _)) = (found, self.measure(layouts, *own)) else { return };
        previous.inspect(|&previous| self.part(*own, previous).set_flag(Header::HAS_NEXT, at + size < len));
        self.splice(own, len, at, size, 0);
    }

    /// Makes room for a count on each of an entity's nodes that has this name, since a phase cannot move a record.
    /// Returns whether any lacked it.
    pub fn add_counts(
        &mut self,
        world: &mut World,
        planned: PlannedProgram<'_>,
        entity: Entity,
        name: Symbol,
        kind: ExtraKind,
    ) -> bool {
        let Ok(own) = world.query_one_mut::<&mut NodeStateRef>(entity) else { return false };
        let (layouts, mut has_grown) = (&planned.plan.layouts, false);
        loop {
            let lacking = own.maps(self.records.bytes(), layouts).find_map(|state| {
                let lacks = |node: NodeId| !state.extras(layouts).any(|e| (e.node, e.kind) == (node, kind));
                let named = planned.named(state.header().map(), name);
                let count = named.iter().filter(|&&(_, node)| lacks(node)).count();
                let (start, end) = (state.at - own.start(), state.end(layouts) - own.start());
                (count > 0).then_some((named, count, start, end, state.extras(layouts).len()))
            });
            let Some((named, count, start, end, present)) = lacking else { return has_grown };
            (self.has_extras, has_grown) = (true, true);
            let added = MapState::extras_size(present + count) - MapState::extras_size(present);
            self.splice(own, self.measure(layouts, *own).0, end, 0, added);
            let state = self.part(*own, start);
            for &(_, node) in named {
                if !state.extras(layouts).take(present).any(|e| (e.node, e.kind) == (node, kind)) {
                    state.push_extra(layouts, Extra { node, kind, value: 0 });
                }
            }
        }
    }

    pub fn forget(&mut self, layouts: &[MapLayout], own: NodeStateRef) {
        let (len, _) = self.measure(layouts, self.unless_foreign(own));
        self.records.release(own.record, len);
        self.count = self.count.saturating_sub(u64::from(len > 0));
    }

    /// The references of `count` more entities, whose records are consecutive zeroes.
    pub fn admit(&mut self, len: usize, count: u32) -> impl Iterator<Item = NodeStateRef> + Clone + use<> {
        let stamp = self.stamp;
        self.count += u64::from(count);
        self.records.allocate_many(len, count).map(move |record| NodeStateRef { record, stamp })
    }

    /// Counts the entities that the host has despawned, and compacts the records if they hold much that no entity
    /// uses. Returns whether it did.
    pub fn tidy(&mut self, store: &mut Store, layouts: &[MapLayout], vanished: &mut u64) -> bool {
        // Released records are kept for reuse, unless the records have had to grow in spite of them.
        let size = self.records.size();
        let mut unused = if size > self.tidy_size { self.records.free_size() } else { 0 };
        if std::mem::take(&mut self.disturbed) {
            self.clear_foreign(store);
            let world = store.world_mut();
            let count =
                world.query_mut::<&NodeStateRef>().into_iter().filter(|own| own.has_maps()).count() as u64;
            if count < self.count {
                let all = world.query_mut::<&NodeStateRef>().into_iter();
                unused =
                    size - all.map(|&own| Records::room_for(self.measure(layouts, own).0)).sum::<usize>();
            }
            *vanished += std::mem::replace(&mut self.count, count).saturating_sub(count);
        }
        let is_wasteful = unused > size / 3 + SLACK_BYTES;
        if is_wasteful {
            self.compact(store.world_mut(), layouts);
        }
        self.tidy_size = self.records.size();
        is_wasteful
    }

    fn compact(&mut self, world: &mut World, layouts: &[MapLayout]) {
        let (mut records, stamp) = (Records::default(), new_stamp());
        for own in world.query_mut::<&mut NodeStateRef>().into_iter().filter(|own| own.has_maps()) {
            let (len, _) = self.measure(layouts, *own);
            let record = records.allocate(len);
            records.bytes_mut().copy_from(record.start(), self.records.bytes(), own.start(), len);
            *own = NodeStateRef { record, stamp };
        }
        (self.records, self.stamp) = (records, stamp);
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        let mut records = std::mem::take(&mut self.records);
        records.copy_from(&source.records);
        *self = Self { records, ..*source };
    }

    /// Goes back to a copy. `world` already holds the references that go with it.
    pub fn restore(&mut self, world: &mut World, copy: &Self) {
        let (stamp, host_accesses) = (self.stamp, self.host_accesses);
        self.copy_from(copy);
        self.host_accesses = host_accesses;
        // The host may have put aside an entity from the time that is being undone.
        if (stamp, host_accesses) != (copy.stamp, copy.host_accesses) {
            self.stamp = new_stamp();
            for own in world.query_mut::<&mut NodeStateRef>() {
                *own = NodeStateRef { stamp: self.stamp, ..copy.unless_foreign(*own) };
            }
        }
    }
}
