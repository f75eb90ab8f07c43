//! Fields as offsets, so that data reaches into a user's component without a call per entity.

use std::any::TypeId;
use std::ops::Range;
use std::ptr::NonNull;

use glam::{Quat, Vec2, Vec3, Vec3A, Vec4};
use hecs::Entity;

use super::{Datum, FieldKind, Pointer};
use super::{Lane, Packed, SlotType};
use crate::base::symbol::Symbol;
use crate::model::input::Controller;

/// A type whose numbers, vectors, bools, names, enums and entities can be named in data, as in
/// `Health.current`. Derive it.
///
/// The derive exposes every member whose type is `Fields` too, except those marked `#[fields(skip)]`.
/// A newtype stands for its content, an enum without data is one field, and an array's items
/// are numbered from 0.
///
/// # Safety
///
/// Every field that `describe` reports must lie at that offset and have that representation, and must be
/// free to take any value of it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not say which fields data can name",
    note = "add `#[derive(becs_core::Fields)]` to `{Self}`"
)]
pub unsafe trait Fields: 'static {
    /// Reports each field of a value that lies at `offset` and is called `path`.
    #[doc(hidden)]
    fn describe(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>);
}

/// How a field is stored.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub enum Repr {
    F32,
    F64,
    Int {
        bytes: u8,
        signed: bool,
    },
    Bool,
    /// This many `f32`s.
    Vector(u8),
    Symbol,
    Entity,
    OptionalEntity,
    /// One byte, holding one of these values.
    Enum(Vec<(Symbol, u8)>),
    /// A bool, a symbol's index and an optional entity, as integers that may have any value.
    Flag,
    SymbolIndex,
    EntityBits,
    /// It can be written as a computed argument, and is no field otherwise.
    InArguments(Box<Repr>),
}

impl Repr {
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Bool | Self::Flag | Self::Enum(_) => 1,
            Self::F32 | Self::SymbolIndex => 4,
            Self::F64 | Self::Entity | Self::OptionalEntity | Self::EntityBits => 8,
            Self::Symbol => size_of::<Symbol>(),
            Self::Int { bytes, .. } => (*bytes).into(),
            Self::Vector(lanes) => 4 * usize::from(*lanes),
            Self::InArguments(inner) => inner.size(),
        }
    }
}

macro_rules! leaves {
    ($($ty:ty => $repr:expr),* $(,)?) => {$(
        // SAFETY: the representation names this type.
        unsafe impl Fields for $ty {
            fn describe(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>) {
                out.push((path.to_owned(), offset, $repr));
            }
        }
    )*};
}

const fn int<T>(signed: bool) -> Repr {
    Repr::Int { bytes: size_of::<T>() as u8, signed }
}

leaves! {
    f32 => Repr::F32, f64 => Repr::F64, bool => Repr::Bool, Symbol => Repr::Symbol,
    i8 => int::<i8>(true), i16 => int::<i16>(true), i32 => int::<i32>(true), i64 => int::<i64>(true),
    u8 => int::<u8>(false), u16 => int::<u16>(false), u32 => int::<u32>(false), u64 => int::<u64>(false),
    Entity => Repr::Entity, Option<Entity> => Repr::OptionalEntity,
}

macro_rules! vectors {
    ($($ty:ty => $lanes:literal),*) => {$(
        // SAFETY: glam lays its vectors out as consecutive `f32`s.
        unsafe impl Fields for $ty {
            fn describe(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>) {
                out.push((path.to_owned(), offset, Repr::Vector($lanes)));
                for (lane, name) in ["x", "y", "z", "w"].iter().enumerate().take($lanes) {
                    f32::describe(&format!("{path}.{name}"), offset + 4 * lane, out);
                }
            }
        }
    )*};
}

vectors!(Vec2 => 2, Vec3 => 3, Vec3A => 3, Vec4 => 4, Quat => 4);

// SAFETY: an array's items lie one after another, each as large as its type.
unsafe impl<T: Fields, const N: usize> Fields for [T; N] {
    fn describe(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>) {
        (0..N)
            .for_each(|index| T::describe(&format!("{path}.{index}"), offset + index * size_of::<T>(), out));
    }
}

