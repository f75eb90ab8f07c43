//! The lists of calls that run once, and the `if`s in them.

use std::ops::Deref;

use super::calls::CallPath;
use super::{Loader, Test};
use crate::base::error::Error;
use crate::base::ids::SiteId;
use crate::behavior::registry::{Branches, Role, Special};
use crate::data::unboxed;
use crate::model::map::Call;

/// It derefs to every behavior in it, whichever branch that is in.
#[derive(Clone, Default)]
pub(crate) struct CallList {
    sites: Vec<SiteId>,
    /// The conditions' calls.
    pub questions: Vec<SiteId>,
    pub steps: Vec<ListStep>,
}

#[derive(Clone)]
pub(crate) enum ListStep {
    Call(SiteId),
    If(Box<(Test, Vec<ListStep>, Vec<ListStep>)>),
}

impl Deref for CallList {
    type Target = Vec<SiteId>;

    fn deref(&self) -> &Vec<SiteId> {
        &self.sites
    }
}

impl Loader<'_> {
    pub(super) fn call_list(
        &mut self,
        calls: &[Call],
        call_path: CallPath,
        name: &str,
    ) -> Result<CallList, Error> {
        let mut list = CallList::default();
        list.steps = self.steps(calls, call_path, name, &mut list)?;
        Ok(list)
    }

    fn steps(
        &mut self,
        calls: &[Call],
        call_path: CallPath,
        name: &str,
        list: &mut CallList,
    ) -> Result<Vec<ListStep>, Error> {
        let step = |(index, call): (usize, &Call)| {
            let (call_path, registry) = (call_path.within(name, index), self.registry);
            let info = registry.function_info(registry.function_named(&call.function, Role::Behavior)?);
            if info.special != Some(Special::If) {
                return self
                    .call(call, Role::Behavior, call_path)
                    .map(|site| ListStep::Call(*list.sites.push_mut(site)));
            }
            let Branches { when, then, otherwise } =
                unboxed(self.linked(&call.function.span, || info.args_type.parse_args(&call.args))?.0);
            let test = self.test(&when, call_path.within("when", 0))?;
            test.collect_calls(&mut list.questions);
            let branches = (
                test,
                self.steps(&then, call_path, "then", list)?,
                self.steps(&otherwise, call_path, "else", list)?,
            );
            Ok(ListStep::If(Box::new(branches)))
        };
        calls.iter().enumerate().map(step).collect()
    }
}
