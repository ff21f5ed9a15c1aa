"""Sends seeded random requests to a real Slurm and to the engine, and compares them.

Usage: prove.py CLUSTERDOCS [COUNT] [SEED]

Each disagreement is printed as a line that tests/data/slurm-22.05/live.jsonl can take.
"""

import json
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from slurm_figures import BILLING_TOLERANCE, MEMORY_TOLERANCE_MIB, to_mib, to_minutes
from slurm_lab import (
    USER,
    USUAL_SETTINGS,
    Cluster,
    Lab,
    laboratory,
    node_line,
    wait_for,
)

Json = dict[str, Any]

DEFAULT_COUNT = 2000
DEFAULT_SEED = 1
# The value of EnforcePartLimits on each cluster. Slurm spends most of the time waiting
# for its scheduler, so several clusters share the work.
ENFORCEMENTS = ("no", "any", "all") * 2
# Up to this many requests, one cluster for each value is enough.
SHORT_RUN = 300
VERDICTS = ("runs", "never-starts", "refused")

# A job that an empty cluster has not started by then never starts.
START_SECONDS = 3.5
POLL_SECONDS = 0.25

OWNER = "group_owned_group_alpha"
CPU_NODE = "Sockets=2 CoresPerSocket=24 RealMemory=192000"
SMALL_NODE = "Sockets=2 CoresPerSocket=8 RealMemory=64000"
GPU_NODE = "Sockets=2 CoresPerSocket=24 RealMemory=512000 Gres=gpu:a6000:6"
GPUS_PER_NODE = 6
NODES = {
    "cpu1": CPU_NODE,
    "cpu2": CPU_NODE,
    "cpu3": CPU_NODE,
    "cpu4": CPU_NODE,
    "alpha1": CPU_NODE,
    "alpha2": CPU_NODE,
    "int1": SMALL_NODE,
    "gpu1": GPU_NODE,
    "gpu2": GPU_NODE,
}
SETTINGS = f"""
{USUAL_SETTINGS}
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
MinJobAge=2
GresTypes=gpu
AccountingStorageTRES=gres/gpu
DefMemPerCPU=2000
PriorityType=priority/multifactor
PriorityWeightFairshare=1000
PriorityFlags=MAX_TRES
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
PartitionName=DEFAULT PreemptMode=OFF \
TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=8"
PartitionName=cpu_nodes Nodes=cpu[1-4] Default=YES DefaultTime=60 MaxTime=7-0
PartitionName=cpu_short Nodes=cpu[1-4] MaxTime=120 MaxNodes=2 QOS=short
PartitionName=interactive Nodes=int1 MaxTime=8:00:00 DefMemPerCPU=1000 \
AllowQos=normal
PartitionName=gpu_nodes Nodes=gpu[1-2] MaxTime=2-0
PartitionName={OWNER} Nodes=alpha[1-2] MaxTime=7-0 \
AllowAccounts=group-alpha PriorityTier=10
PartitionName=group_borrow Nodes=alpha[1-2] MaxTime=4:00:00 \
PreemptMode=REQUEUE GraceTime=60
"""
QOS = [
    "add qos short MaxTRESPerUser=cpu=64",
    "add qos long MaxWall=3-0",
    "add qos strict MaxWall=60 MaxTRES=cpu=16 Flags=DenyOnLimit",
    "add qos owner Priority=100",
]

# What requests are drawn from. A choice that is listed twice is twice as likely.
PARTITIONS = [
    "cpu_nodes",
    "cpu_short",
    "interactive",
    "gpu_nodes",
    "gpu_nodes",
    "group_borrow",
    OWNER,
]
RARE_PARTITIONS = ["cpu_short,cpu_nodes", "interactive,group_borrow", "nosuch"]
GPU_OPTIONS = [
    "--gres=gpu:1",
    "--gres=gpu:a6000:4",
    "--gres=gpu:7",
    "--gpus=2",
    "-G8",
    "--gpus-per-node=3",
    "--gpus=h100:1",
]
ACCOUNT_OPTIONS = [
    "--account=group-alpha",
    "--account=group-alpha",
    "-Agroup-beta",
    "-Agroup-beta",
    "-Astranger",
]
QOS_NAMES = ["normal", "long", "strict", "owner", "nosuch"]
CPU_COUNTS = [1, 2, 3, 4, 8, 16, 24, 48, 49]
TASK_OPTIONS = [
    "-n1",
    "-n2",
    "-n3",
    "-n4",
    "-n10",
    "-n50",
    "--ntasks-per-node=2",
    "--ntasks-per-node=6",
]
NODE_COUNTS = [1, 1, 2, 2, 3, 5]


def fake_gpus(folder: Path) -> None:
    """slurmd counts a GPU only if it has a device file, and any file will do."""
    folder.mkdir()
    for index in range(GPUS_PER_NODE):
        (folder / f"gpu{index}").touch()
    files = f"{folder}/gpu[0-{GPUS_PER_NODE - 1}]"
    config = f"NodeName=gpu[1-2] Name=gpu Type=a6000 File={files}\n"
    (folder / "gres.conf").write_text(config)


