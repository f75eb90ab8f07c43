//! Spreading a system's work over the threads, where there are any.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

#[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is only one thread"))]
pub(crate) fn threads(parallel: bool) -> usize {
    #[cfg(feature = "rayon")]
    if parallel {
        return rayon::current_num_threads();
    }
    1
}

#[cfg_attr(not(feature = "rayon"), expect(unused_variables, reason = "there is only one thread"))]
pub(crate) fn for_each<T: Send>(
    items: &mut [T],
    parallel: bool,
    work: impl Fn((usize, &mut T)) + Send + Sync,
) {
    #[cfg(feature = "rayon")]
    if parallel {
        return items.par_iter_mut().enumerate().for_each(work);
    }
    items.iter_mut().enumerate().for_each(work)
}
