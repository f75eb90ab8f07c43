//! All that joins a simulation to ggrs.

use std::net::SocketAddr;

use anyhow::Result;
use becs_core::input::InputFrame;
use becs_core::{Simulation, Snapshot};
use ggrs::{Frame, GgrsRequest};

/// More than ggrs ever looks back.
const KEPT: usize = 16;

#[derive(Debug)]
pub struct Becs;

impl ggrs::Config for Becs {
    type Input = InputFrame;
    type InputPredictor = ggrs::PredictRepeatLast;
    /// The snapshots stay with us, so that their memory is reused.
    type State = ();
    type Address = SocketAddr;
}

pub struct Rollback {
    pub simulation: Simulation,
    pub rollbacks: u32,
    /// By frame, round and round: a snapshot and its checksum.
    kept: [(Snapshot, u64); KEPT],
}

impl Rollback {
    pub fn new(simulation: Simulation) -> Self {
        Self { simulation, rollbacks: 0, kept: Default::default() }
    }

    /// The checksum at the start of a recent frame.
    pub fn checksum_at(&self, frame: Frame) -> u64 {
        self.kept[frame as usize % KEPT].1
    }

    pub fn handle(&mut self, request: GgrsRequest<Becs>) -> Result<()> {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let (snapshot, checksum) = &mut self.kept[frame as usize % KEPT];
                self.simulation.snapshot(snapshot)?;
                *checksum = self.simulation.checksum();
                cell.save(frame, Some(()), Some((*checksum).into()));
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.simulation.restore(&self.kept[frame as usize % KEPT].0)?;
                self.rollbacks += 1;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                for (player, (frame, _)) in (0..).zip(inputs) {
                    self.simulation.input_mut().set_frame(player, frame);
                }
                self.simulation.tick()?;
            }
        }
        Ok(())
    }
}
