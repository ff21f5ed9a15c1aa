//! A word among the directives that is not an option.

use super::{Argument, Request};
use crate::engine::finding::{Edit, Finding, rules};
use crate::engine::text::{Span, among, code};

rules! {
    /// Every word on an `#SBATCH` line must be an option or its value. Quote a value that has spaces, and start a
    /// comment with `#`.
    STRAY_WORD = "stray-word", Error, Refused, "A directive holds a word that is not an option.";
}

fn follows(word: &Argument, before: &Argument) -> bool {
    before.span.end + 1 == word.span.start
}

/// Explains the word at `index`. `request` holds the options that were read before it.
pub fn explain(words: &[Argument], index: usize, request: &Request) -> Option<Finding> {
    let (earlier, rest) = words.split_at_checked(index)?;
    let word = rest.first()?;
    let message = format!(
        "{} is not an option, so sbatch refuses the script. Quote a value that has spaces, and start a comment with `#`.",
        code(&word.text)
    );
    let finding = STRAY_WORD.says(message).at(word.span);
    let Some(before) = earlier.last().filter(|before| follows(word, before)) else {
        return Some(finding);
    };
    let Some(setting) = request
        .settings
        .iter()
        .find(|setting| setting.span.end == before.span.end)
    else {
        return Some(finding);
    };
    let space = Span::new(before.span.end, word.span.start);
    let is_unit = among(setting.name, "mem mem-per-cpu mem-per-gpu tmp")
        && among(&word.text.to_ascii_uppercase(), "K M G T KB MB GB TB");
    if among(setting.name, "job-name comment") && !setting.text.starts_with('-') {
        return Some(finding.propose(
            "Put the words in quotes",
            quoted(before, &setting.text, rest).unwrap_or_default(),
        ));
    }
    Some(if is_unit || before.text.ends_with(',') {
        finding.propose("Remove the space", vec![Edit::new(space, "")])
    } else if among(&before.text, "--exclusive --nice") {
        finding.propose("Join them with `=`", vec![Edit::new(space, "=")])
    } else {
        finding.offer(
            "Make the rest a comment",
            vec![Edit::new(Span::at(word.span.start), "# ")],
        )
    })
}

/// Quotes around a value and the plain words that follow it.
fn quoted(holder: &Argument, value: &str, rest: &[Argument]) -> Option<Vec<Edit>> {
    let mut last = holder;
    for word in rest {
        if !follows(word, last) || word.text.starts_with('-') {
            break;
        }
        if word.written != word.text {
            return None;
        }
        last = word;
    }
    let start = holder
        .ending(value)
        .filter(|_| holder.written == holder.text)?
        .start;
    Some(vec![
        Edit::new(Span::at(start), "\""),
        Edit::new(Span::at(last.span.end), "\""),
    ])
}
