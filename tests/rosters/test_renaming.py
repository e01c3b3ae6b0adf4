"""Renames and uses reach rosters."""

import json

import pytest

from tests.rosters.making import params, project
from treewright import refactoring
from treewright.files import Library
from treewright.refactoring import PROJECT, TREE, Sources, leftovers
from treewright.refactoring.enums import rename_enum_value
from treewright.rosters import load_roster, roster_table
from treewright_editor.document import Workspace
from treewright_editor.document.renames import apply_changes, read_sources


def sources_of(folder, table, file="m.csv", **spec):
    library = project(folder, table, file, **spec)
    sources = Sources(
        {library.key(path): library.tree(path) for path in library.tree_paths()}, library.project
    )
    sources.tables = {"monsters": roster_table(library, "monsters")}
    return sources


def test_a_csv_is_rewritten(tmp_path):
    table = "id;tree;flee;skills;cry\r\n1;orc;0,5;bite|roar;bite\r\n"
    sources = sources_of(tmp_path, table)
    for changes, old, new in [
        (refactoring.rename_tree(sources, "orc.bt.json", "big/ogre.bt.json"), "orc", "big/ogre"),
        (refactoring.rename_parameter(sources, "orc.bt.json", "flee", "run"), "flee", "run"),
        (rename_enum_value("skill", sources, "bite", "nip"), "bite|", "nip|"),
    ]:
        assert changes.texts == {"m.csv": (table, table.replace(old, new))}


def test_a_column_that_other_trees_use_is_copied(tmp_path):
    sources = sources_of(tmp_path, "id,tree,flee\n1,orc,3\n2,imp,4\n")
    changes = refactoring.rename_parameter(sources, "orc.bt.json", "flee", "run")
    assert changes.texts["m.csv"][1] == "id,tree,flee,run\n1,orc,3,3\n2,imp,4,4\n"


def test_a_workbook_is_listed_and_its_column_is_mapped(tmp_path):
    sources = sources_of(tmp_path, [["id", "tree", "flee"], [1, "orc", 3]], "m.xlsx")
    changes = refactoring.rename_parameter(sources, "orc.bt.json", "flee", "run")
    assert not changes.texts
    assert changes.files[PROJECT][TREE]["rosters"]["monsters"].columns == {"flee": "run"}
    assert [hit.field for hit in refactoring.uses_of_tree(sources, "orc.bt.json")] == ["Monsters!B2"]
    assert [hit.field for hit in leftovers.of_tree(sources, "orc.bt.json")] == ["Monsters!B2"]
    assert "Monsters!C1" in [
        hit.field for hit in refactoring.uses_of_parameter(sources, "orc.bt.json", "flee")
    ]


def test_the_editor_renames_in_a_csv_and_keeps_its_encoding(tmp_path):
    table = "id;tree;flee;名字\r\n1;orc;0,5;兽人\r\n"
    project(tmp_path, table.encode("gbk"), encoding="gbk")
    workspace = Workspace()
    workspace.open(tmp_path / "orc.bt.json")
    for old, new in (("flee", "run"), ("run", "bolt")):
        changes = refactoring.rename_parameter(read_sources(workspace)[0], "orc.bt.json", old, new)
        apply_changes(workspace, changes, "Rename", [old, new])
    workspace.save_all()
    assert (tmp_path / "m.csv").read_bytes() == table.replace("flee", "bolt").encode("gbk")


def renamed(folder, plan, *names):
    workspace = Workspace()
    workspace.open(folder / "orc.bt.json")
    apply_changes(workspace, plan(read_sources(workspace)[0], *names), "Rename", [])
    workspace.save_all()
    return read_sources(workspace)[0], load_roster(Library(folder), "monsters")


@pytest.mark.parametrize(("heading", "columns"), [("Flee", {}), ("逃跑", {"逃跑": "flee"})])
def test_a_workbooks_column_that_other_trees_use_keeps_all_its_values(tmp_path, heading, columns):
    project(tmp_path, [["id", "tree", heading], [1, "orc", 3], [2, "imp", 4]], "m.xlsx", columns=columns)
    after, roster = renamed(tmp_path, refactoring.rename_parameter, "orc.bt.json", "flee", "run")
    assert params(roster) == {1: {"run": 3}, 2: {"flee": 4}}
    assert "Monsters!C1" in [hit.field for hit in leftovers.of_parameter(after, "orc.bt.json", "flee")]
    _, roster = renamed(tmp_path, refactoring.rename_parameter, "imp.bt.json", "flee", "bolt")
    assert params(roster) == {1: {"run": 3}, 2: {"bolt": 4}}


def test_a_workbook_with_an_old_tree_or_value_has_errors_at_the_cells(tmp_path):
    project(tmp_path, [["id", "tree", "skills"], [1, "orc", "bite|roar"], [2, "imp"]], "m.xlsx")
    (tmp_path / "imp.bt.json").rename(tmp_path / "elf.bt.json")
    _, roster = renamed(tmp_path, lambda sources: rename_enum_value("skill", sources, "bite", "nip"))
    assert [each.field for each in roster.problems if each.is_error] == ["Monsters!C2", "Monsters!B3"]


def with_a_key_parameter(folder, table, file):
    project(folder, table, file)
    tree = json.loads((folder / "orc.bt.json").read_text())
    tree["params"]["aim"] = {"type": "key", "default": "home"}
    (folder / "orc.bt.json").write_text(json.dumps(tree))


def test_a_key_is_renamed_in_a_csv_but_a_text_is_not(tmp_path):
    with_a_key_parameter(tmp_path, "id,tree,aim,cry\n1,orc,foe,foe\n", "m.csv")
    _, roster = renamed(tmp_path, refactoring.rename_key, "foe", "prey")
    assert params(roster) == {1: {"aim": "prey", "cry": "foe"}}


def test_a_key_in_a_workbook_is_listed(tmp_path):
    with_a_key_parameter(tmp_path, [["id", "tree", "aim"], [1, "orc", "foe"]], "m.xlsx")
    after, _ = renamed(tmp_path, refactoring.rename_key, "foe", "prey")
    assert [hit.field for hit in leftovers.of_key(after, "foe", None)] == ["Monsters!C2"]


def test_search_finds_text_in_cells(tmp_path):
    sources = sources_of(tmp_path, "id,tree,name\n1,orc,Grey Wolf\n")
    assert [(hit.field, hit.text) for hit in refactoring.search(sources, "wolf")] == [("C2", "Grey Wolf")]


def test_an_old_value_is_listed_in_any_column_of_a_workbook_and_within_scripts(tmp_path):
    rows = [["id", "tree", "kind", "skills"], [1, "orc", "bite", "roar|bite"], [2, "orc", "biter"]]
    sources = sources_of(tmp_path, rows, "m.xlsx")
    sources.trees["orc.bt.json"].handlers["hit"] = "-- bite\nbb.used = { bite = 1 }\nlog('then bite is good')"
    places = {(hit.field, hit.line) for hit in leftovers.of_enum_value(sources, "bite")}
    assert places >= {("Monsters!C2", 0), ("Monsters!D2", 0), ("handlers.hit", 2), ("handlers.hit", 3)}
    assert places.isdisjoint({("Monsters!C3", 0), ("handlers.hit", 1)})
