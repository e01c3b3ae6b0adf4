"""Lets cards slide to their new places, so that the eye can follow an edit."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager

from treewright_editor.canvas.layout.cards import Card
from treewright_editor.canvas.layout.diagram import Point
from treewright_editor.canvas.layout.scene import Scene

_SECONDS = 0.16
# Larger trees just jump: posing them would cost more than a frame.
_MOST_CARDS = 400


class Glide:
    """Only the painting lags. Clicks and edits always meet the cards where they will come to rest."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._starts: dict[Card, Point] = {}
        self._began = 0.0

    @property
    def is_moving(self) -> bool:
        return bool(self._starts)

    def remember(self) -> None:
        scene, (du, dv) = self._scene, self._scene.shift
        cards = scene.cards.values() if len(scene.cards) <= _MOST_CARDS else ()
        self._starts = {card: (card.u + du * card.lifted, card.v + dv * card.lifted) for card in cards}

    def start(self, du: float = 0, dv: float = 0) -> None:
        """From the remembered places. The view has followed the cards by (du, dv)."""
        starts = {card: (u + du, v + dv) for card, (u, v) in self._starts.items()}
        self._starts = {card: at for card, at in starts.items() if at != (card.u, card.v)}
        self._began = time.monotonic()

    def stop(self) -> None:
        self._starts = {}

    @contextmanager
    def posed(self) -> Iterator[None]:
        left = 1 - (time.monotonic() - self._began) / _SECONDS
        if left <= 0 or self._scene.lifted.cards or len(self._scene.cards) > _MOST_CARDS:
            self.stop()
        if not self._starts:
            yield
            return
        ends, share = {card: (card.u, card.v) for card in self._starts}, left**3
        self._put(
            {
                card: (card.u + (u - card.u) * share, card.v + (v - card.v) * share)
                for card, (u, v) in self._starts.items()
            }
        )
        try:
            yield
        finally:
            self._put(ends)

    def _put(self, places: dict[Card, Point]) -> None:
        for card, place in places.items():
            card.u, card.v = place
        self._scene.reindex()
