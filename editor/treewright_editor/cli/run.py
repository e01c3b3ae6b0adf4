"""`treewright run`: a project's world, or a lone tree, with no window."""

from __future__ import annotations

import argparse
import dataclasses
import json
import math
import sys
from pathlib import Path

from treewright.model import Json
from treewright.simulation.headless import Outcome, run_headless

_FORMAT = "treewright-run/1"


def _seconds(text: str) -> float:
    try:
        if 0 <= (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'"{text}" is not a number of seconds, 0 or more')


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="a project's folder, or a tree for a dry run")
    parser.add_argument("--seconds", type=_seconds, default=10.0, metavar="S", help="simulated time (10)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="the same seed prints the same (0)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument(
        "--trust", action="store_true", help="let the project's own Python world run, this once"
    )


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
    print(f"Ran {outcome.seconds:g} s in {outcome.steps} steps, with seed {seed}.")
    for key, value in outcome.summary.items():
        print(f"  {key}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}")
    sys.stdout.flush()
    for failure in outcome.errors:
        again = f"; {failure.count} times in all" if failure.count > 1 else ""
        print(
            f"error: {failure.message} ({failure.agent_name} at {failure.time:.2f} s{again})", file=sys.stderr
        )
    if outcome.ended:
        print(f"error: {outcome.ended}", file=sys.stderr)
