//! What a program does when it is run a second time: a row of the built-in table, or of a policy.
//!
//! The build reads the built-in table with these types, so this file imports nothing.

table! {
    /// A program, or a site's own wrapper. Its rows are tried before the built-in ones, and the first that fits counts.
    ///
    /// Lists of arguments hold patterns, in which `*` stands for any text. `--name` also fits `--name=value`, but not
    /// if the value is `false` or `0`. `--name value` fits only that value.
    pub struct Program {
        /// As the answer and the page of programs name it. Required.
        pub name: String,
        /// Its section on that page.
        pub field: Field,
        /// How it is started: a file name without its folder, then any subcommands, such as `gmx* mdrun`. A script or
        /// module counts by its own name, also after `python` or `java -jar`. Required.
        pub commands: Vec<String>,
        /// If given, the row fits only a command with one of these arguments.
        pub when: Vec<String>,
        /// The row does not fit a command with one of these.
        pub unless: Vec<String>,
        /// With one of these arguments it does no work, as with `--help`.
        pub idle_with: Vec<String>,
        /// With one of those, it also clears its lock.
        pub unlocks_with: Vec<String>,
        /// Its options that take the next word as their value. Those under `files` need not be repeated.
        pub valued: Vec<String>,
        /// Options of one letter can be joined, as in `-qo`.
        pub joins_letters: bool,
        /// It starts the command that follows its options and this many other words, as `timeout 1h` does with 1.
        pub launches_after: Option<u8>,
        /// It starts processes on the job's nodes itself, so the planner puts no `srun` before it.
        pub starts_ranks: bool,
        /// What becomes of the work that an interrupted run had done. Default: `repeats`.
        pub rerun: Rerun,
        /// With one of these arguments it goes on from where it stopped.
        pub resumes_with: Vec<String>,
        /// What the planner adds to the end of the command so that it resumes. It must also be right for a first run.
        pub resume_option: Option<String>,
        /// With one of these arguments, the planner does not add that option.
        pub resume_option_unless: Vec<String>,
        /// With one of these it starts over, whatever else it is given.
        pub forgets_with: Vec<String>,
        /// These name settings that the script may not show, and that could make it resume.
        pub settings_with: Vec<String>,
        /// With one of these it retries or submits jobs by itself.
        pub retries_with: Vec<String>,
        /// Words of its input that make it resume, in any case. They are looked for if the script shows that input.
        pub input_resumes_with: Vec<String>,
        /// Words of its input that make it append to a file.
        pub input_appends_with: Vec<String>,
        /// The files that it uses. Other arguments are judged by their looks.
        pub files: Vec<ProgramFile>,
        /// What a second run does, in a sentence. Backticks mark code, and there is no other markup. Required, with
        /// `advice`, if the row can raise a finding.
        pub behaviour: String,
        /// What to do about that, in a sentence or two.
        pub advice: String,
        /// Shell code that starts it as people usually do.
        pub example: String,
        /// Shell code that is right for both the first run and a restart.
        pub safe_way: String,
        /// Where these facts come from.
        pub source: String,
    }

    /// A file or folder that a program uses.
    pub struct ProgramFile {
        /// What the program does with it.
        pub role: FileRole,
        /// The options that name it.
        pub option: Vec<String>,
        /// Or else the words after the command that name it.
        pub operand: Option<Operand>,
        /// The value if the command gives none.
        pub default: Option<String>,
        /// Its path, in which `{}` stands for that value. Default: the value itself.
        pub path: Option<String>,
        /// The options that name the folder which that path starts from.
        pub folder: Vec<String>,
        /// If given, this holds only with one of these arguments.
        pub when: Vec<String>,
        /// With one of these arguments, the program only writes the file.
        pub unless: Vec<String>,
    }
}

