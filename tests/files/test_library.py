"""Trees on disk: saving, projects, subtrees and the JSON export."""

import errno
import json
import os
import shutil
import stat
import sys
from pathlib import Path

import jsonschema
import pytest

import treewright_samples
from tests.checkout import STORED
from tests.files.making import act, node, tree, write
from treewright.checks import check_bundle
from treewright.files import (
    Library,
    bundle_from_json,
    bundle_to_json,
    bundles_to_json,
    dump_json,
    find_trees,
    parse_json,
    read_tree,
    save_tree,
    tree_from_json,
    write_all,
    write_atomic,
)
from treewright.problems import TreeError
from treewright.schemas import FORMATS, load_schema
from treewright.schemas.generate import schemas

SAMPLES = Path(treewright_samples.__file__).parent
EXPORT = (STORED / "export-1.json").read_text(encoding="utf-8")


@pytest.fixture
def guard(tmp_path):
    shutil.copy(STORED / "project-1.json", tmp_path / "treewright.json")
    write(tmp_path / "lib/fuzzy.lua", "return {\n  low = function(x) return 1 - x end,\n}")
    write(tmp_path / "preview.lua", "")
    write(tmp_path / "parts/walk.bt.json", tree(act("return RUNNING"), params={"speed": "number"}))
    return Path(shutil.copy(STORED / "tree-1.bt.json", tmp_path / "guard.bt.json"))


def messages(path):
    return [str(problem) for problem in check_bundle(Library.for_path(path).bundle(path))]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")
def test_a_write_keeps_links_and_permissions(tmp_path):
    real, link = write(tmp_path / "real", "old"), tmp_path / "link"
    real.chmod(0o640)
    link.symlink_to(real)
    write_atomic(link, "新\n")
    assert link.is_symlink()
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == ("新\n".encode(), 0o640)


def test_a_full_disk_leaves_every_old_file_and_no_litter(tmp_path, monkeypatch):
    first, second = write(tmp_path / "a", "old"), write(tmp_path / "b", "old")

    def fsync(descriptor):
        if os.fstat(descriptor).st_size > 3:
            raise OSError(errno.ENOSPC, "No space left")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(OSError, match="No space left") as raised:
        write_all({first: "new", second: "too much"})
    assert raised.value.filename == str(second)
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"a": b"old", "b": b"old"}


@pytest.mark.parametrize("old", ['{"format": "treewright/2", root: ???', EXPORT], ids=["newer", "export"])
def test_a_save_never_lands_on_a_newer_format_or_an_export(tmp_path, old):
    path = write(tmp_path / "a.bt.json", old)
    with pytest.raises(TreeError, match="is not overwritten"):
        save_tree(tree_from_json(tree(act()))[0], path)
    assert path.read_text(encoding="utf-8") == old


def test_a_bundle_has_the_subtrees_and_modules(guard):
    bundle = Library.for_path(guard).bundle(guard)
    assert list(bundle.trees) == ["guard.bt.json", "parts/walk.bt.json"]
    assert list(bundle.module_sources) == ["fuzzy"]
    assert check_bundle(bundle) == []


def test_with_no_project_a_subtree_is_found_from_the_file_that_names_it(tmp_path):
    top = write(tmp_path / "a/top.bt.json", tree(node("subtree", tree="../b/mid.bt.json")))
    write(tmp_path / "b/mid.bt.json", tree(node("subtree", tree="end.bt.json")))
    write(tmp_path / "b/end.bt.json", tree(act()))
    assert messages(top) == []


def test_missing_and_damaged_files_are_named(guard):
    walk = guard.parent / "parts/walk.bt.json"
    walk.rename(guard.parent / "walk.bt.json")
    write(guard.parent / "lib/fuzzy.lua", "\nreturn {")
    module, subtree = messages(guard)
    assert module.startswith("lib/fuzzy.lua:2: error: Lua syntax")
    assert subtree.endswith('there is no tree "parts/walk.bt.json"; did you mean "walk.bt.json"?')
    write(walk, "{")
    (guard.parent / "lib/fuzzy.lua").unlink()
    places = [line.split(": error")[0] for line in messages(guard)]
    assert places == [
        "parts/walk.bt.json:1:2",
        "guard.bt.json: subtree (walk): tree",
        "treewright.json: modules.fuzzy",
    ]


