//! The components, resources, events and constants that scenes declare.

use becs_core::glam::Vec2;
use becs_core::{Data, Datum, Format, Limits, Options, Scene, Simulation, Snapshot, Symbol};

use crate::game;
use crate::harness::{Game, Stage, scene};

const TOWER: &str = r#"level: int(1), range: 4, aim: (0, 0), armed: false, kind: "bolt", prey: None"#;

fn towers(members: &str) -> Stage {
    scene(&format!(
        r#"declare: (
            constants: {{"base": 10, "price": expr("base * 2")}},
            components: {{"Tower": ({members})}},
            resources: {{"Game": (gold: int(120))}},
            events: {{"bounty": (gold: int(0))}},
        ),
        maps: {{"m": (
            when: has("Tower"),
            on: [
                (event: "go", do: [calc("Tower.level += 1"), calc("Game.gold -= price"), emit(event: bounty(gold: expr("Tower.level")), after: 0.3)]),
                (event: "bounty", do: [calc("Game.gold += event.gold")]),
                (changed: "Tower.level", do: [say("up")]),
            ],
        )}},
        entities: [(name: "me", prefab: "actor", components: {{"Tower": (level: 3)}}, maps: "m")]"#
    ))
}

fn tower(game: &Game) -> String {
    game.components(game.id("me")).unwrap().get("Tower").unwrap().to_string()
}

fn gold(game: &Simulation) -> Datum {
    game.resource_field("Game.gold").unwrap()
}

#[test]
fn they_work_in_prefabs_conditions_handlers_and_events() {
    towers(TOWER).play(|game| {
        game.run(1);
        assert_eq!(game.hear("go").step() + &game.step(), "up");
        assert_eq!(gold(game), Datum::Integer(100));
        game.run(3);
        assert_eq!(gold(game), Datum::Integer(104));
        assert_eq!(
            tower(game),
            r#"(level: 4, range: 4.0, aim: (0.0, 0.0), armed: false, kind: "bolt", prey: None)"#
        );
    });
}

#[test]
fn a_host_reads_and_writes_them_by_name_and_the_hash_sees_it() {
    towers(TOWER).play(|game| {
        let me = game.id("me");
        let writes: [(_, Datum); 4] = [
            ("Tower.aim", Vec2::Y.into()),
            ("Tower.armed", true.into()),
            ("Tower.kind", Symbol::new("ice").into()),
            ("Tower.prey", me.into()),
        ];
        for (path, value) in writes {
            let before = (game.hash(), game.checksum());
            game.set_field(me, path, value).unwrap();
            assert_eq!(game.field(me, path).unwrap(), value);
            assert!(game.hash() != before.0 && game.checksum() != before.1, "{path}");
        }
        assert_eq!(
            game.set_field(me, "Tower.range", true).unwrap_err().message(),
            "`Tower.range` holds a number, not true or false"
        );
        assert!(
            game.set_field(me, "Tower.range", f32::NAN).is_err()
                && game.set_resource_field("Tower.range", 1).is_err()
        );
        game.remove_named(me, "Tower").unwrap();
        assert!(game.field(me, "Tower.level").is_err());
        game.insert_named(me, "Tower", &Data::from_ron("(range: 9)").unwrap()).unwrap();
        assert_eq!(
            [game.field(me, "Tower.range").unwrap(), game.field(me, "Tower.level").unwrap()],
            [9.0.into(), 1.into()]
        );
    });
}

#[test]
fn snapshots_and_saves_keep_them_and_the_events_on_their_way() {
    towers(TOWER).play(|game| {
        let (me, mut snapshot) = (game.id("me"), Snapshot::default());
        game.set_field(me, "Tower.prey", me).unwrap();
        game.hear("go").run(2);
        game.snapshot(&mut snapshot).unwrap();
        let mut opened = Simulation::new(game::registry(), game.options().clone());
        opened.load_save(&game.save().unwrap()).unwrap();
        game.run(5);
        (0..5).for_each(|_| opened.tick().unwrap());
        assert_eq!((opened.hash(), gold(&opened)), (game.hash(), Datum::Integer(104)));
        game.restore(&snapshot).unwrap();
        assert_eq!(gold(game), Datum::Integer(100));
        game.run(5);
        assert_eq!(game.hash(), opened.hash());
    });
}

#[test]
fn a_reload_adds_removes_and_reorders_members() {
    towers(TOWER).play(|game| {
        let me = game.id("me");
        game.set_field(me, "Tower.range", 6.5).unwrap();
        game.hear("go").run(1);
        let warnings = game
            .reload(&towers("heat: (1, 2, 3, 4), range: 1, kind: 0, level: int(1), rate: double(0.5)").scene)
            .unwrap();
        assert_eq!(
            Vec::from_iter(warnings.iter().map(ToString::to_string)),
            ["`Tower.kind` was a name and is now a number, so it starts afresh"]
        );
        assert_eq!(tower(game), "(heat: (1.0, 2.0, 3.0, 4.0), range: 6.5, kind: 0.0, level: 4, rate: 0.5)");
        game.run(4);
        assert_eq!(gold(game), Datum::Integer(104));
    });
}

#[test]
fn json_keeps_every_type() {
    let stage = towers(TOWER);
    let scene =
        Scene::parse("towers", &stage.scene.to_text(Format::Json).unwrap(), Format::Json, &Limits::default())
            .unwrap();
    let script = |game: &mut Game| game.hear("go").run(5);
    assert_eq!(stage.play(script), Stage { scene, ..stage }.play(script));
}

#[test]
fn many_types_fit_on_one_entity() {
    let each = |item: fn(usize) -> String| Vec::from_iter((0..144).map(item)).join(", ");
    let (declared, given) = (each(|n| format!(r#""C{n}": (n: {n})"#)), each(|n| format!(r#""C{n}": ()"#)));
    let text = format!(
        r#"declare: (components: {{{declared}}}), maps: {{"m": (enter: [show(expr("C1.n + C143.n"))])}},
        entities: [(name: "me", prefab: "actor", components: {{{given}}}, maps: "m")]"#
    );
    scene(&text).tells(&["144"]);
}

#[test]
fn bad_declarations_are_refused() {
    let many = Vec::from_iter((0..145).map(|n| format!(r#""C{n}": 0"#))).join(", ");
    let cases = [
        (r#"entities: [(components: {"Mana": 1})]"#, "`declare`"),
        (r#"declare: (components: {"Health": (left: 1)})"#, "cannot declare `Health`: that name is taken"),
        (r#"declare: (components: {"A": (list: [1, 2, 3, 4, 5])})"#, "expected a number, `int(..)`, a bool"),
        (r#"declare: (components: {"A": (n: innt(1))})"#, "did you mean `int`?"),
        (
            r#"declare: (components: {"A": (level: int(1))}), entities: [(components: {"A": (levl: 2)})]"#,
            "did you mean `level`?",
        ),
        (r#"declare: (constants: {"a": expr("time")})"#, "only a constant can stand here"),
        (
            r#"declare: (events: {"big": (a: (0, 0, 0, 0), b: (0, 0, 0, 0), c: (0, 0, 0, 0), d: 0)})"#,
            "take 52 bytes, and there is room for 48",
        ),
        (&format!("declare: (components: {{{many}}})"), "there is room for 144 components"),
    ];
    for (members, cause) in cases {
        let scene = Scene::from_ron(&format!("({members})")).unwrap();
        let error = Simulation::new(game::registry(), Options::default()).load(&scene).unwrap_err();
        assert!(error.to_string().contains(cause) && error.location().is_some(), "{error}");
    }
}
