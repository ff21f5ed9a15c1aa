"""Draws requests: ordinary ones, ones at or just over a limit, and mistakes."""

from .centre import Centre, Limit, clock
from .chance import Dice
from .draw_ordinary import draw_ordinary
from .request import Options, Request, write_request
from .target import Target, draw_target

KINDS = {"ordinary": 60, "at-limit": 18, "over-limit": 17, "mistake": 5}
TOOLS = {"sbatch": 85, "salloc": 15}

SHAPE = ["nodes", "ntasks", "ntasks-per-node", "cpus-per-task", "cpus-per-gpu"]
MEMORY = ["mem", "mem-per-cpu", "mem-per-gpu"]
GPUS = ["gres", "gpus", "gpus-per-node", "gpus-per-task"]
MISTAKES: list[Options] = [
    {"partition": "defq"},
    {"qos": "premium"},
    {"account": "my_project"},
    {"constraint": "knl"},
    {"gres": "gpu:k80:1"},
    {"gres": "gpu:1"},
    {"licenses": "abaqus:1"},
    {"time": "2h"},
    {"time": "24:00"},
    {"mem": "1.5G"},
    {"mem": "16"},
    {"mem": "4G", "mem-per-cpu": "1G"},
    {"nodes": 2, "ntasks": 1},
]


def without(options: Options, names: list[str]) -> Options:
    return {name: value for name, value in options.items() if name not in names}


def ask_for_tres(options: Options, limit: Limit, amount: int) -> Options:
    is_per_node = limit.key.endswith("PerNode")
    if limit.tres == "node":
        return without(options, SHAPE) | {"nodes": amount}
    if limit.tres == "mem":
        return without(options, [*MEMORY, "nodes"]) | {"mem": amount}
    if limit.tres.startswith("gres/"):
        gres = limit.tres.removeprefix("gres/")
        options = without(options, GPUS + SHAPE)
        if is_per_node:
            return options | {"gres": f"{gres}:{amount}"}
        return options | {"gpus": f"{gres}:{amount}".removeprefix("gpu:")}
    # Billing follows CPUs closely enough to land near its limit.
    options = without(options, [*SHAPE, *MEMORY, "gpus-per-task"])
    return options | {"cpus-per-task" if is_per_node else "ntasks": amount}


def ask_for(options: Options, limit: Limit, excess: int) -> Options:
    """The options, changed to ask for what the limit allows and `excess` more."""
    amount = limit.amount + excess
    if limit.key == "MinTRES":
        return ask_for_tres(options, limit, max(1, limit.amount - excess))
    if limit.key == "MaxWall":
        return options | {"time": clock(amount)}
    if limit.key == "MaxMemPerCPU":
        return without(options, MEMORY) | {"mem-per-cpu": amount}
    if limit.key == "TmpDisk":
        return options | {"tmp": amount}
    if limit.key == "Licenses":
        return options | {"licenses": f"{limit.tres}:{amount}"}
    if limit.key == "MaxArraySize":
        return options | {"array": f"{amount - 2}-{amount - 1}"}
    if "Jobs" in limit.key:
        return options | {"array": f"1-{amount}%1"}
    if limit.key.endswith("Mins"):
        count = 2 if limit.tres.startswith("gres/") else 24
        minutes = limit.amount // count + excess
        if limit.key == "GrpTRESMins" and not excess:
            # Earlier jobs have used a little of the budget.
            minutes //= 2
        return ask_for_tres(options, limit, count) | {"time": clock(minutes)}
    return ask_for_tres(options, limit, amount)


def can_reach(target: Target, tool: str, limit: Limit) -> bool:
    if limit.key == "MaxArraySize" or "Jobs" in limit.key:
        return tool == "sbatch"
    if limit.tres.startswith("gres/gpu"):
        _, _, model = limit.tres.partition(":")
        return model in target.kind.gpus if model else bool(target.kind.gpus)
    return True


def draw_limit_to_test(dice: Dice, target: Target, tool: str) -> Limit:
    limits = target.configured_limits() * 3 + target.physical_limits()
    return dice.choice([limit for limit in limits if can_reach(target, tool, limit)])


def draw_request(dice: Dice, centre: Centre) -> Request:
    target = draw_target(dice, centre)
    tool = dice.weighted(TOOLS)
    kind = dice.weighted(KINDS)
    options = draw_ordinary(dice, target, tool)
    if kind == "mistake":
        options |= dice.choice(MISTAKES)
    elif kind != "ordinary":
        limit = draw_limit_to_test(dice, target, tool)
        options = ask_for(options, limit, 1 if kind == "over-limit" else 0)
    return write_request(dice, tool, options, kind)
