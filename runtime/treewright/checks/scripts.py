"""What can be said of a script by itself: its syntax, its size, and what it returns."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from treewright import limits
from treewright.checks.syntax import syntax_fault
from treewright.findings import Finding, warning
from treewright.lua.analysis import analyse
from treewright.lua.script import STATUS_NAMES, TRUE, UNKNOWN, Return, Role, Script, role_of
from treewright.phrases import Phrase
from treewright.problems import nearest

# Levels of Lua's own nesting limit that the generated code around a script may use.
_HEADROOM = 25
_STRINGS_AND_COMMENTS = re.compile(r"""--[^\n]*|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""")
_HABITS = (
    (r"!=", Phrase('Lua writes "not equal" as ~=')),
    (r"&&", Phrase('Lua writes && as "and"')),
    (r"\|\|", Phrase('Lua writes || as "or"')),
    (r"!", Phrase('Lua writes ! as "not"')),
    (r"[-+*/]=|\+\+", Phrase("Lua has no += or ++; write x = x + 1")),
    (r"^\s*//", Phrase("a Lua comment starts with --")),
    (r"\belif\b", Phrase('Lua writes elif as "elseif"')),
    (r"[.:]goto\b", Phrase('from Lua 5.2 on, goto is a keyword; write x["goto"], or rename it')),
    (r"\.\w*[^\W\x00-\x7f]", Phrase('a key that is not plain ASCII goes in brackets, as in bb["…"]')),
    (r"[^\x00-\x7f]", Phrase("outside quotes, use only plain ASCII letters and punctuation")),
    (r"\b(?:if|elseif|while)\b(?:(?!\b(?:then|do)\b).)*[^=~<>]=[^=]", Phrase("compare with ==, not =")),
)
_TESTS = ("precondition", "test", "when")
_NAMED_FUNCTION = re.compile(r"\s*(?:local\s+)?function\s+(\w+)\s*\(.*", re.DOTALL)
_WRONG_RESULT = re.compile(r"""\s*(?:-?\d[\d.]*|"([^"]*)"|'([^']*)')\s*""")


@lru_cache(maxsize=131072)
def inspect(source: str, field: str, versions: tuple[str, ...]) -> tuple[Script | None, tuple[Finding, ...]]:
    """The parsed script, or None if it has an error, and the findings."""
    if len(source.encode("utf-8", "replace")) > limits.SCRIPT_BYTES:
        return None, (
            _past_limit(
                field,
                Phrase(
                    "is larger than the limit of {script_bytes} KB", script_bytes=limits.SCRIPT_BYTES >> 10
                ),
            ),
        )
    if not source.strip():
        return None, (Finding(field, Phrase("the Lua expression is empty; type one, or give a plain value")),)
    role = role_of(field)
    script = analyse(source, role)
    if error := _error(source, script, field, versions):
        return None, (error,)
    return script, tuple(_doubts(script, field, role)) if script.parsed else ()


def crowding(script: Script, field: str, given: Collection[str], versions: tuple[str, ...]) -> Finding | None:
    """The names that a script is given are locals too, and may take it past one of Lua's own limits."""
    # A loop has up to four hidden locals, and Lua 5.1 lets a function use 60 from outside itself.
    if script.parsed and 5 * script.locals + len(given) < 60:
        return None
    declared = f"local {', '.join(['_a', 'arg', *given])}"
    fault = syntax_fault(f"{declared} do {script.chunk}\nend", versions)
    if fault is None:
        return None
    return _past_limit(
        field,
        Phrase("passes a limit of Lua's with the names that it is given: {message}", message=fault.message),
    )


def _past_limit(field: str, what: str) -> Finding:
    return Finding(field, Phrase("the script {what}; move some of it into a module", what=what), line=1)


