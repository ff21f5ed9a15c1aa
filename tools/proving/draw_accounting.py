"""Draws the QOS for jobs, the tree of accounts, and the user's place in it."""

from .centre import DAY, HOUR, Account, Centre, Limit, Membership, Qos
from .chance import Dice
from .draw_limits import ASSOCIATION_KEYS, QOS_KEYS, draw_limits

FACULTIES = ["natsci", "medfac", "engfac"]
GROUPS = ["okafor_lab", "lindqvist_lab", "climod", "protfold", "p20417", "cs4410"]


def draw_special_qos(dice: Dice, centre: Centre, name: str) -> Qos:
    qos = Qos(name)
    if name == "test":
        qos.limits = [Limit("MaxWall", dice.choice([30, HOUR]))]
        qos.settings["Priority"] = 500
    elif name == "extended":
        qos.limits = [Limit("MaxWall", dice.choice([10 * DAY, 14 * DAY, 28 * DAY]))]
        qos.flags = ["PartitionTimeLimit"] if dice.chance(0.7) else []
    elif name == "capability":
        least = Limit("MinTRES", centre.kinds[0].usable_cpus, "cpu")
        qos.limits = [dice.choice([least, Limit("MinTRES", 2, "node")])]
        qos.flags = dice.some(["PartitionMaxNodes", "PartitionMinNodes"], 0, 2)
        return qos
    elif name == "high":
        qos.settings = {"Priority": 1000, "UsageFactor": dice.choice(["1", "2"])}
    elif name == "low":
        qos.settings["UsageFactor"] = dice.choice(["0", "0.25", "1"])
        qos.flags = dice.some(["NoReserve"], 0, 1)

    taken = {limit.key for limit in qos.limits}
    drawn = draw_limits(dice, centre, QOS_KEYS, dice.randint(0, 2))
    qos.limits += [limit for limit in drawn if limit.key not in taken]
    return qos


def draw_qos(dice: Dice, centre: Centre) -> list[Qos]:
    default = Qos(dice.weighted({"normal": 7, "standard": 3}))
    default.limits = draw_limits(dice, centre, QOS_KEYS, dice.randint(0, 2))
    names = dice.some(["test", "extended", "capability", "high", "low"], 1, 4)
    special = [draw_special_qos(dice, centre, name) for name in names]
    for qos in special:
        if dice.chance(0.2):
            qos.flags.append("OverPartQOS")
    denial = dice.choice([0, 0.5, 0.9])
    for qos in [default, *special]:
        if dice.chance(denial):
            qos.flags.append("DenyOnLimit")
    return [default, *special]


def draw_accounts(dice: Dice, centre: Centre) -> list[Account]:
    default, *special = [qos.name for qos in centre.qos]
    general = [default, *(name for name in special if dice.chance(0.6))]
    limited = dice.choice([0, 0.4, 0.8])

    accounts = [
        Account(name, "root", list(general), default)
        for name in dice.some(FACULTIES, 0, 2)
    ]
    parents = [account.name for account in accounts] or ["root"]
    for name in dice.some(GROUPS, 3, 4):
        granted = [qos for qos in special if qos not in general and dice.chance(0.5)]
        group = Account(name, dice.choice(parents), general + granted, default)
        if dice.chance(0.1):
            group.default_qos = dice.choice(group.qos)
        accounts.append(group)
    for account in accounts:
        if dice.chance(limited):
            count = dice.randint(1, 2)
            account.limits = draw_limits(dice, centre, ASSOCIATION_KEYS, count)
    return accounts


def groups(centre: Centre) -> list[Account]:
    """The accounts that have users."""
    return [account for account in centre.accounts if account.name in GROUPS]


def draw_memberships(dice: Dice, centre: Centre) -> list[Membership]:
    memberships = []
    for account in dice.sample(groups(centre), dice.weighted({1: 6, 2: 3, 3: 1})):
        membership = Membership(account)
        if dice.chance(0.2):
            membership.limits = draw_limits(dice, centre, ASSOCIATION_KEYS, 1)
        others = [qos.name for qos in centre.qos if qos.name not in account.qos]
        if dice.chance(0.25):
            membership.extra_qos = dice.some(others, 1, 1)
        if dice.chance(0.08):
            default, *rest = [partition.name for partition in centre.partitions]
            membership.partitions = [default, *dice.some(rest, 1, 3)]
        memberships.append(membership)
    return memberships
