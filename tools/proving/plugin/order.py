"""What one private host is to try."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from slurm_lab import slurm_release

from .tally import Tally

# Files in the host's shared folder.
ORDER = "order.json"
TALLY = "tally.json"
ESSEN = "essen.toml"


@dataclass
class Order:
    # Such as `essen`.
    part: str
    release: str
    # Each rule set takes one, and so does any other part.
    seeds: list[int]
    # For each seed.
    requests: int
    # Its name in the shared folder.
    binary: str
    # The one with which a user prints their associations.
    associations_command: str

    @property
    def name(self) -> str:
        return f"{self.part}{self.seeds[0]}-slurm{self.release}"


def carry_out(parts: dict[str, Callable[[Order, Path, Tally], None]]) -> None:
    """Of the order in the folder that the command line names."""
    folder = Path(sys.argv[1])
    order = Order(**json.loads((folder / ORDER).read_text()))
    if slurm_release() != order.release:
        sys.exit(f"Slurm {order.release} is wanted, but {slurm_release()} is installed")
    tally = Tally()
    try:
        parts[order.part](order, folder, tally)
    finally:
        tally.save(folder / TALLY)
