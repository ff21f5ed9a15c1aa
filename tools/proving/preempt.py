"""Has another user really try to take a running job's node."""

from typing import NamedTuple

from slurm_lab import Cluster, wait_for

from .centre import RIVAL, Centre, NodeKind, Partition, Qos
from .draw_partitions import NEEDS_A_GPU
from .draw_preemption import EXEMPT_SECONDS
from .jobs import Job, await_pass, has_started, show
from .request import PROGRAM

TRIAL_PASSES = EXEMPT_SECONDS + 2
# Under suspension by QOS, a rival that starts takes turns with the job.
MOST_PASSES = 12
# A rival with any other reason was stopped by a limit, which proves nothing.
WAITING_FOR_THE_NODE = ("Resources", "Priority", "ReqNodeNotAvail", "Nodes")


class Trial(NamedTuple):
    # None if the trial proved nothing.
    outcome: str | None
    rivals: list[str]


class Claim(NamedTuple):
    partition: Partition
    qos: Qos


def outranks(centre: Centre, claim: Claim, job: Job) -> bool:
    partition, qos = claim
    if "PreemptType" not in centre.settings:
        return False
    if centre.settings["PreemptType"] == "preempt/qos":
        is_within = "WITHIN" in str(qos.settings.get("PreemptMode"))
        return job["QOS"] in qos.preempts or (is_within and job["QOS"] == qos.name)
    own = next(each for each in centre.partitions if each.name == job["Partition"])
    return partition.tier > own.tier


def rival_options(claim: Claim, kind: NodeKind, node: str) -> str:
    """Every CPU of the node, and little else: a suspended job keeps its memory."""
    partition, qos = claim
    options = f"-p {partition.name} -q {qos.name} -w {node} -t 5 --mem=10"
    options += f" -c {kind.usable_cpus}"
    if partition.qos and NEEDS_A_GPU in partition.qos.limits:
        options += " --gres=gpu:1"
    return options


def claims_on(centre: Centre, node: str) -> list[Claim]:
    return [
        Claim(partition, qos)
        for partition in centre.partitions
        for qos in centre.qos
        if partition.is_open
        and node in partition.nodes
        and partition.admits_qos(qos.name)
    ]


def stronger_claims(centre: Centre, job: Job) -> list[Claim]:
    claims = claims_on(centre, job["BatchHost"])
    return [claim for claim in claims if outranks(centre, claim, job)]


def choose_rivals(centre: Centre, job: Job) -> list[str]:
    """All that outrank the job. If none does, all that can ask for its node."""
    node = job["BatchHost"]
    claims = stronger_claims(centre, job) or claims_on(centre, node)
    kind = next(kind for kind in centre.kinds if node in kind.names)
    return [rival_options(claim, kind, node) for claim in claims]


def interruption(job: Job) -> str | None:
    if job["JobState"] == "SUSPENDED":
        return "suspend"
    if job["Restarts"] != "0" or job["JobState"] in ("PENDING", "REQUEUED"):
        return "requeue"
    if job["JobState"] == "PREEMPTED":
        return "cancel"
    return None


def send_rivals(cluster: Cluster, rivals: list[str]) -> list[str]:
    """The ids of those that Slurm accepts."""
    job_ids = []
    for options in rivals:
        command = ["sbatch", "--parsable", *options.split(), f"--wrap=./{PROGRAM}"]
        sent = cluster.run(*command, user=RIVAL)
        if sent.returncode == 0:
            job_ids.append(sent.stdout.strip())
    return job_ids


def try_to_preempt(cluster: Cluster, centre: Centre, job: Job) -> Trial:
    def victim() -> Job:
        records = show(cluster, job["JobId"])
        return next(each for each in records if each["JobId"] == job["JobId"])

    # Under `within`, only a job of higher priority preempts.
    cluster.admin(f"scontrol update JobId={job['JobId']} Priority=1")
    rivals = choose_rivals(centre, job)
    job_ids = send_rivals(cluster, rivals)
    if not job_ids:
        return Trial(None, rivals)

    states: list[Job] = []
    for passes in range(1, MOST_PASSES):
        await_pass(cluster)
        now = victim()
        is_stopping = now["JobState"] != "RUNNING"
        if is_stopping or now.get("PreemptTime", "None") != "None":
            wait_for("the preempted job", lambda: interruption(victim()) is not None)
            return Trial(interruption(victim()), rivals)
        if passes >= TRIAL_PASSES:
            states = [show(cluster, job_id)[0] for job_id in job_ids]
            if not any(has_started(state) for state in states):
                break
    was_kept_out = any(
        state["Reason"].startswith(WAITING_FOR_THE_NODE) for state in states
    )
    has_shared = any(has_started(state) for state in states)
    return Trial("none" if was_kept_out and not has_shared else None, rivals)
