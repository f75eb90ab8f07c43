//! The JSON Schema, judged by an independent validator and against the loader.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use becs_core::glam::Vec3;
use becs_core::input::Action;
use becs_core::{
    Entity, Field, Fields, Format, Limits, NamedEvent, Options, PrefabName, Registry, Scene, Seconds,
    Simulation, Value, Who,
};
use becs_demo::BundledScene;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::support::Sandbox;

struct Validator(boon::Schemas, boon::SchemaIndex);

impl Validator {
    /// Compiling also checks the schema against its metaschema.
    fn new(schema: &str) -> Self {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        compiler.add_resource("urn:becs", serde_json::from_str(schema).unwrap()).unwrap();
        let index = compiler.compile("urn:becs", &mut schemas).unwrap_or_else(|error| panic!("{error:#}"));
        Self(schemas, index)
    }

    fn check(&self, scene: &Json) -> Result<(), String> {
        self.0.validate(scene, self.1).map_err(|error| format!("{error}"))
    }
}

#[test]
fn every_bundled_scene_validates() {
    let validator = Validator::new(&Sandbox::new().becs("schema"));
    for bundled in BundledScene::all() {
        let text = bundled.open(&Limits::default()).unwrap().to_text(Format::Json).unwrap();
        let verdict = validator.check(&serde_json::from_str(&text).unwrap());
        verdict.unwrap_or_else(|error| panic!("`{}`: {error}", bundled.name()));
    }
}

#[test]
fn no_standard_function_takes_a_misspelt_argument() {
    let registry = becs_std_behaviors::registry();
    let validator = Validator::new(&registry.schema());
    let functions = registry.entries().into_iter().filter(|entry| entry.role.is_function());
    for entry in functions.filter(|entry| entry.members != [".."]) {
        // An override may leave out required arguments, so only the key is at fault.
        let with = |arguments| json!({"prefabs": {"p": {"with": {"": [{entry.name: arguments}]}}}});
        assert_eq!(validator.check(&with(json!({}))), Ok(()), "{}", entry.name);
        assert!(validator.check(&with(json!({"misspelt": 1}))).is_err(), "{}", entry.name);
    }
}

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Fuel {
    level: f32,
    #[serde(default)]
    owner: Option<Entity>,
}

