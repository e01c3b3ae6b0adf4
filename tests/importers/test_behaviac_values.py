"""The right values are those that behaviac 3.6.39's C# gives."""

from types import SimpleNamespace
from xml.sax.saxutils import quoteattr

import pytest

from tests.importers.running import Imported
from tests.importers.test_behaviac import attributes, designed, exported, n

TYPES = """<types><enumtype Type="Mood"><enum Value="Calm" MemberValue="-1"/>
  <enum Value="Angry" MemberValue="4"/><enum Value="Sad" MemberValue="-1"/></enumtype>
  <struct Type="Spot"><Member Name="x" Type="int"/><Member Name="tag" Type="string"/>
    <Member Name="kEpsilon" Type="float" Readonly="true"/></struct></types>"""


def member(name, type, default, **rest):
    settings = {"Name": name, "Type": type, "defaultvalue": default, "IsCustomized": "true"}
    return f"<Member {attributes(settings | rest)}/>"


def workspace(*members, language="cs", **agent):
    declared = f"<agent {attributes({'classfullname': 'Bot'} | agent)}>{''.join(members)}</agent>"
    return {
        "game.workspace.xml": f'<workspace folder="." language="{language}"/>',
        "behaviac_meta/game.meta.xml": f"<meta>{TYPES}<agents>{declared}</agents></meta>",
    }


def exported_meta(**properties):
    listed = "".join(
        f'<property name="{name}" type={quoteattr(type)} member="false" defaultvalue={quoteattr(default)}/>'
        for name, (type, default) in properties.items()
    )
    agents = f'<agents signature="1"><agent type="Bot"><properties>{listed}</properties></agent></agents>'
    return {"meta/game.meta.xml": agents}


def own(type, name="a"):
    return f"{type} Self.Bot::{name}"


def assign(type, value, name="out", **rest):
    return n("Assignment", Opl=own(type, name), Opr=value, **rest)


def run(folder, root, files=None, form=designed, **fields):
    """Ticks once. The owner starts with `fields`."""
    made = Imported(folder, {"ai.xml": form(root)} | (files or {})).start(SimpleNamespace(**fields))
    made.status = made.ticks()
    return made


@pytest.mark.parametrize(
    ("type", "default", "expected"),
    [
        ("int", "12", 12),
        ("int", "", 0),
        ("long", "59", 59),
        ("float", "1E-05", 0.00001),
        ("bool", "", False),
        ("string", '"12"', "12"),
        ("char", "7", "7"),
        ("Mood", "", "Calm"),
        ("vector<string>", '2:"a|b"|"7"', ["a|b", "7"]),
        ("Spot", "{tag=7;}", {"x": 0, "tag": "7"}),
    ],
)
def test_a_property_starts_at_its_default(tmp_path, type, default, expected):
    said = []
    say = n("Action", Method=f"Self.Bot::Say({own(type)})", ResultOption="BT_SUCCESS")
    made = run(tmp_path, say, workspace(member("a", type, default)), Say=lambda _self, it: said.append(it))
    assert said == [expected] and not made.notes


@pytest.mark.parametrize(
    "files", [workspace(member("a", "int", "2")), exported_meta(a=("int", "2"))], ids=["designed", "exported"]
)
def test_a_default_is_given_once_and_yields_to_the_game(tmp_path, files):
    has_some = n("Precondition", Phase="Enter", Operator="Greater", Opl=own("int"), Opr2="const int 0")
    shoot = n(
        "Compute", Operator="Sub", Opl=own("int"), Opr1=own("int"), Opr2="const int 1", attach=[has_some]
    )
    made = Imported(tmp_path, {"ai.xml": exported(shoot)} | files)
    assert made.start(SimpleNamespace()).ticks(4) == ":S :S :F :F"
    assert made.start(SimpleNamespace(a=1)).ticks(2) == ":S :F"
    assert made.project.owner.fields["a"].default == 2


def test_the_games_own_member_is_not_zeroed(tmp_path):
    files = workspace(member("a", "int", "", IsCustomized="false"), IsImplemented="true")
    assert not hasattr(run(tmp_path, assign("int", own("int")), files).owner, "a")


