use becs_core::*;

use super::format_1::farm;
use super::game::*;

fn snapshot(game: &mut Simulation) -> Snapshot {
    let mut snapshot = Snapshot::default();
    game.snapshot(&mut snapshot).unwrap();
    snapshot
}

fn rows(game: &Simulation) -> Vec<Entity> {
    game.world().iter().map(|row| row.entity()).collect()
}

#[test]
fn a_rollback_across_a_despawn_brings_the_entity_back() {
    for (mut game, mut steady) in farm().into_iter().zip(farm()) {
        let (hen, order, then) = (game.entity("hen").unwrap(), rows(&game), snapshot(&mut game));
        game.despawn(hen);
        run(&mut game, 1);
        (0..3).for_each(|_| _ = game.spawn("hen"));
        run(&mut game, 4);
        assert_eq!(game.entity("hen"), None);

        game.restore(&then).unwrap();
        assert_eq!((game.entity("hen"), x(&game, "hen"), game.ticks()), (Some(hen), 3.0, 5));
        assert_eq!((game.hash(), rows(&game)), (steady.hash(), order));
        for _ in 0..8 {
            assert_eq!(game.spawn("hen").unwrap(), steady.spawn("hen").unwrap());
            run(&mut game, 1);
            run(&mut steady, 1);
            assert_eq!(game.hash(), steady.hash());
        }
    }
}

#[test]
fn a_snapshot_outlives_a_rebuilt_graph_a_reload_and_a_loaded_save() {
    let upheavals: [fn(&mut Simulation); 3] = [
        // So many abandoned records make the executor start afresh.
        |game| {
            let crowd = Vec::from_iter((0..6000).map(|_| game.spawn("hen").unwrap()));
            crowd.into_iter().for_each(|entity| game.world_mut().despawn(entity).unwrap());
        },
        |game| _ = game.reload(&scene(r#"(maps: {"dog": (update: [count(9)])})"#)).unwrap(),
        |game| game.load_save(&games("(entities: [(count: 2)])", 0)[0].save().unwrap()).unwrap(),
    ];
    let [mut steady, _] = farm();
    run(&mut steady, 6);
    for mut game in farm() {
        let then = snapshot(&mut game);
        for upheaval in upheavals {
            upheaval(&mut game);
            run(&mut game, 2);
            game.restore(&then).unwrap();
            run(&mut game, 6);
            assert_eq!(game.hash(), steady.hash());
        }
    }
}

#[test]
fn other_maps_can_be_loaded_in_place_of_those_that_were_rolled_back() {
    for mut game in farm() {
        let then = snapshot(&mut game);
        for (calls, expected) in [("walk(1), count(1)", 3.0), ("count(9), walk(2), walk(3)", 15.0)] {
            let text = r#"(maps: {"new": (update: [CALLS])}, entities: [(name: "n", components: {"Spot": ()}, maps: ["new"])])"#;
            game.load(&scene(&text.replace("CALLS", calls))).unwrap();
            run(&mut game, 3);
            assert_eq!(x(&game, "n"), expected);
            game.restore(&then).unwrap();
        }
    }
}

#[test]
fn a_snapshot_is_only_for_the_simulation_that_filled_it() {
    let [mut one, mut other] = farm();
    assert_says(one.restore(&Snapshot::default()), "did not take");
    let mut shared = snapshot(&mut one);
    assert_says(other.restore(&shared), "did not take");
    other.snapshot(&mut shared).unwrap();
    other.restore(&shared).unwrap();
    assert_eq!((shared.ticks(), other.hash()), (Some(5), one.hash()));
}

#[test]
fn an_entity_that_the_host_kept_from_an_undone_future_comes_back_without_its_maps() {
    let [mut game, _] = farm();
    let (then, mut aside) = (snapshot(&mut game), hecs::World::new());
    let hen = game.spawn("hen").unwrap();
    let kept = aside.spawn(game.world_mut().take(hen).unwrap());
    game.restore(&then).unwrap();
    let hen = game.world_mut().spawn(aside.take(kept).unwrap());
    run(&mut game, 2);
    assert_eq!((game.nodes(hen), x(&game, "hen")), (vec![], 5.0));
}
