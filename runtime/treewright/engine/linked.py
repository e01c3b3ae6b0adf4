"""Lists and dicts read from a Lua table, which pass each change on to that table."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, SupportsIndex


class Linked:
    _table: Any
    _to_lua: Callable[[Any], Any]

    def _lua(self, item: Any) -> Any:
        """What was read from the table goes back as itself, since a script may hold it too."""
        return (
            item._table if isinstance(item, Linked) and item._to_lua == self._to_lua else self._to_lua(item)
        )

    def extend(self: Any, items: Iterable[Any]) -> None:
        for item in list(items):
            self.append(item)

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        """A copy or a pickle is an ordinary list or dict, with no link to Lua."""
        if isinstance(self, dict):
            return dict, (), None, None, iter(self.items())
        assert isinstance(self, list)
        return list, (), None, iter(self)


def _list_change(change: Callable[..., Any]) -> Any:
    def method(self: LinkedList, /, *arguments: Any, **options: Any) -> Any:
        result = change(self, *arguments, **options)
        items = [*map(self._lua, self), *[None] * (len(self._table) - len(self))]
        for index, item in enumerate(items, 1):
            self._table[index] = item
        return result

    return method


def _dict_change(change: Callable[..., Any]) -> Any:
    def method(self: LinkedDict, /, *arguments: Any, **options: Any) -> Any:
        before = dict(self)
        result = change(self, *arguments, **options)
        for key in before | self:
            if before.get(key) is not self.get(key):
                self._table[self._to_lua(key)] = self._lua(self.get(key))
        return result

    return method


class LinkedList(Linked, list[Any]):
    __setitem__, __delitem__ = _list_change(list.__setitem__), _list_change(list.__delitem__)
    __iadd__, __imul__ = _list_change(list.__iadd__), _list_change(list.__imul__)
    insert, pop, remove = _list_change(list.insert), _list_change(list.pop), _list_change(list.remove)
    clear, sort, reverse = _list_change(list.clear), _list_change(list.sort), _list_change(list.reverse)

    def append(self, item: Any) -> None:
        self._table[len(self._table) + 1] = self._lua(item)
        super().append(item)


class LinkedDict(Linked, dict[Any, Any]):
    __delitem__, __ior__ = _dict_change(dict.__delitem__), _dict_change(dict.__ior__)
    pop, popitem = _dict_change(dict.pop), _dict_change(dict.popitem)
    clear, update = _dict_change(dict.clear), _dict_change(dict.update)

    def __setitem__(self, key: Any, item: Any) -> None:
        self._table[self._to_lua(key)] = self._lua(item)
        super().__setitem__(key, item)

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if key not in self:
            if type(default) in (list, dict):
                default = link(default, self._to_lua(default), self._to_lua)
            self[key] = default
        return self[key]

    # An empty table reads as a dict, though it may be meant as a list.
    def append(self, item: Any) -> None:
        self[len(self._table) + 1] = item


def link(items: list[Any] | dict[Any, Any], table: Any, to_lua: Callable[[Any], Any]) -> Any:
    linked = LinkedList(items) if isinstance(items, list) else LinkedDict(items)
    linked._table, linked._to_lua = table, to_lua
    return linked
