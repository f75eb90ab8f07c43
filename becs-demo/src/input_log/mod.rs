//! Input logs: JSON Lines that say what the host does before each tick.

mod line;
mod recorder;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::Path;

use becs_core::input::{Button, Input, InputFrame};
use becs_core::{Data, Error, Simulation, TickError, Warning, decode_text};

use self::line::{Event, Line, Stimulus};
pub use self::recorder::Recorder;

/// Devices that no line has touched for this many ticks have no queued taps left.
const TICKS_TO_SETTLE: u64 = 16;

/// Events, device events and action values by absolute tick, ready to be played into one simulation.
///
/// ```json
/// {"tick": 3, "event": "alarm"}
/// {"tick": 5, "key": "d", "down": true}
/// {"tick": 9, "key": "space"}
/// {"tick": 9, "player": 1, "actions": {"jump": true, "move": [1, 0]}}
/// ```
///
/// A button without `down` is tapped. An action keeps its value until another line changes it.
#[derive(Clone, Debug, Default)]
pub struct InputLog {
    /// By tick, then as written.
    lines: Vec<Line>,
    played: usize,
    /// Of the players that `actions` lines drive.
    frames: BTreeMap<u8, InputFrame>,
}

impl InputLog {
    /// Reads a log for the scene that `simulation` has loaded. Errors give `file_name`.
    pub fn parse(file_name: &str, text: &str, simulation: &Simulation) -> Result<Self, Error> {
        let lines = Data::from_json_lines(file_name, text)?.into_iter();
        let mut lines = lines.map(|line| Line::parse(&line, simulation)).collect::<Result<Vec<_>, _>>()?;
        lines.sort_by_key(|line| line.tick);
        Ok(Self { lines, ..Self::default() })
    }

    /// Like [`parse`](Self::parse), from a file or a pipe.
    pub fn open(path: impl AsRef<Path>, simulation: &Simulation) -> Result<Self, Error> {
        let (name, limit) = (path.as_ref().display().to_string(), simulation.options().limits.file_bytes);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limit.saturating_add(1)).read_to_end(&mut bytes))
            .map_err(|error| Error::new(format!("cannot read `{name}`: {error}")))?;
        if bytes.len() as u64 > limit {
            return Err(Error::new(format!(
                "`{name}` is longer than {limit} bytes (the limit `file_bytes`)"
            )));
        }
        Self::parse(&name, &decode_text(&name, &bytes)?, simulation)
    }

    /// One warning for each event name that the scene does not know. Such an event is still sent, since a
    /// handler can listen to `*`.
    pub fn warnings(&self, simulation: &Simulation) -> Vec<Warning> {
        let known: Vec<_> = simulation.event_names().collect();
        let is_known = |name: &str| {
            let mut prefixes = name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([name]);
            prefixes.any(|prefix| known.contains(&prefix))
        };
        let mut seen = HashSet::new();
        events(&self.lines)
            .filter(|event| seen.insert(event.name.as_str()) && !is_known(&event.name))
            .map(|event| event.name.blame(Error::unknown("event", &event.name, &known)).into())
            .collect()
    }

    /// Runs `ticks` more ticks, feeding each.
    pub fn play(&mut self, simulation: &mut Simulation, ticks: u64) -> Result<(), TickError> {
        (0..ticks).try_for_each(|_| {
            self.feed(simulation);
            simulation.tick()
        })
    }

    /// Gives the simulation the lines of the tick that it will run next.
    ///
    /// If the simulation is ahead of the log, as it is after a save, earlier events are left out, and keys
    /// and actions are brought to where the earlier lines left them.
    pub fn feed(&mut self, simulation: &mut Simulation) {
        let now = simulation.ticks();
        while let Some(line) = self.lines.get(self.played).filter(|line| line.tick <= now) {
            self.played += 1;
            match &line.stimulus {
                Stimulus::Event(event) if line.tick == now => {
                    simulation.send_named(event.recipient, event.parsed.clone())
                }
                _ => operate(line, &mut self.frames, simulation.input_mut()),
            }
            let next = self.lines.get(self.played).map_or(now, |next| next.tick.min(now));
            for _ in 0..(next - line.tick).min(TICKS_TO_SETTLE) {
                simulation.input().players().for_each(|player| _ = simulation.input_mut().poll(player));
            }
        }
    }

    /// Has the next [`feed`](Self::feed) start from the first line, for a simulation that has gone back.
    pub(crate) fn rewind(&mut self, input: &mut Input) {
        if std::mem::take(&mut self.played) > 0 {
            input.release_all();
            std::mem::take(&mut self.frames).into_keys().for_each(|player| input.use_devices(player));
        }
    }

    /// Whether it has lines, and if so whether all of them have been played.
    #[cfg(feature = "window")]
    pub(crate) fn is_finished(&self) -> Option<bool> {
        (!self.lines.is_empty()).then_some(self.played == self.lines.len())
    }

    /// The events that [`feed`](Self::feed) sends in a tick.
    #[cfg(feature = "window")]
    pub(crate) fn sent_at(&self, tick: u64) -> Vec<(becs_core::Recipient, becs_core::NamedEvent)> {
        self.events_at(tick).map(|event| (event.recipient, event.parsed.clone())).collect()
    }

    fn events_at(&self, tick: u64) -> impl Iterator<Item = &Event> {
        let later = &self.lines[self.lines.partition_point(|line| line.tick < tick)..];
        events(&later[..later.partition_point(|line| line.tick == tick)])
    }
}

fn events(lines: &[Line]) -> impl Iterator<Item = &Event> {
    lines.iter().filter_map(|line| match &line.stimulus {
        Stimulus::Event(event) => Some(&**event),
        _ => None,
    })
}

/// Does to the devices and actions what a line says.
fn operate(line: &Line, frames: &mut BTreeMap<u8, InputFrame>, input: &mut Input) {
    let player = line.player;
    match line.stimulus {
        Stimulus::Event(_) => {}
        Stimulus::Button(button, down) => {
            for &down in down.as_ref().map_or(&[true, false][..], std::slice::from_ref) {
                match button {
                    Button::Key(key) => input.key(key, down),
                    Button::Mouse(button) => input.mouse_button(button, down),
                    Button::Pad(button) => input.pad_button(player, button, down),
                    _ => unreachable!("a line can name no other button"),
                }
            }
        }
        Stimulus::Stick(side, position) => input.stick(player, side, position),
        Stimulus::Trigger(side, travel) => input.trigger(player, side, travel),
        Stimulus::Pointer(position) => input.pointer(position),
        Stimulus::Wheel(lines) => input.wheel(lines),
        Stimulus::Motion(delta) => input.motion(delta),
        Stimulus::Actions(ref changes) => {
            let frame = frames.entry(player).or_default();
            for &(action, value) in changes {
                match value {
                    Some(vector) => frame.set_vector(action, vector),
                    None => frame.release(action),
                }
            }
            input.set_frame(player, *frame);
        }
    }
}
