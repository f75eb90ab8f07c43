//! The schema of a whole scene: the model, with the registry's names filled in.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::Traced;
use super::spelling::{
    Extent, SchemaWriter, any_of, closed_object, described, empty, handle_key, list, or_computed, reference,
    tagged,
};
use super::trace::{Shape, TracedMember, Tracer};
use crate::base::member_docs::MemberDocs;
use crate::behavior::registry::{Entry, Registry, Role};
use crate::data::{Handle, ValueType};
use crate::model::input::ActionSpec;
use crate::model::map::{Consideration, CurveShape, Handler, Intrinsic, Node};
use crate::model::scene::{Declarations, Scene, Template};

/// The structs of the model, and the documentation of each member.
fn model() -> [(ValueType, &'static [(&'static str, &'static str)]); 8] {
    [
        (ValueType::of::<Scene>(), Scene::MEMBER_DOCS),
        (ValueType::of::<Declarations>(), Declarations::MEMBER_DOCS),
        (ValueType::of::<Template>(), Template::MEMBER_DOCS),
        (ValueType::of::<Node>(), Node::MEMBER_DOCS),
        (ValueType::of::<Handler>(), Handler::MEMBER_DOCS),
        (ValueType::of::<Consideration>(), Consideration::MEMBER_DOCS),
        (ValueType::of::<CurveShape>(), CurveShape::MEMBER_DOCS),
        (ValueType::of::<ActionSpec>(), ActionSpec::MEMBER_DOCS),
    ]
}

/// The members of the model that stay untyped until a registry is at hand.
fn untyped_member(key: &str) -> Option<Json> {
    let optional = |name| any_of(vec![reference(name), json!({"type": "null"})]);
    let calls = |name| any_of(vec![list(reference(name)), empty()]);
    Some(match key {
        "enter" | "on_initial" | "update" | "late_update" | "exit" | "draw" | "do" => calls("behavior"),
        "target" => optional("finder"),
        "when" => optional("condition"),
        "input" => reference("scorer"),
        "with" => json!({"type": "object", "additionalProperties": calls("override")}),
        "components" | "resources" => reference(key),
        "set" => json!({"type": "object", "propertyNames": handle(Handle::SpawnField),
            "additionalProperties": handle(Handle::Value)}),
        _ => return None,
    })
}

/// Its name, and its full name if that is another.
fn spellings(&Entry { name, full_name, .. }: &Entry) -> impl Iterator<Item = &'static str> + use<> {
    [name].into_iter().chain((full_name != name).then_some(full_name))
}

fn may_be_name(shape: &Shape, tracer: &Tracer) -> bool {
    match tracer.plain(shape) {
        Shape::Either(shapes) => shapes.iter().any(|shape| may_be_name(shape, tracer)),
        shape => matches!(shape, Shape::Text | Shape::Handle(Handle::Entity)),
    }
}

fn handle(handle: Handle) -> Json {
    reference(handle_key(handle))
}

pub(super) fn write(registry: &Registry, traced: &[Traced], tracer: &mut Tracer) -> Json {
    let model = model().map(|(value_type, docs)| (tracer.trace(value_type), docs));
    let mut document = Document { writer: SchemaWriter::new(tracer), traced, definitions: Map::new() };
    document.functions();
    document.values("components", Role::Component);
    document.values("resources", Role::Resource);
    document.handles(registry);

    let mut root = document.model_struct(&model[0].0, model[0].1);
    while let Some((index, key)) = document.writer.next_unwritten() {
        let schema = match model.iter().find(|(shape, _)| matches!(shape, Shape::Named(i) if *i == index)) {
            Some((shape, docs)) => document.model_struct(shape, docs),
            None => document.writer.definition(&Shape::Named(index), Extent::Whole, &|_| {}),
        };
        document.definitions.insert(key, schema);
    }
    root["$schema"] = "https://json-schema.org/draft/2020-12/schema".into();
    root["title"] = "BECS scene".into();
    root["properties"]["$schema"] =
        json!({"type": "string", "description": "For editors: where this schema is."});
    root["properties"]["version"]["minimum"] = 1.into();
    root["properties"]["version"]["maximum"] = Scene::VERSION.into();
    root["$defs"] = document.definitions.into();
    root
}

struct Document<'a> {
    writer: SchemaWriter<'a>,
    traced: &'a [Traced],
    definitions: Map<String, Json>,
}

impl<'a> Document<'a> {
    fn of_role(&self, role: Role) -> impl Iterator<Item = &'a Traced> + use<'a> {
        self.traced.iter().filter(move |traced| traced.entry.role == role)
    }

