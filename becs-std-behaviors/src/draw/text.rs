//! Text, which can show fields.

use std::fmt::{self, Write};

use becs_core::{Datum, Registry, RegistryError, ResMut, Value, Values};
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Color, DrawList, Figure, Look, Part};
use crate::check::not_negative;

const GAP: &str = "{}";

/// Which part of each line of text lies at its position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    /// The start.
    Left,
    /// The middle.
    #[default]
    Center,
    /// The end.
    Right,
}

/// The arguments of [`text`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Text {
    /// What it says. If there are `values`, each `{}` stands for the next of them.
    pub text: String,
    /// What is put into the text, such as `field("Health.current")`.
    pub values: Vec<Value>,
    /// How many digits follow the point in numbers and vectors.
    pub decimals: u8,
    /// The height of the font's em square.
    pub size: f32,
    /// Its color.
    pub color: Color,
    /// Which part of each line lies at `offset`.
    pub align: Align,
    /// Its place, in the entity's space.
    pub offset: Vec2,
    /// Added to the entity's layer.
    pub layer: i16,
    /// Ignore the entity's angle.
    pub upright: bool,
}

impl Default for Text {
    fn default() -> Self {
        Self {
            text: String::new(),
            values: Vec::new(),
            decimals: 0,
            size: 0.6,
            color: Color::WHITE,
            align: Align::Center,
            offset: Vec2::ZERO,
            layer: 0,
            upright: true,
        }
    }
}

/// Draws text.
pub fn text(look: Look, args: &Text, values: Values, mut list: ResMut<DrawList>) {
    let span = list.add_text(|out| {
        let mut pieces = args.text.splitn(args.values.len() + 1, GAP);
        out.extend(pieces.next());
        for (value, piece) in args.values.iter().zip(pieces) {
            // Writing to a `String` cannot fail.
            _ = show(out, values.get(value), args.decimals.into());
            out.push_str(piece);
        }
    });
    let Text { offset, color, layer, align, .. } = *args;
    let part = Part { offset, size: Vec2::splat(args.size), angle: 0.0, color, layer };
    list.pen(look, args.upright).draw(Figure::Text { span, align }, part);
}

fn show(out: &mut String, datum: Datum, decimals: usize) -> fmt::Result {
    match datum {
        Datum::Number(number) => {
            let start = out.len();
            write!(out, "{number:.decimals$}")?;
            // What rounds to zero has no sign.
            if out[start..].strip_prefix('-').is_some_and(|rest| rest.trim_matches(['0', '.']).is_empty()) {
                out.remove(start);
            }
            Ok(())
        }
        Datum::Vector([x, y, ..]) => {
            show(out, x.into(), decimals)?;
            out.push_str(", ");
            show(out, y.into(), decimals)
        }
        Datum::Integer(integer) => write!(out, "{integer}"),
        Datum::Bool(value) => write!(out, "{value}"),
        Datum::Name(name) => out.write_str(name.as_str()),
        Datum::Entity(Some(entity)) => write!(out, "#{}", entity.id()),
        _ => out.write_str("none"),
    }
}

pub(super) fn register(registry: &mut Registry) -> Result<(), RegistryError> {
    registry.behavior("text", text)?.doc("Draws text, with the values of fields in it").check(|args| {
        let (gaps, values) = (args.text.matches(GAP).count(), args.values.len());
        if values > 0 && gaps != values {
            return Err(format!("the text has {gaps} of `{GAP}`, and `values` has {values}"));
        }
        not_negative("size", args.size)
    });
    Ok(())
}
