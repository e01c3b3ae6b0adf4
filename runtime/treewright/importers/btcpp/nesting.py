"""What lies above each node of a batch's trees, up through the subtree nodes that run them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from treewright.importers.btcpp.vocabulary import FALLBACKS, SEQUENCES, SWITCHES, type_name
from treewright.importers.xml_reader import Element

# These tick no other child while one is running.
_ONE_AT_A_TIME = (
    *(name for name in (*SEQUENCES, *FALLBACKS) if not name.startswith("Reactive")),
    *SWITCHES, "IfThenElse", "TryCatch", "RecoveryNode",
)  # fmt: skip


class Nesting:
    def __init__(self, trees: Iterable[Element], callees: Mapping[Element, Element]) -> None:
        # By tree: each node that runs it, with that node's own tree.
        self.calls: dict[Element, list[tuple[Element, Element]]] = {}
        self._parents: dict[Element, list[Element]] = {}
        for tree in trees:
            for element in tree.walk():
                self._parents |= {child: [element] for child in element.children}
                if callee := callees.get(element):
                    self.calls.setdefault(callee, []).append((element, tree))
                    self._parents.setdefault(callee, []).append(element)

    def is_under(self, element: Element, top: Element) -> bool:
        return top in self._ways_down(element)

    def can_overlap(self, one: Element, other: Element) -> bool:
        """Whether one of them can be ticked while the other is running."""
        to_one, to_other = self._ways_down(one), self._ways_down(other)
        if one is other or one in to_other or other in to_one:
            return True
        forks = (each for each in to_one.keys() & to_other if len(to_one[each] | to_other[each]) > 1)
        return any(type_name(each) not in _ONE_AT_A_TIME for each in forks)

    def _ways_down(self, element: Element) -> dict[Element, set[Element]]:
        """Each node above, with its children that lead to this one."""
        ways: dict[Element, set[Element]] = {}
        pending = [element]
        for child in pending:
            for parent in self._parents.get(child, ()):
                if parent not in ways:
                    pending.append(parent)
                ways.setdefault(parent, set()).add(child)
        return ways
