"""Tables as people save them, and tables that are wrong."""

import io
import zipfile

import pytest

from tests.rosters.making import params, project, roster, workbook
from treewright import limits
from treewright.project import RosterSpec
from treewright.rosters import csv_bytes, load_roster, parse_table

CLEAN = {1003: {"flee": 0.3, "angry": True, "skills": ["bite", "roar"]}, "007": {}}


@pytest.mark.parametrize(
    "table",
    [
        "id,tree,flee,angry,skills\n1003,orc,0.3,TRUE,bite|roar\n007,orc.bt.json,,,\n",
        "\ufeffMonsters, v2\r\n\r\n ID ;Tree;flee;angry;skills\r\n"
        '1003.0;orc;0,3;是;"bite;roar"\r\n;;;;\r\n007;orc',
        "##var,id,tree,flee,angry,skills\n##type,int,s,f,b,l\n,1003,orc,30%,yes,bite，roar\n"
        "#,9,orc\n,007,orc\n",
        "sep=;\nid;tree;Fight;;\n;;flee;angry;skills\n1003;orc;30 %;1;bite, roar\n007;orc\n8;\n",
        "\ufeffid\ttree\tflee\tangry\tskills\n1003\torc\t.3\ttrue\tbite|roar\n007\torc\n".encode("utf-16-le"),
    ],
)
def test_a_csv_gives_the_clean_result_and_is_written_back_as_it_was(tmp_path, table):
    found = roster(tmp_path, table)
    assert params(found) == CLEAN
    assert csv_bytes(found.table) == (tmp_path / "m.csv").read_bytes()


def test_merged_headings_and_cells(tmp_path):
    library = project(tmp_path, "", "m.xlsx")
    rows = [["id", "tree", "Fight", None, "skills"], [None, None, "flee", "angry"]]
    book = workbook([*rows, [1003.0, "orc", 0.1 + 0.2, True, "bite", "roar"], ["007"]])
    for cells in ("A1:A2", "B1:B2", "C1:D1", "E1:F2", "B3:B4"):
        book.active.merge_cells(cells)
    book.create_sheet("Notes", 0)
    book.save(tmp_path / "m.xlsx")
    assert params(load_roster(library, "monsters")) == CLEAN


def test_a_parent_fills_empty_cells(tmp_path):
    found = roster(tmp_path, "id,tree,like,flee,cry\n3,,2,,\n2,,1,,Hi\n1,orc,,1,Ho\n", parent="like")
    assert params(found)[3] == {"flee": 1, "cry": "Hi"}
    assert [found.origin(2, column) for column in (3, 4, 5)] == ["inherited", "own", "default"]


@pytest.mark.parametrize(
    ("table", "spec", "place", "cause"),
    [
        ([["id", "tree", "flee"], [1, "orc", "#REF!"]], {}, "Monsters!C2", "the error #REF!"),
        ([["id", "tree"], ["#N/A", "orc"]], {}, "Monsters!A2", "the error #N/A"),
        ([["id", "tree", "flee"], [1, "orc", "=1+2"]], {}, "Monsters!C2", "no stored value"),
        ([["id", "tree"]], {"sheet": "Monster"}, "", 'did you mean "Monsters"'),
        ([["id", "trees"]], {}, "", 'no column "tree"'),
        (b"PK\3\4 cut short", {"file": "m.xlsx"}, "", "damaged"),
        ("id,tree\n1,orc\n1.0,imp\n", {}, "A3", "already that of A2"),
        ("id,tree\n1,orcs\n", {}, "B2", 'did you mean "orc"'),
        ("id,tree,skills\n1,orc,bite|roor\n", {}, "C2", 'did you mean "roar"'),
        ('id,tree,flee\n1,orc,"1,500"\n', {}, "C2", "may be 1500 or a fraction"),
        ('id,tree,waits\n1,orc,"0,5; 1,5"\n', {}, "C2", "one number or two"),
        ("id,tree,flee\n1,orc,0,5\n", {}, "D2", "more cells than the headings"),
        ("id,tree,fle\n1,orc,1\n", {}, "C1", 'did you mean "flee"'),
        ("id,tree\n1,orc\n", {"columns": {"逃跑": "flee"}}, "A1", 'no column "逃跑"'),
        ("id,tree,like\n1,orc,2\n2,orc,1\n", {"parent": "like"}, "C2", "1 → 2 → 1"),
        ('id,tree\n1,"orc\n2,orc\n', {}, "", "not closed"),
        ("id,tree,是\n".encode("gbk"), {}, "", '"encoding"'),
    ],
)
def test_a_fault_names_its_place_and_cause(tmp_path, table, spec, place, cause):
    spec = {"file": "m.xlsx" if isinstance(table, list) else "m.csv"} | spec
    (problem,) = roster(tmp_path, table, **spec).problems
    assert (problem.file, problem.field) == (spec["file"], place)
    assert cause in problem.message


