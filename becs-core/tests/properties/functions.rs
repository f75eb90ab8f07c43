//! The components and functions of the random scenes.
//!
//! Behaviors fold a constant of their own, and all that they see, into a running hash. A call that is missing,
//! out of order or given the wrong thing therefore changes the world for good.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Mutex;

use becs_core::input::{Action, Controller};
use becs_core::*;
use serde::{Deserialize, Serialize};

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Default, Fields, Serialize, Deserialize)]
        #[serde(default)]
        $item
    )*};
}

data! {
    pub struct Log { pub hash: u32 }
    pub struct Level { pub value: i32 }
    pub struct Heat { pub value: f32 }
    pub struct Link { pub to: Option<Entity> }
    pub struct Pot { pub hash: u32, pub value: i32 }
    pub struct Scent { pub cells: [f32; 3] }
    pub struct Hit { pub amount: i32 }
    struct Count { calls: u32, hash: u32, spare: u32 }
    struct Key { k: u32 }
    struct Nudge { by: f32, times: Option<u32> }
}

impl Totals for Scent {
    type Number = f32;

    fn totals(&self) -> &[f32] {
        &self.cells
    }

    fn totals_mut(&mut self) -> &mut [f32] {
        &mut self.cells
    }
}

/// The entities that finders choose from. The host fills it.
#[derive(Default)]
pub struct Roster(pub Vec<Entity>);

/// A hash of what has been drawn, in order.
#[derive(Default)]
pub struct Canvas(pub u32);

/// For each entity and constant: the `open` calls less the `close` calls.
#[derive(Default)]
pub struct Ledger(pub Mutex<BTreeMap<(Entity, u32), i32>>);

fn hash_of(value: impl Hash) -> u32 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as u32
}

impl Log {
    fn fold(&mut self, value: impl Hash) {
        self.hash = hash_of((self.hash, value));
    }
}

fn status(roll: u32) -> Status {
    match roll % 8 {
        0..=2 => Status::Done,
        3 => Status::Failed,
        _ => Status::Running,
    }
}

/// Arguments: a constant, and one thing more.
#[derive(Serialize, Deserialize)]
struct With<T> {
    k: u32,
    it: T,
}

#[derive(Serialize, Deserialize)]
struct Assign {
    to: FieldMut,
    from: Value,
}

#[derive(Serialize, Deserialize)]
struct Steer {
    who: Who,
    control: Control,
    node: NodeName,
}

#[derive(Serialize, Deserialize)]
struct Breed {
    prefab: PrefabName,
    field: SpawnField,
    owned: bool,
}

pub fn registry() -> Registry {
    let mut registry = Registry::new();
    let parts = [types, own, across, messages, commands, questions];
    parts.iter().for_each(|register| register(&mut registry).expect("the functions are valid"));
    registry
}

fn types(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Log>("Log")?;
    registry.component::<Level>("Level")?;
    registry.component::<Heat>("Heat")?;
    registry.component::<Link>("Link")?;
    registry.transient_component::<&str>();
    registry.resource::<Pot>("Pot")?;
    registry.resource::<Scent>("Scent")?;
    registry.event::<Hit>("hit")?;
    Ok(())
}

