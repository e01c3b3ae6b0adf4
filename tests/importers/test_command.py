import json
import re

import pytest
from lupa.lua54 import LuaRuntime

from tests.checkout import FOREIGN, blocks
from tests.importers.running import Imported, write
from treewright import limits
from treewright.files import read_project
from treewright.importers import import_files
from treewright_editor.cli import main

NAMES = ("behavior3.json", "behavior3lua.json", "btcpp.xml", "behaviac.xml")


def run(*words):
    return main(list(map(str, words)))


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def btcpp(body):
    return f'<root BTCPP_format="4"><BehaviorTree ID="T">{body}</BehaviorTree></root>'


def test_a_folder_of_every_format_passes_check_and_exports(tmp_path, capsys):
    assert run("import", FOREIGN, "-o", tmp_path / "游戏") == 0
    printed = capsys.readouterr().out
    assert ".bt.json: Limiter (c)" in printed and "Imported 6 trees" in printed
    assert "For the game to bind (condition): Near" in printed
    assert run("check", "--strict", tmp_path / "游戏") == 0
    assert run("export", tmp_path / "游戏", "-o", tmp_path / "lua") == 0
    assert len(contents(tmp_path / "lua")) == 6


def respaced(text):
    if text.startswith("<"):
        return re.sub(r">\s+<", ">\n\n\t<", text).replace('" ', '"\n\t')
    return json.dumps(json.loads(text), separators=(",", ":"))


@pytest.mark.parametrize("name", NAMES)
def test_a_file_saved_another_way_imports_alike(tmp_path, name):
    text = (FOREIGN / name).read_text("utf-8")
    forms = [text.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16")]
    forms += [
        each.encode() for each in (text.replace("\n", "\r\n"), text.replace("\n", "\r"), respaced(text))
    ]
    if text.startswith("<?xml") and "utf-8" in text.lower():
        forms += [re.sub("(?i)utf-8", "GB2312", text).encode("gbk"), text.encode("utf-16-be")]
    results = []
    for number, data in enumerate(forms):
        # The suffix says nothing of the format.
        source = tmp_path / str(number) / "ai.txt"
        source.parent.mkdir()
        source.write_bytes(data)
        assert not import_files([source], source.parent / "out").errors
        results.append(contents(source.parent / "out"))
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("name", NAMES[:2])
def test_numbers_written_as_text_import_alike(tmp_path, name):
    quoted = json.loads((FOREIGN / name).read_text("utf-8"), parse_int=str, parse_float=str)
    import_files([FOREIGN / name], tmp_path / "a")
    import_files(write(tmp_path, {name: quoted}), tmp_path / "b")
    assert contents(tmp_path / "a") == contents(tmp_path / "b") != {}


def test_a_title_that_the_system_cannot_write_is_spelled_out(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.getfilesystemencoding", lambda: "ascii")
    assert import_files([FOREIGN / "behavior3.json"], tmp_path).trees[0].path.name == "u5b88u536b.bt.json"


def test_xml_in_the_encoding_that_it_declares(tmp_path):
    source = tmp_path / "ai.xml"
    source.write_bytes(f'<?xml version="1.0" encoding="ISO-8859-1"?>{btcpp("<Café/>")}'.encode("latin-1"))
    assert import_files([source], tmp_path / "out").to_bind == {"Café": "action"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "bad:1:1: error: the file is empty"),
        ("hello", "bad:1: error: this is neither JSON nor XML"),
        ('{"a": 1}', "bad: error: this JSON holds no tree in a known format"),
        ("<svg/>", "bad:1: error: this <svg> holds no tree in a known format"),
        ('{"format": "treewright/1", "root": null}', "bad: error: this is a Treewright file already"),
        ('{"root": "a",\n "nodes": {"a" 1}}', 'bad:2:16: error: expected ":"'),
        (
            '{"root": "a", "nodes": {"a": {}}}',
            "bad: nodes.a.name: error: this should be the name of a node type",
        ),
        ('{"root": {"name": "A", "children": [4]}}', "bad: root.children.0: error: this should be an object"),
        (
            "<root>\n<BehaviorTree>\n</root>",
            "bad:3:3: error: this closing tag does not match <BehaviorTree> from",
        ),
        ("<root>\n<BehaviorTree>", "the file ends too early; <BehaviorTree> from line 2"),
        ('<root>\n<A x="1>\n</root>', "bad:3:1: error: this is not valid XML; look for a missing quote"),
        (btcpp("\n<Action/>"), 'bad:2: error: this <Action> needs an "ID"'),
        ('<!DOCTYPE root [<!ENTITY a "b">]><root/>', "bad:1: error: the file declares XML entities"),
        (btcpp("<Inverter>" * 300 + "</Inverter>" * 300), "limit of 200 levels"),
        ('{"root":' + '{"name":"Not","children":[' * 300 + "]}" * 300 + "}", "limit of 200 levels"),
    ],
    ids=lambda value: value[:20],
)
def test_a_damaged_file_is_named_and_the_rest_still_import(tmp_path, capsys, monkeypatch, text, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"bad": text, "good.xml": btcpp("<A/>")})
    assert run("import", "bad", "good.xml", "-o", "out") == 1
    assert message in capsys.readouterr().err
    assert contents(tmp_path / "out").keys() == {"good.bt.json", "treewright.json"}


