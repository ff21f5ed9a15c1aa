"""A request as a researcher sends it, and the ways to write its options."""

import shlex
from dataclasses import dataclass

from .chance import Dice

# By long name. An option without a value has the empty one.
Options = dict[str, str | int]

SCRIPT = "job.sh"
PROGRAM = "simulate"
SHORT_NAMES = {
    "account": "A",
    "array": "a",
    "constraint": "C",
    "cpus-per-task": "c",
    "gpus": "G",
    "job-name": "J",
    "licenses": "L",
    "nodes": "N",
    "ntasks": "n",
    "partition": "p",
    "qos": "q",
    "time": "t",
}


@dataclass
class Request:
    tool: str
    args: str
    # The text of job.sh, if it has directives.
    script: str | None
    # Why it was drawn: ordinary, at-limit, over-limit or mistake.
    kind: str


def spell(dice: Dice, name: str, value: str | int) -> str:
    if value == "":
        return f"--{name}"
    quoted = f'"{value}"' if shlex.quote(str(value)) != str(value) else value
    if name in SHORT_NAMES and dice.chance(0.45):
        return f"-{SHORT_NAMES[name]} {quoted}"
    return f"--{name}={quoted}"


def script_text(directives: list[str]) -> str:
    header = "".join(f"#SBATCH {directive}\n" for directive in directives)
    return f"#!/bin/bash\n{header}\nexec ./{PROGRAM}\n"


def write_request(dice: Dice, tool: str, options: Options, kind: str) -> Request:
    spelled = [spell(dice, name, value) for name, value in options.items()]
    dice.shuffle(spelled)
    if tool == "salloc" or dice.chance(0.55):
        return Request(tool, " ".join(spelled), None, kind)
    on_command_line = dice.weighted({0: 7, 1: 2, 2: 1})
    script = script_text(spelled[on_command_line:])
    return Request(tool, " ".join(spelled[:on_command_line]), script, kind)
