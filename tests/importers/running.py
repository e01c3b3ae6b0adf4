"""Imports small files, and runs their exported Lua with leaves that follow a script."""

import json
import re

import treewright
from treewright.checks import check_bundle
from treewright.files import Library, read_project, read_tree
from treewright.importers import Options, import_files

STATUSES = {"S": "success", "F": "failure", "R": "running"}


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, indent=1)
        path.write_text(text, encoding="utf-8")
    return [folder / name for name in files]


class Imported:
    """The first of `files` is imported; the others lie beside it."""

    def __init__(self, folder, files, **options):
        first, *_ = write(folder / "in", files)
        self.folder = folder / "out"
        self.report = import_files([first], self.folder, Options(**options))
        assert not self.report.errors
        library = Library(self.folder)
        for each in self.report.trees:
            assert not [problem for problem in check_bundle(library.bundle(each.path)) if problem.is_error]
        self.path = self.report.trees[0].path
        self.tree = read_tree(self.path)[0]
        self.project = read_project(self.folder)[0]
        self.notes = "\n".join(note.message for note in self.report.notes)
        carried = "\n".join(
            holder.note
            for each in self.report.trees
            for tree in [read_tree(each.path)[0]]
            for holder in (tree, *tree.walk())
        )
        assert all(note.message in carried for note in self.report.notes)

    def start(self, owner=None, blackboard=None, actions=None, seed=1, **scripts):
        """Each leaf gives the statuses of its script in turn, and then the last for ever."""
        log = self.log = []

        def leaf(name):
            left = list(scripts.get(name, "S"))

            def update(*_):
                log.append(name)
                return STATUSES[left.pop(0) if len(left) > 1 else left[0]]

            return update

        def binding(name):
            def on_exit(_self, _args, _state, _agent, status):
                log.extend([f"!{name}"] if status == "aborted" else [])

            return {"update": leaf(name), "on_exit": on_exit}

        loaded = treewright.load(self.path)
        bound = self.bound = {name: binding(name) for name in loaded.bound} | (actions or {})
        # behaviac's leaves are the owner's methods.
        self.owner = owner if owner is not None else type("Owner", (), {})()
        for name in "ABCDE" if owner is None else "":
            setattr(self.owner, name, leaf(name))
        self.agent = loaded.new(self.owner, seed=seed, blackboard=blackboard, actions=bound)
        return self

    def ticks(self, count=1, dt=1.0):
        """For each tick, the leaves that ran or (with "!") were aborted, and the result: "AB:R B:S"."""
        lines = []
        for _ in range(count):
            self.log.clear()
            status = self.agent.tick(dt)
            lines.append(f"{''.join(self.log)}:{status[0].upper()}")
        return " ".join(lines)

    def follows(self, scripts, expected, **start):
        """`scripts` is like "A=RS B=F"."""
        self.start(**start, **dict(re.findall(r"(\w+)=(\w+)", scripts)))
        assert self.ticks(len(expected.split())) == expected
