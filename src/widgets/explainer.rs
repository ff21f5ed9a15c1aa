//! Explains `sacct`, `squeue`, a pending reason or an error message.

use super::controls::{answer, cells, notice, paragraph, table};
use super::html::{Html, html};
use super::{Context, View, Widget, checker};
use crate::engine::aftermath::efficiency::{self, Group};
use crate::engine::aftermath::reasons::{self, Explanation};
use crate::engine::aftermath::{printed_partition, sacct};
use crate::engine::link::State;
use crate::engine::policy::Partition;
use crate::engine::table::reasons::Outlook;
use crate::engine::table::{Output, recognise};
use crate::engine::text::{code, counted, decimal};

pub const NAME: &str = "explain";
pub const TITLE: &str = "Explain Slurm's output";

pub static WIDGET: Widget = Widget {
    name: NAME,
    title: TITLE,
    summary: "Why is it waiting, or refused? Was the request the right size? Paste squeue, an \
              error message, or sacct.",
    view,
    share,
    act: |_, _, _| None,
};

const SHOWN_JOBS: usize = 200;
const SACCT_EXAMPLE: &str = "\
    JobID|State|Elapsed|Timelimit|TotalCPU|AllocCPUS|ReqMem|MaxRSS\n\
    101|COMPLETED|00:42:10|12:00:00|01:20:00|16|64G|\n\
    101.batch|COMPLETED|00:42:10||01:20:00|16||5200M\n\
    102|TIMEOUT|01:00:20|01:00:00|03:55:00|4|8G|\n\
    102.batch|CANCELLED|01:00:20||03:55:00|4||6100M";

fn view(context: &Context, state: &State) -> View {
    let (mut view, paste) = (View::default(), state.text("paste"));
    let label = "Output of squeue or sacct, a pending reason, or an error";
    view.add_typed(
        "paste",
        html!(
            "<label for=\"{}\">{}</label>{}",
            context.id("paste"),
            label,
            context.paste_box(label, state, "(QOSMaxCpuPerUserLimit)")
        ),
    );
    let examples = [
        (
            "A pending reason",
            "(ReqNodeNotAvail, Reserved for maintenance)",
        ),
        (
            "An error",
            "sbatch: error: Memory specification can not be satisfied",
        ),
        ("Finished jobs", SACCT_EXAMPLE),
    ];
    let examples: Html = examples
        .iter()
        .map(|(title, paste)| context.example(title, &State::default().with("paste", paste)))
        .collect();
    view.add(
        "examples",
        if context.host.embedded {
            Html::default()
        } else {
            html!(
                "<div class=\"row\"><span class=\"small\">Try:</span>{}</div>",
                examples
            )
        },
    );
    let shown = match recognise(paste) {
        _ if paste.trim().is_empty() => Ok((
            String::new(),
            answer(
                "idle",
                "Waiting for output",
                "For waiting jobs, paste the output of `squeue --me`. For finished ones, that of:",
                html!("<pre tabindex=\"0\"><code>{}</code></pre>", sacct::COMMAND),
            ),
        )),
        Some(Output::Accounting) => finished(context, paste),
        Some(Output::Waiting) => waiting(context, paste),
        None if !looks_like_a_job(paste) => Err("This is not output that the explainer knows. \
             Paste it with its header line, or the whole error message."
            .into()),
        other => Ok(("Another tool reads this.".into(), context.hand_over(other))),
    };
    let (announcement, html) = shown.unwrap_or_else(|why: String| (why.clone(), notice(&why)));
    view.announcement = announcement.replace('`', "");
    view.add("answer", html);
    view.add(
        "share",
        context.sharing(
            "The link holds Slurm's reasons or figures. It holds no job, user or account name.",
            Html::default(),
        ),
    );
    view
}

fn looks_like_a_job(paste: &str) -> bool {
    paste.contains("sbatch ") || paste.contains("#SBATCH") || paste.starts_with('-')
}

