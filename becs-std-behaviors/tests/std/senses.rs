//! Finders, their index, and tags in scenes.

use std::time::Duration;

use becs_core::hecs::World;
use becs_core::{Entity, Options, Random, Scene, Simulation, Threads};
use becs_std_behaviors::testing::Stage;
use becs_std_behaviors::{Angle, Position, Probe, SpatialIndex, Tag, Tags, registry};
use glam::Vec3;

use crate::support::{error, leaves, load, load_with, play, run, solo};

/// Crowds that strain an index in different ways.
const SHAPES: u64 = 9;

fn place(shape: u64, random: &mut Random) -> Vec3 {
    let mut cube = || Vec3::from_array([(); 3].map(|()| random.between(-20.0, 20.0)));
    let (point, other) = (cube(), cube());
    match shape {
        0 => point.with_z(0.0),
        1 => point.with_y(0.0),
        2 => point,
        3 => Vec3::new(3.0, 4.0, 0.0),
        4 => (point / 8.0).round().with_z(0.0),
        5 => point * Vec3::Y,
        6 if other.x > 19.0 => point * 1e6,
        6 => point / 10.0,
        7 => point / 1e3 + (other / 30.0).round() * 9.0,
        _ => point / 4.0 + 1e7,
    }
}

fn tags(names: &[&str]) -> Tags {
    Tags::new(names.iter().copied()).unwrap()
}

/// Everyone with the tag that passes, by distance and then by entity.
fn brute_force(world: &World, tag: Tag, from: Vec3, passes: impl Fn(Entity, Vec3) -> bool) -> Vec<Entity> {
    let mut query = world.query::<(Entity, &Position, &Tags)>();
    let passing = query.iter().filter(|(entity, at, tags)| tags.has(tag) && passes(*entity, at.0));
    let mut found = Vec::from_iter(passing.map(|(entity, at, _)| (from.distance_squared(at.0), entity)));
    found.sort_by(|one, other| one.partial_cmp(other).unwrap());
    found.into_iter().map(|(_, entity)| entity).collect()
}

#[test]
fn the_index_agrees_with_brute_force() {
    let (tag, mut answers) = (Tag::new("a"), 0);
    // One index serves throughout, so that anything left over from an earlier build would show.
    let mut index = SpatialIndex::new([Tag::new("b"), tag]);
    for seed in 0..6 * SHAPES {
        let (mut random, mut world) = (Random::new(seed), World::new());
        let kinds = [tags(&["a"]), tags(&["a", "b"]), tags(&["b", "c"])];
        let count = [1, 5, 60, 400, 900, 9000][(seed / SHAPES) as usize];
        let spawn =
            |_| world.spawn((Position(place(seed % SHAPES, &mut random)), kinds[random.below(3) as usize]));
        let everyone = Vec::from_iter((0..count).map(spawn));
        index.rebuild(&world, seed % 2 == 0);

        for _ in 0..(20_000 / count).min(40) {
            let mut anyone = || everyone[random.below(count) as usize];
            let (searcher, sought) = (anyone(), anyone());
            let own = world.get::<&Position>(searcher).unwrap().0;
            let from = if random.chance(0.7) { own } else { place(random.below(SHAPES), &mut random) * 2.0 };
            let within = [0.0, 1.0, 5.0, 30.0, f32::INFINITY][random.below(5) as usize];
            let mut probe =
                Probe::new(searcher, from, within).beyond([0.0, 0.0, 1.0, 4.0][random.below(4) as usize]);
            if random.chance(0.3) {
                probe = probe.facing(random.between(-4.0, 4.0), random.between(0.1, 6.0));
            }
            let expected =
                brute_force(&world, tag, from, |entity, at| entity != searcher && probe.covers(at));
            for count in [1, 2, 7, usize::MAX] {
                let found = index
                    .with_nearest(tag, &probe, count, |all| Vec::from_iter(all.iter().map(|n| n.entity)));
                assert_eq!(
                    found,
                    expected[..count.min(expected.len())],
                    "seed {seed}, {count} for {probe:?}"
                );
            }
            assert_eq!(index.finds(tag, &probe, sought), expected.contains(&sought), "seed {seed}");
            answers += usize::from(!expected.is_empty());
        }
    }
    assert!(answers > 400, "only {answers} searches found anything");
}

#[test]
fn a_search_with_numbers_that_are_not_finite_finds_nothing() {
    let (tag, mut world) = (Tag::new("far"), World::new());
    let first = [0.0, 1e20].map(|x| world.spawn((Position(Vec3::X * x), tags(&["far"]))))[0];
    let mut index = SpatialIndex::new([tag]);
    index.rebuild(&world, false);
    let from = |x: f32| Probe::new(Entity::DANGLING, Vec3::new(x, 0.0, 0.0), f32::INFINITY);
    let nearest = |probe| index.nearest(tag, &probe).map(|found| found.entity);
    assert_eq!(nearest(from(1.0)), Some(first));
    assert_eq!([from(f32::INFINITY), from(f32::NAN), from(1.0).beyond(f32::NAN)].map(nearest), [None; 3]);
}

