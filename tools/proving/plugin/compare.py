"""Where the checker's answer differs from the job that Slurm has queued."""

import re
from typing import NamedTuple

from slurm_figures import MEMORY_TOLERANCE_MIB, to_mib, to_minutes

from ..differences import versus
from ..jobs import Job
from ..recording import Json
from .ask import Ask
from .queue import Sent
from .site import Site

REFUSALS = ("refused", "against-policy")
# What the commands put before each line of a plugin's message.
PREFIX = re.compile(r"^(?:sbatch|salloc|srun): (?:error: )?", re.MULTILINE)
# The first leaves open every job that names a reservation or a node, whatever the rules
# say. Here those exist, so the rest of the answer is compared. The others only warn.
SETTLED_CODES = {"cluster-only", "minutes-not-hours", "all-memory"}
GIVES = "A rule of the site gives"


class Placed(NamedTuple):
    partitions: set[str]
    spare: set[str]


def placed(site: Site, job: Job) -> Placed:
    names = set(job["Partition"].split(","))
    spare = {site.labels[name] for name in names if name in site.labels}
    return Placed(names - set(site.labels), spare)


def codes(ours: Json) -> list[str]:
    return [each["code"] for each in ours["findings"] if each["severity"] != "note"]


def is_open(ours: Json) -> bool:
    found = set(codes(ours))
    is_settled = "cluster-only" in found and found <= SETTLED_CODES
    return ours["verdict"] == "depends" and not is_settled


def is_exclusive(job: Job) -> bool:
    # 26.05 has a field of its own for it.
    if "Exclusive" in job:
        return job["Exclusive"] == "NODE"
    return job["OverSubscribe"] == "NO"


def least_nodes(job: Job) -> str:
    """For tasks of several CPUs, 22.05 shows an estimate that it rounds up twice."""
    counted = re.search(r"\bnode=(\d+)", job.get("TRES", ""))
    is_spread = "-" in job["NumNodes"] or not job["NtasksPerN:B:S:C"].startswith("0:")
    if counted and not is_spread and job["CPUs/Task"] != "1":
        return counted[1]
    return job["NumNodes"].split("-")[0]


def minutes(job: Job) -> int | None:
    return to_minutes(job["TimeLimit"]) if ":" in job["TimeLimit"] else None


def has_same_qos(site: Site, ours: str | None, ask: Ask, job: Job) -> bool:
    """Of a list that no rule has replaced, the checker names one or none."""
    held = set(job["QOS"].lower().split(","))
    asked = set(str(ask.options.get("qos")).lower().split(","))
    if ours is None:
        return len(asked) > 1 and held <= asked
    if len(held) > 1 and not held <= asked:
        return False
    return ours.lower() in held | {site.public_qos(name) for name in held}


def wrong_placement(site: Site, ours: Json, ask: Ask, job: Job) -> list[str]:
    """All but the spare capacity."""
    placement = ours["placement"]
    wrong = []
    # Slurm keeps those of a list in which the job cannot start.
    listed = ours["job"]["partitions"] or placement["partitions"]
    held = placed(site, job).partitions
    if not set(placement["partitions"]) <= held <= set(listed):
        wrong.append(versus("partitions", placement["partitions"], job["Partition"]))
    if not has_same_qos(site, placement["qos"], ask, job):
        wrong.append(versus("qos", placement["qos"], job["QOS"]))
    time = ours["job"].get("time_limit_minutes")
    # A job without a limit gets one at its start. Until then, Slurm shows the longest.
    is_open_ended = "," in job["Partition"] or site.longest(job) == job["TimeLimit"]
    is_settled = ours["job"]["time_explicit"] or not is_open_ended
    if is_settled and time != minutes(job):
        wrong.append(versus("time", time, job["TimeLimit"]))
    requeue = ours["job"].get("requeue")
    if job["BatchFlag"] != "0" and requeue != (job["Requeue"] == "1"):
        wrong.append(versus("requeue", requeue, job["Requeue"]))
    return wrong


def given_values(ours: Json, option: str) -> list[str]:
    """As the answer's reasons say, in the order of the rules."""
    text = " ".join(each for each in ours["reasons"] if each.startswith(GIVES))
    return re.findall(rf"(?<!in place of )`--{option}=([^`]*)`", text)


def wrong_options(options: set[str], ours: Json, ask: Ask, job: Job) -> list[str]:
    """Of these options, as a policy names them."""
    read = ours["job"]
    pairs: dict[str, tuple[object, object]] = {
        "nodes": (str(read["nodes_min"]), least_nodes(job)),
        "ntasks": (str(read["tasks"]), job["NumTasks"]),
        "cpus_per_task": (str(read["cpus_per_task"]), job["CPUs/Task"]),
        "exclusive": (read["exclusive"], is_exclusive(job)),
    }
    # Of a range that is still the user's own, Slurm may show either end.
    if str(ask.options.get("nodes")).startswith(f"{read['nodes_min']}-"):
        del pairs["nodes"]
    # Slurm can work it out from the CPUs for each GPU. No drawn rule sets it to one.
    if "cpus-per-gpu" in ask.options and read["cpus_per_task"] == 1:
        del pairs["cpus_per_task"]
    for option, key in (("constraint", "Features"), ("reservation", "Reservation")):
        # The JSON has no field for these.
        values = [ask.options.get(option, "(null)"), *given_values(ours, option)]
        pairs[option] = (values[-1], job.get(key, "(null)"))
    wrong = [
        versus(option, *pair)
        for option, pair in pairs.items()
        if option in options and pair[0] != pair[1]
    ]
    if options & {"mem", "mem_per_cpu"}:
        wrong += wrong_memory(read, job)
    return wrong


