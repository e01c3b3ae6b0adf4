"""What a tuning found."""

from __future__ import annotations

from dataclasses import dataclass

from treewright.experiments.results import FailedRun, Measure, Results
from treewright.experiments.tuning.confirming import breaks_more_runs, shows_gain
from treewright.experiments.tuning.goals import Target, Values
from treewright.model import Json
from treewright.phrases import Phrase


@dataclass(frozen=True)
class Tuning:
    target: Target
    start: dict[str, float | None]
    values: Values
    # Those that the search never saw, and what the start and the values gave on them.
    seeds: range
    before_results: Results
    after_results: Results
    # Of the search and the comparison together.
    runs: int
    failures: list[FailedRun]
    cancelled: bool

    @property
    def before(self) -> Measure | None:
        """None if no run had the measure, as when the search was cancelled."""
        return self._measure(self.before_results)

    @property
    def after(self) -> Measure | None:
        return self._measure(self.after_results)

    @property
    def confirmed(self) -> bool:
        # Stopping a comparison when it looks good would confirm luck.
        if self.cancelled or breaks_more_runs(self.before_results, self.after_results):
            return False
        return shows_gain(self.target, self.before_results, self.after_results)

    @property
    def verdict(self) -> str:
        if self.cancelled:
            return Phrase("Cancelled: these values are as far as the search came, and are not confirmed.")
        if breaks_more_runs(self.before_results, self.after_results):
            return Phrase("No gain shown: more runs fail with these values than with the present ones.")
        if self.before is None or self.after is None:
            return Phrase("No gain shown: one side of the comparison has no run with the measure.")
        if self.confirmed:
            if isinstance(self.target.aim, str):
                return Phrase("Confirmed: better on seeds that the search never saw.")
            if self._covers_aim(self.after):
                return Phrase(
                    "Confirmed: on target, within the interval, on seeds that the search never saw."
                )
            return Phrase("Confirmed: nearer the target on seeds that the search never saw, but not on it.")
        if self.values == self.start:
            return Phrase("No gain shown: the search found nothing better than the present values.")
        if self._covers_aim(self.before):
            return Phrase("No gain shown: the present values may be on target already.")
        return Phrase("No gain shown on seeds that the search never saw. Try more runs, or other knobs.")

    def to_json(self) -> dict[str, Json]:
        before, after = (
            {key: getattr(each, key, None) for key in ("mean", "low", "high")}
            for each in (self.before, self.after)
        )
        return {"values": self.values, "before": before, "after": after, "confirmed": self.confirmed}

    def _measure(self, results: Results) -> Measure | None:
        return results.measure(self.target.measure) if results.values(self.target.measure) else None

    def _covers_aim(self, measure: Measure) -> bool:
        aim = self.target.aim
        if measure.low is None or measure.high is None:
            return measure.mean == aim
        return not isinstance(aim, str) and measure.low <= aim <= measure.high