/// Reports the fields of a member that only a computed argument can reach.
pub(crate) fn describe_argument<T: Fields>(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>) {
    let first = out.len();
    T::describe(path, offset, out);
    out[first..].iter_mut().for_each(|(.., repr)| *repr = Repr::InArguments(Box::new(repr.clone())));
}

/// Where an `Option` keeps its content.
pub(crate) fn offset_in_option<T: Default>() -> usize {
    let some = &Some(T::default());
    some.as_slice().as_ptr().addr() - std::ptr::from_ref(some).addr()
}

macro_rules! optionals {
    ($($ty:ty),*) => {$(
        // SAFETY: the content is only written. It can have any bits, so it has no part in saying whether it is there.
        unsafe impl Fields for Option<$ty> {
            fn describe(path: &str, offset: usize, out: &mut Vec<(String, usize, Repr)>) {
                describe_argument::<$ty>(path, offset + offset_in_option::<$ty>(), out);
            }
        }
    )*};
}

optionals!(f32, f64, i8, i16, i32, i64, u8, u16, u32, u64, Vec2, Vec3, Vec4);

// SAFETY: it reports no field.
unsafe impl Fields for Controller {
    fn describe(_: &str, _: usize, _: &mut Vec<(String, usize, Repr)>) {}
}

/// One field of one type.
#[derive(Clone, Debug)]
pub struct FieldLayout {
    owner: TypeId,
    stride: usize,
    offset: usize,
    repr: Repr,
}

impl FieldLayout {
    /// Every field of `T`, with its path under `name`.
    pub fn all<T: Fields>(name: &str) -> Vec<(String, Self)> {
        Self::described(name, TypeId::of::<T>(), size_of::<T>(), T::describe, false)
    }

    /// The same, with the members that can only be written.
    pub fn arguments<T: Fields>(name: &str) -> Vec<(String, Self)> {
        Self::described(name, TypeId::of::<T>(), size_of::<T>(), T::describe, true)
    }

    fn described(
        name: &str,
        owner: TypeId,
        stride: usize,
        describe: fn(&str, usize, &mut super::derive_support::Described),
        are_arguments: bool,
    ) -> Vec<(String, Self)> {
        let mut fields = Vec::new();
        describe(name, 0, &mut fields);
        let layout = |(path, offset, repr)| match repr {
            Repr::InArguments(repr) => {
                are_arguments.then_some((path, Self { owner, stride, offset, repr: *repr }))
            }
            repr => Some((path, Self { owner, stride, offset, repr })),
        };
        fields.into_iter().filter_map(layout).collect()
    }

    /// A field of a slot.
    ///
    /// # Panics
    /// Unless it lies in the slot, and any bits are a value of it.
    pub fn in_slot(slot: &SlotType, offset: usize, repr: Repr) -> Self {
        let layout = Self { owner: slot.stored.id(), stride: slot.stored.size(), offset, repr };
        assert!(layout.is_plain() && layout.bytes().end <= layout.stride, "a slot holds plain words");
        layout
    }

    fn is_plain(&self) -> bool {
        !matches!(
            self.repr,
            Repr::Bool
                | Repr::Symbol
                | Repr::Entity
                | Repr::OptionalEntity
                | Repr::Enum(_)
                | Repr::InArguments(_)
        )
    }

    /// Reads it from a copy of a slot's words.
    #[inline]
    pub fn read_words(&self, words: &[u64]) -> Datum {
        assert!(self.is_plain() && self.bytes().end <= size_of_val(words), "the field is in the words");
        // SAFETY: just checked.
        unsafe { self.read(Pointer(NonNull::from(words).cast()), 0) }
    }

    pub fn write_words(&self, words: &mut [u64], value: Datum) {
        assert!(self.is_plain() && self.bytes().end <= size_of_val(words), "the field is in the words");
        // SAFETY: just checked.
        unsafe { self.write(Pointer(NonNull::from(words).cast()), 0, value) }
    }

    #[inline(always)]
    pub fn owner(&self) -> TypeId {
        self.owner
    }

