//! Reads `sshare` in each of its forms, with any columns that suffice.

mod algorithm;
mod anonymous;
mod entries;
mod error;
mod nesting;
mod orphans;
mod printed;
mod shares;
mod sight;
mod usage;

pub use anonymous::anonymous;
pub use error::SshareError;

use super::{Row, Tree};
use crate::engine::policy::Algorithm;
use crate::engine::table::Column;
use entries::Listing;
use printed::Printed;

pub const COMMAND: &str = "sshare -a -l -P";

/// The name of the topmost account, and of the administrator.
pub(super) const ROOT: &str = "root";
/// What RawShares says of a row that has no shares of its own.
const PARENT_SHARES: &str = "parent";

pub fn parse(text: &str) -> Result<Tree, SshareError> {
    parse_assuming(text, Algorithm::default())
}

/// The same columns mean other things under each algorithm. `assumed` counts where the text shows none.
pub fn parse_assuming(text: &str, assumed: Algorithm) -> Result<Tree, SshareError> {
    let mut listing = Listing::read(&with_plain_spaces(text))?;
    let shown = algorithm::shown(&listing, assumed);
    let algorithm = shown.algorithm.unwrap_or(assumed);
    for entry in &mut listing.entries {
        entry
            .printed
            .complete(algorithm, shown.dampening.unwrap_or(1.0));
    }
    let has_raw_shares = listing.header.has(Column::RawShares);
    if !has_raw_shares {
        shares::restore(&mut listing, algorithm);
    }
    let is_relative = !listing.header.has(Column::RawUsage);
    if is_relative {
        usage::restore(&mut listing.entries, algorithm);
    }
    let is_one_tree = listing.has_root && listing.orphans().next().is_none();
    let may_hide_user = !listing.header.has(Column::User) && orphans::could_be_a_user(&listing);
    let (mut entries, orphans) = orphans::adopt(listing, algorithm)?;
    usage::restore_small(&mut entries);

    let (rows, printed): (Vec<Row>, Vec<Printed>) = entries
        .into_iter()
        .map(|entry| (entry.row, entry.printed))
        .unzip();
    let mut tree = Tree {
        algorithm: shown.algorithm,
        dampening: shown.dampening,
        is_relative,
        may_hide_user,
        ..Tree::new(rows)
    };
    tree.complete = is_one_tree && shares::are_all_shown(&tree, &printed, algorithm);
    if !tree.complete {
        shares::take_printed(&mut tree, &printed, algorithm);
    }
    sight::limit(&mut tree, &printed, &orphans, algorithm);
    Ok(tree)
}

/// Mail and web pages put no-break spaces in place of those that align the columns.
fn with_plain_spaces(text: &str) -> String {
    text.replace(['\u{a0}', '\u{2007}', '\u{202f}'], " ")
}
