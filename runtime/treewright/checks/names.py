"""The names that a script uses, against those that the project, the tree and Lua declare."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from treewright.checks.scripts import crowding, inspect
from treewright.checks.syntax import lua_title, standard_names
from treewright.checks.typed import Types, is_closed
from treewright.files.usage import type_scripts
from treewright.findings import Finding, warning
from treewright.lua.analysis import analyse
from treewright.lua.chains import ASSIGNED, chains
from treewright.lua.reach import Fate, Reach, reaches
from treewright.lua.script import COMMON_NAMES, MemberUse, NameUse, Role, Script, role_of
from treewright.model import Node, Tree
from treewright.nodetypes import Kind, NodeType
from treewright.parameters import Demands
from treewright.phrases import Phrase, translatable
from treewright.problems import did_you_mean, suggestion
from treewright.project import Project
from treewright.worlds.info import declared_events, declared_owner

# The names that only some scripts see, and which those are.
SCOPED_NAMES = {
    "args": Phrase(
        "on_enter, update, test and on_exit; a node's precondition, score and arguments come before it"
    ),
    "state": Phrase(
        "on_enter, update, test and on_exit; a node's precondition, score and arguments come before it"
    ),
    "status": "on_exit",
    "data": Phrase("a handler; elsewhere, use event(name)"),
    "children": Phrase("the update of a control type"),
}
_OTHER_LANGUAGES = {
    "this": "self",
    "me": "self",
    "owner": "self",
    "null": "nil",
    "None": "nil",
    "True": "true",
    "False": "false",
    "blackboard": "bb",
}
_FALLBACK = re.compile(r"(?<![\w.])([\w.]++)\s++or\s++([\w.]++)")
_HAS_DEFAULT = re.compile(r"\]?\s*or\b")
_UNSET_KEY = translatable('nothing sets the blackboard key "{key}"')
_CHILDREN = ("count", "tick", "abort")
# Suggestions cost a comparison with every known word, so a huge, broken tree gets only so many.
_COMPARISONS = 200_000


class Vocabulary:
    """Words that are declared, and words that the trees themselves bring into being."""

    def __init__(self, declared: Iterable[str] | None) -> None:
        self.is_declared = declared is not None
        self.declared = set(declared or ())
        self.made: set[str] = set()
        self._hints: dict[tuple[str, bool], str] = {}
        self._budget = _COMPARISONS

    def doubt(self, word: str, *, makes: bool = False) -> str | None:
        """None if the word is fine, else a suggestion, which may be empty.

        Making a new word is fine unless it is very like a declared one.
        """
        if word in self.declared or (word in self.made and not makes):
            return None
        if (word, makes) not in self._hints:
            self._hints[word, makes] = self._hint(word, makes)
        return self._hints[word, makes] or ("" if self.is_declared and not makes else None)

    def _hint(self, word: str, makes: bool) -> str:
        self._budget -= len(self.declared) + (0 if makes else len(self.made))
        if self._budget < 0:
            return ""
        known = sorted(self.declared if makes else self.declared | self.made)
        if makes or not self.is_declared:
            # Here only likeness raises the doubt, so it must be close; "slot2" is no slip for "slot1".
            stem = word.rstrip("0123456789")
            known = [each for each in known if each.rstrip("0123456789") != stem and _is_slip(word, each)]
        # Two swapped letters are too much of a short word for the usual measure.
        swapped = (each for each in known if len(each) == len(word) > 2 and _is_slip(word, each))
        return did_you_mean(word, known) or next((suggestion(each) for each in swapped), "")


def _is_slip(word: str, known: str) -> bool:
    """The same but for case, swapped letters, or one letter in five."""
    word, known = word.casefold(), known.casefold()
    if abs(len(word) - len(known)) > 1:
        return False
    if len(word) > 2 and word[0] == known[0] and sorted(word) == sorted(known):
        return True
    # "home_y" beside "home_x" is meant.
    if word != known and word[:-1] == known[:-1] and word[-2:-1] == "_":
        return False
    return difflib.SequenceMatcher(None, word, known).ratio() >= 0.8


@dataclass(slots=True)
class Site:
    """Where a script stands. A type's own scripts have no node, and no tree."""

    tree: Tree | None = None
    node: Node | None = None
    node_type: NodeType | None = None

    def sees(self, name: str, field: str) -> bool:
        head = field.partition(".")[0]
        is_type = self.node is None and self.node_type is not None
        if name in ("args", "state"):
            return head not in ("handlers", "always", "args", "score") and (is_type or head != "precondition")
        if name == "children":
            return head == "update" and self.node_type is not None and self.node_type.kind is Kind.CONTROL
        return head == ("on_exit" if name == "status" else "handlers")


