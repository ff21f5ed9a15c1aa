//! The job checker.

pub mod cost;
mod details;
mod questions;
pub mod wording;

use super::controls::{self, answer};
use super::html::{Html, html};
use super::{Context, Effect, View, Widget};
use crate::engine::check::{self, Input, Report};
use crate::engine::finding::{Finding, Severity, Verdict};
use crate::engine::fixes;
use crate::engine::link::{Ignored, State, job_input, job_state, whole_job_state};
use crate::engine::policy::Interruption;
use crate::engine::request::directives::NOT_A_DIRECTIVE;
use crate::engine::request::late::LATE_DIRECTIVE;
use crate::engine::rules::restart_answers::MUST_NOT_RESTART;
use crate::engine::text::{LineIndex, counted};

pub const NAME: &str = "check";
pub const TITLE: &str = "Check a job";

pub static WIDGET: Widget = Widget {
    name: NAME,
    title: TITLE,
    summary: "Paste a job to see where it would run, why, and what to change. Nothing that you type leaves your browser.",
    view,
    share,
    act,
};

/// A longer paste is checked, but its lines are not numbered.
const MARKED_LINES: usize = 2000;

struct Checked<'a> {
    context: &'a Context<'a>,
    input: Input,
    report: Report<'a>,
    lines: LineIndex,
}

impl<'a> Checked<'a> {
    fn new(context: &'a Context<'a>, state: &State) -> (Self, Vec<Ignored>) {
        let (input, problems) = job_input(context.policy, state);
        (
            Self {
                context,
                report: check::check(context.policy, &input),
                lines: LineIndex::new(&input.paste),
                input,
            },
            problems,
        )
    }

    fn line(&self, finding: &Finding) -> Option<usize> {
        finding.span.map(|span| self.lines.line(span.start))
    }

    /// A copy of the text that lies under the box and shows through it.
    fn marks(&self) -> Html {
        let mut classes = vec![""; self.input.paste.split('\n').take(MARKED_LINES + 1).count()];
        for finding in self
            .report
            .findings
            .iter()
            .rev()
            .filter(|finding| finding.severity > Severity::Note)
        {
            let ignored = finding.is(&LATE_DIRECTIVE) || finding.is(&NOT_A_DIRECTIVE);
            let line = self.line(finding);
            if let Some(class) = line.and_then(|line| classes.get_mut(line - 1)) {
                *class = if ignored {
                    "ignored"
                } else {
                    finding.severity.label()
                };
            }
        }
        let fits = classes.len() <= MARKED_LINES && self.input.paste.len() < 200_000;
        let lines: Html = self
            .input
            .paste
            .split('\n')
            .zip(classes)
            .filter(|_| fits)
            .map(|(line, class)| {
                html!(
                    "<div class=\"{}\">{}\n</div>",
                    class,
                    line.trim_end_matches('\r')
                )
            })
            .collect();
        html!("<div class=\"lines\" aria-hidden=\"true\">{}</div>", lines)
    }

