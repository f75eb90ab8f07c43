//! Interned names.

use std::collections::HashMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::OnceLock;
use std::sync::{LazyLock, Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A name that is copied and compared as one pointer.
///
/// Symbols are ordered, hashed into the world hash and saved by their text, so nothing depends on the
/// order in which they were made. Each distinct text is kept until the process ends: make them while
/// loading, not in a behavior.
#[derive(Clone, Copy)]
pub struct Symbol(&'static Interned);

struct Interned {
    text: &'static str,
    index: usize,
}

static EMPTY: Interned = Interned { text: "", index: 0 };
static TABLE: LazyLock<Mutex<HashMap<&'static str, Symbol>>> =
    LazyLock::new(|| Mutex::new(HashMap::from([("", Symbol(&EMPTY))])));

/// Every symbol by its index, readable without a lock. Each block is twice as long as the last.
static BY_INDEX: [OnceLock<Box<[OnceLock<Symbol>]>>; usize::BITS as usize] = [const { OnceLock::new() }; _];

fn block_and_place(index: usize) -> Option<(usize, usize)> {
    index.checked_ilog2().map(|block| (block as usize, index - (1 << block)))
}

impl Symbol {
    /// The symbol for `text`.
    pub fn new(text: &str) -> Self {
        let mut table = TABLE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&symbol) = table.get(text) {
            return symbol;
        }
        let text = String::leak(text.to_owned());
        let symbol = Self(Box::leak(Box::new(Interned { text, index: table.len() })));
        table.insert(symbol.0.text, symbol);
        if let Some((block, place)) = block_and_place(symbol.index()) {
            _ = BY_INDEX[block].get_or_init(|| vec![OnceLock::new(); 1 << block].into())[place].set(symbol);
        }
        symbol
    }

    /// The symbol for `text`, if there is one already. A name that may be wrong is looked up this way.
    pub(crate) fn find(text: &str) -> Option<Self> {
        TABLE.lock().unwrap_or_else(PoisonError::into_inner).get(text).copied()
    }

    /// The symbol that has this [index](Self::index), or else the empty one.
    #[inline]
    pub(crate) fn at(index: usize) -> Self {
        block_and_place(index)
            .and_then(|(block, place)| BY_INDEX[block].get()?[place].get().copied())
            .unwrap_or_default()
    }

    /// The text.
    pub fn as_str(self) -> &'static str {
        self.0.text
    }

    /// A number that no other symbol has. It differs between runs, so it may group things but never order them.
    pub(crate) fn index(self) -> usize {
        self.0.index
    }
}

/// The empty name.
impl Default for Symbol {
    #[inline]
    fn default() -> Self {
        Self(&EMPTY)
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

/// Compares the text, and so is slower than comparing two symbols.
impl PartialEq<&str> for Symbol {
    fn eq(&self, text: &&str) -> bool {
        self.as_str() == *text
    }
}

impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.index.hash(state);
    }
}

impl Ord for Symbol {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Symbol {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Symbol {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Symbol {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}

/// A table keyed by symbol that is read without hashing.
#[derive(Clone)]
pub(crate) struct SymbolTable<T>(Vec<Option<T>>);

impl<T> Default for SymbolTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> SymbolTable<T> {
    #[inline]
    pub fn get(&self, key: Symbol) -> Option<T> {
        *self.0.get(key.0.index)?
    }

    pub fn find(&self, key: &str) -> Option<T> {
        self.get(Symbol::find(key)?)
    }

    pub fn insert(&mut self, key: Symbol, value: T) {
        if self.0.len() <= key.0.index {
            self.0.resize(key.0.index + 1, None);
        }
        self.0[key.0.index] = Some(value);
    }
}
