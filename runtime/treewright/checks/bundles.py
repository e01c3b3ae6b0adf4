"""Runs every check over a tree and all that it uses, in one pass."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator
from dataclasses import replace

from treewright.bundle import Bundle
from treewright.checks.arguments import check_value
from treewright.checks.declarations import check_declared_parameter
from treewright.checks.flow import FlowCheck
from treewright.checks.names import Names, Site, tells_of_unset_key
from treewright.checks.node_files import node_file_errors, node_file_scripts
from treewright.checks.nodes import check_node
from treewright.checks.projects import UNRESOLVED, check_project, check_type
from treewright.checks.subtrees import Outline, innermost_first, outline, size_problems
from treewright.enums import items_of
from treewright.files.json.fields import unread_reasons
from treewright.files.usage import node_scripts, rule_scripts, tree_scripts, type_scripts
from treewright.findings import Finding, placed, softened, warning
from treewright.model import Lua, Node, Tree
from treewright.nodes import behaviour_of
from treewright.parameters import DemandFinder
from treewright.phrases import Phrase
from treewright.problems import Problem, Severity
from treewright.project import PROJECT_FILE, Project


def check_bundle(bundle: Bundle) -> list[Problem]:
    """Every problem, tree by tree and in run order. In a loose or disabled node they are all warnings.

    What is known of each script is cached, so checking again after an edit costs only a walk.
    """
    return check_bundles([bundle])


def check_bundles(
    bundles: Iterable[Bundle],
    of_project: Callable[[Project, dict[str, str], str], list[Problem]] = check_project,
    of_trees: Callable[[Bundle], list[Problem]] | None = None,
) -> list[Problem]:
    """The problems of several trees. Those of a project or subtree that they share are given once.

    A caller that remembers results gives its own `check_project` and `check_trees`.
    """
    projects: dict[int, Project] = {}
    # Each list of problems, with the tree that was being checked. A tree goes by its project and file.
    found: list[tuple[Hashable, list[Problem]]] = []
    subtrees: set[Hashable] = set()
    for bundle in bundles:
        if id(bundle.project) not in projects:
            projects[id(bundle.project)] = bundle.project
            # A JSON export declares its types and modules itself.
            file = bundle.files.get(PROJECT_FILE) or bundle.files.get(bundle.main) or PROJECT_FILE
            found.append((None, of_project(bundle.project, bundle.module_sources, file)))
        files = {key: (id(bundle.project), bundle.files.get(key, key)) for key in bundle.trees}
        found.append((files[bundle.main], (of_trees or check_trees)(bundle)))
        subtrees.update(file for key, file in files.items() if key != bundle.main)
    return combined(found, subtrees)


def combined(found: Iterable[tuple[Hashable, list[Problem]]], subtrees: Container[Hashable]) -> list[Problem]:
    """What the checks of these trees found, each problem once."""
    # A subtree shares the blackboard of the trees that use it, so its keys are judged there.
    kept = (
        problem
        for tree, problems in found
        for problem in problems
        if not (tree in subtrees and tells_of_unset_key(problem.message))
    )
    once = dict.fromkeys(kept)
    # A node file's fault is a warning of the project, and an error of each tree that it reaches.
    return [each for each in once if each.is_error or replace(each, severity=Severity.ERROR) not in once]


def check_trees(bundle: Bundle) -> list[Problem]:
    """Without the project's own problems."""
    outlines = outline(bundle)
    order, problems = innermost_first(bundle, outlines)
    problems = bundle.problems + problems
    if too_large := size_problems(bundle, outlines, order):
        return problems + too_large
    names = _names(bundle, outlines)
    problems += node_file_errors(bundle, lambda each: check_type(each, Names(bundle.project)))
    finder = DemandFinder(bundle)
    names.demands = {id(tree): finder.of(key) for key, tree in bundle.trees.items()}
    flow = FlowCheck(bundle.project)
    for key in order:
        roots = {id(node): bundle.trees[to].root for node, _, to in outlines[key].uses if to in outlines}
        for node in reversed(outlines[key].nodes):
            flow.visit(node, flow.branches.get(id(roots[id(node)])) if id(node) in roots else None)
    flow_findings = defaultdict(list)
    for node, finding in (*flow.findings, *_check_together(outlines, bundle.project)):
        flow_findings[id(node)].append(finding)
    for key, each in outlines.items():
        problems += _check_tree(bundle, key, each, names, flow_findings)
    return problems


def _check_together(outlines: dict[str, Outline], project: Project) -> Iterator[tuple[Node, Finding]]:
    every = defaultdict(list)
    for node in (node for each in outlines.values() for node in each.nodes):
        if (node_type := project.node_type(node.type)) and node_type.builtin:
            every[behaviour_of(node_type)].append(node)
    for behaviour, own in every.items():
        yield from behaviour.check_among(own, every)


