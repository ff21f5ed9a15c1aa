//! Commands: lists, pipelines, compound commands and redirections.

use super::words::ends_word;
use super::{
    Awaited, Branch, Command, Document, Flow, Kind, Link, Operator, Parser, Part, Redirect,
    SyntaxError, Token, Word,
};
use crate::engine::text::{Span, before, lines_at, starts_with_any};

const CLOSING_WORDS: &[&str] = &["then", "elif", "else", "fi", "do", "done", "esac", "}"];

/// No keyword, with what ends it, is longer.
const LONGEST_KEYWORD: usize = 10;
const LONGEST_DESCRIPTOR: usize = 4;

impl<'a> Parser<'a> {
    /// Commands up to a closing word or bracket, which is left for the caller.
    pub(super) fn list(&mut self) -> Vec<Command> {
        self.nested(|parser| {
            let mut commands = Vec::new();
            loop {
                parser.line_breaks();
                if parser.closes() {
                    return commands;
                }
                let start = parser.at;
                let command = parser.chain();
                if parser.at == start {
                    parser.complain(start, SyntaxError::MissingCommand);
                    parser.bump();
                } else if parser.eat("&") {
                    commands.push(parser.finish(start, Kind::Background(Box::new(command))));
                } else {
                    commands.push(command);
                    if !parser.closes() {
                        parser.eat(";");
                    }
                }
            }
        })
        .unwrap_or_default()
    }

    fn closes(&self) -> bool {
        let rest = self.rest();
        rest.is_empty()
            || starts_with_any(rest, &[")", ";;", ";&"])
            || (self.in_backticks && rest.starts_with('`'))
            || CLOSING_WORDS.contains(&self.next_word())
    }

