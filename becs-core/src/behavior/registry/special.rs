//! `expr`, `calc` and `if`: functions whose calls are made into formulas or branches when they are loaded.

use becs_derive::MemberDocs;
use serde::{Deserialize, Serialize};

use super::{Registry, Role};
use crate::base::error::Error;
use crate::behavior::call::Needs;
use crate::data::Name;
use crate::model::map::Call;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Special {
    Expr,
    Calc,
    If,
}

#[derive(Serialize, Deserialize, MemberDocs)]
pub(crate) struct Expression {
    /// The expression.
    pub text: Name,
}

#[derive(Serialize, Deserialize, MemberDocs)]
pub(crate) struct Calc {
    /// Assignments, with `;` between them.
    #[serde(rename = "do")]
    pub assignments: Name,
    /// A condition. With it, the call is done if that holds, and otherwise writes nothing and fails.
    #[serde(rename = "if", default)]
    pub test: Option<Name>,
}

#[derive(Serialize, Deserialize, MemberDocs)]
pub(crate) struct Branches {
    /// The condition.
    pub when: Call,
    /// The calls for where it holds.
    #[serde(default)]
    pub then: Vec<Call>,
    /// The calls for where it does not.
    #[serde(rename = "else", default)]
    pub otherwise: Vec<Call>,
}

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry
        .special::<Expression>("expr", Role::Condition, Needs::empty(), Special::Expr)?
        .doc("Whether an expression is true")
        .member_docs();
    registry.add_twin(Role::Scorer, "An expression's number, or 1 or 0");
    registry
        .special::<Calc>("calc", Role::Behavior, Needs::STATUS, Special::Calc)?
        .doc("Assigns expressions to fields")
        .member_docs()
        .waited_on_if(|args| args.test.is_some());
    registry
        .special::<Branches>("if", Role::Behavior, Needs::empty(), Special::If)?
        .doc("Makes some calls or others, in a list that runs once")
        .member_docs();
    Ok(())
}
