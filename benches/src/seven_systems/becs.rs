//! A map for each kind of entity.
//!
//! Drawing writes a resource, so its calls are queued and sorted by entity. `becs-system` draws in an ordinary system instead.

use becs_core::{Error, Phase, Registry, ResMut, Simulation};
use hecs::Entity;

use super::rules::*;
use super::{hecs_world, values_in};
use crate::actors::Scripted;

const SCENE: &str = r#"(maps: {
    "prop": (update: [advance()], late_update: [render()]),
    "drifter": (include: "prop", update: [update_data(), steer()]),
    "character": (include: "drifter", update: [die_and_respawn(), take_damage(), choose_glyph()]),
})"#;

fn registry(has_system: bool) -> Result<Registry, Error> {
    let mut registry = Registry::new();
    registry.behavior("advance", advance)?;
    registry.behavior("update_data", update_data)?;
    registry.behavior("steer", steer)?;
    registry.behavior("die_and_respawn", die_and_respawn)?;
    registry.behavior("take_damage", take_damage)?;
    registry.behavior("choose_glyph", choose_glyph)?;
    registry.behavior("render", |(at, glyph): (&Place, &Glyph), mut frame: ResMut<Frame>| {
        frame.draw(at, glyph)
    })?;
    registry.system("frame", Phase::LateUpdate, move |game: &mut Simulation| {
        let (world, resources) = game.world_and_resources();
        let frame = resources.get_or_default::<Frame>();
        frame.clear();
        if has_system {
            world.query::<(&Place, &Glyph)>().iter().for_each(|(at, glyph)| frame.draw(at, glyph));
        }
    })?;
    Ok(registry)
}

pub(super) fn new(entities: usize, has_system: bool) -> Scripted {
    let read =
        |game: &Simulation| values_in(game.world(), game.resources().get().expect("a tick has made it"));
    let registry = registry(has_system).expect("the names are free");
    let scene = if has_system { &SCENE.replace("render()", "") } else { SCENE };
    let mut game = Scripted::new(registry, scene, hecs_world(entities), |_| Vec::new()).read_by(read);
    let mut all = Vec::from_iter(game.simulation.world().query::<Entity>().iter());
    all.sort_unstable();
    for (entity, map) in all.into_iter().zip(["prop", "drifter", "character"].into_iter().cycle()) {
        game.simulation.add_map(entity, map).expect("the map is loaded");
    }
    game
}
