"""Works out, before a tree is converted, which of its nodes need more than their plain form.

behaviac differs from our engine in two ways that reach across nodes:

- A parent that ends mostly *abandons* a running child. The child runs no effectors, and resumes at its next
  visit. Only a Parallel and a SelectorLoop abort.
- A tick resumes at the running leaf, or at the running decorator, Parallel or SelectorLoop. If the Update
  precondition of a composite above it fails, that node is *cut*: it fails, and its parents carry on from
  there. The exception is the composites of a SelectorLoop's branch, which each tick goes down through.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from treewright.importers.behaviac.items import CUSTOM, Item
from treewright.importers.wording import Look

# The type of the item that runs its child and gives the child's result.
PASS = "DecoratorPass"
_SELECTORS = ("Selector", "SelectorStochastic")
_SEQUENCES = ("Sequence", "SequenceStochastic")
COMPOSITES = (
    *_SELECTORS, *_SEQUENCES, "IfElse", "WaitforSignal", "SelectorProbability", "DecoratorWeight", "Task",
    "Behavior",
)  # fmt: skip
_INSTANT = ("Condition", "Predicates", "True", "False", "Noop", "Assignment", "Compute", "And", "Or")
_PASSING = (
    PASS, "DecoratorNot", "DecoratorLog", "DecoratorCountLimit", "Parallel", "SelectorLoop",
    "WithPrecondition",
)  # fmt: skip
_DECIDING = (
    "DecoratorAlwaysSuccess", "DecoratorAlwaysFailure", "DecoratorSuccessUntil", "DecoratorFailureUntil",
)  # fmt: skip
_COUNTING = ("DecoratorLoop", "DecoratorLoopUntil", "DecoratorTime", "DecoratorFrames")
# What behaviac can evaluate as a custom condition. It takes any other node for false.
_EVALUATED = ("Condition", "Predicates", "False", "And", "Or", "DecoratorNot", "Sequence", "Selector")


@dataclass(slots=True)
class Plan:
    may_run: bool = False
    # It can be abandoned, so its progress is kept on the blackboard.
    resumes: bool = False
    # Our engine's abort leaves it alone, and whoever aborts it in behaviac runs its effectors.
    outlasts: bool = False
    can_be_cut: bool = False
    can_be_aborted: bool = False
    # A composite that tests its Update preconditions again as it goes on.
    is_guarded: bool = False
    # The composite from which a tick resumes.
    is_outermost: bool = False
    # Each tick comes down to it from a SelectorLoop, through composites alone.
    is_from_above: bool = False
    # Its interrupting condition is tested while a child runs, too.
    is_always_tested: bool = False


def children(item: Item) -> list[Item]:
    return [each for each in item.children + item.states if each.is_enabled and each.role != CUSTOM]


def _attached(item: Item, type: str, *phases: str) -> list[Item]:
    found = (each for each in item.attachments if each.is_enabled and each.type == type)
    return [each for each in found if each.settings.get("Phase") in phases]


def _guards(item: Item) -> list[Item]:
    return _attached(item, "Precondition", "Update", "Both")


def _acts_on_failure(item: Item) -> bool:
    return bool(_attached(item, "Effector", "Failure", "Both"))


def is_on(item: Item, name: str) -> bool:
    return item.settings.get(name, "").lower() == "true"


def _guards_call(item: Item) -> bool:
    return any("(" in value for each in _guards(item) for value in each.settings.values())


def _is_interruptible(item: Item) -> bool:
    is_tested = any(each.role == CUSTOM and each.is_enabled for each in item.children)
    return is_tested and item.type in (*_SELECTORS, *_SEQUENCES) and not is_on(item, "SparesFirst")


def _is_stuck_from_above(item: Item, running: list[Item]) -> bool:
    """behaviac's IfElse never ticks its running branch: it relies on the tick resuming there."""
    return item.type == "IfElse" and any(child.role != "_condition" for child in running)


def is_within_frame(item: Item) -> bool:
    return item.type == "DecoratorRepeat" or (item.type == "DecoratorLoop" and is_on(item, "DoneWithinFrame"))


