//! The 250 component types and 150 behaviors of the `smallgame` benchmark, and its peers' systems.
//!
//! They are slow to compile. This crate does not depend on BECS, so a change there does not compile them again.

#[cfg(feature = "peers")]
pub mod bevy_systems;
#[cfg(feature = "peers")]
pub mod flecs_systems;
pub mod hecs_systems;

use std::marker::PhantomData;

/// How many kinds of entity there are.
pub const KINDS: usize = 50;
const BEHAVIORS: usize = 150;

/// A number as a type.
pub trait Number: Send + Sync + 'static {
    /// The number.
    const VALUE: usize;
}

struct Digits<const TENS: usize, const UNITS: usize>;

impl<const TENS: usize, const UNITS: usize> Number for Digits<TENS, UNITS> {
    const VALUE: usize = 10 * TENS + UNITS;
}

/// The `N`th component type. Behaviors write the first 150 and read the other 100.
#[cfg_attr(feature = "peers", derive(bevy_ecs::prelude::Component, flecs_ecs::prelude::Component))]
pub struct Stat<N: Number>(pub f32, PhantomData<N>);

impl<N: Number> Stat<N> {
    /// What the entity spawned `index`th starts with.
    fn initial(index: usize) -> Self {
        Self(1.0 + ((index * 31 + N::VALUE * 7) % 97) as f32 / 4.0, PhantomData)
    }
}

/// The argument of the behavior that writes the `W`th type.
pub const fn rate<W: Number>() -> f32 {
    0.01 + W::VALUE as f32 / 1000.0
}

/// A behavior: one stat grows by another, and wraps. Each has a limit of its own, so no two share their code.
#[inline]
pub fn grow<W: Number, R: Number>(stat: &mut Stat<W>, by: &Stat<R>, rate: f32) {
    let (grown, limit) = (stat.0 + by.0 * rate, 100.0 + W::VALUE as f32);
    stat.0 = if grown >= limit { grown - limit } else { grown };
}

/// [`grow`] as the body of a peer's system.
#[cfg(feature = "peers")]
fn grow_all<W: Number, R: Number>(stats: &mut [Stat<W>], by: &[Stat<R>]) {
    stats.iter_mut().zip(by).for_each(|(stat, by)| grow(stat, by, const { rate::<W>() }));
}

/// The six behaviors of the entity spawned `index`th. Each behavior belongs to two kinds.
pub fn behaviors_of(index: usize) -> impl Iterator<Item = usize> {
    let kind = index % KINDS;
    // The second three belong first to other kinds, and read other types than these and than each other.
    (0..3).map(move |n| 3 * kind + n).chain((0..3).map(move |n| (3 * kind + n + 12 + 21 * n) % BEHAVIORS))
}

/// Something to do for each behavior.
pub trait Visitor {
    /// Does it for the behavior that writes the `W`th type and reads the `R`th.
    fn visit<W: Number, R: Number>(&mut self);
}

/// Visits all 150 behaviors, in order.
pub fn visit_all(visitor: &mut impl Visitor) {
    macro_rules! tens {
        ($($writes:literal $reads:literal),*) => {$( tens!($writes $reads: 0 1 2 3 4 5 6 7 8 9); )*};
        ($writes:literal $reads:literal: $($units:literal)*) => {
            $( visitor.visit::<Digits<$writes, $units>, Digits<$reads, $units>>(); )*
        };
    }
    tens!(0 15, 1 16, 2 17, 3 18, 4 19, 5 20, 6 21, 7 22, 8 23, 9 24, 10 15, 11 16, 12 17, 13 18, 14 19);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    impl Visitor for Vec<[usize; 2]> {
        fn visit<W: Number, R: Number>(&mut self) {
            self.push([W::VALUE, R::VALUE]);
        }
    }

    #[test]
    fn the_kinds_use_every_behavior_and_type() {
        let mut types = Vec::<[usize; 2]>::new();
        visit_all(&mut types);
        let used: BTreeSet<_> =
            (0..KINDS).flat_map(behaviors_of).flat_map(|behavior| types[behavior]).collect();
        assert_eq!((types.len(), used.len()), (150, 250));
        for kind in 0..KINDS {
            assert_eq!(
                behaviors_of(kind).flat_map(|behavior| types[behavior]).collect::<BTreeSet<_>>().len(),
                12
            );
        }
    }
}
