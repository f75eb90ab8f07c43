//! Random calls, as RON.

use crate::dice::Dice;
use crate::expressions::{Type, assignments, expression};

pub const EVENTS: [&str; 5] = ["ping", "pong", "pong.hard", "hit", "gift"];
pub const ACTIONS: [&str; 3] = ["jump", "duck", "lean"];
pub const RELATIONS: [&str; 2] = ["squad", "cargo"];
const COMPONENTS: [&str; 4] = ["Level", "Heat", "Link", "Own"];

/// What the scenes so far define.
#[derive(Clone, Default)]
pub struct Names {
    pub maps: Vec<String>,
    pub nodes: Vec<String>,
    pub prefabs: Vec<String>,
    pub entities: Vec<String>,
}

/// The kind of list that a call is in.
#[derive(Clone, Copy, PartialEq)]
pub enum List {
    Once,
    PerTick,
    Handler,
}

/// Where a call's target comes from.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    None,
    One,
    Each,
}

pub struct Calls<'a> {
    pub dice: &'a mut Dice,
    pub names: &'a Names,
    pub aim: Aim,
}

impl Calls<'_> {
    fn keyed(&mut self, functions: &[&str]) -> String {
        format!("{}(k: {})", self.dice.pick(functions), self.dice.key())
    }

    fn with(&mut self, function: &str, argument: impl FnOnce(&mut Self) -> String) -> String {
        format!("{function}(k: {}, it: {})", self.dice.key(), argument(self))
    }

    fn quoted(&mut self, names: &[impl AsRef<str> + Clone]) -> String {
        format!("{:?}", self.dice.pick(names).as_ref())
    }

    /// Now and then a call asks for a target where there is none.
    fn wants_target(&mut self) -> bool {
        self.dice.one_in(if self.aim == Aim::None { 25 } else { 2 })
    }

    fn who(&mut self) -> String {
        match self.dice.below(6) {
            _ if self.wants_target() => "target".into(),
            0 => "sender".into(),
            1 => self.quoted(&self.names.entities),
            2 => r#"field("Link.to")"#.into(),
            _ => "self".into(),
        }
    }

    fn value(&mut self) -> String {
        let own = [
            r#"field("Level.value")"#,
            r#"field("Pot.value")"#,
            r#"field("event.amount")"#,
            "random(0, 4)",
            r#"expr("Own.n * 2 - Bank.gold % 3")"#,
            "mood(k: 3)",
            "2",
        ];
        if self.wants_target() { r#"field("target.Level.value")"# } else { self.dice.pick(&own) }.into()
    }

    fn signal(&mut self) -> String {
        self.dice
            .pick(&[
                r#""ping""#,
                r#""pong""#,
                r#""pong.hard""#,
                "hit(amount: 3)",
                r#"gift(amount: expr("Level.value + 1"))"#,
            ])
            .into()
    }

    pub fn behavior(&mut self, list: List) -> String {
        match self.dice.below(24) {
            20 | 21 => self.calc(),
            22 if list != List::PerTick => format!(
                "if(when: {}, then: [{}], else: [{}])",
                self.condition(),
                self.behavior(list),
                self.behavior(list)
            ),
            22 => format!(r#"gain(to: "Heat.value", from: {})"#, self.value()),
            23 => {
                let times = self.dice.pick(&["1", "1", "3", r#"expr("Level.value % 3")"#]);
                format!(r#"nudge(by: expr("{} - index"), times: {times})"#, self.path())
            }
            0..=2 => self.message(),
            3..=5 => self.command(),
            6 => {
                let to = self.dice.pick(&["Level.value", "Heat.value", "Pot.value"]);
                let to = if self.wants_target() { "target.Level.value" } else { to };
                format!("assign(to: {to:?}, from: {})", self.value())
            }
            7 => self.with("press", |this| this.quoted(&ACTIONS)),
            8..=15 if self.wants_target() => {
                let functions = ["peek", "glimpse", "strike", "relink", "follow", "wrestle"];
                // The last two have memory, which `each` forbids, and the last is queued too.
                let allowed = match (self.aim, list) {
                    (_, List::Once) | (Aim::None | Aim::One, List::PerTick) => 6,
                    (Aim::Each, _) => 4,
                    (_, List::Handler) => 5,
                };
                self.keyed(&functions[..allowed])
            }
            8..=10 => self.keyed(&["spy", "taste", "stir", "warm", "waft"]),
            _ if list == List::PerTick => {
                self.keyed(&["mix", "mix", "warm", "climb", "roll", "count", "why"])
            }
            _ => self.keyed(&["mix", "why", "why", "roll", "count", "climb", "ouch"]),
        }
    }

    /// A number that some entity has.
    fn path(&mut self) -> String {
        let whose = match self.dice.below(6) {
            _ if self.wants_target() => "target.".into(),
            0 => "sender.".into(),
            1 => self.dice.pick(&self.names.entities) + ".",
            2 => return "Bank.rate".into(),
            _ => String::new(),
        };
        whose + self.dice.pick(&["Own.n", "Level.value"])
    }

    fn calc(&mut self) -> String {
        let work = match self.dice.one_in(2) {
            true => assignments(self.dice, 2),
            false => format!(
                "{} = ({} + {}) % 5",
                self.path(),
                self.path(),
                self.dice.pick(&["1", "random()", "event.amount"])
            ),
        };
        // `each` forbids a call that is waited on.
        match self.aim != Aim::Each && self.dice.one_in(3) {
            true => format!(r#"calc(if: "{}", do: "{work}")"#, expression(self.dice, Type::Bool, 2)),
            false => format!(r#"calc("{work}")"#),
        }
    }

    fn message(&mut self) -> String {
        match self.dice.below(10) {
            8 => {
                let (after, id) = (
                    self.dice.pick(&["0", "0.12", "0.18", r#"expr("Own.n / 9")"#]),
                    self.quoted(&["one", "other"]),
                );
                format!("schedule(event: {}, to: {}, after: {after}, id: {id})", self.signal(), self.who())
            }
            9 => format!("cancel({})", self.quoted(&["one", "other"])),
            0 | 1 => self.with("shout", Self::signal),
            2 => self.with("echo", Self::signal),
            3 | 4 if self.wants_target() => self.with("swing", |this| this.dice.seconds().into()),
            _ => {
                let to = if self.dice.one_in(8) { "host".into() } else { self.who() };
                let after = if self.dice.one_in(3) { self.dice.seconds() } else { "0" };
                format!("emit(event: {}, to: {to}, after: {after})", self.signal())
            }
        }
    }

    fn command(&mut self) -> String {
        match self.dice.below(15) {
            13 | 14 => self.with("enlist", |this| this.quoted(&RELATIONS)),
            0..=2 => {
                let (prefab, owned) = (self.quoted(&self.names.prefabs), !self.dice.one_in(3));
                format!(r#"breed(prefab: {prefab}, field: "Link.to", owned: {owned})"#)
            }
            3 => self.with("kill", Self::who),
            4 | 5 => self.with("reshape", |this| this.quoted(&COMPONENTS)),
            6 | 7 => self.with("remap", |this| this.quoted(&this.names.maps)),
            8 => self.keyed(&["hush"]),
            _ => {
                let (who, control) = (self.who(), self.dice.pick(&["pause", "restart", "switch_off"]));
                format!("steer(who: {who}, control: {control}, node: {})", self.quoted(&self.names.nodes))
            }
        }
    }

    pub fn condition(&mut self) -> String {
        let of = if self.wants_target() { "target" } else { "self" };
        match self.dice.below(18) {
            16 => format!(r#"expr("{}")"#, expression(self.dice, Type::Bool, 2)),
            17 => format!(r#"expr("{} > 1")"#, self.path()),
            0 => format!("all({}, {})", self.condition(), self.condition()),
            1 | 2 => format!("any({}, {})", self.condition(), self.condition()),
            3 => format!("not({})", self.condition()),
            4 => format!("has(component: {}, of: {of})", self.quoted(&COMPONENTS)),
            5 => format!("in_state(node: {}, of: {of})", self.quoted(&self.names.nodes)),
            6 => format!("held({})", self.quoted(&ACTIONS)),
            7 => self.with("over", Self::value),
            _ if of == "target" => self.keyed(&["likes", "likes", "luck"]),
            _ => self.keyed(&["odd", "season", "season", "luck", "prompted", "seldom", "rarely"]),
        }
    }

    pub fn finder(&mut self) -> String {
        match self.dice.below(14) {
            12 | 13 => format!("{}({})", self.dice.pick(&["owner", "members"]), self.quoted(&RELATIONS)),
            0 => "sender()".into(),
            1 => format!("named({})", self.quoted(&self.names.entities)),
            2 => r#"named("self")"#.into(),
            3 => r#"field("Link.to")"#.into(),
            4 => self.keyed(&["anyone"]),
            _ if self.wants_target() => self.keyed(&["onward"]),
            _ => self.keyed(&["some"]),
        }
    }

    pub fn consideration(&mut self) -> String {
        let input = match self.dice.below(7) {
            6 => format!(r#"expr("{} / 2")"#, self.path()),
            0 => "since_last_run()".into(),
            1 => self.with("amount", Self::value),
            _ if self.wants_target() => self.keyed(&["appeal"]),
            _ => self.keyed(&["mood", "mood", "whim"]),
        };
        let curves = ["linear", "linear", "linear", "polynomial", "logistic", "logit", "normal", "sine"];
        let (range, curve) = (self.dice.pick(&["(0, 3)", "(-1, 1)", "(4, 0)"]), self.dice.pick(&curves));
        format!("(input: {input}, range: {range}, curve: {curve}(exponent: 2))")
    }
}
