//! What the registry refuses.

use becs_core::{Candidates, Commands, Delta, Emit, Memory, Out, Registered, RegistryError, Res, ResMut};

use crate::game::{self, Health, Hit, Journal, Stats, Text};
use crate::harness::map;

#[track_caller]
fn refused<T>(outcome: Result<Registered<'_, T>, RegistryError>, cause: &str) {
    let error = outcome.map(drop).unwrap_err().to_string();
    assert!(error.starts_with("cannot register `") && error.contains(cause), "{error}");
}

#[test]
fn names_and_types_are_registered_once() {
    let mut registry = game::registry();
    refused(registry.behavior("say", game::grow), "another function has that name");
    refused(registry.condition("not", |(): ()| true), "another function has that name");
    refused(registry.behavior("two words", game::grow), "letters, digits and underscores");
    refused(registry.component::<Health>("Life"), "already registered as `Health`");
    refused(registry.resource::<Stats>("Health"), "that name is taken");
    refused(registry.component::<Hit>("target"), "that name is taken");
    refused(registry.event::<Hit>("blow"), "the event `hit` has that name or type");
}

#[test]
fn a_signature_that_cannot_be_served_is_refused() {
    let mut registry = game::registry();
    refused(registry.behavior("f", |_: (&mut Health, Option<&Health>)| ()), "borrows `Health` twice");
    refused(registry.behavior("f", |(): (), _: Out<(&mut Health, &Health)>| ()), "borrows `Health` twice");
    refused(
        registry.behavior("f", |(): (), _: Out<&mut Health>, _: Out<&Health>| ()),
        "borrows `Health` twice",
    );
    refused(registry.behavior("f", |(): (), _: Res<Journal>, _: ResMut<Journal>| ()), "twice");
    refused(registry.behavior("f", |(): (), _: Delta, _: &Text| ()), "only the second parameter");
    refused(registry.behavior("f", |(): (), _: Option<&Text>| ()), "only the second parameter");
    refused(registry.behavior("f", |(): (), _: Memory<u8>, _: Memory<u16>| ()), "two `Memory`");
    refused(registry.behavior("f", |(): (), _: Emit<u8>| ()), "register that event first");
    refused(registry.behavior("f", |(): (), _: Candidates| ()), "only a finder");
    refused(registry.condition("f", |_: &mut Health| true), "a condition only reads");
    refused(registry.scorer("f", |(): (), _: Commands| 1.0), "a scorer only reads");
    refused(registry.finder("f", |(): ()| ()), "takes `Candidates`");
    registry.behavior("f", |_: &mut Health| ()).expect("refusals leave the name free");
}

#[test]
fn a_component_needs_neither_serde_nor_clone() {
    struct Secret(f32);
    map("(update: [reveal()])")
        .with(|registry| {
            registry.behavior("reveal", |(secret, stats): (&Secret, &mut Stats)| stats.a = secret.0).map(drop)
        })
        .play(|game| {
            let me = game.id("me");
            game.world_mut().insert_one(me, Secret(4.0)).unwrap();
            game.run(1);
            assert_eq!(game.get::<Stats>("me").a, 4.0);
        });
}
