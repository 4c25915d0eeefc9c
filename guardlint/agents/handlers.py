"""Find guardlint's own entries in an agent's settings."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from guardlint.agents.dialects import DIALECTS
from guardlint.agents.events import Event
from guardlint.system.commented_json import without_comments


def handlers_in(entries: Any, agent: str) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
    """Yield each of an event's entries that runs guardlint, with the handler in it that does."""
    for entry in _items(entries):
        handlers = entry.get("hooks", [entry]) if isinstance(entry, dict) else ()
        for handler in _items(handlers):
            is_own = re.search(rf"guardlint\W+(args\W+)?hook\W+{agent}", str(handler))
            if is_own and isinstance(handler, dict):
                yield entry, handler


def own_handlers(event: Event, agent: str) -> list[dict[str, Any]]:
    """Return the handlers that the nearest settings of an agent have for this event's moment."""
    dialect = DIALECTS[agent]
    for folder in (each for start in event.folders for each in (start, *start.parents)):
        with suppress(OSError, ValueError, KeyError, TypeError):
            text = (folder / dialect.settings_file).read_text("utf-8-sig")
            entries = json.loads(without_comments(text))["hooks"][dialect.hooks[event.moment].event]
            if found := [handler for _, handler in handlers_in(entries, agent)]:
                return found
    return []


def seconds_allowed(event: Event, agent: str) -> float | None:
    """Return how long the agent waits for this hook; None where no settings tell."""
    dialect = DIALECTS[agent]
    for handler in own_handlers(event, agent):
        limit = handler.get("timeoutSec", handler.get("timeout"))
        if isinstance(limit, int | float):
            return limit / dialect.timeout_units_per_second
        return event.dialect.usual_seconds
    return None


def _items(value: Any) -> list[Any]:
    """Settings may hold anything where a list belongs."""
    return value if isinstance(value, list) else []
