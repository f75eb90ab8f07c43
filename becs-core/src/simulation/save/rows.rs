//! How a save says whose nodes it means: as runs of rows in its tables.

use hecs::World;

use crate::base::error::Error;
use crate::base::wire::{Reader, Writer};
use crate::storage::Row;

/// By archetype: its place among the tables, which are the archetypes that have rows.
pub(super) struct TableNumbers(Vec<u32>);

impl TableNumbers {
    pub fn of(world: &World) -> Self {
        let number =
            |next: &mut u32, has_rows: bool| Some(std::mem::replace(next, *next + u32::from(has_rows)));
        Self(world.archetypes().map(|archetype| !archetype.is_empty()).scan(0, number).collect())
    }

    pub fn write(&self, rows: &[Row], out: &mut Writer) -> Result<(), Error> {
        let runs = rows.chunk_by(|one, next| Row { index: one.index + 1, ..*one } == *next);
        out.put_list(runs.map(|run| (self.0[run[0].archetype as usize], run[0].index, run.len() as u32)))
    }
}

/// By table: its first row in the new world, and which of its rows have room for nodes and have none yet.
#[derive(Default)]
pub(super) struct UnclaimedRows(Vec<(Row, Vec<bool>)>);

impl UnclaimedRows {
    pub fn add_table(&mut self, first: Row, rows_with_state: usize) {
        self.0.push((first, vec![true; rows_with_state]));
    }

    /// Reads the rows of one cohort.
    pub fn claim(&mut self, input: &mut Reader<'_>) -> Result<Vec<Row>, Error> {
        let mut rows = Vec::new();
        input.list(|input| {
            let (table, start, len) = input.get::<(u32, u32, u32)>()?;
            let run = self.0.get_mut(table as usize).and_then(|(first, waiting)| {
                Some((*first, waiting.get_mut(start as usize..)?.get_mut(..len as usize)?))
            });
            let Some((first, waiting)) = run.filter(|(_, waiting)| !waiting.contains(&false)) else {
                return Err(Error::new("some nodes have no entity to go to"));
            };
            waiting.fill(false);
            rows.extend((start..start + len).map(|index| Row { index: first.index + index, ..first }));
            Ok(())
        })?;
        Ok(rows)
    }
}