    /// Where it lies in its type.
    pub fn bytes(&self) -> Range<usize> {
        self.offset..self.offset + self.repr.size()
    }

    /// How many floating-point numbers it has.
    pub fn lanes(&self) -> u8 {
        match self.repr {
            Repr::Vector(lanes) => lanes,
            Repr::F32 | Repr::F64 => 1,
            _ => 0,
        }
    }

    #[inline]
    pub fn is_double(&self) -> bool {
        matches!(self.repr, Repr::F64)
    }

    /// The least and the greatest that it holds, if it is an integer that holds less than an `i64`.
    pub fn whole_range(&self) -> Option<[i64; 2]> {
        match self.repr {
            Repr::Int { bytes, signed: false } => {
                Some([0, (u64::MAX >> (64 - 8 * bytes)).try_into().unwrap_or(i64::MAX)])
            }
            Repr::Int { bytes: bytes @ ..8, .. } => {
                Some([i64::MIN, i64::MAX].map(|end| end >> (64 - 8 * bytes)))
            }
            _ => None,
        }
    }

    /// The distance between rows and the offset of a lane, if that is a `T`.
    #[inline]
    pub(super) fn lane<T: Lane>(&self, lane: u8) -> Option<(usize, usize)> {
        T::is_in(&self.repr, lane).then(|| (self.stride, self.offset + usize::from(lane) * size_of::<T>()))
    }

    pub fn kind(&self) -> FieldKind {
        match self.repr {
            Repr::F32 | Repr::F64 => FieldKind::Number,
            Repr::Int { .. } => FieldKind::Integer,
            Repr::Bool | Repr::Flag => FieldKind::Bool,
            Repr::Vector(_) => FieldKind::Vector,
            Repr::Symbol | Repr::SymbolIndex | Repr::Enum(_) => FieldKind::Name,
            Repr::Entity | Repr::OptionalEntity | Repr::EntityBits => FieldKind::Entity,
            Repr::InArguments(_) => unwrapped(),
        }
    }

    /// The names that an enum field can take.
    pub fn variants(&self) -> Option<Vec<Symbol>> {
        let Repr::Enum(variants) = &self.repr else { return None };
        Some(variants.iter().map(|&(name, _)| name).collect())
    }

    #[inline]
    pub(super) fn repr_and_stride(&self) -> (&Repr, usize) {
        (&self.repr, self.stride)
    }

    /// # Safety
    ///
    /// `column` must hold at least `row + 1` values of the owning type, and nothing may be writing that one.
    #[inline(always)]
    pub(super) unsafe fn read_f32(&self, column: Pointer, row: u32) -> Option<f32> {
        // SAFETY: the caller vouches for the value, and `Fields` for the offset and representation.
        matches!(self.repr, Repr::F32).then(|| unsafe {
            column.0.add(row as usize * self.stride + self.offset).cast::<f32>().read_unaligned()
        })
    }

    /// # Safety
    ///
    /// As for `read_f32`.
    #[inline(always)]
    pub(super) unsafe fn read(&self, column: Pointer, row: u32) -> Datum {
        // SAFETY: the caller vouches for the value, and `Fields` for the offset and representation.
        unsafe {
            let at = column.0.add(row as usize * self.stride + self.offset);
            macro_rules! get {
                ($ty:ty) => {
                    at.cast::<$ty>().read_unaligned()
                };
            }
            match &self.repr {
                Repr::F32 => Datum::Number(get!(f32).into()),
                Repr::F64 => Datum::Number(get!(f64)),
                Repr::Int { bytes, signed } => Datum::Integer(match (bytes, signed) {
                    (1, true) => get!(i8).into(),
                    (2, true) => get!(i16).into(),
                    (4, true) => get!(i32).into(),
                    (_, true) => get!(i64),
                    (1, false) => get!(u8).into(),
                    (2, false) => get!(u16).into(),
                    (4, false) => get!(u32).into(),
                    (_, false) => get!(u64).try_into().unwrap_or(i64::MAX),
                }),
                Repr::Bool => Datum::Bool(get!(bool)),
                Repr::Vector(2) => get!(Vec2).into(),
                Repr::Vector(3) => get!(Vec3).into(),
                Repr::Vector(_) => Datum::Vector(get!([f32; 4])),
                Repr::Symbol => Datum::Name(get!(Symbol)),
                Repr::Flag => Datum::Bool(get!(u8) != 0),
                Repr::SymbolIndex => Datum::Name(Symbol::at(get!(u32) as usize)),
                Repr::EntityBits => Datum::Entity(Entity::from_bits(get!(u64))),
                Repr::InArguments(_) => unwrapped(),
                Repr::Entity => Datum::Entity(Some(get!(Entity))),
                Repr::OptionalEntity => Datum::Entity(get!(Option<Entity>)),
                Repr::Enum(variants) => {
                    let variant = variants.iter().find(|&&(_, byte)| byte == get!(u8));
                    Datum::Name(variant.map_or_else(Symbol::default, |&(name, _)| name))
                }
            }
        }
    }