fn own(registry: &mut Registry) -> Result<(), Error> {
    // These three are plain arithmetic, so that they take the vectorised kernels.
    registry.behavior("mix", |log: &mut Log, key: &Key| {
        log.hash = (log.hash.rotate_left(5) ^ key.k).wrapping_mul(0x9e37_79b1);
    })?;
    registry.behavior("warm", |(heat, level): (&mut Heat, Option<&Level>), key: &Key, delta: Delta| {
        let push = (key.k % 7) as f32 + level.map_or(0.0, |level| (level.value % 4) as f32);
        heat.value = heat.value * 0.75 + push * delta.seconds();
    })?;
    registry.behavior("climb", |level: &mut Level, key: &Key| {
        level.value = level.value.wrapping_add(1) % 6;
        Status::done_if(level.value == key.k as i32 % 6)
    })?;
    registry
        .behavior("nudge", |log: &mut Log, args: &Nudge, mut random: Random| {
            log.fold(((args.by + 0.0).to_bits(), random.bits()))
        })?
        .computed()
        .check(|args| if args.by < -2.0 { Err("it is too far".into()) } else { Ok(()) })
        .repeated(|args| args.times.unwrap_or(1));
    registry
        .behavior("gain", |mut values: Values, args: &Assign| {
            let sum =
                values.read(&args.to).number().unwrap() * 0.5 + values.get(&args.from).number().unwrap();
            values.write(&args.to, sum);
        })?
        .formula(|_| Some("@to = @to * 0.5 + $from".into()));
    registry.behavior("roll", |log: &mut Log, key: &Key, mut random: Random| {
        log.fold((key.k, random.bits()));
        status(log.hash)
    })?;
    registry.behavior("count", |log: &mut Log, key: &Key, mut count: Memory<Count>| {
        (count.calls, count.hash) = (count.calls + 1, hash_of((count.hash, log.hash)));
        log.fold((key.k, count.hash));
        Status::done_if(count.calls > key.k % 4)
    })?;
    registry.behavior("why", |log: &mut Log, key: &Key, why: Trigger| {
        log.fold((key.k, why.cause().to_string(), why.status(), why.sender()));
    })?;
    registry.behavior("assign", |mut values: Values, args: &Assign| {
        let [old, new] = [values.read(&args.to), values.get(&args.from)].map(|datum| datum.integer());
        values.write(&args.to, i64::from(hash_of((old, new)) % 6));
    })?;
    registry.behavior("press", |controller: &mut Controller, args: &With<Action>| {
        controller.set_value(args.it, (args.k % 3) as f32 / 2.0);
    })?;
    registry.behavior("open", |me: Entity, key: &Key, ledger: Res<Ledger>| {
        *ledger.0.lock().unwrap().entry((me, key.k)).or_default() += 1;
    })?;
    registry.behavior("close", |me: Entity, key: &Key, ledger: Res<Ledger>| {
        let mut ledger = ledger.0.lock().unwrap();
        let open = ledger.entry((me, key.k)).or_default();
        assert!(*open > 0, "an exit had no entry");
        *open -= 1;
    })?;
    Ok(())
}

/// Calls that reach other entities and resources.
fn across(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("peek", |log: &mut Log, key: &Key, other: Out<(&Log, Option<&Controller>)>| {
        log.fold((key.k, other.entity(), other.0.hash, other.1.map(|it| format!("{it:?}"))));
    })?;
    registry.behavior("follow", |log: &mut Log, key: &Key, other: Out<&Level>, mut calls: Memory<u8>| {
        *calls = calls.wrapping_add(1);
        log.fold((key.k, other.value, *calls));
        status(log.hash)
    })?;
    registry.behavior("glimpse", |log: &mut Log, key: &Key, other: Option<Out<&Heat>>| {
        log.fold((key.k, other.map(|heat| (heat.entity(), heat.value.to_bits()))));
    })?;
    registry.behavior("strike", |me: Entity, key: &Key, mut other: Out<&mut Log>, why: Trigger| {
        other.fold((key.k, me, why.cause().to_string(), why.status(), why.sender()));
    })?;
    registry.behavior(
        "wrestle",
        |log: &mut Log, key: &Key, mut other: Out<&mut Log>, mut calls: Memory<u8>, mut random: Random| {
            *calls = calls.wrapping_add(1);
            other.fold((key.k, log.hash, *calls, random.bits()));
            log.fold(other.hash);
            status(log.hash)
        },
    )?;
    registry.behavior("relink", |link: &mut Link, _: &Key, other: Out<Entity>| link.to = Some(*other))?;
    registry.behavior("spy", |(log, link): (&mut Log, &Link), key: &Key, all: Lookup<&Log>| {
        log.fold((key.k, link.to.and_then(|to| all.get(to)).map(|log| log.hash)));
    })?;
    // Amounts of many sizes, whose sum in floats would depend on their order.
    registry.behavior("waft", |log: &mut Log, key: &Key, scent: AddTo<Scent>| {
        log.fold((key.k, scent.cells.map(f32::to_bits)));
        scent.add(log.hash as usize % 3, (log.hash as i32 >> (key.k % 31)) as f32 / 1000.0);
    })?;
    registry.behavior("taste", |log: &mut Log, key: &Key, pot: Res<Pot>| log.fold((key.k, pot.hash)))?;
    registry.behavior(
        "stir",
        |(me, log): (Entity, &mut Log), key: &Key, mut pot: ResMut<Pot>, all: Lookup<&Log>| {
            pot.hash = hash_of((pot.hash, key.k, log.hash, all.get(me).map(|log| log.hash)));
            log.fold(pot.hash);
        },
    )?;
    registry.behavior(
        "paint",
        |log: &Log, key: &Key, delta: Delta, other: Option<Out<Entity>>, mut canvas: ResMut<Canvas>| {
            let target = other.map(|other| *other);
            canvas.0 = hash_of((canvas.0, key.k, log.hash, target, delta.fraction().to_bits()));
        },
    )?;
    Ok(())
}

