//! Shapes as JSON Schema, in every spelling that [`Data::parse`](crate::Data::parse) accepts.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};

use super::trace::{Shape, TracedMember, Tracer};
use crate::data::Handle;

/// The schema that is kept under `$defs`.
pub(super) fn reference(name: &str) -> Json {
    json!({"$ref": format!("#/$defs/{name}")})
}

pub(super) fn any_of(mut schemas: Vec<Json>) -> Json {
    match schemas.len() {
        0 => json!({"not": {}}),
        1 => schemas.remove(0),
        _ => json!({"anyOf": schemas}),
    }
}

pub(super) fn closed_object(properties: Map<String, Json>) -> Json {
    json!({"type": "object", "properties": properties, "additionalProperties": false})
}

/// An object with exactly one of these keys: JSON's form of `name(..)`.
pub(super) fn tagged(cases: impl IntoIterator<Item = (impl ToString, Json)>) -> Json {
    let mut schema = closed_object(cases.into_iter().map(|(name, case)| (name.to_string(), case)).collect());
    schema["minProperties"] = 1.into();
    schema["maxProperties"] = 1.into();
    schema
}

pub(super) fn described(mut schema: Json, description: &str) -> Json {
    if !description.is_empty() {
        schema["description"] = description.into();
    }
    schema
}

pub(super) fn list(item: Json) -> Json {
    json!({"type": "array", "items": item})
}

/// Any number may be a constant expression, and in most calls it may be computed.
pub(super) fn or_computed(schema: Json) -> Json {
    any_of(vec![schema, reference("computed")])
}

/// RON's `()`.
pub(super) fn empty() -> Json {
    json!({"type": "object", "maxProperties": 0})
}

/// Whether a record must give the members that have no default.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Whole,
    /// It is laid over another record.
    Part,
}

/// Writes the schemas of traced shapes.
pub(super) struct SchemaWriter<'a> {
    pub tracer: &'a Tracer,
    /// Each named type's key under `$defs`, once something refers to it.
    keys: BTreeMap<usize, String>,
    unwritten: Vec<usize>,
}

impl<'a> SchemaWriter<'a> {
    pub fn new(tracer: &'a Tracer) -> Self {
        Self { tracer, keys: BTreeMap::new(), unwritten: Vec::new() }
    }

    /// A named type that has been referred to and not yet defined: its index and its key.
    pub fn next_unwritten(&mut self) -> Option<(usize, String)> {
        self.unwritten.pop().map(|index| (index, self.keys[&index].clone()))
    }

    pub fn schema(&mut self, shape: &Shape) -> Json {
        match shape {
            Shape::Any => json!({}),
            Shape::Null => json!({"type": "null"}),
            Shape::Bool => or_computed(json!({"type": "boolean"})),
            Shape::Integer { min, max } => {
                or_computed(json!({"type": "integer", "minimum": *min as i64, "maximum": *max as u64}))
            }
            Shape::Number => or_computed(json!({"type": "number"})),
            Shape::Text => json!({"type": "string"}),
            Shape::Handle(handle) => reference(handle_key(*handle)),
            Shape::List(item) => any_of(vec![list(self.schema(item)), empty()]),
            Shape::Tuple(items) => self.tuple(items, items.len()),
            Shape::Table { key, value } => {
                let mut schema = json!({"type": "object", "additionalProperties": self.schema(value)});
                if let Shape::Handle(_) = **key {
                    schema["propertyNames"] = self.schema(key);
                }
                schema
            }
            Shape::Struct(members) => self.record(members, Extent::Whole),
            Shape::OpenStruct => json!({"type": ["object", "null"]}),
            Shape::Enum(variants) => self.variants(variants),
            Shape::Either(shapes) => any_of(shapes.iter().map(|shape| self.schema(shape)).collect()),
            Shape::Named(index) if matches!(self.tracer.types[*index].shape, Shape::Any) => json!({}),
            Shape::Named(index) => reference(&self.key(*index)),
        }
    }

    /// The schema of `shape` itself, with `amend` applied to it if it is a record.
    pub fn definition(&mut self, shape: &Shape, extent: Extent, amend: &dyn Fn(&mut Json)) -> Json {
        let (name, shape) = match shape {
            Shape::Named(index) => (self.tracer.types[*index].name, &self.tracer.types[*index].shape),
            other => ("", other),
        };
        let mut spellings = vec![match shape {
            Shape::Struct(members) => {
                let mut record = self.record(members, extent);
                amend(&mut record);
                record
            }
            Shape::Named(inner) if matches!(self.tracer.types[*inner].shape, Shape::Struct(_)) => {
                self.definition(shape, extent, amend)
            }
            // Flat games leave out z.
            Shape::Tuple(items) if ["Vec3", "Vec3A"].contains(&name) => self.tuple(items, 2),
            _ => self.schema(shape),
        }];
        if !name.is_empty() && !matches!(shape, Shape::Enum(_)) {
            // RON's `Health(current: 1)`. Its inside is left open, so that editors complete the plain form.
            let inside = match shape {
                Shape::Struct(members) => {
                    closed_object(members.iter().map(|member| (member.key.to_owned(), json!({}))).collect())
                }
                _ => json!({}),
            };
            spellings.push(json!({"type": "object", "patternProperties": {format!("^{name}$"): inside},
                "additionalProperties": false, "minProperties": 1}));
            if matches!(shape, Shape::Struct(_)) && self.may_be_empty(shape) {
                spellings.push(json!({"type": "string", "pattern": format!("^{name}$")}));
            }
        }
        any_of(spellings)
    }

