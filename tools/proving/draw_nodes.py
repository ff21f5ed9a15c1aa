"""Draws a cluster's kinds of node."""

from .centre import GIB, NodeKind
from .chance import Dice

PROCESSORS = {
    "broadwell": ("intel", 14),
    "skylake": ("intel", 16),
    "cascade": ("intel", 20),
    "icelake": ("intel", 24),
    "rome": ("amd", 32),
    "milan": ("amd", 32),
    "genoa": ("amd", 48),
}
GPU_TYPES = ["v100", "a100", "h100", "l40s", "a40", "t4"]
MIG_LAYOUTS = [
    {"1g.10gb": 7},
    {"1g.10gb": 4, "3g.40gb": 2},
    {"a100": 2, "2g.20gb": 3, "1g.10gb": 1},
]


def draw_kind(dice: Dice, prefix: str, count: int, threads: int) -> NodeKind:
    processor = dice.choice(list(PROCESSORS))
    maker, cores = PROCESSORS[processor]
    memory = dice.choice([95_000, 128_000, 187 * GIB, 192_000, 257_000, 384_000])
    sockets = dice.weighted({2: 8, 1: 1})
    kind = NodeKind(prefix, count, sockets, cores, threads, memory)
    kind.features = [processor, maker, *dice.some(["ib", "nvme", "avx512"], 0, 2)]
    return kind


def draw_gpu_kinds(dice: Dice, threads: int) -> list[NodeKind]:
    kinds = []
    is_typed = dice.chance(0.85)
    for index, model in enumerate(dice.some(GPU_TYPES, 1, 2)):
        kind = draw_kind(dice, f"g{'ab'[index]}", dice.randint(1, 2), threads)
        kind.memory = dice.choice([256_000, 384_000, 512_000, 1_000_000])
        kind.gpus = {model if is_typed else "": dice.choice([2, 4, 4, 4, 8])}
        kind.features.append(model)
        kinds.append(kind)
    if is_typed and dice.chance(0.2):
        kinds[-1].gpus["rtx6000"] = 2
    if dice.chance(0.2):
        kinds[0].shards = sum(kinds[0].gpus.values()) * dice.choice([2, 4, 8])
    if is_typed and dice.chance(0.25):
        sliced = draw_kind(dice, "gm", 1, threads)
        sliced.gpus = dict(dice.choice(MIG_LAYOUTS))
        kinds.append(sliced)
    return kinds


def draw_kinds(dice: Dice) -> list[NodeKind]:
    """The first kind is the ordinary one. Big memory has the prefix `hm`."""
    threads = dice.weighted({1: 6, 2: 4})
    kinds = [draw_kind(dice, "cn", dice.randint(2, 4), threads)]
    if dice.chance(0.55):
        other_threads = threads if dice.chance(0.75) else 3 - threads
        kinds.append(draw_kind(dice, "cx", dice.randint(1, 2), other_threads))
    if dice.chance(0.5):
        big = draw_kind(dice, "hm", 1, threads)
        big.memory = dice.choice([768_000, 1_500_000, 2000 * GIB])
        big.features.append("bigmem")
        kinds.append(big)
    if dice.chance(0.8):
        kinds += draw_gpu_kinds(dice, threads)

    reserved_cores = dice.weighted({0: 8, 2: 1, 4: 1})
    reserved_memory = dice.weighted({0: 7, 4 * GIB: 2, 10_000: 1})
    has_disks = dice.chance(0.4)
    has_weights = dice.chance(0.6)
    has_features = dice.chance(0.85)
    for index, kind in enumerate(kinds):
        kind.reserved_cores = reserved_cores
        kind.reserved_memory = reserved_memory
        if has_disks:
            kind.tmp_disk = dice.choice([100_000, 400 * GIB, 1_800_000])
        if has_weights:
            kind.weight = 10 * (index + 1)
        if not has_features:
            kind.features = []
    return kinds
