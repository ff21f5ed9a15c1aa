"""Replays recordings against the engine, and reports on each and on all."""

import json
import os
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from .differences import Difference, differences, is_vague
from .engine import Engine, one_line
from .recording import CASES, Json

MOST_WRONG_VERDICTS = 0.002
MOST_DEPENDS = 0.03

Tally = Counter[Difference | str]


@dataclass
class Replay:
    lines: list[str] = field(default_factory=list)
    tally: Tally = field(default_factory=Tally)


def count(case: Json, ours: Json, withheld: set[str]) -> Tally:
    """What the differences are measured against."""
    slurm = case["slurm"]
    tally = Tally(["requests", slurm["verdict"]])
    tally["trials"] += "preemptible" in slurm
    tally["preempted"] += slurm.get("preemptible", "none") != "none"
    if ours["verdict"] == "depends":
        tally["open"] += withheld.isdisjoint(re.split(r"[ ,=\]]", one_line(case)))
    if ours["verdict"] == slurm["verdict"] == "runs":
        tally["both run"] += 1
        tally["vague"] += is_vague(ours)
    return tally


def replay(binary: Path, recording: Path) -> Replay:
    result = Replay()
    with tempfile.TemporaryDirectory() as scratch:
        engine = Engine(binary, recording, Path(scratch))
        engine.import_policy()
        withheld = engine.withheld_names()
        for number, line in enumerate((recording / CASES).read_text().splitlines(), 1):
            case = json.loads(line)
            ours = engine.check(case)
            result.tally.update(count(case, ours, withheld))
            for difference, details in differences(ours, case).items():
                result.tally[difference] += 1
                where = f"{recording.name}:{number}"
                parts = [where, difference.value, one_line(case), details]
                result.lines.append(" | ".join(parts))
    return result


def summary(tally: Tally) -> str:
    return (
        f"{tally['requests']} requests ({tally['runs']} run, "
        f"{tally['never-starts']} never start, {tally['refused']} refused); "
        f"{tally[Difference.VERDICT]} wrong verdicts; "
        f"{tally[Difference.DEPENDS]} depends, "
        f"{tally['open']} of them naming nothing withheld; "
        f"{tally['preempted']} preempted in {tally['trials']} trials, "
        f"{tally[Difference.CALLED_SAFE]} called safe; "
        f"of {tally['both run']} that both run, "
        f"{tally[Difference.FIGURE]} with a wrong figure, "
        f"{tally['vague']} with a range or an open one; "
        f"{tally[Difference.CAUSE]} other causes, "
        f"{tally[Difference.UNLISTED_CAUSE]} not in the table"
    )


def meets_targets(total: Tally) -> bool:
    requests = total["requests"]
    return (
        requests > 0
        and total[Difference.VERDICT] <= MOST_WRONG_VERDICTS * requests
        and total[Difference.DEPENDS] <= MOST_DEPENDS * requests
        and total[Difference.CALLED_SAFE] == 0
    )


def compare_all(binary: Path, folders: list[Path]) -> bool:
    recordings = [folder for folder in folders if (folder / CASES).exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        replays = list(pool.map(partial(replay, binary), recordings))
    for result in replays:
        for line in result.lines:
            print(line)
    total = Tally()
    for recording, result in zip(recordings, replays, strict=True):
        print(f"{recording.name}: {summary(result.tally)}")
        total.update(result.tally)
    print(f"{len(recordings)} clusters: {summary(total)}")
    return meets_targets(total)
