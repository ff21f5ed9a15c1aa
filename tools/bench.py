"""Measure clusterdocs beside its peers, and on growing input. Usage: bench.py BINARY [SITE]

The peers are taken from PATH. BENCH_SCALE=0.01 shrinks the generated input, for a quick trial.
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
from pathlib import Path

POLICY = str(Path(__file__).resolve().parent.parent / "content/policies/essen.toml")
SCALE = float(os.environ.get("BENCH_SCALE", "1"))
CONFIG = """site_name: Bench
theme: {name: material, features: [navigation.prune]}
markdown_extensions: [admonition, tables, pymdownx.highlight, pymdownx.superfences]
"""
HUGO = {
    "hugo.toml": 'contentDir = "docs"\ndisableKinds = ["taxonomy", "term", "rss"]\nmarkup.highlight.noClasses = false\n'
    "markup.goldmark.renderer.unsafe = true\n",
    "layouts/all.html": "<!doctype html><title>{{ .Title }}</title>{{ .TableOfContents }}{{ .Content }}",
}
# Linux counts the parent's memory into a child's peak, so a bare interpreter does the spawning.
PROBE = """import os, sys, time
start = time.perf_counter()
_, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ,
    file_actions=[(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]), 0)
print(os.waitstatus_to_exitcode(status), used.ru_utime + used.ru_stime, time.perf_counter() - start, used.ru_maxrss)
"""


def sizes(*counts: int) -> list[int]:
    return [max(2, int(count * SCALE)) for count in counts]


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def write(folder: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def measure(work: str, tool: str, folder: Path, program: str, *arguments: str) -> bool:
    """Print one row. A failure gets no figures, since stopping early would look fast."""
    path = shutil.which(program)
    if path is None:
        row(work, tool, "not installed", "", "")
        return False
    probe = [sys.executable, "-I", "-S", "-c", PROBE, os.path.abspath(path), *arguments]
    done = subprocess.run(probe, cwd=folder, capture_output=True, text=True, check=True)
    status, cpu, wall, peak = map(float, done.stdout.split())
    if status:
        print(done.stderr[-2000:], file=sys.stderr)
        row(work, tool, f"failed with status {status:.0f}", "", "")
    else:
        row(work, tool, f"{cpu:.3f}", f"{wall:.3f}", f"{peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f}")
    return not status


def generate(folder: Path, pages: int) -> Path:
    rng = random.Random(2026)
    words = ["".join(rng.choices("etaoinshrdlucmp", k=rng.randint(2, 9))) for _ in range(3000)]
    names = [f"part{page // 50}/page{page}.md" for page in range(pages)]

    def prose(count: int) -> str:
        return " ".join(rng.choices(words, k=count))

    write(folder, {"mkdocs.yml": CONFIG, "docs/index.md": "# Start\n"})
    for name in names:
        text = f"# {prose(3)}\n\n"
        text += "".join(f"## {prose(3)}\n\n{prose(80)} [{prose(2)}](../{rng.choice(names)}).\n\n" for _ in range(4))
        text += f'```bash\nfor file in *.{prose(1)}; do\n    echo "$file" {prose(4)}\ndone\n```\n\n'
        text += f"```python\ndef run_{prose(1)}(count):\n    return [n * {rng.random()} for n in count]\n```\n\n"
        text += "| Name | Use |\n|---|---|\n" + "".join(f"| `{prose(1)}` | {prose(6)} |\n" for _ in range(5))
        write(folder, {f"docs/{name}": text})
    return folder


def copy_site(source: Path, folder: Path) -> Path:
    """Copy a site, without the plugins and theme overrides that not every tool can load."""
    shutil.copytree(source, folder, ignore=shutil.ignore_patterns(".git", "site"), copy_function=shutil.copyfile)
    for parent, _, _ in os.walk(folder):
        os.chmod(parent, 0o755)
    config = (folder / "mkdocs.yml").read_text()
    config = re.sub(r"(?m)^(plugins|hooks):.*\n(?:(?:[ #-].*)?\n)*|^ +custom_dir:.*\n", "", config)
    write(folder, {"mkdocs.yml": config.replace("materialx.emoji", "material.extensions.emoji")})
    return folder


def builds(binary: str, kind: str, site: Path, peers: bool) -> bool:
    work = f"Build {kind}, {len(list(site.rglob('docs/**/*.md'))):,} pages"
    tools = {"clusterdocs": [binary, "build"]}
    if peers:
        tools |= {"Hugo, bare": ["hugo"], "Zensical": ["zensical", "build"], "Material for MkDocs": ["mkdocs", "build"]}
    fine = True
    for tool, command in tools.items():
        # A fresh copy, so that no tool finds a cache or another's output.
        with tempfile.TemporaryDirectory() as scratch:
            folder = shutil.copytree(site, Path(scratch) / "copy")
            if command == ["hugo"]:
                write(folder, HUGO)
                # Hugo renders no other page in a folder that has an index.md.
                for index in list(folder.glob("docs/**/index.md")):
                    index.rename(index.with_name("_index.md"))
            fine &= measure(work, tool, folder, *command)
    return fine


def edit_delay(binary: str, kind: str, site: Path) -> None:
    write(site, {"docs/edited.md": "# Edited\n"})
    command = [binary, "serve", str(site), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            port = re.search(r"127\.0\.0\.1:(\d+)", server.stdout.readline())
            if port is None:
                sys.exit("clusterdocs serve did not start")
            connection = http.client.HTTPConnection("127.0.0.1", int(port[1]), timeout=60)
            delays = []
            for edit in range(5):
                start, page = time.perf_counter(), b""
                write(site, {"docs/edited.md": f"# Edited\n\nrevision{edit}\n"})
                while f"revision{edit}".encode() not in page:
                    if time.perf_counter() - start > 60:
                        sys.exit("clusterdocs serve did not show an edit within a minute")
                    time.sleep(0.01)
                    connection.request("GET", "/edited/")
                    page = connection.getresponse().read()
                delays.append(time.perf_counter() - start)
        finally:
            server.terminate()
    row(f"Edit to new page, {kind}, median of 5", "clusterdocs serve", "", f"{statistics.median(delays):.3f}", "")


def commands(binary: str, folder: Path) -> bool:
    rng = random.Random(2026)
    results = []

    def run(work: str, text: str, command: str, *options: str) -> None:
        write(folder, {"input": text})
        results.append(measure(work, f"clusterdocs {command}", folder, binary, command, "input", *options))

    for count in sizes(200, 2000, 20000):
        step = 'if [ ! -f "out/{0}.csv" ]; then\n  python run.py {0} > tmp/{0}.csv\n  mv tmp/{0}.csv out/{0}.csv\nfi\n'
        text = "#!/bin/bash\n#SBATCH -p cpu_nodes -t 30 --mem=4G\n#SBATCH --requeue\nset -e\n"
        run(f"Script, {count:,} lines", text + "".join(map(step.format, range(count // 4 - 1))), "check")
    for count in sizes(10000, 100000):
        text = "JobID|JobName|Partition|State|ReqMem|MaxRSS|TotalCPU|Elapsed|Timelimit|AllocCPUS\n"
        for job in range(1, count // 2 + 1):
            used = f"{rng.randint(10, 59)}:00.000|00:{rng.randint(20, 59)}:00"
            text += f"{job}|run{job % 50}|cpu_nodes|COMPLETED|16G||{used}|02:00:00|4\n"
            text += f"{job}.batch|batch||COMPLETED||{rng.randint(1, 16000)}M|{used}||4\n"
        run(f"sacct, {count:,} rows", text, "explain")
    for count in sizes(1000, 10000):
        usage = [rng.randint(1, 10**8) for _ in range(count)]
        text = f"Account|User|RawShares|RawUsage\nroot|||{sum(usage)}\n"
        for user in range(count):
            if user % 20 == 0:
                text += f" g{user // 20}||{rng.randint(1, 9)}|{sum(usage[user : user + 20])}\n"
            text += f"  g{user // 20}|u{user}|1|{usage[user]}\n"
        run(f"sshare, {count:,} users", text, "fairshare", "--account", "g0", "--user", "u0")
    return all(results)


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary = os.path.abspath(sys.argv[1])
    os.environ["CLUSTERDOCS_POLICY"] = POLICY
    row("Work", "Tool", "CPU s", "Wall s", "Peak MiB")
    row("---", "---", "---:", "---:", "---:")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fine = commands(binary, folder)
        small, large = sizes(200, 2000)
        sites = [("the given site", copy_site(Path(site), folder / "given"), True) for site in sys.argv[2:]]
        sites.append(("the small generated site", generate(folder / "small", small - 1), False))
        sites.append(("the large generated site", generate(folder / "large", large - 1), True))
        for kind, site, peers in sites:
            fine &= builds(binary, kind, site, peers)
            edit_delay(binary, kind, site)
    return 0 if fine else 1


if __name__ == "__main__":
    sys.exit(main())