fn messages(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("ouch", |log: &mut Log, key: &Key, hit: Event<Hit>| log.fold((key.k, hit.amount)))?;
    registry.behavior(
        "swing",
        |log: &Log, args: &With<Seconds>, other: Out<Entity>, mut hits: Emit<Hit>| {
            hits.send_after(args.it, *other, Hit { amount: (hash_of((args.k, log.hash)) % 6) as i32 });
        },
    )?;
    registry.behavior("shout", |log: &Log, args: &With<NamedEvent>, mut signals: Emit<NamedEvent>| {
        match hash_of((args.k, log.hash)) % 12 {
            0 => signals.send(Recipient::Everyone, &args.it),
            1 => signals.send_after(Seconds::new(0.03), Recipient::Everyone, &args.it),
            2..=4 => signals.send(Recipient::Host, &args.it),
            5..=8 => signals.send(Recipient::Myself, &args.it),
            _ => {}
        }
    })?;
    // It is queued, so what it sends itself arrives a tick later.
    registry.behavior(
        "echo",
        |(): (), args: &With<NamedEvent>, _: ResMut<Pot>, mut signals: Emit<NamedEvent>| {
            signals.send(Recipient::Myself, &args.it);
        },
    )?;
    Ok(())
}

/// Most of these act only now and then, so that a scene neither dies out nor explodes.
fn commands(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("breed", |log: &Log, args: &Breed, mut commands: Commands, mut random: Random| {
        let me = commands.myself();
        if me.id() < 12 && random.chance(0.3) {
            let mut spawn = commands.spawn(args.prefab);
            spawn.set(args.field, me).insert(*log);
            if args.owned {
                spawn.owned();
            } else {
                spawn.relate(["squad", "cargo"][log.hash as usize % 2].into(), me);
            }
        }
    })?;
    registry.behavior(
        "kill",
        |values: Values, args: &With<Who>, mut commands: Commands, mut r: Random| {
            if let Some(whom) = values.entity(&args.it).filter(|_| r.chance(0.3)) {
                commands.despawn(whom);
            }
        },
    )?;
    registry.behavior(
        "reshape",
        |log: &Log, args: &With<ComponentName>, other: Option<Out<Entity>>, mut commands: Commands| {
            let (whom, roll) = (other.map_or(commands.myself(), |it| *it), hash_of((args.k, log.hash)));
            match roll % 7 {
                0 => commands.insert(whom, Heat { value: (roll % 5) as f32 }),
                1 => commands.insert(whom, Level { value: (roll % 5) as i32 }),
                2 => commands.remove::<Heat>(whom),
                3 => commands.remove_named(whom, args.it),
                _ => {}
            }
        },
    )?;
    registry.behavior(
        "remap",
        |log: &Log, args: &With<MapName>, other: Option<Out<Entity>>, mut commands: Commands| {
            let whom = other.map_or(commands.myself(), |other| *other);
            match hash_of((args.k, log.hash)) % 5 {
                0 | 1 => commands.add_map(whom, args.it),
                2 => commands.remove_map(whom, args.it),
                _ => {}
            }
        },
    )?;
    registry.behavior(
        "steer",
        |values: Values, args: &Steer, mut commands: Commands, mut random: Random| {
            let Some(whom) = values.entity(&args.who) else { return };
            match (random.below(4), args.control) {
                (0, control) => commands.control(whom, control, args.node),
                (1 | 2, Control::Pause) => commands.control(whom, Control::Resume, args.node),
                (1 | 2, Control::SwitchOff) => commands.control(whom, Control::SwitchOn, args.node),
                _ => {}
            }
        },
    )?;
    registry.behavior(
        "enlist",
        |log: &Log, args: &With<RelationName>, other: Option<Out<Entity>>, mut commands: Commands| match (
            hash_of((args.k, log.hash)) % 4,
            other,
        ) {
            (0, _) => commands.unrelate(args.it, commands.myself()),
            (1, Some(other)) => commands.relate(args.it, *other, commands.myself()),
            (_, Some(other)) => commands.relate(args.it, commands.myself(), *other),
            _ => {}
        },
    )?;
    registry.behavior("hush", |(): (), _: &Key, mut commands: Commands, mut random: Random| match random
        .below(4)
    {
        0 => commands.pause_group("play".into()),
        _ => commands.resume_group("play".into()),
    })?;
    Ok(())
}