def accounts(cluster_name: str) -> list[str]:
    where = f"cluster={cluster_name}"
    common_qos = "qos=normal,long,strict"
    both_groups = "account=group-beta,group-alpha"
    return [
        f"add account group-beta {where} {common_qos} defaultqos=normal",
        f"add account group-alpha {where} {common_qos},owner defaultqos=normal",
        f"add user {USER} {both_groups} defaultaccount=group-beta {where}",
    ]


def start(lab: Lab, number: int) -> Cluster:
    name = f"proof{number}"
    fake_gpus(lab.folder / name)
    enforcement = f"EnforcePartLimits={ENFORCEMENTS[number]}"
    nodes = [node_line(node, size) for node, size in NODES.items()]
    settings = "\n".join([enforcement, *nodes, SETTINGS])
    # All clusters share one list of QOS.
    qos = QOS if number == 0 else []
    cluster = lab.cluster(name, settings, qos + accounts(name), tuple(NODES))
    wait_for("idle nodes", cluster.is_idle)
    (cluster.folder / "job.sh").write_text("#!/bin/sh\nexec sleep 60\n")
    return cluster


def time_options(rng: random.Random) -> list[str]:
    minutes = str(rng.randint(1, 130))
    clock = f"{rng.randint(0, 9)}:{rng.randint(0, 59)}:{rng.randint(0, 59)}"
    days = f"{rng.randint(0, 8)}-{rng.randint(0, 23)}"
    limits = [minutes, clock] * 3 + [days, "2h", "24:00"]
    return [f"--time={limit}" for limit in limits]


def memory_options(rng: random.Random) -> list[str]:
    usual = [
        f"--mem={rng.randint(1, 200)}G",
        f"--mem={rng.randint(100, 70000)}",
        f"--mem-per-cpu={rng.randint(1, 12)}G",
    ]
    return usual * 3 + ["--mem=0", "--mem=1.5G"]


def random_request(rng: random.Random) -> list[str]:
    options: list[str] = []

    def maybe(chance: float, choices: list[str]) -> None:
        if rng.random() < chance:
            options.append(rng.choice(choices))

    maybe(0.85, [f"--partition={name}" for name in PARTITIONS * 3 + RARE_PARTITIONS])
    maybe(0.8 if "--partition=gpu_nodes" in options else 0.03, GPU_OPTIONS)
    maybe(0.4, ACCOUNT_OPTIONS)
    maybe(0.2, [f"--qos={name}" for name in QOS_NAMES])
    maybe(0.7, time_options(rng))
    maybe(0.5, [f"-c{count}" for count in CPU_COUNTS])
    maybe(0.35, TASK_OPTIONS)
    maybe(0.25, [f"-N{count}" for count in NODE_COUNTS])
    maybe(0.6, memory_options(rng))
    maybe(0.08, ["--exclusive"])
    maybe(0.3, ["--requeue", "--no-requeue"])
    return options


def settled_fields(cluster: Cluster, job_id: str) -> dict[str, str]:
    """What scontrol shows of a job, once it has started or has had time to."""
    deadline = time.monotonic() + START_SECONDS
    while True:
        shown = cluster.admin(f"scontrol -o show job {job_id}")
        fields = dict(re.findall(r"(\S+?)=(\S*)", shown))
        if fields["JobState"] != "PENDING" or time.monotonic() > deadline:
            return fields
        time.sleep(POLL_SECONDS)


def describe_running(fields: dict[str, str]) -> Json:
    tres = dict(item.split("=") for item in fields["TRES"].split(","))
    return {
        "verdict": "runs",
        "partition": fields["Partition"],
        "qos": fields["QOS"],
        "minutes": to_minutes(fields["TimeLimit"]),
        "granted": {
            "nodes": int(tres["node"]),
            "cpus": int(tres["cpu"]),
            "mem_mib": to_mib(tres["mem"]),
            "gpus": int(tres.get("gres/gpu", 0)),
        },
        "billing": int(tres.get("billing", 0)),
    }


def ask_slurm(cluster: Cluster, options: list[str]) -> Json:
    command = ["sbatch", "--parsable", "--output=/dev/null", *options, "job.sh"]
    submitted = cluster.run(*command, user=USER)
    if submitted.returncode != 0:
        return {"verdict": "refused", "why": submitted.stderr.strip()}

    job_id = submitted.stdout.strip()
    fields = settled_fields(cluster, job_id)
    cluster.admin(f"scancel {job_id}")
    wait_for("an empty cluster", cluster.is_idle)
    if fields["JobState"] == "PENDING":
        return {"verdict": "never-starts", "why": fields["Reason"]}
    return describe_running(fields)


def entitlements(options: list[str]) -> dict[str, bool]:
    is_owner = "--account=group-alpha" in options
    return {
        "member": "-Astranger" not in options,
        f"may-use-{OWNER}": is_owner,
        "qos-long": True,
        "qos-strict": True,
        "qos-owner": is_owner,
    }


