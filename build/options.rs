//! Turns the table of Slurm's options into Rust, so that a slip in a row or in a lookup stops the build.

use crate::Result;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

const TABLE: &str = "src/engine/request/options.txt";

struct Row<'a> {
    /// The name under which Slurm stores the option.
    stored_as: &'a str,
    /// A `Class`, as Rust.
    class: String,
    /// A `Spec`, as Rust.
    spec: String,
}

pub fn generate(out: &Path) -> Result<()> {
    println!("cargo::rerun-if-changed={TABLE}");
    let table = std::fs::read_to_string(TABLE)?;
    let mut rows = Vec::new();
    for (number, line) in (1..).zip(table.lines()) {
        if !line.starts_with('#') {
            rows.push(row(line).map_err(|why| format!("{TABLE}:{number}: {why}"))?);
        }
    }
    let mut classes = BTreeMap::new();
    for row in &rows {
        let name = row.stored_as;
        if *classes.entry(name).or_insert(&row.class) != &row.class {
            return Err(format!("{TABLE}: the rows of `{name}` differ in class or doubt").into());
        }
    }

    let mut rust = String::from("options! {\n");
    for (name, class) in classes {
        writeln!(rust, "    {} = {name:?}, {class};", variant(name))?;
    }
    rust += "}\n\nstatic TABLE: &[Spec] = &[\n";
    for row in &rows {
        writeln!(rust, "    {},", row.spec)?;
    }
    rust += "];\n";
    Ok(std::fs::write(out.join("options.rs"), rust)?)
}

fn row(line: &str) -> Result<Row<'_>> {
    let (line, doubt) = line.split_once(" # ").unwrap_or((line, ""));
    let cells: Vec<&str> = line.split_whitespace().collect();
    let [
        names,
        letter,
        argument,
        commands,
        range,
        value,
        kind,
        rest @ ..,
    ] = cells.as_slice()
    else {
        return Err("a row has at least seven cells, of which the last is its class".into());
    };
    let class = class(kind, doubt)?;
    let (name, stored_as) = names.split_once('=').unwrap_or((names, names));
    let variables: Result<Vec<String>> = rest.iter().map(|cell| variable(cell)).collect();
    let fields = [
        format!("name: {name:?}"),
        format!("option: Opt::{}", variant(stored_as)),
        format!("short: {:?}", short(letter)?),
        format!("takes: Takes::{}", takes(argument)?),
        format!("tools: {}", tools(commands)?),
        format!("releases: {}", releases(range)?),
        format!("grammar: Grammar::{}", grammar(value)),
        format!("variables: &[{}]", variables?.join(", ")),
    ];
    let spec = format!("Spec {{ {} }}", fields.join(", "));
    Ok(Row {
        stored_as,
        class,
        spec,
    })
}

fn class(cell: &str, doubt: &str) -> Result<String> {
    let name = variant(cell);
    match (cell, doubt) {
        ("decides" | "inspected" | "inert" | "listed", "") => Ok(format!("Class::{name}")),
        ("decides" | "inspected" | "inert" | "listed", _) => {
            Err(format!("`{cell}` takes no doubt").into())
        }
        ("warned" | "stops" | "stops-spread", "") => {
            Err(format!("`{cell}` needs a doubt, after ` # `").into())
        }
        ("warned" | "stops" | "stops-spread", _) => Ok(format!("Class::{name}({doubt:?})")),
        _ => Err(format!("`{cell}` is no class").into()),
    }
}

/// `MemPerCpu` for `mem-per-cpu`.
pub fn variant(name: &str) -> String {
    let mut variant = String::new();
    for word in name.split('-') {
        let mut letters = word.chars();
        variant.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        variant.extend(letters);
    }
    variant
}

fn short(cell: &str) -> Result<Option<char>> {
    match cell {
        "-" => Ok(None),
        letter => Ok(Some(letter.parse()?)),
    }
}

fn takes(cell: &str) -> Result<&'static str> {
    match cell {
        "-" => Ok("Nothing"),
        "=" => Ok("Value"),
        "?" => Ok("OptionalValue"),
        _ => Err(format!("the argument is `{cell}`, not `-`, `=` or `?`").into()),
    }
}

fn tools(letters: &str) -> Result<String> {
    let mut tools = Vec::new();
    for letter in letters.chars() {
        tools.push(match letter {
            'b' => "Tool::Sbatch",
            'a' => "Tool::Salloc",
            'r' => "Tool::Srun",
            _ => return Err(format!("a tool is `{letter}`, not `b`, `a` or `r`").into()),
        });
    }
    Ok(format!("&[{}]", tools.join(", ")))
}

fn releases(cell: &str) -> Result<String> {
    let (start, end) = cell.split_once('<').unwrap_or((cell, ""));
    let bound = |text, open| version(if matches!(text, "" | "-") { open } else { text });
    Ok(format!(
        "{}..{}",
        bound(start, "0.0")?,
        bound(end, "255.0")?
    ))
}

fn version(text: &str) -> Result<String> {
    let (year, month) = text.split_once('.').ok_or("a release is like `23.02`")?;
    let year: u8 = year.parse()?;
    let month: u8 = month.parse()?;
    Ok(format!("Version({year}, {month})"))
}

/// The compiler checks that a named grammar exists.
fn grammar(cell: &str) -> String {
    let words = |list: &str| format!("&{:?}", list.split('|').collect::<Vec<_>>());
    if cell == "-" {
        "Any".into()
    } else if let Some(list) = cell.strip_prefix("some:") {
        format!("SomeOf({})", words(list))
    } else if cell.contains('|') {
        format!("AllOf({})", words(cell))
    } else {
        variant(cell)
    }
}

fn variable(cell: &str) -> Result<String> {
    let (readers, name) = cell.split_once(':').ok_or("a variable is like `b:NAME`")?;
    let tools = tools(readers)?;
    Ok(format!("Variable {{ name: {name:?}, tools: {tools} }}"))
}
