//! Registering functions.

use std::any::{TypeId, type_name};

use super::{Registry, Role, Special};
use crate::base::error::Error;
use crate::base::ids::FunctionId;
use crate::behavior::call::{Access, Needs, Signature, conflict};
use crate::behavior::function::{BehaviorOutput, FinderOutput, Function, Kernel, Output, Shaped};
use crate::behavior::types::{Args, Metadata, Registered, Taken, Types, refusal};
use crate::data::{Data, Name, ValueType};
use crate::expression::Type;
use crate::model::map::{Call, Intrinsic};

#[derive(Clone)]
pub(crate) struct FunctionInfo {
    pub meta: Metadata,
    pub role: Role,
    pub signature: Signature,
    pub kernel: Kernel,
    pub arguments: &'static [&'static str],
    pub args_type: ValueType,
    /// If loading turns its calls into something else, and its kernel never runs.
    pub special: Option<Special>,
    type_id: TypeId,
}

type Registration<'r, A> = Result<Registered<'r, A>, Error>;

impl Registry {
    /// Registers a function that acts, for `enter`, `update` and the other lists.
    ///
    /// A closure works if it captures nothing. A parameter of the wrong type is a compile error, and a function pays
    /// only for the parameters that it has.
    ///
    /// # Errors
    /// If the name is taken, or the function borrows one component twice.
    pub fn behavior<F, M: 'static>(&mut self, name: &str, function: F) -> Registration<'_, F::Args>
    where
        F: Shaped<M> + Function<M, Output: BehaviorOutput>,
    {
        self.function(name, Role::Behavior, function)
    }

