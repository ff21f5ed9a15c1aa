//! Keeps track of the HTML blocks that are open, as Python-Markdown does. CommonMark only looks for
//! blank lines.

use crate::engine::limits;
use crate::site::pattern::pattern;

pattern!(
    TAG = concat!(
        r"<(/?)((?i-u:div|table|details|section|figure|figcaption|center|blockquote",
        r"|ul|ol|dl|form|iframe|video|td|aside|p))(?:[ \t][^>]*)?>",
    )
);
pattern!(MARKDOWN = r#"[ \t]markdown(?:=["']?[a-z0-9]*["']?)?([ \t>])"#);

#[derive(Default)]
pub(super) struct OpenTags {
    /// Each name, and whether its content is Markdown.
    stack: Vec<(String, bool)>,
}

impl OpenTags {
    pub fn any(&self) -> bool {
        !self.stack.is_empty()
    }

    pub fn holds_markdown(&self) -> bool {
        self.stack.last().is_none_or(|(_, markdown)| *markdown)
    }

    /// Follows a line's tags. Returns its pieces, cut where Markdown starts, and whether it had a
    /// block tag.
    pub fn follow(&mut self, line: &str, markdown_allowed: bool) -> (Vec<String>, bool) {
        let (mut pieces, mut done, mut any) = (Vec::new(), 0, false);
        for found in TAG.captures_iter(line) {
            let (tag, name) = (found.get_match(), found[2].to_ascii_lowercase());
            let markdown = markdown_allowed && MARKDOWN.is_match(tag.as_str());
            any = true;
            if !found[1].is_empty() {
                self.stack.truncate(
                    self.stack
                        .iter()
                        .rposition(|(open, _)| *open == name)
                        .unwrap_or(self.stack.len()),
                );
            } else if (markdown || !matches!(name.as_str(), "p" | "td"))
                && self.stack.len() < limits::NESTING
            {
                self.stack.push((name, markdown));
            }
            if markdown {
                pieces.extend([
                    format!(
                        "{}{}",
                        &line[done..tag.start()],
                        MARKDOWN.replace(tag.as_str(), "$1")
                    ),
                    String::new(),
                ]);
                done = tag.end();
            }
        }
        pieces.extend(Some(line[done..].trim_start().to_owned()).filter(|rest| !rest.is_empty()));
        (pieces, any)
    }
}

/// The text that ends a block whose content is taken as it is.
pub(super) fn verbatim_until(text: &str) -> Option<&'static str> {
    let pairs = [
        ("<!--", "-->"),
        ("<pre", "</pre>"),
        ("<script", "</script>"),
        ("<style", "</style>"),
        ("<textarea", "</textarea>"),
    ];
    pairs
        .into_iter()
        .find(|(start, _)| text.starts_with(start))
        .map(|(_, end)| end)
}
