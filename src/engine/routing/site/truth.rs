//! Whether a condition holds, where that may not be known.

/// What a rule turns on and the checker does not know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Doubt<'a> {
    Fact(&'a str),
    DefaultAccount,
    DefaultJobName,
    DefaultPartition,
    DefaultQos,
    DefaultTime,
    /// A variable or placeholder, which has a finding of its own.
    OpenValue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Truth<'a> {
    No,
    Open(Doubt<'a>),
    Yes,
}

impl<'a> Truth<'a> {
    pub fn of(holds: Result<bool, Doubt<'a>>) -> Self {
        match holds {
            Ok(true) => Self::Yes,
            Ok(false) => Self::No,
            Err(doubt) => Self::Open(doubt),
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (_, Self::No) | (Self::Yes, _) => other,
            _ => self,
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }

    pub fn negated(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Open(_) => self,
            Self::Yes => Self::No,
        }
    }
}
