"""Watches and clears the jobs of a live cluster."""

import re
import time

from slurm_lab import Cluster, wait_for

# What `scontrol show job` prints of one job or array task.
Job = dict[str, str]

# What is in use stands in brackets after each limit. Budgets, once spent, stay so.
USAGE = re.compile(r"\b(Grp|Max)(?!TRESMins|Wall)\w+=\S*\([1-9]")


def show(cluster: Cluster, job_id: str) -> list[Job]:
    """The job, or each record of an array."""
    lines = cluster.admin(f"scontrol -o show job {job_id}").splitlines()
    return [dict(re.findall(r"([\w/:]+)=(\S*)", line)) for line in lines if line]


def has_started(job: Job) -> bool:
    return job.get("NodeList", "") not in ("", "(null)")


def scheduler_passes(cluster: Cluster) -> int:
    """How often the main scheduler has been through the queue."""
    statistics = cluster.admin("sdiag")
    return int(re.findall(r"Total cycles:\s*(\d+)", statistics)[0])


def await_pass(cluster: Cluster) -> None:
    """Waits a second, and longer if the scheduler has not run meanwhile.

    So a busy machine delays an answer, and does not change it.
    """
    before = scheduler_passes(cluster)
    time.sleep(1)
    wait_for("the scheduler", lambda: scheduler_passes(cluster) > before)


def counts_usage(cluster: Cluster) -> bool:
    """Whether the controller holds any job or running resource against a limit."""
    limits = cluster.admin("scontrol show assoc_mgr flags=assoc,qos")
    return USAGE.search(limits) is not None


def clear(cluster: Cluster, *users: str) -> None:
    """Cancels their jobs in this order, and waits until the cluster is idle."""
    for user in users:
        cluster.admin(f"scancel --quiet --user={user}")
    wait_for("an empty queue", lambda: not cluster.admin("squeue --all -h -o %i"))
    # Slurm can go on counting a cancelled job, as when it was just being requeued.
    if counts_usage(cluster):
        cluster.admin("scontrol reconfigure")
        wait_for("a fresh count", lambda: not counts_usage(cluster))
        await_pass(cluster)
    wait_for("idle nodes", cluster.is_idle)
