//! Findings, the rules that raise them, and their fixes.

use super::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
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
    ($($(#[doc = $manual:literal])+ $name:ident = $code:literal, $severity:ident, $verdict:ident, $summary:literal;)+) => {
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
        }
    }

    #[inline(never)]
    pub fn raised(&'static self) -> Finding {
        self.says(self.summary)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applicability {
    /// The reader chooses.
    Offer,
    /// The only sensible change. It is applied without asking if `fixes` proves it safe, and is an offer otherwise.
    IfProved,
}

impl Applicability {
    pub fn if_sure(sure: bool) -> Self {
        if sure { Self::IfProved } else { Self::Offer }
    }
}

#[derive(Clone, Debug)]
pub struct Fix {
    pub label: String,
    pub edits: Vec<Edit>,
    pub applicability: Applicability,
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

    pub fn is(&self, rule: &Rule) -> bool {
        self.rule.code == rule.code
    }

    /// Changes what the finding does to the job; its severity follows.
    #[inline(never)]
    pub fn making(self, verdict: Verdict) -> Self {
        Self {
            verdict,
            severity: if verdict.is_no() {
                Severity::Error
            } else {
                Severity::Warning
            },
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

/// Applies whole fixes to `text`, which starts at offset `base`. A fix that overlaps an earlier one is left out.
pub fn apply<'a>(text: &str, base: usize, fixes: impl IntoIterator<Item = &'a Fix>) -> String {
    let mut chosen: Vec<&Edit> = Vec::new();
    let whole = Span::new(base, base + text.len());
    for fix in fixes {
        let place = |chosen: &[&Edit], edit: &Edit| {
            chosen.partition_point(|other| {
                (other.span.start, other.span.end) <= (edit.span.start, edit.span.end)
            })
        };
        let clashes = |edit: &Edit| {
            let at = place(&chosen, edit);
            let before = at.checked_sub(1).and_then(|at| chosen.get(at));
            before.is_some_and(|other| other.span.end > edit.span.start || *other == edit)
                || chosen
                    .get(at)
                    .is_some_and(|other| other.span.start < edit.span.end)
        };
        if !fix.edits.iter().any(clashes) {
            for edit in fix.edits.iter().filter(|edit| whole.contains(edit.span)) {
                chosen.insert(place(&chosen, edit), edit);
            }
        }
    }
    let (mut fixed, mut at) = (String::new(), 0);
    for edit in chosen {
        fixed += Span::new(at, edit.span.start - base).of(text);
        fixed += &edit.text;
        at = edit.span.end - base;
    }
    fixed + Span::new(at, text.len()).of(text)
}
