//! serde's errors, in the words of someone who writes scenes.

use std::fmt::Display;

use serde::de::{Expected, Unexpected};

use super::buffered::note_rejection;
use crate::base::error::{Complaint, Error};
use crate::base::text::shortened;

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::new(message.to_string())
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::invalid_value(found, expected).complaining(Complaint::WrongType)
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        note_rejection(found, expected);
        let found = match found {
            Unexpected::Bool(value) => format!("`{value}`"),
            Unexpected::Unsigned(number) => format!("the number {number}"),
            Unexpected::Signed(number) => format!("the number {number}"),
            Unexpected::Float(number) => format!("the number {number:?}"),
            Unexpected::Str(text) => format!("the text \"{}\"", shortened(text)),
            Unexpected::Unit => "nothing".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "a record".to_owned(),
            other => other.to_string(),
        };
        Self::new(format!("expected {}, found {found}", in_plain_words(expected)))
            .complaining(Complaint::WrongValue)
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::new(format!("expected {}, found a list of {length}", in_plain_words(expected)))
    }

    fn unknown_variant(variant: &str, valid: &'static [&'static str]) -> Self {
        Self::unknown("variant", variant, valid)
    }

    fn unknown_field(field: &str, valid: &'static [&'static str]) -> Self {
        let error = Self::unknown("key", field, valid);
        if valid.is_empty() {
            Self::new(format!("{}; none is expected here", error.message()))
        } else {
            error
        }
    }

    fn missing_field(field: &'static str) -> Self {
        Self::new(format!("missing key `{field}`")).complaining(Complaint::Missing(field))
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::new(format!("duplicate key `{field}`"))
    }
}

/// Rewords serde's names for types for someone who writes scenes, not Rust.
fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let whole = |low: i128, high: i128| format!("a whole number from {low} to {high}");
    match expected.as_str() {
        "f32" | "f64" => "a number".to_owned(),
        "u8" => whole(0, u8::MAX.into()),
        "u16" => whole(0, u16::MAX.into()),
        "u32" => whole(0, u32::MAX.into()),
        "i8" => whole(i8::MIN.into(), i8::MAX.into()),
        "i16" => whole(i16::MIN.into(), i16::MAX.into()),
        "i32" => whole(i32::MIN.into(), i32::MAX.into()),
        "u64" | "usize" => "a whole number from 0 to 2^64 - 1".to_owned(),
        "i64" | "isize" => "a whole number from -2^63 to 2^63 - 1".to_owned(),
        "a boolean" => "`true` or `false`".to_owned(),
        "a string" => "text".to_owned(),
        "a sequence" => "a list".to_owned(),
        "a map" => "a record".to_owned(),
        other => match other.strip_prefix("struct ") {
            Some(name) => format!("a record ({name})"),
            None => other.replace("a sequence of", "a list of").replace("f32 values", "numbers"),
        },
    }
}
