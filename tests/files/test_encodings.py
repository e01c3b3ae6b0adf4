"""Text is UTF-8, or what the file or the user says it is."""

import json

import pytest

from treewright.files import Library, dump_project, parse_project, read_tree, save_tree
from treewright.importers import Options, import_files
from treewright.model import Tree
from treewright.problems import TreeError
from treewright_editor.cli import main

NAMES = [
    ("gbk", "陳龍守卫"),
    ("big5", "守衛"),
    ("shift_jis", "見張り"),
    ("euc_kr", "경비병"),
    ("cp1251", "Стражник"),
    ("cp1252", "Größe"),
]
WORDS = 'return { hello = "你好" }\n'


def tree_text(name, update="return SUCCESS"):
    root = {"id": "a", "type": "action", "update": update}
    data = {"format": "treewright/1", "name": name, "root": root}
    return json.dumps(data, ensure_ascii=False, indent=1).replace("\n", "\r\n")


def xml_text(name, declared=""):
    head = f'<?xml version="1.0" encoding="{declared}"?>\n' if declared else ""
    return f'{head}<root BTCPP_format="4"><BehaviorTree ID="T"><Go name="{name}"/></BehaviorTree></root>'


def gbk_project(folder, trees=3):
    project = {"name": "游戏", "modules": {"words": "词.lua"}, "stubs": "stubs.lua"}
    step = {"expect": {"status": "success"}}
    scenario = {"format": "treewright-scenario/1", "name": "场景", "tree": "t0.bt.json", "steps": [step]}
    files = {
        "treewright.json": json.dumps(project, ensure_ascii=False),
        "a.scenario.json": json.dumps(scenario, ensure_ascii=False),
        "词.lua": WORDS,
        "stubs.lua": "-- 替身\nreturn {}",
    }
    files |= {f"t{n}.bt.json": tree_text(f"守卫{n}", 'return words.hello == "你好"') for n in range(trees)}
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text.encode("gbk"))
    (folder / "utf8.bt.json").write_bytes(tree_text("哨兵").encode())
    return folder


@pytest.mark.parametrize(("encoding", "name"), [*NAMES, ("utf-16-le", "守卫"), ("utf-16-be", "Guard")])
def test_other_bytes_are_refused_with_the_place_and_a_cure_that_works(tmp_path, encoding, name):
    path = tmp_path / "a.bt.json"
    path.write_bytes(tree_text(name).encode(encoding))
    place = r"\d+:\d+" if "16" in encoding else r"3:1\d"
    with pytest.raises(TreeError, match=rf"a.bt.json:{place}: error: this is not UTF-8.*treewright convert"):
        read_tree(path)
    assert main(["convert", str(path), "--encoding", encoding]) == 0
    assert path.read_bytes() == tree_text(name).encode()


def test_a_whole_project_is_converted_once(tmp_path, capsys):
    def contents():
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    folder = gbk_project(tmp_path / "game")
    before, command = contents(), ["convert", str(tmp_path), "--encoding", "gbk"]
    assert main(["check", str(folder)]) == 1
    assert main([*command, "--dry-run"]) == 0 and contents() == before
    assert 't1.bt.json:3: "name": "守卫1",' in capsys.readouterr().out
    assert main(command) == 0
    after = contents()
    assert [name for name in sorted(after) if after[name] == before[name]] == ["utf8.bt.json", "词.lua"]
    assert Library(folder).project.name == "游戏"
    assert main(["test", str(folder)]) == 0
    assert main(command) == 0 and contents() == after


def test_nothing_is_converted_unless_all_fits(tmp_path, capsys):
    folder = gbk_project(tmp_path)
    (folder / "z.bt.json").write_bytes(tree_text("café").encode("cp1252"))
    assert main(["convert", str(folder), "--encoding", "gbk"]) == 1
    assert "z.bt.json:3:14: error: this is not gbk text" in capsys.readouterr().err
    assert "守卫".encode("gbk") in (folder / "t0.bt.json").read_bytes()


