"""Makes many calls in guarded children, on every core of this machine or on a Dask cluster."""

from __future__ import annotations

import os
import threading
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from itertools import islice
from typing import Any, TypeVar

from treewright.experiments import children
from treewright.phrases import Phrase
from treewright.problems import ScriptError

T = TypeVar("T")
CONNECT_SECONDS = 10
# Calls that wait for each worker, so that one slow call leaves the others with work to do.
_AHEAD = 32


class ClusterError(OSError):
    """The cluster cannot be used."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(AbstractContextManager["Workers"]):
    """For one experiment, in a `with` block. Its children start once, and end with the block.

    Entering raises ClusterError. `cancel` may be set from any thread, and Ctrl+C sets it.
    """

    def __init__(
        self, jobs: int | None = None, scheduler: str = "", cancel: threading.Event | None = None
    ) -> None:
        self.jobs, self.scheduler = jobs or cores(), scheduler
        self.cancel = cancel or threading.Event()
        self._token = uuid.uuid4().hex
        self._stack = ExitStack()
        self._parcels: dict[str, object] = {}
        self._send: Callable[[children.Parcel], object] = lambda parcel: parcel

    def __enter__(self) -> Workers:
        venue = self._cluster() if self.scheduler else self._this_machine()
        self._executor = self._stack.enter_context(venue)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def cancelled(self) -> bool:
        return self.cancel.is_set()

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """In this block Ctrl+C cancels, so that what was gathered is kept."""
        try:
            yield
        except KeyboardInterrupt:
            self.cancel.set()

    def parcel(self, name: str, pack: Callable[[], Mapping[str, bytes]]) -> object:
        """An argument that reaches the child as the path of a folder with these files.

        They are packed once for each name, and sent once to each machine.
        """
        if name not in self._parcels:
            self._parcels[name] = self._send(children.Parcel(name, pack()))
        return self._parcels[name]

    def each(
        self, function: Callable[..., T], calls: Iterable[tuple[Any, ...]]
    ) -> Generator[T | Exception, None, None]:
        """What a module-level function gave or raised for each call, until cancelled.

        They come in the order of the calls. So nothing depends on the workers, and a cancelled experiment
        does not favour the runs that end soonest.
        """
        futures = (self._executor.submit(children.call, self._token, function, *call) for call in calls)
        waiting: deque[Future[T | Exception]] = deque()
        try:
            with self.interruptible():
                while not self.cancelled:
                    waiting.extend(islice(futures, self.jobs * _AHEAD - len(waiting)))
                    if not waiting:
                        return
                    # With a timeout, so that cancelling is seen.
                    if wait([waiting[0]], timeout=0.1).done:
                        yield _outcome(waiting.popleft())
        finally:
            for future in waiting:
                future.cancel()

    @contextmanager
    def _this_machine(self) -> Iterator[Executor]:
        # Each thread only waits for its own child process, which is where the trees run.
        with ThreadPoolExecutor(self.jobs, thread_name_prefix="experiment") as executor:
            try:
                yield executor
            finally:
                children.finish(self._token)

    @contextmanager
    def _cluster(self) -> Iterator[Executor]:
        try:
            from distributed import Client
        except ImportError:
            raise ClusterError(Phrase('a scheduler needs Dask: pip install "treewright[cluster]"')) from None
        address = self.scheduler
        # In two steps: a client that fails to connect must still be closed, or it holds up Python's exit.
        client = Client.__new__(Client)
        try:
            client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            client.close()
            raise ClusterError(
                Phrase(
                    'cannot reach the Dask scheduler at "{address}": {error}', address=address, error=error
                )
            ) from None
        with client:
            self.jobs = max(self.jobs, sum(client.nthreads().values()))
            # As a task, which the scheduler can do again if the worker that holds it is lost.
            self._send = lambda parcel: client.submit(children.Parcel, parcel.name, parcel.files, pure=False)
            try:
                yield client.get_executor(pure=False)
            finally:
                # A worker that is out of reach has nothing of ours left to end.
                with suppress(OSError, RuntimeError):
                    client.run(children.finish, self._token, on_error="ignore")


def _outcome(future: Future[T | Exception]) -> T | Exception:
    try:
        return future.result()
    except (Exception, CancelledError) as error:
        name = type(error).__name__
        return ScriptError(Phrase("the worker could not do the run: {name}: {error}", name=name, error=error))
