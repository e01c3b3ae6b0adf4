"""A designer who reads Chinese and types it through an input method."""

import json
import re

import jsonschema
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QInputMethodEvent, QInputMethodQueryEvent
from PySide6.QtWidgets import QApplication

import treewright
from tests.debugging.desk import Desk
from tests.engine.making import action, write_tree
from tests.shell.window import make_window, press
from treewright.debugging.chart import title_of
from treewright.enums import resolved_type
from treewright.files import (
    Library,
    bundle_to_json,
    project_from_json,
    project_to_json,
    read_project,
)
from treewright.files.sample_words import read_glossary, reworded
from treewright.files.starter import Start, create_project
from treewright.merging.projects import merge_projects
from treewright.model import Node, Translation
from treewright.phrases import phrase_to_json
from treewright.schemas.generate import schemas
from treewright.simulation import Simulation
from treewright.simulation.guard import run_guarded
from treewright.simulation.process.pipes import Ended
from treewright_editor.canvas.editing import catalogue
from treewright_editor.canvas.layout.faces import card_title
from treewright_editor.canvas.widgets.palette import Palette
from treewright_editor.cli.main import main
from treewright_editor.i18n import tr
from treewright_editor.panels.inspector.panel import Inspector
from treewright_editor.panels.project.types_panel import TypesPanel
from treewright_editor.panels.search.panel import SearchPanel
from treewright_editor.preview.notices import sent_text
from treewright_editor.preview.world_bar import WorldBar
from treewright_editor.shell.picker import pick_command
from treewright_samples import arena, soccer

HAN = re.compile("[一-鿿]")
SAMPLES = {"arena": arena.INFO, "soccer": soccer.INFO}


def send(unfinished="", finished=""):
    """As an input method does: to the widget that has the focus, if that takes such input."""
    target = QApplication.focusWidget()
    assert ask(Qt.InputMethodQuery.ImEnabled)
    event = QInputMethodEvent(unfinished, [])
    event.setCommitString(finished)
    QApplication.sendEvent(target, event)
    QApplication.processEvents()


def ask(query):
    event = QInputMethodQueryEvent(query)
    QApplication.sendEvent(QApplication.focusWidget(), event)
    return event.value(query)


def compose(pinyin, word):
    target = QApplication.focusWidget()
    for length in range(1, len(pinyin) + 1):
        send(pinyin[:length])
        assert QApplication.focusWidget() is target, "moving the focus ends the word"
    send(finished=word)


@pytest.fixture
def shell(qtbot, qapp, chinese, tmp_path):
    shell = make_window(qtbot, ["canvas", "panels"])
    shell.opening.create_project(tmp_path / "竞技场", "arena")
    assert shell.document.tree.name == "守卫"
    shell.document.select(["patrol"])
    qapp.processEvents()
    shell.view.setFocus()
    return shell


def shown(shell, kind):
    panel = next(
        each for each in QApplication.allWidgets() if isinstance(each, kind) and shell.isAncestorOf(each)
    )
    QApplication.processEvents()
    return panel


def test_type_to_add_through_an_input_method(shell):
    send("deng")
    chooser = shell.view.prompts.open
    assert chooser.isVisible() and QApplication.focusWidget() is shell.view
    caret = QRect(ask(Qt.InputMethodQuery.ImCursorRectangle))
    assert chooser.geometry().contains(caret.center()), "the candidates appear under the text"
    send(finished="等待")
    assert QApplication.focusWidget() is chooser.field
    compose("miao", "2秒")
    press("Return")
    added = shell.document.current
    assert (added.type, added.args) == ("wait", {"seconds": 2})


def test_an_abandoned_word_or_a_stray_mark_leaves_nothing(shell):
    send("deng")
    send()
    assert shell.view.prompts.open is None and QApplication.focusWidget() is shell.view
    send(finished="，")
    assert shell.view.prompts.open is None
    send("deng")
    shell.view.finder.begin()
    assert shell.view.prompts.open is None


