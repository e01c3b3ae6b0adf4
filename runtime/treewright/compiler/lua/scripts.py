"""Puts a user's script into the generated code: inline where it can, else as a function of its own.

Generated names start with an underscore and a small letter. A script that has such a name is defined
at the top of the file, before any of them exists.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from functools import lru_cache

from treewright.compiler.lua.shared import Shared
from treewright.lua.analysis import analyse
from treewright.lua.lines import Body, Lines, Origin
from treewright.lua.literals import lua_string
from treewright.lua.reasons import find_reasons
from treewright.lua.script import AGENT_FUNCTIONS, AGENT_VALUES, STATUS_NAMES, Return, Role, Script
from treewright.nodes.code import Gives
from treewright.nodes.results import ANY_RESULT, shadows_a_status

STOP_CHECK = "if _stopping then _rt.halt_if_stopped(_a) end"
# Keeps any one function well inside LuaJIT's jump range.
FULL_FUNCTION = 12_000
GROUP = 500
_LONGEST_INLINE = 1_500
_MOST_INLINE_LOCALS = 20
_DEEPEST_INLINE = 30
_GENERATED_NAME = re.compile(r"(?<!\w)_[a-z]")
_AND = re.compile(r"\band\b")
_LINE_END = re.compile(r"\r\n|\n\r|\n|\r")
Edit = tuple[int, int, str]


class Scripts:
    def __init__(self, modules: Mapping[str, Hashable], shared: Shared | None = None) -> None:
        """`modules` has what tells each apart from another project's of that name."""
        self._modules, self.shared = modules, shared or Shared()
        self.used_modules: dict[str, int] = {}
        self.used_names: set[str] = set()
        # The places of its definitions at the top of the file, and those that go beside the tree's functions.
        self.isolated: set[int] = set()
        self.functions: list[Lines] = []
        self._callees: dict[tuple[str, str], str] = {}

    def condition(self, out: Body, source: str, names: Mapping[str, str], watched: bool) -> str | None:
        """The script as an expression for an `if`, when it is that simple."""
        source = _without_reasons(source, Role.VALUE)
        script = analyse(source, Role.VALUE)
        if watched or not script.lone_value or not _is_inlinable(source, Role.VALUE) or _may_stop(script):
            return None
        start, end = script.lone_value
        around = (script.body[:start] + script.body[end:]).strip()
        if around not in ("", "return") or _LINE_END.search(script.body, 0, end):
            return None
        if self._bindings(out, script, names):
            return None
        return _edited(script.body[:end], _method_calls(script, "_a"))[start:]

    def run(
        self,
        out: Body,
        source: str,
        origin: Origin,
        names: Mapping[str, str],
        gives: Gives = Gives.NOTHING,
        watched: bool = False,
        may_halt: bool = True,
    ) -> None:
        """Write a script. `names` has the Lua for each name that it sees beside the agent's own."""
        role = Role.VALUE if gives is Gives.VALUE else Role.BLOCK
        if not watched and gives is not Gives.NOTHING:
            source = _without_reasons(source, role)
        script = analyse(source, role)
        outer, out.origin = out.origin, origin
        bindings = self._bindings(out, script, names)
        reporter = reason_reporter(origin.node, gives) if watched else ""
        if _is_inlinable(source, role) and out.weight < FULL_FUNCTION and len(bindings) < _MOST_INLINE_LOCALS:
            reads = _watching(source, role, origin.node, reporter) if watched else []
            _inline(out, script, origin, bindings, gives, reads)
        else:
            reads = _watching(source, role, origin.node) if watched else []
            self._call(out, script, bindings, gives, reads, reporter)
        out.origin = outer
        if may_halt and _may_stop(script):
            out.add(STOP_CHECK)

    def isolate(self, head: str, text: str, indented: bool, field: str = "") -> str:
        """Define a function at the top of the file, and give the Lua that names it."""
        shared = self.shared
        number = shared.places.setdefault((head, text, field), len(shared.places))
        if number == len(shared.isolated):
            shared.isolated.append(_definition(head, text, indented, "end,", field))
        self.isolated.add(number)
        group, place = divmod(number, GROUP)
        return f"_o[{group + 1}][{place + 1}]"

    def module(self, name: str) -> str:
        """The Lua that names a module."""
        return f"_m[{self.used_modules.setdefault(name, self.shared.module_number(self._modules[name]))}]"

    def _bindings(self, out: Body, script: Script, names: Mapping[str, str]) -> dict[str, str]:
        """The locals that the script needs beyond those of the function around it."""
        bindings: dict[str, str] = {}
        for name, _, _, how in script.names:
            if name in names:
                bindings[name] = names[name]
            elif name in AGENT_VALUES or name in STATUS_NAMES:
                out.needs.add(name)
                # Assigning to one must not show in the next script.
                if how == "write":
                    bindings[name] = name
            elif name in AGENT_FUNCTIONS and how != "call":
                bindings[name] = f'_rt.closure(_a, "{name}")'
            elif name in self._modules:
                bindings[name] = self.module(name)
            elif name == "_ENV" and how == "write":
                bindings[name] = name
        self.used_names |= script.free
        return bindings

    def _call(
        self,
        out: Body,
        script: Script,
        bindings: dict[str, str],
        gives: Gives,
        reads: list[Edit],
        reporter: str,
    ) -> None:
        passed = {name: name for name in (*AGENT_VALUES, *STATUS_NAMES) if name in script.free} | bindings
        is_isolated = bool(_GENERATED_NAME.search(script.body))
        agent = "_a"
        while is_isolated and agent in script.body:
            agent += "_"
        reads = [(start, end, text.replace("_a:_", f"{agent}:_", 1)) for start, end, text in reads]
        parameters = [agent, *passed, *(["..."] if script.needs_function else [])]
        head = f"function({', '.join(parameters)})"
        text = _edited(script.body, reads + _method_calls(script, agent))
        text = "return " + text if script.is_expression else text
        if (head, text) not in self._callees:
            if is_isolated:
                callee = self.isolate(head, text, not script.has_long_text)
            else:
                callee = f"_s[{len(self.functions) + 1}]"
                self.functions.append(_definition(f"{callee} = {head}", text, not script.has_long_text))
            self._callees[head, text] = callee
        call = f"{self._callees[head, text]}({', '.join(['_a', *passed.values()])})"
        call = f"{reporter}{call})" if reporter else call
        out.add(
            {Gives.NOTHING: call, Gives.VALUE: f"_v = {call}", Gives.STATUS: f"_r = _status({call})"}[gives]
        )


