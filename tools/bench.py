"""Measure clusterdocs beside its peers, and on growing input.

Usage: bench.py BINARY [SITE]

The peers are taken from PATH. BENCH_SCALE=0.01 shrinks the generated input, for a quick
trial.
"""

import http.client
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

POLICY = Path(__file__).resolve().parent.parent / "content/policies/essen.toml"
SCALE = float(os.environ.get("BENCH_SCALE", "1"))
SEED = 2026

PAGES_PER_FOLDER = 50
USERS_PER_GROUP = 20
EDITS = 5
EDIT_TIMEOUT_SECONDS = 60
POLL_SECONDS = 0.01
# macOS gives the peak in bytes, and Linux in KiB.
PEAK_UNITS_PER_MIB = 2**20 if sys.platform == "darwin" else 2**10

PEERS = {
    "Hugo, bare": ["hugo"],
    "Zensical": ["zensical", "build"],
    "Material for MkDocs": ["mkdocs", "build"],
}

MKDOCS_CONFIG = """\
site_name: Bench
theme: {name: material, features: [navigation.prune]}
markdown_extensions: [admonition, tables, pymdownx.highlight, pymdownx.superfences]
"""

HUGO_CONFIG = """\
contentDir = "docs"
disableKinds = ["taxonomy", "term", "rss"]
markup.highlight.noClasses = false
markup.goldmark.renderer.unsafe = true
"""

HUGO_LAYOUT = (
    "<!doctype html><title>{{ .Title }}</title>{{ .TableOfContents }}{{ .Content }}"
)

# Linux counts the parent's memory into a child's peak, so a bare interpreter does the
# spawning.
PROBE = """\
import os, sys, time

silence = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
start = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=[silence])
_, status, used = os.wait4(child, 0)
wall = time.perf_counter() - start
cpu = used.ru_utime + used.ru_stime
print(os.waitstatus_to_exitcode(status), cpu, wall, used.ru_maxrss)
"""

SCRIPT_HEADER = """\
#!/bin/bash
#SBATCH -p cpu_nodes -t 30 --mem=4G
#SBATCH --requeue
set -e
"""

SCRIPT_STEP = """\
if [ ! -f "out/{step}.csv" ]; then
  python run.py {step} > tmp/{step}.csv
  mv tmp/{step}.csv out/{step}.csv
fi
"""

SACCT_HEADER = (
    "JobID|JobName|Partition|State|ReqMem|MaxRSS|TotalCPU|Elapsed|Timelimit|AllocCPUS\n"
)


@dataclass
class Site:
    label: str
    folder: Path
    with_peers: bool


