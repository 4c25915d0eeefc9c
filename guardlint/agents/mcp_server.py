"""guardlint's commands as MCP tools.

Each call runs the command in a process of its own. So it sees the lessons as they are now, gives
exactly the command's answer, and forks its workers away from this server's threads.
"""

from __future__ import annotations

import json
import sys
from collections.abc import Mapping, Sequence
from typing import Any

from anyio import run_process
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from guardlint.model import SEVERITIES
from guardlint.output.plain import unicode
from guardlint.version import __version__

# Claude Code cuts a tool's result at 25,000 tokens.
_MOST_BYTES = 40_000
_MOST_HITS = 10
_INSTRUCTIONS = (
    "guardlint holds this project's lessons: past mistakes, each with a rule and a fix. Call "
    "lessons before you write a file, check afterwards, and add_lesson once you have fixed a bug "
    "that could come back. Paths are relative to the folder that the server started in."
)


def serve() -> None:
    """Serve on stdin and stdout until the client leaves."""
    server = MCPServer("guardlint", version=__version__, instructions=_INSTRUCTIONS)
    for tool in (check, lessons, explain, search):
        server.tool(annotations=ToolAnnotations(read_only_hint=True))(tool)
    server.tool(annotations=ToolAnnotations(destructive_hint=False))(add_lesson)
    server.run()


async def check(
    paths: list[str] | None = None, select: list[str] | None = None, base: str | None = None
) -> dict[str, Any]:
    """Check files or folders, or the whole project. Each finding has the instruction that fixes it.

    `select` runs only the lessons with these ids. `base` is a git ref: only what the change since
    then brought in is reported. `passed` is the verdict.
    """
    status, report = await _run("check", {"select": select, "base": base}, paths or ())
    report["findings"].sort(key=lambda finding: SEVERITIES.index(finding["severity"]))
    return _capped({"passed": status == 0, **report}, "findings")


async def lessons(path: str) -> dict[str, Any]:
    """List the lessons that apply to a file, advice included. The file need not exist yet."""
    return _capped((await _run("lessons", {"for": path}))[1], "lessons")


async def explain(id: str) -> dict[str, Any]:
    """Give one lesson in full: its story, its instruction, and its bad and good examples."""
    return (await _run("explain", {}, [id]))[1]


async def search(
    pattern: str, paths: list[str] | None = None, language: str | None = None
) -> dict[str, Any]:
    """Find code that matches a pattern: code with holes, such as `$X.rowCount` or `sleep(...)`."""
    _, report = await _run("search", {"language": language}, [pattern, *(paths or ())])
    return _capped(report, "findings")


async def add_lesson(
    bad: list[str] | None = None,
    good: list[str] | None = None,
    from_commit: str | None = None,
    pattern: str | None = None,
    rule: str | None = None,
    advice: str | None = None,
    paths: list[str] | None = None,
    spare: list[str] | None = None,
    language: str | None = None,
    id: str | None = None,
    title: str | None = None,
    instruction: str | None = None,
    candidate: int = 1,
    dry_run: bool = False,
) -> dict[str, Any]:
    """Turn a fixed mistake into a lesson, and write it to the playbook. None is ever overwritten.

    Give `bad` and `good` code, or the commit of the fix, or a `pattern`, or `advice` that has no
    rule; with none of those it learns from the uncommitted fix under `paths`. `spare` is code that
    must stay unflagged. `dry_run` gives the ranked candidates and writes nothing; `candidate`
    picks one of them. Each is `sure` or `doubtful`, with its evidence.

    `rule` is a whole rule of your own as YAML, such as "match: f(...)\\nnot: f(..., timeout=$_)". It
    is proved on the commit or the examples: `missed` has the edits that it does not explain, and
    `hits` what else it flags. Try it with `dry_run` until both are right.
    """
    options = {
        "bad": bad,
        "good": good,
        "from-commit": from_commit,
        "pattern": pattern,
        "rule": None if rule is None else "-",
        "advice": advice,
        "not": spare,
        "language": language,
        "id": id,
        "title": title,
        "instruction": instruction,
        "candidate": str(candidate),
        "dry-run": dry_run,
    }
    _, result = await _run("add-lesson", options, paths or (), rule or "")
    for each in result["candidates"]:
        del each["hits"][_MOST_HITS:], each["missed"][_MOST_HITS:]
    return _capped(result, "candidates")


async def _run(
    command: str, options: Mapping[str, object], operands: Sequence[str] = (), stdin: str = ""
) -> tuple[int, dict[str, Any]]:
    """Return a command's exit code and JSON. No value can be taken for an option."""
    words = [command, "--format=json"]
    for name, given in options.items():
        values = given if isinstance(given, list) else [] if given in (None, False) else [given]
        words += [f"--{name}" if value is True else f"--{name}={value}" for value in values]
    if operands:
        words += ["--", *operands]
    try:
        # With -P, a file of the project cannot stand in for one of guardlint's modules.
        python = [sys.executable, "-P", "-m", "guardlint"]
        done = await run_process([*python, *words], input=f"{stdin}\n".encode(), check=False)
    except (OSError, ValueError) as error:
        raise ToolError(f"these arguments cannot be passed to guardlint: {error}") from None
    if not done.stdout:
        raise ToolError(done.stderr.decode(errors="replace").strip()[-_MOST_BYTES:])
    return done.returncode, _sendable(json.loads(done.stdout))


def _sendable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sendable(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_sendable, value))
    return unicode(value) if isinstance(value, str) else value


def _capped(result: dict[str, Any], key: str) -> dict[str, Any]:
    """Keep the start of a list that is too long, and count the rest."""
    size = 0
    for count, item in enumerate(result[key]):
        size += len(json.dumps(item, indent=2))
        if size > _MOST_BYTES and count:
            left = f"{len(result[key]) - count} more {key}. Ask about fewer paths to see them."
            return {**result, key: result[key][:count], "left_out": left}
    return result