def _error(source: str, script: Script, field: str, versions: tuple[str, ...]) -> Finding | None:
    if script.blocks > limits.SCRIPT_BLOCKS:
        return _past_limit(
            field,
            Phrase(
                "has more than the limit of {script_blocks} nested blocks", script_blocks=limits.SCRIPT_BLOCKS
            ),
        )
    if script.locals > limits.SCRIPT_LOCALS:
        return _past_limit(
            field,
            Phrase("has more than the limit of {script_locals} locals", script_locals=limits.SCRIPT_LOCALS),
        )
    fault = syntax_fault(script.chunk, versions)
    if fault is None:
        if script.depth > limits.SCRIPT_BLOCKS or not script.parsed:
            nested = "do " * _HEADROOM + script.chunk + "\n" + "end " * _HEADROOM
            if syntax_fault(nested, versions):
                return _past_limit(field, Phrase("is nested too close to Lua's limit of 200 levels"))
        return None
    if role_of(field) is Role.BLOCK and not syntax_fault("return " + script.body, versions):
        cure = (
            Phrase('put "return" before it, or use a condition node')
            if field == "update"
            else Phrase("assign it or remove it")
        )
        return Finding(
            field,
            Phrase("this is only an expression, and its value would be lost; {cure}", cure=cure),
            line=1,
        )
    lines = source.split("\n")
    line = min(fault.line, len(lines))
    code = _STRINGS_AND_COMMENTS.sub('""', lines[line - 1][:500])
    hint = next((Phrase("; {hint}", hint=hint) for habit, hint in _HABITS if re.search(habit, code)), "")
    return Finding(field, Phrase("Lua syntax: {message}", message=fault.message) + hint, line=line)


def _line(script: Script, statement: Return) -> int:
    return script.body.count("\n", 0, statement.start) + 1


def _missing_status(script: Script) -> Iterator[Finding]:
    """Giving nothing is success. That is plainly meant only where no `return` can say so."""
    if not any(each.outcomes & {"success", TRUE, UNKNOWN} for each in script.returns):
        return
    lines = [_line(script, each) for each in script.returns if not each.outcomes]
    lines += [script.body.rstrip().count("\n") + 1] if script.may_end_silently else []
    if lines:
        message = Phrase("some paths return a status, but this one returns nothing, which is success")
        yield warning(
            "update", Phrase("{message}; return RUNNING, SUCCESS or FAILURE", message=message), lines[0]
        )


def _effects(script: Script, field: str) -> Iterator[Finding]:
    """A release has no rules, so one that changed anything would make it differ from the preview."""
    effects = [(f"{it.base}.{it.key}", it.line) for it in script.members if it.how == "write"]
    effects += [(f"{it.name}()", it.line) for it in script.names if it.name in ("send", "request", "random")]
    for effect, line in effects[:1]:
        message = Phrase(
            "a rule may only read; with {effect} it would change what the agent does", effect=effect
        )
        yield Finding(field, message, line=line)


def _doubts(script: Script, field: str, role: Role) -> Iterator[Finding]:
    if role is Role.VALUE and not script.is_expression and not script.returns:
        compares = re.fullmatch(r"[^=\n]+=[^=\n]+", script.body) and "local" not in script.body
        cure = Phrase("compare with ==, not =") if compares else 'end it with "return" and a value'
        yield warning(
            field, Phrase("the script returns nothing, so its value is always nil; {cure}", cure=cure), 1
        )
    if field.startswith("always."):
        yield from _effects(script, field)
    for each in script.returns:
        is_test = field.rpartition(".")[2] in _TESTS and not field.startswith(("args.", "handlers."))
        if is_test or field.startswith("always."):
            if "failure" in each.outcomes:
                yield warning(
                    field,
                    Phrase("FAILURE is text, so a test takes it as true; give false instead"),
                    _line(script, each),
                )
        elif role is Role.BLOCK and field != "update" and each.outcomes & {"failure", "running"}:
            message = Phrase(
                "this result is ignored, as only an update gives one; to refuse, use a precondition"
            )
            yield warning(field, message, _line(script, each))
    if role is Role.BLOCK and (named := _NAMED_FUNCTION.fullmatch(script.body)) and script.is_one_function:
        message = Phrase(
            'this only defines "{named}", and nothing calls it; keep just the function\'s body',
            named=named[1],
        )
        yield warning(field, message, 1)
    if field == "update":
        yield from _missing_status(script)
        for each in script.returns:
            if UNKNOWN in each.outcomes and (
                wrong := _WRONG_RESULT.fullmatch(script.body, each.values_start, each.end)
            ):
                meant = nearest(wrong[1] or wrong[2] or "", STATUS_NAMES)
                hint = Phrase("; did you mean {status}?", status=meant) if meant else ""
                message = Phrase("returning {wrong} is an error when it runs", wrong=wrong[0].strip())
                yield warning(
                    field,
                    message + (hint or Phrase("; return SUCCESS, FAILURE or RUNNING")),
                    _line(script, each),
                )
