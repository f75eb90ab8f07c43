//! Links between entities, and what despawns do to them.

use becs_core::{
    Commands, Dropped, Entity, Error, Registry, RelationName, Scene, Snapshot, Symbol, Values, Who,
};

use crate::game::arguments;
use crate::harness::{Game, Stage, scene};

arguments! {
    Join { relation: RelationName, owner: Who }
    Recruit { prefab: becs_core::PrefabName, relation: RelationName }
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("join", |values: Values, args: &Join, mut commands: Commands| {
        commands.relate(args.relation, commands.myself(), values.entity(&args.owner).unwrap());
    })?;
    registry.behavior("recruit", |me: Entity, args: &Recruit, mut commands: Commands| {
        commands.spawn(args.prefab).relate(args.relation, me);
    })?;
    Ok(())
}

fn stage(members: &str) -> Stage {
    scene(&format!(r#"relations: {{"squad": (), "cargo": (on_despawn: despawn)}}, {members}"#)).with(register)
}

fn members(game: &Game, relation: &str, owner: &str) -> Vec<String> {
    let name = |entity| {
        game.named_entities().find(|&(_, named)| named == entity).map_or("?", |(name, _)| name).to_owned()
    };
    game.relations().members(relation.into(), game.id(owner)).map(name).collect()
}

const SQUAD: &str = r#"entities: [
    (name: "a", relations: {"squad": "chief"}), (name: "b", relations: {"squad": "chief", "cargo": "a"}),
    (name: "c", relations: {"squad": "chief"}), (name: "chief"), (name: "rival"),
]"#;

#[test]
fn both_sides_stay_in_step() {
    stage(SQUAD).play(|game| {
        let ([a, b, chief, rival], squad) =
            (["a", "b", "chief", "rival"].map(|name| game.id(name)), game.relation_name("squad").unwrap());
        assert_eq!(members(game, "squad", "chief"), ["a", "b", "c"]);
        game.relate(squad, a, rival).unwrap();
        game.relate(squad, a, chief).unwrap();
        game.relate(squad, b, chief).unwrap();
        assert_eq!(members(game, "squad", "chief"), ["b", "c", "a"]);
        assert_eq!((game.unrelate(squad, b), game.unrelate(squad, b)), (Some(chief), None));
        assert_eq!([chief, rival].map(|owner| game.relations().count(squad, owner)), [2, 0]);
        assert_eq!(Vec::from_iter(game.relations().owners(b)), [("cargo".into(), a)]);
    });
}

#[test]
fn a_despawn_unlinks_or_despawns_however_it_is_done() {
    for is_direct in [false, true] {
        stage(SQUAD).play(|game| {
            let despawn = |game: &mut Game, name| {
                let entity = game.id(name);
                if is_direct {
                    game.world_mut().despawn(entity).unwrap()
                } else {
                    game.despawn(entity)
                }
                game.run(1);
            };
            despawn(game, "a");
            assert_eq!((game.entity("b"), members(game, "squad", "chief")), (None, vec!["c".into()]));
            despawn(game, "chief");
            assert_eq!(game.relations().owner("squad".into(), game.id("c")), None);
        });
    }
}

#[test]
fn members_run_their_exits_after_their_owner_and_a_ring_ends() {
    let entity = |name: &str, owner: &str| {
        format!(
            r#"(name: "{name}", maps: "m", with: {{"": [note("{name}")]}}, relations: {{"cargo": "{owner}"}})"#
        )
    };
    let ring = [entity("a", "b"), entity("b", "c"), entity("c", "a")].join(",");
    stage(&format!(r#"maps: {{"m": (exit: [note("")])}}, entities: [{ring}]"#)).play(|game| {
        game.run(1);
        let c = game.id("c");
        game.despawn(c);
        assert_eq!(
            (game.step_noted(), game.world().len(), game.report().postponed_commits),
            ("c b a".into(), 0, 0)
        );
    });
}

#[test]
fn a_member_that_changes_owner_in_the_same_tick_is_saved() {
    stage(
        r#"maps: {"m": (enter: [join(relation: "cargo", owner: "new"), despawn("old")])},
        entities: [(name: "me", maps: "m", relations: {"cargo": "old"}), (name: "old"), (name: "new")]"#,
    )
    .play(|game| {
        game.run(1);
        assert_eq!((game.entity("old"), members(game, "cargo", "new")), (None, vec!["me".into()]));
    });
}

#[test]
fn finders_follow_links_both_ways() {
    stage(r#"maps: {"m": (target: owner("squad"), parallel: [(target: members(relation: "squad", of: target), each: true, enter: [strike()])])},
        entities: [
            (name: "me", prefab: "actor", components: {"Stats": (a: 1)}, maps: "m", relations: {"squad": "chief"}),
            (name: "x", prefab: "actor", relations: {"squad": "chief"}), (name: "y", prefab: "actor"), (name: "chief", prefab: "actor"),
        ]"#).play(|game| {
        game.run(1);
        assert_eq!(["me", "x", "y", "chief"].map(|name| game.get::<crate::game::Health>(name).0), [9.0, 9.0, 10.0, 10.0]);
    });
}

