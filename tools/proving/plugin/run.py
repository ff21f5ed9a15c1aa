"""Gives each part and release a private host, and prints what they found."""

import json
import shutil
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from ..hosts import SHARED, TOOLS, install, on_host
from .order import ESSEN, ORDER, TALLY, Order
from .tally import Tally

# Each host runs a dozen daemons, and dozens of jobs at a time.
HOSTS_AT_ONCE = 3


@dataclass
class OrderRun:
    # The one below `proving` that carries them out.
    module: str
    orders: list[Order]
    binary: Path
    into: Path
    cache: Path
    # The orders whose host stopped early. What it had found by then still counts.
    unfinished: list[str] = field(default_factory=list)

    def carry_out(self, order: Order, root: Path) -> Path:
        begun = time.monotonic()
        folder = self.into / order.name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / ORDER).write_text(json.dumps(vars(order)))
        shutil.copy(TOOLS.parent / "content/policies" / ESSEN, folder)
        shutil.copy(self.binary, folder)
        has_finished = on_host(root, folder, self.module, SHARED)
        (folder / order.binary).unlink()
        if not has_finished:
            self.unfinished.append(order.name)
        seconds = time.monotonic() - begun
        print(f"{order.name}: ended after {seconds:.0f} s", file=sys.stderr)
        return folder / TALLY

    def tally(self) -> Tally:
        releases = sorted({order.release for order in self.orders})
        roots = {release: install(release, self.cache) for release in releases}
        with ThreadPoolExecutor(HOSTS_AT_ONCE) as pool:
            runs = [
                pool.submit(self.carry_out, order, roots[order.release])
                for order in self.orders
            ]
        tally = Tally()
        for run in runs:
            if run.result().exists():
                tally.add_saved(run.result())
        return tally


def print_table(title: str, rows: dict[str, Counter[str]]) -> None:
    total = sum(rows.values(), Counter[str]())
    columns = [column for column, _ in total.most_common()]
    if len(columns) <= 1:
        counts = (f"{name} {row.total()}" for name, row in rows.items())
        print(f"\n{title}: {'; '.join(counts)}")
        return
    width = max(map(len, [title, *rows]))
    print(
        f"\n{title:{width}}  {'all':>6}", *(f"{name:>8}" for name in columns), sep="  "
    )
    for name, row in [*rows.items(), ("all", total)]:
        cells = (f"{row[column]:{max(len(column), 8)}}" for column in columns)
        print(f"{name:{width}}  {row.total():6}", *cells, sep="  ")


def print_tally(tally: Tally) -> None:
    for title, rows in tally.counts.items():
        print_table(title, rows)
