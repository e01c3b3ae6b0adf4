"""Node types that are written in Lua files: reading, checking, exporting and running them."""

import json

import pytest

import treewright
from treewright.checks import check_bundle
from treewright.exporting import export_bundle
from treewright.files import Library, bundle_to_json, dump_project
from treewright.files.exports import bundle_digest
from treewright.files.game_lua.node_files import read_node_file
from treewright.model import ArgSpec
from treewright.problems import ScriptError, TreeError
from treewright.project import LUA_VERSIONS
from treewright.protocol.game_edits import GameEdits
from treewright.protocol.messages import edit_message
from treewright_editor.cli.main import main

DATA = 'caption = "Hop {by}", args = { by = { type = "number", default = 2 } }'
STEP = "(self, args) self.x = self.x + args.by return RUNNING end"
TABLE = f"{{ {DATA}, behavior = function{STEP} }}"
FORMS = {
    "global": f"--- Hops.\nhop = {TABLE}",
    "field": f"return {{\n  --- Hops.\n  hop = {TABLE},\n}}",
    "whole": f"--- Hops.\nreturn {TABLE}",
    "local": f"--- Hops.\n---@type table\nlocal it = {TABLE}\nreturn it -- the end",
    "later": f"local M = {{}}\n--- Hops.\nM.hop = {{ {DATA} }}\nfunction M.hop.behavior{STEP}\nreturn M",
    "colon": f"--- Hops.\nhop = {{ {DATA} }}\nfunction hop:update(args) self.x = args.by return RUNNING end",
    "namespace": f'Nodes = Nodes or {{}}\n--- Hops.\nNodes["hop"] = {TABLE}\nreturn Nodes',
    "inherited": f"local base = {TABLE}\n--- Hops.\nhop = setmetatable({{}}, {{ __index = base }})",
    "windows": f"\ufeff\r\n\r\n--- Hops.\r\nhop = {TABLE}\r\n",
}


def project(folder, files, uses="hop", **keys):
    files = {f"nodes/{name}.lua": text for name, text in files.items()}
    files["treewright.json"] = json.dumps({"format": "treewright-project/1", "nodes": ["nodes"], **keys})
    files["a.bt.json"] = json.dumps({"format": "treewright/1", "root": {"id": "n", "type": uses}})
    (folder / "nodes").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode())
    return folder / "a.bt.json"


def problems(tree):
    return [str(each) for each in check_bundle(Library.for_path(tree).bundle(tree))]


def hopped(path, **options):
    owner = {"x": 0}
    treewright.load(path, **options).new(owner).tick(0.1)
    return owner["x"]


@pytest.mark.parametrize("form", FORMS)
def test_every_form_of_table_is_a_type_that_runs(tmp_path, form):
    tree = project(tmp_path, {"hop": FORMS[form]})
    found = Library(tmp_path).project
    hop = found.node_type("hop")
    assert (list(found.own_types), hop.doc, hop.args) == (["hop"], "Hops.", {"by": ArgSpec("number", 2)})
    assert problems(tree) == []
    assert hopped(tree) == 2
    assert "hop" not in dump_project(found)


def test_literals_and_constants_are_read():
    source = r"""
    local FAR = 0x10
    near = { test = print, title = 'a\t\65\u{95e8}' .. [[b]], args = {
      a = { default = -FAR / 2 }, b = { choices = { "x", "y" }, default = nil },
      c = "boolean", d = { default = {} } } }
    """
    near = read_node_file(source, "a.lua").types["near"]
    assert (near.kind, near.title) == ("condition", "a\tA门b")
    assert [(it.type, it.default, it.required) for it in near.args.values()] == [
        ("any", -8, False), ("choice", None, False), ("boolean", None, True), ("any", [], False),
    ]  # fmt: skip


@pytest.mark.parametrize("lua", LUA_VERSIONS)
def test_helpers_modules_and_requires_work_and_no_global_is_set(tmp_path, lua):
    source = """local util = require("nodes.util")
    function twice(n) return 2 * n end
    hop = { behavior = function(self) self.x = twice(util.n + aim.n + require("game").n) return RUNNING end }
    """
    (tmp_path / "aim.lua").write_text("return { n = 10 }")
    tree = project(tmp_path, {"hop": source, "util": "return { n = 1 }"}, modules={"aim": "aim.lua"})
    loaded, owner = treewright.load(tree, lua=lua, modules={"game": {"n": 100}}), {"x": 0}
    assert (loaded.new(owner).tick(0), owner["x"], loaded.bound) == ("running", 222, {})
    assert (loaded.sandbox.globals["hop"], loaded.sandbox.globals["twice"]) == (None, None)


def test_actions_win_and_only_used_files_are_embedded(tmp_path):
    tree = project(tmp_path, {"hop": FORMS["global"], "other": "return { test = function() return 777 end }"})
    assert treewright.load(tree).new({}, actions={"hop": lambda: "failure"}).tick(0) == "failure"
    source = export_bundle(Library(tmp_path).bundle(tree), debug=True).source
    assert (source.count(STEP), "777" in source) == (1, False)


