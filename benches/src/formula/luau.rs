//! The formula in Luau, with the loop and the data inside the script.

use mlua::chunk::Compiler;
use mlua::{Function, Lua, Table};

use super::{DT, FIELDS, start};
use crate::harness::{Engine, Setup};

/// An array for each field is quicker than a table for each entity.
const SCRIPT: &str = "
    local columns, dt = ...
    return function()
        local places, speeds, heats, pushes, masses, drags = table.unpack(columns)
        local dt, min, abs = dt, math.min, math.abs
        for i = 1, #places do
            local speed, drag = speeds[i], drags[i]
            speed += (pushes[i] / masses[i] - speed * drag) * dt
            speeds[i] = speed
            places[i] += speed * dt
            heats[i] = min(heats[i] * 0.99 + abs(speed) * drag, 100)
        end
    end";

pub(super) struct Luau {
    /// The others live in it.
    _lua: Lua,
    columns: Table,
    tick: Function,
}

impl Luau {
    pub fn new(setup: Setup) -> Self {
        let lua = Lua::new();
        lua.set_compiler(Compiler::new().set_optimization_level(2));
        // It lets the compiler trust `math`.
        lua.sandbox(true).expect("it is new");
        let column =
            |field: usize| Vec::from_iter((0..setup.entities).map(|index| f64::from(start(index)[field])));
        let columns = lua.create_sequence_from((0..FIELDS.len()).map(column)).expect("there is room");
        let tick = lua.load(SCRIPT).call((&columns, f64::from(DT))).expect("the script is valid");
        Self { _lua: lua, columns, tick }
    }
}

impl Engine for Luau {
    fn tick(&mut self) {
        self.tick.call::<()>(()).expect("nothing fails");
    }

    fn values(&self) -> Option<Vec<f32>> {
        let columns: Vec<Vec<f64>> = self.columns.sequence_values().collect::<Result<_, _>>().ok()?;
        Some(
            (0..columns[0].len())
                .flat_map(|row| columns.iter().map(move |column| column[row] as f32))
                .collect(),
        )
    }
}
