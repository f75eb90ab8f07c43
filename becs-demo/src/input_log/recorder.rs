//! Writing down what the ticks saw.

use std::collections::BTreeMap;

use becs_core::Simulation;
use becs_core::input::{Action, ActionKind, InputFrame};
use serde::Serialize;

use super::InputLog;

/// Writes an [`InputLog`] of events and action values. It holds no device events, so it still plays the
/// same after the bindings have changed.
#[derive(Clone, Debug, Default)]
pub struct Recorder {
    text: String,
    /// The last frame of each player that has ever held anything.
    frames: BTreeMap<u8, InputFrame>,
    /// For each change of a frame: its tick, its player and the frame before.
    undo: Vec<(u64, u8, InputFrame)>,
    /// For each tick that has lines: its number and where they start.
    starts: Vec<(u64, usize)>,
}

impl Recorder {
    /// Call this after each tick, with its number and the log that was fed to it.
    pub fn record(&mut self, tick: u64, fed: &InputLog, simulation: &Simulation) {
        let start = self.text.len();
        for event in fed.events_at(tick) {
            let (to, payload) = (member("to", event.to.as_ref()), member("payload", event.payload.as_ref()));
            self.text += &format!("{{\"tick\": {tick}, \"event\": {}{to}{payload}}}\n", json(&event.name));
        }
        for player in simulation.input().players() {
            let now = simulation.input().frame(player);
            let before = self.frames.get(&player).copied().unwrap_or_default();
            if now == before {
                continue;
            }
            let changes: Vec<_> = (simulation.input().actions().iter())
                .filter(|&action| value(&now, action) != value(&before, action))
                .map(|action| format!("{}: {}", json(&action.name()), value(&now, action)))
                .collect();
            let changes = changes.join(", ");
            self.text += &format!("{{\"tick\": {tick}, \"player\": {player}, \"actions\": {{{changes}}}}}\n");
            self.frames.insert(player, now);
            self.undo.push((tick, player, before));
        }
        self.starts.extend((self.text.len() > start).then_some((tick, start)));
    }

    /// Drops what was recorded of `tick` and later ones, which are about to be played again.
    pub(crate) fn forget_from(&mut self, tick: u64) {
        while let Some((_, start)) = self.starts.pop_if(|(at, _)| *at >= tick) {
            self.text.truncate(start);
        }
        while let Some((_, player, before)) = self.undo.pop_if(|(at, ..)| *at >= tick) {
            self.frames.insert(player, before);
        }
    }

    /// The log so far.
    pub fn text(&self) -> &str {
        &self.text
    }
}

fn value(frame: &InputFrame, action: Action) -> String {
    match action.kind() {
        ActionKind::Button => json(&frame.held(action)),
        ActionKind::Axis => json(&frame.value(action)),
        ActionKind::Pointer => json(&frame.held(action).then(|| frame.vector(action))),
        _ => json(&frame.vector(action)),
    }
}

fn member(key: &str, value: Option<&impl Serialize>) -> String {
    value.map(|value| format!(", \"{key}\": {}", json(value))).unwrap_or_default()
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("text and numbers always have a JSON form")
}
