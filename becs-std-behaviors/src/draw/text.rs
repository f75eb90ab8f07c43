//! Text, which can show fields.

use std::fmt::{self, Write};

use becs_core::{Datum, Error, Registry, ResMut, Value, Values};
use glam::Vec2;

use super::color::Color;
use super::drawn::{Align, Figure};
use super::list::{DrawList, Piece};
use super::look::Look;
use crate::arguments::arguments;
use crate::check::not_negative;
use crate::describe::Describe;

const GAP: &str = "{}";

arguments! {
    /// Arguments of `text`.
    struct Text as TextCall {
        /// What it says. If there are `values`, each `{}` stands for the next of them.
        text: String,
        /// What is put into the text, such as `field("Health.current")`.
        values: Vec<Value> = Vec::new(),
        /// How many digits follow the point in numbers and vectors.
        decimals: u8 = 0,
        /// The height of the font's em square.
        size: f32 = 0.6,
        /// Its color.
        color: Color = Color::WHITE,
        /// Which part of each line lies at `offset`.
        align: Align = Align::Center,
        /// Its place, in the entity's space.
        offset: Vec2 = Vec2::ZERO,
        /// Added to the entity's layer.
        layer: i16 = 0,
        /// Whether it ignores the entity's angle.
        upright: bool = true,
    }
}

/// Draws text.
fn text(look: Look, args: &Text, values: Values, mut list: ResMut<DrawList>) {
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
    let piece = Piece { offset, size: Vec2::splat(args.size), angle: 0.0, color, layer };
    list.pen(look, args.upright).draw(Figure::Text { span, align }, piece);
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

pub(super) fn register(registry: &mut Registry) -> Result<(), Error> {
    registry.behavior("text", text)?.describe("Draws text, with the values of fields in it").check(|args| {
        let (gaps, values) = (args.text.matches(GAP).count(), args.values.len());
        if values > 0 && gaps != values {
            return Err(format!("the text has {gaps} of `{GAP}`, and `values` has {values}"));
        }
        not_negative("size", args.size)
    });
    Ok(())
}
