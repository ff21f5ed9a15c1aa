"""Sends seeded random requests to a real Slurm and to the engine, and compares their answers.

Usage: prove.py CLUSTERDOCS [COUNT] [SEED]

Each disagreement is printed as a line that tests/data/slurm-22.05/live.jsonl can take.
"""

import json
import random
import re
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from slurm_lab import USER, Cluster, Lab, free_port, laboratory, wait_for

ENFORCEMENTS = ("no", "any", "all") * 2
OWNER = "group_owned_group_alpha"
# Each is a slurmd on this machine that claims to be this large.
NODES = {
    "Sockets=2 CoresPerSocket=24 RealMemory=192000": "cpu1 cpu2 cpu3 cpu4 alpha1 alpha2",
    "Sockets=2 CoresPerSocket=8 RealMemory=64000": "int1",
    "Sockets=2 CoresPerSocket=24 RealMemory=512000 Gres=gpu:a6000:6": "gpu1 gpu2",
}
SETTINGS = f"""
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
PartitionName=DEFAULT PreemptMode=OFF TRESBillingWeights="CPU=1.0,Mem=0.25G,GRES/gpu=8"
PartitionName=cpu_nodes Nodes=cpu[1-4] Default=YES DefaultTime=60 MaxTime=7-0
PartitionName=cpu_short Nodes=cpu[1-4] MaxTime=120 MaxNodes=2 QOS=short
PartitionName=interactive Nodes=int1 MaxTime=8:00:00 DefMemPerCPU=1000 AllowQos=normal
PartitionName=gpu_nodes Nodes=gpu[1-2] MaxTime=2-0
PartitionName={OWNER} Nodes=alpha[1-2] MaxTime=7-0 AllowAccounts=group-alpha PriorityTier=10
PartitionName=group_borrow Nodes=alpha[1-2] MaxTime=4:00:00 PreemptMode=REQUEUE GraceTime=60
"""
QOS = [
    "add qos short MaxTRESPerUser=cpu=64",
    "add qos long MaxWall=3-0",
    "add qos strict MaxWall=60 MaxTRES=cpu=16 Flags=DenyOnLimit",
    "add qos owner Priority=100",
]


def is_idle(cluster: Cluster) -> bool:
    return set(cluster.admin("sinfo -h -o %t").split()) == {"idle"}


def start(lab: Lab, number: int) -> Cluster:
    name = f"proof{number}"
    sizes = {node: size for size, nodes in NODES.items() for node in nodes.split()}
    nodes = [f"NodeName={node} NodeAddr=127.0.0.1 Port={free_port()} {size}" for node, size in sizes.items()]
    # slurmd counts a GPU only if it has a device file, and any file will do.
    devices = lab.folder / name
    devices.mkdir()
    for index in range(6):
        (devices / f"gpu{index}").touch()
    (devices / "gres.conf").write_text(f"NodeName=gpu[1-2] Name=gpu Type=a6000 File={devices}/gpu[0-5]\n")
    accounts = [
        f"add account group-beta cluster={name} qos=normal,long,strict defaultqos=normal",
        f"add account group-alpha cluster={name} qos=normal,long,strict,owner defaultqos=normal",
        f"add user {USER} account=group-beta,group-alpha defaultaccount=group-beta cluster={name}",
    ]
    settings = "\n".join([f"EnforcePartLimits={ENFORCEMENTS[number]}", *nodes, SETTINGS])
    cluster = lab.cluster(name, settings, (QOS if number == 0 else []) + accounts, tuple(sizes))
    wait_for("idle nodes", lambda: is_idle(cluster))
    (cluster.folder / "job.sh").write_text("#!/bin/sh\nexec sleep 60\n")
    return cluster


