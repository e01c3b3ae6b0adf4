"""BehaviorTree.CPP converts a value when it is read."""

import pytest

import treewright
from tests.importers.running import Imported
from tests.importers.test_btcpp import document, imported, inner, x
from treewright.importers.btcpp.syntax import parse
from treewright.importers.expressions import Untranslatable

ENUMS = {"RED": 1, "BLUE": 2}
HOST = {"a": 6, "zero": 0, "no": False, "yes": True, "word": "x", "ten": "10", "nine": "9"}


def script(code):
    return f'Script code="{code}"'


def put(key, value):
    return f'SetBlackboard output_key="{key}" value="{value}"'


def say(value):
    return f'Say m="{value}"'


def switch(*cases):
    ports = " ".join(f'case_{number}="{case}"' for number, case in enumerate(cases, 1))
    return x(f'Switch2 variable="{{k}}" {ports}', say("first"), say("second"), say("other"))


def said(made, blackboard=None):
    """What Say gets until the tree ends, and then its status: the same on the oldest Lua and a new one."""
    runs = []
    for lua in ("5.1", "5.4"):
        heard = []

        def hear(_self, args, *_, heard=heard):
            heard.append(list(args["m"].values()) if hasattr(args["m"], "values") else args["m"])

        agent = treewright.load(made.path, lua=lua).new(None, blackboard=blackboard, actions={"Say": hear})
        statuses = (agent.tick(1) for _ in range(20))
        ending = next(status for status in statuses if status != "running")
        runs.append([*heard, ending])
    assert runs[0] == runs[1]
    return runs[0]


def declared(type, port="m", direction="input"):
    return x("TreeNodesModel", x('Action ID="Say"', f'{direction}_port name="{port}" type="{type}"'))


def differing(made):
    return [note.node_id for note in made.report.notes if note.kind == "differs"]


def test_expressions(tmp_path):
    expected = {
        "a - (2 - 1) * -a / 4": 7.5,
        "- -a - -1": 7,
        "!zero && a": True,
        "1 < a < 5": False,
        "a > 5 ? no : 'small'": False,
        "zero ? 1 : a ? 2 : 3": 2,
        "'0' ? 1 : 2": 2,
        "(a & 3 | 0x10) == 18 && (a ^ -1) == ~a": True,
        "~2.5": -3,
        r"word + 'C:\' + word .. 1": "xC:\\x1",
        "a + a": 12,
        "(a > 1) + yes": 2,
        "yes == 1 && zero == false && yes > no": True,
        "0.1 + 0.2 == 0.3": True,
        "1 != 1.000001": True,
        "a == '6.0' && ten == 10 && 'true' == 1": True,
        "ten == '10.0'": False,
        "ten < nine": True,
        "ten < 9": False,
        "ten + nine": "109",
        "'w' .. 10 / 2": "w5.000000",
        "'w' .. -zero .. zero * -2": "w-0.000000-0.000000",
        "'w' .. true .. 2.0": "w1.0000002.000000",
        "'w' .. (yes ? 1 : 0.5)": "w1",
        "BLUE == 'BLUE' && RED + 1 == BLUE": True,
    }
    steps = [(script(f"r{n} := {code}"), say(f"{{r{n}}}")) for n, code in enumerate(expected)]
    made = imported(tmp_path, x("Sequence", *(step for pair in steps for step in pair)))
    assert dict(zip(expected, said(made, HOST | ENUMS), strict=False)) == expected


