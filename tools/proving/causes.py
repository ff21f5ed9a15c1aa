"""Which of the engine's findings can stand for each of Slurm's refusals and reasons."""

import re

NO_NODE = (
    "no-such-node",
    "no-such-gpu",
    "no-such-feature",
    "node-count",
    "node-share",
)
NO_ACCESS = ("not-entitled", "qos-not-allowed", "unknown-qos", "protected-qos")
BAD_GPUS = ("no-such-gpu", "gpu-arithmetic", "conflicting-options", "invalid-value")

# The first pattern that is found decides, so the particular come before the general.
CAUSES: dict[str, tuple[str, ...]] = {
    r"(QOS|Assoc)MaxWall": ("time-limit", "over-quota"),
    r"QOSMin": ("under-minimum", "gpu-required"),
    r"(QOS|Assoc)(Max|Grp)|Max\w+PerAccount": ("over-quota",),
    r"PartitionTimeLimit|time limit is invalid": ("time-limit", "time-min"),
    r"PartitionNodeLimit|Node count specification": ("node-count", "no-such-node"),
    r"PartitionDown|PartitionInactive|inactive or drain": ("not-in-service",),
    r"[Ii]nvalid partition": ("unknown-partition", "unlisted-partition"),
    r"Invalid qos|InvalidQOS|QOS_not_(permitted|known)|QOSNotAllowed": NO_ACCESS,
    r"Invalid account|account_not_(permitted|known)|AccountNotAllowed": (
        "not-entitled",
    ),
    r"partition is set in the association": ("not-entitled",),
    r"permission denied|group not permitted": ("not-entitled",),
    r"Invalid feature": ("no-such-feature",),
    r"Invalid license": ("no-such-licence",),
    r"GRES option unsupported": ("conflicting-options",),
    r"Invalid time-min": ("time-min", "time-limit"),
    r"Invalid job array": ("array-index",),
    r"mutually exclusive": ("conflicting-options",),
    r"Invalid --\S+ specification": ("invalid-value",),
    r"Invalid generic resource|Invalid GRES|Invalid Trackable": BAD_GPUS,
    r"Memory (specification|required)|MaxMemPerLimit": ("no-such-node", "node-share"),
    r"Temporary disk": ("no-such-node",),
    r"More processors|CPU count (per node|specification)": NO_NODE,
    r"(node|partition) configuration (is )?not available": NO_NODE,
    r"PartitionConfig|BadConstraints|^Resources$": NO_NODE,
}


def codes_for(message_or_reason: str) -> tuple[str, ...] | None:
    """None if the table does not have this cause."""
    for pattern, codes in CAUSES.items():
        if re.search(pattern, message_or_reason):
            return codes
    return None
