//! One map's part of one entity's record.
//!
//! A record is its maps' parts, in the order attached. A part has the [layout](super::plan) of its map, and then,
//! if it needs any, a list of *extras*: the counts that controls leave, which most entities never have.

use super::plan::{MapLayout, NodePlan, PlannedProgram, Slot, Width};
use crate::base::ids::{MapId, NodeId};
use crate::behavior::call::Status;
use crate::model::map::Rule;
use crate::storage::{Bytes, Packed, ReadOnly, Writable};

/// Which node is active in a region, and how it stands.
#[derive(Clone, Copy, PartialEq)]
pub struct SlotValue(pub u32);

impl SlotValue {
    pub const EMPTY: Self = Self(0);
    pub const STATUS: u32 = 0b11;
    /// It chooses only now and then, and has yet to make its first choice.
    pub const FRESH: u32 = 1 << 2;
    /// It, a node above it or its group is paused.
    pub const FROZEN: u32 = 1 << 3;
    const CODE_SHIFT: u32 = 4;
    /// All but the code.
    pub const FLAGS: u32 = (1 << Self::CODE_SHIFT) - 1;
    /// The root's code is one bit.
    pub const IN_HEADER: u32 = (2 << Self::CODE_SHIFT) - 1;

    #[inline]
    pub fn running(node: &NodePlan) -> Self {
        Self(node.layout.code << Self::CODE_SHIFT)
    }

    #[inline]
    pub fn code(self) -> u32 {
        self.0 >> Self::CODE_SHIFT
    }

    #[inline]
    pub fn status(self) -> Status {
        decode((self.0 & Self::STATUS) as u8)
    }

    #[inline]
    pub fn with_status(self, status: Status) -> Self {
        Self(self.0 & !Self::STATUS | u32::from(encode(status)))
    }

    #[inline]
    pub fn has(self, flag: u32) -> bool {
        self.0 & flag != 0
    }

    #[inline]
    pub fn with(self, flag: u32, is_set: bool) -> Self {
        Self(if is_set { self.0 | flag } else { self.0 & !flag })
    }
}

#[inline]
fn encode(status: Status) -> u8 {
    match status {
        Status::Running => 0,
        Status::Done => 1,
        Status::Failed => 2,
    }
}

#[inline]
fn decode(bits: u8) -> Status {
    match bits {
        0 => Status::Running,
        1 => Status::Done,
        _ => Status::Failed,
    }
}

/// The first word of a part.
#[derive(Clone, Copy)]
pub struct Header(pub u32);

impl Header {
    /// The map is paused with its group.
    pub const HELD: u32 = 1 << 5;
    pub const HAS_EXTRAS: u32 = 1 << 6;
    /// Another map's part follows.
    pub const HAS_NEXT: u32 = 1 << 7;
    const MAP_SHIFT: u32 = 8;
    /// All but the map, and so also the root's slot.
    pub const FLAGS: u32 = (1 << Self::MAP_SHIFT) - 1;

    pub fn new(map: MapId) -> Self {
        assert!(map.0 >> (u32::BITS - Self::MAP_SHIFT) == 0, "there are fewer than 2^24 maps");
        Self(map.0 << Self::MAP_SHIFT)
    }

    #[inline]
    pub fn map(self) -> MapId {
        MapId(self.0 >> Self::MAP_SHIFT)
    }

    /// Whether the root is active and not paused.
    #[inline]
    pub fn is_running(self) -> bool {
        self.only(1 << SlotValue::CODE_SHIFT | SlotValue::FROZEN) == 1 << SlotValue::CODE_SHIFT
    }

    #[inline]
    pub fn only(self, bits: u32) -> u32 {
        self.0 & bits
    }

    /// Its bits, less these flags.
    pub fn without(self, flags: u32) -> u32 {
        self.0 & !flags
    }

    /// Whether it has any of these flags.
    #[inline]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Extra {
    pub node: NodeId,
    pub kind: ExtraKind,
    pub value: u32,
}

#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum ExtraKind {
    Pauses,
    SwitchedOff,
    /// A place in the node's history, or 0 once that is rewritten. Only a reload can leave places out of written
    /// order, and the world hash sees their order.
    Place,
}

