"""Walks one <BehaviorTree>: subtrees and their ports, the user's own nodes, and the scripts on any node."""

from __future__ import annotations

from collections.abc import Callable

from treewright.importers.btcpp.entries import Entries, subtree_number
from treewright.importers.btcpp.faults import Faults
from treewright.importers.btcpp.listening import hear_skips
from treewright.importers.btcpp.models import KEY_SUFFIX, KINDS, Model, entry_name
from treewright.importers.btcpp.nodes import BUILT_IN, NO_EQUIVALENT, is_redefined
from treewright.importers.btcpp.ports import converted, converted_list
from treewright.importers.btcpp.site import BtcppNode
from treewright.importers.btcpp.skipping import Context, Skipping
from treewright.importers.btcpp.vocabulary import POST_CONDITIONS, SHARING, SUBTREES, has, type_name
from treewright.importers.draft import Draft, joined, require_level, when
from treewright.importers.editor_only import is_editor_setting
from treewright.importers.values import as_flag
from treewright.importers.wording import Look
from treewright.importers.xml_reader import Element
from treewright.model import Argument, Json, Lua, Node
from treewright.nodetypes import Kind
from treewright.phrases import Phrase
from treewright.problems import Problem, TreeError, nearest

# Innermost first, as they are wrapped round a node.
_BEFORE = {
    "_while": "While",
    "_skipIf": "Only if",
    "_successIf": "Succeed unless",
    "_failureIf": "Fail unless",
}
_AFTER = {
    "_onSuccess": "status == SUCCESS",
    "_onFailure": "status == FAILURE",
    "_post": 'status ~= "aborted"',
    "_onHalted": 'status == "aborted"',
}
_NOT_PORTS = {"name", "_description", "_uid", "_fullpath", *_BEFORE, *_AFTER}


