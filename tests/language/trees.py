"""Checks and exports small trees, given as the JSON of their files, and runs Lua against them."""

from importlib import import_module

from tests.files.making import bundle
from treewright.exporting import export_bundle


def export(root, project=None, subtrees=None, modules=None, debug=False, **keys):
    whole = bundle(root, project, subtrees, **{"name": "Guard"} | keys)
    whole.module_sources = modules or {}
    return export_bundle(whole, debug).source


def run(lua_name, program, **exports):
    """What the program returns. Each export is a local of that name, and `say` adds to `said()`."""
    lua = import_module(f"lupa.{lua_name}").LuaRuntime(unpack_returned_tuples=True)
    preamble = (
        f"local {', '.join(exports)} = ... local log = {{}} "
        "function say(text) log[#log + 1] = tostring(text) end "
        'local function said() local all = table.concat(log, ", ") log = {} return all end '
    )
    return lua.execute(preamble + program, *(lua.execute(source) for source in exports.values()))
