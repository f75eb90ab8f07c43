//! Arguments whose defaults name things in the scene.

/// Declares an arguments struct with a default beside each member.
///
/// `#[serde(default)]` works out every default on every parse, so a scene would have to declare the default
/// action even where it names another. Here a default is worked out only for a member that is left out.
macro_rules! arguments {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$member_doc:meta])* pub $member:ident: $ty:ty = $default:expr,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, serde::Serialize)]
        pub struct $name {
            $($(#[$member_doc])* pub $member: $ty,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($member: $default,)* }
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                #[derive(serde::Deserialize)]
                struct $name {
                    $($member: Option<$ty>,)*
                }

                let written = $name::deserialize(deserializer)?;
                Ok(Self { $($member: written.$member.unwrap_or_else(|| $default),)* })
            }
        }
    };
}

pub(crate) use arguments;
