import json
import re
from string import Formatter

import pytest
from PySide6.QtCore import QTranslator

from tests.shell.window import make_window
from treewright.bundle import Bundle
from treewright.checks import check_bundle
from treewright.model import Node, Tree
from treewright_editor import translations
from treewright_editor.i18n import tr_message
from treewright_editor.translations import __main__ as tool
from treewright_editor.translations import catalogue

LANGUAGES = [code for code in translations.LANGUAGES if code != "en"]


def placeholders(text):
    try:
        return {(name, spec) for _, name, spec, _ in Formatter().parse(text) if name is not None}
    except ValueError:
        return set()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("area", catalogue.areas())
def test_every_text_is_in_the_file_that_the_editor_loads(qapp, area, language):
    source = catalogue.source_file(area, language)
    written, compiled = catalogue.read(source), QTranslator()
    compiled.load(str(source.with_suffix(".qm")))
    texts = catalogue.texts(area)
    advice = f"run: python -m treewright_editor.translations {area}"
    assert [text for text in texts if text not in written] == [], advice
    for text in texts:
        assert compiled.translate(translations.CONTEXT, text) == written[text], advice
        assert placeholders(written[text]) == placeholders(text), text


@pytest.mark.parametrize("language", LANGUAGES)
def test_areas_that_share_a_text_translate_it_alike_since_only_one_can_show(language):
    written = [catalogue.read(catalogue.source_file(area, language)) for area in catalogue.areas()]
    last = {text: words for each in written for text, words in each.items()}
    assert [text for each in written for text in each if each[text] != last[text]] == []


def test_an_f_string_is_refused_because_it_could_never_be_looked_up(tmp_path):
    source = tmp_path / "panel.py"
    source.write_text('from treewright_editor.i18n import tr\ntr(f"Saved {name}")\n', encoding="utf-8")
    with pytest.raises(ValueError, match=r"panel\.py:2"):
        list(catalogue._literals(source))


@pytest.fixture
def chinese(qapp):
    translations.install(qapp, "zh_CN")
    yield
    translations.install(qapp, "en")


def test_the_menus_speak_chinese(qtbot, chinese):
    shell = make_window(qtbot, [])
    assert shell.menuBar().actions()[0].text() == "文件(&F)"
    assert [each.label for each in shell.commands if not re.search("[一-鿿]", each.label)] == ["English"]
    assert shell.workspace.new_tree().title == "未命名"


@pytest.mark.parametrize(
    ("reason", "words"), [("Permission denied", "没有访问权限"), ("No space left on device", "磁盘空间不足")]
)
def test_the_systems_reasons_are_translated(qtbot, chinese, reason, words):
    shell = make_window(qtbot, [])
    shell.report(OSError(1, reason, "a.bt.json"))
    assert shell.dialogs.shown[-1][1] == f"a.bt.json: {words}"


def test_the_command_lists_what_is_missing_and_compiles_it_once_filled_in(
    qapp, tmp_path, monkeypatch, capsys
):
    def run(*words):
        monkeypatch.setattr("sys.argv", ["translations", "document", *words])
        return tool.main(), json.loads(capsys.readouterr().out)

    for module in (tool, catalogue):
        monkeypatch.setattr(module, "FOLDER", tmp_path)
    status, missing = run()
    assert status == 1 and missing["Paste"] == ""
    # UTF-16 is what PowerShell's redirection writes.
    (tmp_path / "filled.json").write_text(
        json.dumps({text: f"译{text}" for text in missing}), encoding="utf-16"
    )
    assert run("--fill", str(tmp_path / "filled.json")) == (0, {})
    compiled = QTranslator()
    compiled.load(str(tmp_path / "document_zh_CN.qm"))
    assert compiled.translate(translations.CONTEXT, "Paste") == "译Paste"


def test_the_checks_speak_chinese_in_the_window_and_leave_the_users_words_alone(chinese):
    fine = "a value; type a name"
    children = [
        Node("a", "wiat"),
        Node("b", "wait", args={"seconds": [1], "colour": 2}),
        Node("c", "action", fine, update="return RUNNING"),
        Node("d", "condition", test="bb.hp != 1"),
        Node("e", "invert"),
        Node("f", "subtree", tree="gone.bt.json"),
        Node("g", "action", update="speed = args.far"),
    ]
    problems = check_bundle(Bundle("main", {"main": Tree(Node("root", "sequence", children=children))}))
    shown = [tr_message(problem.message) for problem in problems]
    assert len(shown) >= 9 and all(problem.message.isascii() for problem in problems)
    assert '未知的类型 "wiat"；是不是想写 "wait"？' in shown
    assert '"seconds" 应为数字，而不是 列表' in shown
    assert any(f'因为它前面的 "{fine}" 从不成功' in each for each in shown)
    for each in shown:
        own_words = re.sub(r'"[^"]*"|(?<=语法错误：)[^；]*', "", each)
        assert not re.search("[a-z]{2,} [a-z]{2,}", own_words), each
    assert tr_message("attempt to index a nil value") == "attempt to index a nil value"
