//! The shape of a type, pieced together from probes.

use std::collections::HashMap;

use crate::base::error::Complaint;
use crate::data::{Answer, Data, Handle, Kind, ProbeStep, Request, ValueType};

/// What a scene may call anything that a probe has to name.
pub(super) const SAMPLE_NAME: &str = "sample";

/// Cuts off recursion that passes through no named type.
const MAX_DEPTH: usize = 48;

/// What a type is read from.
#[derive(Clone)]
pub(super) enum Shape {
    /// Also a type that serde buffers, such as an untagged enum, which shows nothing of itself.
    Any,
    Null,
    Bool,
    Integer {
        min: i128,
        max: i128,
    },
    Number,
    Text,
    Handle(Handle),
    List(Box<Self>),
    Tuple(Vec<Self>),
    Table {
        key: Box<Self>,
        value: Box<Self>,
    },
    Struct(Vec<TracedMember>),
    OpenStruct,
    Enum(Vec<(&'static str, Self)>),
    Either(Vec<Self>),
    /// An index into [`Tracer::types`].
    Named(usize),
}

#[derive(Clone)]
pub(super) struct TracedMember {
    pub key: &'static str,
    pub shape: Shape,
    /// If it has no default: its key, which an alias shares, and a value that it accepts.
    pub required: Option<(&'static str, Option<Data>)>,
}

pub(super) struct NamedType {
    /// What serde calls it, and so what a file may write around it. Empty for some.
    pub name: &'static str,
    pub shape: Shape,
    sample: Option<Data>,
}

/// Traces types, each once. It must run where [`SAMPLE_NAME`] and its sample field resolve.
pub(super) struct Tracer {
    pub types: Vec<NamedType>,
    by_visitor: HashMap<(&'static str, &'static str), usize>,
    sample_field: &'static str,
}

/// A place within a type.
#[derive(Clone)]
struct TypePath {
    value_type: ValueType,
    path: Vec<ProbeStep>,
}

impl TypePath {
    fn then(&self, step: ProbeStep) -> Self {
        Self { path: self.path.iter().cloned().chain([step]).collect(), ..*self }
    }

    fn ask(&self) -> Answer {
        self.value_type.probe(&self.path)
    }

    fn refusal(&self) -> Option<Complaint> {
        if let Answer::Refused(complaint) = self.ask() { Some(complaint) } else { None }
    }
}

pub(super) fn text(text: &str) -> Data {
    Kind::Text(text.to_owned()).into()
}

impl Tracer {
    pub fn new(sample_field: &'static str) -> Self {
        Self { types: Vec::new(), by_visitor: HashMap::new(), sample_field }
    }

    pub fn trace(&mut self, value_type: ValueType) -> Shape {
        self.shape(&TypePath { value_type, path: Vec::new() })
    }

    /// Looks through type names.
    pub fn plain<'a>(&'a self, mut shape: &'a Shape) -> &'a Shape {
        for _ in 0..MAX_DEPTH {
            let Shape::Named(index) = shape else { break };
            shape = &self.types[*index].shape;
        }
        shape
    }

    fn shape(&mut self, type_path: &TypePath) -> Shape {
        let (request, visitor) = match type_path.ask() {
            _ if type_path.path.len() > MAX_DEPTH => return Shape::Any,
            Answer::Asked { request, visitor } => (request, visitor),
            Answer::Handle(handle) => return Shape::Handle(handle),
            Answer::OpenStruct => return Shape::OpenStruct,
            Answer::Refused(_) => return Shape::Any,
        };
        let name = match request {
            Request::Any => "",
            Request::Unit(name)
            | Request::Newtype(name)
            | Request::Tuple(name, _)
            | Request::Struct(name, _)
            | Request::Enum(name, _)
                if !name.is_empty() =>
            {
                name
            }
            _ => return self.contents(request, type_path),
        };
        if let Some(&index) = self.by_visitor.get(&(visitor, name)) {
            return Shape::Named(index);
        }
        let index = self.types.len();
        self.by_visitor.insert((visitor, name), index);
        self.types.push(NamedType { name, shape: Shape::Any, sample: None });
        // Twice: what follows a type within itself can be reached only once there is a sample of it.
        for _ in 0..2 {
            let shape = self.contents(request, type_path);
            self.types[index] = NamedType { name, sample: self.sample(&shape), shape };
        }
        Shape::Named(index)
    }

    fn contents(&mut self, request: Request, type_path: &TypePath) -> Shape {
        match request {
            Request::Any => self.self_describing(type_path),
            Request::Ignored => Shape::Any,
            Request::Bool => Shape::Bool,
            // An `Entity` asks for its bits, of which the upper half is never zero.
            Request::Integer { bits: 64, is_signed: false }
                if type_path.then(ProbeStep::TryInteger).refusal() == Some(Complaint::WrongValue) =>
            {
                Shape::Handle(Handle::Entity)
            }
            Request::Integer { bits, is_signed } => {
                let count = 1_i128 << bits.min(64);
                let min = if is_signed { -count / 2 } else { 0 };
                Shape::Integer { min, max: min + count - 1 }
            }
            Request::F32 | Request::F64 => Shape::Number,
            Request::Text | Request::Identifier => Shape::Text,
            Request::Option => {
                Shape::Either(vec![self.shape(&type_path.then(ProbeStep::IntoOption)), Shape::Null])
            }
            Request::Unit(_) => Shape::Struct(Vec::new()),
            Request::Newtype(_) => self.shape(&type_path.then(ProbeStep::IntoNewtype)),
            Request::List | Request::Bytes => {
                Shape::List(Box::new(self.shape(&type_path.then(ProbeStep::IntoItem(Vec::new())))))
            }
            Request::Tuple(_, length) => self.tuple(length, type_path),
            Request::Table => {
                let key = self.shape(&type_path.then(ProbeStep::IntoKey));
                let sample = self.sample(&key).unwrap_or_else(|| text(SAMPLE_NAME));
                Shape::Table {
                    key: Box::new(key),
                    value: Box::new(self.shape(&type_path.then(ProbeStep::IntoValue(sample)))),
                }
            }
            Request::Struct(_, keys) => Shape::Struct(self.members(keys, type_path)),
            Request::Enum(_, variants) => Shape::Enum(
                variants
                    .iter()
                    .map(|&name| (name, self.shape(&type_path.then(ProbeStep::IntoVariant(name)))))
                    .collect(),
            ),
        }
    }

    /// A type that looks at what it is given: offers it each kind of value.
    fn self_describing(&mut self, type_path: &TypePath) -> Shape {
        let accepts = |step| type_path.then(step).refusal() != Some(Complaint::WrongType);
        let whole = Shape::Integer { min: i64::MIN.into(), max: u64::MAX.into() };
        let scalars = [
            (ProbeStep::TryNull, Shape::Null),
            (ProbeStep::TryBool, Shape::Bool),
            (ProbeStep::TryInteger, whole),
            (ProbeStep::TryNumber, Shape::Number),
            (ProbeStep::TryText, Shape::Text),
        ];
        if scalars.iter().all(|(step, _)| accepts(step.clone())) {
            return Shape::Any;
        }
        let mut shapes: Vec<_> =
            scalars.into_iter().filter_map(|(step, shape)| accepts(step).then_some(shape)).collect();
        for (step, request) in
            [(ProbeStep::IntoItem(Vec::new()), Request::List), (ProbeStep::IntoKey, Request::Table)]
        {
            if accepts(step) {
                shapes.push(self.contents(request, type_path));
            }
        }
        Shape::Either(shapes)
    }

    fn tuple(&mut self, length: usize, type_path: &TypePath) -> Shape {
        let (mut shapes, mut before) = (Vec::new(), Vec::new());
        for _ in 0..length {
            let shape = self.shape(&type_path.then(ProbeStep::IntoItem(before.clone())));
            before.push(self.sample(&shape).unwrap_or_default());
            shapes.push(shape);
        }
        Shape::Tuple(shapes)
    }

    fn members(&mut self, keys: &[&'static str], type_path: &TypePath) -> Vec<TracedMember> {
        let member = |&key| TracedMember {
            key,
            shape: self.shape(&type_path.then(ProbeStep::IntoValue(text(key)))),
            required: None,
        };
        let mut members: Vec<_> = keys.iter().map(member).collect();

        // Serde names the first missing key, so each must be supplied before the next shows.
        let mut given = Vec::new();
        let ask_with = |given: &[(Data, Data)], key: &str, value: &Data| {
            type_path.then(ProbeStep::TryMembers([given, &[(text(key), value.clone())]].concat())).refusal()
        };
        while let Some(Complaint::Missing(missing)) =
            type_path.then(ProbeStep::TryMembers(given.clone())).refusal()
        {
            let Some(index) = members.iter().position(|m| m.key == missing && m.required.is_none()) else {
                break;
            };
            let sample = (self.sample(&members[index].shape).into_iter().chain(guesses()))
                .find(|sample| ask_with(&given, missing, sample) != Some(Complaint::BadSample));
            members[index].required = Some((missing, sample.clone()));
            let Some(sample) = sample else { break };
            for member in members.iter_mut().filter(|member| member.required.is_none()) {
                match ask_with(&given, member.key, &sample) {
                    Some(Complaint::BadSample) => {}
                    Some(Complaint::Missing(key)) if key == missing => {}
                    _ => member.required = Some((missing, None)),
                }
            }
            given.push((text(missing), sample));
        }
        members
    }

    /// A value that has this shape and as little as possible in it.
    pub fn sample(&self, shape: &Shape) -> Option<Data> {
        let kind = match shape {
            Shape::Null => Kind::Null,
            Shape::Bool => Kind::Bool(true),
            Shape::Any
            | Shape::Integer { .. }
            | Shape::Number
            | Shape::Handle(Handle::Seconds | Handle::Value) => Kind::Int(1),
            Shape::Handle(Handle::Field | Handle::FieldMut | Handle::SpawnField) => {
                return Some(text(self.sample_field));
            }
            Shape::Handle(Handle::Component) => return Some(text("Controller")),
            Shape::List(_) => Kind::List(Vec::new()),
            Shape::Tuple(items) => {
                Kind::List(items.iter().map(|item| self.sample(item)).collect::<Option<_>>()?)
            }
            Shape::Table { .. } | Shape::OpenStruct | Shape::Handle(Handle::Components) => {
                Kind::Record(Vec::new())
            }
            Shape::Text | Shape::Handle(_) => return Some(text(SAMPLE_NAME)),
            Shape::Struct(members) => {
                let required =
                    members.iter().filter_map(|m| m.required.clone().filter(|(key, _)| *key == m.key));
                Kind::Record(
                    required.map(|(key, sample)| Some((key.into(), sample?))).collect::<Option<_>>()?,
                )
            }
            Shape::Enum(variants) => variants.iter().find_map(|(name, shape)| {
                Some(Kind::Tagged((*name).into(), Box::new(self.sample(shape)?)))
            })?,
            Shape::Either(shapes) => return shapes.iter().find_map(|shape| self.sample(shape)),
            Shape::Named(index) => return self.types[*index].sample.clone(),
        };
        Some(kind.into())
    }
}

/// Values to try on a type that refuses the sample of its shape.
fn guesses() -> impl Iterator<Item = Data> {
    let empty = [Kind::List(Vec::new()), Kind::Record(Vec::new())];
    [Kind::Int(0), Kind::Text(SAMPLE_NAME.into()), Kind::Bool(true)].into_iter().chain(empty).map(Data::from)
}
