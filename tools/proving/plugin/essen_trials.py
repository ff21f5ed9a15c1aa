"""What single requests cannot show on Essen: preemption, exemptions and shut paths."""

from typing import NamedTuple

from slurm_lab import wait_for

from ..jobs import Job, await_pass, show
from ..preempt import interruption
from ..request import Options
from .ask import Ask, Member
from .bench import Bench, summary
from .compare import placed
from .essen import (
    ADMINS,
    ALPHA,
    BORROW,
    BORROWER,
    CHILD,
    HIDDEN,
    OUTSIDER,
    OWNER,
    SECOND_OWNER,
)
from .nodes import CPUS
from .queue import STAY

TRIAL_PASSES = 3
SHORT: Options = {"time": 30}
BORROWING: Options = {"partition": BORROW, "time": 30, "requeue": ""}
OWNING: Options = {"partition": ALPHA, "time": 30}
HARMLESS = [
    "hold {}",
    "release {}",
    "update JobId={} Nice=10",
    "update JobId={} Comment=later",
    "update JobId={} TimeLimit=20",
]


def batch(member: Member, options: Options) -> Ask:
    return Ask(member, "sbatch", options, "trial")


class Contest(NamedTuple):
    name: str
    # The only one in service.
    node: str
    victim: Ask
    rival: Ask
    outcome: str


CONTESTS = [
    Contest(
        "an owner's job requeues a borrower",
        "alpha1",
        batch(BORROWER, BORROWING),
        batch(OWNER, OWNING),
        "requeue",
    ),
    Contest(
        "an approved child's job requeues a borrower",
        "alpha1",
        batch(SECOND_OWNER, BORROWING),
        batch(CHILD, OWNING),
        "requeue",
    ),
    Contest(
        "a GPU job requeues a job on the `gpu` spare capacity",
        "gpu1",
        batch(OUTSIDER, SHORT),
        batch(BORROWER, {"partition": "gpu_nodes", "gpus": 1, "time": 30}),
        "requeue",
    ),
    Contest(
        "a job on the `interactive` spare capacity is left alone",
        "shell1",
        batch(OUTSIDER, SHORT | {"no-requeue": ""}),
        batch(BORROWER, {"partition": "interactive", "time": 30}),
        "none",
    ),
    Contest(
        "a job in a shared partition is left alone",
        "both1",
        batch(OUTSIDER, {"time": 480}),
        batch(OWNER, OWNING),
        "none",
    ),
]


def hold_contest(bench: Bench, contest: Contest) -> None:
    queue = bench.queue

    def now(job: Job) -> Job:
        return show(queue.cluster, job["JobId"])[0]

    queue.withhold([node for node in queue.nodes if node != contest.node])
    first = bench.send(contest.victim)
    if not (victim := first.job):
        return bench.trial(contest.name, False, first.ask, first.message)
    wait_for(f"{first.ask} to start", lambda: now(victim)["JobState"] == "RUNNING")
    whole_node = contest.rival.options | {"cpus-per-task": CPUS}
    second = bench.send(contest.rival.with_options(whole_node))
    if not (rival := second.job):
        return bench.trial(contest.name, False, second.ask, second.message)
    for _ in range(TRIAL_PASSES):
        await_pass(queue.cluster)
        if now(victim)["JobState"] != "RUNNING":
            wait_for("the rival", lambda: now(rival)["JobState"] == "RUNNING")
            break
    outcome = interruption(now(victim)) or "none"
    ours = bench.site.check(queue.cluster, first.ask)["placement"]["interruption"]
    holds = outcome == ours == contest.outcome
    return bench.trial(contest.name, holds, f"Slurm: {outcome}, checker: {ours}")


def try_preemption(bench: Bench) -> None:
    marker = bench.queue.cluster.folder / STAY
    marker.touch()
    for contest in CONTESTS:
        hold_contest(bench, contest)
        bench.queue.empty()
        bench.queue.resume()
    marker.unlink()


def try_exemptions(bench: Bench) -> None:
    """The rules would refuse the first job, and give the second spare capacity."""
    cluster = bench.queue.cluster
    for admin in ADMINS:
        name = f"{'root' if admin.user == 'root' else 'SlurmUser'} is exempt"
        for partition in ("gpu_nodes", "cpu_short"):
            sent = bench.send(batch(admin, SHORT | {"partition": partition}))
            holds = sent.job is not None and sent.job["Partition"] == partition
            bench.trial(name, holds, sent.ask, sent.message, summary(sent.job or {}))
        if job := bench.send(batch(OUTSIDER, {"time": 480})).job:
            move = [
                "scontrol",
                "update",
                f"JobId={job['JobId']}",
                "Partition=gpu_nodes",
            ]
            done = cluster.run(*move, user=admin.user)
            bench.trial(name, done.returncode == 0, move, done.stderr)


def try_harmless_updates(bench: Bench) -> None:
    name = "hold, release, nice, comment and a shorter time limit go through"
    cluster = bench.queue.cluster
    for ask in (
        batch(OUTSIDER, {"time": 480}),
        batch(OUTSIDER, SHORT),
        batch(OUTSIDER, SHORT | {"array": "1-3"}),
        batch(OUTSIDER, SHORT | {"partition": "gpu_nodes", "gpus": 1}),
        Ask(OUTSIDER, "salloc", SHORT | {"partition": "interactive"}, "trial"),
        batch(OWNER, OWNING),
        batch(CHILD, OWNING),
        batch(BORROWER, BORROWING),
    ):
        sent = bench.send(ask)
        if sent.job is None:
            bench.trial(name, False, ask, sent.message)
            continue
        for change in HARMLESS:
            words = change.format(sent.job["JobId"]).split()
            done = cluster.run("scontrol", *words, user=ask.member.user)
            bench.trial(name, done.returncode == 0, ask, words, done.stderr)


def try_without_table(bench: Bench) -> None:
    name = "without the private table, protected paths stay shut"
    bench.queue.install(bench.site.plugin_without_table())
    for ask in (
        batch(CHILD, OWNING),
        batch(OUTSIDER, OWNING),
        batch(BORROWER, BORROWING),
        batch(SECOND_OWNER, SHORT | {"partition": "ai_top_atom", "gpus": 1}),
        batch(BORROWER, SHORT | {"qos": "borrow"}),
        batch(OUTSIDER, SHORT | {"partition": HIDDEN[0]}),
    ):
        sent = bench.send(ask)
        bench.trial(name, sent.job is None, ask, summary(sent.job or {}))
    sent = bench.send(batch(OUTSIDER, SHORT))
    holds = sent.job is not None and not placed(bench.site, sent.job).spare
    bench.trial("without it, a shared job is taken as it is", holds, sent.message)
    bench.queue.install(bench.site.export("job-submit"))


def try_all(bench: Bench) -> None:
    try_preemption(bench)
    with bench.queue.paused():
        try_exemptions(bench)
        try_harmless_updates(bench)
        try_without_table(bench)
    bench.note_lua_errors("in the trials")
