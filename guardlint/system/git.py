"""Run git, and read its answers to the questions that several commands ask."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from guardlint.model import GuardlintError
from guardlint.tuples import NamedTuple

# A hook inherits these, and they would point git at another repository, index or spelling of paths.
_LOCAL = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_COMMON_DIR"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_NAMESPACE"),
    *("GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
_FILE_MODES = ("100644", "100664", "100755")
LINK_MODE = "120000"
SUBMODULE_MODE = "160000"


class GitError(GuardlintError):
    """git ran, and failed."""

    def __init__(self, command: str, status: int, message: str) -> None:
        super().__init__(f"`git {command}` failed: {message or f'exit status {status}'}")
        self.status = status


class Edited(NamedTuple):
    """A file's name before a change and after it. One is empty if it was added or deleted."""

    old: str
    new: str


class EditedBlob(NamedTuple):
    """As `Edited`, with the object id that the old name had."""

    old: str
    new: str
    old_blob: str


def missing_content(name: str) -> GitError:
    """A partial clone may list a file and lack its object."""
    return GitError("cat-file", 1, f"the content of {name} is missing from this clone")


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    """Return what a git command prints."""
    return git_with_warnings(folder, *arguments, stdin=stdin)[0]


def git_with_warnings(folder: Path, *arguments: str, stdin: bytes = b"") -> tuple[bytes, bytes]:
    """Return a git command's stdout and stderr, which is in English whatever the locale."""
    import subprocess

    # A repository's own configuration must not be able to start a program.
    command = ["git", "--literal-pathspecs", "-c", "core.fsmonitor=false", *arguments]
    english = {**environment(), "LANGUAGE": "en"}
    try:
        done = subprocess.run(command, cwd=folder, input=stdin, capture_output=True, env=english)
    except FileNotFoundError:
        raise GuardlintError("this needs git, which is not on the PATH. Install git.") from None
    if done.returncode:
        raise GitError(arguments[0], done.returncode, done.stderr.decode(errors="replace").strip())
    return done.stdout, done.stderr


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _LOCAL}


def split_names(output: bytes) -> list[str]:
    """Return the paths in the output of a command run with `-z`."""
    return os.fsdecode(output).split("\0")[:-1]


def top_level(folder: Path) -> Path | None:
    """Return the top of the work tree that holds a folder."""
    return next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)


def commit_of(folder: Path, ref: str) -> str:
    """Return the id of the commit that a user's ref names."""
    if top_level(folder) is None:
        raise GuardlintError(f"`{ref}` needs a git repository, and this folder is in none.")
    if commit := commit_or_nothing(folder, ref):
        return commit
    remedy = "Check the name, or run `git fetch`."
    if is_shallow(folder):
        remedy = "The clone is shallow: run `git fetch --unshallow` (in Actions, `fetch-depth: 0`)."
    raise GuardlintError(f"there is no commit `{ref}` here. {remedy}")


def changed_files(folder: Path, base: str) -> list[str]:
    """Name what differs below a folder from a commit, untracked files included."""
    return sorted({*differing_files(folder, base), *untracked(folder, "--exclude-standard")})


def differing_files(folder: Path, base: str) -> list[str]:
    """As `changed_files`, but only what the commit or the index has."""
    options = "--name-only", "--no-renames", "--relative", "-z"
    return split_names(git(folder, "diff", *options, base, "--"))


def last_with(folder: Path, name: str) -> str:
    """Return a commit that has a file as it last was; empty if the history here has none."""
    head = commit_or_nothing(folder, "HEAD")
    last = head and git(folder, "rev-list", "-1", head, "--", name).decode().strip()
    commits = filter(None, (last, last and commit_or_nothing(folder, f"{last}^")))
    return next((each for each in commits if git(folder, "ls-tree", each, "--", name)), "")


def last_writer(folder: Path, file: Path) -> str:
    """Return the commit that wrote a file; empty if git does not have it as it is now."""
    if git(folder, "ls-files", "--", str(file)) and not git(
        folder, "diff", "HEAD", "--", str(file)
    ):
        return git(folder, "rev-list", "-1", "HEAD", "--", str(file)).decode().strip()
    return ""


def dated_writers(folder: Path, name: str, most: int) -> list[tuple[str, str]]:
    """Return the id and date of the branch's latest commits that changed a file, oldest first."""
    if not commit_or_nothing(folder, "HEAD"):
        return []
    options = "--first-parent", "--no-show-signature", f"-{most}", "--format=%H %cs"
    rows = git(folder, "log", *options, "--", name).decode().splitlines()
    return [(commit, date) for commit, date in map(str.split, reversed(rows))]


