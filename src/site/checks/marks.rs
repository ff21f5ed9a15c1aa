//! What an example's marks ask for: `check=wrong`, `check=skip` and `cluster=ID`.

use super::examples::{self, Checked, Fault};
use crate::engine::policy::Policy;
use crate::engine::text::closest;
use crate::site::attributes::Attributes;
use crate::site::pattern::pattern;

const CODE: &str = "example";
const MARKS: [&str; 2] = ["check", "cluster"];
/// How a comment opens and closes in Markdown, MDX, MyST and reStructuredText.
const COMMENTS: &[(&str, &str)] = &[("<!--", "-->"), ("{/*", "*/}"), ("%", ""), ("..", "")];

pattern!(DIRECTIVE_OPTION = r"^:([\w-]+):(?:\s+(.*))?$");

/// The marks in a line such as `<!-- clusterdocs: check=skip -->`, which stands above an example.
pub fn in_comment(line: &str) -> Option<&str> {
    let inside = |&(opening, closing)| line.trim().strip_prefix(opening)?.strip_suffix(closing);
    let comment: &str = COMMENTS.iter().find_map(inside)?;
    comment.trim_start().strip_prefix("clusterdocs:")
}

/// The marks in a line such as `:class: check-skip`. None if it is no option of a directive.
pub fn in_directive_option(line: &str) -> Option<String> {
    let option = DIRECTIVE_OPTION.captures(line.trim_end())?;
    let value = option.get(2).map_or("", |value| value.as_str());
    Some(match &option[1] {
        // Sphinx refuses options that it does not know, but takes any class.
        "class" => {
            let classes = value.split_whitespace();
            let checks = classes.filter_map(|class| class.strip_prefix("check-"));
            checks.map(|check| format!("check={check} ")).collect()
        }
        key if MARKS.contains(&key) => format!("{key}={value}"),
        _ => String::new(),
    })
}

/// Those against which a page's examples are checked.
pub struct Clusters<'a> {
    /// The default comes first.
    pub policies: &'a [Policy],
    /// The names that an example may give.
    pub ids: &'a [String],
    pub of_page: Option<&'a str>,
    /// Whether the first was chosen as the default.
    pub has_default: bool,
}

#[derive(Default)]
pub struct Judged {
    pub faults: Vec<Fault>,
    pub doubts: Vec<Fault>,
    pub unread: Vec<Fault>,
    /// Of the link that opens it in the checker. None if it is no job, or was not checked.
    pub fragment: Option<String>,
}

fn of_fence(message: impl ToString) -> Fault {
    Fault {
        offset: None,
        code: CODE,
        message: message.to_string(),
    }
}

/// A fence has other options too, so only a near miss is a mistake.
fn misspelt(key: &str) -> Option<Fault> {
    let near = closest(key, MARKS).filter(|&near| near != key)?;
    Some(of_fence(format!(
        "`{key}` is unknown; did you mean `{near}`?"
    )))
}

impl Clusters<'_> {
    /// A name that no policy has would switch the checks off.
    pub fn unknown(&self, name: &str) -> Option<Fault> {
        if self.ids.is_empty() || self.ids.iter().any(|id| id == name) {
            return None;
        }
        let advice = match closest(name, self.ids.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("name one of: {}", self.ids.join(", ")),
        };
        Some(of_fence(format!(
            "no policy is named `{name}`, so nothing is checked against it; {advice}"
        )))
    }

    pub fn judge(&self, marks: &Attributes, text: &str) -> Judged {
        let mut judged = Judged::default();
        let keys = marks.pairs.iter().map(|(key, _)| key.as_str());
        judged.faults.extend(keys.filter_map(misspelt));
        let named = marks.get("cluster").or(self.of_page);
        match marks.get("check") {
            Some("skip") => return judged,
            // Another cluster's refusal would show nothing: it may just lack the partition.
            Some("wrong") => {
                if let Some(checked) = self.on_usual(named, text) {
                    let complaint = "this example is marked as wrong, but the policy takes it";
                    (judged.faults).extend(checked.is_beyond_doubt().then(|| of_fence(complaint)));
                    judged.fragment = Some(checked.fragment);
                }
                return judged;
            }
            Some(other) => judged.faults.push(of_fence(format!(
                "`check={other}` is unknown; write `check=wrong` or `check=skip`"
            ))),
            None => {}
        }
        if let Some(checked) = self.on_any(named, text) {
            judged.faults.extend(checked.faults);
            judged.doubts = checked.doubts;
            judged.unread = checked.unread;
            judged.fragment = Some(checked.fragment);
        }
        judged
    }

    fn on_usual(&self, named: Option<&str>, text: &str) -> Option<Checked> {
        let policy = match named {
            Some(name) => self.policies.iter().find(|policy| policy.id == name),
            None => self.policies.first(),
        };
        examples::check(self.policies, policy?, text)
    }

    /// The check on the first cluster that takes the example, else on the usual one.
    fn on_any(&self, named: Option<&str>, text: &str) -> Option<Checked> {
        let usual = self.on_usual(named, text)?;
        if usual.is_taken() || named.is_some() || self.has_default {
            return Some(usual);
        }
        let check = |policy: &Policy| examples::check(self.policies, policy, text);
        let mut others = self.policies.iter().skip(1).filter_map(check);
        Some(others.find(Checked::is_taken).unwrap_or(usual))
    }
}