def test_a_project_gets_no_file_outside_it_converted(tmp_path):
    (tmp_path / "mine.lua").write_bytes(WORDS.encode("gbk"))
    (tmp_path / "game").mkdir()
    (tmp_path / "game/treewright.json").write_text('{"stubs": "../mine.lua"}')
    assert main(["convert", str(tmp_path / "game"), "--encoding", "gbk"]) == 0
    assert (tmp_path / "mine.lua").read_bytes() == WORDS.encode("gbk")


def test_a_module_is_read_in_the_encoding_that_the_project_names(tmp_path):
    (tmp_path / "w.lua").write_bytes(WORDS.encode("gbk"))
    (tmp_path / "a.bt.json").write_text(tree_text("A"))
    library = Library(tmp_path)

    def bundle(module):
        library.project = parse_project(json.dumps({"modules": {"w": module}}))[0]
        assert json.loads(dump_project(library.project))["modules"] == {"w": module}
        return library.bundle(tmp_path / "a.bt.json")

    assert bundle({"path": "w.lua", "encoding": "gbk"}).module_sources == {"w": WORDS}
    (problem,) = bundle("w.lua").problems
    assert '"w.lua:1:19": this is not UTF-8' in problem.message and '"encoding"' in problem.message


@pytest.mark.parametrize("name", ["gkb", "hex", "rot13", "idna", "unicode_escape", "a\0"])
def test_an_unknown_encoding_is_an_error_that_a_save_keeps(name):
    modules = {"w": {"path": "w.lua", "encoding": name}}
    project, (problem,) = parse_project(json.dumps({"modules": modules}))
    assert "is no known encoding" in problem.message
    assert json.loads(dump_project(project))["modules"] == modules


def imported_names(folder, encoding=""):
    report = import_files([folder], folder / "out", Options(force=True, encoding=encoding))
    return [read_tree(each.path)[0].root.name for each in report.trees], "\n".join(map(str, report.errors))


@pytest.mark.parametrize(("encoding", "name"), NAMES)
def test_an_import_goes_by_the_declaration_or_the_option(tmp_path, encoding, name):
    (tmp_path / "a.xml").write_bytes(xml_text(name).encode(encoding))
    (tmp_path / "b.xml").write_bytes(xml_text(name, encoding).encode(encoding))
    (tmp_path / "c.xml").write_bytes(xml_text(name, "utf-16").encode())
    names, errors = imported_names(tmp_path)
    assert names == [name] * 2 and "a.xml:1:" in errors and "--encoding" in errors
    assert imported_names(tmp_path, encoding) == ([name] * 3, "")
    assert main(["import", str(tmp_path / "a.xml"), "-o", str(tmp_path / "o"), "--encoding", encoding]) == 0


def test_a_declaration_that_may_be_stale_is_left_to_the_user(tmp_path):
    (tmp_path / "a.xml").write_bytes(xml_text("小", "GBK").encode("gbk"))
    assert "also reads as UTF-8" in imported_names(tmp_path)[1]
    assert imported_names(tmp_path, "gbk") == (["小"], "")
    (tmp_path / "a.xml").write_bytes(xml_text("小", "GBK").encode())
    assert imported_names(tmp_path, "utf-8") == (["小"], "")


def test_a_neighbour_that_cannot_be_decoded_is_not_missed_in_silence(tmp_path):
    (tmp_path / "a.xml").write_text(xml_text("").replace('<Go name=""', '<SubTree ID="S"'))
    (tmp_path / "b.xml").write_bytes(xml_text("守卫").replace('"T"', '"S"').encode("gbk"))
    (tmp_path / "other.xml").write_bytes("<a>守卫</a>".encode("gbk"))
    assert import_files([tmp_path / "a.xml"], tmp_path / "out").needs_encoding == [tmp_path / "b.xml"]


def test_a_newer_format_is_not_overwritten_whatever_its_encoding(tmp_path):
    path = tmp_path / "a.bt.json"
    path.write_bytes('{"format": "treewright/2", "name": "守卫"}'.encode("gbk"))
    with pytest.raises(TreeError, match="newer format"):
        save_tree(Tree(), path)
