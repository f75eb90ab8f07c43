//! `skirmish`: a whole small battle between two teams, in squads of ten. The size is the number of units.
//!
//! Each unit is in four regions at once:
//!
//! | Region | What it does |
//! |---|---|
//! | moving | flees home while its morale is broken; or else chases the nearest enemy, follows its leader or patrols |
//! | weapon | while chasing, finds an enemy in range, aims, shoots an arrow and reloads |
//! | morale | rises with the friends in its cell of a shared influence grid, and falls with the enemies and with hits |
//! | status | loses health for a while after a venomous hit |
//!
//! An arrow is an entity that homes on its victim, tells it of the hit and despawns. A unit that falls starts again at
//! home, so the battle never ends. Timing starts when it is in full swing.
//!
//! `rules` has the arithmetic that all engines share. BECS runs `battle.ron`, and searches with the standard
//! `nearest`. The peers share the state machines in `by_hand` and a flat grid that is made for this game.

mod becs;
#[cfg(feature = "peers")]
mod bevy;
mod by_hand;
#[cfg(feature = "peers")]
mod flecs;
mod grid;
mod hecs_systems;
mod rules;

use glam::Vec3;

use self::hecs_systems::HecsSystems;
use self::rules::{Influence, Unit, Vitals};
use crate::actors::unit;
use crate::harness::{Engine, Entrant, OnRayon, Workload};

const SQUAD: usize = 10;
const AREA_PER_UNIT: f32 = 150.0;
/// How far a leader patrols.
const BEAT: f32 = 40.0;
/// The first volleys, which all come at once, are over by then.
const OPENING_TICKS: usize = 300;

/// The workload and its engines.
pub fn workload() -> Workload {
    let by_hand = |own| [include_str!("by_hand.rs"), include_str!("grid.rs"), own];
    let on_hecs = by_hand(include_str!("hecs_systems.rs"));
    let entrants = vec![
        Entrant::new("becs", |s| OnRayon::built_by(s.threads, || under_way(becs::new(s.entities))))
            .written_in(&[include_str!("becs.rs"), include_str!("battle.ron")]),
        Entrant::new("hecs", |s| under_way(HecsSystems::new(s))).serial().written_in(&on_hecs),
        Entrant::new("hecs-rayon", |s| OnRayon::built_by(s.threads, || under_way(HecsSystems::new(s))))
            .parallel()
            .written_in(&on_hecs),
        #[cfg(feature = "peers")]
        Entrant::new("bevy", |s| under_way(bevy::Bevy::new(s))).written_in(&by_hand(include_str!("bevy.rs"))),
        #[cfg(feature = "peers")]
        Entrant::new("flecs", |s| under_way(flecs::Flecs::new(s)))
            .written_in(&by_hand(include_str!("flecs.rs"))),
    ];
    Workload::new("skirmish", &[500, 5_000, 50_000], entrants).weight(20)
}

fn under_way<E: Engine>(mut engine: E) -> E {
    (0..OPENING_TICKS).for_each(|_| engine.tick());
    engine
}

/// The length of the square field's side.
fn side(units: usize) -> f32 {
    (AREA_PER_UNIT * units as f32).sqrt()
}

/// Spawns each unit, given its leader unless it leads.
fn muster<E: Copy>(units: usize, mut spawn: impl FnMut(Unit, Option<E>) -> E) -> Vec<(E, Unit)> {
    let mut roll = Vec::<(E, Unit)>::new();
    for (unit, leader) in (0..units).map(|index| recruit(index, units)) {
        roll.push((spawn(unit, leader.map(|index| roll[index].0)), unit));
    }
    roll
}

fn recruit(index: usize, units: usize) -> (Unit, Option<usize>) {
    let (squad, rank) = (index / SQUAD, index % SQUAD);
    let offset = |index, stream| Vec3::new(unit(index, stream), unit(index, stream + 1), 0.0);
    let camp = offset(squad, 0) * side(units);
    let post = camp + (offset(squad, 2) - Vec3::new(0.5, 0.5, 0.0)).normalize_or_zero() * BEAT;
    let recruit = Unit {
        serial: index as u32,
        team: (squad % 2) as u8,
        is_venomous: rank % 4 == 1,
        home: camp + offset(index, 4) * 6.0,
        post,
    };
    (recruit, (rank > 0).then_some(index - rank))
}

/// The units in order, then where the arrows are, then the grid.
fn values(
    units: impl Iterator<Item = (Unit, Vec3, Vitals)>,
    arrows: impl Iterator<Item = Vec3>,
    influence: &Influence,
) -> Vec<f32> {
    let (mut units, mut arrows) = (Vec::from_iter(units), Vec::from_iter(arrows.map(|at| [at.x, at.y])));
    units.sort_unstable_by_key(|(unit, ..)| unit.serial);
    arrows.sort_unstable_by_key(|at| at.map(f32::to_bits));
    let units = units
        .into_iter()
        .flat_map(|(_, at, vitals)| [at.x, at.y, vitals.health as f32, vitals.morale, vitals.falls as f32]);
    units
        .chain(arrows.into_iter().flatten())
        .chain(influence.counts.iter().map(|&count| count as f32))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_node_is_in_use_once_the_battle_is_under_way() {
        let mut battle = under_way(becs::new(300));
        (0..900).for_each(|_| battle.tick());
        let report = battle.simulation.report();
        for function in
            ["flee", "go_to", "walk_beat", "loose", "home_in", "suffer", "sicken", "rally", "revive"]
        {
            assert!(report.functions.iter().any(|used| used.name.as_str() == function), "{function}");
        }
        assert!(report.skips.is_empty(), "{:?}", report.skips);
    }
}
