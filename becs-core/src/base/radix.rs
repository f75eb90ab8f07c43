//! Sorting by entity in linear time.

/// Below this, comparing is quicker than counting.
const FEW: usize = 512;
const MOST_BITS: u32 = 11;

/// Sorts `items`, whose order must agree with that of their keys. `spare` is only room to work in.
pub fn sort<T: Copy + Ord>(items: &mut Vec<T>, spare: &mut Vec<T>, key: impl Fn(&T) -> u32) {
    if items.len() < FEW || items.is_sorted() {
        return items.sort_unstable();
    }
    let bits = u32::BITS - items.iter().fold(1, |any, item| any | key(item)).leading_zeros();
    let width = bits.div_ceil(bits.div_ceil(MOST_BITS));
    spare.resize(items.len(), items[0]);
    for shift in (0..bits).step_by(width as usize) {
        let digit = |item: &T| (key(item) >> shift & ((1 << width) - 1)) as usize % (1 << MOST_BITS);
        let (mut places, mut next) = ([0_usize; 1 << MOST_BITS], 0);
        items.iter().for_each(|item| places[digit(item)] += 1);
        places[..1 << width].iter_mut().for_each(|place| next += std::mem::replace(place, next));
        for item in items.iter() {
            spare[places[digit(item)]] = *item;
            places[digit(item)] += 1;
        }
        std::mem::swap(items, spare);
    }
    // Items of one key have kept their order, which is usually the right one.
    if !items.is_sorted() {
        items.chunk_by_mut(|one, other| key(one) == key(other)).for_each(<[T]>::sort_unstable);
    }
}

#[cfg(test)]
mod tests {
    use crate::base::digest::mix;

    #[test]
    fn it_agrees_with_comparing() {
        for (len, keys) in [(0, 1), (100, 50), (3000, 1), (3000, 700), (3000, 1 << 17), (3000, 1 << 32)] {
            let mut items = Vec::from_iter((1..=len).map(|at| ((mix(at) % keys) as u32, mix(!at))));
            let mut expected = items.clone();
            expected.sort();
            super::sort(&mut items, &mut vec![(1, 1); 9], |item| item.0);
            assert_eq!(items, expected, "{len} items with keys below {keys}");
        }
    }
}
