//! The stories of `guard-dog`, `village` and `crowd`.

use std::collections::BTreeSet;

use becs_core::{Entity, Simulation};
use becs_std_behaviors::{Health, Inventory, Needs, Position, Tag, Tags};

use crate::support::{Sandbox, active, open, play};

fn health(game: &Simulation, name: &str) -> f32 {
    game.world().get::<&Health>(game.entity(name).unwrap()).unwrap().current
}

fn held(game: &Simulation, name: &str, item: &str) -> u32 {
    game.world().get::<&Inventory>(game.entity(name).unwrap()).unwrap().count(Some(Tag::new(item)))
}

fn villagers(game: &Simulation) -> Vec<Entity> {
    let (villager, mut query) = (Tag::new("villager"), game.world().query::<(Entity, &Tags)>());
    query.iter().filter(|(_, tags)| tags.has(villager)).map(|(entity, _)| entity).collect()
}

/// The names of the nodes that are active on any of these.
fn pursuits(game: &Simulation, entities: &[Entity]) -> BTreeSet<&'static str> {
    let nodes = entities.iter().flat_map(|&entity| game.nodes(entity));
    nodes.filter(|node| node.status.is_some()).filter_map(|node| Some(node.name?.as_str())).collect()
}

#[test]
fn the_dog_ignores_rabbits_trades_blows_with_the_human_and_stays_dead() {
    let mut game = open("guard-dog");
    let (mut deeds, mut blows) = (Vec::new(), Vec::new());
    for _ in 0..600 {
        let before = ["human", "dog"].map(|name| (name, health(&game, name)));
        game.tick().unwrap();
        blows.extend(before.iter().filter(|(name, was)| health(&game, name) < *was).map(|(name, _)| *name));
        deeds.extend(active(&game, "dog"));
    }
    deeds.dedup();
    assert_eq!(deeds[..5], ["doze", "bark", "chase", "bite", "hurt"]);
    assert_eq!(blows, ["human", "dog"].repeat(4));
    assert_eq!([health(&game, "human"), health(&game, "rabbit")], [100.0 - 4.0 * 8.0, 100.0]);

    // Not even healing brings it back, and the human walks over it to the apple.
    let dog = game.entity("dog").unwrap();
    let grave = *game.world().get::<&Position>(dog).unwrap();
    game.world().get::<&mut Health>(dog).unwrap().current = 40.0;
    play(&mut game, "", 300);
    assert_eq!((active(&game, "dog"), *game.world().get::<&Position>(dog).unwrap()), (vec!["dead"], grave));
    assert_eq!((health(&game, "human"), held(&game, "human", "apple")), (68.0, 1));
}

#[test]
fn villagers_eat_work_sleep_trade_steal_and_flee() {
    let mut game = open("village");
    let (people, mut seen, mut loot) = (villagers(&game), BTreeSet::new(), 0);
    let needs = |game: &Simulation, entity| *game.world().get::<&Needs>(entity).unwrap();
    let (mut fed, mut rested) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..360 {
        let before: Vec<_> = people.iter().map(|&person| needs(&game, person)).collect();
        play(&mut game, "", 10);
        for (&person, before) in people.iter().zip(before) {
            fed.extend((needs(&game, person).hunger < before.hunger).then_some(person));
            rested.extend((needs(&game, person).fatigue < before.fatigue).then_some(person));
        }
        seen.extend(pursuits(&game, &people));
        loot = loot.max(held(&game, "thief", "coin"));
    }
    for pursuit in ["eat", "work", "sleep", "trade", "steal", "flee"] {
        assert!(seen.contains(pursuit), "nobody did `{pursuit}`, only {seen:?}");
    }
    assert_eq!((fed.len(), rested.len()), (12, 12), "within a minute everyone eats and sleeps");
    assert!(loot > 0, "the thief starts with nothing and never works");
    assert!(held(&game, "stall", "coin") > 11, "more is spent than the 11 coins that there were");
}

#[test]
fn the_crowd_is_100_000_villagers_with_minds_of_their_own() {
    let mut game = open("crowd");
    let people = villagers(&game);
    assert_eq!(people.len(), 100_000);
    play(&mut game, "", 2);
    let seen = pursuits(&game, &people[..].iter().copied().step_by(20).collect::<Vec<_>>());
    for pursuit in ["work", "sleep", "trade", "steal", "flee"] {
        assert!(seen.contains(pursuit), "nobody does `{pursuit}`, only {seen:?}");
    }
}

#[test]
fn a_converted_scene_still_finds_the_standard_parts() {
    let sandbox = Sandbox::new();
    sandbox.becs("convert village village.json");
    let hash = |scene: &str| sandbox.hash(&format!("run {scene} --headless --ticks 120"));
    assert_eq!(hash("village.json"), hash("village"));
}
