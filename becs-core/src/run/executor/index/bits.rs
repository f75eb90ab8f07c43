//! Between rows as bits and rows as lists.

#[inline(always)]
pub fn word(items: &[u16; 4]) -> u64 {
    u64::from_le_bytes(
        items.map(u16::to_le_bytes).as_flattened().try_into().expect("four items are eight bytes"),
    )
}

/// Returns how many were not set before.
#[inline]
pub fn set_bits(items: &mut [u16], rows: &[u16]) -> u32 {
    let set = |&row: &u16| {
        let item = &mut items[usize::from(row / 16)];
        u32::from(!std::mem::replace(item, *item | 1 << (row % 16)) >> (row % 16) & 1)
    };
    rows.iter().map(set).sum()
}

/// Appends the rows for which `wanted`, given also the row's position, is true. It does not branch on that.
#[inline(always)]
pub fn keep(rows: &[u16], out: &mut Vec<u16>, mut wanted: impl FnMut(usize, u16) -> bool) {
    let (start, mut kept) = (out.len(), 0);
    out.resize(start + rows.len(), 0);
    let room = &mut out[start..];
    for (position, &row) in rows.iter().enumerate() {
        room[kept] = row;
        kept += usize::from(wanted(position, row));
    }
    out.truncate(start + kept);
}

/// For each byte: the positions of its bits, each less its place among them; and how many they are.
static BITS: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut positions, mut counts, mut at) = ([[0; 8]; 256], [0; 256], 0);
    while at < 256 * 8 {
        let (byte, bit) = (at / 8, at % 8);
        if byte >> bit & 1 == 1 {
            positions[byte][counts[byte] as usize] = bit as u16 - counts[byte] as u16;
            counts[byte] += 1;
        }
        at += 1;
    }
    (positions, counts)
};

/// Appends the positions of `len` bits, a byte at a time, since a branch for each would be mispredicted.
#[inline(never)]
pub fn list_bits(items: &[u16], len: usize, out: &mut Vec<u16>) {
    const WINDOW: usize = 256 + 8;
    let mut end = out.len();
    out.resize(end + len + WINDOW, 0);
    // Were its lanes equal, the compiler would make this vector anew for each byte.
    let (room, mut next) = (&mut out[..], [0_u16, 1, 2, 3, 4, 5, 6, 7]);
    for items in items.as_chunks::<4>().0 {
        // A count in a byte cannot leave this window, which spares the checks of bounds.
        let window: &mut [u16; WINDOW] = room[end..].first_chunk_mut().expect("there is room for every bit");
        let mut count = 0_u8;
        for byte in items.map(u16::to_le_bytes).as_flattened().iter().map(|&byte| usize::from(byte)) {
            let rows: [u16; 8] = std::array::from_fn(|at| next[at].wrapping_add(BITS.0[byte][at]));
            window[usize::from(count)..][..8].copy_from_slice(&rows);
            count = count.wrapping_add(BITS.1[byte]);
            next = next.map(|row| row.wrapping_add(8));
        }
        end += usize::from(count);
    }
    out.truncate(end);
}

/// The same for words that have few bits: four at a time, whether they are there or not.
#[inline]
pub fn list_few_bits(words: impl Iterator<Item = u64>, most: usize, out: &mut Vec<u16>) {
    let mut end = out.len();
    out.resize(end + most + 4, 0);
    let room = &mut out[..];
    for (index, mut word) in words.enumerate() {
        loop {
            let mut count = 0;
            for row in &mut room[end..end + 4] {
                *row = (index as u32 * 64 + (word | 1 << 63).trailing_zeros()) as u16;
                count += usize::from(word != 0);
                word &= word.wrapping_sub(1);
            }
            end += count;
            if word == 0 {
                break;
            }
        }
    }
    out.truncate(end);
}

/// Some rows of a chunk, as bits.
#[derive(Default)]
pub struct RowMask {
    pub(super) words: Vec<u64>,
    len: usize,
}

impl RowMask {
    /// Makes room for so many rows.
    pub fn fit(&mut self, rows: usize) {
        self.words.resize(self.words.len().max(rows.div_ceil(64)), 0);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn contains(&self, row: u16) -> bool {
        self.words[usize::from(row / 64)] >> (row % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn insert(&mut self, row: u16) {
        self.len += usize::from(!self.contains(row));
        self.words[usize::from(row / 64)] |= 1 << (row % 64);
    }

    pub fn clear(&mut self) {
        if std::mem::take(&mut self.len) > 0 {
            self.words.fill(0);
        }
    }

    /// Appends the rows.
    pub fn list(&self, out: &mut Vec<u16>) {
        list_few_bits(self.words.iter().copied(), self.len, out);
    }
}
