"""What a rename leaves on disk must be a project that works, or the user is told."""

import pytest

from tests.panels.desk import write_tree
from tests.shell.gestures import press
from tests.shell.window import last_message
from treewright.files import read_project, read_tree
from treewright_editor.document import Refused, edits

CASTER = {"root": {"id": "c", "type": "cast"}}


@pytest.fixture
def other(desk):
    """A second tab whose tree uses the type that has just been renamed from the first."""
    write_tree(desk.folder / "other.bt.json", CASTER)
    document = desk.shell.open_path(desk.folder / "other.bt.json")
    desk.shell.workspace.show(desk.document)
    desk.panels.refactor.rename_type("cast", "spell")
    return document


def type_on_disk(document):
    return read_tree(document.path)[0].root.type


def test_save_writes_a_tab_that_only_the_rename_changed_and_its_undo_too(desk, other):
    press("Ctrl+S")
    assert type_on_disk(other) == "spell" and not desk.shell.workspace.unsaved()
    press("Ctrl+Z", "Ctrl+S")
    assert type_on_disk(other) == "cast" and not desk.shell.workspace.unsaved()


def test_a_tab_with_edits_of_its_own_is_saved_with_the_rename(desk, other):
    edits.set_field(other, "c", "name", "Half done")
    press("Ctrl+S")
    assert type_on_disk(other) == "spell" and not desk.shell.workspace.unsaved()


def test_an_unrelated_tab_is_not_saved(desk, other):
    inner = desk.shell.open_path(desk.folder / "inner.bt.json")
    edits.set_field(inner, "near", "name", "Half done")
    desk.shell.workspace.show(desk.document)
    press("Ctrl+S")
    assert desk.shell.workspace.unsaved() == [inner]


def test_closing_a_tab_warns_of_the_rename_and_saves_all_of_it(desk, other):
    desk.answer("save")
    desk.shell.saving.close(other)
    assert "“Rename type” changed these too" in last_message(desk.shell)
    assert "spell" in read_project(desk.folder)[0].types and not desk.shell.workspace.unsaved()


@pytest.mark.parametrize("what", ["type", "tree"])
def test_not_saving_a_tab_discards_all_of_a_rename_and_that_can_be_undone(desk, what):
    shell, refactor = desk.shell, desk.panels.refactor
    uses = [{"id": "c", "type": "cast"}, {"id": "i", "type": "subtree", "tree": "inner.bt.json"}]
    write_tree(desk.folder / "other.bt.json", {"root": {"id": "s", "type": "sequence", "children": uses}})
    before = {path: path.read_bytes() for path in desk.folder.glob("*.json")}
    main, other = desk.document, shell.open_path(desk.folder / "other.bt.json")
    edits.set_field(other, "c", "name", "Half done")
    if what == "type":
        refactor.rename_type("cast", "spell")
    else:
        refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "near.bt.json")
    renamed = other.text()
    desk.answer("discard")
    shell.saving.close(other)
    assert shell.document is main and not shell.workspace.unsaved()
    press("Ctrl+S")
    assert {path: path.read_bytes() for path in desk.folder.glob("*.json")} == before
    press("Ctrl+Z")
    assert shell.document is other and other.text() == renamed


def test_a_tree_whose_unsaved_edit_hid_a_use_is_saved_with_the_rename(desk):
    write_tree(desk.folder / "other.bt.json", CASTER)
    main, other = desk.document, desk.shell.open_path(desk.folder / "other.bt.json")
    edits.change_type(other, "c", "wait")
    desk.shell.workspace.show(main)
    desk.panels.refactor.rename_type("cast", "spell")
    press("Ctrl+S")
    assert type_on_disk(other) == "wait"


def test_a_rename_reaches_a_linked_folder_and_uses_through_a_link(desk, tmp_path_factory):
    common = tmp_path_factory.mktemp("common")
    write_tree(common / "caster.bt.json", CASTER)
    (desk.folder / "common").symlink_to(common)
    (desk.folder / "twin").symlink_to(common)
    write_tree(desk.folder / "user.bt.json", {"root": {"type": "subtree", "tree": "twin/caster.bt.json"}})
    desk.panels.refactor.rename_type("cast", "spell")
    desk.panels.refactor.rename_tree(
        desk.folder / "common/caster.bt.json", desk.folder / "common/mage.bt.json"
    )
    press("Ctrl+S")
    assert read_tree(common / "mage.bt.json")[0].root.type == "spell"
    assert read_tree(desk.folder / "user.bt.json")[0].root.tree == "common/mage.bt.json"