def request(rng: random.Random) -> list[str]:
    options: list[str] = []

    def maybe(chance: float, *choices: str) -> None:
        if rng.random() < chance:
            options.append(rng.choice(choices))

    partitions = ["cpu_nodes", "cpu_short", "interactive", "gpu_nodes", "gpu_nodes", "group_borrow", OWNER]
    lists = ["cpu_short,cpu_nodes", "interactive,group_borrow", "nosuch"]
    maybe(0.85, *(f"--partition={name}" for name in partitions * 3 + lists))
    gpus = [
        "--gres=gpu:1",
        "--gres=gpu:a6000:4",
        "--gres=gpu:7",
        "--gpus=2",
        "-G8",
        "--gpus-per-node=3",
        "--gpus=h100:1",
    ]
    maybe(0.8 if "--partition=gpu_nodes" in options else 0.03, *gpus)
    maybe(0.4, "--account=group-alpha", "--account=group-alpha", "-Agroup-beta", "-Agroup-beta", "-Astranger")
    maybe(0.2, *(f"--qos={name}" for name in ("normal", "long", "strict", "owner", "nosuch")))
    times = [str(rng.randint(1, 130)), f"{rng.randint(0, 9)}:{rng.randint(0, 59)}:{rng.randint(0, 59)}"]
    maybe(
        0.7, *(f"--time={value}" for value in [*times * 3, f"{rng.randint(0, 8)}-{rng.randint(0, 23)}", "2h", "24:00"])
    )
    maybe(0.5, *(f"-c{count}" for count in (1, 2, 3, 4, 8, 16, 24, 48, 49)))
    maybe(0.35, *(f"-n{count}" for count in (1, 2, 3, 4, 10, 50)), "--ntasks-per-node=2", "--ntasks-per-node=6")
    maybe(0.25, *(f"-N{count}" for count in (1, 1, 2, 2, 3, 5)))
    sizes = [
        f"--mem={rng.randint(1, 200)}G",
        f"--mem={rng.randint(100, 70000)}",
        f"--mem-per-cpu={rng.randint(1, 12)}G",
    ]
    maybe(0.6, *sizes * 3, "--mem=0", "--mem=1.5G")
    maybe(0.08, "--exclusive")
    maybe(0.3, "--requeue", "--no-requeue")
    return options


def minutes(limit: str) -> int:
    days, _, clock = limit.rpartition("-")
    hours, rest, _ = clock.split(":")
    return int(days or 0) * 1440 + int(hours) * 60 + int(rest)


def ask_slurm(cluster: Cluster, options: list[str]) -> dict[str, Any]:
    submitted = cluster.run("sbatch", "--parsable", "--output=/dev/null", *options, "job.sh", user=USER)
    if submitted.returncode:
        return {"verdict": "refused", "why": submitted.stderr.strip()}
    job, deadline = submitted.stdout.strip(), time.monotonic() + 3.5
    while True:
        shown = cluster.admin(f"scontrol -o show job {job}")
        fields = dict(re.findall(r"(\S+?)=(\S*)", shown))
        if fields["JobState"] != "PENDING" or time.monotonic() > deadline:
            break
        time.sleep(0.25)
    cluster.admin(f"scancel {job}")
    wait_for("an empty cluster", lambda: is_idle(cluster))
    if fields["JobState"] == "PENDING":
        return {"verdict": "never-starts", "why": fields["Reason"]}
    tres = dict(item.split("=") for item in fields["TRES"].split(","))
    mib = round(float(tres["mem"][:-1]) * 1024 ** "MGT".index(tres["mem"][-1]))
    gpus = int(tres.get("gres/gpu", 0))
    return {
        "verdict": "runs",
        "partition": fields["Partition"],
        "qos": fields["QOS"],
        "minutes": minutes(fields["TimeLimit"]),
        "granted": {"nodes": int(tres["node"]), "cpus": int(tres["cpu"]), "mem_mib": mib, "gpus": gpus},
        "billing": int(tres.get("billing", 0)),
    }


def entitlements(options: list[str]) -> dict[str, bool]:
    owner = "--account=group-alpha" in options
    granted = {"qos-long": True, "qos-strict": True, "qos-owner": owner}
    return {"member": "-Astranger" not in options, f"may-use-{OWNER}": owner, **granted}


