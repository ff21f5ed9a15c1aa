"""Sends many requests at once: they wait while the nodes are reserved, then run."""

import os
import re
import shlex
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from slurm_lab import Cluster, wait_for

from ..jobs import Job, await_pass, show
from ..request import PROGRAM, SCRIPT, script_text
from ..submit import POLL_SECONDS, VAGUE_REASONS
from .ask import Ask
from .site import PLUGIN

QUICK_SCHEDULER = """\
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
MinJobAge=60
KillWait=1
"""
PAUSE = "pause"
# A job runs until it is cancelled only while this file is there.
STAY = "stay"
PROGRAM_TEXT = f"#!/bin/sh\n[ ! -e {STAY} ] || exec sleep 600\n"
# Passes without a change, after which a job with a vague reason never starts.
MOST_PASSES = 5

JOB_ID = re.compile(
    r"(?:Submitted batch job|job allocation|: job(?= \d+ queued)) (\d+)\s"
)
# Slurm logs a plugin's crash, and then takes the job.
LUA_ERROR = re.compile(r"error: .*(?:/lua:|job_submit\.lua).*")


@dataclass
class Sent:
    ask: Ask
    # All that the command printed.
    message: str
    # As it stood in the queue. None if Slurm refused it.
    job: Job | None
    started_in: str | None = None

    @property
    def verdict(self) -> str:
        if self.job is None:
            return "refused"
        return "runs" if self.started_in else "never-starts"


class Row(NamedTuple):
    """Of squeue. The tasks of an array share its id."""

    job_id: str
    state: str
    nodes: str
    partition: str
    reason: str


def prepare_folder(folder: Path, plugin: str) -> None:
    folder.mkdir(exist_ok=True)
    # Jobs write their logs here.
    folder.chmod(0o1777)
    (folder / PLUGIN).write_text(plugin)
    (folder / SCRIPT).write_text(script_text([]))
    (folder / PROGRAM).write_text(PROGRAM_TEXT)
    (folder / PROGRAM).chmod(0o755)


@dataclass
class Queue:
    cluster: Cluster
    nodes: list[str]
    clients: list[subprocess.Popen[bytes]] = field(default_factory=list)
    errors_seen: int = 0
    is_withholding: bool = False

    def install(self, plugin: str) -> None:
        """slurmctld loads the file again if its time, in whole seconds, is later."""
        path = self.cluster.folder / PLUGIN
        later = path.stat().st_mtime + 1
        path.write_text(plugin)
        os.utime(path, (later, later))

    def new_lua_errors(self) -> list[str]:
        logs = sorted(self.cluster.folder.parent.glob("slurmctld-*.log"))
        text = "".join(log.read_text(errors="replace") for log in logs)
        errors: list[str] = LUA_ERROR.findall(text)[self.errors_seen :]
        self.errors_seen += len(errors)
        return errors

    def withhold(self, nodes: list[str]) -> None:
        """A drained node would take long to answer again, so these are reserved."""
        self.cluster.admin(
            f"scontrol create reservation ReservationName={PAUSE} Users=root "
            "StartTime=now Duration=UNLIMITED Flags=IGNORE_JOBS "
            f"Nodes={','.join(nodes)}"
        )
        self.is_withholding = True

    def resume(self) -> None:
        if self.is_withholding:
            self.cluster.admin(f"scontrol delete ReservationName={PAUSE}")
        self.is_withholding = False

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves the queue empty and the nodes in service."""
        self.withhold(self.nodes)
        try:
            yield
        finally:
            self.empty()
            self.resume()

    def waiting_or_running(self) -> list[str]:
        return self.cluster.admin("squeue --all -h -o %F").split()

    def cancel(self, job_ids: list[str]) -> None:
        if job_ids:
            # It fails for a job that has just ended.
            self.cluster.run("scancel", "--quiet", *set(job_ids))

    def empty(self) -> None:
        self.cancel(self.waiting_or_running())
        for client in self.clients:
            client.kill()
            client.wait()
        self.clients.clear()
        wait_for("an empty queue", lambda: not self.waiting_or_running())

    def send(self, ask: Ask) -> Sent:
        log = self.cluster.folder / f"client-{len(self.clients)}.log"
        with log.open("w") as output:
            client = subprocess.Popen(
                shlex.split(ask.command),
                env=self.cluster.env,
                cwd=self.cluster.folder,
                user=ask.member.user,
                group=ask.member.user,
                extra_groups=[],
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )
        self.clients.append(client)

        def printed() -> str:
            return log.read_text(errors="replace")

        def has_answered() -> bool:
            return client.poll() is not None or bool(JOB_ID.search(printed()))

        wait_for(ask.command, has_answered, seconds=150)
        found = JOB_ID.search(printed())
        return Sent(ask, printed(), show(self.cluster, found[1])[0] if found else None)

    def run_all(self, batch: list[Sent]) -> None:
        """Lets the jobs start, and ends each that has, so that none waits for room."""
        waiting = {sent.job["JobId"]: sent for sent in batch if sent.job}
        self.resume()
        calm_passes = 0
        while waiting and calm_passes < MOST_PASSES:
            listing = "squeue --all -h -t all -o %F|%t|%N|%P|%r"
            lines = self.cluster.admin(listing).splitlines()
            rows = [Row(*line.split("|")) for line in lines]
            started = {
                row.job_id: row.partition
                for row in rows
                if row.nodes and row.job_id in waiting
            }
            for job_id, partition in started.items():
                waiting.pop(job_id).started_in = partition
            self.cancel(list(started))
            if started or any(row.state in ("R", "CG") for row in rows):
                calm_passes = 0
                time.sleep(POLL_SECONDS)
                continue
            reasons = [row.reason for row in rows if row.job_id in waiting]
            if calm_passes and not any(r.startswith(VAGUE_REASONS) for r in reasons):
                break
            await_pass(self.cluster)
            calm_passes += 1
        self.give_up(waiting)

    def give_up(self, waiting: dict[str, Sent]) -> None:
        """A singleton may only be waiting for another job that never starts."""
        reasons = {each: show(self.cluster, each)[0]["Reason"] for each in waiting}
        stuck = [each for each in waiting if reasons[each] != "Dependency"]
        for job_id in stuck or waiting:
            waiting[job_id].message += f"Reason={reasons[job_id]}"
        if stuck and len(stuck) < len(waiting):
            self.cancel(stuck)
            await_pass(self.cluster)
            self.run_all([sent for each, sent in waiting.items() if each not in stuck])
