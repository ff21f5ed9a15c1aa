"""Draws requests along each path of Essen's policy."""

from collections.abc import Callable

from ..centre import clock
from ..chance import Dice
from ..request import Options
from .ask import Ask, Member
from .essen import (
    ALPHA,
    BETA,
    BORROW,
    BORROWER,
    CHILD,
    HIDDEN,
    MEMBERS,
    OWNER,
    PROTECTED_QOS,
    SECOND_OWNER,
)

SHARED = ["cpu_nodes", "cpu_short"]
PUBLIC = [*SHARED, "gpu_nodes", "interactive", ALPHA, BORROW, "ai_top_atom"]
RETIRED = "interactive_backfill"
# On both sides of each limit.
MINUTES = [1, 30, 60, 119, 120, 121, 239, 240, 241, 480, 1440, 4320]
GPU_OPTIONS: list[Options] = [
    {"gpus": 1},
    {"gres": "gpu:1"},
    {"gres": "gpu"},
    {"gpus-per-node": 2},
    {"gpus-per-task": 1, "ntasks": 2},
]
SIZES: list[Options] = [
    {"cpus-per-task": 8},
    {"ntasks": 4},
    {"mem": "24G"},
    {"mem-per-cpu": "2G"},
    {"job-name": "align"},
]


def draft(dice: Dice, members: list[Member], *partitions: str) -> Ask:
    """An everyday request, which a path then bends."""
    member = dice.choice(members if dice.chance(0.75) else MEMBERS)
    tool = dice.weighted({"sbatch": 8, "salloc": 1, "srun": 1})
    options = dict(dice.choice(SIZES)) if dice.chance(0.6) else {}
    if partitions:
        options["partition"] = ",".join(partitions)
    if dice.chance(0.45):
        account = dice.choice(member.accounts)
        options["account"] = account.upper() if dice.chance(0.1) else account
    if dice.chance(0.8):
        minutes = dice.choice(MINUTES)
        options["time"] = dice.choice([str(minutes), clock(minutes)])
    if dice.chance(0.02):
        options["time"] = "UNLIMITED"
    if dice.chance(0.8 if {"gpu_nodes", "ai_top_atom"} & {*partitions} else 0.08):
        options |= dice.choice(GPU_OPTIONS)
    if dice.chance(0.08):
        options["qos"] = "normal"
    if tool == "sbatch":
        if dice.chance(0.85 if BORROW in partitions else 0.3):
            options[dice.weighted({"requeue": 5, "no-requeue": 2})] = ""
        if dice.chance(0.06):
            options["array"] = "1-3"
    return Ask(member, tool, options, "")


def owner(dice: Dice) -> Ask:
    if dice.chance(0.3):
        return draft(dice, [SECOND_OWNER], BETA)
    return draft(dice, [OWNER, CHILD], ALPHA)


def borrowed(dice: Dice) -> Ask:
    ask = draft(dice, [BORROWER, SECOND_OWNER], BORROW)
    if dice.chance(0.5):
        ask.options["time"] = dice.choice([30, 239, 240])
    return ask


def automatic(dice: Dice) -> Ask:
    ask = draft(dice, MEMBERS, *dice.some(SHARED, 0, 1))
    if dice.chance(0.5):
        ask.options["time"] = dice.choice([30, 120, 121])
    return ask


def interactive(dice: Dice) -> Ask:
    partitions = dice.choice([[], ["interactive"], ["interactive"], SHARED[1:]])
    ask = draft(dice, MEMBERS, *partitions)
    if dice.chance(0.85):
        ask.tool = dice.choice(["salloc", "srun"])
        for name in ("requeue", "no-requeue", "array"):
            ask.options.pop(name, None)
    return ask


def gpus(dice: Dice) -> Ask:
    return draft(dice, MEMBERS, dice.weighted({"gpu_nodes": 2, "ai_top_atom": 1}))


def listed(dice: Dice) -> Ask:
    return draft(dice, [OWNER, CHILD, BORROWER], *dice.some(PUBLIC + SHARED[:1], 2, 3))


def naming(dice: Dice, partition: str) -> Ask:
    partitions = [partition, *dice.some(SHARED, 0, 1)]
    dice.shuffle(partitions)
    ask = draft(dice, MEMBERS, *partitions)
    ask.is_forbidden = True
    return ask


def retired(dice: Dice) -> Ask:
    return naming(dice, RETIRED)


def hidden(dice: Dice) -> Ask:
    return naming(dice, dice.choice(HIDDEN))


def protected(dice: Dice) -> Ask:
    ask = dice.choice([owner, borrowed, automatic])(dice)
    name = dice.choice(PROTECTED_QOS)
    names = [dice.choice([name, name, name.upper(), name.title()])]
    if dice.chance(0.3):
        names.insert(dice.randint(0, 1), "normal")
    ask.options["qos"] = ",".join(names)
    ask.is_forbidden = True
    return ask


PATHS: dict[str, tuple[Callable[[Dice], Ask], int]] = {
    "owner": (owner, 4),
    "borrowed": (borrowed, 4),
    "automatic": (automatic, 4),
    "interactive": (interactive, 3),
    "GPUs": (gpus, 2),
    "several partitions": (listed, 3),
    "retired name": (retired, 1),
    "hidden partition": (hidden, 1),
    "protected QOS": (protected, 2),
}


def draw_requests(dice: Dice, count: int) -> list[Ask]:
    """The paths take turns, so that a short run has them all."""
    turns = [path for path, (_, weight) in PATHS.items() for _ in range(weight)]
    asks = []
    for index in range(count):
        path = turns[index % len(turns)]
        ask = PATHS[path][0](dice)
        ask.path = path
        asks.append(ask.respelled(dice))
    return asks
