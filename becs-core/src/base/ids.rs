//! Indices into the registry's and the program's tables.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            pub(crate) fn new(index: usize) -> Self {
                Self(u32::try_from(index).expect("limits keep every table small"))
            }

            #[inline(always)]
            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

ids! {
    /// A component type that is registered or that a function mentions.
    ComponentId,
    /// A resource type that is registered or that a function mentions.
    ResourceId,
    /// A registered function.
    FunctionId,
    /// A call at one place in one map.
    SiteId,
    /// An `in_state` at one place in one map.
    StateTestId,
    /// A node. They are numbered in written order, so a subtree is a range.
    NodeId,
    /// A map, or a variant of one.
    MapId,
    /// A prefab.
    PrefabId,
}
