import lupa.lua51
import lupa.lua54
import pytest

from treewright.importers.expressions import Dialect, Translator, Untranslatable
from treewright.importers.library import library_modules

LUA, JS = Dialect.LUA, Dialect.JAVASCRIPT
VARIABLES = 'local bb = { a = 6, zero = 0, no = false, word = "x", list = { 4, 5 }, f = math.abs }'


def translator(source, dialect):
    return Translator(source, dialect, lambda name: f"bb.{name}")


def results(block):
    chunk = f"local imported = (function() {library_modules()['imported']} end)()\n{VARIABLES}\n{block}"
    return [lua.LuaRuntime().execute(chunk) for lua in (lupa.lua51, lupa.lua54)]


@pytest.mark.parametrize(
    ("dialect", "source", "value"),
    [
        (LUA, "zero and -2 ^ 2", -4),
        (LUA, "not no == true", True),
        (LUA, "-7 % 3 + 7 // 2 + f(-1) + math.max(list[1], #list)", 10),
        (LUA, "word:upper() .. '\\n' != nil && !no", True),
        (JS, "zero || word", "x"),
        (JS, "zero && a", 0),
        (JS, "list[list.length - 1] + list[zero]", 9),
        (JS, "-7 % 3 + Math.floor(2.5) ** 2", 3),
        (JS, "missing === undefined", True),
    ],
)
def test_values(dialect, source, value):
    assert results(f"return {translator(source, dialect).value()}") == [value, value]


@pytest.mark.parametrize(
    "source", ["", "a +", "f(1)", "a == 'open", "a := 1", "(" * 500 + "1", "a" + "+a" * 99]
)
def test_what_has_no_translation_is_refused(source):
    with pytest.raises(Untranslatable):
        translator(source, JS).value()
