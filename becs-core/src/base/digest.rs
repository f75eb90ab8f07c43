//! A 64-bit hash of any serializable value, the same on every platform and in every release.

use std::fmt;

use serde::ser::{self, Serialize};

/// Scrambles a word; no two inputs give the same output. The constants are SplitMix64's.
#[inline]
pub(crate) const fn mix(mut word: u64) -> u64 {
    word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

/// 2⁶⁴ divided by the golden ratio.
pub(crate) const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// A running hash. All NaNs are alike to it, −0 is 0, and a map's order does not matter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hashing<M>(M);

/// The one whose values are kept for ever.
pub(crate) type Digest = Hashing<Chained>;

/// A much quicker one. It is a sum of products, so [`mix`] its result before adding it to another.
pub(crate) type Checksum = Hashing<Weighted>;

/// How words go into a hash.
pub(crate) trait Mixer: Copy + Default {
    fn add(&mut self, word: u64);

    /// `f64::from` would do, at the cost of a wider word.
    fn add_f32(&mut self, number: f32);

    fn finish(&self) -> u64;
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Chained(u64);

impl Mixer for Chained {
    #[inline]
    fn add(&mut self, word: u64) {
        self.0 = mix(self.0.wrapping_add(GOLDEN) ^ word);
    }

    #[inline]
    fn add_f32(&mut self, number: f32) {
        self.add(bits_of(number.into()));
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Each half of a word is multiplied by a weight of its own. For a type of fixed shape, those are constants.
#[derive(Clone, Copy)]
pub(crate) struct Weighted {
    sum: u64,
    weight: u64,
}

impl Default for Weighted {
    #[inline]
    fn default() -> Self {
        Self { sum: GOLDEN, weight: GOLDEN }
    }
}

impl Weighted {
    #[inline]
    fn add_half(&mut self, half: u32) {
        self.weight = self.weight.wrapping_mul(0xd134_2543_de82_ef95).wrapping_add(2);
        // Two halves make a product that vectorises.
        let product = (self.weight >> 32 | 1) * u64::from(half);
        self.sum = self.sum.wrapping_add(product).wrapping_add(self.weight);
    }
}

impl Mixer for Weighted {
    #[inline]
    fn add(&mut self, word: u64) {
        self.add_half(word as u32);
        self.add_half((word >> 32) as u32);
    }

    #[inline]
    fn add_f32(&mut self, number: f32) {
        self.add_half(if number.is_nan() { u32::MAX } else { (number + 0.0).to_bits() });
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.sum
    }
}

#[inline]
fn bits_of(number: f64) -> u64 {
    // Adding 0 turns −0 into 0.
    if number.is_nan() { u64::MAX } else { (number + 0.0).to_bits() }
}

impl<M: Mixer> Hashing<M> {
    #[inline]
    pub fn of<T: Serialize + ?Sized>(value: &T) -> u64 {
        Self::default().value(value).finish()
    }

    #[inline]
    pub fn word(&mut self, word: u64) -> &mut Self {
        self.0.add(word);
        self
    }

    #[inline]
    pub fn value<T: Serialize + ?Sized>(&mut self, value: &T) -> &mut Self {
        // A value that refuses to be serialized does so every time, so what it gave until then will do.
        _ = value.serialize(&mut *self);
        self
    }

    #[inline]
    pub fn finish(&self) -> u64 {
        self.0.finish()
    }

    #[inline]
    fn put(&mut self, word: u64) -> Result<(), Refused> {
        self.word(word);
        Ok(())
    }
}

#[derive(Debug)]
pub(crate) struct Refused;

impl fmt::Display for Refused {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value refused to be serialized")
    }
}

impl std::error::Error for Refused {}

impl ser::Error for Refused {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

macro_rules! integers {
    ($($method:ident: $ty:ty),*) => {$(
        #[inline]
        fn $method(self, value: $ty) -> Result<(), Refused> {
            self.put(value as u64)
        }
    )*};
}

impl<'a, M: Mixer> ser::Serializer for &'a mut Hashing<M> {
    type Ok = ();
    type Error = Refused;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = MapHasher<'a, M>;
    type SerializeStruct = StructHasher<'a, M>;
    type SerializeStructVariant = StructHasher<'a, M>;

    integers!(serialize_bool: bool, serialize_char: char, serialize_i8: i8, serialize_i16: i16, serialize_i32: i32);
    integers!(serialize_i64: i64, serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);

    fn serialize_i128(self, value: i128) -> Result<(), Refused> {
        self.serialize_u128(value as u128)
    }

    fn serialize_u128(self, value: u128) -> Result<(), Refused> {
        self.word(value as u64).put((value >> 64) as u64)
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Result<(), Refused> {
        self.0.add_f32(value);
        Ok(())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Result<(), Refused> {
        self.put(bits_of(value))
    }

    fn serialize_str(self, value: &str) -> Result<(), Refused> {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<(), Refused> {
        for chunk in value.chunks(8) {
            self.word(chunk.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)));
        }
        self.put(value.len() as u64)
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Refused> {
        self.put(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Refused> {
        value.serialize(self.word(1))
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Refused> {
        self.put(0)
    }

    #[inline]
    fn serialize_unit_struct(self, _: &str) -> Result<(), Refused> {
        self.put(0)
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, index: u32, _: &str) -> Result<(), Refused> {
        self.put(index.into())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> Result<(), Refused> {
        value.serialize(self)
    }

    #[inline]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        index: u32,
        _: &str,
        value: &T,
    ) -> Result<(), Refused> {
        value.serialize(self.word(index.into()))
    }

    #[inline]
    fn serialize_seq(self, len: Option<usize>) -> Result<Self, Refused> {
        Ok(self.word(len.unwrap_or(0) as u64))
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, Refused> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Refused> {
        Ok(self)
    }

    #[inline]
    fn serialize_tuple_variant(self, _: &str, index: u32, _: &str, _: usize) -> Result<Self, Refused> {
        Ok(self.word(index.into()))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<MapHasher<'a, M>, Refused> {
        Ok(MapHasher { digest: self, entry: Digest::default(), sum: 0 })
    }

    #[inline]
    fn serialize_struct(self, _: &str, _: usize) -> Result<StructHasher<'a, M>, Refused> {
        Ok(StructHasher { digest: self, skipped: 0 })
    }

    #[inline]
    fn serialize_struct_variant(
        self,
        _: &str,
        index: u32,
        _: &str,
        _: usize,
    ) -> Result<StructHasher<'a, M>, Refused> {
        Ok(StructHasher { digest: self.word(index.into()), skipped: 0 })
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident()),*) => {$(
        impl<M: Mixer> ser::$kind for &mut Hashing<M> {
            type Ok = ();
            type Error = Refused;

            #[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refused> {
                value.serialize(&mut **self)
            }

            #[inline]
            fn end(self) -> Result<(), Refused> {
                Ok(())
            }
        }
    )*};
}

compounds! {
    SerializeSeq::serialize_element(), SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(), SerializeTupleVariant::serialize_field()
}

/// A struct's members. One that `skip_serializing_if` leaves out counts only through those after it, so that a type
/// can gain such a member at its end and keep its hashes.
pub(crate) struct StructHasher<'a, M> {
    digest: &'a mut Hashing<M>,
    skipped: u64,
}

macro_rules! structs {
    ($($kind:ident),*) => {$(
        impl<M: Mixer> ser::$kind for StructHasher<'_, M> {
            type Ok = ();
            type Error = Refused;

            #[inline]
            fn serialize_field<T: Serialize + ?Sized>(&mut self, _: &str, value: &T) -> Result<(), Refused> {
                if self.skipped > 0 {
                    self.digest.word(mix(std::mem::take(&mut self.skipped)));
                }
                value.serialize(&mut *self.digest)
            }

            fn skip_field(&mut self, _: &str) -> Result<(), Refused> {
                self.skipped += 1;
                Ok(())
            }

            #[inline]
            fn end(self) -> Result<(), Refused> {
                Ok(())
            }
        }
    )*};
}

structs!(SerializeStruct, SerializeStructVariant);

/// Sums the hashes of a map's entries, since a `HashMap` has another order in every process.
pub(crate) struct MapHasher<'a, M> {
    digest: &'a mut Hashing<M>,
    entry: Digest,
    sum: u64,
}

impl<M: Mixer> ser::SerializeMap for MapHasher<'_, M> {
    type Ok = ();
    type Error = Refused;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Refused> {
        self.entry = Digest::default();
        key.serialize(&mut self.entry)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Refused> {
        self.sum = self.sum.wrapping_add(self.entry.value(value).finish());
        Ok(())
    }

    fn end(self) -> Result<(), Refused> {
        self.digest.put(self.sum)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeMap, HashMap};

    use super::Digest;

    #[test]
    fn nans_and_zeroes_are_alike() {
        assert_eq!(Digest::of(&f32::NAN), Digest::of(&-f32::NAN));
        assert_eq!(Digest::of(&0.0_f32), Digest::of(&-0.0_f32));
        assert_ne!(Digest::of(&0.0_f32), Digest::of(&f32::from_bits(1)));
    }

    #[test]
    fn a_skipped_member_is_told_from_its_neighbour_and_changes_nothing_at_the_end() {
        #[derive(serde::Serialize)]
        struct Hands {
            #[serde(skip_serializing_if = "Option::is_none")]
            left: Option<u8>,
            #[serde(skip_serializing_if = "Option::is_none")]
            right: Option<u8>,
        }
        let left = Digest::of(&Hands { left: Some(1), right: None });
        assert_ne!(left, Digest::of(&Hands { left: None, right: Some(1) }));
        assert_eq!(left, Digest::of(&Some(1_u8)));
    }

    #[test]
    fn order_matters_in_lists_and_not_in_maps() {
        assert_ne!(Digest::of(&vec![1, 2]), Digest::of(&vec![2, 1]));
        let entries = (0..50).map(|n| (n, n * n));
        assert_eq!(
            Digest::of(&entries.clone().collect::<HashMap<_, _>>()),
            Digest::of(&entries.collect::<BTreeMap<_, _>>())
        );
    }
}