def import_policy(binary: str, cluster: Cluster) -> str:
    """Writes policy.toml into the cluster's folder, and returns its text."""
    imported = cluster.run(binary, "policy", "import", "--live", "--publish", OWNER)
    if imported.returncode != 0:
        raise RuntimeError(imported.stderr)
    (cluster.folder / "policy.toml").write_text(imported.stdout)
    return imported.stdout


def fact_options(facts: dict[str, bool], policy: str) -> list[str]:
    """The options that state those of the facts that the policy knows."""
    options = []
    for name, holds in facts.items():
        if name == "member" or name in policy:
            answer = "yes" if holds else "no"
            options.append(f"--fact={name}={answer}")
    return options


def ask_engine(binary: str, cluster: Cluster, paste: str, facts: list[str]) -> Json:
    check = [binary, "check", "--policy=policy.toml", "--format=json"]
    checked = cluster.run(*check, "--paste", paste, *facts)
    answer: Json = json.loads(checked.stdout)
    return answer


def figures_agree(slurm: Json, job: Json) -> bool:
    ours = job["granted"]
    theirs = slurm["granted"]
    return (
        abs(ours["mem_mib"] - theirs["mem_mib"]) <= MEMORY_TOLERANCE_MIB
        and all(ours[key] == theirs[key] for key in ("nodes", "cpus", "gpus"))
        and job.get("time_limit_minutes", slurm["minutes"]) == slurm["minutes"]
        and int(job["billing"] + BILLING_TOLERANCE) == slurm["billing"]
    )


def agrees(slurm: Json, engine: Json) -> bool:
    if slurm["verdict"] != "runs" or engine["verdict"] != "runs":
        return bool(slurm["verdict"] == engine["verdict"])
    placement = engine["placement"]
    if slurm["partition"] not in placement["partitions"]:
        return False
    if slurm["qos"] != placement["qos"]:
        return False
    # Where several partitions would take the job, the engine has the first's figures.
    if slurm["partition"] != placement["partitions"][0]:
        return True
    return figures_agree(slurm, engine["job"])


def compare(
    binary: str, cluster: Cluster, enforce: str, requests: list[list[str]]
) -> list[Json]:
    policy = import_policy(binary, cluster)
    results = []
    for options in requests:
        facts = entitlements(options)
        paste = " ".join(["sbatch", *options, "job.sh"])
        engine = ask_engine(binary, cluster, paste, fact_options(facts, policy))
        slurm = ask_slurm(cluster, options)
        result = {
            "enforce": enforce,
            "options": paste,
            "facts": facts,
            **slurm,
            "agrees": agrees(slurm, engine),
        }
        if not result["agrees"]:
            print(json.dumps(result), flush=True)
            print(f"  the engine: {engine['summary']} {engine['job']}", file=sys.stderr)
        results.append(result)
    return results


def compare_in_parallel(
    binary: str, clusters: list[Cluster], requests: list[list[str]]
) -> list[Json]:
    def compare_share(number: int) -> list[Json]:
        share = requests[number :: len(clusters)]
        return compare(binary, clusters[number], ENFORCEMENTS[number], share)

    results = []
    with ThreadPoolExecutor(len(clusters)) as pool:
        for compared in pool.map(compare_share, range(len(clusters))):
            results.extend(compared)
    return results


def drift_is_named(binary: str, cluster: Cluster) -> bool:
    diff = [binary, "policy", "diff", "--live", "--policy=policy.toml"]
    before = cluster.run(*diff)
    cluster.admin("scontrol update PartitionName=cpu_short MaxTime=90")
    after = cluster.run(*diff)
    print(f"After lowering a limit: {after.stdout.strip()}", file=sys.stderr)
    return (
        before.returncode == 0
        and after.returncode == 1
        and "cpu_short: max_time" in after.stdout
    )


def main() -> int:
    if len(sys.argv) not in (2, 3, 4):
        sys.exit(__doc__)
    binary = sys.argv[1]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else DEFAULT_COUNT
    seed = int(sys.argv[3]) if len(sys.argv) > 3 else DEFAULT_SEED

    rng = random.Random(seed)
    requests = [random_request(rng) for _ in range(count)]
    cluster_count = len(ENFORCEMENTS) if count > SHORT_RUN else len(set(ENFORCEMENTS))
    with laboratory() as lab:
        clusters = [start(lab, number) for number in range(cluster_count)]
        results = compare_in_parallel(binary, clusters, requests)
        names_drift = drift_is_named(binary, clusters[0])
        version = clusters[0].admin("sinfo --version").strip()

    verdicts = [result["verdict"] for result in results]
    tally = {verdict: verdicts.count(verdict) for verdict in VERDICTS}
    wrong = sum(not result["agrees"] for result in results)
    summary = f"{len(results)} requests {tally}, {wrong} disagreements"
    print(f"{version}, seed {seed}: {summary}", file=sys.stderr)
    return 0 if wrong == 0 and names_drift else 1


if __name__ == "__main__":
    sys.exit(main())
