//! The relations in a save, each by name with its links.

use hecs::{Entity, World};

use crate::base::entity_ids::id_count;
use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::behavior::link::SceneNames;
use crate::storage::RelationTables;

pub(super) fn write(relations: &RelationTables, out: &mut Writer) -> Result<(), Error> {
    out.list(relations.iter(), |out, table| {
        out.put(&table.name)?;
        out.put_entities(table.links().flat_map(<[Entity; 2]>::from))
    })
}

/// A link may name an entity that the host had only just despawned.
pub(super) fn read(
    scene_names: &SceneNames,
    world: &World,
    input: &mut Reader<'_>,
) -> Result<RelationTables, Error> {
    let (mut relations, ids) = (RelationTables::default(), id_count(world));
    input.list(|input| {
        let table = relations.get_or_add(scene_names.relation(input.text()?)?);
        for link in input.entities()?.chunks(2) {
            let fits = |entity: &Entity| entity.id() < ids && table.has_room_for(*entity);
            match *link {
                [member, owner] if link.iter().all(fits) && member.id() != owner.id() => {
                    table.link(member, owner)
                }
                _ => return Err(Error::new(format!("a link in `{}` is malformed", table.name))),
            }
        }
        Ok(())
    })?;
    Ok(relations)
}
