"""Random work on several trees and their project, while a colleague changes the same files."""

import re
import tempfile
from itertools import count
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.files.making import act, node, tree, write
from treewright.files import Library, dump_tree, read_project, read_tree, save_project, save_tree
from treewright.scenarios import read_scenario
from treewright_editor.document import edits, recovery, subtrees
from treewright_editor.panels.search.refactor import Refactor

picks = st.integers(0, 11)
_MARK = re.compile(r"colleague\d+")


def write_project(folder):
    """Every tree uses the one type and the one key, `main` runs the others, and `elite` is a variant."""
    types = {"type0": {"kind": "action", "update": "return bb.key0"}}
    write(folder / "treewright.json", {"types": types, "drivers": {"boss": "main.bt.json"}})
    calls = {"main": ["left", "deep/right"], "left": ["deep/right"], "deep/right": []}
    for name, inner in calls.items():
        uses = [node("subtree", tree=f"{each}.bt.json") for each in inner]
        root = node("sequence", node("type0"), act("return bb.key0"), *uses)
        root["id"] = "top"
        write(folder / f"{name}.bt.json", tree(root, blackboard={"key0": 1}))
    own = act("return bb.key0") | {"id": "own"}
    write(folder / "elite.bt.json", {"base": "left.bt.json", "added": [{"parent": "top", "node": own}]})
    steps = [{"outcomes": {"type0": "success"}, "expect": {"status": "success"}}]
    write(folder / "a.scenario.json", {"tree": "left.bt.json", "blackboard": {"key0": 2}, "steps": steps})