    /// Registers a read-only function that returns `bool`, for `when`.
    pub fn condition<F: Shaped<M> + Function<M, Output = bool>, M: 'static>(
        &mut self,
        name: &str,
        function: F,
    ) -> Registration<'_, F::Args> {
        self.function(name, Role::Condition, function)
    }

    /// Registers a read-only function that returns `f32`, for considerations.
    pub fn scorer<F: Shaped<M> + Function<M, Output = f32>, M: 'static>(
        &mut self,
        name: &str,
        function: F,
    ) -> Registration<'_, F::Args> {
        self.function(name, Role::Scorer, function)
    }

    /// Registers a read-only function for `target`. It returns `Option<Entity>`, or takes
    /// [`Candidates`](crate::Candidates).
    pub fn finder<F, M: 'static>(&mut self, name: &str, function: F) -> Registration<'_, F::Args>
    where
        F: Shaped<M> + Function<M, Output: FinderOutput>,
    {
        self.function(name, Role::Finder, function)
    }

    /// A call of a registered function, for building a map in Rust.
    pub fn call<F: Function<M>, M>(&self, _function: F, args: F::Args) -> Result<Call, Error> {
        let info = self.functions.iter().find(|info| info.type_id == TypeId::of::<F>());
        let info = info.ok_or_else(|| Error::new(format!("`{}` is not registered", type_name::<F>())))?;
        Ok(Call { function: info.meta.full_name.as_str().into(), args: Data::of(&args)? })
    }

    fn function<F: Function<M>, M: 'static>(
        &mut self,
        name: &str,
        role: Role,
        function: F,
    ) -> Registration<'_, F::Args> {
        const { require_no_state(size_of::<F>()) }
        let declare = |types: &mut Types, signature: &mut Signature| {
            signature.need(F::Output::NEEDS);
            Kernel::new(function, F::declare(types, signature), signature)
        };
        let args_type = const { &ValueType::of::<F::Args>() };
        Registered::new(self.add_function(name, role, &declare, args_type, TypeId::of::<F>()))
    }

    fn add_function(
        &mut self,
        name: &str,
        role: Role,
        declare: &dyn Fn(&mut Types, &mut Signature) -> Kernel,
        &args_type: &ValueType,
        type_id: TypeId,
    ) -> Result<&mut Metadata, Error> {
        let (meta, id) =
            (Metadata::new(name, self.library, Some(args_type))?, FunctionId::new(self.functions.len()));
        let mut signature = Signature::default();
        let kernel = declare(self.types_mut(), &mut signature);
        self.validate(&signature, role, args_type.id != TypeId::of::<()>())
            .map_err(|cause| refusal(name, cause))?;
        let claim = match Intrinsic::named(name) {
            Some(_) => Err(Taken),
            None => self.function_ids.claim(meta.name, meta.full_name, id),
        };
        let loser = claim.map_err(|Taken| refusal(name, "another function has that name"))?;
        let arguments = args_type.keys();
        for name in [meta.name, meta.full_name] {
            if self.function_ids.get(name) != Some(id) {
                continue;
            }
            match role {
                Role::Condition => self.types_mut().answers.insert(name, Type::Bool),
                Role::Scorer => self.types_mut().answers.insert(name, Type::Number),
                _ => self.types_mut().answers.remove(&name),
            };
        }
        self.functions.push(FunctionInfo {
            meta,
            role,
            signature,
            kernel,
            arguments,
            args_type,
            special: None,
            type_id,
        });
        if let Some(loser) = loser.map(|loser| self.function_info(loser).meta.full_name) {
            self.functions
                .iter_mut()
                .filter(|info| info.meta.full_name == loser)
                .for_each(|info| info.meta.name = loser);
        }
        Ok(&mut self.functions[id.index()].meta)
    }

    /// Registers a function that loading turns into something else.
    pub(super) fn special<A: Args>(
        &mut self,
        name: &str,
        role: Role,
        needs: Needs,
        special: Special,
    ) -> Registration<'_, A> {
        let declare = |_: &mut Types, signature: &mut Signature| -> Kernel {
            signature.need(needs);
            Kernel::new::<_, fn(())>(|(): ()| unreachable!("loading has replaced the call"), ((),), signature)
        };
        self.add_function(name, role, &declare, &ValueType::of::<A>(), TypeId::of::<Special>())?;
        let info = self.functions.last_mut().expect("it was just added");
        info.special = Some(special);
        Registered::new(Ok(&mut info.meta))
    }

    /// Has the function that was registered last serve in a second role too, under the same names.
    pub(super) fn add_twin(&mut self, role: Role, doc: &'static str) {
        let mut twin = self.functions.last().expect("there is one").clone();
        (twin.role, twin.meta.doc) = (role, doc);
        self.functions.push(twin);
    }

    fn validate(&self, signature: &Signature, role: Role, takes_args: bool) -> Result<(), String> {
        if let Some(problem) = &signature.problem {
            return Err(problem.clone());
        }
        if signature.args > usize::from(takes_args) {
            return Err(
                "only the second parameter can be `&Args`; components go in the first, as a tuple".into()
            );
        }
        let component = self_conflict(&signature.own).or(self_conflict(&signature.target));
        let twice = (component.map(|id| self.types.component(id).name()))
            .or(self_conflict(&signature.resources).map(|id| self.types.resource(id).name()));
        if let Some(name) = twice {
            return Err(format!("it borrows `{name}` twice, once mutably; borrow it once"));
        }
        let writes = signature.own.iter().chain(&signature.target).any(|access| access.write)
            || signature.resources.iter().any(|access| access.write)
            || signature.needs.intersects(Needs::EFFECTS);
        if role != Role::Behavior && writes {
            return Err(format!(
                "a {role} only reads: it cannot take `&mut`, `ResMut`, `AddTo`, `Memory`, `Commands` or `Emit`"
            ));
        }
        match (role == Role::Finder, signature.offers) {
            (true, 0) => Err("a finder returns `Option<Entity>` or takes `Candidates`".into()),
            (true, 2..) => {
                Err("a finder offers its candidates in one way: its result, or one `Candidates`".into())
            }
            (false, 1..) => Err("only a finder can take `Candidates`".into()),
            _ => Ok(()),
        }
    }

    /// How to borrow what a function has as its `&Args`, if that is a component or a resource.
    pub(crate) fn borrow_instead_of_args(&self, function: &FunctionInfo) -> Option<String> {
        let component = self.types.component_id(function.args_type.id).map(|id| {
            let name = self.types.component(id).name();
            format!("`{name}` is its second parameter, and so its arguments; components go in the first, as a tuple")
        });
        component.or_else(|| {
            let name = self
                .types
                .resources
                .iter()
                .find(|resource| resource.type_id == function.args_type.id)?
                .name();
            Some(format!(
                "`{name}` is its second parameter, and so its arguments; a resource is `Res<{name}>`"
            ))
        })
    }

    #[inline]
    pub(crate) fn function_info(&self, id: FunctionId) -> &FunctionInfo {
        &self.functions[id.index()]
    }

    pub(crate) fn function_count(&self) -> usize {
        self.functions.len()
    }

    /// The names of a function's arguments, the first of which can be written without its name.
    pub(crate) fn arguments_of(&self, name: &str) -> &'static [&'static str] {
        let intrinsic = || Intrinsic::named(name).map_or(&[][..], Intrinsic::arguments);
        self.function_ids.find(name).map_or_else(intrinsic, |id| self.function_info(id).arguments)
    }

    /// The spellings that mean the same function as `name`.
    pub(crate) fn spellings<'a>(&self, name: &'a str) -> [&'a str; 2] {
        let meta = self.function_ids.find(name).map(|id| &self.function_info(id).meta);
        meta.map_or([name; 2], |meta| [meta.name.as_str(), meta.full_name.as_str()])
    }

    pub(crate) fn function_named(&self, name: &Name, role: Role) -> Result<FunctionId, Error> {
        let intrinsics = Intrinsic::EACH.map(|intrinsic| (intrinsic.name(), intrinsic.role()));
        let all = self.functions.iter().map(|info| (info.meta.name.as_str(), info.role)).chain(intrinsics);
        let with_twin = |id: FunctionId| {
            (id.index()..self.functions.len()).map(FunctionId::new).take_while(move |&other| {
                self.function_info(other).meta.full_name == self.function_info(id).meta.full_name
            })
        };
        let found = self
            .function_ids
            .find(name)
            .and_then(|id| with_twin(id).find(|&id| self.function_info(id).role == role));
        found.ok_or_else(|| {
            let error = match all.clone().find(|(other, _)| *other == name.as_str()) {
                Some(_) if name.as_str() == "field" && role == Role::Condition => {
                    Error::new("`field` is no condition; to test a field, write `expr(\"Door.open\")`")
                }
                Some((_, other)) => Error::new(format!("`{name}` is a {other}, and a {role} is needed here")),
                None => {
                    let valid = all.filter(|(_, other)| *other == role).map(|(name, _)| name);
                    Error::unknown(&role.to_string(), name, valid)
                }
            };
            error.at(&name.span)
        })
    }
}

/// Tracking the caller keeps the standard library's source out of the compiler's message.
#[track_caller]
const fn require_no_state(size: usize) {
    assert!(
        size == 0,
        "register a plain function, not a capturing closure or a function pointer: put its settings in `&Args`"
    );
}

fn self_conflict<Id: Copy + Eq>(accesses: &[Access<Id>]) -> Option<Id> {
    (1..accesses.len()).find_map(|split| conflict(&accesses[..split], &accesses[split..]))
}
