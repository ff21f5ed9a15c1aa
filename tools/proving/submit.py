"""Sends one request to an idle cluster, and finds out what becomes of it."""

import re
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from slurm_lab import USER, Cluster, wait_for

from .jobs import Job, await_pass, has_started, show
from .request import SCRIPT, Request, script_text

POLL_SECONDS = 0.2
# The scheduler runs every second, so most jobs have started by then.
USUAL_START_SECONDS = 1.2
# These reasons name no rule, so the job gets longer to prove that it never starts.
VAGUE_REASONS = ("None", "Resources", "Priority", "ReqNodeNotAvail", "Nodes")
MOST_PASSES = 5

JOB_ID = re.compile(r"(?:Submitted batch job|(?:Granted|Pending) job allocation) (\d+)")


class Submission(NamedTuple):
    # None if Slurm refused the request.
    job_id: str | None
    message: str


@contextmanager
def submitted(cluster: Cluster, request: Request) -> Iterator[Submission]:
    """An salloc that waits in the queue stays alive until the block ends."""
    (cluster.folder / SCRIPT).write_text(request.script or script_text([]))
    last = "--no-shell" if request.tool == "salloc" else SCRIPT
    command = [request.tool, *shlex.split(request.args), last]
    log = cluster.folder / "submission.log"
    with log.open("w") as output:
        client = subprocess.Popen(
            command,
            env=cluster.env,
            cwd=cluster.folder,
            user=USER,
            group=USER,
            extra_groups=[],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )

    def has_answered() -> bool:
        return client.poll() is not None or bool(JOB_ID.search(log.read_text()))

    try:
        wait_for(shlex.join(command), has_answered, seconds=150)
        message = log.read_text().strip()
        found = JOB_ID.search(message)
        yield Submission(found[1] if found else None, message)
    finally:
        client.kill()
        client.wait()


def leading(cluster: Cluster, job_id: str) -> Job:
    """Of an array, the first task to start: only that one meets an idle cluster."""
    records = show(cluster, job_id)
    started = [record for record in records if has_started(record)]
    if not started:
        return records[0]
    return min(started, key=lambda task: int(task.get("ArrayTaskId", 0)))


def may_yet_start(job: Job) -> bool:
    # Only backfill, which runs on its own clock, shortens a job to its --time-min.
    return job["Reason"].startswith(VAGUE_REASONS) or job["TimeMin"] != "N/A"


def settled(cluster: Cluster, job_id: str) -> Job:
    """The job once it has started, or once the scheduler has passed it over."""
    deadline = time.monotonic() + USUAL_START_SECONDS
    while time.monotonic() < deadline:
        job = leading(cluster, job_id)
        if has_started(job):
            return job
        time.sleep(POLL_SECONDS)

    for _ in range(MOST_PASSES):
        await_pass(cluster)
        job = leading(cluster, job_id)
        if has_started(job) or not may_yet_start(job):
            break
    return job
