//! The types that scenes declare, in a schema.

use serde_json::{Value as Json, json};

use super::trace::{Shape, TracedMember};
use crate::behavior::types::DeclaredType;
use crate::data::Handle;
use crate::expression::Type;

/// Before the key of each definition for the scenes that may declare types.
const OPEN: &str = "declaring_";

pub(super) fn shape(declared: &DeclaredType) -> Shape {
    let mut members = Vec::from_iter(declared.members.iter().map(|member| TracedMember {
        key: member.name.as_str(),
        shape: member_shape(member.ty),
        required: None,
    }));
    if members.first().is_some_and(|only| only.key.is_empty()) {
        return Shape::Either(vec![members.remove(0).shape, Shape::Struct(members)]);
    }
    Shape::Struct(members)
}

/// A value may be written as its default is.
fn member_shape(ty: Type) -> Shape {
    let or_tagged = |tag, shape: Shape| Shape::Either(vec![shape.clone(), Shape::Enum(vec![(tag, shape)])]);
    let lanes = |count| Shape::Tuple(vec![Shape::Number; count]);
    match ty {
        Type::Number => or_tagged("double", Shape::Number),
        Type::Integer => or_tagged("int", Shape::Integer { min: i64::MIN.into(), max: i64::MAX.into() }),
        Type::Bool => Shape::Bool,
        Type::Name => Shape::Text,
        Type::Entity => or_tagged("entity", Shape::Either(vec![Shape::Handle(Handle::Entity), Shape::Null])),
        Type::Vector(2) => lanes(2),
        Type::Vector(3) => Shape::Either(vec![lanes(2), lanes(3)]),
        Type::Vector(_) => or_tagged("color", Shape::Either(vec![lanes(4), Shape::Text])),
    }
}

/// Gives a schema a second set of definitions, in which a type may have any name. Editors know no better way to
/// let a reference depend on the document.
pub(super) fn allow_any(mut schema: Json) -> Json {
    let mut open = schema.clone();
    redirect(&mut open);
    let definitions = &mut open["$defs"];
    for key in ["components", "resources"] {
        definitions[key]["additionalProperties"] = true.into();
    }
    definitions["event"]["anyOf"][1]["additionalProperties"] = true.into();
    for key in ["component", "component_field", "writable_field"] {
        definitions[key] = json!({"anyOf": [definitions[key].take(), {"type": "string"}]});
    }
    for (key, definition) in definitions.as_object_mut().into_iter().flatten() {
        schema["$defs"][format!("{OPEN}{key}")] = definition.take();
    }
    schema["if"] = json!({"anyOf": [{"required": ["declare"]}, {"required": ["include"]}]});
    schema["then"] = json!({"properties": open["properties"].take()});
    schema["else"] = json!({"properties": schema["properties"].clone()});
    for property in schema["properties"].as_object_mut().into_iter().flat_map(|all| all.values_mut()) {
        property
            .as_object_mut()
            .into_iter()
            .for_each(|keywords| keywords.retain(|key, _| key == "description"));
    }
    schema
}

fn redirect(schema: &mut Json) {
    match schema {
        Json::Object(keywords) => keywords.iter_mut().for_each(|(key, value)| match value.as_str() {
            Some(target) if key == "$ref" => {
                *value = target.replace("$defs/", &format!("$defs/{OPEN}")).into()
            }
            _ => redirect(value),
        }),
        Json::Array(items) => items.iter_mut().for_each(redirect),
        _ => {}
    }
}
