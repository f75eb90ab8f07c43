//! A scene as it is written.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use super::Declarations;
use crate::base::error::{Error, ErrorKind, Warning};
use crate::data::{Data, Located, Name, Names, Table, is_default};
use crate::model::input::{ActionSpec, Bindings};
use crate::model::map::{Node, Overrides};
use crate::model::scene::{Patch, Relation};

/// Everything that describes a game: one model for every file format, and for scenes built in Rust.
///
/// A file's extension may be in capitals. To read a file of your own by the rules for scenes, such as a player's
/// saved bindings, pass its bytes through `decode_text` and then `Data`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scene {
    /// The format's version; 1 when left out.
    #[serde(default = "first_version")]
    pub version: u32,
    /// Ticks a second; 60 when left out.
    #[serde(skip_serializing_if = "is_default")]
    pub tick_rate: Option<Located<u32>>,
    /// What every random value derives from; 0 when left out.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// Other scene files, relative to this one. Reading a file merges them in and leaves this empty.
    #[serde(skip_serializing_if = "is_default")]
    pub include: Names,
    /// The scene's own constants, components, resources and events.
    #[serde(skip_serializing_if = "is_default")]
    pub declare: Declarations,
    /// Events that are only a name. Those with a payload are declared or registered.
    #[serde(skip_serializing_if = "is_default")]
    pub events: Names,
    /// Kinds of link between entities.
    #[serde(skip_serializing_if = "is_default")]
    pub relations: Table<Relation>,
    /// Input actions.
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Table<ActionSpec>,
    /// Which devices drive the actions.
    #[serde(skip_serializing_if = "is_default")]
    pub bindings: Bindings,
    /// Values of registered resources.
    #[serde(skip_serializing_if = "is_default")]
    pub resources: Table<Data>,
    /// Behavior maps.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Table<Node>,
    /// By tag: the maps of every prefab and entity that starts with it, after its own.
    #[serde(skip_serializing_if = "is_default")]
    pub bind: Table<Names>,
    /// Templates for entities.
    #[serde(skip_serializing_if = "is_default")]
    pub prefabs: Table<Template>,
    /// What exists at the start, spawned in this order.
    #[serde(skip_serializing_if = "is_default")]
    pub entities: Vec<Located<Template>>,
    /// Changes to the maps, prefabs and resources, made in this order when the scene is loaded.
    #[serde(skip_serializing_if = "is_default")]
    pub patches: Vec<Patch>,
    #[serde(skip)]
    pub(crate) warnings: FileWarnings,
}

/// What reading a scene's files found odd, for loading to report. Like a position, it is no part of the scene's value.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileWarnings(pub Vec<Warning>);

impl PartialEq for FileWarnings {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// A prefab, or entities of a scene.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, MemberDocs)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Template {
    /// For one entity: what others call it.
    #[serde(skip_serializing_if = "is_default")]
    pub name: Option<Name>,
    /// The prefab to start from.
    #[serde(skip_serializing_if = "is_default")]
    pub prefab: Option<Name>,
    /// For entities: how many. The default is 1.
    #[serde(skip_serializing_if = "is_default")]
    pub count: Option<Located<u64>>,
    /// A glTF model to draw it with, as `"fox.glb"`, or one node with its subtree, as `"level.glb#guard"`.
    #[serde(skip_serializing_if = "is_default")]
    pub model: Option<Name>,
    /// Gives it a collider with the bounds of its `model`, or of the glTF node that it is.
    #[serde(skip_serializing_if = "is_default")]
    pub collider: Option<Located<ColliderKind>>,
    /// Components by name. Over a prefab's component, only the written members change.
    #[serde(skip_serializing_if = "is_default")]
    pub components: Table<Data>,
    /// For a prefab: the components that whoever spawns it must give.
    #[serde(skip_serializing_if = "is_default")]
    pub supplied: Names,
    /// Values for fields, worked out for each spawn: `"Position.x": random(0, 9)`.
    #[serde(skip_serializing_if = "is_default")]
    pub set: Table<Data>,
    /// Maps to add, after the prefab's.
    #[serde(skip_serializing_if = "is_default")]
    pub maps: Names,
    /// Argument changes for those maps.
    #[serde(skip_serializing_if = "is_default")]
    pub with: Overrides,
    /// By relation: the name of the entity that owns it.
    #[serde(skip_serializing_if = "is_default")]
    pub relations: Table<Name>,
}

/// What a collider that is made from a model's bounds does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ColliderKind {
    /// It stops bodies.
    Solid,
    /// It is only touched.
    Trigger,
}

fn first_version() -> u32 {
    1
}

impl Scene {
    /// The newest format that this library reads, and the one it writes.
    pub const VERSION: u32 = 1;

    pub(crate) fn check_version(version: u32) -> Result<(), Error> {
        let newest = Self::VERSION;
        match version {
            0 => Err(Error::new("versions start at 1")),
            _ if version > newest => Err(Error::of_kind(
                ErrorKind::Newer,
                format!(
                    "the scene's version, {version}, is newer than this BECS, which reads up to {newest}"
                ),
            )),
            _ => Ok(()),
        }
    }

    /// Binds more maps, after those that a tag has already.
    pub(crate) fn add_bound(&mut self, bind: Table<Names>) {
        self.bind.merge(bind, |(_, earlier), (_, maps)| earlier.extend(maps.0));
    }
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            tick_rate: None,
            seed: None,
            include: Names::default(),
            declare: Declarations::default(),
            events: Names::default(),
            actions: Table::default(),
            bindings: Bindings::default(),
            resources: Table::default(),
            maps: Table::default(),
            bind: Table::default(),
            prefabs: Table::default(),
            entities: Vec::new(),
            relations: Table::default(),
            patches: Vec::new(),
            warnings: FileWarnings::default(),
        }
    }
}
