//! Parents and children.

use becs_std_behaviors::{Angle, Contacts, Position, Rotation, Scale};
use glam::Vec3;

use crate::support::{assert_near, get, play, run};

#[test]
fn a_chain_follows_its_root_in_the_same_tick_and_stays_when_orphaned() {
    let mut game = play(
        r#"(maps: {"m": (late_update: [integrate()])}, entities: [
            (name: "hand", components: {"Position": (0, 0), "Angle": 0, "Scale": (1, 1, 1),
                                        "Parent": (entity: "arm", offset: (1, 0), scale: (3, 3, 3))}),
            (name: "arm", components: {"Position": (0, 0), "Parent": (entity: "body", offset: (1, 0), angle: 1.5707964)}),
            (name: "body", maps: ["m"],
             components: {"Position": (0, 0), "Velocity": (60, 0), "Angle": 1.5707964, "Scale": (2, 2, 2)})])"#,
        1,
    );
    assert_near(get::<Position>(&game, "arm").0, [1.0, 2.0, 0.0], 1e-5);
    assert_near(get::<Position>(&game, "hand").0, [-1.0, 2.0, 0.0], 1e-5);
    assert_eq!(
        (get::<Angle>(&game, "hand").0, get::<Scale>(&game, "hand").0),
        (std::f32::consts::PI, Vec3::splat(6.0))
    );

    game.despawn(game.entity("body").unwrap());
    run(&mut game, 5);
    assert_near(get::<Position>(&game, "arm").0, [2.0, 2.0, 0.0], 1e-5);
}

#[test]
fn a_child_turns_with_its_parent_in_3d() {
    let game = play(
        r#"(entities: [(name: "up", components: {"Position": (0, 5, 0), "Rotation": (0, 0.70710678, 0, 0.70710678)}),
                       (name: "it", components: {"Position": (0, 0), "Rotation": (0, 0, 0, 1), "Parent": (entity: "up", offset: (2, 0))})])"#,
        1,
    );
    assert_near(get::<Position>(&game, "it").0, [0.0, 5.0, -2.0], 1e-5);
    assert_near(get::<Rotation>(&game, "it").0 * Vec3::Z, [1.0, 0.0, 0.0], 1e-5);
}

#[test]
fn a_childs_collider_is_in_place_before_contacts_are_found() {
    let game = play(
        r#"(entities: [(name: "knight", components: {"Position": (9, 0)}),
                       (name: "sword", components: {"Position": (0, 0), "Collider": (radius: 0.1), "Parent": (entity: "knight", offset: (1, 0))}),
                       (name: "it", components: {"Position": (10, 0), "Collider": (radius: 0.1), "Contacts": ()})])"#,
        1,
    );
    assert_eq!(get::<Contacts>(&game, "it").touching, [game.entity("sword").unwrap()]);
}

#[test]
fn a_cycle_stays_where_it_is() {
    let game = play(
        r#"(entities: [(name: "a", components: {"Position": (1, 0), "Parent": (entity: "b", offset: (5, 0))}),
                       (name: "b", components: {"Position": (2, 0), "Parent": (entity: "a", offset: (5, 0))})])"#,
        3,
    );
    assert_eq!((get::<Position>(&game, "a").0.x, get::<Position>(&game, "b").0.x), (1.0, 2.0));
}
