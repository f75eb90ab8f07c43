//! The components, resources and events that data can name.

#[cfg(feature = "formats")]
mod saving;
#[cfg(feature = "formats")]
mod versions;

use serde::Serialize;
use serde::de::DeserializeOwned;

#[cfg(feature = "formats")]
pub(crate) use self::saving::{ComponentStorage, EventStorage, ResourceStorage, WordStorage};
#[cfg(feature = "formats")]
pub use self::versions::Versioned;
#[cfg(feature = "formats")]
pub(crate) use self::versions::Versions;

/// A function's arguments: any type that serde can read and write.
///
/// Give it `#[serde(default)]` and a `Default`, and files need name only what differs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot hold a function's arguments",
    label = "needs `{Self}: Serialize + Deserialize`",
    note = "derive `serde::Serialize` and `serde::Deserialize` for it; components belong in the first parameter"
)]
pub trait Args: Serialize + DeserializeOwned + Send + Sync + 'static {}

#[diagnostic::do_not_recommend]
impl<T: Serialize + DeserializeOwned + Send + Sync + 'static> Args for T {}
