import pytest
from lupa import lua51, lua54

from treewright_samples.arena import INFO

SYSTEM = """{
  inputs = { heat = { cold = {0, 0, 10}, hot = {0, 10, 10} }, damp = { dry = {0, 0, 1}, wet = {0, 1, 1} } },
  outputs = { fan = { slow = {0, 0, 40, 40}, fast = {60, 60, 100, 100} }, pump = { on = {0, 50, 100} } },
  rules = { ... },
}"""


@pytest.fixture(params=[lua51, lua54])
def lua(request):
    runtime = request.param.LuaRuntime()
    runtime.globals().fuzzy = runtime.execute((INFO.sample / "lib/fuzzy.lua").read_text(encoding="utf-8"))
    return runtime


def evaluate(lua, inputs, *rules, call="evaluate"):
    return lua.execute(f"return fuzzy.{call}({SYSTEM}, {inputs})", *rules)


def test_membership(lua):
    degrees = [lua.eval(f"fuzzy.membership({{0, 2, 4, 8}}, {value})") for value in (-1, 1, 3, 7, 8)]
    assert degrees == [0, 0.5, 1, 0.25, 0]


@pytest.mark.parametrize(
    ("condition", "strength"),
    [
        ("heat is hot", 0.25),
        ("heat is very hot", 0.0625),
        ("heat is fairly hot", 0.5),
        ("heat is not very hot", 0.9375),
        ("heat is cold and damp is wet", 0.6),
        ("heat is hot or heat is cold and damp is dry", 0.4),
    ],
)
def test_a_rule_pulls_the_centre_by_its_strength(lua, condition, strength):
    rules = f"if {condition} then fan is fast", "if heat is cold then fan is slow"
    result = evaluate(lua, "{heat = 2.5, damp = 0.6}", *rules)
    assert dict(result) == {"fan": pytest.approx((80 * strength + 20 * 0.75) / (strength + 0.75))}


def test_best_names_the_highest_output_even_beyond_the_sets(lua):
    rules = "if heat is hot then fan is fast", "if heat is hot then pump is on"
    assert evaluate(lua, "{heat = math.huge}", *rules, call="best") == ("fan", 80)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("when it rains", 'expected "if ... then ..."'),
        ("if heat is warm then fan is fast", 'heat has no set "warm"'),
        ("if wind is hot then fan is fast", 'unknown variable "wind"'),
        ("if heat is quite hot then fan is fast", 'unknown word "quite"'),
        ("if damp is wet then fan is fast", 'input "damp" needs a number'),
    ],
)
def test_a_bad_rule_is_named(lua, rule, message):
    with pytest.raises(Exception, match=message):
        evaluate(lua, "{heat = 1}", rule)
