//! Loading calls and conditions.

use std::sync::Arc;

use super::arguments::ParsedArguments;
use super::{Loader, Test};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::ids::{FunctionId, NodeId, ResourceId, SiteId, StateTestId};
use crate::behavior::call::{
    Access, Body, Computation, FieldBinding, Needs, Phase, PhaseSet, Signature, Site, conflict,
};
use crate::behavior::link;
use crate::behavior::registry::{InState, Registry, Role, Subject};
use crate::data::{Data, ValueType, unboxed};
use crate::expression::{Type, Wish};
use crate::model::map::{Call, Intrinsic};
use crate::storage::SharedAny;

/// Each call inside an expression has room of its own on each thread.
const MOST_NESTED_CALLS: u32 = 8;

/// Everything that a call borrows, through its parameters or its arguments.
#[derive(Default)]
pub(super) struct Borrows {
    pub own: Vec<Access>,
    pub target: Vec<Access>,
    /// Of the sender and of named entities.
    pub others: Vec<Access>,
    pub lookup: Vec<Access>,
    pub resources: Vec<Access<ResourceId>>,
}

impl Borrows {
    fn of_fields<'b>(bindings: impl IntoIterator<Item = &'b FieldBinding>) -> Self {
        let mut borrows = Self::default();
        for binding in bindings {
            match *binding {
                FieldBinding::Own { component: id, write, .. } => {
                    borrows.own.push(Access { id, write, required: true })
                }
                FieldBinding::Target { component: id, write, .. } => {
                    borrows.target.push(Access { id, write, required: true })
                }
                FieldBinding::Other { component: id, write, .. } => {
                    borrows.others.push(Access { id, write, required: true })
                }
                FieldBinding::Resource { resource: id, write, .. } => {
                    borrows.resources.push(Access { id, write, required: true })
                }
                FieldBinding::Event(_) | FieldBinding::Component(_) => {}
            }
        }
        borrows
    }

    pub fn of(site: &Site, registry: &Registry) -> Self {
        Self::of_fields(&site.bindings).with(&registry.function_info(site.function).signature)
    }

    fn with(mut self, signature: &Signature) -> Self {
        self.own.extend(&signature.own);
        self.target.extend(&signature.target);
        self.lookup.extend(&signature.lookup);
        self.resources.extend(&signature.resources);
        self
    }

    pub fn writes_components(&self) -> bool {
        self.components().any(|access| access.write)
    }

    pub fn components(&self) -> impl Iterator<Item = &Access> {
        self.own.iter().chain(&self.target).chain(&self.others)
    }
}

/// Where a call is written. It keys the call's random stream.
#[derive(Clone, Copy)]
pub(super) struct CallPath {
    pub node: NodeId,
    key: u64,
    phases: PhaseSet,
    /// How many calls it is inside.
    depth: u32,
}

impl CallPath {
    pub fn new(node: NodeId, path: &str) -> Self {
        Self { node, key: Digest::of(path), phases: PhaseSet::of(&[Phase::Decide]), depth: 0 }
    }

    /// For calls that run at other times than in `decide` alone.
    pub fn during(self, phases: &[Phase]) -> Self {
        Self { phases: PhaseSet::of(phases), ..self }
    }

    pub fn within(self, part: &str, index: usize) -> Self {
        Self { key: Digest::of(&(self.key, part, index)), ..self }
    }
}

