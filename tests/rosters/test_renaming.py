"""Renames and uses reach rosters."""

from tests.rosters.making import project
from treewright import refactoring
from treewright.refactoring import PROJECT, TREE, Sources, leftovers
from treewright.refactoring.enums import rename_enum_value
from treewright.rosters import roster_table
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
