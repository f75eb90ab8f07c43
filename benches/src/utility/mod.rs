//! `utility`: on every tick, each villager picks the best of 8 options of 3 considerations.
//!
//! An option satisfies one of eight needs, all of which grow. It is scored by that need, against the next
//! one, and either by the distance to the nearest place of some kind or by the time since it last ran. The size
//! is the number of villagers; there is a place of each of three kinds for every twenty.

mod by_hand;

use becs_core::{Curve, CurveShape, Data, Delta, Fields};
use becs_std_behaviors::{Angle, Position, Velocity};
use glam::{Vec3, Vec4};
use hecs::World;
use serde::{Deserialize, Serialize};

use crate::actors::{self, Scripted, scattered, tagged, unit};
use crate::harness::{Entrant, OnRayon, Workload};

const OPTIONS: usize = 8;
/// The first options each go to a place with this tag.
const PLACES: [&str; 3] = ["food", "well", "bed"];
const WEIGHTS: [f32; OPTIONS] = [1.2, 1.2, 1.1, 1.0, 1.0, 0.9, 0.9, 0.8];
const SIGHT: f32 = 30.0;
const AREA_PER_VILLAGER: f32 = 25.0;

/// The inputs that become 0 and 1, and the curve.
type Response = ((f32, f32), Curve);

const fn shape(slope: f32, exponent: f32, y_shift: f32) -> CurveShape {
    CurveShape { slope, exponent, x_shift: 0.0, y_shift }
}

const NEED: Response = ((0.0, 1.0), Curve::Polynomial(shape(1.0, 2.0, 0.0)));
const RIVAL_NEED: Response = ((0.0, 1.0), Curve::Linear(shape(-0.5, 1.0, 1.0)));
const DISTANCE: Response = ((SIGHT, 0.0), Curve::Logistic(shape(1.0, 1.0, 0.0)));
const RESTED: Response = ((0.0, 5.0), Curve::Linear(shape(0.7, 1.0, 0.3)));

/// Eight numbers from 0 to 1.
#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Urges(Vec4, Vec4);

impl Urges {
    #[inline]
    fn get(&self, need: usize) -> f32 {
        [&self.0, &self.1][need / 4][need % 4]
    }

    fn path(need: usize) -> String {
        format!("Urges.{}.{}", need / 4, ["x", "y", "z", "w"][need % 4])
    }
}

#[inline]
fn grow(needs: &mut Urges, delta: Delta) {
    let grown = |four: Vec4| (four + 0.05 * delta.seconds()).min(Vec4::ONE);
    *needs = Urges(grown(needs.0), grown(needs.1));
}

#[inline]
fn satisfy(needs: &mut Urges, &need: &usize, delta: Delta) {
    let level = if need < 4 { &mut needs.0[need] } else { &mut needs.1[need - 4] };
    *level -= *level * 0.5 * delta.seconds();
}

fn world(villagers: usize) -> World {
    let (mut world, area) = (World::new(), AREA_PER_VILLAGER * villagers as f32);
    for index in 0..villagers {
        let four = |first: u8| Vec4::from_array([0, 1, 2, 3].map(|lane| unit(index, first + lane)));
        let needs = Urges(four(2), four(6));
        world.spawn((scattered(index, area), Velocity(Vec3::ZERO), Angle(0.0), tagged("villager"), needs));
    }
    for index in villagers..villagers + PLACES.len() * villagers.div_ceil(20) {
        world.spawn((scattered(index, area), tagged(PLACES[index % PLACES.len()])));
    }
    world
}

fn values(world: &World) -> Vec<f32> {
    actors::values::<(&Position, &Angle, &Urges), _>(world, |(at, angle, Urges(a, b))| {
        [at.0.x, at.0.y, angle.0, a.x, a.y, a.z, a.w, b.x, b.y, b.z, b.w]
    })
}

/// One option, as RON.
fn option(need: usize) -> String {
    let consider = |input: &str, (range, curve): Response| {
        format!(
            "(input: {input}, range: {range:?}, curve: {}),",
            Data::of(&curve).expect("it is data").to_ron()
        )
    };
    let level = |need: usize| format!("value({:?})", Urges::path(need % OPTIONS));
    let needs = consider(&level(need), NEED) + &consider(&level(need + 1), RIVAL_NEED);
    let (third, rest) = match PLACES.get(need) {
        Some(place) => (
            consider("distance()", DISTANCE),
            format!(
                "target: nearest(tag: {place:?}, within: {SIGHT}, limit: 1), update: [satisfy({need}), follow()], exit: [stop()]"
            ),
        ),
        None => (consider("since_last_run()", RESTED), format!("update: [satisfy({need})]")),
    };
    format!("(weight: {}, consider: [{needs} {third}], {rest}),", WEIGHTS[need])
}

fn becs(world: World) -> Scripted {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Urges>("Urges").expect("the name is free");
    registry.behavior("grow", grow).expect("the behavior is valid");
    registry.behavior("satisfy", satisfy).expect("the behavior is valid");
    let options = String::from_iter((0..OPTIONS).map(option));
    let scene = format!(
        r#"(maps: {{"villager": (update: [grow()], late_update: [integrate()], utility: [{options}])}})"#
    );
    Scripted::new(registry, &scene, world, values).bind("villager")
}

/// The workload and its engines.
pub fn workload() -> Workload {
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::new(s.threads, becs(world(s.entities)))),
        Entrant::new("hecs-rayon", |s| {
            OnRayon::new(s.threads, by_hand::Village::new(world(s.entities), s.threads))
        }),
    ];
    Workload::new("utility", &[100_000], entrants)
}
