//! What is fixed without asking, what is only offered, and where a job is sent.

use crate::support::*;
use clusterdocs::engine::check::Input;

fn fixed(input: &Input) -> Option<String> {
    answer(&policy("essen"), input)["fixed"]
        .as_str()
        .map(String::from)
}

fn offers(site: &str, paste: &str) -> Vec<String> {
    let got = answer_at(site, paste);
    items(&got["findings"])
        .iter()
        .flat_map(|finding| items(&finding["fixes"]))
        .map(|fix| text(fix).into())
        .collect()
}

#[test]
fn a_fix_on_the_command_line_keeps_quotes_braces_and_arguments() {
    for (paste, right) in [
        (
            "sbatch --constraint = 'a100|v100' job.sh",
            "sbatch --constraint='a100|v100' job.sh",
        ),
        (
            "sbatch --job-name = \"${NAME}_run\" job.sh",
            "sbatch --job-name=\"${NAME}_run\" job.sh",
        ),
        (
            "sbatch -J = \"$(date +%F) a\" job.sh",
            "sbatch -J \"$(date +%F) a\" job.sh",
        ),
        (
            "sbatch --job_name='a;b' job.sh",
            "sbatch --job-name='a;b' job.sh",
        ),
        (
            "sbatch --mem=\"1.5G\" job.sh –x “a”",
            "sbatch --mem=\"1536M\" job.sh –x “a”",
        ),
        (
            "sbatch -d 'afterany:1?afterany:2;' job.sh",
            "sbatch -d 'afterany:1?afterany:2' job.sh",
        ),
        ("sbatch\u{a0}-t\u{a0}5\u{a0}job.sh", "sbatch -t 5 job.sh"),
        (
            "sbatch –time=5 Bob’s.sh a–b",
            "sbatch --time=5 Bob’s.sh a–b",
        ),
        ("sbatch --wrap=“sort a b”", "sbatch --wrap=\"sort a b\""),
        (
            "It won't run:\n#SBATCH --mem=1.5G\necho 'a'",
            "It won't run:\n#SBATCH --mem=1536M\necho 'a'",
        ),
        ("sbatch --array=1–10 job.sh", "sbatch --array=1-10 job.sh"),
    ] {
        assert_eq!(fixed(&pasted(paste)).as_deref(), Some(right));
    }
}

#[test]
fn a_fix_in_the_header_keeps_names_and_the_interpreter() {
    for (file, right) in [
        (
            "#!/bin/sh\n#SBATCH -J pilot study -t 5\n",
            "#!/bin/sh\n#SBATCH -J \"pilot study\" -t 5\n",
        ),
        (
            "#!/bin/sh\n#SBATCH -o \"a b/${USER}_x\"\n",
            "#!/bin/sh\n#SBATCH -o \"a b/%u_x\"\n",
        ),
        (
            "# Mine\n#!/usr/bin/env python\nfit()\n",
            "#!/usr/bin/env python\n# Mine\nfit()\n",
        ),
        (
            "#!/bin/sh\nls\n#SBATCH --mem=1.5G\n",
            "#!/bin/sh\n#SBATCH --mem=1536M\nls\n",
        ),
    ] {
        assert_eq!(fixed(&script(file)).as_deref(), Some(right));
    }
}

#[test]
fn what_cannot_be_proved_is_not_applied() {
    for rest in [
        "#SBATCH --output=$USER_SCRATCH/x.out",
        "#SBATCH --chdir=/data/$USER.log",
        "#SBATCH --chdir=/data/Studie–2024\n#SBATCH --output=Bob’s.out",
        "#SBATCH -t 10\nprep\necho \"#!/bin/bash\n#SBATCH -c 4\ntrain\" > child.sh",
        "#SBATCH --mem=4G\nmodule load R\n#SBATCH --mem-per-cpu=2G",
        "#SBATCH -t 10\nprep\n#SBATCH -t 48:00:00",
        "fit \\\n#SBATCH -c 4\n  --fast",
        "if big; then\n#SBATCH -c 4\nfit\nfi",
        "fit\nexit\n#SBATCH -c 4",
        "#!SBATCH -c 4",
        "SBATCH -c 4",
        "#SBATCH -p cpu_short -t 3h",
        "#SBATCH --signal=USR1@60\ntrap save TERM\nfit & wait",
        "#SBATCH --signal=USR1@60\ntrap save USR1\nsrun fit & wait",
    ] {
        let file = format!("#!/bin/bash\n{rest}\n");
        assert_eq!(fixed(&script(&file)), None, "{rest}");
    }
    for paste in [
        "sbatch <<EOF\n#!/bin/bash\n#SBATCH --mem=1.5G\nfit\nEOF\n",
        "export SBATCH_QOS=owner\nsbatch job.sh",
        "sbatch --chdir=/a\u{a0}b job.sh",
        "a=\"#!/bin/bash\n#SBATCH -t 5\nfit\"\nb=\"#!/bin/bash\n#SBATCH -c 2\nfit\"\n",
        "echo '#!/bin/bash\n#SBATCH --mem=1.5G\nfit' > a.sh\n",
        "!#/bin/bash\n#SBATCH -t 30\nfit\n",
    ] {
        assert_eq!(fixed(&pasted(paste)), None, "{paste}");
    }
}

#[test]
fn only_the_readers_yeses_opt_a_job_into_restarts() {
    for header in [
        "#SBATCH -p group_borrow -t 30",
        "#SBATCH --Requeue",
        "set -e\n#SBATCH --requeue",
    ] {
        let opts_in = |answers: &str, body: &str| {
            let file = format!("#!/bin/bash\n{header}\n{body}\n");
            let input = with_answers(vouched_for(script(&file)), answers);
            fixed(&input).is_some_and(|fixed| fixed.contains("#SBATCH --requeue"))
        };
        assert!(opts_in("yyy-", "fit"), "{header}");
        for (answers, body) in [
            ("", "fit"),
            ("yy--", "fit"),
            ("yyn-", "fit"),
            ("yyy-", "fit >> all.csv"),
        ] {
            assert!(!opts_in(answers, body), "{header} {answers} {body}");
        }
    }
}

#[test]
fn a_named_partition_takes_the_job_and_suits_it() {
    assert_eq!(
        offers("essen", "sbatch -p interactive_backfill -t 4:00:00 job.sh"),
        ["Use `cpu_nodes`: 1 core-hour per hour"]
    );
    assert_eq!(
        offers("essen", "sbatch -p interactive_backfill -t 30 job.sh"),
        ["Use `cpu_short`"]
    );
    assert_eq!(
        offers("essen", "sbatch -p cpu_short -t 3:00:00 job.sh"),
        ["Ask for 2 hours", "Use `cpu_nodes`: 1 core-hour per hour"]
    );
    assert!(offers("essen", "sbatch -p cpu_shrot -t 3:00:00 job.sh").is_empty());
    assert_eq!(
        offers("essen", "salloc -p cpu_short -t 3:00:00"),
        ["Ask for 2 hours", "Use `interactive`: 1 core-hour per hour"]
    );
    assert_eq!(
        offers("yale", "sbatch -t 2-0 job.sh"),
        ["Ask for 1 day", "Use `week`: 1 billing-hour per hour"]
    );
    let for_gpus = offers("yale", "sbatch --gpus=1 job.sh");
    assert!(!for_gpus.is_empty());
    for offer in for_gpus {
        assert!(offer.contains("gpu") && !offer.contains("devel"), "{offer}");
    }
}
