//! Items change hands, and none is made or lost by it.

use std::time::Duration;

use becs_core::{Node, Options, Scene, Simulation, Threads};
use becs_std_behaviors::{Inventory, Tag};

use crate::support::{error, get, leaves, listen, load, load_with, names, play, run, solo};

/// A scene with the prefabs `actor` and `item`, both at the origin.
fn market(seed: u64, maps: &str, entities: &str) -> String {
    format!(
        r#"(seed: {seed}, maps: {{{maps}}}, entities: [{entities}], prefabs: {{
            "actor": (components: {{"Position": (0, 0), "Velocity": (0, 0), "Inventory": (), "Tags": ["actor", "any"]}}),
            "item": (components: {{"Position": (0, 0), "Inventory": (items: {{"coin": 1}}), "Tags": ["item", "any"]}})}})"#
    )
}

fn held(game: &Simulation, name: &str) -> Vec<(&'static str, u32)> {
    get::<Inventory>(game, name).iter().map(|(item, count)| (item.symbol().as_str(), count)).collect()
}

#[test]
fn of_two_that_reach_for_one_item_one_gets_it() {
    let maps = r#""m": (target: named("coin"), fallback: [(name: "won", update: [pick()]), (name: "lost")])"#;
    let entities = r#"(name: "coin", prefab: "item"),
        (name: "a", prefab: "actor", maps: "m"), (name: "b", prefab: "actor", maps: "m")"#;
    let game = play(&market(0, maps, entities), 1);
    assert_eq!((held(&game, "a"), held(&game, "b"), game.entity("coin")), (vec![("coin", 1)], vec![], None));
}

#[test]
fn a_pile_that_has_been_picked_up_takes_no_gift_with_it() {
    let maps = r#""take": (target: named("pile"), update: [pick()]), "add": (target: named("pile"), update: [give()])"#;
    let entities = r#"(name: "pile", prefab: "item"), (prefab: "actor", maps: "take"),
        (name: "donor", prefab: "actor", components: {"Inventory": (items: {"gem": 1})}, maps: "add")"#;
    let game = play(&market(0, maps, entities), 1);
    assert_eq!((held(&game, "donor"), game.entity("pile")), (vec![("gem", 1)], None));
}

#[test]
fn a_part_can_be_included_from_rust() {
    let entities = r#"(name: "it", prefab: "actor", maps: "m"), (prefab: "item")"#;
    let mut scene = Scene::from_ron(&market(0, "", entities)).unwrap();
    scene.maps.insert("m", Node::new().include("std.collector"));
    let mut game = Simulation::new(becs_std_behaviors::registry(), Options::default());
    game.load(&scene).unwrap();
    run(&mut game, 1);
    assert_eq!(held(&game, "it"), [("coin", 1)]);
}

#[test]
fn the_parts_walk_there_first() {
    let maps = r#""errand": (late_update: [walk()], sequence: [
            (include: "std.pick", target: named("coin")),
            (include: "std.steal", target: named("rich"), with: {"": [steal(item: "gem", count: 2)]}),
            (include: "std.give", target: named("poor"), with: {"": [give("coin")]}),
            (include: "std.drop", target: named("rich"), with: {"": [drop(count: 1)]}),
            (name: "finished")]),
        "told": (on: [(event: "robbed", do: [sound("thief")]), (event: "received", do: [sound("thanks")])])"#;
    let entities = r#"(name: "it", prefab: "actor", maps: "errand"), (name: "coin", prefab: "item", set: {"Position.x": 3}),
        (name: "rich", prefab: "actor", components: {"Position": (3, 3), "Inventory": (items: {"gem": 5, "hat": 1})}, maps: "told"),
        (name: "poor", prefab: "actor", set: {"Position.y": 3}, maps: "told")"#;
    let mut game = load(&market(0, maps, entities));
    assert_eq!(names(&listen(&mut game, 240)), ["thief", "thanks"]);
    assert_eq!(leaves(&game, "it"), ["finished"]);
    let expected = [vec![("gem", 1)], vec![("gem", 3), ("hat", 1)], vec![("coin", 1)]];
    assert_eq!(["it", "rich", "poor"].map(|name| held(&game, name)), expected);
    assert_eq!((total(&game, "gem"), game.world().len()), (5, 4));
}

