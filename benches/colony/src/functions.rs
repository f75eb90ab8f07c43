//! The game's 16 functions.

use becs_core::glam::Vec2;
use becs_core::{
    Candidates, Commands, Delta, Emit, Entity, Error, Event, Lookup, Memory, Out, PrefabName, Random,
    Recipient, Registry, Res, ResMut, Seconds, Status,
};
use serde::{Deserialize, Serialize};

use crate::types::*;

#[derive(Serialize, Deserialize)]
struct Rates {
    hunger: f32,
    sleep: f32,
}

#[derive(Serialize, Deserialize)]
struct Walk {
    speed: f32,
    #[serde(default)]
    within: f32,
}

#[derive(Serialize, Deserialize)]
struct Work {
    seconds: Seconds,
    amount: u32,
}

#[derive(Serialize, Deserialize)]
struct Above {
    level: f32,
}

#[derive(Serialize, Deserialize)]
struct Search {
    good: Good,
    within: f32,
}

#[derive(Serialize, Deserialize)]
struct Build {
    prefab: PrefabName,
    rate: f32,
}

fn integrate((position, velocity): (&mut Position, &Velocity), delta: Delta) {
    position.0 += velocity.0 * delta.seconds();
}

fn tire(needs: &mut Needs, rates: &Rates, delta: Delta) {
    needs.hunger += rates.hunger * delta.seconds();
    needs.sleep += rates.sleep * delta.seconds();
}

fn wander(velocity: &mut Velocity, walk: &Walk, mut random: Random) {
    velocity.0 = Vec2::new(random.between(-1.0, 1.0), random.between(-1.0, 1.0)) * walk.speed;
}

fn walk((position, velocity): (&Position, &mut Velocity), walk: &Walk, goal: Out<&Position>) -> Status {
    let way = goal.0 - position.0;
    let is_there = way.length() <= walk.within;
    velocity.0 = if is_there { Vec2::ZERO } else { way.normalize_or_zero() * walk.speed };
    Status::done_if(is_there)
}

fn follow((position, velocity, route): (&Position, &mut Velocity, &mut Route), walk: &Walk) -> Status {
    let Some(&point) = route.points.get(route.next as usize) else { return Status::Done };
    route.next += u32::from(position.0.distance(point) <= walk.within);
    velocity.0 = (point - position.0).normalize_or_zero() * walk.speed;
    Status::Running
}

fn claim(myself: Entity, mut claim: Out<&mut Claim>) -> Status {
    if *claim.by.get_or_insert(myself) == myself { Status::Done } else { Status::Failed }
}

fn gather(
    cargo: &mut Cargo,
    work: &Work,
    delta: Delta,
    mut deposit: Out<&mut Deposit>,
    mut ticks: Memory<u32>,
) -> Status {
    *ticks += 1;
    if *ticks < work.seconds.ticks(delta) {
        return Status::Running;
    }
    *cargo = Cargo { good: Some(deposit.good), amount: work.amount.min(deposit.left) };
    deposit.left -= cargo.amount;
    Status::Done
}

fn deliver(cargo: &mut Cargo, mut stock: ResMut<Stock>, mut events: Emit<Delivered>) {
    let Cargo { good: Some(good), amount } = std::mem::take(cargo) else { return };
    *match good {
        Good::Wood => &mut stock.wood,
        Good::Ore => &mut stock.ore,
        Good::Food => &mut stock.food,
    } += amount;
    events.send(Recipient::Host, Delivered { good, amount });
}

fn eat(needs: &mut Needs, mut stock: ResMut<Stock>) -> Status {
    let Some(left) = stock.food.checked_sub(1) else { return Status::Failed };
    (stock.food, needs.hunger) = (left, 0.0);
    Status::Done
}

fn build(
    skills: &Skills,
    build: &Build,
    delta: Delta,
    site: Out<(&mut Site, &Position)>,
    mut commands: Commands,
) -> Status {
    let (entity, (site, position)) = (site.entity(), site.into_inner());
    site.progress += build.rate * skills.building * delta.seconds();
    if site.progress >= 1.0 {
        commands.spawn(build.prefab).insert(position.clone());
        commands.despawn(entity);
    }
    Status::done_if(site.progress >= 1.0)
}

fn strike(raider: &Raider, victim: Out<&Position>, mut hits: Emit<Hit>, mut alarms: Emit<Alarm>) {
    hits.send(victim.entity(), Hit { amount: raider.damage });
    alarms.send(Recipient::Everyone, Alarm { at: victim.0 });
}

fn suffer(health: &mut Health, hit: Event<Hit>) {
    health.current = (health.current - hit.amount).clamp(0.0, health.max);
}

fn hungry(needs: &Needs, above: &Above) -> bool {
    needs.hunger > above.level
}

fn sleepiness(needs: &Needs) -> f32 {
    needs.sleep * (1.0 - needs.mood)
}

fn home(home: &Home) -> Option<Entity> {
    home.bed
}

fn job(
    position: &Position,
    search: &Search,
    jobs: Res<Jobs>,
    deposits: Lookup<(&Deposit, &Position)>,
    mut candidates: Candidates,
) {
    let suits = |&&job: &&Entity| {
        deposits.get(job).is_some_and(|(deposit, at)| {
            deposit.good == search.good && at.0.distance(position.0) <= search.within
        })
    };
    jobs.open.iter().filter(suits).all(|&job| candidates.push(job));
}

pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("integrate", integrate)?;
    registry.behavior("tire", tire)?;
    registry.behavior("wander", wander)?;
    registry.behavior("walk", walk)?;
    registry.behavior("follow", follow)?;
    registry.behavior("claim", claim)?;
    registry.behavior("gather", gather)?;
    registry.behavior("deliver", deliver)?;
    registry.behavior("eat", eat)?;
    registry.behavior("build", build)?;
    registry.behavior("strike", strike)?;
    registry.behavior("suffer", suffer)?;
    registry.condition("hungry", hungry)?;
    registry.scorer("sleepiness", sleepiness)?;
    registry.finder("home", home)?;
    registry.finder("job", job)?;
    Ok(())
}