#[test]
fn a_spawn_joins_its_owner_unless_that_has_gone() {
    stage(r#"maps: {"m": (update: [recruit(prefab: "actor", relation: "cargo")])}, entities: [(name: "me", maps: "m")]"#).play(|game| {
        game.run(3);
        assert_eq!(members(game, "cargo", "me").len(), 3);
        let me = game.id("me");
        game.despawn(me);
        game.run(1);
        assert_eq!(game.world().len(), 0);
    });
}

#[test]
fn a_link_to_the_dead_names_it_and_changes_nothing() {
    stage(&format!(r#"maps: {{"m": (enter: [join(relation: "squad", owner: "rival")])}}, {SQUAD}"#)).play(
        |game| {
            let [a, rival] = ["a", "rival"].map(|name| game.id(name));
            game.despawn(rival);
            game.run(1);
            let before = game.hash();
            assert!(game.relate("squad".into(), a, rival).unwrap_err().message().starts_with("`rival`: "));
            assert!(game.relate("squad".into(), a, a).unwrap_err().message().contains("its own owner"));
            assert_eq!(game.relate("sqad".into(), a, a).unwrap_err().suggestion(), Some("squad"));
            let late = Scene::from_ron(r#"(entities: [(relations: {"squad": "rival"})])"#).unwrap();
            assert!(game.load(&late).unwrap_err().message().contains("`rival` is gone"));
            assert_eq!(game.hash(), before);

            game.add_map(a, "m").unwrap();
            game.run(1);
            let dropped =
                Vec::from_iter(game.report().dropped.iter().map(|dropped| (dropped.cause, dropped.entity)));
            assert_eq!(dropped, [(Dropped::DeadRelative(Symbol::new("squad")), Some(rival))]);
            assert_eq!(members(game, "squad", "chief"), ["a", "b", "c"]);
        },
    );
}

#[test]
fn links_and_their_order_are_hashed_saved_and_rolled_back() {
    stage(SQUAD).play(|game| {
        let (mut snapshot, [a, chief]) = (Snapshot::default(), ["a", "chief"].map(|name| game.id(name)));
        game.snapshot(&mut snapshot).unwrap();
        let first = game.hash();
        game.unrelate("squad".into(), a);
        game.relate("squad".into(), a, chief).unwrap();
        let (second, save) = (game.hash(), game.save().unwrap());
        assert_ne!(first, second);
        game.restore(&snapshot).unwrap();
        assert_eq!(game.hash(), first);
        game.load_save(&save).unwrap();
        assert_eq!((game.hash(), members(game, "squad", "chief").join("")), (second, "bca".into()));
        let warnings = game.reload(&Scene::from_ron(r#"(relations: {"squad": ()})"#).unwrap()).unwrap();
        assert!(warnings[0].message().contains("`cargo` is gone"));
    });
}

#[test]
fn a_large_family_and_a_long_chain_go_with_their_owner() {
    stage(r#"entities: [(name: "ship"), (count: 50000, relations: {"cargo": "ship"})]"#).play(|game| {
        let ship = game.id("ship");
        let chain = Vec::from_iter(game.relations().members("cargo".into(), ship).take(200));
        chain.windows(2).for_each(|pair| game.relate("cargo".into(), pair[1], pair[0]).unwrap());
        game.despawn(ship);
        game.run(2);
        assert_eq!((game.world().len(), game.report().postponed_commits), (0, 1));
    });
}

#[test]
fn a_prefab_whose_owner_takes_it_along_is_not_spawned_without_one() {
    let members = r#"maps: {"m": (update: [hatch("crate")])}, prefabs: {"crate": (relations: {"cargo": "ship"})},
        entities: [(name: "ship"), (maps: "m")]"#;
    stage(members).play(|game| {
        let ship = game.id("ship");
        game.despawn(ship);
        game.run(2);
        assert_eq!(game.world().len(), 1);
    });
}
