"""Searching, finding uses and renaming across a project."""

from tests.panels.desk import write_tree
from tests.shell.gestures import click, click_row, fill, pick, press, write
from treewright.files import dump_project, dump_tree, read_project, read_tree
from treewright_editor.document import edits
from treewright_editor.document.renames import read_sources


def found(desk):
    return [(hit.file.split(".")[0], hit.node_id, hit.field) for hit in desk.panels.search.results.entries]


def everything(desk):
    trees = read_sources(desk.shell.workspace)[0].trees
    return {key: dump_tree(tree) for key, tree in trees.items()}, dump_project(desk.project)


def test_search_sees_unsaved_edits_and_leads_to_the_line(desk):
    edits.set_field(desk.document, "act", "update", "local a = 1\nreturn a -- RANGE")
    press("Ctrl+Shift+F")
    write("range\n")
    assert found(desk) == [
        ("inner", "", "params.range"),
        ("inner", "near", "test"),
        ("main", "act", "update"),
        ("main", "use", "args.range"),
    ]
    press("Down", "Down", "Return")
    editor = desk.page.form["update"].editor
    assert editor.hasFocus() and editor.textCursor().blockNumber() == 1
    click(desk.panels.search.match_case)
    desk.until(lambda: len(found(desk)) == 3)
    click_row(desk.panels.search.results, 1)
    assert (desk.shell.document.title, desk.shell.document.selection) == ("inner", ("near",))


def test_a_note_that_is_found_stays_selected(desk):
    note = edits.add_frame(desk.document, "note", (0, 0, 220, 110), "Ask design")
    desk.document.select(["act"])
    desk.shell.reveal(desk.document, note, "layout", 1)
    assert desk.document.selection == (note,)


def test_finding_the_uses_of_a_key_a_type_and_a_tree(desk):
    pick(desk.panel("blackboard").entries.row("target").more, "Find uses")
    assert found(desk) == [
        ("inner", "", "blackboard.target"),
        ("inner", "near", "test"),
        ("main", "", "blackboard.target"),
        ("main", "act", "update"),
        ("main", "set", "args.key"),
        ("treewright", "", "types.cast.update"),
    ]
    desk.inspect("cast")
    press("Ctrl+Shift+U")
    assert found(desk) == [("main", "cast", "type")]
    desk.inspect("use")
    press("Ctrl+Shift+U")
    assert found(desk) == [("main", "use", "tree")]


def test_renaming_a_key_is_one_step_that_one_save_writes_whole(desk):
    before = everything(desk)
    fill(desk.panel("blackboard").entries.row("target").name.line, "enemy\n")
    after = everything(desk)
    assert "target" not in str(after) and desk.steps == 1 and desk.checked() == []
    press("Ctrl+Z")
    assert everything(desk) == before and not desk.shell.workspace.unsaved()
    press("Ctrl+Shift+Z", "Ctrl+S")
    assert read_tree(desk.folder / "inner.bt.json")[0].root.test == "bb.enemy and params.range > 1"
    assert read_project(desk.folder)[0].types["cast"].update == "request(args.skill, bb.enemy)"


def test_an_unrelated_trees_key_is_renamed_only_if_wanted(desk):
    write_tree(desk.folder / "other.bt.json", {"root": {"type": "condition", "test": "bb.target"}})
    name = desk.panel("blackboard").entries.row("target").name.line
    for answer, mine, theirs in (
        (None, "target", "bb.target"),
        ("sharing", "foe", "bb.target"),
        ("all", "foe", "bb.foe"),
    ):
        desk.answer(answer)
        fill(name, "foe\n")
        assert (name.text(), desk.tree("other").root.test) == (mine, theirs)
        press("Ctrl+Z")


def test_a_damaged_tree_is_named_and_left_alone(desk):
    (desk.folder / "bad.bt.json").write_text('{"root": bb.target', encoding="utf-8")
    fill(desk.panel("blackboard").entries.row("target").name.line, "enemy\n")
    assert "bad.bt.json" in desk.shell.toast.text() and desk.node("act").update == "return bb.enemy"


def test_renaming_a_type_and_its_argument(desk):
    edits.set_argument(desk.document, "cast", "skill", "roar")
    before, types = everything(desk), desk.panel("types")
    fill(types.form["name"].line, "wait\n")
    assert "already" in desk.shell.toast.text()
    fill(types.form["name"].line, "spell\n")
    fill(types.arguments.row("skill").name.line, "which\n")
    spell, node = desk.project.types["spell"], desk.node("cast")
    assert (node.type, node.args) == ("spell", {"which": "roar"})
    assert (spell.caption, spell.update) == ("Cast {which}", "request(args.which, bb.target)")
    press("Ctrl+Z", "Ctrl+Z")
    assert everything(desk) == before and types.form["name"].line.text() == "cast"


def test_renaming_a_parameter_and_its_tree_reaches_the_caller(desk):
    before = everything(desk)
    inner = desk.shell.open_path(desk.folder / "inner.bt.json")
    desk.answer("近")
    desk.shell.commands.action("refactor.rename_tree").trigger()
    press("Ctrl+S")
    assert inner.path == desk.folder / "近.bt.json" and not (desk.folder / "inner.bt.json").exists()
    assert read_tree(desk.document.path)[0].root.children[4].tree == "近.bt.json"
    fill(desk.panel("params").entries.row("range").name.line, "reach\n")
    assert (desk.node("use").args, inner.tree.root.test) == ({"reach": 4}, "bb.target and params.reach > 1")
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert everything(desk) == before
    assert read_tree(desk.document.path)[0].root.children[4].tree == "inner.bt.json"