def agrees(slurm: dict[str, Any], ours: dict[str, Any]) -> bool:
    if slurm["verdict"] != "runs" or ours["verdict"] != "runs":
        return bool(slurm["verdict"] == ours["verdict"])
    job, partitions = ours["job"], ours["placement"]["partitions"]
    if slurm["partition"] not in partitions or slurm["qos"] != ours["placement"]["qos"]:
        return False
    # Where several partitions would take the job, the engine gives the figures of the first.
    if slurm["partition"] != partitions[0]:
        return True
    # Slurm prints memory to a hundredth of its unit.
    close = abs(job["granted"]["mem_mib"] - slurm["granted"]["mem_mib"]) <= 6
    counts = all(job["granted"][key] == slurm["granted"][key] for key in ("nodes", "cpus", "gpus"))
    timed = job.get("time_limit_minutes", slurm["minutes"]) == slurm["minutes"]
    return close and counts and timed and int(job["billing"] + 1e-9) == slurm["billing"]


def compare(binary: str, cluster: Cluster, enforce: str, requests: list[list[str]]) -> list[dict[str, Any]]:
    policy = cluster.run(binary, "policy", "import", "--live", "--publish", OWNER)
    if policy.returncode:
        raise RuntimeError(policy.stderr)
    (cluster.folder / "policy.toml").write_text(policy.stdout)
    results = []
    for options in requests:
        facts = entitlements(options)
        given = [
            f"--fact={name}={'yes' if yes else 'no'}"
            for name, yes in facts.items()
            if name == "member" or name in policy.stdout
        ]
        paste = " ".join(["sbatch", *options, "job.sh"])
        ours = json.loads(
            cluster.run(binary, "check", "--policy=policy.toml", "--format=json", "--paste", paste, *given).stdout
        )
        slurm = ask_slurm(cluster, options)
        results.append({"enforce": enforce, "options": paste, "facts": facts, **slurm, "agrees": agrees(slurm, ours)})
        if not results[-1]["agrees"]:
            print(json.dumps(results[-1]), flush=True)
            print(f"  the engine: {ours['summary']} {ours['job']}", file=sys.stderr)
    return results


def drift_is_named(binary: str, cluster: Cluster) -> bool:
    diff = [binary, "policy", "diff", "--live", "--policy=policy.toml"]
    before = cluster.run(*diff)
    cluster.admin("scontrol update PartitionName=cpu_short MaxTime=90")
    after = cluster.run(*diff)
    print(f"After lowering a limit: {after.stdout.strip()}", file=sys.stderr)
    return (before.returncode, after.returncode) == (0, 1) and "cpu_short: max_time" in after.stdout


def main() -> int:
    binary, count, seed = [*sys.argv[1:], *["2000", "1"][len(sys.argv) - 2 :]]
    rng = random.Random(int(seed))
    requests = [request(rng) for _ in range(int(count))]
    # Slurm spends most of the time waiting for its scheduler, so several clusters share the work.
    width = len(ENFORCEMENTS) if len(requests) > 300 else 3
    with laboratory() as lab, ThreadPoolExecutor(width) as pool:
        clusters = [start(lab, number) for number in range(width)]
        shares = pool.map(lambda n: compare(binary, clusters[n], ENFORCEMENTS[n], requests[n::width]), range(width))
        results = [result for share in shares for result in share]
        drift = drift_is_named(binary, clusters[0])
        version = clusters[0].admin("sinfo --version").strip()
    verdicts = {
        name: sum(result["verdict"] == name for result in results) for name in ("runs", "never-starts", "refused")
    }
    wrong = sum(not result["agrees"] for result in results)
    print(f"{version}, seed {seed}: {len(results)} requests {verdicts}, {wrong} disagreements", file=sys.stderr)
    return int(wrong > 0 or not drift)


if __name__ == "__main__":
    sys.exit(main())
