//! One line of a log: as it is written, and what it means.

use becs_core::glam::Vec2;
use becs_core::input::{Action, ActionKind, Actions, Button, Key, MouseButton, PadButton, Side};
use becs_core::{Data, Error, Located, Name, NamedEvent, Recipient, Simulation, Table};
use serde::{Deserialize, Deserializer};

/// What happens before one tick.
#[derive(Clone, Debug)]
pub(super) struct Line {
    pub tick: u64,
    pub player: u8,
    pub stimulus: Stimulus,
}

#[derive(Clone, Debug)]
pub(super) enum Stimulus {
    Event(Box<Event>),
    /// Down, up, or with `None` a tap.
    Button(Button, Option<bool>),
    Stick(Side, Vec2),
    Trigger(Side, f32),
    Pointer(Option<Vec2>),
    Wheel(Vec2),
    Motion(Vec2),
    /// New values, or `None` for a release.
    Actions(Vec<(Action, Option<Vec2>)>),
}

/// What is sent, and how it was written, for recording.
#[derive(Clone, Debug)]
pub(super) struct Event {
    pub name: Name,
    pub payload: Option<Data>,
    pub parsed: NamedEvent,
    pub to: Option<Name>,
    pub recipient: Recipient,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    tick: u64,
    // Exactly one of these.
    event: Option<Name>,
    key: Option<Key>,
    mouse: Option<MouseButton>,
    pad: Option<PadButton>,
    stick: Option<Side>,
    trigger: Option<Side>,
    #[serde(default, deserialize_with = "even_if_null")]
    pointer: Option<Option<Vec2>>,
    wheel: Option<Vec2>,
    motion: Option<Vec2>,
    actions: Option<Table<Data>>,
    // Details, each of which suits only some of those.
    to: Option<Name>,
    payload: Option<Located<Data>>,
    down: Option<Located<bool>>,
    value: Option<Located<Data>>,
    player: Option<Located<u8>>,
}

fn even_if_null<'de, D: Deserializer<'de>>(value: D) -> Result<Option<Option<Vec2>>, D::Error> {
    Option::deserialize(value).map(Some)
}

impl Line {
    pub fn parse(data: &Data, simulation: &Simulation) -> Result<Self, Error> {
        let written: Located<Written> = data.parse()?;
        let stimulus = written.stimulus(simulation).map_err(|error| written.blame(error))?;
        written.check_details(&stimulus)?;
        Ok(Self { tick: written.tick, player: written.player.as_deref().copied().unwrap_or(0), stimulus })
    }
}

impl Written {
    fn stimulus(&self, simulation: &Simulation) -> Result<Stimulus, Error> {
        let button = |button| Ok(Stimulus::Button(button, self.down.as_deref().copied()));
        let value = || self.value.as_ref().ok_or_else(|| Error::new("missing key `value`"));
        let stimuli = [
            self.event.as_ref().map(|name| self.event(name, simulation)),
            self.key.map(Button::Key).map(button),
            self.mouse.map(Button::Mouse).map(button),
            self.pad.map(Button::Pad).map(button),
            self.stick.map(|side| Ok(Stimulus::Stick(side, value()?.parse()?))),
            self.trigger.map(|side| Ok(Stimulus::Trigger(side, value()?.parse()?))),
            self.pointer.map(Stimulus::Pointer).map(Ok),
            self.wheel.map(Stimulus::Wheel).map(Ok),
            self.motion.map(Stimulus::Motion).map(Ok),
            self.actions.as_ref().map(|values| actions(values, simulation.input().actions())),
        ];
        let mut stimuli = stimuli.into_iter().flatten();
        match (stimuli.next(), stimuli.next()) {
            (Some(only), None) => only,
            _ => Err(Error::new(
                "a line needs exactly one of `event`, `actions`, `key`, `mouse`, `pad`, `stick`, `trigger`, \
                 `pointer`, `wheel` and `motion`",
            )),
        }
    }

    fn event(&self, name: &Name, simulation: &Simulation) -> Result<Stimulus, Error> {
        let entity = |to: &Name| {
            let names = simulation.named_entities().map(|(name, _)| name);
            simulation.entity(to).ok_or_else(|| to.blame(Error::unknown("entity", to, names)))
        };
        let recipient =
            self.to.as_ref().map(entity).transpose()?.map_or(Recipient::Everyone, Recipient::Entity);
        let payload = self.payload.as_deref().cloned();
        let parsed = simulation.parse_event(name, &payload.clone().unwrap_or_default())?;
        Ok(Stimulus::Event(Box::new(Event {
            name: name.clone(),
            payload,
            parsed,
            to: self.to.clone(),
            recipient,
        })))
    }

    fn check_details(&self, stimulus: &Stimulus) -> Result<(), Error> {
        fn only_if<T>(suits: bool, detail: &Option<Located<T>>, rule: &str) -> Result<(), Error> {
            detail.as_ref().filter(|_| !suits).map_or(Ok(()), |stray| Err(stray.blame(Error::new(rule))))
        }
        let is_analog = matches!(stimulus, Stimulus::Stick(..) | Stimulus::Trigger(..));
        let is_personal = is_analog || self.pad.is_some() || self.actions.is_some();
        let is_button = matches!(stimulus, Stimulus::Button(..));
        only_if(self.event.is_some(), &self.to, "`to` goes with `event`")?;
        only_if(self.event.is_some(), &self.payload, "`payload` goes with `event`")?;
        only_if(is_button, &self.down, "`down` goes with `key`, `mouse` or `pad`")?;
        only_if(is_analog, &self.value, "`value` goes with `stick` or `trigger`")?;
        only_if(is_personal, &self.player, "`player` goes with `actions`, `pad`, `stick` or `trigger`")
    }
}

fn actions(values: &Table<Data>, declared: &Actions) -> Result<Stimulus, Error> {
    let change = |(name, value): (&Name, &Data)| {
        let names = declared.iter().map(|action| action.name().as_str());
        let action = declared.get(name).ok_or_else(|| name.blame(Error::unknown("action", name, names)))?;
        let value = match action.kind() {
            ActionKind::Button => value.parse::<Option<bool>>()?.filter(|&down| down).map(|_| Vec2::X),
            ActionKind::Axis => value.parse::<Option<f32>>()?.map(|x| Vec2::new(x, 0.0)),
            _ => value.parse()?,
        };
        Ok((action, value))
    };
    values.iter().map(change).collect::<Result<_, _>>().map(Stimulus::Actions)
}
