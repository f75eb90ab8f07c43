//! The functions that every registry has. They are ordinary functions; only `all`, `any`, `not`, `in_state`
//! and `since_last_run` look at nodes, and the executors work those out themselves.

use becs_derive::Fields;
use hecs::Entity;
use serde::{Deserialize, Deserializer, Serialize};

use super::Registry;
use crate::base::error::Error;
use crate::base::symbol::Symbol;
use crate::behavior::args::{ComponentName, Field, NamedEvent, NodeName, RelationName, Seconds, Who};
use crate::behavior::call::{Needs, Recipient};
use crate::behavior::link;
use crate::behavior::params::{Candidates, Emit, Relations, Trigger, Values, Wanted};
use crate::data::{Data, Handle, Kind, scope};
use crate::model::input::{Action, Controller};
use crate::storage::FieldKind;

pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Controller>("Controller")?.doc("An entity's input source and its actions");
    registry
        .behavior("emit", emit)?
        .doc("Sends an event to self, target, sender, an entity, everyone or the host")
        .computed();
    registry.condition("has", has)?.doc("Whether self or the target has a component");
    registry.condition("held", held)?.doc("Whether an action is held");
    registry.finder("sender", sender)?.doc("The entity that sent the triggering event");
    registry.finder("named", named)?.doc("The scene's entity of this name, or `self`");
    registry.finder("field", field)?.doc("The entity in a field").check(|args| match args.path.kind() {
        FieldKind::Entity => Ok(()),
        other => Err(format!("the field holds {other}, not an entity")),
    });
    registry.yielding("becs", |registry| {
        registry.finder("owner", owner)?.doc("The owner of self or of another entity, in a relation");
        registry
            .finder("members", members)?
            .doc("The members of self or of another entity, in the order in which they joined");
        registry
            .behavior("schedule", schedule)?
            .doc("Sends an event that arrives in a later tick, and can be cancelled")
            .computed();
        registry
            .behavior("cancel", cancel)?
            .doc("Takes back the events that the entity has scheduled under an `id`");
        super::special::register(registry)
    })
}

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Sending {
    event: NamedEvent,
    #[serde(default)]
    to: Audience,
    #[serde(default)]
    after: Seconds,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "snake_case")]
enum Audience {
    Everyone,
    Host,
    #[serde(untagged)]
    One(Who),
}

impl Default for Audience {
    fn default() -> Self {
        Self::One(Who::default())
    }
}

impl<'de> Deserialize<'de> for Audience {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Handle::Who.announce();
        let written = Data::deserialize(deserializer)?;
        match &written.kind {
            Kind::Text(text) if text == "everyone" => Ok(Self::Everyone),
            Kind::Text(text) if text == "host" => Ok(Self::Host),
            _ => Who::parse(written).map(Self::One).map_err(scope::raise),
        }
    }
}

impl Audience {
    #[inline]
    fn recipient(&self, values: &Values) -> Option<Recipient> {
        match self {
            Self::Everyone => Some(Recipient::Everyone),
            Self::Host => Some(Recipient::Host),
            Self::One(who) => values.entity(who).map(Recipient::Entity),
        }
    }
}

fn emit(values: Values, args: &Sending, mut events: Emit<NamedEvent>) {
    if let Some(to) = args.to.recipient(&values) {
        events.send_after(args.after, to, &args.event);
    }
}

#[derive(Clone, Serialize, Deserialize, Fields)]
struct Scheduling {
    event: NamedEvent,
    #[serde(default)]
    to: Audience,
    #[serde(default)]
    after: Seconds,
    #[serde(default)]
    id: Symbol,
}

fn schedule(values: Values, args: &Scheduling, mut events: Emit<NamedEvent>) {
    if let Some(to) = args.to.recipient(&values) {
        events.schedule(args.after, to, &args.event, args.id);
    }
}

#[derive(Serialize, Deserialize)]
struct Cancelling {
    id: Symbol,
}

fn cancel((): (), args: &Cancelling, mut events: Emit<NamedEvent>) {
    events.cancel(args.id);
}

/// Whom a built-in condition asks about.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    #[default]
    #[serde(rename = "self")]
    Myself,
    Target,
}

#[derive(Serialize, Deserialize)]
pub struct InState {
    pub node: NodeName,
    #[serde(default)]
    pub of: Subject,
}

#[derive(Serialize, Deserialize)]
struct Has {
    component: ComponentName,
    #[serde(default, deserialize_with = "subject")]
    of: Subject,
}

fn subject<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Subject, D::Error> {
    let subject = Subject::deserialize(deserializer)?;
    if subject == Subject::Target {
        link::need(Needs::TARGET | Needs::LIVE_TARGET);
    }
    Ok(subject)
}

fn has(values: Values, args: &Has) -> bool {
    match args.of {
        Subject::Myself => values.has(args.component),
        Subject::Target => values.target_has(args.component),
    }
}

#[derive(Serialize, Deserialize)]
struct Held {
    action: Action,
}

fn held(controller: &Controller, args: &Held) -> bool {
    controller.held(args.action)
}

fn sender((): (), trigger: Trigger) -> Option<Entity> {
    trigger.sender()
}

#[derive(Serialize, Deserialize)]
struct Named {
    name: Who,
}

fn named(values: Values, args: &Named) -> Option<Entity> {
    values.entity(&args.name)
}

#[derive(Serialize, Deserialize)]
struct InField {
    path: Field,
}

fn field(values: Values, args: &InField) -> Option<Entity> {
    values.read_entity(&args.path)
}

#[derive(Serialize, Deserialize)]
struct Related {
    relation: RelationName,
    #[serde(default)]
    of: Who,
}

fn owner(values: Values, args: &Related, relations: Relations) -> Option<Entity> {
    relations.owner(args.relation, values.entity(&args.of)?)
}

fn members(values: Values, args: &Related, relations: Relations, mut candidates: Candidates) {
    let Some(owner) = values.entity(&args.of) else { return };
    match candidates.wanted() {
        Wanted::Only(member) => {
            _ = relations.owner(args.relation, member) == Some(owner) && candidates.push(member)
        }
        _ => _ = relations.members(args.relation, owner).all(|member| candidates.push(member)),
    }
}
