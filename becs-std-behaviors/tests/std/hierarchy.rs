//! Parents and children.

use becs_std_behaviors::Parent;
use becs_std_behaviors::{Angle, Contacts, Position, Rotation, Scale};
use glam::Quat;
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

#[test]
fn random_chains_agree_with_the_product_of_their_matrices() {
    let mut random = becs_core::Random::new(1);
    for _ in 0..200 {
        let (mut world, mut above) = (becs_core::hecs::World::new(), None);
        let (mut product, mut expected) = (glam::Mat4::IDENTITY, Vec::new());
        let is_even = random.chance(0.5);
        for _ in 0..6 {
            let mut vector = || Vec3::from([(); 3].map(|()| random.between(-2.0, 2.0)));
            let (offset, axis, scale) = (vector(), vector(), vector());
            let scale = if is_even { scale.signum() * scale.x } else { scale };
            let (angle, rotation) = (
                axis.x * f32::from(random.chance(0.5)),
                Quat::from_scaled_axis(axis * f32::from(random.chance(0.5))),
            );
            let entity = world.spawn((Position(offset), Angle(angle), Rotation(rotation), Scale(scale)));
            if let Some(parent) = above.replace(entity) {
                let mut link = Parent::new(parent, offset);
                (link.angle, link.rotation, link.scale) = (angle, rotation, scale);
                world.insert_one(entity, link).unwrap();
            }
            product *= glam::Mat4::from_scale_rotation_translation(
                scale,
                rotation * Quat::from_rotation_z(angle),
                offset,
            );
            expected.push((entity, product));
        }
        becs_std_behaviors::place_children(&world);
        for (entity, product) in expected {
            let (at, angle, rotation, scale) =
                world.query_one_mut::<(&Position, &Angle, &Rotation, &Scale)>(entity).unwrap();
            let own = glam::Mat4::from_scale_rotation_translation(
                scale.0,
                rotation.0 * Quat::from_rotation_z(angle.0),
                at.0,
            );
            assert_near(at.0, product.w_axis.truncate(), 1e-3);
            // Mirrors alone make no shear, so then the whole matrix is right.
            assert!(!is_even || own.abs_diff_eq(product, 1e-3), "{own} is not {product}");
        }
    }
}

#[test]
fn a_child_that_is_too_deep_is_reported() {
    let link = |n: usize| {
        format!(
            r#"(name: "{n}", components: {{"Position": (0, 0), "Parent": (entity: "{}", offset: (1, 0))}}),"#,
            n - 1
        )
    };
    let chain = String::from_iter((1..=Parent::MAX_DEPTH + 1).map(link));
    let game = play(&format!(r#"(entities: [(name: "0", components: {{"Position": (0, 0)}}), {chain}])"#), 1);
    assert_eq!(["1024", "1025"].map(|name| get::<Position>(&game, name).0.x), [1024.0, 0.0]);
    assert_eq!(game.report().dropped[0].entity, game.entity("1025"));
}
