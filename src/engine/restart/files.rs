//! What the standard file tools do.

use super::clash::Clash;
use super::conditions::Condition;
use super::interpret::{Outcome, Shell};
use super::paths;
use super::programs::{Field, has_option};
use super::trace::{Act, TOUCH, Test};
use crate::engine::text::{Span, is_in};

/// They read their operands and print.
const FILTERS: &[&str] = &[
    "cat",
    "zcat",
    "bzcat",
    "xzcat",
    "head",
    "tail",
    "wc",
    "cut",
    "tr",
    "uniq",
    "paste",
    "join",
    "column",
    "md5sum",
    "sha1sum",
    "sha256sum",
    "jq",
    "tac",
    "nl",
    "comm",
    "shuf",
];

struct Compressor {
    packers: &'static [&'static str],
    unpackers: &'static [&'static str],
    ending: &'static str,
}

const COMPRESSORS: &[Compressor] = &[
    Compressor {
        packers: &["gzip", "pigz", "bgzip"],
        unpackers: &["gunzip", "unpigz"],
        ending: ".gz",
    },
    Compressor {
        packers: &["bzip2", "pbzip2"],
        unpackers: &["bunzip2"],
        ending: ".bz2",
    },
    Compressor {
        packers: &["xz"],
        unpackers: &["unxz"],
        ending: ".xz",
    },
    Compressor {
        packers: &["zstd"],
        unpackers: &["unzstd"],
        ending: ".zst",
    },
    Compressor {
        packers: &["lz4"],
        unpackers: &["unlz4"],
        ending: ".lz4",
    },
];

struct Call<'f> {
    all: &'f [Field],
    operands: Vec<&'f str>,
    span: Span,
}

impl<'f> Call<'f> {
    fn has(&self, letters: &str, long: &[&str]) -> bool {
        has_option(self.all, letters, long)
    }

    /// What it costs to look through the arguments.
    fn size(&self) -> usize {
        self.all
            .iter()
            .map(|field| 4 + field.text.len())
            .sum::<usize>()
            / 2
    }

    fn keeps_every_backup(&self) -> bool {
        self.all
            .iter()
            .any(|field| is_in(&field.text, &["--backup=numbered", "--backup=t"]))
    }

    /// The value of an option that ends in `letter`, or of its long form.
    fn value(&self, letter: char, long: &str) -> Option<&'f str> {
        let is_it = |text: &str| {
            text.strip_prefix("--")
                .map_or(text.starts_with('-') && text.ends_with(letter), |name| {
                    name == long
                })
        };
        let attached = self.all.iter().find_map(|field| {
            field
                .text
                .strip_prefix("--")?
                .strip_prefix(long)?
                .strip_prefix('=')
        });
        attached.or_else(|| {
            self.all
                .iter()
                .skip_while(|field| !is_it(&field.text))
                .nth(1)
                .map(|field| field.text.as_str())
        })
    }
}

