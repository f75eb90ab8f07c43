//! Entities' nodes in a save: one configuration for each cohort, and a column for each of its cells.

use std::collections::HashMap;

use hecs::Entity;

use super::rows::{TableNumbers, UnclaimedRows};
use crate::base::error::Error;
use crate::base::ids::MapId;
use crate::base::limits::{Limit, Limits};
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::types::Packer;
use crate::load::{Origin, Program};
use crate::run::engine::{AddedMap, Cohort, NEVER, StateCell};
use crate::simulation::ownership::Ownership;
use crate::simulation::paths::{CallKey, NameIndex, NamedConfiguration, StateCellKey};
use crate::storage::Row;

/// By the number that the save gives it: each map or variant.
pub(super) struct MapList(Vec<MapId>);

impl MapList {
    pub fn write(program: &Program, out: &mut Writer) -> Result<(), Error> {
        let mut origins = vec![Origin::Plain; program.maps.len()];
        program.origins().into_iter().rev().for_each(|(origin, map)| origins[map.index()] = origin);
        out.put_list(origins.iter().zip(program.maps.iter().map(|map| map.name)))
    }

    pub fn read(name_index: &NameIndex<'_>, input: &mut Reader<'_>) -> Result<Self, Error> {
        let read = |input: &mut Reader<'_>| {
            let (origin, name) = input.get()?;
            name_index.map(origin, name).ok_or_else(|| Error::new(format!("it lacks its map `{name}`")))
        };
        input.list(read).map(Self)
    }

    fn get(&self, number: u32) -> Result<MapId, Error> {
        self.0
            .get(number as usize)
            .copied()
            .ok_or_else(|| Error::new(format!("it has no map number {number}")))
    }
}

fn in_cell(key: StateCellKey) -> impl FnOnce(Error) -> Error {
    move |error| match key {
        StateCellKey::Memory(CallKey(node, function, ..)) => {
            error.context(format!("the memory of `{function}` in `{node}`"))
        }
        _ => error,
    }
}

pub(super) fn write_cohort(
    cohort: &Cohort<Row>,
    tables: &TableNumbers,
    name_index: &NameIndex<'_>,
    packer: &Packer<'_>,
    out: &mut Writer,
) -> Result<(), Error> {
    let NameIndex { program, registry, .. } = *name_index;
    out.put_list(cohort.configuration.maps.iter().map(|added| (added.map.0, added.held)))?;
    out.put(&name_index.named_configuration(&cohort.configuration))?;
    tables.write(&cohort.entities, out)?;
    out.list(&cohort.columns, |out, (cell, column)| {
        let (key, storage) = (name_index.cell_key(*cell), cell.storage(program, registry));
        out.put(&key)?;
        out.section(|out| (storage.pack)(packer, column, out)).map_err(in_cell(key))
    })
}

/// A cell that the functions no longer need is passed over, and one that they have gained starts afresh.
pub(super) fn read_cohort(
    name_index: &NameIndex<'_>,
    list: &MapList,
    limits: &Limits,
    unclaimed: &mut UnclaimedRows,
    packer: &Packer<'_>,
    input: &mut Reader<'_>,
) -> Result<Cohort<Row>, Error> {
    let NameIndex { program, registry, .. } = *name_index;
    let maps = input.list(|input| Ok(AddedMap { map: list.get(input.get()?)?, held: input.get()? }))?;
    check_maps(&maps, program, limits)?;
    let named_configuration: NamedConfiguration = input.get()?;
    let configuration = name_index.configuration(&named_configuration, maps);
    let entities = unclaimed.claim(input)?;
    if entities.is_empty() || configuration.active.len() != named_configuration.active.len() {
        return Err(Error::new("its active nodes do not fit its maps"));
    }

    let mut saved: HashMap<StateCellKey, _> =
        HashMap::from_iter(input.list(|input| Ok((input.get()?, input.section()?)))?);
    let (mut columns, count) = (Vec::new(), entities.len() as u32);
    for cell in configuration.cells(program) {
        let (key, storage) = (name_index.cell_key(cell), cell.storage(program, registry));
        let column = match saved.remove(&key) {
            Some(section) => {
                section.whole(|input| (storage.unpack)(packer, input, count)).map_err(in_cell(key))?
            }
            // Only a memory can be new. Making up the others would let a small file claim much room.
            None if matches!(key, StateCellKey::Memory(_)) => cell.fresh(program, registry, count),
            None => return Err(Error::new("it lacks some of its nodes' state")),
        };
        columns.push((cell, column));
    }
    Ok(Cohort { configuration, entities, columns })
}

pub(super) fn check_clocks(cohort: &Cohort<Row>, tick: u64) -> Result<(), Error> {
    for (cell, column) in &cohort.columns {
        let mut readings = (0..cohort.len()).map(|row| column.get::<u64>(row));
        let is_sound = match cell {
            StateCell::Age(_) => readings.all(|age| age <= tick),
            StateCell::Rest(_) => readings.all(|rest| rest <= tick || rest == NEVER),
            StateCell::Target(_) | StateCell::Word(..) | StateCell::Memory(_) => true,
        };
        if !is_sound {
            return Err(Error::new("a node is older than the game"));
        }
    }
    Ok(())
}

fn check_maps(maps: &[AddedMap], program: &Program, limits: &Limits) -> Result<(), Error> {
    let most = limits.maps_per_entity;
    if maps.len() > most {
        return Err(Error::new(format!("an entity has more than {most} maps")).past(Limit::MapsPerEntity));
    }
    let mut names: Vec<_> = maps.iter().map(|added| program.map(added.map).name).collect();
    names.sort();
    match names.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(Error::new(format!("an entity has the map `{}` twice", pair[0]))),
        None => Ok(()),
    }
}

pub(super) fn write_ownership(
    ownership: &Ownership,
    program: &Program,
    out: &mut Writer,
) -> Result<(), Error> {
    out.put_list(
        ownership
            .iter()
            .map(|(owned, owner, id)| (owned, owner, program.node(id).map.0, program.node(id).path)),
    )
}

pub(super) fn read_ownership(
    name_index: &NameIndex<'_>,
    list: &MapList,
    input: &mut Reader<'_>,
) -> Result<Ownership, Error> {
    let mut ownership = Ownership::default();
    for (owned, owner, map, path) in input.get_list::<(Entity, Entity, u32, Symbol)>()? {
        let node = name_index.node(list.get(map)?, path);
        ownership.add(owner, node.ok_or_else(|| Error::new(format!("it lacks its node `{path}`")))?, owned);
    }
    Ok(ownership)
}