def wrong_memory(read: Json, job: Job) -> list[str]:
    shown = {key: job[key] for key in job if key.startswith(("MinMemory", "MemPer"))}
    for ours, theirs in (
        ("mem_per_node_mib", "MinMemoryNode"),
        ("mem_per_cpu_mib", "MinMemoryCPU"),
    ):
        # Slurm shows all of a node's memory in several ways.
        if not read.get(ours):
            continue
        size = job.get(theirs, "0")
        mib = 0 if size == "0" else to_mib(size)
        if abs(mib - read[ours]) > MEMORY_TOLERANCE_MIB or "MemPerTres" in job:
            return [versus(ours, read[ours], shown)]
    if "mem_per_gpu_mib" in read and "MemPerTres" not in job:
        return [versus("mem_per_gpu_mib", read["mem_per_gpu_mib"], shown)]
    return []


def flat(text: str) -> str:
    return " ".join(text.split())


def wording(rule: Json) -> re.Pattern[str]:
    pieces = flat(rule["message"]).split("{partition}")
    return re.compile(r"[\w,{}]+".join(map(re.escape, pieces)))


def said_by_checker(rules: list[Json], findings: list[Json]) -> set[str]:
    """The rules' messages with which some finding begins."""
    messages = [flat(finding["message"]) for finding in findings]
    found = (wording(rule).match(text) for rule in rules for text in messages)
    return {each[0] for each in found if each}


def said_by_slurm(rules: list[Json], sent: Sent) -> set[str]:
    printed = flat(PREFIX.sub("", sent.message))
    return {text for rule in rules for text in wording(rule).findall(printed)}


def refusals(site: Site) -> list[Json]:
    return [rule for rule in site.rules if rule["then"] == "refuse"]


def errors_of(ours: Json) -> list[Json]:
    return [each for each in ours["findings"] if each["severity"] == "error"]


def breaks_a_rule(site: Site, ours: Json) -> bool:
    """Even where `refused` stands in place of `against-policy`."""
    quoted = said_by_checker(refusals(site), errors_of(ours))
    return ours["verdict"] == "against-policy" or bool(quoted)


def wrong_refusal(site: Site, ours: Json, sent: Sent) -> list[str]:
    """The plugin stops at one refusal, and the checker may list several."""
    rules, errors = refusals(site), errors_of(ours)
    expected = said_by_checker(rules, errors)
    printed = said_by_slurm(rules, sent)
    # A request that Slurm itself refuses need not reach the plugin, nor the rules.
    if ours["verdict"] == "refused":
        return []
    has_other_cause = len(errors) > len(expected)
    if printed - expected or (expected and not printed and not has_other_cause):
        return [versus("message", sorted(expected), sorted(printed))]
    return []


def wrong_advice(site: Site, ours: Json, sent: Sent) -> list[str]:
    """Of the rules that are in force, and that a plugin can judge."""
    rules = [
        rule
        for rule in site.rules
        if rule["then"] == "advise"
        and not {"illustrative", "staged"} & set(rule)
        and "habit" not in rule.get("when", {})
    ]
    expected = said_by_checker(rules, ours["findings"])
    printed = said_by_slurm(rules, sent)
    if expected != printed:
        return [versus("advice", sorted(expected), sorted(printed))]
    return []


def is_left_open(site: Site, ours: Json, sent: Sent) -> bool:
    """What only the cluster knows may stop a job, but no rule that the checker has."""
    is_stopped = not sent.started_in and not said_by_slurm(refusals(site), sent)
    # It says that the job waits for good, unless its QOS is one that is refused.
    if ours["verdict"] == "never-starts" and "unknown-qos" in codes(ours):
        return not sent.started_in
    return is_open(ours) or (ours["verdict"] == "depends" and is_stopped)


def differences(site: Site, ours: Json, sent: Sent) -> list[str]:
    if sent.ask.is_forbidden and sent.job:
        return [f"Slurm took what is protected: QOS {sent.job['QOS']}"]
    if is_left_open(site, ours, sent):
        return []
    verdict = "refused" if ours["verdict"] in REFUSALS else ours["verdict"]
    if verdict != sent.verdict and not (verdict == "depends" and sent.job):
        return [versus("verdict", ours["verdict"], sent.verdict)]
    if sent.job is None:
        return wrong_refusal(site, ours, sent)
    if verdict == "never-starts":
        return []
    wrong = wrong_placement(site, ours, sent.ask, sent.job)
    usable = ours["placement"]["partitions"]
    if sent.started_in and sent.started_in not in (*usable, *site.labels):
        wrong.append(versus("starts in", usable, sent.started_in))
    spare = ours["placement"]["spare_capacity"]
    if set(spare) != placed(site, sent.job).spare:
        wrong.append(versus("spare capacity", spare, sent.job["Partition"]))
    wrong += wrong_advice(site, ours, sent)
    options = site.options_given("set", "default")
    return wrong + wrong_options(options, ours, sent.ask, sent.job)
