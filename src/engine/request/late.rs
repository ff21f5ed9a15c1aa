//! Directives below the first command.

use super::directives::{Spelling, lookalike, moved};
use super::shebang;
use crate::engine::finding::{Applicability, Finding, rules};
use crate::engine::shell::{self, Command};
use crate::engine::text::{Excerpt, Span, code, indentation, lines_at};

rules! {
    /// sbatch stops looking for `#SBATCH` at the first line that is neither empty nor a comment, and says nothing.
    /// Even `set -e` or a variable ends the header. Put all directives first.
    LATE_DIRECTIVE = "late-directive", Warning, Runs, "A directive below the first command is ignored.";
}

/// `header_end` is the start of the first line that is neither empty nor a comment.
pub fn check(source: &Excerpt, header_end: usize, input: &str, findings: &mut Vec<Finding>) {
    let body = source.text.get(header_end..).unwrap_or_default();
    if !body.contains("#SBATCH") {
        return;
    }
    let parsed = shell::parse(body);
    let is_understood = parsed.problem.is_none() && shebang::other_language(&source.text).is_none();
    let script_end = end_of_script(body, &parsed);
    let message = format!(
        "Slurm ignores this directive, because it stopped reading at {}.",
        code(body.lines().next().unwrap_or_default())
    );
    let is_directive =
        |line: &str| lookalike(line).is_some_and(|found| found.spelling == Spelling::Exact);
    for (at, line) in lines_at(body).filter(|(_, line)| is_directive(line)) {
        let is_comment = parsed.is_comment_at(at + indentation(line));
        // In a string or a here-document it belongs to a script that this one writes.
        if parsed.is_in_document(at) || (is_understood && !is_comment) {
            continue;
        }
        let start = header_end + at;
        let edits = if is_comment {
            moved(source, Span::over(start, line), header_end, input)
        } else {
            Vec::new()
        };
        let stands_alone = parsed.problem.is_none() && !parsed.is_in_command(at);
        let applicability = Applicability::if_sure(at < script_end && stands_alone);
        let shown = source.span(Span::over(start, line.trim_end()));
        findings.push(LATE_DIRECTIVE.says(&message).at(shown).with_fix(
            applicability,
            "Move it above the first command",
            edits,
        ));
    }
}

/// What stands below an `exit` or a second `#!` line was put aside, or belongs to another script.
fn end_of_script(body: &str, parsed: &shell::Script) -> usize {
    let is_exit = |command: &&Command| command.program() == Some("exit");
    let exit = parsed.commands.iter().find(is_exit);
    let second =
        lines_at(body).find(|&(at, line)| shebang::is_shebang(line) && parsed.is_comment_at(at));
    let exit_at = exit.map_or(body.len(), |exit| exit.span.start);
    let second_at = second.map_or(body.len(), |(at, _)| at);
    exit_at.min(second_at)
}
