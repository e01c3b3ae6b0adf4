"""The manual's examples run, and its links and tables are current."""

import re
from importlib import import_module

import pytest

from tests.checkout import ROOT, blocks, manual_page
from tests.files.making import act, node
from tests.language.playing import LUAS
from tests.language.trees import export, run
from tools.node_table import with_table
from treewright.exporting import export_paths

PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    broken = []
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{file}#{anchor}")
    assert not broken


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_lists_every_page(readme):
    listed = set(re.findall(r"\(docs/([\w.-]+\.md)", (ROOT / readme).read_text(encoding="utf-8")))
    assert listed == {page.name for page in ROOT.glob("docs/*.md")}


def test_the_table_of_types_is_current():
    assert with_table(manual_page("nodes.md")) == manual_page("nodes.md")


@pytest.mark.parametrize("lua_name", LUAS)
def test_the_plain_lua_game(lua_name, tmp_path):
    for name, text in zip(("guard.bt.json", "treewright.json"), blocks("games.md", "json"), strict=True):
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert not export_paths([tmp_path], tmp_path / "guard.lua").warnings
    lua, printed = import_module(f"lupa.{lua_name}").LuaRuntime(), []
    lua.globals().package.path = str(tmp_path / "?.lua")
    lua.globals().print = printed.append
    for program, output in zip(blocks("games.md", "lua")[:2], blocks("games.md", "text")[:2], strict=True):
        printed.clear()
        lua.execute(program)
        assert printed == output.splitlines()


def test_the_control_type_ends_with_the_first_child_to_finish():
    project = {"types": {"race": {"kind": "control", "update": blocks("nodes.md", "lua")[0]}}}
    tree = export(node("race", act("return RUNNING"), node("wait", args={"seconds": 1})), project)
    program = "local agent = Tree.new({}) return agent:tick(0), agent:tick(1), #agent:live()"
    assert run("lua54", program, Tree=tree) == ("running", "success", 0)


def test_the_update_asks_for_a_heal():
    program = "local agent = Tree.new({}) return agent:tick(1), agent:tick(1), agent:requests()[1].name"
    tree = export(act(blocks("scripts.md", "lua")[0]))
    assert run("lua54", program, Tree=tree) == ("running", "success", "heal")