def test_nothing_is_made_when_nothing_imports(tmp_path, capsys):
    assert run("import", tmp_path / "gone.xml", "-o", tmp_path / "out") == 1
    assert "gone.xml: error: cannot be read" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_deepest_tree_imports_and_one_that_expands_past_the_limit_does_not(tmp_path):
    depth = limits.LEVELS - 1
    Imported(tmp_path, {"deep.xml": btcpp("<Inverter>" * depth + "<A/>" + "</Inverter>" * depth)}).follows(
        "", "A:F"
    )
    twice = (
        '<BehaviorTree ID="t{0}"><Sequence><SubTree ID="t{1}"/><SubTree ID="t{1}"/></Sequence></BehaviorTree>'
    )
    (source,) = write(
        tmp_path, {"wide.xml": f"<root>{''.join(twice.format(n, n + 1) for n in range(20))}</root>"}
    )
    report = import_files([source], tmp_path / "wide")
    assert "limit of 100,000 nodes" in report.errors[0].message
    # It expands to 3 * (2**15 - 1) = 98,301 nodes.
    assert report.trees[0].path.name == "t5.bt.json"


def test_existing_trees_need_force_and_a_project_only_gains(tmp_path, capsys):
    out = tmp_path / "out"
    first, second = write(tmp_path, {"a.xml": btcpp('<Go speed="1"/>'), "b.xml": btcpp('<Go far="true"/>')})
    own = {"Go": {"kind": "action", "update": "return RUNNING"}, "Own": {"kind": "action"}}
    write(
        out,
        {
            "treewright.json": {"format": "treewright-project/1", "lua": "5.1", "types": own},
            "a.bt.json": "mine",
        },
    )
    before = contents(out)
    assert run("import", first, "-o", out) == 1
    assert "a.bt.json: error: this file exists already; --force" in capsys.readouterr().err
    assert contents(out) == before
    assert run("import", first, second, "-o", out) == 1
    assert contents(out)["a.bt.json"] == b"mine" and "b.bt.json" in contents(out)
    assert run("import", first, "-o", out, "--force") == 0
    project = read_project(out)[0]
    assert (project.lua, list(project.types), project.types["Go"].update) == (
        ("5.1",),
        [*own],
        "return RUNNING",
    )
    assert run("check", "--strict", out) == 0


def test_a_type_that_does_not_fit_the_projects_gets_another_name(tmp_path):
    first, second = write(tmp_path, {"a.xml": btcpp('<Go to="1"/>'), "b.xml": btcpp('<Go to="home"/>')})
    import_files([first], tmp_path / "out")
    assert import_files([second], tmp_path / "out").to_bind == {"Go_2": "action"}


def test_a_folder_in_a_project_shares_subtrees_between_imports(tmp_path):
    use = btcpp('<SubTree ID="Shared"/>')
    files = {"a.xml": use, "b.xml": use, "c.xml": use, "s.xml": btcpp("<A/>").replace('"T"', '"Shared"')}
    a, b, c, _ = write(tmp_path / "in", files)
    write(tmp_path / "game", {"treewright.json": {"format": "treewright-project/1"}})
    assert run("import", a, "-o", tmp_path / "game/ai") == run("import", b, "-o", tmp_path / "game/ai") == 0
    assert run("check", tmp_path / "game") == 0
    write(tmp_path, {"game/ai/s.bt.json": "edited"})
    assert run("import", c, "-o", tmp_path / "game/ai") == 1
    assert contents(tmp_path / "game").keys() == {
        "treewright.json",
        *(f"ai/{each}.bt.json" for each in "abs"),
    }


def test_titles_never_lead_out_of_the_folder(tmp_path):
    trees = [{"title": title, "root": None, "nodes": {}} for title in ("../../up", "CON", "a", "A", "")]
    report = import_files(write(tmp_path, {"p.b3": {"trees": trees}}), tmp_path / "out")
    names = [tree.path.relative_to(tmp_path / "out").as_posix() for tree in report.trees]
    assert names == [f"{name}.bt.json" for name in ("_.._up", "_CON", "a", "A_2", "tree")]


def test_the_json_report_and_the_time_unit(tmp_path, capsys):
    assert run("import", FOREIGN / "behavior3lua.json", "-o", tmp_path, "--json", "--time-unit", "ms") == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["trees"][0]["nodes"], report["trees"][0]["notes"]) == (8, [])
    with pytest.raises(SystemExit, match="2"):
        run("import", FOREIGN, "-o", tmp_path, "--time-unit", "0")


def test_the_manuals_example(tmp_path, capsys, monkeypatch):
    source, session, lua = (blocks("importing.md", kind)[0] for kind in ("xml", "console", "lua"))
    command, _, printed = session.partition("\n")
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"courier.xml": source})
    assert run(*command.split()[2:]) == 0
    assert capsys.readouterr().out.replace("\\", "/") == printed
    assert run("export", "game", "-o", ".") == 0
    lua_runtime = LuaRuntime()
    assert (
        lua_runtime.execute(f'robot = {{}}\n{lua}\nreturn agent:tick(0.1) .. " " .. robot.goal')
        == "success dock"
    )


def test_the_report_says_what_an_existing_project_gained_and_whose_scripts_run(tmp_path, capsys):
    (source,) = write(tmp_path, {"a.xml": btcpp('<Go speed="1"/>')})
    own = {"format": "treewright-project/1", "types": {"Go": {"kind": "action", "update": "return RUNNING"}}}
    write(tmp_path / "out", {"treewright.json": own})
    assert run("import", source, "-o", tmp_path / "out") == 0
    printed = capsys.readouterr().out
    assert 'has a type "Go" in Lua already' in printed
    assert "treewright.json: added to, with all that it held kept\n  Go: gains the argument speed" in printed
    assert not import_files([source], tmp_path / "out" / "again").extends_project
    assert not import_files([source], tmp_path / "new").extends_project
