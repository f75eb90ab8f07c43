//! Between configurations with records, and cohorts.

use hecs::World;

use super::config::{Situation, State};
use super::graph::ConfigId;
use super::minds::{Mind, Minds};
use crate::engine::{Cell, Cohort, NEVER, for_each_row};
use crate::program::{On, Program};
use crate::raw::{Row, Words};
use crate::registry::Registry;

/// How a record keeps a cell.
#[derive(Clone, Copy)]
enum Keeping {
    AsItIs,
    /// As the time at which it read zero.
    RunningClock,
    PausedClock,
}

impl Situation<'_> {
    /// A cell's slot in the record.
    fn place(&self, cell: Cell) -> (u32, Keeping) {
        let clock = |is_paused| if is_paused { Keeping::PausedClock } else { Keeping::RunningClock };
        match cell {
            Cell::Target(id) => (self.slots(id).target, Keeping::AsItIs),
            Cell::Age(id) => (self.slots(id).entered, clock(self.is_frozen(id))),
            Cell::Rest(id) => {
                let is_paused = |parent| self.is_active(parent) && self.is_frozen(parent);
                (self.slots(id).rest, clock(self.node(id).parent.is_some_and(is_paused)))
            }
            Cell::Shadow(id, index) => {
                let earlier =
                    self.node(id).handlers[..index].iter().filter(|h| matches!(h.on, On::Changed(_)));
                (self.slots(id).shadows + earlier.count() as u32, Keeping::AsItIs)
            }
            Cell::Memory(site) => (self.memory_slot(site).expect("the call has memory"), Keeping::AsItIs),
        }
    }
}

impl Minds {
    pub fn cohorts(
        &self,
        world: &World,
        program: &Program,
        registry: &Registry,
        now: u64,
    ) -> Vec<Cohort<Row>> {
        // In the order met, since the graph's ids depend on which thread came first.
        let mut groups: Vec<(ConfigId, Vec<Row>, Vec<u32>)> = Vec::new();
        let mut positions = vec![None; self.graph.config_count()];
        for_each_row(world, |row, mind: &Mind| {
            let Mind { config, record, .. } = mind.vetted(self.edition);
            let position = *positions[config.0 as usize].get_or_insert_with(|| {
                groups.push((config, Vec::new(), Vec::new()));
                groups.len() - 1
            });
            groups[position].1.push(row);
            groups[position].2.push(record);
        });
        groups.retain(|&(config, ..)| config != ConfigId::BLANK);
        let cohort = |(config, entities, records): (_, _, Vec<u32>)| {
            self.cohort(program, registry, config, entities, &records, now)
        };
        groups.into_iter().map(cohort).collect()
    }

    /// The cohort of entities that have one configuration and these records.
    pub fn cohort<E>(
        &self,
        program: &Program,
        registry: &Registry,
        config: ConfigId,
        entities: Vec<E>,
        records: &[u32],
        now: u64,
    ) -> Cohort<E> {
        let situation =
            Situation::new(self.blueprint(program), State::clone(&self.graph.config(config).state));
        let words = &self.records.words;
        let gather = |cell: Cell| {
            let ((slot, keeping), width) = (situation.place(cell), cell.width(program, registry));
            let column = Words::zeroed(records.len() as u32 * width);
            for (row, at) in (0..).zip(records.iter().map(|record| record + slot)) {
                match keeping {
                    Keeping::AsItIs => column.copy_from(row * width, words, at, width),
                    Keeping::RunningClock => column.write(row, (now - words.read::<u64>(at)).min(NEVER)),
                    Keeping::PausedClock => column.write(row, words.read::<u64>(at).min(NEVER)),
                }
            }
            (cell, column)
        };
        let columns = situation.state.cells(program).into_iter().map(gather).collect();
        Cohort { configuration: situation.state, entities, columns }
    }

    /// Overwrites the minds of the cohort's entities, which belong to no graph or to an abandoned one.
    pub fn import(&mut self, world: &mut World, program: &Program, cohort: &Cohort<Row>, now: u64) {
        let config = self.graph.intern(self.blueprint(program), cohort.configuration.clone());
        let minds = self.admit(config, cohort.len());

        let situation = Situation::new(self.blueprint(program), cohort.configuration.clone());
        let words = &self.records.words;
        for (cell, column) in &cohort.columns {
            let ((slot, keeping), width) = (situation.place(*cell), column.len() / cohort.len());
            let reading = |row| column.read::<u64>(row);
            for (row, Mind { record, .. }) in (0..).zip(minds.clone()) {
                match keeping {
                    Keeping::AsItIs => words.copy_from(record + slot, column, row * width, width),
                    Keeping::RunningClock => words.write(record + slot, now - reading(row)),
                    Keeping::PausedClock => words.write(record + slot, reading(row)),
                }
            }
        }
        cohort.overwrite(world, minds);
    }
}
