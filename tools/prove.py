"""Compares the engine with a real Slurm on random clusters, or with recordings of one.
Then compares it with a Slurm that runs the exported submit plugin, and runs the
planner's scripts.

Exits 0 if the targets hold, 1 if they do not, and 2 if the run itself fails.
"""

import argparse
import sys
from pathlib import Path

from proving.differences import Difference
from proving.hosts import RELEASES, Order, Run, deal, documented_command
from proving.plugin.order import Order as HostOrder
from proving.plugin.run import OrderRun, print_tally
from proving.recording import Failure, find_recordings
from proving.replay import replay_all
from proving.report import print_differences, print_totals, targets

KINDS = [kind.value for kind in Difference]
PARTS = ["clusters", "plugin", "plans"]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./x prove", description=__doc__)
    parser.add_argument("--binary", type=Path, default="target/release/clusterdocs")

    add = parser.add_argument_group("a live run, which needs root").add_argument
    add("--part", choices=PARTS, help="run this one alone")
    add("--seed", type=int, default=1, help="the first one (%(default)s)")
    add("--clusters", type=int, default=6, help="each takes a seed (%(default)s)")
    add("--requests", type=int, default=200, help="for each cluster (%(default)s)")
    add("--release", choices=RELEASES, help="in place of each in turn")
    add("--at-once", type=int, default=15, help="clusters at a time (%(default)s)")
    add("--into", type=Path, default="target/prove", help="recordings (%(default)s)")
    add("--again", action="store_true", help="record even those that are there")
    add("--cache", type=Path, default="target", help="for the newer releases")

    add = parser.add_argument_group("the plugin's part, on each release").add_argument
    add("--essen-requests", type=int, default=400, help="(%(default)s)")
    add("--rule-sets", type=int, default=12, help="each takes a seed (%(default)s)")
    add("--rule-requests", type=int, default=30, help="for each set (%(default)s)")

    add = parser.add_argument_group("the planner's part").add_argument
    add("--wishes", type=int, default=15, help="for each cluster (%(default)s)")

    add = parser.add_argument_group("a replay, which needs no Slurm").add_argument
    add(
        "--replay",
        type=Path,
        nargs="+",
        metavar="FOLDER",
        help="recordings, or folders of them",
    )

    add = parser.add_argument_group("the report").add_argument
    add("--only", choices=KINDS, action="append", help="list this kind of difference")
    add("--code", help="list only answers with this finding")
    add("--totals", action="store_true", help="list no difference")
    add("--remarks", action="store_true", help="list what is counted apart")
    add("--fail-on", choices=KINDS, action="append", default=[], help="allow none")
    add("--keep", type=Path, metavar="FOLDER", help="for each policy and --assoc file")
    return parser.parse_args()


def prove_clusters(given: argparse.Namespace) -> bool:
    binary = given.binary.resolve()
    commands_work = True
    if given.replay:
        recordings = find_recordings(given.replay)
    else:
        seeds = range(given.seed, given.seed + given.clusters)
        orders = [
            Order(seed, given.release or deal(seed), given.requests) for seed in seeds
        ]
        run = Run(orders, given.into, given.cache, binary)
        if given.again:
            run.forget()
        commands_work = run.carry_out(given.at_once)
        recordings = run.recordings

    results = replay_all(binary, recordings, given.keep)
    if not given.totals:
        kinds = {Difference(kind) for kind in given.only or KINDS}
        print_differences(results, kinds, given.code)
    print_totals(results)
    goals = targets(results, {Difference(kind) for kind in given.fail_on})
    for goal in goals:
        print(goal)
    if not commands_work:
        print("MISSED: a command failed on a live cluster; see above")
    return commands_work and all(goal.holds for goal in goals)


def plugin_orders(given: argparse.Namespace) -> list[HostOrder]:
    """Each release gets requests and rule sets of its own."""
    orders = []
    common = (given.binary.name, documented_command())
    for index, release in enumerate([given.release] if given.release else RELEASES):
        if given.essen_requests:
            seeds = [given.seed + index]
            count = given.essen_requests
            orders.append(HostOrder("essen", release, seeds, count, *common))
        if given.rule_sets:
            first = given.seed + index * given.rule_sets
            seeds = list(range(first, first + given.rule_sets))
            count = given.rule_requests
            orders.append(HostOrder("rules", release, seeds, count, *common))
    return orders


def planning_orders(given: argparse.Namespace) -> list[HostOrder]:
    """The clusters of the first part, and Essen on each release."""
    common = (given.wishes, given.binary.name, documented_command())
    orders = [
        HostOrder("drawn", given.release or deal(seed), [seed], *common)
        for seed in range(given.seed, given.seed + given.clusters)
    ]
    for index, release in enumerate([given.release] if given.release else RELEASES):
        orders.append(HostOrder("essen", release, [given.seed + index], *common))
    return orders


def prove_orders(
    given: argparse.Namespace, module: str, orders: list[HostOrder], subject: str
) -> bool:
    binary = given.binary.resolve()
    run = OrderRun(module, orders, binary, given.into / module, given.cache)
    tally = run.tally()
    listed = tally.remarks if given.remarks else []
    for text in listed + ([] if given.totals else tally.faults):
        print(text)
    print_tally(tally)
    if run.unfinished:
        raise Failure(f"could not finish {', '.join(run.unfinished)}")
    outcome = "MISSED" if tally.faults else "holds"
    print(f"\n{outcome}: differences {subject}: {len(tally.faults)}, of at most 0")
    return not tally.faults


def prove(given: argparse.Namespace) -> bool:
    if given.replay:
        return prove_clusters(given)
    parts = [given.part] if given.part else PARTS
    results = []
    if "clusters" in parts:
        results.append(prove_clusters(given))
    if "plugin" in parts:
        orders = plugin_orders(given)
        results.append(prove_orders(given, "plugin", orders, "under the plugin"))
    if "plans" in parts:
        orders = planning_orders(given)
        results.append(prove_orders(given, "planning", orders, "from the plans"))
    return all(results)


def main() -> int:
    try:
        return 0 if prove(parse_arguments()) else 1
    except Failure as failure:
        print(f"prove: {failure}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
