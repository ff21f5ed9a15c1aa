"""Draws a request near the bounds of a rule, with its size spelled in many ways."""

from typing import NamedTuple

from slurm_figures import to_mib, to_minutes
from slurm_lab import slurm_release

from ..centre import clock
from ..chance import Dice
from ..recording import Json
from ..request import Options
from . import plain
from .ask import Ask
from .draw_rules import GIB, MARKS, NAMES
from .updates import overlay

FIRST_WITH_QOS_LISTS = "24.11"
MOST_NODES = 5
# For an option that a rule asks about, where the request's size has not brought it.
SAMPLES: dict[str, Options] = {
    "array": {"array": "1-2"},
    "constraint": {"constraint": plain.FEATURES[0]},
    "dependency": {"dependency": "singleton"},
    "exclude": {"exclude": plain.NODES[-1].name},
    "exclusive": {"exclusive": ""},
    "licenses": {"licenses": plain.LICENCE},
    "mem=0": {"mem": 0},
    "no-requeue": {"no-requeue": ""},
    "nodelist": {"nodelist": plain.NODES[0].name},
    "requeue": {"requeue": ""},
    "reservation": {"reservation": plain.RESERVATIONS[0]},
    "time-min": {"time-min": 1},
    "tmp": {"tmp": 10},
    "wckey": {"wckey": "key"},
}
BATCH_ONLY = ("array", "requeue", "no-requeue")


class Size(NamedTuple):
    """Of the whole job."""

    nodes: int
    tasks: int
    cpus: int
    gpus: int
    memory: int


def as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def near(dice: Dice, key: str, bounds: object) -> int:
    ends: Json = bounds if isinstance(bounds, dict) else {"exactly": bounds}
    name, end = dice.choice(list(ends.items()))
    if isinstance(end, str):
        end = to_minutes(end) if key == "time" else to_mib(end)
    factor = dice.randint(1, 2) if name == "multiple_of" else 1
    amount: int = end * factor + dice.weighted({-1: 2, 0: 4, 1: 3})
    return max(amount, 0 if key == "gpus" else 1)


def draw_size(dice: Dice, aims: dict[str, int]) -> Size:
    nodes = min(aims.get("nodes", dice.weighted({1: 5, 2: 3, 3: 1})), MOST_NODES)
    wants_gpus = any("gpu" in key for key in aims) or dice.chance(0.3)
    gpus_per_node = aims.get("gpus_per_node", dice.randint(1, 3) if wants_gpus else 0)
    gpus = aims.get("gpus", gpus_per_node * nodes)
    tasks = aims.get("tasks", nodes * dice.weighted({1: 4, 2: 3, 4: 1}))
    cpus = tasks * dice.weighted({1: 3, 2: 2, 4: 1})
    for key, count in (("cpus_per_node", nodes), ("cpus_per_gpu", gpus), ("cpus", 1)):
        if key in aims and count:
            cpus = aims[key] * count
    if "tasks" not in aims and cpus % tasks:
        tasks = nodes if cpus % nodes == 0 else cpus
    memory = dice.choice(MARKS["memory"]) if dice.chance(0.4) else 0
    for key, count in (
        ("memory_per_node", nodes),
        ("memory_per_cpu", cpus),
        ("memory_per_gpu", gpus),
        ("memory", 1),
    ):
        if key in aims and count:
            memory = aims[key] * count
    return Size(min(nodes, tasks, gpus or nodes), tasks, cpus, gpus, memory)


