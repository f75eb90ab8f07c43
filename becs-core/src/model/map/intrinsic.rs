//! The functions that take other calls or look at nodes, which the engines work out themselves.

use super::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intrinsic {
    All,
    Any,
    Not,
    InState,
    SinceLastRun,
}

impl Intrinsic {
    pub const EACH: [Self; 5] = [Self::All, Self::Any, Self::Not, Self::InState, Self::SinceLastRun];

    pub fn named(name: &str) -> Option<Self> {
        Self::EACH.into_iter().find(|intrinsic| intrinsic.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Any => "any",
            Self::Not => "not",
            Self::InState => "in_state",
            Self::SinceLastRun => "since_last_run",
        }
    }

    /// Whether its arguments are conditions.
    pub fn has_operands(self) -> bool {
        matches!(self, Self::All | Self::Any | Self::Not)
    }
}

impl Call {
    pub(crate) fn intrinsic(&self) -> Option<Intrinsic> {
        Intrinsic::named(&self.function)
    }
}