    /// Only in its plain spelling, the one that is written: that keeps editors' messages to the point.
    fn model_struct(&mut self, shape: &Shape, docs: &[(&str, &str)]) -> Json {
        let shape = self.writer.tracer.plain(shape);
        let mut record = self.writer.schema(shape);
        let Shape::Struct(members) = shape else { return record };
        for member in members {
            let doc = docs.iter().find(|(key, _)| *key == member.key).map_or("", |(_, doc)| doc);
            let property = &mut record["properties"][member.key];
            // What `declare` holds under the same keys is of no type yet.
            let untyped = untyped_member(member.key).filter(|_| docs != Declarations::MEMBER_DOCS);
            *property = described(untyped.unwrap_or_else(|| property.take()), doc);
        }
        record
    }

    fn with_defaults(&mut self, traced: &Traced, extent: Extent) -> Json {
        let is_called = traced.entry.role.is_function() || traced.entry.role == Role::Event;
        let tracer = self.writer.tracer;
        let members =
            if let Shape::Struct(members) = tracer.plain(&traced.shape) { &members[..] } else { &[] };
        let is_name = |member: &&TracedMember| is_called && may_be_name(&member.shape, tracer);
        self.writer.definition(&traced.shape, extent, &|record| {
            for member in members.iter().filter(is_name) {
                record["properties"][member.key] = or_computed(record["properties"][member.key].take());
            }
            for (key, doc) in traced.entry.member_docs {
                if let Some(property) = record["properties"].get_mut(key) {
                    *property = described(property.take(), doc);
                }
            }
            for (key, value) in traced.defaults.iter() {
                record["properties"][key.as_str()]["default"] =
                    serde_json::to_value(value).unwrap_or_default();
            }
        })
    }

    /// Components or resources. Either may be laid over another: a prefab's, or an included file's.
    fn values(&mut self, key: &str, role: Role) {
        let mut values = Map::new();
        for traced in self.of_role(role) {
            let value = described(self.with_defaults(traced, Extent::Part), traced.entry.doc);
            values.extend(spellings(&traced.entry).map(|name| (name.to_owned(), value.clone())));
        }
        self.definitions.insert(key.to_owned(), closed_object(values));
    }

    fn functions(&mut self) {
        const ROLES: [Role; 4] = [Role::Behavior, Role::Condition, Role::Scorer, Role::Finder];
        for role in ROLES {
            let calls = self.calls(self.of_role(role), Extent::Whole);
            self.definitions.insert(role.to_string(), calls);
        }
        let overrides = self.calls(ROLES.map(|role| self.of_role(role)).into_iter().flatten(), Extent::Part);
        self.definitions.insert("override".to_owned(), overrides);
    }

    /// A call of any of `functions`: `{"name": arguments}`, or `"name"` if it needs none.
    fn calls(&mut self, functions: impl Iterator<Item = &'a Traced>, extent: Extent) -> Json {
        let (mut cases, mut bare) = (Vec::new(), Vec::new());
        for (traced, name) in
            functions.flat_map(|traced| spellings(&traced.entry).map(move |name| (traced, name)))
        {
            let doc = traced.entry.doc;
            // `expr` has two roles.
            if cases.iter().any(|&(known, _)| known == name) {
                continue;
            }
            cases.push((name, described(self.arguments(traced, extent), doc)));
            if name != Intrinsic::Not.name()
                && (extent == Extent::Part || self.writer.may_be_empty(&traced.shape))
            {
                bare.push(described(json!({"const": name}), doc));
            }
        }
        any_of([tagged(cases)].into_iter().chain(bare).collect())
    }

    fn arguments(&mut self, traced: &Traced, extent: Extent) -> Json {
        let condition = || reference("condition");
        match Intrinsic::named(traced.entry.name).filter(|_| traced.entry.role.is_function()) {
            Some(Intrinsic::All | Intrinsic::Any) => {
                return any_of(vec![list(condition()), condition(), empty()]);
            }
            Some(Intrinsic::Not) => {
                let one = json!({"type": "array", "items": condition(), "minItems": 1, "maxItems": 1});
                return any_of(vec![condition(), one]);
            }
            _ => {}
        }
        let keyed = self.with_defaults(traced, extent);
        let Shape::Struct(members) = self.writer.tracer.plain(&traced.shape) else { return keyed };
        let Some((first, rest)) = members.split_first() else { return keyed };
        let key_of = |member: &TracedMember| member.required.as_ref().map(|(key, _)| *key);
        if extent == Extent::Whole
            && rest.iter().any(|other| key_of(other).is_some_and(|key| Some(key) != key_of(first)))
        {
            return keyed;
        }
        // The first argument without its key. A record is taken for it only if it may be `name(..)`.
        let keys: Vec<_> = members.iter().map(|member| member.key).collect();
        let not_keyed =
            json!({"minProperties": 1, "maxProperties": 1, "propertyNames": {"not": {"enum": keys}}});
        any_of(vec![keyed, json!({"allOf": [self.writer.schema(&first.shape), not_keyed]})])
    }

