"""`treewright diff` and `treewright merge`, alone and under real git."""

import json
from pathlib import Path

import pytest

from tests.checkout import manual_page
from tests.files.making import write
from tests.merging.repository import commit, git, needs_git, scratch  # noqa: F401
from tests.merging.sketches import data, shape, sketch
from treewright.files import read_project, read_tree, save_tree
from treewright_editor.cli import main

GUARD = Path("怪物 ai/guard's.bt.json")


def files(*contents):
    return [str(write(Path(f"{number}.json"), content)) for number, content in enumerate(contents)]


def guard(text="r(a b)", first="f(1)", second="g(1)"):
    leaves = {name: {"type": "action"} for name in "bxy"}
    return sketch(text, a={"type": "action", "update": f"self:{first}\nself:{second}"}, **leaves)


def commit_files(tree, project=None):
    write(GUARD, tree) if isinstance(tree, str) else save_tree(tree, GUARD)
    write(Path("treewright.json"), project or {"format": "treewright-project/1"})
    commit()


def branches(base, ours, theirs):
    git("init", "-b", "main")
    assert main(["merge", "--setup"]) == 0
    commit_files(*base)
    git("switch", "-c", "other")
    commit_files(*theirs)
    git("switch", "main")
    commit_files(*ours)


def test_the_manuals_diff(capsys):
    old = data(
        "top(flee(run hide) fight(bite) idle)",
        top={"name": "Guard"},
        flee={"name": "Flee"},
        fight={"name": "Fight", "precondition": "bb.target"},
        bite={"name": "Bite", "on_enter": ["self:face(bb.target)", "self:bite()"]},
        idle={"name": "Idle", "type": "wait", "args": {"seconds": 1}},
    )
    new = data(
        "top(fight(roar bite idle))",
        {"blackboard": {"angry": False}},
        top={"name": "Guard"},
        fight={"name": "Fight", "precondition": "bb.angry"},
        roar={"name": "Roar"},
        bite={"name": "Bite", "on_enter": ["self:face(bb.target)", "self:bite(2)"]},
        idle={"name": "Idle", "type": "wait", "args": {"seconds": 2}},
    )
    assert main(["diff", *files(old, new)]) == 1
    assert f"guard.bt.json\n{capsys.readouterr().out}```" in manual_page("teamwork.md")


def test_layout_spelling_and_defaults_are_no_difference(capsys):
    new = data("r(a)", {"layout": {"a": [1, 2]}}, a={"type": "SEQUENCE", "args": {"reactive": False}})
    assert main(["diff", *files(data("r(a)"), "// \n" + json.dumps(new, indent=3))]) == 0
    assert capsys.readouterr().out == ""


def test_an_insertion_moves_nothing_and_a_reordering_moves_the_fewest(capsys):
    assert main(["diff", "--json", *files(data("r(a b c e)"), data("r(x b c e a)"))]) == 1
    added, moved = json.loads(capsys.readouterr().out)["differences"]
    assert (added["node_id"], added["after"]) == ("x", {"parent": "r", "number": 1})
    assert (moved["node_id"], moved["text"]) == ("a", "moved from place 1 to place 5 under sequence")


def test_transitions_differ_one_by_one(capsys):
    go, back = {"from": "a", "to": "b", "event": "e"}, {"from": "b", "to": "a", "on": "success"}
    old, new = (data("m(a b)", m={"transitions": each}) for each in ([go, back], [go | {"when": "x"}]))
    assert main(["diff", *files(old, new)]) == 1
    assert capsys.readouterr().out.splitlines() == [
        "state_machine (m): transitions.1.when set to `x`",
        'state_machine (m): transitions.2 removed: was {"from": "b", "to": "a", "on": "success"}',
    ]


def test_two_exports_differ_in_their_subtrees_too(capsys):
    write(Path("main.bt.json"), data("s", s={"type": "subtree", "tree": "part.bt.json"}))
    for seconds in (1, 2):
        write(Path("part.bt.json"), data("w", w={"type": "wait", "args": {"seconds": seconds}}))
        assert main(["export", "main.bt.json", "-o", f"{seconds}.json"]) == 0
    assert main(["diff", "1.json", "2.json"]) == 1
    assert capsys.readouterr().out.endswith("part.bt.json: wait (w): args.seconds changed from 1 to 2\n")