#[test]
fn finders_in_maps_agree_with_brute_force() {
    // So few pass that the executor must ask for more candidates several times.
    let scene = r#"(
        maps: {"hunt": (reflexes: [(name: "stalk", update: [idle()], when: has_tag(tag: "lame", of: target),
            target: nearest(tag: "deer", beyond: 0.5, within: 25, view: 4))])},
        prefabs: {"deer": (components: {"Tags": ["deer", "lame"]})})"#;
    for seed in 0..SHAPES - 1 {
        let (mut random, mut options) = (Random::new(seed), Options::default());
        (options.threads, options.tuning.parallel_from) =
            (Threads::count(1 + seed as usize % 2).unwrap(), Duration::ZERO);
        let mut game = load_with(scene, options);
        for _ in 0..400 {
            let kind = if random.chance(0.02) { tags(&["deer", "lame"]) } else { tags(&["deer"]) };
            game.world_mut().spawn((Position(place(seed, &mut random)), kind));
        }
        let wolves = Vec::from_iter((0..40).map(|_| {
            let (at, angle) = (place(seed, &mut random) + Vec3::X, random.between(-3.0, 3.0));
            let wolf = game.world_mut().spawn((Position(at), Angle(angle)));
            game.add_map(wolf, "hunt").unwrap();
            (wolf, at, angle)
        }));
        run(&mut game, 2);
        for (wolf, from, angle) in wolves {
            let facing = Vec3::new(libm::cosf(angle), libm::sinf(angle), 0.0);
            let passes = |_, at: Vec3| {
                (0.5..=25.0).contains(&at.distance(from)) && facing.angle_between(at - from) <= 2.0
            };
            let expected = brute_force(game.world(), Tag::new("lame"), from, passes);
            assert_eq!(game.nodes(wolf)[1].target, expected.first().copied(), "seed {seed}");
        }
    }
}

#[test]
fn a_dog_takes_the_first_rule_that_finds_someone_and_keeps_its_target() {
    let rules = r#"(reflexes: [
        (name: "bite", target: nearest(tag: "human", within: 1), update: [idle()]),
        (name: "chase", target: nearest(tag: "human", within: 30), update: [idle()]),
        (name: "bark", target: nearest(tag: "human", within: 60), update: [idle()]),
        (name: "doze")])"#;
    let mut play = Stage::new(registry())
        .bind("dog", rules)
        .actor("rex", [0.0, 0.0], "dog")
        .actor("hare", [0.5, 0.0], "rabbit")
        .actor("ann", [61.0, 0.0], "human")
        .actor("bob", [0.0, 70.0], "human")
        .start();
    play.step(1).expect_doing("rex", "doze");
    for (x, doing) in [(60.0, "bark"), (30.0, "chase"), (-1.0, "bite"), (20.0, "chase")] {
        play.set("ann", Position(Vec3::X * x)).step(1).expect_doing("rex", doing);
    }
    play.set("bob", Position(Vec3::Y * 2.0)).step(1);
    assert_eq!(play.target("rex"), Some(play.entity("ann")));
    play.set("ann", Tags::default()).step(1);
    assert_eq!(play.target("rex"), Some(play.entity("bob")));
}

#[test]
fn a_candidate_can_be_asked_what_it_is_doing() {
    let thief = r#"(reflexes: [(name: "rob", target: nearest("human"), update: [idle()],
        when: all(in_state(node: "sleep", of: target), not(has_tag(tag: "armed", of: target))))])"#;
    let mut play = Stage::new(registry())
        .bind("thief", thief)
        .bind("tired", r#"(states: [(name: "sleep", update: [activity()])])"#)
        .actor("tom", [0.0, 0.0], "thief")
        .actor("awake", [1.0, 0.0], "human")
        .actor("guard", [2.0, 0.0], "human tired armed")
        .actor("easy", [3.0, 0.0], "human tired")
        .start();
    assert_eq!(play.step(2).target("tom"), Some(play.entity("easy")));
}

