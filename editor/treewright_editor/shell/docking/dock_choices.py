"""What the user has made of one arrangement of the panels, and how that is kept between runs."""

from __future__ import annotations

from dataclasses import dataclass, field

from PySide6.QtCore import QByteArray, QSettings

from treewright_editor.shell.docking.arrangement import EDITING


@dataclass
class Choices:
    # Qt's record of places and sizes. None until the user moves or resizes a panel.
    state: QByteArray | None = None
    # The panels that the user has opened (true) or closed.
    shown: dict[str, bool] = field(default_factory=dict)
    # The release kept only the state, so which panels were closed must be read from that.
    is_state_alone: bool = False


def _keys(arrangement: str) -> tuple[str, str]:
    key = "docks" if arrangement == EDITING.name else f"docks_{arrangement}"
    return key, f"{key}_shown"


def read_choices(settings: QSettings, arrangement: str) -> Choices:
    state, shown = map(settings.value, _keys(arrangement))
    if not isinstance(state, QByteArray):
        state = None
    words = shown.split() if isinstance(shown, str) else []
    return Choices(state, {word[1:]: word[0] == "+" for word in words}, state is not None and shown is None)


def write_choices(settings: QSettings, arrangement: str, choices: Choices) -> None:
    state_key, shown_key = _keys(arrangement)
    if choices.state is None:
        settings.remove(state_key)
    else:
        settings.setValue(state_key, choices.state)
    if not choices.is_state_alone:
        words = (("+" if shown else "-") + name for name, shown in choices.shown.items())
        settings.setValue(shown_key, " ".join(words))