    /// Integers saturate, and a value of another kind changes nothing.
    ///
    /// # Safety
    ///
    /// As for `read`, and nothing else may be reading the value.
    #[inline]
    pub(super) unsafe fn write(&self, column: Pointer, row: u32, value: Datum) {
        // SAFETY: as in `read`; each arm writes a valid value of the field's type.
        unsafe {
            let at = column.0.add(row as usize * self.stride + self.offset);
            macro_rules! put {
                ($ty:ty, $value:expr) => {
                    if let Some(value) = $value {
                        at.cast::<$ty>().write_unaligned(value);
                    }
                };
            }
            macro_rules! saturate {
                ($ty:ty) => {
                    put!(
                        $ty,
                        value
                            .integer()
                            .map(|n| n.try_into().unwrap_or([<$ty>::MAX, <$ty>::MIN][usize::from(n < 0)]))
                    )
                };
            }
            match &self.repr {
                Repr::F32 => put!(f32, value.number().map(|n| n as f32)),
                Repr::F64 => put!(f64, value.number()),
                Repr::Int { bytes, signed } => match (bytes, signed) {
                    (1, true) => saturate!(i8),
                    (2, true) => saturate!(i16),
                    (4, true) => saturate!(i32),
                    (_, true) => put!(i64, value.integer()),
                    (1, false) => saturate!(u8),
                    (2, false) => saturate!(u16),
                    (4, false) => saturate!(u32),
                    (_, false) => saturate!(u64),
                },
                Repr::Bool | Repr::Flag => put!(bool, value.bool()),
                Repr::SymbolIndex => put!(u32, value.name().map(|name| name.index() as u32)),
                Repr::EntityBits => {
                    put!(u64, matches!(value, Datum::Entity(_)).then(|| value.entity().to_bits()))
                }
                Repr::InArguments(_) => unwrapped(),
                Repr::Vector(2) => put!([f32; 2], value.vector().map(|v| [v.x, v.y])),
                Repr::Vector(3) => put!([f32; 3], value.vector().map(|v| [v.x, v.y, v.z])),
                Repr::Vector(_) => put!([f32; 4], value.vector().map(|v| v.to_array())),
                Repr::Symbol => put!(Symbol, value.name()),
                Repr::Entity => put!(Entity, value.entity()),
                Repr::OptionalEntity => {
                    put!(Option<Entity>, matches!(value, Datum::Entity(_)).then(|| value.entity()))
                }
                Repr::Enum(variants) => {
                    put!(
                        u8,
                        variants.iter().find(|&&(name, _)| Some(name) == value.name()).map(|&(_, byte)| byte)
                    );
                }
            }
        }
    }
}

#[cold]
fn unwrapped() -> ! {
    unreachable!("a layout has what is inside `InArguments`")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrays_items_are_numbered_fields() {
        let layouts = FieldLayout::all::<[Vec2; 2]>("A");
        let found: Vec<_> = layouts.iter().map(|(path, layout)| (path.as_str(), layout.offset)).collect();
        assert_eq!(found, [("A.0", 0), ("A.0.x", 0), ("A.0.y", 4), ("A.1", 8), ("A.1.x", 8), ("A.1.y", 12)]);
    }
}
