"""Record what Python-Markdown makes of the pages in tests/data/markdown/pages.toml."""

import importlib
import json
import tomllib
from importlib.metadata import version
from pathlib import Path

FOLDER = Path(__file__).resolve().parent.parent / "tests/data/markdown"


def main() -> None:
    # By name, so that the linters need not have the package.
    markdown = importlib.import_module("markdown")
    given = tomllib.loads((FOLDER / "pages.toml").read_text())
    recording = {
        "versions": {
            name: version(name) for name in ["Markdown", "pymdown-extensions"]
        },
        "pages": {
            name: markdown.markdown(page["text"], extensions=given["extensions"])
            for name, page in given["page"].items()
        },
    }
    text = json.dumps(recording, indent=2, ensure_ascii=False)
    (FOLDER / "recorded.json").write_text(text + "\n")


if __name__ == "__main__":
    main()
