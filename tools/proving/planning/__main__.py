"""Carries out one order. It runs inside tools/slurm_host.sh.

Usage: python3 -m proving.planning FOLDER
"""

import tomllib
from pathlib import Path

from slurm_lab import USER, laboratory

from ..chance import Dice
from ..configure import start
from ..draw_centre import draw_centre
from ..engine import OWN_ASSOCIATIONS, POLICY
from ..plugin import essen
from ..plugin.ask import Ask
from ..plugin.essen_proof import shipped_site, with_release
from ..plugin.order import Order, carry_out
from ..plugin.site import associations_file, save_associations
from ..plugin.tally import Tally
from ..recording import Failure
from .running import install_program
from .trial import Trial
from .wishes import WORK, draw_wish

DRAWN = "Plans on drawn clusters"
AT_ESSEN = "Plans at Essen"


def on_drawn_cluster(order: Order, folder: Path, tally: Tally) -> None:
    """The policy is imported, and the user gives their associations."""
    (seed,) = order.seeds
    binary = folder / order.binary
    dice = Dice(f"plans {seed}")
    tally.expect(DRAWN, list(WORK))
    with laboratory() as lab:
        cluster = start(lab, draw_centre(Dice(seed)))
        install_program(cluster)
        imported = cluster.run(str(binary), "policy", "import", "--live")
        if imported.returncode != 0:
            raise Failure(f"policy import: {imported.stderr}")
        rows = cluster.admin(order.associations_command.replace("$USER", USER))
        for place in (cluster.folder, folder):
            (place / POLICY).write_text(imported.stdout)
            (place / OWN_ASSOCIATIONS).write_text(rows)
        counts_memory = not tomllib.loads(imported.stdout)["slurm"].get(
            "ignores_memory"
        )
        trial = Trial(binary, cluster, tally, DRAWN, f"seed {seed}", counts_memory)
        flags = [f"--policy={POLICY}", f"--assoc={OWN_ASSOCIATIONS}"]
        for _ in range(order.requests):
            trial.try_wish(USER, draw_wish(dice), flags)


def at_essen(order: Order, folder: Path, tally: Tally) -> None:
    """Slurm runs the exported plugin, and each user answers the facts truly."""
    (seed,) = order.seeds
    shipped = shipped_site(order, folder)
    site = with_release(shipped, order.release)
    dice = Dice(f"essen plans {seed}")
    tally.expect(AT_ESSEN, list(WORK))
    with laboratory(essen.SLURM_USER) as lab:
        cluster = essen.start(lab, shipped).cluster
        install_program(cluster)
        save_associations(cluster, essen.MEMBERS, order.associations_command)
        trial = Trial(site.binary, cluster, tally, AT_ESSEN, f"Essen, seed {seed}")
        trial.hidden = site.labels
        trial.public_qos = {real: name for name, real in site.table["qos"].items()}
        for _ in range(order.requests):
            member = dice.choice([essen.OWNER, essen.BORROWER, essen.OUTSIDER])
            flags = [f"--policy={site.policy}", f"--assoc={associations_file(member)}"]
            for name, holds in essen.facts(Ask(member, "", {}, "")).items():
                flags.append(f"--fact={name}={'yes' if holds else 'no'}")
            # The policy does not say how many nodes there are, and here one has GPUs.
            wish = draw_wish(dice)
            wish.nodes = 1
            trial.try_wish(member.user, wish, flags)


if __name__ == "__main__":
    carry_out({"drawn": on_drawn_cluster, "essen": at_essen})
