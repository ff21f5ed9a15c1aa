"""Plays the example queues on a real Slurm, and prints the order of their starts.

Usage: record_queues.py tests/data/slurm-22.05/queues.jsonl

Each hour of a queue takes one minute.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from slurm_lab import (
    USER,
    USUAL_SETTINGS,
    Cluster,
    Lab,
    laboratory,
    node_line,
    wait_for,
)

SECONDS_PER_HOUR = 60
# A job ends this long before its time limit.
SPARE_SECONDS = 8
POLL_SECONDS = 5

NODES = ("n0", "n1", "n2", "n3")
SETTINGS = f"""
{USUAL_SETTINGS}
SchedulerType=sched/backfill
SchedulerParameters=batch_sched_delay=0,bf_interval=2,bf_resolution=2,sched_interval=1
PriorityType=priority/multifactor
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=Shared-0-4 Nodes=n[0-3] PreemptMode=OFF
PartitionName=Shared-0-2 Nodes=n[0-1] PreemptMode=OFF
PartitionName=Borrower-2-4 Nodes=n[2-3] PreemptMode=REQUEUE
PartitionName=Owner-2-4 Nodes=n[2-3] PreemptMode=OFF PriorityTier=10
"""


class Job(NamedTuple):
    """The fields of a job, in the order that the file lists them."""

    name: str
    nodes: int
    hours: int
    submitted_hour: int
    priority: int
    claim: str
    first_node: int
    end_node: int


def start(lab: Lab, name: str) -> Cluster:
    nodes = "".join(node_line(node, "CPUs=1 RealMemory=100") + "\n" for node in NODES)
    accounts = [
        f"add account lab cluster={name}",
        f"add user {USER} account=lab cluster={name}",
    ]
    cluster = lab.cluster(name, nodes + SETTINGS, accounts, NODES)
    wait_for("idle nodes", cluster.is_idle)
    return cluster


def submit(cluster: Cluster, job: Job) -> None:
    submitted = cluster.run(
        "sbatch",
        "--parsable",
        "-J",
        job.name,
        f"--partition={job.claim}-{job.first_node}-{job.end_node}",
        f"--nodes={job.nodes}",
        f"--time={job.hours}",
        "--requeue",
        "--output=/dev/null",
        f"--wrap=sleep {SECONDS_PER_HOUR * job.hours - SPARE_SECONDS}",
        user=USER,
    )
    job_id = submitted.stdout.strip()
    cluster.admin(f"scontrol update JobId={job_id} Priority={job.priority}")


def order_of_starts(cluster: Cluster) -> list[str]:
    history = cluster.admin("sacct -a -D -X -n -P -o Start,JobIDRaw,JobName")
    rows = [row.split("|") for row in history.splitlines()]
    return [name for _start, _job_id, name in sorted(rows)]


def play(cluster: Cluster, jobs: list[Job]) -> list[str]:
    begun = time.monotonic()
    for hour in sorted({job.submitted_hour for job in jobs}):
        due = begun + SECONDS_PER_HOUR * hour
        time.sleep(max(0, due - time.monotonic()))
        # Jobs of one hour arrive together.
        cluster.admin("scontrol update PartitionName=Shared-0-4 State=DOWN")
        for job in jobs:
            if job.submitted_hour == hour:
                submit(cluster, job)
        cluster.admin("scontrol update PartitionName=Shared-0-4 State=UP")
    while cluster.admin("squeue -h"):
        time.sleep(POLL_SECONDS)
    return order_of_starts(cluster)


def main() -> None:
    lines = Path(sys.argv[1]).read_text().splitlines()
    cases = [json.loads(line) for line in lines]
    queues = [[Job(*fields) for fields in case["jobs"]] for case in cases]
    with laboratory() as lab, ThreadPoolExecutor(len(cases)) as pool:
        clusters = [start(lab, f"queue{number}") for number in range(len(cases))]
        orders = pool.map(play, clusters, queues)
        for case, starts in zip(cases, orders, strict=True):
            print(json.dumps({**case, "starts": starts}))


if __name__ == "__main__":
    main()
