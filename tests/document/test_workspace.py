import json

import pytest

from tests.document.building import shape, tree_of
from treewright.files import Library, dump_tree, read_project, read_tree, save_tree
from treewright.model import ArgSpec, Lua
from treewright.nodetypes import Kind, NodeType
from treewright.problems import TreeError
from treewright_editor.document import Refused, Workspace, edits
from treewright_editor.document.storage import exports


def runnable(text):
    tree = tree_of(text)
    for node in tree.walk():
        node.update = "return SUCCESS" if node.type == "action" else ""
    return tree


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "项目"
    folder.mkdir()
    (folder / "treewright.json").write_text('{"format": "treewright-project/1"}', encoding="utf-8")
    save_tree(runnable("s(a q(b c))"), folder / "boss.bt.json")
    save_tree(runnable("q(d)"), folder / "parts" / "逃跑.bt.json")
    return folder


@pytest.fixture
def workspace(folder):
    workspace = Workspace()
    workspace.open(folder / "boss.bt.json")
    return workspace


def test_edits_to_several_files_are_one_step(workspace, folder):
    boss, part = workspace.current, workspace.document(folder / "parts" / "逃跑.bt.json")
    with workspace.step("Rename"):
        edits.set_field(boss, "a", "name", "x")
        edits.set_field(part, "d", "name", "y")
        with workspace.edit_project("Types") as project:
            project.types["bite"] = NodeType("bite", Kind.ACTION)
    assert (len(workspace.unsaved()), workspace.documents) == (3, [boss])
    assert boss.project.node_type("bite")
    boss.undo()
    assert (shape(boss), shape(part), workspace.project.types) == ("s(a q(b c))", "q(d)", {})
    assert workspace.unsaved() == []
    part.redo()
    workspace.save_all()
    assert "bite" in read_project(folder)[0].types
    assert read_tree(part.path)[0].root.children[0].name == "y"


def test_undo_takes_back_the_last_step_and_shows_the_tree_that_it_changed(workspace, folder):
    boss, part = workspace.current, workspace.open(folder / "parts" / "逃跑.bt.json")
    edits.delete(part, ["d"])
    workspace.save(part)
    workspace.close(part)
    workspace.undo()
    assert (workspace.documents, workspace.current, shape(part)) == ([boss, part], part, "q(d)")
    assert workspace.unsaved() == [part]


def test_drivers_set_from_two_tabs_are_undone_one_by_one(workspace, folder):
    boss = workspace.current
    with workspace.edit_project("Driver") as project:
        project.drivers["boss"] = "boss.bt.json"
    assert (boss.modified, workspace.project_modified) == (False, True)
    workspace.open(folder / "parts" / "逃跑.bt.json")
    with workspace.edit_project("Driver") as project:
        project.drivers["coward"] = "parts/逃跑.bt.json"
    workspace.show(boss)
    workspace.undo()
    assert list(workspace.project.drivers) == ["boss"]
    workspace.undo()
    assert (workspace.project.drivers, workspace.unsaved()) == ({}, [])


def test_a_renamed_file_moves_with_the_save_that_writes_its_users(workspace, folder):
    boss, old, new = workspace.current, folder / "parts" / "逃跑.bt.json", folder / "flee.bt.json"
    use = edits.add(boss, "subtree", "s", tree=workspace.reference(boss, old))
    workspace.save(boss)
    with workspace.step("Rename"):
        workspace.move_tree(old, new)
        edits.set_field(boss, use, "tree", "flee.bt.json")
    assert workspace.tree_paths() == [boss.path, new] and old.exists() and not new.exists()
    assert list(workspace.bundle(boss).trees) == ["boss.bt.json", "flee.bt.json"]
    with pytest.raises(TreeError):
        workspace.document(old)
    workspace.save(boss)
    assert list(Library(folder).bundle(boss.path).trees) == ["boss.bt.json", "flee.bt.json"]
    boss.undo()
    old.write_text("in the way", encoding="utf-8")
    with pytest.raises(Refused, match="another program"):
        workspace.save(boss)
    assert list(Library(folder).bundle(boss.path).trees) == ["boss.bt.json", "flee.bt.json"]
    old.unlink()
    workspace.save(boss)
    assert list(Library(folder).bundle(boss.path).trees) == ["boss.bt.json", "parts/逃跑.bt.json"]
    assert not new.exists()


def test_a_check_never_sees_an_edit_that_is_refused_while_it_runs(workspace):
    boss, job = workspace.current, workspace.checker.job()
    with pytest.raises(Refused), boss.step("Half"):
        edits.set_field(boss, "a", "update", "return )")
        assert workspace.checker.job() is None
        result = job()
        raise Refused("no")
    workspace.checker.accept(result)
    assert workspace.checker.is_current(boss)
    assert not any(problem.is_error for problem in workspace.problems(boss))


