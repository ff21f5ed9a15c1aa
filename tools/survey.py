"""Records what a real Slurm does on random clusters, and compares the engine."""

import argparse
import sys
from pathlib import Path

from surveying.compare import compare_all
from surveying.hosts import RELEASES, Order, deal, record_missing


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    steps = parser.add_subparsers(required=True)

    step = steps.add_parser(
        "record",
        help="record the clusters that are not on disk, and print the folders of all",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    step.set_defaults(run=record)
    step.add_argument("--seed", type=int, default=1, help="of the first cluster")
    step.add_argument("--clusters", type=int, default=6, help="each takes a seed")
    step.add_argument("--requests", type=int, default=200, help="for each cluster")
    step.add_argument("--release", choices=RELEASES, help="in place of each in turn")
    step.add_argument("--at-once", type=int, default=15, help="clusters at one time")
    step.add_argument("--into", type=Path, default="target/survey", help="recordings")
    step.add_argument("--cache", type=Path, required=True, help="for newer releases")

    step = steps.add_parser("compare", help="compare the engine with recordings")
    step.set_defaults(run=compare)
    step.add_argument("binary", type=Path)
    step.add_argument("folders", type=Path, nargs="+")
    return parser.parse_args()


def record(given: argparse.Namespace) -> bool:
    seeds = range(given.seed, given.seed + given.clusters)
    orders = [
        Order(seed, given.release or deal(seed), given.requests) for seed in seeds
    ]
    if not record_missing(orders, given.into, given.cache, given.at_once):
        return False
    for order in orders:
        print(given.into / order.name)
    return True


def compare(given: argparse.Namespace) -> bool:
    return compare_all(given.binary.resolve(), given.folders)


def main() -> int:
    given = parse_arguments()
    return 0 if given.run(given) else 1


if __name__ == "__main__":
    sys.exit(main())
