//! A chart's variables, as the members of one declared component.

use std::collections::{BTreeMap, BTreeSet};

use super::calls;
use super::element::Element;
use super::script::{NOT_A_VALUE, Script, ScriptType};
use crate::base::error::Error;
use crate::base::text::shortened;
use crate::data::{Data, Kind, Name};
use crate::model::map::Call;

pub(super) const COMPONENT: &str = "ChartData";

/// What a chart's scripts can name.
#[derive(Default)]
pub(super) struct DataModel {
    types: BTreeMap<String, ScriptType>,
    /// The ids of the `history` elements, which the chart is never in.
    pub histories: BTreeSet<String>,
    pub defaults: Vec<(Name, Data)>,
    /// For the variables that start at more than a literal.
    pub first_calls: Vec<Call>,
}

impl DataModel {
    /// Adds the variables of a `datamodel`.
    pub fn read(&mut self, model: Element<'_>) -> Result<(), Error> {
        model.allow_only(&[])?;
        for data in model.children() {
            if data.tag() != "data" {
                return Err(data.unsupported_in(model));
            }
            data.allow_only(&["id", "expr"])?;
            let (id, expr) = (data.required("id")?, data.required("expr")?);
            let script = Script::parse(&expr, self)?;
            let (text, ty) = match &script {
                Script::Value(text, ty) => (text.as_str(), *ty),
                _ => ("", ScriptType::Bool),
            };
            let literal = match ty {
                ScriptType::Number => text.parse().ok().map(Kind::Float),
                ScriptType::Bool => text.parse().ok().map(Kind::Bool),
                ScriptType::String => {
                    text.strip_prefix(['\'', '"']).map(|rest| Kind::Text(rest[..rest.len() - 1].to_owned()))
                }
            };
            if self.types.insert(id.value.clone(), ty).is_some() {
                return Err(Error::new(format!("the id `{}` is used twice", shortened(&id))).at(&id.span));
            }
            if literal.is_none() {
                self.first_calls.push(self.assignment(&id, script, &expr)?);
            }
            let placed = |kind| Data { kind, span: expr.span.clone() };
            let default = match ty {
                ScriptType::Number => {
                    Kind::Tagged("double".into(), Box::new(placed(literal.unwrap_or(Kind::Float(0.0)))))
                }
                ScriptType::Bool => literal.unwrap_or(Kind::Bool(false)),
                ScriptType::String => literal.unwrap_or(Kind::Text(String::new())),
            };
            self.defaults.push((id, placed(default)));
        }
        Ok(())
    }

    /// A variable's field and type.
    pub fn variable(&self, name: &str) -> Result<(String, ScriptType), Error> {
        let unknown = || {
            Error::unknown("variable", name, self.types.keys())
                .advising("a script has only the chart's <data> and `In`")
        };
        self.types.get(name).map(|&ty| (format!("{COMPONENT}.{name}"), ty)).ok_or_else(unknown)
    }

    /// `script` was made from `expr`.
    pub fn assignment(&self, location: &Name, script: Script, expr: &Name) -> Result<Call, Error> {
        let (field, wanted) = self.variable(location).map_err(|error| error.at(&location.span))?;
        let assign = |value: &str| calls::of_text("becs::calc", &format!("{field} = {value}"), &expr.span);
        let (call, found) = match script {
            Script::Value(value, ty) => (assign(&value), ty),
            Script::Test(test) => {
                (calls::branch(&test, vec![assign("true")], vec![assign("false")]), ScriptType::Bool)
            }
            Script::Truthy(_) => return Err(Error::new(NOT_A_VALUE).at(&expr.span)),
        };
        if found != wanted {
            let (name, wanted, found) = (shortened(location), wanted.described(), found.described());
            return Err(
                Error::new(format!("`{name}` holds {wanted}, and cannot become {found}")).at(&expr.span)
            );
        }
        Ok(call)
    }
}
