"""Pack a static Linux binary as a Python wheel, and print the wheel's path.

Usage: make_wheel.py BINARY FOLDER
"""

import base64
import hashlib
import platform
import stat
import sys
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# A static binary needs neither C library, so it claims an old release of each.
PLATFORMS = ["manylinux_2_17", "manylinux2014", "musllinux_1_1"]
PROGRAM = stat.S_IFREG | 0o755
TEXT = stat.S_IFREG | 0o644


def metadata(package: dict[str, str]) -> str:
    return (
        "Metadata-Version: 2.1\n"
        f"Name: {package['name']}\n"
        f"Version: {package['version']}\n"
        f"Summary: {package['description']}\n"
        f"License: {package['license']}\n"
        "Description-Content-Type: text/markdown\n\n"
    ) + (ROOT / "README.md").read_text()


def description(platforms: list[str]) -> str:
    tags = "".join(f"Tag: py3-none-{name}\n" for name in platforms)
    return f"Wheel-Version: 1.0\nGenerator: clusterdocs\nRoot-Is-Purelib: false\n{tags}"


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
    return f"{name},sha256={digest.decode()},{len(content)}\n"


def write_wheel(binary: Path, folder: Path) -> Path:
    package = tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]
    stem = f"{package['name']}-{package['version']}"
    platforms = [f"{name}_{platform.machine()}" for name in PLATFORMS]
    program = f"{stem}.data/scripts/{package['name']}"
    files = {
        program: binary.read_bytes(),
        f"{stem}.dist-info/LICENSE": (ROOT / "LICENSE").read_bytes(),
        f"{stem}.dist-info/METADATA": metadata(package).encode(),
        f"{stem}.dist-info/WHEEL": description(platforms).encode(),
    }
    record = f"{stem}.dist-info/RECORD"
    lines = [record_line(name, content) for name, content in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()

    path = folder / f"{stem}-py3-none-{'.'.join(platforms)}.whl"
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (PROGRAM if name == program else TEXT) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(write_wheel(Path(sys.argv[1]), Path(sys.argv[2])))
