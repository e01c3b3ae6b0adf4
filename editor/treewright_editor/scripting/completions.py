"""The names that a script can use, and which of them fit at the cursor."""

from __future__ import annotations

import re
from dataclasses import dataclass

from treewright.lua.literals import KEYWORDS, is_name, lua_index, lua_string
from treewright.model import ArgSpec
from treewright.nodetypes import show_argument
from treewright.project import Member, Owner
from treewright_editor.i18n import tr, translatable
from treewright_editor.scripting.modules import module_members
from treewright_editor.scripting.tokens import code_only, tokens
from treewright_editor.widgets.vocabulary import ScriptVocabulary

SCRIPT_NAMES = {
    "self": translatable("The creature that this tree drives"),
    "bb": translatable("This agent's blackboard"),
    "shared": translatable("A table that many agents may share"),
    "args": translatable("This node's arguments"),
    "params": translatable("This tree's parameters"),
    "state": translatable("A table for this node, empty at each entry"),
    "dt": translatable("Seconds since the last tick"),
    "now": translatable("Seconds since the agent began"),
    "event": translatable("The data of this tick's last such event, or nil"),
    "events": translatable("A list of this tick's such events"),
    "send": translatable("Sends an event to this same agent"),
    "request": translatable("Asks the game to do something"),
    "random": translatable("The agent's own random numbers"),
    "SUCCESS": translatable("The node is done"),
    "FAILURE": translatable("The node cannot do its job"),
    "RUNNING": translatable("The node goes on at the next tick"),
    "status": translatable("How the node ended: success, failure or aborted"),
    "data": translatable("The event's data"),
    "children": translatable("A control type's children"),
}
_ONLY_IN = {"status": "on_exit", "data": "handler", "children": "control"}
_SIGNATURES = {
    "event": "(name)",
    "events": "(name)",
    "send": "(name, data, delay)",
    "request": "(name, data)",
    "random": "(m, n)",
}
_LIBRARIES = {
    "math": "abs acos asin atan ceil cos deg exp floor fmod huge log max min modf pi rad sin sqrt tan",
    "string": "byte char find format gmatch gsub len lower match rep reverse sub upper",
    "table": "concat insert remove sort",
    "children": "abort count tick",
}
_STANDARD = "assert error ipairs math next pairs pcall print select string table tonumber tostring type"
_EVENT_CALL = re.compile(r"""\b(?:events?|send)\s*\(?\s*["']([^"'\n]*)$""")
_COMPARED = re.compile(r"""(?<![\w.:])(self|params|args)\.([\w.]+)\s*[=~]?=\s*["']([^"'\n]*)$""")
_FROM_OWNER = r"self(?:[.:]\w+(?:\([^()]*\))?)+"
_MEMBER = re.compile(rf"(?<![\w.:])({_FROM_OWNER}|[A-Za-z_]\w*)([.:])(\w*)$")
_ARGUMENT = re.compile(rf"""(?<![\w.:])({_FROM_OWNER})\(((?:[^(){{}},]*,)*)\s*["']([^"'\n]*)$""")
_DECLARING = re.compile(r"\b(?:local|for|function)\s+(?:\w+\s*,\s*)*\w*$")
_WORD = re.compile(r"(?<![\w.:])\w*$|(?<=\.\.)\w*$")


@dataclass(frozen=True)
class Completion:
    label: str
    doc: str
    # `text` takes the place of so many characters before the cursor, which then steps `back`.
    text: str
    replaces: int
    back: int = 0


def completions(
    before: str, role: str, vocabulary: ScriptVocabulary, asked: bool = False
) -> list[Completion]:
    """What may follow the text before the cursor. Unless `asked`, a finished word is left alone."""
    line = before.rpartition("\n")[2]
    last = [*tokens(before + " ")][-1:]
    if last and last[0].lastgroup in ("comment", "string") and last[0].end() > len(before):
        if last[0].lastgroup != "string":
            return []
        typed, words = _words(line, vocabulary)
        offers = {word: _plain(lua_string(word)[1:-1], doc, typed) for word, doc in words.items()}
    elif member := _MEMBER.search(line):
        typed = member[3]
        offers = _members(member[1], member[2], typed, vocabulary, before)
    elif _DECLARING.search(line) and not asked:
        return []
    elif (word := _WORD.search(line)) and (word[0] or asked) and not word[0][:1].isdigit():
        typed = word[0]
        offers = _names(typed, role, vocabulary, before)
    else:
        return []
    if typed in offers and offers[typed].text == typed and not asked:
        return []
    # A bare word may be a new local's, so only its beginning counts; after a dot any part does.
    folded = typed.casefold()
    starting = [name for name in offers if name.casefold().startswith(folded)]
    inside = [name for name in offers if folded in name.casefold() and name not in starting]
    return [offers[name] for name in starting + (inside if _MEMBER.search(line) else [])]


