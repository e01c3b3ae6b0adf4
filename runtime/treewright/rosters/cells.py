"""A cell's text as a value of its parameter's type, and back."""

from __future__ import annotations

import json
import re
import unicodedata
from dataclasses import replace

from treewright.files.json.fields import describe
from treewright.files.json.reader import parse_json
from treewright.model import ArgSpec, Json
from treewright.phrases import Phrase
from treewright.problems import TreeError
from treewright.table import Table

ERROR_VALUE = re.compile(
    r"#(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|ERROR)!"
    r"|#N/A|#NAME\?|#GETTING_DATA|Err:\d{3}"
)
# As people type them, and as spreadsheets save them in several languages.
_TRUE = ("true", "1", "1.0", "yes", "y", "是", "真", "wahr", "vrai", "verdadero")
_FALSE = ("false", "0", "0.0", "no", "n", "否", "假", "falsch", "faux", "falso")
_BOOLEANS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_PLAIN = re.compile(r"([+-]?(?:[0-9]+\.?[0-9]*|\.[0-9]+))(?:[eE]([+-]?[0-9]{1,3}))?")
_TWO_WAYS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_LEADING_ZERO = re.compile(r"0[0-9]")


def read_cell(text: str, spec: ArgSpec, table: Table) -> Json:
    """Raises ValueError if it is unclear, or not of the type. Choices and ranges are for the checks."""
    text = text.strip()
    if (spec.many or spec.type == "any") and text.startswith(("[", "{")):
        try:
            return parse_json(text)
        except TreeError as error:
            if not spec.many and spec.type == "any" and not isinstance(spec.default, dict | list):
                return text
            raise ValueError(
                Phrase("this is not JSON: {reason}", reason=error.problems[0].message)
            ) from error
    if spec.many:
        one = replace(spec, many=False)
        return [read_cell(item, one, table) for item in _items(text, spec, table) if item.strip()]
    match spec.type:
        case "number" | "integer":
            number = _number(text, table, is_whole=spec.type == "integer")
            if spec.type == "integer" and isinstance(number, float) and number.is_integer():
                return int(number)
            if number is None:
                raise ValueError(Phrase("this should be a number, not {found}", found=describe(text)))
            return number
        case "boolean":
            if text.casefold() not in _BOOLEANS:
                raise ValueError(Phrase("this should be TRUE or FALSE, not {found}", found=describe(text)))
            return _BOOLEANS[text.casefold()]
        case "choice":
            return _choice(text, spec, table)
        case "any":
            return _untyped(text, spec, table)
    return text


def _items(text: str, spec: ArgSpec, table: Table) -> list[str]:
    if spec.type == "number" and "," in text and table.has_decimal_commas:
        if not re.search(r"[;|\n]|, ", text) and text.count(",") == 1:
            message = Phrase('"{text}" may be one number or two; put a | after each number', text=text)
            raise ValueError(message)
        if re.search(r"[;|\n]|, ", text):
            return re.split(r"[;|\n]|, ", text)
    elif spec.type == "number" and re.search(r"[;|]", text) and (pair := re.search(r"\d+,\d+", text)):
        raise ValueError(
            Phrase('"{text}" may be one number or two; write a fraction with a point', text=pair[0])
        )
    return re.split(r"[;|,\n；｜，、]", text)


def _choice(text: str, spec: ArgSpec, table: Table) -> Json:
    if text in spec.choices:
        return text
    if (named := spec.named(text)) is not None:
        return named
    flag = _BOOLEANS.get(text.casefold())
    if any(choice is flag for choice in spec.choices if flag is not None):
        return flag
    # A spreadsheet turns the text "true" into TRUE.
    if text in ("TRUE", "FALSE") and text.lower() in spec.choices:
        return text.lower()
    number = _number(text, table)
    return text if number is None else number


def _untyped(text: str, spec: ArgSpec, table: Table) -> Json:
    """The default, if there is one, shows what is meant."""
    if isinstance(spec.default, str):
        return text
    if isinstance(spec.default, list):
        return read_cell(text, ArgSpec(many=True), table)
    if isinstance(spec.default, bool) or text.casefold() in ("true", "false"):
        return _BOOLEANS.get(text.casefold(), text)
    number = None if _LEADING_ZERO.match(text) else _number(text, table)
    return text if number is None else number


def _number(written: str, table: Table, *, is_whole: bool = False) -> int | float | None:
    text = unicodedata.normalize("NFKC", written).replace("−", "-").replace("。", ".")
    is_percent = text.endswith("%")
    text = text.removesuffix("%").rstrip()
    # No whole number has a fraction such as ",200".
    if (match := _TWO_WAYS.fullmatch(text)) and not (is_whole and not text.endswith("000")):
        if (match[1] == ",") != table.has_decimal_commas:
            whole = text.replace(match[1], "")
            message = Phrase(
                '"{text}" may be {whole} or a fraction; write {whole}, or {fraction}',
                text=written,
                whole=whole,
                fraction=text + "0",
            )
            raise ValueError(message)
    elif match := _GROUPED.fullmatch(text):
        text = match[1].replace(match[2], "") + (f".{match[3]}" if match[3] else "")
    plain = _PLAIN.fullmatch(text.replace(",", "."))
    if plain is None or len(text) > 400:
        return None
    if not is_percent and text.lstrip("+-").isdigit():
        return int(text)
    # Moving the point is exact, where dividing by 100 is not.
    value = float(f"{plain[1]}e{int(plain[2] or 0) - 2 * is_percent}")
    return int(value) if value.is_integer() and abs(value) < 2**53 else value


def cell_text(value: Json, table: Table) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        text = repr(value).removesuffix(".0")
        return text.replace(".", ",") if "." in text and table.has_decimal_commas else text
    if isinstance(value, list) and value and not any(isinstance(item, dict | list) for item in value):
        items = [cell_text(item, table) for item in value]
        texts = [item for item in value if isinstance(item, str)]
        if all(items) and not any(re.search(r"[;|,\n；｜，、]|^[\s\[{]|\s$", text) for text in texts):
            return "|".join(items) + ("|" if len(items) == 1 and "," in items[0] else "")
    return json.dumps(value, ensure_ascii=False)
