"""The guarded child process: runs its parent's jobs, and ends itself if one runs away."""

from __future__ import annotations

import gc
import math
import os
import pickle
import queue
import re
import signal
import sys
import threading
import time
from typing import IO, NoReturn

from treewright.engine.agent import CURRENT_TURN, Turn
from treewright.engine.watch import MEMORY_BYTES, WATCH, limit
from treewright.phrases import Phrase, joined
from treewright.simulation.process.pipes import Ended, Packet, read_packet, write_packet
from treewright.simulation.world_loading import explained

TOO_LARGE = Phrase("memory passed {size} MB", size=MEMORY_BYTES // 2**20)
_TURN_PATIENCE_SECONDS = 0.2
_LOOK_SECONDS = 0.04
_PULSE_SECONDS = 0.5


class Parent:
    """The pipes to the parent. Writing waits for it to read, which is what slows a fast job down."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._writing = threading.Lock()
        self.jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self.texts: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def write(self, kind: Packet, payload: bytes) -> None:
        try:
            with self._writing:
                write_packet(self._outgoing, kind, payload)
        except OSError:
            os._exit(0)

    def write_unhurried(self, kind: Packet, payload: bytes) -> None:
        with limit("waiting for the reader", math.inf):
            self.write(kind, payload)

    def listen(self) -> NoReturn:
        while packet := read_packet(self._incoming):
            (self.jobs if packet[0] is Packet.JOB else self.texts).put(packet[1])
        # However the parent went, its end of the pipe went with it.
        os._exit(0)

    def pulse(self) -> NoReturn:
        while True:
            self.write(Packet.PULSE, str(os.getpid()).encode())
            time.sleep(_PULSE_SECONDS)


# Set only in a guarded child.
parent: Parent | None = None


def _ending(reason: str, turn: Turn | None, traceback: str = "") -> Ended:
    if turn is None:
        ended = Ended(Phrase("{reason}, so the run was ended", reason=reason))
        ended.reason = reason
        return ended
    tree = turn.tree
    owners = tree.line_owners
    lines = map(int, re.findall(rf"\b{tree.chunk_name}:(\d+):", traceback))
    number = next((owners[line - 1] for line in lines if line <= len(owners) and owners[line - 1]), 0)
    node = tree.known_nodes[number - 1] if number else None
    file = node.tree if node else tree.file
    places = [file, f"{node.name} ({node.id})" if node else "", reason]
    whose = Phrase(" in {name}", name=turn.name) if turn.name and turn.name != tree.name else ""
    ended = Ended(
        Phrase("{place}{whose}, so the run was ended", place=joined(": ", filter(None, places)), whose=whose),
        tree.name,
    )
    ended.agent_name, ended.file, ended.node_id = turn.name, file, node.id if node else ""
    ended.reason = reason
    return ended


def _next_turn() -> Turn | None:
    """Memory that a tick took may be noticed only between ticks, when there is no tree to name."""
    deadline = time.monotonic() + _TURN_PATIENCE_SECONDS
    while (turn := CURRENT_TURN[0]) is None and time.monotonic() < deadline:
        time.sleep(0.001)
    return turn


def _end(link: Parent, reason: str, turn: Turn | None, locate: bool = True) -> NoReturn:
    try:
        link.write(Packet.ENDED, pickle.dumps(_ending(reason, turn)))
        if locate and turn and turn.tree.sandbox.locator:
            traceback = turn.tree.sandbox.locator.traceback()
            if CURRENT_TURN[0] is turn:
                link.write(Packet.ENDED, pickle.dumps(_ending(reason, turn, traceback)))
    finally:
        os._exit(1)


def _watch(link: Parent) -> NoReturn:
    import psutil

    process = psutil.Process()
    clock, cpu = time.monotonic(), time.process_time()
    while True:
        before = WATCH.limits[-1:]
        time.sleep(_LOOK_SECONDS)
        if process.memory_info().rss > MEMORY_BYTES:
            _end(link, TOO_LARGE, _next_turn())
        worked = time.process_time() - cpu
        # A long gap in which nothing ran is a suspended process or machine, not a slow tick.
        waited = min(time.monotonic() - clock, worked + 5 * _LOOK_SECONDS)
        clock, cpu = time.monotonic(), time.process_time()
        # Only a limit that was the innermost for the whole of this sleep is charged for it.
        for span, earlier in zip(WATCH.limits[-1:], before, strict=False):
            if span is earlier:
                span.waited += waited
                span.worked += worked
                # A tick that mostly waited for a busy machine's processor gets longer.
                if span.waited > span.seconds * (1 if span.worked > span.seconds / 2 else 3):
                    reason = Phrase(
                        "{what} took more than {seconds:.0f} s", what=span.what, seconds=span.seconds
                    )
                    _end(link, reason, CURRENT_TURN[0])


def _work(link: Parent, job: bytes) -> None:
    try:
        function, arguments = pickle.loads(job)
        link.write(Packet.RESULT, pickle.dumps(function(*arguments)))
    except MemoryError:
        _end(link, TOO_LARGE, CURRENT_TURN[0], locate=False)
    except (Exception, SystemExit) as error:
        link.write(Packet.RAISED, pickle.dumps(error if isinstance(error, OSError) else explained(error)))


def main() -> NoReturn:
    global parent
    # Ctrl+C is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = link = Parent(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
    # What a world prints or reads must not touch the pipes.
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2 if sys.stderr else nowhere, 1)
    sys.stdout = sys.stderr
    WATCH.on = True
    for target, arguments in ((link.listen, ()), (link.pulse, ()), (_watch, (link,))):
        threading.Thread(target=target, args=arguments, daemon=True).start()
    _work(link, link.jobs.get())
    gc.collect()
    # What is left is mostly imports. Passing over them makes the later collections quick.
    gc.freeze()
    while True:
        _work(link, link.jobs.get())
        # Python cannot see how large a Lua state is, and would leave it to count against later jobs.
        gc.collect()
