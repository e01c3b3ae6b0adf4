"""Variants on disk: reading, resolving, checking, exporting, renaming, comparing and merging."""

import copy
import json
import subprocess
from types import SimpleNamespace

import jsonschema
import pytest

import treewright
from tests.checkout import ROOT, STORED
from treewright.exporting import export_bundle
from treewright.files import Library, bundle_to_json, dump_tree, parse_tree_file, read_tree, save_tree
from treewright.files.variants import derive, resolve, variant_to_json
from treewright.model import Node, Variant
from treewright.problems import TreeError
from treewright.refactoring import Sources, rename_parameter, rename_tree, search
from treewright.refactoring.sources import TREE
from treewright.simulation.compiled_trees import CompiledTrees
from treewright_editor.cli.main import main
from treewright_editor.document.storage.exports import ExportOnSave


def action(name):
    return {"id": name, "type": "action", "update": f"self.{name} = params.leash; return SUCCESS"}


def write(path, **keys):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"format": "treewright/1"} | keys))
    return path


def orc(folder, *children):
    root = {"id": "top", "type": "sequence", "children": list(children or map(action, ("flee", "bite")))}
    return write(folder / "orc.bt.json", params={"leash": {"type": "number", "default": 5}}, root=root)


def elite(folder, name="elite", **keys):
    return write(folder / f"{name}.bt.json", **{"base": "orc.bt.json"} | keys)


@pytest.fixture
def library(tmp_path):
    write(tmp_path / "treewright.json", format="treewright-project/1", export_on_save="out")
    orc(tmp_path)
    return Library(tmp_path)


def ids(tree):
    return [node.id for node in tree.walk()]


def test_the_stored_variant_opens_and_fits_the_schema():
    path = STORED / "variant-1.bt.json"
    tree, problems = read_tree(path)
    assert (problems, tree.root.id, tree.blackboard["rage"]) == ([], "guarded", None)
    assert dump_tree(tree) == path.read_text("utf-8")
    schema = json.loads((ROOT / "runtime/treewright/schemas/tree.schema.json").read_text("utf-8"))
    jsonschema.validate(json.loads(dump_tree(tree)), schema)


def test_comments_and_what_cannot_be_read_are_saved_back(library):
    path = library.folder / "elite.bt.json"
    path.write_text("""{"base": "orc.bt.json", "x-by": 1, "added": [7], "changes": {
        "bite": {"disabled": "yes", // too strong
                 "colour": 1, "name": "A", "name": "B", "x-mine": 2}}}""")
    tree, problems = read_tree(path)
    assert len(problems) == 4
    save_tree(tree, path)
    assert all(word in path.read_text() for word in ("too strong", '"yes"', '"A"', '"B"', "x-mine", "x-by"))
    assert sorted(map(str, read_tree(path)[1])) == sorted(map(str, problems))


def test_a_wrapper_follows_its_node_when_the_base_reorders(library):
    base = library.tree(library.path("orc.bt.json"))
    tree = copy.deepcopy(base)
    tree.root.children[0] = Node("not", "invert", children=[tree.root.children[0]])
    variant = derive(base, tree, Variant("orc.bt.json"))
    wrap = {"replace": {"id": "not", "type": "invert"}, "move": {"parent": "not"}}
    assert variant_to_json(variant)["changes"] == {"flee": wrap}
    base = library.tree(orc(library.folder, action("bite"), action("flee")))
    assert ids(resolve(base, variant)) == ["top", "bite", "not", "flee"]


def test_a_variant_of_a_variant_follows_the_file_and_the_overlay(library):
    elite(library.folder, changes={"flee": {"remove": True}})
    boss = elite(library.folder, "boss", base="elite.bt.json", added=[{"parent": "top", "node": action("x")}])
    assert library.tree(boss) is library.tree(boss)
    orc(library.folder, *map(action, ("roar", "flee")))
    assert ids(library.tree(boss)) == ["top", "roar", "x"]
    library.stand_in(library.path("elite.bt.json"), Variant("orc.bt.json"))
    assert ids(library.tree(boss)) == ["top", "roar", "flee", "x"]


@pytest.mark.parametrize(("base", "cause"), [("elite.bt.json", "its own base"), ("ork.bt.json", "no tree")])
def test_a_bad_base_is_named(library, base, cause):
    with pytest.raises(TreeError, match=f"elite.bt.json: base: error: .*{cause}"):
        library.tree(elite(library.folder, base=base))


