"""Lists the names in the icon crates, which have no lookup of their own."""

import json
import re
import subprocess
import textwrap
from pathlib import Path

CRATES = ["icondata_fa", "icondata_mdi", "icondata_oc"]
LIST = Path("src/site/icons.txt")
WIDTH = 120


def crate_folders() -> dict[str, Path]:
    command = ["cargo", "metadata", "--locked", "--format-version", "1"]
    packages = json.loads(subprocess.check_output(command))["packages"]
    return {
        package["name"]: Path(package["manifest_path"]).parent for package in packages
    }


def icon_names(crate: Path) -> list[str]:
    source = (crate / "src/lib.rs").read_text(encoding="utf-8")
    return sorted(re.findall(r"pub static (\w+):", source))


def main() -> None:
    folders = crate_folders()
    lines = ["// Written by `./x icons`.", "table! {"]
    for crate in CRATES:
        lines.append(f"{crate}:")
        lines += textwrap.wrap(" ".join(icon_names(folders[crate])) + ";", WIDTH)
    lines.append("}")
    LIST.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
