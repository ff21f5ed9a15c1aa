//! Everything that decides an answer. Pure: no files, clock or DOM.

pub mod aftermath;
pub mod check;
pub mod fairshare;
pub mod finding;
pub mod fixes;
pub mod limits;
pub mod link;
pub mod policy;
pub mod request;
pub mod restart;
pub mod routing;
pub mod rules;
pub mod search;
pub mod shell;
pub mod table;
pub mod text;
pub mod unchecked;
pub mod units;

/// A stable sort. With one type of key, all callers share one copy of the algorithm in the browser's download.
fn sort_by_rank<T>(items: &mut [T], rank: impl FnMut(&T) -> (u64, u64)) {
    items.sort_by_cached_key(rank);
}
