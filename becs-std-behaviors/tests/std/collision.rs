//! Overlap, solid ground and triggers.

use becs_core::{Entity, Random};
use becs_std_behaviors::{Collider, Contacts, Position, Scale, Velocity};
use glam::Vec3;

use crate::support::{assert_near, assert_refused, get, listen, load, names, play, run};

const FLOOR: &str =
    r#"(name: "floor", components: {"Position": (0, -1), "Collider": (size: (100, 2), solid: true)})"#;

/// A body called `it` that falls and reports its events, among other entities.
fn level(body: &str, others: &str) -> String {
    format!(
        r#"(maps: {{
            "fall": (update: [gravity(10), integrate()]),
            "report": (on: [
                (event: "touched", when: has_tag(tag: "water", of: sender), do: [sound("splash")]),
                (event: "touched", do: [sound("touched")]),
                (event: "parted", do: [sound("parted")]),
                (event: "landed", do: [sound(name: "landed", volume: field("event.speed"))]),
                (event: "left_ground", do: [sound("left_ground")])]),
            "listen": (on: [(event: "touched", do: [sound("entered")]), (event: "parted", do: [sound("left")])]),
            "vanish": (on: [(after: 0.5, do: [set(field: "Collider.enabled", to: false)])]),
        }}, prefabs: {{"pond": (components: {{"Tags": ["water"]}})}},
        entities: [(name: "it", maps: ["fall", "report"], components: {{"Contacts": (), {body}}}), {others}])"#
    )
}