#[test]
fn scorers_measure_distances_counts_and_tags() {
    // An input wins if it is more than half of its range.
    let wins = |input: &str, range: f32| {
        let map = format!(
            r#"(utility: [(name: "input", target: named("far"), consider: [(input: {input}, range: (0, {range}))]),
                (name: "half", weight: 0.5)], inertia: 1)"#
        );
        let stage = Stage::new(registry()).bind("it", &map).actor("it", [0.0, 0.0], "it");
        let mut play = stage.actor("close", [0.0, 2.0], "x").actor("far", [3.0, 4.0], "x ill").start();
        play.step(1).is_doing("it", "input")
    };
    for (input, value) in [
        ("distance()", 5.0),
        (r#"distance_to("x")"#, 2.0),
        (r#"distance_to(tag: "x", beyond: 3)"#, 5.0),
        (r#"count_near("x")"#, 2.0),
        (r#"count_near(tag: "x", limit: 1)"#, 1.0),
        (r#"tagged(tag: "ill", of: target)"#, 1.0),
    ] {
        assert!(wins(input, value * 1.99) && !wins(input, value * 2.01), "{input} should be {value}");
    }
}

#[test]
fn each_reaches_all_in_range() {
    let game = play(
        r#"(maps: {"bell": (target: nearest(tag: "cow", within: 2), each: true, enter: [tag_target("called")]),
                   "cow": (reflexes: [(name: "come", when: has_tag("called")), (name: "graze")])},
            bind: {"cow": "cow"},
            entities: [(components: {"Position": (0, 0)}, maps: "bell"),
                (name: "a", components: {"Position": (1, 0), "Tags": ["cow"]}),
                (name: "b", components: {"Position": (0, -2), "Tags": ["cow"]}),
                (name: "c", components: {"Position": (2, 2), "Tags": ["cow"]})])"#,
        3,
    );
    assert_eq!(["a", "b", "c"].map(|cow| leaves(&game, cow)[0]), ["come", "come", "graze"]);
}

#[test]
fn a_scene_without_senses_has_no_index() {
    let mut game =
        load(&solo(r#""Position": (0, 0), "Tags": ["a"]"#, r#"when: has_tag("a"), update: [idle()]"#));
    run(&mut game, 2);
    assert!(game.resources().get::<SpatialIndex>().is_none());
}

#[test]
fn bad_zones_are_refused() {
    for (zone, cause) in [
        ("beyond: 5, within: 2", "`beyond` (5) is more than `within` (2)"),
        ("within: -1", "cannot be negative"),
        ("view: 90", "radians"),
        ("limit: 0", "more than 0"),
    ] {
        let error = error(&solo("", &format!(r#"target: nearest(tag: "a", {zone})"#)));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_tag_that_nothing_can_carry_is_a_warning() {
    let scene = r#"(maps: {"m": (reflexes: [
(target: nearest("humen")),
(when: has_tag("angry")), (when: has_tag("calm"), enter: [add_tag("calm")]), (target: nearest("human"))])},
bind: {"dgo": "m"},
prefabs: {"man": (components: {"Tags": ["human"]})})"#;
    let warnings =
        Simulation::new(registry(), Options::default()).load(&Scene::from_ron(scene).unwrap()).unwrap();
    let said = Vec::from_iter(warnings.iter().map(|warning| {
        let place = warning.location().unwrap();
        (place.line, place.column, warning.message(), warning.suggestion())
    }));
    assert_eq!(
        said,
        [
            (2, 18, "nothing can ever carry the tag `humen`", Some("human")),
            (3, 16, "nothing can ever carry the tag `angry`", None),
            (4, 8, "no prefab or entity starts with the tag `dgo`, so this binds nothing", None),
        ]
    );
}

#[test]
fn bound_maps_follow_an_entitys_own_and_reach_spawns() {
    let mut game = load(
        r#"(maps: {"own": (), "guard": (update: [wait(1)]), "eat": ()},
            bind: {"dog": ["guard", "eat"], "pet": "eat"},
            prefabs: {"dog": (components: {"Tags": ["pet", "dog"]}, maps: "own", with: {"guard": [wait(9)]})})"#,
    );
    let dog = game.spawn("dog").unwrap();
    run(&mut game, 1);
    assert_eq!(game.active_leaves(dog), ["own", "guard", "eat"]);
    assert!(error(r#"(bind: {"dog": "gaurd"})"#).contains("unknown map `gaurd`"));
}

#[test]
fn the_kit_says_what_happened_instead() {
    let stage = Stage::new(registry()).bind("dog", r#"(reflexes: [(name: "doze"), (name: "bark")])"#);
    let mut play = stage.actor("rex", [0.0, 0.0], "dog").start();
    assert!(play.step(1).trace().contains("tick 0, rex, dog/doze: Entered"), "{}", play.trace());
    let failed =
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| _ = play.expect_doing("rex", "bark")));
    let message = failed.unwrap_err().downcast::<String>().unwrap();
    assert_eq!(*message, r#"`rex` should be doing `bark`, and is doing ["doze"]"#);
}
