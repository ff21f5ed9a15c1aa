"""What a drawn cluster consists of. Memory is in MiB, and time in minutes."""

from dataclasses import dataclass, field
from typing import NamedTuple

GIB = 1024
HOUR = 60
DAY = 24 * HOUR

# The rival's jobs try to preempt the user's. Its account may use everything.
RIVAL = "bin"
RIVAL_ACCOUNT = "operations"

Settings = dict[str, str | int]


class Limit(NamedTuple):
    """A limit under sacctmgr's name, such as MaxWall, or MaxTRES of `cpu`."""

    key: str
    amount: int
    tres: str = ""


@dataclass
class NodeKind:
    prefix: str
    count: int
    sockets: int
    cores_per_socket: int
    threads: int
    memory: int
    features: list[str] = field(default_factory=list)
    # By type. GPUs without a type are under the empty name.
    gpus: dict[str, int] = field(default_factory=dict)
    shards: int = 0
    reserved_cores: int = 0
    reserved_memory: int = 0
    tmp_disk: int = 0
    weight: int = 1

    @property
    def names(self) -> list[str]:
        return [f"{self.prefix}{number + 1}" for number in range(self.count)]

    @property
    def usable_cpus(self) -> int:
        cores = self.sockets * self.cores_per_socket - self.reserved_cores
        return cores * self.threads

    @property
    def usable_memory(self) -> int:
        return self.memory - self.reserved_memory


@dataclass
class Qos:
    name: str
    limits: list[Limit] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    preempts: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)


@dataclass
class Partition:
    name: str
    kinds: list[NodeKind]
    max_time: int | None
    tier: int = 1
    qos: Qos | None = None
    allow_qos: list[str] = field(default_factory=list)
    deny_qos: list[str] = field(default_factory=list)
    allow_accounts: list[str] = field(default_factory=list)
    settings: Settings = field(default_factory=dict)

    @property
    def nodes(self) -> list[str]:
        return [name for kind in self.kinds for name in kind.names]

    @property
    def is_for_gpus(self) -> bool:
        return all(kind.gpus for kind in self.kinds)

    @property
    def is_open(self) -> bool:
        return "State" not in self.settings

    def admits_qos(self, name: str) -> bool:
        if self.allow_qos:
            return name in self.allow_qos
        return name not in self.deny_qos

    def admits_account(self, name: str) -> bool:
        if self.allow_accounts:
            return name in self.allow_accounts
        return name != self.settings.get("DenyAccounts")


@dataclass
class Account:
    name: str
    parent: str
    qos: list[str]
    default_qos: str
    limits: list[Limit] = field(default_factory=list)


@dataclass
class Membership:
    """The user's associations with one account."""

    account: Account
    limits: list[Limit] = field(default_factory=list)
    extra_qos: list[str] = field(default_factory=list)
    # If there are any, the user may use this account only there.
    partitions: list[str] = field(default_factory=list)

    @property
    def qos(self) -> list[str]:
        return self.account.qos + self.extra_qos


@dataclass
class Centre:
    kinds: list[NodeKind]
    settings: Settings = field(default_factory=dict)
    licences: dict[str, int] = field(default_factory=dict)
    # The first partition, QOS and membership are the defaults.
    partitions: list[Partition] = field(default_factory=list)
    qos: list[Qos] = field(default_factory=list)
    memberships: list[Membership] = field(default_factory=list)
    # Parents come before their children.
    accounts: list[Account] = field(default_factory=list)

    @property
    def gpu_types(self) -> list[str]:
        return sorted({name for kind in self.kinds for name in kind.gpus if name})

    @property
    def every_qos(self) -> list[Qos]:
        """Those for jobs, and those that only carry a partition's limits."""
        return self.qos + [each.qos for each in self.partitions if each.qos]

    @property
    def is_linear(self) -> bool:
        return self.settings["SelectType"] == "select/linear"

    def tracks(self, tres: str) -> bool:
        return tres in str(self.settings.get("AccountingStorageTRES", "")).split(",")


def clock(minutes: int) -> str:
    days, rest = divmod(minutes, DAY)
    hours = f"{rest // HOUR:02}:{rest % HOUR:02}:00"
    return f"{days}-{hours}" if days else hours