def test_errors_in_an_ods(tmp_path):
    texts = '<t:table-cell o:value-type="string"><x:p>{}</x:p></t:table-cell>'
    error = '<t:table-cell t:formula="of:=1/0" o:value-type="string" o:string-value="">'
    error += "<x:p>#DIV/0!</x:p></t:table-cell>"
    rows = ["".join(map(texts.format, row)) for row in (["id", "tree", "flee"], [1, "orc"])]
    xml = (
        '<o:document-content xmlns:office="o" xmlns:table="t" xmlns:text="x"><t:table t:name="S">'
        f"<t:table-row>{rows[0]}</t:table-row><t:table-row>{rows[1]}{error}</t:table-row>"
        "</t:table></o:document-content>"
    )
    for short, prefix in (("o:", "office:"), ("t:", "table:"), ("x:", "text:")):
        xml = xml.replace(short, prefix)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", xml)
    (problem,) = roster(tmp_path, data.getvalue(), "m.ods").problems
    assert (problem.field, "#DIV/0!" in problem.message) == ("S!C2", True)


@pytest.mark.parametrize("table", ["id,tree\n" + "1,orc\n" * 3, [["id", "tree"], *[[1, "orc"]] * 3]])
def test_too_many_rows(tmp_path, monkeypatch, table):
    monkeypatch.setattr(limits, "TABLE_ROWS", 3)
    (problem,) = roster(tmp_path, table, "m.csv" if isinstance(table, str) else "m.xlsx").problems
    assert "more rows than the limit" in problem.message


@pytest.mark.parametrize("text", ["=1+2", "'=1", "@a", "-a", "+a", "'tis", "-3", 'a"b;\rc'])
def test_a_text_stays_text_and_other_cells_stay_as_they_are(text):
    spec = RosterSpec("m.csv")
    table = parse_table(b'id;tree;cry;own\r\n1;orc;;=A1\r\n"2";orc\r\n', spec)
    data = csv_bytes(table.with_cells({(1, 2): text}))
    assert data.endswith(b';=A1\r\n"2";orc\r\n')
    again = parse_table(data, spec)
    assert again.text(1, 2) == text
    assert again.rows[1][2] == "-3" or again.rows[1][2][0] not in "=@+-"


def test_rows_follow_the_tree_and_the_unsaved_table(tmp_path):
    library = project(tmp_path, "id,tree,flee\n1,orc,2\n")
    first = load_roster(library, "monsters")
    assert load_roster(library, "monsters").rows is first.rows
    library.tables[first.path] = first.table.with_cells({(1, 2): "3"})
    assert params(load_roster(library, "monsters")) == {1: {"flee": 3}}
    tree = tmp_path / "orc.bt.json"
    tree.write_bytes(tree.read_bytes().replace(b'"number"', b'"number", "maximum": 1'))
    assert "at most 1" in load_roster(library, "monsters").problems[0].message


def test_the_limit_counts_rows_and_not_lines(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "TABLE_ROWS", 2)
    assert params(roster(tmp_path, 'id,tree,cry\n1,orc,"a\nb\nc"\n')) == {1: {"cry": "a\nb\nc"}}
