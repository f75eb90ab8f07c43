//! The tile board: walls, paths, terrain, doors.

use becs_core::{Random, Scene, Simulation};
use becs_std_behaviors::testing::Stage;
use becs_std_behaviors::{Board, DrawList, Health, Position, Tags, Tile, Velocity, registry};
use glam::{IVec2, Vec2, Vec3};

use crate::support::{error, get, leaves, load, play, run};

const LEGEND: &str = r##"{
    ".": (tags: ["floor"]), "#": (tags: ["wall"], solid: true, color: "red"), "~": (tags: ["water"]),
    "D": (tags: ["door"], solid: true), "L": (tags: ["lever"], solid: true), "k": (spawn: "key")}"##;

/// A scene with this board, and with these maps and entities besides.
fn scene(rows: &[impl AsRef<str>], maps: &str, entities: &str) -> String {
    let rows = Vec::from_iter(rows.iter().map(AsRef::as_ref));
    format!(
        r#"(maps: {{"level": (enter: [board(rows: {rows:?}, legend: {LEGEND})], exit: [clear_board()], draw: [tiles()]), {maps}}},
            prefabs: {{"key": (components: {{"Position": (0, 0), "Tags": ["key"]}}),
                       "actor": (components: {{"Position": (1, 1), "Velocity": (0, 0), "Tags": ["actor"]}})}},
            entities: [(name: "level", maps: "level"), {entities}])"#
    )
}

fn stage(rows: &[&str]) -> Stage {
    Stage::with_scene(registry(), Scene::from_ron(&scene(rows, "", "")).unwrap())
}

fn count<T: becs_core::hecs::Component>(game: &Simulation) -> usize {
    game.world().query::<&T>().iter().count()
}

/// A walled board, with walls inside at random. Row 0 is the top one.
fn random_rows(random: &mut Random, side: usize, walls: f32) -> Vec<String> {
    let is_edge = |line| line == 0 || line == side - 1;
    let mut letter = |x, y| if is_edge(x) || is_edge(y) || random.chance(walls) { '#' } else { '.' };
    (0..side).map(|y| (0..side).map(|x| letter(x, y)).collect()).collect()
}