    fn answer(&self) -> Html {
        let report = &self.report;
        let tone = match report.verdict {
            Verdict::Runs => "yes",
            Verdict::Depends => "open",
            _ => "no",
        };
        let warnings = report
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Warning)
            .count() as u64;
        let mut label = wording::verdict(report.verdict).to_owned();
        if report.verdict == Verdict::Runs && warnings > 0 {
            label += &format!(", with {}", counted(warnings, "warning"));
        }
        let several = report.decisions.len() > 1;
        let each = report
            .decisions
            .iter()
            .enumerate()
            .map(|(index, decision)| {
                let facts: Html = wording::placement(decision)
                    .iter()
                    .map(|(name, value)| {
                        html!(
                            "<div><dt>{}</dt><dd>{}</dd></div>",
                            name,
                            Html::prose(value)
                        )
                    })
                    .collect();
                let title = several.then(|| {
                    html!(
                        "<p><b>Part {}: {}</b></p>",
                        index + 1,
                        wording::verdict(decision.verdict)
                    )
                });
                html!(
                    "{}{}",
                    title,
                    (!report.verdict.is_no() || several).then(|| html!("<dl>{}</dl>", facts))
                )
            });
        let unchecked = wording::not_checked(report).map(|text| {
            html!(
                "<p class=\"unchecked\"><b>Not checked:</b> {}</p>",
                Html::prose(&text)
            )
        });
        answer(
            if warnings > 0 && tone == "yes" {
                "open"
            } else {
                tone
            },
            &label,
            &wording::headline(report),
            each.chain(unchecked).collect(),
        )
    }

    fn findings(&self) -> Html {
        let context = self.context;
        let item = |(index, finding): (usize, &Finding)| {
            let fixes =
                finding.fixes.iter().enumerate().map(|(choice, fix)| {
                    context.button(&fix.label, &format!("fix:{index}:{choice}"))
                });
            context.finding(finding, self.line(finding), fixes.collect())
        };
        let group = |notes: bool| {
            let items: Html = self
                .report
                .findings
                .iter()
                .enumerate()
                .filter(|(_, finding)| (finding.severity == Severity::Note) == notes)
                .map(item)
                .collect();
            (!items.is_empty()).then(|| {
                html!(
                    "{}<ul class=\"findings\">{}</ul>",
                    context.heading(if notes {
                        "Good to know"
                    } else {
                        "What to change"
                    }),
                    items
                )
            })
        };
        let carried = (!self.input.carried.is_empty()).then(|| {
html!(
"<p class=\"small\">Findings without a line came with the link, from a script that is not in it. {}</p>",
context.button("Drop them", "forget")
)
});
        let (urgent, notes) = (group(false), group(true));
        let notes = if context.host.embedded {
            notes.map(|notes| context.fold("notes", "Notes", notes))
        } else {
            notes
        };
        html!("{}{}{}", urgent, notes, carried)
    }

    fn sharing(&self, state: &State) -> Html {
        let (context, whole) = (self.context, !state.text("whole").is_empty());
        let fixable = fixes::has_safe_fix(context.policy, &self.input, &self.report);
        let more = html!(
            "{}{}{}",
            context.button("Copy explanation", "explain"),
            fixable.then(|| html!(
                "{}{}",
                context.button("Copy fixed text", "copy-fixed"),
                context.button("Apply all safe fixes", "fix-all")
            )),
            context.host.embedded.then(|| html!(
                "<span data-carry>{}</span>",
                context.open_in(&WIDGET, state, "Open in the checker")
            ))
        );
        let carries = if whole {
            "The link holds all of this text. Check it for tokens, paths and names:"
        } else {
            "The link holds the account and resource options, your answers and the kinds of finding. It holds no path, job name or command."
        };
        let option = html!(
            "{}<label class=\"small\"><input type=\"checkbox\" id=\"{}\" data-key=\"whole\"{}>Put my whole text in the link</label>",
            whole.then(|| html!(
                "<pre tabindex=\"0\"><code>{}</code></pre>",
                self.input.paste
            )),
            context.id("whole"),
            if whole { " checked" } else { "" }
        );
        html!(
            "{}{}",
            context.sharing(carries, more),
            (!context.host.embedded).then_some(option)
        )
    }
}

/// With the policy of the cluster that the job names, if the site has it.
fn for_job<'a>(context: &Context<'a>, state: &State) -> Context<'a> {
    let (input, _) = job_input(context.policy, state);
    Context {
        host: context.host,
        policy: check::policy_for(context.host.policies, context.policy, &input),
    }
}

