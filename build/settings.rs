//! Turns the table of Slurm's settings into Rust: every row for import, and the unchecked ones for the engine.

use crate::Result;
use crate::options::variant;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

const TABLE: &str = "src/engine/policy/settings.txt";

/// The items of three lists, as Rust.
#[derive(Default)]
struct Lists {
    classes: String,
    unmodelled: String,
    gaps: String,
}

#[derive(Default)]
struct Reader {
    scope: String,
    /// Scopes with their lower-case names.
    seen: BTreeSet<(String, String)>,
    with_flags: BTreeSet<(String, String)>,
    lists: Lists,
}

pub fn generate(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let table = std::fs::read_to_string(TABLE)?;
    let mut reader = Reader::default();
    for (number, line) in (1..).zip(table.lines()) {
        reader
            .line(line)
            .map_err(|why| format!("{TABLE}:{number}: {why}"))?;
    }
    let lists = reader.lists;
    let for_import = format!(
        "static CLASSES: &[(Scope, &str, Class)] = &[\n{}];\n\ngaps! {{\n{}}}\n",
        lists.classes, lists.gaps
    );
    std::fs::write(out.join("classes.rs"), for_import)?;
    let for_engine = format!("&[\n{}]\n", lists.unmodelled);
    Ok(std::fs::write(out.join("unmodelled.rs"), for_engine)?)
}

impl Reader {
    fn line(&mut self, line: &str) -> Result<()> {
        let cells: Vec<&str> = line.split_whitespace().collect();
        match cells.as_slice() {
            [] => Ok(()),
            [first, ..] if first.starts_with('#') => Ok(()),
            [heading] => {
                let scope = heading.strip_prefix('[').and_then(|s| s.strip_suffix(']'));
                self.scope = variant(scope.ok_or("a row needs a class")?);
                Ok(())
            }
            [name, class @ ..] => self.row(name, class),
        }
    }

    fn row(&mut self, name: &str, cells: &[&str]) -> Result<()> {
        let (scope, lower) = (self.scope.clone(), name.to_lowercase());
        if !self.seen.insert((scope.clone(), lower.clone())) {
            return Err(format!("`{name}` has a row already").into());
        }
        if let Some((key, _)) = lower.split_once('=')
            && !self.with_flags.contains(&(scope.clone(), key.into()))
        {
            return Err("a flag comes after its key, whose class is `flags`".into());
        }
        let class = match cells {
            ["modelled"] => "Modelled".into(),
            ["inert"] => "Inert".into(),
            ["flags"] => {
                self.with_flags.insert((scope.clone(), lower));
                "Flags".into()
            }
            ["unchecked", stake, rest @ ..] => {
                let (default, words) = rest.split_first().unwrap_or((&"-", &[]));
                self.tell_engine(name, stake, words)?;
                let default = Some(default).filter(|&&default| default != "-");
                format!("Unchecked {{ default: {default:?} }}")
            }
            ["gap", stake, words @ ..] if !words.is_empty() => {
                self.tell_engine(name, stake, words)?;
                return Ok(writeln!(self.lists.gaps, "    {name},")?);
            }
            _ => return Err("the header of this file lists the forms of a row".into()),
        };
        let row = format!("(Scope::{scope}, {name:?}, Class::{class})");
        Ok(writeln!(self.lists.classes, "    {row},")?)
    }

    fn tell_engine(&mut self, name: &str, stake: &str, words: &[&str]) -> Result<()> {
        let (scope, stake) = (&self.scope, variant(stake));
        let words = (!words.is_empty()).then(|| words.join(" "));
        let fields = format!(
            "scope: Scope::{scope}, name: {name:?}, stake: Stake::{stake}, words: {words:?}"
        );
        Ok(writeln!(self.lists.unmodelled, "    Row {{ {fields} }},")?)
    }
}
