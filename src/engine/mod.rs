//! Everything that decides an answer. Pure: no files, clock or DOM.

pub mod aftermath;
pub mod association;
pub mod check;
pub mod fairshare;
pub mod finding;
pub mod fixes;
pub mod limits;
pub mod link;
pub mod order;
pub mod plan;
pub mod policy;
pub mod registry;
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