class BtcppBuilder:
    def __init__(
        self,
        draft: Draft,
        is_v4: bool,
        entries: Entries,
        find_tree: Callable[[str, bool], tuple[Draft, Element] | None],
        find_model: Callable[[str], Model | None],
    ) -> None:
        self._draft, self._is_v4, self._entries = draft, is_v4, entries
        self._find_tree, self._find_model = find_tree, find_model
        self._count = 0

    def build(self, element: Element) -> None:
        self._tree = element
        self._skipping = Skipping(element, self._find_element)
        self._faults = Faults(element, self._skipping, self._entries)
        tree = self._draft.tree
        tops = [self._node(child, Context(), 1) for child in element.children]
        tree.root, tree.loose = next(iter(tops), None), tops[1:]
        for top in tree.loose:
            self._draft.note(top, Look.DETACHED, name=element.tag)
        piped = {id(child) for node in tree.walk() if node.type == "nav2_pipeline" for child in node.children}
        for node in tree.walk():
            if node.type == "nav2_rate" and id(node) not in piped:
                self._draft.note(node, Look.THROTTLE)

    def _find_element(self, id: str, anywhere: bool) -> Element | None:
        found = self._find_tree(id, anywhere)
        return found[1] if found else None

    def _node(self, element: Element, context: Context, level: int) -> Node:
        require_level(level)
        draft, skipping, name = self._draft, self._skipping, type_name(element)
        if not name:
            raise TreeError(
                Problem(Phrase('this <{tag}> needs an "ID": its type', tag=element.tag), line=element.line)
            )
        self._count += 1
        node = draft.node(f"n{self._count}", origin=name, name=element.get("name"))
        node.note = "\n".join(filter(None, [*element.comments, element.get("_description")]))
        for index, child in enumerate(element.children):
            if child.tag != "remap":
                node.children.append(self._node(child, skipping.below(element, index, context), level + 1))
        ports = {key: value for key, value in element.attributes.items() if key not in _NOT_PORTS}
        self._drop_editor_attributes(node, name, ports)
        if element.tag in KINDS or name in SUBTREES or ports.get("ID") == name:
            ports.pop("ID", None)
        has_after = has(element, *POST_CONDITIONS)
        site = BtcppNode(draft, self._tree, self._entries, node, name, ports, self._is_v4, context, has_after)
        self._convert(site, element)
        for look in self._faults.of(element, context) if self._is_v4 else ():
            draft.note(node, look)
        if element in skipping.skippable and not context.is_known:
            draft.note(node, Look.SKIPPED, status=context.skipped)
        return self._with_scripts(site, element)

    def _drop_editor_attributes(self, node: Node, name: str, ports: dict[str, str]) -> None:
        """Version 4 takes no name that starts with "_" for a port, so editors keep their own data there."""
        model = self._find_model(name)
        for key in [key for key in ports if key.startswith("_") and key not in SHARING]:
            if model and key in model.directions:
                continue
            if is_editor_setting(key):
                del ports[key]
            elif self._is_v4 and nearest(key, [*_BEFORE, *_AFTER, *SHARING]):
                # A misspelt script did nothing there either, but its author will want to know.
                self._draft.unused(node, {key: ports.pop(key)})
            elif self._is_v4:
                node.extra.setdefault("x-btcpp", {})[key] = ports.pop(key)

    def _convert(self, site: BtcppNode, element: Element) -> None:
        draft, node, name = self._draft, site.node, site.name
        model = self._find_model(name)
        kind = model.node_type.kind if model else KINDS.get(element.tag)
        if name in BUILT_IN and not is_redefined(site, kind in (Kind.ACTION, Kind.CONDITION)):
            BUILT_IN[name](site)
            draft.unused(node, site.ports)
            if node.type.startswith("nav2_"):
                draft.note(node, Look.NAV2, name=name)
        elif name in SUBTREES:
            self._subtree(site, element, element.get("ID"))
        elif not node.children and (not model or model.is_subtree) and self._find_tree(name, False):
            self._subtree(site, element, name)
        else:
            self._bind(site, model, kind or Kind.ACTION)
            if name in NO_EQUIVALENT or name in BUILT_IN:
                draft.note(node, Look.REDEFINED if name in BUILT_IN else Look.NO_EQUIVALENT, name=name)

    def _bind(self, site: BtcppNode, model: Model | None, kind: Kind) -> None:
        """The binding gets a port's value if it may read it, and its key if it may write it."""
        draft = self._draft
        args: dict[str, Argument] = {}
        for port, text in ((model.defaults if model else {}) | site.ports).items():
            direction, entry = model.directions.get(port) if model else None, entry_name(port, text)
            if direction == "out":
                args[port] = draft.key_of(entry or text) if text else None
                continue
            type, is_list = model.types.get(port, ("", False)) if model else ("", False)
            if is_list:
                args[port] = converted_list(type, Lua(draft.value_of(entry)) if entry else text)
            else:
                args[port] = site.bound(entry, type) if entry else converted(type or "text", text)
            if entry and direction != "in" and port + KEY_SUFFIX not in site.ports:
                args[port + KEY_SUFFIX] = draft.key_of(entry)
        declaration = model.node_type if model else None
        draft.bind(site.node, site.name, args, declaration=declaration, kind=kind, is_textual=True)

    def _subtree(self, site: BtcppNode, element: Element, id: str) -> None:
        draft, ports = self._draft, site.ports
        target, inner = self._find_tree(id, True) or (None, None)
        flags = {flag: ports.pop(flag) for flag in SHARING if flag in ports}
        shared = [flag for flag, text in flags.items() if as_flag(text)]
        remaps_bare = not (self._is_v4 or site.name == "SubTreePlus" or "_autoremap" in flags)
        if "__shared_blackboard" in shared:
            draft.unused(site.node, ports)
            ports = {}
        elif (model := self._find_model(id)) and self._is_v4 and not shared:
            ports = model.defaults | ports
        remapped = {each.get("internal"): each.get("external") for each in element.all("remap")}
        initial: dict[str, Json] = {}
        for port, text in ports.items():
            if entry := entry_name(port, text) or (text.strip() if remaps_bare else ""):
                remapped[port] = entry
            elif text or not remaps_bare:
                number = subtree_number(text) if self._is_v4 else None
                initial[port] = self._entries.stored((inner, port), text) if number is None else number

        def shares(key: str) -> bool:
            if target and key in target.constants:
                draft.constants.add(key)
                return True
            return bool(shared) and not (key.startswith("_") and shared == ["_autoremap"])

        remapped = {port: entry for port, entry in remapped.items() if port and entry}
        draft.call(site.node, id, target, shares=shares, remapped=remapped, initial=initial)

    def _with_scripts(self, site: BtcppNode, element: Element) -> Node:
        """The node, under whatever its pre- and post-conditions need above it."""
        draft, node, context = self._draft, site.node, site.context
        scripts = {key: element.get(key) for key in (*_BEFORE, *_AFTER) if element.get(key).strip()}
        after = joined(*(when(_AFTER[key], site.script(scripts[key])) for key in _AFTER if key in scripts))
        node = hear_skips(site, element, self._skipping, after)
        for key, title in _BEFORE.items():
            if key not in scripts:
                continue
            test = site.script(scripts[key], "expression", negated=key != "_while")
            is_skip, recheck = key in ("_while", "_skipIf"), key == "_while"
            otherwise = context.skipped if is_skip else "success" if key == "_successIf" else "failure"
            # A bypassed node still runs its post-conditions, unless it was skipped.
            epilogue = "" if is_skip else after
            reports = is_skip and context.reports
            if otherwise == "failure" and not (node.precondition or epilogue or reports):
                node.precondition, node.recheck = test, recheck
                continue
            node = draft.wrap(node, "btcpp_gate", title)
            site.gate(node, test, otherwise, recheck=recheck)
            node.type = "btcpp_skip" if reports else node.type
            node.on_exit = epilogue and when("not state.open", epilogue)
        return node
