"""The Chinese pages keep up with the English ones, and with the window's words."""

import re

import pytest
from babel.messages.pofile import read_po

from tests.checkout import DOCS, blocks, manual_page
from tests.manual.reader import Reader
from tests.shell.gestures import press, write
from tests.shell.window import make_window
from treewright_editor.i18n import catalogue_file

FENCED = re.compile(r"^```.*?^```", re.DOTALL | re.MULTILINE)
each_page = pytest.mark.parametrize("page", sorted(path.name for path in DOCS.glob("*.zh-CN.md")))


def both(page):
    return manual_page(page), manual_page(page.replace(".zh-CN", ""))


def commands_and_keys(text):
    return set(re.findall(r"`[^`]+`|\b(?:Ctrl|Shift)\+[\w+]+|\bF\d+\b", FENCED.sub("", text), re.ASCII))


def menus_and_buttons(text):
    """What is bold, but for the quoted line of the debugger."""
    bold = re.findall(r"\*\*(.+?)\*\*", re.sub(r"(?m)^>.*", "", text))
    return {label.rstrip("…") for path in bold for label in path.split(" > ")}


@each_page
def test_it_has_the_english_pages_code_commands_and_keys(page):
    chinese, english = both(page)
    assert FENCED.findall(chinese) == FENCED.findall(english)
    assert commands_and_keys(english) - commands_and_keys(chinese) == set()
    assert chinese.count("\n## ") == english.count("\n## ")


@each_page
def test_it_says_at_the_top_that_a_model_wrote_it(page):
    assert "本页由语言模型撰写" in manual_page(page).splitlines()[2]


@each_page
def test_it_names_menus_and_buttons_as_the_window_does(page):
    with catalogue_file("zh_CN").open("rb") as file:
        shown = {message.string.rstrip("…") for message in read_po(file)}
    named = menus_and_buttons(manual_page(page))
    assert named and named - shown == set()


def test_the_tutorials_chinese_words_add_the_same_nodes(chinese, qtbot):
    pairs = re.findall(r"(?m)^\| `(.+)` \| `(.+)` \|$", manual_page("tutorial.zh-CN.md"))
    typed = blocks("tutorial.md", "text")[0].splitlines()
    assert all(line.startswith(english) for line, (english, _) in zip(typed, pairs, strict=True))
    reader, trees = Reader(make_window(qtbot)), []
    reader.open_sample("arena")
    for name, lines in zip(("english", "chinese"), zip(*pairs, strict=True), strict=True):
        reader.new_tree(name)
        for line in lines:
            write(line)
            press("Return")
        trees.append([(node.type, node.name, node.args) for node in reader.shell.document.tree.walk()])
    assert trees[0] == trees[1] and len(trees[0]) == len(pairs)
