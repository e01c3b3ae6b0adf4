import json
import pickle
import re
import subprocess
import sys

import pytest

from tests.shell.window import make_window
from treewright.bundle import Bundle
from treewright.checks import check_bundle
from treewright.model import Node, Tree
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, did_you_mean
from treewright_editor import translations
from treewright_editor.i18n import catalogue_file, tr
from treewright_editor.translations import __main__ as tool
from treewright_editor.translations import catalogue, extraction


@pytest.mark.parametrize("language", [code for code in translations.LANGUAGES if code != "en"])
def test_every_text_is_translated_with_its_placeholders(language):
    written, texts = catalogue.read(catalogue_file(language)), extraction.texts()
    assert [text for text in texts if text not in written] == [], (
        "run: python -m treewright_editor.translations"
    )
    placeholders = catalogue.placeholders
    assert [text for text in texts if placeholders(written[text]) != placeholders(text)] == []


def test_an_f_string_is_refused_because_it_could_never_be_looked_up(tmp_path):
    source = tmp_path / "panel.py"
    source.write_text('from treewright_editor.i18n import tr\ntr(f"Saved {name}")\n', encoding="utf-8")
    with pytest.raises(ValueError, match=r"panel\.py:2"):
        list(extraction.marked_texts(source))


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


def test_the_command_lists_what_is_missing_and_takes_it_back(tmp_path, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr("sys.argv", ["translations", *words])
        return tool.main(), json.loads(capsys.readouterr().out)

    def fill(given):
        # UTF-16 is what PowerShell's redirection writes.
        (tmp_path / "filled.json").write_text(json.dumps(given), encoding="utf-16")
        return run("--fill", str(tmp_path / "filled.json"))

    monkeypatch.setattr(tool, "catalogue_file", lambda language: tmp_path / f"{language}.po")
    status, missing = run()
    assert status == 1 and missing["Paste"] == ""
    given = {text: f"译{text}" for text in missing}
    assert fill(given | {"{count} trees": "{number} 棵"}) == (1, {"{count} trees": ""})
    assert fill(given) == (0, {})
    assert catalogue.read(tmp_path / "zh_CN.po") == given


def test_a_problem_from_another_process_is_english_and_still_translates(chinese):
    message = Phrase('unknown type "{type}"', type="Paste") + did_you_mean("Paste", ["{Paste}"])
    error = pickle.loads(pickle.dumps(TreeError(Problem(message, file="a.bt.json"))))
    assert error.problems[0].message == 'unknown type "Paste"; did you mean "{Paste}"?'
    assert tr(str(error)) == 'a.bt.json: 错误: 未知的类型 "Paste"；是不是想写 "{Paste}"？'


@pytest.mark.parametrize(
    ("variables", "setting", "flags", "words"),
    [
        ({"LANG": "zh_CN.UTF-8"}, "", [], '未知的键 "nmae"'),
        ({"LANG": "en_US.UTF-8"}, "zh_CN", [], "已检查 1 棵行为树"),
        ({"LANG": "zh_CN.UTF-8"}, "en", [], "Checked 1 tree: 1 error, 0 warnings."),
        ({"LANG": "C"}, "", [], 'error: unknown key "nmae"'),
        ({"LC_ALL": "C"}, "zh_CN", [], 'error: unknown key "nmae"'),
        ({"LANG": "zh_CN.UTF-8", "TREEWRIGHT_LANGUAGE": "en"}, "zh_CN", [], 'error: unknown key "nmae"'),
        ({"LANG": "zh_CN.UTF-8"}, "", ["--json"], '"message": "unknown key'),
        ({"LANG": "zh_CN.UTF-8"}, "", ["--help"], "用法："),
    ],
)
def test_the_command_lines_language(tmp_path, monkeypatch, variables, setting, flags, words):
    for name in ("LANG", "LC_ALL", "LC_MESSAGES", "TREEWRIGHT_LANGUAGE"):
        monkeypatch.delenv(name, raising=False)
    for name, value in (variables | {"TREEWRIGHT_HOME": str(tmp_path), "PYTHONUTF8": "1"}).items():
        monkeypatch.setenv(name, value)
    (tmp_path / "editor.ini").write_text(f"[General]\nlanguage={setting}\n", encoding="utf-8")
    tree = tmp_path / "a.bt.json"
    tree.write_text(
        json.dumps({"format": "treewright/1", "root": {"type": "action", "nmae": "a"}}), encoding="utf-8"
    )
    command = [sys.executable, "-m", "treewright_editor", "check", tree, *flags]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert words in done.stdout + done.stderr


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
    shown = [tr(problem.message) for problem in problems]
    assert len(shown) >= 9 and all(problem.message.isascii() for problem in problems)
    assert '未知的类型 "wiat"；是不是想写 "wait"？' in shown
    assert '"seconds" 应为数字，而不是 列表' in shown
    assert any(f'因为它前面的 "{fine}" 从不成功' in each for each in shown)
    for each in shown:
        own_words = re.sub(r'"[^"]*"|(?<=语法错误：)[^；]*', "", each)
        assert not re.search("[a-z]{2,} [a-z]{2,}", own_words), each
    assert tr("attempt to index a nil value") == "attempt to index a nil value"


@pytest.mark.parametrize(
    ("forced", "setting", "word"),
    [("zh_CN", "en", "语言"), ("en", "zh_CN", "Language"), ("", "zh_CN", "语言")],
)
def test_the_windows_language(qapp, chinese, tmp_path, monkeypatch, forced, setting, word):
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.setenv("TREEWRIGHT_LANGUAGE", forced)
    monkeypatch.setenv("TREEWRIGHT_HOME", str(tmp_path))
    (tmp_path / "editor.ini").write_text(f"[General]\nlanguage={setting}\n", encoding="utf-8")
    translations.install(qapp)
    assert tr("Language") == word
