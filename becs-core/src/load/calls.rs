//! Loading calls and conditions.

use std::sync::Arc;

use super::{Loader, Test};
use crate::base::digest::Digest;
use crate::base::error::Error;
use crate::base::ids::{NodeId, ResourceId, SiteId, StateTestId};
use crate::behavior::call::{Access, FieldBinding, Needs, Phase, PhaseSet, Signature, Site, conflict};
use crate::behavior::registry::{InState, Registry, Role, Subject};
use crate::data::{ValueType, unboxed};
use crate::model::map::{Call, Intrinsic};
use crate::storage::SharedAny;

/// Everything that a call borrows, through its parameters or its arguments.
#[derive(Default)]
pub(super) struct Borrows {
    pub own: Vec<Access>,
    pub target: Vec<Access>,
    pub lookup: Vec<Access>,
    pub resources: Vec<Access<ResourceId>>,
}

impl Borrows {
    fn of_fields(bindings: &[FieldBinding]) -> Self {
        let mut borrows = Self::default();
        for binding in bindings {
            match *binding {
                FieldBinding::Own { component: id, write, .. } => {
                    borrows.own.push(Access { id, write, required: true })
                }
                FieldBinding::Target { component: id, write, .. } => {
                    borrows.target.push(Access { id, write, required: true })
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
        self.own.iter().chain(&self.target).any(|access| access.write)
    }
}

/// Where a call is written. It keys the call's random stream.
#[derive(Clone, Copy)]
pub(super) struct CallPath {
    pub node: NodeId,
    key: u64,
    phases: PhaseSet,
}

impl CallPath {
    pub fn new(node: NodeId, path: &str) -> Self {
        Self { node, key: Digest::of(path), phases: PhaseSet::of(&[Phase::Decide]) }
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
        let (args, links) = self.linked(span, || {
            let args = info.args_type.parse_args(&call.args)?;
            info.meta.check(&*args).map_err(refuse)?;
            Ok(args)
        })?;

        // Parameters hold references for the whole call; fields are read and written one at a time.
        let (held, fields) = (&info.signature, Borrows::of_fields(&links.bindings));
        let all = Borrows::of_fields(&links.bindings).with(held);
        let writes_target = all.target.iter().any(|access| access.write);
        let writes_resource = all.resources.iter().any(|access| access.write);
        let component = conflict(&held.own, &fields.own).or(conflict(&held.target, &fields.target));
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
        let id = SiteId::new(self.program.sites.len());
        self.program.sites.push(Site {
            id,
            function,
            node: call_path.node,
            args: SharedAny::new(args.into()),
            bindings: links.bindings,
            needs: held.needs | links.needs,
            key: call_path.key,
            writes_target,
            serial: writes_target || writes_resource,
            aliases_itself: conflict(&held.own, &all.target).or(conflict(&held.target, &all.own)).is_some(),
            phases: call_path.phases,
            written: Arc::new(call.clone()),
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
                || site.needs.intersects(Needs::MEMORY | Needs::COMMANDS | Needs::EMIT)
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
