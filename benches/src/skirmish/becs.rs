//! The functions that `battle.ron` names, besides the standard ones.

use becs_core::{
    AddTo, Commands, Emit, Entity, Error, Event, Fields, Memory, Out, Phase, PrefabName, Registry, Res,
    Simulation, Totals,
};
use becs_std_behaviors::{Position, Velocity};
use glam::Vec3;
use hecs::{With, World};
use serde::{Deserialize, Serialize};

use super::rules::{self, Influence, Unit, Vitals, toward};
use super::{muster, side, values};
use crate::actors::{Scripted, tagged};

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Leader(Option<Entity>);

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
#[serde(default)]
struct Arrow {
    victim: Option<Entity>,
    is_venomous: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize, Fields)]
struct Hit {
    is_venomous: bool,
}

#[derive(Serialize, Deserialize)]
struct Gait {
    speed: f32,
    near: f32,
}

impl Totals for Influence {
    type Number = u32;

    fn totals(&self) -> &[u32] {
        &self.counts
    }

    fn totals_mut(&mut self) -> &mut [u32] {
        &mut self.counts
    }
}

fn flee((at, velocity, unit): (&Position, &mut Velocity, &Unit), gait: &Gait) {
    velocity.0 = toward(at.0, unit.home, gait.speed, gait.near).unwrap_or_default();
}

fn go_to((at, velocity): (&Position, &mut Velocity), gait: &Gait, goal: Out<&Position>) {
    velocity.0 = toward(at.0, goal.0, gait.speed, gait.near).unwrap_or_default();
}

fn walk_beat((at, velocity, unit): (&Position, &mut Velocity, &Unit), &speed: &f32, mut back: Memory<bool>) {
    velocity.0 = rules::walk_beat(at.0, unit, speed, &mut back);
}

fn loose((at, unit): (&Position, &Unit), &arrow: &PrefabName, victim: Out<()>, mut commands: Commands) {
    let (victim, is_venomous) = (Some(victim.entity()), unit.is_venomous);
    commands.spawn(arrow).insert(*at).insert(Arrow { victim, is_venomous });
}

fn home_in(
    (at, velocity, arrow): (&Position, &mut Velocity, &Arrow),
    gait: &Gait,
    victim: Out<&Position>,
    (mut hits, mut commands): (Emit<Hit>, Commands),
) {
    match toward(at.0, victim.0, gait.speed, gait.near) {
        Some(homing) => velocity.0 = homing,
        None => {
            hits.send(victim.entity(), Hit { is_venomous: arrow.is_venomous });
            commands.despawn(commands.myself());
        }
    }
}

fn revive((at, vitals, unit): (&mut Position, &mut Vitals, &Unit)) {
    vitals.revive(&mut at.0, unit);
}

fn weigh_odds((vitals, at, unit): (&mut Vitals, &Position, &Unit), rate: &f32, influence: Res<Influence>) {
    vitals.cheer(rate * influence.odds(at.0, unit.team));
}

fn exert((at, unit): (&Position, &Unit), influence: AddTo<Influence>) {
    influence.add(influence.cell(at.0, unit.team), 1);
}

fn registry() -> Result<Registry, Error> {
    let mut registry = becs_std_behaviors::registry();
    registry.component::<Unit>("Unit")?;
    registry.component::<Vitals>("Vitals")?;
    registry.component::<Leader>("Leader")?;
    registry.component::<Arrow>("Arrow")?;
    registry.resource::<Influence>("Influence")?;
    registry.event::<Hit>("pierced")?;
    registry.behavior("flee", flee)?;
    registry.behavior("go_to", go_to)?;
    registry.behavior("walk_beat", walk_beat)?;
    registry.behavior("loose", loose)?;
    registry.behavior("home_in", home_in)?;
    registry.behavior("revive", revive)?;
    registry.behavior("weigh_odds", weigh_odds)?;
    registry.behavior("exert", exert)?;
    registry.behavior("suffer", |vitals: &mut Vitals, _: Event<Hit>| vitals.suffer())?;
    registry.behavior("rally", |vitals: &mut Vitals, rate: &f32| vitals.cheer(*rate))?;
    registry.behavior("sicken", |vitals: &mut Vitals| vitals.health -= 1)?;
    registry.system("clear_influence", Phase::LateUpdate, |game: &mut Simulation| {
        game.resources_mut().get_or_default::<Influence>().counts.fill(0);
    })?;
    Ok(registry)
}

pub(super) fn new(units: usize) -> Scripted {
    let mut world = World::new();
    muster(units, |unit, leader| {
        let team = tagged(["red", "blue"][usize::from(unit.team)]);
        world.spawn((Position(unit.home), Velocity(Vec3::ZERO), Vitals::FRESH, unit, team, Leader(leader)))
    });
    let registry = registry().expect("the names are free");
    let mut battle = Scripted::new(registry, include_str!("battle.ron"), world, |_| Vec::new())
        .read_by(read)
        .bind("red")
        .bind("blue");
    battle.simulation.resources_mut().insert(Influence::new(side(units)));
    battle
}

fn read(game: &Simulation) -> Vec<f32> {
    values(
        game.world().query::<(&Unit, &Position, &Vitals)>().iter().map(|row| (*row.0, row.1.0, *row.2)),
        game.world().query::<With<&Position, &Arrow>>().iter().map(|at| at.0),
        game.resources().get().expect("it was inserted"),
    )
}
