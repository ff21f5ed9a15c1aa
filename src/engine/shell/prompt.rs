//! Prompts in a copied terminal session.

use crate::engine::text::BYTE_ORDER_MARK;

/// No prompt is longer.
const LONGEST: usize = 120;

/// What follows a shell prompt such as `$ `, `alice@login:~$ ` or `(env) [alice@login dir]$ `.
pub fn after_prompt(line: &str) -> Option<&str> {
    let line = without_environment(line.trim_start_matches([BYTE_ORDER_MARK, ' ']));
    if let Some(command) = line.strip_prefix("$> ") {
        return Some(command);
    }
    // A manual writes `<user>@login`.
    let is_gap = |at: usize| line.get(at..).is_some_and(|rest| rest.starts_with(">@"));
    let (at, mark) = line
        .char_indices()
        .take(LONGEST)
        .find(|&(at, c)| matches!(c, '$' | '%' | '>' | '#' | '❯') && !is_gap(at))?;
    let before = line.get(..at)?.trim_end();
    let after = line.get(at + mark.len_utf8()..)?;

    let names_host = before.split(' ').next()?.contains('@') && before.split(' ').count() <= 2;
    let is_one_word = !matches!(mark, '>' | '#') && before.len() == at && !before.contains(' ');
    let is_code =
        before.contains(['=', '"', '\'']) || (before.contains('<') && !before.contains(">@"));
    let stands_apart = after.is_empty() || after.starts_with([' ', '\r', '\n']);
    let is_prompt = is_bracketed(before) || (stands_apart && (names_host || is_one_word));
    (is_prompt && !is_code).then(|| after.trim_start_matches(' '))
}

/// Conda and venv put `(name) ` in front of the prompt.
fn without_environment(line: &str) -> &str {
    match line
        .strip_prefix('(')
        .and_then(|rest| rest.split_once(") "))
    {
        Some((name, rest)) if !name.contains(' ') => rest,
        _ => line,
    }
}

/// `[alice@login dir]`, as opposed to the shell's own tests.
fn is_bracketed(text: &str) -> bool {
    let is_test = text.starts_with("[ ") || text.starts_with("[[");
    text.starts_with('[') && text.ends_with(']') && !is_test
}
