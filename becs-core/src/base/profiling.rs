//! Spans for profilers.

/// Enters a span of `tracing` until the result is dropped. Without that feature it does nothing.
macro_rules! span {
    ($level:ident, $($name_and_fields:tt)*) => {
        cfg_select! {
            feature = "tracing" => tracing::span!(tracing::Level::$level, $($name_and_fields)*).entered(),
            _ => (),
        }
    };
}
pub(crate) use span;
