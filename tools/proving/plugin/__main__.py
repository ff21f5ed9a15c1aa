"""Carries out one order. It runs inside tools/slurm_host.sh.

Usage: python3 -m proving.plugin FOLDER
"""

import json
import sys
from pathlib import Path

from slurm_lab import slurm_release

from . import essen_proof, rule_sets
from .order import ORDER, TALLY, Order
from .tally import Tally

PARTS = {"essen": essen_proof.prove, "rules": rule_sets.prove}


def main() -> None:
    folder = Path(sys.argv[1])
    order = Order(**json.loads((folder / ORDER).read_text()))
    if slurm_release() != order.release:
        sys.exit(f"Slurm {order.release} is wanted, but {slurm_release()} is installed")
    tally = Tally()
    try:
        PARTS[order.part](order, folder, tally)
    finally:
        tally.save(folder / TALLY)


if __name__ == "__main__":
    main()
