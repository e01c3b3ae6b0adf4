"""What passes through the pipes between a guarded child and its parent."""

from __future__ import annotations

import struct
from enum import IntEnum
from typing import IO

from treewright.problems import ScriptError

_HEADER = struct.Struct("<BI")


class Packet(IntEnum):
    JOB = 1
    # Lines of the preview's protocol, either way.
    TEXT = 2
    REPORT = 3
    RESULT = 4
    RAISED = 5
    # The child's process id, sent for as long as its watchdog can run.
    PULSE = 6
    # Why the child is about to go. A later one knows more than an earlier one.
    ENDED = 7


class Ended(ScriptError):
    """A guarded child had to be ended, or ended by itself."""

    agent_name = ""
    file = ""
    # Without the place, if the child could say: "a tick took more than 2 s".
    reason = ""


def write_packet(pipe: IO[bytes], kind: Packet, payload: bytes) -> None:
    pipe.write(_HEADER.pack(kind, len(payload)) + payload)
    pipe.flush()


def read_packet(pipe: IO[bytes]) -> tuple[Packet, bytes] | None:
    """None once the other side has gone."""
    try:
        kind, size = _HEADER.unpack(pipe.read(_HEADER.size))
        payload = pipe.read(size)
        return (Packet(kind), payload) if len(payload) == size else None
    except (struct.error, OSError, ValueError):
        return None
