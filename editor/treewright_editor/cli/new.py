"""`treewright new`: start a project."""

from __future__ import annotations

import argparse
from pathlib import Path

from treewright.files.game_lua.survey import Game, survey_game
from treewright.files.starter import Start, create_project
from treewright.problems import TreeError, did_you_mean
from treewright.project import LUA_VERSIONS
from treewright.worlds.info import installed_worlds
from treewright_editor.i18n import tr

_MOST_LISTED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add, source = parser.add_argument, parser.add_mutually_exclusive_group().add_argument
    add("folder", type=Path, metavar="DIR", help=tr("the project's folder; made if it is missing"))
    source("--game", type=Path, metavar="FOLDER", help=tr("use this game's annotations and node files"))
    source("--world", metavar="NAME", help=tr("use this world as a stand-in for your game, such as arena"))
    source("--sample", choices=installed_worlds(), help=tr("start from a copy of this world's sample"))
    add("--owner", metavar="CLASS", help=tr("with --game: the annotated class that trees drive"))
    add("--lua", choices=LUA_VERSIONS, help=tr("the Lua that the game runs"))


def run(args: argparse.Namespace) -> int:
    if args.owner and not args.game:
        raise TreeError(tr("--owner needs --game, the folder in which the class is annotated"))
    game = survey_game(args.game) if args.game else None
    if args.sample and args.lua:
        raise TreeError(tr("a sample is copied as it is; leave out --lua"))
    start = Start(args.world or "", game, _owner(game, args.owner) if game else "", args.lua or "")
    create_project(args.folder, args.sample or "", start)
    if game:
        found = tr("Annotated classes: {classes}. Types in node files: {types}.")
        print(found.format(classes=len(game.classes), types=game.node_count))
    print(tr('Started a project in {folder}. Open it with: treewright "{folder}"').format(folder=args.folder))
    return 0


def _owner(game: Game, wanted: str | None) -> str:
    names = [each.name for each in game.classes]
    if wanted in names or (wanted is None and len(names) < 2):
        return wanted or "".join(names)
    listed = ", ".join(names[:_MOST_LISTED]) + "…" * (len(names) > _MOST_LISTED)
    if wanted is None:
        raise TreeError(tr("say with --owner which class the trees drive: {names}").format(names=listed))
    message = tr('the game annotates no class "{name}"').format(name=wanted)
    raise TreeError(message + (tr(did_you_mean(wanted, names)) or (f": {listed}" if names else "")))
