//! Moves that end, terrain costs, and large boards.

use becs_core::{Entity, Options, Random, Simulation, Threads};
use becs_std_behaviors::{Position, Tile};

use crate::support::{error, get, leaves, load, load_with, play, run};

const LEGEND: &str =
    r##"legend: {".": (tags: ["floor"]), "#": (solid: true, tags: ["wall"]), "~": (tags: ["mud"])}"##;

/// Each walker is where it starts, its goal and more components. They are named by number.
fn walkers(rows: &[impl AsRef<str>], walkers: &[([f32; 2], [f32; 2], &str)]) -> String {
    let entities = walkers.iter().zip(0..).map(|((from, to, more), name)| {
        format!(r#"(name: "{name}", maps: "go", components: {{"Position": {from:?}, "Goal": {to:?}, "Velocity": (0, 0), "Tags": ["folk"], {more}}}),"#)
    });
    format!(
        r#"(
            declare: (components: {{"Goal": (0, 0)}}),
            maps: {{
                "land": (enter: [board(rows: {:?}, {LEGEND})]),
                "go": (late_update: [walk(among: "folk")], states: [
                    (name: "going", update: [move_to(to: field("Goal"))], exit: [stop()], on: [(done: "self", to: "there"), (failed: "self", to: "no way")]),
                    (name: "there"), (name: "no way"),
                ]),
            }},
            entities: [(maps: "land"), {}],
        )"#,
        Vec::from_iter(rows.iter().map(AsRef::as_ref)),
        String::from_iter(entities),
    )
}

fn random_rows(random: &mut Random, side: usize) -> Vec<String> {
    (0..side).map(|_| (0..side).map(|_| b"#~..."[random.below(5) as usize] as char).collect()).collect()
}

#[test]
fn walkers_who_meet_head_on_get_past_each_other() {
    for y in [0.8, 1.0, 2.0] {
        let rows = ["#########", "#.......#", "#.......#", "#.......#", "#########"];
        let game = play(&walkers(&rows, &[([1.0, y], [7.0, y], ""), ([7.0, y], [1.0, y], "")]), 200);
        assert_eq!([leaves(&game, "0"), leaves(&game, "1")], [["there"]; 2], "{y}");
    }
}

#[test]
fn every_move_in_a_random_room_ends() {
    let mut arrivals = 0;
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let rows = random_rows(random, 9);
        let mut place = || [(); 2].map(|()| random.between(-1.0, 9.0));
        let shared = place();
        let all = [0, 1, 2, 3, 4, 5].map(|number| (place(), if number < 3 { shared } else { place() }, ""));
        let mut game = load(&walkers(&rows, &all));
        run(&mut game, 1800);
        for name in ["0", "1", "2", "3", "4", "5"] {
            assert_ne!(leaves(&game, name), ["going"], "seed {seed}, walker {name}");
            arrivals += usize::from(leaves(&game, name) == ["there"]);
        }
    }
    assert!(arrivals > 60, "{arrivals}");
}