@lru_cache(maxsize=65536)
def _is_inlinable(source: str, role: Role) -> bool:
    script = analyse(source, role)
    return (
        script.straightening is not None
        and not script.needs_function
        and not shadows_a_status(script)
        and len(source) <= _LONGEST_INLINE
        and script.locals <= _MOST_INLINE_LOCALS
        and script.depth <= _DEEPEST_INLINE
        and not _GENERATED_NAME.search(source)
    )


def _may_stop(script: Script) -> bool:
    """Only a call can reach stop(), and those of the agent's functions and of `math` do not."""
    if not script.has_call:
        return False
    harmless = len(_method_calls(script, "")) + sum(
        member.base == "math" and member.how == "call" for member in script.members
    )
    return not script.parsed or script.calls > harmless


def _method_calls(script: Script, agent: str) -> list[Edit]:
    """Turns `send(...)` into `_a:send(...)`, which needs no closure."""
    uses = [use for use in script.names if use.name in AGENT_FUNCTIONS]
    as_values = {use.name for use in uses if use.how != "call"}
    return [(use.start, use.start, f"{agent}:") for use in uses if use.name not in as_values]


def reason_reporter(node: int, gives: Gives) -> str:
    """The start of a call that passes a script's results on, and tells the hook of their reason."""
    return f"_a:_gave({node}, {'true' if gives is Gives.STATUS else 'false'}, "


def _without_reasons(source: str, role: Role) -> str:
    cuts = find_reasons(source, role).cuts
    return _edited(analyse(source, role).body, cuts) if cuts else source


