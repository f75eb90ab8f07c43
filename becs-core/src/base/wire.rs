//! The bytes of a save, which are bincode with integers of fixed width.

use bincode::config;
use bincode::config::{Configuration, Fixint, Limit, LittleEndian};
use bincode::de::{Decode, Decoder, DecoderImpl};
use bincode::error::{DecodeError, EncodeError};
use bincode::serde::Compat;
use hecs::Entity;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::error::Error;

/// bincode bounds what a value may allocate only by a constant. So that is vast, and each read starts by using up all
/// of it but the length of its input.
const ALLOWANCE: usize = usize::MAX / 2;

const CONFIG: Configuration<LittleEndian, Fixint, Limit<ALLOWANCE>> =
    config::standard().with_fixed_int_encoding().with_limit();

#[derive(Default)]
pub struct Writer {
    pub bytes: Vec<u8>,
}

impl bincode::enc::write::Writer for Writer {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) -> Result<(), EncodeError> {
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

impl Writer {
    #[inline]
    pub fn put<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        bincode::serde::encode_into_writer(value, self, CONFIG).map_err(|error| Error::new(error.to_string()))
    }

    /// Writes a list, each of whose items takes at least a byte.
    pub fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut put: impl FnMut(&mut Self, T) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.counted(|out| items.into_iter().try_fold(0, |count, item| put(out, item).map(|()| count + 1)))
    }

    pub fn put_list(&mut self, items: impl IntoIterator<Item: Serialize>) -> Result<(), Error> {
        self.list(items, |out, item| out.put(&item))
    }

    /// Writes a long list of entities. Each is a lookup that may miss the cache, and a tight loop waits for many at
    /// once.
    pub fn put_entities(&mut self, mut entities: impl Iterator<Item = Entity>) -> Result<(), Error> {
        self.section(|out| {
            let mut block = [[0; 8]; 512];
            loop {
                let filled = block.iter_mut().zip(&mut entities);
                match filled.map(|(bytes, entity)| *bytes = entity.to_bits().get().to_le_bytes()).count() {
                    0 => return Ok(()),
                    count => out.bytes.extend_from_slice(block[..count].as_flattened()),
                }
            }
        })
    }

    /// Writes something that a reader can pass over without understanding it.
    pub fn section(&mut self, write: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        self.counted(|out| {
            let start = out.bytes.len();
            write(out).map(|()| out.bytes.len() - start)
        })
    }

    fn counted(&mut self, write: impl FnOnce(&mut Self) -> Result<usize, Error>) -> Result<(), Error> {
        let at = self.bytes.len();
        self.put(&0_u64)?;
        let count = write(self)? as u64;
        self.bytes[at..][..size_of::<u64>()].copy_from_slice(&count.to_le_bytes());
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Reader<'a>(pub &'a [u8]);

impl bincode::de::read::Reader for Reader<'_> {
    #[inline(always)]
    fn read(&mut self, bytes: &mut [u8]) -> Result<(), DecodeError> {
        let Some((first, rest)) = self.0.split_at_checked(bytes.len()) else {
            return Err(DecodeError::UnexpectedEnd { additional: bytes.len() - self.0.len() });
        };
        bytes.copy_from_slice(first);
        self.0 = rest;
        Ok(())
    }
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn get<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        let mut decoder = DecoderImpl::new(*self, CONFIG, ());
        decoder
            .claim_bytes_read(ALLOWANCE.saturating_sub(self.0.len() + size_of::<char>()))
            .map_err(explain)?;
        let Compat(value) = Decode::decode(&mut decoder).map_err(explain)?;
        *self = *decoder.reader();
        Ok(value)
    }

    pub fn list<T>(&mut self, mut get: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<Vec<T>, Error> {
        let count = self.count()?;
        let mut items = Vec::with_capacity(count.min(self.0.len() / size_of::<T>().max(1)));
        for _ in 0..count {
            items.push(get(self)?);
        }
        Ok(items)
    }

    pub fn get_list<T: DeserializeOwned>(&mut self) -> Result<Vec<T>, Error> {
        self.list(Self::get)
    }

    pub fn entities(&mut self) -> Result<Vec<Entity>, Error> {
        let (words, rest) = self.section()?.0.as_chunks();
        let entity = |bytes: &[u8; 8]| Entity::from_bits(u64::from_le_bytes(*bytes));
        if !rest.is_empty() || words.iter().any(|bytes| entity(bytes).is_none()) {
            return Err(Error::new("an entity is malformed"));
        }
        Ok(words.iter().map(|bytes| entity(bytes).unwrap_or(Entity::DANGLING)).collect())
    }

    pub fn section(&mut self) -> Result<Self, Error> {
        let len = self.count()?;
        let (section, rest) = self.0.split_at(len);
        self.0 = rest;
        Ok(Self(section))
    }

    /// Reads all that is left.
    pub fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        let value = read(&mut self)?;
        match self.0.len() {
            0 => Ok(value),
            extra => Err(Error::new(format!("{extra} bytes are left over"))),
        }
    }

    /// Reads a string without copying it, however long it is.
    pub fn text(&mut self) -> Result<&'a str, Error> {
        str::from_utf8(self.section()?.0).map_err(|_| Error::new("a text is not UTF-8"))
    }

    /// A number of things that are still to come.
    fn count(&mut self) -> Result<usize, Error> {
        let count = usize::try_from(self.get::<u64>()?).ok();
        count.filter(|&count| count <= self.0.len()).ok_or_else(|| Error::new(TOO_LONG))
    }
}

const TOO_LONG: &str = "a length reaches past the end of the data";

#[cold]
fn explain(error: DecodeError) -> Error {
    Error::new(match error {
        DecodeError::UnexpectedEnd { .. } | DecodeError::LimitExceeded => TOO_LONG.to_owned(),
        DecodeError::OtherString(message) => message,
        other => format!("a value is malformed ({other})"),
    })
}
