"""Draws the options of an everyday job, which mostly fits where it is aimed."""

from .centre import DAY, GIB, HOUR, clock
from .chance import Dice
from .request import Options
from .target import Target

TIMES = [10, 30, HOUR, 2 * HOUR, 4 * HOUR, 8 * HOUR, 12 * HOUR, DAY, 2 * DAY, 5 * DAY]
THREAD_OPTIONS: list[Options] = [
    {"hint": "nomultithread"},
    {"hint": "nomultithread"},
    {"hint": "multithread"},
    {"threads-per-core": 1},
    {"ntasks-per-core": 1},
]


def draw_place(dice: Dice, target: Target) -> Options:
    centre = target.centre
    account = target.membership.account
    options: Options = {}
    if target.partition is not centre.partitions[0] or dice.chance(0.5):
        options["partition"] = target.partition.name
    others = [each.name for each in centre.partitions if each is not target.partition]
    if others and dice.chance(0.05):
        names = [target.partition.name, dice.choice(others)]
        options["partition"] = ",".join(dice.sample(names, len(names)))
    naming = 0.7 if len(centre.memberships) > 1 else 0.3
    if target.membership is not centre.memberships[0] or dice.chance(naming):
        options["account"] = account.name
    if target.qos.name != account.default_qos or dice.chance(0.1):
        options["qos"] = target.qos.name
    return options


def draw_time(dice: Dice, target: Target) -> Options:
    if dice.chance(0.17):
        return {}
    longest = min(target.amounts("MaxWall"), default=TIMES[-1])
    minutes = dice.choice([time for time in TIMES if time <= longest])
    hours = f"{minutes // HOUR}:{minutes % HOUR:02}:00"
    options: Options = {"time": dice.choice([clock(minutes), hours, str(minutes)])}
    if dice.chance(0.02):
        options["time-min"] = minutes // 2
    return options


def draw_shape(dice: Dice, target: Target) -> Options:
    cpus = target.kind.usable_cpus
    few = dice.choice([count for count in (1, 2, 3, 4, 4, 6, 8, 8, 16) if count < cpus])
    nodes = min(dice.choice([1, 2, 2, 3]), len(target.partition.nodes))
    if least_nodes := target.amounts("MinTRES", "node"):
        return {"nodes": max(nodes, *least_nodes), "ntasks-per-node": few}
    if least_cpus := target.amounts("MinTRES", "cpu"):
        return {"ntasks": max(least_cpus) + dice.choice([0, few])}
    shapes: list[tuple[Options, int]] = [
        ({}, 4),
        ({"cpus-per-task": few}, 8),
        ({"nodes": 1, "ntasks": 1, "cpus-per-task": few}, 5),
        ({"ntasks": dice.choice([few, few, 2 * few, cpus + few])}, 4),
        ({"nodes": nodes, "ntasks-per-node": dice.choice([few, few, cpus])}, 4),
        ({"nodes": nodes, "ntasks-per-node": 2, "cpus-per-task": few}, 2),
        ({"ntasks": dice.choice([2, 3, 4]), "cpus-per-task": few}, 2),
        ({"nodes": nodes, "ntasks": nodes * few}, 2),
        ({"nodes": nodes}, 1),
        ({"nodes": f"1-{nodes + 1}", "ntasks": 2 * few}, 1),
    ]
    return dice.choice([shape for shape, weight in shapes for _ in range(weight)])


def draw_gpus(dice: Dice, target: Target, shape: Options) -> Options:
    kind = target.kind
    if not kind.gpus or dice.chance(0.07 if target.partition.is_for_gpus else 0.4):
        return {}
    if kind.shards and dice.chance(0.25):
        return {"gres": f"shard:{dice.choice([1, 2, 4])}"}
    model = dice.choice(list(kind.gpus))
    count = min(dice.choice([1, 1, 1, 2, 2, 4]), kind.gpus[model])
    prefix = f"{model}:" if model and dice.chance(0.5) else ""
    form = dice.weighted({"gres": 10, "gpus": 4, "gpus-per-node": 4, "per-task": 2})
    options: Options
    if form == "gres":
        options = {"gres": f"gpu:{prefix}{count}"}
    elif form == "per-task":
        options = {"gpus-per-task": f"{prefix}1"}
        if "ntasks-per-node" not in shape:
            options["ntasks"] = count
    else:
        options = {form: f"{prefix}{count}"}
    if "cpus-per-task" not in shape and dice.chance(0.2):
        options["cpus-per-gpu"] = dice.choice([2, 4, 6])
    return options


def draw_memory(dice: Dice, target: Target, gpus: Options) -> Options:
    if least := target.amounts("MinTRES", "mem"):
        return {"mem": f"{max(least) // GIB + dice.choice([0, 50, 200])}G"}
    if gpus and dice.chance(0.12):
        return {"mem-per-gpu": dice.choice(["8G", "20G", "40000"])}
    form = dice.weighted({"default": 35, "node": 40, "cpu": 23, "all": 2})
    if form == "node":
        sizes = ["500M", "2G", "4G", "8000", "10G", "16G", "32GB", "64G", "100G"]
        return {"mem": dice.choice(sizes)}
    if form == "cpu":
        return {"mem-per-cpu": dice.choice(["500M", "1G", "2000", "2G", "4G", "8G"])}
    return {"mem": 0} if form == "all" else {}


def draw_constraint(dice: Dice, target: Target) -> str:
    first, second = dice.sample(target.kind.features, 2)
    features = [name for kind in target.centre.kinds for name in kind.features]
    other = dice.choice([name for name in features if name != first])
    forms = {
        first: 10,
        f"{first}&{second}": 3,
        f"{first}|{other}": 4,
        f"[{first}|{other}]": 1,
        f"({first}|{other})&{second}": 1,
        f"{first}&{other}": 1,
        f"{first}*1": 1,
    }
    return dice.weighted(forms)


def draw_extras(dice: Dice, target: Target) -> Options:
    options: Options = {}
    if dice.chance(0.07):
        options["exclusive"] = ""
    if dice.chance(0.2 if target.kind.threads > 1 else 0.03):
        options |= dice.choice(THREAD_OPTIONS)
    if target.kind.features and dice.chance(0.15):
        options["constraint"] = draw_constraint(dice, target)
    if dice.chance(0.08 if target.kind.tmp_disk else 0.005):
        options["tmp"] = dice.choice(["10G", "50G", "200G"])
    if target.centre.licences and dice.chance(0.08):
        name = dice.choice(list(target.centre.licences))
        options["licenses"] = dice.choice([name, f"{name}:2"])
    if dice.chance(0.25):
        options["job-name"] = dice.choice(["align", "train", "relax_04"])
    return options


def draw_batch_options(dice: Dice) -> Options:
    options: Options = {}
    if dice.chance(0.12):
        options["array"] = dice.choice(
            ["0-1", "1-3", "1,5", "0-9%2", "1-40%1", "0-8:4"]
        )
    if dice.chance(0.18):
        options[dice.choice(["requeue", "no-requeue"])] = ""
    if dice.chance(0.15):
        options["output"] = "%x-%j.out"
    return options


def draw_ordinary(dice: Dice, target: Target, tool: str) -> Options:
    shape = draw_shape(dice, target)
    gpus = draw_gpus(dice, target, shape)
    options = draw_place(dice, target) | draw_time(dice, target) | shape | gpus
    options |= draw_memory(dice, target, gpus) | draw_extras(dice, target)
    if tool == "sbatch":
        options |= draw_batch_options(dice)
    return options
