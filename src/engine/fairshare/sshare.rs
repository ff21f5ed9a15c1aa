//! Reads `sshare` in each of its forms.

use super::{Row, Tree};
use crate::engine::limits;
use crate::engine::policy::Algorithm;
use crate::engine::table::{Table, cell};
use crate::engine::text::{code, number};
use std::collections::BTreeMap;

pub const COLUMNS: &str =
    "account user rawshares normshares rawusage normusage effectvusage fairshare levelfs";
pub const COMMAND: &str = "sshare -a -l -P";

/// The figures that Slurm printed beside the raw ones.
#[derive(Clone, Copy, Default)]
struct Printed {
    share: Option<f64>,
    norm_usage: Option<f64>,
    effective: Option<f64>,
    fair_share: Option<f64>,
}

fn table(text: &str) -> Result<Table<'_>, String> {
    Table::find(text, COLUMNS)?.ok_or_else(|| {
        format!(
            "No `sshare` header was found. Paste the output of `{COMMAND}` with its first line."
        )
    })
}

pub fn parse(text: &str) -> Result<Tree, String> {
    let table = table(text)?;
    let [
        account,
        user,
        raw_shares,
        share,
        raw_usage,
        norm_usage,
        effective,
        fair_share,
        level,
    ] = [
        "account",
        "user",
        "rawshares",
        "normshares",
        "rawusage",
        "normusage",
        "effectvusage",
        "fairshare",
        "levelfs",
    ]
    .map(|name| table.column(name));
    if account.is_none() || raw_usage.is_none() || raw_shares.or(share).is_none() {
        return Err(format!(
            "The forecast needs the columns Account, RawShares and RawUsage. Run `{COMMAND}`."
        ));
    }
    let (mut rows, mut printed, mut path): (Vec<Row>, Vec<Printed>, Vec<(usize, usize)>) =
        Default::default();
    for (line, cells) in table
        .rows
        .iter()
        .filter(|(_, cells)| !cell(cells, raw_usage).is_empty())
    {
        let figure = |column| number(cell(cells, column));
        let unreadable = |column, name| {
            format!(
                "Line {line}: {name} is {}, which is not a plain whole number. Paste the output as `{COMMAND}` prints it.",
                code(cell(cells, column))
            )
        };
        let name = account
            .and_then(|column| cells.get(column))
            .copied()
            .unwrap_or_default();
        let depth = name.len() - name.trim_start().len();
        path.retain(|&(above, _)| above < depth);
        let inherits = cell(cells, raw_shares).eq_ignore_ascii_case("parent")
            || (rows.is_empty() && name.trim() == "root" && cell(cells, user).is_empty());
        let row = Row {
            account: name.trim().into(),
            user: Some(cell(cells, user))
                .filter(|user| !user.is_empty())
                .map(Into::into),
            parent: path.last().map(|&(_, index)| index),
            shares: if inherits {
                None
            } else {
                Some(
                    figure(raw_shares.or(share))
                        .ok_or_else(|| unreadable(raw_shares, "RawShares"))?,
                )
            },
            // Slurm prints whole numbers, so a point is a spreadsheet's thousands separator.
            usage: figure(raw_usage)
                .filter(|_| !cell(cells, raw_usage).contains('.'))
                .ok_or_else(|| unreadable(raw_usage, "RawUsage"))?,
            ..Row::default()
        };
        if row.user.is_none() {
            path.push((depth, rows.len()));
        }
        if path.len() > limits::NESTING {
            return Err(format!(
                "Line {line}: accounts are nested deeper than the limit of {}.",
                limits::NESTING
            ));
        }
        rows.push(row);
        printed.push(Printed {
            share: figure(share),
            norm_usage: figure(norm_usage),
            effective: figure(effective),
            fair_share: figure(fair_share),
        });
    }
    let rooted = rows
        .first()
        .ok_or("The `sshare` output has a header but no rows.")?
        .account
        == "root"
        && rows.iter().take(1).all(|row| row.user.is_none());
    if rooted && rows.iter().skip(1).any(|row| row.parent.is_none()) {
        return Err(format!(
            "A row stands outside the tree: it was added, or the spaces in front of the account names are gone. Paste the output of `{COMMAND}` unchanged."
        ));
    }
    let algorithm = algorithm(&rows, &printed, rooted, level.is_some());
    if !rooted {
        (rows, printed) = with_implied_rows(rows, printed);
    }
    let total = rows.first().map_or(0.0, |root| root.usage);
    for (row, printed) in rows
        .iter_mut()
        .zip(&printed)
        .filter(|(row, _)| row.usage == 0.0)
    {
        row.usage = (printed.norm_usage.unwrap_or(0.0) * total).min(0.999);
    }
    let mut tree = Tree {
        algorithm,
        ..Tree::new(rows)
    };
    let mut users = tree.rows.iter().filter_map(|row| row.user.as_ref());
    let first = users.next();
    let childless = |index: usize| {
        tree.rows
            .get(index + 1)
            .is_none_or(|next| next.parent != Some(index))
    };
    let hidden_users = tree
        .rows
        .iter()
        .enumerate()
        .any(|(index, row)| row.user.is_none() && row.usage > 0.0 && childless(index));
    let root_listed = tree
        .rows
        .iter()
        .any(|row| row.account == "root" && row.user.is_some());
    tree.complete =
        rooted && users.any(|other| Some(other) != first) && (root_listed || !hidden_users);
    if !tree.complete {
        take_printed_shares(&mut tree, &printed);
    }
    Ok(tree)
}

