"""Opens a game of annotated files, in which the owner leads to every class, beside only parsing them."""

import json
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from tables import parser_with_all, print_table

from treewright.files import Library
from treewright.files.formats import PROJECT_FORMAT
from treewright.lua.analysis import parse
from treewright.worlds.info import declared_owner

METHOD = """
--- Does the thing, if it can.
---@param target Class{other}
---@param speed? number
---@return boolean
function M:method{n}(target, speed)
  if target.field0 > self.field{n} then self.busy = true end
  return self.busy and speed ~= nil
end
"""


def write_game(folder: Path, count: int) -> None:
    (folder / "game").mkdir()
    for number in range(count):
        other = (number + 1) % count
        lines = [f"---@class Class{number}" + f": Class{number // 10}" * bool(number)]
        lines += [f"---@field field{n} number How much of it there is." for n in range(8)]
        lines += [f"---@field next Class{other}?", "local M = {}"]
        lines += [METHOD.format(n=n, other=other) for n in range(8)]
        (folder / f"game/class{number}.lua").write_text("\n".join([*lines, "return M"]), encoding="utf-8")
    project = {"format": PROJECT_FORMAT, "annotations": ["game"], "owner": {"class": "Class0"}}
    (folder / "treewright.json").write_text(json.dumps(project), encoding="utf-8")


def seconds(work: Callable[[], object]) -> str:
    start = time.process_time()
    work()
    return f"{time.process_time() - start:.2f}"


def measure(count: int) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["TREEWRIGHT_HOME"] = str(folder / "home")
        write_game(folder, count)

        def open_game() -> None:
            owner = declared_owner(Library(folder).project)
            assert owner and owner.classes["Class1"].methods

        def only_parse() -> None:
            for path in folder.glob("game/*.lua"):
                parse(path.read_text(encoding="utf-8"))

        return {
            "Files": f"{count:,}",
            "Only parsing the Lua, s": seconds(only_parse),
            "First opening, s": seconds(open_game),
            "Later openings, s": seconds(open_game),
        }


if __name__ == "__main__":
    parser_with_all(__doc__).parse_args()
    print_table([measure(count) for count in (200, 2_000)])
