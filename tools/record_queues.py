"""Plays the example queues on a real Slurm, one minute for each hour, and prints the order of their starts.

Usage: record_queues.py tests/data/slurm-22.05/queues.jsonl
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from slurm_lab import USER, Cluster, Lab, free_port, laboratory, wait_for

NODES = ("n0", "n1", "n2", "n3")
SETTINGS = """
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


def start(lab: Lab, name: str) -> Cluster:
    nodes = "".join(f"NodeName={node} NodeAddr=127.0.0.1 Port={free_port()} CPUs=1 RealMemory=100\n" for node in NODES)
    accounts = [f"add account lab cluster={name}", f"add user {USER} account=lab cluster={name}"]
    cluster = lab.cluster(name, nodes + SETTINGS, accounts, NODES)
    wait_for("idle nodes", lambda: set(cluster.admin("sinfo -h -o %t").split()) == {"idle"})
    return cluster


def play(cluster: Cluster, jobs: list[list[Any]]) -> list[str]:
    begun = time.monotonic()
    for hour in sorted({job[3] for job in jobs}):
        time.sleep(max(0, begun + 60 * hour - time.monotonic()))
        # Jobs of one hour arrive together.
        cluster.admin("scontrol update PartitionName=Shared-0-4 State=DOWN")
        for name, nodes, hours, submitted, priority, claim, first, end in jobs:
            if submitted == hour:
                place = [f"--partition={claim}-{first}-{end}", f"--nodes={nodes}", f"--time={hours}"]
                command = ["--requeue", "--output=/dev/null", f"--wrap=sleep {60 * hours - 8}"]
                job = cluster.run("sbatch", "--parsable", "-J", name, *place, *command, user=USER).stdout.strip()
                cluster.admin(f"scontrol update JobId={job} Priority={priority}")
        cluster.admin("scontrol update PartitionName=Shared-0-4 State=UP")
    while cluster.admin("squeue -h"):
        time.sleep(5)
    rows = [row.split("|") for row in cluster.admin("sacct -a -D -X -n -P -o Start,JobIDRaw,JobName").splitlines()]
    return [name for _, _, name in sorted(rows)]


def main() -> None:
    cases = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    with laboratory() as lab, ThreadPoolExecutor(len(cases)) as pool:
        clusters = [start(lab, f"queue{number}") for number in range(len(cases))]
        for case, starts in zip(cases, pool.map(play, clusters, [case["jobs"] for case in cases]), strict=True):
            print(json.dumps({**case, "starts": starts}))


if __name__ == "__main__":
    main()