@pytest.mark.parametrize(
    ("steps", "heard"),
    [
        ([script("b := 6; b += 1; b *= 2 + 1;; b > 1;"), say("{b}")], [21]),
        ([script("n := 10; n := n / 2; s := 'w_' .. n"), say("{s}")], ["w_5"]),
        ([script("n := 10 / 2; m := n; s := 'w_' .. m"), say("{s}")], ["w_5.000000"]),
        ([script("n := 1; n = '7'; n += 1"), say("{n}")], [8]),
        ([script("n := '3'"), x('Repeat num_cycles="{n}"', say("x"))], ["x"] * 3),
        ([x('Repeat num_cycles="2.9"', say("x"))], ["x"] * 2),
        ([script("ok := true"), 'Say m="x" _skipIf="ok != 1"'], ["x"]),
        ([put("door", 3), 'Say m="{door}" _skipIf="door != \'3\'"'], [3]),
        ([put("p", 10), put("q", 9), 'Say m="x" _skipIf="p > q"'], ["x"]),
        ([put("n", 1), x('Repeat num_cycles="{n}"', script("s := n + n")), say("{s}")], [2]),
        ([script("n := '1'"), x('Repeat num_cycles="{n}"', script("s := n + n")), say("{s}")], [2]),
        ([put("p", "007"), say("{p}")], ["007"]),
        ([script("k := BLUE"), switch("RED", "BLUE")], ["second"]),
        ([script("k := 0.1 + 0.2"), switch("0.31", "0.3")], ["second"]),
        ([script("k := true"), switch("true", "1")], ["second"]),
        ([put("k", "true"), switch("1", "true")], ["second"]),
        ([put("k", "2.0"), switch("1", "2"), say("{k}")], ["second", "2.0"]),
        ([script("k := 16"), switch("0x10", "16 ")], ["other"]),
        ([x('LoopInt queue="1.9;2;" value="{i}"', say("{i}"))], [1, 2]),
        ([x('LoopString queue="a;;b" value="{i}"', say("{i}"))], ["a", "", "b"]),
        ([script("q := '4;5'"), *[x('LoopInt queue="{q}" value="{i}"', say("{i}"))] * 2], [4, 5, 4, 5]),
    ],
)
def test_a_value_is_converted_where_it_is_read(tmp_path, steps, heard):
    made = imported(tmp_path, x("Sequence", *steps))
    assert said(made) == [*heard, "success"]
    assert not differing(made)


@pytest.mark.parametrize(
    ("ports", "body", "heard"),
    [
        ('q="1;2;3"', x('LoopDouble queue="{q}" value="{i}"', say("{i}")), [1, 2, 3]),
        ('n="2.0" m="007"', x("Sequence", script("s := 'w' .. n .. m"), say("{s}")), ["w2.0000007"]),
        ('k="BLUE"', 'Say m="x" _skipIf="k != BLUE"', ["x"]),
        ('k="2"', 'Say m="x" _skipIf="k != BLUE"', ["x"]),
        ('k="2"', switch("RED", "BLUE"), ["second"]),
    ],
)
def test_values_and_enums_reach_a_subtree(tmp_path, ports, body, heard):
    made = imported(tmp_path, f'<SubTree ID="Inner" {ports}/>', rest=inner(x("Sequence", body)))
    assert said(made, ENUMS) == [*heard, "success"]


@pytest.mark.parametrize(
    ("type", "value", "heard"),
    [
        ("int", "'3.9'", 3),
        ("double", "'1.5'", 1.5),
        ("bool", "0", False),
        ("std::string", "2.5", "2.500000"),
        ("std::vector&lt;int&gt;", "'1;2'", [1, 2]),
    ],
)
def test_a_declared_port_reads_its_own_type(tmp_path, type, value, heard):
    model = declared(type)
    literal = heard if isinstance(heard, str) else value.strip("'")
    made = imported(tmp_path, x("Sequence", script(f"k := {value}"), say("{k}"), say(literal)), rest=model)
    assert [(each, isinstance(each, bool)) for each in said(made)[:2]] == [(heard, heard is False)] * 2


def test_an_entry_keeps_its_first_type(tmp_path):
    steps = script("n := 5; n = n > 1; yes = 0"), say("{n}"), say("{yes}")
    made = imported(tmp_path, x("Sequence", *steps))
    assert [str(each) for each in said(made, HOST)] == ["1", "False", "success"]
    assert not differing(made)


def test_a_text_port_gets_a_literal_as_it_was_written(tmp_path):
    steps = put("k", "true"), say("{k}"), put("n", "2.5"), say("{n}")
    made = imported(tmp_path, x("Sequence", *steps), rest=declared("std::string"))
    assert said(made) == ["true", "2.5", "success"]


