"""Opening and importing files that are not UTF-8, through the real dialog."""

import pytest
from PySide6.QtCore import Qt

from tests.files.test_encodings import WORDS, gbk_project, tree_text, xml_text
from tests.importers.test_window import finish
from tests.shell.window import last_message, make_window
from treewright.files import read_project
from treewright.home import user_folder
from treewright.project import Module
from treewright_editor.code_pages import encoding_choices
from treewright_editor.panels.fields.declarations import ModuleInput
from treewright_editor.shell.encoding_dialog import EncodingDialog


@pytest.fixture
def answer(monkeypatch):
    """Answers each dialog with an encoding and the files to leave out. Gives the lines that they showed."""

    def script(shell, *answers):
        pending, shown = list(answers), []

        def run(dialog):
            encoding, *left_out = pending.pop(0)
            assert not dialog.confirm.isEnabled()
            if not encoding:
                return 0
            dialog.encodings.setCurrentRow([name for _, name in encoding_choices()].index(encoding))
            for row in map(dialog.preview.topLevelItem, range(dialog.preview.topLevelItemCount())):
                shown.append(row.child(0).text(0))
                if row.text(0) in left_out:
                    row.setCheckState(0, Qt.CheckState.Unchecked)
            return dialog.confirm.isEnabled()

        del shell.dialogs.encoding
        monkeypatch.setattr(EncodingDialog, "exec", run)
        return shown

    return script


def test_fifty_trees_take_one_dialog(bare_window, tmp_path, answer):
    folder = gbk_project(tmp_path / "game", trees=50)
    (folder / "treewright.json").write_text('{"modules": {"words": "词.lua"}}', encoding="utf-8")
    original = (folder / "t7.bt.json").read_bytes()
    shown = answer(bare_window, ["gb18030"])
    assert bare_window.open_path(folder / "t7.bt.json").tree.name == "守卫7"
    assert shown[0] == '3:  "name": "守卫7",' and len(shown) == 52
    assert bare_window.open_path(folder / "t49.bt.json").tree.name == "守卫49"
    assert (folder / "t7.bt.json").read_bytes() == original.decode("gbk").encode()
    assert [path.read_bytes() for path in user_folder().glob("originals/*/t7.bt.json")] == [original]
    assert bare_window.dialogs.shown == []


def test_a_project_file_is_converted_and_its_module_is_not(bare_window, tmp_path, answer):
    folder = gbk_project(tmp_path / "game")
    answer(bare_window, ["gb18030"], ["gb18030"])
    bare_window.open_path(folder)
    with bare_window.workspace.edit_project("Rename") as project:
        project.name += "2"
    bare_window.commands.run("file.save_all")
    saved = read_project(folder)[0]
    assert (saved.name, saved.modules) == ("游戏2", {"words": Module("词.lua", encoding="gb18030")})
    assert (folder / "词.lua").read_bytes() == WORDS.encode("gbk")


def test_files_of_two_encodings_are_converted_in_turn(shell, project, answer):
    (project / "a.bt.json").write_bytes(tree_text("守卫").encode("gbk"))
    (project / "b.bt.json").write_bytes(tree_text("見張り").encode("cp932"))
    (project / "c.bt.json").write_bytes(tree_text("café").encode("cp1252"))
    shown = answer(shell, ["gb18030", "b.bt.json"], ["cp932"], ["cp1252"])
    names = [shell.open_path(project / f"{name}.bt.json").tree.name for name in "abc"]
    assert names == ["守卫", "見張り", "café"] and shown[2] == "Line 3 is not in this encoding."


def test_cancelling_changes_nothing(bare_window, tmp_path, answer):
    path, data = tmp_path / "a.bt.json", tree_text("守卫").encode("gbk")
    path.write_bytes(data)
    answer(bare_window, [""])
    assert bare_window.open_path(path) is None and path.read_bytes() == data
    assert "a.bt.json:3:" in last_message(bare_window)


def test_going_to_a_tree_asks_too(shell, project, answer):
    (project / "a.bt.json").write_bytes(tree_text("守卫").encode("gbk"))
    answer(shell, ["gb18030"])
    shell.reveal("a.bt.json")
    assert shell.document.tree.name == "守卫"


def test_an_import_asks_and_leaves_its_sources_alone(qtbot, tmp_path, answer):
    shell, path, data = make_window(qtbot, ["importing"]), tmp_path / "a.xml", xml_text("守衛").encode("big5")
    path.write_bytes(data)
    answer(shell, ["cp950"])
    shell.dialogs.answers += [[path], tmp_path / "game"]
    shell.commands.run("file.import")
    finish(qtbot, shell)
    assert shell.document.tree.root.name == "守衛" and path.read_bytes() == data


def test_the_form_keeps_and_sets_a_modules_encoding(qtbot):
    form, values = ModuleInput(lambda: None), []
    qtbot.addWidget(form)
    form.edited.connect(lambda value, _: values.append(value))
    form.show_value(Module("a.lua", encoding="gbk"))
    form.place.report("b.lua")
    form.encoding.combo.activated.emit(2)
    assert values == [Module("b.lua", encoding="gbk"), Module("b.lua", encoding="cp950")]
