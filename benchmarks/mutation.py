"""The share of planted faults that exploring finds, and how soon, beside the checks, which run nothing."""

import statistics
import sys

from mutants import KINDS, Verdict, all_mutants, judge
from tables import parser_with_all, print_table

from treewright.exploring.finding import Kind


def row(title: str, verdicts: list[Verdict]) -> dict[str, str]:
    found = [it for it in verdicts if it.findings]
    certain = [it for it in found if it.findings[0].kind.fails]
    by_rule = [it for it in certain if it.findings[0].kind is Kind.ALWAYS]
    return {
        "Fault": title,
        "Planted": str(len(verdicts)),
        "Found by check": str(sum(it.is_checked for it in verdicts)),
        "Found by explore": f"{len(found)} ({len(found) / len(verdicts):.0%})",
        "As an error": str(len(certain) - len(by_rule)),
        "By a rule": str(len(by_rule)),
        "Median runs to either": f"{statistics.median(it.runs for it in certain):g}" if certain else "",
        "Median seconds to any": f"{statistics.median(it.seconds for it in found):.1f}" if found else "",
    }


if __name__ == "__main__":
    parser = parser_with_all(__doc__)
    parser.add_argument("--runs", type=int, default=200, help="for each fault")
    args = parser.parse_args()
    by_kind: dict[str, list[Verdict]] = {kind: [] for kind in KINDS}
    for mutant in all_mutants():
        verdict = judge(mutant, args.runs)
        by_kind[mutant.kind].append(verdict)
        if args.all:
            print(mutant, "->", ", ".join(it.key for it in verdict.findings) or "missed", file=sys.stderr)
    everything = [it for verdicts in by_kind.values() for it in verdicts]
    print_table([*(row(kind, verdicts) for kind, verdicts in by_kind.items()), row("All", everything)])