fn algorithm(
    rows: &[Row],
    printed: &[Printed],
    rooted: bool,
    has_level: bool,
) -> Option<Algorithm> {
    let classic = |is: bool| {
        if is {
            Algorithm::Classic
        } else {
            Algorithm::FairTree
        }
    };
    let by_root = printed
        .first()
        .and_then(|root| root.share)
        .filter(|_| rooted)
        .map(|share| classic(share > 0.5));
    let by_accounts = rows
        .iter()
        .zip(printed)
        .any(|(row, printed)| row.user.is_none() && printed.fair_share.is_some())
        .then_some(Algorithm::Classic);
    let by_formula = printed.iter().find_map(|row| {
        let (expected, shown) = (
            (-row.effective? / row.share? * std::f64::consts::LN_2).exp(),
            row.fair_share?,
        );
        (shown < 1.0).then(|| classic((expected - shown).abs() < 1e-4))
    });
    by_root
        .or(has_level.then_some(Algorithm::FairTree))
        .or(by_accounts)
        .or(by_formula)
}

/// Gives rows without a root (`sshare -U`, `sshare -A`) the parents that their own figures imply.
fn with_implied_rows(given: Vec<Row>, printed: Vec<Printed>) -> (Vec<Row>, Vec<Printed>) {
    let whole = |usage: f64, fraction: Option<f64>| {
        fraction
            .filter(|&fraction| fraction > 0.0)
            .map(|fraction| usage / fraction)
    };
    let tops = || {
        given
            .iter()
            .zip(&printed)
            .filter(|(row, _)| row.parent.is_none())
    };
    let total = tops()
        .find_map(|(row, printed)| whole(row.usage, printed.norm_usage.or(printed.effective)))
        .unwrap_or(0.0);
    let implied = |account: &str, parent, shares, usage| Row {
        account: account.into(),
        parent,
        shares,
        usage,
        implied: true,
        ..Row::default()
    };
    let (mut rows, mut figures, mut moved) = (
        vec![implied("root", None, None, total)],
        vec![Printed::default()],
        Vec::new(),
    );
    for (row, printed) in given.iter().zip(&printed) {
        let mut parent = row
            .parent
            .and_then(|parent| moved.get(parent).copied())
            .unwrap_or(0);
        if row.parent.is_none() && row.user.is_some() {
            parent = rows.len();
            rows.push(implied(
                &row.account,
                Some(0),
                Some(1.0),
                whole(row.usage, printed.effective).unwrap_or(row.usage),
            ));
            figures.push(Printed::default());
        }
        moved.push(rows.len());
        rows.push(Row {
            parent: Some(parent),
            ..row.clone()
        });
        figures.push(*printed);
    }
    (rows, figures)
}

/// With siblings out of sight, only Slurm's own NormShares can give a row's share.
fn take_printed_shares(tree: &mut Tree, printed: &[Printed]) {
    let classic = tree.algorithm == Some(Algorithm::Classic);
    for (row, own) in tree
        .rows
        .iter_mut()
        .zip(printed)
        .filter(|(row, _)| row.shares.is_some())
    {
        let above = row
            .level_parent
            .and_then(|parent| printed.get(parent)?.share)
            .filter(|&share| classic && share > 0.0);
        row.share = own
            .share
            .map_or(row.share, |share| share / above.unwrap_or(1.0));
    }
}

/// The same table with numbers in place of all names.
pub fn anonymous(text: &str) -> Option<String> {
    let table = table(text).ok()?;
    let kept: Vec<(usize, &str)> = COLUMNS
        .split(' ')
        .filter_map(|name| Some((table.column(name)?, name)))
        .collect();
    let mut numbers = BTreeMap::new();
    let mut out = kept
        .iter()
        .map(|column| column.1)
        .collect::<Vec<_>>()
        .join("|");
    for (_, cells) in table
        .rows
        .iter()
        .filter(|(_, cells)| !cell(cells, table.column("rawusage")).is_empty())
    {
        for (position, &(column, title)) in kept.iter().enumerate() {
            out.push(if position == 0 { '\n' } else { '|' });
            let (raw, text) = (
                cells.get(column).copied().unwrap_or_default(),
                cell(cells, Some(column)),
            );
            if title == "account" {
                out += raw.get(..raw.len() - raw.trim_start().len())?;
            }
            if text.is_empty()
                || text == "root"
                || (!matches!(title, "account" | "user")
                    && (text == "parent" || number(text).is_some()))
            {
                out += text;
            } else if matches!(title, "account" | "user") {
                let next = numbers.len() + 1;
                out += &format!(
                    "{}{}",
                    if title == "user" { "user" } else { "group" },
                    numbers.entry((title, text)).or_insert(next)
                );
            }
        }
    }
    Some(out)
}
