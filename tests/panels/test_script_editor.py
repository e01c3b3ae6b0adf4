"""Writing Lua: colours, indentation, completion and errors."""

import pytest
from PySide6.QtCore import QPoint

from tests.shell.gestures import click, click_row, fill, press, settle, write
from treewright.files import read_tree
from treewright.problems import TreeError
from treewright_editor import theme
from treewright_editor.document import edits
from treewright_editor.document.storage import exports
from treewright_editor.scripting.completions import completions
from treewright_editor.scripting.modules import members_in
from treewright_editor.widgets.vocabulary import vocabulary_for


@pytest.fixture
def editor(desk):
    editor = desk.inspect("act")["update"].editor
    fill(editor, "")
    return editor


def colours(editor, line):
    block = editor.document().findBlockByNumber(line - 1)
    return {
        block.text()[span.start : span.start + span.length]: span.format.foreground().color()
        for span in block.layout().formats()
    }


def test_blocks_indent_as_they_are_typed_and_are_coloured(desk, editor):
    write("if bb.speed > 1 then\nlocal s = 'end' -- if\nelse\nfor i = 1, 2 do\nendless = 1\nend\nend")
    assert desk.node("act").update.split("\n") == [
        "if bb.speed > 1 then",
        "  local s = 'end' -- if",
        "else",
        "  for i = 1, 2 do",
        "    endless = 1",
        "  end",
        "end",
    ]
    kinds = {"local": "keyword", "'end'": "string", "-- if": "comment"}
    assert colours(editor, 2) == {text: theme.colour(f"code_{kind}") for text, kind in kinds.items()}
    assert editor.verticalScrollBar().maximum() == 0


def test_selected_lines_are_indented_and_commented(desk, editor):
    write("a = 1\nb = 2")
    press("Ctrl+A", "Tab")
    assert desk.node("act").update == "  a = 1\n  b = 2"
    press("Ctrl+/")
    assert desk.node("act").update == "  -- a = 1\n  -- b = 2"
    press("Ctrl+/", "Shift+Backtab")
    assert desk.node("act").update == "a = 1\nb = 2"


def test_completing_by_keys_and_by_mouse(desk, editor):
    write("bb.")
    assert [offer.label for offer in editor.completer.offers] == ["target", "speed"]
    press("Down", "Return")
    write(" = self:kn")
    press("Tab")
    write("aim.")
    view = editor.completer.view
    click(view.viewport(), view.visualRect(view.model().index(0, 0)).center())
    assert desk.node("act").update == "bb.speed = self:knows(aim.lead())"
    press("Ctrl+Space")
    assert editor.completing
    press("Esc")
    assert not editor.completing and editor.hasFocus()


def test_what_is_offered(desk):
    words = vocabulary_for(desk.project, desk.tree("inner"), desk.project.types["cast"].args)
    expected = {
        "return RU": ["RUNNING"],
        "params.": ["range"],
        "args.p": ["power"],
        "self.": ["hp", "armed", "mood", "knows(skill)"],
        "x = ai": ["aim"],
        "aim.": ["lead(at, by)"],
        'event("': ["hit"],
        "local enemy = 1\nreturn ene": ["enemy"],
        "stat": ["state"],
        "local a": [],
        "for i, v": [],
        "for _, v in ip": ["ipairs"],
        "-- bb.": [],
        '"bb.': [],
    }
    assert {text: [o.label for o in completions(text, "update", words)] for text in expected} == expected
    assert [offer.label for offer in completions("stat", "on_exit", words)] == ["state", "status"]


@pytest.mark.parametrize(
    "source",
    [
        "local M = { n = 1 }\nlocal function hidden() end\nfunction M.f(a, b) end\nreturn M",
        "local M = {}\nM.n = 1\nM.f = function(a,\n  b) M.inner = 2 end\n-- function M.old()\nreturn M\n",
        "return {\n  n = { deep = 1, er = 2 },\n  f = function(a, b) local x, y = 1, 2 end,\n}",
    ],
)
def test_the_members_of_a_module(source):
    assert members_in(source) == {"n": "", "f": "(a, b)"}


def test_a_syntax_error_shows_at_its_line_and_blocks_export_but_not_saving(desk, editor, tmp_path):
    write("local a = 1\nlocal b = = 2")
    [problem] = desk.checked()
    assert (problem.node_id, problem.field, problem.line) == ("act", "update", 2)
    assert editor.marked == {2: "error"} and editor.hasFocus()
    assert "Line 2" in desk.page.form.rows["update"].messages.text()
    assert desk.shell.dock("problems").windowTitle() == "Problems (1)"
    press("Ctrl+S")
    assert read_tree(desk.document.path)[0].root.children[0].update == "local a = 1\nlocal b = = 2"
    with pytest.raises(TreeError):
        exports.export(desk.shell.workspace, desk.document, tmp_path / "main.lua")
    press(*["Backspace"] * 3)
    write("2")
    assert desk.checked() == [] and editor.marked == {}
    assert desk.page.form.rows["update"].messages.isHidden()


def test_each_problem_leads_to_its_field_and_line(desk):
    broken = "local a = 1\nlocal b = = 2"
    edits.set_field(desk.document, "wait", "on_enter", broken)
    edits.add_transition(desk.document, "machine", "angry", "calm", action=broken)
    edits.set_tree_field(desk.document, "handlers", {"hit": broken})
    with desk.shell.workspace.edit_project("Break") as project:
        project.types["cast"].update = broken
    desk.document.select([])
    assert len(desk.checked()) == 4
    desk.until(desk.shell.dock("problems").isVisible)
    results, panels = desk.panels.problems.results, desk.panels
    editors = {
        "on_enter": lambda: desk.page.form["on_enter"].editor,
        "transitions.2.action": lambda: desk.page.transitions.form["action"].editor,
        "handlers.hit": lambda: panels.handlers.entries.row("hit").input.editor,
        "types.cast.update": lambda: panels.types.form["update"].editor,
    }
    click_row(results, 0)
    for problem in list(results.entries):
        editor = editors[problem.field]()
        desk.until(lambda editor=editor: not editor.visibleRegion().isEmpty())
        assert editor.hasFocus() and editor.source() == broken, problem.field
        assert (editor.textCursor().blockNumber(), editor.marked) == (1, {2: "error"}), problem.field
        press("F4")
    click(panels.problems.filters["error"])
    assert results.entries == []


def test_the_exported_lua_follows_edits_and_is_linked_both_ways(desk):
    press("Ctrl+Shift+X")
    view = desk.panels.lua
    listing = view.listing
    desk.until(listing.source)
    fill(desk.inspect("act")["update"].editor, "return 1 < 12345")
    desk.until(lambda: "12345" in listing.source())
    lines = listing.source().split("\n")
    assert any("12345" in lines[line - 1] for line in listing.marked)
    assert any(block.blockNumber() + 1 in listing.marked for block, _ in listing.visible_blocks())

    listing.verticalScrollBar().setValue(next(n for n, line in enumerate(lines) if "params.range" in line))
    settle()
    place = next(place for block, place in listing.visible_blocks() if "params.range" in block.text())
    click(listing.viewport(), place.topLeft().toPoint() + QPoint(20, 5))
    assert desk.document.selection == ("use",)

    edits.set_field(desk.document, "act", "update", "if")
    desk.until(lambda: "Cannot export" in view.status.text())
    assert "12345" in listing.source()