fn questions(registry: &mut Registry) -> Result<(), Error> {
    registry.condition("odd", |log: &Log, key: &Key| (log.hash >> (key.k % 31)) & 1 == 1)?;
    registry.condition("season", |me: Entity, key: &Key, delta: Delta| {
        !hash_of((me, key.k, delta.tick() / 3)).is_multiple_of(3)
    })?;
    registry.condition("luck", |(): (), _: &Key, mut random: Random| random.chance(0.5))?;
    registry.condition("seldom", |(): (), key: &Key, mut random: Random| random.below(key.k.into()) == 0)?;
    registry.condition("rarely", |log: &Log, key: &Key, delta: Delta| {
        hash_of((key.k, log.hash, delta.tick())).is_multiple_of(12)
    })?;
    registry.condition("likes", |(): (), key: &Key, other: Out<&Level>| {
        !hash_of((key.k, other.entity(), other.value)).is_multiple_of(3)
    })?;
    registry.condition("prompted", |(): (), key: &Key, why: Trigger| {
        !hash_of((key.k, why.cause().to_string(), why.sender())).is_multiple_of(3)
    })?;
    registry.condition("over", |values: Values, args: &With<Value>| {
        values.number(&args.it) >= (args.k % 4) as f32
    })?;

    // Few values, so that scores tie.
    registry.scorer("mood", |log: &Log, key: &Key| (hash_of((key.k, log.hash)) % 4) as f32)?;
    registry.scorer("appeal", |(): (), key: &Key, other: Out<&Level>| {
        (hash_of((key.k, other.value)) % 4) as f32
    })?;
    registry.scorer("whim", |(): (), _: &Key, mut random: Random| random.between(0.0, 3.0))?;
    registry.scorer("amount", |values: Values, args: &With<Value>| values.number(&args.it))?;

    // It may offer the entity itself, the dead, and one entity twice.
    registry.finder(
        "some",
        |me: Entity, key: &Key, delta: Delta, roster: Res<Roster>, mut out: Candidates| {
            let roll =
                |index: u32| hash_of((me, key.k, (delta.tick() + u64::from(index)) / 4, index)) as usize;
            let picks =
                (0..roll(9) as u32 % 5).filter_map(|index| roster.0.get(roll(index) % roster.0.len().max(1)));
            picks.for_each(|&entity| _ = out.push(entity));
        },
    )?;
    registry.finder("anyone", |(): (), _: &Key, roster: Res<Roster>, mut random: Random| {
        roster.0.get(random.below(roster.0.len() as u64) as usize).copied()
    })?;
    registry.finder("onward", |(): (), _: &Key, outer: Out<&Link>, mut out: Candidates| {
        outer.to.into_iter().chain([outer.entity()]).for_each(|entity| _ = out.push(entity));
    })?;
    Ok(())
}