def test_a_save_does_not_bring_back_a_renamed_file_that_a_checkout_removed(desk):
    path = desk.folder / "other.bt.json"
    write_tree(path, CASTER)
    desk.panels.refactor.rename_type("cast", "spell")
    press("Ctrl+S")
    path.unlink()
    desk.shell.watching.look()
    edits.set_field(desk.document, "act", "name", "Edited")
    press("Ctrl+S")
    assert not path.exists() and not desk.shell.workspace.unsaved()
    desk.answer("leave")
    press("Ctrl+Z", "Ctrl+Z", "Ctrl+S")
    assert not path.exists() and not desk.shell.workspace.unsaved()
    assert "cast" in read_project(desk.folder)[0].types


def test_closing_the_window_drops_a_rename_whole_and_needs_no_warning(desk, other):
    desk.answer(None)
    desk.shell.close()
    assert "other" in last_message(desk.shell) and "Rename type" not in last_message(desk.shell)


def test_a_renamed_tree_and_its_users_are_exported(desk):
    shell, out = desk.shell, desk.folder / "out"
    with shell.workspace.edit_project("Export") as project:
        project.export_on_save = "out"
    shell.saving.save_all()
    shell.exporting.wait()
    before = (out / "main.lua").read_bytes()
    desk.panels.refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "near.bt.json")
    press("Ctrl+S")
    shell.exporting.wait()
    assert (out / "near.lua").is_file() and (out / "main.lua").read_bytes() != before
    assert "inner.lua was kept" in shell.statusBar().currentMessage()


def test_a_move_that_fails_is_not_said_to_have_updated_files(desk):
    write_tree(desk.folder / "user.bt.json", {"root": {"type": "subtree", "tree": "inner.bt.json"}})
    (desk.folder / "near.bt.json").mkdir()
    with pytest.raises(Refused):
        desk.panels.refactor.rename_tree(desk.folder / "inner.bt.json", desk.folder / "near.bt.json")
    assert "Updated" not in desk.shell.toast.text()


@pytest.mark.parametrize(("theirs", "script"), [({}, "params.rate"), ({"speed": {}}, "params.speed")])
def test_a_parameter_is_renamed_in_a_type_unless_another_tree_needs_the_old_name(desk, theirs, script):
    write_tree(desk.folder / "mine.bt.json", {"params": {"speed": {}}, **CASTER})
    write_tree(desk.folder / "theirs.bt.json", {"params": theirs, **CASTER})
    desk.shell.open_path(desk.folder / "mine.bt.json")
    with desk.shell.workspace.edit_project("Script") as project:
        project.types["cast"].update = "return params.speed"
    desk.panels.refactor.rename_parameter("speed", "rate")
    assert desk.project.types["cast"].update == f"return {script}"
    if not theirs:
        desk.panels.refactor.find_parameter("rate")
    assert [hit.field for hit in desk.panels.search.results.entries] == ["types.cast.update"]


@pytest.mark.parametrize("undone", [False, True])
def test_an_unsaved_rename_reaches_a_tree_that_arrives_before_the_save(desk, undone):
    desk.panels.refactor.rename_type("cast", "spell")
    if undone:
        press("Ctrl+S", "Ctrl+Z")
    on_disk, wanted = ("spell", "cast") if undone else ("cast", "spell")
    write_tree(desk.folder / "new.bt.json", {"root": {"id": "c", "type": on_disk}})
    press("Ctrl+S")
    assert read_tree(desk.folder / "new.bt.json")[0].root.type == wanted


def test_a_colleagues_change_is_merged_with_an_unsaved_rename_and_renamed_too(desk, other):
    children = [CASTER["root"], {"id": "d", "type": "cast"}]
    write_tree(other.path, {"root": {"id": "top", "type": "sequence", "children": children}})
    desk.answer("merge")
    desk.shell.watching.look()
    press("Ctrl+S")
    merged = read_tree(other.path)[0]
    assert [node.type for node in merged.walk()] == ["sequence", "spell", "spell"] and not merged.conflicts
