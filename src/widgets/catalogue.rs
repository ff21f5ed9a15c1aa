//! The names of the tools. No code hangs on them, so that a link to a tool does not load it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widget {
    Planner,
    Map,
    Checker,
    Calculator,
    Explainer,
    Interruption,
    Queue,
}

impl Widget {
    pub const ALL: [Self; 7] = [
        Self::Planner,
        Self::Map,
        Self::Checker,
        Self::Calculator,
        Self::Explainer,
        Self::Interruption,
        Self::Queue,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|widget| widget.name() == name)
    }

    /// Its page's folder, and the language of the fence that embeds it after `clusterdocs-`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Planner => "plan",
            Self::Map => "map",
            Self::Checker => "check",
            Self::Calculator => "fair-share",
            Self::Explainer => "explain",
            Self::Interruption => "interruption",
            Self::Queue => "queue",
        }
    }

    /// The map is part of the planner's.
    pub fn has_page(self) -> bool {
        self != Self::Map
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Planner => "Plan a job",
            Self::Map => "Where jobs go",
            Self::Checker => "Check a job",
            Self::Calculator => "Fair-share calculator",
            Self::Explainer => "Explain Slurm's output",
            Self::Interruption => "What an interruption costs",
            Self::Queue => "Who starts first",
        }
    }

    pub fn summary(self) -> &'static str {
        match self {
            Self::Planner => {
                "Say what your job needs, and get the best place for it and a script. Nothing that you type leaves your browser."
            }
            Self::Map => "See which partition a job would get, by its time and its size.",
            Self::Checker => {
                "Paste a job to see where it would run, why, and what to change. Nothing that you type leaves your browser."
            }
            Self::Calculator => {
                "See when your group is back at its share, from a few numbers or from the output of sshare."
            }
            Self::Explainer => {
                "See why a job waits, was refused or died, and what to ask for next time."
            }
            Self::Interruption => {
                "See what happens to your job, second by second, when its nodes are reclaimed, and how much work is lost."
            }
            Self::Queue => {
                "Watch a small example queue, and see what your time limit and your group's usage change."
            }
        }
    }
}
