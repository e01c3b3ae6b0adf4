"""Results as the JUnit XML that build servers read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree

from treewright.scenarios.coverage import Coverage
from treewright.scenarios.suite import Result

# XML cannot hold these at all, even escaped.
_FORBIDDEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def is_below(coverage: Sequence[Coverage], percent: float) -> bool:
    return 100 * sum(tree.ran for tree in coverage) < percent * sum(tree.nodes for tree in coverage)


def _coverage_case(coverage: Sequence[Coverage], percent: float) -> Result:
    case = Result(Path("coverage"), "Minimum coverage")
    if is_below(coverage, percent):
        ran, nodes = sum(tree.ran for tree in coverage), sum(tree.nodes for tree in coverage)
        case.failures = [f"{ran} of {nodes} nodes ran, which is below the {percent:g}% asked for"]
        case.failures += [f"{tree.key}: {tree.ran} of {tree.nodes}" for tree in coverage if tree.missed]
    return case


def junit_xml(
    results: Sequence[Result],
    coverage: Sequence[Coverage] = (),
    min_coverage: float = 0,
    name: str = "scenarios",
) -> str:
    """A minimum of coverage, in percent, is one more test case."""
    if min_coverage:
        results = [*results, _coverage_case(coverage, min_coverage)]
    totals = {
        "tests": str(len(results)),
        "failures": str(sum(bool(result.failures) for result in results)),
        "errors": str(sum(bool(result.errors) for result in results)),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
    root = ElementTree.Element("testsuites", totals)
    suite = ElementTree.SubElement(root, "testsuite", {"name": name, "skipped": "0", **totals})
    properties = ElementTree.SubElement(suite, "properties")
    for tree in coverage:
        ElementTree.SubElement(
            properties, "property", name=f"coverage {tree.key}", value=f"{tree.ran}/{tree.nodes}"
        )
    for result in results:
        file = result.path.as_posix()
        case = ElementTree.SubElement(
            suite, "testcase", name=result.name, classname=file, file=file, time=f"{result.seconds:.3f}"
        )
        for tag, lines in (("failure", result.failures), ("error", result.errors)):
            if lines:
                ElementTree.SubElement(case, tag, message=lines[0]).text = "\n".join(lines)
    ElementTree.indent(root)
    text = _FORBIDDEN.sub("\ufffd", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n'
