"""Draws an `scontrol update`, with what it means in sbatch's options."""

from dataclasses import dataclass

from ..chance import Dice
from ..jobs import Job
from ..request import Options
from .ask import Ask
from .updates import Update, overlay, without

WEIGHTS = {
    "Partition": 5,
    "QOS": 3,
    "TimeLimit": 3,
    "Account": 2,
    "Requeue": 2,
    "NumNodes": 2,
    "NumCPUs": 1,
    "NumTasks": 1,
    "CPUsPerTask": 1,
    "TasksPerNode": 1,
    "MinCPUsNode": 1,
    "MinMemoryNode": 1,
    "MinMemoryCPU": 1,
    "Gres": 2,
    "OverSubscribe": 1,
    "JobName": 1,
    "Reservation": 1,
    "Features": 1,
}
# The fields that say the same as one option.
OPTIONS = {
    "Partition": "partition",
    "QOS": "qos",
    "TimeLimit": "time",
    "Account": "account",
    "NumNodes": "nodes",
    "NumTasks": "ntasks",
    "CPUsPerTask": "cpus-per-task",
    "TasksPerNode": "ntasks-per-node",
    "MinCPUsNode": "mincpus",
    "MinMemoryNode": "mem",
    "MinMemoryCPU": "mem-per-cpu",
    "Gres": "gres",
    "JobName": "job-name",
    "Reservation": "reservation",
    "Features": "constraint",
}


@dataclass
class Choices:
    """The values to draw from, on one cluster."""

    partitions: list[str]
    qos: list[str]
    minutes: list[int]
    job_names: list[str]
    reservations: list[str]
    features: list[str]


def draw_value(
    dice: Dice, name: str, choices: Choices, ask: Ask, job: Job
) -> str | int:
    lists = [",".join(dice.some(choices.partitions, 2, 2))]
    values: dict[str, list[str] | list[int]] = {
        "Partition": choices.partitions + 2 * lists,
        "QOS": choices.qos,
        "TimeLimit": choices.minutes,
        "Account": list(ask.member.accounts),
        "Requeue": [0, 1],
        "NumNodes": [1, 2, 3, 4],
        "NumTasks": [int(job["NumNodes"].split("-")[-1]) * k for k in (1, 2, 4, 8)],
        "NumCPUs": [int(job["NumCPUs"].split("-")[0]) * k for k in (2, 3, 4)],
        "MinMemoryNode": [0, 500, 2048, 8192, 40000],
        "MinMemoryCPU": [100, 1024, 4096],
        "Gres": ["gpu:0", "gpu:1", "gpu:2", "gpu:4"],
        "OverSubscribe": ["YES", "NO"],
        "JobName": choices.job_names,
        "Reservation": [*choices.reservations, ""],
        "Features": [*choices.features, ""],
    }
    drawn: list[str | int] = [*values.get(name, [1, 2, 4, 8, 16])]
    return dice.choice(drawn)


def readings(name: str, value: str | int, options: Options, job: Job) -> list[Options]:
    if name == "Requeue" and job["BatchFlag"] == "0":
        return [options]
    if name == "Requeue":
        return [overlay(options, {"requeue" if value else "no-requeue": ""})]
    if name == "OverSubscribe":
        shared = without(options, "exclusive")
        return [shared | {"exclusive": ""} if value == "NO" else shared]
    if name == "NumCPUs":
        # sbatch has no option for all CPUs, so either of their factors may have grown.
        tasks = int(job["NumTasks"]) if job["NumTasks"].isdigit() else 1
        each = int(job["CPUs/Task"]) if job["CPUs/Task"].isdigit() else 1
        rest = without(options, "cpus-per-gpu", "ntasks-per-node", "ntasks-per-gpu")
        # A rule can turn on `--cpus-per-task`, so a needless one is left out.
        width: Options = {"cpus-per-task": each} if each > 1 else {}
        return [
            rest | {"ntasks": -(-int(value) // each)} | width,
            rest | {"ntasks": tasks, "cpus-per-task": -(-int(value) // tasks)},
        ]
    # sbatch would drop the nodes that have no task, and an update keeps them.
    if name == "NumNodes" and int(options.get("ntasks", value)) < int(value):
        options = without(options, "ntasks")
    if name == "Gres":
        options = without(options, "gpus-per-node")
    if value in ("", "gpu:0"):
        return [without(options, OPTIONS[name])]
    return [overlay(options, {OPTIONS[name]: value})]


def draw_update(dice: Dice, choices: Choices, ask: Ask, job: Job) -> Update:
    """Of one field, or of a partition and one more."""
    names = [dice.weighted(WEIGHTS)]
    if names != ["Partition"] and dice.chance(0.2):
        names.append("Partition")
    fields = {name: draw_value(dice, name, choices, ask, job) for name in names}
    ways = [ask.options]
    for name, value in fields.items():
        ways = [new for old in ways for new in readings(name, value, old, job)]
    return Update(fields, ways)
