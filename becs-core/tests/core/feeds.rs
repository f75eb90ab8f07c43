//! What a host learns of a running game: changes, checksums and the ticks of events.

use becs_core::{ComponentFeed, Entity, EntityFeed, Fields, Phase, Simulation, Snapshot};
use serde::{Deserialize, Serialize};

use crate::game::{Health, Journal};
use crate::harness::{map, scene};

#[derive(Clone, PartialEq, Serialize, Deserialize, Fields)]
struct Level(u8);

#[test]
fn feeds_see_every_change_across_restores_and_loads() {
    scene("").with(|registry| registry.component::<Level>("Level").map(drop)).play(|game| {
        let (mut entities, mut levels, mut snapshot) =
            (EntityFeed::default(), ComponentFeed::<Level>::default(), Snapshot::default());
        let mut look = |game: &Simulation| -> [Vec<Entity>; 5] {
            let (entities, levels) = (entities.look(game.world()), levels.look(game.world()));
            [entities.spawned(), entities.despawned(), levels.added(), levels.changed(), levels.removed()]
                .map(Vec::from)
        };
        let [a, b, c, d] = [1, 2, 3, 4].map(|level| game.world_mut().spawn((Level(level),)));
        let all = vec![a, b, c, d];
        assert_eq!(look(game), [all.clone(), vec![], all.clone(), all, vec![]]);
        assert!(look(game).iter().all(Vec::is_empty));
        game.snapshot(&mut snapshot).unwrap();

        game.world_mut().despawn(a).unwrap();
        let heir = game.world_mut().spawn((Level(1),));
        game.world().get::<&mut Level>(b).unwrap().0 = 9;
        game.world_mut().remove_one::<Level>(c).unwrap();
        let forward = [vec![heir], vec![a], vec![heir], vec![heir, b], vec![a, c]];
        assert_eq!((heir.id(), look(game)), (a.id(), forward.clone()));

        let save = game.save().unwrap();
        game.restore(&snapshot).unwrap();
        assert_eq!(look(game), [vec![a], vec![heir], vec![a, c], vec![a, b, c], vec![heir]]);
        game.load_save(&save).unwrap();
        assert_eq!(look(game), forward);
    });
}

#[test]
fn a_checksum_sees_values_nodes_and_memory_and_outlasts_a_save() {
    map("(update: [work(ticks: 5)], on: [(after: 9, do: [say(\"late\")])])").play(|game| {
        game.run(2);
        let (mut seen, save) = (vec![game.checksum()], game.save().unwrap());
        game.put("me", Health(-10.0));
        seen.push(game.checksum());
        game.load_save(&save).unwrap();
        assert_eq!(game.checksum(), seen[0]);
        game.run(1);
        seen.push(game.checksum());
        // The same tick, with the clock and the memory a tick behind.
        game.load_save(&save).unwrap();
        game.order(becs_core::Control::Restart, "m").run(1);
        seen.push(game.checksum());
        assert_eq!(std::collections::BTreeSet::from_iter(seen).len(), 4);
    });
}

#[test]
fn events_for_the_host_carry_their_tick() {
    map(r#"(on: [(after: 0.2, do: [emit(event: "go", to: host), emit(event: "back", to: everyone, after: 0.3)])])"#).play(|game| {
        game.run(9);
        assert_eq!(Vec::from_iter(game.drain_events().map(|event| (event.name().as_str(), event.tick()))), [("go", 2), ("back", 4)]);
    });
}

#[test]
fn a_system_after_commit_sees_the_spawns_and_its_events_come_next_tick() {
    let stage =
        map(r#"(enter: [hatch("actor")], on: [(event: "go", do: [say("heard")])])"#).with(|registry| {
            let census = |game: &mut Simulation| {
                let line = format!("{}@{}", game.world().len(), game.ticks());
                game.resources_mut().get_or_default::<Journal>().0.push(line);
                game.send_named(game.entity("me").unwrap(), "go");
            };
            registry.system_after("census", Phase::Commit, census).map(drop)
        });
    stage.play(|game| assert_eq!([game.step_noted(), game.step()], ["2@1", "heard"]));
}
