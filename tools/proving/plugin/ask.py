"""A request, with who sends it."""

from dataclasses import dataclass, field

from ..chance import Dice
from ..request import PROGRAM, SCRIPT, Options, spell


@dataclass(frozen=True)
class Member:
    """A user that every Debian has, with a group of the same name."""

    user: str
    # The first is the default.
    accounts: tuple[str, ...]

    @property
    def sacctmgr_line(self) -> str:
        accounts = f"account={','.join(self.accounts)}"
        return f"add user {self.user} {accounts} defaultaccount={self.accounts[0]}"


@dataclass
class Ask:
    member: Member
    tool: str
    options: Options
    # Why it was drawn.
    path: str
    # It names something protected, so Slurm must refuse it whatever the checker says.
    is_forbidden: bool = False
    # The options as they are typed. By default, each in its long form.
    words: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if not self.words:
            self.words = [long_form(*option) for option in self.options.items()]

    def respelled(self, dice: Dice) -> "Ask":
        self.words = [spell(dice, *option) for option in self.options.items()]
        dice.shuffle(self.words)
        return self

    def with_options(self, options: Options) -> "Ask":
        return Ask(self.member, self.tool, options, self.path)

    @property
    def account(self) -> str:
        return str(self.options.get("account", self.member.accounts[0])).lower()

    @property
    def partitions(self) -> list[str]:
        named = str(self.options.get("partition", ""))
        return named.split(",") if named else []

    @property
    def command(self) -> str:
        last = SCRIPT if self.tool == "sbatch" else f"./{PROGRAM}"
        return " ".join([self.tool, *self.words, last])

    def __str__(self) -> str:
        return f"{self.member.user} of {self.member.accounts[0]}: {self.command}"


def long_form(name: str, value: str | int) -> str:
    return f"--{name}" if value == "" else f"--{name}={value}"
