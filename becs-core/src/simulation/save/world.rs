//! The world in a save: the freelist, then each table's entities and component names, then all the columns.

use hecs::{Archetype, ColumnBatchType, Entity, TypeIdMap, World};

use super::check_full_name;
use super::rows::UnclaimedRows;
use crate::base::entity_ids::freed_ids;
use crate::base::error::Error;
use crate::base::ids::ComponentId;
use crate::base::limits::{Limit, Limits};
use crate::base::wire::{Reader, Writer};
use crate::behavior::types::{Codec, ComponentType, Packer, RustComponent, Types};
use crate::run::engine::Engine;
use crate::storage::{AnySlice, Row};

type SavedColumns<'r> = Vec<(&'r ComponentType, &'r Codec<RustComponent>)>;

struct SavedTable<'r> {
    entities: Vec<Entity>,
    has_state: bool,
    columns: SavedColumns<'r>,
}

/// hecs trusts a freelist and sizes its tables by the highest id, so the ids must be 0 to n, once each.
fn check_ids(freed: &[Entity], tables: &[SavedTable<'_>], limits: &Limits) -> Result<(), Error> {
    let living: usize = tables.iter().map(|table| table.entities.len()).sum();
    if living > limits.entities as usize {
        return Err(
            Error::new(format!("it has more than {} entities", limits.entities)).past(Limit::Entities)
        );
    }
    // Ids come in any order, and at a bit each this stays in the cache.
    let count = living + freed.len();
    let mut seen = vec![0_u64; count.div_ceil(64)];
    for entities in tables.iter().map(|table| &table.entities[..]).chain([freed]) {
        for id in entities.iter().map(|entity| entity.id() as usize) {
            if id >= count || seen[id / 64] >> (id % 64) & 1 == 1 {
                return Err(Error::new(format!("the entity id {id} is out of range or used twice")));
            }
            seen[id / 64] |= 1 << (id % 64);
        }
    }
    Ok(())
}

fn columns<'r>(archetype: &Archetype, types: &'r Types) -> SavedColumns<'r> {
    let types = types.components_of(archetype);
    let mut columns = Vec::from_iter(types.filter_map(|known| Some((known, known.codec.as_ref()?))));
    columns.sort_by_key(|(known, _)| known.full_name());
    columns
}

fn in_component(name: &str) -> impl FnOnce(Error) -> Error {
    move |error| error.context(format!("the component `{name}`"))
}

pub(super) fn write(
    world: &World,
    packer: &Packer<'_>,
    state_component: ComponentId,
    out: &mut Writer,
) -> Result<(), Error> {
    let archetypes = || world.archetypes().filter(|archetype| !archetype.is_empty());
    out.put_entities(freed_ids(world))?;
    let mut query = world.query::<Entity>();
    let mut entities = query.iter();
    out.list(archetypes(), |out, archetype| {
        out.put_entities(entities.by_ref().take(archetype.len() as usize))?;
        out.put(&archetype.has_dynamic(packer.types.component(state_component).stored.id()))?;
        out.put_list(columns(archetype, packer.types).into_iter().map(|(known, _)| known.full_name()))
    })?;
    for archetype in archetypes() {
        for (known, codec) in columns(archetype, packer.types) {
            let pack = |column: AnySlice<'_>| out.section(|out| codec.pack(packer, column, out));
            known
                .stored
                .read(archetype, pack)
                .expect("the archetype has it")
                .map_err(in_component(known.name()))?;
        }
    }
    Ok(())
}

pub(super) fn read(
    packer: &Packer<'_>,
    limits: &Limits,
    engine: &dyn Engine,
    input: &mut Reader<'_>,
) -> Result<(World, UnclaimedRows), Error> {
    let freed = input.entities()?;
    let tables = input.list(|input| read_table(packer.types, input))?;
    check_ids(&freed, &tables, limits)?;

    let (mut world, mut unclaimed) = (World::new(), UnclaimedRows::default());
    for SavedTable { entities, has_state, columns } in tables {
        let (mut types, len) = (ColumnBatchType::new(), entities.len() as u32);
        columns.iter().for_each(|(known, _)| known.stored.declare(&mut types));
        let batch = if has_state { engine.blank_batch(types, len) } else { types.into_batch(len) };
        for (known, codec) in columns {
            input
                .section()?
                .whole(|input| codec.unpack(packer, input, entities.len(), &batch))
                .map_err(in_component(known.name()))?;
        }
        // A batch takes its ids from the freelist, in order. `spawn_at` would search that for each.
        world.set_freelist(&entities);
        world.spawn_column_batch(batch.build().expect("every column was filled"));
        let first = Row::of(&world, entities[0]).expect("it was just spawned");
        unclaimed.add_table(first, if has_state { entities.len() } else { 0 });
    }
    world.set_freelist(&freed);
    Ok((world, unclaimed))
}

/// The version of each component that any entity has.
pub(super) fn versions(types: &Types, mut input: Reader<'_>) -> Result<TypeIdMap<u32>, Error> {
    input.section()?;
    let columns = input.list(|input| read_table(types, input))?.into_iter().flat_map(|table| table.columns);
    columns.map(|(known, _)| Ok((known.stored.id(), input.section()?.get()?))).collect()
}

fn read_table<'r>(types: &'r Types, input: &mut Reader<'_>) -> Result<SavedTable<'r>, Error> {
    let (entities, has_state) = (input.entities()?, input.get()?);
    let columns = input.list(|input| {
        let name = input.text()?;
        let component = types.component(types.component_named(name)?);
        check_full_name("component", name, component.full_name())?;
        let opaque = || in_component(component.name())(Error::new("it is opaque in this registry"));
        Ok((component, component.codec.as_ref().ok_or_else(opaque)?))
    })?;
    if entities.is_empty() || !columns.is_sorted_by(|one, other| one.0.full_name() < other.0.full_name()) {
        return Err(Error::new("a table is empty, or its components are out of order"));
    }
    Ok(SavedTable { entities, has_state, columns })
}