fn view(context: &Context, state: &State) -> View {
    let context = &for_job(context, state);
    let (checked, problems) = Checked::new(context, state);
    let (report, mut view) = (&checked.report, View::default());
    let examples = context
        .policy
        .examples
        .iter()
        .filter(|_| !context.host.embedded)
        .map(|job| context.example(&job.title, &State::default().with("paste", &job.paste)));
    let label = "Your job: options, a command or a whole script";
    view.add(
        "intro",
        html!(
            "{}<label for=\"{}\">{}</label>",
            problems
                .iter()
                .map(|problem| controls::notice(&problem.to_string()))
                .collect::<Html>(),
            context.id("paste"),
            label
        ),
    );
    view.add("marks", checked.marks());
    view.add_typed(
        "box",
        context.paste_box(label, state, "sbatch --time=01:00:00 --mem=8G job.sh"),
    );
    let examples: Html = examples.collect();
    view.add(
        "examples",
        if examples.is_empty() {
            examples
        } else {
            html!(
                "<div class=\"row\"><span class=\"small\">Try:</span>{}</div>",
                examples
            )
        },
    );
    if checked.input.paste.trim().is_empty() && checked.input.carried.is_empty() {
        view.add(
            "answer",
            answer(
                "idle",
                "Waiting for a job",
                "Type or paste into the box, or drop a script on it. The answer follows as you type.",
                Html::default(),
            ),
        );
    } else if report.output.is_some() {
        view.announcement =
            "This is output from Slurm. Follow the link to the tool that reads it.".into();
        view.add("answer", context.hand_over(report.output));
    } else {
        view.announcement = wording::headline(report).replace('`', "");
        view.add("answer", checked.answer());
        view.add("facts", checked.facts());
        let asks = report
            .decisions
            .iter()
            .any(|decision| decision.interruption > Interruption::Suspend);
        // What stops the job comes before the questions; otherwise the questions come first.
        let urgent = report.verdict.is_no()
            || report.findings.iter().any(|finding| {
                finding.severity > Severity::Note
                    && !finding.fixes.is_empty()
                    && !finding.is(&MUST_NOT_RESTART)
            });
        view.add(
            "urgent",
            if urgent {
                checked.findings()
            } else {
                Html::default()
            },
        );
        view.add(
            "questions",
            if context.host.embedded && !asks {
                Html::default()
            } else {
                checked.questions()
            },
        );
        view.add(
            "findings",
            if urgent {
                Html::default()
            } else {
                checked.findings()
            },
        );
        view.add(
            "details",
            html!(
                "{}{}{}",
                context.fold("read", "What Slurm read", checked.readings()),
                context.fold("why", "Why", checked.reasons()),
                context.fold("others", "The other partitions", checked.others())
            ),
        );
        view.add("share", checked.sharing(state));
    }
    view
}

fn share(context: &Context, state: &State) -> State {
    let context = &for_job(context, state);
    let (Checked { input, report, .. }, _) = Checked::new(context, state);
    let shared = job_state(context.policy, &input, &report);
    match state.text("whole") {
        _ if input.paste.trim().is_empty() => State::default(),
        "" => shared,
        _ => whole_job_state(context.policy, &input, &report),
    }
}

fn act(context: &Context, state: &State, action: &str) -> Option<Effect> {
    let context = &for_job(context, state);
    let (Checked { input, report, .. }, _) = Checked::new(context, state);
    let with_paste = |paste: &str| Effect::Become(state.clone().with("paste", paste));
    Some(match action {
        "explain" => Effect::Copy(wording::ticket(context.policy, &input, &report)),
        "copy-fixed" => Effect::Copy(fixes::fixed(context.policy, &input, &report)?.paste),
        "fix-all" => with_paste(&fixes::fixed(context.policy, &input, &report)?.paste),
        "forget" => Effect::Become(state.clone().with("found", "")),
        _ => {
            let (finding, choice) = action.strip_prefix("fix:")?.split_once(':')?;
            with_paste(
                &input
                    .with_fixes(&[report
                        .findings
                        .get(finding.parse::<usize>().ok()?)?
                        .fixes
                        .get(choice.parse::<usize>().ok()?)?])
                    .paste,
            )
        }
    })
}
