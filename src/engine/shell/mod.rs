//! One forgiving shell parser with byte spans, for pastes, restart analysis and highlighting.

mod commands;
mod prompt;
mod words;

pub use prompt::after_prompt;

use super::text::Span;

/// A piece of a word.
#[derive(Clone, Debug)]
pub enum Part {
    Text(String),
    /// `$name`, or `${name...}` with whatever follows the name.
    Variable {
        name: String,
        modifier: String,
    },
    /// `$(...)`, backticks, `<(...)` or `>(...)`.
    Command {
        source: Span,
        body: Vec<Command>,
    },
    Arithmetic(String),
    /// The `(...)` of an array assignment.
    Array(Vec<Word>),
}

#[derive(Clone, Debug, Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub quoted: bool,
    pub span: Span,
}

impl Word {
    /// The word's value, if no expansion is needed to know it.
    pub fn literal(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [] => Some(""),
            [Part::Text(text)] => Some(text),
            _ => None,
        }
    }

    /// The name in `name=value` or `name+=value`.
    pub fn assigned_name(&self) -> Option<&str> {
        let Part::Text(text) = self.parts.first()? else {
            return None;
        };
        let name = text.split_once('=')?.0.trim_end_matches('+');
        is_name(name.split('[').next()?).then_some(name)
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Read,
    Write,
    /// `>|`, which ignores `noclobber`.
    Overwrite,
    Append,
    /// `>&` or `<&`.
    Duplicate,
    /// An index into [`Script::documents`].
    Document(usize),
    HereString,
}

#[derive(Clone, Debug)]
pub struct Redirect {
    pub descriptor: u32,
    pub flow: Flow,
    pub target: Word,
}

#[derive(Clone, Debug)]
pub enum Kind {
    Simple(Vec<Word>),
    Pipeline(Vec<Command>),
    Not(Box<Command>),
    /// `a && b || c`: each command after the first, with whether `&&` stands before it.
    Chain(Box<Command>, Vec<(bool, Command)>),
    Background(Box<Command>),
    If {
        branches: Vec<(Vec<Command>, Vec<Command>)>,
        otherwise: Vec<Command>,
    },
    While {
        until: bool,
        condition: Vec<Command>,
        body: Vec<Command>,
    },
    For {
        name: String,
        items: Vec<Word>,
        body: Vec<Command>,
    },
    Case {
        subject: Word,
        arms: Vec<Vec<Command>>,
    },
    Group(Vec<Command>),
    Subshell(Vec<Command>),
    Function {
        name: String,
        body: Box<Command>,
    },
    Arithmetic(String),
}

#[derive(Clone, Debug)]
pub struct Command {
    pub kind: Kind,
    pub redirects: Vec<Redirect>,
    pub span: Span,
}

impl Command {
    /// Visits this command and all inside it, in order, including those in substitutions.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Command)) {
        visit(self);
        let inner: Vec<&Command> = match &self.kind {
            Kind::Simple(words) => {
                let parts = words.iter().flat_map(|word| &word.parts);
                parts
                    .flat_map(|part| {
                        if let Part::Command { body, .. } = part {
                            body.as_slice()
                        } else {
                            &[]
                        }
                    })
                    .collect()
            }
            Kind::Pipeline(body)
            | Kind::Group(body)
            | Kind::Subshell(body)
            | Kind::For { body, .. } => body.iter().collect(),
            Kind::Not(body) | Kind::Background(body) | Kind::Function { body, .. } => vec![body],
            Kind::Chain(first, rest) => [&**first]
                .into_iter()
                .chain(rest.iter().map(|link| &link.1))
                .collect(),
            Kind::If {
                branches,
                otherwise,
            } => branches
                .iter()
                .flat_map(|(test, body)| test.iter().chain(body))
                .chain(otherwise)
                .collect(),
            Kind::While {
                condition, body, ..
            } => condition.iter().chain(body).collect(),
            Kind::Case { arms, .. } => arms.iter().flatten().collect(),
            Kind::Arithmetic(_) => vec![],
        };
        inner.into_iter().for_each(|command| command.walk(visit));
    }
}

/// What a stretch of source is, for highlighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Comment,
    Keyword,
    Quoted,
    Variable,
    Option,
}

/// The body of a here-document.
#[derive(Clone, Copy, Debug, Default)]
pub struct Document {
    pub span: Span,
    /// The shell fills in variables, because the delimiter was not quoted.
    pub expands: bool,
}

#[derive(Debug, Default)]
pub struct Script {
    pub commands: Vec<Command>,
    pub documents: Vec<Document>,
    /// In source order, never overlapping.
    pub tokens: Vec<(Span, Token)>,
    /// The first place where the text is not valid shell, and why.
    pub problem: Option<(Span, &'static str)>,
}

impl Script {
    pub fn is_comment_at(&self, at: usize) -> bool {
        let next = self
            .tokens
            .get(self.tokens.partition_point(|(span, _)| span.start < at));
        next.is_some_and(|&(span, token)| span.start == at && token == Token::Comment)
    }

    pub fn is_in_document(&self, at: usize) -> bool {
        let next = self.documents.get(
            self.documents
                .partition_point(|document| document.span.end <= at),
        );
        next.is_some_and(|document| document.span.start <= at)
    }

    /// Inside a branch, loop, function or any other command.
    pub fn is_in_command(&self, at: usize) -> bool {
        let next = self.commands.get(
            self.commands
                .partition_point(|command| command.span.end <= at),
        );
        next.is_some_and(|command| command.span.start <= at)
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    /// Here-documents whose bodies start after the next line feed: index and delimiter.
    awaited: Vec<(usize, String)>,
    in_backticks: bool,
    script: Script,
}

pub fn parse(text: &str) -> Script {
    let mut parser = Parser::new(text);
    loop {
        let commands = parser.list();
        parser.script.commands.extend(commands);
        if parser.rest().is_empty() {
            return parser.script;
        }
        parser.complain(parser.at, "this closes something that was never opened");
        parser.bump();
    }
}

/// Parses text as if it stood between double quotes. The script holds what the word's substitutions refer to.
pub fn parse_expansions(text: &str) -> (Word, Script) {
    let mut word = Word::default();
    let mut parser = Parser::new(text);
    parser.expanding(&mut word, None);
    (word, parser.script)
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            awaited: Vec::new(),
            in_backticks: false,
            script: Script::default(),
        }
    }

    fn rest(&self) -> &'a str {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<char> {
        self.rest().chars().next()
    }

    fn bump(&mut self) -> Option<char> {
        let next = self.peek()?;
        self.at += next.len_utf8();
        Some(next)
    }

    fn eat(&mut self, expected: &str) -> bool {
        let found = self.rest().starts_with(expected);
        self.at += if found { expected.len() } else { 0 };
        found
    }

    fn since(&self, start: usize) -> Span {
        Span::new(start, self.at)
    }

    fn mark(&mut self, start: usize, token: Token) {
        if start < self.at
            && self
                .script
                .tokens
                .last()
                .is_none_or(|(last, _)| last.end <= start)
        {
            self.script.tokens.push((self.since(start), token));
        }
    }

    fn complain(&mut self, at: usize, why: &'static str) {
        self.script.problem.get_or_insert((Span::at(at), why));
    }

    /// Runs `parse` one level deeper. Past the limit it gives up on the rest of the text.
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= super::limits::NESTING {
            self.complain(self.at, "the nesting is deeper than the limit of 64 levels");
            self.at = self.text.len();
            return None;
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        Some(parsed)
    }
}