#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Bump {
    force: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Route {
    Then(Box<Route>, Box<Route>),
    Stay,
    Via { point: Vec3, pause: Option<Seconds> },
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Size {
    Even(f32),
    Uneven(f32, f32),
}

#[derive(Serialize, Deserialize)]
#[serde(default)]
struct Drive {
    speed: Value,
    gears: NonZeroU8,
    route: Route,
    stops: BTreeMap<String, Who>,
    size: Size,
    pair: Option<(Action, NamedEvent)>,
}

impl Default for Drive {
    fn default() -> Self {
        let (speed, gears) = (2.5.into(), NonZeroU8::new(4).unwrap());
        Self { speed, gears, route: Route::Stay, stops: BTreeMap::new(), size: Size::Even(1.0), pair: None }
    }
}

#[derive(Serialize, Deserialize)]
struct Tow {
    prefab: PrefabName,
    action: Action,
    #[serde(alias = "reading")]
    gauge: Field,
    #[serde(default = "half_a_second")]
    delay: Seconds,
}

fn half_a_second() -> Seconds {
    Seconds::new(0.5)
}

/// Types that use what serde offers, beside the standard ones.
fn garage() -> Registry {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Fuel>("Fuel").unwrap().doc("What is left");
    registry.event::<Bump>("bump").unwrap();
    registry.behavior("test_drive", |(): (), _: &Drive| {}).unwrap().doc("Goes");
    registry.behavior("tow", |(): (), _: &Tow| {}).unwrap();
    registry
}

#[test]
fn the_schema_and_the_loader_agree() {
    let update = |call: Json| json!({"maps": {"m": {"update": [call]}}});
    let drive = |arguments: Json| update(json!({"test_drive": arguments}));
    let when = |condition: Json| json!({"maps": {"m": {"when": condition}}});
    let parts = |components: Json| json!({"entities": [{"name": "car", "components": components}]});
    let valid = [
        json!({"$schema": "becs.schema.json", "bindings": {"go": [{"keys": {"up": "w"}}, "dpad"]}}),
        json!({"bindings": [{"go": [{"stick": {"side": "left"}}]}, {}]}),
        update(json!("test_drive")),
        update(json!({"insert": {"components": {"Fuel": {"level": 1}}}})),
        drive(json!({})),
        drive(json!(3)),
        drive(json!({"random": [1, 2]})),
        drive(json!({"speed": {"field": "Fuel.level"}, "gears": 255, "size": [1, 2]})),
        drive(json!({"Drive": {"gears": 1}})),
        drive(json!({"route": {"then": ["stay", {"via": {"point": [1, 2], "pause": 1}}]}})),
        drive(json!({"stops": {"a": "self", "b": {"field": "Fuel.owner"}}})),
        drive(json!({"pair": ["go", {"bump": 2}]})),
        drive(json!({"pair": ["go", "honk"]})),
        update(json!({"tow": {"prefab": "p", "action": "go", "gauge": "Fuel.level"}})),
        update(json!({"tow": {"prefab": "p", "action": "go", "reading": "Fuel.level"}})),
        update(json!({"emit": {"bump": {"force": 1}}})),
        when(
            json!({"all": [{"has": "Fuel"}, {"not": {"in_state": {"node": "m", "of": "self"}}}, {"any": {}}]}),
        ),
        parts(json!({"Fuel": {"level": 1, "owner": "car"}, "Position": [1, 2], "Tags": ["a"]})),
        parts(json!({"Fuel": {"Fuel": {"level": 1}}, "Position": {"Position": [1, 2, 3]}})),
        json!({"prefabs": {"p": {"components": {"Fuel": {"level": 1}}}},
            "entities": [{"prefab": "p", "components": {"Fuel": {"owner": null}}, "set": {"Fuel.level": 2}}]}),
    ];
    let invalid = [
        json!({"entitys": []}),
        json!({"version": 2}),
        json!({"maps": {"m": {"states": [{"updat": []}]}}}),
        json!({"bindings": {"go": [{"key": "spase"}]}}),
        json!({"bindings": {"go": [{"stick": {}}]}}),
        json!({"resources": {"Fuel": {}}}),
        json!({"entities": [{"components": {"Fuel": {"level": 1}}, "set": {"Fuel.levle": 2}}]}),
        update(json!("test_driv")),
        update(json!({"test_driv": {}})),
        update(json!({"has": "Fuel"})),
        update(json!("tow")),
        update(json!({"insert": {"components": {"Fule": {"level": 1}}}})),
        update(json!({"tow": "p"})),
        update(json!({"tow": {"prefab": "p", "action": "go"}})),
        update(json!({"tow": {"prefab": "p", "action": "go", "gauge": "Fuel.levle"}})),
        drive(json!({"sped": 3})),
        drive(json!({"gears": 256})),
        drive(json!({"speed": {"randm": [1, 2]}})),
        drive(json!({"route": "via"})),
        drive(json!({"route": {"then": ["stay", {"via": {"point": [1, 2], "paws": 1}}]}})),
        drive(json!({"route": {"via": {"point": [1, 2], "pause": -1}}})),
        drive(json!({"pair": ["go", {"bump": {"forse": 2}}]})),
        when(json!({"not": {"has": "Fule"}})),
        when(json!({"all": ["test_drive"]})),
        parts(json!({"Fule": {"level": 1}})),
        parts(json!({"Fuel": {"levle": 1}})),
        parts(json!({"Position": [1]})),
    ];

    let registry = garage();
    let validator = Validator::new(&registry.schema());
    for (cases, expected) in [(&valid[..], true), (&invalid[..], false)] {
        for case in cases {
            let mut scene =
                json!({"events": "honk", "actions": {"go": {"kind": "vector"}}, "prefabs": {"p": {}}});
            scene.as_object_mut().unwrap().extend(case.as_object().unwrap().clone());
            let verdict = validator.check(&scene);
            assert_eq!(verdict.is_ok(), expected, "the schema on {case}: {verdict:?}");
            let loaded = Scene::parse("case", &scene.to_string(), Format::Json, &Limits::default())
                .and_then(|scene| Simulation::new(registry.clone(), Options::default()).load(&scene));
            assert_eq!(loaded.is_ok(), expected, "the loader on {case}: {loaded:?}");
        }
    }
}

#[test]
fn descriptions_and_defaults_are_given() {
    let schema: Json = serde_json::from_str(&garage().schema()).unwrap();
    let behaviors = &schema["$defs"]["behavior"]["anyOf"][0]["properties"];
    assert_eq!(behaviors["test_drive"]["description"], "Goes");
    let drive = &behaviors["test_drive"]["anyOf"][0]["anyOf"][0]["properties"];
    assert_eq!(
        ["speed", "gears", "route"].map(|key| &drive[key]["default"]),
        [&json!(2.5), &json!(4), &json!("stay")]
    );
    let tow = &behaviors["tow"]["anyOf"][0]["properties"];
    assert_eq!([&tow["delay"]["default"], &tow["prefab"]["default"]], [&json!(0.5), &Json::Null]);
    assert_eq!(schema["$defs"]["components"]["properties"]["Fuel"]["description"], "What is left");
    assert_eq!(schema["$defs"]["Node"]["properties"]["exit"]["description"], "Runs once, on exit.");
}

#[test]
fn the_list_of_behaviors_gives_defaults() {
    let list = Sandbox::new().becs("list behaviors");
    let emit = list.lines().find(|line| line.starts_with("emit ")).unwrap();
    assert!(emit.ends_with("(event, to: \"self\", after: 0.0)"), "{emit}");
}

#[test]
fn a_scenes_own_schema_knows_what_it_declares() {
    let declare = json!({
        "components": {"Tower": {"level": {"int": 1}, "aim": [0, 0]}},
        "resources": {"Gold": {"int": 0}},
        "events": {"bounty": {"gold": 0}},
    });
    let scene = |tower: Json, call: Json| {
        json!({
            "declare": declare, "resources": {"Gold": 5},
            "maps": {"m": {"on": [{"every": {"expr": "1 / Tower.level"}, "do": [call]}]}},
            "entities": [{"name": "keep", "components": {"Tower": tower}, "maps": "m"}],
        })
    };
    let good = scene(
        json!({"level": 2}),
        json!({"emit": {"event": {"bounty": {"gold": {"field": "keep.Tower.aim.x"}}}}}),
    );
    let sandbox = Sandbox::new();
    sandbox.write("scene.json", good.to_string());
    let [open, own] = ["schema", "schema scene.json"].map(|command| Validator::new(&sandbox.becs(command)));
    assert_eq!([open.check(&good), own.check(&good)], [Ok(()), Ok(())]);
    for wrong in [
        scene(json!({"levl": 2}), json!("idle")),
        scene(json!({"level": 0.5}), json!("idle")),
        scene(json!({}), json!({"add": {"field": "Tower.levl"}})),
        scene(json!({}), json!({"emit": {"event": {"bounty": {"silver": 1}}}})),
    ] {
        assert!(own.check(&wrong).is_err() && open.check(&wrong).is_ok(), "{wrong}");
    }
    assert!(open.check(&scene(json!({}), json!({"wait": {"secnds": 1}}))).is_err());
}
