//! The addresses of a world's columns, and the copies that are read across entities.

use std::any::TypeId;
use std::ptr::NonNull;

use hecs::{TypeIdMap, World};

use super::{ColumnCopy, EntityColumn, Locator, Resources, StoredType};
use crate::base::ids::ComponentId;

/// The address of a column, a resource or a call's arguments.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Pointer(pub(super) NonNull<u8>);

impl Pointer {
    /// # Safety
    ///
    /// A `T` must be there, and nothing may write it during `'a`.
    #[inline(always)]
    pub unsafe fn as_ref<'a, T>(self) -> &'a T {
        // SAFETY: the caller vouches for it.
        unsafe { self.0.cast().as_ref() }
    }

    #[inline(always)]
    pub fn prefetch(self) {
        super::prefetch(self.0.addr().get());
    }
}

// SAFETY: everything pointed to is `Send + Sync`, and using the address takes `unsafe`.
unsafe impl Send for Pointer {}
// SAFETY: as above.
unsafe impl Sync for Pointer {}

/// Column addresses by archetype and component.
#[derive(Default)]
pub struct Tables {
    /// By id.
    pub(super) types: Vec<StoredType>,
    ids: TypeIdMap<ComponentId>,
    pub(super) locator: Locator,
    pub(super) archetypes: Vec<ArchetypeInfo>,
    /// These have a row for each archetype, with a cell for each type.
    pub(super) live: Vec<Option<Pointer>>,
    pub(super) before: Vec<Option<Pointer>>,
    /// By component: its values in all archetypes.
    copies: Vec<Option<Box<dyn ColumnCopy>>>,
    copied: Vec<ComponentId>,
    /// By id.
    pub(super) resources: Vec<(TypeId, Option<Pointer>)>,
}

#[derive(Default)]
pub struct ArchetypeInfo {
    types: Vec<TypeId>,
    pub(super) components: Vec<(ComponentId, TypeId)>,
    pub(super) entity_column: EntityColumn,
    pub(super) len: u32,
}

impl Tables {
    pub(super) fn new(types: Vec<StoredType>, resources: Vec<TypeId>) -> Self {
        Self {
            ids: types
                .iter()
                .enumerate()
                .map(|(index, stored)| (stored.id(), ComponentId::new(index)))
                .collect(),
            copies: types.iter().map(StoredType::new_copy).collect(),
            resources: resources.into_iter().map(|id| (id, None)).collect(),
            types,
            ..Self::default()
        }
    }

    /// Takes the addresses of the columns anew.
    pub(super) fn refresh(&mut self, world: &mut World) {
        world.flush();
        let width = self.types.len();
        self.archetypes.resize_with(world.archetypes().len(), ArchetypeInfo::default);
        self.live.resize(self.archetypes.len() * width, None);
        self.before.resize(self.live.len(), None);
        self.locator.refresh(world);
        for (index, (archetype, info)) in world.archetypes().zip(&mut self.archetypes).enumerate() {
            let cells = index * width..(index + 1) * width;
            let (live, before) = (&mut self.live[cells.clone()], &mut self.before[cells]);
            // An archetype never changes, but the host may have swapped in another world.
            let is_same = archetype.component_types().eq(info.types.iter().copied());
            if is_same && archetype.is_empty() && info.len == 0 {
                // A game leaves many behind, and nothing is read through their addresses.
                continue;
            }
            if !is_same {
                info.types = archetype.component_types().collect();
                info.components =
                    info.types.iter().filter_map(|id| Some((*self.ids.get(id)?, *id))).collect();
                live.fill(None);
                before.fill(None);
            }
            info.len = archetype.len();
            info.entity_column = self.locator.entity_column(archetype);
            for &(component, _) in &info.components {
                live[component.index()] = self.types[component.index()].column(archetype);
                before[component.index()] = live[component.index()];
            }
        }
    }

    pub(super) fn find_resources(&mut self, resources: &mut Resources) {
        for (id, pointer) in &mut self.resources {
            *pointer = resources.get_any_mut(*id).map(|resource| Pointer(NonNull::from(resource).cast()));
        }
    }

    /// Points `before` at copies of these components in the archetypes that are wanted, and at all other live columns.
    ///
    /// # Safety
    ///
    /// The world must not have been used since the last `refresh`, except through these tables.
    pub(super) unsafe fn copy(
        &mut self,
        components: impl Iterator<Item = (ComponentId, impl Fn(usize) -> bool + Copy)>,
    ) {
        let width = self.types.len();
        for component in self.copied.drain(..) {
            for cell in (component.index()..self.live.len()).step_by(width) {
                self.before[cell] = self.live[cell];
            }
        }
        for (component, is_wanted) in components {
            self.copied.push(component);
            let stored = &self.types[component.index()];
            let copy = self.copies[component.index()].as_mut().expect("loading checks that it can be cloned");
            let cells = (component.index()..self.live.len()).step_by(width).zip(&self.archetypes);
            let columns = cells.filter_map(|(cell, info)| Some((cell, self.live[cell]?, info.len)));
            let columns = columns.filter(move |&(cell, _, len)| len > 0 && is_wanted(cell / width));
            let mut filled = 0;
            for (_, column, len) in columns.clone() {
                // SAFETY: the address is fresh, and no phase is running.
                copy.take_after(filled, unsafe { stored.slice(column, 0, len) });
                filled += len as usize;
            }
            copy.truncate(filled);
            let mut next = copy.values().first();
            for (cell, _, len) in columns {
                self.before[cell] = Some(next);
                // SAFETY: the copy holds these columns, one after another.
                next = Pointer(unsafe { next.0.add(len as usize * stored.size()) });
            }
        }
    }
}
