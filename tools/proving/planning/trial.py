"""Asks for plans on one cluster, and runs every script that they offer."""

import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from slurm_lab import Cluster, slurm_release

from ..plugin.tally import Tally
from ..recording import Failure, Json
from .judging import has_run, shortfalls, why_not, wrong_place, wrong_shape
from .running import Outcome, run_script, run_session
from .wishes import Wish

AS_PLANNED = "as planned"
DIFFER = "DIFFER"
# The plan said `depends`, and the job did not run.
IN_DOUBT = "in doubt"
NOTHING_FITS = "no offer"


@dataclass
class Trial:
    binary: Path
    cluster: Cluster
    tally: Tally
    title: str
    # Tells the reader of a fault which cluster it is about.
    place: str
    counts_memory: bool = True
    # The label of each hidden partition, and the public name of each renamed QOS.
    hidden: dict[str, str] = field(default_factory=dict)
    public_qos: dict[str, str] = field(default_factory=dict)

    def plan(self, flags: list[str]) -> Json:
        command = [str(self.binary), "plan", "--format=json", *flags]
        folder = self.cluster.folder
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 1):
            raise Failure(f"{command}: {done.stderr}")
        plan: Json = json.loads(done.stdout)
        return plan

    def differences(self, wish: Wish, option: Json, outcome: Outcome) -> list[str]:
        wrong = wrong_shape(wish, outcome.logs)
        for record in outcome.records:
            job = record | {"QOS": self.public_qos.get(record["QOS"], record["QOS"])}
            wrong += wrong_place(option, job, self.hidden)
            wrong += shortfalls(wish, job, self.counts_memory)
            if job["JobState"] != "COMPLETED":
                wrong.append(f"it ended as {job['JobState']}")
        return wrong

    def try_wish(self, user: str, wish: Wish, own_flags: list[str]) -> None:
        """`own_flags` name the policy, and say what the user knows of themselves."""
        flags = [*wish.flags, *own_flags]
        options = self.plan(flags)["options"]
        if not options:
            self.tally.count(self.title, wish.work, NOTHING_FITS)
        run = run_session if wish.work == "shell" else run_script
        for option in options:
            outcome = run(self.cluster, user, option["script"])
            if has_run(outcome):
                wrong = self.differences(wish, option, outcome)
            else:
                wrong = [f"it did not run: {why_not(outcome)}"]
            heading = f"{slurm_release()} {self.place}: plan {' '.join(flags)}"
            lines = [heading, *wrong, *option["script"].splitlines()]
            column = AS_PLANNED
            if option["verdict"] == "depends" and not has_run(outcome):
                column = IN_DOUBT
                self.tally.remarks.append("\n    ".join(lines))
            elif wrong:
                column = DIFFER
                self.tally.faults.append("\n    ".join(lines))
            self.tally.count(self.title, wish.work, column)
