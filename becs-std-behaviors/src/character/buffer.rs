//! Remembering presses, so that one which comes a moment too early still counts.

use becs_core::input::{Action, Controller};
use becs_core::{Delta, Error, Fields, Phase, Registry, Seconds, Simulation, Symbol};
use serde::{Deserialize, Serialize};

use crate::arguments::arguments;
use crate::describe::Describe;

/// Keeps a `Controller`'s last eight presses, for `buffered`. Files write `()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct InputBuffer {
    /// The latest first, each with its tick.
    #[fields(skip)]
    presses: [Option<(Symbol, u64)>; 8],
}

fn note_presses(game: &mut Simulation) {
    let (tick, actions) = (game.ticks(), game.input().actions());
    for (buffer, controller) in &mut game.world().query::<(&mut InputBuffer, &Controller)>() {
        for action in actions.iter().filter(|&action| controller.started(action)) {
            buffer.presses.rotate_right(1);
            buffer.presses[0] = Some((action.name(), tick));
        }
    }
}

arguments! {
    /// Arguments of `buffered`.
    struct Buffered as BufferedCall {
        /// Which action.
        action: Action,
        /// How long ago it may have started.
        within: Seconds = Seconds::new(0.15),
    }
}

fn buffered(buffer: &InputBuffer, args: &Buffered, delta: Delta) -> bool {
    let since = delta.tick().saturating_sub(args.within.ticks(delta).into());
    buffer.presses.iter().flatten().any(|&(name, tick)| name == args.action.name() && tick >= since)
}

arguments! {
    /// Arguments of `use_press`.
    struct UsePress as UsePressCall {
        /// Which action.
        action: Action,
    }
}

fn use_press(buffer: &mut InputBuffer, args: &UsePress) {
    buffer.presses.iter_mut().for_each(|press| _ = press.take_if(|(name, _)| *name == args.action.name()));
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<InputBuffer>("InputBuffer")?
        .doc("Keeps a `Controller`'s last presses, for `buffered`");
    registry
        .system("note_presses", Phase::Decide, note_presses)?
        .doc("Adds this tick's presses to each `InputBuffer`");
    registry
        .condition("buffered", buffered)?
        .describe("Whether an action has started `within` some seconds, and that press is unused");
    registry.behavior("use_press", use_press)?.describe("Takes an action's presses out of the `InputBuffer`");
    Ok(())
}
