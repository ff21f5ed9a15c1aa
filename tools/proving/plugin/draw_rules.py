"""Draws rules, in the form that they have in a policy file."""

import json

from ..centre import clock
from ..chance import Dice
from ..recording import Json
from . import plain

GIB = 1024
# The values at which a range may end: minutes, MiB or pieces.
MARKS = {
    "time": [10, 60, 120, 240, 1440, 2880],
    "nodes": [1, 2, 3, 4],
    "tasks": [1, 2, 4, 6, 8],
    "cpus": [2, 4, 8, 12, 16, 32],
    "gpus": [0, 1, 2, 4, 6],
    "memory": [1500, 4 * GIB, 12 * GIB, 48 * GIB],
    "array_tasks": [2, 3, 5],
    "cpus_per_node": [2, 4, 8, 16],
    "gpus_per_node": [1, 2, 4],
    "memory_per_node": [1500, 4 * GIB, 16 * GIB],
    "memory_per_cpu": [500, GIB, 4 * GIB],
    "cpus_per_gpu": [1, 2, 4, 8],
    "memory_per_gpu": [GIB, 4 * GIB, 8 * GIB],
}
JOB_NAMES = ["test", "test-1", "Test", "a.b", "axb", "100%", "run[1]", "jupyter"]
NAMES = {
    "partition": [partition.name for partition in plain.PARTITIONS],
    "qos": plain.QOS,
    "account": plain.ACCOUNTS,
    "reservation": plain.RESERVATIONS,
    "job_name": JOB_NAMES,
}
# Some hold what is special in a Lua pattern.
PATTERNS = {
    "partition": ["batch*", "*-long", "*.*"],
    "qos": ["*o*t", "LONG", "n*"],
    "account": ["lab-*", "cryo_*", "*-1", "LAB-A", "*a*-*"],
    "reservation": ["course*", "*-b", "*"],
    "job_name": ["test*", "*%", "a.*", "*[1]"],
}
OPTIONS = (
    "account array constraint cpus-per-gpu cpus-per-task dependency exclude exclusive "
    "gpus gpus-per-task gres licenses mem mem=0 mem-per-cpu mem-per-gpu no-requeue "
    "nodelist nodes ntasks ntasks-per-node partition qos requeue reservation time "
    "time-min tmp wckey"
).split()
HABITS = ["memory-above-default", "several-steps", "writes-home"]
KEYS = [*NAMES, "kind", "given", "absent", "facts", *MARKS]
# These come up more often than the rest.
USUAL_KEYS = ["partition", "partition", "given", "given", "absent", "time", "kind"]
ACTIONS = {
    "refuse": 7,
    "default": 4,
    "set": 4,
    "spare": 2,
    "advise": 2,
    "refuse-unless-restart-safe": 1,
}
CHANGES: dict[str, list[object]] = {
    "partition": [*NAMES["partition"]],
    "qos": [*plain.QOS, plain.PROTECTED_QOS],
    "time": [clock(minutes) for minutes in MARKS["time"]],
    "nodes": [1, 2],
    "ntasks": [2, 4],
    "cpus_per_task": [2, 4],
    "mem": ["1500M", "4G"],
    "mem_per_cpu": ["500M", "1G"],
    "constraint": [*plain.FEATURES],
    "reservation": [*plain.RESERVATIONS],
    "exclusive": [True],
    "requeue": [True, False],
}
AWKWARD_TEXTS = [
    "Ask for less.",
    "Say \"no\", or 'yes'.",
    "100%s of %d%% and %n, or 5%",
    'C:\\new\\table \\" \\065 \\',
    "a[b[1]] ]==] --[[ end",
    "One line.\nAnother line.",
    "Größe ≤ 4 GiB, 計算 🙂",
    "`{partition}` is not for this; {partition} is busy.",
    '"); os.exit(1) --',
    "$(true) `true` ${HOME} %1",
]


def written(key: str, amount: int) -> str | int:
    if key == "time":
        return clock(amount)
    return f"{amount}M" if key.startswith("memory") else amount


def draw_range(dice: Dice, key: str) -> object:
    low, high = (written(key, mark) for mark in sorted(dice.sample(MARKS[key], 2)))
    one = dice.choice([low, high])
    lower, upper = dice.choice(["min", "above"]), dice.choice(["max", "below"])
    forms: list[object] = [one, {lower: one}, {lower: low}, {upper: one}]
    forms += [{lower: low, upper: high}, {"multiple_of": high}]
    return dice.choice(forms)


def one_or_more(items: list[object]) -> object:
    return items[0] if len(items) == 1 else items


def draw_test(dice: Dice, key: str) -> object:
    if key in NAMES:
        return one_or_more([*dice.some(NAMES[key] + PATTERNS[key], 1, 2)])
    if key in MARKS:
        return draw_range(dice, key)
    if key == "kind":
        return dice.choice(["batch", "interactive"])
    if key == "facts":
        return {name: dice.chance(0.5) for name in dice.some([*plain.FACTS], 1, 2)}
    return one_or_more([*dice.some(OPTIONS, 1, 3)])


def draw_condition(dice: Dice, most_keys: int) -> Json:
    keys = dice.some(KEYS + USUAL_KEYS, 1, most_keys)
    return {key: draw_test(dice, key) for key in keys}


def draw_action(dice: Dice) -> object:
    action = dice.weighted(ACTIONS)
    if action in ("default", "set"):
        keys = dice.some([*CHANGES, "partition", "qos", "qos", "time"], 1, 2)
        return {action: {key: dice.choice(CHANGES[key]) for key in keys}}
    if action == "spare":
        label = dice.choice([*plain.HIDDEN])
        interruption = "requeue" if label == "idle" else "none"
        summary = f"{label} nodes"
        return {action: dict(label=label, summary=summary, interruption=interruption)}
    return action


def draw_rule(dice: Dice, number: int) -> Json:
    then = draw_action(dice)
    rule: Json = {"then": then}
    if then == "refuse" or dice.chance(0.93):
        rule["when"] = draw_condition(dice, 2)
    if then == "advise" and dice.chance(0.2):
        rule["when"] = {"habit": dice.choice(HABITS)}
    if dice.chance(0.3):
        exceptions = [draw_condition(dice, 2) for _ in range(dice.randint(1, 2))]
        rule["unless"] = one_or_more([*exceptions])
    if then in ("refuse", "advise") or dice.chance(0.8):
        rule["message"] = f"Rule {number}: {dice.choice(AWKWARD_TEXTS)}"
    if dice.chance(0.12):
        rule[dice.choice(["illustrative", "staged"])] = True
    return rule


def toml_value(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{key} = {toml_value(each)}" for key, each in value.items())
        return f"{{ {', '.join(pairs)} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(toml_value, value))}]"
    return json.dumps(value, ensure_ascii=False)


def toml_rule(rule: Json) -> str:
    lines = (f"{key} = {toml_value(value)}\n" for key, value in rule.items())
    return "\n[[rule]]\n" + "".join(lines)
