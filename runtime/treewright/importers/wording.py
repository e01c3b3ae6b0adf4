"""Every sentence that an import leaves on a node or a tree. The editor translates them."""

from enum import StrEnum
from typing import Self


class NoteKind(StrEnum):
    """In the order of the report."""

    # If, and only if, the node can behave otherwise than in the original tool.
    DIFFERS = "differs"
    # It behaves the same once the user has supplied or confirmed something.
    TODO = "todo"
    # It behaves the same, and only looks different.
    INFO = "info"


DIFFERS, TODO, INFO = NoteKind


class Look(StrEnum):
    """A sentence, and its kind unless that is INFO."""

    kind: NoteKind

    def __new__(cls, text: str, kind: NoteKind = INFO) -> Self:
        look = str.__new__(cls, text)
        look._value_, look.kind = text, kind
        return look

    PREFIX = "Import: {text}"

    NO_ROOT = "The tree has no root, so it fails until you give it one.", DIFFERS
    DISABLED_ROOT = "The root is disabled, so this sequence stands above it."
    NO_CHILDREN = "{name} has too few children to run, so it is an action that ends in {status}.", DIFFERS
    EMPTY = "{name} has no children, so it is an action that ends in {status}, as it did there."
    DETACHED = "{name} never runs this child, so it is detached."
    UNPLUGGED = "This branch is not connected to the root, so it is detached and never runs."
    MISSING_CHILD = 'The file has no node "{child}", so this stands in for it and fails.', DIFFERS
    OWN_ANCESTOR = 'The node "{child}" is its own ancestor, so this stands in for it and fails.', DIFFERS
    UNUSED = "These settings have no effect here: {settings}."
    BAD_SETTING = 'The setting {setting} is "{value}", which cannot be used, so it is now {instead}.', DIFFERS
    ODD_VALUE = "The value of {setting} is not plain JSON, so it is written another way."
    AS_TEXT = "The value of {setting} is not plain JSON, so it is now text.", DIFFERS
    UNTRANSLATED = 'Write "{source}" in Lua; until then it raises an error. It has {reason}.', DIFFERS
    NO_EQUIVALENT = "{name} needs something that only its own runtime has, so it is a type to bind.", DIFFERS
    REDEFINED = "This project has its own {name}, so it is a type to bind and not the usual one.", TODO
    RENAMED = 'The name "{name}" is taken, so the game binds this type as "{instead}".', TODO
    OTHER_TYPE = 'The project has a different "{name}", which is left as it is, so this is a "{instead}".'
    OTHER_MODULE = 'The project has a different "{name}", so this tree uses the module "{instead}".'
    SCRIPTED = (
        'The project has a type "{name}" in Lua already, so this runs that and needs no binding.',
        DIFFERS,
    )
    NO_SUBTREE = 'The subtree "{name}" was not found or cannot be read, so it is a type to bind.', DIFFERS
    RECURSIVE = 'The subtree "{name}" comes round to calling itself, so this call is a type to bind.', DIFFERS
    CHOSEN_SUBTREE = "The subtree is chosen as the game runs, so this is a type to bind.", DIFFERS
    MOVED = "Its cards overlapped where they stood, so the tree is laid out afresh."
    MOVED_BRANCH = "Detached cards overlapped where they stood, so this branch has a new place."

    WHICH_SUBTREE = (
        'Several trees are called "{name}". This runs the one in {file}; the game may use {others}.',
        DIFFERS,
    )
    WHICH_DECLARATION = (
        "{name} is declared in several ways. This follows {file}; the game may follow {others}.",
        DIFFERS,
    )
    UNREAD_COMPANION = "A file that goes with this tree was not read in full. {fault}", TODO

    REVERSED = (
        "The file looks like a dump by behavior3js, which writes children backwards, so they are "
        "turned round. Check their order.",
        TODO,
    )
    MAYBE_REVERSED = (
        "The file has no positions. If behavior3js dumped it, its children are backwards.",
        DIFFERS,
    )
    ERROR_STATUS = "There is no Error status here, so this fails, and a selector above it goes on.", DIFFERS
    LIMITER = "behavior3js and behavior3py never apply this limit. For behavior3go, turn on Enforced.", TODO
    MAX_TIME = "The time is read as milliseconds. behavior3py reads it as seconds."
    LEFT_OPEN = (
        "If a running branch interrupts this, behavior3js leaves it open until it runs again. "
        "Here it is aborted once its parent ends.",
        DIFFERS,
    )
    ENTERED_AGAIN = (
        "If this ends while a later child runs, that child is aborted. behavior3js can leave it open "
        "when the loop above comes back in the same tick.",
        DIFFERS,
    )
    EXPIRED_OPEN = (
        "When the time is up, whatever runs below is aborted. behavior3js can leave some of it open, "
        "or close another branch instead.",
        DIFFERS,
    )

    TIME_UNIT = (
        "The file does not give the unit of time, so it is read as seconds. The import can set it.",
        DIFFERS,
    )
    FROM_ZERO = "The expression is read as JavaScript, so its indexes are raised by 1 for Lua's lists."
    FROM_ONE = "The expression is read as Lua, whose lists start at 1. Check its indexes.", TODO
    MAYBE_LUA = (
        "The expression is read as JavaScript. In Lua, [0] and .length would mean something else.",
        DIFFERS,
    )
    LOST_INPUT = 'This uses the value of "{name}". By a fault, behavior3lua takes nil in its place.', DIFFERS
    STUCK_IF_ELSE = (
        "This runs at once. By a fault, behavior3lua's IfElse stalls if it starts just after a node that is "
        "still running, or at a later try of a RepeatUntil.",
        DIFFERS,
    )
    SIBLINGS_RESULT = (
        "This goes by its own child. By a fault, behavior3lua's RepeatUntil also succeeds when an earlier "
        "branch of the Parallel ends with the result that it waits for.",
        DIFFERS,
    )
    CHANGED_CONSTANT = (
        'Each Let makes "{name}" afresh. behavior3lua keeps this change in the Let itself, for all agents.',
        DIFFERS,
    )
    OVERRIDDEN = 'This is a copy of "{name}", with the changes that "{user}" makes to its nodes.'

    NO_INCLUDE = 'The included file "{name}" was not found or cannot be read.', TODO
    REPLACED = 'A later tree has the ID "{name}" too, and subtree nodes run that one.'
    ENUM = "{names}: read from the blackboard. If the host defines this as an enum, give it that value.", TODO
    SKIPPED = (
        "When this is skipped it counts as {status}, which its parent may have treated otherwise.",
        DIFFERS,
    )
    NUMBER_AS_TEXT = (
        "{names}: a whole number becomes the text 5. If it was a double there, the text was 5.000000.",
        DIFFERS,
    )
    FRACTION_CUT = (
        "{names}: text such as 1.5 keeps its fraction. If the game stored an int there, that was cut off.",
        DIFFERS,
    )
    TEXT_OR_NUMBER = (
        "{names}: this takes it as text. It was a number if an undeclared port that uses it takes one.",
        DIFFERS,
    )
    TRUTH_IN_PORT = (
        "The binding gets {name} as true or false. If the port took a number, that was 1 or 0.",
        DIFFERS,
    )
    TEXT_LOST = (
        "This stores the text. BehaviorTree.CPP 4.10 empties {name} instead, unless a port gave it a type.",
        DIFFERS,
    )
    KEY_IN_BRACES = (
        "This changes {name} itself. BehaviorTree.CPP 4.10 changes the entry whose name {name} holds.",
        DIFFERS,
    )
    UNSET_OUTER = "This clears {name} for the calling tree too. BehaviorTree.CPP leaves it there.", DIFFERS
    SKIPPED_TEST = (
        "If its first child is skipped, this takes that for success. BehaviorTree.CPP raises an error.",
        DIFFERS,
    )
    OUT_OF_REACH = "A count of {count} is more than its children. BehaviorTree.CPP raises an error.", DIFFERS
    NOT_RESET = (
        "This starts afresh each time. BehaviorTree.CPP does not always reset it under this parent, and "
        "then leaves out its pre-conditions or goes on from its last run.",
        DIFFERS,
    )
    STILL_RUNNING = (
        "This ends when it is skipped from within. BehaviorTree.CPP still takes it for running, which "
        "changes when its scripts run and when it starts afresh.",
        DIFFERS,
    )
    STAYS_OPEN = (
        "This tests its condition at each entry. BehaviorTree.CPP leaves the test out after the child was "
        "halted or skipped.",
        DIFFERS,
    )
    OWN_THREAD = (
        "A Timeout halts its child when a tick reaches it. BehaviorTree.CPP does so earlier, between ticks.",
        DIFFERS,
    )
    HALTED_SUBTREE = (
        "This subtree can be halted here. A Precondition in it then tests again, and a Timeout in it waits "
        "for a tick to reach it. In BehaviorTree.CPP they do not.",
        DIFFERS,
    )
    CATCH_ON_HALT = "The last child does not run when this is halted. Put its work in On exit.", DIFFERS
    CHANGING_COUNT = (
        "If the count drops while the child runs, the child is aborted. BehaviorTree.CPP leaves it running.",
        DIFFERS,
    )
    RECOUNTED = "This reads its count once a tick. BehaviorTree.CPP reads it after each try too.", DIFFERS
    NAV2 = "This is taken to be Nav2's {name}."
    THROTTLE = "This keeps its timer between visits. Nav2's does so only under a PipelineSequence.", DIFFERS

    NO_PREFAB = (
        'The prefab "{name}" was not found or lacks this node, so only what this file holds is here.',
        DIFFERS,
    )
    EVENT = 'An event switched to the tree "{name}" here ({settings}). Rebuild that with on_event.', DIFFERS
    ATTACHMENT = "The attachment {name} has no equivalent here. It had {settings}.", DIFFERS
    DISABLED_ATTACHMENT = "The attachment {name} is disabled, so it is left out. It had {settings}."
    PREDICATE = (
        "Its predicates are now a precondition. Check that behaviac tested them on this kind of node.",
        DIFFERS,
    )
    INSTANCE = 'The instance "{name}" is read as shared.{name}, which the game must supply.', TODO
    STATIC = "The static {name} is shared.{key}. Give all agents the same shared table.", TODO
    STATIC_WRITTEN = "{name} is static, so behaviac changed it for all agents. This changes one.", DIFFERS
    NO_OPERATOR = "behaviac's C# has no {operator} for the type {type}. Check what this should do.", DIFFERS
    NO_CAST = "The cast to {type} has no equivalent here, so the value is assigned as it is.", DIFFERS
    CAST_ROUNDS = (
        "The cast rounds, as in behaviac's C#. Its C++ cuts the fraction off, and no workspace says which.",
        DIFFERS,
    )
    CAST_OF_RESULT = (
        "The cast takes the method's result to be a number. The designer's workspace would tell.",
        DIFFERS,
    )
    UNKNOWN_TYPE = (
        "If {type} is a struct, behaviac went by its fields here. The designer's workspace would tell.",
        DIFFERS,
    )
    UNEQUAL_TO_ITSELF = "behaviac's C# finds a list or an object unequal to itself. This does not.", DIFFERS
    HUGE_WRAP = "Below zero, this wraps round to a number too large for Lua to hold exactly.", DIFFERS
    LIST_COPIED = (
        "This copies a list that is changed elsewhere. In behaviac's C# the change shows in both.",
        DIFFERS,
    )
    BY_REFERENCE = "{name} changes an argument, which Lua cannot do for numbers, text or booleans.", DIFFERS
    SKIPS_REST = (
        "This runs all its children. behaviac's C# skips the rest once a child that kept running succeeds.",
        DIFFERS,
    )
    RUNNING_OPERAND = (
        "This waits for a child that keeps running. behaviac goes on to the next one.",
        DIFFERS,
    )
    IGNORED_ATTACHMENTS = (
        "Its attachments run here. behaviac ignores them, apart from effectors when it aborts.",
        DIFFERS,
    )
    GUARDED_MACHINE = (
        "Its Update preconditions are tested once a tick. behaviac tests them again in some states.",
        DIFFERS,
    )
    STUCK_BRANCH = (
        "This goes on with a branch that keeps running. Here behaviac can stop ticking it, and never end.",
        DIFFERS,
    )
    RETESTED = (
        "While this keeps running, behaviac can test its preconditions or its interrupting condition more"
        " or less often than here.",
        DIFFERS,
    )
    NOT_EVALUATED = (
        "Its condition runs as any node does. behaviac ignores attachments there, and takes True or an "
        "action for false.",
        DIFFERS,
    )
    STARTS_AFRESH = (
        "If its parent leaves this running, it is aborted and starts afresh. behaviac resumes it.",
        DIFFERS,
    )
    SUBTREE_ABORTED = (
        "If this is interrupted, the subtree's running nodes run their effectors. In behaviac they do not.",
        DIFFERS,
    )
    MISSING_BRANCH = "The branch {name} is missing or disabled, so this stands in for it.", DIFFERS
    NO_STATE = (
        'A transition leads to the state "{name}", which is missing or disabled, so it is disabled.',
        DIFFERS,
    )
    STATES = "States and transitions are nodes here, laid out afresh; x-position keeps each state's place."
