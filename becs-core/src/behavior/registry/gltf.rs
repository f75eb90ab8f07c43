//! Which components stand for the parts of a glTF node.

/// Where `Scene::open` puts a glTF node's parts, and where
/// `Scene::write` finds them.
///
/// Each is a component's name, or a member of one as in `Parent.offset`. A part that has none is left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GltfComponents {
    /// The node's place in the world.
    pub world: GltfPose,
    /// A child's place in its parent's space.
    pub local: GltfPose,
    /// A child's parent, as an `Option<Entity>`.
    pub parent: Option<&'static str>,
    /// The node's animation clips by name. Each has `seconds` and any of `translation`, `rotation` and
    /// `scale`, and each of those has `interpolation`, `times` and `values`.
    pub clips: Option<&'static str>,
    /// What an entity is drawn from: a `file`, a `node` in it or `""` for all, and whether it is that node `alone`. With
    /// those come its `animations`, as seconds by name, and for a node alone what they move: `moves`, a list of each
    /// `entity` with the `translation`, `rotation` and `scale` that it has at rest.
    pub model: Option<&'static str>,
    /// A record with a `size`, an `offset` and whether it is `solid`, for an entity that has the key `collider`.
    pub collider: Option<&'static str>,
}

/// Where a transform is kept. It scales, turns by `angle` and then by `rotation`, and moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GltfPose {
    /// A `Vec3`.
    pub translation: Option<&'static str>,
    /// An `f32`: radians about z.
    pub angle: Option<&'static str>,
    /// A `Quat`.
    pub rotation: Option<&'static str>,
    /// A `Vec3`.
    pub scale: Option<&'static str>,
}

impl super::Registry {
    /// Says which components stand for the parts of a glTF node, in place of any that were named before.
    pub fn gltf_components(&mut self, components: GltfComponents) {
        self.gltf_components = components;
    }
}
