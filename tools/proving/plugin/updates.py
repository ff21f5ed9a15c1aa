"""Changes a waiting job as its user, and judges the job that results.

That job is fair if its user could have submitted it: some request that the checker does
not call `against-policy` must come out of the rules as this very job.
"""

from collections.abc import Iterator
from enum import Enum
from itertools import combinations
from typing import NamedTuple

from slurm_lab import Cluster

from ..differences import versus
from ..jobs import Job
from ..recording import Json
from ..request import Options
from .compare import (
    breaks_a_rule,
    codes,
    given_values,
    is_exclusive,
    is_open,
    minutes,
    placed,
    wrong_options,
    wrong_placement,
)
from .queue import Sent
from .site import Site

MEMORY = ("mem", "mem-per-cpu", "mem-per-gpu")


class Update(NamedTuple):
    # As scontrol takes them.
    fields: Options
    # The ways to say the job's options afterwards, as sbatch takes them.
    readings: list[Options]

    @property
    def words(self) -> list[str]:
        return [f"{name}={value}" for name, value in self.fields.items()]


class Outcome(Enum):
    FAIR = "taken"
    REFUSED = "refused"
    # The checker would take the changed request.
    NEEDLESSLY_REFUSED = "refused, though harmless"
    # No request says the job, or the checker leaves it open.
    NOT_JUDGED = "not judged"
    WAY_ROUND = "DIFFER"


class Judgement(NamedTuple):
    outcome: Outcome
    # Of a fair job, the request that gives it.
    options: Options
    details: str = ""


def without(options: Options, *names: str) -> Options:
    return {name: value for name, value in options.items() if name not in names}


def kept_from_rules(site: Site, job: Job) -> list[Options]:
    """What the job may have from its submission, though its user never typed it."""
    kept: list[Options] = [
        {"partition": ",".join(sorted(placed(site, job).partitions))},
        {"qos": site.public_qos(job["QOS"])},
        {"time": minutes(job) or "UNLIMITED"},
    ]
    # A later rule may have replaced the QOS with which the job got past an earlier one.
    changes = site.changes("set", "default")
    kept += [{"qos": change["qos"]} for change in changes if "qos" in change]
    shown = {
        "nodes": job["NumNodes"],
        "ntasks": job["NumTasks"],
        "cpus_per_task": job["CPUs/Task"],
        "mem": job.get("MinMemoryNode"),
        "mem_per_cpu": job.get("MinMemoryCPU"),
        "constraint": job["Features"],
        "reservation": job.get("Reservation"),
        "exclusive": "" if is_exclusive(job) else None,
    }
    given = site.options_given("set", "default")
    for option, value in shown.items():
        if option in given and value not in (None, "(null)", "N/A"):
            kept.append({option.replace("_", "-"): str(value)})
    if "requeue" in given and job["BatchFlag"] != "0":
        kept.append({"requeue" if job["Requeue"] == "1" else "no-requeue": ""})
    return kept


def overlay(options: Options, more: Options) -> Options:
    for rivals in (MEMORY, ("requeue", "no-requeue")):
        if set(rivals) & set(more):
            options = without(options, *rivals)
    return options | more


def requests_for(site: Site, update: Update, job: Job) -> Iterator[Options]:
    """The likeliest first."""
    kept = kept_from_rules(site, job)
    tried = []
    for size in sorted({0, 1, 2, 3, len(kept)}):
        for chosen in combinations(kept, size):
            for options in update.readings:
                for more in chosen:
                    options = overlay(options, more)
                if options not in tried:
                    tried.append(options)
                    yield options


def judge_refused(site: Site, cluster: Cluster, sent: Sent, update: Update) -> Outcome:
    ours = site.check(cluster, sent.ask.with_options(update.readings[0]))
    is_harmless = ours["verdict"] == "runs"
    return Outcome.NEEDLESSLY_REFUSED if is_harmless else Outcome.REFUSED


def binding_options(site: Site, ours: Json) -> set[str]:
    """A default binds nobody."""
    # sbatch fits these to the other options, which an update does not.
    fitted = ("nodes", "ntasks", "mem", "mem_per_cpu")
    own = {name for name in fitted if not given_values(ours, name.replace("_", "-"))}
    return site.options_given("set") - own


def holds_privilege(site: Site, ours: Json, job: Job) -> bool:
    """Whether it has more than the rules give a request that cannot run."""
    # sbatch itself refuses these counts, so the answer says nothing about the rules.
    if "gpu-arithmetic" in codes(ours):
        return False
    qos = site.public_qos(job["QOS"].lower())
    has_foreign_qos = qos in site.protected_qos and qos != ours["placement"]["qos"]
    return has_foreign_qos or bool(placed(site, job).spare)


def judge_taken(
    site: Site, cluster: Cluster, sent: Sent, update: Update, job: Job
) -> Judgement:
    site = site.with_default_time(job)
    objections = []
    doubts = []
    for options in requests_for(site, update, job):
        ask = sent.ask.with_options(options)
        ours = site.check(cluster, ask)
        if breaks_a_rule(site, ours):
            objections.append(f"`{ask.command}` is against policy: {codes(ours)}")
            continue
        if ours["verdict"] in ("refused", "never-starts") or is_open(ours):
            if not is_open(ours) and holds_privilege(site, ours, job):
                objections.append(f"`{ask.command}` gets no such QOS or spare capacity")
            elif options in update.readings:
                doubts.append(f"`{ask.command}`: {ours['verdict']} {codes(ours)}")
            continue
        wrong = wrong_placement(site, ours, ask, job)
        wrong += wrong_options(binding_options(site, ours), ours, ask, job)
        spare = ours["placement"]["spare_capacity"]
        if not placed(site, job).spare <= set(spare):
            wrong.append(versus("spare capacity", spare, job["Partition"]))
        if not wrong:
            return Judgement(Outcome.FAIR, options)
        objections.append(f"`{ask.command}` gives another job: {'; '.join(wrong)}")
    if doubts:
        return Judgement(Outcome.NOT_JUDGED, {}, doubts[0])
    return Judgement(Outcome.WAY_ROUND, {}, objections[0])
