"""Count the real commits that `check --base` would have stopped, with no settings.

    python benchmarks/commits.py 'clones/{owner}+{name}' [OWNER/NAME@COMMIT...] [--sample FILE]

The sample holds errors drawn at random, each with its code, for someone to read and judge.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path

from history import CLONES, check, clone_of, git

APPLICATIONS = [
    "coleam00/Archon@3d9af974b",
    "steveyegge/gastown@a8bd79bf8",
    "dyad-sh/dyad@b1e9d26ba",
    "outline/outline@d77dcdf853",
    "home-assistant/supervisor@090ef31ec",
]
CONTEXT = 12


def replay(clone, head, count):
    """Yield each commit with the exit code of its check, and its errors with their code."""
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        git(root, "clone", "-q", "--shared", "--no-checkout", clone, ".")
        for commit in git(root, "rev-list", "--no-merges", f"-{count}", head).decode().split():
            git(root, "checkout", "-qf", commit)
            code, findings = check(root, "HEAD^")
            errors = [finding for finding in findings if finding["severity"] == "error"]
            yield commit[:10], code, [(error, excerpt(root, error)) for error in errors]


def excerpt(root, finding):
    path, line = root / finding["path"], finding["line"]
    lines = path.read_text(errors="replace").split("\n") if path.is_file() else []
    shown = range(max(1, line - CONTEXT), min(len(lines), line + CONTEXT) + 1)
    return "\n".join(f"{'>' if at == line else ' '} {lines[at - 1][:200]}" for at in shown)


def sample(entries, size, seed):
    """Return some of each lesson's errors as Markdown."""
    parts = []
    for lesson, errors in sorted(entries.items()):
        drawn = random.Random(seed).sample(errors, min(size, len(errors)))
        parts.append(f"# {lesson}: {len(drawn)} of {len(errors)}")
        for number, (place, error, code) in enumerate(drawn, 1):
            parts += [f"## {lesson} {number}. {place}", f"**{error['message']}**"]
            parts += [error["instruction"], f"````\n{code}\n````"]
    return "\n\n".join(parts) + "\n"


def main(arguments):
    entries, totals = defaultdict(list), []
    for name in arguments.repositories or APPLICATIONS:
        repository, _, head = name.partition("@")
        codes = []
        clone = clone_of(arguments.clones, repository)
        for commit, code, errors in replay(clone, head or "HEAD", arguments.count):
            codes.append(code)
            for error, text in errors:
                place = f"{repository} {commit} {error['path']}:{error['line']}"
                entries[error["lesson"]].append((place, error, text))
                print(place, error["lesson"], flush=True)
        totals.append((repository, codes))
    everything = [code for _, codes in totals for code in codes]
    for name, codes in [*totals, ("all", everything)]:
        unjudged = len(codes) - codes.count(0) - codes.count(1)
        print(f"{name}: {codes.count(1)} of {len(codes)} stopped, {unjudged} with no verdict")
    if arguments.sample:
        arguments.sample.write_text(sample(entries, arguments.size, arguments.seed))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", help=CLONES)
    parser.add_argument("repositories", nargs="*", help="owner/name, or owner/name@commit")
    parser.add_argument("--count", type=int, default=60, help="commits of each repository")
    parser.add_argument("--sample", type=Path, help="the file to write the sample to")
    parser.add_argument("--size", type=int, default=25, help="errors of each lesson in the sample")
    parser.add_argument("--seed", type=int, default=1)
    main(parser.parse_args())