def test_checks_see_unsaved_edits_to_a_subtree(workspace, folder):
    boss, part = workspace.current, workspace.document(folder / "parts" / "逃跑.bt.json")
    edits.add(boss, "subtree", "q", tree="parts/逃跑.bt.json")
    edits.set_field(part, "d", "update", "local x = 1\nreturn )")
    [error] = [problem for problem in workspace.check_now(boss) if problem.is_error]
    assert (error.file, error.node_id, error.line) == ("parts/逃跑.bt.json", "d", 2)
    assert "d" not in workspace.own_problems(boss)
    with pytest.raises(TreeError):
        exports.export(workspace, boss, folder / "boss.lua")
    workspace.save_all()
    assert not (folder / "boss.lua").exists()


def test_a_check_that_an_edit_overtook_is_dropped(workspace):
    boss, checker = workspace.current, workspace.checker
    edits.set_field(boss, "a", "update", "return )")
    result = checker.job()()
    boss.undo()
    checker.accept(result)
    assert workspace.problems(boss) == []
    boss.redo()
    checker.accept(checker.job()())
    assert "a" in workspace.own_problems(boss)


def test_extracting_passes_on_parameters_and_inlining_gives_the_branch_back(workspace, folder):
    boss = workspace.current
    edits.set_tree_field(boss, "params", {"range": ArgSpec("number", 3), "other": ArgSpec("number", 1)})
    edits.set_tree_field(boss, "blackboard", {"alert": False, "unused": 0})
    edits.set_field(boss, "b", "precondition", "bb.alert and self.distance < params.range")
    inner = workspace.extract_subtree(boss, "q", folder / "parts" / "hunt.bt.json")
    use = boss.current
    assert (use.type, use.tree, use.args) == ("subtree", "parts/hunt.bt.json", {"range": Lua("params.range")})
    assert (shape(inner), list(inner.tree.params), inner.tree.blackboard) == (
        "q(b c)",
        ["range"],
        {"alert": False},
    )
    assert not any(problem.is_error for problem in workspace.check_now(boss))
    branch = boss.node(workspace.inline_subtree(boss, use.id))
    assert shape(boss) == "s(a q(b c))"
    assert branch.children[0].precondition == "bb.alert and self.distance < params.range"


def test_inlining_fills_in_values_and_keeps_the_nodes_own_scripts(workspace, folder):
    boss, part = workspace.current, workspace.document(folder / "parts" / "逃跑.bt.json")
    edits.set_tree_field(part, "params", {"speed": ArgSpec("number", -2), "cry": ArgSpec("string", "")})
    edits.set_tree_field(part, "handlers", {"hit": "bb.speed = params.speed"})
    edits.set_field(
        part, "d", "update", "self:say('params.cry' .. params.cry:upper(), self.params, 1-params.speed)"
    )
    use = edits.add(
        boss, "subtree", "s", tree="parts/逃跑.bt.json", precondition="self.hurt", args={"cry": "ow"}
    )
    workspace.inline_subtree(boss, use)
    node = boss.node(use)
    assert (node.type, node.precondition, node.args, node.tree) == ("sequence", "self.hurt", {}, "")
    assert (
        node.children[0].children[0].update
        == """self:say('params.cry' .. ("ow"):upper(), self.params, 1-(-2))"""
    )
    assert boss.tree.handlers == {"hit": "bb.speed = (-2)"}
    boss.undo()
    edits.set_argument(boss, use, "speed", Lua("random()"))
    with pytest.raises(Refused, match=r"params\.speed"):
        workspace.inline_subtree(boss, use)


def test_extracting_never_overwrites(workspace, folder):
    before = dump_tree(workspace.current.tree)
    with pytest.raises(Refused, match="already exists"):
        workspace.extract_subtree(workspace.current, "q", folder / "parts" / "逃跑.bt.json")
    assert dump_tree(workspace.current.tree) == before


def test_an_untitled_tree_joins_the_project_that_it_is_saved_in(folder):
    workspace = Workspace()
    first, second = workspace.new_tree(), workspace.new_tree()
    edits.add(first, "wait")
    assert (first.title, second.title, workspace.check_now(first)) == ("Untitled", "Untitled 2", [])
    workspace.save_as(first, folder / "idle.bt.json")
    assert first.project.folder == folder
    exports.export(workspace, first, folder / "idle.json", "json")
    assert json.loads((folder / "idle.json").read_text(encoding="utf-8"))["format"] == "treewright-export/1"


def test_a_damaged_project_is_never_overwritten(folder):
    (folder / "treewright.json").write_text('{"format": ', encoding="utf-8")
    workspace = Workspace()
    boss = workspace.open(folder / "boss.bt.json")
    assert workspace.check_now(boss)[0].file == "treewright.json"
    with pytest.raises(Refused, match=r"treewright\.json:1"), workspace.edit_project("Edit") as project:
        project.name = "x"
    assert workspace.unsaved() == []


def test_a_step_over_many_trees_settles_once(workspace, folder):
    boss, part = workspace.current, workspace.document(folder / "parts" / "逃跑.bt.json")
    unsaved = []
    workspace.settled.connect(lambda: unsaved.append(len(workspace.unsaved())))
    with workspace.step("Rename"):
        edits.set_field(boss, "a", "name", "x")
        edits.set_field(part, "d", "name", "y")
    workspace.save(boss)
    assert unsaved == [2, 0]