#[derive(Clone, Copy)]
pub struct MapState<'a, A = Writable> {
    pub bytes: Bytes<'a, A>,
    pub at: usize,
}

impl<'a, A: Copy> MapState<'a, A> {
    #[inline(always)]
    pub fn read_only(self) -> MapState<'a, ReadOnly> {
        MapState { bytes: self.bytes.read_only(), at: self.at }
    }

    #[inline(always)]
    pub fn read<T: Packed>(self, offset: u32) -> T {
        self.bytes.read(self.at + offset as usize)
    }

    #[inline(always)]
    pub fn header(self) -> Header {
        self.read(0)
    }

    #[inline(always)]
    pub fn slot(self, Slot { at, width }: Slot) -> SlotValue {
        SlotValue(match width {
            Width::One => self.read::<u8>(at).into(),
            Width::Header => self.header().0 & SlotValue::IN_HEADER,
            Width::Two => self.read::<u16>(at).into(),
            Width::Four => self.read(at),
        })
    }

    /// How a node stands, if it is active.
    #[inline(always)]
    pub fn active(self, node: &NodePlan) -> Option<SlotValue> {
        Some(self.slot(node.layout.slot)).filter(|value| value.code() == node.layout.code)
    }

    #[inline(always)]
    pub fn is_active(self, node: &NodePlan) -> bool {
        self.slot(node.layout.slot).code() == node.layout.code
    }

    /// Whether a node is active and not paused.
    #[inline(always)]
    pub fn is_running(self, node: &NodePlan) -> bool {
        self.slot(node.layout.slot).0 & !(SlotValue::STATUS | SlotValue::FRESH) == SlotValue::running(node).0
    }

    /// The active children of an active node, in written order.
    #[inline]
    pub fn active_children(self, planned: PlannedProgram<'a>, id: NodeId) -> impl Iterator<Item = NodeId> {
        let node = planned.program.node(id);
        let candidates = match node.children.first() {
            Some(&first) if node.rule != Some(Rule::Parallel) => {
                let layout = planned.plan.node(first).layout;
                let index = self.slot(layout.slot).code().checked_sub(layout.code);
                index.map_or(&[][..], |index| &node.children[index as usize..][..1])
            }
            _ => &node.children[..],
        };
        candidates.iter().copied().filter(move |&child| self.is_active(planned.plan.node(child)))
    }

    #[inline]
    pub fn call_status(self, at: u32) -> Status {
        decode(self.read(at))
    }

    /// A clock holds the time at which it read zero or, while it is paused, its reading.
    #[inline]
    pub fn clock(self, at: u32, now: u64, is_paused: bool) -> u64 {
        if is_paused { self.read(at) } else { now - self.read::<u64>(at) }
    }

    /// The first place in `owner`'s history from `from` on and before `end`.
    pub fn first_place(
        self,
        planned: PlannedProgram<'_>,
        owner: NodeId,
        from: NodeId,
        end: NodeId,
    ) -> Option<NodeId> {
        let (at, [mut bit, end]) =
            (planned.plan.node(owner).layout.history, [from, end].map(|node| node.0 - owner.0 - 1));
        while bit < end {
            match self.read::<u8>(at + bit / 8) >> (bit % 8) {
                0 => bit = (bit | 7) + 1,
                bits => {
                    return Some(bit + bits.trailing_zeros())
                        .filter(|&bit| bit < end)
                        .map(|bit| NodeId(owner.0 + 1 + bit));
                }
            }
        }
        None
    }

    /// Where each extra is.
    #[inline]
    fn extra_offsets(self, layouts: &[MapLayout]) -> impl ExactSizeIterator<Item = u32> + use<A> {
        let (header, mut first, mut count) = (self.header(), 0, 0);
        if header.has(Header::HAS_EXTRAS) {
            let size = layouts[header.map().index()].size;
            (first, count) = (size + size_of::<u32>() as u32, self.read(size));
        }
        (0..count).map(move |index: u32| first + index * size_of::<Extra>() as u32)
    }

    #[inline]
    pub fn extras(self, layouts: &[MapLayout]) -> impl ExactSizeIterator<Item = Extra> + use<'a, A> {
        self.extra_offsets(layouts).map(move |at| self.read(at))
    }

    #[inline]
    pub fn count(self, layouts: &[MapLayout], node: NodeId, kind: ExtraKind) -> u32 {
        self.extras(layouts)
            .find(|extra| (extra.node, extra.kind) == (node, kind))
            .map_or(0, |extra| extra.value)
    }

    /// Where the part ends.
    #[inline(always)]
    pub fn end(self, layouts: &[MapLayout]) -> usize {
        let header = self.header();
        let size = layouts[header.map().index()].size;
        let extras = if header.has(Header::HAS_EXTRAS) {
            MapState::extras_size(self.read::<u32>(size) as usize)
        } else {
            0
        };
        self.at + size as usize + extras
    }

    /// This part and those after it.
    #[inline]
    pub fn onwards(self, layouts: &'a [MapLayout]) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |state| state.next(layouts))
    }

    #[inline(always)]
    pub fn next(self, layouts: &[MapLayout]) -> Option<Self> {
        self.header().has(Header::HAS_NEXT).then(|| Self { at: self.end(layouts), ..self })
    }
}

