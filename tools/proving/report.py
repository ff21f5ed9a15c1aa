"""Lists the differences, sums them up, and holds the sums against the targets."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from .differences import Difference, is_vague
from .recording import one_line, release_of
from .replay import Result

# The targets are shares of a run of at least this size.
FULL_RUN = 6000
WRONG_VERDICTS_IN_A_THOUSAND = 2
DEPENDS_IN_A_THOUSAND = 30


class Target(NamedTuple):
    what: str
    found: int
    most: int

    @property
    def holds(self) -> bool:
        return self.found <= self.most

    def __str__(self) -> str:
        outcome = "holds" if self.holds else "MISSED"
        return f"{outcome}: {self.what}: {self.found}, of at most {self.most}"


def having(results: list[Result], kind: Difference) -> list[Result]:
    return [result for result in results if kind in result.differences]


def codes(result: Result) -> set[str]:
    return {finding["code"] for finding in result.ours["findings"]}


def print_differences(
    results: list[Result], kinds: set[Difference], code: str | None
) -> None:
    for result in results:
        if code and code not in codes(result):
            continue
        where = f"{result.recording.name}:{result.line}"
        for kind, details in result.differences.items():
            if kind in kinds:
                print(f"{where} | {kind.value} | {one_line(result.case)} | {details}")


def print_groups(results: list[Result], name_of: Callable[[Result], str]) -> None:
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(name_of(result), []).append(result)
    for name, group in sorted(groups.items()):
        counts = [(len(having(group, kind)), kind.value) for kind in Difference]
        found = [f"{count} {kind}" for count, kind in counts if count]
        print(f"{name}: {len(group)} requests; {', '.join(found) or 'no difference'}")


def by_code(open_answers: list[Result], results: list[Result]) -> str:
    """The JSON does not say which finding left an answer open.

    It is none of those that an answer of `runs` has too, unless there is no other.
    """
    runs = [result for result in results if result.ours["verdict"] == "runs"]
    harmless = {code for result in runs for code in codes(result)}
    counts: Counter[str] = Counter()
    for result in open_answers:
        counts.update(sorted(codes(result) - harmless or codes(result)))
    return ", ".join(f"{code} {count}" for code, count in counts.most_common())


def print_depends(results: list[Result]) -> None:
    withheld = having(results, Difference.WITHHELD)
    others = having(results, Difference.DEPENDS)
    print(f"depends: {share(withheld + others, results)}")
    for what, group in (("naming what import withheld", withheld), ("others", others)):
        print(f"  {what}: {share(group, results)}")
        if group:
            print(f"    {by_code(group, results)}")


def share(part: list[Result], whole: list[Result]) -> str:
    return f"{len(part)} ({len(part) / max(len(whole), 1):.2%})"


def print_totals(results: list[Result]) -> None:
    release = cache(release_of)
    print_groups(results, lambda result: result.recording.name)
    print_groups(results, lambda result: f"Slurm {release(result.recording)}")

    answers = [result.case["slurm"] for result in results]
    verdicts = Counter(answer["verdict"] for answer in answers)
    clusters = len({result.recording for result in results})
    print(
        f"\n{clusters} clusters, {len(results)} requests: {verdicts['runs']} run, "
        f"{verdicts['never-starts']} never start, {verdicts['refused']} refused"
    )
    print(f"wrong verdicts: {share(having(results, Difference.VERDICT), results)}")
    print_depends(results)
    trials = [answer["preemptible"] for answer in answers if "preemptible" in answer]
    print(
        f"preempted: {len(trials) - trials.count('none')} in {len(trials)} trials, "
        f"{len(having(results, Difference.CALLED_SAFE))} of them called safe"
    )
    running = [
        result
        for result in results
        if result.ours["verdict"] == result.case["slurm"]["verdict"] == "runs"
    ]
    vague = [result for result in running if is_vague(result.ours)]
    print(
        f"of {len(running)} that both run: "
        f"{share(having(running, Difference.FIGURE), running)} with a wrong figure, "
        f"{share(vague, running)} with a range or an open one"
    )
    print(
        f"right verdict for another cause: {len(having(results, Difference.CAUSE))}; "
        f"cause not in the table: {len(having(results, Difference.UNLISTED_CAUSE))}\n"
    )


def targets(results: list[Result], forbidden: set[Difference]) -> list[Target]:
    """A short run is too small for a share of wrong verdicts, so it may have none.

    One cluster with a withheld name would decide its share of `depends`, so those
    answers do not count there.
    """
    counts = Counter(kind for result in results for kind in result.differences)
    most_depends = len(results) * DEPENDS_IN_A_THOUSAND // 1000
    if len(results) >= FULL_RUN:
        most_wrong = len(results) * WRONG_VERDICTS_IN_A_THOUSAND // 1000
        every_depends = counts[Difference.DEPENDS] + counts[Difference.WITHHELD]
        depends = Target("depends", every_depends, most_depends)
    else:
        most_wrong = 0
        what = "depends that name nothing withheld"
        depends = Target(what, counts[Difference.DEPENDS], most_depends)
    return [
        Target("wrong verdicts", counts[Difference.VERDICT], most_wrong),
        depends,
        Target("preempted but called safe", counts[Difference.CALLED_SAFE], 0),
        *(
            Target(f"differences of the kind `{kind.value}`", counts[kind], 0)
            for kind in Difference
            if kind in forbidden
        ),
    ]
