"""Tells what an editor saved for itself, such as a folded card, from what a runtime reads."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")

_VIEW_STATE = re.compile(
    r"(?:is)?(?:collapsed?|expand(?:ed)?|fold(?:ed)?|selected|highlight(?:ed)?|favou?rite|hidden|locked)"
    r"|(?:pos|position|screenlocation)?[xy]|pos|position|width|height|size|colou?r|icon|style|layout"
    r"|display|editor|ui|uid|uuid|guid|hashkey"
)


def _is_view_state(name: str) -> bool:
    return bool(_VIEW_STATE.fullmatch(re.sub(r"[-_$]", "", name).lower()))


def is_editor_setting(name: str) -> bool:
    """Among a node's settings a plain `color` or `x` is the game's, so only a marked name counts."""
    return name.startswith(("_", "$", "ScreenLocation")) and _is_view_state(name)


def without_editor_settings(settings: Mapping[str, T]) -> dict[str, T]:
    return {name: value for name, value in settings.items() if not is_editor_setting(name)}


def without_editor_keys(keys: Mapping[str, T]) -> dict[str, T]:
    """For the keys that stand beside a node's settings, which the node itself is never given."""
    return {
        name: it for name, it in keys.items() if not (name.startswith(("_", "$")) or _is_view_state(name))
    }
