"""Reads what an attached game says. Nothing in it is trusted."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Iterator
from typing import IO

from treewright.attach import PROTOCOL
from treewright.protocol.game_edits import GameEdits
from treewright.protocol.message_shapes import is_well_formed
from treewright.protocol.messages import Message

_LINE_BYTES = 64 * 1024 * 1024
_GARBLED_LINES = 20


def read_game(lines: IO[bytes], edits: GameEdits, game: str) -> Iterator[tuple[Message, int]]:
    """Each message for the editor, with its size. The last is "ended"; `game` is what that calls it."""
    garbled, greeted, ending = 0, False, "has gone"
    with contextlib.suppress(OSError):
        while line := lines.readline(_LINE_BYTES):
            message = _parse(line) if line.endswith(b"\n") else None
            if message is None or not (greeted or message["type"] in ("hello", "ended")):
                garbled += 1
                if not greeted or garbled > _GARBLED_LINES or len(line) == _LINE_BYTES:
                    ending = "does not speak Treewright's protocol"
                    break
                yield {"type": "problem", "message": "the game sent a garbled line"}, len(line)
            elif message["type"] == "hello" and message["protocol"] != PROTOCOL:
                ending = f"speaks protocol {message['protocol']}, and this editor {PROTOCOL}"
                break
            else:
                garbled, greeted = 0, True
                yield from ((each, len(line)) for each in edits.heard(message))
                if message["type"] == "ended":
                    return
    yield {"type": "ended", "message": f"{game} {ending}"}, 0


def _parse(line: bytes) -> Message | None:
    try:
        message: Message = json.loads(line.decode(errors="replace"))
    except (ValueError, RecursionError):
        return None
    return message if is_well_formed(message) else None