impl Shell<'_> {
    pub fn file_command(&mut self, name: &str, all: &[Field], span: Span) -> Option<Outcome> {
        let operands = all
            .iter()
            .map(|field| field.text.as_str())
            .filter(|text| !text.starts_with('-') && !text.is_empty());
        let call = Call {
            all,
            operands: operands
                .filter(|text| {
                    is_in(name, &["mkdir", "cp", "mv", "rm"]) || text.parse::<u64>().is_err()
                })
                .collect(),
            span,
        };
        let each = |shell: &mut Self, act, skip, detail| {
            for path in call.operands.iter().skip(skip) {
                shell.record(act, path, span, detail);
            }
        };
        match name {
            "touch" => each(self, Act::Note, 0, TOUCH),
            "truncate" => each(self, Act::Note, 0, ""),
            "rm" | "unlink" | "rmdir" => each(
                self,
                Act::Remove,
                0,
                if call.has("f", &["force"]) {
                    ""
                } else {
                    "insists"
                },
            ),
            "tee" if call.has("a", &["append"]) => each(self, Act::Append, 0, ""),
            "tee" => each(self, Act::Stream, 0, ""),
            "mkdir" | "lockfile" => {
                let insists = !call.has("p", &["parents"]);
                let mode = call.value('m', "mode");
                for path in call.operands.iter().filter(|path| Some(**path) != mode) {
                    if insists {
                        let clash = if paths::is_lock(path) {
                            Clash::Lock
                        } else {
                            Clash::Folder
                        };
                        self.record(Act::Clash(clash), path, span, "");
                    }
                    self.record(Act::Folder, path, span, "");
                }
                return Some(
                    call.operands
                        .last()
                        .filter(|_| insists)
                        .map(|path| self.claim(path, span))
                        .unwrap_or_default(),
                );
            }
            "ln" | "cp" | "mv" | "rsync" | "scp" | "install" => {
                return Some(self.transfer(name, &call));
            }
            "find"
                if all
                    .iter()
                    .any(|field| is_in(&field.text, &["-delete", "rm"])) =>
            {
                let pattern = all
                    .iter()
                    .skip_while(|field| field.text != "-name")
                    .nth(1)
                    .map_or("*", |field| &field.text);
                self.record(
                    Act::Remove,
                    &format!("{}/{pattern}", call.operands.first()?),
                    span,
                    "",
                );
            }
            "find" => {}
            "grep" | "egrep" | "fgrep" | "zgrep" => {
                each(self, Act::Read, 1, "");
                let test = call.operands.get(1).map_or(Test::Checked, |path| {
                    Test::Lacks(paths::resolve(&self.settings.folder, path))
                });
                return Some(Outcome {
                    condition: Condition::new(Some(Test::Checked), test, span),
                    ..Outcome::default()
                });
            }
            "sed" | "perl" if call.has("i", &["in-place"]) => {
                let (programs, files) = call.operands.split_at_checked(
                    all.iter().filter(|field| field.text == "-e").count().max(1),
                )?;
                let act = if programs
                    .iter()
                    .flat_map(|program| program.split(';'))
                    .all(is_idempotent)
                {
                    Act::Read
                } else {
                    Act::Edit
                };
                for path in files.iter() {
                    self.record(act, path, span, "");
                }
            }
            "sed" | "awk" | "gawk" => {
                let appended = call
                    .operands
                    .iter()
                    .find_map(|program| program.split_once(">>")?.1.split('"').nth(1));
                if let Some(path) = appended {
                    self.record(Act::Append, path, span, "");
                }
                let act = if call.operands.contains(&"inplace") {
                    Act::Edit
                } else {
                    Act::Read
                };
                for word in call.operands.iter().skip(1) {
                    if paths::looks_like_path(word) {
                        self.record(act, word, span, "");
                    }
                }
            }
            "patch" if !call.has("N", &["forward"]) => {
                self.record(Act::Edit, call.operands.first().unwrap_or(&"*"), span, "")
            }
            "sort" => {
                let output = call.value('o', "output");
                let inputs = call
                    .operands
                    .iter()
                    .filter(|path| paths::looks_like_path(path) && (Some(**path) != output));
                for path in inputs {
                    self.record(Act::Read, path, span, "sort");
                }
                if let Some(path) = output {
                    self.record(Act::Stream, path, span, "");
                }
            }
            "tar" => self.tar(&call)?,
            "unzip" => {
                self.record(Act::Read, call.operands.first()?, span, "");
                let folder = call.value('d', "").unwrap_or(".");
                if !call.has("onp", &[]) {
                    self.record(Act::Clash(Clash::Unzip), &format!("{folder}/*"), span, "");
                }
                self.record(Act::Work, "", span, "");
                self.record(Act::Folder, folder, span, "");
            }
            "wget" | "curl" => self.download(name, &call),
            _ if is_in(name, FILTERS) => each(self, Act::Read, 0, ""),
            _ => self.pack(name, &call)?,
        }
        Some(Outcome {
            condition: if self.place.tested && name.ends_with("sum") {
                Condition::both(Test::Checked, span)
            } else {
                Condition::default()
            },
            ..Outcome::default()
        })
    }

    fn was_made_a_folder(&self, resolved: &str) -> bool {
        self.trace
            .last_on(resolved)
            .is_some_and(|event| event.act == Act::Folder)
    }

    fn is_folder(&self, path: &str) -> bool {
        let resolved = paths::resolve(&self.settings.folder, path);
        self.was_made_a_folder(&resolved)
            || path.ends_with(['/', '.'])
            || !resolved.contains('/')
            || is_in(
                paths::name(path),
                &["results", "output", "outputs", "out", "tmp"],
            )
    }

    fn was_written(&self, path: &str) -> bool {
        let last = self
            .trace
            .last_on(&paths::resolve(&self.settings.folder, path));
        last.is_some_and(|event| {
            matches!(event.act, Act::Stream | Act::Note) && event.detail.is_empty()
        })
    }

    /// A target with the source's own name is the copy, however much that name sounds like a folder to put it in.
    fn takes_copies(&self, target: &str, source: &str) -> bool {
        let is_the_copy = paths::name(target) == paths::name(source)
            && !target.ends_with(['/', '.'])
            && !self.was_made_a_folder(&paths::resolve(&self.settings.folder, target));
        self.is_folder(target) && !is_the_copy
    }

    /// A folder outside the job's own is taken to exist already, unless something shows that the copy makes it.
    fn is_standing_folder(&self, target: &str, source: &str) -> bool {
        let resolved = paths::resolve(&self.settings.folder, target);
        let (parent, name) = resolved.rsplit_once('/').unwrap_or_default();
        let is_new = name.starts_with(paths::name(source))
            || name.contains("${SLURM_")
            || name.contains("${@")
            || self.was_made_a_folder(parent);
        let is_elsewhere =
            !paths::within(&resolved, &self.settings.folder) || target.starts_with(['/', '~']);
        is_elsewhere && !is_new
    }

    fn transfer(&mut self, name: &str, call: &Call) -> Outcome {
        let named_folder = call
            .value('t', "target-directory")
            .filter(|_| name != "rsync");
        let Some(&target) = named_folder.as_ref().or(call.operands.last()) else {
            return Outcome::default();
        };
        let sources: Vec<&str> = call
            .operands
            .iter()
            .copied()
            .filter(|path| *path != target)
            .collect();
        let mut outcome = Outcome::default();
        for source in &sources {
            if !self.spend(call.size() + self.settings.folder.len()) {
                break;
            }
            let contents = source.ends_with("/.") || (name == "rsync" && source.ends_with('/'));
            let untyped = !paths::name(target).contains(['.', '$'])
                && paths::name(source).contains('.')
                && name != "ln";
            let into = !call.has("T", &["no-target-directory"])
                && (named_folder.is_some()
                    || sources.len() > 1
                    || untyped
                    || source.contains('*')
                    || self.takes_copies(target, source));
            let path = if into && !contents {
                format!("{target}/{}", paths::name(source))
            } else {
                target.into()
            };
            let local = |shell: &Self, path: &str| {
                shell
                    .trace
                    .is_local(&paths::resolve(&shell.settings.folder, path))
            };
            let tree = if name == "mv" {
                self.is_folder(source) && !self.was_written(source)
            } else {
                name == "cp"
                    && call.has("rRa", &["recursive", "archive"])
                    && !paths::name(source).contains('.')
            };
            let nests = tree && !into && !contents && !call.has("T", &["no-target-directory"]);
            if nests && !self.is_standing_folder(target, source) {
                self.record(Act::Clash(Clash::Tree), &path, call.span, "");
            } else if name == "cp" && call.has("b", &["backup"]) && !call.keeps_every_backup() {
                self.record(Act::Clash(Clash::Backup), &path, call.span, "");
            }
            let act = match name {
                "ln" if call.has("f", &["force"]) => Act::Rename,
                "ln" => {
                    self.record(Act::Clash(Clash::Link), &path, call.span, "");
                    outcome = self.claim(&path, call.span);
                    Act::Rename
                }
                "mv" if local(self, source) == local(self, target) => Act::Rename,
                "rsync"
                    if !contents
                        && paths::name(source).contains('.')
                        && !call.has("P", &["inplace", "partial"]) =>
                {
                    Act::Rename
                }
                _ => Act::Stream,
            };
            if act == Act::Stream && name != "rsync" && call.has("nu", &["no-clobber", "update"]) {
                self.record(Act::Clash(Clash::SkippedCopy), &path, call.span, "");
            }
            let takes = name == "mv" || call.has("", &["remove-source-files"]);
            self.record(
                if takes { Act::Take } else { Act::Read },
                source,
                call.span,
                &paths::resolve(&self.settings.folder, &path),
            );
            self.record(
                act,
                &path,
                call.span,
                &paths::resolve(&self.settings.folder, source),
            );
        }
        outcome
    }

    fn pack(&mut self, name: &str, call: &Call) -> Option<()> {
        let &Compressor {
            unpackers, ending, ..
        } = COMPRESSORS
            .iter()
            .find(|known| is_in(name, known.packers) || is_in(name, known.unpackers))?;
        let unpacks = is_in(name, unpackers) || call.has("d", &["decompress"]);
        let keeps = call.has("k", &["keep"])
            || (matches!(ending, ".zst" | ".lz4") && !call.has("", &["rm"]));
        let named = call.value('o', "");
        for &source in call.operands.iter().filter(|path| Some(**path) != named) {
            if !self.spend(call.size()) {
                break;
            }
            if call.has("ctl", &["stdout", "test", "list"]) {
                self.record(Act::Read, source, call.span, "");
                continue;
            }
            let made = if unpacks {
                source.strip_suffix(ending).unwrap_or(source).to_owned()
            } else {
                format!("{source}{ending}")
            };
            let made = named.unwrap_or(&made);
            self.record(
                if keeps { Act::Read } else { Act::Take },
                source,
                call.span,
                "",
            );
            if !call.has("f", &["force"]) {
                self.record(Act::Clash(Clash::Packer), made, call.span, "");
            }
            self.record(Act::Stream, made, call.span, "");
        }
        Some(())
    }

    fn tar(&mut self, call: &Call) -> Option<()> {
        let mode = call
            .all
            .iter()
            .map(|field| field.text.as_str())
            .find(|text| {
                !text.starts_with("--")
                    && text.contains(['c', 'x', 'r', 't', 'u'])
                    && !text.contains(['/', '.', '$'])
            })
            .unwrap_or_default();
        let operands: Vec<&str> = call
            .operands
            .iter()
            .copied()
            .filter(|word| *word != mode)
            .collect();
        let archive = call.value('f', "file").or(operands.first().copied())?;
        let folder = call.value('C', "directory");
        if mode.contains('x') || call.has("", &["extract"]) {
            self.record(Act::Read, archive, call.span, "");
            self.record(
                Act::Stream,
                &format!("{}/*", folder.unwrap_or(".")),
                call.span,
                "unpacked",
            );
        } else if !mode.contains('t') {
            let act = if call.has("", &["remove-files"]) {
                Act::Take
            } else {
                Act::Read
            };
            for member in operands
                .iter()
                .filter(|word| **word != archive && Some(**word) != folder)
            {
                if self.trace.budget.is_spent() {
                    break;
                }
                self.record(
                    act,
                    &format!(
                        "{}{member}",
                        folder.map_or(String::new(), |folder| format!("{folder}/"))
                    ),
                    call.span,
                    "",
                );
            }
            self.record(
                if mode.contains(['r', 'u']) || call.has("", &["append"]) {
                    Act::Append
                } else {
                    Act::Stream
                },
                archive,
                call.span,
                "",
            );
        }
        Some(())
    }

    fn download(&mut self, name: &str, call: &Call) {
        let url = call
            .operands
            .iter()
            .find(|word| word.contains("://"))
            .or(call.operands.last())
            .copied()
            .unwrap_or_default();
        let own_name = format!(
            "{}/{}",
            call.value('P', "directory-prefix").unwrap_or("."),
            paths::name(url)
        );
        let named = if name == "wget" {
            call.value('O', "output-document")
        } else {
            call.value('o', "output")
        };
        let path = match named {
            Some("-") => return,
            Some(path) => path,
            None if name == "wget" && call.all.iter().any(|field| field.text.ends_with("O-")) => {
                return;
            }
            None if name == "wget" || call.has("O", &["remote-name"]) => &own_name,
            None => {
                if let Some(path) = call.value('T', "upload-file") {
                    self.record(Act::Read, path, call.span, "");
                }
                return;
            }
        };
        if name == "wget"
            && call
                .all
                .iter()
                .any(|field| is_in(&field.text, &["-nc", "--no-clobber"]))
        {
            self.record(Act::Clash(Clash::SkippedDownload), path, call.span, "");
        } else if name == "wget"
            && named.is_none()
            && !call.has("cN", &["continue", "timestamping"])
        {
            self.record(Act::Clash(Clash::SecondDownload), path, call.span, "");
        }
        self.record(Act::Stream, path, call.span, "");
    }
}

/// Whether running this sed program on its own output changes nothing more.
fn is_idempotent(program: &str) -> bool {
    let program = program.trim();
    let Some(rest) = program.strip_prefix('s') else {
        return program.starts_with('/') && program.ends_with("/d");
    };
    let mut parts = rest.split(rest.chars().next().unwrap_or('/')).skip(1);
    let (pattern, replacement) = (
        parts.next().unwrap_or_default(),
        parts.next().unwrap_or_default(),
    );
    let literal = pattern.trim_start_matches('^').trim_end_matches('$');
    let strips_again = replacement.is_empty() && literal.contains(['.', '[']);
    !literal.is_empty()
        && !replacement.contains(['&', '\\'])
        && !strips_again
        && (literal.ends_with(".*") || !replacement.contains(literal))
}
