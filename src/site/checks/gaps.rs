//! What an example leaves to its reader or its generator.

use crate::engine::text::before;
use crate::site::pattern::pattern;
use regex::Captures;

// Gaps that authors leave for the reader.
pattern!(
    GAP = concat!(
        // `<name>`, `{name}`, `--time=`, `...`, `[options]`
        r"[<{…]|=$|\.\.\.|(^|[ =:])\[",
        // `YOUR_ACCOUNT`, `-n N`, `1-N`
        r"|(^|[ =:,_-])[A-Z][A-Z_]*[A-Z]($|[ :,_-])|[ =:][A-Z]$|\d[-%][A-Z]\b",
        // `xx`, `d-hh:mm`
        r"|[Xx]{2}|hh:mm",
        r"|(?i:your|--option|name\b|my_?(part|acc|proj)|[ =]partition$)",
        r"|(?i:[ =:](job_?id|time_?limit)\b)",
    )
);

// Its real values are in capitals too.
pattern!(MAIL_TYPE = r"^--mail-type[ =][A-Z][A-Z0-9_,]*$");
pattern!(GAP_FOR_MAIL_TYPE = r"TYPE|EVENT|OPTION|VALUE|WHEN");

// Its name is in capitals, and no gap.
pattern!(VARIABLE = r"^(?:SBATCH|SALLOC|SRUN|SLURM)_[A-Z_]+=");

// Jinja's, and a substitution of reStructuredText's.
pattern!(TEMPLATE = r"\{\{ .*? \}\}|\B\|[\w-]+\|\B");
pattern!(GENERATORS_LINE = r"(?m)^[ \t]*(?:\{%.*%\}|(?://|#) highlight-.*)[ \t]*$");
pattern!(OMITTED_LINES = r"(?m)^[ \t]*(?:[\[(]?(?:\.\.\.|…)[\])]?|<[\w .-]+>|--8<-- .*)[ \t]*$");
pattern!(
    OMITTED_OPTIONS = concat!(
        r"\b(?<tool>sbatch|salloc|srun)",
        r"(?<gap> +(?:\.\.\.|…|[\[<](?i:[a-z _-]*options?\.*)[\]>]) +)-",
    )
);

/// An example as the engine can read it. Every offset holds.
pub struct Readable {
    pub text: String,
    /// It says that it leaves options out.
    pub is_abridged: bool,
    /// Its first line is blank here, and absent for the reader.
    pub starts_with_markup: bool,
}

pub fn readable(example: &str) -> Readable {
    let text = TEMPLATE.replace_all(example, as_one_word);
    // Only between directives does a line do harm: it would end the header.
    let (header, rest) = text.split_at(text.rfind("#SBATCH").unwrap_or_default());
    let header = GENERATORS_LINE.replace_all(header, as_spaces);
    let is_abridged = OMITTED_LINES.is_match(&header) || OMITTED_OPTIONS.is_match(rest);
    let header = OMITTED_LINES.replace_all(&header, as_spaces);
    let rest = OMITTED_OPTIONS.replace_all(rest, without_gap);
    Readable {
        text: format!("{header}{rest}"),
        is_abridged,
        starts_with_markup: GENERATORS_LINE.is_match(before(example, '\n')),
    }
}

/// Whether an option, as it is written, is for the reader to complete.
pub fn has_gap(written: &str) -> bool {
    if MAIL_TYPE.is_match(written) {
        return GAP_FOR_MAIL_TYPE.is_match(written);
    }
    GAP.is_match(&VARIABLE.replace(written, "="))
}

/// `{{ name }}` would be read as three.
fn as_one_word(found: &Captures) -> String {
    format!("<{}>", "x".repeat(found[0].len() - "<>".len()))
}

fn as_spaces(found: &Captures) -> String {
    " ".repeat(found[0].len())
}

/// The gap would be taken as the script, and end the options.
fn without_gap(found: &Captures) -> String {
    format!("{}{}-", &found["tool"], " ".repeat(found["gap"].len()))
}
