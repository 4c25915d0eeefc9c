"""Find what a change loosened in the scripts and targets that a verifier runs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from posixpath import basename, join, normpath

from guardlint.ratchet.change.difference import Difference, Loosening
from guardlint.ratchet.change.tools.commands import Command, commands
from guardlint.ratchet.change.tools.loosened import leaving_out, looser
from guardlint.ratchet.change.tools.settings import Setting, matches, options
from guardlint.syntax.tools import Tool

# These check nothing.
_IDLE = (
    r"echo|printf|true|:|exit|set|export|fi|done|esac|}|rm|rimraf|mkdir|cp|mv|touch|sleep|cat|tee"
    r"|tail|head|trap|for|\[+|test"
)
_CHECKING = r"(?i)test|spec|lint|check|verify|clippy"
# What follows these options is not what is checked.
_TAKES_A_PATH = r"-c|-p|--[\w-]*(?:config|cov|project|dir|require|import|setup)[\w-]*"
_INSPECTS = r"--help|--version|--no-run"


def loosened_scripts(
    change: Difference, tools: Sequence[Tool], verifier: str, line: str
) -> Iterator[Loosening]:
    """Compare what one line ran at the base with what it runs now."""
    files = change.now.project.files
    before, after = commands(change.then.project.files, line), commands(files, line)
    busy = [each for each in before if not _is_idle(each)]
    checks = [each for each in busy if _tool(each, tools) or re.search(_CHECKING, _head(each))]
    for old in checks or busy[-1:]:
        # A package that is gone needs no check.
        if not old.path or old in after or not _has_folder(change, old.folder):
            continue
        heirs = _heirs(old, before, after, tools)
        faults = [list(_faults(change, old, new, _tool(old, tools))) for new in heirs]
        if all(faults):
            new = heirs[0] if heirs else old
            what = f"now has {faults[0][0]}" if heirs else "no longer runs"
            detail = f"behind the verifier `{verifier}`, `{' '.join(old.words)}` {what}"
            yield Loosening(
                new.path or old.path, Setting(new.path, "", new.words[0]).line(files), detail
            )


def is_run_by(tool: Tool, command: Command) -> bool:
    line = " ".join(map(basename, command.words))
    return not _is_idle(command) and bool(
        re.search(rf"(?<!\S)(?:{tool.command})(?:\.[cm]?js)?(?!\S)", line)
    )


def _is_idle(command: Command) -> bool:
    return re.fullmatch(_IDLE, basename(command.words[0])) is not None


def _tool(command: Command, tools: Sequence[Tool]) -> Tool | None:
    return next((each for each in tools if is_run_by(each, command)), None)


def _head(command: Command) -> str:
    """Return the words that say which program this is."""
    return " ".join([word for word in command.words if not word.startswith("-")][:2])


def _has_folder(change: Difference, folder: str) -> bool:
    return not folder or any(name.startswith(f"{folder}/") for name in change.jobs_now)


def _heirs(
    old: Command, before: Sequence[Command], after: Sequence[Command], tools: Sequence[Tool]
) -> list[Command]:
    """Return the commands that may do an old one's work: the same program, or a new one of its kind."""
    tool = _tool(old, tools)
    known = {(each.folder, each.words) for each in before} - {(old.folder, old.words)}
    fresh = [each for each in after if (each.folder, each.words) not in known]
    same = [
        each
        for each in fresh
        if (_tool(each, tools) is tool if tool else _head(each) == _head(old))
    ]
    if same:
        return [each for each in same if each.folder == old.folder] or same
    others = ((each, _tool(each, tools)) for each in fresh)
    return [
        each for each, its in others if its and its.kind == (tool.kind if tool else "test runner")
    ]


def _faults(change: Difference, old: Command, new: Command, tool: Tool | None) -> Iterator[str]:
    yield from sorted(new.excuses - old.excuses) if len(new.excuses) > len(old.excuses) else ()
    yield from (f"`{x}`" for x in new.words if re.fullmatch(_INSPECTS, x) and x not in old.words)
    if tool and is_run_by(tool, new):
        yield from _narrowings(change, old, new, tool)


def _narrowings(change: Difference, old: Command, new: Command, tool: Tool) -> Iterator[str]:
    was, now = (_options(tool, each) for each in (old, new))
    yield from (f"looser options: {what}" for _, what in looser(tool, was, now))
    known = {each[1:] for each in was}
    for each in now:
        if each[1:] not in known and (each.is_a(tool.picks) or each.is_a(tool.drops)):
            yield f"the filter `{each.key} {each.value}`"
        elif each[1:] not in known and "::" in each.value and each.is_a(tool.leaves_out):
            yield f"`{each.key} {each.value}`"
    paths_was, paths_now = (_paths(change, tool, each) for each in (old, new))
    for name in _own_files(change, tool):
        was_read = not leaving_out(tool, was, name) and _reaches(tool, paths_was, name)
        if was_read and (leaving_out(tool, now, name) or not _reaches(tool, paths_now, name)):
            yield f"arguments that leave out {name}"
            return


def _own_files(change: Difference, tool: Tool) -> Iterator[str]:
    """Yield the files of the base that the tool can read, and that are still there."""
    for name, job in change.jobs_now.items():
        tests = job.language.tests if job.language and name in change.jobs_then else None
        if (
            tests
            and tool in tests.tools
            and (tool.kind != "test runner" or re.search(tests.collected, name))
        ):
            yield name


def _arguments(tool: Tool, command: Command) -> Sequence[str]:
    """Return the words after the tool's name, so that the `-m` of `python -m` is not its own."""
    ends = range(1, len(command.words) + 1)
    end = next(at for at in ends if is_run_by(tool, command._replace(words=command.words[:at])))
    return command.words[end:]


def _options(tool: Tool, command: Command) -> list[Setting]:
    return list(options(join(command.folder, "command"), _arguments(tool, command)))


def _paths(change: Difference, tool: Tool, command: Command) -> list[Setting]:
    """Return the arguments that name source files, or folders of them."""
    words, place = _arguments(tool, command), join(command.folder, "command")
    listing = "|".join(filter(None, (tool.leaves_out, tool.picks, tool.drops, _TAKES_A_PATH)))
    own = [
        n
        for n, job in change.jobs_then.items()
        if job.language and tool in job.language.tests.tools
    ]
    found = []
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and not Setting(place, before, "").is_a(listing):
            path = Setting(place, "", normpath(word.partition("::")[0].removesuffix("...")))
            if any(matches(tool._replace(expressions=""), path, name) for name in own):
                found.append(path)
    return found or [Setting(place, "", ".")]


def _reaches(tool: Tool, paths: Sequence[Setting], name: str) -> bool:
    return any(matches(tool._replace(expressions=""), path, name) for path in paths)
