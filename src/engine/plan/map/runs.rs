//! Where an answer changes, along one axis.

/// An answer, and the last amount for which it holds.
pub struct Run<T> {
    pub last: u64,
    pub answer: T,
}

/// From the first mark to the last. Two neighbouring marks with the same answer are taken to have no other between them.
pub fn runs<T: PartialEq + Clone>(marks: &[u64], ask: &mut dyn FnMut(u64) -> T) -> Vec<Run<T>> {
    let mut runs: Vec<Run<T>> = Vec::new();
    for &mark in marks {
        let answer = ask(mark);
        while let Some(run) = runs.last_mut().filter(|run| run.answer != answer) {
            let next = extend(
                run,
                Run {
                    last: mark,
                    answer: answer.clone(),
                },
                ask,
            );
            runs.push(next);
        }
        match runs.last_mut() {
            Some(run) => run.last = mark,
            None => runs.push(Run { last: mark, answer }),
        }
    }
    runs
}

/// Takes the run as far as it holds, and returns the start of the next. `beyond` has another answer.
fn extend<T: PartialEq>(
    run: &mut Run<T>,
    mut beyond: Run<T>,
    ask: &mut dyn FnMut(u64) -> T,
) -> Run<T> {
    // Most edges lie right at a mark.
    let mut next = run.last + 1;
    while next < beyond.last {
        let answer = ask(next);
        if answer == run.answer {
            run.last = next;
        } else {
            beyond = Run { last: next, answer };
        }
        next = run.last.midpoint(beyond.last).max(run.last + 1);
    }
    beyond
}
