//! A type that has changed is read rightly or refused by name, wherever a save holds it.

use std::collections::BTreeMap;
use std::fmt::Debug;

use becs_core::hecs::ChangeTracker;
use becs_core::{Args, Error, Options, Registry, Simulation, Snapshot};
use serde::{Deserialize, Serialize};

use super::game::{With, assert_says, run, scene};

macro_rules! types {
    ($($item:item)*) => {$( #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)] $item )*};
}

fn game_of<T: Args + Clone>(prepare: impl FnOnce(&mut Registry)) -> Simulation {
    let mut registry = Registry::new();
    registry.component_without_fields::<T>("It").unwrap();
    prepare(&mut registry);
    Simulation::new(registry, Options::default())
}

fn migrated<Old: Args + Clone, New: Args + Clone>(
    values: &[Old],
    prepare: impl FnOnce(&mut Registry),
) -> Result<Vec<New>, Error> {
    let (mut old, mut new) = (game_of::<Old>(|_| ()), game_of::<New>(prepare));
    let entities = Vec::from_iter(values.iter().map(|value| old.world_mut().spawn((value.clone(),))));
    new.load_save(&old.save().unwrap())?;
    Ok(entities.iter().map(|&entity| New::clone(&new.world().get::<&New>(entity).unwrap())).collect())
}

fn reread<Old: Args + Clone, New: Args + Clone>(value: Old) -> Result<New, Error> {
    Ok(migrated(&[value], |_| ())?.remove(0))
}

types! {
    enum OldGood { Wood, Ore }
    enum Good { Food, Wood, Ore }
    enum Metal { Gold, Iron }
    struct Xy { x: f32, y: f32 }
    struct Yx { y: f32, x: f32 }
    struct Xyz { x: f64, y: f64, #[serde(default)] z: f64 }
    struct X { x: f32 }
    struct Bag<T> { goods: BTreeMap<String, Vec<Option<T>>> }
}

fn bag<T>(good: T) -> Bag<T> {
    Bag { goods: [("left".into(), vec![None, Some(good)])].into() }
}

#[test]
fn variants_and_members_are_read_by_name() {
    assert_eq!(reread::<_, Bag<Good>>(bag(OldGood::Ore)).unwrap(), bag(Good::Ore));
    assert_eq!(reread::<_, Bag<Yx>>(bag(Xy { x: 1.0, y: 2.0 })).unwrap(), bag(Yx { x: 1.0, y: 2.0 }));
    assert_eq!(reread::<_, Xyz>(Xy { x: 1.0, y: 2.0 }).unwrap(), Xyz { x: 1.0, y: 2.0, z: 0.0 });
    assert_eq!(reread::<_, (i64, f32)>((7_u8, 3_i32)).unwrap(), (7, 3.0));
    let late = [vec![], vec![OldGood::Wood], vec![OldGood::Ore]];
    assert_eq!(migrated::<_, Vec<Good>>(&late, |_| ()).unwrap(), [vec![], vec![Good::Wood], vec![Good::Ore]]);
}

#[test]
fn what_would_be_lost_is_refused_with_the_type_and_what_to_do() {
    assert_says(reread::<_, Bag<Metal>>(bag(OldGood::Ore)), "`It`: in `Metal`: unknown variant `Ore`");
    assert_says(reread::<_, Bag<X>>(bag(Xy { x: 1.0, y: 2.0 })), "in `X`: the member `y` is gone");
    assert_says(
        reread::<_, Xy>(X { x: 1.0 }),
        "missing key `y`; if the type has changed, give it a version and a migration",
    );
    assert_says(reread::<_, u8>(300_u16), "300");
    assert_says(reread::<_, i32>(1.5_f32), "1.5");
    assert_says(reread::<_, f32>(0.1_f64), "exactly");
}

#[test]
fn a_nested_type_is_migrated() {
    let smelt = |registry: &mut Registry| {
        registry
            .version::<Metal>(2)
            .migrate(1, |old| if matches!(old, OldGood::Ore) { Metal::Gold } else { Metal::Iron });
    };
    assert_eq!(migrated::<_, Bag<Metal>>(&[bag(OldGood::Ore)], smelt).unwrap(), [bag(Metal::Gold)]);
    // Its shape is the same, and only its meaning has changed.
    let double =
        |registry: &mut Registry| _ = registry.version::<X>(2).migrate(1, |old: X| X { x: 2.0 * old.x });
    assert_eq!(migrated::<_, Bag<X>>(&[bag(X { x: 2.0 })], double).unwrap(), [bag(X { x: 4.0 })]);
    assert_says(
        migrated::<_, Bag<X>>(&[bag(X { x: 2.0 })], |registry| _ = registry.version::<X>(2)),
        "no migration",
    );

    types! { #[serde(untagged)] enum Hidden { One(X), Many(Vec<X>) } }
    assert_says(
        migrated::<_, Hidden>(&[Hidden::One(X { x: 2.0 })], double),
        "where no migration can reach it",
    );
    assert_says(
        migrated::<_, (X, Hidden)>(&[(X { x: 1.0 }, Hidden::Many(vec![X { x: 2.0 }]))], double),
        "where no migration can reach it",
    );
    let beside = migrated::<_, (X, Hidden)>(&[(X { x: 1.0 }, Hidden::Many(vec![]))], double);
    assert_eq!(beside.unwrap(), [(X { x: 2.0 }, Hidden::Many(vec![]))]);
}

#[test]
fn a_migration_reaches_prefabs_and_arguments_once() {
    let text = r#"(
        maps: {"m": (update: [become_((it: (x: 3)))])},
        prefabs: {"unit": (components: {"It": (x: 5)}), "changer": (prefab: "unit", maps: "m")},
        entities: [(name: "a", prefab: "unit")],
    )"#;
    let mut old = game_of::<X>(|registry| {
        _ = registry.behavior("become_", |own: &mut X, new: &With<X>| *own = new.it.clone()).unwrap()
    });
    let mut new = game_of::<Xy>(|registry| {
        registry.behavior("become_", |own: &mut Xy, new: &With<Xy>| *own = new.it.clone()).unwrap();
        registry.version::<Xy>(2).migrate(1, |old: X| Xy { x: old.x, y: 10.0 * old.x });
    });
    old.load(&scene(text)).unwrap();
    let mut save = old.save().unwrap();
    for _ in 0..2 {
        new.load_save(&save).unwrap();
        save = new.save().unwrap();
        let entities = [new.entity("a").unwrap(), new.spawn("unit").unwrap(), new.spawn("changer").unwrap()];
        run(&mut new, 1);
        assert_eq!(entities.map(|entity| new.world().get::<&Xy>(entity).unwrap().y), [50.0, 50.0, 30.0]);
    }
}

#[test]
fn members_that_are_left_out_do_not_shift_the_others() {
    types! {
        struct Sparse { #[serde(default, skip_serializing_if = "Option::is_none")] a: Option<u8>, b: Option<u16> }
    }
    for values in [
        vec![Sparse { a: None, b: Some(5) }],
        vec![Sparse { a: Some(1), b: None }, Sparse { a: None, b: Some(5) }],
    ] {
        assert_eq!(migrated::<_, Sparse>(&values, |_| ()).unwrap(), values);
    }
}

#[test]
fn a_large_value_takes_its_own_size() {
    let (mut game, grid) = (game_of::<Vec<u64>>(|_| ()), Vec::from_iter(0..(17 << 17)));
    let entity = game.world_mut().spawn((grid.clone(),));
    let save = game.save().unwrap();
    assert!((17 << 20..(17 << 20) + 1000).contains(&save.len()));
    game.load_save(&save).unwrap();
    assert!(*game.world().get::<&Vec<u64>>(entity).unwrap() == grid);
}

#[test]
fn a_world_with_a_change_tracker_is_saved() {
    let mut game = game_of::<X>(|registry| registry.transient_tracker(X { x: 0.0 }));
    let (entity, mut tracker) = (game.world_mut().spawn((X { x: 1.0 },)), ChangeTracker::<X>::new());
    drop(tracker.track(game.world_mut()));
    let save = game.save().unwrap();
    game.load_save(&save).unwrap();
    assert_eq!(Vec::from_iter(tracker.track(game.world_mut()).added().map(|(entity, _)| entity)), [entity]);
}

#[test]
fn a_rollback_leaves_the_living_their_transient_components() {
    struct Mesh(usize);
    for victim in 0..4 {
        let (mut game, mut snapshot) =
            (game_of::<X>(Registry::transient_component::<Mesh>), Snapshot::default());
        let units = [0, 1, 2, 3].map(|index| game.world_mut().spawn((X { x: index as f32 }, Mesh(index))));
        game.snapshot(&mut snapshot).unwrap();
        let before = game.hash();
        game.despawn(units[victim]);
        run(&mut game, 1);
        game.world_mut().spawn((X { x: 9.0 }, Mesh(9)));
        game.world_mut().remove_one::<X>(units[(victim + 1) % 4]).unwrap();
        game.restore(&snapshot).unwrap();
        let meshes = units.map(|unit| game.world().get::<&Mesh>(unit).ok().map(|mesh| mesh.0));
        assert_eq!(
            (meshes, game.hash()),
            ([0, 1, 2, 3].map(|index| (index != victim).then_some(index)), before)
        );
    }
}

#[test]
fn an_old_type_may_have_other_names_but_not_other_kinds() {
    types! { struct Uv { u: f32, v: f32 } struct Whole { x: i32 } }
    let renamed = |registry: &mut Registry| _ = registry.version::<X>(2).migrate(1, |old: Uv| X { x: old.v });
    assert_eq!(migrated::<_, X>(&[Xy { x: 1.0, y: 2.0 }], renamed).unwrap(), [X { x: 2.0 }]);
    let tuple =
        |registry: &mut Registry| _ = registry.version::<X>(2).migrate(1, |(x, _): (f32, f32)| X { x });
    assert_eq!(migrated::<_, X>(&[Xy { x: 1.0, y: 2.0 }], tuple).unwrap(), [X { x: 1.0 }]);
    let whole =
        |registry: &mut Registry| _ = registry.version::<X>(2).migrate(1, |old: Whole| X { x: old.x as f32 });
    assert_says(migrated::<_, X>(&[X { x: 1.5 }], whole), "1.5");
}

#[test]
fn a_renamed_type_is_not_migrated_twice() {
    types! { struct Length { x: f32 } #[serde(rename = "X")] struct Known { x: f32 } }
    let mut old = game_of::<Bag<X>>(|registry| _ = registry.version::<X>(2));
    old.world_mut().spawn((bag(X { x: 1.0 }),));
    let save = old.save().unwrap();
    let mut new = game_of::<Bag<Length>>(|registry| {
        _ = registry.version::<Length>(2).migrate(1, |x: f32| Length { x })
    });
    assert_says(new.load_save(&save), "if this type was renamed");
    game_of::<Bag<Known>>(|registry| _ = registry.version::<Known>(2)).load_save(&save).unwrap();
}

#[test]
fn an_optional_member_can_be_added() {
    types! { struct More { x: f32, #[serde(default, skip_serializing_if = "Option::is_none")] y: Option<u8> } }
    let read = migrated::<_, More>(&[X { x: 1.0 }, X { x: 1.0 }], |_| ());
    assert_eq!(read.unwrap(), vec![More { x: 1.0, y: None }; 2]);
}
