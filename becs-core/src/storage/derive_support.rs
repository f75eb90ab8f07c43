//! What `#[derive(Fields)]` expands to. Not part of the API.
//!
//! Method lookup tries `Exposed` before `Hidden`, which lets the derive pass over members such as a
//! `String` without being told.

use std::marker::PhantomData;

use super::Fields;
pub use super::Repr;

pub type Described = Vec<(String, usize, Repr)>;

pub struct Member<T>(pub PhantomData<T>);

pub trait Exposed {
    fn describe(&self, path: &str, suffix: &str, offset: usize, out: &mut Described);
}

impl<T: Fields> Exposed for Member<T> {
    fn describe(&self, path: &str, suffix: &str, offset: usize, out: &mut Described) {
        T::describe(&[path, suffix].concat(), offset, out);
    }
}

pub trait Hidden {
    fn describe(&self, _: &str, _: &str, _: usize, _: &mut Described) {}
}

impl<T> Hidden for &Member<T> {}
