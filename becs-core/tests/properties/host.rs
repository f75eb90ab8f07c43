//! What a host may do to a running game, between any two phases.

use becs_core::input::InputFrame;
use becs_core::{Control, Entity, Recipient, Simulation, Symbol};

use crate::calls::{ACTIONS, EVENTS, Names, RELATIONS};
use crate::dice::Dice;
use crate::functions::{Heat, Hit, Level, Link, Log, Pot};

/// One act of the host. The same dice make it do the same to every simulation.
pub struct Meddling<'a> {
    pub dice: Dice,
    pub names: &'a Names,
    /// Some of them may be dead.
    pub entities: &'a [Entity],
}

impl Meddling<'_> {
    /// Acts, and returns the entity that it despawned without its exits, if any.
    pub fn apply(mut self, game: &mut Simulation) -> Option<Entity> {
        let (dice, names) = (&mut self.dice, self.names);
        let (entity, other) = (dice.pick(self.entities), dice.pick(self.entities));
        let (map, prefab) = (dice.pick(&names.maps), dice.pick(&names.prefabs));
        let to = if dice.one_in(2) { Recipient::Everyone } else { entity.into() };
        let level = Level { value: dice.below(6) as i32 };
        match dice.below(33) {
            30..33 => _ = game.relate(dice.pick(&RELATIONS).into(), entity, other),
            0 => return game.world_mut().despawn(entity).ok().map(|()| entity),
            1 => game.despawn(entity),
            2 => _ = game.spawn(&prefab).unwrap(),
            3 => {
                let bare = game.world_mut().spawn((Log::default(), level, Link { to: Some(entity) }));
                game.add_map(bare, &map).unwrap();
            }
            4 => _ = game.world_mut().insert(entity, (Heat { value: 1.0 }, level)),
            // A type that the registry has no id for.
            5 => _ = game.world_mut().insert_one(entity, "a label"),
            6 => _ = game.world_mut().remove_one::<Level>(entity),
            7 | 8 => _ = game.world().get::<&mut Level>(entity).map(|mut old| *old = level),
            9 => _ = game.world().get::<&mut Link>(entity).map(|mut link| link.to = Some(other)),
            10 | 11 => _ = game.add_map(entity, &map),
            12 | 13 => game.remove_map(entity, &map).unwrap(),
            14 => _ = game.pause_group(dice.pick(&["play", "menu"])),
            15 | 16 => ["play", "menu"].into_iter().for_each(|group| _ = game.resume_group(group)),
            17 => game.send(to, Hit { amount: level.value }).unwrap(),
            18 => game.send_from(other, to, Hit { amount: level.value }).unwrap(),
            19..=21 => game.send_named(to, Symbol::new(dice.pick(&EVENTS[..3]))),
            22 => match game.resources_mut().remove::<Pot>() {
                Some(pot) if !dice.one_in(3) => {
                    _ = game.resources_mut().insert(Pot { value: level.value, ..pot })
                }
                Some(_) => {}
                None => _ = game.resources_mut().insert(Pot::default()),
            },
            23 if dice.one_in(8) => flood(game, &prefab),
            _ => {
                use Control::{Pause, Restart, Resume, SwitchOff, SwitchOn};
                let node = dice.pick(&names.nodes);
                for &entity in self.entities {
                    let control = dice.pick(&[Pause, Resume, Resume, Restart, SwitchOff, SwitchOn, SwitchOn]);
                    game.control(entity, control, &node).unwrap();
                }
            }
        }
        None
    }

    pub fn play(mut self, game: &mut Simulation) {
        for player in 0..2 {
            let mut frame = InputFrame::default();
            for name in ACTIONS {
                let action = game.input().actions().get(name).expect("the scene declares it");
                frame.set_value(action, self.dice.pick(&[0.0, 0.0, 0.5, 1.0]));
            }
            game.input_mut().set_frame(player, frame);
        }
    }
}

/// Leaves so many records without an entity that the executor compacts its records.
fn flood(game: &mut Simulation, prefab: &str) {
    for _ in 0..2000 {
        let entity = game.spawn(prefab).unwrap();
        game.world_mut().despawn(entity).unwrap();
    }
}
