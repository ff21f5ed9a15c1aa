"""A plain, roomy cluster, which serves one drawn rule set after another."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from slurm_lab import USUAL_SETTINGS, Lab, slurm_release, wait_for

from ..centre import clock
from .ask import Ask, Member
from .nodes import CPUS, GPUS, MEMORY_MIB, SOCKETS, Node, fake_gpus, node_lines
from .queue import QUICK_SCHEDULER, Queue, prepare_folder
from .site import Site

NAME = "plain"
GPU_TYPE = "a100"
FEATURES = ["fast", "wide"]
NODES = [Node(f"n{index}", GPU_TYPE, ",".join(FEATURES)) for index in range(1, 7)]
RESERVATIONS = ["course", "course-b"]
LICENCE = "solver"
DEFAULT_MEMORY_MIB = 100


class Partition(NamedTuple):
    name: str
    max_minutes: int
    default_minutes: int | None = None


PARTITIONS = [
    Partition("batch", 4320, 60),
    Partition("batch-long", 14400),
    Partition("gpu", 4320, 240),
    Partition("whole.x", 2880),
]
HIDDEN = {"idle": ["hidden_a"], "night": ["hidden_b", "hidden_c"]}
QOS = ["normal", "short", "long"]
PROTECTED_QOS = "granted"
MEMBERS = [
    Member("daemon", ("lab-a", "cryo_em")),
    Member("games", ("course-1", "lab-b", "lab-a")),
]
ACCOUNTS = sorted({account for member in MEMBERS for account in member.accounts})
FACTS = {"trained": ["lab-*"], "paying": ["cryo_em", "lab-b"]}

NO_RULES = (
    "function slurm_job_submit() return 0 end\nslurm_job_modify = slurm_job_submit\n"
)


def facts(ask: Ask) -> dict[str, bool]:
    return {
        name: any(fnmatchcase(ask.account, pattern) for pattern in patterns)
        for name, patterns in FACTS.items()
    }


def private_table(site: Site) -> str:
    """It may name only the spare capacity that some rule gives."""
    labels = {spare["label"] for spare in site.changes("spare")}
    lines = ["[facts]", *(f"{name} = {accounts}" for name, accounts in FACTS.items())]
    lines += ["[spare]", *(f"{label} = {HIDDEN[label]}" for label in sorted(labels))]
    return "\n".join(lines) + "\n"


def policy_without_rules() -> str:
    text = f"""\
format = 2

[cluster]
name = "Plain"
all_qos_listed = true

[slurm]
version = "{slurm_release()}"
gres_types = ["gpu"]
licences = {{ {LICENCE} = 1000 }}

[defaults]
partition = "{PARTITIONS[0].name}"
qos = "{QOS[0]}"
mem_per_cpu = "{DEFAULT_MEMORY_MIB}M"
"""
    for name in FACTS:
        text += f'\n[[fact]]\nname = "{name}"\nquestion = "Is your group {name}?"\n'
    for name, longest, default in PARTITIONS:
        text += f'\n[[partition]]\nname = "{name}"\nmax_time = "{clock(longest)}"\n'
        if default:
            text += f'default_time = "{clock(default)}"\n'
        text += (
            f"nodes = [{{ count = {len(NODES)}, cpus = {CPUS}, sockets = {SOCKETS}, "
            f'memory = "{MEMORY_MIB}M", gpus = {GPUS}, gpu_type = "{GPU_TYPE}", '
            f'features = {FEATURES}, tmp_disk = "1000M" }}]\n'
        )
    for name in QOS:
        text += f'\n[[qos]]\nname = "{name}"\n'
    return text + f'\n[[qos]]\nname = "{PROTECTED_QOS}"\nprotected = true\n'


def slurm_conf() -> str:
    text = QUICK_SCHEDULER + USUAL_SETTINGS + node_lines(NODES)
    text += f"JobSubmitPlugins=lua\nGresTypes=gpu\nLicenses={LICENCE}:1000\n"
    text += f"DefMemPerCPU={DEFAULT_MEMORY_MIB}\n"
    nodes = ",".join(node.name for node in NODES)
    for name, longest, default in PARTITIONS:
        text += f"PartitionName={name} Nodes={nodes} MaxTime={longest}"
        text += f" DefaultTime={default}" if default else ""
        text += " Default=YES\n" if name == PARTITIONS[0].name else "\n"
    shortest = min(partition.max_minutes for partition in PARTITIONS)
    for name in (name for names in HIDDEN.values() for name in names):
        text += f"PartitionName={name} Nodes={nodes} Hidden=YES MaxTime={shortest}\n"
    return text


def accounting() -> list[str]:
    every_qos = ",".join([*QOS, PROTECTED_QOS])
    commands = [
        f"add qos {','.join([*QOS[1:], PROTECTED_QOS])}",
        f"add account {','.join(ACCOUNTS)} qos={every_qos} defaultqos={QOS[0]}",
    ]
    return commands + [member.sacctmgr_line for member in MEMBERS]


def start(lab: Lab) -> Queue:
    prepare_folder(lab.folder / NAME, NO_RULES)
    fake_gpus(NODES, lab.folder / NAME)
    names = [node.name for node in NODES]
    cluster = lab.cluster(NAME, slurm_conf(), accounting(), tuple(names))
    wait_for("idle nodes", cluster.is_idle)
    users = ",".join(member.user for member in MEMBERS)
    # Each holds a licence and no node, so that its jobs fit wherever others do.
    for name in RESERVATIONS:
        cluster.admin(
            f"scontrol create reservation ReservationName={name} Users={users} "
            f"StartTime=now Duration=UNLIMITED Licenses={LICENCE}:100 Flags=ANY_NODES"
        )
    return Queue(cluster, names)
