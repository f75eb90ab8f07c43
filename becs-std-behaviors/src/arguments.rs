//! Declaring a function's arguments once: for files, for the builder and for the reference.

use serde::{Deserialize, Deserializer};

/// Declares the struct that a function reads, and the public builder of its calls.
///
/// A member without `= default` is required. `#[serde(default)]` would work out every default on every parse, so
/// a scene would have to declare the default action even where it names another. Here a default is worked out
/// only for a member that is left out. Brackets after the name hold serde's attributes for the struct.
macro_rules! arguments {
    ($(#[$doc:meta])* struct $name:ident $(($($serde:tt)*))? as $builder:ident {
        $($(#[doc = $member_doc:tt])+ $member:ident: $ty:tt $(<$inner:tt>)? $(= $default:expr)?,)*
    }) => {
        #[derive(Clone, Debug, serde::Serialize, becs_core::Fields, becs_core::MemberDocs)]
        $(#[serde($($serde)*)])?
        pub(crate) struct $name {
            $($(#[doc = $member_doc])+ pub $member: $ty $(<$inner>)?,)*
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                $(#[serde($($serde)*)])?
                struct $name {
                    $(
                        // The doc ties the attribute to there being a default.
                        $(#[doc = stringify!($default)] #[serde(default)])?
                        $member: crate::arguments::Given<$ty $(<$inner>)?>,
                    )*
                }

                let written = $name::deserialize(deserializer)?;
                Ok(Self {
                    $($member: written.$member.0 $(.or_else(|| Some($default)))? .expect("serde requires it"),)*
                })
            }
        }

        $(#[$doc])*
        #[derive(Clone, Debug)]
        #[must_use]
        pub struct $builder(pub(crate) crate::draft::Draft);

        impl $builder {
            $(crate::draft::setter!([$(#[doc = $member_doc])+] $member: $ty $(<$inner>)?);)*
        }

        impl From<$builder> for becs_core::Call {
            fn from(builder: $builder) -> Self {
                builder.0.into()
            }
        }
    };
}

pub(crate) use arguments;

/// A member that may be left out. Unlike an `Option`, it is written exactly as a `T`.
pub(crate) struct Given<T>(pub Option<T>);

impl<T> Default for Given<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Given<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(|value| Self(Some(value)))
    }
}