def test_a_json_export_carries_the_file(tmp_path):
    tree = project(
        tmp_path, {"hop": FORMS["global"] + '\nunused = { test = print, args = { a = { enum = "e" } } }'}
    )
    bundle, out = Library(tmp_path).bundle(tree), tmp_path / "out.json"
    out.write_text(json.dumps(bundle_to_json(bundle)))
    (tmp_path / "nodes/hop.lua").unlink()
    assert hopped(out) == 2
    assert bundle_digest(Library(tmp_path).bundle(out)) == bundle_digest(bundle)


def test_a_library_follows_files_that_change_come_and_go(tmp_path):
    tree, library = project(tmp_path, {"hop": FORMS["global"]}), Library(tmp_path)
    first, digest = library.project, bundle_digest(library.bundle(tree))
    assert library.project is first
    (tmp_path / "nodes/hop.lua").write_text(FORMS["global"].replace("RUNNING", "true"))
    assert bundle_digest(library.bundle(tree)) != digest
    (tmp_path / "nodes/hop.lua").unlink()
    (tmp_path / "nodes/skip.lua").write_text(FORMS["whole"])
    assert list(library.project.own_types) == ["skip"]


def test_errors_at_run_time_and_at_loading_name_the_file_and_line(tmp_path):
    tree = project(tmp_path, {"hop": "\nhop = { behavior = function(self)\n  return self.a.b\nend }"})
    with pytest.raises(ScriptError, match=r"\(n\): type.update: nodes/hop.lua:3: attempt to index") as raised:
        hopped(tree)
    assert raised.value.line == 3
    project(tmp_path, {"hop": FORMS["global"] + "\nerror('no')"})
    with pytest.raises(TreeError, match=r"nodes/hop.lua:3: no"):
        hopped(tree)


@pytest.mark.parametrize(
    ("source", "line", "cause"),
    [
        ("bad = {\n behavior = function() x = = 1 end }", 2, "Lua syntax: unexpected symbol"),
        ("bad = { test = print,\n args = make() }", 2, '"args" of "bad" cannot be read without running'),
        ("bad = { test = print }\nbad = { test = print }", 2, "also defined in nodes/bad.lua:1"),
        ("bad = { test = print, args = {\n a = { type = 'numbr' } } }", 2, '"type" should be'),
        ("bad = { test = print, args = {} }\nbad.args.a = bad.args", 2, "cannot be read without running"),
        ("bad = { on_exit = print,\n behavior = 'return 1' }", 2, "should be a function"),
        ("\nbad = { test = print, args = { a = { enum = 'none' } } }", 2, "unknown enum"),
        ("\nbad = make('x')", 2, "cannot be read without running"),
        (
            "local M = {}\nfor i = 1, 2 do M['n' .. i] = { test = print } end\nreturn M",
            2,
            "what this line adds",
        ),
        ("\nlocal bad = { test = print }", 2, "is not returned"),
        ("bad = { test = print,\n on_entr = print }", 2, 'did you mean "on_enter"'),
    ],
)
def test_a_bad_file_gives_its_place_and_the_rest_still_load(tmp_path, source, line, cause):
    tree = project(tmp_path, {"bad": source, "hop": FORMS["global"]})
    (problem,) = problems(tree)
    assert problem.startswith(f"nodes/bad.lua:{line}: warning") and cause in problem
    assert hopped(tree) == 2


def test_a_fault_is_an_error_for_the_trees_that_it_reaches(tmp_path):
    tree = project(tmp_path, {"hop": FORMS["global"], "more": FORMS["global"]})
    assert problems(tree) == [
        'nodes/more.lua:2: error: the type "hop" is also defined in nodes/hop.lua:2; rename or remove one'
    ]
    project(tmp_path, {"hop": "hop = {{{\n(", "more": ""})
    with pytest.raises(TreeError, match=r"nodes/hop.lua:2: error: Lua syntax"):
        hopped(tree)


@pytest.mark.parametrize("text", [FORMS["whole"], ""])
def test_an_export_never_replaces_a_node_file(tmp_path, text):
    tree = project(tmp_path, {"hop": FORMS["global"], "a": text})
    assert main(["export", str(tree), "-o", str(tmp_path / "nodes/a.lua")]) != 0
    assert (tmp_path / "nodes/a.lua").read_text() == text


def test_a_change_is_compiled_for_an_attached_game(tmp_path):
    tree, edit = project(tmp_path, {"hop": FORMS["global"]}), edit_message(1, {}, None)
    edits = GameEdits(tree, edit)
    edits.heard(
        {"type": "tree", "tree": "a.bt.json", "digest": bundle_digest(Library(tmp_path).bundle(tree))}
    )
    assert edits.compile(edit)[0] is None
    (tmp_path / "nodes/hop.lua").write_text(FORMS["global"].replace("RUNNING", "1 > 0"))
    assert "return 1 > 0" in edits.compile(edit)[0]["trees"][0]["source"]
