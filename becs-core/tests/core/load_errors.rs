//! Errors and warnings about scenes. In each text, `^` marks where the report must point.

use std::collections::BTreeMap;

use becs_core::{Error, Format, Limits, Options, Scene, Simulation, Warning};
use serde::{Deserialize, Serialize};

use crate::game::{self, arguments};
use crate::harness::map;

#[derive(Serialize, Deserialize)]
pub struct Inner {
    depth: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Either {
    Number(f32),
    Record(Inner),
}

#[derive(Serialize, Deserialize)]
pub struct Flat {
    #[serde(flatten)]
    inner: Inner,
}

#[derive(Serialize, Deserialize)]
pub struct Score(u64);

#[derive(Serialize, Deserialize)]
pub struct Owner(becs_core::Entity);

arguments! {
    Deep {
        plain: Option<Vec<Inner>>, flat: Option<Flat>, either: Option<Either>,
        table: Option<BTreeMap<String, Either>>, score: Option<Score>, owners: Option<Vec<Owner>>
    }
}

fn load(file: &str, marked: &str, limits: &Limits) -> Result<Vec<Warning>, Error> {
    let mut registry = game::registry();
    registry.behavior("deep", |(): (), _: &Deep| ()).unwrap();
    registry.behavior("flat", |(): (), _: &Flat| ()).unwrap();
    let scene = Scene::parse(file, &marked.replace('^', ""), Format::from_path(file).unwrap(), limits)?;
    let mut options = Options::default();
    options.limits = limits.clone();
    Simulation::new(registry, options).load(&scene)
}

fn marked_place(file: &str, marked: &str) -> Option<String> {
    let before = marked.split_once('^').unwrap().0;
    let (line, column) = (before.split('\n').count(), before.rsplit('\n').next()?.chars().count() + 1);
    Some(format!("{file}:{line}:{column}"))
}

/// Each case is a marked text and its message, followed by ` => ` and the suggestion if there is one.
#[track_caller]
pub fn refuses(file: &str, limits: &Limits, frame: &str, cases: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (part, expected) in cases {
        let text = frame.replace("...", part);
        let (message, suggestion) =
            expected.split_once(" => ").map_or((*expected, None), |(m, s)| (m, Some(s)));
        match load(file, &text, limits) {
            Err(error)
                if (
                    error.message().trim_end_matches(" (`declare` adds a scene's own)"),
                    error.suggestion(),
                    error.location().map(|at| at.to_string()),
                ) == (message, suggestion, marked_place(file, &text)) => {}
            other => wrong.push(format!("{part}\n  should give {expected}\n  and gave {other:?}")),
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub const IN_SCENE: &str = "// é\n(\n    ...\n)";
pub const IN_MAP: &str =
    "(\n  events: \"opened\", actions: {\"jump\": ()}, prefabs: {\"dog\": ()},\n  maps: {\"map\": (...)},\n)";

#[track_caller]
fn refuses_ron(frame: &str, cases: &[(&str, &str)]) {
    refuses("level.ron", &Limits::default(), frame, cases);
}

#[test]
fn a_misspelt_name_gets_its_place_and_the_nearest_valid_one() {
    refuses_ron(
        IN_MAP,
        &[
            ("update: [^gorw()]", "unknown behavior `gorw` => grow"),
            ("when: ^positiv()", "unknown condition `positiv` => positive"),
            ("target: ^amung()", "unknown finder `amung` => among"),
            ("update: [work(^tiks: 1)]", "unknown key `tiks` => ticks"),
            ("^updat: []", "unknown key `updat` => update"),
            (r#"when: positive(^"Stats.c")"#, "unknown field `Stats.c` => Stats.a"),
            (r#"when: has(^"Helth")"#, "unknown component `Helth` => Health"),
            (r#"enter: [hatch(^"dug")]"#, "unknown prefab `dug` => dog"),
            (r#"enter: [add_map(^"mop")]"#, "unknown map `mop` => map"),
            (r#"enter: [emit(^"opend")]"#, "unknown event `opend` => opened"),
            (r#"on: [(event: ^"opend")]"#, "unknown event `opend` => opened"),
            (r#"on: [(started: ^"jmup")]"#, "unknown action `jmup` => jump"),
            (r#"on: [(changed: ^"jmup")]"#, "unknown action or component `jmup` => jump"),
            (r#"on: [(changed: ^"Helth")]"#, "unknown action or component `Helth` => Health"),
            (r#"include: ^"mop""#, "unknown map `mop` => map"),
        ],
    );
    refuses_ron(
        IN_SCENE,
        &[
            (r#"entities: [(components: {^"Helth": 1})]"#, "unknown component `Helth` => Health"),
            (r#"entities: [(components: {"Stats": (^aa: 1)})]"#, "unknown key `aa` => a"),
            (r#"entities: [(set: {^"Stats.c": 1})]"#, "unknown field `Stats.c` => Stats.a"),
            (r#"prefabs: {"dog": ()}, entities: [(prefab: ^"dug")]"#, "unknown prefab `dug` => dog"),
            (
                r#"maps: {"m": (target: named(^"kat"))}, entities: [(name: "cat")]"#,
                "unknown entity `kat` => cat",
            ),
        ],
    );
}

#[test]
fn json_is_reported_like_ron() {
    refuses(
        "level.json",
        &Limits::default(),
        "{\n \"maps\": {\"é\": {\"update\": [...]}}\n}",
        &[
            (r#"{^"gorw": {}}"#, "unknown behavior `gorw` => grow"),
            (r#"{"work": {^"tiks": 1}}"#, "unknown key `tiks` => ticks"),
            (r#"{"grow": {"a": ^true}}"#, "expected a number, found `true`"),
        ],
    );
}

#[test]
fn a_wrong_type_or_role_is_explained() {
    refuses_ron(
        IN_MAP,
        &[
            (r#"update: [grow(a: ^"much")]"#, r#"expected a number, found the text "much""#),
            (
                "update: [work(ticks: ^-1)]",
                "expected a whole number from 0 to 4294967295, found the number -1",
            ),
            (
                r#"when: ^field("Health")"#,
                "`field` is no condition; to test a field, write `expr(\"Door.open\")`",
            ),
            (r#"update: [^positive("Health")]"#, "`positive` is a condition, and a behavior is needed here"),
            (
                r#"update: [^set(field: "Health", to: true)]"#,
                "`set`: `Health` holds a number, not true or false",
            ),
            ("draw: [^grow()]", "`grow` changes the game, and `draw` may only look at it"),
            ("update: [^work()]", "missing key `ticks`"),
        ],
    );
}

#[test]
fn a_name_stands_for_an_entity_and_not_for_any_other_number() {
    let frame = r#"(entities: [(name: "dog")], maps: {"m": (update: [deep(...)])})"#;
    load("level.ron", &frame.replace("...", r#"score: 1, owners: ["dog", "dog"]"#), &Limits::default())
        .unwrap();
    let not_a_number =
        |text| format!("expected a whole number from 0 to 2^64 - 1, found the text \"{text}\"");
    refuses_ron(
        frame,
        &[
            (r#"owners: ["dog"], score: ^"dog""#, &not_a_number("dog")),
            (r#"score: ^"3""#, &not_a_number("3")),
            (r#"owners: ["dog", ^"dug"]"#, "unknown entity `dug` => dog"),
        ],
    );
    refuses_ron(IN_SCENE, &[(r#"entities: [(count: ^"3")]"#, &not_a_number("3"))]);
}

#[test]
fn unknown_and_non_finite_arguments_are_refused_at_any_depth() {
    for template in [
        "deep(plain: [(depth: 1), (...)])",
        "deep(flat: (...))",
        "flat(...)",
        "deep(either: (...))",
        r#"deep(table: {"k": 1, "l": (...)})"#,
    ] {
        let frame = IN_MAP.replace("...", &format!("update: [{template}]"));
        let outcome = |part: &str| {
            let text = frame.replace("...", part);
            let place = text.contains('^').then(|| marked_place("level.ron", &text));
            (load("level.ron", &text, &Limits::default()), place.flatten())
        };
        outcome("depth: 2").0.unwrap();
        for (part, cause) in [
            ("depth: 2, ^extra: 1", "unknown key `extra`"),
            ("depth: ^NaN", "finite"),
            ("depth: ^inf", "finite"),
            ("depth: ^1e39", "too large"),
        ] {
            let (loaded, place) = outcome(part);
            let error = loaded.expect_err(&template.replace("...", part));
            assert!(
                error.message().contains(cause) && error.location().map(|at| at.to_string()) == place,
                "{template}: {error}"
            );
        }
    }
}

#[test]
fn a_malformed_node_is_refused() {
    let negative = "a duration cannot be negative, and this one is -1 seconds";
    refuses_ron(
        IN_MAP,
        &[
            (r#"states: [(name: "idle", on: [(to: ^"idel")])]"#, "unknown node `idel` => idle"),
            (r#"initial: ^"idel", states: [(name: "idle")]"#, "unknown node `idel` => idle"),
            (
                r#"on: [(to: ^"x")], states: [(name: "a", states: [(name: "x")]), (name: "b", states: [(name: "x")])]"#,
                "`x` is ambiguous: it could be `map/a/x` or `map/b/x`; write more of the path",
            ),
            (
                "states: [()], sequence: ^[()]",
                "a node has one rule, and this has both `states` and `sequence`",
            ),
            ("states: ^[]", "`states` needs at least one child"),
            (r#"states: [(name: "a"), (name: ^"a")]"#, "two children of one node are named `a`"),
            ("on: [(after: ^-1)]", negative),
            ("reflexes: [(cooldown: ^-1)]", negative),
            ("update: [wait(^-1)]", negative),
            ("states: [^(each: true)]", "`each` needs a `target`"),
            (
                r#"on: [^(after: 1, event: "opened")]"#,
                "a handler has one trigger; write another handler for each of the others",
            ),
        ],
    );
}

#[test]
fn cycles_and_idle_overrides_are_named() {
    refuses_ron(
        IN_SCENE,
        &[
            (r#"maps: {"a": (include: "b"), "b": (include: ^"a")}"#, "maps include each other: a -> b -> a"),
            (
                r#"prefabs: {"a": (prefab: ^"b"), "b": (prefab: "a")}"#,
                "prefabs are based on each other: b -> a -> b",
            ),
            (
                r#"maps: {"dog": ()}, entities: [(maps: "dog", with: {^"dug": [grow()]})]"#,
                "unknown node `dug` => dog",
            ),
            (
                r#"maps: {"dog": ()}, entities: [(maps: "dog", with: {"dog": [^grow()]})]"#,
                "`dog` has no call of `grow` to override",
            ),
            (
                r#"maps: {"m": (update: [work(1)])}, entities: [(maps: "m", with: {"m": [work(^tiks: 2)]})]"#,
                "unknown key `tiks` => ticks",
            ),
        ],
    );
}

#[test]
fn two_files_that_include_each_other_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let (a, b) = (folder.path().join("a.ron"), folder.path().join("b.json"));
    std::fs::write(&a, r#"(include: "b.json")"#).unwrap();
    std::fs::write(&b, "{\n\"include\": \"a.ron\"}").unwrap();
    let error = Scene::open(&a, &becs_core::Registry::new(), &Limits::default()).unwrap_err();
    let (a, b) = (a.display().to_string(), b.display().to_string());
    assert_eq!(error.message(), format!("files include each other: {a} -> {b} -> {a}"));
    assert_eq!(error.location().unwrap().to_string(), format!("{b}:2:12"));
}

#[test]
fn a_component_or_resource_is_not_taken_for_arguments() {
    #[derive(Clone, Default, Serialize, Deserialize, becs_core::Fields)]
    struct Weather(f32);

    let mut registry = game::registry();
    registry.resource::<Weather>("Weather").unwrap();
    registry.behavior("own", |(): (), _: &game::Stats| ()).unwrap();
    registry.behavior("shared", |(): (), _: &Weather| ()).unwrap();
    let mut simulation = Simulation::new(registry, Options::default());
    let mut load = |call: &str| {
        simulation.load(&Scene::from_ron(&format!(r#"(maps: {{"m": (update: [{call}])}})"#)).unwrap())
    };
    assert!(load("own()").unwrap_err().message().contains("components go in the first"));
    assert!(load("shared()").unwrap_err().message().contains("a resource is `Res<Weather>`"));
    load("own(a: 1, b: 2)").expect("written arguments show that it is meant");
}

#[test]
fn doubtful_scenes_load_with_a_warning() {
    for (part, message) in [
        (r#"maps: {"m": (states: [(name: "a"), ^(name: "b")])}"#, "`m/b` can never be entered"),
        (r#"maps: {"m": (sequence: [^(name: "a", cooldown: 1)])}"#, "`cooldown` has no effect on `m/a`"),
        (
            r#"maps: {"m": (update: [^strike()])}"#,
            "`strike` needs a target, and neither its node nor one above has a `target`",
        ),
        (
            r#"maps: {"m": (update: [^grow()])}, prefabs: {"rock": (maps: "m")}"#,
            "`grow` needs `Stats`, which the prefab `rock` lacks",
        ),
        (
            r#"actions: {"jump": ()}, maps: {^"m": (on: [(started: "jump", do: [despawn(self)])])}, prefabs: {"rock": (maps: "m")}"#,
            "a handler of `jump` needs `Controller`, which the prefab `rock` lacks",
        ),
        (
            r#"maps: {"m": (target: sender(), update: [strike(), ^show(field("target.Health"))])}"#,
            "`show` will not see what `strike` writes to `Health`: that call runs at the end of the phase",
        ),
        (
            r#"maps: {"m": (target: sender(), update: [strike()], states: [(update: [^show(field("target.Health"))])])}"#,
            "`show` will not see what `strike` writes to `Health`: that call runs at the end of the phase",
        ),
    ] {
        let text = IN_SCENE.replace("...", part);
        let warnings = load("level.ron", &text, &Limits::default()).unwrap();
        let said: Vec<_> = warnings
            .iter()
            .map(|warning| (warning.message(), warning.location().map(|at| at.to_string())))
            .collect();
        assert_eq!(said, [(message, marked_place("level.ron", &text))]);
    }
}

#[test]
fn a_failed_load_leaves_everything_as_it_was() {
    let addition = |last: &str| {
        Scene::from_ron(&format!(
            r#"(seed: 9, maps: {{"new": (update: [grow(a: 1)])}}, prefabs: {{"pup": (prefab: "actor", maps: "new")}},
                entities: [(name: "first", prefab: "pup"), {last}])"#
        ))
        .unwrap()
    };
    map(r#"(update: [work(9), say("u")])"#).play(|game| {
        game.tells(&["u"]);
        let before = game.hash();
        game.load(&addition(r#"(prefab: "nothing")"#)).unwrap_err();
        assert_eq!((game.hash(), game.entity("first")), (before, None));
        assert!(game.spawn("pup").is_err() && game.map("new").is_err());

        game.load(&addition("()")).unwrap();
        game.tells(&["u"]);
        assert_eq!(game.get::<game::Stats>("first").a, 1.0);
    });
}
