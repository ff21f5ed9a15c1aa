//! Python's methods of strings and dicts. `pycompat` has most, and the rest are here.

use crate::site::pattern::pattern;
use crate::site::titles::capitalised;
use minijinja::value::from_args;
use minijinja::{Error, State, Value};
use minijinja_contrib::pycompat;
use regex::Captures;

pattern!(FIELD = r"\{\{|\{(?<position>\d*)(?::(?<spec>[^{}]*))?\}");

const WIDEST_PADDING: usize = 1000;

pub fn call(state: &mut State, value: &Value, name: &str, args: &[Value]) -> Result<Value, Error> {
    if value.is_undefined() {
        return Ok(Value::UNDEFINED);
    }
    let Some(text) = value.as_str() else {
        return pycompat::unknown_method_callback(state, value, name, args);
    };
    Ok(match name {
        "format" if text.contains("%}") => {
            let (text, args) = without_percentages(text, args);
            pycompat::unknown_method_callback(state, &text.into(), name, &args)?
        }
        "removeprefix" => {
            let (prefix,): (&str,) = from_args(args)?;
            text.strip_prefix(prefix).unwrap_or(text).into()
        }
        "removesuffix" => {
            let (suffix,): (&str,) = from_args(args)?;
            text.strip_suffix(suffix).unwrap_or(text).into()
        }
        "rsplit" => {
            let (separator, most): (&str, Option<usize>) = from_args(args)?;
            let pieces = most.map_or(usize::MAX, |most| most.saturating_add(1));
            let mut parts: Vec<&str> = text.rsplitn(pieces, separator).collect();
            parts.reverse();
            parts.into_iter().collect()
        }
        "partition" => {
            let (separator,): (&str,) = from_args(args)?;
            let parts = text
                .split_once(separator)
                .map(|(before, after)| [before, separator, after]);
            parts.unwrap_or([text, "", ""]).into_iter().collect()
        }
        "title" => {
            let words = text.split_inclusive(|c: char| !c.is_alphabetic());
            words
                .map(|word| capitalised(&word.to_lowercase()))
                .collect::<String>()
                .into()
        }
        "ljust" => format!("{text}{}", padding(text, args, ' ')?).into(),
        "rjust" => format!("{}{text}", padding(text, args, ' ')?).into(),
        "zfill" => {
            let digits = text.trim_start_matches(['+', '-']);
            let sign = &text[..text.len() - digits.len()];
            format!("{sign}{}{digits}", padding(text, args, '0')?).into()
        }
        _ => pycompat::unknown_method_callback(state, value, name, args)?,
    })
}

/// What fills the text up to the width in the arguments.
fn padding(text: &str, args: &[Value], usual: char) -> Result<String, Error> {
    let (width, filler): (usize, Option<char>) = from_args(args)?;
    let missing = width
        .min(WIDEST_PADDING)
        .saturating_sub(text.chars().count());
    Ok(filler.unwrap_or(usual).to_string().repeat(missing))
}

/// Turns `{:.0%}` into `{:.0f}%`, and its argument into a hundred times as much.
fn without_percentages(text: &str, args: &[Value]) -> (String, Vec<Value>) {
    let mut scaled = args.to_vec();
    let mut unnumbered = 0..;
    let text = FIELD.replace_all(text, |field: &Captures| {
        let Some(written) = field.name("position").map(|it| it.as_str()) else {
            return field[0].to_owned();
        };
        let position = written.parse().ok().or_else(|| unnumbered.next());
        let spec = field
            .name("spec")
            .and_then(|it| it.as_str().strip_suffix('%'));
        let (Some(spec), Some(position)) = (spec, position) else {
            return field[0].to_owned();
        };
        if let Some(Ok(share)) = args.get(position).cloned().map(f64::try_from) {
            scaled[position] = (100.0 * share).into();
        }
        format!("{{{written}:{spec}f}}%")
    });
    (text.into_owned(), scaled)
}
