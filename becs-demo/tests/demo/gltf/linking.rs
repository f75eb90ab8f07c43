//! A scene's use of its models: named nodes, prefabs and colliders.

use becs_std_behaviors::{Collider, Model, Scale, Velocity};

use super::*;
use crate::support::play;

fn level() -> Builder {
    let mut level = Builder::new();
    let mesh = level.square(json!({}));
    level.add(
        "nodes",
        json!({"name": "door", "mesh": mesh, "translation": [1, 2, 3], "extras": {"becs": "east"}}),
    );
    level.add("nodes", json!({"name": "statue", "children": [2], "translation": [50, 0, 0]}));
    level.add("nodes", json!({"name": "head", "mesh": mesh, "translation": [0, 3, 0]}));
    level
}

const MAPS: &str = r#"maps: {"east": (update: [add(field: "Position.x", amount: 1)]), "north": (update: [add(field: "Position.y", amount: 1)])}"#;

fn refusal(model: &Builder, scene: &str) -> String {
    beside(model, scene).stderr(1, "check game.ron")
}

#[test]
fn an_entity_with_the_name_of_a_node_adds_to_it() {
    let door = r#"(name: "door", maps: "north", components: {"Velocity": (7, 0), "Scale": (2, 2, 2)})"#;
    let mut game = start_beside(&level(), &format!(r#"(include: "m.glb", {MAPS}, entities: [{door}])"#));
    play(&mut game, "", 2);
    assert_eq!(game.world().len(), 3);
    assert_at(&game, "door", [3.0, 4.0, 3.0]);
    assert_eq!((get::<Velocity>(&game, "door").0.x, get::<Scale>(&game, "door").0.x), (7.0, 2.0));
}

#[test]
fn meshes_do_not_change_a_models_hash() {
    let (mut bare, scene) = (level(), format!(r#"(include: "m.glb", {MAPS})"#));
    [0, 2].into_iter().for_each(|node| _ = bare.json["nodes"][node].as_object_mut().unwrap().remove("mesh"));
    let mut games = [level(), bare].map(|model| start_beside(&model, &scene));
    assert_eq!(games.each_ref().map(|game| game.world().query::<&Model>().iter().count()), [2, 0]);
    let [with, without] = games.each_mut().map(|game| (game.hash(), game.checksum()));
    assert_eq!(with, without);
}

#[test]
fn a_node_that_is_a_prefabs_model_is_no_entity_and_can_be_spawned() {
    let scene = format!(
        r##"(include: "m.glb", {}, "maker": (enter: [spawn(prefab: "statue", count: 3)])}},
            prefabs: {{"statue": (model: "#statue")}}, entities: [(name: "statue", maps: "maker")])"##,
        MAPS.trim_end_matches('}')
    );
    let mut game = start_beside(&level(), &scene);
    assert_eq!((game.world().len(), game.entity("head")), (2, None));
    play(&mut game, "", 1);
    let shown = Vec::from_iter(
        game.world()
            .query::<&Model>()
            .iter()
            .filter(|model| !model.alone)
            .map(|model| (model.file.as_str(), model.node.as_str())),
    );
    assert_eq!(shown, [("m.glb", "statue"); 3]);
}

#[test]
fn a_model_is_found_from_the_file_that_names_it() {
    let sandbox = beside(&level(), r#"(include: "cast/a#1/cast.ron")"#);
    std::fs::create_dir_all(sandbox.path("cast/a#1")).unwrap();
    sandbox.write("cast/a#1/b#2.glb", Builder::rig().glb());
    let cast = r#"(entities: [(name: "a", model: "b#2.glb#skin"), (name: "b", model: "..\\..\\m.glb")])"#;
    sandbox.write("cast/a#1/cast.ron", cast);
    let game = load(&import(&sandbox.path("game.ron")).unwrap(), Options::default());
    let shown = ["a", "b"]
        .map(|name| get::<Model>(&game, name))
        .map(|model| (model.file.as_str(), model.node.as_str()));
    assert_eq!((game.world().len(), shown), (2, [("cast/a#1/b#2.glb", "skin"), ("m.glb", "")]));
}

#[test]
fn a_wrong_model_is_refused_where_it_is_named() {
    for (model, cause) in [
        ("m.glb#statu", "unknown node `statu`; did you mean `statue`?"),
        ("#statue", "unknown node `statue`"),
        ("n.glb", "cannot read `n.glb`"),
        ("game.ron", "must end in .gltf or .glb"),
    ] {
        let error = refusal(&level(), &format!(r#"(entities: [(model: "{model}")])"#));
        assert!(error.contains("game.ron:1:21: ") && error.contains(cause), "{error}");
    }
    let unopened = Scene::from_ron(r#"(prefabs: {"a": (model: "m.glb")})"#).unwrap();
    let error =
        Simulation::new(becs_std_behaviors::registry(), Options::default()).load(&unopened).unwrap_err();
    assert_eq!(error.message(), "a scene that names a `model` must be read with `Scene::open`");
    assert!(
        refusal(&level(), r#"(entities: [(collider: solid)])"#)
            .contains("has `collider`, and no glTF node or `model`")
    );
}

#[test]
fn a_property_that_can_have_no_effect_gets_a_warning() {
    let mut model = level();
    model.json["nodes"][2]["extras"] = json!({"becs": "east"});
    model.json["meshes"][0]["name"] = "plate".into();
    model.json["meshes"][0]["extras"] = json!({"becs": "east"});
    model.json["materials"][0]["extras"] = json!({"BECS ": "east"});
    let scene = format!(r##"(include: "m.glb", {MAPS}, prefabs: {{"statue": (model: "#statue")}})"##);
    let warnings = beside(&model, &scene).stderr(0, "check game.ron");
    for place in ["meshes[0] (`plate`)", "materials[0]", "`head`, which is part of a prefab's `model`"] {
        assert!(warnings.contains(&format!("`becs` has no effect on {place}")), "{warnings}");
    }
}

/// The corners of an entity's collider in the world, to a hundredth.
fn corners(game: &Simulation, name: &str) -> [[f32; 3]; 2] {
    let scale = game.world().get::<&Scale>(game.entity(name).unwrap()).map(|scale| *scale).ok();
    let bounds = get::<Collider>(game, name).placed(&get(game, name), scale.as_ref());
    [-1.0, 1.0]
        .map(|side| ((bounds.center() + bounds.half_size() * side) * 100.0).round() / 100.0)
        .map(Into::into)
}

#[test]
fn a_collider_has_the_bounds_of_its_node_or_its_model() {
    let mut model = level();
    let solid = json!({"becs": "(collider: solid)"});
    // A quarter turn about x lays the square flat.
    let floor = json!({"name": "floor", "mesh": 0, "translation": [0, -1, 0], "rotation": [-0.5_f32.sqrt(), 0, 0, 0.5_f32.sqrt()], "scale": [-5, 3, 1], "extras": solid});
    model.add("nodes", floor);
    model.add("nodes", json!({"name": "zone", "translation": [9, 0, 0], "scale": [1, 2, 3], "extras": {"becs": r#"(prefab: "zone")"#}}));
    let scene = format!(
        r##"(include: "m.glb", {MAPS}, prefabs: {{"zone": (collider: trigger, components: {{"Collider": (layers: 4)}})}},
            entities: [(name: "statue", collider: solid), (name: "door", collider: solid),
                (name: "copy", model: "#statue", collider: solid, components: {{"Position": (0, 10)}})])"##
    );
    let game = start_beside(&model, &scene);
    assert_eq!(corners(&game, "floor"), [[-5.0, -1.0, -3.0], [5.0, -1.0, 3.0]]);
    assert_eq!(corners(&game, "zone"), [[8.0, -2.0, -3.0], [10.0, 2.0, 3.0]]);
    assert_eq!(corners(&game, "statue"), [[49.0, 2.0, 0.0], [51.0, 4.0, 0.0]]);
    assert_eq!(corners(&game, "copy"), [[-1.0, 12.0, 0.0], [1.0, 14.0, 0.0]]);
    let [floor, zone, door] = ["floor", "zone", "door"].map(|name| get::<Collider>(&game, name));
    assert_eq!((floor.solid, zone.solid, zone.layers), (true, false, 4));
    assert!(door.size.z > 0.0, "a collider without depth reaches through every z");
}

#[test]
fn a_collider_from_a_model_follows_its_skin_and_its_entity_and_yields_to_what_is_written() {
    let mut rig = Builder::rig();
    rig.json["nodes"][2]["translation"] = json!([50, 0, 0]);
    let game = start_beside(
        &rig,
        r#"(prefabs: {"wall": (model: "m.glb", collider: solid, components: {"Position": (0, 0)})}, entities: [
            (name: "plain", prefab: "wall"),
            (name: "turned", prefab: "wall", components: {"Rotation": (0, 0.70710678, 0, 0.70710678), "Scale": (3, 1, 1)}),
            (name: "written", model: "m.glb", collider: solid, components: {"Position": (0, 0), "Collider": (size: (4, 4, 4))}),
        ])"#,
    );
    assert_eq!(corners(&game, "plain"), [[-1.0, -1.0, 0.0], [1.0, 1.0, 0.0]]);
    assert_eq!(corners(&game, "turned"), [[0.0, -1.0, -3.0], [0.0, 1.0, 3.0]]);
    assert_eq!(corners(&game, "written"), [[-2.0; 3], [2.0; 3]]);
}

#[test]
fn a_users_own_model_component_is_left_alone() {
    let scene = format!(
        r#"(include: "m.glb", {MAPS}, declare: (components: {{"Model": (year: 0)}}), entities: [(name: "door", components: {{"Model": (year: 1984)}})])"#
    );
    let game = start_beside(&level(), &scene);
    assert_eq!(game.field(game.entity("door").unwrap(), "Model.year").unwrap().number(), Some(1984.0));
    assert_eq!(get::<Model>(&game, "door").node.as_str(), "door");
}
