"""Where a request is aimed, and the limits that it meets there."""

from dataclasses import dataclass

from .centre import Centre, Limit, Membership, NodeKind, Partition, Qos
from .chance import Dice

DEFAULT_ARRAY_SIZE = 1001
PARTITION_LIMITS = {
    "MaxNodes": ("MaxTRES", "node"),
    "MinNodes": ("MinTRES", "node"),
    "MaxCPUsPerNode": ("MaxTRESPerNode", "cpu"),
    "MaxMemPerNode": ("MaxTRESPerNode", "mem"),
    "MaxMemPerCPU": ("MaxMemPerCPU", ""),
}


@dataclass
class Target:
    centre: Centre
    membership: Membership
    partition: Partition
    qos: Qos
    kind: NodeKind

    def configured_limits(self) -> list[Limit]:
        """Those of the partition and the cluster are given in sacctmgr's terms too."""
        limits = self.qos.limits + self.membership.limits
        account = self.membership.account
        for other in self.centre.accounts:
            if other.name in (account.name, account.parent):
                limits += other.limits
        if self.partition.qos:
            limits += self.partition.qos.limits
        if self.partition.max_time:
            limits.append(Limit("MaxWall", self.partition.max_time))
        settings = self.centre.settings | self.partition.settings
        for name, (key, tres) in PARTITION_LIMITS.items():
            if name in settings:
                limits.append(Limit(key, int(settings[name]), tres))
        return limits

    def physical_limits(self) -> list[Limit]:
        array_size = self.centre.settings.get("MaxArraySize", DEFAULT_ARRAY_SIZE)
        cpus = sum(kind.count * kind.usable_cpus for kind in self.partition.kinds)
        limits = [
            Limit("MaxTRESPerNode", self.kind.usable_cpus, "cpu"),
            Limit("MaxTRESPerNode", self.kind.usable_memory, "mem"),
            Limit("MaxTRES", len(self.partition.nodes), "node"),
            Limit("MaxTRES", cpus, "cpu"),
            Limit("MaxArraySize", int(array_size)),
        ]
        for model, count in self.kind.gpus.items():
            tres = f"gres/gpu:{model}" if model else "gres/gpu"
            limits.append(Limit("MaxTRESPerNode", count, tres))
        if self.kind.shards:
            limits.append(Limit("MaxTRESPerNode", self.kind.shards, "gres/shard"))
        if self.kind.tmp_disk:
            limits.append(Limit("TmpDisk", self.kind.tmp_disk))
        for name, count in self.centre.licences.items():
            limits.append(Limit("Licenses", count, name))
        return limits

    def amounts(self, key: str, tres: str = "") -> list[int]:
        limits = self.configured_limits()
        return [each.amount for each in limits if (each.key, each.tres) == (key, tres)]


def draw_target(dice: Dice, centre: Centre) -> Target:
    """Mostly a combination that the user is entitled to."""
    is_careful = dice.chance(0.93)
    membership = dice.choice(centre.memberships)
    partitions = [
        partition
        for partition in centre.partitions
        if partition.is_open
        and partition.admits_account(membership.account.name)
        and any(partition.admits_qos(name) for name in membership.qos)
        and (not membership.partitions or partition.name in membership.partitions)
    ]
    if not is_careful or not partitions:
        partitions = centre.partitions
    favourites = [each for each in partitions if each.is_for_gpus] + partitions[:1]
    partition = dice.choice(partitions + favourites)

    usable = [
        qos
        for qos in centre.qos
        if qos.name in membership.qos and partition.admits_qos(qos.name)
    ]
    if not is_careful or not usable:
        usable = centre.qos
    usual = [qos for qos in usable if qos.name == membership.account.default_qos]
    qos = dice.choice(usual if usual and dice.chance(0.55) else usable)
    return Target(centre, membership, partition, qos, dice.choice(partition.kinds))
