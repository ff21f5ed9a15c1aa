"""Tries Essen's exported policy: requests, updates and trials."""

from dataclasses import replace
from pathlib import Path

from slurm_lab import laboratory

from ..chance import Dice
from . import essen, essen_trials
from .bench import Bench
from .draw_essen import MINUTES, PATHS, PUBLIC, RETIRED, draw_requests
from .draw_updates import Choices
from .order import ESSEN, Order
from .site import Site, save_associations
from .tally import Tally

TITLE = "Essen"
REQUESTS_AT_ONCE = 100
# One job in so many is sent again, and updated.
REQUESTS_PER_UPDATED_JOB = 5
OPEN_PATHS = ["owner", "borrowed", "automatic", "interactive"]
CHOICES = Choices(
    partitions=[*PUBLIC, essen.BORROW, *essen.HIDDEN[:2], RETIRED],
    qos=["normal", "normal", "BORROW", *essen.PROTECTED_QOS],
    minutes=MINUTES,
    job_names=["renamed"],
    reservations=[],
    features=[],
)


def with_release(site: Site, release: str) -> Site:
    """The policy names none, so the checker would answer for the newest."""
    policy = site.policy.with_name(f"essen-slurm{release}.toml")
    policy.write_text(f'{site.policy.read_text()}\n[slurm]\nversion = "{release}"\n')
    return replace(site, policy=policy)


def shipped_site(order: Order, folder: Path) -> Site:
    # Not beside the policy, where an export without `--private` would find it.
    private = folder / "essen-table.toml"
    private.write_text(essen.PRIVATE)
    return Site(folder / order.binary, folder / ESSEN, private, essen.facts)


def prove(order: Order, folder: Path, tally: Tally) -> None:
    shipped = shipped_site(order, folder)
    site = with_release(shipped, order.release)
    (seed,) = order.seeds
    asks = draw_requests(Dice(f"essen {seed}"), order.requests)
    update_dice = Dice(f"essen updates {seed}")
    tally.expect(TITLE, list(PATHS))
    paths_that_run: set[str] = set()
    with laboratory(essen.SLURM_USER) as lab:
        queue = essen.start(lab, shipped)
        save_associations(queue.cluster, essen.MEMBERS, order.associations_command)
        bench = Bench(site, queue, tally, TITLE, f"{ESSEN}, seed {seed}")
        for first in range(0, len(asks), REQUESTS_AT_ONCE):
            results = bench.try_requests(asks[first : first + REQUESTS_AT_ONCE])
            taken = [sent.ask for sent, _ in results if sent.started_in]
            paths_that_run |= {ask.path for ask in taken}
            count = len(results) // REQUESTS_PER_UPDATED_JOB
            bench.try_updates(
                update_dice, CHOICES, update_dice.some(taken, count, count)
            )
        essen_trials.try_all(bench)
        # If both sides refused everything, they would agree and prove nothing.
        for path in OPEN_PATHS:
            bench.trial("jobs run on each open path", path in paths_that_run, path)
