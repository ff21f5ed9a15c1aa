//! What programs are taken to do, from their names and arguments.

use super::budget::ITEM;
use super::clash::Clash;
use super::conditions::Condition;
use super::interpret::{Outcome, Shell};
use super::paths;
use super::trace::{Act, Test};
use crate::engine::request::Tool;
use crate::engine::request::options::{self, Takes};
use crate::engine::shell::is_name;
use crate::engine::text::{Span, is_in, starts_with_any};
use crate::engine::units::Version;
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// An argument after expansion.
#[derive(Clone, Debug)]
pub struct Field {
    pub text: String,
    pub span: Span,
}

/// The `detail` of work that runs as a job step, which can be killed while the script goes on.
pub const STEP: &str = "step";

/// They leave no file behind.
const HARMLESS: &[&str] = &[
    "module",
    "ml",
    "source",
    ".",
    "conda",
    "mamba",
    "micromamba",
    "spack",
    "unset",
    "shopt",
    "ulimit",
    "umask",
    "alias",
    "which",
    "type",
    "pwd",
    "ls",
    "sleep",
    "df",
    "du",
    "free",
    "nvidia-smi",
    "printenv",
    "env",
    "id",
    "whoami",
    "uname",
    "nproc",
    "lscpu",
    "sync",
    "false",
    "scancel",
    "chmod",
    "chgrp",
    "chown",
    "basename",
    "dirname",
    "realpath",
    "readlink",
    "seq",
    "stat",
    "deactivate",
    "getopts",
    "exec",
    "logger",
    "expr",
    "bc",
    "mktemp",
    "flock",
    "uuidgen",
    "echo",
    "printf",
    "date",
    "hostname",
    "true",
];
/// A shell is_in their arguments is not run here as it stands.
const HAND_ON_OR_READ: &[&str] = &[
    "parallel", "xargs", "sbatch", "qsub", "ssh", "grep", "egrep", "sed", "awk", "tee", "mail",
];
const SERVERS: &[&str] = &[
    "jupyter-lab",
    "jupyter-notebook",
    "jupyterhub",
    "mysqld",
    "mysqld_safe",
    "mariadbd",
    "postgres",
    "postmaster",
    "redis-server",
    "mongod",
    "rserver",
    "code-server",
    "uvicorn",
    "gunicorn",
    "hypercorn",
    "waitress-serve",
    "tensorboard",
    "nginx",
    "httpd",
    "sshd",
    "vncserver",
    "pvserver",
    "memcached",
    "http.server",
    "influxd",
];
/// Programs that serve when given one of some subcommands.
struct Server {
    programs: &'static [&'static str],
    subcommands: &'static [&'static str],
}

const SERVER_COMMANDS: &[Server] = &[
    Server {
        programs: &["jupyter"],
        subcommands: &["lab", "notebook", "server"],
    },
    Server {
        programs: &["pg_ctl", "neo4j", "instance"],
        subcommands: &["start", "console"],
    },
    Server {
        programs: &["flask", "streamlit", "shiny"],
        subcommands: &["run"],
    },
    Server {
        programs: &["vllm", "ollama", "panel", "bokeh", "mkdocs"],
        subcommands: &["serve"],
    },
    Server {
        programs: &["mlflow", "minio"],
        subcommands: &["server", "ui"],
    },
    Server {
        programs: &["manage.py"],
        subcommands: &["runserver"],
    },
];

static SRUN_OPTIONS_WITH_VALUE: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut spellings = BTreeSet::new();
    for spec in options::of(Tool::Srun, Version::NEWEST).filter(|spec| spec.takes == Takes::Value) {
        spellings.insert(format!("--{}", spec.name));
        spellings.extend(spec.short.map(|letter| format!("-{letter}")));
    }
    spellings
});

/// An argument that `xargs` hands on as it is, written so that the shell reads it the same.
fn requoted(word: &str) -> String {
    if word.contains([' ', '\n', '\'', '"', '\\', ';']) {
        format!("'{}'", word.replace('\'', "'\\''"))
    } else {
        word.into()
    }
}

pub fn has_option(fields: &[Field], letters: &str, long: &[&str]) -> bool {
    fields
        .iter()
        .any(|field| match field.text.strip_prefix("--") {
            Some(name) => is_in(name.split('=').next().unwrap_or_default(), long),
            None => field.text.strip_prefix('-').is_some_and(|short| {
                short
                    .chars()
                    .take_while(char::is_ascii_alphanumeric)
                    .any(|c| letters.contains(c))
            }),
        })
}

