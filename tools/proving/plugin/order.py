"""What one private host is to try."""

from dataclasses import dataclass

# Files in the host's shared folder.
ORDER = "order.json"
TALLY = "tally.json"
ESSEN = "essen.toml"


@dataclass
class Order:
    # `essen` or `rules`.
    part: str
    release: str
    # Essen takes one, and so does each rule set.
    seeds: list[int]
    # For each seed.
    requests: int
    # Its name in the shared folder.
    binary: str
    # The one with which a user prints their associations.
    associations_command: str

    @property
    def name(self) -> str:
        return f"{self.part}-slurm{self.release}"
