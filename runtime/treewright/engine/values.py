"""Values crossing between Python and Lua, and the rule on what a script may see of Python."""

from __future__ import annotations

import inspect
import io
import numbers
import os
import types
from collections import deque
from collections.abc import Callable, Iterator, Mapping, MutableMapping, MutableSet, Set
from typing import Any

from treewright.engine.linked import link

PLAIN = frozenset({type(None), bool, int, float, str, bytes})
_FUNCTIONS = (types.FunctionType, types.MethodType, types.BuiltinFunctionType)


class HostOnly:
    """Scripts may not hold an object of this class, even if an owner offers it under a public name."""

    __slots__ = ()


# Their public names (gi_frame, f_globals, mro) lead to the rest of the interpreter, or to files.
_INTERNAL = (
    HostOnly, type, io.IOBase, types.ModuleType, types.FrameType, types.CodeType, types.TracebackType,
    types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType, types.CellType,
)  # fmt: skip


class LuaValue:
    """A Python object that stands for a Lua value, and turns back into it."""

    __slots__ = ("_bridge", "_value")
    _bridge: Bridge
    _value: Any

    def __init__(self, bridge: Bridge, value: Any) -> None:
        object.__setattr__(self, "_bridge", bridge)
        object.__setattr__(self, "_value", value)


class Function(LuaValue):
    """A Lua function, with its arguments and results converted."""

    __slots__ = ()

    def __call__(self, *arguments: Any) -> Any:
        result = self._value(*map(self._bridge.to_lua, arguments))
        convert = self._bridge.to_python
        return tuple(map(convert, result)) if isinstance(result, tuple) else convert(result)


