"""A reason as one sentence."""

from __future__ import annotations

import string
from collections.abc import Callable

from treewright.debugging.chart import Chart
from treewright.debugging.values import show_value
from treewright.debugging.why import Evidence, Reason
from treewright.model import Json
from treewright.nodes import BEHAVIOURS

_LONGEST_SCRIPT = 90
_MOST_READS = 6

TEMPLATES = {
    # How a sentence is put together.
    "sentence": "{claim}.",
    "sentence_with_evidence": "{claim}: {evidence}.",
    "evidence_true": "{script} was true",
    "evidence_false": "{script} was false",
    "evidence_score": "{script} gave {score}",
    "evidence_with_reads": "{verdict} with {reads}",
    "evidence_with_reason": "{reason} ({evidence})",
    # It ran.
    "started": "{node} started and is running",
    "running": "{node} is still running",
    "running_for": "{node} has been running for {seconds} s",
    "ran_success": "{node} ran and succeeded",
    "ran_failure": "{node} ran and failed",
    "test_success": "{node} succeeded",
    "test_failure": "{node} failed",
    "child_running": "{node} is running {other}",
    "child_success": "{node} succeeded because {other} succeeded",
    "child_failure": "{node} failed because {other} failed",
    "made_success": "{node} turned the failure of {other} into success",
    "made_failure": "{node} turned the success of {other} into failure",
    "in_state": "{node} is in the state {other}",
    "moved": "{node} moved to {other}",
    "moved_on_event": "{node} moved to {other} on the event {event}",
    "moved_on_success": "{node} moved to {other} because its state succeeded",
    "moved_on_failure": "{node} moved to {other} because its state failed",
    "final_success": "{node} succeeded because its final state {other} did",
    "final_failure": "{node} failed because its final state {other} did",
    # It was reached and turned away.
    "precondition": "{node} did not run because of its precondition",
    "precondition_aborted": "{node} was aborted because its precondition stopped holding",
    "forced_success": "{node} did not run because the debugger forced it to succeed",
    "forced_failure": "{node} did not run because the debugger forced it to fail",
    "error": "{node} raised an error: {message}",
    # It was aborted.
    "aborted": "{node} was aborted",
    "aborted_precondition": "{node} was aborted because the precondition of {other} stopped holding",
    "aborted_takeover": "{node} was aborted because {other} took over",
    "aborted_by_attempt": "{node} was aborted because {other} began to set up, though it then failed",
    "aborted_step_failed": "{node} was aborted because {other}, an earlier step of {parent}, failed",
    "aborted_finished": "{node} was aborted because {other} finished",
    "aborted_by_success": "{node} was aborted because {other} succeeded without it",
    "aborted_by_failure": "{node} was aborted because {other} failed",
    "aborted_timeout": "{node} was aborted because the time of {other} was up",
    "aborted_transition": "{node} was aborted because {other} changed state",
    "aborted_moved": "{node} was aborted because {parent} moved to {other}",
    "aborted_moved_on_event": "{node} was aborted because {parent} moved to {other} on the event {event}",
    "aborted_score": "{node} was aborted because the score of {other} was no longer above 0",
    "aborted_control": "{node} was aborted by the script of {other}",
    "aborted_forced": "{node} was aborted because the debugger forced the result of {other}",
    "aborted_stop": "{node} was aborted because the agent was stopped",
    "aborted_reload": "{node} was aborted because an edit removed or moved it",
    "aborted_error": "{node} was aborted because {other} raised an error",
    "aborted_tree_error": "{node} was aborted because of an error outside the nodes",
    "cut_by_error": "{node} was cut short because {other} raised an error",
    "cut_by_stop": "{node} was cut short because the agent was stopped",
    # It was not reached.
    "ancestor_precondition": "{node} did not run because of the precondition of {other}",
    "ancestor_forced": "{node} did not run because the debugger forced the result of {other}",
    "no_weight": "{node} did not run because {other} has a weight of 0",
    "drawn_first": "{node} did not run because {parent} drew {other} first",
    "went_on": "{node} did not run because {parent} went on with {other}",
    "no_child_left": "{node} did not run because {parent} had no child left to try",
    "zero_score": "{node} did not run because {other} did not score above 0",
    "zero_score_earlier": "{node} did not run because {other} did not score above 0 at the last scoring",
    "outscored": "{node} did not run because {other} outscored it, {best} to {score}",
    "outscored_earlier": "{node} did not run because {other} won the last scoring, {best} to {score}",
    "tied": "{node} did not run because {other} also scored {best} and comes first",
    "tied_earlier": "{node} did not run because {other} also scored {best} last time and comes first",
    "margin": "{node} did not run because {score} does not beat the {best} of {other} by the margin",
    "margin_earlier": "{node} did not run because {score} did not beat the {best} of {other} by the margin",
    "state_other": "{node} did not run because {parent} was in the state {other}",
    "state_no_way": "{node} did not run because {parent} was in {other}, with no transition from there to it",
    "state_refused": "{node} did not run because {parent} was in {other} and did not take the transition",
    "state_awaits_event": "{node} did not run because {parent} was in {other} and had no event {event}",
    "state_passed": "{node} did not run because {parent} passed through {other} within one tick",
    "state_next": "{node} has not run yet because {parent} has only just moved to {other}",
    "skipped_by_script": "{node} did not run because the script of {parent} did not tick {other}",
    "held_by_script": "{node} is still live, but the script of {parent} did not tick {other}",
    "after_error": "{node} did not get its turn because {other} raised an error",
    "after_tree_error": "{node} did not get its turn because of an error outside the nodes",
    "stopped_first": "{node} did not get its turn because the agent was stopped",
    "not_yet": "{node} has no result yet because the tick is paused part of the way through",
    # It is not in the running tree.
    "disabled": "{node} never runs because it is disabled",
    "ancestor_disabled": "{node} never runs because {other} is disabled",
    "child_disabled": "{node} never runs because its child is disabled",
    "loose": "{node} never runs because it is not connected to the root",
    "not_compiled": "{node} was not in the tree that the agent ran at this tick",
} | {f"{name}_{key}": text for name, each in BEHAVIOURS.items() for key, text in each.words.items()}


