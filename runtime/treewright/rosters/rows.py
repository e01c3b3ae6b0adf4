"""From a table to a roster's typed rows, with each fault at its cell."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, field, replace

from treewright.bundle import Bundle
from treewright.checks.arguments import check_parameter
from treewright.files import Library
from treewright.model import TREE_SUFFIX, Json
from treewright.parameters import Demands, parameter_demands
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity, TreeError, did_you_mean
from treewright.project import RosterSpec
from treewright.rosters.cells import ERROR_VALUE, read_cell
from treewright.rosters.headings import find_layout, folded, match_columns, why_no_heading
from treewright.rosters.model import Layout, Roster, Row, RowId, row_id
from treewright.table import Cell, Table, address

# Past so many missing trees, looking for what was meant would only be slow.
_MOST_HINTS = 20
_MOST_SHOWN_IN_CYCLE = 10


@dataclass(frozen=True, slots=True)
class Template:
    """What a tree cell leads to. Rows stay right for as long as this compares equal."""

    key: str = ""
    demands: dict[str, Demands] = field(default_factory=dict)
    fault: str = ""
    bundle: Bundle | None = field(default=None, compare=False)


def tree_key(text: str) -> str:
    key = posixpath.normpath(text.replace("\\", "/"))
    return key if key.lower().endswith(TREE_SUFFIX) else key + TREE_SUFFIX


def open_template(library: Library, key: str, *, hints: bool = True) -> Template:
    try:
        bundle = library.bundle(library.path(key))
    except TreeError as error:
        name = key.removesuffix(TREE_SUFFIX)
        if not isinstance(error.__cause__, FileNotFoundError):
            return Template(
                fault=Phrase(
                    'the tree "{tree}" cannot be opened: {reason}', tree=name, reason=error.problems[0]
                )
            )
        known = (
            [library.key(path).removesuffix(TREE_SUFFIX) for path in library.tree_paths()] if hints else []
        )
        alike = [each for each in known if posixpath.basename(each) == name]
        hint = did_you_mean(alike[0] if alike else name, known)
        return Template(fault=Phrase('there is no tree "{tree}"{hint}', tree=name, hint=hint))
    return Template(key, parameter_demands(bundle), bundle=bundle)


class Templates(dict[str, Template]):
    """By key, each opened when it is first asked for."""

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self._faults = 0

    def __missing__(self, key: str) -> Template:
        template = self[key] = open_template(self._library, key, hints=self._faults < _MOST_HINTS)
        self._faults += bool(template.fault)
        return template

    def bundles(self) -> dict[str, Bundle]:
        return {key: each.bundle for key, each in self.items() if each.bundle}


def build_roster(
    library: Library, name: str, spec: RosterSpec, table: Table, templates: Templates | None = None
) -> Roster:
    path = library.path(spec.file)
    roster = Roster(name, spec, path, library.name(path), table, find_layout(table, spec))
    if roster.layout is None:
        roster.problems.append(Problem(why_no_heading([table], spec), file=roster.file, field=table.sheet))
    else:
        _Builder(roster, roster.layout, Templates(library) if templates is None else templates).build()
    return roster


class _Builder:
    def __init__(self, roster: Roster, layout: Layout, templates: Templates) -> None:
        self.roster, self.layout, self.table, self.templates = roster, layout, roster.table, templates
        self.ids: dict[int, RowId] = {}
        self.parents: dict[int, int] = {}
        # By column, the line from which each line takes its cell.
        self.sources: dict[int, dict[int, int]] = {}
        # Thousands of cells hold the same few texts.
        self.values: dict[tuple[str, str, str], tuple[Json, list[Problem]]] = {}

    def build(self) -> None:
        roster, layout = self.roster, self.layout
        self._read_ids()
        self._link_parents()
        self._read_trees()
        roster.bundles = self.templates.bundles()
        for key in roster.bundles:
            roster.specs[key] = {name: each.narrowest for name, each in self.templates[key].demands.items()}
        params = dict.fromkeys(name for specs in roster.specs.values() for name in specs)
        for cell, problem in match_columns(self.table, roster.spec, layout, params):
            self._report(cell, problem)
        self._require_separate_cells()
        for row in roster.by_line.values():
            for name, spec in roster.specs.get(row.tree, {}).items():
                columns = layout.params.get(name)
                if not (columns and self._read_param(row, name, columns)) and spec.required:
                    message = Phrase(
                        '"{name}" has no default, so this row or the game must give it', name=name
                    )
                    cell = (row.line, columns[0]) if columns else (layout.heading, layout.tree)
                    self._report(cell, Problem(message, Severity.WARNING))
        roster.problems = [problem for cell in sorted(roster.faults) for problem in roster.faults[cell]]

    def _report(self, cell: Cell, problem: Problem | str) -> None:
        said = Problem(problem) if isinstance(problem, str) else problem
        placed = replace(said, file=self.roster.file, field=self.table.place(*cell))
        if placed not in (known := self.roster.faults.setdefault(cell, [])):
            known.append(placed)

    def _is_broken(self, cell: Cell, text: str) -> bool:
        if text[0] in "#E" and ERROR_VALUE.fullmatch(text):
            self._report(cell, Phrase("the cell holds the error {error}; mend its formula", error=text))
        elif text[0] == "=" and cell in self.table.uncalculated:
            message = Phrase(
                "the formula has no stored value; open the workbook in a spreadsheet and save it"
            )
            self._report(cell, message)
        else:
            return False
        return True

    def _read_ids(self) -> None:
        layout, text = self.layout, self.table.text
        headings = folded(self.roster.spec.id), folded(self.roster.spec.tree)
        continued = {
            line
            for first, last in self.table.merges
            if first[1] == layout.id
            for line in range(first[0] + 1, last[0] + 1)
        }
        for line in range(layout.first, len(self.table.rows)):
            written, start = text(line, layout.id).strip(), text(line, 0).strip()
            if not written or line in continued or (start[:1] == "#" and not ERROR_VALUE.fullmatch(start)):
                continue
            if folded(written) == headings[0] and folded(text(line, layout.tree)) == headings[1]:
                continue
            if not self._is_broken((line, layout.id), written):
                self.ids[line] = row_id(written)

    def _link_parents(self) -> None:
        column = self.layout.parent
        if column is None:
            return
        lines = {id: line for line, id in reversed(self.ids.items())}
        for line in self.ids:
            written = self.table.text(line, column).strip()
            if not written or self._is_broken((line, column), written):
                continue
            if row_id(written) in lines:
                self.parents[line] = lines[row_id(written)]
            else:
                self._report((line, column), Phrase('no row has the id "{id}"', id=written))
        named = set(self.parents.values())
        for line, id in self.ids.items():
            if lines[id] != line and lines[id] in named:
                self._repeats(line, lines[id])
        walked: dict[int, int] = {}
        for start in list(self.parents):
            line, trail = start, []
            while line in self.parents and line not in walked:
                walked[line] = start
                trail.append(line)
                line = self.parents[line]
            if walked.get(line) == start and trail:
                cycle = [str(self.ids[each]) for each in trail[trail.index(line) :]]
                if len(cycle) > _MOST_SHOWN_IN_CYCLE:
                    cycle[_MOST_SHOWN_IN_CYCLE:] = ["…"]
                chain = " → ".join([*cycle, cycle[0]])
                self._report((line, column), Phrase("the parents go round in a circle: {chain}", chain=chain))
                del self.parents[line]

    def _repeats(self, line: int, first: int) -> None:
        column = self.layout.id
        message = Phrase(
            'the id "{id}" is already that of {cell}', id=str(self.ids[line]), cell=address(first, column)
        )
        self._report((line, column), message)

    def _source(self, line: int, columns: list[int]) -> int:
        """The nearest line, of this one and its ancestors, that fills any of the columns; else the last."""
        known, trail = self.sources.setdefault(columns[0], {}), []
        while line in self.parents and line not in known:
            if any(self.table.text(line, column).strip() for column in columns):
                break
            trail.append(line)
            line = self.parents[line]
        line = known.get(line, line)
        known.update(dict.fromkeys(trail, line))
        return line

    def _read_trees(self) -> None:
        roster, column = self.roster, self.layout.tree
        keys: dict[str, str] = {}
        for line, id in self.ids.items():
            source = self._source(line, [column]) if line in self.parents else line
            written = self.table.text(source, column).strip()
            if not written:
                continue
            row = roster.by_line[line] = Row(id, line, "", {}, {} if source == line else {column: source})
            if (first := roster.rows.setdefault(id, row)) is not row:
                self._repeats(line, first.line)
            if not self._is_broken((source, column), written):
                template = self.templates[keys.get(written) or keys.setdefault(written, tree_key(written))]
                row.tree = template.key
                if template.fault:
                    self._report((source, column), template.fault)

    def _require_separate_cells(self) -> None:
        """In a csv, an unquoted separator in a cell moves all that follow it."""
        style, rows = self.table.style, self.table.rows
        width = max(map(len, rows[: self.layout.first]))
        for line in self.roster.by_line if style else ():
            if style and len(rows[line]) > width and "".join(rows[line][width:]).strip():
                message = Phrase(
                    'this row has more cells than the headings; quote any that holds "{separator}"',
                    separator=style.separator,
                )
                self._report((line, width), message)

    def _read_param(self, row: Row, name: str, columns: list[int]) -> bool:
        """Whether any cell gives it."""
        line = self._source(row.line, columns) if row.line in self.parents else row.line
        first = None
        for column in columns:
            text = self.table.text(line, column).strip()
            if not text:
                continue
            if line != row.line:
                row.inherited[column] = line
            first = column if first is None else first
            if self._is_broken((line, column), text):
                continue
            value, problems = self.values.get((row.tree, name, text)) or self._value(row.tree, name, text)
            if problems:
                for problem in problems:
                    self._report((line, column), problem)
                if any(problem.is_error for problem in problems):
                    continue
            if name not in row.params:
                row.params[name] = value
            elif self.roster.specs[row.tree][name].many:
                row.params[name] = [*row.params[name], *value]
            elif row.params[name] != value:
                message = Phrase(
                    '{cell} gives "{name}" another value; empty one of them',
                    cell=address(line, first),
                    name=name,
                )
                self._report((line, column), message)
        return first is not None

    def _value(self, tree: str, name: str, text: str) -> tuple[Json, list[Problem]]:
        try:
            value = read_cell(text, self.roster.specs[tree][name], self.table)
            findings = check_parameter("", name, value, self.templates[tree].demands[name])
            problems = [Problem(each.message, each.severity) for each in findings]
        except ValueError as error:
            value, problems = None, [Problem(error.args[0])]
        self.values[tree, name, text] = value, problems
        return value, problems
