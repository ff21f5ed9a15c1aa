"""Draws the limits of QOS and associations, in proportion to a cluster's nodes."""

from .centre import DAY, GIB, HOUR, Centre, Limit
from .chance import Dice

QOS_KEYS = {
    "MaxTRESPerUser": 8,
    "MaxTRES": 6,
    "MaxWall": 4,
    "MaxTRESPerNode": 2,
    "MaxTRESPerAccount": 2,
    "GrpTRES": 2,
    "MaxTRESMins": 1,
    "GrpTRESRunMins": 1,
    "MaxJobsPerUser": 2,
    "MaxSubmitJobsPerUser": 3,
    "MaxSubmitJobsPerAccount": 1,
}
ASSOCIATION_KEYS = {
    "GrpTRES": 6,
    "MaxTRES": 4,
    "MaxWall": 3,
    "GrpTRESMins": 3,
    "GrpTRESRunMins": 2,
    "MaxTRESMins": 1,
    "MaxTRESPerNode": 1,
    "MaxJobs": 2,
    "MaxSubmitJobs": 3,
    "GrpSubmitJobs": 1,
}
# Earlier jobs use a little of a budget, so no round request may come to just that.
BUDGET_MARGIN = 1777


def draw_tres(dice: Dice, centre: Centre, key: str) -> str:
    weights = {"cpu": 8, "billing": 2}
    if not key.endswith("Mins"):
        weights["mem"] = 3
    if key.endswith("PerNode"):
        del weights["billing"]
    elif not key.endswith("Mins"):
        weights["node"] = 3
    if centre.tracks("gres/gpu"):
        weights["gres/gpu"] = 5
    for model in centre.gpu_types:
        if centre.tracks(f"gres/gpu:{model}"):
            weights[f"gres/gpu:{model}"] = 2
    return dice.weighted(weights)


def draw_amount(dice: Dice, centre: Centre, key: str, tres: str) -> int:
    node = centre.kinds[0]
    nodes = dice.choice([0.5, 0.75] if key.endswith("PerNode") else [0.5, 1, 1.5, 2])
    if tres == "node":
        return dice.randint(1, 3)
    if tres == "mem":
        return int(node.memory * nodes) // GIB * GIB
    if tres.startswith("gres/"):
        return dice.choice([1, 2, 2, 3, 4, 6])
    return int(node.usable_cpus * nodes)


def draw_limit(dice: Dice, centre: Centre, key: str) -> Limit:
    if key == "MaxWall":
        return Limit(key, dice.choice([4 * HOUR, 12 * HOUR, DAY, 2 * DAY, 5 * DAY]))
    if "Jobs" in key:
        return Limit(key, dice.choice([2, 4, 10, 50, 200, 500]))
    tres = draw_tres(dice, centre, key)
    amount = draw_amount(dice, centre, key, tres)
    if key.endswith("Mins"):
        amount *= dice.choice([12 * HOUR, DAY, 3 * DAY])
    if key == "GrpTRESMins":
        amount += BUDGET_MARGIN
    return Limit(key, amount, tres)


def draw_limits(
    dice: Dice, centre: Centre, keys: dict[str, int], count: int
) -> list[Limit]:
    limits = [draw_limit(dice, centre, dice.weighted(keys)) for _ in range(count)]
    return list({(limit.key, limit.tres): limit for limit in limits}.values())