    /// The next word, if it is short enough to be a keyword.
    fn next_word(&self) -> &'a str {
        let rest = self.rest();
        let length = rest
            .bytes()
            .take(LONGEST_KEYWORD)
            .position(|b| ends_word(b.into()) || b == b'`');
        Span::new(0, length.unwrap_or(rest.len())).of(rest)
    }

    fn keyword(&mut self, word: &str) -> bool {
        let start = self.at;
        let found = self.next_word() == word && self.eat(word);
        self.mark(start, Token::Keyword);
        found
    }

    fn close(&mut self, word: &str, opened: usize) {
        if !self.keyword(word) {
            self.complain(opened, SyntaxError::OpenBlock);
        }
    }

    fn line_breaks(&mut self) {
        self.blanks();
        while self.eat("\n") {
            for awaited in std::mem::take(&mut self.awaited) {
                self.document(&awaited);
            }
            self.blanks();
        }
    }

    /// Reads a here-document's body and its closing line. The end of the text closes it too.
    fn document(&mut self, awaited: &Awaited) {
        let rest = self.rest();
        let closing = lines_at(rest).find(|(_, line)| line.trim() == awaited.delimiter);
        let (length, closing_line) = closing.unwrap_or((rest.len(), ""));
        if let Some(document) = self.script.documents.get_mut(awaited.index) {
            document.span = Span::new(self.at, self.at + length);
        }
        self.at += length + closing_line.len();
    }

    fn finish(&self, start: usize, kind: Kind) -> Command {
        Command {
            kind,
            redirects: Vec::new(),
            span: self.since(start),
        }
    }

    fn chain(&mut self) -> Command {
        let start = self.at;
        let first = self.pipeline();
        let mut links = Vec::new();
        while let Some(operator) = self.operator() {
            self.line_breaks();
            let command = self.pipeline();
            links.push(Link { operator, command });
        }
        if links.is_empty() {
            return first;
        }
        self.finish(start, Kind::Chain(Box::new(first), links))
    }

    fn operator(&mut self) -> Option<Operator> {
        if self.eat("&&") {
            Some(Operator::And)
        } else if self.eat("||") {
            Some(Operator::Or)
        } else {
            None
        }
    }

    fn pipeline(&mut self) -> Command {
        let start = self.at;
        let negated = self.keyword("!");
        self.blanks();
        let mut stages = vec![self.command()];
        while !self.rest().starts_with("||") && self.eat_any(&["|&", "|"]) {
            self.line_breaks();
            stages.push(self.command());
        }
        let whole = if stages.len() == 1 {
            stages.remove(0)
        } else {
            self.finish(start, Kind::Pipeline(stages))
        };
        if negated {
            self.finish(start, Kind::Not(Box::new(whole)))
        } else {
            whole
        }
    }

    fn command(&mut self) -> Command {
        let start = self.at;
        let Some(kind) = self.compound() else {
            return self.simple();
        };
        let mut command = self.finish(start, kind);
        self.blanks();
        while let Some(redirect) = self.redirect() {
            command.redirects.push(redirect);
            self.blanks();
        }
        command
    }

    fn compound(&mut self) -> Option<Kind> {
        let start = self.at;
        Some(if self.eat("((") {
            Kind::Arithmetic(self.arithmetic())
        } else if self.eat("(") {
            let body = self.list();
            if !self.eat(")") {
                self.complain(start, SyntaxError::OpenBracket);
            }
            Kind::Subshell(body)
        } else if self.keyword("{") {
            let body = self.list();
            self.close("}", start);
            Kind::Group(body)
        } else if self.keyword("if") {
            self.conditional(start)
        } else if let word @ ("while" | "until") = self.next_word() {
            self.keyword(word);
            Kind::While {
                until: word == "until",
                condition: self.list(),
                body: self.loop_body(start),
            }
        } else if self.keyword("for") {
            self.for_loop(start)
        } else if self.keyword("case") {
            self.case(start)
        } else if self.keyword("function") {
            self.blanks();
            let name = self.word().unwrap_or_default();
            self.blanks();
            self.eat("()");
            self.function(&name)
        } else if self.next_word() == "[[" {
            self.extended_test()
        } else {
            return None;
        })
    }

    fn conditional(&mut self, start: usize) -> Kind {
        let mut branches = Vec::new();
        while branches.is_empty() || self.keyword("elif") {
            let condition = self.list();
            self.close("then", start);
            let body = self.list();
            branches.push(Branch { condition, body });
        }
        let otherwise = if self.keyword("else") {
            self.list()
        } else {
            Vec::new()
        };
        self.close("fi", start);
        Kind::If {
            branches,
            otherwise,
        }
    }

    fn loop_body(&mut self, start: usize) -> Vec<Command> {
        self.close("do", start);
        let body = self.list();
        self.close("done", start);
        body
    }

    fn for_loop(&mut self, start: usize) -> Kind {
        self.blanks();
        let mut items = Vec::new();
        let name = if self.eat("((") {
            let header = self.arithmetic();
            let name = before(&header, '=').trim().to_owned();
            items.push(Word {
                parts: vec![Part::Arithmetic(header)],
                ..Word::default()
            });
            name
        } else {
            let word = self.word().unwrap_or_default();
            word.literal().unwrap_or_default().to_owned()
        };
        self.line_breaks();
        self.keyword("in");
        self.blanks();
        while self.next_word() != "do"
            && let Some(item) = self.word()
        {
            items.push(item);
            self.blanks();
        }
        self.eat(";");
        self.line_breaks();
        Kind::For {
            name,
            items,
            body: self.loop_body(start),
        }
    }

    fn case(&mut self, start: usize) -> Kind {
        self.blanks();
        let subject = self.word().unwrap_or_default();
        self.line_breaks();
        self.keyword("in");
        let mut arms = Vec::new();
        loop {
            self.line_breaks();
            if self.rest().is_empty() || self.next_word() == "esac" {
                self.close("esac", start);
                return Kind::Case { subject, arms };
            }
            self.skip_patterns();
            arms.push(self.list());
            self.eat_any(&[";;&", ";;", ";&"]);
        }
    }

    /// The patterns of a `case` arm, with their `)`.
    fn skip_patterns(&mut self) {
        loop {
            if self.word().is_none() && matches!(self.bump(), Some(')') | None) {
                return;
            }
        }
    }

    fn function(&mut self, name: &Word) -> Kind {
        self.line_breaks();
        let body = self
            .nested(Self::command)
            .unwrap_or_else(|| self.finish(self.at, Kind::Group(Vec::new())));
        Kind::Function {
            name: name.literal().unwrap_or_default().into(),
            body: Box::new(body),
        }
    }

    /// Inside `[[ ]]` operators are plain words.
    fn extended_test(&mut self) -> Kind {
        let opened = self.at;
        let mut words = Vec::new();
        loop {
            self.line_breaks();
            let word = self.word().unwrap_or_else(|| self.operator_as_word());
            let last = word.literal() == Some("]]");
            words.push(word);
            if last {
                return Kind::Simple(words);
            } else if self.rest().is_empty() {
                self.complain(opened, SyntaxError::OpenBracket);
                return Kind::Simple(words);
            }
        }
    }

    fn operator_as_word(&mut self) -> Word {
        let start = self.at;
        if self.operator().is_none() {
            self.bump();
        }
        let span = self.since(start);
        Word {
            parts: vec![Part::Text(span.of(self.text).into())],
            quoted: false,
            span,
        }
    }

    fn simple(&mut self) -> Command {
        let mut span = Span::at(self.at);
        let mut words = Vec::new();
        let mut redirects = Vec::new();
        loop {
            if let Some(redirect) = self.redirect() {
                redirects.push(redirect);
            } else if let Some(word) = self.word() {
                words.push(word);
            } else {
                return Command {
                    kind: Kind::Simple(words),
                    redirects,
                    span,
                };
            }
            span.end = self.at;
            self.blanks();
            if let [name] = words.as_slice()
                && self.eat_any(&["()", "( )"])
            {
                let function = self.function(name);
                return self.finish(span.start, function);
            }
        }
    }

    fn redirect(&mut self) -> Option<Redirect> {
        let start = self.at;
        let digits = self
            .rest()
            .bytes()
            .take(LONGEST_DESCRIPTOR)
            .take_while(u8::is_ascii_digit)
            .count();
        let written: Option<u32> = Span::new(0, digits).of(self.rest()).parse().ok();
        self.at += digits;
        let Some((operator, flow)) = self.redirection_operator() else {
            self.at = start;
            return None;
        };
        self.blanks();
        let target = self.word().unwrap_or_else(|| Word {
            span: self.since(start),
            ..Word::default()
        });
        if let Flow::Document(index) = flow {
            let delimiter = target.literal().unwrap_or_default().into();
            self.awaited.push(Awaited { index, delimiter });
            self.script.documents.push(Document {
                span: Span::at(self.at),
                expands: !target.quoted,
            });
        }
        let standard = if operator.starts_with('<') { 0 } else { 1 };
        Some(Redirect {
            descriptor: written.unwrap_or(standard),
            flow,
            target,
        })
    }

    fn redirection_operator(&mut self) -> Option<(&'static str, Flow)> {
        let is_word = starts_with_any(self.rest(), &["<(", ">("]) || self.placeholder().is_some();
        if is_word {
            return None;
        }
        let document = Flow::Document(self.script.documents.len());
        let operators = [
            ("<<<", Flow::HereString),
            ("<<-", document),
            ("<<", document),
            ("&>>", Flow::Append),
            ("&>", Flow::Write),
            (">>", Flow::Append),
            (">|", Flow::Overwrite),
            (">&", Flow::Duplicate),
            ("<&", Flow::Duplicate),
            ("<>", Flow::Read),
            (">", Flow::Write),
            ("<", Flow::Read),
        ];
        operators
            .into_iter()
            .find(|(operator, _)| self.eat(operator))
    }
}