/// Skips the options in front of a wrapped command.
fn after_options(mut fields: &[Field], takes_value: impl Fn(&str) -> bool) -> &[Field] {
    while let Some((first, rest)) = fields.split_first().filter(|(first, _)| {
        first.text.starts_with('-')
            || first
                .text
                .split_once('=')
                .is_some_and(|(name, _)| is_name(name))
    }) {
        fields = if takes_value(&first.text) {
            rest.get(1..).unwrap_or_default()
        } else {
            rest
        };
    }
    fields
}

/// The command that a launcher starts.
fn unwrapped<'f>(name: &str, arguments: &'f [Field]) -> Option<&'f [Field]> {
    let skipping = |fields: &'f [Field], valued: &'static [&'static str]| {
        after_options(fields, move |option| is_in(option, valued))
    };
    let subcommand = arguments
        .split_first()
        .filter(|(first, _)| is_in(&first.text, &["exec", "run"]))
        .map(|(_, rest)| rest);
    let inner = match name {
        "srun" => after_options(arguments, |word| SRUN_OPTIONS_WITH_VALUE.contains(word)),
        "mpirun" | "mpiexec" => skipping(
            arguments,
            &[
                "-n",
                "-np",
                "-N",
                "-x",
                "-ppn",
                "--map-by",
                "--bind-to",
                "--hostfile",
                "-hostfile",
            ],
        ),
        "time" | "env" | "nohup" | "nice" | "stdbuf" | "exec" | "command" | "setsid" => {
            skipping(arguments, &["-n", "-f", "-o", "-u"])
        }
        "flock"
            if skipping(arguments, &["-w"])
                .get(1)
                .is_some_and(|field| is_in(&field.text, &["-c", "--command"])) =>
        {
            return None;
        }
        "timeout" | "flock" | "taskset" => skipping(arguments, &["-s", "-k", "-w"]).get(1..)?,
        "apptainer" | "singularity" => skipping(
            subcommand?,
            &["-B", "--bind", "--env", "--pwd", "-H", "--home", "-W"],
        )
        .get(1..)?,
        "conda" | "mamba" | "micromamba" | "uv" | "pixi" | "poetry" => {
            skipping(subcommand?, &["-n", "-p", "--name", "--prefix"])
        }
        _ => return None,
    };
    Some(inner).filter(|inner| !inner.is_empty())
}

