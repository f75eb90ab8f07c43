//! The part of the world round an entity that it attends to.

use becs_core::Entity;

use super::probe::Probe;
use crate::arguments::arguments;
use crate::check::{self, Checked};
use crate::space::pose::{Angle, Position};

/// Whoever is looking. Without an [`Angle`] it faces +x.
pub(crate) type Observer<'a> = (Entity, &'a Position, Option<&'a Angle>);

arguments! {
    /// Arguments of `in_range`. Both distances count as inside.
    struct Zone as InRangeCall {
        /// The greatest distance; any by default.
        within: Option<f32> = None,
        /// The least distance.
        beyond: f32 = 0.0,
        /// The whole width of the view, in radians about the entity's `Angle`; all round by default.
        view: Option<f32> = None,
    }
}

impl Zone {
    /// The zone as it lies round an entity.
    #[inline]
    pub fn probe(&self, (myself, position, angle): Observer) -> Probe {
        let probe = Probe::new(myself, position.0, self.within.unwrap_or(f32::INFINITY)).beyond(self.beyond);
        self.view.map_or(probe, |view| probe.facing(angle.map_or(0.0, |angle| angle.0), view))
    }

    pub fn check(&self) -> Checked {
        check::not_negative("beyond", self.beyond)?;
        if let Some(within) = self.within {
            check::not_negative("within", within)?;
            check::ordered(("beyond", self.beyond), ("within", within))?;
        }
        match self.view {
            // A little over 2π, so that a whole turn can be written as 6.3.
            Some(view) if view > 6.3 => Err(format!("`view` is in radians, and {view} is more than a turn")),
            view => view.map_or(Ok(()), |view| check::positive("view", view)),
        }
    }
}