class Working(RuleBasedStateMachine):
    def __init__(self, shell):
        super().__init__()
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        write_project(self.folder)
        self.shell, self.workspace = shell, shell.workspace
        self.refactor = Refactor(shell, lambda *_: None)
        self.numbers = count(1)
        # What the colleague has saved, and nobody was asked about.
        self.marks = set()
        self.agrees = self.merges = True
        shell.dialogs.ask = self.ask
        shell.dialogs.error = lambda title, text: self.errors.append(text)
        self.errors = []
        self.workspace.open_project(self.folder)
        self.workspace.open(self.folder / "main.bt.json")

    def ask(self, title, text, choices):
        if "replace" in choices and self.agrees and not (self.merges and "merge" in choices):
            self.marks -= self.marks_on_disk(lambda path: f"• {self.title_of(path)}\n" in text + "\n")
        if "all" in choices:
            return "all"
        wanted = (
            ("merge" if self.merges else "", "replace", "write", "reload", "save")
            if self.agrees
            else ("discard",)
        )
        return next((each for each in wanted if each in choices), None)

    def title_of(self, path):
        return next(
            (each.title for each in self.workspace.files() if each.stored and each.stored.path == path), ""
        )

    def marks_on_disk(self, chosen=lambda path: True):
        texts = (path.read_text(encoding="utf-8") for path in self.folder.rglob("*.json") if chosen(path))
        return {mark for text in texts for mark in _MARK.findall(text)}

    def path(self, pick):
        paths = self.workspace.tree_paths()
        return paths[pick % len(paths)]

    def open(self, pick):
        return self.workspace.open(self.path(pick))

    def new_path(self, pick):
        return self.folder / ("deep" if pick % 2 else "") / f"tree{next(self.numbers)}.bt.json"

    @property
    def type(self):
        return next(iter(self.workspace.project.types))

    @property
    def key(self):
        return self.workspace.project.types[self.type].update.removeprefix("return bb.")

    @rule(pick=picks, what=st.sampled_from(["name", "type", "key", "delete"]))
    def edit(self, pick, what):
        document = self.open(pick)
        root = document.tree.root
        if what == "name":
            edits.set_field(document, root.id, "name", f"name{next(self.numbers)}")
        elif what == "type":
            edits.add(document, self.type, root.id)
        elif what == "key":
            edits.add(document, "condition", root.id, test=f"bb.{self.key}")
        else:
            edits.delete(document, [each.id for each in root.children if each.type == self.type])

    @rule(pick=picks, inner=picks)
    def use_a_tree(self, pick, inner):
        document = self.open(pick)
        edits.add(document, "subtree", document.tree.root.id, tree=self.workspace.key(self.path(inner)))

    @rule()
    def edit_the_project(self):
        with self.workspace.edit_project("Name") as project:
            project.name = f"name{next(self.numbers)}"

    @rule(pick=picks, what=st.sampled_from(["type", "key", "tree"]), agrees=st.booleans())
    def rename(self, pick, what, agrees):
        self.look(agrees)
        if what == "type":
            self.refactor.rename_type(self.type, f"type{next(self.numbers)}")
        elif what == "key":
            self.open(pick)
            self.refactor.rename_key(self.key, f"key{next(self.numbers)}")
        else:
            self.refactor.rename_tree(self.path(pick), self.new_path(pick))

    @rule(pick=picks, extract=st.booleans())
    def make_a_tree(self, pick, extract):
        document = self.open(pick)
        if extract and document.tree.root.children:
            branch = edits.wrap(document, [document.tree.root.children[0].id], "sequence")
            self.workspace.extract_subtree(document, branch, self.new_path(pick))
        else:
            subtrees.copy_tree(self.workspace, document.path, self.new_path(pick))

    @rule(back=st.integers(1, 4), forth=st.integers(0, 3))
    def undo_and_redo(self, back, forth):
        for command in ["edit.undo"] * back + ["edit.redo"] * forth:
            self.shell.commands.run(command)

    @rule(pick=picks, everything=st.booleans(), agrees=st.booleans())
    def save(self, pick, everything, agrees):
        self.agrees = agrees
        document = self.open(pick)
        if self.shell.saving.save_all() if everything else self.shell.saving.save():
            assert not (self.workspace.unsaved() if everything else document.modified)

    @rule(pick=picks, agrees=st.booleans())
    def close(self, pick, agrees):
        self.agrees = agrees
        self.shell.saving.close(self.open(pick))

    @rule(pick=picks, noticed=st.booleans(), agrees=st.booleans())
    def a_colleague_saves(self, pick, noticed, agrees):
        mark, paths = f"colleague{next(self.numbers)}", sorted(self.folder.rglob("*.bt.json"))
        self.marks.add(mark)
        if pick % 3:
            changed = read_tree(path := paths[pick % len(paths)])[0]
            changed.note += f" {mark}"
            save_tree(changed, path)
        else:
            changed = read_project(self.folder)[0]
            changed.note += f" {mark}"
            save_project(changed)
        if noticed:
            self.look(agrees)

    @rule(merges=st.booleans())
    def change_ones_mind(self, merges):
        self.merges = merges

    @rule(pick=picks)
    def a_colleague_adds_a_tree(self, pick):
        paths = sorted(self.folder.rglob("*.bt.json"))
        added = read_tree(paths[pick % len(paths)])[0]
        added.note = ""
        save_tree(added, self.folder / f"added{next(self.numbers)}.bt.json")
        self.shell.watching.rescan()

    @rule(pick=picks)
    def a_checkout_takes_a_file_away_and_puts_it_back(self, pick):
        paths = sorted(self.folder.rglob("*.bt.json"))
        path = paths[pick % len(paths)]
        data = path.read_bytes()
        path.unlink()
        self.look(False)
        if self.workspace.current:
            self.shell.saving.save()
        assert not path.exists()
        path.write_bytes(data)
        self.look(False)

    @rule(agrees=st.booleans())
    def look(self, agrees):
        self.agrees = agrees
        self.shell.watching.look()

    @rule()
    def be_killed_and_recover(self):
        before = self.in_memory()
        assert self.shell.recovery.write()
        drafts = [each for file in recovery._root().glob("*/*.json") for each in recovery.read_drafts(file)]
        if drafts and not any(each.stored and each.stored.has_changed() for each in self.workspace.files()):
            self.workspace.open_project(self.folder)
            recovery.restore(self.workspace, drafts)
            assert self.in_memory() == before
            # A recovered rename no longer reaches the files that arrive.
            self.agrees = True
            assert self.shell.saving.save_all()
            self.workspace.history.clear()

    def in_memory(self):
        trees = {path: repr(self.workspace.tree(path)) for path in self.workspace.tree_paths()}
        return trees, self.workspace.project_file.text()

    @invariant()
    def the_files_agree_with_each_other(self):
        for library, paths in (
            (disk := Library(self.folder), disk.tree_paths()),
            (self.workspace.library, self.workspace.tree_paths()),
        ):
            [(type_name, node_type)] = library.project.types.items()
            key = node_type.update.removeprefix("return bb.")
            assert library.path(library.project.drivers["boss"]) in paths
            for each in map(library.tree, paths):
                assert set(each.blackboard) <= {key}
                for part in each.walk():
                    assert part.type == type_name or not part.type.startswith("type")
                    assert set(re.findall(r"key\d+", part.update + part.test)) <= {key}
                    assert not part.tree or library.path(part.tree) in paths
            if library is disk:
                scenario = read_scenario(self.folder / "a.scenario.json")
                assert self.folder / scenario.tree in paths
                assert (list(scenario.blackboard), list(scenario.steps[0].outcomes)) == ([key], [type_name])

    @invariant()
    def nothing_saved_is_lost_unasked(self):
        assert self.marks <= self.marks_on_disk() and not self.errors

    @invariant()
    def what_is_not_marked_is_on_disk(self):
        for document in self.workspace.loaded:
            if not document.modified and not document.stored.has_changed():
                assert document.text() == dump_tree(read_tree(document.path)[0])

    def teardown(self):
        self.workspace.open_project(None)
        self.scratch.cleanup()


def test_the_files_on_disk_always_agree_and_no_saved_change_is_lost_unasked(bare_window):
    # Shrinking a run of this length takes minutes.
    options = settings(max_examples=40, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Working(bare_window), settings=options)
