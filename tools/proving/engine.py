"""Asks clusterdocs about a recorded cluster, as its admin and then its user would."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from .recording import OUTPUTS, USER_FILE, Failure, Json, one_line, typed
from .request import SCRIPT

POLICY = "cluster.toml"
OWN_ASSOCIATIONS = "mine.txt"
# Higher codes say that the program itself failed.
ANSWER_CODES = (0, 1)
ACCOUNT_OPTION = re.compile(r"(?<!\S)(-A|--account)")


def own_rows(associations: str, user: str) -> str:
    """The header, the user's rows and those of the accounts."""
    header, *rows = associations.splitlines(keepends=True)
    column = header.rstrip().split("|").index("User")
    return header + "".join(row for row in rows if row.split("|")[column] in ("", user))


@dataclass
class Engine:
    binary: Path
    recording: Path
    scratch: Path
    default_account: str = field(init=False)
    # The partitions and QOS that import left out.
    withheld_names: set[str] = field(init=False)

    def read(self, name: str) -> str:
        return (self.recording / name).read_text()

    def run(self, folder: Path, *arguments: str | Path) -> str:
        command = [str(word) for word in (self.binary, *arguments)]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=False
        )
        if done.returncode not in ANSWER_CODES or not done.stdout:
            raise Failure(f"{self.recording.name}: {command}: {done.stderr}")
        return done.stdout

    def prepare(self) -> None:
        self.scratch.mkdir(parents=True, exist_ok=True)
        outputs = [self.recording.resolve() / name for name in OUTPUTS]
        policy = self.run(self.scratch, "policy", "import", *outputs)
        (self.scratch / POLICY).write_text(policy)
        self.withheld_names = {
            name for name in self.names() - {"normal"} if f'"{name}"' not in policy
        }
        user = json.loads(self.read(USER_FILE))
        self.default_account = user["default_account"]
        rows = own_rows(self.read("assoc.txt"), user["name"])
        (self.scratch / OWN_ASSOCIATIONS).write_text(rows)

    def names(self) -> set[str]:
        """Of every partition and QOS."""
        partitions = re.findall(r"PartitionName=(\S+)", self.read("partitions.txt"))
        _header, *rows = self.read("qos.txt").splitlines()
        return {*partitions, *(row.split("|")[0] for row in rows)}

    def with_account(self, case: Json) -> Json:
        """`show assoc` does not say which account is the user's default."""
        if ACCOUNT_OPTION.search(one_line(case)):
            return case
        return case | {"args": f"-A {self.default_account} {case['args']}"}

    def check(self, case: Json) -> Json:
        arguments: list[str | Path] = ["check", "--format", "json"]
        arguments += ["--policy", self.scratch / POLICY]
        arguments += ["--assoc", self.scratch / OWN_ASSOCIATIONS]
        arguments += ["--paste", typed(self.with_account(case))]
        with tempfile.TemporaryDirectory() as folder:
            if "script" in case:
                Path(folder, SCRIPT).write_text(case["script"])
                arguments.append(SCRIPT)
            answer: Json = json.loads(self.run(Path(folder), *arguments))
        return answer
