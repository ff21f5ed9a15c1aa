//! `clusterdocs plan`.

use super::reader::ReaderArguments;
use super::{Answer, Outcome, PolicyChoice, complain, plan_json, plan_text, print, terminal};
use crate::engine::plan::typed::{self, Units};
use crate::engine::plan::{self, Brief, Plan, Quantity, Wish, Work};
use crate::widgets::planner::wording;
use anyhow::{Context, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::num::NonZeroUsize;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    /// One choice's script alone
    Script,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// Cores in all, or for each task of an array
    #[arg(long, value_name = "N", value_parser = amount(Quantity::Cpus))]
    cpus: u64,
    /// Memory in all, or for each task of an array, such as 64G
    #[arg(long, value_name = "SIZE", value_parser = amount(Quantity::Memory))]
    mem: u64,
    /// The longest that it may take, such as 10h, 2d or 01:30:00
    #[arg(long, value_name = "T", value_parser = amount(Quantity::Time))]
    time: u64,
    /// GPUs in all, or for each task of an array
    #[arg(long, value_name = "N", value_parser = amount(Quantity::Gpus))]
    gpus: Option<u64>,
    /// The kind of work [default: array with --tasks, training with --gpus, else threads]
    #[arg(long, ignore_case = true, value_parser = work())]
    work: Option<Work>,
    /// How many tasks an array has [default: 10]
    #[arg(long, value_name = "N", value_parser = amount(Quantity::Tasks))]
    tasks: Option<u64>,
    /// Over how many nodes a training is spread [default: 1]
    #[arg(long, value_name = "N", value_parser = amount(Quantity::Nodes))]
    nodes: Option<u64>,
    /// What the job runs, as you would type it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    command: Option<String>,
    /// The account to charge
    #[arg(long, value_name = "A")]
    account: Option<String>,
    #[command(flatten)]
    policy: PolicyChoice,
    #[command(flatten)]
    reader: ReaderArguments,
    /// Whose script to print, by its number in the list
    #[arg(long, value_name = "N", default_value = "1")]
    choice: NonZeroUsize,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

fn amount(quantity: Quantity) -> impl Fn(&str) -> Result<u64, &'static str> + Clone {
    move |text| quantity.read(text, Units::Slurm)
}

fn work() -> impl TypedValueParser<Value = Work> {
    let names = PossibleValuesParser::new(Work::ALL.map(Work::name));
    names.map(|name| Work::named(&name).unwrap_or_default())
}

impl Arguments {
    fn wish(&self) -> anyhow::Result<Wish> {
        let work = self.work.unwrap_or(match self.tasks {
            Some(_) => Work::Array,
            None => Work::likely(self.gpus.unwrap_or(0)),
        });
        ensure!(
            self.tasks.is_none() || work.has(Quantity::Tasks),
            "--tasks counts the tasks of an array; for MPI, --cpus is the number of ranks"
        );
        ensure!(
            self.nodes.is_none_or(|nodes| nodes == 1) || work.has(Quantity::Nodes),
            "--nodes is for training on GPUs; with --work mpi, the job gets as many nodes as it needs"
        );
        ensure!(
            self.gpus != Some(0) || work != Work::Training,
            "training needs a GPU; without one, use --work threads"
        );
        ensure!(
            self.command.is_none() || work != Work::Shell,
            "a shell takes no --command; type it once the shell has started"
        );
        let mut wish = Wish::least(work)
            .with(Quantity::Cpus, self.cpus)
            .with(Quantity::Memory, self.mem)
            .with(Quantity::Time, self.time)
            .with(Quantity::Gpus, self.gpus.unwrap_or(0))
            .with(Quantity::Tasks, self.tasks.unwrap_or(Wish::USUAL_TASKS))
            .with(Quantity::Nodes, self.nodes.unwrap_or(1));
        let account = typed::account(self.account.as_deref().unwrap_or_default());
        wish.account = account.map_err(|why| anyhow!("cannot use --account. {why}"))?;
        match wish.flaw() {
            Some(flaw) => Err(anyhow!(flaw)),
            None => Ok(wish),
        }
    }
}

pub fn run(arguments: &Arguments) -> Outcome {
    let site = arguments.policy.load_all()?;
    let policy = site
        .first()
        .context("a plan needs a policy; name one with --policy")?;
    let command = typed::command(arguments.command.as_deref().unwrap_or_default());
    let assoc_text = arguments.reader.read_assoc()?;
    let brief = Brief {
        wish: arguments.wish()?,
        command: command.map_err(|why| anyhow!(why))?,
        answers: arguments.reader.answers(),
        facts: arguments.reader.facts(assoc_text.as_deref(), policy)?,
    };
    let plan = plan::plan(policy, &brief)?;
    let chosen = arguments.choice.get() - 1;
    ensure!(
        chosen < plan.choices.len().max(1),
        "there is no choice {}; the last is {}",
        arguments.choice,
        plan.choices.len()
    );
    match arguments.format {
        Format::Text => plan_text::print_plan(policy, &brief, &plan, chosen),
        Format::Json => print(plan_json::plan_json(policy, &brief, &plan)),
        Format::Script => print_script(&brief, &plan, chosen),
    }
    Ok(match plan.choices.is_empty() {
        true => Answer::No,
        false => Answer::Yes,
    })
}

/// Whoever saves it unseen still hears what it asks in return.
fn print_script(brief: &Brief, plan: &Plan, chosen: usize) {
    let Some(choice) = plan.choices.get(chosen) else {
        complain(wording::headline(plan, &brief.wish));
        for change in &plan.changes {
            complain(wording::change(change, &brief.wish));
        }
        return;
    };
    let remarks = wording::remarks(choice);
    let findings = wording::findings(choice).map(|finding| finding.message.clone());
    for note in wording::in_return(choice)
        .into_iter()
        .chain(remarks)
        .chain(findings)
    {
        complain(format!("note: {note}"));
    }
    terminal::print_unchanged(choice.script());
}
