"""Runs one planned script or session to its end, as a user would."""

import os
import pty
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from slurm_lab import Cluster, wait_for

from ..jobs import Job, clear, has_started, show
from ..request import SCRIPT
from ..submit import JOB_ID, settled
from .wishes import PROGRAM

PROGRAM_TEXT = """\
#!/bin/sh
echo "ran: threads=$OMP_NUM_THREADS cpus=$SLURM_CPUS_PER_TASK \
task=$SLURM_ARRAY_TASK_ID rank=$SLURM_PROCID node=$SLURMD_NODENAME"
"""
REPORT = re.compile(r"ran: (threads=.*)")
SESSION_LOG = "session.out"


@dataclass
class Outcome:
    # All that the command printed when the job was submitted.
    message: str
    # A record for the job, or for each task of an array. Empty if it was refused.
    records: list[Job]
    # For each log, the fields of each line that the program printed.
    logs: list[list[dict[str, str]]]


def install_program(cluster: Cluster) -> None:
    program = cluster.folder / PROGRAM
    program.write_text(PROGRAM_TEXT)
    program.chmod(0o755)


def reports(log: Path) -> list[dict[str, str]]:
    lines = REPORT.findall(log.read_text(errors="replace"))
    return [dict(re.findall(r"(\w+)=(\S*)", line)) for line in lines]


def has_ended(cluster: Cluster) -> bool:
    return not cluster.admin("squeue --all -h -o %i")


def follow(cluster: Cluster, user: str, message: str) -> Outcome:
    records = []
    if found := JOB_ID.search(message):
        if has_started(settled(cluster, found[1])):
            wait_for("the job's end", lambda: has_ended(cluster))
        records = show(cluster, found[1])
    clear(cluster, user)
    logs = sorted(cluster.folder.glob("*.out"))
    outcome = Outcome(message, records, [reports(log) for log in logs])
    for log in logs:
        log.unlink()
    return outcome


def run_script(cluster: Cluster, user: str, script: str) -> Outcome:
    (cluster.folder / SCRIPT).write_text(script)
    done = cluster.run("sbatch", SCRIPT, user=user)
    return follow(cluster, user, done.stdout + done.stderr)


def run_session(cluster: Cluster, user: str, line: str) -> Outcome:
    """Types the program's name and `exit` at the prompt."""
    log = cluster.folder / SESSION_LOG
    keyboard, terminal = pty.openpty()
    with log.open("w") as output:
        screen = subprocess.Popen(["cat"], stdin=keyboard, stdout=output)
    client = subprocess.Popen(
        ["setsid", "--ctty", "bash", "-c", f"exec {line.splitlines()[-1]}"],
        env=cluster.env,
        cwd=cluster.folder,
        user=user,
        group=user,
        extra_groups=[],
        stdin=terminal,
        stdout=terminal,
        stderr=terminal,
    )

    def printed() -> str:
        return log.read_text(errors="replace")

    def has_prompt_or_waits() -> bool:
        return client.poll() is not None or bool(re.search(r"\$ |Pending", printed()))

    try:
        wait_for(line, has_prompt_or_waits)
        found = JOB_ID.search(printed())
        if found and has_started(settled(cluster, found[1])):
            wait_for("a prompt", lambda: client.poll() is not None or "$ " in printed())
            os.write(keyboard, f"./{PROGRAM}; exit\n".encode())
        return follow(cluster, user, printed())
    finally:
        for process in (client, screen):
            process.kill()
            process.wait()
        os.close(keyboard)
        os.close(terminal)