def _words(line: str, vocabulary: ScriptVocabulary) -> tuple[str, dict[str, str]]:
    """What is typed in the string that ends the line, and the texts that fit there, with their help."""
    if call := _EVENT_CALL.search(line):
        return call[1], vocabulary.events
    if (compared := _COMPARED.search(line)) and (spec := vocabulary.declaration(compared[1], compared[2])):
        return compared[3], _choices(spec)
    if (given := _ARGUMENT.search(line)) and (method := vocabulary.member(_steps(given[1]))):
        for param in [*method.parameters.values()][given[2].count(",") :][:1]:
            return given[3], _choices(vocabulary.resolved(param))
    return "", {}


def _choices(spec: ArgSpec) -> dict[str, str]:
    return {each: spec.enum for each in spec.choices if isinstance(each, str)}


def _steps(path: str) -> list[str]:
    """The names after `self` in such as `self:nearest(3).home`."""
    return re.split(r"[.:]", re.sub(r"\([^()]*\)", "", path))[1:]


def _type_text(member: Member) -> str:
    return (member.class_name or member.enum or member.type) + ("[]" if member.many else "")


def _signature(method: Member) -> str:
    def shown(name: str) -> str:
        param = method.takes.get(name)
        if param is None:
            return name
        kind = _type_text(param)
        return name + ("?" if param.optional else "") + ("" if kind == "any" else f": {kind}")

    return f"({', '.join(map(shown, method.params))})"


def _help(member: Member, otherwise: str = "") -> str:
    if member.deprecated is None:
        return tr(member.doc) or otherwise
    return f"{tr('Deprecated.')} {member.deprecated or member.doc}".strip()


def _plain(name: str, doc: str, typed: str) -> Completion:
    return Completion(name, doc, name, len(typed))


def _call(name: str, signature: str, doc: str, typed: str) -> Completion:
    return Completion(name + signature, doc, name + "()", len(typed), back=int(signature != "()"))


def _members(
    table: str, mark: str, typed: str, vocabulary: ScriptVocabulary, before: str
) -> dict[str, Completion]:
    holder = vocabulary.holder(_steps(table)) if re.match(r"self\b", table) else Owner()
    calls = {name: _call(name, _signature(m), _help(m), typed) for name, m in holder.methods.items()}
    methods = {name: call for name, call in calls.items() if not holder.methods[name].static}
    if mark == ":":
        return methods
    if file := vocabulary.modules.get(table):
        return {
            name: _call(name, signature, "", typed) if signature else _plain(name, "", typed)
            for name, signature in module_members(*file).items()
        }
    declared = {
        "bb": {key: "" if v is None else f"= {show_argument(v)}" for key, v in vocabulary.blackboard.items()},
        "params": {name: spec.doc or spec.type for name, spec in vocabulary.params.items()},
        "args": {name: spec.doc or spec.type for name, spec in vocabulary.args.items()},
    }.get(table) or dict.fromkeys(_LIBRARIES.get(table, "").split(), "")
    declared |= {name: _help(member, _type_text(member)) for name, member in holder.fields.items()}
    earlier = code_only(before[: len(before) - len(typed)])
    seen = re.findall(rf"(?<![\w.]){re.escape(table)}\.([A-Za-z_]\w*)", earlier)
    offers = {}
    for name, doc in (declared | {name: "" for name in seen if name not in declared}).items():
        # A key that is no Lua name needs brackets in place of the dot.
        bracketed = Completion(name, doc, lua_index("", name), len(typed) + 1)
        offers[name] = _plain(name, doc, typed) if is_name(name) else bracketed
    for name, call in calls.items():
        colon = Completion(call.label, call.doc, ":" + call.text, len(typed) + 1, call.back)
        offers.setdefault(name, colon if name in methods else call)
    return offers


def _names(typed: str, role: str, vocabulary: ScriptVocabulary, before: str) -> dict[str, Completion]:
    offers = {}
    for name, doc in SCRIPT_NAMES.items():
        if name in _SIGNATURES:
            offers[name] = _call(name, _SIGNATURES[name], tr(doc), typed)
        elif _ONLY_IN.get(name, role) == role:
            offers[name] = _plain(name, tr(doc), typed)
    earlier = code_only(before[: len(before) - len(typed)])
    own = re.findall(r"(?<![\w.:])[A-Za-z_]\w*", earlier)
    groups = (
        (tuple(vocabulary.modules), tr("Module")),
        (vocabulary.globals, tr("The game's global")),
        ((*sorted(KEYWORDS), *_STANDARD.split(), *own), ""),
    )
    for names, doc in groups:
        for name in names:
            offers.setdefault(name, _plain(name, doc, typed))
    return offers
