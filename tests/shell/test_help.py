import re

import pytest
from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from tests.shell.window import press
from treewright_editor.shell.commands import without_mnemonic
from treewright_editor.shell.help import windows


@pytest.fixture
def manual(bare_window, tmp_path, monkeypatch, qtbot):
    filler = "\n\n".join(["Words."] * 200)
    pages = {
        "editor.md": f"# The editor\n\n![Window](wide.png)\n\n{filler}\n\n[gates](nodes.md#cool-down)",
        "nodes.md": f"# Nodes\n\n{filler}\n\n## `Cool` down\n\nA 冷却 gate.\n\n{filler}",
    }
    for name, text in pages.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    QImage(3000, 100, QImage.Format.Format_RGB32).save(str(tmp_path / "wide.png"))
    monkeypatch.setattr(windows, "manual_folder", lambda: tmp_path)
    press("F1")
    manual = bare_window.findChild(windows.Manual)
    qtbot.waitUntil(manual.isActiveWindow)
    return manual


def test_a_link_goes_to_its_heading_and_back(manual):
    scroll = manual.page.verticalScrollBar()
    assert manual.page.horizontalScrollBar().maximum() == 0, "a wide picture is scaled to fit"
    scroll.setValue(300)
    manual.page.anchorClicked.emit(QUrl("nodes.md#cool-down"))
    assert manual.page.cursorForPosition(manual.page.rect().topLeft()).block().text() == "Cool down"
    manual.go_back()
    assert manual.page.toPlainText().startswith("The editor") and scroll.value() == 300


def test_searching_lists_the_pages_that_match_and_selects_the_word(manual):
    QTest.keyClicks(manual.search, "A ")
    manual.search.insert("冷却")
    assert [manual.contents.isRowHidden(row) for row in range(3)] == [True, False, True]
    assert manual.page.textCursor().selectedText() == "A 冷却"


def test_every_page_of_the_real_manual_opens(bare_window):
    manual = windows.show_manual(bare_window)
    assert manual.contents.count() == len(list(windows.manual_folder().glob("*.md"))) + 1 > 2
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        assert manual.contents.item(row).text() in manual.page.toPlainText()
    assert bare_window.commands.keys("file.save")[0] in manual.page.toPlainText()


def test_help_opens_on_the_english_tutorial(bare_window):
    assert windows.show_manual(bare_window).contents.currentItem().text() == "Tutorial"


def test_in_chinese_the_chinese_pages_come_first_and_link_to_the_english(chinese, bare_window):
    manual = windows.show_manual(bare_window)
    assert [manual.contents.item(row).text() for row in range(3)] == ["教程", "名册", "Tutorial"]
    assert manual.page.toPlainText().startswith("教程")
    manual.page.anchorClicked.emit(QUrl("tutorial.md"))
    assert manual.page.toPlainText().startswith("Tutorial")


def test_the_editors_page_gives_each_of_the_windows_keys(bare_window):
    page = (windows.manual_folder() / "editor.md").read_text(encoding="utf-8")
    listed = dict(re.findall(r"^\| ([^|]+) \| `+ ?(\S+?) ?`+ \|", page, re.MULTILINE))
    assert listed == {
        without_mnemonic(command.label).rstrip("…"): keys[0].toString()
        for command in bare_window.commands
        if (keys := bare_window.commands.action(command.id).shortcuts())
    }
