//! The order in which `commit` takes a tick's commands, and the memory that it works in.

use std::ops::Range;

use hecs::Entity;

use crate::base::ids::{MapId, NodeId};
use crate::base::radix;
use crate::behavior::call::{Command, CommandKind};

/// Buffers that `commit` reuses.
#[derive(Default)]
pub(super) struct CommitBuffers {
    /// Positions of commands, by source and then as they were given.
    pub order: Vec<(u64, usize)>,
    /// The commands that are in `order`.
    sorted: Range<usize>,
    /// The stretches of commands that have one source: its rank, and where they start and end.
    runs: Vec<(u64, u32, u32)>,
    spare: Vec<(u64, u32, u32)>,
    pub spare_entities: Vec<Entity>,
    pub leaving_maps: Vec<(Entity, MapId)>,
    pub leaving: Vec<Entity>,
    /// Those that have left in any wave, in order.
    pub departed: Vec<Entity>,
    pub maps: Vec<MapId>,
    pub postponed: Vec<Command>,
    pub released: Vec<NodeId>,
}

impl CommitBuffers {
    pub fn sort(&mut self, commands: &[Command], range: Range<usize>) {
        if std::mem::replace(&mut self.sorted, range.clone()) == range {
            return;
        }
        // A number that sorts as the source does.
        let rank =
            |command: &Command| command.source.map_or(0, |source| source.to_bits().get().rotate_left(32));
        let mut end = range.start as u32;
        self.runs.clear();
        for rank in commands[range].iter().map(rank) {
            end += 1;
            match self.runs.last_mut() {
                Some(run) if run.0 == rank => run.2 = end,
                _ => self.runs.push((rank, end - 1, end)),
            }
        }
        radix::sort(&mut self.runs, &mut self.spare, |&(rank, ..)| (rank >> 32) as u32);
        self.order.clear();
        for &(rank, start, end) in &self.runs {
            (start..end).for_each(|index| self.order.push((rank, index as usize)));
        }
    }

    pub fn clear(&mut self) {
        self.order.clear();
        self.sorted = 0..0;
    }
}

/// Which of the passes over a tick's commands have anything to do.
#[derive(Default)]
pub(super) struct CommandKinds {
    pub changes: bool,
    pub spawns: bool,
    pub owned_spawns: bool,
}

impl CommandKinds {
    pub fn among(commands: &[Command]) -> Self {
        let mut kinds = Self::default();
        for command in commands {
            use CommandKind::*;
            kinds.spawns |= matches!(command.kind, Spawn(_));
            kinds.owned_spawns |= matches!(command.kind, OwnSpawn(_) | RelateSpawn(..));
            kinds.changes |= !matches!(command.kind, Spawn(_) | SetOnSpawn(..) | AddToSpawn(_) | Despawn(_));
        }
        kinds
    }
}
