"""Finding and renaming `bb.key`, `args.name` and their like in one script."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from operator import attrgetter

from treewright.lua.literals import is_name, lua_string
from treewright.lua.script import MemberUse, Role, Script, TextComparison
from treewright.refactoring.sources import AttributePath, Changes, Holder, scripts

_TEXT = r"""--\[(=*)\[.*?(?:\]\1\]|\Z)|--[^\n]*|\[(=*)\[.*?(?:\]\2\]|\Z)
    |"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_MEMBER = r"""(?P<base>(?<![\w:])(?<![^.]\.)[A-Za-z_]\w*)\s*
    (?:\.\s*(?P<dotted>[A-Za-z_]\w*)|\[\s*(?P<quoted>"[^"\\\n]*"|'[^'\\\n]*')\s*\])"""
_TEXT_OR_MEMBER = re.compile(f"{_TEXT}|{_MEMBER}", re.DOTALL | re.VERBOSE | re.ASCII)
_EVENT_CALL = r"""(?<![\w:])(?<![^.]\.)(?P<base>events?|send)\s*\(?\s*
    (?P<quoted>"[^"\\\n]*"|'[^'\\\n]*')(?!\s*\.\.)"""
_TEXT_OR_EVENT_CALL = re.compile(f"{_TEXT}|{_EVENT_CALL}", re.DOTALL | re.VERBOSE | re.ASCII)


@cache
def _analyser() -> Callable[[str, Role], Script]:
    """Imported on first use, as the parser is slow to load, and cached, as PySide slows imports."""
    from treewright.lua.analysis import analyse

    return analyse


def member_uses(source: str, role: Role, table: str, key: str) -> list[MemberUse]:
    return [use for use in members_of(source, role, table) if use.key == key] if key in source else []


def members_of(source: str, role: Role, table: str) -> list[MemberUse]:
    """In order of position. Strings, comments and a local of the table's name are not uses."""
    if table not in source:
        return []
    script = _analyser()(source, role)
    members = script.members if script.parsed else _by_looks(source)
    return sorted([use for use in members if use.base == table], key=attrgetter("start"))


def event_uses(source: str, role: Role, event: str) -> list[MemberUse]:
    """The name in `event("…")`, `events("…")` and `send("…")`, in order of position."""
    if "event" not in source and "send" not in source:
        return []
    script = _analyser()(source, role)
    calls = [MemberUse(*call, "call") for call in script.text_calls]
    uses = calls if script.parsed else _by_looks(source, _TEXT_OR_EVENT_CALL)
    named = [use for use in uses if use.key == event and use.base in ("event", "events", "send")]
    return sorted(named, key=attrgetter("start"))


def text_comparisons(source: str, role: Role, text: str) -> list[TextComparison]:
    """Where a member is compared with this text, in order of position."""
    found = _analyser()(source, role).text_comparisons if text in source else []
    return sorted((use for use in found if use.text == text), key=attrgetter("start"))


def lines_quoting(source: str, quoted: re.Pattern[str]) -> list[int]:
    """Where a script has this string, other than in a comment."""
    texts = re.finditer(_TEXT, source, re.DOTALL | re.VERBOSE)
    return [source.count("\n", 0, text.start()) + 1 for text in texts if quoted.fullmatch(text[0])]


def lines_matching(source: str, pattern: re.Pattern[str]) -> list[int]:
    """Where a script has this, in code or in a string, but not in a comment."""
    texts = re.finditer(_TEXT, source, re.DOTALL | re.VERBOSE)
    comments = [range(*text.span()) for text in texts if text[0].startswith("--")]
    starts = [match.start() for match in pattern.finditer(source)]
    return [source.count("\n", 0, at) + 1 for at in starts if not any(at in each for each in comments)]


def lines_naming(source: str, role: Role, name: str) -> list[int]:
    """Where a script uses a name that it does not declare."""
    return [use.line for use in _analyser()(source, role).names if use.name == name] if name in source else []


def _by_looks(source: str, pattern: re.Pattern[str] = _TEXT_OR_MEMBER) -> list[MemberUse]:
    """A half-written script must not keep the old name, to surprise whoever finishes it."""
    uses = []
    for match in pattern.finditer(source):
        if match["base"]:
            start, end = match.span("quoted" if match["quoted"] else "dotted")
            key = match["quoted"][1:-1] if match["quoted"] else match["dotted"]
            uses.append(MemberUse(match["base"], key, source.count("\n", 0, start) + 1, start, end, "read"))
    return uses


def renamed(source: str, uses: list[MemberUse], new: str) -> str:
    for use in reversed(uses):
        before, after = source[: use.start], source[use.end :]
        if source[use.start] in "\"'[":
            source = before + lua_string(new) + after
        elif is_name(new):
            source = before + new + after
        else:
            mark = before.rindex(":" if use.how == "method" else ".")
            source = f"{before[:mark]}[{before[mark + 1 :]}{lua_string(new)}]"
            if use.how == "method":
                # Without the colon, the table has to be passed by hand.
                comma = "" if re.match(r"\s*\(\s*\)", after) else ", "
                after = re.sub(r"\A\s*\(", f"({use.base}{comma}", after)
            source += after
    return source


def rename_members(
    changes: Changes, holder: Holder, table: str, old: str, new: str, under: AttributePath = ()
) -> None:
    for path, source, role in scripts(holder.model):
        if path[: len(under)] == under and (uses := member_uses(source, role, table, old)):
            changes.set(holder, path, renamed(source, uses, new))
