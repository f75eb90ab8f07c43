//! Adding to a resource in parallel.

use becs_core::{AddTo, Dropped, Entity, Error, Fields, Registry, Res, ResMut, Totals};
use serde::{Deserialize, Serialize};

use crate::game::Log;
use crate::harness::{map, scene};

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Scent(Vec<f32>);

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
struct Votes([i8; 2]);

impl Totals for Scent {
    type Number = f32;

    fn totals(&self) -> &[f32] {
        &self.0
    }

    fn totals_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

impl Totals for Votes {
    type Number = i8;

    fn totals(&self) -> &[i8] {
        &self.0
    }

    fn totals_mut(&mut self) -> &mut [i8] {
        &mut self.0
    }
}

fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.resource::<Scent>("Scent")?;
    registry.resource::<Votes>("Votes")?;
    registry.behavior("vote", |(): (), &by: &i8, votes: AddTo<Votes>| votes.add(1, by))?;
    registry.behavior("read", |log: &mut Log, votes: Res<Votes>| log.0.push(votes.0[1].to_string()))?;
    // In floats, each 1 would be lost or not by where it came among the others.
    registry.behavior("mark", |me: Entity, scent: AddTo<Scent>| {
        scent.add(me.id() as usize / 3 % scent.0.len(), [1e8, 1.0, -1e8][me.id() as usize % 3]);
    })?;
    registry.behavior("smear", |(): (), &by: &f32, scent: AddTo<Scent>| scent.add(0, 1.0 / by))?;
    registry.behavior("air", |(): (), mut scent: ResMut<Scent>| scent.0.clear()).map(drop)
}

#[test]
fn amounts_arrive_when_the_phase_ends() {
    map("(enter: [vote(1), read()], update: [read(), vote(10), read()], late_update: [read()])")
        .with(register)
        .tells(&["0 1 1 11", "11 11 21"]);
}

#[test]
fn a_crowds_sum_is_exact_on_any_threads() {
    let members = r#"resources: {"Scent": [0.5, 0]}, maps: {"m": (update: [mark()])}, entities: [(count: 6000, maps: "m")]"#;
    scene(members).with(register).play(|game| {
        game.run(2);
        assert_eq!(game.resources().get::<Scent>().unwrap().0, [2000.5, 2000.0]);
    });
}

#[test]
fn integers_saturate_once_all_are_summed() {
    map("(update: [vote(100), vote(100), vote(-120)], late_update: [read()])")
        .with(register)
        .tells(&["80", "127"]);
}

#[test]
fn what_exits_add_arrives_within_their_tick() {
    map("(exit: [vote(3)])").with(register).play(|game| {
        game.run(1);
        let me = game.id("me");
        game.despawn(me);
        game.run(1);
        assert_eq!(game.resources().get::<Votes>().unwrap().0, [0, 3]);
    });
}

#[test]
fn what_cannot_be_added_is_reported() {
    let members = r#"resources: {"Scent": [0]}, entities: [(maps: "m")],
        maps: {"m": (enter: [smear(0), smear(4), smear(1e-15)], update: [smear(1), air()])}"#;
    scene(members).with(register).play(|game| {
        for phase in [becs_core::Phase::Input, becs_core::Phase::Decide] {
            game.run_phase(phase).unwrap();
        }
        assert_eq!(game.resources().get::<Scent>().unwrap().0, [1.0 / 1e-15]);
        game.run(1);
        let dropped = game.report().dropped;
        assert_eq!(Vec::from_iter(dropped.iter().map(|it| (it.cause, it.count))), [(Dropped::NotAdded, 2)]);
    });
}

#[test]
fn only_a_behavior_of_the_tick_can_add() {
    let mut stage = map("(draw: [vote(1)])").with(register);
    let error = stage.registry.condition("sly", |(): (), _: AddTo<Votes>| true).err().unwrap();
    assert!(error.to_string().contains("a condition only reads"), "{error}");
    let error =
        stage.registry.behavior("both", |(): (), _: AddTo<Votes>, _: ResMut<Votes>| ()).err().unwrap();
    assert!(error.to_string().contains("twice"), "{error}");
    let error = stage.registry.behavior("two", |(): (), _: AddTo<Votes>, _: AddTo<Votes>| ()).err().unwrap();
    assert!(error.to_string().contains("two `AddTo`"), "{error}");
    let error = becs_core::Simulation::new(stage.registry, stage.options).load(&stage.scene).unwrap_err();
    assert!(error.to_string().contains("`draw` may only look"), "{error}");
}
