//! What the checker asks the reader: facts about the account, and the four restart questions.

use super::Checked;
use crate::engine::policy::Interruption;
use crate::engine::request::Opt;
use crate::engine::restart::{self, Question, Suitability, hazards};
use crate::engine::routing;
use crate::widgets::controls::{list, paragraph};
use crate::widgets::html::{Html, html};

impl Checked<'_> {
    pub(super) fn facts(&self) -> Html {
        let mut asked: Vec<&String> = Vec::new();
        for name in self
            .report
            .decisions
            .iter()
            .flat_map(|decision| &decision.trials)
            .flat_map(|trial| &trial.asks)
        {
            if !asked.contains(&name) {
                asked.push(name);
            }
        }
        let question = |name: &String| {
            let fact = self.context.policy.fact(name);
            let given = self.input.facts.answer(name);
            let choices = self.context.choices(
                &format!("fact-{name}"),
                name,
                &[
                    ("Yes", "yes", given == Some(true)),
                    ("No", "no", given == Some(false)),
                    ("Not sure", "", given.is_none()),
                ],
            );
            let help = fact
                .and_then(|fact| fact.help.as_ref())
                .map(|help| html!("<p class=\"small\">{}</p>", Html::prose(help)));
            html!(
                "<fieldset class=\"question\"><legend>{}</legend>{}{}</fieldset>",
                Html::prose(routing::question(self.context.policy, name)),
                help,
                choices
            )
        };
        asked.into_iter().map(question).collect()
    }

    fn evidence(&self, question: Question) -> Html {
        let body = &self.report.body;
        let item = |class: &str, line: Option<usize>, text: &str| {
            html!(
                "<span class=\"{}\"><b>{}{}:</b> {}</span>",
                class,
                if class == "for" { "For" } else { "Against" },
                line.map(|line| format!(", line {line}")),
                Html::prose(text)
            )
        };
        let against = body
            .hazards
            .iter()
            .filter(|hazard| hazards::question(hazard.rule) == Some(question))
            .take(5)
            .map(|hazard| item("against", self.line(hazard), hazard.rule.summary));
        let in_favour = body
            .evidence
            .iter()
            .filter(|evidence| evidence.question == question)
            .take(3)
            .map(|evidence| {
                item(
                    "for",
                    Some(self.lines.line(evidence.span.start)),
                    evidence.text,
                )
            });
        list(against.chain(in_favour))
    }

    pub(super) fn questions(&self) -> Html {
        let Some(decision) = self
            .report
            .decisions
            .first()
            .filter(|decision| decision.request.is_batch())
        else {
            return Html::default();
        };
        let fieldset = |question: Question| {
            let with = |answer| self.input.answers.with(question, answer).letters();
            let given = self.input.answers.to(question);
            let control = if question != Question::Flags || given == Some(false) {
                self.context.choices(
                    &format!("question{}", question as usize),
                    "answers",
                    &[
                        ("Yes", &with(Some(true)), given == Some(true)),
                        ("No", &with(Some(false)), given == Some(false)),
                        ("Not sure", &with(None), given.is_none()),
                    ],
                )
            } else {
                let request = &decision.request;
                let lacks = if request.is_time_limited() {
                    "`--requeue`"
                } else if request.has(Opt::Requeue) {
                    "`--time`"
                } else {
                    "`--time` or `--requeue`"
                };
                paragraph(&if restart::flags_allow(request) {
                    "Yes: it has both.".into()
                } else {
                    format!("No: it does not have {lacks}.")
                })
            };
            html!(
                "<fieldset class=\"question\"><legend>{}. {}</legend><p class=\"small\">{}</p>{}{}</fieldset>",
                question.number(),
                Html::prose(question.text()),
                Html::prose(question.help()),
                control,
                self.evidence(question)
            )
        };
        html!(
            "{}{}{}",
            self.context.heading("Is it safe to restart?"),
            Question::ALL.into_iter().map(fieldset).collect::<Html>(),
            self.conclusion(decision.interruption)
        )
    }

    fn conclusion(&self, interruption: Interruption) -> Html {
        let body = &self.report.body;
        let denied = self.input.answers.has_no() || body.starts_server();
        let text = match self.report.restart {
            Suitability::Suitable if body.checked => {
                "Suitable for capacity that can be reclaimed: your answers are yes, and nothing in the script speaks against them. What the programs that it calls do is not checked."
            }
            Suitability::Suitable => {
                "Suitable by your answers alone. Body not checked: no shell script was read."
            }
            Suitability::Doubtful => "Doubtful: the script speaks against a yes.",
            Suitability::Unanswered => {
                "Answer the first three to see whether it may use capacity that can be reclaimed."
            }
            Suitability::Unsuitable if denied => "Not suitable for capacity that can be reclaimed.",
            Suitability::Unsuitable if interruption <= Interruption::Suspend => {
                "An ordinary job needs no yes here. The first answer still matters, because Slurm can rerun a job after a node failure."
            }
            Suitability::Unsuitable => {
                "Your answers matter, because this job can be interrupted. To ask for capacity that can be reclaimed, it would also need a yes to the fourth."
            }
        };
        html!("<p class=\"conclusion\">{}</p>", text)
    }
}