fn waiting(context: &Context, paste: &str) -> Result<(String, Html), String> {
    let waiting = reasons::explain(paste, context.policy).map_err(|error| error.to_string())?;
    let card = |entry: &Explanation| {
        let tone = match entry.outlook {
            Outlook::Helps => "yes",
            Outlook::MayHelp => "open",
            _ => "no",
        };
        let jobs = (!entry.jobs.is_empty()).then(|| {
            format!(
                " · {} {}",
                if entry.jobs.len() == 1 { "job" } else { "jobs" },
                entry
                    .jobs
                    .iter()
                    .take(8)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        });
        let more = html!(
            "{}{}<p><b>What to do:</b> {}</p>",
            paragraph(entry.meaning),
            entry.here.as_deref().map(paragraph),
            Html::prose(entry.remedy)
        );
        answer(
            tone,
            &format!("{}{}", entry.reason, jobs.unwrap_or_default()),
            entry.outlook.in_words(),
            more,
        )
    };
    let unknown = waiting.unknown.iter().map(|reason| {
        notice(&format!(
            "The reason {} is not one that the explainer knows. Ask support.",
            code(reason)
        ))
    });
    let summary = waiting.explanations.first().map_or(
        format!(
            "Nothing here is waiting; {} running.",
            counted(waiting.running, "job")
        ),
        |entry| format!("{} {}", entry.meaning, entry.outlook.in_words()),
    );
    let cards: Html = waiting
        .explanations
        .iter()
        .map(card)
        .chain(unknown)
        .collect();
    Ok((
        summary.clone(),
        if cards.is_empty() {
            answer("yes", "No reason to explain", &summary, Html::default())
        } else {
            cards
        },
    ))
}

fn job_row(context: &Context, group: &Group) -> Vec<Html> {
    let per_cent = |ratio: Option<f64>| {
        ratio.map_or("–".into(), |ratio| {
            format!("{}%", decimal(ratio * 100.0, 0))
        })
    };
    let mut states: Vec<&str> = Vec::new();
    for job in &group.jobs {
        if !states.contains(&job.last.state) {
            states.push(job.last.state);
        }
    }
    let attempts = group
        .jobs
        .iter()
        .map(|job| job.earlier.len())
        .sum::<usize>() as u64;
    let name = format!(
        "{}{}",
        group.id,
        if group.jobs.len() > 1 {
            format!(" ({} tasks)", group.jobs.len())
        } else {
            String::new()
        }
    );
    let state = format!(
        "{}{}",
        states.join(", "),
        if attempts > 0 {
            format!(", after {}", counted(attempts, "lost attempt"))
        } else {
            String::new()
        }
    );
    let mut row = cells(&[
        &name,
        &state,
        &per_cent(group.mean(|run| run.cpu_efficiency())),
        &per_cent(group.highest(|run| run.memory_efficiency())),
        &per_cent(group.highest(|run| run.time_efficiency())),
    ]);
    let partition = group.jobs.first().and_then(|job| {
        context
            .policy
            .partitions
            .iter()
            .find(|partition| partition.name == job.last.partition)
    });
    let gpus = group
        .highest(|run| Some(run.gpus))
        .filter(|&gpus| gpus > 0.0)
        .map(|gpus| format!("--gpus={} ", decimal(gpus, 0)));
    let nodes = group
        .highest(|run| Some(run.nodes))
        .filter(|&nodes| nodes > 1.0)
        .map(|nodes| format!("--nodes={} ", decimal(nodes, 0)));
    let flags = format!(
        "{}{}{}{}",
        partition
            .map(|partition| format!("--partition={} ", partition.name))
            .unwrap_or_default(),
        nodes.unwrap_or_default(),
        gpus.unwrap_or_default(),
        group.suggested_flags
    );
    let target = format!(
        "{}/#{}",
        checker::NAME,
        State::default()
            .with("paste", &flags)
            .stamped(context.policy)
            .to_fragment()
    );
    row.push(if group.suggested_flags.is_empty() {
        html!("–")
    } else {
        context.link(
            &target,
            &group
                .suggested_flags
                .split(' ')
                .map(code)
                .collect::<Vec<_>>()
                .join(" "),
        )
    });
    row
}

fn finished(context: &Context, paste: &str) -> Result<(String, Html), String> {
    let records = sacct::parse(paste).map_err(|error| error.to_string())?;
    let review = efficiency::review(records, context.policy);
    let jobs = review
        .groups
        .iter()
        .map(|group| group.jobs.len() as u64)
        .sum();
    let totals: Vec<String> = review
        .cpu_hours
        .iter()
        .map(|(capacity, hours)| {
            format!(
                "{} {}",
                decimal(*hours, 2),
                capacity.map_or("in partitions that the policy does not list", |capacity| {
                    capacity.label()
                })
            )
        })
        .collect();
    let summary = format!(
        "{}{}.",
        counted(jobs, "job"),
        if totals.is_empty() {
            String::new()
        } else {
            format!("; CPU-hours: {}", totals.join(", "))
        }
    );
    let findings: Html = review
        .findings
        .iter()
        .map(|finding| context.finding(finding, None, Html::default()))
        .collect();
    let rows = review
        .groups
        .iter()
        .take(SHOWN_JOBS)
        .map(|group| job_row(context, group))
        .collect();
    let rest = (review.groups.len() > SHOWN_JOBS).then(|| {
        notice(&format!(
            "The table shows the first {SHOWN_JOBS}; the totals count all. \
             `clusterdocs explain` lists every job."
        ))
    });
    let html = html!(
        "{}{}{}<p class=\"small\">The shares are of what was asked for. \
         Suggestions add 30% to what was seen, and open in the checker.</p>{}",
        answer(
            if findings.is_empty() { "yes" } else { "open" },
            "Was the request right?",
            &summary,
            Html::default()
        ),
        table("Jobs", "Job|State|CPU|Memory|Time|Next time", rows),
        rest,
        (!findings.is_empty()).then(|| html!("<ul class=\"findings\">{}</ul>", findings))
    );
    Ok((summary, html))
}

fn share(context: &Context, state: &State) -> State {
    let paste = state.text("paste");
    // An owner partition's name holds the group's.
    let public = |partition: &Partition| partition.name_for(Some("group"));
    let shared = match recognise(paste) {
        Some(Output::Accounting) => sacct::anonymous(paste, |name| {
            printed_partition(context.policy, name).map_or("unlisted".into(), public)
        }),
        Some(Output::Waiting) => reasons::explain(paste, context.policy).ok().map(|waiting| {
            let line = |entry: &Explanation| {
                format!(
                    "({}) {}",
                    entry.reason,
                    entry.partition.map(public).unwrap_or_default()
                )
            };
            waiting
                .explanations
                .iter()
                .map(line)
                .collect::<Vec<_>>()
                .join("\n")
        }),
        _ => None,
    };
    State::default().with("paste", shared.unwrap_or_default().trim_end())
}
