"""Draws who preempts whom, and how.

Grace and exempt times are seconds long, so that a trial can outwait them.
"""

from .centre import Centre, Qos, Settings
from .chance import Dice
from .draw_partitions import SPARE

MODES = {"REQUEUE": 6, "CANCEL": 2, "SUSPEND": 2}
GRACE_SECONDS = 2
EXEMPT_SECONDS = 3
EXEMPT_TIME = f"00:00:{EXEMPT_SECONDS:02}"


def draw_victim(dice: Dice, settings: Settings) -> None:
    """What a partition or QOS that yields may say for itself."""
    if dice.chance(0.4):
        settings["PreemptMode"] = dice.choice(["REQUEUE", "CANCEL"])
    if dice.chance(0.25):
        settings["GraceTime"] = GRACE_SECONDS


def by_tier(dice: Dice, centre: Centre) -> None:
    centre.settings["PreemptType"] = "preempt/partition_prio"
    if len({partition.tier for partition in centre.partitions}) == 1:
        centre.partitions[-1].tier += 1
    protection = dice.choice([0, 0.5, 1])
    for partition in centre.partitions:
        if partition.name != SPARE and dice.chance(protection):
            partition.settings["PreemptMode"] = "OFF"
        else:
            draw_victim(dice, partition.settings)


def low_qos(centre: Centre) -> Qos:
    for qos in centre.qos:
        if qos.name == "low":
            return qos
    centre.qos.append(Qos("low"))
    for account in centre.accounts:
        account.qos.append("low")
    return centre.qos[-1]


def by_qos(dice: Dice, centre: Centre) -> None:
    centre.settings["PreemptType"] = "preempt/qos"
    default = centre.qos[0]
    low = low_qos(centre)
    for qos in centre.qos:
        if qos is default or (qos is not low and dice.chance(0.6)):
            qos.preempts.append(low.name)
    if dice.chance(0.4):
        # No researcher has this one.
        centre.qos.append(Qos("urgent", preempts=[default.name, low.name]))
        draw_victim(dice, default.settings)
    draw_victim(dice, low.settings)
    if dice.chance(0.25):
        low.settings["PreemptExemptTime"] = EXEMPT_TIME
    if dice.chance(0.2):
        mode = dice.choice(["REQUEUE", "CANCEL"])
        dice.choice(centre.qos).settings["PreemptMode"] = f"WITHIN,{mode}"
    for partition in centre.partitions:
        if partition.name == SPARE and dice.chance(0.7):
            partition.allow_qos = [low.name]
            partition.deny_qos = []


def draw_preemption(dice: Dice, centre: Centre) -> None:
    scheme = dice.weighted({by_tier: 4, by_qos: 4, None: 3})
    if scheme is None:
        return
    mode = dice.weighted(MODES)
    centre.settings["PreemptMode"] = "SUSPEND,GANG" if mode == "SUSPEND" else mode
    if mode == "SUSPEND":
        centre.settings["SchedulerTimeSlice"] = 5
    if dice.chance(0.15):
        centre.settings["PreemptExemptTime"] = EXEMPT_TIME
    scheme(dice, centre)