def test_an_added_static_is_shared(tmp_path):
    total = f"static {own('int')}"
    add = n("Compute", Operator="Add", Opl=total, Opr1=total, Opr2="const int 1")
    root = n("Sequence", add, assign("int", total))
    made = run(tmp_path, root, workspace(member("a", "int", "5", Static="true")))
    assert made.owner.out == 6 and not hasattr(made.owner, "a")
    assert "shared.Bot_a" in made.notes


def test_an_exported_meta_may_be_empty(tmp_path):
    files = {"meta/game.meta.xml": '<agents version="1" signature="7"/>'}
    assert not run(tmp_path, n("Noop"), files, exported).notes


@pytest.mark.parametrize(
    ("type", "left", "operator", "right", "expected"),
    [
        ("int", -7, "Div", 2, -3),
        ("int", 100000, "Mul", 100000, 1410065408),
        ("int", 2147483647, "Add", 1, -2147483648),
        ("uint", 0, "Sub", 1, 4294967295),
        ("ubyte", 200, "Add", 100, 44),
        ("short", 32767, "Add", 1, -32768),
        ("long", 7, "Div", 2, 3),
        ("float", 0.1, "Add", 0.2, 0.3),
        ("double", 0.1, "Add", 0.2, 0.30000000000000004),
        ("float", 7, "Div", 2, 3.5),
    ],
)
def test_a_sum_keeps_to_its_type(tmp_path, type, left, operator, right, expected):
    sides = {"Opr1": f"const {type} {left}", "Opr2": f"const {type} {right}"}
    made = run(tmp_path, n("Compute", Operator=operator, Opl=own(type, "out"), **sides))
    assert made.owner.out == expected and not made.notes


def test_a_ulong_below_zero_is_huge_but_not_exact(tmp_path):
    sides = {"Opr1": "const ulong 0", "Opr2": "const ulong 7"}
    made = run(tmp_path, n("Compute", Operator="Sub", Opl=own("ulong", "out"), **sides))
    assert made.owner.out == float(18446744073709551609) and "hold exactly" in made.notes


def test_a_counter_stays_plain_lua(tmp_path):
    made = run(
        tmp_path, n("Compute", Operator="Add", Opl=own("int"), Opr1=own("int"), Opr2="const int 1"), a=1
    )
    assert made.tree.root.update == "self.a = self.a + 1" and not made.project.modules


@pytest.mark.parametrize("given", [0.1, 0.10000000149011612])
def test_floats_compare_as_floats(tmp_path, given):
    test = n("Condition", Operator="Equal", Opl=own("float"), Opr="const float 0.1")
    assert run(tmp_path, test, a=given).status == ":S"


@pytest.mark.parametrize(
    ("language", "value", "type", "expected"),
    [
        ("cs", "float 2.5", "int", 2),
        ("cs", "float 3.5", "int", 4),
        ("cpp", "float 3.5", "int", 3),
        ("cs", "float 0.1", "double", 0.10000000149011612),
        ("cs", "bool true", "int", 1),
        ("cs", "int 0", "bool", False),
        ("cs", "Mood Sad", "int", 5),
    ],
)
def test_a_cast(tmp_path, language, value, type, expected):
    made = run(tmp_path, assign(type, f"const {value}", CastRight="true"), workspace(language=language))
    assert made.owner.out == expected and not made.notes


def test_a_cast_has_a_note_if_the_language_is_not_known(tmp_path):
    assert "The cast rounds" in run(tmp_path, assign("int", "const float 3.5", CastRight="true")).notes


@pytest.mark.parametrize(
    ("files", "first"),
    [
        (workspace(member("a", "Spot", "{x=1;}"), member("b", "Spot", "{x=1;}")), []),
        (exported_meta(a=("Spot", "{x=1;}"), b=("Spot", "{x=1;}")), []),
        ({}, [assign("Spot", "const Spot {x=1;}", name) for name in "ab"]),
    ],
    ids=["declared", "from a default", "from a constant"],
)
def test_structs_are_equal_by_value(tmp_path, files, first):
    same = n("Condition", Operator="Equal", Opl=own("Spot"), Opr=own("Spot", "b"))
    made = run(tmp_path, n("Sequence", *first, same), files, exported)
    assert made.status == ":S" and not made.notes