    /// Whether `()` has this shape, so that a variant or a call needs only its name.
    pub fn may_be_empty(&self, shape: &Shape) -> bool {
        match self.tracer.plain(shape) {
            Shape::Struct(members) => members.iter().all(|member| member.required.is_none()),
            Shape::Either(shapes) => shapes.iter().any(|shape| self.may_be_empty(shape)),
            other => matches!(other, Shape::Any | Shape::OpenStruct | Shape::List(_) | Shape::Table { .. }),
        }
    }

    fn key(&mut self, index: usize) -> String {
        if let Some(key) = self.keys.get(&index) {
            return key.clone();
        }
        // Our own definitions are in lower case, and generic types share a name.
        let name = self.tracer.types[index].name;
        let is_plain = name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric())
            && self.keys.values().all(|key| key != name);
        let key = if is_plain { name.to_owned() } else { format!("type_{index}") };
        self.unwritten.push(index);
        self.keys.insert(index, key.clone());
        key
    }

    fn tuple(&mut self, items: &[Shape], fewest: usize) -> Json {
        let is_vector = items.iter().all(|item| matches!(item, Shape::Number));
        let mut items: Vec<_> = items.iter().map(|item| self.schema(item)).collect();
        let mut tuple = json!({"type": "array", "minItems": fewest, "maxItems": items.len()});
        match items.as_slice() {
            [] => return any_of(vec![tuple, empty()]),
            [first, rest @ ..] if rest.iter().all(|item| item == first) => tuple["items"] = first.clone(),
            _ => tuple["prefixItems"] = items.clone().into(),
        }
        // RON reads `(x)` as `x`.
        match items.len() {
            1 => any_of(vec![tuple, items.remove(0)]),
            _ if is_vector => or_computed(tuple),
            _ => tuple,
        }
    }

    fn record(&mut self, members: &[TracedMember], extent: Extent) -> Json {
        let mut record = closed_object(
            members.iter().map(|member| (member.key.to_owned(), self.schema(&member.shape))).collect(),
        );
        let mut spellings = BTreeMap::<_, Vec<_>>::new();
        for member in members.iter().filter(|_| extent == Extent::Whole) {
            if let Some((key, _)) = member.required {
                spellings.entry(key).or_default().push(json!({"required": [member.key]}));
            }
        }
        if spellings.is_empty() {
            record["type"] = json!(["object", "null"]);
        } else if spellings.values().all(|aliases| aliases.len() == 1) {
            record["required"] = spellings.into_keys().collect();
        } else {
            record["allOf"] = spellings.into_values().map(any_of).collect();
        }
        record
    }

    fn variants(&mut self, variants: &[(&'static str, Shape)]) -> Json {
        let bare = variants.iter().filter(|(_, shape)| self.may_be_empty(shape));
        let mut bare: Vec<Json> = bare.map(|&(name, _)| name.into()).collect();
        // RON cannot tell a variant called `None` from an absent value.
        bare.extend(bare.contains(&"None".into()).then_some(Json::Null));
        let cases: Vec<_> = variants.iter().map(|(name, shape)| (name, self.schema(shape))).collect();
        any_of((!bare.is_empty()).then(|| json!({"enum": bare})).into_iter().chain([tagged(cases)]).collect())
    }
}

/// A handle's key under `$defs`.
pub(super) fn handle_key(handle: Handle) -> &'static str {
    match handle {
        Handle::Action => "action",
        Handle::Amount => "amount",
        Handle::Call => "call",
        Handle::Component => "component",
        Handle::Components => "components",
        Handle::Entity => "entity",
        Handle::Field => "field",
        Handle::FieldMut => "writable_field",
        Handle::Group => "group",
        Handle::Map => "map",
        Handle::Node => "node",
        Handle::Prefab => "prefab",
        Handle::Relation => "relation",
        Handle::Seconds => "seconds",
        Handle::NamedEvent => "event",
        Handle::SpawnField => "component_field",
        Handle::Value => "value",
        Handle::Who => "who",
    }
}