def edited_files(folder: Path, *commits: str) -> list[Edited]:
    """Return what differs below a folder between two commits, or between one and the work tree."""
    options = "--name-status", "-z", "--find-renames", "--relative", "--no-ext-diff"
    fields = iter(split_names(git(folder, "diff", *options, *commits, "--")))
    found = []
    for status in fields:
        old = next(fields)
        new = next(fields) if status[0] in "RC" else old
        found.append(Edited("" if status == "A" else old, "" if status == "D" else new))
    return found


def differences(folder: Path, pairs: Sequence[tuple[str, str]]) -> list[list[EditedBlob]]:
    """Return what differs below a folder between each parent and commit. A root's parent is empty."""
    options = "--stdin", "--always", "--root", "-r", "-z", "--find-renames", "--relative"
    asked = "".join(f"{commit} {parent}".strip() + "\n" for parent, commit in pairs)
    fields = iter(split_names(git(folder, "diff-tree", *options, stdin=asked.encode())))
    found: list[list[EditedBlob]] = []
    for field in fields:
        if not field.startswith(":"):  # the commit's id
            found.append([])
            continue
        old_mode, new_mode, old_blob, _, status = field[1:].split()
        old = next(fields)
        new = next(fields) if status[0] in "RC" else old
        old, new = old if old_mode in _FILE_MODES else "", new if new_mode in _FILE_MODES else ""
        if old or new:
            found[-1].append(EditedBlob(old, new, old_blob))
    return found


def told_by(folder: Path, commit: str) -> tuple[str, str]:
    """Return a commit's subject and the rest of its message; for a pull request's merge, its own."""
    data = git(folder, "log", "-1", "--no-show-signature", "--format=%B", commit, "--")
    # A long subject may be wrapped, or broken off by a forge that goes on with it in the body.
    message = re.sub(r"\A(.*)…(?: \(#\d+\))?\n\s*…", r"\1", data.decode(errors="replace").strip())
    message = re.sub(r"\AMerge pull request.*\n\s*(?=\S)", "", message)
    subject, _, body = re.sub(r"\A(.*\w)\n(?=[a-z])", r"\1 ", message).partition("\n")
    return subject.strip(), body.strip()


def parent_of(folder: Path, commit: str) -> str:
    """Return a commit's first parent; empty for a root commit."""
    # The commit's own text names its parent even where a shallow clone hides it.
    header = git(folder, "cat-file", "commit", commit).partition(b"\n\n")[0]
    named = re.search(rb"(?m)^parent (\w+)$", header)
    if named and git(folder, "cat-file", "--batch-check", stdin=named[1]).endswith(b"missing\n"):
        raise GuardlintError(
            f"the parent of {commit[:12]} is not in this shallow clone.\n"
            "Run `git fetch --deepen=1`, or `git fetch --unshallow` for all history."
        )
    return named[1].decode() if named else ""


def commits_since(folder: Path, ref: str) -> dict[str, list[str]]:
    """Return each commit after a user's ref up to HEAD, oldest first, with its parents."""
    span = f"{commit_of(folder, ref)}..{commit_of(folder, 'HEAD')}"
    rows = git(folder, "rev-list", "--reverse", "--topo-order", "--parents", span, "--")
    # No parent is a root commit, unless a shallow clone hides one; `parent_of` refuses that.
    return {
        commit: parents or [*filter(None, [parent_of(folder, commit)])]
        for commit, *parents in map(str.split, rows.decode().splitlines())
    }


def dated_commits(folder: Path, *which: str) -> Iterator[tuple[str, int, list[str]]]:
    """Yield the id, time and parents of the commits that `git rev-list` is asked for, newest first."""
    rows = git(folder, "rev-list", "--date-order", "--timestamp", "--parents", *which, "--")
    for time, commit, *parents in map(str.split, rows.decode().splitlines()):
        yield commit, int(time), parents


def shallow_ends(folder: Path) -> set[str]:
    """Return the commits whose parents a shallow clone lacks."""
    file = own_path(folder, "--git-path", "shallow")
    ends = file.read_text().split() if file.is_file() else []
    texts = zip(ends, read_objects(folder, ends) if ends else (), strict=True)
    return {commit for commit, text in texts if re.match(rb"tree \w+\nparent ", text or b"")}


def blame(folder: Path, name: str, lines: Sequence[int]) -> dict[int, tuple[str, int]]:
    """Return the commit that wrote each of these lines of a file, and when; none if uncommitted."""
    ranges = (f"-L{line},{line}" for line in lines)
    # A setting may name a list of commits to pass over, and blame fails where that is missing.
    options = "--line-porcelain", "-w", "--no-textconv", "--no-ignore-revs-file"
    output = git(folder, "blame", *options, *ranges, "--", name)
    found = re.findall(rb"(?ms)^([0-9a-f]{40,64}) \d+ (\d+)\b.*?^author-time (\d+)$", output)
    return {int(line): (by.decode(), int(time)) for by, line, time in found if by.strip(b"0")}


