//! Registering only some modules.

use becs_core::hecs::{Component, World};
use becs_core::{Data, Entry, Options, Registry, Role, Scene, Simulation, Snapshot};
use becs_std_behaviors::*;
use serde::{Deserialize, Serialize};

use crate::support::{get, run, solo};

const MODULES: [Module; 20] = [
    Module::SPACE,
    Module::TAGS,
    Module::LIFE,
    Module::DATA,
    Module::SOUND,
    Module::BOARD,
    Module::SENSES,
    Module::DECISIONS,
    Module::COMBAT,
    Module::ITEMS,
    Module::DRAW,
    Module::MOTION,
    Module::COLLISION,
    Module::HIERARCHY,
    Module::GLTF,
    Module::TWEEN,
    Module::ANIMATION,
    Module::WIDGETS,
    Module::CHARACTER,
    Module::MODELS,
];

/// The arguments of the functions that require some. `walk` has `among`, with which it needs the spatial index.
const ARGUMENTS: [(&str, &str); 24] = [
    ("add", r#""Position""#),
    ("add_map remove_map", r#""spare""#),
    ("add_tag remove_tag tag_target untag_target has_tag tagged paint on_terrain", r#""thing""#),
    ("flock near nearest count_near distance_to produce consume sound text", r#""thing""#),
    ("animate stride", "frames: [0, 1]"),
    ("announce", r#"event: "noise", tag: "thing", within: 9"#),
    ("blend_animations", r#"names: ["walk"]"#),
    ("blend_space", "samples: [(0, 0)]"),
    ("block unblock press buffered use_press", r#""jump""#),
    ("compare", r#"field: "Position.x", above: 0"#),
    ("drop shoot spawn", r#""item""#),
    ("insert", r#"components: {"Angle": 1}"#),
    ("limit_speed", "1"),
    ("move_to slide", "to: (3, 4)"),
    ("patrol", "points: [(3, 4)]"),
    ("pause resume restart switch_off switch_on", r#""map""#),
    ("pause_group resume_group", r#""extras""#),
    ("relate unrelate related count_members", r#""squad""#),
    ("remove", r#""Angle""#),
    ("set tween", r#"field: "Position.x", to: 2"#),
    ("trade", r#"give: (item: "thing"), take: (item: "thing")"#),
    ("value", r#""Position.x""#),
    ("walk", r#"among: "thing""#),
    ("wrap", "min: (0, 0), max: (1, 1)"),
];

/// A standard component, with its default value.
struct Sample {
    name: &'static str,
    written: String,
    spawn: fn(&mut World),
}

fn samples() -> Vec<Sample> {
    fn sample<T: Component + Default + Serialize>(name: &'static str) -> Sample {
        let written = Data::of(&T::default()).unwrap().to_ron();
        Sample { name, written, spawn: |world| _ = world.spawn((T::default(),)) }
    }
    macro_rules! samples {
        ($($name:ident)*) => { vec![$(sample::<$name>(stringify!($name))),*] };
    }
    samples! {
        Age Angle Animator Blend Body Character Clickable Clips Collider Contacts Counter Health InputBuffer Instigator Inventory
        Layer Model Morph Needs OneWay Opacity Pace Parent PathCosts Pinned Position Rotation Scale Sprite Tags Tile Tint Velocity
    }
}

fn registry_of(modules: impl IntoIterator<Item = Module>) -> Registry {
    let mut registry = Registry::new();
    register_modules(&mut registry, modules).unwrap();
    registry
}

fn names(registry: &Registry) -> Vec<(Role, &'static str)> {
    registry.entries().iter().map(|entry| (entry.role, entry.name)).collect()
}

/// What it has beside the built-in entries.
fn standard_entries(registry: &Registry) -> Vec<Entry> {
    let built_in = names(&Registry::new());
    registry.entries().into_iter().filter(|entry| !built_in.contains(&(entry.role, entry.name))).collect()
}

/// Loads a scene and runs it for a few ticks and a frame, in which no call may be skipped.
fn play(registry: &Registry, ron: &str) -> Simulation {
    let mut game = Simulation::new(registry.clone(), Options::default());
    game.load(&Scene::from_ron(ron).unwrap()).unwrap_or_else(|error| panic!("{error}\n{ron}"));
    run(&mut game, 5);
    game.draw(1.0).unwrap();
    let skips = game.report().skips;
    assert!(skips.is_empty(), "{skips:#?}\n{ron}");
    game
}

/// Plays each node under `module` alone and under every module, on an entity that has a target. Both entities have
/// every component that the module brings.
fn assert_play_alike(module: Module, nodes: impl IntoIterator<Item = String>) {
    let (alone, all) = (registry_of([module]), registry());
    let registered = names(&alone);
    let components = |x: f32| {
        let written = |sample: Sample| match sample.name {
            "Position" => format!(r#""Position": ({x}, 0),"#),
            "Tags" => r#""Tags": ["thing", "actor", "item"],"#.to_owned(),
            name => format!(r#""{name}": {},"#, sample.written),
        };
        let is_registered = |sample: &Sample| registered.contains(&(Role::Component, sample.name));
        String::from_iter(samples().into_iter().filter(is_registered).map(written))
    };
    let (own, others) = (components(0.0), components(0.25));
    for node in nodes {
        let scene = format!(
            r#"(
                events: ["noise"],
                relations: {{"squad": ()}},
                actions: {{"move": (kind: vector), "pointer": (kind: pointer), "jump": (), "sprint": (), "click": ()}},
                maps: {{"map": (target: named("other"), parallel: [({node})]), "spare": (group: "extras")}},
                prefabs: {{"item": (components: {{{others}}})}},
                entities: [
                    (components: {{{own} "Controller": ()}}, maps: "map"),
                    (name: "other", components: {{{others}}}),
                ],
            )"#
        );
        assert_eq!(play(&alone, &scene).hash(), play(&all, &scene).hash(), "{module:?}: {node}");
    }
}

#[test]
fn every_function_plays_with_only_its_module() {
    let node = |Entry { name, role, .. }: Entry| {
        let given = ARGUMENTS.iter().find(|(functions, _)| functions.split(' ').any(|other| other == name));
        let call = format!("{name}({})", given.map_or("", |(_, arguments)| arguments));
        match role {
            Role::Behavior if ["shape", "sprite", "bar", "line", "text", "tiles", "cone"].contains(&name) => {
                Some(format!("draw: [{call}]"))
            }
            Role::Behavior => Some(format!("update: [{call}]")),
            Role::Condition => Some(format!("when: {call}")),
            Role::Scorer => Some(format!("utility: [(consider: [(input: {call})])]")),
            Role::Finder => Some(format!("target: {call}")),
            _ => None,
        }
    };
    for module in MODULES {
        assert_play_alike(module, standard_entries(&registry_of([module])).into_iter().filter_map(node));
    }
}

#[test]
fn every_part_plays_with_only_its_module() {
    let node = |part: &str| match part {
        "std.mortal" | "std.vulnerable" => format!(r#"include: "{part}", states: [(name: "alive")]"#),
        _ => format!(r#"include: "{part}""#),
    };
    for module in MODULES {
        assert_play_alike(module, registry_of([module]).parts().map(|(part, _)| node(part)));
    }
}

/// The standard components that a function borrows, in any way, and that are not registered. A snapshot refuses
/// every unregistered component, but can name only those that a function has mentioned.
fn borrowed_and_not_registered(registry: &Registry) -> Vec<&'static str> {
    let is_named = |sample: &Sample| {
        let mut game = Simulation::new(registry.clone(), Options::default());
        (sample.spawn)(game.world_mut());
        game.snapshot(&mut Snapshot::default())
            .is_err_and(|error| error.to_string().contains(&format!("::{}`", sample.name)))
    };
    samples().into_iter().filter(is_named).map(|sample| sample.name).collect()
}

#[test]
fn a_module_brings_every_component_that_its_functions_borrow() {
    let components = standard_entries(&registry()).into_iter().filter(|entry| entry.role == Role::Component);
    assert!(
        components.map(|entry| entry.name).eq(samples().iter().map(|sample| sample.name)),
        "add a sample"
    );

    fn is_mortal(health: Option<&Health>) -> bool {
        health.is_some()
    }
    let mut lacking = Registry::new();
    lacking.condition("is_mortal", is_mortal).unwrap();
    assert_eq!(borrowed_and_not_registered(&lacking), ["Health"]);

    for module in MODULES {
        assert_eq!(borrowed_and_not_registered(&registry_of([module])), [""; 0], "{module:?}");
    }
}

#[test]
fn order_and_duplicates_make_no_difference() {
    let all = names(&registry());
    assert_eq!(names(&registry_of(MODULES)), all);
    assert_eq!(names(&registry_of(MODULES.into_iter().rev().chain(MODULES))), all);
    assert_eq!(names(&registry_of([])), names(&Registry::new()));
    assert_eq!(
        names(&registry_of([Module::DRAW, Module::SPACE, Module::LIFE, Module::DRAW])),
        names(&registry_of([Module::LIFE, Module::DRAW]))
    );
}

#[test]
fn a_scene_plays_as_with_every_module_however_its_own_are_listed() {
    // The lamp stays level with the crate only if `place_children` runs after `collide` has pushed that out.
    let scene = r#"(
        maps: {"fall": (update: [gravity(600)], late_update: [integrate()])},
        entities: [
            (components: {"Position": (0, -1), "Collider": (size: (9, 2), solid: true)}),
            (name: "crate", maps: "fall",
             components: {"Position": (0, 1), "Velocity": (1, 0), "Collider": (size: (1, 1)), "Contacts": ()}),
            (name: "lamp", components: {"Position": (0, 0), "Parent": (entity: "crate")}),
        ],
    )"#;
    let expected = play(&registry(), scene).hash();
    let modules = [Module::HIERARCHY, Module::MOTION, Module::COLLISION];
    for registry in [registry_of(modules), registry_of(modules.into_iter().rev())] {
        let game = play(&registry, scene);
        assert!(get::<Contacts>(&game, "crate").grounded);
        assert_eq!(get::<Position>(&game, "lamp"), get::<Position>(&game, "crate"));
        assert_eq!(game.hash(), expected);
    }
}

#[test]
fn the_names_of_a_module_that_is_left_out_are_free() {
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize, becs_core::Fields)]
    struct Hearts(i64);

    fn gravity(hearts: &mut Hearts) {
        hearts.0 -= 1;
    }

    let mut registry = registry_of([Module::DATA, Module::DRAW]);
    registry.component::<Hearts>("Health").unwrap();
    registry.behavior("gravity", gravity).unwrap();
    let game = play(&registry, &solo(r#""Health": 9"#, "update: [gravity()]"));
    assert_eq!(get::<Hearts>(&game, "it"), Hearts(4));

    let error = register_modules(&mut registry, [Module::LIFE]).unwrap_err();
    assert_eq!(error.to_string(), "cannot register `Health`: that name is taken");
}