impl MapState<'_> {
    #[inline(always)]
    pub fn write<T: Packed>(self, offset: u32, value: T) {
        self.bytes.write(self.at + offset as usize, value);
    }

    pub fn set_flag(self, flag: u32, is_set: bool) {
        self.write(0, self.header().without(flag) | if is_set { flag } else { 0 });
    }

    #[inline(always)]
    pub fn set_slot(self, Slot { at, width }: Slot, SlotValue(value): SlotValue) {
        match width {
            Width::One => self.write(at, value as u8),
            Width::Header => self.write(0, self.header().0 & !SlotValue::IN_HEADER | value),
            Width::Two => self.write(at, value as u16),
            Width::Four => self.write(at, value),
        }
    }

    #[inline]
    pub fn set_call_status(self, at: u32, status: Status) {
        self.write(at, encode(status));
    }

    pub fn add_place(self, planned: PlannedProgram<'_>, owner: NodeId, place: NodeId) {
        let bit = place.0 - owner.0 - 1;
        let at = planned.plan.node(owner).layout.history + bit / 8;
        self.write(at, self.read::<u8>(at) | 1 << (bit % 8));
    }

    pub fn clear_places(self, planned: PlannedProgram<'_>, owner: NodeId) {
        let (node, plan) = planned.node(owner);
        self.bytes
            .zero(self.at + plan.layout.history as usize, (node.end.0 - owner.0 - 1).div_ceil(8) as usize);
        self.change_extras(&planned.plan.layouts, |extra| {
            if (extra.node, extra.kind) == (owner, ExtraKind::Place) { 0 } else { extra.value }
        });
    }

    /// Gives each extra a new value.
    pub fn change_extras(self, layouts: &[MapLayout], value: impl Fn(Extra) -> u32) {
        for at in self.extra_offsets(layouts) {
            let extra = self.read(at);
            self.write(at, Extra { value: value(extra), ..extra });
        }
    }

    /// The bytes that so many extras take.
    pub fn extras_size(count: usize) -> usize {
        if count == 0 { 0 } else { size_of::<u32>() + count * size_of::<Extra>() }
    }

    /// The room for it must be there.
    pub fn push_extra(self, layouts: &[MapLayout], extra: Extra) {
        let (size, count) = (layouts[self.header().map().index()].size, self.extras(layouts).len());
        self.set_flag(Header::HAS_EXTRAS, true);
        self.write(size, count as u32 + 1);
        self.write(size + (Self::extras_size(count + 1) - size_of::<Extra>()) as u32, extra);
    }
}

impl Packed for Header {
    type Bits = u32;

    #[inline(always)]
    fn to_bits(self) -> u32 {
        self.0
    }

    #[inline(always)]
    fn from_bits(bits: u32) -> Self {
        Self(bits)
    }
}

impl Packed for Extra {
    type Bits = [u32; 3];

    #[inline]
    fn to_bits(self) -> [u32; 3] {
        [self.node.0, self.kind as u32, self.value]
    }

    #[inline]
    fn from_bits([node, kind, value]: [u32; 3]) -> Self {
        let kind = [ExtraKind::Pauses, ExtraKind::SwitchedOff, ExtraKind::Place][kind as usize];
        Self { node: NodeId(node), kind, value }
    }
}
