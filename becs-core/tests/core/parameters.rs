//! Each kind of parameter and of argument handle.

use becs_core::glam::Vec3;
use becs_core::{
    Commands, ComponentName, Delta, Emit, Entity, Event, Fields, Lookup, Out, PrefabName, Random, Recipient,
    Res, ResMut, Skip, SpawnField, Trigger,
};
use serde::{Deserialize, Serialize};

use crate::game::{Health, Hit, Journal, Log, Stats, arguments};
use crate::harness::{map, map_with_others, scene};

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Score(u8);

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(rename_all = "snake_case")]
enum Mood {
    #[default]
    Calm,
    VeryCross,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
struct Pet {
    at: Vec3,
    mood: Mood,
    awake: bool,
    legs: u8,
    owner: Option<Entity>,
}

#[test]
fn a_query_can_hold_the_entity_and_optional_components() {
    fn look((me, log, health, pet): (Entity, &mut Log, Option<&Health>, Option<&Pet>), delta: Delta) {
        let health = health.map(|health| health.0);
        log.0.push(format!("{} {health:?} {pet:?} {} {}", me.id(), delta.tick(), delta.seconds()));
    }
    map("(update: [look()])")
        .with(|registry| registry.behavior("look", look).map(drop))
        .tells(&["0 Some(10.0) None 0 0.1", "0 Some(10.0) None 1 0.1"]);
}

#[test]
fn an_optional_parameter_is_none_where_the_call_would_be_skipped() {
    fn look(log: &mut Log, other: Option<Out<&Health>>, hit: Option<Event<Hit>>, score: Option<Res<Score>>) {
        log.0.push(format!("{:?}/{}/{}", other.map(|other| other.0), hit.is_some(), score.is_some()));
    }
    map_with_others(r#"(update: [look()], states: [(target: named("y"), update: [look()])])"#)
        .with(|registry| registry.behavior("look", look).map(drop))
        .tells(&["None/false/false Some(2.0)/false/false"]);
}

#[test]
fn memory_is_for_one_call_and_fresh_on_entry() {
    map(r#"(repeat: true, enter: [say("in")], update: [work(3), work(3)])"#)
        .tells(&["in", "", "", "in", "", "", "in"]);
}

#[test]
fn lookup_reads_any_entity_as_the_phase_began() {
    fn peek((me, log): (Entity, &mut Log), others: Lookup<&Stats>, target: Out<()>) {
        log.0.push(format!("{}/{}", others.get(me).unwrap().a, others.get(target.entity()).is_some()));
    }
    map_with_others(r#"(target: named("x"), update: [grow(a: 1), peek()])"#)
        .with(|registry| registry.behavior("peek", peek).map(drop))
        .tells(&["0/false", "1/false"]);
}

#[test]
fn a_resource_is_written_after_the_phases_other_calls() {
    scene(
        r#"resources: {"Score": 5},
        maps: {"m": (update: [bump(), read()], late_update: [show(field("Score"))])},
        entities: [(name: "me", prefab: "actor", maps: "m"), (prefab: "actor", maps: "m")]"#,
    )
    .with(|registry| {
        registry.resource::<Score>("Score")?;
        registry.behavior("bump", |(): (), mut score: ResMut<Score>| score.0 += 1)?;
        registry
            .behavior("read", |log: &mut Log, score: Res<Score>| log.0.push(score.0.to_string()))
            .map(drop)
    })
    .tells(&["5 7", "7 9"]);
}

#[test]
fn typed_events_carry_their_payload_and_sender() {
    fn hurt((me, log): (Entity, &mut Log), hit: Event<Hit>, trigger: Trigger) {
        log.0.push(format!("{} {}", hit.amount, trigger.sender() == Some(me)));
    }
    map(r#"(enter: [stub()], on: [(event: "*", do: [hurt()])])"#)
        .with(|registry| {
            registry.behavior("hurt", hurt)?;
            let stub = |(): (), mut hits: Emit<Hit>| hits.send(Recipient::Myself, Hit { amount: 2.0 });
            registry.behavior("stub", stub).map(drop)
        })
        .play(|game| {
            game.hear("go").tells(&["2 true"]);
            assert_eq!(game.skips(), [("hurt", Skip::OtherEvent, 1)]);
        });
}

#[test]
fn random_streams_differ_by_seed_entity_tick_phase_call_and_step() {
    let drawn = std::cell::RefCell::new(std::collections::HashSet::new());
    for seed in [1, 2] {
        scene(&format!(
            r#"seed: {seed},
            maps: {{"m": (update: [roll(), roll()], late_update: [roll()], on: [(event: "go", do: [roll()])])}},
            entities: [(name: "me", prefab: "actor", maps: "m"), (name: "you", prefab: "actor", maps: "m")]"#
        ))
        .with(|registry| {
            let roll = |log: &mut Log, mut random: Random| log.0.push(random.bits().to_string());
            registry.behavior("roll", roll).map(drop)
        })
        .play(|game| {
            game.hear("go").hear("go").run(2);
            drawn.borrow_mut().extend(["me", "you"].into_iter().flat_map(|name| game.get::<Log>(name).0));
        });
    }
    // For each seed: two entities make three calls in each of two ticks, and one handles two events.
    assert_eq!(drawn.borrow().len(), 2 * (2 * 3 * 2 + 2));
}

#[test]
fn commands_spawn_with_values_and_insert_and_remove() {
    arguments! { Breed { prefab: PrefabName, field: SpawnField, shed: ComponentName } }
    fn breed(me: Entity, args: &Breed, mut commands: Commands) {
        commands.spawn(args.prefab).set(args.field, 3.0).insert(Score(1));
        commands.insert(me, Pet::default());
        commands.remove::<Health>(me);
        commands.remove_named(me, args.shed);
    }
    map(r#"(enter: [breed(prefab: "actor", field: "Stats.b", shed: "Stats")])"#)
        .with(|registry| registry.behavior("breed", breed).map(drop))
        .play(|game| {
            game.run(1);
            let me = game.world().entity(game.id("me")).unwrap();
            assert!(me.has::<Pet>() && !me.has::<Health>() && !me.has::<Stats>());
            let mut young = game.world().query::<(&Stats, &Score)>();
            assert_eq!(young.iter().map(|(stats, score)| (stats.b, score.0)).collect::<Vec<_>>(), [(3.0, 1)]);
        });
}

#[test]
fn fields_reach_every_kind_of_member_of_a_users_component() {
    scene(
        r#"maps: {"m": (
            enter: [
                set(field: "Pet.at", to: (1, 2, 3)), set(field: "Pet.at.y", to: field("Health")),
                set(field: "Pet.mood", to: very_cross), set(field: "Pet.awake", to: true),
                set(field: "Pet.legs", to: 300),
            ],
            states: [(target: field("Pet.owner"), update: [set(field: "target.Health", to: random(4, 5))])],
        )},
        entities: [
            (name: "me", prefab: "actor", components: {"Pet": ()}, set: {"Pet.owner": entity("owner")}, maps: "m"),
            (name: "owner", prefab: "actor"),
        ]"#,
    )
    .with(|registry| registry.component::<Pet>("Pet").map(drop))
    .play(|game| {
        game.run(1);
        let (at, owner) = (Vec3::new(1.0, 10.0, 3.0), game.entity("owner"));
        assert_eq!(game.get::<Pet>("me"), Pet { at, mood: Mood::VeryCross, awake: true, legs: 255, owner });
        assert!((4.0..=5.0).contains(&game.get::<Health>("owner").0));
    });
}

#[test]
fn draw_gets_the_fraction_and_changes_nothing() {
    fn paint(health: &Health, delta: Delta, mut list: ResMut<Journal>) {
        list.0.push((health.0 * delta.fraction()).to_string());
    }
    map("(draw: [paint()])").with(|registry| registry.behavior("paint", paint).map(drop)).play(|game| {
        assert_eq!(game.step_noted(), "");
        let before = game.hash();
        [0.25, 0.5].into_iter().for_each(|fraction| game.draw(fraction).unwrap());
        assert_eq!((game.hash(), game.step_noted().as_str()), (before, "2.5 5"));
    });
}
