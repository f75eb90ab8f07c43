//! Saves: a whole game as bytes that another process, engine or release can open.
//!
//! After the [`header`] come the clock, the types' versions, the [`scenes`], the [`world`], the entities' [`nodes`], the
//! [`resources`], what is [`queued`], the relations and each entity's prefab. Format 1 has no versions, relations or
//! prefabs. Everything is filed under a name, never under an id of one program.
//!
//! A checksum shows only that a file is as it was written, so reading trusts nothing. It builds a game on the
//! side, and puts that in only when all of it has been read.

mod header;
mod nodes;
mod queued;
mod relations;
mod resources;
mod rows;
mod scenes;
mod world;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use self::nodes::MapList;
use self::rows::TableNumbers;
use self::scenes::SavedScenes;
use super::paths::NameIndex;
use super::spawned_prefabs::SpawnedPrefabs;
use super::{GameState, Simulation};
use crate::base::disk::{not_a_file, write_file};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::link;
use crate::behavior::types::Packer;
use crate::load::Program;
use crate::run::engine::NEVER;
use crate::storage::RelationTables;

/// Centuries of play, and well short of the reading that clocks take for "never".
const LAST_TICK: u64 = NEVER / 2;

/// Whether the file at `path` starts as a save does, whatever its name.
pub fn is_save(path: impl AsRef<Path>) -> bool {
    let mut start = [0; header::MARK.len()];
    path.as_ref().is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && starts_as_save(&start)
}

/// Like [`is_save`], for a file that is in memory.
pub fn starts_as_save(bytes: &[u8]) -> bool {
    bytes.starts_with(&header::MARK)
}

impl Simulation {
    /// The whole game as bytes, for [`load_save`](Self::load_save).
    ///
    /// A save holds the entities with their ids, generations and the freelist; registered components and resources;
    /// relations and each entity's prefab; active nodes, history, pauses, targets, timers and memory; waiting events,
    /// controls and despawns; what each `Controller` holds; the tick and the seed; and the maps, prefabs and actions as
    /// RON. It leaves out unregistered resources, change feeds, undrained events, the report, devices and a player's
    /// own bindings. The executor and the reference interpreter open each other's saves.
    ///
    /// The bytes are a header (mark, format, length, CRC-32), and then columns of values in bincode. Each column
    /// records the names of its type's members and variants, at any depth. Where values differ in shape, as with
    /// `untagged` or `skip_serializing_if`, each value carries its own names, which is larger and slower.
    ///
    /// # Errors
    /// In the middle of a tick, when the simulation has stopped, or when an entity has a component that is
    /// neither registered nor [transient](crate::Registry::transient_component). The error names it.
    /// If the registry has never met the type, the error gives an entity that has it instead.
    pub fn save(&mut self) -> Result<Vec<u8>, Error> {
        let saved = self.prepare_to_store().and_then(|()| {
            let mut out = header::begin();
            link::restoring(&self.registry.types, &self.game.program.scene_names, || self.write(&mut out))?;
            header::seal(out)
        });
        saved.map_err(|error| error.context("cannot save"))
    }

    /// Saves to a file. A crash or a full disk leaves the old file or the new, never a part.
    /// A process that is killed may also leave a `.becs-*.tmp` file beside it.
    pub fn save_to(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_file(path.as_ref(), self.save()?)
    }

    /// Replaces the whole game, maps and prefabs too, with a saved one. No `enter` or `exit` runs, and a
    /// simulation that has stopped can go on.
    ///
    /// The header, checksum, ids and nodes are checked, but not the values of components. A save of format 1 does not
    /// say which prefab an entity came from, so a patch of a prefab then reaches only what is spawned afterwards.
    ///
    /// # Errors
    /// If the save is damaged or too new, or names what the registry lacks. Nothing changes then.
    pub fn load_save(&mut self, save: &[u8]) -> Result<(), Error> {
        self.replace_game(save).map_err(|error| error.context("cannot load the save"))
    }

    /// As [`load_save`](Self::load_save), from a file.
    pub fn open_save(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        read_file(path)
            .and_then(|save| self.replace_game(&save))
            .map_err(|error| error.context(format!("cannot load `{}`", path.display())))
    }

