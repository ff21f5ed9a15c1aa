"""Asks clusterdocs about a recorded cluster, as its admin and then its user would."""

import json
import re
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .recording import OUTPUTS, USER_FILE, Json
from .request import SCRIPT

POLICY = "cluster.toml"
# Higher codes say that the program itself failed.
ANSWER_CODES = (0, 1)
ACCOUNT_OPTION = re.compile(r"(?<!\S)(-A|--account)")


@dataclass
class Engine:
    binary: Path
    recording: Path
    scratch: Path

    @cached_property
    def default_account(self) -> str:
        user = json.loads((self.recording / USER_FILE).read_text())
        return str(user["default_account"])

    def with_account(self, case: Json) -> Json:
        """Slurm knows the user's default account, but the engine has to be told."""
        if ACCOUNT_OPTION.search(one_line(case)):
            return case
        return case | {"args": f"-A {self.default_account} {case['args']}"}

    def run(self, *arguments: str | Path) -> str:
        command = [self.binary, *arguments]
        done = subprocess.run(
            command, cwd=self.scratch, capture_output=True, text=True, check=False
        )
        if done.returncode not in ANSWER_CODES or not done.stdout:
            raise RuntimeError(f"{self.recording.name}: {command}: {done.stderr}")
        return done.stdout

    def import_policy(self) -> None:
        outputs = [self.recording.resolve() / name for name in OUTPUTS]
        (self.scratch / POLICY).write_text(self.run("policy", "import", *outputs))

    def withheld_names(self) -> set[str]:
        """The partitions and QOS that import left out."""
        partitions = (self.recording / "partitions.txt").read_text()
        names = re.findall(r"PartitionName=(\S+)", partitions)
        _header, *rows = (self.recording / "qos.txt").read_text().splitlines()
        names += [row.split("|")[0] for row in rows]
        policy = (self.scratch / POLICY).read_text()
        return {name for name in names if f'"{name}"' not in policy} - {"normal"}

    def check(self, case: Json) -> Json:
        arguments = ["--policy", POLICY, "--format", "json"]
        if "script" in case:
            (self.scratch / SCRIPT).write_text(case["script"])
            arguments.append(SCRIPT)
        paste = typed(self.with_account(case))
        answer: Json = json.loads(self.run("check", *arguments, "--paste", paste))
        return answer


def typed(case: Json) -> str:
    if case.get("tool") == "salloc":
        return f"salloc {case['args']}"
    return f"sbatch {case['args']} {SCRIPT}"


def one_line(case: Json) -> str:
    directives = re.findall(r"^#SBATCH (.*)", case.get("script", ""), re.MULTILINE)
    return typed(case) + (f" [#SBATCH {' '.join(directives)}]" if directives else "")
