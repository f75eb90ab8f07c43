mod controller;
mod devices;
mod loading;

use glam::Vec2;
use serde::de::DeserializeOwned;

use super::*;
use crate::base::error::Error;
use crate::data::Data;

fn parse<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    Data::from_ron(text)?.parse()
}

fn load(actions: &str, bindings: &str) -> Result<Input, Error> {
    Input::new(&Actions::new(&parse(actions)?)?, &parse(bindings)?)
}

#[track_caller]
fn assert_near(actual: Vec2, x: f32, y: f32) {
    assert!(actual.abs_diff_eq(Vec2::new(x, y), 1e-6), "{actual} is not [{x}, {y}]");
}

/// A host and one entity, driven by player 0.
struct Rig {
    input: Input,
    controller: Controller,
}

impl Rig {
    fn new(actions: &str, bindings: &str) -> Self {
        Self { input: load(actions, bindings).unwrap(), controller: Controller::for_player(0) }
    }

    fn action(&self, name: &str) -> Action {
        self.input.actions().get(name).unwrap()
    }

    fn down(&mut self, key: Key) -> &mut Self {
        self.input.key(key, true);
        self
    }

    fn up(&mut self, key: Key) -> &mut Self {
        self.input.key(key, false);
        self
    }

    fn tap(&mut self, key: Key) -> &mut Self {
        self.down(key).up(key)
    }

    /// Runs a tick and returns its [`edges`](Self::edges).
    fn tick(&mut self) -> String {
        self.input.latch();
        self.controller.advance(self.input.actions(), &self.input);
        self.edges()
    }

    /// Runs a tick and returns the value of one action.
    fn tick_vector(&mut self, name: &str) -> Vec2 {
        self.tick();
        self.controller.vector(self.action(name))
    }

    /// `+name` for an action that started, `name` for one that is still held, `-name` for one that ended.
    fn edges(&self) -> String {
        let describe = |action: Action| {
            let it = &self.controller;
            let sign = match (it.started(action), it.held(action), it.ended(action)) {
                (true, true, false) => "+",
                (false, true, false) => "",
                (false, false, true) => "-",
                (false, false, false) => return None,
                edges => panic!("{action:?} shows the impossible edges {edges:?}"),
            };
            Some(format!("{sign}{}", action.name()))
        };
        self.input.actions().iter().filter_map(describe).collect::<Vec<_>>().join(" ")
    }
}
