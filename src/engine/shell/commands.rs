//! Commands: lists, pipelines, compound commands and redirections.

use super::words::ends_word;
use super::{Command, Document, Flow, Kind, Parser, Part, Redirect, Token, Word};
use crate::engine::text::{Span, among, lines_at};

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
                    parser.complain(start, "an operator stands where a command should");
                    parser.bump();
                } else if parser.eat("&") {
                    commands.push(parser.finish(start, Kind::Background(Box::new(command))));
                } else {
                    commands.push(command);
                    _ = !parser.closes() && parser.eat(";");
                }
            }
        })
        .unwrap_or_default()
    }

    fn closes(&self) -> bool {
        let rest = self.rest();
        rest.is_empty()
            || [")", ";;", ";&"]
                .iter()
                .any(|closing| rest.starts_with(closing))
            || (self.in_backticks && rest.starts_with('`'))
            || among(self.next_word(), "then elif else fi do done esac }")
    }

    /// The next word, if it is short enough to be a keyword.
    fn next_word(&self) -> &'a str {
        let rest = self.rest();
        let length = rest
            .bytes()
            .take(10)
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
            self.complain(opened, "this block is never closed");
        }
    }

    fn line_breaks(&mut self) {
        self.blanks();
        while self.eat("\n") {
            for (index, delimiter) in std::mem::take(&mut self.awaited) {
                let rest = self.rest();
                let last = lines_at(rest).find(|(_, line)| line.trim() == delimiter);
                let (length, closing) = last.map_or((rest.len(), 0), |(at, line)| (at, line.len()));
                if let Some(document) = self.script.documents.get_mut(index) {
                    document.span = Span::new(self.at, self.at + length);
                }
                self.at += length + closing;
            }
            self.blanks();
        }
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
        let mut rest = Vec::new();
        loop {
            let and = self.eat("&&");
            if !and && !self.eat("||") {
                return if rest.is_empty() {
                    first
                } else {
                    self.finish(start, Kind::Chain(Box::new(first), rest))
                };
            }
            self.line_breaks();
            rest.push((and, self.pipeline()));
        }
    }

    fn pipeline(&mut self) -> Command {
        let start = self.at;
        let negated = self.keyword("!");
        self.blanks();
        let mut stages = vec![self.command()];
        while !self.rest().starts_with("||") && (self.eat("|&") || self.eat("|")) {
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
                self.complain(start, "this bracket is never closed");
            }
            Kind::Subshell(body)
        } else if self.keyword("{") {
            let body = self.list();
            self.close("}", start);
            Kind::Group(body)
        } else if self.keyword("if") {
            self.conditional(start)
        } else if among(self.next_word(), "while until") {
            let until = !self.keyword("while") && self.keyword("until");
            Kind::While {
                until,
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
            branches.push((condition, self.list()));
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
        let (name, mut items) = if self.eat("((") {
            let header = self.arithmetic();
            let name = header
                .split('=')
                .next()
                .unwrap_or_default()
                .trim()
                .to_owned();
            (
                name,
                vec![Word {
                    parts: vec![Part::Arithmetic(header)],
                    ..Word::default()
                }],
            )
        } else {
            (
                self.word()
                    .unwrap_or_default()
                    .literal()
                    .unwrap_or_default()
                    .to_owned(),
                Vec::new(),
            )
        };
        self.line_breaks();
        self.keyword("in");
        self.blanks();
        while let Some(item) = (self.next_word() != "do").then(|| self.word()).flatten() {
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
            while self.word().is_some() || !matches!(self.bump(), Some(')') | None) {}
            arms.push(self.list());
            _ = self.eat(";;&") || self.eat(";;") || self.eat(";&");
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
        let (opened, mut words) = (self.at, Vec::new());
        loop {
            self.line_breaks();
            let start = self.at;
            let word = self.word().unwrap_or_else(|| {
                _ = self.eat("&&") || self.eat("||") || self.bump().is_some();
                Word {
                    parts: vec![Part::Text(self.since(start).of(self.text).into())],
                    quoted: false,
                    span: self.since(start),
                }
            });
            let last = word.literal() == Some("]]");
            words.push(word);
            if last {
                return Kind::Simple(words);
            } else if self.rest().is_empty() {
                self.complain(opened, "this bracket is never closed");
                return Kind::Simple(words);
            }
        }
    }

    fn simple(&mut self) -> Command {
        let mut span = Span::at(self.at);
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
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
                && (self.eat("()") || self.eat("( )"))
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
            .take(4)
            .take_while(u8::is_ascii_digit)
            .count();
        let written: Option<u32> = Span::new(0, digits).of(self.rest()).parse().ok();
        self.at += digits;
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
        let is_word = self.rest().starts_with("<(")
            || self.rest().starts_with(">(")
            || self.placeholder().is_some();
        let Some((operator, flow)) = operators
            .into_iter()
            .find(|(operator, _)| !is_word && self.eat(operator))
        else {
            self.at = start;
            return None;
        };
        self.blanks();
        let target = self.word().unwrap_or_else(|| Word {
            span: self.since(start),
            ..Word::default()
        });
        if let Flow::Document(index) = flow {
            self.awaited
                .push((index, target.literal().unwrap_or_default().into()));
            self.script.documents.push(Document {
                span: Span::at(self.at),
                expands: !target.quoted,
            });
        }
        Some(Redirect {
            descriptor: written.unwrap_or(u32::from(!operator.starts_with('<'))),
            flow,
            target,
        })
    }
}
