//! The `#!` line with which a batch script must start.

use super::directives::{self, Script};
use crate::engine::finding::{Applicability, Edit, Finding, Verdict, rules};
use crate::engine::shell;
use crate::engine::text::{BYTE_ORDER_MARK, Span, code, indentation, lines_at};

rules! {
    /// The first two bytes of a batch script must be `#!`, as in `#!/bin/bash`. Not even an empty line or a comment may
    /// come first. Make that the first line.
    NO_SHEBANG = "no-shebang", Error, Refused, "The script does not start with `#!`.";
    /// After `#!` stands the whole path of the program that runs the script. sbatch does not check it, so a job with a
    /// mistyped one waits for its turn and then fails at once. Correct the line: it is usually `#!/bin/bash`.
    BAD_INTERPRETER = "bad-interpreter", Warning, Runs, "The program named after `#!` looks mistyped.";
}

const BOURNE_SHELLS: &[&str] = &["bash", "sh", "dash", "ksh", "zsh"];
const OTHER_INTERPRETERS: &[&str] = &[
    "env", "csh", "tcsh", "fish", "rbash", "ash", "mksh", "perl", "python", "python3", "Rscript",
];

pub fn is_shebang(line: &str) -> bool {
    line.trim_start_matches(BYTE_ORDER_MARK).starts_with("#!")
        && directives::lookalike(line).is_none()
}

/// For a line such as `#/bin/bash`, `!#/bin/bash` or `/bin/bash`: the part from `bin` or `usr` on.
pub fn mistyped(line: &str) -> Option<&str> {
    let path = line.trim_start_matches([BYTE_ORDER_MARK, '#', '!', '！', '1', ' ', '/', '\\']);
    let mut words = path.split_whitespace();
    let (folder, program) = words.next()?.rsplit_once('/')?;
    let names_interpreter =
        matches!(folder, "bin" | "usr/bin" | "usr/local/bin") && is_interpreter(program);
    let is_bare = words
        .skip(usize::from(program == "env"))
        .all(|word| word.starts_with('-'));
    (names_interpreter && is_bare && !is_shebang(line.trim_start())).then_some(path)
}

fn is_interpreter(program: &str) -> bool {
    BOURNE_SHELLS.contains(&program) || OTHER_INTERPRETERS.contains(&program)
}

/// The words after `#!`, even if comments stand above it.
pub fn words(text: &str) -> Vec<&str> {
    let lines = text
        .trim_start_matches(BYTE_ORDER_MARK)
        .split(['\n', '\r'])
        .map(str::trim_start);
    let line = lines
        .take_while(|line| line.is_empty() || line.starts_with('#'))
        .find(|line| is_shebang(line));
    line.and_then(|line| line.strip_prefix("#!"))
        .unwrap_or_default()
        .split_whitespace()
        .collect()
}

/// The program that runs the script, unless that is a Bourne-style shell.
pub fn other_language(text: &str) -> Option<&str> {
    let mut programs = words(text)
        .into_iter()
        .filter_map(|word| word.rsplit('/').next());
    programs
        .find(|word| *word != "env" && !word.starts_with('-'))
        .filter(|program| !BOURNE_SHELLS.contains(program))
}

pub fn check(script: &Script, input: &str) -> Option<Finding> {
    let text = &script.source.text;
    let start = text.len() - text.trim_start_matches(BYTE_ORDER_MARK).len();
    let bare = text.get(start..)?;
    if bare.starts_with("#!") {
        return check_interpreter(script, start);
    }
    let (at, first) = lines_at(bare)
        .find(|(_, line)| !line.trim().is_empty())
        .unwrap_or_default();
    if let Some(path) = mistyped(first) {
        let lead = Span::new(start, start + at + first.len() - path.len());
        return Some(wrong_start(first, script.source.span(lead)));
    }
    let parsed = shell::parse(bare);
    let later = lines_at(bare).find(|&(at, line)| {
        is_shebang(line.trim_start()) && parsed.is_comment_at(at + indentation(line))
    });
    if let Some((at, line)) = later {
        return Some(not_first(
            script,
            start,
            Span::over(start + at, line),
            input,
        ));
    }
    if !script.is_whole {
        return None;
    }
    let top = Span::at(script.source.origin(start));
    if bare.is_empty() {
        return Some(NO_SHEBANG.says("The script is empty.").at(top));
    }
    let applicability = Applicability::if_sure(parsed.problem.is_none());
    Some(missing(top, applicability, input))
}