def _segment(item: Item) -> Iterator[Item]:
    """The descendants that are reached through composites alone."""
    for child in children(item):
        yield child
        if child.type in COMPOSITES:
            yield from _segment(child)


def _split_count_limit(item: Item) -> None:
    """A limit that is used up is never entered, so what follows its entry moves to a node inside it."""
    guards = _guards(item)
    if not children(item) or not (guards or _acts_on_failure(item)):
        return
    effectors = [each for each in item.attachments if each.type == "Effector"]
    inner = Item(PASS, f"{item.id}_in", children=[each for each in item.children if each.role != CUSTOM])
    inner.attachments = [replace(each, settings=each.settings | {"Phase": "Update"}) for each in guards]
    inner.attachments += effectors
    for each in guards:
        if each.settings["Phase"] == "Both":
            each.settings["Phase"] = "Enter"
        else:
            item.attachments.remove(each)
    item.attachments = [each for each in item.attachments if each not in effectors]
    item.children = [*(each for each in item.children if each.role == CUSTOM), inner]


class Flow:
    def __init__(self, tree: Item) -> None:
        self.plans: defaultdict[Item, Plan] = defaultdict(Plan)
        # Where behaviac has a fault that is not copied.
        self.faults: defaultdict[Item, list[Look]] = defaultdict(list)
        for item in list(tree.walk()):
            if item.type == "DecoratorCountLimit":
                _split_count_limit(item)
        for item in reversed(list(tree.walk())):
            self.plans[item].may_run = self._may_run(item)
        self.plans[tree].is_outermost = True
        for item in tree.walk():
            self._hand_down(item)
            self._find_faults(item)
        for item in tree.walk():
            if item.type in ("Parallel", "SelectorLoop"):
                for child in children(item):
                    self._keep_effectors_in_order(child)

    def _may_run(self, item: Item) -> bool:
        if item.type == "Action":
            is_fixed = item.settings.get("ResultOption") in ("BT_SUCCESS", "BT_FAILURE")
            return not is_fixed or item.settings.get("PreconditionFailResult") == "BT_RUNNING"
        if item.type in _INSTANT or is_within_frame(item):
            return False
        if item.type in _DECIDING and not is_on(item, "DecorateWhenChildEnds"):
            return False
        if item.type in (*COMPOSITES, *_PASSING, *_DECIDING) and item.type != "WaitforSignal":
            return any(self.plans[child].may_run for child in children(item))
        return True

    def _hand_down(self, item: Item) -> None:
        plan = self.plans[item]
        is_composite = item.type in COMPOSITES and not plan.is_from_above
        plan.is_always_tested = plan.is_from_above and plan.may_run and _is_interruptible(item)
        plan.is_guarded = is_composite and plan.may_run and bool(_guards(item))
        passes_cut = is_composite or any(child.type == PASS for child in item.children)
        is_stopped = plan.may_run and (bool(_guards(item)) or (plan.can_be_cut and not passes_cut))
        abandons = plan.resumes or plan.is_always_tested or self._abandons(item)
        abandons |= is_stopped and not is_composite
        if item.type == "WaitforSignal" and not plan.is_outermost:
            abandons |= plan.is_guarded or plan.can_be_cut
        for child in children(item):
            below = self.plans[child]
            below.is_outermost = not is_composite
            below.is_from_above = child.type in COMPOSITES and (
                plan.is_from_above or item.type == "WithPrecondition"
            )
            below.can_be_aborted = plan.can_be_aborted or item.type in ("Parallel", "SelectorLoop", "FSM")
            if below.may_run:
                below.can_be_cut = passes_cut and (plan.is_guarded or plan.can_be_cut)
                is_guard = item.type == "WithPrecondition" and child.role == "Precondition"
                below.resumes = below.outlasts = abandons or is_guard or _is_waiting_end(child)
        if passes_cut and item.type != "WaitforSignal":
            plan.can_be_cut = False

    def _abandons(self, item: Item) -> bool:
        setting = item.settings.get
        if item.type == "Parallel":
            waits = setting("SuccessPolicy") != "SUCCEED_ON_ONE" and setting("FailurePolicy") == "FAIL_ON_ALL"
            aborts = setting("ExitPolicy") == "EXIT_ABORT_RUNNINGSIBLINGS"
            return not (waits or aborts) and len(children(item)) > 1
        if item.type == "SelectorLoop":
            guards = [each for it in children(item) for each in children(it) if each.role == "Precondition"]
            return not any(each.type == "True" and not each.attachments for each in guards)
        if is_within_frame(item):
            return True
        if item.type in (*_DECIDING, *_COUNTING):
            is_endless = item.type in _COUNTING and setting("Count") == "const int -1"
            return not (is_endless or is_on(item, "DecorateWhenChildEnds"))
        return self._runs_on_when_stopped(item)

    def _runs_on_when_stopped(self, item: Item) -> bool:
        """Whether a composite that fails its precondition can still leave a node below it running."""
        if not (self.plans[item].is_guarded and self.plans[item].is_outermost):
            return False
        if _guards_call(item):
            return True
        for each in (item, *_segment(item)):
            runs = [self.plans[child].may_run for child in children(each)]
            if each.type in _SELECTORS and sum(runs) > 1:
                return True
            if each.type == "IfElse" and any(runs[1:]) and sum(runs) > 1:
                return True
        return False

    def _find_faults(self, item: Item) -> None:
        plan, found = self.plans[item], self.faults[item]
        running = self._running(item)
        if plan.is_from_above:
            # behaviac tests them once more for the first leaf that runs, which shows only in a call.
            found += [Look.RETESTED] * bool(running and _guards_call(item))
            found += [Look.STUCK_BRANCH] * _is_stuck_from_above(item, running)
        elif item.type == "SequenceStochastic" and running and len(children(item)) > 1:
            found.append(Look.SKIPS_REST)
        if item.type in ("And", "Or") and running:
            found.append(Look.RUNNING_OPERAND)
        if item.type == "WithPrecondition" and any(each.is_enabled for each in item.attachments):
            found.append(Look.IGNORED_ATTACHMENTS)
        if (item.states or any(child.type == "FSM" for child in item.children)) and _guards(item):
            found.append(Look.GUARDED_MACHINE)
        if _is_waiting_end(item) and _guards(item):
            found.append(Look.RETESTED)
        # After a wait, ticks resume at the WaitforSignal, and no longer at the leaf below it.
        is_late = item.type == "WaitforSignal" and not (plan.is_outermost or plan.is_from_above)
        if is_late or self._runs_on_when_stopped(item):
            for each in _segment(item):
                if self.plans[each].may_run:
                    self.faults[each] += self._faults_from_above(each, is_late)
        for condition in (each for each in item.children if each.role == CUSTOM):
            if any(each.type not in _EVALUATED or _has_scripts(each) for each in condition.walk()):
                found.append(Look.NOT_EVALUATED)

    def _faults_from_above(self, item: Item, is_late: bool) -> list[Look]:
        """For a running node that behaviac sometimes resumes, and sometimes reaches from above."""
        if item.type not in COMPOSITES:
            return [Look.RETESTED] * bool(not is_late and _guards(item))
        is_stuck = _is_stuck_from_above(item, self._running(item))
        is_retested = _is_interruptible(item) or bool(_guards(item))
        return [Look.STUCK_BRANCH] * is_stuck + [Look.RETESTED] * is_retested

    def _running(self, item: Item) -> list[Item]:
        return [child for child in children(item) if self.plans[child].may_run]

    def _keep_effectors_in_order(self, branch: Item) -> None:
        plans = [self.plans[each] for each in branch.walk() if _acts_on_failure(each)]
        if any(plan.outlasts for plan in plans):
            for plan in plans:
                plan.outlasts = plan.may_run


def _has_scripts(item: Item) -> bool:
    return any(each.is_enabled and each.type != "Predicate" for each in item.attachments)


def _is_waiting_end(item: Item) -> bool:
    """An end state ends its machine at once, even if it waits."""
    return item.type in ("WaitState", "WaitFramesState") and is_on(item, "IsEndState")
