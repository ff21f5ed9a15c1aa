//! Findings, the rules that raise them, and their fixes.

mod fix;

pub use fix::{Applicability, Edit, Fix, apply};

use super::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Note, Self::Warning, Self::Error];

    pub fn label(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// From best to worst. A job's verdict is the worst of its findings'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    #[default]
    Runs,
    Depends,
    NeverStarts,
    AgainstPolicy,
    Refused,
}

impl Verdict {
    pub const ALL: [Self; 5] = [
        Self::Runs,
        Self::Depends,
        Self::NeverStarts,
        Self::AgainstPolicy,
        Self::Refused,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Runs => "runs",
            Self::Depends => "depends",
            Self::NeverStarts => "never-starts",
            Self::AgainstPolicy => "against-policy",
            Self::Refused => "refused",
        }
    }

    pub fn is_no(self) -> bool {
        self > Self::Depends
    }
}

/// A kind of finding. Its reference page is made from these fields.
#[derive(Debug)]
pub struct Rule {
    /// Stable: links and CI logs hold it.
    pub code: &'static str,
    pub severity: Severity,
    pub verdict: Verdict,
    /// True of every case, for where the job's text is not at hand.
    pub summary: &'static str,
    #[cfg(not(target_arch = "wasm32"))]
    pub manual: &'static str,
}

/// Declares the rules of a file, and its `RULES` list. A rule's doc comment is its manual page.
macro_rules! rules {
    ($(
        $(#[doc = $manual:literal])+
        $name:ident = $code:literal, $severity:ident, $verdict:ident, $summary:literal;
    )+) => {
        $(
            $(#[doc = $manual])+
            pub static $name: $crate::engine::finding::Rule = $crate::engine::finding::Rule {
                code: $code,
                severity: $crate::engine::finding::Severity::$severity,
                verdict: $crate::engine::finding::Verdict::$verdict,
                summary: $summary,
                #[cfg(not(target_arch = "wasm32"))]
                manual: concat!($($manual, "\n"),+),
            };
        )+
        pub static RULES: &[&$crate::engine::finding::Rule] = &[$(&$name),+];
    };
}
pub(crate) use rules;

// The builders have hundreds of callers; inlined, they swell the browser's download.
impl Rule {
    #[inline(never)]
    pub fn says(&'static self, message: impl Into<String>) -> Finding {
        Finding {
            rule: self,
            severity: self.severity,
            verdict: self.verdict,
            message: message.into(),
            span: None,
            fixes: Vec::new(),
            docs: None,
            pattern: None,
            is_carried: false,
            is_from_body: false,
            decision: None,
            question: None,
        }
    }

    #[inline(never)]
    pub fn raised(&'static self) -> Finding {
        self.says(self.summary)
    }
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub verdict: Verdict,
    /// Backticks mark code.
    pub message: String,
    pub span: Option<Span>,
    pub fixes: Vec<Fix>,
    /// The section of the site that explains it.
    pub docs: Option<String>,
    /// Shell code that does the same safely.
    pub pattern: Option<String>,
    /// It came with a link, from text that the link left out.
    pub is_carried: bool,
    /// The analysis of the script's body raised it, or it turns on that.
    pub is_from_body: bool,
    /// Which of the report's decisions it came with, if any.
    pub decision: Option<usize>,
    /// It says no more than that this is open. A page that shows the question can leave the finding out.
    pub question: Option<Asked>,
}

/// A finding without its words and place.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub verdict: Verdict,
}

impl Kind {
    pub fn usual(rule: &'static Rule) -> Self {
        Self {
            rule,
            severity: rule.severity,
            verdict: rule.verdict,
        }
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.rule.code == other.rule.code
            && self.severity == other.severity
            && self.verdict == other.verdict
    }
}

/// What the reader is asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Asked {
    /// One of the policy's facts, by name.
    Fact(String),
    /// The questions about restarting.
    Restart,
}

impl Finding {
    #[inline(never)]
    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self {
            span: span.into(),
            ..self
        }
    }

    #[inline(never)]
    pub fn see(self, docs: &Option<String>) -> Self {
        Self {
            docs: docs.clone(),
            ..self
        }
    }

    pub fn kind(&self) -> Kind {
        Kind {
            rule: self.rule,
            severity: self.severity,
            verdict: self.verdict,
        }
    }

    pub fn asking(mut self, question: Asked) -> Self {
        self.question = Some(question);
        self
    }

    pub fn due_to_body(mut self) -> Self {
        self.is_from_body = true;
        self
    }

    pub fn is(&self, rule: &Rule) -> bool {
        self.rule.code == rule.code
    }

    /// It leaves the verdict open, and no question to the reader can settle it.
    pub fn is_doubt(&self) -> bool {
        self.verdict == Verdict::Depends && self.question.is_none()
    }

    /// Changes what the finding does to the job; its severity follows.
    #[inline(never)]
    pub fn making(self, verdict: Verdict) -> Self {
        let severity = if verdict.is_no() {
            Severity::Error
        } else {
            Severity::Warning
        };
        Self {
            verdict,
            severity,
            ..self
        }
    }

    /// Worth knowing, but no cause for alarm in this job.
    pub fn into_note(self) -> Self {
        Self {
            severity: Severity::Note,
            ..self
        }
    }

    #[inline(never)]
    pub fn with_fix(
        mut self,
        applicability: Applicability,
        label: impl Into<String>,
        edits: Vec<Edit>,
    ) -> Self {
        if !edits.is_empty() {
            self.fixes.push(Fix {
                label: label.into(),
                edits,
                applicability,
            });
        }
        self
    }

    pub fn offer(self, label: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.with_fix(Applicability::Offer, label, edits)
    }

    pub fn propose(self, label: impl Into<String>, edits: Vec<Edit>) -> Self {
        self.with_fix(Applicability::IfProved, label, edits)
    }

    pub fn proposal(&self) -> Option<&Fix> {
        self.fixes
            .iter()
            .find(|fix| fix.applicability == Applicability::IfProved)
    }
}

pub fn worst(findings: &[Finding]) -> Verdict {
    findings
        .iter()
        .map(|finding| finding.verdict)
        .max()
        .unwrap_or_default()
}
