"""`treewright run`: a project's world, or a lone tree, with no window."""

from __future__ import annotations

import argparse
import dataclasses
import json
import math
import sys
from contextlib import suppress
from pathlib import Path

from treewright.model import Json
from treewright.simulation.headless import Outcome, run_headless
from treewright_editor.i18n import tr

_FORMAT = "treewright-run/1"


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (value := float(text)) < math.inf:
            return value
    raise argparse.ArgumentTypeError(tr('"{text}" is not a number of seconds, 0 or more').format(text=text))


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("path", type=Path, metavar="PATH", help=tr("a project's folder, or a tree for a dry run"))
    add("--seconds", type=_seconds, default=10.0, metavar="S", help=tr("simulated time (10)"))
    add("--seed", type=int, default=0, metavar="N", help=tr("the same seed prints the same (0)"))
    add("--json", action="store_true", help=tr("print one JSON object"))
    add("--trust", action="store_true", help=tr("let the project's own Python world run, this once"))


def run(args: argparse.Namespace) -> int:
    log: list[Json] = []

    def hear(time: float, text: str) -> None:
        if args.json:
            log.append({"time": time, "text": text})
        else:
            print(f"{time:7.2f}  {text}")

    outcome = run_headless(args.path, args.seconds, args.seed, hear, args.trust)
    if args.json:
        record = {"format": _FORMAT, "seed": args.seed, **dataclasses.asdict(outcome), "log": log}
        print(json.dumps(record, indent=2))
    else:
        _print(outcome, args.seed)
    return 1 if outcome.errors or outcome.ended else 0


def _print(outcome: Outcome, seed: int) -> None:
    text = tr("Ran {seconds:g} s in {steps} steps, with seed {seed}.")
    print(text.format(seconds=outcome.seconds, steps=outcome.steps, seed=seed))
    for key, value in outcome.summary.items():
        print(f"  {key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}")
    sys.stdout.flush()
    for failure in outcome.errors:
        place = tr("{agent} at {time:.2f} s").format(agent=failure.agent_name, time=failure.time)
        again = tr("; {count} times in all").format(count=failure.count) if failure.count > 1 else ""
        print(f"{tr('error')}: {tr(failure.message)} ({place}{again})", file=sys.stderr)
    if outcome.ended:
        print(f"{tr('error')}: {tr(outcome.ended)}", file=sys.stderr)
