use std::f32::consts::{FRAC_PI_2, PI};

use becs_core::input::Key;
use becs_core::{Recipient, Simulation, Symbol};
use becs_std_behaviors::{Angle, Collider, Position, Rotation, Velocity};
use glam::{Vec3, vec3};

use crate::support::{error, get, load, run};

/// A character of 1 by 2, standing at the origin with a wall 0.5 to its right. The ground ends at x = −3.
fn scene(components: &str, map: &str) -> String {
    format!(
        r#"(events: ["begin", "end"],
        actions: {{"move": (kind: vector), "steer": (kind: axis), "jump": (), "sprint": ()}},
        bindings: {{"move": [keys(up: w, down: s, left: a, right: d)], "steer": [keys(left: q, right: e)],
                    "jump": [key(space)], "sprint": [key(shift)]}},
        maps: {{"map": ({map})}},
        prefabs: {{"body": (components: {{"Controller": (player: 0), "Position": (0, 1), "Velocity": (0, 0),
            "Character": (), "Pace": 1, "Collider": (size: (1, 2)), "Contacts": ()}})}},
        entities: [
            (name: "it", prefab: "body", components: {{{components}}}, maps: "map"),
            (components: {{"Position": (0, -1), "Collider": (size: (6, 2), solid: true)}}),
            (name: "wall", components: {{"Position": (3, 2), "Collider": (size: (4, 4), solid: true)}}),
        ])"#
    )
}

struct Player(Simulation);

impl Player {
    fn new(components: &str, map: &str) -> Self {
        Self(load(&scene(components, map)))
    }

    /// Holds these keys, and no others, for some ticks.
    fn hold(&mut self, keys: &[Key], ticks: u32) -> &mut Self {
        for key in [Key::W, Key::A, Key::S, Key::D, Key::Q, Key::E, Key::Space, Key::Shift] {
            self.0.input_mut().key(key, keys.contains(&key));
        }
        run(&mut self.0, ticks);
        self
    }

    fn send(&mut self, event: &str) -> &mut Self {
        self.0.send_named(Recipient::Everyone, Symbol::new(event));
        self
    }

    fn velocity(&self) -> Vec3 {
        get::<Velocity>(&self.0, "it").0
    }

    fn at(&self) -> Vec3 {
        get::<Position>(&self.0, "it").0
    }

    #[track_caller]
    fn moves(&mut self, x: f32, y: f32, z: f32) -> &mut Self {
        assert!(self.velocity().abs_diff_eq(vec3(x, y, z), 1e-4), "{} is not {x}, {y}, {z}", self.velocity());
        self
    }
}

const ALOFT: &str = r#""Position": (-20, 20)"#;