@pytest.mark.parametrize(
    ("query", "kind", "args"),
    [
        ("巡逻", "patrol", None),
        ("前往 受伤", "go_to", {"place": "hurt_friend"}),
        ("前往出生点", "go_to", {"place": "home"}),
        ("前往　出生点　步行", "go_to", {"place": "home", "pace": "walk"}),
        ("使用技能火球", "use_skill", {"skill": "fireball"}),
        ("use skill heal", "use_skill", {"skill": "heal"}),
        ("Follow the leader", "follow_base", None),
        ("跟随", "follow_base", None),
        ("ｗａｉｔ ３", "wait", {"seconds": 3}),
        ("随机选择", "random_selector", None),
        ("选择", "selector", None),
    ],
)
@pytest.mark.parametrize("window", ["zh_CN", "en"])
def test_what_is_typed_finds_its_type(request, window, query, kind, args):
    if window == "zh_CN":
        request.getfixturevalue("chinese")
    best = catalogue.matching(query, catalogue.entries(Library(arena.INFO.sample).project))[0]
    assert (best.node_type.name, best.fields.get("args")) == (kind, args)


def test_each_search_box_finds_by_chinese_titles(shell, qtbot):
    shell.view.finder.begin()
    compose("qianwang", "前往")
    assert shell.view.finder.matches == ["go_home", "walk_the_route"]

    shell.show_dock("palette")
    palette = shown(shell, Palette)
    palette.field.setFocus()
    compose("hujiu", "呼救")
    assert palette.list.topLevelItem(0).text(0) == "呼救"

    shell.show_dock("search")
    search = shown(shell, SearchPanel)
    search.query.setFocus()
    compose("zhushi", "注视")
    qtbot.waitUntil(lambda: bool(search.results.entries))
    assert [(hit.file, hit.text) for hit in search.results.entries] == [
        ("archer.bt.json", "注视"),
        ("monsters/caster.bt.json", "注视"),
    ]

    picker = pick_command(shell)
    QApplication.processEvents()
    compose("tuichu", "退出")
    assert "退出" in picker.shown[0].label
    picker.close()


def test_cards_the_debugger_and_the_inspector_agree(shell):
    node, go_to = Node("a", "go_to", args={"place": "home"}), resolved_type(shell.workspace.project, "go_to")
    assert card_title(node, go_to) == title_of(node, go_to, tr) == "前往出生点（奔跑）"
    assert title_of(node, go_to, str) == "Run to home"
    shell.document.select(["go_home"])
    page = shown(shell, Inspector).node_page
    pace = page.arguments.form.rows["pace"]
    assert (page.title.text(), pace.label.text()) == ("前往", "步速")
    pace.input.active.combo.activated.emit(pace.input.active.combo.findText("步行"))
    assert shell.document.node("go_home").args["pace"] == "walk"


def test_a_type_is_translated_in_the_types_panel(shell):
    shell.show_dock("types")
    panel = shown(shell, TypesPanel)
    panel.add_button.click()
    words = panel.form["translations"]
    words.offers["zh_CN"].trigger()
    compose("tiao", "跳跃")
    types = project_to_json(shell.workspace.project)["types"]
    assert types["new_type"]["translations"] == {"zh_CN": {"title": "跳跃"}}
    assert catalogue.matching("跳", catalogue.entries(shell.workspace.project))[0].title == "跳跃"
    press("Backspace")
    press("Backspace")
    assert shell.workspace.project.types["new_type"].translations == {}
    assert words.forms["zh_CN"].isVisible()


def project_with(**keys):
    return {"format": "treewright-project/1", "types": {"jump": {"kind": "action", **keys}}}


@pytest.mark.parametrize(
    ("translations", "message"),
    [
        ({"zh-CN": {"title": "跳"}}, 'unknown key "zh-CN"; did you mean "zh_CN"?'),
        ({"zh_CN": "跳"}, '"zh_CN" should be an object, not "跳"'),
        ({"zh_CN": {"titel": "跳"}}, 'unknown key "titel"; did you mean "title"?'),
    ],
)
def test_a_bad_translation_is_named_and_kept(translations, message):
    data = project_with(translations=translations)
    project, problems = project_from_json(data)
    assert [each.message for each in problems] == [message]
    assert project_to_json(project) == data
    assert not jsonschema.Draft202012Validator(schemas()["project"]).is_valid(data)


def test_two_people_translate_one_type():
    sides = [
        {},
        {"translations": {"zh_CN": {"title": "跳"}}},
        {"translations": {"zh_CN": {"doc": "跳起来。"}}},
    ]
    merged = merge_projects(*(project_from_json(project_with(**keys))[0] for keys in sides))
    assert merged.types["jump"].translations == {"zh_CN": Translation("跳", doc="跳起来。")}
    assert not merged.conflicts


