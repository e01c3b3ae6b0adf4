"""Runs jobs in a child process that is ended when a tick passes 2 s or memory passes 512 MB."""

from __future__ import annotations

import contextlib
import math
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from treewright.engine.watch import MEMORY_BYTES, TICK_SECONDS, limit
from treewright.phrases import Phrase
from treewright.simulation.process import child
from treewright.simulation.process.mailbox import Mailbox
from treewright.simulation.process.pipes import Ended, Packet, read_packet, write_packet

__all__ = ["Child", "Ended", "Worker", "limit", "report", "run_guarded"]

T = TypeVar("T")
_LOOK_SECONDS = 0.1
_START = "from treewright.simulation.process.child import main; main()"
# A fixed hash seed keeps a world's sets in one order. Numpy's threads would only cost memory.
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}


class Child:
    """The parent's side of one child. Nothing here blocks. The last packet in `packets` is ENDED.

    The child watches itself, because only it can say where it is stuck. This side steps in when code
    that holds Python's lock keeps that watchdog from running.
    """

    def __init__(self) -> None:
        self.packets: Mailbox[tuple[Packet, bytes]] = Mailbox()
        self._outgoing: Mailbox[tuple[Packet, bytes]] = Mailbox()
        search_path = os.pathsep.join(filter(None, sys.path))
        # -P: a project's folder may be the working directory, and its files must not be imported.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # With no console here, Windows gives the child a broken pipe, and a world's print would raise.
            stderr=None if sys.__stderr__ else subprocess.DEVNULL,
            env=os.environ | _ENVIRONMENT | {"PYTHONPATH": search_path},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            # Keeps the terminal's Ctrl+C from a child that is still importing, as that flag does on Windows.
            start_new_session=True,
        )
        # On Windows the process that was started may be only a launcher.
        self._pid = self.process.pid
        # Whether the child has sent anything since the last look at it.
        self._heard = False
        self._reason = ""
        self._gone = threading.Event()
        for target in (self._read, self._write, self._watch):
            threading.Thread(target=target, daemon=True).start()

    def start(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.send(Packet.JOB, pickle.dumps((function, arguments)))

    def send(self, kind: Packet, payload: bytes) -> None:
        if not self._outgoing.closed:
            self._outgoing.put((kind, payload))

    def close(self) -> None:
        self._kill(Phrase("the run was stopped"))
        self.process.wait()

    def _kill(self, reason: str) -> None:
        self._reason = self._reason or reason
        self.process.kill()
        self.packets.unbound()

    def _read(self) -> None:
        assert self.process.stdout
        last_word = b""
        with self.process.stdout as pipe:
            while packet := read_packet(pipe):
                self._heard = True
                if packet[0] is Packet.PULSE:
                    self._pid = int(packet[1])
                elif packet[0] is Packet.ENDED:
                    last_word = packet[1]
                else:
                    self.packets.put(packet, len(packet[1]))
        self._outgoing.close()
        reason = self._reason or Phrase(
            "the process that ran the trees stopped with status {status}", status=self.process.wait()
        )
        self._gone.set()
        self.process.wait()
        self.packets.put((Packet.ENDED, last_word or pickle.dumps(Ended(reason))))
        self.packets.close()

    def _write(self) -> None:
        assert self.process.stdin
        with contextlib.suppress(OSError), self.process.stdin as pipe:
            while packets := self._outgoing.take(None):
                for packet in packets:
                    write_packet(pipe, *packet)

    def _watch(self) -> None:
        import psutil

        # A child that has not spoken yet is still starting, which is slow on some machines but is no tick.
        cpu_when_heard = math.inf
        with contextlib.suppress(psutil.Error):
            while not self._gone.wait(_LOOK_SECONDS):
                process = psutil.Process(self._pid)
                cpu = sum(process.cpu_times()[:2])
                if self._heard or self.packets.full:
                    self._heard, cpu_when_heard = False, cpu
                if process.memory_info().rss > MEMORY_BYTES * 1.25:
                    self._kill(Phrase("{reason}, so the run was ended", reason=child.TOO_LARGE))
                elif cpu - cpu_when_heard > 1.5 * TICK_SECONDS:
                    reason = Phrase(
                        "a tick took more than {seconds:.0f} s, so the run was ended", seconds=TICK_SECONDS
                    )
                    self._kill(reason)


class Worker(contextlib.AbstractContextManager["Worker"]):
    """One child for many jobs, one at a time. After an `Ended`, the next job gets a new child."""

    def __init__(self) -> None:
        self._child: Child | None = None

    def call(
        self, function: Callable[..., T], *arguments: Any, on_report: Callable[[Any], None] | None = None
    ) -> T:
        """Run a module-level function in the child. Its arguments and result are pickled."""
        working = self._child = self._child or Child()
        working.start(function, *arguments)
        kind = Packet.JOB
        try:
            while True:
                # With a timeout, so that Ctrl+C is seen on Windows too.
                for kind, payload in working.packets.take(0.5):
                    value = pickle.loads(payload)
                    if kind is Packet.REPORT and on_report:
                        on_report(value)
                    elif kind is Packet.RESULT:
                        result: T = value
                        return result
                    elif kind is not Packet.REPORT:
                        raise value
        except BaseException:
            if kind is not Packet.RAISED or working.packets.closed:
                self.close()
            raise

    def close(self) -> None:
        """May be called from any thread. A call in progress raises Ended."""
        working, self._child = self._child, None
        if working:
            working.close()

    def __exit__(self, *_: object) -> None:
        self.close()


def run_guarded(
    function: Callable[..., T], *arguments: Any, on_report: Callable[[Any], None] | None = None
) -> T:
    with Worker() as worker:
        return worker.call(function, *arguments, on_report=on_report)


def report(value: Any) -> None:
    """From within a job, hand a value to the parent's `on_report`. Outside one it does nothing."""
    if child.parent:
        child.parent.write_unhurried(Packet.REPORT, pickle.dumps(value))
