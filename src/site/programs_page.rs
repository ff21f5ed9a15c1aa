//! The page that shows how to make each known program resume.

use super::literal::shielded;
use crate::admin::file::Loaded;
use crate::engine::policy::{Field, Program, Rerun};
use crate::engine::restart::catalogue;

const SECTIONS: [(Field, &str); 7] = [
    (Field::Simulation, "Simulation"),
    (Field::Learning, "Machine learning"),
    (Field::Biology, "Genomics and imaging"),
    (Field::Workflows, "Workflow managers"),
    (Field::Profilers, "Profilers"),
    (Field::Files, "Archives and downloads"),
    (Field::Building, "Building and installing"),
];

const INTRODUCTION: &str = "# Restarting programs

A job that is interrupted runs again from its first line. This page says what each program does then, and how to make it
go on from where it stopped. The checker knows the same facts. Put your own names in place of those that
start with `your_`.
";

pub fn markdown(policies: &[Loaded]) -> String {
    let mut text = String::from(INTRODUCTION);
    for Loaded { policy, .. } in policies {
        let title = format!("Programs of {}", shielded(&policy.cluster.name));
        text += &section(&title, policy.programs.iter());
    }
    for (field, title) in SECTIONS {
        let rows = catalogue::built_in().iter();
        text += &section(title, rows.filter(|row| row.field == field));
    }
    text + "\n[All findings](../index.md)\n"
}

fn section<'a>(title: &str, rows: impl Iterator<Item = &'a Program>) -> String {
    let (with_advice, plain): (Vec<_>, Vec<_>) = rows.partition(|row| !row.advice.is_empty());
    if with_advice.is_empty() && plain.is_empty() {
        return String::new();
    }
    let mut text = format!("\n## {title}\n");
    text.extend(with_advice.into_iter().map(entry));
    if !plain.is_empty() {
        text += &format!("\n### {title}: nothing to change\n\n");
        text += "| Program | On a restart | Source |\n|---|---|---|\n";
        text.extend(plain.into_iter().map(table_row));
    }
    text
}

fn entry(row: &Program) -> String {
    let mut text = format!(
        "\n### {}\n\n{}\n",
        shielded(&row.name),
        shielded(&row.explanation())
    );
    if !row.safe_way.is_empty() {
        text += &format!("\n{}\n", code_block(&row.safe_way));
    }
    if !row.source.is_empty() {
        text += &format!("\nSource: {}\n", shielded(&row.source));
    }
    text
}

fn table_row(row: &Program) -> String {
    let behaviour = match row.rerun {
        _ if !row.behaviour.is_empty() => &row.behaviour,
        _ if row.launches_after.is_some() => "It starts another program, which decides.",
        Rerun::Resumes => "It goes on by itself.",
        Rerun::Serves | Rerun::Attended => "It is a server, and drops its users.",
        _ => "It runs again.",
    };
    let cells = [row.name.as_str(), behaviour, &row.source].map(shielded);
    format!("| {} |\n", cells.join(" | "))
}

/// The fence is longer than any row of backticks in the code.
fn code_block(code: &str) -> String {
    let longest = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 3);
    format!("{fence}bash check=skip\n{}\n{fence}", code.trim_end())
}
