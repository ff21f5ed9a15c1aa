"""Draws a whole cluster, and the settings that apply to all of it."""

from .centre import GIB, Centre
from .chance import Dice
from .draw_accounting import draw_accounts, draw_memberships, draw_qos
from .draw_nodes import draw_kinds
from .draw_partitions import draw_partitions
from .draw_preemption import draw_preemption

SELECTIONS = {
    ("select/cons_tres", "CR_Core_Memory"): 24,
    ("select/cons_tres", "CR_CPU_Memory"): 5,
    ("select/cons_tres", "CR_Core_Memory,CR_ONE_TASK_PER_CORE"): 3,
    ("select/cons_tres", "CR_Core_Memory,CR_CORE_DEFAULT_DIST_BLOCK"): 2,
    ("select/cons_tres", "CR_Core_Memory,CR_Pack_Nodes"): 1,
    ("select/cons_tres", "CR_Core"): 2,
    ("select/cons_tres", "CR_CPU"): 1,
    ("select/cons_tres", "CR_Socket_Memory"): 1,
    ("select/linear", "CR_Memory"): 1,
}
ENFORCEMENTS = {
    "associations,limits,qos": 8,
    "associations,limits,qos,safe": 7,
    "associations,limits": 2,
    "associations,qos": 1,
    "associations": 1,
    "": 1,
}
LICENCES = ["matlab", "ansys", "comsol"]


def draw_tracking(dice: Dice, centre: Centre) -> None:
    gres = []
    if any(kind.gpus for kind in centre.kinds):
        gres.append("gpu")
    if any(kind.shards for kind in centre.kinds):
        gres.append("shard")
    if not gres:
        return
    centre.settings["GresTypes"] = ",".join(gres)
    if dice.chance(0.7):
        gres += [f"gpu:{model}" for model in centre.gpu_types]
    centre.settings["AccountingStorageTRES"] = ",".join(f"gres/{name}" for name in gres)


def draw_defaults(dice: Dice, centre: Centre) -> None:
    settings = centre.settings
    share = min(kind.usable_memory // kind.usable_cpus for kind in centre.kinds)
    if dice.chance(0.8):
        settings["DefMemPerCPU"] = min(share, dice.choice([512, GIB, 2000, 4000]))
        if dice.chance(0.12):
            settings["MaxMemPerCPU"] = 2 * share
    elif dice.chance(0.4):
        settings["DefMemPerNode"] = dice.choice([1000, 4 * GIB])
    if "MaxMemPerCPU" not in settings and dice.chance(0.05):
        settings["MaxMemPerNode"] = centre.kinds[0].memory
    if centre.tracks("gres/gpu") and not centre.is_linear:
        if dice.chance(0.15):
            settings["DefCpuPerGPU"] = dice.choice([2, 4])
        if dice.chance(0.08):
            settings["DefMemPerGPU"] = 24 * GIB


def draw_settings(dice: Dice, centre: Centre) -> None:
    settings = centre.settings
    plugin, parameters = dice.weighted(SELECTIONS)
    settings["SelectType"] = plugin
    settings["SelectTypeParameters"] = parameters
    settings["AccountingStorageEnforce"] = dice.weighted(ENFORCEMENTS)
    settings["EnforcePartLimits"] = dice.choice(["NO", "ANY", "ALL"])
    settings["PriorityType"] = "priority/multifactor"
    settings["PriorityWeightFairshare"] = 10_000
    settings["PriorityWeightQOS"] = dice.choice([0, 1000])
    if dice.chance(0.4):
        settings["PriorityFlags"] = "MAX_TRES"
    if dice.chance(0.5):
        settings["MaxArraySize"] = dice.choice([101, 501, 2000])
    if dice.chance(0.15):
        settings["JobRequeue"] = 0
    if dice.chance(0.3):
        for name in dice.some(LICENCES, 1, 2):
            centre.licences[name] = dice.choice([2, 10, 25])
    draw_tracking(dice, centre)
    draw_defaults(dice, centre)


def draw_centre(dice: Dice) -> Centre:
    centre = Centre(draw_kinds(dice))
    draw_settings(dice, centre)
    centre.qos = draw_qos(dice, centre)
    centre.accounts = draw_accounts(dice, centre)
    centre.partitions = draw_partitions(dice, centre)
    draw_preemption(dice, centre)
    centre.memberships = draw_memberships(dice, centre)
    return centre