def _watching(source: str, role: Role, node: int, reporter: str = "") -> list[Edit]:
    """The edits that report what a script reads, and its reasons. Each wraps a span in a call."""
    script, reasons = analyse(source, role), find_reasons(source, role)
    wraps = [(span, reporter, ")") for span in reasons.returns if reporter]
    wraps += [(span, "_a:_text(function() return ", " end)") for span in reasons.texts]
    if script.depth <= _DEEPEST_INLINE and len(script.body) <= _LONGEST_INLINE * 4:
        wraps += [(span, f"_a:_passed({span[0]}, ", ")") for span in reasons.conditions]
        wraps += [(span, f"_a:_asked({span[0]}, ", ")") for span in reasons.calls]
        for start, end in script.reads if role is Role.VALUE else ():
            if not any(first <= start < last for first, last in reasons.texts):
                text = lua_string(" ".join(script.body[start:end].split()))
                wraps.append(((start, end), f"_a:_read({node}, {text}, ", ")"))
    # Outermost first; of those around one span, the one listed first.
    wraps.sort(key=lambda wrap: (wrap[0][0], -wrap[0][1]))
    edits = [(end, end, closing) for (_, end), _, closing in reversed(wraps)]
    return edits + [(start, start, " " + opening) for (start, _), opening, _ in wraps]


def _edited(text: str, edits: list[Edit]) -> str:
    """Edits at one place are made in the order given."""
    parts, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[0]):
        parts += [text[done:start], new]
        done = max(done, end)
    return "".join(parts) + text[done:]


def _assignment(statement: Return, gives: Gives, script: Script) -> tuple[Edit, Edit]:
    """The edits that turn the two ends of a `return` into an assignment."""
    target = gives.value or "_v"
    space = " " if script.is_expression else ""
    opening, closing = f"{target} ={space}", ""
    if not statement.outcomes:
        opening += ' "success"' if gives is Gives.STATUS else " nil"
    elif gives is Gives.STATUS and not statement.outcomes <= ANY_RESULT:
        opening, closing = "_r = _status(", " )"
    elif gives is Gives.VALUE and _AND.search(script.body, statement.values_start, statement.end):
        # gopher-lua leaves an existing local unchanged when an `and` that is assigned to it fails early.
        opening, closing = f"do local _value ={space}", "; _v = _value end"
    return (statement.start, statement.values_start, opening), (statement.end, statement.end, closing)


def _inline(
    out: Body, script: Script, origin: Origin, bindings: dict[str, str], gives: Gives, reads: list[Edit]
) -> None:
    assignments = [_assignment(statement, gives, script) for statement in script.returns]
    edits = [opening for opening, _ in assignments] + reads + _method_calls(script, "_a")
    edits += [closing for _, closing in assignments] + (script.straightening or [])
    text = _edited(script.body, edits)
    if script.falls_through and script.returns and gives is not Gives.NOTHING:
        out.add('_r = "success"' if gives is Gives.STATUS else "_v = nil")
    # A block of its own keeps its locals in, and keeps a leading bracket from calling the line before.
    is_wrapped = bool(bindings or script.locals or re.search(r"(?m)^\s*[(;]|\]\s*\(", text))
    if is_wrapped:
        out.open("do")
    if bindings:
        separator = ";" if re.search(r"(?m)^\s*\(|\]\s*\(", text) else ""
        out.add(f"local {', '.join(bindings)} = {', '.join(bindings.values())}{separator}")
    _add_text(out, text, origin, not script.has_long_text)
    if is_wrapped:
        out.close()
    if not script.returns and gives is not Gives.NOTHING:
        out.add('_r = "success"' if gives is Gives.STATUS else "_v = nil")


def _add_text(out: Lines, text: str, origin: Origin, indented: bool) -> None:
    indent = out.indent
    # Indenting would change a string that spans lines.
    out.indent = indent if indented else ""
    for number, line in enumerate(_LINE_END.split(text), 1):
        if line.strip() or not indented:
            out.origin = Origin(origin.node, origin.field, number)
            out.add(line.rstrip(" ") if indented else line)
    out.indent, out.origin = indent, origin


def _definition(head: str, text: str, indented: bool, end: str = "end", field: str = "") -> Lines:
    lines = Lines()
    lines.open(head)
    _add_text(lines, text, Origin(0, field), indented)
    lines.close(end)
    return lines
