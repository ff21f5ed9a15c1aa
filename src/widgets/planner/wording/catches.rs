//! What a choice asks in return.

use crate::engine::finding::{Asked, Finding};
use crate::engine::plan::{Choice, STAND_IN_ACCOUNT, Stance};
use crate::engine::routing::access::ROLLOUT;
use crate::engine::routing::catches::Catch;

/// What follows "which".
pub fn in_brief(catch: Catch) -> &'static str {
    match catch {
        Catch::OtherQos => "needs a QOS of its own",
        Catch::Account => "needs your account",
        Catch::ForTests => "is meant for tests",
        Catch::WholeNodes => "bills whole nodes",
        Catch::Borrowed => "is on borrowed nodes",
        Catch::OwnNodes => "is for a group that owns nodes",
        Catch::Pause => "can pause the job",
        Catch::UnknownPreemption => "may preempt the job",
        Catch::Question => "depends on your answers",
        Catch::Doubt => "is not sure to take the job",
        Catch::Restart => "can stop and restart the job",
        Catch::Cancel => "can cancel the job",
        Catch::NotInForce => "may not be in service",
    }
}

/// The gravest first.
pub fn in_return(choice: &Choice) -> Vec<String> {
    let catches = choice.merit.catches.each();
    catches.map(|catch| in_full(choice, catch)).collect()
}

fn in_full(choice: &Choice, catch: Catch) -> String {
    let said_by = |belongs: &dyn Fn(&Finding) -> bool| {
        let findings = choice.report.findings.iter().filter(|it| belongs(it));
        Vec::from_iter(findings.map(|it| it.message.as_str())).join(" ")
    };
    let is_in_doubt = choice.merit.catches.has(Catch::Doubt);
    let sentence = match catch {
        Catch::OtherQos => "The policy does not show how this QOS changes the wait.",
        Catch::Account => &format!(
            "It needs your account, in place of `{STAND_IN_ACCOUNT}`. `sshare -U` lists yours."
        ),
        Catch::ForTests => "It is meant for trying things out, not for the work itself.",
        Catch::WholeNodes => "The job takes whole nodes, which it does not fill.",
        Catch::Borrowed => "It runs on other groups' nodes, and only while they are idle.",
        Catch::OwnNodes => "It exists only if your group has nodes of its own.",
        Catch::Pause => "Another job can pause this one for a while.",
        Catch::UnknownPreemption => {
            "The policy does not show whether another job can stop this one."
        }
        Catch::Question => &questions(choice),
        Catch::Doubt if choice.report.findings.iter().any(Finding::is_doubt) => {
            &said_by(&Finding::is_doubt)
        }
        Catch::Doubt => "The policy does not say how much memory the job gets.",
        Catch::Restart => {
            "Another job can stop this one, which then starts again from its first line. Use it only if your program can bear that."
        }
        Catch::Cancel if choice.stance == Stance::NoRequeue => {
            "Another job can stop this one, and with `--no-requeue` it does not come back."
        }
        Catch::Cancel => "Another job can stop this one for good.",
        // Unless there is a doubt of its own, the open finding is that the partition is closed.
        Catch::NotInForce => &said_by(&|it| it.is(&ROLLOUT) || (it.is_doubt() && !is_in_doubt)),
    };
    sentence.into()
}

fn questions(choice: &Choice) -> String {
    let say = |finding: &Finding| match finding.question.as_ref()? {
        Asked::Fact(_) => Some(finding.message.clone()),
        Asked::Restart => Some("It needs a yes to each question about restarting.".into()),
    };
    Vec::from_iter(choice.report.findings.iter().filter_map(say)).join(" ")
}
