"""Renames and uses reach rosters."""

from tests.rosters.making import project
from treewright import refactoring
from treewright.refactoring import PROJECT, TREE, Sources, leftovers
from treewright.refactoring.enums import rename_enum_value
from treewright.rosters import roster_table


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