def share(dice: Dice, total: int, ways: dict[str, int]) -> tuple[str, int]:
    """One of the options that divide the total, evenly if possible."""
    usable = {name: count for name, count in ways.items() if count}
    even = [name for name, count in usable.items() if total % count == 0]
    name = dice.choice(even or list(usable))
    return name, max(total // usable[name], 1)


def spell_gpus(dice: Dice, size: Size) -> Options:
    ways = {"gpus": 1, "gpus-per-task": size.tasks}
    ways |= dict.fromkeys(["gres", "gpus-per-node", "gpus-per-socket"], size.nodes)
    name, count = share(dice, size.gpus, ways)
    value = f"{plain.GPU_TYPE}:{count}" if dice.chance(0.25) else str(count)
    if name == "gres":
        return {name: "gpu" if value == "1" and dice.chance(0.4) else f"gpu:{value}"}
    if name == "gpus-per-socket":
        sockets = 2 if count % 2 == 0 else 1
        return {name: count // sockets, "sockets-per-node": sockets}
    return {name: value}


def spell_size(dice: Dice, size: Size) -> Options:
    options = spell_gpus(dice, size) if size.gpus else {}
    if size.nodes > 1 or dice.chance(0.3):
        is_range = dice.chance(0.15)
        options["nodes"] = f"{size.nodes}-{size.nodes + 1}" if is_range else size.nodes
    if size.tasks > size.nodes or "gpus-per-task" in options or dice.chance(0.3):
        ways = {"ntasks": 1, "ntasks-per-node": size.nodes}
        if {"gpus", "gres"} & set(options):
            ways["ntasks-per-gpu"] = size.gpus
        name, count = share(dice, size.tasks, ways)
        options[name] = count
        if name == "ntasks-per-node" and dice.chance(0.3):
            options["ntasks"] = size.tasks
            options.pop("nodes", None)
    if size.cpus > size.tasks or dice.chance(0.2):
        ways = {"cpus-per-task": size.tasks, "cpus-per-gpu": size.gpus}
        if dice.chance(0.3):
            ways["mincpus"] = size.nodes
        name, count = share(dice, size.cpus, ways)
        options[name] = count
    if size.memory:
        ways = {"mem": size.nodes, "mem-per-cpu": size.cpus, "mem-per-gpu": size.gpus}
        name, mib = share(dice, size.memory, ways)
        whole = [f"{mib // GIB}G"] if mib % GIB == 0 else []
        options[name] = dice.choice([str(mib), f"{mib}M", f"{mib * 1024}K", *whole])
    return options


def spell_array(dice: Dice, count: int) -> str:
    listed = ",".join(str(3 * index) for index in range(count))
    ranges = [f"1-{count}", f"0-{count - 1}%2", f"2-{2 * count + 1}:2"]
    return dice.choice([listed, *ranges])


def draw_names(dice: Dice, aim: Json, accounts: tuple[str, ...]) -> Options:
    def pick(key: str) -> str:
        named = [name for name in NAMES[key] if name in as_list(aim.get(key))]
        return dice.choice(named if named and dice.chance(0.7) else NAMES[key])

    options: Options = {}
    # Without a name, the answer is open under any rule on names.
    chances = {"partition": 0.5, "qos": 0.25, "job_name": 0.9, "reservation": 0.01}
    for key, usual in chances.items():
        if dice.chance(0.8 if key in aim else usual):
            options[key.replace("_", "-")] = pick(key)
    if "partition" in options and dice.chance(0.15):
        options["partition"] = ",".join(dice.some(NAMES["partition"], 2, 3))
    is_list = dice.chance(0.1)
    two = ",".join(dice.some(plain.QOS, 2, 2))
    if "qos" in options and is_list and slurm_release() >= FIRST_WITH_QOS_LISTS:
        options["qos"] = two
    if dice.chance(0.02):
        options["qos"] = plain.PROTECTED_QOS
    if dice.chance(0.6):
        options["account"] = dice.choice(accounts)
    for key in ("qos", "account"):
        if key in options and dice.chance(0.1):
            options[key] = str(options[key]).upper()
    return options


def draw_near(dice: Dice, rules: list[Json]) -> Ask:
    rule = dice.choice(rules)
    aim = dict(rule.get("when", {}))
    exceptions = [
        each for each in as_list(rule.get("unless")) if isinstance(each, dict)
    ]
    if exceptions and dice.chance(0.5):
        aim |= dice.choice(exceptions)
    aims = {key: near(dice, key, aim[key]) for key in aim if key in MARKS}

    member = dice.choice(plain.MEMBERS)
    options = draw_names(dice, aim, member.accounts)
    options |= spell_size(dice, draw_size(dice, aims))
    if dice.chance(0.85 if "time" in aims else 0.6):
        minutes = aims.get("time", dice.choice(MARKS["time"]))
        seconds = f"{minutes - 1}:30"
        options["time"] = dice.choice([str(minutes), clock(minutes), seconds])
    if "array_tasks" in aims:
        options["array"] = spell_array(dice, aims["array_tasks"])
    asked_about = as_list(aim.get("given")) + as_list(aim.get("absent"))
    for name, sample in SAMPLES.items():
        usual = 0.08 if name in ("requeue", "no-requeue", "exclusive") else 0.005
        if dice.chance(0.5 if name in asked_about else usual):
            options = overlay(options, sample)

    is_batch = dice.chance(0.5 if "kind" in aim else 0.8)
    is_batch = is_batch or any(name in options for name in BATCH_ONLY)
    tool = "sbatch" if is_batch else dice.choice(["salloc", "srun"])
    is_forbidden = str(options.get("qos")).lower() == plain.PROTECTED_QOS
    return Ask(member, tool, options, tool, is_forbidden).respelled(dice)
