//! An export's text, in which a policy's words stay comments.

const WIDTH: usize = 110;

/// The result of an export, which only ever gets printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Export {
    /// For standard output.
    pub text: String,
    /// For standard error: what is missing or could not be exported, each a sentence or two.
    pub notes: Vec<String>,
}

/// An export in a language whose comments start with `#`.
#[derive(Default)]
pub(super) struct Sheet(Export);

impl Sheet {
    /// The text must hold only checked names and numbers.
    pub fn line(&mut self, text: impl AsRef<str>) {
        self.0.text += text.as_ref();
        self.0.text.push('\n');
    }

    /// A line that would take effect without its `#`.
    pub fn disabled(&mut self, text: impl AsRef<str>) {
        self.line(format!("#{}", text.as_ref()));
    }

    pub fn gap(&mut self) {
        self.line("");
    }

    /// Any text is safe here.
    pub fn comment(&mut self, text: impl AsRef<str>) {
        let mut line = String::from("#");
        for word in words(text.as_ref()) {
            if line.len() > 1 && line.len() + word.len() >= WIDTH {
                self.line(&line);
                line.truncate(1);
            }
            line.push(' ');
            line += word;
        }
        self.line(line);
    }

    /// A comment that the admin must not miss.
    pub fn note(&mut self, text: impl AsRef<str>) {
        self.comment(format!("NOTE: {}", text.as_ref()));
        let words: Vec<&str> = words(text.as_ref()).collect();
        self.0.notes.push(words.join(" "));
    }

    pub fn notes(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) {
        for text in texts {
            self.note(text);
        }
    }

    pub fn finish(self) -> Export {
        self.0
    }
}

/// Without line breaks, and without backslashes, which can join a line to the next.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_apart = |c: char| c.is_whitespace() || c.is_control() || c == '\\';
    text.split(is_apart).filter(|word| !word.is_empty())
}
