"""Puts requests and updates to both Slurm and the checker, and counts what happens."""

from dataclasses import dataclass

from slurm_lab import slurm_release

from ..chance import Dice
from ..jobs import Job, show
from ..recording import Json
from ..request import PROGRAM, SCRIPT
from .ask import Ask
from .compare import codes, differences, flat, is_left_open
from .draw_updates import WEIGHTS, Choices, draw_update
from .queue import Queue, Sent
from .site import Site
from .tally import Tally
from .updates import Outcome, judge_refused, judge_taken

DIFFER = "DIFFER"
UPDATES_OF_A_JOB = 3
# What an update can change, and a rule can see.
SHOWN = (
    "Partition QOS Account TimeLimit Requeue NumNodes NumCPUs NumTasks CPUs/Task "
    "NtasksPerN:B:S:C MinCPUsNode MinMemoryNode MinMemoryCPU MemPerTres CpusPerTres "
    "TresPerJob TresPerNode TresPerSocket TresPerTask OverSubscribe Exclusive JobName "
    "Reservation Features"
).split()


def summary(job: Job) -> str:
    return " ".join(f"{key}={job[key]}" for key in SHOWN if key in job)


@dataclass
class Bench:
    site: Site
    queue: Queue
    tally: Tally
    # The table in which requests are counted.
    title: str
    # Tells the reader of a fault which policy it is about.
    place: str

    def report(self, *lines: object) -> str:
        return "\n    ".join([f"{slurm_release()} {self.place}", *map(str, lines)])

    def fault(self, *lines: object) -> None:
        self.tally.faults.append(self.report(*lines))

    def trial(self, name: str, holds: bool, *details: object) -> None:
        self.tally.count(f"{self.title}: trials", name, "hold" if holds else DIFFER)
        if not holds:
            self.fault(f"not so: {name}", *details)

    def note_lua_errors(self, *context: object) -> None:
        for error in self.queue.new_lua_errors():
            self.fault(*context, error)

    def send(self, ask: Ask) -> Sent:
        sent = self.queue.send(ask)
        self.note_lua_errors(ask)
        return sent

    def agrees_once_named(self, sent: Sent) -> bool:
        """The checker leaves open the name that Slurm gives a job without one."""
        ask = sent.ask
        if "job-name" in ask.options:
            return False
        name = SCRIPT if ask.tool == "sbatch" else PROGRAM
        named = ask.with_options(ask.options | {"job-name": name})
        ours = self.site.check(self.queue.cluster, named)
        return not differences(self.site, ours, sent)

    def compare(self, sent: Sent) -> Json:
        ours = self.site.check(self.queue.cluster, sent.ask)
        sides = [
            f"checker: {ours['verdict']} {codes(ours)} {flat(ours['summary'])}",
            f"Slurm: {flat(sent.message)} {summary(sent.job or {})}",
        ]
        column = sent.verdict
        wrong = differences(self.site, ours, sent)
        if wrong and not self.agrees_once_named(sent):
            column = DIFFER
            self.fault(sent.ask, *wrong, *sides)
        elif wrong or is_left_open(self.site, ours, sent):
            column = "depends"
            self.tally.remarks.append(self.report(sent.ask, *sides))
        self.tally.count(self.title, sent.ask.path, column)
        return ours

    def try_requests(self, asks: list[Ask]) -> list[tuple[Sent, Json]]:
        with self.queue.paused():
            batch = [self.send(ask) for ask in asks]
            self.queue.run_all(batch)
        return [(sent, self.compare(sent)) for sent in batch]

    def try_updates(self, dice: Dice, choices: Choices, asks: list[Ask]) -> None:
        self.tally.expect(f"{self.title}: updates", list(WEIGHTS))
        with self.queue.paused():
            for ask in asks:
                # Its own dice, so that one job's fate changes no other's updates.
                self.update_job(Dice(dice.random()), choices, self.send(ask))

    def update_job(self, dice: Dice, choices: Choices, sent: Sent) -> None:
        cluster = self.queue.cluster
        story = [str(sent.ask)]
        for _ in range(UPDATES_OF_A_JOB):
            if sent.job is None:
                return
            job_id = sent.job["JobId"]
            update = draw_update(dice, choices, sent.ask, sent.job)
            command = ["scontrol", "update", f"JobId={job_id}", *update.words]
            done = cluster.run(*command, user=sent.ask.member.user)
            step = f"scontrol update {' '.join(update.words)}"
            self.note_lua_errors(*story, step)
            job = show(cluster, job_id)[0]
            # Slurm can fail after it has changed a part.
            if summary(job) != summary(sent.job):
                story.append(f"{step}: {flat(done.stderr) or 'taken'}")
                if done.returncode != 0:
                    update.readings.append(sent.ask.options)
                outcome, options, details = judge_taken(
                    self.site, cluster, sent, update, job
                )
                if outcome == Outcome.WAY_ROUND:
                    self.fault(*story, f"Slurm: {summary(job)}", details)
                if outcome == Outcome.NOT_JUDGED:
                    self.tally.remarks.append(self.report(*story, details))
                is_fair = outcome == Outcome.FAIR
                sent = Sent(
                    sent.ask.with_options(options), "", job if is_fair else None
                )
            elif done.returncode != 0:
                outcome = judge_refused(self.site, cluster, sent, update)
                if outcome == Outcome.NEEDLESSLY_REFUSED:
                    refusal = f"{step}: {flat(done.stderr)}"
                    self.tally.remarks.append(self.report(*story, refusal))
            else:
                continue
            field = next(iter(update.fields))
            self.tally.count(f"{self.title}: updates", field, outcome.value)
