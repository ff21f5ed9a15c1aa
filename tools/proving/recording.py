"""The files of a recording.

Beside OUTPUTS, its folder has slurm.conf, USER_FILE and CASES. Each line of CASES has
the fields of a `Request`, and under `slurm` what became of it.
"""

import re
from pathlib import Path
from typing import Any

from .request import SCRIPT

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


class Failure(Exception):
    """The run cannot go on, so it says nothing about the engine."""


def find_recordings(folders: list[Path]) -> list[Path]:
    """Each folder is a recording, or holds some. Unfinished ones are hidden."""
    recordings = []
    for folder in folders:
        if (folder / CASES).is_file():
            recordings.append(folder)
        else:
            recordings += sorted(each.parent for each in folder.glob(f"[!.]*/{CASES}"))
        if not folder.exists():
            raise Failure(f"{folder} is not there")
    if not recordings:
        raise Failure(f"no recording is in {', '.join(map(str, folders))}")
    return [recording.resolve() for recording in recordings]


def release_of(recording: Path) -> str:
    config = (recording / "config.txt").read_text()
    found = re.search(r"SLURM_VERSION\s*= (\d+\.\d+)", config)
    return found[1] if found else "of unknown release"


def typed(case: Json) -> str:
    if case.get("tool") == "salloc":
        return f"salloc {case['args']}"
    return f"sbatch {case['args']} {SCRIPT}"


def one_line(case: Json) -> str:
    directives = re.findall(r"^#SBATCH (.*)", case.get("script", ""), re.MULTILINE)
    return typed(case) + (f" [#SBATCH {' '.join(directives)}]" if directives else "")
