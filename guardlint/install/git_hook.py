"""Plan the pre-push hook, beside whatever hooks a repository already has."""

from __future__ import annotations

import os
import re
import shlex
from pathlib import Path

from guardlint.install import lefthook
from guardlint.install.launcher import launcher
from guardlint.install.plan import Plan, missing_newline
from guardlint.model import GuardlintError
from guardlint.system.git import own_path, top_level
from guardlint.system.state import state_folder

_SHEBANG = "#!/bin/sh\n"
_SHELL = re.compile(rb"#!\s*\S*(/|/env\s+(-S\s+)?)(ba|da|k|z)?sh\b")
# husky 8's `_/husky.sh` runs the whole script again, so the block goes after that line.
# husky 4's `husky.sh` never returns.
_OPENING = re.compile(r"(#!.*\n?)?((.*\n)*?\. .*_/husky\.sh.*\n?)?")
# It comes first, as the rest of a hook may `exit` or `exec`, and hands git's input on to the rest.
_BLOCK = """\
{marker}
guardlint_refs=$(cat)
printf '%s\\n' "$guardlint_refs" | ({command} "$@") || exit 1
[ -z "$guardlint_refs" ] || exec <<GUARDLINT_REFS
$guardlint_refs
GUARDLINT_REFS
# guardlint: end
"""
_EARLIER = "pre-push.before-guardlint"
_CALL_EARLIER = f"""\
earlier="$(dirname "$0")/{_EARLIER}"
[ ! -x "$earlier" ] || exec "$earlier" "$@"
"""


def plan_git_hook(plan: Plan) -> None:
    top = top_level(plan.root)
    if top is None:
        raise GuardlintError(
            "a git hook needs a repository, and this folder is in none. Run `git init`."
        )
    hooks = own_path(top, "--git-path", "hooks")
    git_folder = state_folder(top).parent
    below = plan.root.relative_to(top)
    enter = f"cd {shlex.quote(f'./{below}')} && " if below.parts else ""
    private, tracked = (hooks.resolve().is_relative_to(each) for each in (git_folder, top))
    command = f"{enter}{launcher(top, shared=True)} hook pre-push"
    marker = "# guardlint: judge the commits being pushed"
    if below.parts:
        marker += f" ({str(below)!r})"
    if config := lefthook.config_file(top):
        name = re.sub(r"\W+", "-", f"guardlint {below}").strip("-")
        lefthook.plan_script(plan, config, name, command)
    elif hooks.is_relative_to(top / ".husky") or (private and (top / ".husky").is_dir()):
        _plan_script(plan, top / ".husky/pre-push", marker, command, husky=True)
        if private:
            plan.notes.append("husky is not active in this clone. Run `npx husky`.")
    elif private:
        command = f"{enter}{launcher(top, shared=False)} hook pre-push"
        _plan_script(plan, hooks / "pre-push", marker, command)
    elif tracked:
        _plan_script(plan, hooks / "pre-push", marker, command)
    else:
        # Other repositories may use this folder too, and did not ask for guardlint.
        here = f'[ "$(git rev-parse --git-common-dir)" -ef {shlex.quote(str(git_folder))} ]'
        command = f"{here} || exit 0; {enter}{launcher(top, shared=False)} hook pre-push"
        _plan_script(plan, hooks / "pre-push", f"{marker} from {str(top)!r}", command)


def _plan_script(plan: Plan, path: Path, marker: str, command: str, husky: bool = False) -> None:
    block = _BLOCK.format(marker=marker, command=command)
    data = path.read_bytes() if path.is_file() else b""
    if marker.encode() in data.splitlines():
        pass
    elif not os.path.lexists(path):
        plan.write(path, _SHEBANG + block)
    elif husky or _takes_a_block(path, data):
        text = plan.read(path)
        opening = found[0] if (found := _OPENING.match(text)) else ""
        plan.write(path, opening + missing_newline(opening) + block + text[len(opening) :])
    else:
        earlier = path.with_name(_EARLIER)
        if os.path.lexists(earlier):
            cause = f"it would have to become {_EARLIER}, which exists. Keep one of the two."
            raise GuardlintError(cause, plan.name(path))
        plan.moves[path] = earlier
        plan.texts[path] = _SHEBANG + block + _CALL_EARLIER
        plan.notes.append(
            f"The earlier hook is now {plan.name(earlier)}, and runs after guardlint."
        )
    if path in plan.texts or not husky:
        plan.executable.add(path)


def _takes_a_block(path: Path, data: bytes) -> bool:
    """Say whether a hook can be edited in place: a shell script that is on, and is no link."""
    return bool(_SHELL.match(data)) and not path.is_symlink() and os.access(path, os.X_OK)
