"""Keeps watching the same creature or player when the world gives it another tree, and so a new agent."""

from __future__ import annotations

from treewright_editor.preview.runner import Runner


def follow_successors(runner: Runner) -> None:
    session = runner.session
    # Agents already followed to a successor. If the user picks one again, it is to see its past.
    left: set[int] = set()

    def follow() -> None:
        watched = session.info
        if not (session.in_preview and watched and watched.gone) or watched.id in left:
            return
        for agent in session.history.agents.values():
            if agent.name == watched.name and agent.id > watched.id and not agent.gone:
                left.add(watched.id)
                runner.show_agent(agent.id)
                return

    session.began.connect(left.clear)
    session.agents_changed.connect(follow)
