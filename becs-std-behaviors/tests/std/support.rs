//! Loading a scene from text, running it, and looking at the result.

use becs_core::hecs::Component;
use becs_core::{Error, Options, Scene, Simulation, Warning};
use becs_std_behaviors::Sound;
use glam::Vec3;

fn try_load(ron: &str, options: Options) -> Result<(Simulation, Vec<Warning>), Error> {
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

/// Loads a scene that must give no error, and returns its warnings too.
#[track_caller]
pub fn load_warned(ron: &str) -> (Simulation, Vec<String>) {
    let (game, warnings) = try_load(ron, Options::default()).unwrap_or_else(|error| panic!("{error}"));
    (game, warnings.iter().map(Warning::to_string).collect())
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

/// Runs ticks, and returns each sound that they asked for, with its tick.
#[track_caller]
pub fn listen(game: &mut Simulation, ticks: u32) -> Vec<(u64, Sound)> {
    let mut heard = Vec::new();
    for _ in 0..ticks {
        let tick = game.ticks();
        game.tick().unwrap();
        heard.extend(game.drain_events().filter_map(|event| Some((tick, event.get::<Sound>()?))));
    }
    heard
}

/// The names in what [`listen`] heard.
pub fn names(heard: &[(u64, Sound)]) -> Vec<&'static str> {
    heard.iter().map(|(_, sound)| sound.name.as_str()).collect()
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: impl Into<Vec3>, within: f32) {
    let expected = expected.into();
    assert!(found.abs_diff_eq(expected, within), "{found} is not within {within} of {expected}");
}

/// Checks that each map is refused, and why.
#[track_caller]
pub fn assert_refused(components: &str, cases: &[(&str, &str)]) {
    for (map, cause) in cases {
        let error = error(&solo(components, map));
        assert!(error.contains(cause), "{map}: {error}");
    }
}
