//! A message on one line, for editors and for CI.

use super::Diagnostic;
use crate::engine::finding::Severity;

impl Diagnostic {
    /// `file:line:column: severity[code]: message`, as compilers write it.
    pub fn short(&self) -> String {
        let text = format!(
            "{}:{}:{}: {}[{}]: {}",
            self.file,
            self.line.unwrap_or(1),
            self.column.unwrap_or(1),
            self.severity.label(),
            self.code,
            self.message
        );
        text.replace('\n', " ")
    }

    /// The command by which a step of GitHub Actions marks a line.
    pub fn annotation(&self) -> String {
        let kind = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let mut message = self.message.clone();
        for help in &self.help {
            message += &format!("\nhelp: {help}");
        }
        let file = self.file.strip_prefix("./").unwrap_or(&self.file);
        format!(
            "::{kind} file={},line={},col={},title={}::{}",
            escaped(file).replace(':', "%3A").replace(',', "%2C"),
            self.line.unwrap_or(1),
            self.column.unwrap_or(1),
            self.code,
            escaped(&message)
        )
    }
}

/// So that a user's text cannot start another command.
fn escaped(text: &str) -> String {
    (text.replace('%', "%25").replace('\r', "%0D")).replace('\n', "%0A")
}
