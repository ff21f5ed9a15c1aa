"""Draws overlapping partitions, with their defaults, limits and restrictions."""

from .centre import (
    DAY,
    GIB,
    HOUR,
    RIVAL_ACCOUNT,
    Centre,
    Limit,
    NodeKind,
    Partition,
    Qos,
    clock,
)
from .chance import Dice
from .draw_accounting import groups
from .draw_limits import QOS_KEYS, draw_limits

SPARE = "scavenge"
OWNER_TIER = 20
NEEDS_A_GPU = Limit("MinTRES", 1, "gres/gpu")


def draw_cpu_partitions(dice: Dice, kinds: list[NodeKind]) -> list[Partition]:
    big = [kind for kind in kinds if kind.prefix == "hm"]
    ordinary = [kind for kind in kinds if kind not in big]
    name = dice.choice(["batch", "compute", "general", "cpu"])
    max_time = dice.choice([DAY, 2 * DAY, 3 * DAY, 7 * DAY, 7 * DAY, None])
    is_split = bool(big) and dice.chance(0.75)
    partitions = [Partition(name, ordinary if is_split else kinds, max_time)]
    if is_split:
        partitions.append(Partition("himem", big, dice.choice([DAY, 4 * DAY])))
    if dice.chance(0.65):
        name = dice.choice(["debug", "short", "interactive"])
        short = Partition(name, ordinary, dice.choice([30, HOUR, 4 * HOUR]))
        short.tier = dice.choice([1, 5])
        short.settings["MaxNodes"] = dice.randint(1, 2)
        if dice.chance(0.15):
            short.settings["OverSubscribe"] = dice.choice(["YES:2", "FORCE:2"])
        partitions.append(short)
    if dice.chance(0.3):
        partitions.append(Partition("long", ordinary[-1:], 14 * DAY))
    if dice.chance(0.3):
        parallel = Partition("parallel", ordinary[:1], DAY)
        parallel.settings["MinNodes"] = dice.randint(1, 2)
        parallel.settings["OverSubscribe"] = "EXCLUSIVE"
        partitions.append(parallel)
    return partitions


def draw_gpu_partitions(dice: Dice, kinds: list[NodeKind]) -> list[Partition]:
    partitions = [Partition("gpu", kinds, dice.choice([DAY, 2 * DAY, 5 * DAY]))]
    if len(kinds) > 1 and dice.chance(0.5):
        partitions.append(
            Partition("gpu_new", kinds[-1:], dice.choice([8 * HOUR, DAY]))
        )
    for partition in partitions:
        if dice.chance(0.35):
            partition.settings["DefCpuPerGPU"] = dice.choice([2, 4, 6, 8])
        if dice.chance(0.25):
            partition.settings["DefMemPerGPU"] = dice.choice([16_000, 32 * GIB, 60_000])
    return partitions


def draw_owned(dice: Dice, centre: Centre) -> Partition:
    owner = dice.choice(groups(centre)).name
    kinds = dice.some(centre.kinds, 1, 2)
    owned = Partition(f"own_{owner}", kinds, dice.choice([7 * DAY, None]), OWNER_TIER)
    owned.allow_accounts = [owner, RIVAL_ACCOUNT]
    return owned


def draw_memory(dice: Dice, partition: Partition) -> None:
    settings = partition.settings
    share = min(kind.usable_memory // kind.usable_cpus for kind in partition.kinds)
    if "DefMemPerGPU" not in settings and dice.chance(0.3):
        if dice.chance(0.8):
            settings["DefMemPerCPU"] = dice.choice([share, share // 2])
        else:
            settings["DefMemPerNode"] = dice.choice([2000, 8 * GIB])
    if "DefMemPerNode" not in settings and dice.chance(0.18):
        settings["MaxMemPerCPU"] = dice.choice([share, 2 * share])
    elif dice.chance(0.1):
        settings["MaxMemPerNode"] = partition.kinds[0].memory * 3 // 4


def draw_partition_qos(dice: Dice, centre: Centre, partition: Partition) -> Qos:
    qos = Qos(f"part_{partition.name}")
    if dice.chance(0.1):
        qos.flags = ["Relative"]
        qos.limits = [Limit("MaxTRESPerUser", dice.choice([25, 50]), "cpu")]
        return qos
    qos.limits = draw_limits(dice, centre, QOS_KEYS, dice.randint(1, 2))
    if partition.is_for_gpus and centre.tracks("gres/gpu") and dice.chance(0.5):
        qos.limits.append(NEEDS_A_GPU)
    if partition.name == "himem" and dice.chance(0.5):
        qos.limits.append(Limit("MinTRES", 100 * GIB, "mem"))
    if dice.chance(0.4):
        qos.flags = ["DenyOnLimit"]
    return qos


def draw_restrictions(dice: Dice, centre: Centre, partition: Partition) -> None:
    default, *special = [qos.name for qos in centre.qos]
    if dice.chance(0.2):
        partition.allow_qos = [default] if dice.chance(0.7) else []
        partition.allow_qos += dice.some(special, 1, 2)
    elif dice.chance(0.08):
        partition.deny_qos = dice.some(special, 1, 1)
    if not partition.allow_accounts and dice.chance(0.06):
        partition.settings["DenyAccounts"] = dice.choice(groups(centre)).name
    if dice.chance(0.03):
        partition.settings["State"] = dice.choice(["DOWN", "DRAIN", "INACTIVE"])
    if dice.chance(0.06):
        partition.settings["MaxCPUsPerNode"] = partition.kinds[0].usable_cpus - 4


def draw_billing(dice: Dice, centre: Centre) -> str:
    weights = [f"CPU={dice.choice(['1.0', '1.0', '0.5', '2.0'])}"]
    if dice.chance(0.75):
        weights.append(f"Mem={dice.choice(['0.125G', '0.25G', '0.5G'])}")
    typed = [f"gpu:{model}" for model in centre.gpu_types]
    for gres in typed if typed and dice.chance(0.4) else ["gpu"]:
        if centre.tracks(f"gres/{gres}"):
            weights.append(f"GRES/{gres}={dice.choice([4, 8, 16, 30])}")
    return ",".join(weights)


def draw_partitions(dice: Dice, centre: Centre) -> list[Partition]:
    gpu_kinds = [kind for kind in centre.kinds if kind.gpus]
    cpu_kinds = [kind for kind in centre.kinds if not kind.gpus]
    partitions = draw_cpu_partitions(dice, cpu_kinds)
    if gpu_kinds:
        partitions += draw_gpu_partitions(dice, gpu_kinds)
    if dice.chance(0.55):
        partitions.append(draw_owned(dice, centre))
    if dice.chance(0.55):
        partitions.append(Partition(SPARE, centre.kinds, DAY, tier=0))

    billing = draw_billing(dice, centre) if dice.chance(0.65) else None
    for partition in partitions:
        if dice.chance(0.7):
            minutes = dice.choice([15, HOUR, 4 * HOUR, DAY])
            minutes = min(minutes, partition.max_time or minutes)
            partition.settings["DefaultTime"] = clock(minutes)
        if billing:
            own = draw_billing(dice, centre) if dice.chance(0.25) else billing
            partition.settings["TRESBillingWeights"] = f'"{own}"'
        if dice.chance(0.35):
            partition.qos = draw_partition_qos(dice, centre, partition)
        draw_memory(dice, partition)
    partitions[0].settings["Default"] = "YES"
    for partition in partitions[1:]:
        draw_restrictions(dice, centre, partition)
    return partitions
