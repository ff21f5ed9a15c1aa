"""The files of a recording.

Beside OUTPUTS, its folder has slurm.conf, USER_FILE and CASES. Each line of CASES has
the fields of a `Request`, and under `slurm` what became of it.
"""

from typing import Any

Json = dict[str, Any]

USER_FILE = "user.json"
CASES = "requests.jsonl"
ASSOCIATION_COLUMNS = (
    "Cluster,Account,User,Partition,Share,Priority,GrpJobs,GrpTRES,GrpSubmit,GrpWall,"
    "GrpTRESMins,MaxJobs,MaxTRES,MaxTRESPerNode,MaxSubmit,MaxWall,MaxTRESMins,QOS,"
    "DefaultQOS,GrpTRESRunMins,ParentName"
)
# What import reads, and the command that printed it.
OUTPUTS = {
    "config.txt": "scontrol show config",
    "partitions.txt": "scontrol -o show partition",
    "nodes.txt": "scontrol -o show node",
    "qos.txt": "sacctmgr -P show qos",
    "assoc.txt": f"sacctmgr -P show assoc format={ASSOCIATION_COLUMNS}",
}