@cache
def _in_every_lua(versions: tuple[str, ...]) -> frozenset[str]:
    return frozenset.intersection(*map(standard_names, versions))


class Names:
    """Checks scripts for one bundle. `learn` is told of them all first."""

    def __init__(self, project: Project, trees: Iterable[Tree] = ()) -> None:
        self.project = project
        self.versions = tuple(project.lua)
        self._standard = _in_every_lua(self.versions)
        self._own = {*COMMON_NAMES, *project.globals, *project.modules}
        self._given = {*COMMON_NAMES, *SCOPED_NAMES, *project.modules}
        self._globals = Vocabulary(
            self._own | {name for name in self._standard if "." not in name} | {"_ENV"}
        )
        self._owner = declared_owner(project)
        self._types = Types(project, self._owner)
        self.members = Vocabulary([*self._owner.fields, *self._owner.methods] if self._owner else None)
        self.events = Vocabulary(declared_events(project))
        self.keys = Vocabulary([key for tree in trees for key in tree.blackboard] or None)
        # Whether `keys` has every key that the trees write. If not, only a likely slip is worth a word.
        self.knows_every_key = False
        # By the id of a tree: the arguments that subtree nodes give it, declared or not.
        self.passed: dict[int, set[str]] = {}
        # By the id of a tree: what its parameters must satisfy.
        self.demands: dict[int, dict[str, Demands]] = {}

    def learn(self, scripts: Iterable[tuple[str, str]]) -> None:
        """Note the keys and members that these scripts write, and the events that they send."""
        for field, source in scripts:
            script, _ = inspect(source, field, self.versions)
            if script is None:
                continue
            for use in script.members:
                if use.how == "write" and use.base == "self":
                    self.members.made.add(use.key)
                elif use.how == "write" and use.base == "bb" and (use.start, use.end) not in script.adjusted:
                    self.keys.made.add(use.key)
            for chain in chains(source, role_of(field)) if self._types.has_classes else ():
                if chain.operator == ASSIGNED and len(chain.steps) > 1:
                    self._types.made.add(chain.steps[-1].key)
            for call in script.text_calls:
                if call.function == "send":
                    self.events.made.add(call.text)

    def may_write_any_key(self, field: str, source: str, has_key_argument: bool = False) -> bool:
        """Whether the script passes `bb` on, or writes under a key that it works out."""
        script, _ = inspect(source, field, self.versions)
        if script is None or all(use.name != "bb" or use.how == "member" for use in script.names):
            return False
        fates = (Fate.PASSED,) if has_key_argument else (Fate.PASSED, Fate.WRITTEN)
        return any(Reach((), fate) in reaches(source, role_of(field), "bb") for fate in fates)

    def check_type_use(self, node_type: NodeType, tree: Tree) -> Iterator[Finding]:
        """What a project type's scripts need from the tree that uses it. `x or default` needs nothing."""
        doubts = []
        for field, source in type_scripts(node_type):
            script, _ = inspect(source, field, self.versions)
            for use in script.members if script else ():
                if script is None or use.how == "write" or _HAS_DEFAULT.match(script.body, use.end):
                    continue
                if use.base == "params":
                    doubts.append(self._parameter_doubt(use.key, tree, script))
                elif use.base == "bb":
                    doubts.append(self.key_doubt(use.key, makes=False))
        for doubt in dict.fromkeys(filter(None, doubts)):
            yield warning("type", Phrase('in the type "{name}": {doubt}', name=node_type.name, doubt=doubt))

    def _parameter_doubt(self, key: str, tree: Tree, script: Script) -> str:
        if any((use.base, use.key, use.how) == ("params", key, "write") for use in script.members):
            return ""
        return (
            "" if key in self.passed.get(id(tree), ()) else _undeclared(Phrase("parameter"), key, tree.params)
        )

    def check(self, source: str, field: str, site: Site) -> list[Finding]:
        script, findings = inspect(source, field, self.versions)
        if script is None:
            return list(findings)
        if too_full := crowding(script, field, script.free & self._given, self.versions):
            return [too_full]
        if not script.parsed:
            return list(findings)
        doubts: dict[str, int] = {}
        for message, line in [*self._doubts(script, field, site), *self._typed(source, script, field, site)]:
            doubts.setdefault(message, line)
        return [*findings, *(warning(field, message, line) for message, line in doubts.items())]

    def function_doubts(
        self, source: str, node_type: NodeType, global_uses: Collection[tuple[str, int]]
    ) -> list[tuple[str, int]]:
        """Of a node file's function. `global_uses` are the names, by line, that its file does not provide."""
        script, site = analyse(source, Role.BLOCK), Site(node_type=node_type)
        if not script.parsed:
            return []
        names = [use for use in script.names if (use.name, use.line) in global_uses]
        absent = {*self._given, "agent"} - {*self.project.globals, *self.project.modules}
        message = translatable(
            '"{name}" is nil here; a node file\'s functions get (self, args, state, agent)'
        )
        doubts: list[tuple[str, int]] = [
            (Phrase(message, name=name), line) for name, line in sorted(global_uses) if name in absent
        ]
        names = [use for use in names if use.name not in absent]
        bases = {"self", "args"} | {use.name for use in names} - self._given
        members = [use for use in script.members if use.base in bases]
        seen = replace(script, names=names, members=members, text_calls=[])
        return [*doubts, *self._doubts(seen, "update", site), *self._typed(source, seen, "update", site)]

    def key_doubt(self, key: str, *, makes: bool) -> str:
        hint = self.keys.doubt(key, makes=makes)
        is_unset = self.knows_every_key and key not in self.keys.made and key not in self.keys.declared
        if hint is None and (makes or not is_unset):
            return ""
        if makes:
            return Phrase('the blackboard declares no key "{key}"', key=key) + (hint or "")
        return Phrase(_UNSET_KEY, key=key) + (hint or Phrase("; add it to the tree's blackboard"))

    def event_doubt(self, event: str, *, makes: bool = False) -> str:
        hint = self.events.doubt(event, makes=makes) if self.events.is_declared else None
        if hint is None:
            return ""
        return Phrase('unknown event "{event}"', event=event) + (
            hint or Phrase('; if the game sends it, add it to the project\'s "events"')
        )

    def _doubts(self, script: Script, field: str, site: Site) -> Iterator[tuple[str, int]]:
        known = self._globals.declared
        # `table.unpack or unpack` is how a script suits every Lua.
        fallbacks = {
            name for pair in _FALLBACK.findall(script.body) if self._in_each_lua(pair) for name in pair
        }
        for name in script.names:
            is_known = name.name in known or name.name in fallbacks
            if (name.how == "write" or not is_known) and (doubt := self._name(name, field, site)):
                yield doubt, name.line
        for member in script.members:
            if f"{member.base}.{member.key}" not in fallbacks and (
                doubt := self._member(member, script, field, site)
            ):
                yield doubt, member.line
        for call in script.text_calls:
            if call.function in ("event", "events", "send") and (
                doubt := self.event_doubt(call.text, makes=call.function == "send")
            ):
                yield doubt, call.line

    def _typed(self, source: str, script: Script, field: str, site: Site) -> Iterator[tuple[str, int]]:
        specs = {
            "params": site.tree.params if site.tree else {},
            "args": site.node_type.args if site.node_type and site.sees("args", field) else {},
        }
        # Most scripts of a project that declares nothing need not be parsed again.
        if any(self._owner if use.base == "self" else specs.get(use.base) for use in script.members):
            for chain in chains(source, role_of(field)):
                yield from self._types.doubts(chain, specs.get(chain.base, {}))

    def _in_each_lua(self, alternatives: Collection[str]) -> bool:
        return all(not standard_names(version).isdisjoint(alternatives) for version in self.versions)

    def _name(self, use: NameUse, field: str, site: Site) -> str:
        name = use.name
        is_given = name in COMMON_NAMES or (name in SCOPED_NAMES and site.sees(name, field))
        if use.how == "write":
            if is_given:
                return Phrase(
                    '"{name}" is given by Treewright, and assigning to it has no lasting effect', name=name
                )
            if name in self.project.globals:
                return ""
            return Phrase(
                'this assigns the global "{name}", which all agents share; use "local" or bb.{name}',
                name=name,
            )
        if is_given:
            return ""
        if name in SCOPED_NAMES:
            return Phrase(
                '"{name}" is nil here: it is only given to {scoped_names}',
                name=name,
                scoped_names=SCOPED_NAMES[name],
            )
        if any(name in standard_names(version) for version in (*self.versions, "5.1", "5.4")):
            return self._missing_from_lua(name)
        if name == "agent" and name not in self.keys.declared:
            return Phrase(
                'scripts have no "agent"; use bb, dt, now, event, send, request and random directly'
            )
        meant = _OTHER_LANGUAGES.get(name, "")
        for base, words in (("bb", self.keys), ("self", self.members)):
            if name in words.declared or name in words.made:
                is_method = base == "self" and use.how == "call"
                meant = f"{base}{':' if is_method else '.'}{name}"
        hint = suggestion(meant) if meant else self._globals.doubt(name) or did_you_mean(name, SCOPED_NAMES)
        return Phrase('unknown global "{name}"', name=name) + (
            hint or Phrase('; if the game has it, add it to the project\'s "globals"')
        )

    def _missing_from_lua(self, name: str) -> str:
        lacking = next(version for version in self.versions if name not in standard_names(version))
        other = {"unpack": "table.unpack", "table.unpack": "unpack", "loadstring": "load"}.get(name)
        hint = Phrase('there it is "{other}"', other=other) if other else Phrase('check the project\'s "lua"')
        return Phrase('{lacking} has no "{name}"; ', lacking=lua_title(lacking), name=name) + hint

    def _member(self, use: MemberUse, script: Script, field: str, site: Site) -> str:
        base, key = use.base, use.key
        if base == "bb":
            return self.key_doubt(key, makes=use.how == "write")
        if base == "self":
            return self._owner_member(use)
        if use.how == "write":
            return ""
        if base == "args" and site.node_type and site.sees(base, field) and not site.node_type.runs_tree:
            given = [*site.node_type.args, *(site.node.args if site.node else ())]
            # A type that declares no arguments takes whatever its nodes give.
            return _undeclared(Phrase("argument"), key, given) if given or site.node else ""
        if base == "params" and site.tree:
            return self._parameter_doubt(key, site.tree, script)
        if base == "children" and site.sees(base, field):
            if key not in _CHILDREN:
                return Phrase('"children" has only count, tick and abort') + did_you_mean(key, _CHILDREN)
            return Phrase("call it with a dot: children.{key}(i)", key=key) if use.how == "method" else ""
        if (
            base in ("math", "string", "table")
            and base not in self._own
            and f"{base}.{key}" not in self._standard
        ):
            if any(f"{base}.{key}" in standard_names(version) for version in (*self.versions, "5.1", "5.4")):
                return self._missing_from_lua(f"{base}.{key}")
            members = [
                name.partition(".")[2] for name in sorted(self._standard) if name.startswith(f"{base}.")
            ]
            hint = did_you_mean(key, members) or Phrase(
                '; if the game adds it, add "{base}" to the project\'s "globals"', base=base
            )
            return Phrase('Lua has no "{base}.{key}"', base=base, key=key) + hint
        return ""

    def _owner_member(self, use: MemberUse) -> str:
        if self._owner is None or self._owner.is_open:
            return ""
        # A class that could not be read has a problem of its own.
        if self._owner.class_name and not is_closed(self._owner):
            return ""
        key = use.key
        hint = self.members.doubt(key, makes=use.how == "write")
        if hint is None:
            return ""
        return Phrase('the owner has no "{key}"', key=key) + (
            hint or Phrase('; if it does, add it to the project\'s "owner"')
        )


def tells_of_unset_key(message: str) -> bool:
    return isinstance(message, Phrase) and message.uses(_UNSET_KEY)


def _undeclared(noun: str, key: str, known: Collection[str]) -> str:
    if key in known:
        return ""
    return Phrase('there is no {noun} "{key}", so it is nil', noun=noun, key=key) + (
        did_you_mean(key, known) or Phrase("; declare it, or remove it")
    )
