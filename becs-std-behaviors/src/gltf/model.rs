//! What an entity is drawn from in 3-D.

use std::fmt;
use std::sync::Arc;

use becs_core::{Entity, Error, Fields, MemberDocs, Namespace, Registry, Symbol, Table};
use glam::{Quat, Vec3};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const ANIMATIONS: Namespace = Namespace::new("animation");

/// The part of a glTF model that an entity shows. Opening a scene gives it to a model's nodes, and to what has the key
/// `model`.
///
/// It is not hashed, so a game has the same hash whatever its files are called.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Fields, MemberDocs)]
#[serde(default)]
#[non_exhaustive]
pub struct Model {
    /// The model's path, from the folder of the scene.
    #[fields(skip)]
    pub file: Symbol,
    /// The node to show, with its subtree. The default is the whole model.
    #[fields(skip)]
    pub node: Symbol,
    /// Whether the entity is that node alone, and the other nodes are entities too.
    #[fields(skip)]
    pub alone: bool,
    /// Radians about y, added for the eye. Most models face +z, and need `pi` to face as an entity does.
    #[fields(skip)]
    pub turn: f32,
    #[fields(skip)]
    animations: Lengths,
    #[fields(skip)]
    moves: Shared<RestPose>,
}

impl Model {
    /// The entities that are the nodes which its animations move, if it is a node `alone`.
    pub fn moved(&self) -> impl Iterator<Item = Entity> {
        self.moves.0.iter().map(|rest| rest.entity)
    }

    pub(crate) fn rest_poses(&self) -> &[RestPose] {
        &self.moves.0
    }

    /// The name and the seconds of this animation, or without a name, of the first.
    #[inline]
    pub(crate) fn animation(&self, name: AnimationName) -> Option<(Symbol, f32)> {
        let all = || self.animations.0.iter().copied();
        let exact = all().find(|&(other, _)| other == name.0 || name == AnimationName::default());
        exact.or_else(|| all().find(|(other, _)| unnumbered(other.as_str()) == Some(name.0.as_str())))
    }
}

/// The `Walk` of `Walk.001`. Blender numbers the second of a name, even where that is another character's.
fn unnumbered(name: &str) -> Option<&str> {
    let (stem, number) = name.rsplit_once('.')?;
    (number.len() == 3 && number.bytes().all(|digit| digit.is_ascii_digit())).then_some(stem)
}

/// Where a node is in its parent's space while no animation moves it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RestPose {
    pub entity: Entity,
    #[serde(default)]
    pub translation: Vec3,
    #[serde(default)]
    pub rotation: Quat,
    #[serde(default = "unscaled")]
    pub scale: Vec3,
}

fn unscaled() -> Vec3 {
    Vec3::ONE
}

/// A list that the spawns of one prefab share.
#[derive(Clone, Debug, PartialEq)]
struct Shared<T>(Arc<[T]>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|items| Self(items.into()))
    }
}

/// Each animation's seconds.
#[derive(Clone, Debug, Default, PartialEq)]
struct Lengths(Arc<[(Symbol, f32)]>);

impl Serialize for Lengths {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().copied())
    }
}

impl<'de> Deserialize<'de> for Lengths {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let lengths = Table::<f32>::deserialize(deserializer)?
            .into_iter()
            .map(|(name, seconds)| (Symbol::new(&name), seconds));
        let define = |&(name, _): &(Symbol, f32)| {
            ANIMATIONS.define(name);
            unnumbered(name.as_str()).into_iter().for_each(|stem| ANIMATIONS.define(Symbol::new(stem)));
        };
        Ok(Self(lengths.inspect(define).collect()))
    }
}

/// The name of one of a [`Model`]'s animations. The default is empty, and stands for its first.
///
/// If a scene has animations, loading warns of a name that is not among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Fields)]
#[serde(transparent)]
pub struct AnimationName(Symbol);

impl From<&str> for AnimationName {
    fn from(name: &str) -> Self {
        Self(Symbol::new(name))
    }
}

impl fmt::Display for AnimationName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for AnimationName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = Symbol::deserialize(deserializer)?;
        if name != Symbol::default() {
            ANIMATIONS.mention(name);
        }
        Ok(Self(name))
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .component::<Model>("Model")?
        .doc("The part of a glTF model that it shows; the key `model` gives it")
        .member_docs()
        .unhashed();
    Ok(())
}
