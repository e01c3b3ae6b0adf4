"""Merges in which git could lose a side: branches that merged each other, and a driver that is gone."""

import sys
from dataclasses import replace
from pathlib import Path

import pytest

from tests.merging.repository import commit, git, needs_git, scratch  # noqa: F401
from tests.merging.sketches import find, shape, sketch
from treewright.files import dump_tree, read_project, read_tree, save_tree
from treewright.merging import Side, resolve_tree
from treewright_editor.cli import main

pytestmark = needs_git
TREE = Path("a.bt.json")


def named(text, name):
    return sketch(text, a={"name": name})


def scripted(*lines):
    return sketch("r(a)", a={"type": "action", "update": list(lines)})


def cross(path, base, ours, theirs, ours_settled, theirs_settled, status):
    def put(content):
        path.write_text(content, encoding="utf-8") if isinstance(content, str) else save_tree(content, path)
        commit()

    git("init", "-b", "main")
    assert main(["merge", "--setup"]) == 0
    put(base)
    git("switch", "-c", "other")
    put(theirs)
    git("switch", "main")
    put(ours)
    git("tag", "before")
    git("merge", "other", status=1)
    put(ours_settled)
    git("switch", "other")
    git("merge", "before", status=1)
    put(theirs_settled)
    git("switch", "main")
    git("merge", "other", "-m", "Merge", status=status)


CASES = {
    "field": (named("r(a)", "one"), named("r(a)", "two"), named("r(a)", "three")),
    "move": (sketch("r(a b c)"), sketch("r(b(a) c)"), sketch("r(b c(a))")),
    "order": (sketch("r(a b c)"), sketch("r(b a c)"), sketch("r(a c b)")),
    "child": (sketch("r(d)"), sketch("r(d(a))"), sketch("r(d(b))")),
    "child, kept loose": (sketch("r(d)"), sketch("r(d(a))"), sketch("r(d(b))")),
    "removal": (named("r(a b)", "one"), sketch("r(b)"), named("r(a b)", "two")),
}


@pytest.mark.parametrize("swapped", [False, True])
@pytest.mark.parametrize("kind", CASES)
def test_sides_that_settled_differently_conflict_again(kind, swapped):
    base, *sides = CASES[kind]
    settled = [sketch("r(d(a)) b"), sketch("r(d(b)) a")] if "loose" in kind else sides
    settled = settled[::-1] if swapped else settled
    cross(TREE, base, *sides, *settled, status=1)
    merged = read_tree(TREE)[0]
    assert kind.split(",")[0] in [conflict["kind"] for conflict in merged.conflicts]
    for side, wanted in zip(Side, settled, strict=True):
        taken = resolve_tree(merged, dict.fromkeys(range(len(merged.conflicts)), side))
        # The child that loses is left loose.
        assert dump_tree(replace(taken, loose=[])) == dump_tree(replace(wanted, loose=[]))


@pytest.mark.parametrize("choice", [1, 2])
def test_sides_that_settled_alike_merge_with_their_later_edits(choice):
    first = f"f({choice})"
    versions = [scripted(f"f({number})", "g()", "h()") for number in range(3)]
    cross(TREE, *versions, scripted(first, "g(1)", "h()"), scripted(first, "g()", "h(1)"), status=0)
    merged = read_tree(TREE)[0]
    assert (shape(merged), find(merged, "a").update) == ("r(a)", f"{first}\ng(1)\nh(1)")


def test_a_return_to_the_ancestors_value_is_not_lost():
    base, ours, theirs = CASES["field"]
    cross(TREE, base, ours, theirs, base, theirs, status=1)
    (conflict,) = read_tree(TREE)[0].conflicts
    assert (conflict["ours"], conflict["theirs"]) == ("one", "three")


def test_a_projects_value_is_not_lost():
    path = Path("treewright.json")
    base, ours, theirs = (f'{{"format": "treewright-project/1", "name": "{name}"}}' for name in "abc")
    cross(path, base, ours, theirs, ours, theirs, status=1)
    (conflict,) = read_project(Path())[0].conflicts
    assert (conflict["ours"], conflict["theirs"]) == ("b", "c")


def test_a_driver_that_was_moved_away_leaves_both_sides(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/moved/away/python")
    git("init", "-b", "main")
    assert main(["merge", "--setup"]) == 0
    for content, switch in zip(CASES["field"], (["-c", "other"], ["main"], ["main"]), strict=True):
        save_tree(content, TREE)
        commit()
        git("switch", *switch)
    git("merge", "other", status=1)
    assert all(part in TREE.read_text(encoding="utf-8") for part in ("<<<<<<< ours", '"two"', '"three"'))