    fn handles(&mut self, registry: &Registry) {
        let paths = |role| super::field_paths(registry, role).map(str::to_owned).collect::<Vec<_>>();
        let own = paths(Role::Component);
        let of_target = own.iter().map(|path| format!("target.{path}"));
        let writable: Vec<_> = own.iter().cloned().chain(of_target).chain(paths(Role::Resource)).collect();
        // After `sender` or the name of one of the scene's entities.
        let of_another =
            json!({"type": "string", "pattern": format!("[.]({})$", own.join("|").replace('.', "[.]"))});
        let mut of_events: Vec<_> = registry
            .types
            .events
            .iter()
            .flat_map(|event| event.fields.iter().chain(&event.own_fields))
            .map(|(path, _)| path)
            .collect();
        of_events.sort();
        of_events.dedup();
        let components = registry.entries().into_iter().filter(|entry| entry.role == Role::Component);
        let components: Vec<_> = components.flat_map(|entry| spellings(&entry)).collect();

        let mut events = Vec::new();
        for event in self.of_role(Role::Event) {
            let payload = described(self.arguments(event, Extent::Whole), event.entry.doc);
            events.extend(spellings(&event.entry).map(|name| (name, payload.clone())));
        }
        let mut event = tagged(events);
        // The scene's own events have no payload.
        event["additionalProperties"] = json!({"type": ["object", "null"], "maxProperties": 0});

        let text = || json!({"type": "string"});
        let vector = json!({"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 4});
        let bound = any_of(vec![json!({"type": "number"}), vector.clone()]);
        let range = json!({"type": "array", "items": bound, "minItems": 2, "maxItems": 2});
        let (field, entity) = (("field", handle(Handle::Field)), ("entity", text()));
        let value = [json!({"type": ["number", "boolean", "string", "null"]}), vector];
        let written = tagged([entity.clone(), ("color", text()), ("int", json!({"type": "integer"}))]);
        let value = value.into_iter().chain([written, reference("computed")]);
        let ways = vec![field.clone(), ("expr", text()), ("random", range)];
        let asked = self.of_role(Role::Scorer).chain(self.of_role(Role::Condition));
        let asked = asked.filter(|traced| Intrinsic::named(traced.entry.name).is_none());
        let names = json!({"enum": Vec::from_iter(BTreeSet::from_iter(asked.flat_map(|traced| spellings(&traced.entry))))});
        let call = json!({"type": "object", "propertyNames": names, "anyOf": [reference("scorer"), reference("condition")]});
        let computed = any_of(vec![tagged(ways), call]);
        self.definitions.insert(
            "computed".into(),
            described(computed, "A field, an expression, a random range or a scorer's call"),
        );
        let calls = ["behavior", "condition", "scorer", "finder"].map(reference);

        let handles = [
            (Handle::Action, text(), "One of the scene's actions"),
            (Handle::Group, text(), "The group of some of the scene's maps"),
            (Handle::Relation, text(), "One of the scene's relations"),
            (Handle::Map, text(), "One of the scene's maps"),
            (Handle::Prefab, text(), "One of the scene's prefabs"),
            (Handle::Node, text(), "A node's name, or the end of its path"),
            (
                Handle::Entity,
                json!({"type": ["string", "integer"]}),
                "The name of one of the scene's entities",
            ),
            (Handle::Call, any_of(calls.into()), "A call"),
            (Handle::Component, json!({"enum": components}), "A component"),
            (Handle::Seconds, or_computed(json!({"type": "number", "minimum": 0})), "Seconds"),
            (
                Handle::Amount,
                or_computed(json!({"type": ["number", "null"]})),
                "A number, which may be computed",
            ),
            (Handle::SpawnField, json!({"enum": own}), "A field of a component"),
            (
                Handle::FieldMut,
                any_of(vec![json!({"enum": writable}), of_another]),
                "A field of an entity or of a resource",
            ),
            (
                Handle::Field,
                any_of(vec![handle(Handle::FieldMut), json!({"enum": of_events})]),
                "A field of an entity, a resource or the event",
            ),
            (Handle::NamedEvent, any_of(vec![text(), event]), "An event, with its payload if it has one"),
            (Handle::Value, any_of(value.collect()), "A literal, an entity or a computed value"),
            (
                Handle::Who,
                any_of(vec![json!({"type": ["string", "null"]}), tagged([field, entity, ("expr", text())])]),
                "`self`, `target`, `sender`, an entity's name, or a field that holds an entity",
            ),
        ];
        for (handle, schema, description) in handles {
            self.definitions.insert(handle_key(handle).to_owned(), described(schema, description));
        }
    }
}