impl Shell<'_> {
    pub fn program(&mut self, mut fields: &[Field], fed: &str, span: Span) -> Outcome {
        let mut step = false;

        while let Some(inner) = fields
            .split_first()
            .and_then(|(first, rest)| unwrapped(paths::name(&first.text), rest))
        {
            step |= fields.first().is_some_and(|first| first.text == "srun");
            fields = inner;
        }
        let Some((first, arguments)) = fields.split_first() else {
            return Outcome::default();
        };
        let name = paths::name(&first.text);
        let start = self.trace.events.len();
        let shown = if is_in(name, HAND_ON_OR_READ) {
            None
        } else {
            self.run_shown_code(fields, fed, span)
        };
        let mut outcome = shown
            .or_else(|| self.known(name, arguments, fed, span))
            .or_else(|| self.file_command(name, arguments, span))
            .unwrap_or_else(|| {
                self.work(fields, span);
                Outcome {
                    condition: Condition::new(None, Test::Checked, span),
                    ..Outcome::default()
                }
            });
        if let (true, Some((index, event))) = (
            step,
            self.trace
                .events
                .iter_mut()
                .enumerate()
                .skip(start)
                .find(|(_, event)| event.act == Act::Work),
        ) {
            event.detail = STEP.into();
            outcome.failure = Some(index).filter(|_| !event.fatal);
            self.trace.first_step.get_or_insert(event.span);
        }
        outcome
    }

    fn known(&mut self, name: &str, arguments: &[Field], fed: &str, span: Span) -> Option<Outcome> {
        let words: Vec<&str> = arguments.iter().map(|field| field.text.as_str()).collect();
        let has = |list: &[&str]| words.iter().any(|word| is_in(word, list));
        let line = words.join(" ");
        let asking = |test| {
            Some(Outcome {
                condition: Condition::both(test, span),
                ..Outcome::default()
            })
        };
        // `python -m uvicorn` and `python manage.py` name the real program later.
        let named: Vec<&str> = [name]
            .into_iter()
            .chain(
                words
                    .iter()
                    .copied()
                    .filter(|word| name.starts_with("python") && !word.starts_with('-')),
            )
            .take(2)
            .collect();
        let serves = named.iter().any(|name| {
            is_in(name, SERVERS)
                || SERVER_COMMANDS
                    .iter()
                    .any(|server| server.programs.contains(name) && has(server.subcommands))
        });
        match name {
            _ if serves || line.contains("runApp(") => self.record(Act::Server, "", span, name),
            "parallel" | "xargs" => {
                let template = after_options(arguments, |option| {
                    is_in(
                        option,
                        &[
                            "-j", "-P", "-n", "-I", "-L", "-a", "--jobs", "--joblog", "--colsep",
                        ],
                    )
                });
                let template: Vec<&str> = template
                    .iter()
                    .map(|field| field.text.as_str())
                    .take_while(|word| !word.starts_with(":::"))
                    .collect();
                let quoted = |word: &&str| {
                    if name == "xargs" {
                        requoted(word)
                    } else {
                        (*word).into()
                    }
                };
                let text = template
                    .iter()
                    .map(quoted)
                    .collect::<Vec<String>>()
                    .join(" ")
                    .replace("{}", "${item}");
                self.variables
                    .insert("item".into(), vec!["${@item}".into()]);
                self.subshell(|shell| shell.run_text(&text, span));
            }
            "squeue" | "sacct" => return asking(Test::Queue),
            "kill" | "ps" | "pgrep" | "cmp" | "diff" => return asking(Test::Checked),
            "scontrol" => {}
            "sbatch" | "qsub" if !has(&["--test-only"]) => self.record(Act::Submit, "", span, ""),
            "mail" | "mailx" | "sendmail" | "mutt" | "msmtp" => {
                self.record(Act::Outward, "", span, "sends the mail again")
            }
            "curl" | "wget" if posts(name, &words) => {
                self.record(Act::Outward, "", span, "sends the request again")
            }
            "redis-cli"
                if words.iter().any(|word| {
                    is_in(
                        &word.to_ascii_lowercase(),
                        &[
                            "incr", "incrby", "rpush", "lpush", "append", "xadd", "publish",
                        ],
                    )
                }) =>
            {
                self.record(Act::Outward, "", span, "adds the entry again")
            }
            "mongoimport" if !has(&["--drop", "--upsert"]) && !line.contains("upsert") => {
                self.record(Act::Outward, "", span, "imports the records again")
            }
            "ssh" if line.contains(">>") || line.contains("sbatch ") => {
                self.record(Act::Outward, "", span, "repeats the remote command")
            }
            "git" if has(&["commit"]) => self.record(
                Act::Outward,
                "",
                span,
                "commits again, or fails because there is nothing to commit",
            ),
            "git" if has(&["clone"]) => {
                let target = paths::name(words.last()?).trim_end_matches(".git");
                let target = if words.last()?.contains(':') || words.last()?.ends_with(".git") {
                    target
                } else {
                    words.last()?
                };
                self.record(Act::Clash(Clash::Clone), target, span, "");
                self.record(Act::Stream, target, span, "");
            }
            "sqlite3" | "psql" | "mysql" | "mariadb" | "duckdb" => self.sql(arguments, fed, span),
            "snakemake" | "nextflow" => {
                self.record(Act::Workflow, "", span, &format!("{name} {line}"));
                return has(&["--unlock"]).then(Outcome::default);
            }
            "conda" | "mamba" | "micromamba" if has(&["create"]) => return None,
            "ls" | "stat" | "compgen" if self.place.tested => {
                return Some(Outcome {
                    condition: self.exists(words.last()?, span),
                    ..Outcome::default()
                });
            }
            _ if is_in(name, HARMLESS) => {}
            _ => return None,
        }
        Some(Outcome::default())
    }

    fn sql(&mut self, arguments: &[Field], fed: &str, span: Span) {
        let database = database_file(arguments).unwrap_or("database");
        for (text, span) in arguments
            .iter()
            .map(|field| (field.text.as_str(), field.span))
            .chain([(fed, span)])
        {
            for statement in text.to_ascii_lowercase().replace("\n.", ";.").split(';') {
                if !self.spend(ITEM + database.len()) {
                    return;
                }
                let words: Vec<&str> = statement
                    .split(|c: char| c.is_whitespace() || c == '(')
                    .filter(|word| !word.is_empty())
                    .collect();
                let has = |list: &[&str]| words.iter().any(|word| is_in(word, list));
                let after = |list: &[&str]| {
                    words
                        .iter()
                        .skip_while(|word| !is_in(word, list))
                        .find(|word| {
                            !is_in(
                                word,
                                &[
                                    "into", "from", "table", "truncate", "if", "not", "exists",
                                    "copy", "\\copy", "update",
                                ],
                            )
                        })
                };
                // A table is tracked as a file inside its database.
                let table = |name: Option<&&str>| format!("{database}/{}", name.unwrap_or(&"rows"));
                match words.first().copied().unwrap_or_default() {
                    "drop" | "delete" | "truncate" => self.record(
                        Act::Remove,
                        &table(after(&["table", "from", "truncate"])),
                        span,
                        "rows",
                    ),
                    "create"
                        if has(&["table"]) && !has(&["exists", "replace", "temp", "temporary"]) =>
                    {
                        self.record(
                            Act::Clash(Clash::Table),
                            &table(after(&["table"])),
                            span,
                            "",
                        )
                    }
                    "insert" if !has(&["replace", "ignore", "conflict", "duplicate", "exists"]) => {
                        self.record(
                            Act::Outward,
                            &table(after(&["into"])),
                            span,
                            "inserts the rows again",
                        )
                    }
                    "copy" | "\\copy" if has(&["from"]) => self.record(
                        Act::Outward,
                        &table(after(&["copy", "\\copy"])),
                        span,
                        "inserts the rows again",
                    ),
                    ".import" | "load" => self.record(
                        Act::Outward,
                        &table(words.last()),
                        span,
                        "inserts the rows again",
                    ),
                    "update" if statement.contains(['+']) => self.record(
                        Act::Outward,
                        &table(after(&["update"])),
                        span,
                        "adds to the value again",
                    ),
                    "insert" | "replace" | "update" => {
                        self.record(Act::Rename, &table(None), span, "")
                    }
                    _ => {}
                }
            }
        }
    }

    /// A program that we know nothing of: its arguments are all the evidence.
    fn work(&mut self, fields: &[Field], span: Span) {
        self.record(Act::Work, "", span, "");
        let appends = fields
            .iter()
            .any(|field| is_in(&field.text, &["--append", "oflag=append"]));
        let mut mentioned: Vec<(Option<Act>, &str, Span)> = Vec::new();
        let mut flag = "";
        for field in fields.iter().skip(1) {
            let text = field.text.as_str();
            let (name, value) = text
                .split_once('=')
                .filter(|(name, _)| !name.contains(['/', ' ']))
                .unwrap_or(if text.starts_with('-') {
                    (text, "")
                } else {
                    (flag, text)
                });
            flag = if value.is_empty() { name } else { "" };
            let name = name.trim_start_matches('-').to_ascii_lowercase();
            let starts = |list: &[&str]| starts_with_any(&name, list);
            let output = is_in(
                &name,
                &["o", "of", "s", "deffnm", "prefix", "json", "html", "report"],
            ) || starts(&["out", "save", "dest", "result", "checkpoint", "ckpt"])
                || name.ends_with("-out")
                || name.ends_with("output");
            let output = output
                && !name.contains("fmt")
                && !name.contains("format")
                && value.parse::<u64>().is_err()
                && (name != "s" || value.ends_with(".sam"));
            if value.is_empty()
                || starts(&["tmp", "temp", "scratch", "cache", "work"])
                || !(output || paths::looks_like_path(value))
            {
                continue;
            }
            let source = [".py", ".R", ".r", ".jl", ".sh", ".pl", ".m", ".jar", ".sif"]
                .iter()
                .any(|ending| value.ends_with(ending));
            let input = source
                || !name.is_empty()
                || value
                    .split('/')
                    .any(|part| is_in(part, &["data", "reads", "raw", "input", "inputs", "ref"]));
            mentioned.extend((!source).then_some((
                if output {
                    Some(if appends { Act::Append } else { Act::Stream })
                } else {
                    input.then_some(Act::Read)
                },
                value,
                field.span,
            )));
        }
        let named_output = self.place.captured
            || mentioned
                .iter()
                .any(|mention| matches!(mention.0, Some(Act::Stream | Act::Append)));
        for (index, &(act, path, span)) in mentioned.iter().enumerate() {
            let last_of_several = index > 0 && index + 1 == mentioned.len() && !named_output;
            self.record(
                act.unwrap_or(if last_of_several {
                    Act::Guess
                } else {
                    Act::Read
                }),
                path,
                span,
                "",
            );
        }
    }
}

/// The first argument that looks like a file and is not a server's name.
fn database_file(arguments: &[Field]) -> Option<&str> {
    let mut words = arguments.iter().map(|field| field.text.as_str());
    while let Some(word) = words.next() {
        if matches!(word, "-h" | "--host") {
            words.next();
        } else if !starts_with_any(word, &["-h", "--host="]) && paths::looks_like_path(word) {
            return Some(word);
        }
    }
    None
}

fn posts(program: &str, words: &[&str]) -> bool {
    let has = |list: &[&str]| words.iter().any(|word| is_in(word, list));
    let sends = words.iter().any(|word| {
        word.starts_with("--post-")
            || (program == "curl"
                && (word.starts_with("--data") || is_in(word, &["-d", "-F", "--form", "--json"])))
    });
    (sends || has(&["POST", "-XPOST", "PATCH"])) && !has(&["PUT", "-XPUT", "GET", "-G", "--get"])
}
