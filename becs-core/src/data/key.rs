//! Keys of maps. A record's keys are text, as in JSON, so a key of another type is held as its RON.
//! Without the feature `formats`, only integers and bools are read back from that.

use super::buffered::ParseRun;
use super::de::Parser;
use super::erased::{DynDeserializer, DynVisitor, Offer, Request, Seed, Supplier};
use super::{Data, Kind, Located, Name};
use crate::base::error::Error;

pub(super) fn to_name(key: Data) -> Name {
    match key.kind {
        Kind::Text(value) => Located::placed(value, key.span),
        _ => Located::placed(key.to_string(), key.span),
    }
}

/// Parses a key as whatever type is asked for.
pub(super) struct KeyParser<'a>(pub &'a str);

impl KeyParser<'_> {
    /// The value that the key spells, or else its text.
    fn value(&self, wanted: fn(&Kind) -> bool) -> Data {
        let spelled = cfg_select! {
            feature = "formats" => Data::from_ron(self.0).ok().map(|data| data.kind),
            _ => self.0.parse().map(Kind::Int).or(self.0.parse().map(Kind::Bool)).ok(),
        };
        let spelled = spelled.filter(wanted);
        spelled.unwrap_or_else(|| Kind::Text(self.0.to_owned())).into()
    }
}

impl Supplier for KeyParser<'_> {
    fn supply(&self, request: Request, visitor: &mut dyn DynVisitor) -> Result<(), Error> {
        let value = match request {
            Request::Any | Request::Ignored | Request::Identifier | Request::Text | Request::Bytes => {
                return visitor.visit(Offer::Text(self.0));
            }
            Request::Option => {
                return visitor.visit(if self.0 == "None" { Offer::None } else { Offer::Some(self) });
            }
            Request::Newtype(_) => return visitor.visit(Offer::Newtype(self)),
            Request::Enum(..) => self.value(|kind| matches!(kind, Kind::Tagged(..))),
            _ => self.value(|_| true),
        };
        Parser::new(&value, &ParseRun::default()).supply(request, visitor)
    }

    fn feed(&self, seed: Seed<'_>) -> Result<(), Error> {
        seed(DynDeserializer(self))
    }
}
