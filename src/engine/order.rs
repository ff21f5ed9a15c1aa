//! Sorting.

/// Least first, and stable. With one type of key, all callers share one copy of the sorting code in the download.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> u64) {
    items.sort_by_cached_key(rank);
}

/// The rank that puts the greatest first.
pub fn descending(rank: u64) -> u64 {
    u64::MAX - rank
}