#[test]
fn nobody_ends_up_inside_a_solid_cell() {
    // Some are spawned in walls, some go many cells a tick, all shove, and a mason builds on top of them.
    let maps = r#""slow": (update: [wander(speed: 4, every: 0.2)], late_update: [walk(among: "actor")]),
        "fast": (update: [wander(speed: 400, every: 0.1)], late_update: [walk(radius: 0.01)]),
        "wide": (update: [wander(speed: 9, every: 0.2)], late_update: [walk(radius: 0.8, among: "actor")]),
        "mason": (target: nearest("actor"), on: [(every: 0.2, do: [paint(to: "wall", of: target)])])"#;
    let crowd = |map| {
        format!(r#"(prefab: "actor", count: 8, maps: {map}, set: {{"Position": random((0, 0), (11, 11))}}),"#)
    };
    let entities = [r#""slow""#, r#""fast""#, r#""wide""#, r#"["slow"]"#].map(crowd).concat()
        + r#"(components: {"Position": (5, 5)}, maps: "mason")"#;
    for seed in 0..12 {
        let mut game = load(&scene(&random_rows(&mut Random::new(seed), 12, 0.3), maps, &entities));
        for tick in 0..120 {
            run(&mut game, 1);
            let layout = game.resources().get::<Board>().unwrap().layout();
            for (at, _) in &mut game.world().query::<(&Position, &Velocity)>() {
                let tile = layout.tile((at.0.truncate() + 0.5).floor().as_ivec2());
                assert!(
                    tile.is_some_and(|tile| !tile.solid),
                    "seed {seed}, tick {tick}: someone is at {}",
                    at.0
                );
            }
        }
    }
}

#[test]
fn actors_arrive_wherever_there_is_a_way_and_fail_where_there_is_none() {
    let maps = r#""go": (late_update: [walk()], states: [
        (name: "going", update: [move_to(to: (10, 10), speed: 12)],
         on: [(done: "self", to: "there"), (failed: "self", to: "stuck")]), (name: "there"), (name: "stuck")])"#;
    let mut outcomes = [0, 0];
    for seed in 0..12 {
        let mut rows = random_rows(&mut Random::new(seed), 12, 0.28);
        rows[1].replace_range(10..11, ".");
        let is_floor = |cell: IVec2| rows[11 - cell.y as usize].as_bytes()[cell.x as usize] == b'.';
        let mut reached = vec![IVec2::splat(10)];
        for next in 0.. {
            let Some(&cell) = reached.get(next) else { break };
            for beside in [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|side| cell + side) {
                if is_floor(beside) && !reached.contains(&beside) {
                    reached.push(beside);
                }
            }
        }
        let starts =
            Vec::from_iter((0..144).map(|n| IVec2::new(n % 12, n / 12)).filter(|&cell| is_floor(cell)));
        let actor = |IVec2 { x, y }: &IVec2| {
            format!(
                r#"(name: "{x} {y}", prefab: "actor", maps: "go", components: {{"Position": ({x}.15, {y})}}),"#
            )
        };
        let mut game = load(&scene(&rows, maps, &String::from_iter(starts.iter().map(actor))));
        run(&mut game, 300);
        for start in starts {
            let (name, has_way) = (format!("{} {}", start.x, start.y), reached.contains(&start));
            let at = get::<Position>(&game, &name).0;
            assert_eq!(
                leaves(&game, &name),
                [if has_way { "there" } else { "stuck" }],
                "seed {seed}, {start} to {at}"
            );
            outcomes[usize::from(has_way)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn a_wall_stops_the_fastest_and_is_reported_once_with_speed_and_angle() {
    let runner = r#"(update: [set(field: "Velocity", to: (600, 0))], late_update: [walk(radius: 0.25)])"#;
    let grazer = r#"(update: [set(field: "Velocity", to: (3, 4))], late_update: [walk(radius: 0.25)],
        on: [(event: "collided", do: [add(field: "Health.current", amount: field("event.speed")),
                                      set(field: "Health.max", to: field("event.angle"))])])"#;
    let mut play = stage(&["..#."; 6])
        .bind("runner", runner)
        .bind("grazer", grazer)
        .actor("runner", [0.0, 0.0], "runner")
        .actor("grazer", [1.0, 0.0], "grazer")
        .with("Health", Health::of(0.0, 9.0))
        .start();
    play.step(60).expect_near("runner", [1.25, 0.0], 1e-4).expect_near("grazer", [1.25, 4.0], 1e-3);
    let Health { current: speed, max: angle, .. } = play.get("grazer");
    assert!(speed == 3.0 && (angle - 0.927_295).abs() < 1e-5, "{speed} at {angle}");
}

#[test]
fn running_into_an_actor_names_it() {
    let runner = r#"(update: [set(field: "Velocity", to: (2, 0))], late_update: [walk(among: "post")],
        states: [(name: "free", on: [(event: "collided", to: "bumped",
            when: compare(field: "event.other", equals: entity("post")))]), (name: "bumped")])"#;
    let stage = Stage::new(registry()).bind("runner", runner).actor("runner", [0.0, 0.0], "runner");
    let mut play = stage.actor("post", [2.0, 0.0], "post").start();
    play.step(40).expect_doing("runner", "free").step(30).expect_doing("runner", "bumped");
    // It has begun to go round, on its right.
    play.expect_near("runner", [1.47, -0.08], 0.02);
}

#[test]
fn terrain_is_entered_and_left_once() {
    let swimmer = r#"(update: [move_to(to: (4, 0), speed: 6)], late_update: [walk(), track_terrain()], states: [
        (name: "before", on: [(event: "entered_terrain", when: compare(field: "event.terrain", equals: "water"), to: "swim")]),
        (name: "swim", on: [(event: "entered_terrain", when: on_terrain("water"), to: "twice"),
                            (event: "left_terrain", to: "after")]),
        (name: "after"), (name: "twice")])"#;
    let mut play = stage(&[".~~.."]).bind("it", swimmer).actor("it", [0.02, 0.0], "it").start();
    assert_eq!(play.step_until(60, |play| play.is_doing("it", "swim")), 6);
    assert_eq!(play.step_until(60, |play| play.is_doing("it", "after")), 20);
}

#[test]
fn a_lever_opens_the_way_to_a_prop() {
    let rows = ["#######", "#...#k#", "#.#.D.#", "#L#####"];
    let maps = r#""thief": (late_update: [walk()], sequence: [
        (fallback: [(name: "try", target: nearest("key"), update: [approach()]),
                    (name: "pull", target: nearest("lever"), update: [approach(arrive: 1)],
                     exit: [paint(to: "floor", over: "door", everywhere: true)])]),
        (name: "fetch", target: nearest("key"), update: [approach(arrive: 0)]), (name: "rich")])"#;
    let thief = r#"(name: "it", prefab: "actor", maps: "thief", components: {"Position": (3, 1)})"#;
    // Props are there from the second tick on.
    let maps = maps.replace("sequence: [", "sequence: [(update: [wait(0.1)]),");
    let game = play(&scene(&rows, &maps, thief), 300);
    assert_eq!(leaves(&game, "it"), ["rich"]);
    assert!(get::<Position>(&game, "it").0.distance(Vec3::new(5.0, 2.0, 0.0)) <= 0.01);
}

