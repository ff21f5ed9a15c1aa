"""Runs the harness on private hosts, each with the release of Slurm that it wants."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from .recording import Failure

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
    command = [str(TOOLS / "slurm_root.sh"), suite, str(root)]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode != 0:
        raise Failure(f"could not install Slurm {release}")
    return root


def on_host(root: Path, folder: Path, module: str, *arguments: object) -> bool:
    host = [str(TOOLS / "slurm_host.sh"), str(root), str(folder.resolve())]
    command = [*host, "python3", "-m", f"proving.{module}", *map(str, arguments)]
    return subprocess.run(command, stdout=sys.stderr, check=False).returncode == 0


def documented_command() -> str:
    """The one that users are told to run for `check --assoc`."""
    manual = (TOOLS.parent / "docs/commands.md").read_text()
    found = re.search(r"^(sacctmgr .*withassoc \S+)", manual, re.MULTILINE)
    if not found:
        raise Failure("docs/commands.md has no command for --assoc")
    return found[1]


@dataclass
class Run:
    orders: list[Order]
    into: Path
    cache: Path
    binary: Path

    @property
    def recordings(self) -> list[Path]:
        return [self.into / order.name for order in self.orders]

    def forget(self) -> None:
        for recording in self.recordings:
            if recording.exists():
                shutil.rmtree(recording)

    def record(self, order: Order, root: Path) -> bool:
        """A recording gets its name only when it is whole."""
        begun = time.monotonic()
        partial = self.into / f".{order.name}"
        partial.mkdir(parents=True, exist_ok=True)
        arguments = [SHARED, order.release, order.seed, order.requests]
        if not on_host(root, partial, "record", *arguments):
            return False
        partial.rename(self.into / order.name)
        seconds = time.monotonic() - begun
        print(f"{order.name}: recorded in {seconds:.0f} s", file=sys.stderr)
        return True

    def try_commands(self, order: Order, root: Path) -> bool:
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(self.binary, folder)
            arguments = [f"{SHARED}/{self.binary.name}", order.seed]
            arguments.append(documented_command())
            return on_host(root, Path(folder), "commands", *arguments)

    def carry_out(self, at_once: int) -> bool:
        """Records what is missing. Returns whether the live commands work."""
        first_of_release = {order.release: order for order in reversed(self.orders)}
        roots = {release: install(release, self.cache) for release in first_of_release}
        missing = [each for each in self.orders if not (self.into / each.name).exists()]
        with ThreadPoolExecutor(at_once) as pool:
            trials = [
                pool.submit(self.try_commands, order, roots[release])
                for release, order in first_of_release.items()
            ]
            recordings = {
                order.name: pool.submit(self.record, order, roots[order.release])
                for order in missing
            }
        if failed := [name for name, done in recordings.items() if not done.result()]:
            raise Failure(f"could not record {', '.join(failed)}; a rerun tries again")
        return all(trial.result() for trial in trials)