def test_a_base_in_another_folder_keeps_its_subtrees(library):
    write(library.path("wild/hunt.bt.json"), root={"id": "w", "type": "wait", "args": {"seconds": 1}})
    orc(library.folder / "wild", {"id": "s", "type": "subtree", "tree": "./hunt.bt.json"})
    path = elite(library.folder / "town", base="../wild/orc.bt.json")
    assert list(library.bundle(path).trees) == ["town/elite.bt.json", "wild/hunt.bt.json"]
    assert "changes" not in dump_tree(library.tree(path))


def test_it_exports_as_the_whole_tree_would(library):
    path = elite(library.folder, changes={"flee": {"remove": True}})
    as_variant = library.bundle(path)
    orc(library.folder, action("bite")).replace(path)
    assert export_bundle(as_variant).source == export_bundle(library.bundle(path)).source
    assert bundle_to_json(as_variant) == bundle_to_json(library.bundle(path))


def test_a_change_of_the_base_reaches_reload_and_export_on_save(library):
    path = elite(library.folder, changes={"flee": {"disabled": True}})
    compiled, exports = CompiledTrees(library), ExportOnSave(Library(library.folder))
    compiled.at(path)
    exports.run([path])
    exports.run([orc(library.folder, *map(action, ("flee", "roar")))])
    assert "self.roar" in library.path("out/elite.lua").read_text()
    assert "self.roar" in compiled.refresh()[0][0].export.source
    orc(library.folder, action("roar"))
    assert [problem.field for problem in compiled.refresh()[1]] == ["changes.flee"]


def test_renames_leave_it_inheriting_and_search_lists_each_text_once(library):
    elite(library.folder, params={"leash": {"type": "number", "default": 20}})
    trees = {library.key(path): copy.deepcopy(library.tree(path)) for path in library.tree_paths()}
    sources = Sources(trees, library.project)
    assert [hit.file for hit in search(sources, "self.bite")] == ["orc.bt.json"]
    moved = rename_tree(sources, "orc.bt.json", "grunt.bt.json")
    assert moved.files["elite.bt.json"][TREE]["origin"].variant.base == "grunt.bt.json"
    for key, holders in rename_parameter(sources, "elite.bt.json", "leash", "reach").files.items():
        for position, values in holders.items():
            for name, value in values.items():
                setattr(trees[key] if position == TREE else sources.walk(key)[position], name, value)
    variant = derive(trees["orc.bt.json"], trees["elite.bt.json"], Variant("orc.bt.json"))
    assert (variant.changes, list(variant.keys["params"])) == ({}, ["reach"])


def test_diff_names_the_node(library, capsys):
    old, new = elite(library.folder), elite(library.folder, "new", changes={"bite": {"name": "Maul"}})
    assert main(["diff", str(old), str(new)]) == 1
    assert "Maul (bite)" in capsys.readouterr().out


def test_a_clash_is_a_conflict_that_can_be_settled(library):
    paths = [str(elite(library.folder, name, changes={"bite": {"name": name}})) for name in "abc"]
    assert main(["merge", *paths]) == 1
    assert main(["merge", "--take", "theirs", paths[1]]) == 0
    merged = library.variant(paths[1])
    assert (merged.changes["bite"].keys, merged.conflicts) == ({"name": "c"}, [])


def test_git_merges_a_change_to_a_node_that_only_their_base_has(library):
    def git(*words):
        identity = ["-c", "user.name=T", "-c", "user.email=t@example.com"]
        subprocess.run(["git", *identity, *words], cwd=library.folder, check=True, capture_output=True)

    path = elite(library.folder)
    git("init", "-b", "ours")
    main(["merge", "--setup", str(library.folder)])
    git("add", ".")
    git("commit", "-m", "start")
    git("checkout", "-b", "theirs")
    orc(library.folder, *map(action, ("bite", "roar")))
    elite(library.folder, changes={"roar": {"name": "Loud"}})
    git("commit", "-am", "theirs")
    git("checkout", "ours")
    elite(library.folder, changes={"bite": {"name": "Maul"}})
    git("commit", "-am", "ours")
    git("merge", "theirs", "-m", "both")
    assert list(parse_tree_file(path.read_text()).changes) == ["bite", "roar"]


def test_python_and_scenarios_run_it(library):
    path = elite(library.folder, params={"leash": {"default": 20}}, changes={"flee": {"remove": True}})
    owner = SimpleNamespace(flee=0, bite=0)
    treewright.load(path).new(owner).tick(1)
    assert (owner.flee, owner.bite) == (0, 20)
    for result, code in (("failure", 0), ("success", 1)):
        step = {"tick": 1, "outcomes": {"node:bite": "failure"}, "expect": {"results": {"top": result}}}
        write(library.path("a.scenario.json"), format="treewright-scenario/1", tree=path.name, steps=[step])
        assert main(["test", str(library.folder)]) == code
