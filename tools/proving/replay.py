"""Puts the requests of recordings to the engine."""

import json
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .differences import Difference, differences
from .engine import Engine
from .recording import CASES, Failure, Json


@dataclass
class Result:
    """One request, with both answers."""

    recording: Path
    line: int
    case: Json
    ours: Json
    differences: dict[Difference, str]


def replay_one(engine: Engine, line: int, text: str) -> Result:
    case = json.loads(text)
    ours = engine.check(case)
    found = differences(ours, case, engine.withheld_names)
    return Result(engine.recording, line, case, ours, found)


def replay_all(binary: Path, recordings: list[Path], keep: Path | None) -> list[Result]:
    if not binary.is_file():
        raise Failure(f"{binary} is not there; build it, or name it with --binary")
    if len({recording.name for recording in recordings}) < len(recordings):
        raise Failure("two of the recordings have the same name")
    with tempfile.TemporaryDirectory() as scratch:
        folder = (keep or Path(scratch)).resolve()
        engines = [Engine(binary, each, folder / each.name) for each in recordings]
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            list(pool.map(Engine.prepare, engines))
            pending = []
            for engine in engines:
                lines = (engine.recording / CASES).read_text().splitlines()
                for line, text in enumerate(lines, 1):
                    pending.append(pool.submit(replay_one, engine, line, text))
            results = [each.result() for each in pending]
        finally:
            pool.shutdown(cancel_futures=True)
    if not results:
        raise Failure("the recordings hold no request")
    return results
