//! Words: quotes, escapes and expansions.

use super::{Parser, Part, SyntaxError, Token, Word, is_name_character};
use crate::engine::text::{Span, split_while};

const LONGEST_PLACEHOLDER: usize = 60;

/// A backslash at the end of a line.
const CONTINUATIONS: &[&str] = &["\\\n", "\\\r\n"];

pub(super) fn ends_word(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\r' | '\n' | ';' | '&' | '|' | '(' | ')' | '<' | '>'
    )
}

/// Whether a `(` after this starts an array or an extended pattern.
fn opens_list(word: &str) -> bool {
    word.ends_with(['=', '@', '?', '*', '+', '!'])
}

fn push_char(word: &mut Word, c: char) {
    match word.parts.last_mut() {
        Some(Part::Text(text)) => text.push(c),
        _ => word.parts.push(Part::Text(c.into())),
    }
}

impl Parser<'_> {
    /// Skips spaces, continued lines and a comment.
    pub(super) fn blanks(&mut self) {
        while self.eat_any(&[" ", "\t", "\r"]) || self.eat_any(CONTINUATIONS) {}
        if self.peek() == Some('#') {
            let start = self.at;
            self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            self.mark(start, Token::Comment);
        }
    }

    pub(super) fn word(&mut self) -> Option<Word> {
        let start = self.at;
        let mut word = Word::default();
        while let Some(c) = self.peek() {
            let here = self.at;
            if self.eat_any(&["<(", ">("]) {
                self.substitution(&mut word, ")");
            } else if let Some(length) = self.placeholder() {
                self.at += length;
                for c in self.since(here).of(self.text).chars() {
                    push_char(&mut word, c);
                }
            } else if c == '(' && opens_list(self.since(start).of(self.text)) {
                self.bump();
                let items = self.nested(Self::array).unwrap_or_default();
                word.parts.push(Part::Array(items));
            } else if ends_word(c) || (c == '`' && self.in_backticks) {
                break;
            } else if c == '\'' || self.rest().starts_with("$'") {
                self.single_quoted(&mut word);
            } else if self.eat("\"") {
                word.quoted = true;
                self.mark(here, Token::Quoted);
                self.expanding(&mut word, Some('"'));
            } else if self.eat_any(CONTINUATIONS) {
                continue;
            } else if self.eat("\\") {
                word.quoted = true;
                push_char(&mut word, self.bump().unwrap_or('\\'));
            } else if !self.expansion(&mut word) {
                self.bump();
                push_char(&mut word, c);
            }
        }
        word.span = self.since(start);
        if word.literal().is_some_and(|text| text.starts_with('-')) {
            self.mark(start, Token::Option);
        }
        (self.at > start).then_some(word)
    }

    /// The length of a `<placeholder>` here. Documentation is full of them, and no script redirects that way.
    pub(super) fn placeholder(&self) -> Option<usize> {
        let inside = self.rest().strip_prefix('<')?;
        let length = inside
            .bytes()
            .take(LONGEST_PLACEHOLDER)
            .position(|b| !(b.is_ascii_alphanumeric() || b" _-.:/|".contains(&b)))?;
        let (name, after) = inside.split_at_checked(length)?;
        (after.starts_with('>') && !name.is_empty() && name.trim() == name).then_some(length + 2)
    }

    fn array(&mut self) -> Vec<Word> {
        let mut items = Vec::new();
        loop {
            self.blanks();
            if let Some(item) = self.word() {
                items.push(item);
            } else if matches!(self.bump(), Some(')') | None) {
                return items;
            }
        }
    }

    fn single_quoted(&mut self, word: &mut Word) {
        let start = self.at;
        let escapes = self.eat("$");
        self.bump();
        word.quoted = true;
        loop {
            match self.bump() {
                Some('\'') => break,
                Some('\\') if escapes => push_char(word, self.bump().unwrap_or('\\')),
                Some(c) => push_char(word, c),
                None => break self.complain(start, SyntaxError::OpenQuote),
            }
        }
        self.mark(start, Token::Quoted);
    }

    /// Reads text in which only `$`, backticks and a few escapes are special.
    pub(super) fn expanding(&mut self, word: &mut Word, closing: Option<char>) {
        let start = self.at;
        // Where the text since the last expansion starts.
        let mut run = start;
        while let Some(c) = self.peek() {
            if c == '$' || c == '`' {
                self.mark(run, Token::Quoted);
                let expanded = self.expansion(word);
                run = self.at;
                if expanded {
                    continue;
                }
            }
            self.bump();
            match (c, self.peek()) {
                _ if Some(c) == closing => return self.mark(run, Token::Quoted),
                ('\\', Some('\n')) => self.at += 1,
                ('\\', Some(escaped @ ('$' | '`' | '"' | '\\'))) => {
                    self.at += 1;
                    push_char(word, escaped);
                }
                _ => push_char(word, c),
            }
        }
        if closing.is_some() {
            self.complain(start - 1, SyntaxError::OpenQuote);
        }
    }

    fn expansion(&mut self, word: &mut Word) -> bool {
        let start = self.at;
        if self.eat("$((") {
            word.parts.push(Part::Arithmetic(self.arithmetic()));
        } else if self.eat("$(") {
            self.substitution(word, ")");
        } else if self.eat("`") {
            self.substitution(word, "`");
        } else if self.eat("${") {
            word.parts.push(self.braced_variable());
        } else if let Some(variable) = self.plain_variable() {
            word.parts.push(variable);
        } else {
            return false;
        }
        self.mark(start, Token::Variable);
        true
    }

    fn braced_variable(&mut self) -> Part {
        let inside = self.balanced('{', '}', 1);
        // A special name, such as `#` or `@`, is one character.
        let length = split_while(&inside, is_name_character).0.len().max(1);
        let (name, modifier) = inside.split_at_checked(length).unwrap_or((&inside, ""));
        Part::Variable {
            name: name.into(),
            modifier: modifier.into(),
        }
    }

    fn plain_variable(&mut self) -> Option<Part> {
        let after = self.rest().strip_prefix('$')?;
        let name = match after.chars().next()? {
            '0'..='9' | '@' | '*' | '#' | '?' | '$' | '!' => after.get(..1)?,
            first if is_name_character(first) => split_while(after, is_name_character).0,
            _ => return None,
        };
        self.at += "$".len() + name.len();
        Some(Part::Variable {
            name: name.into(),
            modifier: String::new(),
        })
    }

    fn substitution(&mut self, word: &mut Word, closing: &str) {
        let start = self.at;
        let outer = std::mem::replace(&mut self.in_backticks, closing == "`");
        let body = self.list();
        self.in_backticks = outer;
        let source = self.since(start);
        if !self.eat(closing) {
            self.complain(start, SyntaxError::OpenSubstitution);
        }
        word.parts.push(Part::Command { source, body });
    }

    /// Reads up to the `))` that closes an opened `((`.
    pub(super) fn arithmetic(&mut self) -> String {
        let mut inside = self.balanced('(', ')', 2);
        inside.pop();
        inside
    }

    fn balanced(&mut self, open: char, close: char, mut depth: usize) -> String {
        let start = self.at;
        while let Some(c) = self.bump() {
            if c == open {
                depth += 1;
            } else if c == close {
                depth -= 1;
            }
            if depth == 0 {
                return Span::new(start, self.at - 1).of(self.text).into();
            }
        }
        self.complain(start, SyntaxError::OpenBracket);
        String::new()
    }
}
