"""Made-up nodes, each with a slurmd on this machine."""

from pathlib import Path
from typing import NamedTuple

from slurm_lab import node_line

CPUS = 256
SOCKETS = 2
MEMORY_MIB = 4 * 1024**2
GPUS = 32


class Node(NamedTuple):
    name: str
    gpu_type: str = ""
    features: str = ""


def node_lines(nodes: list[Node]) -> str:
    lines = []
    for node in nodes:
        size = f"Sockets={SOCKETS} CoresPerSocket={CPUS // SOCKETS} ThreadsPerCore=1"
        size += f" RealMemory={MEMORY_MIB} TmpDisk=1000"
        if node.gpu_type:
            size += f" Gres=gpu:{node.gpu_type}:{GPUS}"
        if node.features:
            size += f" Features={node.features}"
        lines.append(node_line(node.name, size) + "\n")
    return "".join(lines)


def fake_gpus(nodes: list[Node], folder: Path) -> None:
    """slurmd counts a GPU only if it has a device file, and any file will do."""
    for index in range(GPUS):
        (folder / f"gpu{index}").touch()
    files = f"File={folder}/gpu[0-{GPUS - 1}]"
    lines = [
        f"NodeName={node.name} Name=gpu Type={node.gpu_type} {files}\n"
        for node in nodes
        if node.gpu_type
    ]
    (folder / "gres.conf").write_text("".join(lines))
