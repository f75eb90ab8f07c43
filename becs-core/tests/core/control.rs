//! Entities and maps coming and going, and nodes controlled from outside.

use becs_core::Control::{Pause, Restart, Resume, SwitchOff, SwitchOn};

use crate::game::{Health, Journal, Log, Stats};
use crate::harness::{map, scene};

#[test]
fn a_despawn_runs_every_active_exit_once_with_components_readable() {
    scene(
        r#"maps: {
            "victim": (exit: [last_words()], sequence: [
                (exit: [note("outer")], parallel: [(update: [work(9)], exit: [note("inner")])]),
                (exit: [note("never")]),
            ]),
            "killer": (on: [(after: 0.1, do: [despawn("me")])]),
        },
        entities: [(name: "me", prefab: "actor", maps: "victim"), (count: 2, maps: "killer")]"#,
    )
    .with(|registry| {
        let last_words =
            |health: &Health, why: becs_core::Trigger, mut journal: becs_core::ResMut<Journal>| {
                journal.0.push(format!("{} by {}", health.0, why.cause()));
            };
        registry.behavior("last_words", last_words).map(drop)
    })
    .play(|game| {
        assert_eq!([(); 3].map(|()| game.step_noted()), ["", "inner outer 10 by a despawn", ""]);
        assert_eq!((game.entity("me"), game.report().despawned, game.world().len()), (None, 1, 2));
    });
}

#[test]
fn a_prefab_gets_the_same_hooks_however_it_is_spawned() {
    scene(
        r#"maps: {"life": (enter: [show(field("Health"))], update: [say("u")]), "nest": (enter: [hatch("chick")])},
        prefabs: {"chick": (prefab: "actor", maps: "life")},
        entities: [(prefab: "chick"), (maps: "nest")]"#,
    )
    .play(|game| {
        game.spawn("chick").unwrap();
        let by_hand = game.world_mut().spawn((Log::default(), Stats::default(), Health(10.0)));
        game.add_map(by_hand, "life").unwrap();
        game.run(2);
        let mut logs: Vec<_> = game.world().query::<&Log>().iter().map(|log| log.0.join(" ")).collect();
        logs.sort();
        assert_eq!(logs, ["10 u", "10 u u", "10 u u", "10 u u"], "the hatched one starts a tick later");
    });
}

#[test]
fn maps_are_added_and_removed_at_commit() {
    scene(
        r#"maps: {
            "m": (update: [say("m")], on: [(event: "go", do: [add_map("buff")]), (event: "back", do: [remove_map("buff")])]),
            "buff": (@buff, update: [say("b")]),
        },
        entities: [(name: "me", prefab: "actor", maps: "m")]"#,
    )
    .play(|game| {
        game.hear("go").hear("go").tells(&["m", "+buff m b"]);
        game.hear("back").tells(&["m b -buff", "m"]);
    });
}

#[test]
fn owned_spawns_leave_with_their_node_and_take_their_own_along() {
    scene(
        r#"maps: {
            "m": (states: [
                (enter: [hatch(prefab: "menu", owned: true), hatch("actor")], on: [(event: "go", to: "game")]),
                (name: "game"),
            ]),
            "menu": (enter: [hatch(prefab: "button", owned: true)], exit: [note("menu")]),
            "button": (exit: [note("button")]),
        },
        prefabs: {"menu": (maps: "menu"), "button": (maps: "button")},
        entities: [(name: "me", maps: "m")]"#,
    )
    .play(|game| {
        game.run(3);
        assert_eq!(game.world().len(), 4);
        assert_eq!(game.hear("go").step_noted(), "menu button");
        assert_eq!(game.world().len(), 2);
    });
}

#[test]
fn a_pause_is_counted_freezes_timers_misses_events_and_still_draws() {
    map(r#"(parallel: [(name: "p", update: [say("u")], draw: [note("drawn")],
        on: [(after: 0.2, do: [say("timer")]), (event: "ping", do: [say("ping")])])])"#)
    .play(|game| {
        game.tells(&["u"]);
        game.order(Pause, "p").order(Pause, "p").hear("ping").tells(&["", "", ""]);
        game.draw(0.5).unwrap();
        assert_eq!(game.step_noted(), "drawn");
        game.order(Resume, "p").tells(&[""]);
        game.order(Resume, "p").tells(&["u", "timer u"]);
    });
}

#[test]
fn a_group_pauses_its_maps_and_those_added_meanwhile() {
    scene(
        r#"maps: {
            "world": (group: "play", update: [say("world")]),
            "late": (group: "play", update: [say("late")]),
            "menu": (update: [say("menu")]),
        },
        entities: [(name: "me", prefab: "actor", maps: ["world", "menu"])]"#,
    )
    .play(|game| {
        let me = game.id("me");
        game.tells(&["world menu"]);
        game.pause_group("play").unwrap();
        game.pause_group("play").unwrap();
        game.add_map(me, "late").unwrap();
        game.resume_group("play").unwrap();
        game.tells(&["menu", "menu"]);
        game.resume_group("play").unwrap();
        game.tells(&["world menu late"]);
    });
}

#[test]
fn a_node_can_be_switched_off_and_on_and_restarted() {
    map(r#"(reflexes: [(@hi, sequence: [(@a), (@b, update: [work(9)])]), (@lo)])"#).play(|game| {
        game.tells(&["+hi +a -a +b"]);
        game.order(Restart, "hi").tells(&["-b -hi +hi +a -a +b"]);
        game.order(SwitchOff, "hi").order(SwitchOff, "hi").tells(&["-b -hi +lo"]);
        game.order(SwitchOn, "hi").tells(&[""]);
        game.order(SwitchOn, "hi").tells(&["-lo +hi +a -a +b"]);
    });
}

#[test]
fn a_behaviors_order_takes_effect_in_the_next_decide() {
    map(r#"(enter: [order(node: "p", order: pause)], parallel: [(name: "p", update: [say("u")])])"#)
        .tells(&["u", "", ""]);
}

#[test]
fn an_owner_takes_along_whatever_is_left_of_what_it_owns() {
    for directly in [false, true] {
        scene(
            r#"maps: {"m": (update: [hatch(prefab: "actor", owned: true)])},
            entities: [(name: "me", maps: "m"), (name: "other", maps: "m")]"#,
        )
        .play(|game| {
            game.run(5);
            let me = game.id("me");
            // `me` spawned the even ids: take out its first, its last and one between.
            let all: Vec<_> = game.world().iter().map(|entity| entity.entity()).collect();
            all.into_iter().filter(|one| [2, 6, 10].contains(&one.id())).for_each(|one| game.despawn(one));
            game.run(1);
            assert_eq!(game.world().len(), 2 + 12 - 3);
            if directly {
                game.world_mut().despawn(me).unwrap()
            } else {
                game.despawn(me)
            }
            game.run(1);
            assert_eq!(game.world().len(), 1 + 7);
        });
    }
}