impl Loader<'_> {
    pub(super) fn calls(
        &mut self,
        calls: &[Call],
        call_path: CallPath,
        list: &str,
    ) -> Result<Vec<SiteId>, Error> {
        let sites = calls
            .iter()
            .enumerate()
            .map(|(index, call)| self.call(call, Role::Behavior, call_path.within(list, index)));
        sites.collect()
    }

    pub(super) fn call(&mut self, call: &Call, role: Role, call_path: CallPath) -> Result<SiteId, Error> {
        let (registry, span) = (self.registry, &call.function.span);
        let refuse = |cause: String| Error::new(cause).context(format!("`{}`", call.function)).at(span);
        let function = registry.function_named(&call.function, role)?;
        let info = registry.function_info(function);
        // Else `fn(&mut Position, &Health)` would load, and see a default `Health`.
        if let Some(advice) = call.args.is_empty().then(|| registry.borrow_instead_of_args(info)).flatten() {
            return Err(refuse(advice));
        }
        let arguments = self.arguments(call, info)?;
        self.site(call, function, arguments, call_path)
    }

    /// A scorer that gives a computed value.
    pub(super) fn computed_score(&mut self, written: &Data, call_path: CallPath) -> Result<SiteId, Error> {
        let function = self.registry.function_named(&"becs::expr".into(), Role::Scorer)?;
        let (formula, links) =
            self.linked(&written.span, || link::formula(written, Wish::Exactly(Type::Number)))?;
        let arguments = ParsedArguments { args: Box::new(()), body: Body::Formula(formula), links };
        self.site(&written.parse()?, function, arguments, call_path)
    }

    fn site(
        &mut self,
        call: &Call,
        function: FunctionId,
        ParsedArguments { args, body, links }: ParsedArguments,
        call_path: CallPath,
    ) -> Result<SiteId, Error> {
        let (registry, info) = (self.registry, self.registry.function_info(function));
        let (role, refuse) = (info.role, |cause: String| {
            Error::new(cause).context(format!("`{}`", call.function)).at(&call.function.span)
        });

        // Parameters hold references for the whole call; fields are read and written one at a time.
        let during_the_call = links
            .bindings
            .iter()
            .enumerate()
            .filter(|(slot, _)| links.formula_slots.binary_search(slot).is_err());
        let (held, fields) =
            (&info.signature, Borrows::of_fields(during_the_call.map(|(_, binding)| binding)));
        let all = Borrows::of_fields(&links.bindings).with(held);
        let writes_target = all.target.iter().chain(&all.others).any(|access| access.write);
        let writes_resource = all.resources.iter().any(|access| access.write);
        // Any other entity may be this one, or its target.
        let live_others = if writes_target { &fields.others[..] } else { &[] };
        let pairs = [
            (&held.own, &fields.own[..]),
            (&held.target, &fields.target),
            (&held.own, live_others),
            (&held.target, live_others),
        ];
        let component = pairs.into_iter().find_map(|(held, fields)| conflict(held, fields));
        let twice = (component.map(|id| registry.types.component(id).name())).or(conflict(
            &held.resources,
            &fields.resources,
        )
        .map(|id| registry.types.resource(id).name()));
        if let Some(name) = twice {
            return Err(refuse(format!(
                "an argument names a field of `{name}`, which the function borrows too"
            )));
        }
        if role != Role::Behavior && (all.writes_components() || writes_resource) {
            return Err(refuse(format!("a {role} only reads, and an argument is a field to write")));
        }

        if !links.spawns.fields.is_empty() {
            self.spawners.push((call.function.clone(), links.spawns));
        }
        let (serial, first_inner) = (writes_target || writes_resource, SiteId::new(self.program.sites.len()));
        if call_path.depth == MOST_NESTED_CALLS && !links.calls.is_empty() {
            return Err(refuse(format!("calls are nested more than {MOST_NESTED_CALLS} deep")));
        }
        let during = fields.with(held);
        let (mut needs, mut calls) = (held.needs | links.needs, Vec::new());
        for (index, (inner, ty)) in links.calls.iter().enumerate() {
            let role = if *ty == Type::Bool { Role::Condition } else { Role::Scorer };
            let inner = self.call(
                inner,
                role,
                CallPath { depth: call_path.depth + 1, ..call_path.within("inner", index) },
            )?;
            needs |= self.program.site(inner).needs & (Needs::TARGET | Needs::EVENT | Needs::RANDOM);
            calls.push(inner);
        }
        self.program.sites[first_inner.index()..].iter_mut().for_each(|inner| inner.serial = serial);
        if info.meta.is_waited_on.as_ref().is_some_and(|is_waited_on| !is_waited_on(&*args)) {
            needs -= Needs::STATUS;
        }
        let is_repeated = info.meta.repetitions.as_ref().is_some_and(|times| {
            times(&*args) != 1 || links.arguments.iter().any(|argument| argument.member.is_some())
        });
        let is_computed = is_repeated || !links.arguments.is_empty() || !matches!(body, Body::Kernel);
        if is_computed {
            self.program.computes.resize(registry.function_count(), false);
            self.program.computes[function.index()] = true;
        }
        let id = SiteId::new(self.program.sites.len());
        let args = SharedAny::new(args.into());
        self.program.arguments.push(args.address());
        self.program.sites.push(Site {
            id,
            function,
            node: call_path.node,
            args,
            bindings: links.bindings,
            needs,
            key: call_path.key,
            writes_target,
            serial,
            aliases_itself: conflict(&held.own, &during.target)
                .or(conflict(&held.target, &during.own))
                .is_some(),
            phases: call_path.phases,
            written: Arc::new(call.clone()),
            computation: is_computed
                .then(|| Arc::new(Computation { calls, arguments: links.arguments, body, is_repeated })),
            first_inner,
        });
        Ok(id)
    }

    pub(super) fn test(&mut self, call: &Call, call_path: CallPath) -> Result<Test, Error> {
        let span = &call.function.span;
        if call.intrinsic() == Some(Intrinsic::InState) {
            let (args, _) = self.linked(span, || ValueType::of::<InState>().parse_args(&call.args))?;
            let InState { node, of } = unboxed(args);
            self.program.reads_states_across |= of == Subject::Target;
            let id = StateTestId::new(self.program.state_tests.len());
            self.program.state_tests.push((call_path.node, call.clone()));
            return Ok(Test::InState { node: node.symbol(), of_target: of == Subject::Target, id });
        }
        let Some(operands) = call.operands().transpose()? else {
            return self.call(call, Role::Condition, call_path).map(Test::Call);
        };
        let tests = operands
            .iter()
            .enumerate()
            .map(|(index, operand)| self.test(operand, call_path.within("", index)));
        let mut tests = tests.collect::<Result<Vec<_>, _>>()?;
        match call.intrinsic() {
            Some(Intrinsic::All) => Ok(Test::All(tests)),
            Some(Intrinsic::Any) => Ok(Test::Any(tests)),
            _ if tests.len() == 1 => Ok(Test::Not(Box::new(tests.remove(0)))),
            _ => Err(Error::new("`not` takes one condition").at(span)),
        }
    }

    /// Refuses the calls that a node's lists cannot run.
    pub(super) fn check_lists(&self, id: NodeId) -> Result<(), Error> {
        let node = self.program.node(id);
        let refuse = |sites: &[SiteId], wrong: &dyn Fn(&Site) -> bool, cause: &str| {
            let Some(site) = sites.iter().map(|&site| self.program.site(site)).find(|site| wrong(site))
            else {
                return Ok(());
            };
            Err(Error::new(format!("`{}` {cause}", site.written.function)).at(&site.written.function.span))
        };
        let changes_the_game = |site: &Site| {
            let borrows = Borrows::of(site, self.registry);
            let is_hashed =
                |access: &Access<ResourceId>| self.registry.types.resource(access.id).codec.is_some();
            borrows.writes_components()
                || borrows.resources.iter().any(|access| access.write && is_hashed(access))
                || site.needs.intersects(Needs::EFFECTS)
        };
        refuse(&node.draw, &changes_the_game, "changes the game, and `draw` may only look at it")?;
        for handler in &node.handlers {
            let outlives = |site: &Site| site.serial && site.needs.contains(Needs::MEMORY);
            refuse(
                &handler.calls,
                &outlives,
                "runs after its node may have exited, so in a handler it can have no memory",
            )?;
        }
        if node.scope.is_some_and(|scope| self.program.node(scope).each) {
            let cause = "keeps one state for one target, so it cannot run on `each` candidate";
            refuse(&node.waits, &|site| site.needs.contains(Needs::TARGET), cause)?;
            refuse(&node.memories, &|site| site.needs.contains(Needs::TARGET), cause)?;
        }
        Ok(())
    }
}