def test_a_merge_goes_over_ours_unless_told_otherwise():
    paths = files(data("r(a)"), data("r(x a)"), data("r(a y)"))
    assert main(["merge", *paths, "-o", "out.bt.json"]) == 0
    assert (shape(read_tree("out.bt.json")[0]), shape(read_tree(paths[1])[0])) == ("r(x a y)", "r(x a)")
    assert main(["merge", *paths]) == 0
    assert Path(paths[1]).read_bytes() == Path("out.bt.json").read_bytes()


@pytest.mark.parametrize(
    ("theirs", "message"),
    [
        ("{", "2.json:1:2: error"),
        ("", "the file is empty"),
        ({"format": "treewright/2"}, "newer"),
        ({"format": "treewright-project/1"}, "this is a project file, and the other is a tree"),
    ],
)
def test_a_file_that_cannot_be_merged_changes_nothing(theirs, message, capsys):
    paths = files(data("r"), data("r(x)"), theirs)
    assert main(["merge", *paths]) == 1
    assert message in capsys.readouterr().err
    assert json.loads(Path(paths[1]).read_bytes()) == data("r(x)")


@pytest.mark.parametrize(
    "words", [["merge", "a"], ["merge", "--take", "ours"], ["diff", "a", "b", "--revision=x"]]
)
def test_wrong_usage_exits_with_2(words):
    with pytest.raises(SystemExit, match="2"):
        main(words)


@pytest.mark.parametrize(
    ("content", "message"),
    [("", "0.json: error: the file is empty"), (data("r", {"conflicts": [1]}), "0.json: conflicts: error: ")],
)
def test_taking_a_side_names_the_file_that_it_cannot_settle(content, message, capsys):
    assert main(["merge", "--take", "ours", *files(content)]) == 1
    assert capsys.readouterr().err.startswith(message)


@needs_git
def test_git_merges_two_branches_by_node():
    branches(
        (guard(),),
        (guard("r(a b x)", first="f(2)"), {"globals": ["Ours"]}),
        (guard("r(b a y)", second="g(2)"), {"globals": ["Theirs"]}),
    )
    git("merge", "other", "-m", "Merge")
    assert read_tree(GUARD)[0] == guard("r(b a x y)", "f(2)", "g(2)")
    assert read_project(".")[0].globals == ("Ours", "Theirs")


@needs_git
def test_a_conflict_stops_git_and_export_until_it_is_resolved(capsys):
    branches((guard(),), (guard("r(a b x)", "f(2)"),), (guard(first="f(3)"),))
    assert "action (a): conflict: update differs between the sides" in git("merge", "other", status=1)
    assert main(["export", str(GUARD), "-o", "out"]) == 1
    assert "a merge left conflicts" in capsys.readouterr().err
    assert main(["merge", "--take", "theirs", str(GUARD)]) == main(["export", str(GUARD), "-o", "out"]) == 0
    assert read_tree(GUARD)[0] == guard("r(a b x)", "f(3)")


@needs_git
def test_under_git_a_damaged_file_is_merged_by_lines():
    branches((guard(),), (guard(first="f(2)"),), ("{ damaged\n",))
    git("merge", "other", status=1)
    text = GUARD.read_text(encoding="utf-8")
    assert all(part in text for part in ("<<<<<<< ours", "f(2)", "{ damaged"))


@needs_git
def test_diff_compares_with_a_commit(capsys):
    branches((guard(),), (guard("r(a b x)"),), (guard("r(a)"),))
    assert main(["diff", str(GUARD)]) == 0
    assert main(["diff", str(GUARD), "--revision", "other"]) == 1
    assert capsys.readouterr().out.count("added as child") == 2
    assert main(["diff", str(write(Path("new.bt.json"), data("r(a)")))]) == 1
    assert "added as the root, with 1 node below it" in capsys.readouterr().out
    assert main(["diff", str(GUARD), "--revision", "nowhere"]) == 1
    assert 'git has no commit "nowhere"' in capsys.readouterr().err


@needs_git
def test_setting_up_keeps_other_attributes_and_can_be_repeated(capsys):
    assert main(["merge", "--setup"]) == 1
    assert "error: git: " in capsys.readouterr().err
    git("init")
    Path(".gitattributes").write_bytes(b"# Ours\r\n*.png binary")
    Path("deep").mkdir()
    assert main(["merge", "--setup", "deep"]) == main(["merge", "--setup"]) == 0
    assert Path(".gitattributes").read_bytes() == (
        b"# Ours\r\n*.png binary\r\n*.bt.json merge=treewright\r\ntreewright.json merge=treewright\r\n"
    )
