//! Colours code: shell with the engine's own parser, the rest with syntect. No span crosses a line
//! end.

use crate::engine::shell::after_prompt;
use crate::engine::shell::{self, Token};
use crate::site::html::{Html, Markup};
use std::sync::LazyLock;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

/// syntect's patterns can take very long on one huge line or block, which then stays plain.
const LONGEST_LINE: usize = 2000;
const LARGEST_BLOCK: usize = 100_000;

const SHELLS: &[&str] = &[
    "bash",
    "sh",
    "shell",
    "shell-script",
    "shellscript",
    "zsh",
    "ksh",
    "slurm",
    "sbatch",
    "sl",
];
/// Commands after a prompt, with their output.
const SESSIONS: &[&str] = &[
    "console",
    "shell-session",
    "shellsession",
    "sh-session",
    "bash-session",
];
/// Markdown's grammar would load those of all other languages.
const UNCOLOURED: &[&str] = &["text", "txt", "plain", "none", "markdown", "md"];

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    let classes = [
        ("comment", "c"),
        ("entity.name.tag", "o"),
        ("string", "s"),
        ("keyword.operator", ""),
        ("keyword", "k"),
        ("storage", "k"),
        ("constant", "v"),
        ("entity.name", "o"),
    ];
    classes
        .into_iter()
        .filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class)))
        .collect()
});

pub(super) fn is_shell(language: &str) -> bool {
    SHELLS.contains(&language) || SESSIONS.contains(&language)
}

fn span(out: &mut String, class: &str, text: &str) {
    for line in text.split_inclusive('\n') {
        let words = line.trim_end_matches('\n');
        let coloured = !class.is_empty() && !words.is_empty();
        out.extend(
            ["<span class=\"", class, "\">"]
                .into_iter()
                .filter(|_| coloured),
        );
        words.write(out);
        out.extend(
            ["</span>"]
                .into_iter()
                .filter(|_| coloured)
                .chain([&line[words.len()..]]),
        );
    }
}

pub(super) fn colour(language: &str, code: &str) -> Html {
    let mut out = String::with_capacity(2 * code.len());
    if SESSIONS.contains(&language) {
        for line in code.split_inclusive('\n') {
            let command = after_prompt(line).unwrap_or_default();
            span(
                &mut out,
                if command.is_empty() { "" } else { "prompt" },
                &line[..line.len() - command.len()],
            );
            colour_shell(&mut out, command);
        }
    } else if is_shell(language) {
        colour_shell(&mut out, code);
    } else if let Some(coloured) = colour_other(language, code) {
        out = coloured;
    } else {
        code.write(&mut out);
    }
    Html::trusted(out)
}

fn colour_shell(out: &mut String, code: &str) {
    let mut done = 0;
    for shell::Marked { span: range, token } in shell::parse(code).tokens {
        let class = match token {
            Token::Comment if range.of(code).starts_with("#SBATCH") => "directive",
            Token::Comment => "c",
            Token::Keyword => "k",
            Token::Quoted => "s",
            Token::Variable => "v",
            Token::Option => "o",
        };
        span(out, "", &code[done..range.start]);
        span(out, class, range.of(code));
        done = range.end;
    }
    span(out, "", &code[done..]);
}

fn colour_other(language: &str, code: &str) -> Option<String> {
    let wanted = !language.is_empty()
        && !UNCOLOURED.contains(&language)
        && code.len() < LARGEST_BLOCK
        && code.lines().all(|line| line.len() < LONGEST_LINE);
    let mut state = ParseState::new(wanted.then(|| SYNTAXES.find_syntax_by_token(language))??);
    let (mut out, mut stack) = (String::new(), ScopeStack::new());
    let class = |stack: &ScopeStack| {
        stack
            .scopes
            .iter()
            .rev()
            .find_map(|&scope| CLASSES.iter().find(|(known, _)| known.is_prefix_of(scope)))
            .map_or("", |&(_, class)| class)
    };
    for line in code.split_inclusive('\n') {
        let (mut done, mut current) = (0, class(&stack));
        for (at, operation) in state.parse_line(line, &SYNTAXES).ok()? {
            stack.apply(&operation).ok()?;
            if class(&stack) != current {
                span(
                    &mut out,
                    std::mem::replace(&mut current, class(&stack)),
                    line.get(done..at)?,
                );
                done = at;
            }
        }
        span(&mut out, current, line.get(done..)?);
    }
    Some(out)
}
