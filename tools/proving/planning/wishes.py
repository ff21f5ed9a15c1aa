"""What researchers ask the planner for."""

from dataclasses import dataclass

from ..chance import Dice

# It prints one line, from which the shape of its job can be read.
PROGRAM = "report"
WORK = {"threads": 4, "mpi": 3, "array": 2, "training": 3, "shell": 1}
ARRAY_TASKS = 3
MINUTES = [10, 30, 60, 120, 121, 240, 600, 1440, 2880, 7200]


@dataclass
class Wish:
    work: str
    cpus: int
    mib: int
    gpus: int
    minutes: int
    nodes: int
    answers: str

    @property
    def tasks(self) -> int:
        return ARRAY_TASKS if self.work == "array" else 1

    @property
    def flags(self) -> list[str]:
        flags = [f"--work={self.work}", f"--cpus={self.cpus}", f"--mem={self.mib}M"]
        flags += [f"--gpus={self.gpus}", f"--time={self.minutes}"]
        flags += [f"--nodes={self.nodes}", f"--answers={self.answers}"]
        if self.work == "array":
            flags.append(f"--tasks={self.tasks}")
        if self.work != "shell":
            # On several nodes, only a command that knows of them is launched on each.
            flags.append(f'--command=./{PROGRAM} "$MASTER_ADDR"')
        return flags


def draw_wish(dice: Dice) -> Wish:
    work = dice.weighted(WORK)
    is_training = work == "training"
    nodes = 2 if is_training and dice.chance(0.25) else 1
    gpus = dice.choice([1, 1, 2]) if is_training or dice.chance(0.1) else 0
    cpus = dice.choice([2, 7, 16, 48] if work == "mpi" else [1, 2, 3, 8, 16, 32])
    return Wish(
        work=work,
        cpus=cpus * nodes,
        mib=cpus * dice.choice([500, 1024, 2048, 4096, 8192]),
        gpus=gpus * nodes,
        minutes=dice.choice(MINUTES),
        nodes=nodes,
        answers=dice.weighted({"---": 3, "yyy": 2, "n--": 1}),
    )
