"""Runs the harness on private hosts, each with the release of Slurm that it wants."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent.parent
# Where a host sees the folder that it is given.
SHARED = "/run/shared"

# The Debian suite that has each release. The oldest is this machine's own.
SUITES = {"22.05": None, "24.11": "trixie", "26.05": "forky"}
RELEASES = list(SUITES)


class Order(NamedTuple):
    seed: int
    release: str
    requests: int

    @property
    def name(self) -> str:
        return f"seed{self.seed:04}-slurm{self.release}-{self.requests}"


def deal(seed: int) -> str:
    return RELEASES[(seed - 1) % len(RELEASES)]


def install(release: str, cache: Path) -> Path:
    """The root folder of a system with this release, which is built on first use."""
    suite = SUITES[release]
    if suite is None:
        return Path("/")
    root = cache.resolve() / f"slurm-{release}"
    subprocess.run(
        [TOOLS / "slurm_root.sh", suite, root], stdout=sys.stderr, check=True
    )
    return root


def record_on_host(order: Order, root: Path, folder: Path) -> bool:
    host = [str(TOOLS / "slurm_host.sh"), str(root), str(folder.resolve())]
    arguments = [SHARED, order.release, str(order.seed), str(order.requests)]
    command = [*host, "python3", "-m", "surveying.record", *arguments]
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def record_one(order: Order, root: Path, into: Path) -> bool:
    """A recording gets its name only when it is whole."""
    begun = time.monotonic()
    partial = into / f".{order.name}"
    partial.mkdir(parents=True, exist_ok=True)
    if not record_on_host(order, root, partial):
        print(f"{order.name}: the recording failed", file=sys.stderr)
        return False
    partial.rename(into / order.name)
    seconds = time.monotonic() - begun
    print(f"{order.name}: recorded in {seconds:.0f} s", file=sys.stderr)
    return True


def record_missing(orders: list[Order], into: Path, cache: Path, at_once: int) -> bool:
    missing = [order for order in orders if not (into / order.name).exists()]
    releases = sorted({order.release for order in missing})
    roots = {release: install(release, cache) for release in releases}
    with ThreadPoolExecutor(at_once) as pool:
        recordings = [
            pool.submit(record_one, order, roots[order.release], into)
            for order in missing
        ]
    return all(recording.result() for recording in recordings)
