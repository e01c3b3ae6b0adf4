"""Runs the benchmarks and writes docs/figures.md. Give the names of some to renew only those.

python benchmarks/run.py
python benchmarks/run.py tick arena
"""

from __future__ import annotations

import argparse
import os
import platform
import re
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import psutil

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "figures.md"
# For each script: the title of its section, and its method.
SECTIONS = {
    "tick": (
        "Ticks, beside hand-written Lua",
        "1,000 agents, in turns with the same logic written by hand (`benchmarks/by_hand`); both must do the "
        "same work. A time is the CPU time of one agent's tick: the median of 10 rounds, averaged over 60 "
        "starts of Lua. *decide* is a selector of 8 guarded sequences of 3 actions, *resume* a running "
        "action under 10 guarded sequences, and *guard* the arena's patrol tree on a creature that does "
        "next to nothing. The Luas are the system's own programs, where it has them, and those built into "
        "lupa. An agent holds more memory than the hand-written mind, so *guard* suffers most when other "
        "work shares the processor's cache: on a host at half its speed, it has measured 3 to 4.5.",
    ),
    "sizes": (
        "Large trees",
        "Ten times the nodes, in CPU time, as medians of five turns. Python collects garbage as seldom as in "
        "`treewright export`; at its default rate, the largest exports take up to half as long again.",
    ),
    "attach": ("The debugger's cost to a game", ""),
    "python_api": ("The Python API, beside py_trees", ""),
    "export": ("Checking and exporting", ""),
    "window": ("Starting the editor", ""),
    "canvas": ("The canvas", "Times are by the clock, in a window that is painted off screen."),
    "search": ("Search and renaming", ""),
    "preview": ("The preview", ""),
    "arena": ("The arena", ""),
    "soccer": ("Soccer", ""),
}


def processor() -> str:
    listing = Path("/proc/cpuinfo")
    found = listing.exists() and re.search(r"model name\s*: (.*)", listing.read_text(encoding="utf-8"))
    return found[1] if found else platform.processor() or platform.machine()


def head() -> str:
    memory = round(psutil.virtual_memory().total / 2**30)
    return (
        "# Figures\n\n"
        "`python benchmarks/run.py` measures these and writes this page; it needs the `dev` extra.\n\n"
        f"Hardware: {processor()}, {os.cpu_count()} cores, {memory} GB, {platform.system()}, drawing with no "
        f"GPU. Python {platform.python_version()}, PySide6 {version('PySide6-Essentials')}, "
        f"lupa {version('lupa')}."
    )


def measure(name: str) -> str:
    print(f"{name}...", file=sys.stderr, flush=True)
    command = [sys.executable, "-X", "utf8", str(HERE / f"{name}.py")]
    printed = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    return "\n\n".join([f"`python benchmarks/{name}.py`. {SECTIONS[name][1]}".strip(), printed.strip()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(SECTIONS))
    names = parser.parse_args().names or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"there is no benchmark {', '.join(sorted(unknown))}")
    _, *parts = re.split(r"(?m)^## (.*)\n", PAGE.read_text(encoding="utf-8") if PAGE.exists() else "")
    texts = {title: text.strip() for title, text in zip(parts[::2], parts[1::2], strict=True)}
    for name in names:
        texts[SECTIONS[name][0]] = measure(name)
        sections = [f"## {title}\n\n{texts[title]}" for title, _ in SECTIONS.values() if title in texts]
        PAGE.write_text("\n\n".join([head(), *sections]) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
