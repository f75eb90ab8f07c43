//! Each recipe's scene, taken from the page, survives the case that makes it hard.

use becs_core::input::Key;
use becs_core::{Entity, Format, Options, Simulation};

use crate::page::Page;
use crate::scenes;

/// Loads the scene under a heading. No tick has run yet.
fn recipe(heading: &str) -> Simulation {
    let page = Page::open("docs/recipes.md");
    let block = page.blocks.iter().find(|block| block.heading == heading).expect("the page has that recipe");
    let mut simulation = Simulation::new(becs_std_behaviors::registry(), Options::default());
    assert!(simulation.load(&scenes::parse(&block.text, Format::Ron).unwrap()).unwrap().is_empty());
    simulation
}

fn run(simulation: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| simulation.tick().unwrap());
}

/// Holds a key for one tick, and releases it for another.
fn tap(simulation: &mut Simulation, key: Key) {
    for is_down in [true, false] {
        simulation.input_mut().key(key, is_down);
        run(simulation, 1);
    }
}

fn entities(simulation: &Simulation) -> Vec<Entity> {
    simulation.world().query::<Entity>().iter().collect()
}

/// The entities whose only active leaf is `node`, in order.
fn in_node(simulation: &Simulation, node: &str) -> Vec<Entity> {
    let mut found = entities(simulation);
    found.retain(|&entity| simulation.active_leaves(entity) == [node]);
    found.sort();
    found
}

fn number(simulation: &Simulation, name: &str, field: &str) -> f64 {
    simulation.field(simulation.entity(name).unwrap(), field).unwrap().number().unwrap()
}

#[test]
fn each_job_has_one_worker_and_is_freed_when_that_worker_dies() {
    let claimants = |simulation: &Simulation| {
        let claimant = |job| simulation.field(job, "Job.worker").ok()?.entity();
        let mut found = Vec::from_iter(entities(simulation).into_iter().filter_map(claimant));
        found.sort();
        found
    };
    let mut simulation = recipe("Claiming a job");
    run(&mut simulation, 10);
    let workers = in_node(&simulation, "work");
    assert_eq!(workers.len(), 2);
    assert_eq!(claimants(&simulation), workers);

    simulation.despawn(workers[0]);
    run(&mut simulation, 10);
    let workers = in_node(&simulation, "work");
    assert_eq!(workers.len(), 2);
    assert_eq!(claimants(&simulation), workers);

    run(&mut simulation, 120);
    assert_eq!(simulation.world().len(), 4, "both jobs are done, and four workers are left");
}

#[test]
fn gold_for_one_tower_serves_one_of_three_buyers() {
    let mut simulation = recipe("Spending gold");
    run(&mut simulation, 5);
    assert_eq!(simulation.resource_field("Bank.gold").unwrap().integer(), Some(10));
    assert_eq!(simulation.world().len(), 4, "three buyers and one tower");
    assert_eq!((in_node(&simulation, "bought").len(), in_node(&simulation, "refused").len()), (1, 2));
}

#[test]
fn the_gun_fires_twice_a_second_whether_the_key_is_held_or_tapped() {
    let mut held = recipe("A cooldown");
    held.input_mut().key(Key::Space, true);
    run(&mut held, 120);

    let mut tapped = recipe("A cooldown");
    (0..60).for_each(|_| tap(&mut tapped, Key::Space));
    assert_eq!((held.world().len(), tapped.world().len()), (5, 5), "the gun and four shots");
}

#[test]
fn a_homing_shot_hits_once_or_leaves_with_its_target() {
    let mut hit = recipe("A homing shot whose target dies");
    run(&mut hit, 90);
    assert_eq!((number(&hit, "creep", "Health.current"), hit.world().len()), (90.0, 2));

    let mut lost = recipe("A homing shot whose target dies");
    run(&mut lost, 20);
    assert_eq!(lost.world().len(), 3, "the shot is in flight");
    let creep = lost.entity("creep").unwrap();
    lost.despawn(creep);
    run(&mut lost, 5);
    assert_eq!(lost.world().len(), 1, "only the tower is left");
}

#[test]
fn the_level_is_not_won_before_its_wave_exists() {
    let mut simulation = recipe("Waiting for a spawn to exist");
    let level = simulation.entity("level").unwrap();
    for (ticks, state) in [(1, "spawning"), (1, "fighting"), (50, "fighting"), (18, "won")] {
        run(&mut simulation, ticks);
        assert_eq!(simulation.active_leaves(level), [state]);
    }
}

#[test]
fn the_pause_menu_stops_the_world_and_still_hears_its_key() {
    let mut simulation = recipe("A pause menu");
    for _ in 0..2 {
        tap(&mut simulation, Key::P);
        let paused_at = number(&simulation, "ball", "Position.x");
        run(&mut simulation, 30);
        assert_eq!(number(&simulation, "ball", "Position.x"), paused_at);

        tap(&mut simulation, Key::P);
        assert!(number(&simulation, "ball", "Position.x") > paused_at);
    }
}

#[test]
fn a_game_that_starts_again_has_all_its_lives() {
    let mut simulation = recipe("Starting again after a game over");
    for _ in 0..2 {
        run(&mut simulation, 170);
        assert_eq!(in_node(&simulation, "playing").len(), 1);
        run(&mut simulation, 20);
        assert_eq!(in_node(&simulation, "over").len(), 1);
        tap(&mut simulation, Key::Enter);
    }
}
