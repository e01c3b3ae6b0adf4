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
# For each script, in the order of the page: the question that it answers, and its method.
SECTIONS = {
    "tick": (
        "What does a tick cost in my game?",
        "CPU time of one agent's tick among 1,000, in a crowd and by a lone `agent:tick`, in turns with the "
        "same logic written by hand (`benchmarks/by_hand`): the median of 10 rounds, averaged over 30 starts "
        "of Lua. *decide* is a selector of 8 guarded sequences of 3 actions, *resume* a running action under "
        "10 guarded sequences that each have a second step, and *guard* the arena's patrol tree on a "
        "creature that does next to nothing. No agent sleeps. Bytes are those of a lone agent. The garbage "
        "is the crowd's own, shared among its agents. When other work shares the processor's cache, *guard* "
        "has measured 3 to 4.5 times by hand alone.",
    ),
    "crowd": (
        "What do sleeping agents cost?",
        "CPU time of one frame, the mean of 60 at 60 Hz. Each agent waits behind an `on_event`, then runs a "
        "script and waits again. What a crowd costs is the waits that end: those ticks, and the waking.",
    ),
    "attach": (
        "What does the debugger cost my game?",
        "CPU time of 1,000 agents on Lua 5.4, the best of 7 runs of 100 frames.",
    ),
    "canvas": (
        "How large a tree can I edit?",
        "Times are by the clock, in a window that is painted off screen.",
    ),
    "export": ("How long does an export take?", "Each is a whole process, from its start."),
    "roster_grid": (
        "How soon does a roster open?",
        "CPU time of the window's thread until the grid is painted off screen, for the arena's csv grown to "
        "that many rows.",
    ),
    "rosters": ("What does a roster cost?", "CPU time in one process, with ten columns and three trees."),
    "annotations": (
        "How soon does an annotated game open?",
        "CPU time to read a project and its owner. Each file has a class, nine fields and eight methods.",
    ),
    "packs": (
        "What do many trees cost in my game?",
        "Memory after a full collection, once each tree has had an agent that was ticked, saved and stopped. "
        "No two scripts are alike. Ticks are CPU time, the best of 45 turns.",
    ),
    "sizes": (
        "What does a tree ten times as large cost?",
        "CPU time, the median of 5 turns. Python collects garbage as seldom as in `treewright export`; at "
        "its default rate, the largest exports take up to half as long again.",
    ),
    "preview": (
        "Does the preview keep up?",
        "The whole window, painted off screen for 6 seconds; a frame may take 16.7 ms. An edit has arrived "
        "when the agents run it: the median of 9, and the slowest.",
    ),
    "window": ("How soon does the editor start?", "By the clock, the median of 5."),
    "search": ("How long do search and renaming take?", ""),
    "whole_project": (
        "How soon are a large project's problems known?",
        "By the clock, with the pause after an edit.",
    ),
    "python_api": (
        "How fast is a tree in Python?",
        "CPU time of 200 guards of 11 nodes that act on Python objects, the best of 3 runs.",
    ),
    "arena": (
        "How many monsters can the arena hold?",
        "CPU time on one core for 20 simulated seconds on Lua 5.4. Real time is 33.3 ms a step.",
    ),
    "explore": (
        "How soon does Find bugs finish?",
        "CPU time in one process, with the default runs, shortening and judging included. *branches* is a "
        "selector of 8 guarded sequences of a wait and an action; the others are samples, counted with their "
        "subtrees. Then three planted faults, each from five seeds, with the median of the runs needed. The "
        "blind search draws the same values, in about 18 steps a run, but builds on no earlier run.",
    ),
    "mutation": (
        "How many bugs does Find bugs find?",
        "Faults are planted in the arena, soccer and the examples, one at a time and wherever they can be: "
        "each `on_exit`, transition and nil test is dropped, and each two neighbours among a selector's "
        "children or a state's transitions are swapped. The first tree that uses the change gets 200 runs, a "
        "tenth of the default. Only a new finding counts, and `unreached` only for a node that 50 runs reach "
        "in the unchanged tree. Changes that do no harm count as missed. The samples' rules were written "
        "with these kinds of fault in mind. Seconds are CPU time.",
    ),
    "trials": (
        "How long does a trial take?",
        "By the clock, with the start of the workers. The player fights the arena's boss, with the variety "
        "that a new trial has, until one dies or for 120 simulated seconds.",
    ),
    "soccer": (
        "How long does a soccer match take?",
        "CPU time on one core with no window, the mean of 3 matches.",
    ),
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
