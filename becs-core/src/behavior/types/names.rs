//! Who has which name.
//!
//! A name that yields has two spellings. The full one, `library::name`, is always its own. It has the short one only
//! until something with as good a claim asks for that.

use crate::base::symbol::{Symbol, SymbolTable};

#[derive(Clone)]
pub(crate) struct NameTable<Id> {
    holders: SymbolTable<(Id, Claim)>,
}

/// From the weakest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Claim {
    /// To BECS, another library is a user too.
    Ours,
    Yielding,
    Firm,
}

impl Claim {
    fn of(full_name: Symbol) -> Self {
        match full_name.as_str().split_once("::") {
            Some(("becs" | "std", _)) => Self::Ours,
            Some(_) => Self::Yielding,
            None => Self::Firm,
        }
    }
}

/// The name is taken.
pub(crate) struct Taken;

impl<Id> Default for NameTable<Id> {
    fn default() -> Self {
        Self { holders: SymbolTable::default() }
    }
}

impl<Id: Copy> NameTable<Id> {
    #[inline]
    pub fn get(&self, name: Symbol) -> Option<Id> {
        self.holders.get(name).map(|(id, _)| id)
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.holders.find(name).map(|(id, _)| id)
    }

    /// Gives `id` its names; it yields if the two differ. If another has the short one, returns whichever of the two
    /// must go by its full name from now on.
    pub fn claim(&mut self, short: Symbol, full: Symbol, id: Id) -> Result<Option<Id>, Taken> {
        if matches!(self.holders.get(full), Some((_, Claim::Firm))) {
            return Err(Taken);
        }
        let claim = Claim::of(full);
        let loser = match self.holders.get(short) {
            Some((_, held)) if held > claim => Some(id),
            holder => {
                self.holders.insert(short, (id, claim));
                holder.map(|(holder, _)| holder)
            }
        };
        self.holders.insert(full, (id, Claim::Firm));
        Ok(loser)
    }
}
