//! What expressions come to, and what is said of bad ones.

use becs_core::{Datum, Options, Scene, Simulation, Skip, TraceEvent, TraceFilter};

use crate::game;
use crate::harness::{map, map_with_others, scene};

#[test]
fn operators_and_functions_give_what_the_manual_says() {
    let cases = [
        ("1 + 2 * 3 - -4", "11"),
        ("7 / 2", "3.5"),
        ("-7 % 4", "-3"),
        ("7 % 0", "0"),
        ("9223372036854775807 + 1 == 9223372036854775807", "Bool(true)"),
        ("1 < 2 && !(2 <= 1) || false", "Bool(true)"),
        ("if(Health > 5, 'well', 'ill')", "well"),
        ("clamp(Health, 0, 4) + min(1, 2) + max(1, 2) + abs(-1) + sign(-9)", "7"),
        ("floor(-1.5) + ceil(1.2) * 10 + round(2.5) * 100", "318"),
        ("sqrt(16) + pow(2, 3) + sin(0) + cos(0) + atan2(0, 1)", "13"),
        ("lerp(Health, 20, 0.25)", "12.5"),
        ("length(vec2(3, 4)) + dot((1, 2), (3, 4)) + distance((1, 1, 1), (1, 1, 3))", "18"),
        ("normalize((0, Health)).y + normalize(vec2(0)).x", "1"),
        ("(vec3((1, 2), 3) * 2).zx.y", "2"),
        ("x.Health + z.Health + self.Health", "14"),
        ("value('Health') * 2", "20"),
        ("x == y || target != none", "Bool(false)"),
        ("dt * 10 + time", "1"),
    ];
    let shows = cases.map(|(text, _)| format!("show(expr({text:?}))")).join(", ");
    map_with_others(&format!("(enter: [{shows}])")).tells(&[&cases.map(|(_, value)| value).join(" ")]);
}

#[test]
fn each_assignment_sees_the_last() {
    map(r#"(enter: [calc("Stats.a = 2; Stats.b = Stats.a * 3; Stats.a += Stats.b; Stats.a /= 16;"), show(field("Stats.a"))])"#).tells(&["0.5"]);
}

#[test]
fn three_buyers_cannot_spend_the_same_gold() {
    let stage = scene(
        r#"declare: (resources: {"Game": (gold: int(25))}),
        maps: {"m": (fallback: [
            (update: [calc(if: "Game.gold >= 10", do: "Game.gold -= 10")]),
            (enter: [note("broke")]),
        ])},
        entities: [(count: 3, prefab: "actor", maps: "m")]"#,
    );
    stage.play(|game| {
        assert_eq!([(); 3].map(|()| game.step_noted()).concat(), "broke");
        assert_eq!(game.resource_field("Game.gold").unwrap(), Datum::Integer(5));
    });
}

#[test]
fn a_result_that_is_not_finite_writes_nothing_and_is_counted() {
    let stage = scene(
        r#"maps: {"m": (update: [calc("Stats.b = 7; Health = 1 / Stats.a")])},
        entities: [(name: "me", prefab: "actor", maps: "m"), (count: 9, prefab: "actor", maps: "m", set: {"Stats.a": 2})]"#,
    );
    stage.play(|game| {
        game.run(2);
        assert_eq!((game.get::<game::Stats>("me").b, game.get::<game::Health>("me").0), (0.0, 10.0));
        assert_eq!(game.skips(), [("calc", Skip::NotFinite, 2)]);
    });
}

#[test]
fn a_trace_has_the_value_of_each_part() {
    map(r#"(parallel: [(when: expr("Health / 4 > 3 || Stats.a > 0"))])"#).play(|game| {
        game.set_trace(Some(TraceFilter::default()));
        game.run(1);
        let parts = game.take_trace().into_iter().find_map(|record| match record.event {
            TraceEvent::Call { parts, .. } => {
                Some(Vec::from_iter(parts.iter().map(|(text, value)| format!("{text}: {value}"))))
            }
            _ => None,
        });
        let expected = [
            "Health: 10.0",
            "Health / 4: 2.5",
            "Health / 4 > 3: false",
            "Stats.a: 0.0",
            "Stats.a > 0: false",
        ];
        assert_eq!(parts.unwrap()[..5], expected);
    });
}

#[test]
fn an_error_points_inside_the_expression() {
    let cases = [
        ("Health = 1 +", "1:13: expected a value, but the expression ends"),
        ("Health = (1", "1:12: expected `)`, but the expression ends"),
        ("Health = 1;\n  Stats.a = Stats.c", "2:13: unknown field `Stats.c`; did you mean `Stats."),
        (
            "Health = Helth",
            "1:10: unknown name `Helth` (`declare` adds a scene's own); did you mean `Health`?",
        ),
        (
            "Mana.left = 1",
            "1:1: unknown field `Mana.left`; expected one of `Stats.a`, `Stats.b`, `Health` (`declare` adds a scene's own)",
        ),
        ("Health = sqr(2)", "1:10: unknown function `sqr`; did you mean `sqrt`?"),
        ("Health = 1 + true", "1:14: `+` takes numbers or vectors, not true or false"),
        ("Health = (1, 2)", "1:10: expected a number, found a vector of 2"),
        ("Health = min(1)", "1:10: `min` takes two values, not 1"),
        ("Health = if(1 < 2 < 3, 1, 2)", "1:19: comparisons cannot be chained; join them with `&&`"),
        ("dt = 1", "1:1: `dt` is not a field, so it cannot be written"),
        ("Health = 1e99", "1:10: 1e99 is too large for a 32-bit number"),
        (&format!("Health = {}1", "-".repeat(500)), "1:110: operations are nested more than 100 deep"),
        (
            &format!("Health = 1{}", " ".repeat(20_000)),
            "an expression can have 16384 bytes, and this one has 20011",
        ),
    ];
    let wrong = cases.iter().filter_map(|(text, expected)| {
        // The expression starts on the second line, so each of its lines is one further down.
        let scene = Scene::from_ron(&format!("(maps: {{\"m\": (update: [calc(\"\n{text}\")])}})")).unwrap();
        let error = Simulation::new(game::registry(), Options::default()).load(&scene).unwrap_err();
        let at = error.location().unwrap();
        let found = if at.line > 1 {
            format!(
                "{}:{}: {}",
                at.line - 1,
                at.column,
                error.to_string().lines().next()?.split_once(": ")?.1
            )
        } else {
            error.message().to_owned()
        };
        (!found.starts_with(expected)).then_some(found)
    });
    assert_eq!(Vec::from_iter(wrong), [""; 0]);
}