choice! {
    pub enum Field {
        /// The site's own programs.
        #[default]
        Site,
        /// Molecular dynamics, chemistry, physics and engineering.
        Simulation,
        /// Machine learning.
        Learning,
        /// Genomics and imaging.
        Biology,
        /// Workflow managers.
        Workflows,
        /// Profilers.
        Profilers,
        /// Archivers and downloaders.
        Files,
        /// Compilers, installers and builders of containers.
        Building,
        /// Notebooks, databases and web services.
        Servers,
        /// Programs that start another.
        Launchers,
        /// Small commands, which the answer does not name.
        Shell,
    }

    pub enum Rerun {
        /// It does all its work again, and has no way to resume.
        #[default]
        Repeats,
        /// It takes only a moment.
        Brief,
        /// It does all its work again, unless it has an argument from `resumes_with`.
        StartsOver,
        /// It goes on by itself.
        Resumes,
        /// Its input file or the user's own code decides.
        ByInput,
        /// It finds unfinished work and stops, unless it has an argument from `resumes_with`.
        Stops,
        /// It serves others until it is stopped. In the background, it may be there for the job's own client.
        Serves,
        /// It serves a person, as a notebook does.
        Attended,
    }

    pub enum FileRole {
        /// It only reads it.
        #[default]
        Reads,
        /// It reads its instructions from it.
        Obeys,
        /// It replaces it.
        Writes,
        /// It replaces it in one step, so the file is never half written.
        Renames,
        /// It writes a log there, or files that it needs only while it runs.
        Logs,
        /// It saves its progress there.
        Saves,
        /// It adds to it on each run.
        Appends,
        /// It changes it in place on each run.
        Edits,
        /// It writes it, and fails if it is there already.
        Refuses,
        /// The same, but the file is never half written, so the failure matters only if it ends the script.
        RefusesWhole,
        /// The same as `refuses`, for a folder that it needs only while it runs.
        RefusesScratch,
        /// It writes it, and takes one that is there already for finished.
        Keeps,
        /// A killed run leaves it behind, and it stops the next.
        Locks,
        /// A killed run can leave it in the way, but seldom does. That is only a note.
        MayLock,
    }

    pub enum Operand {
        /// The first.
        #[default]
        First,
        /// The last.
        Last,
        /// Each of them.
        All,
    }
}

impl Program {
    pub fn can_raise_finding(&self) -> bool {
        let is_troublesome = |file: &ProgramFile| {
            use FileRole::{Logs, Obeys, Reads, Renames, Saves, Writes};
            !matches!(file.role, Reads | Obeys | Writes | Renames | Logs | Saves)
        };
        let may_lose_work = matches!(
            self.rerun,
            Rerun::StartsOver | Rerun::ByInput | Rerun::Stops
        );
        (may_lose_work && self.launches_after.is_none())
            || !self.forgets_with.is_empty()
            || !self.input_appends_with.is_empty()
            || self.files.iter().any(is_troublesome)
    }

    /// What is wrong with the row, and what to do.
    pub fn flaw(&self) -> Option<&'static str> {
        let is_blank = |command: &String| command.split(' ').any(str::is_empty);
        let has_folder = |command: &String| command.contains('/');
        let is_unnamed = |file: &ProgramFile| {
            let is_fixed = file.path.as_ref().is_some_and(|path| !path.contains("{}"));
            file.option.is_empty() && file.operand.is_none() && file.default.is_none() && !is_fixed
        };
        let fits_all = self.when.is_empty() && self.commands.iter().any(|command| command == "*");
        let cannot_resume = matches!(self.rerun, Rerun::Repeats | Rerun::Brief);
        if self.name.is_empty() || self.commands.is_empty() {
            Some("a program needs a `name` and its `commands`")
        } else if self.commands.iter().any(is_blank) || self.commands.iter().any(has_folder) {
            Some(
                "write each command as a file name without its folder, and single spaces before subcommands",
            )
        } else if fits_all {
            Some("the command `*` would hide every other row, so narrow it with `when`")
        } else if cannot_resume && !self.resumes_with.is_empty() {
            Some(
                "with `resumes_with`, say what happens without it: `rerun = \"starts-over\"` or `\"stops\"`",
            )
        } else if self.resume_option.is_some() && self.resumes_with.is_empty() {
            Some("list the `resume_option` under `resumes_with` too")
        } else if self.files.iter().any(is_unnamed) {
            Some("each of its `files` needs an `option`, an `operand` or a fixed `path`")
        } else if self.can_raise_finding() && (self.behaviour.is_empty() || self.advice.is_empty())
        {
            Some("give `behaviour` and `advice`, which make up the message that readers get")
        } else {
            None
        }
    }
}
