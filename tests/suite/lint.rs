//! `clusterdocs lint`, on docs of any generator.

use crate::support::*;

/// Its 8th character starts the option that Slurm refuses.
const WRONG: &str = "sbatch --mem=1.5G job.sh";

fn policy_with(partition: &str) -> String {
    format!(
        "format = 1\ncluster.name = \"C\"\n[[partition]]\nname = \"{partition}\"\nmax_time = \"30\"\n"
    )
}

fn docs(name: &str, text: &str) -> Folder {
    Folder::with(&[
        ("policies/east.toml", &policy_with("batch")),
        ("policies/west.toml", &policy_with("big")),
        (&format!("docs/{name}"), &text.replace("WRONG", WRONG)),
    ])
}

#[test]
fn a_wrong_example_is_named_by_line_and_column_in_each_syntax() {
    let pages = [
        ("a.md", "```bash\nWRONG\n```", "2:8"),
        (
            "a.md",
            "---\ntitle: A\n---\n!!! note\n    > ```console\n    > $ WRONG\n    > ```",
            "6:16",
        ),
        ("a.md", "Text.\n\n    WRONG", "3:12"),
        (
            "a.md",
            "````{tab-item} A\n```{code-block} bash\n:caption: B\n\nWRONG\n```\n````",
            "5:8",
        ),
        (
            "a.mdx",
            "<Tabs>\n  <TabItem>\n    ```sh title=\"a/b\" {1}\n    WRONG\n    ```\n  </TabItem>\n</Tabs>",
            "4:12",
        ),
        (
            "a.rst",
            ".. code-block:: bash\n   :caption: A\n\n   WRONG\n\nText.",
            "4:11",
        ),
        (
            "a.rst",
            ".. note:: Run it::\n\n   #. So::\n\n         WRONG",
            "5:17",
        ),
        ("a.md", ":::{code-block} bash\nWRONG\n:::", "2:8"),
        (
            "a.md",
            "```{eval-rst}\n.. code:: sh\n\n  WRONG\n```",
            "4:10",
        ),
        (
            "a.rst",
            ".. note:: So::\n\n     WRONG\n\n   Then wait.",
            "3:13",
        ),
        ("a.rst", ".. parsed-literal::\n\n  WRONG", "3:10"),
        (
            "A.RST",
            ".. tabs::\n\n\t.. code:: console\n\n\t\t$ WRONG",
            "5:12",
        ),
    ];
    for (name, text, place) in pages {
        for saved in [
            text.into(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let run = docs(name, &saved).run("lint docs --format short");
            assert_eq!(run.status, 1, "{text}");
            has(
                &run.out,
                &format!("docs/{name}:{place}: error[invalid-value]"),
            );
            assert_eq!(run.out.lines().count(), 1, "{}", run.out);
        }
    }
}

#[test]
fn marks_work_in_each_syntax_and_hold_for_one_example() {
    let pages = [
        ("a.md", "```bash check=MARK\nWRONG\n```"),
        (
            "a.md",
            "<!-- clusterdocs: check=MARK -->\n\n```bash\nWRONG\n```",
        ),
        (
            "a.mdx",
            "{/* clusterdocs: check=MARK */}\n```bash\nWRONG\n```",
        ),
        (
            "a.rst",
            ".. clusterdocs: check=MARK\n\nNot this::\n\n  WRONG",
        ),
        (
            "a.rst",
            ".. code-block:: bash\n   :class: check-MARK\n\n   WRONG",
        ),
        (
            "a.md",
            "```{code-block} bash\n:caption: A job\n:class: wide check-MARK\n\nWRONG\n```",
        ),
    ];
    for (name, text) in pages {
        docs(name, &text.replace("MARK", "skip")).ok("lint docs");
        let marked = text.replace("MARK", "wrong");
        docs(name, &marked).ok("lint docs");
        let right = docs(name, &marked.replace("WRONG", "sbatch -t 5 job.sh"));
        has(&right.run("lint docs").out, "marked as wrong");
        let next = if name == "a.rst" {
            "So::\n\n  WRONG"
        } else {
            "```\nWRONG\n```"
        };
        assert_eq!(
            docs(name, &format!("{marked}\n\n{next}"))
                .run("lint docs")
                .status,
            1
        );
    }
}

#[test]
fn a_comment_marks_an_example_in_a_build_too() {
    let folder = docs(
        "index.md",
        "<!-- clusterdocs: check=wrong -->\n```bash\nWRONG\n```",
    );
    folder.write("mkdocs.yml", "site_name: T");
    folder.ok("build --strict");
}

#[test]
fn what_is_no_shell_example_is_passed_over() {
    for (name, text) in [
        (
            "a.md",
            "Run `WRONG`.\n\n```python\nWRONG\n```\n\n<!--\n```\nWRONG\n```\n-->",
        ),
        ("a.mdx", "Text.\n\n    WRONG is prose here."),
        (
            "a.rst",
            ".. note::\n\n   WRONG\n\n..\n   Old::\n\n     WRONG\n\n.. highlight:: c\n\nSo::\n\n  WRONG",
        ),
    ] {
        has(
            &docs(name, text).ok("lint docs").err,
            "Checked 0 examples in 1 file",
        );
    }
}

#[test]
fn a_batch_script_is_checked_in_any_language() {
    for (language, script, status) in [
        ("python", "#!/bin/python3\n#SBATCH --mem=1G\nprint('a')", 0),
        ("python", "#!/bin/python3\n#SBATCH --mem=1.5G\nprint()", 1),
        ("batch", "#SBATCH --mem=1.5G", 1),
        ("sl", "WRONG", 1),
        ("shellsession", "$ WRONG", 1),
        ("tcsh", "WRONG", 1),
        ("none", "WRONG", 1),
    ] {
        let folder = docs("index.md", &format!("```{language}\n{script}\n```"));
        folder.write("mkdocs.yml", "site_name: T");
        let run = folder.run("lint docs --strict");
        has(&run.err, "Checked 1 example");
        assert_eq!(run.status, status, "{script}");
        assert_eq!(folder.run("build --strict").status, status, "{script}");
    }
}

#[test]
fn a_prompt_a_gap_or_capitals_hide_no_mistake() {
    for (example, code) in [
        ("$> WRONG", "error[invalid-value]"),
        ("<user>@login:~$ WRONG", "error[invalid-value]"),
        ("[<user>@login ~]$ WRONG", "error[invalid-value]"),
        ("#SBATCH -t 5\n...\n#SBATCH --mem=1.5G", "error[invalid-"),
        ("#SBATCH -t 5\nls\n#SBATCH -N 1", "note[late-directive]"),
        ("#SBATCH --acount=<project>", "error[unknown-option]"),
        ("srun --cpu-per-task=$N ./a", "error[unknown-option]"),
        ("sbatch ... --partiton=big a.sh", "error[unknown-option]"),
        ("srun [options] --mem=1.5G ./a", "error[invalid-value]"),
        ("SBATCH_PARTITION=gone sbatch a", "error[unknown-partition]"),
        (
            "sbatch -N 1 \\ \n  -p big a.sh",
            "warning[stray-script-name]",
        ),
        (
            "srun -N 1 \\ # One\n  --pty sh",
            "warning[stray-script-name]",
        ),
        ("sbatch -M esat -p gone a.sh", "note[other-cluster]"),
        (
            "#!/bin/sh\n--8<-- \"a\"\n#SBATCH -t 5",
            "3:1: note[example-not",
        ),
        ("ssh login WRONG", "note[example-not-checked]"),
        ("#SBATCH --mail-type=FINISH", "error[invalid-value]"),
        ("sbatch -p BATCH job.sh", "error[unknown-partition]"),
        ("#SBATCH -t 5\nsrun --mem=1.5G ./a", "warning[step-refused]"),
    ] {
        let folder = docs("a.md", &format!("```\n{example}\n```"));
        has(&folder.run("lint docs --format short").out, code);
    }
}

#[test]
fn what_an_example_leaves_out_is_no_mistake() {
    for example in [
        "#!/bin/sh\n#SBATCH -t 5\n...\n#SBATCH -N 1",
        "#!/bin/sh\n{% if a %}\n#SBATCH -t 5\n{% endif %}",
        "#SBATCH --array=1-N --mail-type=EVENTS",
        "#!/bin/sh\n// highlight-next-line\n#SBATCH -t 5",
        "sbatch -p |part| -t time_limit -d afterok:jobid job.sh",
        "# highlight-start\n#!/bin/sh\n#SBATCH -t 5",
        "#!/bin/sh\n#SBATCH -t 5\n<other options>\n#SBATCH -N 1",
        "SBATCH_PARTITION=PARTITION sbatch -M <cluster> a.sh",
        "sbatch --option=<value> --flag=<value> job.sh",
        "#SBATCH -t 5\nsrun -n N --mem=<size> ./a",
    ] {
        let folder = docs("a.md", &format!("```\n{example}\n```"));
        assert_eq!(folder.ok("lint docs").out, "", "{example}");
    }
    docs("a.md", "```diff\n #!/bin/sh\n+#SBATCH -t 5\n```").ok("lint docs");
}

#[test]
fn an_example_may_be_marked_as_wrong_for_a_warning() {
    for example in [
        "#!/bin/sh\n#SBATCH -N 1\nsrun --mem=1.5G ./a",
        "sbatch job.sh --time=10",
        "#SBATCH -N 1\nmodule load a\n#SBATCH -t 5",
    ] {
        let folder = docs("a.md", &format!("```sh check=wrong\n{example}\n```"));
        assert_eq!(folder.ok("lint docs --strict").out, "", "{example}");
    }
}

#[test]
fn a_directive_may_have_its_options_in_yaml() {
    let lint = |option: &str| {
        let page = format!("```{{code-block}} sh\n---\n{option}\n---\nWRONG\n```");
        docs("a.md", &page).run("lint docs --format short").out
    };
    assert_eq!(lint("class: check-wrong"), "");
    has(&lint("caption: A job"), "a.md:5:8: error[invalid-value]");
}

#[test]
fn an_unknown_cluster_is_the_only_complaint() {
    let run = docs("a.md", "```sh cluster=north\nWRONG\n```").run("lint docs");
    has(&run.out, "no policy is named `north`");
    lacks(&run.out, "example-not-checked");
}

#[test]
fn the_marker_of_an_annotation_is_no_part_of_a_directive() {
    let lint = |directive: &str, below: &str| {
        let page =
            format!("!!! note\n    ```sh\n    #!/bin/sh\n    {directive}\n    ```\n\n    {below}");
        docs("a.md", &page).run("lint docs --format short").out
    };
    assert_eq!(lint("#SBATCH -t 5  (1)", "1. Minutes"), "");
    has(
        &lint("#SBATCH -t 5m  (1)", "1. Minutes"),
        "a.md:4:13: error",
    );
    // Without the list, the reader sees the marker and copies it.
    has(&lint("#SBATCH -t 5  (1)", "Minutes"), "a.md:4:19: error");
}

#[test]
fn a_step_may_ask_for_no_particular_number_of_nodes() {
    let lint = |command: &str| {
        let page = format!("```\n#!/bin/sh\n#SBATCH -t 5\n{command}\n```");
        docs("a.md", &page).ok("lint docs").out
    };
    assert_eq!(lint("srun -N 0 ./a"), "");
    has(&lint("srun -N 0 --mem=1.5G ./a"), "`--mem` cannot be");
    has(&lint("sbatch -N 0 next.sh"), "step-refused");
}

#[test]
fn a_path_after_a_fence_is_no_code() {
    for opening in [
        "{.bash title=a/b}",
        "bash title='a b/c'",
        "{figure} a/b.png",
    ] {
        let folder = docs("a.md", &format!("```{opening}\nls\n```"));
        assert_eq!(folder.ok("lint docs").out, "", "{opening}");
    }
}

#[test]
fn a_job_that_is_not_checked_is_named_once() {
    let header = "#SBATCH -t 5\n\n# Memory\n#SBATCH --mem=1.5G";
    for (name, text, line) in [
        ("a.md", "<pre><code>$ WRONG</code></pre>", 1),
        ("a.md", "<pre>\nHEADER\n</pre>", 2),
        ("a.md", "{% highlight sh %}\nHEADER\n{% endhighlight %}", 2),
        ("a.md", "```yaml\nscript: |\n  #SBATCH -t 5\n```", 3),
        ("a.md", "Text\n\n```bash\n--8<-- \"jobs/a.sbatch\"\n```", 4),
        ("a.md", "```{literalinclude} ../a.slurm\n```", 1),
        ("a.mdx", "import job from '!!raw-loader!./a.sh';", 1),
        ("a.rst", "Text\n\n.. literalinclude:: a.sub", 3),
        ("a.rst", ".. include:: a.sh\n   :code: bash", 1),
        ("a.rst", "+---+\n| WRONG |\n+---+", 2),
        ("a.md", "```slurm\n--8<--\nmpi_job\n--8<--\n```", 2),
        ("a.md", "```console\nlogin01> WRONG\n```", 2),
        ("a.md", "<pre>me@a:~&gt; <b>sbatch</b> -t 5 a.sh</pre>", 1),
        ("a.mdx", "<CodeBlock>{`WRONG`}</CodeBlock>", 1),
    ] {
        let folder = docs(name, &text.replace("HEADER", header));
        let run = folder.ok("lint docs --strict --format short");
        has(&run.out, &format!("{name}:{line}:1: note[example-not"));
        has(&run.err, "0 warnings; 1 not checked");
    }
}

#[test]
fn what_is_checked_skipped_or_hidden_gets_no_note() {
    for text in [
        "```bash\nsbatch -t 5 job.sh\n```",
        "```yaml check=skip\nscript: |\n  #SBATCH -t 5\n```",
        "```clusterdocs-check\n#SBATCH --mem=1.5G\n```",
        "<div><clusterdocs-check>\nWRONG\n</clusterdocs-check></div>",
        "<!--\nWRONG\n-->",
        "```mermaid\nsbatch --> queue\n```",
        "{/*\n```\nWRONG\n```\n*/}",
        "{% comment %}\n```\nWRONG\n```\n{% endcomment %}",
        "<!-- clusterdocs: check=skip -->\n\n<pre>\nWRONG\n</pre>",
        "Run `WRONG`.\n\n--8<-- \"footer.md\"",
    ] {
        assert_eq!(docs("a.md", text).ok("lint docs").out, "", "{text}");
    }
}

#[test]
fn an_example_is_for_any_cluster_unless_it_names_one() {
    let example = |marks: &str| {
        format!(".. clusterdocs: {marks}\n.. code:: sh\n\n  sbatch -p big -t 31 job.sh")
    };
    let run = |marks, flags| docs("a.rst", &example(marks)).run(&format!("lint docs{flags}"));
    has(&run("cluster=west", "").out, "time-limit");
    has(&run("cluster=wets", "").out, "did you mean `west`");
    assert_eq!(run("", " --policy policies/west.toml").status, 1);
    let taken = docs("a.md", "```\nsbatch -p big -t 30 job.sh\n```");
    taken.ok("lint docs --policy policies/east.toml --policy policies/west.toml");
}

#[test]
fn a_warning_fails_only_a_strict_run() {
    let folder = docs("a,b.md", "```\nsbatch -t 5 --cores=4 job.sh\n```");
    let annotation = "::warning file=docs/a%2Cb.md,line=2,col=13,title=cores-is-not-cpus::";
    has(&folder.ok("lint docs --format github").out, annotation);
    assert_eq!(folder.run("lint docs --strict").status, 1);
}

#[test]
fn what_only_the_cluster_can_check_is_no_warning() {
    let folder = docs("a.md", "```\nsbatch -t 5 --licenses=abaqus job.sh\n```");
    folder.ok("lint docs --strict");
}

#[test]
fn a_finding_about_a_whole_job_is_on_that_jobs_line() {
    let folder = docs(
        "a.md",
        "```\nsbatch -t 5 a.sh\nsqueue\nsrun --pty bash\n```",
    );
    let essen = format!("{}/content/policies/essen.toml", env!("CARGO_MANIFEST_DIR"));
    let run = folder.run(&format!("lint docs --format short --policy {essen}"));
    has(&run.out, "a.md:4:1: error[time-required]");
    lacks(&run.out, "a.md:2:");
    // The gap may stand for the time limit.
    for example in ["sbatch -t 5 a.sh\nsrun ...", "sbatch ... -N 1 a.sh"] {
        folder.write("docs/a.md", &format!("```\n{example}\n```"));
        folder.ok(&format!("lint docs --policy {essen}"));
    }
}

#[test]
fn markup_and_templates_are_no_mistakes() {
    let literal = "sbatch --mem=\\ **4G** --time=\\ *minutes* -p |part| job.sh";
    let folder = docs("a.rst", &format!(".. parsed-literal::\n\n  {literal}"));
    folder.write(
        "docs/b.md",
        "```\n#!/bin/sh\n#SBATCH --mem={{ mem }}\nls\n```",
    );
    has(&folder.ok("lint docs").err, "Checked 2 examples");
}

#[test]
fn a_template_hides_no_mistake_beside_it() {
    let folder = docs("a.md", "```\nsbatch -J {{ name }} --mem=1.5G a.sh\n```");
    let run = folder.run("lint docs --format short");
    has(&run.out, "a.md:2:22: error[invalid-value]");
}

#[test]
fn a_misspelt_mark_is_an_error() {
    let folder = docs(
        "a.md",
        "<!-- clusterdocs: clustr=west -->\n```\nsbatch a.sh\n```",
    );
    has(&folder.run("lint docs").out, "did you mean `cluster`");
}

#[test]
fn a_path_that_checks_nothing_is_no_success() {
    let folder = docs("job.sh", "WRONG");
    for path in ["gone", "docs", "docs/job.sh"] {
        assert_eq!(folder.run(&format!("lint {path}")).status, 2, "{path}");
    }
}
