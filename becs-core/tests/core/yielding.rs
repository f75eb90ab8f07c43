//! Names that a library adds without breaking the users who have taken them.

use becs_core::hecs::Component;
use becs_core::{
    Data, Emit, Error, Event, Field, Fields, Options, Phase, Recipient, Registry, Role, Scene, Simulation,
    Values,
};
use serde::{Deserialize, Serialize};

macro_rules! numbers {
    ($($name:ident($type:ty)),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
        #[serde(default)]
        struct $name {
            amount: $type,
        }
    )*};
}

numbers!(
    OurBody(u32),
    OurPurse(u32),
    OurBump(bool),
    TheirBody(f32),
    TheirPurse(f32),
    TheirBump(f32),
    Seen(f32)
);

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Weigh {
    field: Field,
}

impl Default for Weigh {
    fn default() -> Self {
        Self { field: Field::new("lib::Body.amount") }
    }
}

fn our_grow(body: &mut OurBody, by: &OurPurse) {
    body.amount += by.amount;
}

fn library(registry: &mut Registry) -> Result<(), Error> {
    registry.yielding("lib", |registry| {
        registry.component::<OurBody>("Body")?;
        registry.resource::<OurPurse>("Purse")?;
        registry.event::<OurBump>("bump")?;
        registry.behavior("grow", our_grow)?;
        registry.behavior("collide", |(): (), mut events: Emit<OurBump>| {
            events.send(Recipient::Myself, OurBump { amount: true })
        })?;
        registry.behavior("weigh", |seen: &mut Seen, args: &Weigh, values: Values| {
            seen.amount = values.read(&args.field).number().unwrap() as f32
        })?;
        registry.system("settle", Phase::Commit, |game| game.resources_mut().get_or_default::<OurPurse>().amount += 1)?;
        let part = r#"(maps: {"growing": (enter: [collide()], on: [(event: "lib::bump", do: [{"lib::grow": 2}])])})"#;
        registry.add_parts("lib.ron", part)
    })
}

fn user(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<TheirBody>("Body")?;
    registry.resource::<TheirPurse>("Purse")?;
    registry.event::<TheirBump>("bump")?;
    registry.behavior("grow", |body: &mut TheirBody| body.amount += 0.5)?;
    registry.behavior("feel", |body: &mut TheirBody, bump: Event<TheirBump>| body.amount += bump.amount)?;
    registry.system("settle", Phase::Commit, |game| {
        game.resources_mut().get_or_default::<TheirPurse>().amount += 1.0
    })?;
    registry.add_parts("user.ron", r#"(maps: {"growing": (update: [grow()])})"#)
}

type Register = fn(&mut Registry) -> Result<(), Error>;

fn registry(registrations: &[Register]) -> Registry {
    let mut registry = Registry::new();
    registry.component::<Seen>("Seen").unwrap();
    registry.behavior("see", |seen: &mut Seen| seen.amount += 1.0).unwrap();
    registrations.iter().for_each(|register| register(&mut registry).unwrap());
    registry
}

/// After three ticks, on both engines.
fn played(registrations: &[Register], scene: &str) -> Simulation {
    let [reference, executor] = [true, false].map(|reference| {
        let mut options = Options::default();
        options.reference = reference;
        let mut game = Simulation::new(registry(registrations), options);
        game.load(&Scene::from_ron(scene).unwrap()).unwrap();
        (0..3).for_each(|_| game.tick().unwrap());
        game
    });
    assert_eq!(reference.hash(), executor.hash());
    executor
}

fn mine<T: Component + Copy>(game: &Simulation) -> T {
    *game.world().get::<&T>(game.entity("me").unwrap()).unwrap()
}

const USERS_SCENE: &str = r#"(
    resources: {"Purse": (amount: 0.25)},
    maps: {"m": (
        include: "growing",
        enter: [emit(event: bump(amount: 10), after: 0.01)],
        on: [(event: "bump", do: [feel()])],
    )},
    entities: [(name: "me", maps: "m", components: {"Body": ()}, set: {"Body.amount": 0.25})],
)"#;

#[test]
fn a_users_game_is_the_same_once_a_library_has_added_its_names() {
    let mut alone = played(&[user], USERS_SCENE);
    assert_eq!(mine::<TheirBody>(&alone).amount, 11.75);
    for order in [[user, library], [library, user]] as [[Register; 2]; 2] {
        let mut game = played(&order, USERS_SCENE);
        assert_eq!(mine::<TheirBody>(&game), mine(&alone));
        assert_eq!(game.resources().get::<TheirPurse>().unwrap().amount, 3.25);
        assert_eq!(game.resources().get::<OurPurse>().unwrap().amount, 3, "both systems run");
        game.load_save(&alone.save().unwrap()).unwrap();
        assert_eq!(game.hash(), alone.hash());
    }
}

#[test]
fn a_name_that_nobody_else_wants_has_both_spellings() {
    let scene = r#"(
        maps: {"m": (include: "growing", update: [weigh("Body.amount")], on: [(event: "bump", do: [see()])])},
        prefabs: {"p": (components: {"lib::Body": (amount: 7), "Seen": ()}, maps: "m", with: {"": [grow(5)]})},
        entities: [(name: "me", prefab: "p", components: {"Body": (amount: 1)})],
    )"#;
    let game = played(&[library], scene);
    assert_eq!((mine::<OurBody>(&game).amount, mine::<Seen>(&game).amount), (6, 6.0));
    assert!(game.components(game.entity("me").unwrap()).unwrap().get("Body").is_some());
}