#[test]
fn moving_drives_only_the_axes_of_its_plane() {
    let falling = format!(r#"{ALOFT}, "Velocity": (9, -2, 1)"#);
    let with = |arguments: &str| Player::new(&falling, &format!("update: [move({arguments})]"));
    with("").hold(&[Key::A], 1).moves(-4.0, -2.0, 1.0).hold(&[], 1).moves(0.0, -2.0, 1.0);
    with("speed: 2, plane: xy").hold(&[Key::W, Key::D], 1).moves(2f32.sqrt(), 2f32.sqrt(), 1.0);
    with("plane: xz").hold(&[Key::W], 1).moves(0.0, -2.0, -4.0);
    with("acceleration: 30")
        .hold(&[Key::A], 4)
        .moves(7.0, -2.0, 1.0)
        .hold(&[Key::A], 60)
        .moves(-4.0, -2.0, 1.0);
}

#[test]
fn moving_can_be_relative_to_the_facing() {
    let mut flat =
        Player::new(&format!(r#"{ALOFT}, "Angle": {PI}"#), "update: [move(plane: xy, relative: true)]");
    flat.hold(&[Key::W], 1).moves(-4.0, 0.0, 0.0).hold(&[Key::D], 1).moves(0.0, 4.0, 0.0);
    // A quarter turn about y takes −z to −x.
    let turned = format!(r#"{ALOFT}, "Rotation": (0, 0.70710677, 0, 0.70710677)"#);
    let mut deep = Player::new(&turned, "update: [move(plane: xz, relative: true)]");
    deep.hold(&[Key::W], 1).moves(-4.0, 0.0, 0.0).hold(&[Key::D], 1).moves(0.0, 0.0, -4.0);
}

#[test]
fn turning_takes_the_short_way_at_its_rate_and_stops_on_the_heading() {
    let mut player = Player::new(r#""Angle": 3, "Rotation": (0, 0, 0, 1)"#, "update: [turn(6)]");
    let mut angle_after = |keys: &[Key], ticks| get::<Angle>(&player.hold(keys, ticks).0, "it").0;
    assert_eq!(angle_after(&[], 5), 3.0);
    assert!((angle_after(&[Key::S], 3) - (3.3 - 2.0 * PI)).abs() < 1e-5);
    assert!((angle_after(&[Key::S], 60) + FRAC_PI_2).abs() < 1e-5);
    let facing = get::<Rotation>(&player.hold(&[Key::D], 60).0, "it").0 * Vec3::NEG_Z;
    assert!(facing.abs_diff_eq(Vec3::X, 1e-5), "{facing}");

    let mut tank = Player::new(r#""Angle": 0"#, r#"update: [turn(rate: 2, action: "steer")]"#);
    assert!((get::<Angle>(&tank.hold(&[Key::E], 30).0, "it").0 + 1.0).abs() < 1e-5);
}

#[test]
fn modifiers_multiply_in_any_order_and_end_with_their_node() {
    let map = r#"update: [sprint(2), move(10)], states: [
        (name: "dry", on: [(event: "begin", to: "mud")]),
        (name: "mud", late_update: [modify_speed(0.5), modify_speed(0.3)], on: [(event: "end", to: "dry")])]"#;
    let (walk, run) = (&[Key::A][..], &[Key::A, Key::Shift][..]);
    let mut player = Player::new(ALOFT, map);
    player.hold(walk, 2).moves(-10.0, 0.0, 0.0).hold(run, 2).moves(-20.0, 0.0, 0.0);
    player.send("begin").hold(run, 9).moves(-3.0, 0.0, 0.0).hold(walk, 2).moves(-1.5, 0.0, 0.0);
    player.send("end").hold(walk, 2).moves(-10.0, 0.0, 0.0);
    let absurd = "update: [modify_speed(1e30), modify_speed(1e30), move()]";
    Player::new(ALOFT, absurd).hold(&[], 3).moves(0.0, 0.0, 0.0);
}

#[test]
fn crouching_slows_and_lowers_the_head_but_not_the_feet() {
    let map = r#"update: [move()], parallel: [(when: held("jump"), update: [crouch(height: 0.25)], exit: [stand()])]"#;
    let mut player = Player::new(ALOFT, map);
    let shape = |player: &Player| get::<Collider>(&player.0, "it");
    player.hold(&[Key::Space, Key::A], 5).moves(-2.0, 0.0, 0.0);
    assert_eq!((shape(&player).size.y, shape(&player).offset.y), (0.5, -0.75));
    player.hold(&[Key::A], 2).moves(-4.0, 0.0, 0.0);
    assert_eq!((shape(&player).size.y, shape(&player).offset.y), (2.0, 0.0));
}

/// Gravity takes 0.5 from the upward speed in each tick.
fn jumper(components: &str, arguments: &str) -> Player {
    let map =
        format!("update: [move(12), gravity(30), jump(speed: 10, {arguments})], late_update: [integrate()]");
    let mut player = Player::new(components, &map);
    player.hold(&[], 1);
    player
}

#[test]
fn a_jump_rises_to_its_height_once_and_less_if_released() {
    let mut player = jumper("", "");
    // (10 + 9.5 + .. + 0.5) / 60
    assert!((player.hold(&[Key::Space], 20).at().y - 1.0 - 1.75).abs() < 1e-4);
    player.hold(&[Key::Space], 30).moves(0.0, 0.0, 0.0);
    player
        .hold(&[], 1)
        .hold(&[Key::Space], 2)
        .hold(&[], 1)
        .moves(0.0, 4.5, 0.0)
        .hold(&[], 1)
        .moves(0.0, 4.0, 0.0);
    player.hold(&[Key::Space], 1).moves(0.0, 3.5, 0.0);
}

#[test]
fn a_jump_forgives_a_press_that_is_a_little_late_or_early() {
    // At 0.2 a tick, the 18th takes it off the edge.
    let late =
        |ticks: u32| jumper("", "").hold(&[Key::A], 18 + ticks).hold(&[Key::Space], 1).velocity().y > 0.0;
    assert_eq!([5, 6].map(late), [true, false]);
    // Falling 1 takes 15 ticks, so the 16th is the first on the ground.
    let early = |tick: u32| {
        jumper(r#""Position": (0, 1.99)"#, "").hold(&[], tick - 2).hold(&[Key::Space], 17 - tick).velocity().y
            > 0.0
    };
    assert_eq!([10, 9].map(early), [true, false]);
}

#[test]
fn air_jumps_are_counted_and_come_back_on_landing() {
    let mut player = jumper("", "air_jumps: 1");
    for _ in 0..2 {
        let jumps = [(); 3].map(|()| player.hold(&[], 2).hold(&[Key::Space], 1).velocity().y == 10.0);
        assert_eq!(jumps, [true, true, false]);
        player.hold(&[], 60);
    }
}

#[test]
fn a_climber_goes_up_the_wall_and_over_its_top_or_leaps_off() {
    let map = r#"late_update: [integrate()], states: [
        (name: "climb", update: [climb(3)], on: [
            (started: "jump", do: [leap(up: 7, away: 2)], to: "free"),
            (when: compare(field: "Position.y", above: 5.1), to: "free")]),
        (name: "free", update: [gravity(30)])]"#;
    let mut player = Player::new(r#""Position": (0.5, 2)"#, map);
    assert!(player.hold(&[Key::W], 20).hold(&[], 9).at().abs_diff_eq(vec3(0.5, 3.0, 0.0), 1e-4));
    player.hold(&[Key::Space], 1).moves(-2.0, 6.5, 0.0);

    let mut player = Player::new(r#""Position": (0.5, 2)"#, map);
    let at = player.hold(&[Key::W], 120).at();
    assert!(at.x > 0.5 && (at.y - 5.0).abs() < 0.01, "{at}");
    Player::new(r#""Position": (-20, 2)"#, map).hold(&[Key::Space], 1).moves(0.0, 6.5, 0.0);
}

#[test]
fn a_swimmer_loses_its_plunge_and_drifts_up() {
    let mut player =
        Player::new(&format!(r#"{ALOFT}, "Velocity": (0, -9)"#), "update: [swim(drag: 6, buoyancy: 1)]");
    // A tenth of the difference goes in each tick.
    player.hold(&[Key::A], 2).moves(-0.57, -7.1, 0.0).hold(&[Key::A], 200).moves(-3.0, 1.0, 0.0);
}

#[test]
fn a_flyer_gathers_speed_rises_and_comes_to_a_hover() {
    let mut player =
        Player::new(ALOFT, r#"update: [fly(speed: 6, acceleration: 30, plane: xz, rise: "jump")]"#);
    player.hold(&[Key::W], 4).moves(0.0, 0.0, -2.0);
    player
        .hold(&[Key::W, Key::Space], 60)
        .moves(0.0, 18f32.sqrt(), -(18f32.sqrt()))
        .hold(&[], 13)
        .moves(0.0, 0.0, 0.0);
}

#[test]
fn an_ai_drives_the_same_behaviors_and_yields_to_a_takeover() {
    let map = r#"parallel: [
        (states: [(name: "calm", on: [(event: "begin", to: "charmed")]),
                  (name: "charmed", target: named("wall"), enter: [take_over()], exit: [hand_back()],
                   update: [press_toward(forced: true)], on: [(event: "end", to: "calm")])]),
        (update: [press(action: "move", value: (0, -0.5)), press("sprint"), sprint(2), move(speed: 5, plane: xy)]),
        (when: taken_over(), update: [modify_speed(3)])]"#;
    let mut player = Player::new(r#""Controller": (player: None), "Position": (-9, 11)"#, map);
    player.hold(&[Key::A], 3).moves(0.0, -5.0, 0.0);
    player.send("begin").hold(&[], 4).moves(12.0, -9.0, 0.0).send("end").hold(&[], 5).moves(0.0, -5.0, 0.0);
}

#[test]
fn fleeing_from_the_very_same_spot_picks_a_way() {
    let map =
        |away| format!(r#"target: named("self"), update: [press_toward(away: {away}), move(plane: xy)]"#);
    let components = format!(r#"{ALOFT}, "Controller": (player: None)"#);
    Player::new(&components, &map(true)).hold(&[], 2).moves(4.0, 0.0, 0.0);
    Player::new(&components, &map(false)).hold(&[], 2).moves(0.0, 0.0, 0.0);
}

#[test]
fn blocks_are_counted() {
    let map = r#"update: [move()], on: [(event: "begin", do: [block("move")]), (event: "end", do: [unblock("move")])]"#;
    let mut player = Player::new(ALOFT, map);
    player.send("begin").send("begin").send("end").hold(&[Key::A], 2).moves(0.0, 0.0, 0.0);
    player.send("end").hold(&[Key::A], 2).moves(-4.0, 0.0, 0.0);
}

#[test]
fn a_default_action_is_needed_only_where_it_is_used() {
    load(r#"(actions: {"go": (kind: axis)}, maps: {"m": (update: [move(action: "go")])})"#);
    let message = error(r#"(actions: {"go": (kind: axis)}, maps: {"m": (update: [move()])})"#);
    assert!(message.contains("action `move`"), "{message}");
}

#[test]
fn bad_characters_are_refused() {
    for (call, cause) in [
        ("move(-1)", "`speed` cannot be negative"),
        ("move(acceleration: 0)", "`acceleration`"),
        (r#"move(action: "jump")"#, "`jump` is of kind button"),
        ("move(sped: 1)", "`sped`"),
        ("turn(0)", "`rate`"),
        ("jump(release: 2)", "`release`"),
        ("crouch(height: 1.5)", "`height`"),
        ("swim(drag: 0)", "`drag`"),
        ("modify_speed(-1)", "`factor`"),
        (r#"press(action: "jump", value: (1, 1))"#, "`value` is a number"),
    ] {
        let message = error(&scene("", &format!("update: [{call}]")));
        assert!(message.contains(cause), "{call}: {message}");
    }
}

#[test]
fn modifiers_slow_a_decision_too() {
    let map = r#"target: named("wall"), update: [approach(speed: 8), modify_speed(0.25)]"#;
    Player::new(r#""Position": (-20, 2)"#, map).hold(&[], 2).moves(2.0, 0.0, 0.0);
}