class Style:
    """Plain text. A subclass can make links of the nodes and set code in another font."""

    def text(self, text: str) -> str:
        return text

    def node(self, index: int, label: str) -> str:
        return f"“{label}”"

    def code(self, text: str) -> str:
        return f"`{text}`"


def sentence(
    reason: Reason, chart: Chart, translate: Callable[[str], str] = str, style: Style | None = None
) -> str:
    style = style or Style()

    def fill(code: str, **parts: str) -> str:
        pieces = string.Formatter().parse(translate(TEMPLATES[code]))
        return "".join(style.text(text) + (parts[name] if name else "") for text, name, _, _ in pieces)

    def part(name: str, value: Json) -> str:
        if name in ("node", "other"):
            return style.node(0, value)
        if name == "message":
            return style.text(str(value).partition("\n")[0].rstrip("."))
        return style.code(value) if isinstance(value, str) else style.text(_number(value))

    def proof(evidence: Evidence) -> str:
        source = " ".join(evidence.source.split())
        # A script that is only one name says it all itself.
        told = [read for read in evidence.reads if read != (source, evidence.value)]
        shown = [style.code(f"{name} = {show_value(value)}") for name, value in told[:_MOST_READS]]
        reads = ", ".join(shown + ["…"] * (len(told) > _MOST_READS))
        if not source:
            return reads
        script = style.code(source if len(source) <= _LONGEST_SCRIPT else source[: _LONGEST_SCRIPT - 1] + "…")
        if isinstance(evidence.value, bool):
            verdict = fill("evidence_true" if evidence.value else "evidence_false", script=script)
        else:
            verdict = fill("evidence_score", script=script, score=style.text(_number(evidence.value)))
        return fill("evidence_with_reads", verdict=verdict, reads=reads) if reads else verdict

    nodes = {"node": reason.node, "other": reason.other, "parent": reason.parent}
    parts = {name: style.node(index, chart[index].title(translate)) for name, index in nodes.items() if index}
    claim = fill(reason.code, **parts, **{name: part(name, value) for name, value in reason.values.items()})
    if reason.evidence:
        said, shown = style.text(one_line(reason.evidence.said)), proof(reason.evidence)
        evidence = (
            fill("evidence_with_reason", reason=said, evidence=shown) if said and shown else said or shown
        )
        if evidence:
            return fill("sentence_with_evidence", claim=claim, evidence=evidence)
    return fill("sentence", claim=claim)


def one_line(said: str) -> str:
    """A script's reason, fit to stand within a sentence."""
    text = " ".join(said.split())
    return text if text.endswith("..") else text.removesuffix(".")


def _number(value: Json) -> str:
    if isinstance(value, float) and abs(value) >= 0.01:
        return show_value(round(value, 2))
    return show_value(value)