#[test]
fn the_librarys_parts_and_defaults_keep_using_its_own() {
    let scene = r#"(
        maps: {"m": (include: "lib::growing", update: [weigh()], on: [(event: "bump", do: [grow()])])},
        entities: [(name: "me", maps: "m", components: {"lib::Body": (amount: 1), "Body": (), "Seen": ()})],
    )"#;
    for order in [[user, library], [library, user]] as [[Register; 2]; 2] {
        let mut game = played(&order, scene);
        assert_eq!((mine(&game), mine(&game)), (OurBody { amount: 3 }, TheirBody { amount: 0.0 }));
        assert_eq!(mine::<Seen>(&game).amount, 3.0);
        let mut again = Simulation::new(registry(&order), Options::default());
        again.load_save(&game.save().unwrap()).unwrap();
        assert_eq!(again.hash(), game.hash());
    }
}

#[test]
fn a_scenes_own_event_wins() {
    for (declared, sent) in [("bump", "bump"), ("bump.hard", "bump.hard")] {
        let scene = format!(
            r#"(events: "{declared}",
            maps: {{"m": (update: [collide()], enter: [emit("{sent}"), emit(event: "{sent}", after: 9)],
                on: [(event: "bump", do: [see()])])}},
            entities: [(name: "me", maps: "m", components: {{"Seen": ()}})])"#
        );
        let game = played(&[library], &scene);
        assert_eq!(mine::<Seen>(&game).amount, 1.0, "it hears the scene's event, and not the library's");
        assert!(game.event_names().any(|name| name == "lib::bump"));
        assert!(game.parse_event("bump", &Data::from_ron("(amount: true)").unwrap()).is_err());
    }
}

#[test]
fn a_users_event_decides_the_kind_of_a_field_that_both_have() {
    let look: Register = |registry| {
        let is_number = |args: &Weigh| args.field.check(&1.5.into());
        registry.behavior("look", |_: Values, _: &Weigh| ()).map(|look| _ = look.check(is_number))
    };
    let scene = r#"(maps: {"m": (on: [(event: "bump", do: [look("event.amount")])])})"#;
    let load = |scene: &str| {
        Simulation::new(registry(&[library, user, look]), Options::default())
            .load(&Scene::from_ron(scene).unwrap())
    };
    load(scene).unwrap();
    let error = load(&scene.replace("event.amount", "event.lib::bump.amount")).unwrap_err();
    assert!(error.message().contains("holds true or false"), "the library's has a path of its own: {error}");
}

#[test]
fn a_saved_type_is_never_read_as_a_librarys_of_the_same_name() {
    let scene = r#"(entities: [(components: {"Body": ()})])"#;
    let theirs: Register = |registry| registry.component::<TheirBody>("Body").map(drop);
    let save = played(&[theirs], scene).save().unwrap();
    let error = Simulation::new(registry(&[library]), Options::default()).load_save(&save).unwrap_err();
    assert!(error.message().contains("its component `Body` is not registered"), "{error}");
}

#[test]
fn tools_list_each_under_a_name_that_means_it() {
    let names = |registry: Registry, role| {
        Vec::from_iter(
            registry.entries().into_iter().filter(|entry| entry.role == role).map(|entry| entry.name),
        )
    };
    assert_eq!(names(registry(&[library]), Role::Resource), ["Purse"]);
    assert_eq!(names(registry(&[library, user]), Role::Resource), ["Purse", "lib::Purse"]);
    let both = registry(&[user, library]);
    assert_eq!(Vec::from_iter(both.parts().map(|(name, _)| name.as_str())), ["growing", "lib::growing"]);
    assert_eq!(both.call(our_grow, OurPurse::default()).unwrap().function.as_str(), "lib::grow");
}

#[test]
fn only_what_is_registered_inside_yields() {
    let mut registry = registry(&[library, user]);
    assert!(library(&mut registry).is_err(), "a library cannot take its own names again");
    assert!(registry.behavior("grow", our_grow).is_err(), "the failure has left nothing yielding");
    assert!(registry.yielding("two words", |_| Ok(())).is_err());
}

#[test]
fn another_librarys_name_wins_over_ours_in_either_order() {
    let ours: Register =
        |registry| registry.yielding("std", |std| std.resource::<TheirPurse>("Purse").map(drop));
    for order in [[ours, library], [library, ours]] {
        let game = played(&order, r#"(resources: {"Purse": (amount: 4), "std::Purse": (amount: 5)})"#);
        assert_eq!(game.resources().get::<OurPurse>().unwrap().amount, 7);
        assert_eq!(game.resources().get::<TheirPurse>().unwrap().amount, 5.0);
    }
}

#[test]
fn the_schema_has_both_spellings() {
    let schema = registry(&[library]).schema();
    for name in ["grow", "Body", "Body.amount", "Purse", "bump"] {
        assert!(
            schema.contains(&format!("\"{name}\"")) && schema.contains(&format!("\"lib::{name}\"")),
            "{name}"
        );
    }
}
