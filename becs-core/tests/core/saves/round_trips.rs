use becs_core::*;
use serde::{Deserialize, Serialize};

use super::format_1::farm;
use super::game::*;

#[test]
fn either_engine_goes_on_from_either_one_s_save_and_runs_no_hooks() {
    for mut source in farm() {
        let (save, then, lines) = (source.save().unwrap(), source.hash(), journal(&source));
        run(&mut source, 10);
        // What was running before is replaced whole, without its exits.
        for mut game in games(r#"(maps: {"m": (exit: [note("exit")])}, entities: [(maps: ["m"])])"#, 1) {
            game.load_save(&save).unwrap();
            assert_eq!((game.hash(), journal(&game)), (then, lines.clone()));
            run(&mut game, 10);
            assert_eq!(game.hash(), source.hash());
        }
    }
}

#[test]
fn spawns_after_a_save_get_the_ids_that_they_would_have_had() {
    let [mut source, mut loaded] = games(FARM, 0);
    let bones: Vec<_> = (0..4).map(|_| source.spawn("bone").unwrap()).collect();
    [3, 0, 2].into_iter().for_each(|index| source.world_mut().despawn(bones[index]).unwrap());
    loaded.load_save(&source.save().unwrap()).unwrap();
    for game in [&mut source, &mut loaded] {
        let ids = [(); 4].map(|()| format!("{:?}", game.spawn("bone").unwrap()));
        assert_eq!(ids, ["7v2", "5v2", "8v2", "9v1"]);
    }
}

#[test]
fn a_component_that_cannot_be_saved_is_named() {
    struct Socket;
    struct Texture;
    struct Secret;
    let mut registry = registry();
    registry.opaque_component::<Socket>("Socket").unwrap();
    registry.behavior("paint", |_: &Texture| {}).unwrap();
    let [mut game, _] = games_with(&registry, FARM, 1);
    let egg = game.entity("egg").unwrap();
    game.world_mut().insert(egg, (Socket, Texture, Secret)).unwrap();
    for words in
        ["the component `Socket`", "::Texture`", "an unknown type on entity 4, beside `Socket`, `Spot`"]
    {
        assert_says(game.save(), words);
        assert_says(game.snapshot(&mut Snapshot::default()), words);
    }

    registry.transient_component::<Socket>();
    let [mut game, _] = games_with(&registry, FARM, 1);
    game.world_mut().insert_one(egg, Socket).unwrap();
    let save = game.save().unwrap();
    game.load_save(&save).unwrap();
    assert!(game.world().satisfies::<&Spot>(egg) && !game.world().satisfies::<&Socket>(egg));
}

#[test]
fn values_come_back_whatever_their_serde_attributes() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Size {
        Named(String),
        Exact(f32),
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Fields)]
    struct Loose {
        size: Option<Size>,
    }
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Fields)]
    struct Handles {
        action: input::Action,
        delay: Seconds,
        prefab: PrefabName,
    }
    let mut registry = registry();
    registry.component::<Loose>("Loose").unwrap();
    registry.component::<Handles>("Handles").unwrap();
    let [mut source, _] = games_with(&registry, FARM, 0);
    let sizes = [None, Some(Size::Exact(0.1)), Some(Size::Named("XL".into()))];
    let loose =
        sizes.clone().map(|size| source.world_mut().spawn((Loose { size }, Spot { x: f32::INFINITY })));
    let action = source.input().actions().get("jump").unwrap();
    let handles = Handles { action, delay: Seconds::new(2.0), prefab: PrefabName::new("none yet") };
    let holder = source.world_mut().spawn((handles,));

    let [mut game, _] = engines(&registry);
    game.load_save(&source.save().unwrap()).unwrap();
    assert_eq!(loose.map(|entity| game.world().get::<&Loose>(entity).unwrap().size.clone()), sizes);
    assert_eq!(game.world().get::<&Spot>(loose[0]).unwrap().x, f32::INFINITY);
    let handles = game.world().get::<&Handles>(holder).unwrap();
    assert_eq!((handles.action, handles.delay.get()), (action, 2.0));

    #[derive(Clone, Serialize, Deserialize)]
    #[serde(untagged)]
    enum OneWay {
        Only {
            #[serde(rename(serialize = "other"))]
            size: u8,
        },
    }
    registry.component_without_fields::<OneWay>("OneWay").unwrap();
    let [mut game, _] = engines(&registry);
    game.world_mut().spawn((OneWay::Only { size: 1 },));
    assert_says(game.save(), "the component `OneWay`: a value would not read back");
}

#[test]
fn a_stopped_simulation_refuses_to_save_until_it_is_restored() {
    let text = r#"(maps: {"m": (update: [walk(1), note("step"), explode(2)])},
                   entities: [(name: "a", components: {"Spot": ()}, maps: ["m"])])"#;
    for mut game in games(text, 1) {
        let (save, mut snapshot) = (game.save().unwrap(), Snapshot::default());
        game.snapshot(&mut snapshot).unwrap();
        for by_save in [true, false] {
            run(&mut game, 1);
            assert_eq!((x(&game, "a"), journal(&game).len()), (2.0, 2));
            game.tick().unwrap_err();
            assert_says(game.save(), "stopped: `explode` panicked");
            if by_save { game.load_save(&save) } else { game.restore(&snapshot) }.unwrap();
        }
        run(&mut game, 1);
        assert_eq!(journal(&game).len(), 2, "the call that the panic left queued is forgotten");
        game.run_phase(Phase::Input).unwrap();
        assert_says(game.save(), "a tick is under way");
    }
}

/// A search of the freelist for each entity, as `spawn_at` makes, would take many minutes.
#[test]
fn a_world_with_many_gaps_and_its_rows_out_of_order_loads() {
    let [mut game, mut loaded] = engines(&registry());
    let all: Vec<_> = game.world_mut().spawn_batch((0..300_000).map(|n| (Spot { x: n as f32 },))).collect();
    all.iter().step_by(2).for_each(|&entity| game.world_mut().despawn(entity).unwrap());
    loaded.load_save(&game.save().unwrap()).unwrap();
    assert!(loaded.world().freelist().eq(game.world().freelist()));
    assert_eq!(loaded.world().len(), 150_000);
    assert!(
        loaded.world().query::<(Entity, &Spot)>().iter().all(|(entity, spot)| entity.id() as f32 == spot.x)
    );
}

#[test]
fn scenes_that_were_loaded_one_on_another_come_back() {
    let later = r#"(entities: [(name: "late", prefab: "hen", with: {"peck": [walk(7)]})], maps: {"m": (include: "hen")})"#;
    let ([mut source, _], [mut game, _]) = (farm(), engines(&registry()));
    source.load(&scene(later)).unwrap();
    game.load_save(&source.save().unwrap()).unwrap();
    run(&mut game, 3);
    assert_eq!((x(&game, "late"), x(&game, "hen")), (7.0, 6.0));
}