def test_the_cache_follows_the_disk_and_unsaved_trees_come_first(guard):
    library = Library.for_path(guard)
    walk = library.path("parts/walk.bt.json")
    assert library.tree(walk) is library.tree(walk)
    write(walk, tree(act(), name="Changed"))
    assert library.tree(walk).name == "Changed"
    library.overlay[walk] = tree_from_json(tree(act(), name="Unsaved"))[0]
    assert library.bundle(guard).trees["parts/walk.bt.json"].name == "Unsaved"
    write(guard.parent / "treewright.json", "{")
    assert messages(guard)[0].startswith("treewright.json:1:2: error")


def test_a_linked_folder_is_listed_once_and_a_link_upwards_is_not_followed(guard, tmp_path_factory):
    folder, common = guard.parent, tmp_path_factory.mktemp("common")
    write(common / "flee.bt.json", tree(act()))
    for name, target in {"common": common, "alias": folder / "parts", "up": folder.parent}.items():
        (folder / name).symlink_to(target)
    (common / "circle").symlink_to(common)
    library = Library.for_path(guard)
    keys = [library.key(path) for path in library.tree_paths()]
    assert keys == ["common/flee.bt.json", "guard.bt.json", "parts/walk.bt.json"]


def test_a_project_further_down_keeps_its_own_trees(guard):
    write(guard.parent / "other/treewright.json", {})
    inner = write(guard.parent / "other/inner.bt.json", tree(act()))
    write(guard.parent / ".history/old.bt.json", tree(act()))
    library = Library.for_path(guard)
    assert [library.key(path) for path in library.tree_paths()] == ["guard.bt.json", "parts/walk.bt.json"]
    assert Library.for_path(inner).folder == inner.parent


def test_the_export_stands_alone_and_holds_only_what_runs(guard, tmp_path_factory):
    text = dump_json(bundle_to_json(Library.for_path(guard).bundle(guard)))
    assert text == EXPORT
    for left_out in ("layout", "note", "spare", "asleep", "follow_base", "game.skills", "x-"):
        assert left_out not in text
    alone = write(tmp_path_factory.mktemp("alone") / "guard.json", text)
    assert messages(alone) == []
    assert read_tree(alone)[0].name == "守卫"
    assert dump_json(bundle_to_json(Library.for_path(alone).bundle(alone))) == text


def test_a_control_node_emptied_by_disabling_still_loads_from_an_export(tmp_path):
    path = write(tmp_path / "a.bt.json", tree(node("sequence", act(disabled=True))))
    data = bundle_to_json(Library.for_path(path).bundle(path))
    jsonschema.validate(data, load_schema("export"))
    assert not any(problem.is_error for problem in check_bundle(bundle_from_json(data)))


def test_an_export_of_several_is_read_by_name():
    one = bundle_from_json(json.loads(EXPORT))
    data = bundles_to_json({"guard": one, "twin": one})
    jsonschema.validate(data, load_schema("export"))
    assert bundle_from_json(data, name="twin").trees == one.trees
    with pytest.raises(TreeError, match="one must be chosen: guard, twin"):
        bundle_from_json(data)


def test_the_shipped_schemas_are_current():
    """If not, run `python -m treewright.schemas`."""
    assert {name: load_schema(name) for name in FORMATS} == schemas()
    for name in FORMATS:
        jsonschema.Draft202012Validator.check_schema(load_schema(name))


def test_the_schemas_accept_the_fixtures_and_the_samples():
    files = {
        "tree": [STORED / "tree-1.bt.json", STORED / "rules-1.bt.json", *find_trees(SAMPLES)],
        "project": [STORED / "project-1.json", *SAMPLES.rglob("treewright.json")],
        "export": [STORED / "export-1.json"],
        "trial": [STORED / "trial-1.trial.json", *SAMPLES.rglob("*.trial.json")],
    }
    for name, paths in files.items():
        validator = jsonschema.Draft202012Validator(load_schema(name))
        for path in paths:
            validator.validate(parse_json(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "root",
    [
        node("wait"),
        node("wait", args={"seconds": "1"}),
        node("invert", act(), act()),
        act(nmae=""),
        act(test="x"),
    ],
)
def test_the_tree_schema_rejects_mistakes(root):
    assert not jsonschema.Draft202012Validator(load_schema("tree")).is_valid(tree(root))
