//! The addresses of a world's columns, and the copies that are read across entities.

use std::any::{Any, TypeId};
use std::ptr::NonNull;

use hecs::{Archetype, Component, Entity, World};

use super::{EntityColumn, Locator, Resources, View};
use crate::base::ids::ComponentId;
use crate::behavior::registry::Registry;

/// The address of a column, a component or a resource.
#[derive(Clone, Copy)]
pub struct Pointer(pub(super) NonNull<u8>);

// SAFETY: everything pointed to is `Send + Sync`, and promise 1 keeps threads apart.
unsafe impl Send for Pointer {}
// SAFETY: as above.
unsafe impl Sync for Pointer {}

pub fn column_of<T: Component>(archetype: &Archetype) -> Option<Pointer> {
    archetype.get::<&mut T>().map(|mut column| Pointer(NonNull::from(&mut *column).cast()))
}

pub fn component_of<T: Component>(world: &mut World, entity: Entity) -> Option<Pointer> {
    world.query_one_mut::<&mut T>(entity).ok().map(|component| Pointer(NonNull::from(component).cast()))
}

pub fn resource_of<T: Component>(resources: &mut Resources) -> Option<Pointer> {
    resources.get_mut::<T>().map(|resource| Pointer(NonNull::from(resource).cast()))
}

/// Column addresses by archetype and component, kept between phases.
#[derive(Default)]
pub struct Tables {
    fresh: bool,
    pub(super) width: usize,
    pub(super) locator: Locator,
    pub(super) archetypes: Vec<ArchetypeInfo>,
    pub(super) live: Vec<Option<Pointer>>,
    pub(super) before: Vec<Option<Pointer>>,
    /// By component: a `Vec` of its values in all archetypes.
    copies: Vec<Option<Box<dyn Any + Send + Sync>>>,
    copied: Vec<ComponentId>,
    pub(super) resources: Vec<Option<Pointer>>,
}

#[derive(Default)]
pub struct ArchetypeInfo {
    types: Vec<TypeId>,
    components: Vec<ComponentId>,
    pub(super) entity_column: EntityColumn,
    pub(super) len: u32,
}

impl Tables {
    /// Forgets the addresses. Call it after any use of the world that did not go through a [`View`].
    pub fn invalidate(&mut self) {
        self.fresh = false;
    }

    /// Opens the world for a phase, copying the components that it both writes and reads across entities.
    pub fn view<'a>(
        &'a mut self,
        world: &'a mut World,
        resources: &'a mut Resources,
        registry: &Registry,
        copy: impl Iterator<Item = ComponentId>,
    ) -> View<'a> {
        if !self.fresh {
            self.refresh(world, registry);
        }
        for component in self.copied.drain(..) {
            for cell in (component.index()..self.live.len()).step_by(self.width) {
                self.before[cell] = self.live[cell];
            }
        }
        for component in copy {
            if let Some(copy) = registry.component_type(component).copy {
                copy(self, component);
                self.copied.push(component);
            }
        }
        self.resources.clear();
        self.resources.extend(registry.resource_types().map(|resource| (resource.find)(resources)));
        View { tables: self }
    }

    fn refresh(&mut self, world: &mut World, registry: &Registry) {
        world.flush();
        self.width = registry.component_count();
        self.copies.resize_with(self.width, || None);
        self.archetypes.resize_with(world.archetypes().len(), ArchetypeInfo::default);
        self.live.resize(self.archetypes.len() * self.width, None);
        self.before.resize(self.live.len(), None);
        self.locator.refresh(world);
        for (index, (archetype, info)) in world.archetypes().zip(&mut self.archetypes).enumerate() {
            let cells = index * self.width..(index + 1) * self.width;
            let (live, before) = (&mut self.live[cells.clone()], &mut self.before[cells]);
            // An archetype never changes, but the host may have swapped in another world.
            if !archetype.component_types().eq(info.types.iter().copied()) {
                info.types = archetype.component_types().collect();
                info.components = info.types.iter().filter_map(|id| registry.component_id(*id)).collect();
                live.fill(None);
                before.fill(None);
            }
            info.len = archetype.len();
            info.entity_column = self.locator.entity_column(archetype);
            for &component in &info.components {
                live[component.index()] = (registry.component_type(component).column)(archetype);
                before[component.index()] = live[component.index()];
            }
        }
        self.fresh = true;
    }

    /// Points `before` at a copy of every column of `T`.
    pub fn copy<T: Component + Clone>(&mut self, component: ComponentId) {
        let copy = self.copies[component.index()].get_or_insert_with(|| Box::new(Vec::<T>::new()));
        let copy = copy.downcast_mut::<Vec<T>>().expect("a component id keeps its type");
        let cells = (component.index()..self.live.len()).step_by(self.width);
        let columns =
            cells.zip(&self.archetypes).filter_map(|(cell, info)| Some((cell, self.live[cell]?, info.len)));
        let mut filled = 0;
        for (_, column, len) in columns.clone() {
            // SAFETY: the address is fresh, the column holds `len` values of `T`, and no phase is running.
            let column = unsafe { std::slice::from_raw_parts(column.0.cast::<T>().as_ptr(), len as usize) };
            // Cloning over old values lets components that own memory reuse it.
            let (over, beyond) = column.split_at(column.len().min(copy.len() - filled));
            copy[filled..filled + over.len()].clone_from_slice(over);
            copy.extend_from_slice(beyond);
            filled += column.len();
        }
        copy.truncate(filled);
        let mut rest = copy.as_slice();
        for (cell, _, len) in columns {
            let (column, after) = rest.split_at(len as usize);
            self.before[cell] = Some(Pointer(NonNull::from(column).cast()));
            rest = after;
        }
    }
}
