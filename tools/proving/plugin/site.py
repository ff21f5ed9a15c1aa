"""A policy with its private table, and what clusterdocs makes of the two."""

import json
import re
import subprocess
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from slurm_lab import Cluster

from ..jobs import Job
from ..recording import Failure, Json
from ..request import SCRIPT
from .ask import Ask, Member

PLUGIN = "job_submit.lua"
# Slurm cannot see whether a job bears a restart, so the reader says that it does.
ANSWERS = "yyy-"


def associations_file(member: Member) -> str:
    return f"{member.user}.assoc"


def save_associations(cluster: Cluster, members: list[Member], command: str) -> None:
    """`command` is the one with which a user prints their own."""
    for member in members:
        rows = cluster.admin(command.replace("$USER", member.user))
        (cluster.folder / associations_file(member)).write_text(rows)


@dataclass
class Site:
    binary: Path
    policy: Path
    private: Path
    # The true answers to the policy's facts.
    facts: Callable[[Ask], dict[str, bool]]

    @cached_property
    def contents(self) -> Json:
        return tomllib.loads(self.policy.read_text())

    @cached_property
    def rules(self) -> list[Json]:
        rules: list[Json] = self.contents["rule"]
        return rules

    def changes(self, *actions: str) -> list[Json]:
        """What each rule with one of these actions gives a job."""
        every = [rule["then"] for rule in self.rules if isinstance(rule["then"], dict)]
        return [then[action] for then in every for action in actions if action in then]

    def options_given(self, *actions: str) -> set[str]:
        return {option for change in self.changes(*actions) for option in change}

    @cached_property
    def table(self) -> Json:
        return tomllib.loads(self.private.read_text())

    @cached_property
    def labels(self) -> dict[str, str]:
        """Of each hidden partition."""
        spare = self.table["spare"].items()
        return {name: label for label, names in spare for name in names}

    @cached_property
    def protected_qos(self) -> set[str]:
        return {qos["name"] for qos in self.contents["qos"] if qos.get("protected")}

    def longest(self, job: Job) -> object:
        """The `max_time` of its partition."""
        limits = {
            one["name"]: one.get("max_time") for one in self.contents["partition"]
        }
        return limits.get(job["Partition"])

    def with_default_time(self, job: Job) -> "Site":
        """A job that moves keeps the default time of its first partition."""
        defaults = [one.get("default_time") for one in self.contents["partition"]]
        if job["TimeLimit"] not in defaults:
            return self
        text = re.sub(r"(?m)^default_time = .*\n", "", self.policy.read_text())
        heading = "[[partition]]\n"
        text = text.replace(heading, f'{heading}default_time = "{job["TimeLimit"]}"\n')
        policy = self.policy.with_name("moved.toml")
        policy.write_text(text)
        return replace(self, policy=policy)

    def public_qos(self, real: str) -> str:
        names: dict[str, str] = self.table.get("qos", {})
        return next((name for name in names if names[name] == real), real)

    def run(self, *arguments: str | Path, folder: Path | None = None) -> str:
        command = [str(word) for word in (self.binary, *arguments)]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, text=True, check=False
        )
        if done.returncode not in (0, 1) or not done.stdout:
            raise Failure(f"{command}: {done.stderr}")
        return done.stdout

    def export(self, form: str) -> str:
        private = ("--private", self.private)
        return self.run("policy", "export", self.policy, "--as", form, *private)

    def plugin_without_table(self) -> str:
        return self.run("policy", "export", self.policy, "--as", "job-submit")

    def check(self, cluster: Cluster, ask: Ask) -> Json:
        arguments: list[str | Path] = ["check", "--format", "json"]
        arguments += ["--policy", self.policy, "--answers", ANSWERS]
        arguments += ["--assoc", associations_file(ask.member)]
        for name, holds in self.facts(ask).items():
            arguments += ["--fact", f"{name}={'yes' if holds else 'no'}"]
        arguments += ["--paste", ask.command]
        if ask.tool == "sbatch":
            arguments.append(SCRIPT)
        answer: Json = json.loads(self.run(*arguments, folder=cluster.folder))
        return answer
