"""The names of BehaviorTree.CPP's own nodes and attributes, by family."""

from __future__ import annotations

from treewright.importers.btcpp.models import KINDS
from treewright.importers.xml_reader import Element

SUBTREES = ("SubTree", "SubTreePlus")
WITH_MEMORY = ("SequenceStar", "SequenceWithMemory")
SEQUENCES = ("Sequence", "ReactiveSequence", "AsyncSequence", *WITH_MEMORY)
FALLBACKS = ("Fallback", "FallbackStar", "ReactiveFallback", "AsyncFallback")
PARALLELS = ("Parallel", "ParallelAll")
RETRIES = ("RetryUntilSuccessful", "RetryUntilSuccesful")
REPEATS = ("Repeat", *RETRIES)
SWITCHES = tuple(f"Switch{count}" for count in range(2, 7))
CHOICES = ("IfThenElse", "WhileDoElse")
# What the end of a node's name says that its values are.
VALUE_TYPES = {"Int": "integer", "Double": "number", "Bool": "boolean", "String": "text"}
LOOPS = {f"Loop{ending}": type for ending, type in VALUE_TYPES.items()}
CHECKS = {f"BlackboardCheck{ending}": type for ending, type in VALUE_TYPES.items()}

ON_ENTRY = ("_failureIf", "_successIf", "_skipIf")
POST_CONDITIONS = ("_onSuccess", "_onFailure", "_post", "_onHalted")
SHARING = ("_autoremap", "__autoremap", "__shared_blackboard")


def type_name(element: Element) -> str:
    return element.get("ID").strip() if element.tag in KINDS else element.tag


def has(element: Element, *attributes: str) -> bool:
    return any(element.get(each).strip() for each in attributes)


def count_port(repeat: Element) -> str:
    return "num_cycles" if "num_cycles" in repeat.attributes else "num_attempts"
