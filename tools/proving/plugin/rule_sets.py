"""Tries drawn rule sets on the plain cluster."""

import subprocess
from pathlib import Path

from slurm_lab import laboratory, slurm_release

from ..chance import Dice
from ..recording import Failure, Json
from . import plain
from .bench import Bench
from .compare import flat, wording
from .draw_near import as_list, draw_near
from .draw_rules import ACTIONS, JOB_NAMES, KEYS, MARKS, NAMES, draw_rule, toml_rule
from .draw_updates import Choices
from .order import Order
from .site import Site, save_associations
from .tally import Tally

TITLE = "Drawn rules"
FIRED = f"{TITLE}: answers that quote a rule with this key"
MOST_DRAWS = 200
DRAWS_BEFORE_A_NEW_START = 20
# One job in so many is sent again, and updated.
REQUESTS_PER_UPDATED_JOB = 4
CHOICES = Choices(
    partitions=[*NAMES["partition"], *NAMES["partition"], "hidden_a"],
    qos=[*plain.QOS, plain.PROTECTED_QOS, plain.PROTECTED_QOS.upper()],
    minutes=[5, *MARKS["time"]],
    job_names=JOB_NAMES,
    reservations=plain.RESERVATIONS,
    features=plain.FEATURES,
)


def write_policy(dice: Dice, binary: Path, path: Path) -> None:
    """Leaves out each drawn rule that `policy check` objects to."""
    wanted = dice.randint(3, 7)
    rules: list[str] = []
    for draws in range(1, MOST_DRAWS):
        # One rule may refuse every job, so that none can follow it.
        if draws % DRAWS_BEFORE_A_NEW_START == 0:
            rules.clear()
        rules.append(toml_rule(draw_rule(dice, len(rules) + 1)))
        path.write_text(plain.policy_without_rules() + "".join(rules))
        command = [str(binary), "policy", "check", str(path)]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            rules.pop()
        elif len(rules) == wanted:
            return
    raise Failure(f"`policy check` takes too few rules: {done.stdout}{done.stderr}")


def keys_of(rule: Json) -> set[str]:
    conditions = as_list(rule.get("unless", [])) + [rule.get("when", {})]
    keys = {key for each in conditions if isinstance(each, dict) for key in each}
    keys |= set(rule["then"]) if isinstance(rule["then"], dict) else {rule["then"]}
    return keys | set(rule) & {"unless", "illustrative", "staged"}


def count_fired(tally: Tally, rules: list[Json], ours: Json) -> None:
    texts = [finding["message"] for finding in ours["findings"]] + ours["reasons"]
    text = flat(" ".join(texts))
    fired = [rule for rule in rules if "message" in rule and wording(rule).search(text)]
    for key in {key for rule in fired for key in keys_of(rule)}:
        tally.count(FIRED, key, "answers")


def try_rule_set(bench: Bench, seed: int, requests: int) -> None:
    dice = Dice(f"requests {seed}")
    rules = bench.site.rules
    bench.queue.install(bench.site.export("job-submit"))
    results = bench.try_requests([draw_near(dice, rules) for _ in range(requests)])
    for _, ours in results:
        count_fired(bench.tally, rules, ours)
    taken = [sent.ask for sent, _ in results if sent.started_in]
    updated = taken[: requests // REQUESTS_PER_UPDATED_JOB]
    bench.try_updates(dice, CHOICES, updated)


def prove(order: Order, folder: Path, tally: Tally) -> None:
    binary = folder / order.binary
    tally.expect(TITLE, ["sbatch", "salloc", "srun"])
    tally.expect(FIRED, [*KEYS, "habit", *ACTIONS, "unless", "illustrative", "staged"])
    with laboratory() as lab:
        queue = plain.start(lab)
        save_associations(queue.cluster, plain.MEMBERS, order.associations_command)
        for seed in order.seeds:
            policy = folder / f"rules{seed}-slurm{slurm_release()}.toml"
            write_policy(Dice(f"rules {seed}"), binary, policy)
            site = Site(binary, policy, policy.with_suffix(".table"), plain.facts)
            site.private.write_text(plain.private_table(site))
            bench = Bench(site, queue, tally, TITLE, policy.name)
            try_rule_set(bench, seed, order.requests)