#[test]
fn dear_terrain_is_gone_round_unless_that_is_dearer() {
    let rows = [".......", "..~~~..", "..~~~..", "..~~~.."];
    for (cost, goes_round) in [(1.0, false), (1.2, false), (5.0, true)] {
        let mut game =
            load(&walkers(&rows, &[([0.0, 0.0], [6.0, 0.0], &format!(r#""PathCosts": {{"mud": {cost}}}"#))]));
        let highest =
            (0..400).map(|_| (run(&mut game, 1), get::<Position>(&game, "0").0.y).1).fold(0.0, f32::max);
        assert_eq!((highest > 2.4, leaves(&game, "0")), (goes_round, vec!["there"]), "{cost}: {highest}");
    }
    assert!(
        error(&walkers(&rows, &[([0.0; 2], [0.0; 2], r#""PathCosts": {"mud": 0}"#)]))
            .contains("a cost must be from 1")
    );
}

#[test]
fn on_a_large_board_shared_searches_change_no_result() {
    let random = &mut Random::new(3);
    let mut rows = random_rows(random, 70);
    rows[33..38].iter_mut().for_each(|row| row.replace_range(30..40, ".........."));
    let mut place = || [(); 2].map(|()| random.below(70) as f32);
    let costs = ["", r#""PathCosts": {"mud": 4}"#];
    let all = Vec::from_iter(
        (0..60).map(|number| (place(), if number < 40 { [35.0, 35.0] } else { place() }, costs[number % 2])),
    );
    let games = [1, 3].map(|threads| {
        let mut options = Options::default();
        (options.threads, options.tuning.tile_rows) = (Threads::count(threads).unwrap(), 7);
        options.tuning.parallel_from = std::time::Duration::ZERO;
        let mut game = load_with(&walkers(&rows, &all), options);
        for _ in 0..30 {
            run(&mut game, 100);
            // A save forgets every search.
            if threads > 1 {
                let save = game.save().unwrap();
                game.load_save(&save).unwrap();
            }
        }
        game
    });
    assert_eq!(games[0].hash(), games[1].hash());
    let arrived = (0..40)
        .filter(|name| {
            get::<Position>(&games[0], &name.to_string()).0.distance([35.0, 35.0, 0.0].into()) < 4.0
        })
        .count();
    assert!(arrived > 34, "{arrived}");
}

#[test]
fn painting_keeps_markers_and_regions_as_a_fresh_look_would() {
    let rows = random_rows(&mut Random::new(5), 8);
    let scene = walkers(&rows, &[([0.0, 0.0], [7.0, 7.0], "")]).replace(
        r#""go": ("#,
        r#""go": (repeat: true, target: nearest("wall"), on: [
            (every: 0.05, do: [calc("Position = floor(random((0, 0), (8, 8)))"), if(when: chance(), then: [paint("wall")], else: [paint("floor")])], to: "going", reenter: true),
        ],"#,
    );
    let (mut kept, mut fresh) = (load(&scene), load(&scene));
    let markers = |game: &Simulation| game.world().query::<&Tile>().iter().count();
    let mut counts = Vec::new();
    for _ in 0..300 {
        let save = fresh.save().unwrap();
        fresh.load_save(&save).unwrap();
        [&mut kept, &mut fresh].into_iter().for_each(|game| run(game, 1));
        assert_eq!(kept.hash(), fresh.hash());
        counts.push(markers(&kept));
    }
    counts.dedup();
    assert!(counts.len() > 10, "{counts:?}");
}

#[test]
fn a_marker_that_was_moved_or_despawned_is_replaced_when_any_tile_is_painted() {
    let scene = format!(
        r##"(
            maps: {{
                "land": (enter: [board(rows: [".###."], {LEGEND})], on: [(after: 0.5, do: [paint("wall")])]),
                "look": (reflexes: [(target: nearest("wall"), update: [idle()])]),
            }},
            entities: [(maps: ["land", "look"], components: {{"Position": (4, 0)}})],
        )"##
    );
    let markers = |game: &Simulation| {
        let mut query = game.world().query::<(Entity, &Position)>().with::<&Tile>();
        let mut all = Vec::from_iter(query.iter().map(|(entity, at)| (at.0.x, entity)));
        all.sort_by(|one, other| one.0.total_cmp(&other.0));
        all.into_iter().unzip::<_, _, Vec<_>, Vec<_>>()
    };
    let mut game = play(&scene, 5);
    let (_, before) = markers(&game);
    game.world().get::<&mut Position>(before[0]).unwrap().0.x = 1.25;
    game.world_mut().despawn(before[1]).unwrap();
    run(&mut game, 60);
    let (places, after) = markers(&game);
    assert_eq!((places, after[2]), (vec![1.0, 2.0, 3.0, 4.0], before[2]));
}

#[test]
fn on_a_large_board_the_far_wait_their_turn_even_if_they_start_in_a_wall() {
    let mut rows = vec![".".repeat(70); 70];
    rows[..69].iter_mut().for_each(|row| row.replace_range(5..6, "#"));
    rows[34].replace_range(65..66, "#");
    let wait = |from: [f32; 2]| {
        let mut game = load(&walkers(&rows, &[(from, [0.0, 35.0], "")]));
        let places = Vec::from_iter((0..60).map(|_| (run(&mut game, 1), get::<Position>(&game, "0").0).1));
        places.windows(2).filter(|pair| pair[0] == pair[1]).count()
    };
    let [near, far, walled_in] = [[8.0, 35.0], [64.0, 35.0], [65.0, 35.0]].map(wait);
    assert!(near < 5 && far > 15 && walled_in > 15, "{near}, {far}, {walled_in}");
}
