//! "Who starts first": each reason holds for every setting.

use clusterdocs::engine::aftermath::queue::{Cause, Claim, Example, Job, Run, YOURS, play};

fn is_idle(runs: &[Run], node: usize, hour: u32) -> bool {
    let holds = |run: &Run| run.nodes.contains(&node) && run.hours.contains(&hour);
    !runs.iter().any(holds)
}

/// By the picture alone.
fn holds(cause: &Cause, run: &Run, runs: &[Run], jobs: &[Job]) -> bool {
    let now = run.hours.start;
    let job = |name| jobs.iter().find(|job| job.name == name).unwrap();
    let own = job(run.job);
    let runs_of = |name| runs.iter().filter(move |run| run.job == name);
    let starts_later = |name| runs_of(name).any(|other| other.hours.start > now);
    let ends_here = |name, preempted| {
        runs_of(name).any(|other| {
            let overlaps = other.nodes.iter().any(|node| run.nodes.contains(node));
            overlaps && other.hours.end == now && other.preempted == preempted
        })
    };
    match cause {
        Cause::Owns(stopped) => {
            own.claim == Claim::Owner && stopped.iter().all(|&its| ends_here(its, true))
        }
        Cause::StartsOver => {
            runs_of(run.job).any(|other| other.preempted && other.hours.end <= now)
        }
        Cause::FitsBefore { other, hour } => {
            run.hours.end <= *hour
                && starts_later(other)
                && job(other).priority(now) >= own.priority(now)
        }
        Cause::FitsBeside(other) => {
            starts_later(other) && job(other).priority(now) >= own.priority(now)
        }
        Cause::Overtakes {
            other,
            usage,
            others_usage,
        } => starts_later(other) && job(other).submitted < own.submitted && usage < others_usage,
        Cause::WaitedBehind {
            other,
            usage,
            others_usage,
        } => {
            let went_first = |its: &Run| (own.submitted..now).contains(&its.hours.start);
            runs_of(other).any(went_first) && usage > others_usage
        }
        Cause::FreedBy(others) => {
            own.submitted < now && others.iter().all(|&its| ends_here(its, false))
        }
        Cause::NodesAreFree => own.submitted == now,
        Cause::WouldHaveDelayed { other, .. } => runs_of(other).any(|its| its.hours.start <= now),
        Cause::OwnsOtherNodes => own.claim == Claim::Shared && own.submitted < now,
    }
}

#[test]
fn every_reason_is_true_and_a_wait_beside_idle_nodes_has_one() {
    for example in Example::ALL {
        for (hours, usage) in
            (1..=8).flat_map(|hours| (0..=400).step_by(25).map(move |usage| (hours, usage)))
        {
            let jobs = example.jobs(hours, usage);
            let runs = play(&jobs);
            for run in &runs {
                let setting = format!("{example:?}, {hours} hours, {usage}%: {run:?}");
                assert!(!run.causes.is_empty(), "{setting}");
                assert!(
                    run.causes
                        .iter()
                        .all(|cause| holds(cause, run, &runs, &jobs)),
                    "{setting}"
                );

                let job = jobs.iter().find(|job| job.name == run.job).unwrap();
                let has_room = |hour| {
                    job.pool
                        .clone()
                        .filter(|&node| is_idle(&runs, node, hour))
                        .count()
                        >= job.nodes
                };
                let is_first_run = !run.causes.contains(&Cause::StartsOver);
                let says_so = run
                    .causes
                    .iter()
                    .any(|cause| matches!(cause, Cause::WouldHaveDelayed { .. }));
                if is_first_run && (job.submitted..run.hours.start).any(has_room) {
                    assert!(says_so, "{setting}");
                }
            }
        }
    }
}

fn causes(example: Example, hours: u32, job: &str) -> Vec<Cause> {
    let mut runs = play(&example.jobs(hours, 75)).into_iter();
    runs.find(|run| run.job == job).unwrap().causes
}

#[test]
fn the_owner_goes_first_because_it_owns_the_nodes() {
    assert_eq!(
        causes(Example::OwnerReturns, 1, "Owner"),
        [Cause::Owns(vec![])]
    );
    assert_eq!(
        causes(Example::OwnerReturns, 3, "Owner"),
        [Cause::Owns(vec![YOURS])]
    );
}

#[test]
fn a_long_job_waits_beside_an_idle_node_for_a_larger_one() {
    let other = "Large job";
    assert!(
        causes(Example::Backfill, 6, YOURS).contains(&Cause::WouldHaveDelayed { other, hours: 6 })
    );
    assert_eq!(
        causes(Example::Backfill, 3, YOURS),
        [Cause::FitsBefore { other, hour: 4 }]
    );
}

#[test]
fn a_group_that_is_far_over_its_share_is_told_so() {
    let mut runs = play(&Example::UsedUpShare.jobs(3, 400)).into_iter();
    let causes = runs.find(|run| run.job == YOURS).unwrap().causes;
    let is_for_usage = |cause: &Cause| matches!(cause, Cause::WaitedBehind { usage: 400, .. });
    assert!(causes.iter().any(is_for_usage), "{causes:?}");
}
