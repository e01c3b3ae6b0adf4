"""What a person means by a number or a value that they type. What is in doubt is refused."""

from __future__ import annotations

import json
import math
import re
import unicodedata
from decimal import Decimal

from treewright.files import parse_json
from treewright.model import Json
from treewright.problems import TreeError
from treewright_editor.document import Refused
from treewright_editor.i18n import tr

# Not NFKC, which would make 102 of 10².
_PLAIN = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "。−–’\u00a0\u2009\u202f\u3000", ".--'    "
)
_DIGITS = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?"
_NUMBER = re.compile(
    r"(?P<sign>[-+]?) ?(?P<digits>[.,]?[0-9](?:[0-9.,'_]| (?=[0-9]))*(?:[eE][-+]?[0-9]+)?) *(?P<unit>.*)"
)
_GROUPED = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[,.'_ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)"
    r"(?P<fraction>(?!(?P=mark))[.,][0-9]*)?"
)
_QUOTES = "\"'“”‘’「"
_LONGEST_QUOTED = 40


class Mistyped(Refused):
    """Its text says what is wrong with what was typed."""


def plain_marks(text: str) -> str:
    """Input methods and keypads have their own digits, signs and decimal marks."""
    return re.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0])), text.translate(_PLAIN)).strip()


def starts_as_number(text: str) -> bool:
    return _NUMBER.match(plain_marks(text)) is not None


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTED else text[: _LONGEST_QUOTED - 1] + "…"


def may_be_share(usual: object) -> bool:
    """Whether 30% can be taken for 0.3 in a place that usually holds this. Among hit points it cannot."""
    return not isinstance(usual, int | float) or abs(usual) <= 1


def read_number(typed: str, takes_percent: bool = True) -> int | float:
    shown = shortened(typed.strip())
    found = _NUMBER.fullmatch(plain_marks(typed))
    unit = found["unit"] if found else ""
    if not found or re.search("[0-9]", unit):
        raise Mistyped(tr("“{text}” is not a number.").format(text=shown))
    if unit not in ("", "%"):
        text = tr("“{unit}” is not understood after a number. Type the number alone.")
        raise Mistyped(text.format(unit=shortened(unit)))
    digits = _without_separators(found["digits"], shown)
    exact = Decimal(found["sign"] + digits)
    number = float(exact.scaleb(-2) if unit else exact)
    if not math.isfinite(number) or (exact and not number):
        raise Mistyped(tr("“{text}” is too large or too small for Lua.").format(text=shown))
    if unit and not takes_percent:
        text = tr("“{text}” could mean {share}, or a share of something. Type the number itself.")
        raise Mistyped(text.format(text=shown, share=f"{number:g}"))
    # Lua has no whole numbers past 64 bits.
    return int(exact) if digits.isdecimal() and not unit and -(2**63) <= exact < 2**63 else number


def _without_separators(digits: str, shown: str) -> str:
    if re.fullmatch(_DIGITS, digits):
        return digits
    if grouped := _GROUPED.fullmatch(digits):
        whole = grouped["whole"].replace(grouped["mark"], "")
        if re.fullmatch(r"[0-9]+,[0-9]+", digits):
            text = tr("“{text}” could mean {whole} or {fraction}. Type the one that you mean.")
            raise Mistyped(text.format(text=shown, whole=whole, fraction=float(digits.replace(",", "."))))
        return whole + (grouped["fraction"] or "").replace(",", ".")
    if re.fullmatch(_DIGITS, pointed := digits.replace(",", ".")):
        return pointed
    raise Mistyped(tr("“{text}” is not a number.").format(text=shown))


def is_respelled(typed: str) -> bool:
    """Whether a number is written so that its writer should see how it was read. 2.500 may be thousands."""
    text = typed.strip()
    return not re.fullmatch(rf"[-+]?{_DIGITS}", text) or bool(re.fullmatch(r"-?[1-9]\d{0,2}\.\d\d0", text))


def read_value(typed: str, takes_percent: bool = True) -> Json:
    """JSON, a number, nil for nothing, or else text. What only looks like one of the first two is refused."""
    try:
        return _read_value(typed, takes_percent)
    except Mistyped as error:
        if '":' in typed:
            raise
        raise Mistyped(tr("{cause} For text, put it in double quotes.").format(cause=error)) from None


def _read_value(typed: str, takes_percent: bool) -> Json:
    text = plain_marks(typed)
    word = text.casefold()
    if text in ("", "nil", "null"):
        return None
    for truth in ("true", "false"):
        if word == truth:
            return truth == "true"
        if sorted(word) == sorted(truth):
            raise Mistyped(tr("Did you mean {word}?").format(word=truth))
    if re.fullmatch("0[0-9]+", text):
        raise Mistyped(tr("A number would lose the 0 at the start."))
    if starts_as_number(text):
        return read_number(typed, takes_percent)
    lacks_opening = any(text.endswith(end) and start not in text for start, end in ("[]", "{}"))
    if text[0] in "[{" + _QUOTES or '":' in text or lacks_opening:
        return _read_json(typed)
    return typed


def _read_json(typed: str) -> Json:
    try:
        value = parse_json(typed)
        json.dumps(value, allow_nan=False)
    except TreeError as error:
        problem = error.problems[0]
        cause = tr(problem.message)
        if not problem.column:
            raise Mistyped(tr("This is not JSON: {cause}.").format(cause=cause)) from None
        at = sum(len(line) + 1 for line in typed.split("\n")[: problem.line - 1]) + problem.column - 1
        if not typed[at:].strip():
            raise Mistyped(tr("A closing bracket is missing at the end.")) from None
        place = f"{typed[max(0, at - 16) : at]}▸{typed[at : at + 16]}"
        text = tr("At character {column} (…{place}…): {cause}.")
        raise Mistyped(text.format(column=at + 1, place=place, cause=cause)) from None
    except (ValueError, RecursionError):
        raise Mistyped(tr("It holds a number that is not finite, or is nested too deeply.")) from None
    return value


def value_text(value: Json) -> str:
    """What `read_value` reads as this value."""
    if isinstance(value, str) and value.isprintable() and is_plain_text(value):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def is_plain_text(typed: str) -> bool:
    try:
        return bool(read_value(typed) == typed)
    except Mistyped:
        return False
