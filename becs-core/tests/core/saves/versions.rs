use becs_core::*;
use serde::{Deserialize, Serialize};

use super::game::*;

const SCENE: &str = r#"(
    maps: {"m": (update: [walk(1), count(5)], exit: [walk(0)])},
    entities: [(name: "a", components: {"Spot": ()}, maps: ["m"])],
)"#;

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Place {
    x: f64,
    y: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Halves(u64);

/// The game after an update, in which `Spot` has gained a member and `count` counts half ticks.
fn update() -> Registry {
    let mut registry = Registry::new();
    registry.component::<Place>("Spot").unwrap();
    registry.resource::<Journal>("Journal").unwrap();
    registry.resource::<Label>("Gained").unwrap();
    registry.behavior("walk", |place: &mut Place, step: &With<f64>| place.x += step.it).unwrap();
    let count = |(): (), ticks: &With<u64>, mut done: Memory<Halves>| {
        done.0 += 2;
        Status::done_if(done.0 >= 2 * ticks.it)
    };
    registry.behavior("count", count).unwrap();
    registry
}

fn open(registry: &Registry) -> Result<Simulation, Error> {
    let ([mut old, _], [mut new, _]) = (games(SCENE, 3), engines(registry));
    new.load_save(&old.save().unwrap()).map(|()| new)
}

#[test]
fn components_and_memories_are_migrated() {
    let mut registry = update();
    registry.version::<Place>(2).migrate(1, |old: Spot| Place { x: old.x.into(), y: 9.0 });
    registry.version::<Halves>(3).migrate(1, |ticks: u32| Halves(2 * u64::from(ticks)));
    let mut game = open(&registry).unwrap();
    let entity = game.entity("a").unwrap();
    assert_eq!(game.components(entity).unwrap().get("Spot").unwrap().to_string(), "(x: 3.0, y: 9.0)");
    assert_eq!(game.resources().get::<Label>(), Some(&Label::default()));
    // The count ends in the fifth tick, and is reported in the sixth.
    for status in [Status::Running, Status::Running, Status::Done] {
        run(&mut game, 1);
        assert_eq!(game.nodes(entity)[0].status, Some(status));
    }

    let [mut old, _] = games(SCENE, 0);
    let refusal = old.load_save(&game.save().unwrap());
    assert_eq!(refusal.as_ref().map_err(Error::kind), Err(ErrorKind::Newer));
    assert_says(refusal, "`Spot`: it was saved at version 2");
}

#[test]
fn a_type_that_has_changed_without_a_migration_is_named() {
    let mut registry = update();
    assert_says(open(&registry), "the component `Spot`");
    registry.version::<Place>(2);
    assert_eq!(open(&registry).err().map(|error| error.kind()), Some(ErrorKind::Invalid));
    assert_says(
        open(&registry),
        "the component `Spot`: it was saved at version 1, and has no migration from that to 2",
    );
    registry.version::<Place>(2).migrate(1, |_: Spot| Place::default());
    registry.version::<Halves>(2);
    assert_says(open(&registry), "the memory of `count` in `m`");
}

#[test]
fn what_the_registry_lacks_is_named() {
    assert_says(open(&Registry::new()), "unknown behavior `walk`");
    let ([mut source, _], [mut game, _]) = (engines(&registry()), engines(&update()));
    source.world_mut().spawn((Label::default(),));
    assert_says(game.load_save(&source.save().unwrap()), "unknown component `Label`");
}

#[test]
fn a_save_keeps_the_parts_that_it_was_played_with() {
    let with_stride = |stride: u32| {
        let mut registry = registry();
        registry
            .add_parts("parts.ron", &format!(r#"(maps: {{"walker": (update: [walk({stride})])}})"#))
            .unwrap();
        registry
    };
    let scene =
        r#"(maps: {"m": (include: "walker")}, entities: [(name: "a", components: {"Spot": ()}, maps: "m")])"#;
    let ([mut old, _], [mut new, _]) = (games_with(&with_stride(1), scene, 2), engines(&with_stride(100)));
    new.load_save(&old.save().unwrap()).unwrap();
    run(&mut new, 1);
    assert_eq!(x(&new, "a"), 3.0);
}

#[test]
fn the_maps_in_a_save_are_migrated() {
    let mut registry = Registry::new();
    registry.component::<Spot>("Spot").unwrap();
    registry.resource::<Journal>("Journal").unwrap();
    registry.behavior("march", |spot: &mut Spot, step: &With<f32>| spot.x += 10.0 * step.it).unwrap();
    registry.version::<Scene>(2).migrate(1, |mut scene: Scene| {
        scene.maps.iter_mut().for_each(|(_, map)| map.update[0].function = "march".into());
        scene
    });
    let scene =
        r#"(maps: {"m": (update: [walk(1)])}, entities: [(name: "a", components: {"Spot": ()}, maps: "m")])"#;
    let ([mut old, _], [mut new, _]) = (games(scene, 2), engines(&registry));
    new.load_save(&old.save().unwrap()).unwrap();
    run(&mut new, 1);
    assert_eq!(x(&new, "a"), 12.0);
}
