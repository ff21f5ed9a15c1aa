"""The ways in which the engine's answer to one request can differ from Slurm's."""

import re
from enum import Enum

from slurm_figures import BILLING_TOLERANCE, MEMORY_TOLERANCE_MIB, to_minutes

from .causes import codes_for
from .centre import DAY
from .recording import Json, one_line

TOLERANCES = {"nodes": 0, "cpus": 0, "mem_mib": MEMORY_TOLERANCE_MIB, "gpus": 0}
# What backfill makes of UNLIMITED, when it starts a job before the main scheduler does.
UNLIMITED_MINUTES = 365 * DAY
PARTITION_OR_QOS = re.compile(r"(?<!\S)(?:-[pq] ?|--(?:partition|qos)[ =])([\w.,-]+)")


class Difference(Enum):
    VERDICT = "verdict"
    DEPENDS = "depends"
    # `depends`, for a request that names a partition or QOS which import left out.
    WITHHELD = "withheld"
    CALLED_SAFE = "called-safe"
    # The partition, QOS, interruption, time, size or billing of a job that runs.
    FIGURE = "figure"
    CAUSE = "cause"
    # Slurm's message or reason is not in causes.py.
    UNLISTED_CAUSE = "unlisted-cause"


def limit_minutes(limit: str) -> int:
    return to_minutes(limit) if ":" in limit else UNLIMITED_MINUTES


def versus(name: str, ours: object, slurm: object) -> str:
    return f"{name}: ours {ours}, Slurm {slurm}"


def has_settled_time(case: Json) -> bool:
    """Under --time-min, the limit turns on which scheduler reaches the job first."""
    is_flexible = "--time-min" in case["args"] + case.get("script", "")
    return "time_limit" in case["slurm"] and not is_flexible


def wrong_amounts(job: Json, case: Json) -> list[str]:
    """An amount that the engine leaves out is not wrong."""
    slurm = case["slurm"]
    wrong = []
    minutes = job.get("time_limit_minutes")
    if minutes is not None and has_settled_time(case):
        if minutes != limit_minutes(slurm["time_limit"]):
            wrong.append(versus("time", minutes, slurm["time_limit"]))
    for key, tolerance in TOLERANCES.items():
        ours = job.get("granted", {}).get(key)
        theirs = slurm.get(key)
        if ours is not None and theirs is not None and abs(ours - theirs) > tolerance:
            wrong.append(versus(key, ours, theirs))
    billing = job.get("billing_range") or [job.get("billing")] * 2
    if None not in billing:
        low, high = (int(end + BILLING_TOLERANCE) for end in billing)
        if not low <= slurm["billing"] <= high:
            wrong.append(versus("billing", billing, slurm["billing"]))
    return wrong


def wrong_figures(ours: Json, case: Json) -> list[str]:
    slurm = case["slurm"]
    placement = ours["placement"]
    if slurm["partition"] not in placement["partitions"]:
        return [versus("partition", placement["partitions"], slurm["partition"])]
    wrong = []
    if placement["qos"] != slurm["qos"]:
        wrong.append(versus("qos", placement["qos"], slurm["qos"]))
    interruption = placement["interruption"]
    if "preemptible" in slurm and interruption not in (slurm["preemptible"], "unknown"):
        wrong.append(versus("interruption", interruption, slurm["preemptible"]))
    # Where several partitions would take the job, the engine has the first's figures.
    if slurm["partition"] == placement["partitions"][0]:
        wrong += wrong_amounts(ours["job"], case)
    return wrong


def is_vague(ours: Json) -> bool:
    """Whether an answer of `runs` gives a range, or leaves a figure open."""
    job = ours["job"]
    is_sized = all(job.get("granted", {}).get(key) is not None for key in TOLERANCES)
    is_open = ours["placement"]["interruption"] == "unknown"
    return is_open or not is_sized or "billing" not in job


def is_called_safe(ours: Json, slurm: Json) -> bool:
    if ours["verdict"] not in ("runs", "depends"):
        return False
    is_preemptible = slurm.get("preemptible", "none") != "none"
    interruption: str = ours["placement"]["interruption"]
    return is_preemptible and interruption == "none"


def names_in(case: Json) -> set[str]:
    lists = PARTITION_OR_QOS.findall(one_line(case))
    return {name for names in lists for name in names.split(",")}


def differences(ours: Json, case: Json, withheld: set[str]) -> dict[Difference, str]:
    """Each with the details that show it."""
    slurm = case["slurm"]
    codes = [each["code"] for each in ours["findings"] if each["severity"] != "note"]
    cause = slurm["message_or_reason"] or ""
    both = versus(
        "answer",
        f"{ours['verdict']} {codes}",
        f"{slurm['verdict']} {' '.join(cause.split())}".strip(),
    )
    found = {}
    if ours["verdict"] == "depends":
        names_withheld = names_in(case) & withheld
        found[Difference.WITHHELD if names_withheld else Difference.DEPENDS] = both
    elif ours["verdict"] != slurm["verdict"]:
        found[Difference.VERDICT] = both
    elif slurm["verdict"] == "runs":
        if wrong := wrong_figures(ours, case):
            found[Difference.FIGURE] = "; ".join(wrong)
    elif (expected := codes_for(cause)) is None:
        found[Difference.UNLISTED_CAUSE] = both
    elif not set(expected) & set(codes):
        found[Difference.CAUSE] = both
    if is_called_safe(ours, slurm):
        found[Difference.CALLED_SAFE] = f"Slurm chose to {slurm['preemptible']} it"
    return found