def untracked(folder: Path, *options: str) -> list[str]:
    """Name the files below a folder that git does not track. The options are `git ls-files`'s."""
    return split_names(git(folder, "ls-files", "-z", "--others", *options))


def tracked(folder: Path, paths: Sequence[str]) -> Iterator[tuple[str, str, bool]]:
    """Yield each name in the index at these paths, its mode, and whether it is sparse."""
    if not paths:
        return
    for row in split_names(git(folder, "ls-files", "-zt", "--stage", "--", *paths)):
        about, name = row.split("\t", 1)
        tag, mode, *_ = about.split()
        yield name, mode, tag == "S"


def is_tracked(file: Path) -> bool:
    return bool(top_level(file.parent) and git(file.parent, "ls-files", "--", file.name))


def is_shallow(folder: Path) -> bool:
    """Say whether a folder is in a clone that lacks some of its history."""
    if top_level(folder) is None:
        return False
    return git(folder, "rev-parse", "--is-shallow-repository").strip() == b"true"


def has_branch(folder: Path, *names: str) -> bool:
    """Say whether any of these is a local branch."""
    return bool(git(folder, "branch", "--list", *names))


def own_path(folder: Path, *question: str) -> Path:
    """Return one of git's own paths, which an option of `git rev-parse` asks for."""
    return folder / os.fsdecode(git(folder, "rev-parse", *question)).removesuffix("\n")


def common_ancestor(folder: Path, commit: str, *others: str) -> str:
    """Return the merge base of a commit and a merge of the others; empty if there is none."""
    try:
        return git(folder, "merge-base", commit, *others).decode().strip()
    except GitError as error:
        if error.status != 1:
            raise
        return ""


def last_shared(folder: Path, tip: str, *others: str) -> str:
    """Return the newest commit of `tip` that the others have too; empty if they share none.

    The others are commits, or options of `git rev-list` such as `--remotes`.
    """
    rows = git(folder, "rev-list", "--boundary", tip, "--not", *others, "--").decode().split()
    if not rows:
        return tip
    boundary = [row[1:] for row in rows if row.startswith("-")]
    return common_ancestor(folder, tip, *boundary) if boundary else ""


def commit_or_nothing(folder: Path, ref: str) -> str:
    """Return a commit's id; empty outside a repository, or where there is no such commit."""
    if top_level(folder) is None:
        return ""
    try:
        found = git(folder, "rev-parse", "--verify", "-q", "--end-of-options", f"{ref}^{{commit}}")
    except GitError as error:
        if error.status != 1:
            raise
        return ""
    return found.decode().strip()


def blob_ids(folder: Path, commit: str, *paths: str) -> dict[str, str]:
    """Return the object id of each of a commit's files below a folder, or at paths from it."""
    # What a full id names never changes, and several steps of one check ask for it.
    is_fixed = re.fullmatch(r"[0-9a-f]{40,64}", commit)
    return dict((_remembered_blob_ids if is_fixed else _blob_ids)(folder, commit, *paths))


def _blob_ids(folder: Path, commit: str, *paths: str) -> dict[str, str]:
    entries = tree_entries(folder, "-r", commit, "--", *paths)
    return {name: object_id for name, mode, object_id in entries if mode in _FILE_MODES}


_remembered_blob_ids = lru_cache(maxsize=1)(_blob_ids)


def submodules(folder: Path, commit: str) -> dict[str, str]:
    """Return the commit at which a commit holds each of its submodules."""
    entries = tree_entries(folder, "-rd", commit)
    return {name: object_id for name, mode, object_id in entries if mode == SUBMODULE_MODE}


def is_in_commit(folder: Path, commit: str) -> bool:
    """Say whether a commit has anything below this folder."""
    return any(tree_entries(folder, commit))


def read_objects(folder: Path, names: Sequence[str]) -> Iterator[bytes | None]:
    """Yield the content of each object, or None if it is missing. A name may be `COMMIT:PATH`."""
    asked = os.fsencode("".join(f"{name}\n" for name in names))
    output, at = git(folder, "cat-file", "--batch", stdin=asked), 0
    for _ in names:
        start = output.index(b"\n", at) + 1
        size = output[at:start].split()[-1]
        if size.isdigit():
            at = start + int(size) + 1
            yield output[start : at - 1]
        else:
            at = start
            yield None


def tree_entries(folder: Path, *arguments: str) -> Iterator[tuple[str, str, str]]:
    """Yield the name, mode and object id of each entry that `git ls-tree` lists."""
    for row in split_names(git(folder, "ls-tree", "-z", *arguments)):
        about, name = row.split("\t", 1)
        mode, _, object_id = about.split()
        yield name, mode, object_id
