//! Changing the running world, and editing prefabs and declared data.

use becs_core::Datum;

use super::*;

const FARM: &str = r#"(
    declare: (constants: {"pace": 1}, components: {"Hen": (eggs: int(0))}, resources: {"Farm": (feed: 5)}),
    maps: {"hen": (update: [calc("Position.x += pace")], draw: [shape(size: 2)])},
    prefabs: {"hen": (maps: "hen", components: {"Position": (0, 0), "Hen": (), "Tags": ["bird"]})},
    entities: [(name: "ada", prefab: "hen")],
)"#;

fn field(rig: &Rig, path: &str) -> Option<Datum> {
    rig.simulation().field(rig.simulation().entity("ada")?, path).ok()
}

#[test]
fn components_and_resources_are_typed_over_and_the_past_keeps_the_change() {
    let mut rig = Rig::of(FARM);
    rig.run(3)
        .click("Select ada")
        .enter("Position", "(Farm.feed * 2, 1)")
        .enter("Hen.eggs", "many")
        .assert_shows("unknown name `many`");
    rig.enter("Hen.eggs", "4").enter("Tags", r#"["bird", "old"]"#).click("Resources").enter("Farm.feed", "7");
    assert_eq!(rig.simulation().resource_field("Farm.feed").unwrap(), Datum::Number(7.0));
    let hash = rig.run(3).simulation().hash();
    assert_eq!([2, 3, 6].map(|ticks| rig.scrub(ticks).position("ada")[0]), [2.0, 10.0, 13.0]);
    assert_eq!((rig.simulation().hash(), field(&rig, "Hen.eggs")), (hash, Some(Datum::Integer(4))));

    rig.click("Entities").click("Remove Hen").click("Add a component").enter("Search the list", "Velocity");
    assert_eq!([field(&rig, "Hen.eggs"), field(&rig, "Velocity.x")], [None, Some(Datum::Number(0.0))]);
    let components = rig.simulation().components(rig.simulation().entity("ada").unwrap()).unwrap();
    assert_eq!(components.get("Tags").unwrap().to_string(), r#"["bird", "old"]"#);
}

#[test]
fn the_selected_entity_is_dragged_and_any_other_place_pans() {
    let mut rig = Rig::of(FARM);
    let view = rig.run(1).click("Select ada").window.state().stage.view.unwrap();
    let on_screen = |x, y| view.to_screen(Vec2::new(x, y));
    let [x, y, _] = rig.drag(on_screen(1.5, 0.0), on_screen(5.5, 3.0)).position("ada");
    assert!(
        Vec2::new(x, y).abs_diff_eq(Vec2::new(5.0, 3.0), 0.01) && !rig.window.state().stage.is_moved(),
        "{x} {y}"
    );
    assert_eq!(rig.drag(on_screen(-5.0, 0.0), on_screen(0.0, 0.0)).position("ada"), [x, y, 0.0]);
    assert!(rig.window.state().stage.is_moved());
}

#[test]
fn a_prefab_is_edited_and_spawned_and_despawned() {
    let mut rig = Rig::of(FARM);
    rig.click("Editor").click("Prefabs").click("Add a member to Hen").click("eggs").enter("Hen eggs", "3");
    rig.click("Add to components").enter("Search the list", "Angle").assert_shows("not saved");
    rig.click("Spawn").enter("Search the list", "hen").assert_shows("hen #1");
    let chick = rig
        .simulation()
        .world()
        .iter()
        .map(|entity| entity.entity())
        .find(|entity| entity.id() == 1)
        .unwrap();
    assert_eq!(
        ["Hen.eggs", "Angle"].map(|path| rig.simulation().field(chick, path).unwrap().number()),
        [Some(3.0), Some(0.0)]
    );
    assert_eq!(rig.click("Despawn").simulation().world().len(), 1);
    assert_eq!(rig.click("Back").simulation().world().len(), 2);
}

#[test]
fn declared_data_is_edited_and_a_mistake_leaves_the_game_running() {
    let mut rig = Rig::of(FARM);
    rig.click("Editor")
        .click("Data")
        .enter("constant pace", "3")
        .enter("New member of Hen", "age")
        .enter("Hen age", "2.5");
    assert_eq!((rig.run(1).position("ada")[0], field(&rig, "Hen.age").is_some()), (3.0, true));
    assert_eq!(
        rig.enter("constant pace", "").assert_shows("unknown name `pace`").run(1).position("ada")[0],
        6.0
    );
    rig.click("Undo").click("Save edits");
    let expected = FARM.replace("\"pace\": 1", "\"pace\": 3").replace("int(0))", "int(0), age: 2.5)");
    assert_eq!(std::fs::read_to_string(rig.path("scene.ron")).unwrap(), expected);
}
