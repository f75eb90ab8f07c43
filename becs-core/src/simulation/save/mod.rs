//! Saves: a whole game as bytes that another process, engine or release can open.
//!
//! After the [`header`] come the clock, the parts and the scenes as RON, the [`world`], the entities' [`nodes`], the
//! [`resources`] and what is [`queued`]. Everything is filed under a name, never under an id of one program.
//!
//! A checksum shows only that a file is as it was written, so reading trusts nothing. It builds a game on the
//! side, and puts that in only when all of it has been read.

mod header;
mod nodes;
mod queued;
mod resources;
mod rows;
mod world;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use hecs::{Entity, World};

use self::nodes::MapList;
use self::rows::TableNumbers;
use super::paths::NameIndex;
use super::{GameState, Simulation};
use crate::base::disk::{not_a_file, write_file};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::link;
use crate::data::ValueType;
use crate::load::{Loader, Program};
use crate::model::scene::Scene;
use crate::run::engine::NEVER;

/// Centuries of play, and well short of the reading that clocks take for "never".
const LAST_TICK: u64 = NEVER / 2;

/// Whether the file at `path` starts as a save does, whatever its name.
pub fn is_save(path: impl AsRef<Path>) -> bool {
    let mut start = [0; header::MARK.len()];
    path.as_ref().is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == header::MARK
}

impl Simulation {
    /// The whole game as bytes, for [`load_save`](Self::load_save).
    ///
    /// # Errors
    /// In the middle of a tick, when the simulation has stopped, or when an entity has a component that is
    /// neither registered nor [transient](crate::Registry::transient_component). The error names it.
    pub fn save(&mut self) -> Result<Vec<u8>, Error> {
        let saved = self.prepare_to_store().and_then(|()| {
            let mut out = header::begin();
            link::restoring(&self.registry.types, &self.game.program.scene_names, || self.write(&mut out))?;
            header::seal(out)
        });
        saved.map_err(|error| error.context("cannot save"))
    }

    /// Saves to a file. A crash or a full disk leaves the old file or the new, never a part.
    pub fn save_to(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        write_file(path.as_ref(), self.save()?)
    }

    /// Replaces the whole game, maps and prefabs too, with a saved one. No `enter` or `exit` runs, and a
    /// simulation that has stopped can go on.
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
            may_have_orphans: _,
        } = &self.game;
        let (registry, types, world) = (&*self.registry, &*self.registry.types, store.world());
        out.put(&(tick, seed, program.scene_names.tick_rate))?;
        out.put_list(&program.scene_names.entities)?;
        let put_scene = |out: &mut Writer, scene: &Scene| {
            types.pack_as_text(&ValueType::of::<Scene>(), 1, &|_| scene, out)
        };
        put_scene(out, &Scene { maps: program.parts.clone(), ..Scene::default() })?;
        out.list(program.sources.iter().map(|scene| &**scene), put_scene)?;

        world::write(world, registry, engine.state_component(), out)?;
        let (name_index, tables) = (NameIndex::new(program, registry), TableNumbers::of(world));
        MapList::write(program, out)?;
        out.list(engine.cohorts(world, program, registry, *tick), |out, cohort| {
            nodes::write_cohort(&cohort, &tables, &name_index, out)
        })?;
        nodes::write_ownership(ownership, program, out)?;
        resources::write(store.resources(), types, out)?;
        queued::write(outbox, types, out)?;
        out.put_list(controls)?;
        out.put_list(paused_groups)
    }

    fn replace_game(&mut self, save: &[u8]) -> Result<(), Error> {
        self.check_idle()?;
        let mut input = header::unseal(save)?;
        let (tick, seed, tick_rate) = input.get::<(u64, u64, u32)>()?;
        if tick > LAST_TICK {
            return Err(Error::new(format!("no game reaches tick {tick}")));
        }
        let program = Arc::new(self.read_program(tick_rate, &mut input)?);
        let types = self.registry.types.clone();
        let mut game = link::restoring(&types, &program.scene_names, || {
            input.whole(|input| self.read_game(program.clone(), tick, seed, input))
        })?;

        self.prepare_for_program(&program);
        self.abandon_present();
        // Those that are not registered stay.
        let saved = std::mem::replace(game.store.resources_mut(), std::mem::take(self.resources_mut()));
        resources::replace(game.store.resources_mut(), saved, &types);
        self.game = game;
        Ok(())
    }

    fn read_program(&self, tick_rate: u32, input: &mut Reader<'_>) -> Result<Program, Error> {
        let named = BTreeMap::from_iter(input.get_list::<(String, Entity)>()?);
        let mut program = Program::blank(tick_rate, named);
        program.parts = self.registry.types.unpack_one::<Scene>(input)?.maps;
        input.list(|input| {
            let scene = self.registry.types.unpack_one(input)?;
            program = Loader::redefine(&scene, &program, self.load_context(&World::new()))?.program;
            Ok(())
        })?;
        Ok(program)
    }

    fn read_game(
        &self,
        program: Arc<Program>,
        tick: u64,
        seed: u64,
        input: &mut Reader<'_>,
    ) -> Result<GameState, Error> {
        let (registry, limits) = (&*self.registry, &self.options.limits);
        let (mut engine, mut store) = (self.engine_for(&program), registry.types.new_store());
        let (world, mut unclaimed) = world::read(registry, limits, &*engine, input)?;
        *store.world_mut() = world;
        let name_index = NameIndex::new(&program, registry);
        let maps = MapList::read(&name_index, input)?;
        input.list(|input| {
            let cohort = nodes::read_cohort(&name_index, &maps, limits, &mut unclaimed, input)?;
            nodes::check_clocks(&cohort, tick)?;
            engine.import(store.world_mut(), &program, &cohort, tick);
            Ok(())
        })?;
        let ownership = nodes::read_ownership(&name_index, &maps, input)?;
        resources::read(store.resources_mut(), &registry.types, input)?;
        let outbox = queued::read(&registry.types, input)?;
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
            may_have_orphans: true,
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
