//! Which prefab each entity came from. No tick depends on it, so it is not hashed.

use hecs::Entity;

use crate::base::ids::PrefabId;
use crate::load::Program;
use crate::run::engine::new_stamp;

#[derive(Default)]
pub(super) struct SpawnedPrefabs {
    /// By id: the entity's generation, which is never 0, and its prefab.
    entries: Vec<(u32, u32)>,
    /// Two that have the same one are equal. Any change takes it away.
    stamp: Option<u32>,
}

fn generation(entity: Entity) -> u32 {
    (entity.to_bits().get() >> 32) as u32
}

impl SpawnedPrefabs {
    #[inline]
    pub fn note(&mut self, entity: Entity, prefab: PrefabId) {
        let id = entity.id() as usize;
        if self.entries.len() <= id {
            self.entries.resize(id + 1, (0, 0));
        }
        (self.entries[id], self.stamp) = ((generation(entity), prefab.0), None);
    }

    pub fn get(&self, entity: Entity) -> Option<PrefabId> {
        let &(known, prefab) = self.entries.get(entity.id() as usize)?;
        (known == generation(entity)).then_some(PrefabId(prefab))
    }

    /// Has the entries refer to another program, by name.
    pub fn carry_over(&mut self, old: &Program, new: &Program) {
        self.stamp = None;
        for entry in self.entries.iter_mut().filter(|entry| entry.0 != 0) {
            *entry =
                new.prefab_ids.get(old.prefabs[entry.1 as usize].name).map_or((0, 0), |id| (entry.0, id.0));
        }
    }

    /// Lets copies be spared until the next change.
    pub fn settle(&mut self) {
        self.stamp.get_or_insert_with(new_stamp);
    }

    /// Becomes a copy of `source`, in the memory that it has.
    pub fn copy_from(&mut self, source: &Self) {
        if self.stamp.is_none() || self.stamp != source.stamp {
            self.entries.clone_from(&source.entries);
            self.stamp = source.stamp;
        }
    }
}

#[cfg(feature = "formats")]
mod saving {
    use hecs::World;

    use super::SpawnedPrefabs;
    use crate::base::entity_ids::id_count;
    use crate::base::error::Error;
    use crate::base::wire::{Reader, Writer};
    use crate::load::Program;

    impl SpawnedPrefabs {
        /// The prefabs' names, and then runs of equal entries.
        pub fn write(&self, program: &Program, world: &World, out: &mut Writer) -> Result<(), Error> {
            out.put_list(program.prefabs.iter().map(|prefab| prefab.name))?;
            let entries = &self.entries[..self.entries.len().min(id_count(world) as usize)];
            out.put_list(entries.chunk_by(PartialEq::eq).map(|run| (run.len() as u32, run[0])))
        }

        pub fn read(program: &Program, world: &World, input: &mut Reader<'_>) -> Result<Self, Error> {
            let ids = input.list(|input| Ok(program.prefab_ids.find(input.text()?)))?;
            let mut entries = Vec::new();
            for (len, (generation, number)) in input.get_list::<(u32, (u32, u32))>()? {
                if len > id_count(world) - entries.len() as u32 {
                    return Err(Error::new("it gives prefabs for more entities than it has"));
                }
                let id = ids.get(number as usize).copied().flatten();
                entries.extend(std::iter::repeat_n(id.map_or((0, 0), |id| (generation, id.0)), len as usize));
            }
            Ok(Self { entries, stamp: None })
        }
    }
}