def test_a_type_that_may_be_a_struct_has_a_note(tmp_path):
    same = n("Condition", Operator="Equal", Opl=own("Spot"), Opr=own("Spot", "b"))
    assert "If Spot is a struct" in run(tmp_path, same, a=1, b=1).notes


@pytest.mark.parametrize(("language", "is_noted"), [("cs", True), ("cpp", False)])
def test_only_c_sharp_shares_an_assigned_list(tmp_path, language, is_noted):
    items = own("vector<int>")
    clear = n("Action", Method=f"Self.behaviac::Agent::VectorClear({items})", ResultOption="BT_SUCCESS")
    files = workspace(member("a", "vector<int>", "1:4"), language=language)
    made = run(tmp_path, n("Sequence", assign("vector<int>", items), clear), files)
    assert ("This copies a list" in made.notes) == is_noted


@pytest.mark.parametrize(
    ("type", "is_noted"),
    [("int", True), ("string", True), ("Mood", True), ("const string&", False), ("Spot", False)],
)
def test_an_argument_that_lua_cannot_change_has_a_note(tmp_path, type, is_noted):
    method = f'<Method Name="Fill" ReturnType="void"><Param Type={quoteattr(type)} IsRef="true"/></Method>'
    call = n("Action", Method=f"Self.Bot::Fill({own('int')})", ResultOption="BT_SUCCESS")
    made = Imported(tmp_path, {"ai.xml": designed(call)} | workspace(method))
    assert ("Fill changes an argument" in made.notes) == is_noted


@pytest.mark.parametrize("is_guarded", [False, True])
def test_the_defaults_have_a_caption_unless_it_would_hide_a_condition(tmp_path, is_guarded):
    guard = n("Precondition", Operator="Equal", Opl=own("int"), Opr2="const int 3", Phase="Enter")
    root = n("Sequence", assign("int", own("int")), attach=[guard] * is_guarded)
    made = Imported(tmp_path, {"ai.xml": designed(root)} | workspace(member("a", "int", "3")))
    assert made.start().ticks() == ":S" and made.owner.out == 3
    assert made.tree.root.precondition.startswith("-- always") != is_guarded


def test_a_constant_passed_by_reference_has_no_note(tmp_path):
    params = '<Param Type="string&amp;" IsRef="true"/><Param Type="int"/>'
    method = f'<Method Name="Say" ReturnType="void">{params}</Method>'
    call = n("Action", Method=f'Self.Bot::Say("hi",{own("int")})', ResultOption="BT_SUCCESS")
    assert not Imported(tmp_path, {"ai.xml": designed(call)} | workspace(method, language="cpp")).notes


@pytest.mark.parametrize(
    ("type", "right", "is_noted"),
    [
        ("vector<int>", own("vector<int>"), True),
        ("Bot", own("Bot"), True),
        ("Bot", "const Bot null", False),
        ("Mood", own("Mood"), False),
    ],
)
def test_c_sharps_fault_in_not_equal_has_a_note(tmp_path, type, right, is_noted):
    made = run(tmp_path, n("Condition", Operator="NotEqual", Opl=own(type), Opr=right), workspace(), a=None)
    assert made.status == ":F" and ("unequal to itself" in made.notes) == is_noted


@pytest.mark.parametrize(("other", "expected"), [("A", "7"), (own("char"), "7"), ("12", 7)])
def test_an_export_shows_a_char_parameter_by_its_other_calls(tmp_path, other, expected):
    calls = (n("Action", Method=f"Self.Bot::Say(7,{it})", ResultOption="BT_SUCCESS") for it in ("7", other))
    heard = []
    run(tmp_path, n("Sequence", *calls), exported_meta(), exported, Say=lambda _, *it: heard.append(it))
    assert heard[0] == (7, expected)


def test_a_cast_of_a_methods_result_is_noted_unless_its_type_is_declared(tmp_path):
    cast = assign("float", "Self.Bot::Feeling()", CastRight="true")
    unknown = Imported(tmp_path / "export", {"ai.xml": exported(cast)} | exported_meta())
    assert ["method's result" in note.message for note in unknown.report.differences] == [True]
    meta = workspace('<Method Name="Feeling" ReturnType="Mood"/>')
    known = run(tmp_path / "designer", cast, meta, Feeling=lambda _self: "Angry")
    assert (known.owner.out, known.report.differences) == (4, [])