def check_script(
    source: str,
    field: str,
    project: Project | None = None,
    *,
    bundle: Bundle | None = None,
    node: Node | None = None,
) -> list[Problem]:
    """One script, as it is typed. A type's script has a field such as "types.cast.update".

    With the bundle, blackboard keys and parameters are checked too; with the node, its arguments.
    """
    project = project or (bundle.project if bundle else Project())
    site = Site(
        bundle.trees[bundle.main] if bundle else None, node, project.node_type(node.type) if node else None
    )
    inner = field
    if field.startswith("types."):
        name, _, inner = field.removeprefix("types.").partition(".")
        site = Site(node_type=project.node_type(name))
    if not source.strip() and not inner.startswith("args."):
        return []
    names = _names(replace(bundle, project=project), outline(bundle)) if bundle else Names(project)
    names.learn([(inner, source)])
    findings = [finding._replace(field=field) for finding in names.check(source, inner, site)]
    return placed(findings, bundle.files.get(bundle.main, bundle.main) if bundle else "", node)


def _names(bundle: Bundle, outlines: dict[str, Outline]) -> Names:
    project = bundle.project
    names = Names(project, (bundle.trees[key] for key in outlines))
    for node_type in project.types.values():
        names.learn(type_scripts(node_type))
    names.learn(node_file_scripts(project))
    for key, each in outlines.items():
        names.learn(tree_scripts(bundle.trees[key]))
        names.learn(script for node in each.nodes for script in node_scripts(node))
        names.keys.made.update(_key_arguments(each.nodes, project))
        for node, _, target in each.uses:
            if target in bundle.trees:
                names.passed.setdefault(id(bundle.trees[target]), set()).update(node.args)
    names.knows_every_key = not any(
        _writes_unknown_keys(bundle.trees[key], each.nodes, names) for key, each in outlines.items()
    )
    return names


def _writes_unknown_keys(tree: Tree, nodes: list[Node], names: Names) -> bool:
    scripts = [*tree_scripts(tree), *(script for node in nodes for script in node_scripts(node))]
    if any(names.may_write_any_key(field, source) for field, source in scripts if "bb" in source):
        return True
    for kind in filter(None, map(names.project.node_type, {node.type for node in nodes})):
        keys = [name for name, spec in kind.args.items() if spec.type == "key"]
        if any(names.may_write_any_key(*script, bool(keys)) for script in type_scripts(kind)):
            return True
        if any(
            isinstance(node.args.get(name), Lua) for name in keys for node in nodes if node.type == kind.name
        ):
            return True
    return False


def _key_arguments(nodes: Iterable[Node], project: Project) -> Iterator[str]:
    keyed = {
        name: each
        for name, each in project.node_types().items()
        if any(s.type == "key" for s in each.args.values())
    }
    for node in nodes:
        for name, spec in keyed[node.type].args.items() if node.type in keyed else ():
            if spec.type == "key":
                value = node.args.get(name, spec.default)
                yield from (key for key in items_of(value, spec) if isinstance(key, str))


def _check_tree(
    bundle: Bundle, key: str, shape: Outline, names: Names, flow_findings: dict[int, list[Finding]]
) -> list[Problem]:
    tree, file = bundle.trees[key], bundle.files.get(key, key)
    problems = placed(_check_tree_keys(tree, shape, names), file)
    present = set(map(id, shape.nodes))
    targets = {id(node): target for node, _, target in shape.uses}
    explained = {problem.node_id for problem in bundle.problems if problem.file == file}
    owners: dict[str, Node] = {}
    pending: list[tuple[Node, Node | None]] = [(top, None) for top in (*tree.loose[::-1], tree.root) if top]
    while pending:
        node, parent = pending.pop()
        target = targets.get(id(node), "")
        findings = check_node(node, parent, tree, bundle.trees.get(target), names)
        if target and target not in bundle.trees and node.id not in explained:
            findings.append(
                Finding("tree", Phrase('there is no tree "{tree}"; correct the path', tree=node.tree))
            )
        if owners.setdefault(node.id, node) is not node:
            findings.append(
                Finding("id", Phrase('the id "{id}" is used twice; give each node its own', id=node.id))
            )
        findings += flow_findings.get(id(node), ())
        if findings:
            problems += placed(findings if id(node) in present else softened(findings), file, node)
        if node.children:
            pending += [(child, node) for child in reversed(node.children)]
    return problems


def _check_tree_keys(tree: Tree, shape: Outline, names: Names) -> Iterator[Finding]:
    yield from (Finding(*pair) for pair in unread_reasons(tree.unread))
    if tree.origin:
        yield from (Finding(problem.field, problem.message) for problem in tree.origin.problems)
    if tree.conflicts:
        yield Finding("conflicts", UNRESOLVED)
    if tree.root is None:
        yield Finding("root", Phrase("the tree has no root; add a node, or connect a loose one"))
    elif not shape.nodes:
        yield Finding("root", Phrase("the root is disabled, or is a decorator of a disabled node; enable it"))
    for name, value in tree.blackboard.items():
        yield from check_value(f"blackboard.{name}", value)
    for name, spec in tree.params.items():
        yield from check_declared_parameter(name, names.demands[id(tree)][name], names.project)
        if isinstance(spec.default, Lua):
            message = Phrase(
                "a parameter's default cannot be Lua; give a plain value, and Lua in the subtree node"
            )
            yield Finding(f"params.{name}", message)
    for event, source in tree.handlers.items():
        if doubt := names.event_doubt(event):
            yield warning(f"handlers.{event}", doubt)
        if source.strip():
            yield from names.check(source, f"handlers.{event}", Site(tree))
    for field, source in rule_scripts(tree):
        yield from names.check(source, field, Site(tree))
