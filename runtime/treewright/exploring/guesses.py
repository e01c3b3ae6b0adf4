"""Words for a value that no declaration vouches for."""

from __future__ import annotations

import math

from treewright.exploring.domains import Domains
from treewright.exploring.hints import EVENT, OUTPUT
from treewright.exploring.values import Domain
from treewright.lua.formulas import Path, is_finite
from treewright.model import Json
from treewright.phrases import Phrase


def guess_about(
    path: Path, domain: Domain, value: Json, domains: Domains, is_declared: bool, part: str
) -> str:
    if path[0] == EVENT:
        if value is not None:
            return Phrase('The data of "{event}" is guessed from how scripts read it.', event=path[1])
        if is_declared:
            return ""
        return Phrase(
            'That the game sends "{event}" is guessed; declare it under "events" in treewright.json.',
            event=path[1],
        )
    if path[0] == OUTPUT:
        return Phrase(
            "What the game's node stores in bb.{key} is guessed from how scripts read it.", key=path[1]
        )
    name = ".".join(path) if part == "owner" else ".".join(path[:-1]) + f":{path[-1]}()"
    if value is None:
        if not domain.nil_guessed:
            return ""
        return Phrase(
            'That {name} may be nil is guessed; declare its "type", and "optional" if it may, '
            'under "owner" in treewright.json.',
            name=name,
        )
    if domain.guessed or (value and domain.kind == "list" and _has_untyped_items(path, domains)):
        return Phrase(
            'The values of {name} are guessed; declare its "type" and its range or "choices" '
            'under "owner" in treewright.json.',
            name=name,
        )
    if is_finite(value) and value < 0 and domain.is_numeric and domain.least == -math.inf:
        return Phrase(
            'That {name} may be negative is guessed; declare its "minimum" under "owner" in treewright.json.',
            name=name,
        )
    return ""


def guess_about_later_result(method: Path, variable: str) -> str:
    return Phrase(
        "That {variable} is nil is guessed, as {name} gives only its first result here; "
        'write that method in the "stubs" of treewright.json.',
        variable=variable,
        name=".".join(method[:-1]) + f":{method[-1]}()",
    )


def _has_untyped_items(path: Path, domains: Domains) -> bool:
    member = domains.member(path)
    return member is None or (member.type == "any" and not member.class_name)
