"""Compare a site's pages with those that MkDocs builds from the same sources.

Usage: compare.py BINARY SITE [REFERENCE]

REFERENCE is a folder that MkDocs has built, with whatever plugins the site needs.
Without it, both tools build a copy of the site that has no plugins, hooks or overrides.
docs/measurements.md says when two pages agree.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

from bench import copy_site

SHARE_OF_WORDS = 0.99
COUNTED = ["pre", "table"]
UNREAD = {"script", "style", "svg"}
CODE = {"pre", "code"}
HEADINGS = {f"h{level}" for level in range(1, 7)}
WITHIN_WORDS = {
    "a",
    "abbr",
    "b",
    "code",
    "em",
    "i",
    "mark",
    "span",
    "strong",
    "sub",
    "sup",
}
# Material sets line numbers in a table, and asks for feedback inside the article.
FURNITURE = re.compile(
    r'<td class="linenos">.*?</td>|<table class="highlighttable">'
    r'|<form class="md-feedback".*?</form>',
    re.DOTALL,
)
WORD = re.compile(r"[^\W\d_]{2,}")
# Of a link that MkDocs leaves as text without a plugin.
LINK_TARGET = re.compile(r"\]\[[^\s\]]*\]")
SYNTAX = re.compile(r'!!! \w|\?\?\?\+? \w|=== "|--8<--|```|\{[:%{]|\{ ?[.#]\w')


class Article(HTMLParser):
    def __init__(self, file: Path) -> None:
        super().__init__()
        self.anchors: set[str] = set()
        self.heading_anchors: set[str] = set()
        self.elements: Counter[str] = Counter()
        self.depths: Counter[str] = Counter()
        self.text = ""
        self.prose = ""
        page = file.read_text(errors="replace")
        start, end = page.find("<article"), page.rfind("</article>")
        self.feed(FURNITURE.sub("", page[start:end] if start >= 0 else ""))

    def is_in(self, names: set[str]) -> bool:
        return any(self.depths[name] > 0 for name in names)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.elements[tag] += 1
        self.depths[tag] += 1
        self.text += "" if tag in WITHIN_WORDS else " "
        anchor = dict(attrs).get("id")
        if anchor:
            self.anchors.add(anchor)
        if anchor and tag in HEADINGS:
            self.heading_anchors.add(anchor)

    def handle_endtag(self, tag: str) -> None:
        if self.depths[tag] > 0:
            self.depths[tag] -= 1
        self.text += "" if tag in WITHIN_WORDS else " "

    def handle_data(self, data: str) -> None:
        if not self.is_in(UNREAD):
            self.text += data
        if not self.is_in(UNREAD | CODE):
            self.prose += data

    def words(self) -> Counter[str]:
        return Counter(WORD.findall(LINK_TARGET.sub(" ", self.text)))


def faults(theirs: Article, ours: Article) -> list[str]:
    found = []
    missing_anchors = sorted(theirs.heading_anchors - ours.anchors)
    if missing_anchors:
        found.append(f"lacks the anchor {missing_anchors[0]}")
    words = theirs.words()
    kept = (words & ours.words()).total()
    if kept < SHARE_OF_WORDS * words.total():
        found.append(f"has {kept} of {words.total()} words")
    for name in COUNTED:
        if ours.elements[name] < theirs.elements[name]:
            found.append(
                f"has {ours.elements[name]} of {theirs.elements[name]} <{name}>"
            )
    if len(SYNTAX.findall(ours.prose)) > len(SYNTAX.findall(theirs.prose)):
        found.append("shows more syntax as text")
    return found


def report(reference: Path, built: Path) -> None:
    """Redirects and other pages without an article are not counted."""
    agreeing = total = 0
    for file in sorted(reference.rglob("*.html")):
        name = file.relative_to(reference)
        theirs = Article(file)
        if not theirs.elements or name == Path("404.html"):
            continue
        own = built / name
        found = faults(theirs, Article(own)) if own.exists() else ["is missing"]
        total += 1
        if found:
            print(f"{name} {', '.join(found)}")
        else:
            agreeing += 1
    print(f"{agreeing} of {total} pages agree")


def run(*command: str | Path, folder: Path) -> None:
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    binary, site, *given = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        reference = given[0] if given else scratch / "theirs"
        if not given:
            site = copy_site(site, scratch / "source")
            run("mkdocs", "build", "--site-dir", reference, folder=site)
        run(binary, "build", "--out", scratch / "ours", folder=site)
        report(reference, scratch / "ours")


if __name__ == "__main__":
    main()