fn wrong_start(line: &str, lead: Span) -> Finding {
    let message = format!(
        "{} does not start with `#!`, so sbatch refuses the script.",
        code(line.trim())
    );
    NO_SHEBANG
        .says(message)
        .at(lead)
        .propose("Start it with `#!/`", vec![Edit::new(lead, "#!/")])
}

fn missing(top: Span, applicability: Applicability, input: &str) -> Finding {
    let line = format!("#!/bin/bash\n{}", directives::margin(input, top.start));
    NO_SHEBANG
        .says("A batch script must start with `#!`, as in `#!/bin/bash`.")
        .at(top)
        .with_fix(
            applicability,
            "Start it with `#!`",
            vec![Edit::new(top, line)],
        )
}

fn not_first(script: &Script, start: usize, line: Span, input: &str) -> Finding {
    let source = &script.source;
    let mark = line.start + indentation(line.of(&source.text));
    let shown = source.span(Span::over(mark, "#!"));
    let above = Span::new(start, mark);
    if !above.of(&source.text).trim().is_empty() {
        let message = "The `#!` line is not the first, so sbatch refuses the script. Not even a comment may stand above it.";
        let edits = directives::moved(source, line, start, input);
        return NO_SHEBANG
            .says(message)
            .at(shown)
            .propose("Move it to the top", edits);
    }
    // Empty lines at the top of a paste may have come with the pasting.
    let finding = if script.is_whole || mark > line.start {
        NO_SHEBANG.says("White space stands before `#!`, so sbatch refuses the script.")
    } else {
        NO_SHEBANG
            .says("An empty line stands above `#!`. If the file has it too, sbatch refuses it.")
            .making(Verdict::Runs)
    };
    let removal = Edit::new(source.span(above), "");
    finding
        .at(shown)
        .propose("Start it with `#!`", vec![removal])
}

fn check_interpreter(script: &Script, start: usize) -> Option<Finding> {
    let line = script
        .source
        .text
        .get(start..)?
        .split(['\n', '\r'])
        .next()?;
    let mut words = line.strip_prefix("#!")?.split_whitespace();
    if !is_shebang(line) || !looks_mistyped(words.next().unwrap_or_default()) {
        return None;
    }
    let message = format!(
        "{} looks mistyped. sbatch takes the script, but without that program the job fails as soon as it starts. The usual line is `#!/bin/bash`.",
        code(line.trim_end())
    );
    let span = script.source.span(Span::over(start, line));
    Some(BAD_INTERPRETER.says(message).at(span))
}

fn looks_mistyped(path: &str) -> bool {
    const REAL_FOLDERS: &[&str] = &[
        "/bin",
        "/sbin",
        "/usr/bin",
        "/usr/sbin",
        "//bin",
        "//usr/bin",
        "/bin/",
        "/usr/bin/",
    ];
    let is_filled_in = path.contains(['$', '<', '{']);
    if is_filled_in {
        return false;
    }
    let is_near = |written: &str, usual: &str| {
        strsim::osa_distance(&written.to_ascii_lowercase(), usual) <= 1
    };
    let (folder, program) = path.rsplit_once('/').unwrap_or(("", path));
    let wrong_program = matches!(program, "" | "bin" | "batch" | "sbatch")
        || folder.ends_with("bin/env")
        || (!is_interpreter(program) && is_near(program, "bash"));
    let near_a_folder = is_near(folder, "/bin") || is_near(folder, "/usr/bin");
    let wrong_folder = near_a_folder && !REAL_FOLDERS.contains(&folder);
    !path.starts_with('/') || wrong_program || wrong_folder
}