#[test]
fn a_box_or_a_circle_lands_once_and_stays() {
    for shape in ["(size: (1, 1))", "(radius: 0.5)", "(size: (0, 0.5), radius: 0.25)"] {
        let scene =
            level(&format!(r#""Position": (0, 5.5), "Velocity": (0, 0), "Collider": {shape}"#), FLOOR);
        let heard = listen(&mut load(&scene), 200);
        assert_eq!(names(&heard), ["touched", "landed"]);
        // Five metres take a second.
        assert!(heard[1].0 == 60 && (heard[1].1.volume - 10.0).abs() < 1e-3, "{heard:?}");
        let game = play(&scene, 200);
        assert_near(get::<Position>(&game, "it").0, [0.0, 0.5, 0.0], 1e-5);
        assert_eq!(get::<Velocity>(&game, "it").0, Vec3::ZERO);
        let contacts = get::<Contacts>(&game, "it");
        assert!(contacts.grounded && contacts.ground == game.entity("floor") && !contacts.ceiling);
    }
}

#[test]
fn seams_neither_catch_a_walker_nor_hold_a_faller() {
    let tiles = |place: fn(i32) -> (i32, i32)| {
        let tile = |n| {
            format!(
                r#"(components: {{"Position": {:?}, "Collider": (size: (1, 1), solid: true)}}),"#,
                place(n)
            )
        };
        (0..20).map(tile).collect::<String>()
    };
    let body = |at| format!(r#""Position": {at}, "Velocity": (3, 0), "Collider": (size: (1, 1))"#);
    let mut walker = load(&level(&body("(0, 1)"), &tiles(|n| (n, 0))));
    let mut faller = load(&level(&body("(-1, -0.99772)"), &tiles(|n| (0, -n))));
    for _ in 0..100 {
        run(&mut walker, 1);
        run(&mut faller, 1);
        let (walking, falling) = (get::<Contacts>(&walker, "it"), get::<Contacts>(&faller, "it"));
        assert!(walking.grounded && walking.wall == Vec3::ZERO, "{walking:?}");
        assert!(!falling.grounded && falling.wall == -Vec3::X, "{falling:?}");
    }
    assert_near(get::<Position>(&walker, "it").0, [5.0, 1.0, 0.0], 1e-4);
}

#[test]
fn a_trigger_is_entered_and_left_and_both_sides_hear() {
    let water = r#"(maps: ["listen"], components: {"Position": (0, -3), "Collider": (size: (9, 2)), "Tags": ["water"]})"#;
    let mut game = load(&level(r#""Position": (0, 0), "Velocity": (0, 0), "Collider": (radius: 1)"#, water));
    let heard = listen(&mut game, 90);
    assert_eq!(names(&heard), ["splash", "entered", "parted", "left"]);
    // It has fallen 1 after 27 ticks, and more than 5 after 60.
    assert_eq!((heard[0].0, heard[2].0), (27, 60));
    assert_near(get::<Velocity>(&game, "it").0, [0.0, -15.0, 0.0], 1e-3);
}

#[test]
fn ground_that_is_switched_off_or_despawned_lets_go() {
    let body = r#""Position": (0, 0.5), "Velocity": (0, 0), "Collider": (size: (1, 1))"#;
    let story = ["touched", "landed", "left_ground", "parted"];
    let mut game = load(&level(body, &FLOOR.replace("components", r#"maps: ["vanish"], components"#)));
    assert_eq!(names(&listen(&mut game, 60)), story);
    assert!(get::<Position>(&game, "it").0.y < -0.5);

    let mut game = load(&level(body, FLOOR));
    game.despawn(game.entity("floor").unwrap());
    assert_eq!(names(&listen(&mut game, 5)), story);
}

#[test]
fn a_ceiling_stops_a_jump_and_a_mask_lets_it_through() {
    let roof = r#"(components: {"Position": (0, 2), "Collider": (size: (9, 1), solid: true, layers: 2)})"#;
    let jump = |mask| {
        let body =
            format!(r#""Position": (0, 0.9), "Velocity": (0, 9), "Collider": (size: (1, 1), mask: {mask})"#);
        let game = play(&level(&body, roof), 1);
        (get::<Contacts>(&game, "it").ceiling, get::<Velocity>(&game, "it").0.y > 0.0)
    };
    assert_eq!((jump(2), jump(1)), ((true, false), (false, true)));
}

#[test]
fn two_solid_bodies_share_the_push_even_on_one_spot() {
    let pair = |x: f32| {
        let parts = r#""Velocity": (0, 0), "Contacts": (), "Collider": (radius: 1, solid: true)"#;
        let scene = format!(
            r#"(entities: [(name: "a", components: {{"Position": (0, 0), {parts}}}),
                           (name: "b", components: {{"Position": ({x}, 0), {parts}}})])"#
        );
        let game = play(&scene, 3);
        (get::<Position>(&game, "a").0, get::<Position>(&game, "b").0)
    };
    assert_eq!(pair(1.0), (Vec3::X * -0.5, Vec3::X * 1.5));
    assert_eq!(pair(0.0), (-Vec3::Y, Vec3::Y));
}

#[test]
fn questions_about_contacts_go_by_tag() {
    let game = play(
        r#"(maps: {"m": (parallel: [
                (name: "wet", when: touching("water"), update: [idle()]),
                (name: "burning", when: touching("lava"), update: [idle()]),
                (name: "standing", when: grounded(), update: [idle()]),
                (target: contact("coin"), each: true, enter: [despawn(target)]),
            ])},
            prefabs: {"thing": (components: {"Position": (0, 0), "Collider": (radius: 1)})},
            entities: [(name: "it", prefab: "thing", components: {"Contacts": ()}, maps: ["m"]),
                       (prefab: "thing", components: {"Tags": ["water"]}),
                       (prefab: "thing", components: {"Tags": ["lava"], "Position": (1.5, 1.5)}),
                       (prefab: "thing", components: {"Tags": ["coin"]}, count: 3)])"#,
        4,
    );
    assert_eq!((crate::support::leaves(&game, "it"), game.world().len()), (vec!["wet"], 3));
}

#[test]
fn flat_shapes_ignore_z_and_deep_ones_do_not() {
    let placed = |collider: Collider, at: [f32; 3]| collider.placed(&Position(at.into()), None);
    let (circle, cube) = (Collider::circle(1.0), Collider::cuboid(Vec3::splat(2.0)));
    let (mut sphere, mut shifted) = (circle, cube);
    (sphere.sphere, shifted.offset) = (true, Vec3::X);
    assert!(placed(circle, [0.0, 0.0, 9.0]).overlaps(&placed(cube, [0.0; 3])));
    assert!(!placed(sphere, [0.0, 0.0, 2.1]).overlaps(&placed(cube, [0.0; 3])));
    // The corner is √2 × 0.7 away, and then √2 × 0.71.
    assert!(placed(sphere, [1.7, 1.7, 0.0]).overlaps(&placed(cube, [0.0; 3])));
    assert!(!placed(sphere, [1.71, 1.71, 0.0]).overlaps(&placed(cube, [0.0; 3])));

    let mirrored = shifted.placed(&Position::default(), Some(&Scale(Vec3::new(-2.0, 1.0, 1.0))));
    assert!(mirrored.contains(Vec3::new(-4.0, 1.0, 0.0)) && !mirrored.contains(Vec3::new(0.1, 0.0, 0.0)));
}

#[test]
fn contacts_agree_with_testing_every_pair() {
    for seed in 0..4 {
        let (mut game, mut random) = (load("()"), Random::new(seed));
        let mut spheres: Vec<(Entity, Vec3, f32)> = Vec::new();
        for _ in 0..400 {
            let (at, radius) =
                (Vec3::from([(); 3].map(|()| random.between(-12.0, 12.0))), random.between(0.1, 2.0));
            let mut collider = Collider::circle(radius);
            (collider.sphere, collider.solid) = (true, random.chance(0.5));
            spheres.push((game.world_mut().spawn((Position(at), collider, Contacts::default())), at, radius));
        }
        run(&mut game, 1);
        let mut pairs = 0;
        for &(entity, at, radius) in &spheres {
            let touches = |other: &&(Entity, Vec3, f32)| {
                other.0 != entity && at.distance(other.1) <= radius + other.2 + 1e-3
            };
            let expected: Vec<_> = spheres.iter().filter(touches).map(|other| other.0).collect();
            assert_eq!(game.world().get::<&Contacts>(entity).unwrap().touching, expected, "seed {seed}");
            pairs += expected.len();
        }
        assert!(pairs > 200, "only {pairs} contacts");
    }
}

#[test]
fn every_change_to_scenery_that_stood_still_is_felt() {
    let (mut game, random) = (load("()"), &mut Random::new(1));
    let place =
        |random: &mut Random| Position(Vec3::new(random.between(0.0, 30.0), random.between(0.0, 30.0), 0.0));
    let mut spawn = |random: &mut Random| game.world_mut().spawn((place(random), Collider::circle(1.0)));
    let mut scenery = Vec::from_iter((0..300).map(|_| spawn(random)));
    for _ in 0..60 {
        game.world_mut().spawn((place(random), Collider::circle(2.0), Contacts::default()));
    }
    let mut pairs = 0;
    for tick in 0..200 {
        let world = game.world_mut();
        for _ in 0..if tick % 50 == 49 { 200 } else { tick % 4 } {
            let entity = &mut scenery[random.below(300) as usize];
            match random.below(6) {
                0 => *world.get::<&mut Position>(*entity).unwrap() = place(random),
                1 => world.get::<&mut Collider>(*entity).unwrap().radius = random.between(0.1, 2.0),
                2 => world.get::<&mut Collider>(*entity).unwrap().enabled ^= true,
                3 => world.insert_one(*entity, Scale(Vec3::splat(random.between(0.5, 1.5)))).unwrap(),
                4 => _ = world.remove_one::<Scale>(*entity),
                _ => {
                    let at = *world.get::<&Position>(*entity).unwrap();
                    world.despawn(*entity).unwrap();
                    *entity = world.spawn((at, Collider::circle(1.0)));
                }
            }
        }
        run(&mut game, 1);
        let mut all = game.world().query::<(Entity, &Position, &Collider, Option<&Scale>)>();
        let enabled = all.iter().filter(|(_, _, collider, _)| collider.enabled);
        let circles = Vec::from_iter(enabled.map(|(entity, at, collider, scale)| {
            (entity, at.0, collider.radius * scale.map_or(1.0, |scale| scale.0.x))
        }));
        for (body, at, contacts) in &mut game.world().query::<(Entity, &Position, &Contacts)>() {
            let touched = circles
                .iter()
                .filter(|other| other.0 != body && at.0.distance(other.1) <= 2.0 + other.2 + 1e-3);
            let mut expected = Vec::from_iter(touched.map(|other| other.0));
            expected.sort_unstable();
            assert_eq!(contacts.touching, expected, "tick {tick}");
            pairs += expected.len();
        }
    }
    assert!(pairs > 50_000, "only {pairs} contacts");
}

#[test]
fn a_heap_on_one_spot_is_cut_off_at_the_limit() {
    let mut game = load(
        r#"(entities: [(count: 2000, components: {"Position": (0, 0), "Collider": (radius: 1), "Contacts": ()})])"#,
    );
    run(&mut game, 1);
    assert!(
        game.world()
            .query::<&Contacts>()
            .iter()
            .all(|contacts| contacts.touching.len() == Contacts::MAX_TOUCHING)
    );
}

#[test]
fn negative_sizes_are_refused() {
    assert_refused(r#""Collider": (size: (1, -1))"#, &[("", "`size` cannot be negative")]);
    assert_refused(r#""Collider": (radius: -1)"#, &[("", "`radius` cannot be negative")]);
}
