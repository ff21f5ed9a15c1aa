"""What one host has counted and found."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Tally:
    # By table, then by row, then by column.
    counts: dict[str, dict[str, Counter[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(Counter))
    )
    faults: list[str] = field(default_factory=list)
    # What is counted apart, and is no fault.
    remarks: list[str] = field(default_factory=list)

    def expect(self, table: str, rows: list[str]) -> None:
        """So that a row shows even if nothing is counted in it."""
        for row in rows:
            self.counts[table].setdefault(row, Counter())

    def count(self, table: str, row: str, column: str) -> None:
        self.counts[table][row][column] += 1

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(vars(self)))

    def add_saved(self, path: Path) -> None:
        saved = json.loads(path.read_text())
        self.faults += saved["faults"]
        self.remarks += saved["remarks"]
        for table, rows in saved["counts"].items():
            for row, columns in rows.items():
                self.counts[table][row].update(columns)
