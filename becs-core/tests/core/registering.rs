//! What the registry refuses.

use becs_core::{
    Candidates, Commands, Delta, Emit, Entity, Error, Fields, MemberDocs, Memory, Out, Phase, Registered,
    Res, ResMut,
};
use serde::{Deserialize, Serialize};

use crate::game::{self, Health, Hit, Journal, Stats, Text};
use crate::harness::{map, scene};

#[track_caller]
fn refused<T>(outcome: Result<Registered<'_, T>, Error>, cause: &str) {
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

#[test]
fn a_finder_offers_in_one_way_and_a_system_is_registered_once() {
    let mut registry = game::registry();
    refused(registry.finder("f", |(): (), _: Candidates| None::<Entity>), "in one way");
    refused(registry.finder("f", |(): (), _: Candidates, _: Candidates| ()), "in one way");
    registry.system("weather", Phase::Update, |_| ()).unwrap();
    refused(registry.system("weather", Phase::Commit, |_| ()), "another system has that name");
}

#[test]
fn fields_and_their_documentation_go_by_the_names_that_serde_reads() {
    #[derive(Clone, Serialize, Deserialize, Fields)]
    #[serde(rename_all = "kebab-case")]
    enum Mood {
        WideAwake,
        #[serde(rename = "zzz")]
        Asleep,
    }

    #[derive(Clone, Serialize, Deserialize, Fields, MemberDocs)]
    #[serde(rename_all = "camelCase")]
    struct Cat {
        /// From 1
        /// to 9.
        lives_left: u8,
        #[serde(rename = "is")]
        mood: Mood,
    }

    let stage = scene(
        r#"maps: {"m": (enter: [show(field("Cat.livesLeft")), show(field("Cat.is")), set(field: "Cat.is", to: "zzz"), show(field("Cat.is"))])},
        entities: [(name: "me", prefab: "actor", maps: "m", components: {"Cat": (livesLeft: 7, is: "wide-awake")})]"#,
    )
    .with(|registry| registry.component::<Cat>("Cat").map(|cat| _ = cat.member_docs()));
    stage.tells(&["7 wide-awake zzz"]);
    let cat = stage.registry.entries().into_iter().find(|entry| entry.name == "Cat").unwrap();
    assert_eq!(cat.member_docs, [("livesLeft", "From 1 to 9.")]);
    assert!(stage.registry.schema().contains(r#""description": "From 1 to 9.""#));
}

#[test]
fn a_foreign_type_is_given_hashed_and_saved_without_fields() {
    use std::net::Ipv4Addr;
    use std::time::Duration;

    let stage = scene(
        r#"resources: {"Words": ["a"]}, entities: [(name: "me", components: {"Span": (secs: 2, nanos: 0)})]"#,
    )
    .with(|registry| {
        registry.component_without_fields::<Duration>("Span")?;
        registry.resource_without_fields::<Vec<String>>("Words")?;
        registry.event_without_fields::<Ipv4Addr>("address").map(drop)
    });
    stage.play(|game| {
        let me = game.id("me");
        game.send(me, Ipv4Addr::LOCALHOST).unwrap();
        let (save, hash) = (game.save().unwrap(), game.hash());
        game.put("me", Duration::ZERO);
        assert_ne!(game.hash(), hash);
        game.resources_mut().remove::<Vec<String>>();
        game.load_save(&save).unwrap();
        assert_eq!((game.hash(), game.get("me")), (hash, Duration::from_secs(2)));
        assert_eq!(game.resources().get::<Vec<String>>().unwrap(), &["a"]);
    });
}
