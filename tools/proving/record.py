"""Records one cluster. It runs inside tools/slurm_host.sh.

Usage: python3 -m proving.record FOLDER RELEASE SEED COUNT
"""

import json
import sys
from dataclasses import dataclass, field
from pathlib import Path

from slurm_figures import to_mib
from slurm_lab import USER, Cluster, laboratory, slurm_release

from .centre import RIVAL, Centre
from .chance import Dice
from .configure import start
from .draw_centre import draw_centre
from .draw_requests import draw_request
from .jobs import Job, clear, has_started
from .preempt import stronger_claims, try_to_preempt
from .recording import CASES, OUTPUTS, USER_FILE, Json
from .request import PROGRAM, Request
from .submit import settled, submitted

# A trial of preemption takes seconds, so there is one for so many requests at most.
REQUESTS_PER_TRIAL = 16
# Of those, how many go to jobs that nothing seems to outrank.
CONTROL_TRIALS = 2

# A job that ended on the first signal would not be requeued after its grace time.
PROGRAM_TEXT = """\
#!/bin/sh
trap '[ -e on-trial ] || { kill $!; exit; }' TERM
sleep 600 &
while wait; [ $? -gt 128 ]; do sleep 600 & done
"""


def describe_running(job: Job) -> Json:
    allocated = job.get("AllocTRES") or job["TRES"]
    tres = dict(item.split("=") for item in allocated.split(","))
    return {
        "verdict": "runs",
        "partition": job["Partition"],
        "qos": job["QOS"],
        "account": job["Account"],
        "cpus": int(tres["cpu"]),
        "mem_mib": to_mib(tres["mem"]) if "mem" in tres else None,
        "gpus": int(tres.get("gres/gpu", 0)),
        "billing": int(tres.get("billing", 0)),
        "message_or_reason": None,
        "nodes": int(tres["node"]),
        "time_limit": job["TimeLimit"],
        "tres": allocated,
        "nodelist": job["NodeList"],
    }


def describe_waiting(job: Job) -> Json:
    return {
        "verdict": "never-starts",
        "partition": job["Partition"],
        "qos": job["QOS"],
        "account": job["Account"],
        "message_or_reason": job["Reason"],
        "time_limit": job["TimeLimit"],
    }


@dataclass
class Recorder:
    cluster: Cluster
    centre: Centre
    trials_left: int
    controls_left: int = CONTROL_TRIALS
    tried: set[tuple[str, ...]] = field(default_factory=set)

    def takes_trial(self, job: Job) -> bool:
        """The sample is the first job of each sort that preemption may tell apart."""
        sort = tuple(job[key] for key in ("Partition", "QOS", "Requeue", "BatchFlag"))
        is_single = "ArrayJobId" not in job
        if not self.trials_left or sort in self.tried or not is_single:
            return False
        if not stronger_claims(self.centre, job):
            if not self.controls_left:
                return False
            self.controls_left -= 1
        self.tried.add(sort)
        self.trials_left -= 1
        return True

    def trial(self, job: Job) -> Json:
        marker = self.cluster.folder / "on-trial"
        marker.touch()
        outcome, rivals = try_to_preempt(self.cluster, self.centre, job)
        marker.unlink()
        clear(self.cluster, RIVAL, USER)
        return {"preemptible": outcome, "rivals": rivals} if outcome else {}

    def answer(self, request: Request) -> Json:
        with submitted(self.cluster, request) as (job_id, message):
            if job_id is None:
                return {"verdict": "refused", "message_or_reason": message}
            job = settled(self.cluster, job_id)
            if not has_started(job):
                answer = describe_waiting(job)
            else:
                answer = describe_running(job)
                if self.takes_trial(job):
                    return answer | self.trial(job)
            clear(self.cluster, USER)
            return answer


def save_cluster(cluster: Cluster, centre: Centre, folder: Path) -> None:
    texts = {name: cluster.admin(command) for name, command in OUTPUTS.items()}
    texts["slurm.conf"] = (cluster.folder / "slurm.conf").read_text()
    for name, text in texts.items():
        (folder / name).write_text(text.replace(str(cluster.folder.parent), "/lab"))
    user = {"name": USER, "default_account": centre.memberships[0].account.name}
    (folder / USER_FILE).write_text(json.dumps(user) + "\n")


def record(folder: Path, seed: int, count: int) -> None:
    dice = Dice(seed)
    centre = draw_centre(dice)
    trials = CONTROL_TRIALS + count // REQUESTS_PER_TRIAL
    with laboratory() as lab, (folder / CASES).open("w") as cases:
        cluster = start(lab, centre)
        save_cluster(cluster, centre, folder)
        program = cluster.folder / PROGRAM
        program.write_text(PROGRAM_TEXT)
        program.chmod(0o755)
        recorder = Recorder(cluster, centre, trials)
        for _ in range(count):
            request = draw_request(dice, centre)
            case = {
                key: value for key, value in vars(request).items() if value is not None
            }
            case["slurm"] = recorder.answer(request)
            print(json.dumps(case), file=cases, flush=True)


def main() -> None:
    folder, release, seed, count = sys.argv[1:]
    if slurm_release() != release:
        sys.exit(f"Slurm {release} is wanted, but {slurm_release()} is installed")
    record(Path(folder), int(seed), int(count))


if __name__ == "__main__":
    main()
