//! Saves: a whole game as bytes that another process, engine or release can open.
//!
//! After the [`header`] come the clock, the parts and the scenes as RON, the [`world`], the entities' [`nodes`], the
//! resources and what is [`queued`]. Everything is filed under a name, never under an id of one program.
//!
//! A checksum shows only that a file is as it was written, so reading trusts nothing. It builds a game on the
//! side, and puts that in only when all of it has been read.

mod header;
mod nodes;
mod queued;
mod rows;
mod world;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use hecs::{Entity, World};

use self::nodes::MapList;
use self::queued::Queued;
use self::rows::TableNumbers;
use super::Simulation;
use super::ownership::Ownership;
use super::paths::NameIndex;
use crate::base::disk::{not_a_file, write_file};
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::base::wire::{Reader, Writer};
use crate::behavior::link;
use crate::load::{Loader, Program};
use crate::model::scene::Scene;
use crate::run::engine::{Engine, NEVER};
use crate::storage::Erased;

/// Centuries of play, and well short of the reading that clocks take for "never".
const LAST_TICK: u64 = NEVER / 2;

/// What a save holds besides its clock and its program.
struct Game {
    world: World,
    engine: Box<dyn Engine>,
    ownership: Ownership,
    resources: Vec<Erased>,
    queued: Queued,
}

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
            link::restoring(&self.registry, &self.program.scene_names, || self.write(&mut out))?;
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
        let (program, registry) = (&*self.program, &*self.registry);
        out.put(&(self.tick, self.seed, program.scene_names.tick_rate))?;
        out.put_list(&program.scene_names.entities)?;
        let parts = Scene { maps: program.parts.clone(), ..Scene::default() };
        let put_scene =
            |out: &mut Writer, scene: &Scene| registry.pack_as_text::<Scene>([scene].into_iter(), out);
        put_scene(out, &parts)?;
        out.list(program.sources.iter().map(|scene| &**scene), put_scene)?;

        world::write(&self.world, registry, self.engine.state_component(), out)?;
        let (name_index, tables) = (NameIndex::new(program, registry), TableNumbers::of(&self.world));
        MapList::write(program, out)?;
        out.list(self.engine.cohorts(&self.world, program, registry, self.tick), |out, cohort| {
            nodes::write_cohort(&cohort, &tables, &name_index, out)
        })?;
        nodes::write_ownership(&self.ownership, program, out)?;

        let resources = registry.resource_types().filter_map(|resource| {
            Some((
                resource.name(),
                &resource.codec.as_ref()?.storage,
                self.resources.get_any(resource.type_id),
            ))
        });
        out.list(resources, |out, (name, storage, value)| {
            out.put(&(name, value.is_some()))?;
            let packed = value.map_or(Ok(()), |value| (storage.pack)(registry, value, out));
            packed.map_err(|error| error.context(format!("the resource `{name}`")))
        })?;
        self.write_queued(out)
    }

    fn replace_game(&mut self, save: &[u8]) -> Result<(), Error> {
        self.check_idle()?;
        let mut input = header::unseal(save)?;
        let (tick, seed, tick_rate) = input.get::<(u64, u64, u32)>()?;
        if tick > LAST_TICK {
            return Err(Error::new(format!("no game reaches tick {tick}")));
        }
        let program = Arc::new(self.read_program(tick_rate, &mut input)?);
        let game = link::restoring(&self.registry, &program.scene_names, || {
            input.whole(|input| self.read_game(&program, tick, input))
        })?;

        self.replace_program(program, game.engine);
        self.abandon_present();
        (self.tick, self.seed, self.world, self.ownership) = (tick, seed, game.world, game.ownership);
        self.may_have_orphans = true;
        self.resources.replace_registered(game.resources, &self.registry);
        self.queue(game.queued);
        Ok(())
    }

    fn read_program(&self, tick_rate: u32, input: &mut Reader<'_>) -> Result<Program, Error> {
        let named = BTreeMap::from_iter(input.get_list::<(String, Entity)>()?);
        let mut program = Program::blank(tick_rate, named);
        program.parts = self.registry.unpack_one::<Scene>(input)?.maps;
        input.list(|input| {
            let scene = self.registry.unpack_one(input)?;
            program = Loader::redefine(&scene, &program, self.load_context(&World::new()))?.program;
            Ok(())
        })?;
        Ok(program)
    }

    fn read_game(&self, program: &Program, tick: u64, input: &mut Reader<'_>) -> Result<Game, Error> {
        let (registry, limits) = (&*self.registry, &self.options.limits);
        let mut engine = self.engine_for(program);
        let (mut world, mut unclaimed) = world::read(registry, limits, &*engine, input)?;
        let name_index = NameIndex::new(program, registry);
        let maps = MapList::read(&name_index, input)?;
        input.list(|input| {
            let cohort = nodes::read_cohort(&name_index, &maps, limits, &mut unclaimed, input)?;
            nodes::check_clocks(&cohort, tick)?;
            engine.import(&mut world, program, &cohort, tick);
            Ok(())
        })?;
        let ownership = nodes::read_ownership(&name_index, &maps, input)?;
        let (resources, queued) = (self.read_resources(input)?, Queued::read(registry, input)?);
        Ok(Game { world, engine, ownership, resources, queued })
    }

    /// A resource that the game has gained since it was saved starts as its default.
    fn read_resources(&self, input: &mut Reader<'_>) -> Result<Vec<Erased>, Error> {
        let registered = self
            .registry
            .resource_types()
            .filter_map(|resource| Some((resource.name(), resource.codec.as_ref()?)));
        let mut values: BTreeMap<_, _> =
            registered.map(|(name, codec)| (name, Some((codec.fresh)()))).collect();
        input.list(|input| {
            let (name, is_there) = input.get::<(Symbol, bool)>()?;
            let codec = self.registry.resource_named(name.as_str())?.codec.as_ref().filter(|_| is_there);
            let value = codec.map(|codec| (codec.storage.unpack)(&self.registry, input)).transpose();
            values.insert(
                name.as_str(),
                value.map_err(|error| error.context(format!("the resource `{name}`")))?,
            );
            Ok(())
        })?;
        Ok(values.into_values().flatten().collect())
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
