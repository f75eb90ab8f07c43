//! The forms do the work that they claim, without which their ratios would mean nothing.

use std::collections::HashSet;

use super::*;

const ENTITIES: usize = 200;
const TICKS: usize = 100;

/// For each entity, the state of each region that it has.
fn states(becs: &Becs, regions: usize) -> Vec<Vec<Option<&'static str>>> {
    let mut entities = Vec::from_iter(becs.simulation.world().query::<Entity>().iter());
    entities.sort_unstable_by_key(|entity| entity.id());
    let of = |entity| {
        let leaves = becs.simulation.active_leaves(entity);
        let state = |region| leaves.iter().copied().find(|leaf| leaf.starts_with(&(name(region) + " state")));
        (0..regions).map(state).collect()
    };
    entities.into_iter().map(of).collect()
}

#[test]
fn every_region_changes_as_often_and_out_of_step() {
    for (_, form) in FORMS {
        for regions in [1, 8] {
            let mut becs = new(form, regions, ENTITIES, Options::default());
            becs.tick();
            let (mut before, mut changes) = (states(&becs, regions), vec![0; regions]);
            for tick in 0..TICKS {
                becs.tick();
                let after = states(&becs, regions);
                for (region, changes) in changes.iter_mut().enumerate() {
                    let count = before.iter().zip(&after).filter(|(a, b)| a[region] != b[region]).count();
                    assert!(count < ENTITIES / 8, "{form:?}: {count} change at once in tick {tick}");
                    *changes += count;
                }
                before = after;
            }
            // 2% come or go, and 2% of the half that are there change state.
            let expected = ENTITIES * TICKS * if form == Form::Added { 3 } else { 2 } / 100;
            let is_near = |count: &usize| count.abs_diff(expected) < expected / 5;
            assert!(changes.iter().all(is_near), "{form:?}: {changes:?} changes, not about {expected}");

            let combinations = HashSet::<_>::from_iter(before).len();
            let least = if regions == 1 { 4 } else { ENTITIES * 9 / 10 };
            assert!(combinations >= least, "{form:?}: {combinations} combinations of {regions} regions");
        }
    }
}

#[test]
fn every_form_agrees_with_the_reference() {
    for (_, form) in FORMS {
        let [ours, reference] = [false, true].map(|reference| {
            let mut options = Options::default();
            options.reference = reference;
            let mut becs = new(form, 8, 31, options);
            (0..TICKS).for_each(|_| becs.tick());
            becs.values()
        });
        assert_eq!(ours, reference, "{form:?}");
    }
}

#[test]
fn shuffled_maps_run_in_another_order() {
    let [ordered, shuffled] = [Form::Maps, Form::Shuffled].map(|form| {
        let mut becs = new(form, 8, 31, Options::default());
        becs.tick();
        (states(&becs, 8), becs.values())
    });
    assert_eq!(ordered.0, shuffled.0, "the order does not affect the guards");
    assert_ne!(ordered.1, shuffled.1, "gravity, drag and glide do not commute");
}
