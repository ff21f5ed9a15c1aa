"""Carries out one order. It runs inside tools/slurm_host.sh.

Usage: python3 -m proving.plugin FOLDER
"""

from . import essen_proof, rule_sets
from .order import carry_out

if __name__ == "__main__":
    carry_out({"essen": essen_proof.prove, "rules": rule_sets.prove})
