//! A word among the directives that is not an option.

use super::{Argument, Opt, Request};
use crate::engine::finding::{Edit, Finding, rules};
use crate::engine::text::{Span, code};

rules! {
    /// Every word on an `#SBATCH` line must be an option or its value. Quote a value that has spaces, and start a
    /// comment with `#`.
    STRAY_WORD = "stray-word", Error, Refused, "A directive holds a word that is not an option.";
}

const UNITS: &[&str] = &["K", "M", "G", "T", "KB", "MB", "GB", "TB"];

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
    if matches!(setting.option, Opt::JobName | Opt::Comment) && !setting.text.starts_with('-') {
        let edits = quoted(before, &setting.text, rest).unwrap_or_default();
        return Some(finding.propose("Put the words in quotes", edits));
    }
    let is_size = Opt::MEMORY.contains(&setting.option) || setting.option == Opt::Tmp;
    let is_unit = is_size && UNITS.contains(&word.text.to_ascii_uppercase().as_str());
    if is_unit {
        let message = "A space stands between the size and its unit, so sbatch refuses the script.";
        let finding = STRAY_WORD.says(message).at(word.span);
        return Some(finding.propose("Remove the space", vec![Edit::new(space, "")]));
    }
    Some(if before.text.ends_with(',') {
        finding.propose("Remove the space", vec![Edit::new(space, "")])
    } else if wants_attached_value(before) {
        finding.propose("Join them with `=`", vec![Edit::new(space, "=")])
    } else {
        let hash = Edit::new(Span::at(word.span.start), "# ");
        finding.offer("Make the rest a comment", vec![hash])
    })
}

/// The options whose optional value people write after a space.
pub fn wants_attached_value(option: &Argument) -> bool {
    matches!(option.text.as_str(), "--exclusive" | "--nice")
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
    if holder.written != holder.text {
        return None;
    }
    let start = holder.ending(value)?.start;
    Some(vec![
        Edit::new(Span::at(start), "\""),
        Edit::new(Span::at(last.span.end), "\""),
    ])
}
