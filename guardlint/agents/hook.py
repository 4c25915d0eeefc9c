"""Answer one event of a coding agent."""

from __future__ import annotations

from guardlint.agents.dialects import Answer
from guardlint.agents.events import Event
from guardlint.agents.handlers import own_handlers, seconds_allowed


def answer(agent: str, event: Event) -> Answer:
    """Each moment is imported on its own, since the agent waits after every edit and command."""
    # An agent that runs another's hooks as well as its own needs only one answer.
    if event.sender != agent and own_handlers(event, event.sender):
        return Answer()
    if event.moment == "edit":
        from guardlint.agents.after_edit import after_edit

        return after_edit(event)
    if event.moment == "shell":
        from guardlint.agents.before_shell import before_shell

        return before_shell(event)
    from guardlint.agents.at_stop import at_stop

    return at_stop(event, seconds_allowed(event, agent))
