"""Writes the conformance suite: one Lua program that needs no file, no `load` and no `require`.

    python -m tests.hosts.suite FILE [NUMBER OF RANDOM TREES]

The program prints and returns "passed N of N", or raises an error that lists what failed.
"""

import sys
from dataclasses import asdict
from pathlib import Path

from tests.language.oracle import Stream
from tests.language.playing import OraclePlayer
from tests.language.strategies import make_case
from treewright.attach import probe_source
from treewright.bundle import Bundle
from treewright.compiler import compile_bundle
from treewright.lua.literals import lua_string
from treewright.model import Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.project import Module, Project

HERE = Path(__file__).parent
SEEDS = (0, 7, -3, 2**31 - 1, 2**31, 2**40 + 1)


def literal(value):
    """Always a table constructor, so that what is expected never passes through the support code."""
    if isinstance(value, dict):
        return "{" + ",".join(f"[{literal(key)}]={literal(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(literal, value)) + "}"
    if isinstance(value, str):
        return lua_string(value)
    return "nil" if value is None else repr(value).lower()


def chunk(source):
    return f"function()\n{source}\nend"


def exports(bundle):
    release, debug = (chunk(compile_bundle(bundle, debug).source) for debug in (False, True))
    return f"release = {release}, debug = {debug}"


def random_tree(seed):
    case = make_case(seed, 1 + seed * 7 % 30)
    oracle, ticks = OraclePlayer(case.bundle, seed), []
    for tick in case.ticks:
        seen = oracle.play(tick)
        requests = ",".join(f"{name}={data}" for name, data in seen.requests)
        effects = " | ".join(["\n".join(seen.log), requests, seen.blackboard, ",".join(seen.live)])
        ticks.append(asdict(tick) | {"result": seen.result, "effects": effects})
    return f"{{ seed = {seed}, ticks = {literal(ticks)}, {exports(case.bundle)} }}"


def faulty_tree():
    """The owner's `fault` chooses which script goes wrong."""
    scripts = {
        "raises": 'local text = "no " .. "target"\nerror(text)',
        "indexes": "local count = 1\n\nbb.count = self.missing.field + count",
        "module": "local count = 1\nbb.count = tools.divide(count)",
        "owner": "local count = 1\nself:explode(count)",
        "stops": "self.agent:stop()\nreturn RUNNING",
        "waits": "return RUNNING",
    }
    children = [Node(name, "action", name.title(), update=source) for name, source in scripts.items()]
    children.append(Node("bound", "bound", "Bound"))
    for child in children:
        child.precondition = f'self.fault == "{child.id}"'
    root = Node("root", "selector", children=children, on_exit="self.left = status")
    project = Project(types={"bound": NodeType("bound", Kind.ACTION)}, modules={"tools": Module("tools.lua")})
    tools = 'local M = {}\nfunction M.divide()\n  error("by zero")\nend\nreturn M'
    return Bundle("faulty.bt.json", {"faulty.bt.json": Tree(root, "Faulty")}, project, {"tools": tools})


def sleeper_tree():
    steps = [
        Node("nap", "wait", args={"seconds": 2.5}),
        Node("count", "action", update="self.rounds = self.rounds + 1"),
    ]
    return Bundle(
        "sleeper.bt.json", {"sleeper.bt.json": Tree(Node("root", "sequence", children=steps))}, Project()
    )


def draws(seed):
    stream = Stream(seed)
    return {"seed": seed, "numbers": [stream(60000) for _ in range(5)]}


def suite_source(trees=30):
    def read(path):
        return chunk(path.read_text(encoding="utf-8"))

    lines = [
        f"local given = {{ trees = {{}}, draws = {literal([draws(seed) for seed in SEEDS])} }}",
        f"given.game, given.probe = {read(HERE.parent / 'language/game.lua')}, {chunk(probe_source())}",
        f"given.faulty = {{ {exports(faulty_tree())} }}",
        f"given.sleeper = {chunk(compile_bundle(sleeper_tree()).source)}",
        *(f"given.trees[{seed + 1}] = {chunk('return ' + random_tree(seed))}" for seed in range(trees)),
        (HERE / "checks.lua").read_text(encoding="utf-8"),
    ]
    return "\n".join(lines)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(suite_source(*map(int, sys.argv[2:])), encoding="utf-8")