def test_translations_follow_renames(shell):
    shell.show_dock("types")
    refactor, workspace = shown(shell, TypesPanel)._refactor, shell.workspace
    refactor.rename_argument("use_skill", "skill", "spell")
    refactor.rename_enum_value("skill", "fireball", "flame")
    node = Node("a", "use_skill", args={"spell": "flame"})
    assert card_title(node, resolved_type(workspace.project, "use_skill")) == "使用火球"


def test_the_arenas_log_and_headline_are_translated_after_the_trip_through_json(chinese, tmp_path):
    create_project(tmp_path, "arena", translate=tr)
    simulation = Simulation(tmp_path)
    simulation.run(20)
    texts = [simulation.draw([]).headline, *(text for _, text in simulation.logs)]
    shown = [sent_text(json.loads(json.dumps({"phrase": phrase_to_json(it)})), "text") for it in texts]
    assert texts[0].endswith("space attacks") and shown[0].startswith("玩家 生命 ")
    assert {"守卫 发现 玩家", "守卫 对 玩家 使用 slash"} <= set(shown)
    assert [text for text in shown if re.search("[a-z]{2,} [a-z]{2,}", text)] == []


def test_a_chinese_arena_names_its_kinds_and_regions_in_chinese(chinese, qtbot, private_home, tmp_path):
    desk = Desk(qtbot, make_window(qtbot))
    desk.open(create_project(tmp_path / "arena", "arena", translate=tr))
    desk.start().step()
    kinds, trees = (desk.preview.findChild(WorldBar).settings[name] for name in ("kind", "tree"))
    assert (kinds.currentText(), kinds.currentData()) == ("守卫", "guard")
    assert trees.itemText(trees.findData("monsters/1003")) == "monsters/1003 Goblin"
    drawn = str(Simulation(tmp_path / "arena").draw([]).shapes)
    assert "大厅" in drawn and "HALL" not in drawn


def tick_once(path):
    treewright.load(path).new().tick(0.1)


def test_a_slow_tick_is_reported_in_chinese(chinese, tmp_path):
    path = write_tree(tmp_path, action("while true do end"))
    with pytest.raises(Ended) as ended:
        run_guarded(tick_once, path)
    assert tr(ended.value.reason) == "一帧耗时超过 2 秒"


def test_exports_have_no_translations():
    library = Library(arena.INFO.sample)
    exported = bundle_to_json(library.bundle(library.path("guard.bt.json")))
    assert exported["types"] and not HAN.search(json.dumps(exported, ensure_ascii=False))


@pytest.mark.parametrize("sample", SAMPLES)
def test_all_of_a_samples_types_are_translated(chinese, sample):
    project = Library(SAMPLES[sample].sample).project
    for name in {*project.types, *project.from_lua.types}:
        original = resolved_type(project, name)
        it = original.translated(tr)
        texts = [it.title, it.caption, it.category, it.doc]
        for spec in it.args.values():
            texts += [spec.translation(tr).title, *filter(None, [spec.doc]), *map(spec.shown, spec.choices)]
        assert [text for text in texts if not HAN.search(text)] == []
        assert set(re.findall("{.*?}", it.caption)) == set(re.findall("{.*?}", original.caption))


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_chinese_copy_of_a_sample_is_whole_and_passes_its_scenarios(chinese, tmp_path, sample):
    info, texts = SAMPLES[sample], {}
    for path in info.sample.rglob("*.json"):
        reworded(json.loads(path.read_bytes()), lambda text: texts.setdefault(text, text))
    # A node's id, and agents that the world itself names.
    assert texts.keys() - {"chase", "Red team", "Blue team"} == read_glossary(info.glossaries, "zh_CN").keys()
    create_project(tmp_path, sample, translate=tr)
    assert HAN.search(read_project(tmp_path)[0].name)
    assert main(["check", str(tmp_path)]) == main(["test", str(tmp_path)]) == 0


@pytest.mark.parametrize("start", [Start(), Start("arena")])
def test_a_new_project_starts_in_chinese_and_keeps_its_own_name(chinese, tmp_path, start):
    first = create_project(tmp_path / "Guard", start=start, translate=tr)
    assert json.loads(first.read_bytes())["name"] == "守卫"
    assert read_project(tmp_path / "Guard")[0].name == "Guard"
