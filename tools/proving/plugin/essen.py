"""Starts a Slurm from Essen's exported policy, with made-up accounts and nodes."""

import re
from fnmatch import fnmatchcase

from slurm_lab import Lab, wait_for

from ..recording import Failure
from .ask import Ask, Member
from .nodes import Node, fake_gpus, node_lines
from .queue import QUICK_SCHEDULER, Queue, prepare_folder
from .site import Site

NAME = "essen"
# Not root, and not the name that a plugin might guess.
SLURM_USER = "backup"

OWNER = Member("daemon", ("group-alpha", "visitors"))
CHILD = Member("bin", ("imaging-study", "visitors"))
SECOND_OWNER = Member("sys", ("group-beta",))
BORROWER = Member("games", ("course-ml", "visitors"))
OUTSIDER = Member("man", ("visitors",))
# Their default account has no rights, and their other ones have.
GUEST = Member("lp", ("visitors", "group-alpha", "course-ml"))
MEMBERS = [OWNER, CHILD, SECOND_OWNER, BORROWER, OUTSIDER, GUEST]
ADMINS = [Member("root", ("root",)), Member(SLURM_USER, ("visitors",))]

ALPHA = "group_owned_group_alpha"
BETA = "group_owned_group_beta"
BORROW = "group_borrow"
HIDDEN = ["opportunistic_gpu", "opportunistic_interactive", "pool_one"]
OWNER_QOS = "own_prio"
PROTECTED_QOS = ["owner", OWNER_QOS, "borrow"]
BORROWING = ["group-beta", "course-*"]

PRIVATE = f"""\
owners = ["group-alpha", "group-beta"]

[facts]
borrowing = {BORROWING}
approved-child = {{ {ALPHA} = ["imaging-study"] }}
arm-approval = ["group-beta"]

[spare]
gpu = ["{HIDDEN[0]}"]
interactive = ["{HIDDEN[1]}"]
pools = ["{HIDDEN[2]}"]

[qos]
owner = "{OWNER_QOS}"
"""

GPU_TYPE = "rtx_a6000"
NODES = [
    Node("cpu1"),
    # It is shared, though an owner's partition has it too.
    Node("both1"),
    Node("gpu1", GPU_TYPE, "gpu,gpu_arch_ampere,gpu_model_rtx_a6000"),
    Node("shell1", GPU_TYPE),
    Node("alpha1", GPU_TYPE),
    Node("beta1", GPU_TYPE),
    Node("arm1", "gb10"),
]
NODES_OF = {
    "cpu_nodes": "cpu1,both1",
    "cpu_short": "cpu1,both1",
    "gpu_nodes": "gpu1",
    "interactive": "shell1",
    ALPHA: "alpha1,both1",
    BETA: "beta1",
    BORROW: "alpha1,beta1",
    "ai_top_atom": "arm1",
    HIDDEN[0]: "gpu1",
    HIDDEN[1]: "shell1",
    HIDDEN[2]: "beta1",
}


def facts(ask: Ask) -> dict[str, bool]:
    is_child = ask.account == CHILD.accounts[0]
    return {
        "borrowing": any(fnmatchcase(ask.account, each) for each in BORROWING),
        "approved-child": is_child and BETA not in ask.partitions,
        "arm-approval": ask.account == SECOND_OWNER.accounts[0],
    }


def with_nodes(exported: str) -> str:
    def filled(line: re.Match[str]) -> str:
        return re.sub(r"\bNodes=\S*", f"Nodes={NODES_OF[line[1]]}", line[0])

    return re.sub(r"^PartitionName=(\S+).*", filled, exported, flags=re.MULTILINE)


def start(lab: Lab, site: Site) -> Queue:
    prepare_folder(lab.folder / NAME, site.export("job-submit"))
    fake_gpus(NODES, lab.folder / NAME)
    settings = QUICK_SCHEDULER + "DefMemPerCPU=100\n" + node_lines(NODES)
    settings += with_nodes(site.export("slurm-conf"))
    members = [*MEMBERS, ADMINS[1]]
    accounts = {account for member in members for account in member.accounts}
    accounting = [f"add account {','.join(sorted(accounts))}"]
    accounting += [member.sacctmgr_line for member in members]
    names = [node.name for node in NODES]
    cluster = lab.cluster(NAME, settings, accounting, tuple(names))

    done = cluster.run("sh", "-c", site.export("sacctmgr"))
    if done.returncode != 0:
        raise Failure(f"the exported sacctmgr commands: {done.stdout}{done.stderr}")
    wait_for("idle nodes", cluster.is_idle)
    return Queue(cluster, names)