class Table(LuaValue, MutableMapping[Any, Any]):
    """A live view of a Lua table, by item or by attribute. As in Lua, a missing key reads as None.

    A change to a list or dict that was read from it reaches the table too.
    """

    __slots__ = ()

    def __getitem__(self, key: Any) -> Any:
        return self._bridge.to_python(self._value[self._bridge.to_lua(key)], linked=True)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._value[self._bridge.to_lua(key)] = self._bridge.to_lua(value)

    def __delitem__(self, key: Any) -> None:
        self[key] = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    __setattr__ = __setitem__

    def __contains__(self, key: object) -> bool:
        return self._value[self._bridge.to_lua(key)] is not None

    def __iter__(self) -> Iterator[Any]:
        return iter(sorted(map(self._bridge.to_python, self._value), key=_order))

    def __len__(self) -> int:
        return sum(1 for _ in self._value)

    def __repr__(self) -> str:
        return repr(dict(self))

    def get(self, key: Any, default: Any = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401 (this is `get`)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        self[key] = self.get(key, default)
        return self[key]

    def pop(self, key: Any, default: Any = None) -> Any:
        value, self[key] = self.get(key, default), None
        return value


def _order(key: Any) -> tuple[int, Any]:
    """Lua's own order of keys differs from run to run."""
    return (0, key) if isinstance(key, int | float) else (1, key) if isinstance(key, str) else (2, 0)


class Bridge(HostOnly):
    """Copies dicts, lists and tables across; lets Lua use the public names of any other object."""

    def __init__(
        self, runtime: Any, lua_type: Callable[[Any], str | None], start: Callable[..., Any]
    ) -> None:
        self._table_from = runtime.table_from
        self._lua_type = lua_type
        self._table_class = type(runtime.table())
        self._lent: dict[int, Any] = {}
        self._live_mappings: set[int] = set()
        # The last exception that Python code raised under a script.
        self.raised: BaseException | None = None
        self.lua = start(
            self._get, self._set, self._call, self._call_method, self._entries, self._write_back,
            self._lent.clear,
        )  # fmt: skip
        self._failed, self._shape, self._wrap = self.lua["FAILED"], self.lua["shape"], self.lua["wrap"]

    def to_lua(self, value: Any) -> Any:
        return value if type(value) in PLAIN else self._to_lua(value, {}, lend=False)

    def by_reference(self, value: Any) -> Any:
        """Like to_lua, but a dict is not copied: scripts read and write the dict itself."""
        if isinstance(value, Mapping) and not isinstance(value, LuaValue):
            self._live_mappings.add(id(value))
            return self._wrap(id(value), value)
        return self.to_lua(value)

    def _to_lua(self, value: Any, made: dict[int, Any], lend: bool) -> Any:
        if type(value) in PLAIN:
            return value
        if isinstance(value, LuaValue) and value._bridge is self:
            return value._value
        if isinstance(value, list | tuple | Mapping | deque | Set) and not hasattr(value, "_fields"):
            return self._table(value, made, lend)
        if self._lua_type(value):
            return value
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, numbers.Real):
            return int(value) if isinstance(value, numbers.Integral) else float(value)
        if isinstance(value, _INTERNAL) or type(value).__module__.startswith("lupa"):
            raise TypeError(f"a {type(value).__name__} cannot be given to a script")
        if isinstance(value, _FUNCTIONS):
            return self.lua["wrap_function"](id(value), value)
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if hasattr(type(value), "__array_interface__"):
            if lend and getattr(value, "shape", None):
                return self._table(value, made, lend)
            return self._to_lua(value.tolist(), made, lend=False)
        return self._wrap(id(value), value)

    def _table(self, container: Any, made: dict[int, Any], lend: bool) -> Any:
        identity = id(container)
        if identity in made:
            return made[identity][0]
        if identity in self._live_mappings:
            if (stand_in := self.lua["find"](identity)) is not None:
                return stand_in
            self._live_mappings.remove(identity)
        keyed = isinstance(container, Mapping)
        items: Any = sorted(container, key=_order) if isinstance(container, Set) else container
        if hasattr(type(container), "__array_interface__"):
            # Rows are views, so a write to one reaches the array.
            items = container.tolist() if container.ndim == 1 else list(container)
        flat = PLAIN.issuperset(map(type, items)) and (
            not keyed or PLAIN.issuperset(map(type, items.values()))
        )
        table = self._table_from(items if flat else ())
        # The container is kept too, so that its id cannot pass to another.
        made[identity] = table, container
        if not flat:
            for key, item in items.items() if keyed else enumerate(items, 1):
                table[self._to_lua(key, made, lend)] = self._to_lua(item, made, lend)
        if lend:
            self.lua["lend"](table, container, not isinstance(container, list | dict | deque))
        return table

    def to_python(self, value: Any, linked: bool = False) -> Any:
        """A table becomes a list if its keys are 1 to n, else a dict. One with a metatable stays live."""
        if type(value) in PLAIN:
            return value
        made: dict[str, Any] = {}
        unfilled: list[tuple[Any, Any]] = []
        result = self._begin(value, made, unfilled, linked)
        while unfilled:
            table, container = unfilled.pop()
            try:
                pairs = list(table.items())
            except UnicodeDecodeError:
                pairs = list(self.lua["decodable"](table).items())
            is_list = isinstance(container, list)
            if len(pairs) > 1 and not is_list:
                pairs.sort(key=lambda pair: _order(pair[0]))
            put: Any = list.__setitem__ if is_list else dict.__setitem__
            for key, item in pairs:
                converted = item if type(item) in PLAIN else self._begin(item, made, unfilled, linked)
                put(container, key - 1 if is_list else self._key(key), converted)
        return result

    def _stored(self, value: Any, old: Any) -> Any:
        """What replaces `old` in a field. An empty table does not say whether it is a list."""
        new = self.to_python(value)
        if type(new) is dict and not new and type(old) in (list, deque):
            return type(old)()
        return new

    def _share(self, table: Any, container: Any) -> None:
        """A script that has stored a table in a field may go on filling it, as it could in Lua."""
        pending = [(table, container)]
        while pending:
            table, container = pending.pop()
            if type(table) is not self._table_class or type(self._shape(table)[0]) is not int:
                continue
            self.lua["lend"](table, container)
            self._lent[id(container)] = table, container
            pairs = container.items() if isinstance(container, dict) else enumerate(container, 1)
            pending += [(table[key], item) for key, item in pairs if type(item) in (list, dict)]

    def _begin(self, value: Any, made: dict[str, Any], unfilled: list[tuple[Any, Any]], linked: bool) -> Any:
        is_table = type(value) is self._table_class
        if not is_table and self._lua_type(value) != "function":
            return value
        shape, detail = self._shape(value)
        if shape == "object":
            return detail
        if shape == "live":
            return Table(self, value) if is_table else Function(self, value)
        if detail not in made:
            empty: Any = [None] * shape if shape else {}
            made[detail] = link(empty, value, self.to_lua) if linked else empty
            unfilled.append((value, made[detail]))
        return made[detail]

    def _key(self, key: Any) -> Any:
        if type(key) is self._table_class:
            shape, detail = self._shape(key)
            if shape == "object" and type(detail).__hash__ is not None:
                return detail
        return key

    def binding(self, function: Callable[..., Any], agent: Callable[[], Any]) -> Any:
        """A Python function as a bound node's script. It may leave out trailing parameters."""
        wanted = _positional_count(function)

        def bound(owner: Any, args: Any, state: Any, _agent: Any, *more: Any) -> Any:
            try:
                given = [self.to_python(owner)]
                if wanted > 1:
                    given.append(self.to_python(args))
                if wanted > 2:
                    rest = [Table(self, it) if type(it) is self._table_class else it for it in (state, *more)]
                    given += [rest[0], agent(), *rest[1:]]
                return self._results(function(*given[:wanted]))
            except BaseException as error:
                return self._failed, self._blame(error)

        return self.lua["binding"](bound)

    # Lua calls what follows. Nothing may raise through it: the exception would reach the script as an
    # object, and lupa would raise it again at the next unrelated error.

    def _blame(self, error: BaseException) -> str:
        self.raised = error
        return f"{type(error).__name__}: {error}".encode(errors="replace").decode()

    def _get(self, owner: Any, key: Any) -> Any:
        try:
            if isinstance(owner, dict) or (id(owner) in self._live_mappings and isinstance(owner, Mapping)):
                value = owner.get(self.to_python(key))
            elif type(key) is not str:
                value = owner[key - 1] if isinstance(owner, tuple) and 0 < key <= len(owner) else None
            elif key[:1] == "_":
                return None
            else:
                value = getattr(owner, key, None)
            if type(value) in PLAIN:
                return value
            if isinstance(value, _FUNCTIONS) and getattr(value, "__self__", None) is owner:
                return None, "method" if hasattr(type(owner), key) else "callable"
            return self._to_lua(value, self._lent, lend=True)
        except BaseException as error:
            return self._blame(error), "failed"

    def _set(self, owner: Any, key: Any, value: Any, share: bool = True) -> str | None:
        try:
            stored, is_plain = value, type(value) in PLAIN
            if not isinstance(owner, MutableMapping):
                if type(key) is not str or key[:1] == "_":
                    return f'"{key}" is not a public name'
                if not is_plain:
                    stored = self._stored(value, getattr(owner, "__dict__", {}).get(key))
                setattr(owner, key, stored)
            elif value is None:
                owner.pop(self.to_python(key), None)
            else:
                key = self.to_python(key)
                stored = owner[key] = self._stored(value, owner.get(key))
            if share and not is_plain:
                self._share(value, stored)
        except BaseException as error:
            return self._blame(error)
        return None

    def _call(self, function: Any, *arguments: Any) -> Any:
        try:
            return self._results(function(*map(self.to_python, arguments)))
        except BaseException as error:
            return self._failed, self._blame(error)

    def _call_method(self, owner: Any, name: str, *arguments: Any) -> Any:
        try:
            return self._results(getattr(owner, name)(*map(self.to_python, arguments)))
        except BaseException as error:
            return self._failed, self._blame(error)

    def _results(self, result: Any) -> Any:
        if type(result) in PLAIN:
            return result
        return tuple(map(self.to_lua, result)) if type(result) is tuple else self.to_lua(result)

    def _entries(self, owner: Any) -> Any:
        """What `pairs` goes through: a dict's items, or an object's public data."""
        if isinstance(owner, Mapping):
            names = list(owner)
        else:
            slots = (name for kind in type(owner).__mro__ for name in getattr(kind, "__slots__", ()))
            names = [*getattr(owner, "__dict__", ()), *slots]
        found = ((name, self._get(owner, name)) for name in names if type(name) in PLAIN)
        return self._table_from({name: value for name, value in found if type(value) is not tuple})

    def _write_back(self, container: Any, table: Any, keys: Any, before: Any, is_old: bool) -> str | None:
        """Gives the reason if the changes at `keys` cannot be made. An old table is from an earlier tick."""
        try:
            changed = list(keys.values())
            if isinstance(container, MutableMapping):
                problems = [self._set(container, key, table[key], share=False) for key in changed]
                return next(filter(None, problems), None)
            self._write_items(container, table, changed, before, is_old)
        except BaseException as error:
            return self._blame(error)
        return None

    def _write_items(self, container: Any, table: Any, keys: list[Any], before: Any, is_old: bool) -> None:
        kind, is_array = type(container).__name__, hasattr(type(container), "__array_interface__")
        if not (is_array or isinstance(container, list | deque | MutableSet)):
            raise TypeError(f"a script changed a field's {kind}, which cannot change; assign the field")
        for key in keys:
            if table[key] is not None and not (type(key) is int and 0 < key <= len(table)):
                raise TypeError(f"a script set [{key!r}] in a field's {kind}, which has no such place")
        items, old = ([self.to_python(it[at + 1]) for at in range(len(it))] for it in (table, before))
        if is_array:
            if len(items) != len(container):
                raise ValueError("a script changed the length of a field's array; assign the field instead")
            for key in keys:
                if container.dtype.kind in "iu" and type(item := items[key - 1]) is float and item % 1:
                    raise ValueError(f"a script put {item} in a field's array of whole numbers")
            places = [key - 1 for key in keys]
            container[places] = [items[place] for place in places]
        elif isinstance(container, MutableSet):
            container -= set(old) - set(items)
            container |= set(items) - set(old)
        elif is_old and min(keys) > len(old):
            container.extend(items[len(old) :])
        elif is_old and not (len(old) == len(container) and all(map(_is_same, old, container))):
            raise ValueError(
                f"a script changed a {kind} that it kept from an earlier tick, and that has changed in "
                "Python since; read the field again"
            )
        else:
            container.clear()
            container.extend(items)


def _is_same(lent: Any, present: Any) -> bool:
    return lent is present or (lent == present) is True


def _positional_count(function: Callable[..., Any]) -> int:
    try:
        kinds = [parameter.kind for parameter in inspect.signature(function).parameters.values()]
    except (TypeError, ValueError):
        kinds = [inspect.Parameter.VAR_POSITIONAL]
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return 5
    return sum(kind < inspect.Parameter.VAR_POSITIONAL for kind in kinds)
