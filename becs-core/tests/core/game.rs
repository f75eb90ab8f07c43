//! The components and functions that the tests' scenes are made of.

use becs_core::input::{Action, Controller};
use becs_core::{
    Candidates, Commands, Control, Datum, Delta, Error, Field, FieldMut, Fields, MapName, Memory, NodeName,
    Out, PrefabName, Registry, ResMut, Seconds, Status, Trigger, Value, Values, Who,
};
use serde::{Deserialize, Serialize};

/// What an entity has said since the test last looked.
#[derive(Clone, Default, Serialize, Deserialize, Fields)]
pub struct Log(pub Vec<String>);

/// What all entities have noted, for those that do not live to tell.
#[derive(Default)]
pub struct Journal(pub Vec<String>);

#[derive(Clone, Default, Serialize, Deserialize, Fields)]
#[serde(default)]
pub struct Stats {
    pub a: f32,
    pub b: f32,
}

#[derive(Clone, Serialize, Deserialize, Fields)]
pub struct Health(pub f32);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Fields)]
pub struct Hit {
    pub amount: f32,
}

/// Declares argument structs.
macro_rules! arguments {
    ($($name:ident { $($(#[$attribute:meta])* $field:ident: $ty:ty),* })*) => {$(
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name { $($(#[$attribute])* pub $field: $ty),* }
    )*};
}
pub(crate) use arguments;

arguments! {
    Text { text: String }
    Work { ticks: u32, #[serde(default)] fail: bool }
    Wait { seconds: Seconds }
    Grow { #[serde(default)] a: f32, #[serde(default)] b: f32 }
    Read { field: Field }
    Show { value: Value }
    Set { field: FieldMut, to: Value }
    Among { who: Vec<Who> }
    Whom { who: Who }
    Hatch { prefab: PrefabName, #[serde(default)] owned: bool }
    WhichMap { map: MapName }
    Order { node: NodeName, order: Control }
    Press { action: Action }
}

pub fn say(log: &mut Log, args: &Text) {
    log.0.push(args.text.clone());
}

/// Finishes on its nth call.
pub fn work((): (), args: &Work, mut calls: Memory<u32>) -> Status {
    *calls += 1;
    match (*calls < args.ticks, args.fail) {
        (true, _) => Status::Running,
        (false, true) => Status::Failed,
        (false, false) => Status::Done,
    }
}

pub fn grow(stats: &mut Stats, args: &Grow) {
    stats.a += args.a;
    stats.b += args.b;
}

fn wait((): (), args: &Wait, delta: Delta, mut calls: Memory<u32>) -> Status {
    *calls += 1;
    Status::done_if(*calls >= args.seconds.ticks(delta))
}

fn show(log: &mut Log, args: &Show, values: Values) {
    log.0.push(match values.get(&args.value) {
        Datum::Name(name) => name.to_string(),
        other => other.number().map_or_else(|| format!("{other:?}"), |number| number.to_string()),
    });
}

fn why(log: &mut Log, trigger: Trigger) {
    log.0.push(format!("{:?}:{}", trigger.status(), trigger.cause()));
}

fn among(values: Values, args: &Among, mut candidates: Candidates) {
    args.who.iter().filter_map(|who| values.entity(who)).for_each(|entity| _ = candidates.push(entity));
}

fn hatch((): (), args: &Hatch, mut commands: Commands) {
    let mut spawn = commands.spawn(args.prefab);
    if args.owned {
        spawn.owned();
    }
}

fn despawn(values: Values, args: &Whom, mut commands: Commands) {
    values.entity(&args.who).into_iter().for_each(|entity| commands.despawn(entity));
}

fn number(values: Values, args: &Read) -> f32 {
    values.read(&args.field).number().unwrap() as f32
}

pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Log>("Log")?;
    registry.component::<Stats>("Stats")?;
    registry.component::<Health>("Health")?;
    registry.event::<Hit>("hit")?;

    registry.behavior("say", say)?;
    registry.behavior("show", show)?;
    registry.behavior("why", why)?;
    registry.behavior("note", |(): (), args: &Text, mut journal: ResMut<Journal>| {
        journal.0.push(args.text.clone());
    })?;
    registry.behavior("work", work)?;
    registry.behavior("wait", wait)?;
    registry.behavior("grow", grow)?;
    registry
        .behavior("set", |mut values: Values, args: &Set| values.write(&args.field, values.get(&args.to)))?
        .check(|args| args.field.check(&args.to));
    registry.behavior("strike", |stats: &Stats, mut victim: Out<&mut Health>| victim.0 -= stats.a)?;
    registry.behavior("watch", |(): (), _: Out<()>| Status::Running)?;

    registry.behavior("hatch", hatch)?;
    registry.behavior("despawn", despawn)?;
    registry.behavior("add_map", |(): (), args: &WhichMap, mut commands: Commands| {
        commands.add_map(commands.myself(), args.map);
    })?;
    registry.behavior("remove_map", |(): (), args: &WhichMap, mut commands: Commands| {
        commands.remove_map(commands.myself(), args.map);
    })?;
    registry.behavior("order", |(): (), args: &Order, mut commands: Commands| {
        commands.control(commands.myself(), args.order, args.node);
    })?;
    registry.behavior("press", |controller: &mut Controller, args: &Press| controller.press(args.action))?;
    registry.behavior("take_over", |controller: &mut Controller| controller.take_over())?;
    registry.behavior("hand_back", |controller: &mut Controller| controller.hand_back())?;

    registry.condition("positive", |values: Values, args: &Read| number(values, args) > 0.0)?;
    registry.scorer("value", number)?;
    registry.finder("among", among)?;
    Ok(())
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    register(&mut registry).unwrap();
    registry
}
