//! One-to-many links between entities.
//!
//! An owner's members are a linked list, threaded through a table that is indexed by entity id. So linking and
//! unlinking take constant time, move no row, and allocate nothing once an id has been used.

use hecs::Entity;

use crate::base::symbol::Symbol;

/// Ids whose entries are allocated together. A relation among a few entities of a large world stays small.
const PAGE: usize = 64;
const NONE: u32 = u32::MAX;

/// The relations that have ever had a link, by name. A game has few, so they are searched in turn.
#[derive(Default)]
pub struct RelationTables(Vec<RelationTable>);

#[derive(Default)]
pub struct RelationTable {
    pub name: Symbol,
    pages: Vec<Option<Box<[Relative; PAGE]>>>,
}

/// One entity's place in a relation. The numbers are ids.
#[derive(Clone, Copy)]
struct Relative {
    entity: Entity,
    owner: u32,
    previous: u32,
    next: u32,
    first: u32,
    last: u32,
    members: u32,
}

impl Relative {
    const BLANK: Self = Self {
        entity: Entity::DANGLING,
        owner: NONE,
        previous: NONE,
        next: NONE,
        first: NONE,
        last: NONE,
        members: 0,
    };

    fn is_linked(&self) -> bool {
        self.owner != NONE || self.members > 0
    }
}

impl RelationTables {
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<&RelationTable> {
        self.0.iter().find(|table| table.name == name)
    }

    pub fn get_or_add(&mut self, name: Symbol) -> &mut RelationTable {
        let place = self.0.iter().position(|table| table.name == name).unwrap_or_else(|| {
            let place = self.0.partition_point(|table| table.name < name);
            self.0.insert(place, RelationTable { name, pages: Vec::new() });
            place
        });
        &mut self.0[place]
    }

    pub fn iter(&self) -> impl Iterator<Item = &RelationTable> {
        self.0.iter()
    }

    /// Takes out the relations that are not `wanted`.
    pub fn retain(&mut self, wanted: impl Fn(Symbol) -> bool) -> Vec<RelationTable> {
        self.0.extract_if(.., |table| !wanted(table.name)).collect()
    }

    /// Takes away all of an entity's links.
    #[inline]
    pub fn forget(&mut self, entity: Entity) {
        for table in &mut self.0 {
            table.unlink(entity);
            while let Some(first) = table.first_member(entity) {
                table.unlink(first);
            }
        }
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        self.0.resize_with(source.0.len(), RelationTable::default);
        for (table, source) in self.0.iter_mut().zip(&source.0) {
            table.name = source.name;
            table.pages.clone_from(&source.pages);
        }
    }
}

impl RelationTable {
    #[inline]
    fn at(&self, id: u32) -> Option<&Relative> {
        Some(&self.pages.get(id as usize / PAGE)?.as_ref()?[id as usize % PAGE])
    }

    fn at_mut(&mut self, id: u32) -> &mut Relative {
        let page = id as usize / PAGE;
        self.pages.resize(self.pages.len().max(page + 1), None);
        &mut self.pages[page].get_or_insert_with(|| Box::new([Relative::BLANK; PAGE]))[id as usize % PAGE]
    }

    #[inline]
    fn of(&self, entity: Entity) -> Option<&Relative> {
        self.at(entity.id()).filter(|found| found.entity == entity)
    }

    #[inline]
    pub fn owner(&self, member: Entity) -> Option<Entity> {
        Some(self.at(self.of(member)?.owner)?.entity)
    }

    #[inline]
    pub fn count(&self, owner: Entity) -> u32 {
        self.of(owner).map_or(0, |owner| owner.members)
    }

    fn first_member(&self, owner: Entity) -> Option<Entity> {
        self.members(owner).next()
    }

    /// In the order in which they joined.
    #[inline]
    pub fn members(&self, owner: Entity) -> impl Iterator<Item = Entity> {
        let first = self.of(owner).and_then(|owner| self.at(owner.first));
        std::iter::successors(first, |member| self.at(member.next)).map(|member| member.entity)
    }

    /// Every entity that has a link, by id.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        let all = self.pages.iter().flatten().flat_map(|page| page.iter());
        all.filter(|relative| relative.is_linked()).map(|relative| relative.entity)
    }

    /// Each member with its owner. Linking them in this order makes the same table.
    pub fn links(&self) -> impl Iterator<Item = (Entity, Entity)> {
        self.entities().flat_map(|owner| self.members(owner).map(move |member| (member, owner)))
    }

    /// Whether no other entity of the same id has a link.
    pub fn has_room_for(&self, entity: Entity) -> bool {
        self.at(entity.id()).is_none_or(|found| found.entity == entity || !found.is_linked())
    }

    /// There must be [room](Self::has_room_for) for both, and their ids must differ.
    pub fn link(&mut self, member: Entity, owner: Entity) {
        if self.owner(member) == Some(owner) {
            return;
        }
        self.unlink(member);
        let head = self.at_mut(owner.id());
        let previous = std::mem::replace(&mut head.last, member.id());
        (head.entity, head.members) = (owner, head.members + 1);
        match previous {
            NONE => head.first = member.id(),
            _ => self.at_mut(previous).next = member.id(),
        }
        let own = self.at_mut(member.id());
        (own.entity, own.owner, own.previous, own.next) = (member, owner.id(), previous, NONE);
    }

    pub fn unlink(&mut self, member: Entity) {
        let Some(&Relative { owner, previous, next, .. }) = self.of(member).filter(|own| own.owner != NONE)
        else {
            return;
        };
        self.at_mut(member.id()).owner = NONE;
        self.at_mut(owner).members -= 1;
        match previous {
            NONE => self.at_mut(owner).first = next,
            _ => self.at_mut(previous).next = next,
        }
        match next {
            NONE => self.at_mut(owner).last = previous,
            _ => self.at_mut(next).previous = previous,
        }
    }
}
