"""What each input may be: as it is declared, or else as the scripts use it."""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import replace

from treewright.enums import resolved
from treewright.exploring.hints import EVENT, OWNER, ROW, Hints
from treewright.exploring.values import Domain
from treewright.lua.following import Use
from treewright.lua.formulas import ITEM, Name, Path, Term, is_finite
from treewright.model import Json
from treewright.project import Member, Owner, Project

STATUSES = ("success", "failure", "running")
_SWITCH = (False, True)


class Domains:
    def __init__(self, project: Project, owner: Owner, hints: Hints) -> None:
        self._project, self._owner, self._uses = project, owner, hints.uses
        # What each path is tested for being equal to, and the keys that are read below it.
        self._equals: dict[Path, list[Term]] = defaultdict(list)
        self._keys: dict[Path, set[str]] = defaultdict(set)
        for _, comparisons in hints.scripts:
            for sign, left, right in comparisons:
                for one, other in ((left, right), (right, left)) if sign in ("==", "~=") else ():
                    if isinstance(one, Name):
                        is_rows = isinstance(other, Name) and other.path[0] == ROW
                        self._equals[one.path].append(0 if is_rows else other)
        for path in hints.uses:
            for length in range(1, len(path)):
                self._keys[path[:length]].add(path[length])

    def member(self, path: Path) -> Member | None:
        members: Owner | None = self._owner if path[0] == OWNER else None
        member = None
        for key in path[1:]:
            if key == ITEM:
                member = replace(member, many=False, optional=False) if member and member.many else None
            else:
                member = members.member_at(key) if members else None
            members = self._owner.classes.get(member.class_name) if member and not member.many else None
        return member

    def keys(self, path: Path) -> list[str]:
        """The fields that an object needs: those that scripts read, and the plain ones of its class."""
        member = self.member(path)
        members = self._owner.classes.get(member.class_name) if member else None
        plain = {name for name, it in members.fields.items() if not it.class_name} if members else set()
        return sorted(self._keys[path] - {ITEM} | plain)

    def has_methods(self, path: Path) -> bool:
        """Whether scripts call something inside it, which plain data cannot stand in for."""
        inner = [(*path, key) for key in self._keys[path]]
        return any(Use.CALLED in self._uses.get(each, ()) or self.has_methods(each) for each in inner)

    def of(self, path: Path, start: Json = None) -> Domain | None:
        """None if nothing tells. `start` is a value that it is known to have."""
        member = self.member(path) or Member()
        spec, uses = resolved(member, self._project), self._uses.get(path, set())
        least = -math.inf if spec.minimum is None else spec.minimum
        most = math.inf if spec.maximum is None else spec.maximum
        domain = Domain(spec.type, spec.choices, least, most, member.optional)
        if spec.many or member.class_name:
            return replace(domain, kind="list" if spec.many else "object")
        if spec.choices or spec.type == "boolean":
            return replace(domain, kind="choice", choices=spec.choices or _SWITCH)
        if domain.is_numeric:
            return domain
        equals = self._equals[path]
        texts = [each for each in equals if isinstance(each, str)]
        if Use.STATUS in uses or (texts and all(each in STATUSES for each in texts)):
            refusal = (False,) * (Use.TRUTH in uses and spec.type == "any")
            return replace(domain, kind="choice", choices=STATUSES + refusal, guessed=True)
        if spec.type != "any":
            return replace(domain, kind="string")
        return self._guessed(path, replace(domain, guessed=True), start)

    def _guessed(self, path: Path, domain: Domain, start: Json) -> Domain | None:
        uses, equals, keys = self._uses.get(path, set()), self._equals[path], self._keys[path]
        known = [start, *equals]
        if keys - {ITEM}:
            kind = "object"
        elif keys or (Use.LIST in uses and not isinstance(start, str)):
            kind = "list"
        elif Use.NUMBER in uses or any(map(is_finite, known)) or domain.most - domain.least < math.inf:
            kind = "number"
        elif Use.TEXT in uses or any(isinstance(each, str) for each in known):
            kind = "string"
        elif any(isinstance(each, bool) for each in known):
            return replace(domain, kind="choice", choices=_SWITCH)
        elif None in equals or domain.optional or (Use.TRUTH in uses and path[0] == EVENT):
            # Only whether it is there matters.
            kind, domain = "choice", replace(domain, choices=(True,))
        elif Use.TRUTH in uses:
            return replace(domain, kind="choice", choices=_SWITCH)
        else:
            return None
        is_tested = Use.TRUTH in uses or None in equals
        nil_guessed = is_tested and not domain.optional
        return replace(domain, kind=kind, optional=domain.optional or is_tested, nil_guessed=nil_guessed)
