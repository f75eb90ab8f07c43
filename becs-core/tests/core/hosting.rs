//! What a host relies on beyond the tick: the kinds of errors, systems, and its own names.

use std::io;

use becs_core::*;
use serde::{Deserialize, Deserializer, Serialize};

use crate::game;
use crate::harness::map;

fn load(registry: Registry, text: &str) -> Result<Vec<Warning>, Error> {
    Simulation::new(registry, Options::default()).load(&Scene::from_ron(text)?)
}

#[test]
fn errors_can_be_told_apart_without_reading_them() {
    let kind = |text| load(game::registry(), text).unwrap_err().kind();
    assert_eq!(kind("(mapz: {})"), ErrorKind::Invalid);
    assert_eq!(kind("(version: 2)"), ErrorKind::Newer);
    assert_eq!(kind("(entities: [(count: 99000000)])"), ErrorKind::Limit(Limit::Entities));
    let missing = Scene::open("nowhere.ron", &Registry::new(), &Limits::default());
    assert_eq!(missing.unwrap_err().kind(), ErrorKind::Io(io::ErrorKind::NotFound));

    let mut game = Simulation::new(game::registry(), Options::default());
    game.run_phase(Phase::Input).unwrap();
    assert_eq!(game.save().unwrap_err().kind(), ErrorKind::Busy);
}

#[test]
fn a_scene_that_gives_no_version_is_of_the_first() {
    assert_eq!(Scene::from_ron("()").unwrap().version, 1);
}

#[test]
fn a_system_that_fails_stops_the_simulation() {
    let stage = map("()").with(|registry| {
        registry.system("pump", Phase::Update, |_| Err(Error::new("the well is dry"))).map(drop)
    });
    stage.play(|game| {
        assert_eq!(game.tick().unwrap_err().to_string(), "the system `pump` failed: the well is dry");
        assert!(matches!(game.tick(), Err(TickError::System { .. })));
        assert_eq!(game.save().unwrap_err().kind(), ErrorKind::Stopped);
    });
}

#[test]
fn an_unknown_node_or_group_is_refused() {
    map(r#"(group: "play", states: [(name: "idle")])"#).play(|game| {
        let me = game.id("me");
        assert_eq!(game.control(me, Control::Pause, "idel").unwrap_err().suggestion(), Some("idle"));
        assert_eq!(game.pause_group("plya").unwrap_err().suggestion(), Some("play"));
    });
}

#[test]
fn an_events_payload_is_checked() {
    #[derive(Clone, Copy, Serialize, Deserialize, Fields)]
    struct Gift(i32);

    let mut registry = Registry::new();
    let check = |gift: &Gift| if gift.0 > 0 { Ok(()) } else { Err("a gift is positive".into()) };
    registry.event::<Gift>("gift").unwrap().check(check);
    let giving = |amount| {
        load(registry.clone(), &format!(r#"(maps: {{"m": (enter: [emit(event: gift({amount}))])}})"#))
    };
    giving(1).unwrap();
    assert!(giving(-1).unwrap_err().message().contains("a gift is positive"));
}

#[test]
fn a_duration_has_the_ticks_of_the_game_that_it_is_in() {
    let ticks = |seconds, rate| Seconds::new(seconds).ticks(Delta::new(rate, 0));
    assert_eq!([ticks(0.5, 60), ticks(0.5, 10), ticks(0.26, 10), ticks(0.001, 10)], [30, 5, 3, 1]);
    assert_eq!([ticks(0.0, 60), ticks(-1.0, 60), ticks(f64::NAN, 60), ticks(1e30, 60)], [0, 0, 0, u32::MAX]);
}

#[test]
fn a_librarys_names_are_checked_if_the_scene_defines_any() {
    const TUNES: Namespace = Namespace::new("tune");

    #[derive(Clone, Serialize, Fields)]
    struct Tune<const DEFINES: bool>(Symbol);

    impl<'de, const DEFINES: bool> Deserialize<'de> for Tune<DEFINES> {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let name = Symbol::deserialize(deserializer)?;
            if DEFINES {
                TUNES.define(name)
            } else {
                TUNES.mention(name)
            }
            Ok(Self(name))
        }
    }

    let warnings = |components: &str| {
        let mut registry = Registry::new();
        registry.component::<Tune<true>>("Score").unwrap();
        registry.component::<Tune<false>>("Hums").unwrap();
        let warnings = load(registry, &format!("(entities: [(components: {{{components}}})])")).unwrap();
        Vec::from_iter(warnings.iter().map(|warning| warning.to_string().lines().next().unwrap().to_owned()))
    };
    assert_eq!(warnings(r#""Hums": "walz""#), [""; 0]);
    assert_eq!(warnings(r#""Hums": "waltz", "Score": "waltz""#), [""; 0]);
    let [warning] = &warnings(r#""Hums": "walz", "Score": "waltz""#)[..] else { panic!("one warning") };
    assert!(warning.ends_with(":1:35: the scene has no tune `walz`; did you mean `waltz`?"), "{warning}");
}

#[test]
fn a_host_gets_handles_only_for_what_is_loaded() {
    crate::harness::scene(r#"actions: {"jump": ()}, maps: {"walk": ()}"#).play(|game| {
        assert_eq!(game.prefab_name("actor").unwrap(), "actor".into());
        assert_eq!(game.map_name("walk").unwrap(), "walk".into());
        assert_eq!(game.action("jump").ok(), game.input().actions().get("jump"));
        assert_eq!(game.prefab_name("actro").unwrap_err().suggestion(), Some("actor"));
        assert_eq!(game.map_name("wlak").unwrap_err().suggestion(), Some("walk"));
        assert_eq!(game.action("jmup").unwrap_err().suggestion(), Some("jump"));
    });
}
