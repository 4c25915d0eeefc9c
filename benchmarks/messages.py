"""Draw errors of `variable-error-message` that recent commits wrote, for someone to read and judge.

    python benchmarks/messages.py 'clones/{owner}+{name}' SAMPLE.md [OWNER/NAME@COMMIT...]

Few commits write such a message, so replaying them would take hours for each error. This checks each
clone once, as it is checked out, and asks `git blame` for the commit behind each finding that is an
error in new code. It leaves out the places that messages.tsv already has, and cannot see a message
that a later commit removed.
"""

import argparse
import csv
import random
import sys
from itertools import islice
from pathlib import Path

from commits import excerpt
from history import CLONES, clone_of, git

import guardlint

APPLICATIONS = [
    "airbytehq/airbyte-platform@310e6cb6ac",
    "firecrawl/firecrawl@61e38dc893",
    "frain-dev/convoy@2b60cc652e",
    "growthbook/growthbook@8f1db44569",
    "learnhouse/learnhouse@6fcca07134",
    "midday-ai/midday@47d252aab7",
    "mindsdb/mindsdb@37ccd07feb",
    "opencollective/opencollective-api@e3f35f5897",
    "potpie-ai/potpie@b45323127f",
    "useautumn/autumn@187c0a7fd8",
]
YEAR = 365 * 24 * 60 * 60


def errors_in(clone):
    report = guardlint.check(root=clone, select=["variable-error-message"], jobs=1, cache=False)
    places = {(each.path, each.line) for each in report.findings if each.new_code == "error"}
    print(f"{clone.name}: {len(places)} errors among {len(report.findings)} findings", flush=True)
    return places


def labelled(repository):
    with Path(__file__).with_suffix(".tsv").open(newline="") as table:
        rows = csv.DictReader(table, delimiter="\t")
        return {(row["path"], int(row["line"])) for row in rows if row["repo"] == repository}


def recent(repository, clone, places):
    """Yield the places that were written in the clone's last year, each with its commit."""
    since = int(git(clone, "log", "-1", "--format=%ct")) - YEAR
    for path, line in places:
        options = ("--porcelain", "-w", f"--since=@{since}", f"-L{line},{line}")
        blame = (
            git(clone, "blame", *options, "HEAD", "--", path).decode(errors="replace").split("\n")
        )
        if "boundary" not in blame:
            subject = next(each for each in blame if each.startswith("summary ")).partition(" ")[2]
            yield repository, clone, path, line, f"{blame[0][:10]} {subject}"


def main(arguments):
    sample = []
    for name in arguments.repositories or APPLICATIONS:
        repository, _, head = name.partition("@")
        clone = clone_of(arguments.clones, repository)
        if not git(clone, "rev-parse", "HEAD").decode().startswith(head):
            sys.exit(f"{clone} is not at {head}. Check that commit out.")
        places = sorted(errors_in(clone) - labelled(repository))
        random.Random(arguments.seed).shuffle(places)
        drawn = list(islice(recent(repository, clone, places), arguments.each))
        if len(drawn) < arguments.each:
            print(f"{clone.name}: only {len(drawn)} are from its last year", flush=True)
        sample += drawn
    parts = []
    for number, error in enumerate(sorted(sample), 1):
        repository, clone, path, line, commit = error
        parts += [
            f"## {number}. {repository} {path}:{line}",
            f"Commit: {commit}\nCheckout: {clone}",
        ]
        parts.append(f"````\n{excerpt(clone, {'path': path, 'line': line})}\n````")
    arguments.sample.write_text("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("clones", help=CLONES)
    parser.add_argument("sample", type=Path, help="the file to write the sample to")
    parser.add_argument("repositories", nargs="*", help="owner/name, or owner/name@commit")
    parser.add_argument("--each", type=int, default=8, help="errors from each project")
    parser.add_argument("--seed", type=int, default=14)
    main(parser.parse_args())
