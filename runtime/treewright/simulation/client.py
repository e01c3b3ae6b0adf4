"""The editor's side of the protocol, for the preview and for an attached game. Nothing here blocks."""

from __future__ import annotations

import contextlib
import json
import os
import pickle
import socket
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Self

from treewright.attach import DEFAULT_PORT, PROTOCOL
from treewright.model import Json, Tree, Variant
from treewright.project import Project
from treewright.protocol.game_edits import GameEdits
from treewright.protocol.game_reader import read_game
from treewright.protocol.messages import Message, edit_message, encode, ended_message
from treewright.simulation.guard import Child
from treewright.simulation.preview import serve
from treewright.simulation.process.mailbox import Mailbox
from treewright.simulation.process.pipes import Packet
from treewright.table import Table

_CONNECT_SECONDS = 10
_PING_SECONDS = 2


class Session(ABC):
    def __init__(self) -> None:
        self.alive = True
        self._serial = 0
        self._kept: list[Message] = []

    @abstractmethod
    def _write(self, message: Message) -> None: ...

    @abstractmethod
    def _read(self, timeout: float) -> list[Message]: ...

    @abstractmethod
    def _stop(self) -> None: ...

    def send(self, type: str, /, **fields: Json) -> None:
        if self.alive:
            self._write({"type": type, **fields})

    def edit(
        self,
        overlay: Mapping[Path, Tree | Variant],
        project: Project | None = None,
        resend: Iterable[str] = (),
        tables: Mapping[Path, Table] | None = None,
    ) -> int:
        """Run these unsaved trees in place of their files. The answer carries the number returned.

        A game gets the trees that changed since attaching, and those whose keys are in `resend`.
        """
        self._serial += 1
        if self.alive:
            self._write(edit_message(self._serial, overlay, project, tables) | {"resend": list(resend)})
        return self._serial

    def poll(self) -> list[Message]:
        """The messages that have arrived. The last of all is "ended"."""
        self._gather(0)
        messages, self._kept = self._kept, []
        return messages

    def wait_for(self, type: str, timeout: float = 30, **fields: Json) -> Message:
        """Block until such a message has arrived, and take it. The others are kept for `poll`."""
        deadline, seen = time.monotonic() + timeout, 0
        while True:
            for index, message in enumerate(self._kept[seen:], seen):
                if message["type"] == type and all(message.get(key) == it for key, it in fields.items()):
                    return self._kept.pop(index)
            seen = len(self._kept)
            if not self.alive or time.monotonic() > deadline:
                last = self._kept[-1] if self._kept else None
                raise TimeoutError(f'no "{type}" message with {fields} came; the last was {str(last)[:500]}')
            self._gather(0.1)

    def close(self) -> None:
        self._stop()
        if self.alive:
            self.alive = False
            self._kept.append({"type": "ended", "message": ""})

    def _gather(self, timeout: float) -> None:
        for message in self._read(timeout) if self.alive else ():
            self._kept.append(message)
            if message["type"] == "ended":
                self.alive = False
                self._stop()
                break

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class PreviewSession(Session):
    """Runs a project's world, or gives a tree a dry run, in a guarded child. It starts paused."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        seed: int = 0,
        overlay: Mapping[Path, Tree | Variant] | None = None,
        project: Project | None = None,
        tables: Mapping[Path, Table] | None = None,
    ) -> None:
        super().__init__()
        self._child = Child()
        self._child.start(serve, Path(path).absolute(), seed, edit_message(0, overlay or {}, project, tables))

    @property
    def pid(self) -> int:
        return self._child.process.pid

    def _write(self, message: Message) -> None:
        self._child.send(Packet.TEXT, encode(message).encode())

    def _read(self, timeout: float) -> list[Message]:
        messages: list[Message] = []
        for kind, payload in self._child.packets.take(timeout):
            if kind is Packet.TEXT:
                messages += map(json.loads, payload.splitlines())
            else:
                messages.append(ended_message(pickle.loads(payload)))
        return messages

    def _stop(self) -> None:
        self._child.close()


class GameSession(Session):
    """Attaches to a game's probe. `path` is the project from which edits are compiled."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        host: str = "127.0.0.1",
        port: int = DEFAULT_PORT,
        token: str = "",
        overlay: Mapping[Path, Tree | Variant] | None = None,
        project: Project | None = None,
    ) -> None:
        super().__init__()
        self._address = host, port
        self._incoming: Mailbox[Message] = Mailbox()
        self._outgoing: Mailbox[str] = Mailbox()
        self._edits = GameEdits(Path(path), edit_message(0, overlay or {}, project))
        self._socket: socket.socket | None = None
        self.send("hello", protocol=PROTOCOL, token=token)
        threading.Thread(target=self._connect, daemon=True).start()

    def _write(self, message: Message) -> None:
        self._outgoing.put(encode(message))

    def _read(self, timeout: float) -> list[Message]:
        return self._incoming.take(timeout)

    def _stop(self) -> None:
        self._incoming.close()
        self._outgoing.close()
        if self._socket:
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)

    def _connect(self) -> None:
        place = "{}:{}".format(*self._address)
        try:
            link = self._socket = socket.create_connection(self._address, _CONNECT_SECONDS)
            with link, link.makefile("rb") as lines:
                link.settimeout(None)
                link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                if self._incoming.closed:
                    return
                threading.Thread(target=self._transmit, args=(link,), daemon=True).start()
                for message, size in read_game(lines, self._edits, f"the game at {place}"):
                    if self._incoming.closed:
                        break
                    self._incoming.put(message, size)
        except (OSError, ValueError, OverflowError) as error:
            reason = f"cannot reach a game at {place}: {getattr(error, 'strerror', None) or error}"
            self._incoming.put({"type": "ended", "message": reason})
        finally:
            self._outgoing.close()

    def _transmit(self, link: socket.socket) -> None:
        """Edits are compiled here, so that the editor's own thread never waits for that."""
        with contextlib.suppress(OSError):
            while not self._outgoing.closed:
                for line in self._outgoing.take(_PING_SECONDS) or [encode({"type": "ping"})]:
                    if line.startswith('{"type":"edit"'):
                        reload, answers = self._edits.compile(json.loads(line))
                        line = encode(reload) if reload else ""
                        for answer in answers:
                            self._incoming.put(answer)
                    link.sendall(line.encode())
