//! A bound that is there only for the compiler's messages.

/// Any function of one to nine parameters, whatever their types; `M` is the matching `fn` type.
///
/// Put before a [`Function`](super::Function) bound, it settles which implementation of that is meant, so
/// the compiler names the parameter at fault instead of refusing the function as a whole. Name it only to pass a
/// function on to the [`Registry`](crate::Registry); there is no use in implementing it.
#[diagnostic::on_unimplemented(
    message = "BECS calls functions of one to nine parameters",
    label = "not such a function",
    note = "the first parameter is the entity's components; write `(): ()` if it needs none"
)]
pub trait Shaped<M> {}

macro_rules! shapes {
    () => {};
    ($First:ident $($Rest:ident)*) => {
        impl<Func: Fn($First, $($Rest),*) -> R, R, $First, $($Rest),*> Shaped<fn($First, $($Rest),*) -> R>
            for Func
        {
        }
        shapes!($($Rest)*);
    };
}

shapes!(A B C D E F G H I);
