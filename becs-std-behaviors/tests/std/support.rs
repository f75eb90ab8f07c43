//! Loading a scene from text, running it, and looking at the result.

use becs_core::hecs::Component;
use becs_core::{LoadError, Options, Scene, Simulation, Warning};

fn try_load(ron: &str, options: Options) -> Result<(Simulation, Vec<Warning>), LoadError> {
    let mut game = Simulation::new(becs_std_behaviors::registry(), options);
    let warnings = game.load(&Scene::from_ron(ron)?)?;
    Ok((game, warnings))
}

/// Loads a scene that must give no error and no warning.
#[track_caller]
pub fn load_with(ron: &str, options: Options) -> Simulation {
    let (game, warnings) = try_load(ron, options).unwrap_or_else(|error| panic!("{error}"));
    assert!(warnings.is_empty(), "{warnings:#?}");
    game
}

#[track_caller]
pub fn load(ron: &str) -> Simulation {
    load_with(ron, Options::default())
}

/// Why a scene is refused, with the position.
#[track_caller]
pub fn error(ron: &str) -> String {
    let Err(error) = try_load(ron, Options::default()) else { panic!("this should be refused: {ron}") };
    assert!(error.location().is_some(), "no position in: {error}");
    error.to_string()
}

#[track_caller]
pub fn run(game: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| game.tick().unwrap());
}

/// Loads and runs a scene, and checks that the reference interpreter agrees.
#[track_caller]
pub fn play(ron: &str, ticks: u32) -> Simulation {
    let mut options = Options::default();
    options.reference = true;
    let (mut game, mut reference) = (load(ron), load_with(ron, options));
    run(&mut game, ticks);
    run(&mut reference, ticks);
    assert_eq!(game.hash(), reference.hash(), "the executor and the reference differ");
    game
}

/// A scene of one entity called `it`, with these components and this map, each without its brackets.
pub fn solo(components: &str, map: &str) -> String {
    format!(
        r#"(maps: {{"map": ({map})}}, entities: [(name: "it", components: {{{components}}}, maps: ["map"])])"#
    )
}

/// A component of a named entity.
#[track_caller]
pub fn get<T: Component + Clone>(game: &Simulation, name: &str) -> T {
    let entity = game.entity(name).unwrap_or_else(|| panic!("`{name}` is not alive"));
    T::clone(&game.world().get::<&T>(entity).unwrap())
}

/// The active leaves of a named entity.
#[track_caller]
pub fn leaves(game: &Simulation, name: &str) -> Vec<&'static str> {
    game.active_leaves(game.entity(name).unwrap_or_else(|| panic!("`{name}` is not alive")))
}
