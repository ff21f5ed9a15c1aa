"""Starts a drawn cluster: its slurm.conf, gres.conf and sacctmgr commands."""

from pathlib import Path

from slurm_lab import USER, Cluster, Lab, node_line, slurm_release, wait_for

from .centre import (
    RIVAL,
    RIVAL_ACCOUNT,
    Centre,
    Limit,
    NodeKind,
    Partition,
    Qos,
    Settings,
    clock,
)
from .draw_accounting import groups

NAME = "centre"
# Has a place in every group, so that the user's rows are not the only ones.
COLLEAGUE = "games"
FIRST_WITH_RELATIVE_QOS = "23.11"

QUICK_SCHEDULER = """\
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1,bf_interval=1
MinJobAge=10
KillWait=1
"""


def words(settings: Settings) -> str:
    """Those that are not empty, as KEY=VALUE."""
    return " ".join(f"{key}={value}" for key, value in settings.items() if value != "")


def node_size(kind: NodeKind) -> str:
    gres = [
        f"gpu:{model}:{count}" if model else f"gpu:{count}"
        for model, count in kind.gpus.items()
    ]
    if kind.shards:
        gres.append(f"shard:{kind.shards}")
    settings: Settings = {
        "Sockets": kind.sockets,
        "CoresPerSocket": kind.cores_per_socket,
        "ThreadsPerCore": kind.threads,
        "RealMemory": kind.memory,
        "Features": ",".join(kind.features),
        "Gres": ",".join(gres),
        "CoreSpecCount": kind.reserved_cores or "",
        "MemSpecLimit": kind.reserved_memory or "",
        "TmpDisk": kind.tmp_disk or "",
        "Weight": kind.weight,
    }
    return words(settings)


def partition_line(partition: Partition) -> str:
    settings: Settings = {
        "PartitionName": partition.name,
        "Nodes": ",".join(partition.nodes),
        "MaxTime": clock(partition.max_time) if partition.max_time else "",
        "PriorityTier": partition.tier,
        "QOS": partition.qos.name if partition.qos else "",
        "AllowQos": ",".join(partition.allow_qos),
        "DenyQos": ",".join(partition.deny_qos),
        "AllowAccounts": ",".join(partition.allow_accounts),
    }
    return words(settings | partition.settings)


def slurm_conf(centre: Centre) -> str:
    lines = words(centre.settings).split()
    if centre.licences:
        licences = (f"{name}:{count}" for name, count in centre.licences.items())
        lines.append(f"Licenses={','.join(licences)}")
    for kind in centre.kinds:
        lines += [node_line(name, node_size(kind)) for name in kind.names]
    lines += [partition_line(partition) for partition in centre.partitions]
    return QUICK_SCHEDULER + "\n".join(lines)


def fake_gpus(centre: Centre, folder: Path) -> None:
    """slurmd counts a GPU only if it has a device file, and any file will do."""
    lines = []
    for kind in centre.kinds:
        nodes = f"NodeName={','.join(kind.names)}"
        models = [model for model, count in kind.gpus.items() for _ in range(count)]
        for index, model in enumerate(models):
            device = folder / f"gpu{index}"
            device.touch()
            lines.append(f"{nodes} Name=gpu {words({'Type': model})} File={device}\n")
        if kind.shards:
            lines.append(f"{nodes} Name=shard Count={kind.shards}\n")
    (folder / "gres.conf").write_text("".join(lines))


def limit_words(limits: list[Limit]) -> str:
    values: dict[str, list[str]] = {}
    for key, amount, tres in limits:
        values.setdefault(key, []).append(f"{tres}={amount}" if tres else str(amount))
    return words({key: ",".join(parts) for key, parts in values.items()})


def qos_words(qos: Qos) -> str:
    flags = qos.flags
    if slurm_release() < FIRST_WITH_RELATIVE_QOS:
        flags = [flag for flag in flags if flag != "Relative"]
    lists: Settings = {"Flags": ",".join(flags), "Preempt": ",".join(qos.preempts)}
    return f"{words(qos.settings | lists)} {limit_words(qos.limits)}".strip()


def account_commands(centre: Centre) -> list[str]:
    job_qos = ",".join(qos.name for qos in centre.qos)
    default_qos = centre.qos[0].name
    commands = [f"add account {RIVAL_ACCOUNT} qos={job_qos} defaultqos={default_qos}"]
    for account in centre.accounts:
        commands.append(
            f"add account {account.name} parent={account.parent} "
            f"qos={','.join(account.qos)} defaultqos={account.default_qos} "
            + limit_words(account.limits)
        )
    return commands


def user_commands(centre: Centre) -> list[str]:
    everywhere = ",".join(account.name for account in groups(centre))
    commands = [
        f"add user {RIVAL} account={RIVAL_ACCOUNT}",
        f"add user {COLLEAGUE} account={everywhere}",
    ]
    for membership in centre.memberships:
        settings: Settings = {
            "account": membership.account.name,
            "partition": ",".join(membership.partitions),
            "qos": ",".join(membership.qos) if membership.extra_qos else "",
        }
        limits = limit_words(membership.limits)
        commands.append(f"add user {USER} {words(settings)} {limits}")
    return commands


def accounting(centre: Centre) -> list[str]:
    names = [qos.name for qos in centre.every_qos if qos.name != "normal"]
    commands = [f"add qos {','.join(names)}"] if names else []
    for qos in centre.every_qos:
        if changes := qos_words(qos):
            commands.append(f"modify qos {qos.name} set {changes}")
    return commands + account_commands(centre) + user_commands(centre)


def start(lab: Lab, centre: Centre) -> Cluster:
    if tracked := centre.settings.get("AccountingStorageTRES"):
        lab.register_tres(NAME, str(tracked))
    folder = lab.folder / NAME
    folder.mkdir(exist_ok=True)
    fake_gpus(centre, folder)
    nodes = tuple(name for kind in centre.kinds for name in kind.names)
    cluster = lab.cluster(NAME, slurm_conf(centre), accounting(centre), nodes)
    # Jobs write their logs here.
    folder.chmod(0o1777)
    wait_for("idle nodes", cluster.is_idle)
    return cluster
