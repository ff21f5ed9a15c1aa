"""Holds what Slurm did against what the plan said."""

import re

from slurm_figures import to_mib

from ..jobs import Job, has_started
from ..recording import Json
from .running import Outcome
from .wishes import Wish


def minutes_of(limit: str) -> int:
    days, hours, minutes = re.findall(r"(?:(\d+)-)?(\d+):(\d+):\d+", limit)[0]
    return (int(days or 0) * 24 + int(hours)) * 60 + int(minutes)


def shortfalls(wish: Wish, job: Job, counts_memory: bool) -> list[str]:
    tres = dict(re.findall(r"([\w/:]+)=([^,]+)", job.get("AllocTRES") or job["TRES"]))
    given = {
        "cpus": (int(tres["cpu"]), wish.cpus),
        "minutes": (minutes_of(job["TimeLimit"]), wish.minutes),
    }
    # Slurm shows GPUs here only where its accounting tracks them.
    if "gres/gpu" in tres:
        given["gpus"] = (int(tres["gres/gpu"]), wish.gpus)
    if counts_memory:
        given["MiB"] = (to_mib(tres.get("mem", "0M")), wish.mib)
    return [
        f"it got {got} {name} of {wanted}"
        for name, (got, wanted) in given.items()
        if got < wanted
    ]


def wrong_shape(wish: Wish, logs: list[list[dict[str, str]]]) -> list[str]:
    """By what the program saw."""
    lines = [line for log in logs for line in log]
    processes = {"mpi": wish.cpus, "training": wish.nodes}.get(wish.work, 1)
    tests = {
        "a log for each task": len(logs) == wish.tasks,
        "a process for each rank or node": all(len(log) == processes for log in logs),
    }
    if wish.work == "array":
        numbers = {line["task"] for line in lines}
        tests["a number for each task"] = len(numbers) == wish.tasks
    if wish.work == "training":
        nodes = {line["node"] for line in lines}
        tests["a process on each node"] = len(nodes) == wish.nodes
    if wish.work != "mpi":
        key = "cpus" if wish.work == "shell" else "threads"
        least = wish.cpus // wish.nodes
        tests["its threads"] = all(int(line[key] or 0) >= least for line in lines)
    return [f"it lacks {name}: {logs}" for name, holds in tests.items() if not holds]


def wrong_place(option: Json, job: Job, hidden: dict[str, str]) -> list[str]:
    """`hidden` gives each hidden partition the label under which a plan names it."""
    wrong = []
    partition = job["Partition"]
    is_spare = hidden.get(partition) in option["spare_capacity"]
    if partition != option["partition"] and not is_spare:
        wrong.append(f"it ran in {partition}")
    if option["qos"] and job["QOS"] != option["qos"]:
        wrong.append(f"it ran with QOS {job['QOS']}")
    if option["interruption"] == "requeue" and job["Requeue"] != "1":
        wrong.append("it may not be requeued")
    return wrong


def has_run(outcome: Outcome) -> bool:
    return bool(outcome.records) and all(map(has_started, outcome.records))


def why_not(outcome: Outcome) -> str:
    reasons = [f"Reason={record['Reason']}" for record in outcome.records]
    return " ".join([*outcome.message.split(), *reasons])
