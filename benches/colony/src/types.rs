//! The game's 19 registered types.

use becs_core::glam::Vec2;
use becs_core::{Entity, Error, Fields, Registry};
use serde::{Deserialize, Serialize};

macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Clone, Default, Serialize, Deserialize, Fields)]
        $item
    )*};
}

types! {
    #[derive(Copy, PartialEq)]
    pub enum Good { #[default] Wood, Ore, Food }

    pub struct Position(pub Vec2);
    pub struct Velocity(pub Vec2);
    pub struct Health { pub current: f32, pub max: f32 }
    #[serde(default)]
    pub struct Needs { pub hunger: f32, pub sleep: f32, pub mood: f32 }
    #[serde(default)]
    pub struct Cargo { pub good: Option<Good>, pub amount: u32 }
    #[serde(default)]
    pub struct Skills { pub chopping: f32, pub mining: f32, pub building: f32, pub fighting: f32 }
    pub struct Home { pub bed: Option<Entity> }
    pub struct Deposit { pub good: Good, pub left: u32 }
    #[serde(default)]
    pub struct Claim { pub by: Option<Entity> }
    pub struct Site { pub needs: Vec<(Good, u32)>, pub progress: f32 }
    #[serde(default)]
    pub struct Route { pub points: Vec<Vec2>, pub next: u32 }
    pub struct Label(pub String);
    pub struct Raider { pub damage: f32 }
    pub struct Colonist;

    #[serde(default)]
    pub struct Stock { pub wood: u32, pub ore: u32, pub food: u32 }
    #[serde(default)]
    pub struct Jobs { pub open: Vec<Entity> }

    #[derive(Copy)]
    pub struct Hit { pub amount: f32 }
    #[derive(Copy)]
    pub struct Delivered { pub good: Good, pub amount: u32 }
    #[derive(Copy)]
    pub struct Alarm { pub at: Vec2 }
}

pub fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.component::<Position>("Position")?;
    registry.component::<Velocity>("Velocity")?;
    registry.component::<Health>("Health")?;
    registry.component::<Needs>("Needs")?;
    registry.component::<Cargo>("Cargo")?;
    registry.component::<Skills>("Skills")?;
    registry.component::<Home>("Home")?;
    registry.component::<Deposit>("Deposit")?;
    registry.component::<Claim>("Claim")?;
    registry.component::<Site>("Site")?;
    registry.component::<Route>("Route")?;
    registry.component::<Label>("Label")?;
    registry.component::<Raider>("Raider")?;
    registry.component::<Colonist>("Colonist")?;
    registry.resource::<Stock>("Stock")?;
    registry.resource::<Jobs>("Jobs")?;
    registry.event::<Hit>("hit")?;
    registry.event::<Delivered>("delivered")?;
    registry.event::<Alarm>("alarm")?;
    Ok(())
}