def scaled(*counts: int) -> list[int]:
    return [max(2, int(count * SCALE)) for count in counts]


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def write_file(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def measure(work: str, tool: str, folder: Path, command: list[str]) -> bool:
    """Print one row. A failure gets no figures: stopping early would look fast."""
    program, *arguments = command
    path = shutil.which(program)
    if path is None:
        print_row(work, tool, "not installed", "", "")
        return False
    probe = [sys.executable, "-I", "-S", "-c", PROBE, os.path.abspath(path), *arguments]
    done = subprocess.run(probe, cwd=folder, capture_output=True, text=True, check=True)
    status, cpu, wall, peak = map(float, done.stdout.split())
    if status != 0:
        print(done.stderr[-2000:], file=sys.stderr)
        print_row(work, tool, f"failed with status {status:.0f}", "", "")
        return False
    peak_mib = peak / PEAK_UNITS_PER_MIB
    print_row(work, tool, f"{cpu:.3f}", f"{wall:.3f}", f"{peak_mib:.0f}")
    return True


# Sites


def random_word(rng: random.Random) -> str:
    length = rng.randint(2, 9)
    return "".join(rng.choices("etaoinshrdlucmp", k=length))


def random_page(rng: random.Random, words: list[str], page_names: list[str]) -> str:
    """Headings, prose with links, two blocks of code and a table."""

    def prose(count: int) -> str:
        return " ".join(rng.choices(words, k=count))

    lines = [f"# {prose(3)}", ""]
    for _ in range(4):
        lines += [
            f"## {prose(3)}",
            "",
            f"{prose(80)} [{prose(2)}](../{rng.choice(page_names)}).",
            "",
        ]
    lines += [
        "```bash",
        f"for file in *.{prose(1)}; do",
        f'    echo "$file" {prose(4)}',
        "done",
        "```",
        "",
        "```python",
        f"def run_{prose(1)}(count):",
        f"    return [n * {rng.random()} for n in count]",
        "```",
        "",
        "| Name | Use |",
        "|---|---|",
    ]
    for _ in range(5):
        lines.append(f"| `{prose(1)}` | {prose(6)} |")
    return "\n".join(lines) + "\n"


def generate_site(folder: Path, pages: int) -> Path:
    """Write a start page, and random ones up to this many in all."""
    rng = random.Random(SEED)
    words = [random_word(rng) for _ in range(3000)]
    names = [
        f"part{page // PAGES_PER_FOLDER}/page{page}.md" for page in range(pages - 1)
    ]
    write_file(folder / "mkdocs.yml", MKDOCS_CONFIG)
    write_file(folder / "docs/index.md", "# Start\n")
    for name in names:
        write_file(folder / "docs" / name, random_page(rng, words, names))
    return folder


def copy_site(source: Path, folder: Path) -> Path:
    """Copy a site, without the plugins and overrides that not every tool can load."""
    shutil.copytree(
        source,
        folder,
        ignore=shutil.ignore_patterns(".git", "site"),
        copy_function=shutil.copyfile,
    )
    # The source may be read-only.
    for parent, _, _ in os.walk(folder):
        os.chmod(parent, 0o755)

    plugins_or_hooks = r"^(plugins|hooks):.*\n(?:(?:[ #-].*)?\n)*"
    overrides = r"^ +custom_dir:.*\n"
    config = (folder / "mkdocs.yml").read_text()
    config = re.sub(f"{plugins_or_hooks}|{overrides}", "", config, flags=re.MULTILINE)
    config = config.replace("materialx.emoji", "material.extensions.emoji")
    write_file(folder / "mkdocs.yml", config)
    return folder


def prepare_sites(folder: Path, given: list[str]) -> list[Site]:
    sites = []
    for source in given:
        copy = copy_site(Path(source), folder / "given")
        sites.append(Site("the given site", copy, with_peers=True))
    few, many = scaled(200, 2000)
    small = generate_site(folder / "small", few)
    large = generate_site(folder / "large", many)
    sites.append(Site("the small generated site", small, with_peers=False))
    sites.append(Site("the large generated site", large, with_peers=True))
    return sites


def adapt_to_hugo(folder: Path) -> None:
    write_file(folder / "hugo.toml", HUGO_CONFIG)
    write_file(folder / "layouts/all.html", HUGO_LAYOUT)
    # Hugo renders no other page in a folder that has an index.md.
    for index in list(folder.glob("docs/**/index.md")):
        index.rename(index.with_name("_index.md"))


def measure_builds(binary: str, site: Site) -> bool:
    pages = list(site.folder.rglob("docs/**/*.md"))
    work = f"Build {site.label}, {len(pages):,} pages"
    tools = {"clusterdocs": [binary, "build"]}
    if site.with_peers:
        tools |= PEERS
    succeeded = True
    for tool, command in tools.items():
        # A fresh copy, so that no tool finds a cache or another's output.
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(site.folder, Path(scratch) / "copy")
            if command == ["hugo"]:
                adapt_to_hugo(folder)
            succeeded &= measure(work, tool, folder, command)
    return succeeded


def connect(server: subprocess.Popen[str]) -> http.client.HTTPConnection:
    assert server.stdout
    address = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
    if address is None:
        sys.exit("clusterdocs serve did not start")
    port = int(address[1])
    return http.client.HTTPConnection("127.0.0.1", port, timeout=EDIT_TIMEOUT_SECONDS)


def time_edit(
    connection: http.client.HTTPConnection, source: Path, address: str, word: str
) -> float:
    """The seconds from writing a word into the page until the server shows it."""
    start = time.perf_counter()
    write_file(source, f"# Edited\n\n{word}\n")
    while time.perf_counter() - start <= EDIT_TIMEOUT_SECONDS:
        time.sleep(POLL_SECONDS)
        connection.request("GET", address)
        if word.encode() in connection.getresponse().read():
            return time.perf_counter() - start
    sys.exit("clusterdocs serve did not show an edit within a minute")


def measure_edits(binary: str, site: Site) -> None:
    source = site.folder / "docs/edited.md"
    write_file(source, "# Edited\n")
    command = [binary, "serve", str(site.folder), "--port", "0"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            connection = connect(server)
            words = [f"revision{edit}" for edit in range(EDITS)]
            edits = [time_edit(connection, source, "/edited/", word) for word in words]
            # A new page rebuilds the whole site.
            additions = [
                time_edit(connection, source.with_stem(word), f"/{word}/", f"new{word}")
                for word in words
            ]
        finally:
            server.terminate()
    for change, delays in (("an edit", edits), ("a new page", additions)):
        work = f"Show {change}, {site.label}, median of {EDITS}"
        print_row(work, "clusterdocs serve", "", f"{statistics.median(delays):.3f}", "")


# Commands


def job_script(lines: int) -> str:
    steps = (lines - SCRIPT_HEADER.count("\n")) // SCRIPT_STEP.count("\n")
    body = "".join(SCRIPT_STEP.format(step=step) for step in range(steps))
    return SCRIPT_HEADER + body


def sacct_output(rng: random.Random, rows: int) -> str:
    """Two rows for each job: its own, and that of its batch step."""
    text = SACCT_HEADER
    for job in range(1, rows // 2 + 1):
        cpu = f"{rng.randint(10, 59)}:00.000"
        elapsed = f"00:{rng.randint(20, 59)}:00"
        memory = f"{rng.randint(1, 16000)}M"
        name = f"run{job % 50}"
        text += f"{job}|{name}|cpu_nodes|COMPLETED|16G||{cpu}|{elapsed}|02:00:00|4\n"
        text += f"{job}.batch|batch||COMPLETED||{memory}|{cpu}|{elapsed}||4\n"
    return text


def sshare_output(rng: random.Random, users: int) -> str:
    usage = [rng.randint(1, 10**8) for _ in range(users)]
    text = f"Account|User|RawShares|RawUsage\nroot|||{sum(usage)}\n"
    for user in range(users):
        group = f"g{user // USERS_PER_GROUP}"
        if user % USERS_PER_GROUP == 0:
            shares = rng.randint(1, 9)
            group_usage = sum(usage[user : user + USERS_PER_GROUP])
            text += f" {group}||{shares}|{group_usage}\n"
        text += f"  {group}|u{user}|1|{usage[user]}\n"
    return text


def measure_commands(binary: str, folder: Path) -> bool:
    def run(work: str, text: str, subcommand: str, *options: str) -> bool:
        write_file(folder / "input", text)
        command = [binary, subcommand, "input", *options]
        return measure(work, f"clusterdocs {subcommand}", folder, command)

    rng = random.Random(SEED)
    succeeded = True
    for lines in scaled(200, 2000, 20000):
        succeeded &= run(f"Script, {lines:,} lines", job_script(lines), "check")
    for rows in scaled(10000, 100000):
        succeeded &= run(f"sacct, {rows:,} rows", sacct_output(rng, rows), "explain")
    for users in scaled(1000, 10000):
        tree = sshare_output(rng, users)
        first_user = ["--account", "g0", "--user", "u0"]
        succeeded &= run(f"sshare, {users:,} users", tree, "fairshare", *first_user)
    return succeeded


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary = os.path.abspath(sys.argv[1])
    os.environ["CLUSTERDOCS_POLICY"] = str(POLICY)
    print_row("Work", "Tool", "CPU s", "Wall s", "Peak MiB")
    print_row("---", "---", "---:", "---:", "---:")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        succeeded = measure_commands(binary, folder)
        for site in prepare_sites(folder, sys.argv[2:]):
            succeeded &= measure_builds(binary, site)
            measure_edits(binary, site)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