#[test]
fn a_key_opens_only_the_door_at_hand() {
    let opener = r#"(on: [(when: has_tag("key"), do: [paint(to: "floor", over: "door", within: 1.2)])])"#;
    let mut play = stage(&["#.D.D"]).bind("it", opener).actor("it", [1.0, 0.0], "it").start();
    let solids = |game: &Simulation| {
        [0, 2, 4].map(|x| game.resources().get::<Board>().unwrap().layout().is_solid(IVec2::X * x))
    };
    assert_eq!(solids(&play.step(3).simulation), [true, true, true]);
    play.set("it", Tags::new(["key"]).unwrap());
    assert_eq!(solids(&play.step(1).simulation), [true, false, true]);
}

#[test]
fn sensed_tiles_are_targets_until_they_are_painted_over() {
    let drinker = r#"(late_update: [walk()], reflexes: [(name: "drink", target: nearest("water"), repeat: true,
        sequence: [(update: [approach(speed: 30, arrive: 0)]), (enter: [paint("floor")], update: [wait(0.1)])]), (name: "dry")])"#;
    let mut play = stage(&["~...", "...~"]).bind("it", drinker).actor("it", [2.0, 0.0], "it").start();
    assert_eq!(count::<Tile>(&play.step(2).simulation), 2);
    play.step(40).expect_doing("it", "dry").expect_near("it", [0.0, 1.0], 0.01);
    assert_eq!(count::<Tile>(&play.simulation), 0);
}

#[test]
fn walls_hide_a_target() {
    let watcher =
        r#"(reflexes: [(name: "see", target: nearest("thief"), when: in_sight()), (name: "miss")])"#;
    let stage = stage(&["...", ".#.", "..."]).bind("dog", watcher).actor("dog", [0.0, 1.0], "dog");
    let mut play = stage.actor("thief", [2.0, 1.0], "thief").start();
    for (x, y, doing) in
        [(2.0, 1.0, "miss"), (1.0, 2.1, "see"), (2.0, 2.0, "miss"), (0.0, -1e30, "see"), (1e9, 1.0, "miss")]
    {
        play.set("thief", Position(Vec3::new(x, y, 0.0))).step(2).expect_doing("dog", doing);
    }
}

#[test]
fn a_level_takes_its_tiles_and_props_away_with_it() {
    let mut game = load(&scene(&["k##", "#.k"], "", ""));
    run(&mut game, 1);
    assert_eq!(count::<Position>(&game), 2);
    let drawn = Vec::from_iter(
        DrawList::of(&mut game, 1.0).unwrap().items.iter().map(|item| (item.center, item.size)),
    );
    assert_eq!(drawn, [(Vec2::ZERO, Vec2::ONE), (Vec2::new(1.5, 1.0), Vec2::new(2.0, 1.0))]);
    game.despawn(game.entity("level").unwrap());
    run(&mut game, 2);
    assert_eq!((count::<Position>(&game), DrawList::of(&mut game, 1.0).unwrap().items.len()), (0, 0));
}

#[test]
fn bad_boards_are_refused_where_the_fault_is() {
    let board =
        |rest: &str| error(&format!("(maps: {{\"m\": (enter: [board(legend: {{\"é\": ()}},\n{rest})])}})"));
    for (rest, expected) in [
        ("rows: [\"ééé\",\n  \"éé\"]", "3:3: row 2 has 2 tiles, and the first has 3"),
        ("rows: [\"ééé\",\n  \"ééx\"]", "3:6: the tile `x` in row 2 is not in the legend"),
        ("cell: 0", "`cell` must be more than 0"),
    ] {
        assert!(board(rest).contains(expected), "{}", board(rest));
    }
    let long = error(r#"(maps: {"m": (enter: [board(legend: {"ab": ()})])})"#);
    assert!(long.contains("1:38: a tile is one letter"), "{long}");
}

#[test]
fn a_save_holds_painted_tiles_and_routes_and_needs_no_index() {
    let maps = r#""drinker": (late_update: [walk(), track_terrain()], reflexes: [(target: nearest("water"), repeat: true,
        sequence: [(update: [approach(speed: 9, arrive: 0)]), (enter: [paint("floor")], update: [wait(0.1)])])])"#;
    let mut game = load(&scene(&["...~", ".~#~", "..#~"], maps, r#"(prefab: "actor", maps: "drinker")"#));
    run(&mut game, 12);
    let mut restored = Simulation::new(registry(), Default::default());
    restored.load_save(&game.save().unwrap()).unwrap();
    assert_eq!(count::<Tile>(&restored), 3);
    run(&mut game, 90);
    run(&mut restored, 90);
    assert_eq!((restored.hash(), count::<Tile>(&restored)), (game.hash(), 0));
}

#[test]
fn an_error_calls_a_layout_by_its_public_name() {
    let error = error(r#"(resources: {"Board": (layout: 5)})"#);
    assert!(error.contains("expected a record (Layout)"), "{error}");
}