#[test]
fn a_collector_picks_by_tag_what_it_passes_until_it_is_full() {
    let entities = r#"(name: "it", prefab: "actor", components: {"Velocity": (6, 0), "Inventory": (capacity: 2)}, maps: "m"),
        (name: "aside", prefab: "item", set: {"Position": (1, 1)}), (prefab: "item", set: {"Position.x": 2}),
        (name: "heap", prefab: "item", components: {"Position": (4, 0), "Inventory": (items: {"coin": 3})})"#;
    let game = play(&market(0, r#""m": (include: "std.collector", late_update: [walk()])"#, entities), 60);
    assert_eq!(["it", "aside", "heap"].map(|name| held(&game, name)[0].1), [2, 1, 2]);
}

#[test]
fn a_trade_is_made_in_full_and_in_reach_or_not_at_all() {
    for (price, x, expected) in
        [(2, 1, vec![("bun", 1), ("coin", 1)]), (4, 1, vec![("coin", 3)]), (2, 2, vec![("coin", 3)])]
    {
        let maps = format!(
            r#""m": (target: named("baker"), update: [trade(give: (item: "coin", count: {price}), take: (item: "bun"))])"#
        );
        let entities = format!(
            r#"(name: "it", prefab: "actor", components: {{"Inventory": (items: {{"coin": 3}})}}, maps: "m"),
            (name: "baker", prefab: "actor", components: {{"Position": ({x}, 0), "Inventory": (items: {{"bun": 5}})}})"#
        );
        let game = play(&market(0, &maps, &entities), 3);
        assert_eq!((held(&game, "it"), total(&game, "coin"), total(&game, "bun")), (expected, 3, 5));
    }
}

#[test]
fn a_ninth_kind_does_not_fit() {
    let kinds = ["h", "c", "a", "g", "b", "f", "d", "e", "i"];
    let mut inventory = Inventory::default();
    assert_eq!(kinds.map(|kind| inventory.add(Tag::new(kind), 2)), [2, 2, 2, 2, 2, 2, 2, 2, 0]);
    assert_eq!([inventory.remove(Tag::new("c"), 9), inventory.add(Tag::new("i"), 1)], [2, 1]);
    assert_eq!(String::from_iter(inventory.iter().map(|(kind, _)| kind.symbol().as_str())), "abdefghi");

    let items = kinds.map(|kind| format!(r#""{kind}": 1"#)).join(",");
    assert!(error(&solo(&format!(r#""Inventory": (items: {{{items}}})"#), "")).contains("at most 8 kinds"));
}

fn total(game: &Simulation, item: &str) -> u32 {
    game.world().query::<&Inventory>().iter().map(|inventory| inventory.count(Some(Tag::new(item)))).sum()
}

/// Everyone does anything to anyone near, even giving to piles, in a space so small that they keep clashing.
#[test]
fn items_are_conserved() {
    let deeds = [
        "pick(count: 2)",
        "give(count: 1)",
        "steal(\"gem\")",
        "drop(prefab: \"item\", count: 1)",
        "trade(give: (item: \"coin\", count: 2), take: (item: \"gem\"))",
    ];
    let branch = |deed: &str| {
        let tag = if deed.starts_with("pick") { "item" } else { "any" };
        format!(
            r#"(when: chance(0.3), parallel: [(target: nearest("{tag}"), when: chance(0.6), update: [{deed}])])"#
        )
    };
    let maps = format!(
        r#""m": (update: [wander(5)], late_update: [walk()], parallel: [{}])"#,
        deeds.map(branch).join(",")
    );
    let entities = r#"(count: 10, prefab: "item", set: {"Position": random((0, 0), (3, 3))}),
        (count: 20, prefab: "actor", components: {"Inventory": (items: {"coin": 3, "gem": 1}, capacity: 6)},
         set: {"Position": random((0, 0), (3, 3))}, maps: "m")"#;
    for seed in 0..8 {
        let (mut threaded, mut reference) = (Options::default(), Options::default());
        (threaded.threads, threaded.tuning.tile_rows, threaded.tuning.parallel_from) =
            (Threads::count(2).unwrap(), 4, Duration::ZERO);
        reference.reference = true;
        let hashes = [threaded, reference].map(|options| {
            let (mut game, mut sizes) = (load_with(&market(seed, &maps, entities), options), Vec::new());
            for tick in 0..40 {
                run(&mut game, 1);
                assert_eq!([total(&game, "coin"), total(&game, "gem")], [70, 20], "seed {seed}, tick {tick}");
                sizes.push(game.world().len());
            }
            assert!(!sizes.is_sorted() && !sizes.iter().rev().is_sorted(), "piles should come and go");
            game.hash()
        });
        assert_eq!(hashes[0], hashes[1], "seed {seed}");
    }
}
