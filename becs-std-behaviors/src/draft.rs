//! A call that is being built in Rust.

use becs_core::{Call, Data};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

/// It holds only the arguments that were given, as a file does, so it serves as an override too.
#[derive(Clone, Debug)]
pub(crate) struct Draft {
    function: &'static str,
    arguments: Vec<(&'static str, Data)>,
}

impl Draft {
    pub fn new(function: &'static str) -> Self {
        Self { function, arguments: Vec::new() }
    }

    pub fn with(mut self, argument: &'static str, value: &impl Serialize) -> Self {
        let value = Data::of(value).unwrap_or_else(|error| panic!("`{argument}`: {error}"));
        self.arguments.retain(|(earlier, _)| *earlier != argument);
        self.arguments.push((argument, value));
        self
    }
}

impl Serialize for Draft {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut record = serializer.serialize_struct(self.function, self.arguments.len())?;
        self.arguments.iter().try_for_each(|(argument, value)| record.serialize_field(argument, value))?;
        record.end()
    }
}

impl From<Draft> for Call {
    fn from(draft: Draft) -> Self {
        let mut call = Self::named(draft.function);
        call.args = Data::of(&draft).expect("each argument is there once, and is data already");
        call
    }
}

/// Declares a builder's method for one argument. Numbers are taken as they are, since `impl Into` would leave
/// the type of a literal open.
macro_rules! setter {
    ([$(#[$doc:meta])+] $member:ident($given:ty) => $value:expr) => {
        $(#[$doc])+
        pub fn $member(self, $member: $given) -> Self {
            Self(self.0.with(stringify!($member), &$value))
        }
    };
    ($docs:tt $member:ident: Option<$ty:tt>) => { crate::draft::setter!($docs $member: $ty); };
    ($docs:tt $member:ident: AtLeast<$ty:tt>) => { crate::draft::setter!($docs $member: $ty); };
    ($docs:tt $member:ident: AtMost<$ty:tt>) => { crate::draft::setter!($docs $member: $ty); };
    ($docs:tt $member:ident: bool) => { crate::draft::setter!($docs $member(bool) => $member); };
    ($docs:tt $member:ident: f32) => { crate::draft::setter!($docs $member(f32) => $member); };
    ($docs:tt $member:ident: f64) => { crate::draft::setter!($docs $member(f64) => $member); };
    ($docs:tt $member:ident: i16) => { crate::draft::setter!($docs $member(i16) => $member); };
    ($docs:tt $member:ident: u8) => { crate::draft::setter!($docs $member(u8) => $member); };
    ($docs:tt $member:ident: u32) => { crate::draft::setter!($docs $member(u32) => $member); };
    ($docs:tt $member:ident: Extent) => { crate::draft::setter!($docs $member: Size); };
    ($docs:tt $member:ident: [u8; 2]) => { crate::draft::setter!($docs $member((u8, u8)) => $member); };
    ($docs:tt $member:ident: Vec<u32>) => {
        crate::draft::setter!($docs $member(impl IntoIterator<Item = u32>) => Vec::from_iter($member));
    };
    ($docs:tt $member:ident: Vec<$ty:ty>) => {
        crate::draft::setter!($docs $member(impl IntoIterator<Item: Into<$ty>>)
            => Vec::<$ty>::from_iter($member.into_iter().map(Into::into)));
    };
    ($docs:tt $member:ident: $ty:ty) => {
        crate::draft::setter!($docs $member(impl Into<$ty>) => Into::<$ty>::into($member));
    };
}

pub(crate) use setter;
