"""The Python API against py_trees: the same guard, on the same Python creatures, in one process."""

import json
import tempfile
import time
from pathlib import Path

import psutil
import py_trees
from py_trees.common import Status

import treewright

AGENTS, TICKS, ROUNDS, CROWD = 200, 100, 3, 5000
BRANCHES = {"flee": "self.hp < 20", "attack": "self.distance < 2", "chase": "self.distance < 10"}


class Creature:
    def __init__(self, number):
        self.number, self.hp, self.distance, self.deeds = number, 100, 50, []

    def sense(self, tick):
        self.hp = 100 - (tick + self.number) % 100
        self.distance = (tick // 4 + self.number) % 30

    def act(self, deed):
        self.deeds.append(deed)


def treewright_guards(lua):
    def leaf(deed):
        return {"type": "action", "update": f"self:act('{deed}') return RUNNING"}

    branches = [
        {
            "type": "sequence",
            "args": {"reactive": True},
            "children": [{"type": "condition", "test": test}, leaf(deed)],
        }
        for deed, test in BRANCHES.items()
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "guard.bt.json")
        root = {"type": "selector", "children": [*branches, leaf("patrol")]}
        path.write_text(json.dumps({"format": "treewright/1", "root": root}), encoding="utf-8")
        tree = treewright.load(path, lua=lua)

    def make(creature):
        agent = tree.new(creature)
        return lambda: agent.tick(0.1)

    return make


class Check(py_trees.behaviour.Behaviour):
    def __init__(self, test):
        super().__init__("check")
        self.test = test

    def update(self):
        return Status.SUCCESS if self.test() else Status.FAILURE


class Act(py_trees.behaviour.Behaviour):
    def __init__(self, creature, deed):
        super().__init__(deed)
        self.creature = creature

    def update(self):
        self.creature.act(self.name)
        return Status.RUNNING


def py_trees_guard(it):
    tests = (lambda: it.hp < 20, lambda: it.distance < 2, lambda: it.distance < 10)
    branches = [
        py_trees.composites.Sequence(deed, False, [Check(test), Act(it, deed)])
        for deed, test in zip(BRANCHES, tests, strict=True)
    ]
    return py_trees.composites.Selector("guard", False, [*branches, Act(it, "patrol")]).tick_once


def play(make):
    """Microseconds of processor time a tick, and what each creature did."""
    creatures = [Creature(number) for number in range(AGENTS)]
    ticks, spent = [make(creature) for creature in creatures], 0
    for frame in range(TICKS):
        for creature in creatures:
            creature.sense(frame)
        began = time.process_time()
        for tick in ticks:
            tick()
        spent += time.process_time() - began
    return spent / AGENTS / TICKS * 1e6, [creature.deeds for creature in creatures]


def main():
    engines = {
        "py_trees": py_trees_guard,
        "Treewright, Lua 5.4": treewright_guards("5.4"),
        "Treewright, LuaJIT": treewright_guards("jit"),
    }
    # The crowds are all kept, so that none moves into memory that another has freed.
    crowds, kilobytes, process = [], {}, psutil.Process()
    for name, make in engines.items():
        before = process.memory_info().rss
        crowds.append([make(Creature(number)) for number in range(CROWD)])
        for tick in crowds[-1]:
            tick()
        kilobytes[name] = (process.memory_info().rss - before) / CROWD / 1024
    crowds.clear()
    runs = {name: min(play(make) for _ in range(ROUNDS)) for name, make in engines.items()}
    print("| Engine | µs a tick | Times as fast | KB an agent |\n|---|--:|--:|--:|")
    for name, (microseconds, deeds) in runs.items():
        assert deeds == runs["py_trees"][1], f"{name} did not act as py_trees did"
        gain = runs["py_trees"][0] / microseconds
        print(f"| {name} | {microseconds:.1f} | {gain:.1f} | {kilobytes[name]:.1f} |")


if __name__ == "__main__":
    main()
