//! The grammar of `--constraint`.
//!
//! Slurm reads operators from left to right, with no precedence. Parentheses group, but do not nest. One pair of
//! brackets may hold alternatives of which all nodes must share one, or features with a count of nodes each.

use super::values::whole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Join {
    And,
    Or,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Operand {
    Feature(String),
    Parentheses(Vec<Term>),
    Brackets(Vec<Term>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    /// How it joins what stands before it.
    join: Join,
    operand: Operand,
    /// How many nodes must meet it.
    pub count: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constraint {
    terms: Vec<Term>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    Top,
    Brackets,
    Parentheses,
}

const SYNTAX: [char; 8] = ['&', ',', '|', '*', '(', ')', '[', ']'];

impl Constraint {
    /// `None` if Slurm refuses the text.
    pub fn parse(text: &str) -> Option<Self> {
        if text.contains(' ') || text.matches('[').count() > 1 {
            return None;
        }
        let mut rest = text;
        let terms = read_terms(&mut rest, Within::Top)?;
        rest.is_empty().then_some(Self { terms })
    }

    pub fn features(&self) -> Vec<&str> {
        let mut names = Vec::new();
        collect_features(&self.terms, &mut names);
        names
    }

    /// Whether it asks for a number of nodes anywhere. Beside those, the job's nodes may be of any kind.
    pub fn has_count(&self) -> bool {
        has_count(&self.terms)
    }

    /// Its terms, if it is nothing but counts, as in `a*2` or `[a*2&b*1]`.
    pub fn counts(&self) -> Option<&[Term]> {
        let [only] = self.terms.as_slice() else {
            return None;
        };
        let terms = match &only.operand {
            Operand::Brackets(inner) => inner,
            _ => &self.terms,
        };
        let is_a_count = |term: &Term| term.count.is_some() && term.join == Join::And;
        terms.iter().all(is_a_count).then_some(terms)
    }

    /// How many ways there are to meet it. All of a job's nodes meet it in the same way.
    pub fn ways(&self) -> usize {
        self.alternatives().len().max(1)
    }

    pub fn admits(&self, features: &[String], way: usize) -> bool {
        let chosen = self.alternatives().get(way);
        fold(&self.terms, |term| match (&term.operand, chosen) {
            (Operand::Brackets(_), Some(alternative)) => alternative.admits(features),
            _ => term.admits(features),
        })
    }

    fn bracketed(&self) -> &[Term] {
        for term in &self.terms {
            if let Operand::Brackets(inner) = &term.operand {
                return inner;
            }
        }
        &[]
    }

    fn alternatives(&self) -> &[Term] {
        let inner = self.bracketed();
        let are_alternatives = inner.iter().skip(1).all(|term| term.join == Join::Or);
        if are_alternatives { inner } else { &[] }
    }
}

impl Term {
    pub fn admits(&self, features: &[String]) -> bool {
        match &self.operand {
            Operand::Feature(name) => features.contains(name),
            Operand::Parentheses(inner) | Operand::Brackets(inner) => {
                fold(inner, |term| term.admits(features))
            }
        }
    }
}

fn has_count(terms: &[Term]) -> bool {
    terms.iter().any(|term| match &term.operand {
        _ if term.count.is_some() => true,
        Operand::Feature(_) => false,
        Operand::Parentheses(inner) | Operand::Brackets(inner) => has_count(inner),
    })
}

fn fold(terms: &[Term], holds: impl Fn(&Term) -> bool) -> bool {
    terms.iter().fold(true, |so_far, term| match term.join {
        Join::And => so_far && holds(term),
        Join::Or => so_far || holds(term),
    })
}

fn collect_features<'a>(terms: &'a [Term], names: &mut Vec<&'a str>) {
    for term in terms {
        match &term.operand {
            Operand::Feature(name) => names.push(name),
            Operand::Parentheses(inner) | Operand::Brackets(inner) => {
                collect_features(inner, names);
            }
        }
    }
}

fn take(rest: &mut &str, marks: &[char]) -> bool {
    let after = rest.strip_prefix(marks);
    *rest = after.unwrap_or(rest);
    after.is_some()
}

fn take_word<'a>(rest: &mut &'a str) -> &'a str {
    let (word, after) = rest.split_at(rest.find(SYNTAX).unwrap_or(rest.len()));
    *rest = after;
    word
}

fn read_terms(rest: &mut &str, within: Within) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    let mut join = Join::And;
    loop {
        let operand = read_operand(rest, within)?;
        let mut count = None;
        if take(rest, &['*']) {
            count = Some(whole(take_word(rest)).filter(|&count| count > 0)?);
        }
        terms.push(Term {
            join,
            operand,
            count,
        });
        if take(rest, &['&', ',']) {
            join = Join::And;
        } else if take(rest, &['|']) {
            join = Join::Or;
        } else {
            return Some(terms);
        }
        // Slurm overlooks an operator at the very end.
        if rest.is_empty() {
            return Some(terms);
        }
    }
}

fn read_operand(rest: &mut &str, within: Within) -> Option<Operand> {
    if within == Within::Top && take(rest, &['[']) {
        let inner = read_terms(rest, Within::Brackets)?;
        return take(rest, &[']']).then_some(Operand::Brackets(inner));
    }
    if within != Within::Parentheses && take(rest, &['(']) {
        let inner = read_terms(rest, Within::Parentheses)?;
        return take(rest, &[')']).then_some(Operand::Parentheses(inner));
    }
    let name = take_word(rest);
    (!name.is_empty()).then(|| Operand::Feature(name.into()))
}