    fn write(&self, out: &mut Writer) -> Result<(), Error> {
        // Any game that is loaded may have orphans.
        let GameState {
            program,
            store,
            engine,
            seed,
            tick,
            outbox,
            controls,
            paused_groups,
            ownership,
            relations,
            prefabs,
            may_have_orphans: _,
            may_have_dead_links: _,
        } = &self.game;
        let (registry, types, world) = (&*self.registry, &*self.registry.types, store.world());
        out.put(&(tick, seed, program.scene_names.tick_rate))?;
        out.put_list(&program.scene_names.entities)?;
        types.write_versions(out)?;
        let packer = &Packer::new(types);
        scenes::write(program, packer, out)?;
        world::write(world, packer, engine.state_component(), out)?;
        let (name_index, tables) = (NameIndex::new(program, registry), TableNumbers::of(world));
        MapList::write(program, out)?;
        out.list(engine.cohorts(world, program, registry, *tick), |out, cohort| {
            nodes::write_cohort(&cohort, &tables, &name_index, packer, out)
        })?;
        nodes::write_ownership(ownership, program, out)?;
        resources::write(store.resources(), packer, out)?;
        queued::write(outbox, packer, out)?;
        out.put_list(controls)?;
        out.put_list(paused_groups)?;
        relations::write(relations, out)?;
        prefabs.write(program, world, out)
    }

    fn replace_game(&mut self, save: &[u8]) -> Result<(), Error> {
        self.check_idle()?;
        let (format, mut input) = header::unseal(save)?;
        let (tick, seed, tick_rate) = input.get::<(u64, u64, u32)>()?;
        if tick > LAST_TICK {
            return Err(Error::new(format!("no game reaches tick {tick}")));
        }
        let (types, named) = (self.base.types.clone(), BTreeMap::from_iter(input.get_list()?));
        let mut packer = Packer::new(&types);
        if format > 1 {
            packer.outdated = types.read_versions(&mut input)?;
        }
        let saved = SavedScenes { tick_rate, named, scenes: scenes::read(&packer, &mut input)? };
        let program;
        (program, packer.outdated) = match format {
            1 => self.define_from_format_1(&saved, input)?,
            _ => (self.define(&saved, packer.outdated.clone(), false)?, packer.outdated),
        };
        let program = Arc::new(program);
        let types = program.registry(&self.base).types.clone();
        let packer = Packer { types: &types, ..packer };
        let mut game = link::restoring(&types, &program.scene_names, || {
            input.whole(|input| {
                let mut game = self.read_game(format, program.clone(), tick, seed, &packer, input)?;
                if format > 1 {
                    game.relations = relations::read(&program.scene_names, game.store.world(), input)?;
                    game.prefabs = SpawnedPrefabs::read(&program, game.store.world(), input)?;
                }
                Ok(game)
            })
        })?;
        self.prepare_for_program(&program);
        self.abandon_present();
        // Those that are not registered stay.
        let saved = std::mem::replace(game.store.resources_mut(), std::mem::take(self.resources_mut()));
        resources::replace(game.store.resources_mut(), saved, &types);
        self.game = game;
        Ok(())
    }

    fn read_game(
        &self,
        format: u32,
        program: Arc<Program>,
        tick: u64,
        seed: u64,
        packer: &Packer<'_>,
        input: &mut Reader<'_>,
    ) -> Result<GameState, Error> {
        let (registry, limits) = (&*program.registry(&self.base).clone(), &self.options.limits);
        let (mut engine, mut store) = (self.engine_for(&program), registry.types.new_store());
        let (world, mut unclaimed) = world::read(packer, limits, &*engine, input)?;
        *store.world_mut() = world;
        let name_index = NameIndex::new(&program, registry);
        let maps = MapList::read(&name_index, input)?;
        input.list(|input| {
            let cohort = nodes::read_cohort(&name_index, &maps, limits, &mut unclaimed, packer, input)?;
            nodes::check_clocks(&cohort, tick)?;
            engine.import(store.world_mut(), &program, &cohort, tick);
            Ok(())
        })?;
        let ownership = nodes::read_ownership(&name_index, &maps, input)?;
        resources::read(store.resources_mut(), packer, input)?;
        let outbox = queued::read(format, packer, input)?;
        let (controls, paused_groups) = (input.get_list()?, input.get_list::<(Symbol, u32)>()?);
        if !paused_groups.is_sorted_by(|one, other| one.0 < other.0) {
            return Err(Error::new("its paused groups are out of order"));
        }
        Ok(GameState {
            program,
            store,
            engine,
            seed,
            tick,
            outbox,
            controls,
            paused_groups,
            ownership,
            relations: RelationTables::default(),
            prefabs: SpawnedPrefabs::default(),
            may_have_orphans: true,
            may_have_dead_links: true,
        })
    }
}

/// Looks at the header first, so that a large file of another kind is not read.
fn read_file(path: &Path) -> Result<Vec<u8>, Error> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(not_a_file().into());
    }
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    (&file).take(header::HEADER_BYTES as u64).read_to_end(&mut bytes)?;
    header::check(&bytes, metadata.len())?;
    (&file).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A short name that a library has now belonged to another type when the save was made.
fn check_full_name(what: &str, saved: &str, found: &str) -> Result<(), Error> {
    if saved == found {
        Ok(())
    } else {
        Err(Error::new(format!("its {what} `{saved}` is not registered; `{found}` is another")))
    }
}
