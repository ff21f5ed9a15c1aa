"""Tries what no recording can: the commands that talk to a live cluster.

It runs inside tools/slurm_host.sh.

Usage: python3 -m proving.commands BINARY SEED COMMAND

COMMAND is the one with which a user prints their associations.
"""

import sys

from slurm_lab import USER, Cluster, laboratory, slurm_release

from .chance import Dice
from .configure import start
from .draw_centre import draw_centre
from .engine import OWN_ASSOCIATIONS, POLICY
from .recording import OUTPUTS, Failure

# No drawn partition has this limit.
NEW_MINUTES = 7


def expect(cluster: Cluster, code: int, *command: str, user: str | None = None) -> str:
    done = cluster.run(*command, user=user)
    if done.returncode != code:
        raise Failure(
            f"`{' '.join(command)}` exits {done.returncode}, not {code}: "
            f"{done.stdout}{done.stderr}"
        )
    return done.stdout


def drift_is_named(binary: str, cluster: Cluster, partition: str) -> None:
    importing = [binary, "policy", "import", "--live", "--publish", partition]
    (cluster.folder / POLICY).write_text(expect(cluster, 0, *importing))
    diff = [binary, "policy", "diff", "--live", "--policy", POLICY]
    expect(cluster, 0, *diff)
    cluster.admin(f"scontrol update PartitionName={partition} MaxTime={NEW_MINUTES}")
    drift = expect(cluster, 1, *diff)
    if not any(partition in line and "max_time" in line for line in drift.splitlines()):
        raise Failure(f"`policy diff` misses the new MaxTime of {partition}: {drift}")


def table(text: str) -> list[dict[str, str]]:
    header, *rows = (line.split("|") for line in text.splitlines())
    return [dict(zip(header, row, strict=True)) for row in rows]


def user_sees_own_rows(
    binary: str, cluster: Cluster, command: str, default_account: str
) -> None:
    """They must be what the admin sees of that user, inherited limits included."""
    text = expect(cluster, 0, *command.replace("$USER", USER).split(), user=USER)
    own = table(text)
    if {row.pop("Def Acct") for row in own} != {default_account}:
        raise Failure(f"the default account {default_account} is not in: {text}")
    every = table(cluster.admin(OUTPUTS["assoc.txt"]))
    expected = {
        tuple(row[title] for title in own[0]) for row in every if row["User"] == USER
    }
    if {tuple(row.values()) for row in own} != expected:
        raise Failure(f"the user's rows are not {expected}, but: {text}")
    (cluster.folder / OWN_ASSOCIATIONS).write_text(text)
    expect(cluster, 0, binary, "check", "--assoc", OWN_ASSOCIATIONS, "--paste=-t 1")


def main() -> None:
    binary, seed, command = sys.argv[1:]
    centre = draw_centre(Dice(int(seed)))
    with laboratory() as lab:
        cluster = start(lab, centre)
        try:
            default_account = centre.memberships[0].account.name
            user_sees_own_rows(binary, cluster, command, default_account)
            drift_is_named(binary, cluster, centre.partitions[0].name)
        except Failure as failure:
            sys.exit(f"Slurm {slurm_release()}: {failure}")
    print(f"Slurm {slurm_release()}: --live and the command for --assoc work")


if __name__ == "__main__":
    main()
