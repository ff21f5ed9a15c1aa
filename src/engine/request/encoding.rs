//! Bytes in a script that sbatch cannot take.

use super::directives::{Form, Script};
use crate::engine::finding::{Edit, Finding, Verdict, rules};
use crate::engine::text::{self, Excerpt, Span};

rules! {
    /// Some Windows editors put three invisible bytes at the start of a file. sbatch then no longer finds the `#!`.
    /// Save the file as "UTF-8", not "UTF-8 with BOM".
    BYTE_ORDER_MARK = "byte-order-mark", Error, Refused, "The script starts with an invisible byte order mark.";
    /// sbatch refuses a script with a single Windows line end in it, and reads a file with old Mac line ends as one
    /// long line. Save it with Unix (LF) line ends, or run `dos2unix job.sh`.
    LINE_ENDS = "line-ends", Error, Refused, "The script does not have Unix line ends.";
    /// sbatch reads text. A NUL byte means a program, or text saved as UTF-16. Save the script as UTF-8.
    NOT_TEXT = "not-text", Error, Refused, "The script holds NUL bytes.";
}

pub fn nul_byte(source: &Excerpt) -> Option<Finding> {
    let at = source.text.find('\0')?;
    let message = "This is not plain text; it may be saved as UTF-16. Save it as UTF-8.";
    Some(NOT_TEXT.says(message).at(source.span(Span::over(at, "\0"))))
}

pub fn byte_order_mark(source: &Excerpt) -> Option<Finding> {
    if !source.text.starts_with(text::BYTE_ORDER_MARK) {
        return None;
    }
    let span = source.span(Span::new(0, text::BYTE_ORDER_MARK.len_utf8()));
    let finding = BYTE_ORDER_MARK
        .says("An invisible byte order mark stands before `#!`, so sbatch refuses the script.")
        .at(span);
    Some(finding.propose("Remove it", vec![Edit::new(span, "")]))
}

pub fn line_ends(script: &Script) -> Option<Finding> {
    let source = &script.source;
    let replacing_returns = |line_end: &str, replacement: &str| -> Vec<Edit> {
        source
            .text
            .match_indices(line_end)
            .map(|(at, _)| Edit::new(source.span(Span::over(at, "\r")), replacement))
            .collect()
    };
    let (finding, edits) = if source.text.contains("\r\n") {
        (windows(script.form), replacing_returns("\r\n", ""))
    } else if !source.text.trim_end().contains('\n') {
        (old_mac(), replacing_returns("\r", "\n"))
    } else {
        return None;
    };
    let first = edits.first()?.span;
    Some(finding.at(first).propose("Use Unix line ends", edits))
}

fn windows(form: Form) -> Finding {
    if matches!(form, Form::File | Form::Pasted) {
        return LINE_ENDS.says("The script has Windows line ends (CRLF), so sbatch refuses it.");
    }
    let message =
        "These lines have Windows line ends (CRLF). If the file has them too, sbatch refuses it.";
    LINE_ENDS.says(message).making(Verdict::Runs)
}

fn old_mac() -> Finding {
    LINE_ENDS
        .says("The lines end in CR alone, so Slurm sees one long line and no directive.")
        .making(Verdict::Runs)
}
