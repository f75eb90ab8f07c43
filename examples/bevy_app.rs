//! BECS as the logic of a bevy app. Change feeds keep a bevy entity for each of the game's, and touch only those that
//! have changed, so bevy's own change detection works on them. A rollback needs no extra code.
//!
//! It prints how many sparks there are before and after a rollback.

use std::collections::HashMap;

use becs_core::{ComponentFeed, EntityFeed, Options, Scene, Simulation, Snapshot};
use becs_std_behaviors::Position;
use bevy_app::{App, Update};
use bevy_ecs::prelude::{
    Commands, Component, Entity, IntoScheduleConfigs, Local, Res, ResMut, Resource, Result,
};

const SCENE: &str = r#"(
    maps: {
        "fountain": (on: [(every: 0.1, do: [spawn("spark")])]),
        "spark": (update: [integrate(), lifetime(0.5)]),
    },
    prefabs: {"spark": (components: {"Position": (0, 0), "Velocity": (0, 3)}, maps: "spark")},
    entities: [(components: {"Position": (0, 0)}, maps: "fountain")],
)"#;

#[derive(Resource)]
struct Game(Simulation);

/// It stands in for bevy's `Transform`.
#[derive(Component)]
struct Place([f32; 3]);

#[derive(Default)]
struct Mirror {
    twins: HashMap<becs_core::Entity, Entity>,
    entities: EntityFeed,
    positions: ComponentFeed<Position>,
}

fn tick(mut game: ResMut<Game>) -> Result {
    Ok(game.0.tick()?)
}

fn mirror(game: Res<Game>, mut mirror: Local<Mirror>, mut commands: Commands) -> Result {
    let (Mirror { twins, entities, positions }, world) = (&mut *mirror, game.0.world());
    for gone in entities.look(world).despawned() {
        twins.remove(gone).into_iter().for_each(|twin| commands.entity(twin).despawn());
    }
    twins.extend(entities.spawned().iter().map(|&new| (new, commands.spawn_empty().id())));
    for &twin in positions.look(world).removed().iter().filter_map(|entity| twins.get(entity)) {
        commands.entity(twin).remove::<Place>();
    }
    for &entity in positions.changed() {
        commands.entity(twins[&entity]).insert(Place(world.get::<&Position>(entity)?.0.into()));
    }
    Ok(())
}

/// The heights in the app, which must be those in the game.
fn heights(app: &mut App) -> Vec<f32> {
    let world = app.world_mut();
    let shown = Vec::from_iter(world.query::<&Place>().iter(world).map(|place| place.0[1]));
    let own = Vec::from_iter(
        world.resource::<Game>().0.world().query::<&Position>().iter().map(|position| position.0.y),
    );
    let [shown, own] = [shown, own].map(|mut heights| {
        heights.sort_by(f32::total_cmp);
        heights
    });
    assert_eq!(shown, own);
    shown
}

fn main() -> Result {
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
    simulation.load(&Scene::from_ron(SCENE)?)?;
    let mut app = App::new();
    app.insert_resource(Game(simulation)).add_systems(Update, (tick, mirror).chain());

    let mut snapshot = Snapshot::default();
    (0..15).for_each(|_| app.update());
    app.world_mut().resource_mut::<Game>().0.snapshot(&mut snapshot)?;
    (0..60).for_each(|_| app.update());
    let late = heights(&mut app).len() - 1;

    app.world_mut().resource_mut::<Game>().0.restore(&snapshot)?;
    app.update();
    let early = heights(&mut app).len() - 1;
    println!("{late} sparks, and {early} after the rollback");
    assert!(late > early && early > 0);
    Ok(())
}