@pytest.mark.parametrize(
    ("type", "given", "text"), [("double", 6, "w6.000000"), ("int", 6, "w6"), ("bool", True, "w1")]
)
def test_a_declared_port_shows_what_the_game_stores(tmp_path, type, given, text):
    steps = script("s := 'w' .. k"), say("{s}"), 'Say result="{k}" _skipIf="true"'
    made = imported(tmp_path, x("Sequence", *steps), rest=declared(type, "result", "output"))
    assert said(made, {"k": given}) == [text, "success"]
    assert not differing(made)


@pytest.mark.parametrize(
    ("type", "first", "noted"),
    [("std::string", script("k := given"), "n3"), ("BT::Any", put("k", "b"), "n2")],
)
def test_a_declared_port_that_can_differ_is_noted(tmp_path, type, first, noted):
    made = imported(tmp_path, x("Sequence", first, say("{k}")), rest=declared(type))
    assert differing(made) == [noted]


def test_a_type_is_followed_into_a_subtree_of_a_neighbouring_file(tmp_path):
    main = x("Sequence", script("n := 10 / 2; top := 4 / 2"), 'SubTree ID="Inner" k="{n}"')
    body = x("Sequence", script("s := 'w' .. k .. '_' .. @top"), say("{s}"))
    made = Imported(
        tmp_path, {"ai.xml": document(main), "parts.xml": x('root BTCPP_format="4"', inner(body))}
    )
    assert said(made) == ["w5.000000_2.000000", "success"]
    assert not differing(made)


def test_copying_an_entry_that_is_not_set_fails(tmp_path):
    assert said(imported(tmp_path, x("Sequence", put("k", "{unset}"), say("x")))) == ["failure"]


@pytest.mark.parametrize(
    "steps",
    [
        [script("ok := 1 > 2"), say("{ok}")],
        ["AlwaysSuccess", script("s := 'w' .. given")],
        [script("k := 'a'"), put("k", "b")],
        ["AlwaysSuccess", put("{k}", "b")],
        ["AlwaysSuccess", 'UnsetBlackboard key="@k"'],
    ],
)
def test_only_the_node_that_can_differ_says_so(tmp_path, steps):
    assert differing(imported(tmp_path, x("Sequence", *steps))) == ["n3"]


@pytest.mark.parametrize(
    "source", ["", "a +", "f(1)", "a == 'open", "1 + (a := 1)", "(" * 500 + "1", "a" + "+a" * 99, "1e999"]
)
def test_what_has_no_translation_is_refused(source):
    with pytest.raises(Untranslatable):
        parse(source)


@pytest.mark.parametrize(
    ("code", "expected"),
    [("m := yes; m := m - 1.0", False), ("m := no; m += 1", True), ("yes = 1 - yes; m := yes", False)],
)
def test_the_games_bool_stays_one_through_a_calculation(tmp_path, code, expected):
    made = imported(tmp_path, x("Sequence", script(code), say("{m}")))
    assert said(made, HOST)[0] is expected


@pytest.mark.parametrize(
    ("nodes", "noted"),
    [
        ([script("a = '1.5'")], ["n2"]),
        ([put("k", "1.5"), script("a = k")], ["n3"]),
        ([script("a = '2.0'; a = 1.5; word = 'p'")], []),
        ([script("k := 0.5; k = '1.5'")], []),
        ([put("k", "3"), say("{k}"), script("m := k + k")], ["n4"]),
        ([put("p", 10), put("q", 9), 'Say m="{p}" _skipIf="p > q"'], ["n4"]),
        ([put("k", "3"), say("{k}"), script("m := k + 1; n := k + a; o := k == '3'")], []),
        ([put("k", "p"), say("{k}"), script("m := k + k")], []),
        ([put("k", "3"), 'Sleep msec="{k}"', say("{k}"), script("m := k + k")], []),
    ],
)
def test_a_script_that_rests_on_an_unknown_type_is_noted(tmp_path, nodes, noted):
    assert differing(imported(tmp_path, x("Sequence", *nodes))) == noted
